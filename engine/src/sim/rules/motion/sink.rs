//! Heavier matter swaps with a lighter fluid directly below it. This is also how gas rises, unless it hovers.
//!
//! Both cells must be unmoved, so displaced fluid climbs one cell a tick. The swap happens by chance, or a
//! sinking block would turn into stripes. Reach: one cell down.

use crate::{
    base::{
        bits::upwards,
        chance::Purpose,
        lanes::{Lanes, Mask},
        simd::Simd,
    },
    grid::{neighbourhood::At, planes::ID},
    sim::{rules::job::Job, tuning::SINK_ODDS},
};

/// The lanes of row `y` that may swap, on a job's roll.
#[inline(always)]
pub fn lucky<S: Simd>(simd: S, roll: u64, y: i32) -> Mask<S> {
    Lanes::noise(simd, roll >> 16, y).under(SINK_ODDS)
}

/// Returns whether anything sank through liquid.
#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) -> bool {
    let ([air, liquids, _, solids], roll) = (job.tables.kinds(), job.roll(Purpose::Sink));
    let hovering = job.hood.present & job.tables.sets.hovering;
    let (hood, quirks) = (&mut *job.hood, job.quirks);
    let mut churn = Mask::none(simd);
    for y in upwards(job.rows) {
        let (upper, lower) = (At::new(0, y), At::new(0, y + 1));
        let (here, below) = (hood.row(simd, ID, upper), hood.row(simd, ID, lower));
        let free_fall = here.at_least(liquids) & below.is(air);
        let hovers = here.is(air) & below.among(hovering);
        let wants = here.under(solids) & quirks.displaces(here, below) & !(free_fall | hovers);
        let waiting = wants.bits();
        if waiting == 0 {
            continue;
        }
        let unmoved = !hood.states(simd, upper).either(hood.states(simd, lower)).has_moved();
        let lucky = lucky(simd, roll, y) & !quirks.sticking(simd, below, roll, y);
        let sinks = wants & unmoved & lucky;
        hood.swap_down(simd, y, sinks, air);
        hood.wait(y, waiting);
        churn = churn | sinks & below.at_least(liquids);
    }
    churn.any()
}
