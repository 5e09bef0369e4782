//! Explosions and impulses.
//!
//! A blast sends rays from its centre, side to side through cells. Each spends its strength on distance
//! and on the hardness of what it breaks, so a wall that holds also shields what is behind it.

use super::{
    event::Event,
    particles::Particle,
    tick::Tick,
    tuning::{
        BLAST_AREA_PER_TICK, CELL, CHARGE_REACH, FASTEST_DEBRIS, FULL_CHARGE, LEAST_SCORCH,
        STRENGTH_PER_SPEED, THROWN,
    },
};
use crate::{
    base::{
        chance::Purpose,
        geometry::{CellPos, CellRect, side_steps},
    },
    grid::{
        Grid,
        grain::{FULL, Grain},
    },
    materials::tables::{AMBIENT, Heat, warmer},
};

/// The largest radius of a blast or an impulse.
pub(crate) const MAX_BLAST_RADIUS: u32 = 256;

/// A blast, or an impulse with its velocity, for the bodies that it reaches.
pub(crate) struct Jolt {
    pub at: CellPos,
    pub radius: u32,
    pub velocity: Option<[i32; 2]>,
}

pub(crate) struct Blasts<'a> {
    pub tick: Tick<'a>,
    pub grid: &'a mut Grid,
    pub particles: &'a mut Vec<Particle>,
    pub events: &'a mut Vec<Event>,
    pub jolts: &'a mut Vec<Jolt>,
}

impl Blasts<'_> {
    /// Sets off the explosives that reached their ignition point, in the given order.
    pub fn detonate(&mut self, cells: &[CellPos]) {
        let (tables, dice) = (self.tick.tables, self.tick.dice(Purpose::Blast));
        let mut area = 0;
        for &at in cells {
            let grain = self.grid.get(at);
            let ready = tables[grain.id]
                .burning
                .filter(|burning| burning.blast_radius > 0 && grain.heat >= burning.at);
            let Some(burning) = ready.filter(|_| area < BLAST_AREA_PER_TICK) else { continue };
            let mut amount = 0;
            let mut charge = vec![at];
            while let Some(pos) = charge.pop() {
                let there = self.grid.get(pos);
                if there.id == grain.id && pos.distance_squared(at) <= i64::from(CHARGE_REACH * CHARGE_REACH)
                {
                    amount += u32::from(there.fill);
                    self.grid
                        .set(pos, Grain::new(tables, burning.flame.unwrap_or(tables.air), dice.roll(pos)));
                    charge.extend(pos.sides());
                }
            }
            // A full disc of explosive gives the material's radius, and a thin trail much less.
            let radius = (u32::from(burning.blast_radius).pow(2) * amount / (FULL_CHARGE * u32::from(FULL)))
                .isqrt()
                .max(CHARGE_REACH as u32 + 2);
            area += 3 * radius * radius;
            self.blast(at, radius, burning.heat);
        }
    }

    pub fn blast(&mut self, at: CellPos, radius: u32, heat: Heat) {
        if self.tick.wants_events {
            self.events.push(Event::Explosion { at, radius });
        }
        self.jolts.push(Jolt { at, radius, velocity: None });
        let radius = radius as i32;
        self.ray(at, (0, 0), radius, heat);
        for along in -radius..radius {
            for end in [(along, -radius), (radius, along), (-along, radius), (-radius, -along)] {
                self.ray(at, end, radius, heat);
            }
        }
    }

    fn ray(&mut self, centre: CellPos, end: (i32, i32), radius: i32, heat: Heat) {
        let (tables, dice) = (self.tick.tables, self.tick.dice(Purpose::Blast));
        let mut spent = 0;
        for pos in side_steps(centre, centre.offset(end.0, end.1)) {
            let distance = ((pos.distance_squared(centre) << 8) as f64).sqrt() as i32;
            // In sixteenths of a cell of reach.
            let strength = radius * 16 - distance - spent;
            if strength < 0 {
                return;
            }
            let grain = self.grid.get(pos);
            if grain.id == tables.air {
                continue;
            }
            let (traits, roll) = (&tables[grain.id], dice.roll(pos));
            let explosive = traits.burning.is_some_and(|burning| burning.blast_radius > 0);
            let scorch =
                (i32::from(heat) - i32::from(AMBIENT)) * strength / (radius * 16).max(1) / 2 + LEAST_SCORCH;
            let heated = grain.with_heat(tables, grain.temperature(tables).max(warmer(AMBIENT, scorch)));
            let hardness = i32::from(traits.hardness);
            let holds = hardness == 255 || (hardness + (roll & 15) as i32 * hardness / 32) > strength;
            if explosive || holds || tables.is_open(grain.id) {
                let heated = if explosive { heated.lit(tables).unwrap_or(heated) } else { heated };
                if heated != grain {
                    self.grid.set(pos, heated);
                }
                if holds && !explosive {
                    return;
                }
                continue;
            }
            spent += hardness / 16;
            let debris = traits
                .debris
                .map_or(heated, |id| Grain { heat: heated.heat, ..heated.turned_into(tables, id, roll) });
            if distance > 16 * (THROWN + radius / 5) && tables.is_loose(debris.id) {
                if debris != grain {
                    self.grid.set(pos, debris);
                }
                continue;
            }
            self.grid.set(pos, Grain::air(tables));
            let speed = CELL
                + (strength * CELL / STRENGTH_PER_SPEED).min(FASTEST_DEBRIS) * (8 + (roll >> 8 & 7) as i32)
                    / 12;
            let outwards = |offset: i32| speed * offset * 16 / distance.max(16);
            let jitter = |shift: u32| (roll >> shift & 0xff) as i32 - 128;
            // Matter driven into the ground has nowhere to go, so it is thrown up instead.
            let velocity = [
                outwards(pos.x - centre.x) + jitter(16),
                -outwards(pos.y - centre.y).abs() - CELL + jitter(24),
            ];
            self.particles.push(Particle::new(pos, velocity, debris));
        }
    }

    /// Throws the loose matter in a disc.
    pub fn impulse(&mut self, at: CellPos, radius: u32, velocity: [i32; 2]) {
        let (tables, dice) = (self.tick.tables, self.tick.dice(Purpose::Blast));
        self.jolts.push(Jolt { at, radius, velocity: Some(velocity) });
        for pos in CellRect::new(at, 1, 1).grown(radius as i32).cells() {
            let grain = self.grid.get(pos);
            let inside = pos.distance_squared(at) <= i64::from(radius * radius);
            if inside && tables.is_loose(grain.id) {
                let roll = dice.roll(pos);
                let scattered = [0, 1].map(|axis| velocity[axis] + (roll >> (8 * axis) & 0x7f) as i32 - 64);
                self.particles.push(Particle::new(pos, scattered, grain));
                self.grid.set(pos, Grain::air(tables));
            }
        }
    }
}
