//! Single cells of a grid that several threads share.
//!
//! Any number of `Reader`s may be at work while nothing writes. A `Lease` reads and writes the chunks of some columns, which
//! nothing else may touch meanwhile. Both keep the chunks that they used last locked.

use std::ops::{Deref, RangeInclusive};

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::{
    Chunk, Entry, Grid,
    dirty::{Changes, DirtyRect},
    grain::Grain,
    planes::{FILL, ID, STATE},
    state::State,
};
use crate::base::geometry::{CellPos, ChunkPos};

pub(crate) trait Guard<'a>: Deref<Target = Chunk> {
    fn lock(chunk: &'a RwLock<Chunk>) -> Self;
}

impl<'a> Guard<'a> for RwLockReadGuard<'a, Chunk> {
    fn lock(chunk: &'a RwLock<Chunk>) -> Self {
        chunk.read()
    }
}

impl<'a> Guard<'a> for RwLockWriteGuard<'a, Chunk> {
    fn lock(chunk: &'a RwLock<Chunk>) -> Self {
        chunk.write()
    }
}

pub(crate) struct Access<'a, G> {
    grid: &'a Grid,
    /// Of chunks. All others are wall.
    columns: RangeInclusive<i32>,
    /// By their place in a square of four by four.
    held: [Option<(Entry, G)>; 16],
    woken: Vec<Entry>,
}

pub(crate) type Reader<'a> = Access<'a, RwLockReadGuard<'a, Chunk>>;
pub(crate) type Lease<'a> = Access<'a, RwLockWriteGuard<'a, Chunk>>;

impl Grid {
    pub fn reader(&self) -> Reader<'_> {
        Access::new(self, i32::MIN..=i32::MAX)
    }

    pub fn lease(&self, columns: RangeInclusive<i32>) -> Lease<'_> {
        Access::new(self, columns)
    }

    /// Lends all of it.
    pub fn lend<T>(&mut self, work: impl FnOnce(&mut Lease) -> T) -> T {
        let mut lease = self.lease(i32::MIN..=i32::MAX);
        let (outcome, mut woken) = (work(&mut lease), lease.end());
        self.woken.append(&mut woken);
        outcome
    }
}

impl<'a, G: Guard<'a>> Access<'a, G> {
    fn new(grid: &'a Grid, columns: RangeInclusive<i32>) -> Self {
        Self { grid, columns, held: [const { None }; 16], woken: Vec::new() }
    }

    #[inline(always)]
    fn locate(&mut self, pos: CellPos) -> Option<&mut (Entry, G)> {
        let chunk = pos.chunk();
        let place = (chunk.x & 3 | (chunk.y & 3) << 2) as usize;
        if self.held[place].as_ref().is_none_or(|held| held.0.0 != chunk) {
            self.take(chunk, place)?;
        }
        self.held[place].as_mut()
    }

    #[inline(never)]
    fn take(&mut self, chunk: ChunkPos, place: usize) -> Option<()> {
        let slot = self.grid.find(chunk).filter(|_| self.columns.contains(&chunk.x))?;
        self.held[place] = Some(((chunk, slot), G::lock(&self.grid[slot].chunk)));
        Some(())
    }

    /// The cell at `pos` without its optional planes.
    #[inline(always)]
    pub fn plain(&mut self, pos: CellPos) -> Grain {
        let (Some((_, chunk)), (x, y)) = (self.locate(pos), pos.local()) else { return Grain::WALL };
        let row = &chunk.cells.planes.0[y];
        Grain::plain(row[ID][x], row[FILL][x], State(row[STATE][x]))
    }

    #[inline(always)]
    pub fn get(&mut self, pos: CellPos) -> Grain {
        let (Some((_, chunk)), (x, y)) = (self.locate(pos), pos.local()) else { return Grain::WALL };
        chunk.cells.row(y)(x)
    }
}

impl Lease<'_> {
    pub fn set(&mut self, pos: CellPos, grain: Grain) {
        let (Some(((_, slot), chunk)), (x, y)) = (self.locate(pos), pos.local()) else { return };
        chunk.cells.edit().set(x, y, grain);
        chunk.version += 1;
        let slot = *slot;
        match DirtyRect::around(x, y, y) {
            Some(dirty) => self.grid.wake_shared(slot, dirty, &mut self.woken),
            None => self.grid.wake_around_shared(slot, &Changes::in_column(x, y, y), &mut self.woken),
        }
    }

    /// Returns the chunks that it has woken, for the grid's list.
    pub fn end(self) -> Vec<Entry> {
        self.woken
    }
}
