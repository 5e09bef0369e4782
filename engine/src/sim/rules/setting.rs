//! Where loose matter that has turned solid ends up, so that none is left hanging or grows into a chimney.

use super::job::Job;
use crate::{
    base::chance::Purpose,
    grid::{grain::Grain, neighbourhood::At},
    materials::tables::Id,
    sim::{particle::Particle, tuning::CELL},
};

impl Job<'_> {
    /// Puts what a cell has turned into in its place, unless it has set and falls on as a particle.
    pub fn transform(&mut self, at: At, grain: Grain) {
        let tables = self.tables;
        if !(tables.is_solid(grain.id) && tables.is_loose(self.hood.id(at))) {
            return self.hood.set(at, grain);
        }
        let left = match self.way_down(at) {
            Some(side) => {
                let from = self.hood.position(at.offset(side, 0));
                self.records.launched.push(Particle::new(from, [0, CELL], grain));
                Grain::air(tables)
            }
            None if self.is_adrift(at, grain.id) => grain.landed(tables),
            None => grain,
        };
        self.hood.set(at, left);
    }

    /// The side on which it falls: 0 if it is on its way down, and otherwise off a cliff where it is quenched.
    fn way_down(&self, at: At) -> Option<i32> {
        let (tables, Grain { id: old, state, .. }) = (self.tables, self.hood.get(at));
        let id = |dx: i32, dy: i32| self.hood.id(at.offset(dx, dy));
        let sinks = |id: Id| id < tables.first_powder && tables.displaces(old, id);
        let is_sinking = state.has_moved() && sinks(id(0, -1)) && !tables.is_open(id(0, -1));
        if is_sinking || [id(0, 1), id(0, 2)].into_iter().take_while(|&id| !tables.is_solid(id)).any(sinks) {
            return Some(0);
        }
        let first =
            if self.tick.dice(Purpose::Slide).fork(1).roll(self.hood.position(at)) & 1 == 0 { -1 } else { 1 };
        [first, -first].into_iter().find(|&side| {
            let beside = [id(side, 0), id(side, 1)];
            beside.into_iter().all(sinks) && beside != [tables.air; 2]
        })
    }

    /// Whether it is quenched to `solid` where only liquid holds it up. That is rubble, or it would hang in the air
    /// once the liquid had gone. Ice is looked after as a body.
    fn is_adrift(&self, at: At, solid: Id) -> bool {
        let (tables, old) = (self.tables, self.hood.id(at));
        let around = || (0..9).map(|index| self.hood.get(at.offset(index % 3 - 1, index / 3 - 1)));
        tables.is_liquid(old)
            && tables.is_liquid(self.hood.id(at.offset(0, 1)))
            && !tables.sets.apart.contains(solid)
            && around().any(|it| it.id < old && it.id != tables.air)
            && !around().any(|it| tables.is_solid(it.id) && !it.state.is_rubble())
    }
}
