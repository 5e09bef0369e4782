//! Cells that have left the grid and fly in an arc.
//!
//! Every one lands, and none passes a wall. The one exception to the first is matter that is sealed in
//! with no room left, because more was made or painted there while it flew. That is trapped: it counts in
//! the totals, and comes out when there is room.

mod flight;
mod landing;
mod merging;
pub(crate) mod record;
mod search;

use landing::Landing;
use merging::Merging;

use super::{
    currents::Currents,
    tuning::{CELL, TOP_SPEED},
};
use crate::{
    base::geometry::CellPos,
    grid::{Grid, grain::Grain},
    materials::tables::Tables,
};

/// While the world is awake, trapped matter looks for room once in this many ticks.
const RETRY_TICKS: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Particle {
    pub pos: CellPos,
    /// Where it is inside that cell.
    pub within: [u8; 2],
    pub velocity: [i16; 2],
    pub grain: Grain,
    pub trapped: bool,
}

impl Particle {
    pub fn new(pos: CellPos, velocity: [i32; 2], grain: Grain) -> Self {
        let velocity = velocity.map(|speed| speed.clamp(-TOP_SPEED, TOP_SPEED) as i16);
        Self { pos, within: [128; 2], velocity, grain: grain.stopped(), trapped: false }
    }

    /// The cells that it has crossed in the last tick, the latest first.
    pub fn trail(&self) -> impl Iterator<Item = CellPos> {
        let [across, down] = self.velocity.map(i32::from);
        let steps = across.abs().max(down.abs()).div_euclid(CELL) + 1;
        let back = move |axis: usize, speed: i32, step: i32| {
            (i32::from(self.within[axis]) - speed * step / steps).div_euclid(CELL)
        };
        (0..=steps).map(move |step| self.pos.offset(back(0, across, step), back(1, down, step)))
    }
}

#[derive(Default)]
pub(crate) struct Particles {
    /// Those in chunks that are not simulated wait there, like cells.
    pub list: Vec<Particle>,
    landing: Landing,
    merging: Merging,
}

impl Particles {
    /// All but the trapped.
    pub fn flying(&self) -> impl Iterator<Item = &Particle> + Clone {
        self.list.iter().filter(|particle| !particle.trapped)
    }

    /// Those that fly in the simulated chunks.
    pub fn awake<'a>(&'a self, grid: &'a Grid) -> impl Iterator<Item = &'a Particle> {
        let mut is_simulated = simulated_chunks();
        self.flying().filter(move |particle| is_simulated(grid, particle.pos))
    }

    pub fn step(&mut self, grid: &mut Grid, currents: &Currents, tables: &Tables, tick: u64) {
        // The last try is as the world falls asleep, so waking it frees nothing.
        let retry = !grid.awake.is_empty() && (tick.is_multiple_of(RETRY_TICKS) || grid.woken.is_empty());
        let mut is_simulated = simulated_chunks();
        self.merging.run(&mut self.list, |particle| {
            tables.is_liquid(particle.grain.id) && is_simulated(grid, particle.pos)
        });
        self.list.retain_mut(|particle| {
            let stays = particle.trapped && !retry
                || !is_simulated(grid, particle.pos)
                || !particle.trapped && particle.fly(grid, currents, tables);
            if !stays {
                self.landing.arrive(*particle, grid, tables);
            }
            stays
        });
        self.landing.finish(grid, tables, &mut self.list);
    }
}

/// Tells whether a cell is simulated, and is quick for many in one chunk.
fn simulated_chunks() -> impl FnMut(&Grid, CellPos) -> bool {
    let mut last = None;
    move |grid, pos| {
        let known = last.filter(|&(chunk, _)| chunk == pos.chunk());
        last.insert(known.unwrap_or_else(|| (pos.chunk(), grid.find(pos.chunk()).is_some()))).1
    }
}
