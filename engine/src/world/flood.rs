//! Flood fill, a row of 64 cells at a time. The area is found whole before any cell changes.

use std::collections::BTreeMap;

use super::World;
use crate::{
    base::{
        bits::spread,
        chance::Odds,
        error::{Error, Result},
        geometry::{CellPos, CellRect, ChunkPos},
    },
    grid::planes::ID,
    grid::trim::Trim,
    materials::tables::Id,
};

const MAX_CELLS: u64 = 4096 * 4096;
/// How far a fill may reach in the endless world.
const REACH: i32 = 1024;

/// For each row of a chunk, the cells of the old material and those that the fill has reached.
struct Patch {
    matching: [u64; 64],
    reached: [u64; 64],
}

impl World {
    pub(super) fn flood(&mut self, at: CellPos, id: Id, trim: Trim) -> Result<()> {
        let old = self.grain(at)?.id;
        if old == id || !self.bounds().contains(at) {
            return Ok(());
        }
        let fence = if self.is_endless() { CellRect::new(at, 1, 1).grown(REACH) } else { self.bounds() };
        let refuse =
            |cause: String| Err(Error::Invalid(format!("cannot fill from {},{}: {cause}", at.x, at.y)));
        let mut patches = BTreeMap::<ChunkPos, Box<Patch>>::new();
        let mut seeds = vec![(at.chunk(), at.y, 1u64 << at.local().0)];
        let mut count = 0;
        while let Some((chunk, y, seed)) = seeds.pop() {
            let chunk = ChunkPos { y: y >> 6, ..chunk };
            if seed == 0 || chunk.rect().intersection(self.bounds()).is_none() {
                continue;
            }
            let patch = match patches.entry(chunk) {
                std::collections::btree_map::Entry::Occupied(known) => known.into_mut(),
                std::collections::btree_map::Entry::Vacant(new) => {
                    let cells = self.peek(chunk)?;
                    let lanes = |y: usize| {
                        (0..64).fold(0, |lanes, x| lanes | u64::from(cells.planes.0[y][ID][x] == old) << x)
                    };
                    new.insert(Box::new(Patch { matching: std::array::from_fn(lanes), reached: [0; 64] }))
                }
            };
            let row = (y & 63) as usize;
            let lanes = spread(seed, patch.matching[row] & !patch.reached[row]);
            if lanes == 0 {
                continue;
            }
            patch.reached[row] |= lanes;
            count += u64::from(lanes.count_ones());
            if count > MAX_CELLS {
                return refuse("the area is past the limit of 4096×4096 cells".into());
            }
            let ends =
                [lanes.trailing_zeros(), lanes.ilog2()].map(|x| CellPos::new(chunk.origin().x + x as i32, y));
            if !ends.into_iter().all(|end| fence.contains(end)) {
                return refuse(format!("the area is not enclosed within the limit of {REACH} cells"));
            }
            let (left, right) = (chunk.offset(-1, 0), chunk.offset(1, 0));
            seeds.extend([
                (chunk, y - 1, lanes),
                (chunk, y + 1, lanes),
                (left, y, lanes << 63),
                (right, y, lanes >> 63),
            ]);
        }
        let brush = self.brush(id, Odds::ALWAYS, trim);
        patches.iter().try_for_each(|(chunk, patch)| self.change_cells(*chunk, &patch.reached, &brush))
    }
}
