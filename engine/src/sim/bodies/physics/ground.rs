//! Colliders for the ground near awake bodies, a tile at a time.
//!
//! Ground is solid that is no body's, and the soft matter that lies at rest on that. So sand in a bucket and the
//! leaves of a tree stop nothing.

use std::collections::BTreeMap;

use ahash::AHashMap;
use rapier2d_f64::{
    parry::shape::{Polyline, PolylineFlags},
    prelude as rapier,
};
use serde::{Deserialize, Serialize};

use super::{
    outline::{Samples, TILE, trace},
    to_rapier,
};
use crate::{
    base::{
        chance::mix,
        geometry::{CellPos, CellRect, ChunkPos},
        lanes::Lanes,
        simd::{Simd, dispatch},
    },
    grid::{
        BELOW, Grid, SlotId,
        cells::Cells,
        planes::{ID, STATE},
        state::State,
    },
    materials::tables::Tables,
    sim::{
        bodies::{
            Scene,
            index::{Index, Rows},
        },
        tuning::{TURF, contact::GROUND_FRICTION},
    },
};

/// Soft matter that goes on down through this many more chunks is firm.
const DEEPEST_CARGO: usize = 2;

#[derive(Serialize, Deserialize)]
struct Tile {
    /// Of the samples that the collider was made from.
    digest: u64,
    collider: Option<rapier::ColliderHandle>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ground {
    tiles: BTreeMap<(i32, i32), Tile>,
}

/// What can be ground in one row.
struct Sorts {
    hard: u64,
    soft: u64,
    /// The soft cells that are weak solids where they grew.
    weak: u64,
}

impl Sorts {
    #[inline(always)]
    fn of<S: Simd>(simd: S, cells: &Cells, y: usize, taken: &Rows, tables: &Tables) -> Self {
        let (ids, state) =
            (Lanes::load(simd, &cells.planes.0[y][ID]), State(Lanes::load(simd, &cells.planes.0[y][STATE])));
        let (solid, weak) = (ids.at_least(tables.first_solid), ids.among(cells.present & tables.sets.weak));
        let crumbly = solid & state.is_rubble() | weak;
        let powder = ids.within(tables.first_powder, tables.first_solid) & !state.is_falling();
        let [hard, soft, weak] =
            [(solid & !crumbly).bits(), (powder | crumbly).bits(), (weak & !state.is_rubble()).bits()];
        Self { hard: hard & !taken[y], soft: soft & !taken[y], weak }
    }
}

#[inline(always)]
fn firm_cells<S: Simd>(simd: S, slot: SlotId, grid: &Grid, index: &Index, tables: &Tables) -> Rows {
    // The columns that are firm just under the chunk, and those in which that is still open.
    let (mut below, mut open, mut next) = (0, u64::MAX, slot);
    for _ in 0..DEEPEST_CARGO {
        let Some(lower) = grid[next].around[BELOW].filter(|_| open != 0) else { break };
        let (cells, taken) = (&grid[lower].chunk.read().cells, index.taken(grid[lower].pos));
        for y in 0..64 {
            let row = Sorts::of(simd, cells, y, taken, tables);
            below |= open & row.hard;
            open &= row.soft;
            if open == 0 {
                break;
            }
        }
        next = lower;
    }
    let (cells, taken) = (&grid[slot].chunk.read().cells, index.taken(grid[slot].pos));
    let (mut rows, mut firm, mut weak) = ([0; 64], below | open, [0; TURF + 1]);
    for y in (0..64).rev() {
        let row = Sorts::of(simd, cells, y, taken, tables);
        weak[y % (TURF + 1)] = row.weak;
        firm = row.hard | row.soft & firm & !weak.iter().fold(u64::MAX, |all, row| all & row);
        rows[y] = firm;
    }
    rows
}

/// The cells that a tile's samples are of.
fn area(key: (i32, i32)) -> CellRect {
    CellRect::new((key.0 * TILE as i32, key.1 * TILE as i32), TILE as u32 + 1, TILE as u32 + 1)
}

fn samples(rect: CellRect, firm: &AHashMap<ChunkPos, Rows>) -> Samples {
    let (mut samples, origin) = ([0; TILE + 1], rect.min());
    for (chunk, part) in rect.chunks().filter_map(|chunk| Some((chunk, chunk.rect().intersection(rect)?))) {
        let rows = &firm[&chunk];
        for y in part.min().y..=part.max().y {
            let lanes = rows[(y & 63) as usize] >> part.min().local().0 & ((1 << part.width()) - 1);
            samples[(y - origin.y) as usize] |= lanes << (part.min().x - origin.x);
        }
    }
    samples
}

impl Ground {
    /// Makes the colliders those of the tiles that `reaches` touch, as the cells are now.
    pub fn cover(
        &mut self,
        reaches: impl Iterator<Item = CellRect>,
        world: &mut rapier::PhysicsWorld,
        earth: rapier::RigidBodyHandle,
        index: &Index,
        scene: &mut Scene,
    ) {
        let tile = |pos: CellPos| (pos.x.div_euclid(TILE as i32), pos.y.div_euclid(TILE as i32));
        let tiles = reaches
            .flat_map(|rect| CellRect::between(tile(rect.min().offset(-1, -1)), tile(rect.max())).cells());
        let mut wanted: Vec<_> = tiles.map(|tile| (tile.x, tile.y)).collect();
        wanted.sort_unstable();
        wanted.dedup();
        for (_, tile) in self.tiles.extract_if(.., |key, _| wanted.binary_search(key).is_err()) {
            tile.collider.into_iter().for_each(|collider| _ = world.remove_collider(collider));
        }
        let (tick, grid) = (scene.tick, &*scene.grid);
        let mut chunks: Vec<_> = wanted.iter().flat_map(|&key| area(key).chunks()).collect();
        chunks.sort_unstable();
        chunks.dedup();
        let firm = scene.workers.map(&chunks, 8 * chunks.len(), &|&chunk| {
            let read = |slot| dispatch!(tick.level, simd => firm_cells(simd, slot, grid, index, tick.tables));
            (chunk, grid.find(chunk).map_or([u64::MAX; 64], read))
        });
        let firm = AHashMap::from_iter(firm);
        let changes = scene.workers.map(&wanted, 4 * wanted.len(), &|&key| {
            let samples = samples(area(key), &firm);
            let digest = samples.iter().fold(0, |digest, &row| mix(digest ^ row).wrapping_add(1));
            let is_new = self.tiles.get(&key).is_none_or(|tile| tile.digest != digest);
            is_new.then(|| (key, digest, collider(&samples, area(key).min()).map(Box::new)))
        });
        for (key, digest, collider) in changes.into_iter().flatten() {
            let collider = collider.map(|it| world.insert_collider(*it, Some(earth)));
            let old = self.tiles.insert(key, Tile { digest, collider }).and_then(|old| old.collider);
            old.into_iter().for_each(|old| _ = world.remove_collider(old));
        }
    }
}

fn collider(samples: &Samples, origin: CellPos) -> Option<rapier::ColliderBuilder> {
    let (mut points, mut segments) = (Vec::new(), Vec::new());
    for chain in trace(samples) {
        let (first, is_loop) = (points.len() as u32, chain[0] == chain[chain.len() - 1]);
        let count = (chain.len() - usize::from(is_loop)) as u32;
        points.extend(chain[..count as usize].iter().map(|&point| to_rapier(point)));
        segments.extend(
            (0..chain.len() as u32 - 1)
                .map(|at| [first + at, first + (at + 1) % count])
                .filter(|it| it[0] != it[1]),
        );
    }
    let line = (!segments.is_empty())
        .then(|| Polyline::with_flags(points, Some(segments), PolylineFlags::ORIENTED))?;
    let collider = rapier::ColliderBuilder::new(rapier::SharedShape::new(line));
    Some(collider.translation(to_rapier(origin.into())).friction(GROUND_FRICTION))
}
