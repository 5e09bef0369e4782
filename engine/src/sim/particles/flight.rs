//! A particle's arc. It steps from side to side of cells, never corner to corner, so it passes no wall.

use super::Particle;
use crate::{
    grid::Grid,
    materials::tables::Tables,
    sim::tuning::{BOUNCE, CELL, GRAVITY, TOP_SPEED, TUMBLE},
};

impl Particle {
    /// Flies for one tick. Returns whether it is still in the air.
    pub(super) fn fly(&mut self, grid: &mut Grid, tables: &Tables) -> bool {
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
            } else if next.y <= self.pos.y && tables.is_solid(there.id) {
                self.velocity[axis] /= -BOUNCE;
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
