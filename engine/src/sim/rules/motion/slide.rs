//! A resting grain that cannot go straight down goes diagonally, and so does a liquid into a lighter one.
//!
//! The cell beside it must give way too, so nothing passes through a corner. A steep powder needs a deeper
//! drop. Reach: one cell sideways, three down.

use crate::{
    base::{
        bits::upwards,
        chance::Purpose,
        lanes::{Lanes, Mask},
        simd::Simd,
    },
    grid::{neighbourhood::At, planes::ID},
    sim::{rules::job::Job, tuning::SEEP_ODDS},
};

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let ([air, liquids, powders, solids], roll) = (job.tables.kinds(), job.roll(Purpose::Slide));
    let (hood, quirks) = (&mut *job.hood, job.quirks);
    for y in upwards(job.resting) {
        let at = At::new(0, y);
        let here = hood.row(simd, ID, at);
        let resting = here.within(liquids, solids) & hood.states(simd, at).is_idle();
        let stuck = resting & !quirks.displaces(here, hood.row(simd, ID, at.offset(0, 1)));
        if !stuck.any() {
            continue;
        }
        let liquid = here.under(powders);
        let (mut wants, mut seeps) = ([stuck; 2], [liquid; 2]);
        for (side, dx) in [(0, -1), (1, 1)] {
            let (beside, target) =
                (hood.row(simd, ID, at.offset(dx, 0)), hood.row(simd, ID, at.offset(dx, 1)));
            let open = quirks.displaces(here, beside) & quirks.displaces(here, target);
            // Liquid goes into air by flowing.
            let held = liquid & target.is(air) | quirks.holds(simd, hood, here, at.offset(dx, 0));
            wants[side] = stuck & open & !held;
            seeps[side] = target.within(liquids, powders);
        }
        let waiting = (wants[0] | wants[1]).bits();
        if waiting == 0 {
            continue;
        }
        hood.wait(y, waiting);
        let ready = !quirks.sticking(simd, here, roll, y);
        // The same noise as for sticking, so that thick liquid is not slowed twice.
        let slow = liquid & Lanes::noise(simd, roll, y).at_least(SEEP_ODDS);
        let left = wants[0] & ready & !(slow & seeps[0]) & !hood.states(simd, at.offset(-1, 1)).has_moved();
        let right = wants[1] & ready & !(slow & seeps[1]) & !hood.states(simd, at.offset(1, 1)).has_moved();
        let coins = Lanes::coins(simd, roll >> 16, y);
        let (left, right) = ((left & !(right & coins)).bits(), (right & (coins | !left)).bits());
        // Two grains that want the same cell toss for it.
        let (clash, coins) = (right & left >> 2, roll.rotate_left(y as u32 * 5));
        let (left, right) = (left & !((clash & coins) << 2), right & !(clash & !coins));
        if left != 0 {
            hood.swap_down(simd, y, -1, Mask::of(simd, left), left, air);
        }
        if right != 0 {
            hood.swap_down(simd, y, 1, Mask::of(simd, right), right, air);
        }
    }
}
