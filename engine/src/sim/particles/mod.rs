//! Cells that have left the grid and fly in an arc.
//!
//! Every one lands, and none passes a wall. The one exception to the first is matter that is sealed in
//! with no room left, because more was made or painted there while it flew. That is trapped: it counts in
//! the totals, and comes out when there is room.

mod flight;
mod landing;
mod merging;
pub(crate) mod record;
mod rolling;
mod runoff;
mod search;

use landing::Landing;
use merging::Merging;

use super::{currents::Currents, particle::Particle, rules::Runoff, strips, tick::Tick, workers::Workers};
use crate::{
    base::geometry::CellPos,
    grid::{Grid, lease::Lease},
};

/// While the world is awake, trapped matter looks for room once in this many ticks.
const RETRY_TICKS: u64 = 64;
/// Once the searches for room of one tick have covered this many cells, no other starts until the next.
const CELLS_PER_TICK: usize = 100_000;
/// So many particles or more fly strip by strip.
const CROWD: usize = 1_024;
/// So many are as much work as a row of cells.
const PARTICLES_PER_ROW: usize = 2;

#[derive(Default)]
pub(crate) struct Particles {
    /// Those in chunks that are not simulated wait there, like cells.
    pub list: Vec<Particle>,
    landing: Landing,
    runoff: Vec<Runoff>,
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

    pub fn step(&mut self, grid: &mut Grid, currents: &Currents, tick: Tick, workers: &mut Workers) {
        // These have had their move in this tick.
        let mut launched = Vec::new();
        self.runoff.extend(workers.records().flat_map(|records| records.runoff.drain(..)));
        if !self.runoff.is_empty() {
            self.runoff.sort_unstable();
            if !tick.starts_left() {
                self.runoff.reverse();
            }
            grid.lend(|cells| {
                self.runoff.drain(..).for_each(|note| runoff::run(note, tick, cells, &mut launched))
            });
        }
        self.fly_all(grid, currents, tick, workers);
        self.list.append(&mut launched);
    }

    fn fly_all(&mut self, grid: &mut Grid, currents: &Currents, tick: Tick, workers: &mut Workers) {
        if self.list.is_empty() {
            return;
        }
        let tables = tick.tables;
        // The last try is as the world falls asleep, so waking it frees nothing.
        let retry =
            !grid.awake.is_empty() && (tick.number.is_multiple_of(RETRY_TICKS) || grid.woken.is_empty());
        let mut is_simulated = simulated_chunks();
        self.merging.run(&mut self.list, |particle| {
            tables.is_liquid(particle.grain.id) && is_simulated(grid, particle.pos)
        });
        let waits = |particle: &mut Particle| particle.trapped && !retry || !is_simulated(grid, particle.pos);
        let mut waiting: Vec<_> = self.list.extract_if(.., waits).collect();
        let (count, mut rest) = (self.list.len(), Vec::new());
        if count < CROWD {
            std::mem::swap(&mut rest, &mut self.list);
        } else {
            let all = self.list.drain(..).map(|particle| (particle.pos, particle));
            let strips = strips::run(all, count / PARTICLES_PER_ROW, grid, workers, &|list, cells| {
                let budget = (CELLS_PER_TICK as u64 * list.len() as u64).div_ceil(count as u64) as usize;
                fly(list, &mut Landing::default(), budget, cells, currents, tick);
                // There may be room beyond the strip.
                list.extract_if(.., |particle| particle.trapped).collect::<Vec<_>>()
            });
            for mut strip in strips {
                self.list.append(&mut strip.items);
                rest.append(&mut strip.outcome);
            }
        }
        grid.lend(|cells| fly(&mut rest, &mut self.landing, CELLS_PER_TICK, cells, currents, tick));
        // A gas that fades anyway is snuffed out.
        rest.retain(|it| {
            !(it.trapped && tables.is_open(it.grain.id) && tables[it.grain.id].ageing.is_some())
        });
        if self.list.is_empty() {
            self.list = rest;
        } else {
            self.list.append(&mut rest);
        }
        self.list.append(&mut waiting);
    }
}

/// Leaves those in the list that have not landed.
fn fly(
    list: &mut Vec<Particle>,
    landing: &mut Landing,
    budget: usize,
    cells: &mut Lease,
    currents: &Currents,
    tick: Tick,
) {
    list.retain_mut(|particle| {
        let stays = !particle.trapped && particle.fly(cells, currents, tick);
        if !stays {
            landing.arrive(*particle, cells, tick);
        }
        stays
    });
    landing.finish(budget, cells, tick, list);
}

/// Tells whether a cell is simulated, and is quick for many in one chunk.
fn simulated_chunks() -> impl FnMut(&Grid, CellPos) -> bool {
    let mut last = None;
    move |grid, pos| {
        let known = last.filter(|&(chunk, _)| chunk == pos.chunk());
        last.insert(known.unwrap_or_else(|| (pos.chunk(), grid.find(pos.chunk()).is_some()))).1
    }
}
