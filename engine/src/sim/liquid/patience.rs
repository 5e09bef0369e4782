//! Stops flow that gets nowhere.
//!
//! Bodies and cell rules see one tangle of pockets and layers differently, and can undo each other's work for
//! ever. So a chunk in which liquid stirs for long, and stays where it was, becomes *stale*. A body that has
//! nothing but stale chunks is left to the cell rules, which always end, until liquid really moves in one of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    body::{Body, floor},
    survey::cell,
};
use crate::{
    base::geometry::ChunkPos,
    grid::{
        Grid, SlotId,
        cells::Cells,
        grain::FULL,
        planes::{FILL, ID},
    },
    materials::tables::Tables,
    sim::{
        tick::Tick,
        tuning::{PATIENCE, PROGRESS, WATCH_TICKS},
    },
};

/// What a check that finds liquid stirring adds to `Watch::boredom`. Every check takes 1 away, so flow that comes
/// in fits counts too.
const SIGHTING: u8 = 4;

/// For each liquid, by density, its fill in each block of 16×16 cells.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Census(pub BTreeMap<u32, [u16; 16]>);

impl Census {
    fn of(cells: &Cells, tables: &Tables) -> Self {
        let mut census = Self::default();
        for id in (cells.present & tables.sets.liquids).iter() {
            let blocks = census.0.entry(tables[id].density).or_default();
            for (y, row) in cells.planes.0.iter().enumerate() {
                let own: [u8; 64] = std::array::from_fn(|x| if row[ID][x] == id { row[FILL][x] } else { 0 });
                for (block, fills) in blocks[y / 16 * 4..].iter_mut().zip(own.as_chunks::<16>().0) {
                    *block += fills.iter().map(|&fill| u16::from(fill)).sum::<u16>();
                }
            }
        }
        census.0.retain(|_, blocks| *blocks != [0; 16]);
        census
    }

    /// Whether some block holds so much more of a liquid than in `other` that it counts as progress.
    fn exceeds(&self, other: &Self) -> bool {
        self.0.iter().any(|(density, blocks)| {
            let others = other.0.get(density).unwrap_or(&[0; 16]);
            blocks
                .iter()
                .zip(others)
                .any(|(&own, &other)| own.saturating_sub(other) > PROGRESS * u16::from(FULL))
        })
    }
}

/// Stored with postcard: the order of fields is the format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Watch {
    /// As it was after the last progress.
    pub census: Census,
    pub boredom: u8,
    /// Liquid has stirred here since the last check.
    pub stirred: bool,
    /// The cells that were last compared with it.
    #[serde(skip)]
    compared: Option<(SlotId, u64)>,
}

impl Watch {
    fn is_stale(&self) -> bool {
        self.boredom >= PATIENCE * SIGHTING
    }

    /// Starts again if there has been progress.
    fn compare(&mut self, pos: ChunkPos, grid: &mut Grid, tables: &Tables) {
        let Some(slot) = grid.find(pos) else { return };
        let chunk = grid[slot].chunk.get_mut();
        if self.compared.replace((slot, chunk.version)) != Some((slot, chunk.version)) {
            let census = Census::of(&chunk.cells, tables);
            if census.exceeds(&self.census) || self.census.exceeds(&census) {
                (self.census, self.boredom) = (census, 0);
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Patience {
    pub watches: BTreeMap<ChunkPos, Watch>,
}

/// The chunks that hold the tops of a body's pools, most of them once.
fn chunks(body: &Body) -> impl Iterator<Item = ChunkPos> {
    let mut last = None;
    let wet = body.pools.iter().filter(|pool| pool.first_depth > 0.0);
    wet.map(|pool| cell(body.vessels[pool.vessel].x, body.datum + floor(pool.top - 0.001)).chunk())
        .filter(move |&pos| last.replace(pos) != Some(pos))
}

impl Patience {
    /// For a body that is not at rest.
    pub fn is_spent(&mut self, body: &Body, tick: Tick, grid: &mut Grid) -> bool {
        let is_stale = |pos| {
            self.watches.get_mut(&pos).filter(|watch| watch.is_stale()).is_some_and(|watch| {
                watch.compare(pos, grid, tick.tables);
                watch.is_stale()
            })
        };
        // A steady stream stays where it is too. One into gas may only be sent back for want of room.
        let is_spent = chunks(body).all(is_stale)
            && body.streams().all(|pos| tick.tables.sets.gases.contains(grid.peek(pos).0));
        // A fit that starts between two checks may be over by the next.
        if !is_spent && (tick.number.is_multiple_of(WATCH_TICKS) || !body.had_currents) {
            chunks(body).for_each(|pos| self.watches.entry(pos).or_default().stirred = true);
        }
        is_spent
    }

    /// After all bodies have moved.
    pub fn check(&mut self, tick: Tick, grid: &mut Grid) {
        if !tick.number.is_multiple_of(WATCH_TICKS) {
            return;
        }
        self.watches.retain(|&pos, watch| {
            if !watch.is_stale() {
                watch.boredom = watch.boredom.saturating_sub(1);
            }
            if std::mem::take(&mut watch.stirred) {
                watch.compare(pos, grid, tick.tables);
                watch.boredom = watch.boredom.min(PATIENCE * SIGHTING) + SIGHTING;
            }
            watch.boredom > 0
        });
    }
}
