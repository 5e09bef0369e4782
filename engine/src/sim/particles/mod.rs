//! Cells that have left the grid and fly in an arc.
//!
//! A particle steps through cells side by side, never corner to corner, so it passes no wall. It lands in
//! air or tops up its own liquid. One that finds no room waits, and still counts in the totals.

use super::tuning::{BOUNCE, CELL, GRAVITY, TOP_SPEED, TUMBLE};
use crate::{
    base::geometry::CellPos,
    grid::{
        Grid,
        grain::{FULL, Grain},
    },
    materials::tables::{Tables, WALL},
};

/// How many cells a buried particle searches for room.
const SEARCH: usize = 200;

/// How many cells all of them may search in one tick. The rest wait for the next.
const SEARCH_PER_TICK: usize = 30_000;

/// Past this many in flight, blasts and impulses leave matter where it is.
pub(crate) const MAX_PARTICLES: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Particle {
    pub pos: CellPos,
    /// Where it is inside that cell.
    pub within: [u8; 2],
    pub velocity: [i16; 2],
    pub grain: Grain,
    /// It is buried with no room near, and tries again only when something changes.
    pub waiting: bool,
}

impl Particle {
    pub fn new(pos: CellPos, velocity: [i32; 2], grain: Grain) -> Self {
        let velocity = velocity.map(|speed| speed.clamp(-TOP_SPEED, TOP_SPEED) as i16);
        Self { pos, within: [128; 2], velocity, grain: grain.stopped(), waiting: false }
    }

    /// Flies for one tick. Returns whether it is still in the air.
    fn fly(&mut self, grid: &mut Grid, tables: &Tables) -> bool {
        self.velocity[1] = (i32::from(self.velocity[1]) + GRAVITY).min(TOP_SPEED) as i16;
        let travel = [0, 1].map(|axis| i32::from(self.within[axis]) + i32::from(self.velocity[axis]));
        let steps = travel.map(|distance| distance.div_euclid(CELL));
        self.within = travel.map(|distance| distance.rem_euclid(CELL) as u8);
        let mut taken = [0, 0];
        while taken != steps.map(i32::abs) {
            let across = (2 * taken[0] + 1) * steps[1].abs() < (2 * taken[1] + 1) * steps[0].abs();
            let axis = usize::from(!across);
            taken[axis] += 1;
            let next = if across {
                self.pos.offset(steps[0].signum(), 0)
            } else {
                self.pos.offset(0, steps[1].signum())
            };
            let there = grid.get(next);
            if tables.is_open(there.id) || tables.is_loose(there.id) && there.is_falling() {
                self.pos = next;
            } else if across && tables.is_solid(there.id) {
                self.velocity[0] /= -BOUNCE;
                return true;
            } else {
                if tables.is_loose(there.id) {
                    self.tumble(grid, tables);
                }
                return false;
            }
        }
        true
    }

    /// Rolls down the heap that it has hit, or a dense stream would build a pillar.
    fn tumble(&mut self, grid: &mut Grid, tables: &Tables) {
        let first = if self.within[0] & 1 == 0 { -1 } else { 1 };
        for _ in 0..TUMBLE {
            let mut open = |dx, dy| tables.is_open(grid.get(self.pos.offset(dx, dy)).id);
            let Some(dx) = [0, first, -first].into_iter().find(|&dx| open(dx, 1) && open(dx, 0)) else {
                return;
            };
            self.pos = self.pos.offset(dx, 1);
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Particles {
    pub list: Vec<Particle>,
    queue: Vec<CellPos>,
}

impl Particles {
    /// Whether any is flying in the simulated chunks.
    pub fn any_awake(&self, grid: &Grid) -> bool {
        self.list.iter().any(|particle| !particle.waiting && grid.find(particle.pos.chunk()).is_some())
    }

    pub fn step(&mut self, grid: &mut Grid, tables: &Tables, tick: u64) {
        // Those that wait try now and then while the world moves, and once more as it falls asleep.
        let retry = !grid.awake.is_empty() && (tick.is_multiple_of(32) || grid.woken.is_empty());
        let (mut list, mut searched) = (std::mem::take(&mut self.list), 0);
        list.retain_mut(|particle| {
            if grid.locate(particle.pos).is_none() || particle.waiting && !retry {
                return true;
            }
            if !particle.waiting && particle.fly(grid, tables) {
                return true;
            }
            if searched > SEARCH_PER_TICK {
                (particle.velocity, particle.within) = ([0, 0], [128, 255]);
                return true;
            }
            let landed = self.land(particle, grid, tables);
            searched += self.queue.len();
            !landed
        });
        self.list = list;
    }

    /// Returns whether all of the particle found room.
    fn land(&mut self, particle: &mut Particle, grid: &mut Grid, tables: &Tables) -> bool {
        self.queue.clear();
        self.queue.push(particle.pos);
        // A square of 32 cells around the particle.
        let (mut seen, corner, mut next) = ([0u32; 32], particle.pos.offset(-16, -16), 0);
        seen[16] = 1 << 16;
        let buried_in = grid.get(particle.pos).id;
        while let Some(&pos) = self.queue.get(next) {
            next += 1;
            let (there, grain) = (grid.get(pos), &mut particle.grain);
            if there.id == tables.air {
                grid.set(pos, *grain);
                return true;
            }
            if there.id == grain.id && tables.is_liquid(there.id) && there.fill < FULL {
                let poured = grain.fill.min(FULL - there.fill);
                grid.set(pos, Grain { fill: there.fill + poured, ..there });
                grain.fill -= poured;
                if grain.fill == 0 {
                    return true;
                }
            }
            for next in pos.sides() {
                let (x, y) = (next.x.wrapping_sub(corner.x) as usize, next.y.wrapping_sub(corner.y) as usize);
                if x.max(y) >= 32 || seen[y] >> x & 1 == 1 || self.queue.len() == SEARCH {
                    continue;
                }
                // The only solid that it searches through is one that has formed around it.
                let id = grid.get(next).id;
                let passable =
                    id != WALL && (!tables.is_solid(id) || id == buried_in && there.id == buried_in);
                if passable {
                    seen[y] |= 1 << x;
                    self.queue.push(next);
                }
            }
        }
        // No room near: go on from the highest cell reached, or wait if there is none higher.
        let highest =
            self.queue.iter().copied().min_by_key(|pos| (pos.y, pos.x.abs_diff(particle.pos.x), pos.x));
        let higher = highest.filter(|pos| pos.y < particle.pos.y);
        (particle.pos, particle.waiting) = (higher.unwrap_or(particle.pos), higher.is_none());
        (particle.velocity, particle.within) = ([0, 0], [128, 255]);
        false
    }
}
