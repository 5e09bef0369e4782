//! A particle's arc. It steps from side to side of cells, never corner to corner, so it passes no wall.

use super::{
    Particle,
    rolling::{is_sinking, sinks_in, wades_in},
};
use crate::{
    base::chance::{Odds, mix},
    grid::lease::Lease,
    materials::tables::{Id, Tables},
    sim::{
        currents::Currents,
        tick::Tick,
        tuning::{BOUNCE, CELL, FAN, GRAVITY, SKID_SLANT, SKID_SPEED, TOP_SPEED, WADING},
    },
};

impl Particle {
    /// Flies for one tick. Returns whether it is still in the air.
    pub(super) fn fly(&mut self, grid: &mut Lease, currents: &Currents, tick: Tick) -> bool {
        let tables = tick.tables;
        let (own, medium) = (self.grain.id, grid.plain(self.pos).id);
        let mut submerged = !tables.is_open(medium);
        if sinks_in(own, medium, tables) {
            if self.is_taken_up(medium, tables) {
                return false;
            }
            self.wade(currents.sideways(self.pos), tables[medium].fluidity);
        }
        self.velocity[1] = (i32::from(self.velocity[1]) + GRAVITY).min(TOP_SPEED) as i16;
        let travel = [0, 1].map(|axis| i32::from(self.within[axis]) + i32::from(self.velocity[axis]));
        let steps = travel.map(|distance| distance.div_euclid(CELL));
        self.within = travel.map(|distance| distance.rem_euclid(CELL) as u8);
        let mut taken = [0, 0];
        let is_shot = !tables.is_liquid(own) && self.velocity[0].abs() > SKID_SPEED;
        while taken != steps.map(i32::abs) {
            let step = |axis: usize| {
                self.pos.offset(steps[0].signum() * (1 - axis as i32), steps[1].signum() * axis as i32)
            };
            let mut axis =
                usize::from((2 * taken[0] + 1) * steps[1].abs() >= (2 * taken[1] + 1) * steps[0].abs());
            let mut there = grid.plain(step(axis));
            // Shot goes round the steps of a slanted barrel.
            if tables.is_solid(there.id) && is_shot && taken[1 - axis] < steps[1 - axis].abs() {
                axis = 1 - axis;
                there = grid.plain(step(axis));
            }
            taken[axis] += 1;
            let (next, across) = (step(axis), axis == 0);
            let wades = wades_in(own, there.id, tables);
            let gives_way =
                tables.is_loose(there.id) && (there.is_falling() || is_sinking(next, own, grid, tables));
            if tables.is_open(there.id) || wades || gives_way {
                if wades && !std::mem::replace(&mut submerged, true) {
                    self.fan_out();
                }
                self.pos = next;
            } else if !across
                && tables.is_solid(there.id)
                && is_shot
                && self.velocity[0].abs() > SKID_SLANT * self.velocity[1].abs()
            {
                self.velocity = [self.velocity[0] - self.velocity[0] / 8, self.velocity[1] / -BOUNCE];
            } else if next.y <= self.pos.y && tables.is_solid(there.id) {
                if tables.is_liquid(own) && across {
                    // Liquid runs down what it hits.
                    self.velocity = [0, self.velocity[1].max(self.velocity[0].abs() / BOUNCE)];
                } else {
                    self.velocity[axis] /= -BOUNCE;
                }
                return true;
            } else {
                return (tables.is_loose(there.id) || there.state.is_rubble())
                    && self.roll_off(there.id, submerged, grid, tick);
            }
        }
        true
    }

    /// Chance from its own state, which changes in every tick.
    fn roll(&self) -> u64 {
        mix(u64::from(self.pos.x as u32) << 32
            ^ u64::from(self.pos.y as u32) << 24
            ^ u64::from(self.within[1]) << 16
            ^ u64::from(self.grain.state.0) << 8
            ^ self.velocity[1] as u64)
    }

    /// Only cells react. So it becomes one, with the odds of its reaction with the liquid that it is in.
    /// One that would leave a solid hanging there waits for the bed.
    fn is_taken_up(&self, liquid: Id, tables: &Tables) -> bool {
        let reactions =
            |own: Id, other: Id| tables[own].reactions.iter().filter(move |it| it.partners.contains(other));
        reactions(self.grain.id, liquid)
            .chain(reactions(liquid, self.grain.id))
            .filter(|it| !it.outputs.iter().flatten().any(|&id| tables.is_solid(id)))
            .any(|it| it.odds.hit(self.roll()))
    }

    /// Turns aside on entering liquid. By the sum of two rolls, most go nearly straight on.
    fn fan_out(&mut self) {
        let roll = self.roll();
        let share = i32::from(roll as u8) + i32::from((roll >> 8) as u8) - 255;
        let turned = i32::from(self.velocity[0]) + i32::from(self.velocity[1]) * share / 256 * FAN / 256;
        self.velocity[0] = turned.clamp(-TOP_SPEED, TOP_SPEED) as i16;
    }

    /// Takes on some of the speed of the liquid that it sinks through, and more if that is thick.
    fn wade(&mut self, current: f64, fluidity: Odds) {
        for (speed, flow) in self.velocity.iter_mut().zip([(current * f64::from(CELL)) as i32, 0]) {
            let slip = (i32::from(*speed) - flow) * (WADING - 1) / WADING;
            *speed = (flow + slip * i32::from(fluidity.in_256ths()) / 255) as i16;
        }
    }
}
