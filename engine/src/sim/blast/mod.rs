//! Explosions and impulses.
//!
//! A `charge` detonates and gathers its energy, the `wave` finds what that reaches, and `wreck` and `plume` change it.

mod charge;
mod chart;
mod plume;
mod record;
mod wave;
mod wreck;

pub(super) use charge::Charges;
use wave::Tracer;

use super::{
    air::Air, bodies::Bodies, event::Event, jolt::Jolt, particle::Particle, tick::Tick, workers::Workers,
};
use crate::{
    base::{
        chance::Purpose,
        geometry::{CellPos, CellRect},
    },
    grid::{Grid, grain::Grain},
    materials::tables::{Heat, Id, Tables},
};

/// A small blast is about as much work as this many rows of cells.
const ROWS_PER_BLAST: usize = 200;

/// The light of a blast. It is only for drawing, and no part of the state.
#[derive(Clone, Copy)]
pub(crate) struct Flash {
    pub at: CellPos,
    pub radius: u32,
    pub tick: u64,
}

enum Power {
    Reach(u32),
    Energy(f64),
}

struct Blast {
    /// Where it begins. There is at least one.
    cells: Vec<CellPos>,
    power: Power,
    /// How much harder than usual it breaks things.
    strength: f32,
    heat: Heat,
    /// What its fireball is made of.
    flame: Option<Id>,
}

impl Blast {
    fn bounds(&self) -> CellRect {
        self.cells
            .iter()
            .fold(CellRect::new(self.cells[0], 1, 1), |all, &pos| all.union(CellRect::new(pos, 1, 1)))
    }
}

/// The flame of an explosive, if there can be more of that than there was of the explosive: a gas that leaves nothing.
fn own_fireball(explosive: Id, tables: &Tables) -> Option<Id> {
    let fades = |id: Id| tables.is_open(id) && tables[id].ageing.is_some();
    let leaves_nothing = |id: Id| tables[id].ageing.and_then(|it| it.into).is_none_or(|into| fades(into.0));
    tables[explosive].burning?.flame.filter(|&id| fades(id) && leaves_nothing(id))
}

/// That of the most powerful explosive which has one.
fn usual_fireball(tables: &Tables) -> Option<Id> {
    let flames = tables
        .sets
        .explosive
        .iter()
        .filter_map(|id| Some((tables.blast_radius(id), own_fireball(id, tables)?)));
    flames.max().map(|it| it.1)
}

pub(crate) struct Blasts<'a> {
    pub tick: Tick<'a>,
    pub grid: &'a mut Grid,
    pub air: &'a mut Air,
    pub bodies: &'a Bodies,
    pub particles: &'a mut Vec<Particle>,
    pub events: &'a mut Vec<Event>,
    pub jolts: &'a mut Vec<Jolt>,
    pub flashes: &'a mut Vec<Flash>,
    pub workers: &'a mut Workers,
}

impl Blasts<'_> {
    /// Spreads the charges, and starts one at each cell of explosive that has reached its ignition point.
    pub(super) fn detonate(&mut self, charges: &mut Charges, lit: &[(CellPos, u64)]) {
        let tables = self.tick.tables;
        let blast = |charge: charge::Charge| {
            let burning = tables[charge.explosive].burning?;
            Some(Blast {
                cells: charge.cells,
                power: Power::Energy(charge.energy),
                strength: burning.blast_strength,
                heat: burning.heat,
                flame: burning
                    .flame
                    .and_then(|_| own_fireball(charge.explosive, tables).or_else(|| usual_fireball(tables))),
            })
        };
        let blasts: Vec<_> =
            charges.spread(lit, self.tick, self.grid, self.workers).into_iter().filter_map(blast).collect();
        self.set_off(&blasts);
    }

    /// One that has no explosive.
    pub fn blast(&mut self, at: CellPos, radius: u32, strength: f32, heat: Heat) {
        let flame = usual_fireball(self.tick.tables);
        self.set_off(&[Blast { cells: vec![at], power: Power::Reach(radius), strength, heat, flame }]);
    }

    fn set_off(&mut self, blasts: &[Blast]) {
        if blasts.is_empty() {
            return;
        }
        let (tick, grid, bodies) = (self.tick, &*self.grid, self.bodies);
        let groups: Vec<_> = blasts.chunks(blasts.len().div_ceil(4 * self.workers.threads())).collect();
        let waves = self.workers.map(&groups, ROWS_PER_BLAST * blasts.len(), &|blasts| {
            let mut tracer = Tracer::new(tick, grid, bodies);
            blasts.iter().map(|blast| tracer.trace(blast)).collect::<Vec<_>>()
        });
        blasts.iter().zip(waves.iter().flatten()).for_each(|(blast, wave)| self.wreck(blast, wave));
    }

    /// Throws the loose matter in a disc.
    pub fn impulse(&mut self, at: CellPos, radius: u32, velocity: [i32; 2]) {
        let (tables, dice) = (self.tick.tables, self.tick.dice(Purpose::Blast));
        self.jolts.push(Jolt::Impulse { at, radius, velocity });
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
