//! Hot liquid rises: it changes temperatures with a cooler cell of its own kind above it, straight or at a
//! slant, so that a plume widens and spreads under the surface. Reach: one cell down and across.
//!
//! Even and odd rows take turns, so no heat rises two cells in a tick. A dormant cell takes no part.

use crate::{
    base::{
        bits::upwards,
        chance::{Purpose, mix},
        lanes::{Lanes, Mask},
        simd::Simd,
    },
    grid::{
        neighbourhood::At,
        planes::{HEAT, ID, Optional},
    },
    materials::tables::AMBIENT,
    sim::{
        rules::job::Job,
        tuning::{BUOYANT, CONVECTION_ODDS},
    },
};

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, roll) = (job.tables, job.roll(Purpose::Convection));
    let rows = job.rows & 0x5555_5555_5555_5555 << (job.tick.number & 1);
    let unusual = job.hood.present & tables.sets.liquids & tables.sets.tempered;
    for y in upwards(rows) {
        let slant = (mix(roll ^ y as u64) % 3) as i32 - 1;
        let (upper, lower) = (At::new(0, y), At::new(slant, y + 1));
        let ids = job.hood.row(simd, ID, upper);
        let alike = ids.within(tables.first_liquid, tables.first_powder)
            & ids.equals(job.hood.row(simd, ID, At::new(0, y + 1)))
            & ids.equals(job.hood.row(simd, ID, lower));
        if !alike.any() {
            continue;
        }
        let (over, under) = (Temperatures::read(simd, job, upper), Temperatures::read(simd, job, lower));
        let dormant = (over.unstored | under.unstored) & ids.among(unusual);
        let lucky = Lanes::noise(simd, roll >> 16, y).under(CONVECTION_ODDS)
            & !job.quirks.sticking(simd, ids, roll, y);
        let rises = alike & !dormant & lucky & under.exceed(over);
        if rises.any() {
            for plane in Optional::Heat.planes() {
                job.hood.swap_plane(simd, plane, upper, lower, rises);
            }
            job.hood.touch(0, y, rises.bits());
            job.hood.touch(slant, y + 1, rises.bits());
        }
    }
}

/// A row's temperatures, with the air's for the cells that store none.
#[derive(Clone, Copy)]
struct Temperatures<S: Simd> {
    low: Lanes<S>,
    high: Lanes<S>,
    unstored: Mask<S>,
}

impl<S: Simd> Temperatures<S> {
    #[inline(always)]
    fn read(simd: S, job: &Job, at: At) -> Self {
        let (low, high) = (job.hood.row(simd, HEAT, at), job.hood.row(simd, HEAT + 1, at));
        let (unstored, [ambient_low, ambient_high]) = (low.either(high).is(0), AMBIENT.to_le_bytes());
        Self {
            low: low.put(unstored, low.all(ambient_low)),
            high: high.put(unstored, low.all(ambient_high)),
            unstored,
        }
    }

    /// The lanes that are hotter than the other's, by `BUOYANT` unless their high bytes differ.
    #[inline(always)]
    fn exceed(self, other: Self) -> Mask<S> {
        other.high.less_than(self.high)
            | other.high.equals(self.high) & self.low.minus(other.low).at_least(BUOYANT)
    }
}
