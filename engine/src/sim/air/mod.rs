//! Pressure and wind.
//!
//! Air is kept only where it is disturbed, as a tile for each chunk, and all of it dies away to exactly nothing unless
//! something keeps it going. It is no matter: it has no total, and a tile is dropped when its chunk is no longer
//! simulated. Between ticks there is nothing but the tiles that are not still, and the gusts.

mod field;
mod gusts;
mod probe;
mod record;
mod rooms;
mod solver;
mod sources;

mod tile;
mod walls;

use ahash::AHashMap;

pub(crate) use field::{BLOCK, SIDE};
use field::{Field, block_of};
use gusts::Gust;
pub(crate) use probe::{Probe, Sample};
use solver::HALO;
pub(crate) use tile::Tile;

use super::{
    tick::Tick,
    tuning::air::{HIGHEST_PRESSURE, WARMEST_AIR},
    workers::Workers,
};
use crate::{
    base::{
        geometry::{CellPos, CellRect, ChunkPos},
        simd::dispatch,
    },
    grid::Grid,
};

/// A tile is about as much work as this many rows of cells.
pub(super) const ROWS_PER_TILE: usize = 24;

#[derive(Default)]
pub(crate) struct Air {
    /// In order of position, once a tick has begun. Some are still, and only there for what may reach them.
    tiles: Vec<Box<Tile>>,
    places: AHashMap<ChunkPos, usize>,
    gusts: Vec<Gust>,

    // Scratch.
    wanted: Vec<ChunkPos>,
    next: Vec<Field>,
}

/// A chunk and its neighbours, row by row.
fn around(pos: ChunkPos) -> [ChunkPos; 9] {
    std::array::from_fn(|index| pos.offset(index as i32 % 3 - 1, index as i32 / 3 - 1))
}

impl Air {
    pub fn tile(&self, pos: ChunkPos) -> Option<&Tile> {
        self.places.get(&pos).map(|&index| &*self.tiles[index])
    }

    /// In order, once a tick has begun.
    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.tiles.iter().map(|tile| &**tile)
    }

    fn stirred(&self) -> impl Iterator<Item = &Tile> {
        self.tiles().filter(|tile| !tile.field.is_still())
    }

    /// The simulated chunks whose air is not still.
    pub fn disturbed<'a>(&'a self, grid: &'a Grid) -> impl Iterator<Item = ChunkPos> {
        self.stirred().map(|tile| tile.pos).filter(|&pos| grid.find(pos).is_some())
    }

    pub fn is_awake(&self, grid: &Grid) -> bool {
        self.disturbed(grid).next().is_some() || self.gusts.iter().any(|gust| gust.is_simulated(grid))
    }

    /// If this is true, no probe finds anything.
    pub fn is_absent(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn probe(&self) -> Probe<'_> {
        Probe::new(self)
    }

    /// The chunks in which the pressure or the wind is somewhere over `least`.
    pub fn stronger_than(&self, least: f32, workers: &mut Workers) -> impl Iterator<Item = ChunkPos> + use<> {
        let strong = |tile: &&Tile| {
            (tile.pressed(least) != [0; SIDE] || tile.windy(least) != [0; SIDE]).then_some(tile.pos)
        };
        workers.map(&self.tiles().collect::<Vec<_>>(), 2 * self.tiles.len(), &strong).into_iter().flatten()
    }

    /// The tiles in `area`, only to be read.
    pub fn copy(&self, area: CellRect) -> Self {
        let tiles = self.tiles.iter().filter(|tile| area.contains(tile.pos.origin())).cloned().collect();
        let mut copy = Self { tiles, ..Self::default() };
        copy.index_tiles();
        copy
    }

    pub fn bytes(&self) -> usize {
        self.tiles.len() * size_of::<Tile>() + self.next.capacity() * size_of::<Field>()
    }

    /// One in a chunk that is not simulated waits there.
    pub fn add_gust(&mut self, at: CellPos, radius: u32, velocity: [i32; 2]) {
        self.gusts.push(Gust { at: [at.x, at.y], radius, velocity, age: 0 });
    }

    /// Stills the air of the blocks that touch `rect`.
    pub fn clear(&mut self, rect: CellRect) {
        self.gusts.retain(|gust| !rect.contains(gust.centre()));
        for tile in self.tiles.iter_mut().filter(|tile| tile.pos.rect().intersection(rect).is_some()) {
            let origin = tile.pos.origin();
            for (x, y) in (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE)) {
                let block = CellRect::new(
                    origin.offset((x * BLOCK) as i32, (y * BLOCK) as i32),
                    BLOCK as u32,
                    BLOCK as u32,
                );
                if block.intersection(rect).is_some() {
                    tile.field.planes_mut().into_iter().for_each(|plane| plane[y][x] = 0.0);
                }
            }
        }
    }

    /// Raises the pressure and the warmth of the air at some cells to at least these.
    pub fn inflate(&mut self, cells: impl Iterator<Item = (CellPos, [f32; 2])>, tick: Tick, grid: &mut Grid) {
        let mut last = None;
        for (pos, [pressure, warmth]) in cells {
            last.take_if(|&mut (chunk, _)| chunk != pos.chunk());
            let (_, index) = *last.get_or_insert_with(|| {
                let index = self.place(pos.chunk());
                refresh(&mut self.tiles[index], tick, grid);
                (pos.chunk(), index)
            });
            let (Tile { field, walls, .. }, (x, y)) = (&mut *self.tiles[index], block_of(pos));
            if walls.is_in_room(pos.local()) {
                field.pressure[y][x] = field.pressure[y][x].max(pressure.min(HIGHEST_PRESSURE));
                field.warmth[y][x] = field.warmth[y][x].max(warmth.min(WARMEST_AIR));
            }
        }
    }

    /// The index of a chunk's tile, which is made if there is none.
    fn place(&mut self, pos: ChunkPos) -> usize {
        *self.places.entry(pos).or_insert_with(|| {
            self.tiles.push(Tile::new(pos));
            self.tiles.len() - 1
        })
    }

    fn index_tiles(&mut self) {
        self.tiles.sort_unstable_by_key(|tile| tile.pos);
        self.places.clear();
        self.places.extend(self.tiles.iter().enumerate().map(|(index, tile)| (tile.pos, index)));
    }

    /// Runs first in a tick, so that all the other stages see the same air.
    pub fn step(&mut self, tick: Tick, grid: &mut Grid, workers: &mut Workers) {
        self.choose_tiles(tick, grid, workers);
        if self.tiles.is_empty() {
            self.next = Vec::new();
            return;
        }
        let (count, shared) = (self.tiles.len(), &*grid);
        let rows = count * ROWS_PER_TILE;
        workers.for_each(&mut self.tiles, rows, &|_, tile| feed(tile, tick, shared));
        self.fill_fresh_rooms();
        self.blow_gusts(grid);

        let mut next = std::mem::take(&mut self.next);
        next.resize_with(count, Field::default);
        workers.for_each(&mut next, rows, &|index, next| {
            let around = around(self.tiles[index].pos).map(|pos| self.tile(pos));
            dispatch!(tick.level, _simd => solver::step(&around, next));
        });
        workers.for_each(&mut self.tiles, 2 * count, &|index, tile| tile.field.clone_from(&next[index]));
        self.next = next;
    }

    /// Keeps a tile for each simulated chunk that anything can reach in this tick, and for no other.
    fn choose_tiles(&mut self, tick: Tick, grid: &mut Grid, workers: &mut Workers) {
        let (may_be_warm, grid) = (grid.may_have(|cells| sources::may_be_in(cells, tick.tables)), &*grid);
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.clear();
        let extents = workers.map(&self.tiles, 2 * self.tiles.len(), &|tile| tile.field.extent());
        for (tile, [rows, columns]) in
            self.tiles.iter().zip(extents).filter(|it| grid.find(it.0.pos).is_some())
        {
            let bands = [(1 << HALO) - 1, u16::MAX, u16::MAX << (SIDE - HALO)];
            let is_reached = |index: &usize| rows & bands[index / 3] != 0 && columns & bands[index % 3] != 0;
            wanted.extend((0..9).filter(is_reached).map(|index| around(tile.pos)[index]));
        }
        let mut warm = if may_be_warm { grid.woken.clone() } else { Vec::new() };
        warm.retain(|entry| sources::may_be_in(&grid[entry.1].chunk.read().cells, tick.tables));
        let has_sources = workers.map(&warm, 2 * warm.len(), &|entry| {
            let cells = &grid[entry.1].chunk.read().cells;
            dispatch!(tick.level, simd => sources::find(simd, cells, tick.tables)).is_some()
        });
        wanted.extend(warm.iter().zip(has_sources).filter(|it| it.1).flat_map(|it| around(it.0.0)));
        for gust in self.gusts.iter().filter(|gust| gust.is_simulated(grid)) {
            wanted.extend(gust.bounds().grown((HALO * BLOCK) as i32).chunks());
        }
        if !(wanted.is_empty() && self.tiles.is_empty()) {
            wanted.sort_unstable();
            wanted.dedup();
            wanted.retain(|&pos| grid.find(pos).is_some());
            wanted.iter().for_each(|&pos| _ = self.place(pos));
            self.tiles.retain(|tile| wanted.binary_search(&tile.pos).is_ok());
            self.index_tiles();
        }
        self.wanted = wanted;
    }

    fn blow_gusts(&mut self, grid: &Grid) {
        let mut gusts = std::mem::take(&mut self.gusts);
        for gust in gusts.iter_mut().filter(|gust| gust.is_simulated(grid)) {
            self.blow(gust);
            self.advance(gust);
        }
        gusts.retain(|gust| !gust.is_over());
        self.gusts = gusts;
    }
}

fn refresh(tile: &mut Tile, tick: Tick, grid: &Grid) {
    let Some(slot) = grid.find(tile.pos) else { return };
    let chunk = grid[slot].chunk.read();
    dispatch!(tick.level, simd => tile.walls.refresh(simd, &chunk, tick.tables.first_liquid, &mut tile.field));
}

/// Brings a tile's walls up to date, and adds what its gas gives.
fn feed(tile: &mut Tile, tick: Tick, grid: &Grid) {
    refresh(tile, tick, grid);
    let Some(slot) = grid.find(tile.pos) else { return };
    let cells = &grid[slot].chunk.read().cells;
    if sources::may_be_in(cells, tick.tables)
        && let Some(found) = dispatch!(tick.level, simd => sources::find(simd, cells, tick.tables))
    {
        dispatch!(tick.level, simd => sources::swell(simd, tile, &found, cells, tick.tables));
    }
    sources::stir(tile, tick);
}
