//! All that machines and living things act on.

use ahash::AHashSet;

use super::doors::Doors;
use crate::{
    base::{chance::Purpose, geometry::CellPos},
    grid::{Grid, SlotId, grain::Grain},
    materials::{
        Facing,
        tables::{Id, IdSet, Tables},
    },
    sim::{air::Air, bodies::Bodies, particle::Particle, tick::Tick, tuning::machines::LARGEST_PART},
};

/// A stretch of a ray, to be drawn.
#[derive(Clone, Copy)]
pub(crate) struct Streak {
    pub ends: [CellPos; 2],
    pub colour: u32,
    pub opacity: u8,
    pub until: u64,
}

#[derive(Default)]
pub(crate) struct Notes {
    /// The chunks to look at in the next tick, some more than once.
    pub(super) stirred: Vec<SlotId>,
    /// The cells of parts that have had their turn.
    pub(super) done: AHashSet<CellPos>,
    pub streaks: Vec<Streak>,
    pub creatures: Vec<CellPos>,
}

pub(crate) struct Site<'a> {
    pub tick: Tick<'a>,
    pub tables: &'a Tables,
    pub grid: &'a mut Grid,
    pub air: &'a mut Air,
    pub bodies: &'a mut Bodies,
    pub particles: &'a mut Vec<Particle>,
    pub doors: &'a mut Doors,
    pub notes: Notes,
}

impl Site<'_> {
    #[inline]
    pub(super) fn id(&mut self, pos: CellPos) -> Id {
        self.grid.peek(pos).0
    }

    pub(super) fn is_open(&mut self, pos: CellPos) -> bool {
        self.tables.is_open(self.grid.peek(pos).0)
    }

    pub(super) fn roll(&self, purpose: Purpose, pos: CellPos) -> u64 {
        self.tick.dice(purpose).roll(pos)
    }

    /// Whether it is the turn of something that acts once in so many ticks.
    pub(super) fn is_due(&self, every: u64, phase: u64) -> bool {
        self.tick.number.wrapping_add(phase).is_multiple_of(every)
    }

    /// Has the chunk looked at again in the next tick.
    #[inline]
    pub(super) fn stir(&mut self, pos: CellPos) {
        let slot = self.grid.locate(pos).filter(|slot| self.notes.stirred.last() != Some(slot));
        self.notes.stirred.extend(slot);
    }

    pub(super) fn set(&mut self, pos: CellPos, grain: Grain) {
        self.grid.set(pos, grain);
        self.stir(pos);
    }

    /// For a change that no cell rule can care about.
    pub(super) fn set_quietly(&mut self, pos: CellPos, grain: Grain) {
        self.grid.set_quietly(pos, grain);
        self.stir(pos);
    }

    /// Makes room where there is gas, which flies off to find more.
    pub(super) fn empty(&mut self, pos: CellPos) {
        let old = self.grid.get(pos);
        self.particles.extend((old.id != self.tables.air).then(|| Particle::new(pos, [0, 0], old)));
        self.set(pos, Grain::air(self.tables));
    }

    /// Whether a cell has been there since before this tick, so that it is seen before it changes.
    pub(super) fn is_settled(&mut self, pos: CellPos, grain: Grain) -> bool {
        if grain.memory == 0 {
            self.set_quietly(pos, Grain { memory: 1, ..grain });
        }
        grain.memory > 0
    }

    pub(super) fn swap(&mut self, a: CellPos, b: CellPos) {
        let (first, second) = (self.grid.get(a), self.grid.get(b));
        self.set(a, second);
        self.set(b, first);
    }

    /// The first cell that way which is not of the material at `from`, within `most`.
    pub(super) fn beyond(&mut self, from: CellPos, way: Facing, most: i32) -> Option<CellPos> {
        let id = self.id(from);
        (1..=most).map(|cells| way.from(from, cells)).find(|&pos| self.id(pos) != id)
    }

    /// The cells that act as one with `start`: of its material, set alike, and joined at their sides. There are none if
    /// they have had their turn.
    pub(super) fn part(&mut self, start: CellPos) -> Vec<(CellPos, Grain)> {
        if !self.notes.done.insert(start) {
            return Vec::new();
        }
        let (first, mut next) = (self.grid.get(start), 0);
        let mut cells = vec![(start, first)];
        while let Some(&(pos, _)) = cells.get(next) {
            next += 1;
            for side in pos.sides() {
                if self.id(side) == first.id && cells.len() < LARGEST_PART {
                    let grain = self.grid.glance(side);
                    cells.extend(
                        (grain.setting == first.setting && self.notes.done.insert(side))
                            .then_some((side, grain)),
                    );
                }
            }
        }
        cells
    }

    /// Every simulated cell of these materials, in order of chunk.
    pub(super) fn all_of(&mut self, ids: IdSet) -> Vec<(CellPos, Grain)> {
        let mut chunks: Vec<_> = self
            .grid
            .entries()
            .filter(|it| (self.grid[it.1].chunk.read().cells.present & ids).any())
            .collect();
        chunks.sort_unstable();
        let mut found = Vec::new();
        for (chunk, slot) in chunks {
            let cells = &self.grid[slot].chunk.get_mut().cells;
            for (y, row) in cells.planes.0.iter().enumerate() {
                let columns = (0..64).filter(|&x| ids.contains(row[crate::grid::planes::ID][x]));
                found.extend(columns.map(|x| (chunk.origin().offset(x as i32, y as i32), cells.get(x, y))));
            }
        }
        found
    }
}
