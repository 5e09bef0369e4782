//! What sets some loose matter apart: floating, viscosity and a steep angle of repose.
//!
//! Each is listed once per job, for the materials that are near, so that plain matter pays for none.

use std::hint::cold_path;

use crate::{
    base::{
        lanes::{Lanes, Mask},
        simd::Simd,
    },
    grid::{
        neighbourhood::{At, Neighbourhood},
        planes::ID,
    },
    materials::tables::Id,
    sim::{repose::Repose, tick::Tick, tuning::THICK},
};

#[derive(Default)]
pub(crate) struct Quirks {
    first_powder: Id,
    /// A powder, and the first liquid that is denser.
    floaters: Vec<(Id, Id)>,
    /// A liquid, and its odds of moving in 256ths.
    viscous: Vec<(Id, u8)>,
    thick: Vec<Id>,
    /// A powder, and the columns where a grain needs a drop of two cells, and of three.
    steep: Vec<(Id, [u64; 2])>,
}

impl Quirks {
    pub fn list(&mut self, tick: Tick, hood: &Neighbourhood) {
        let (tables, sets) = (tick.tables, &tick.tables.sets);
        let densest = (hood.present & sets.liquids).iter().last().unwrap_or(0);
        let floaters = (hood.present & sets.floaters).iter().map(|id| (id, tables[id].floats_on));
        let viscous = (hood.present & sets.viscous).iter().map(|id| (id, tables[id].fluidity.in_256ths()));
        let steep = (hood.present & sets.steep)
            .iter()
            .map(|id| (id, Repose::of(id, tick.seed, tables).columns(hood.origin.x)));
        self.first_powder = tables.first_powder;
        refill(&mut self.floaters, floaters.filter(|floater| floater.1 <= densest));
        refill(&mut self.viscous, viscous);
        refill(&mut self.thick, self.viscous.iter().filter(|it| it.1 < THICK).map(|it| it.0));
        refill(&mut self.steep, steep);
    }

    /// The lanes where `a`, if it is free to move, would push `b` aside.
    #[inline(always)]
    pub fn displaces<S: Simd>(&self, a: Lanes<S>, b: Lanes<S>) -> Mask<S> {
        let mut lanes = b.less_than(a.least(a.all(self.first_powder)));
        for &(powder, denser) in &self.floaters {
            cold_path();
            lanes = lanes & !(a.is(powder) & b.within(denser, self.first_powder));
            lanes = lanes | b.is(powder) & a.within(denser, self.first_powder);
        }
        lanes
    }

    /// The lanes that viscosity holds back in row `y`.
    #[inline(always)]
    pub fn sticking<S: Simd>(&self, simd: S, ids: Lanes<S>, roll: u64, y: i32) -> Mask<S> {
        let mut lanes = Mask::none(simd);
        for &(id, odds) in &self.viscous {
            lanes = lanes | ids.is(id) & Lanes::noise(simd, roll, y).at_least(odds);
        }
        lanes
    }

    /// The lanes that are held back more often than not.
    #[inline(always)]
    pub fn thick<S: Simd>(&self, simd: S, ids: Lanes<S>) -> Mask<S> {
        let mut lanes = Mask::none(simd);
        for &id in &self.thick {
            cold_path();
            lanes = lanes | ids.is(id);
        }
        lanes
    }

    /// The lanes of `ids` for which the drop beside them, at `beside`, is too shallow.
    #[inline(always)]
    pub fn holds<S: Simd>(&self, simd: S, hood: &Neighbourhood, ids: Lanes<S>, beside: At) -> Mask<S> {
        let mut held = Mask::none(simd);
        for &(id, [two, three]) in &self.steep {
            cold_path();
            let second = hood.row(simd, ID, beside.offset(0, 2)).at_least(self.first_powder);
            let third = hood.row(simd, ID, beside.offset(0, 3)).at_least(self.first_powder);
            held = held | ids.is(id) & (Mask::of(simd, two) & second | Mask::of(simd, three) & third);
        }
        held
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}
