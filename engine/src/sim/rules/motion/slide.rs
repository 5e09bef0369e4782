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
    grid::{
        neighbourhood::{At, Neighbourhood},
        planes::ID,
    },
    materials::tables::Id,
    sim::{
        rules::{job::Job, quirks::Quirks},
        tuning::SEEP_ODDS,
    },
};

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (kinds @ [air, liquids, powders, solids], roll) = (job.tables.kinds(), job.roll(Purpose::Slide));
    let (hood, quirks) = (&mut *job.hood, job.quirks);
    for y in upwards(job.resting) {
        let at = At::new(0, y);
        let here = hood.row(simd, ID, at);
        let resting = here.within(liquids, solids) & hood.states(simd, at).is_idle();
        let stuck = resting & !quirks.displaces(here, hood.row(simd, ID, at.offset(0, 1)));
        if !stuck.any() {
            continue;
        }
        let wants = [
            stuck & is_open(simd, hood, quirks, at, -1, kinds),
            stuck & is_open(simd, hood, quirks, at, 1, kinds),
        ];
        let waiting = (wants[0] | wants[1]).bits();
        if waiting == 0 {
            continue;
        }
        hood.wait(y, waiting);
        let ready = !quirks.sticking(simd, here, roll, y);
        // The same noise as for sticking, so that thick liquid is not slowed twice.
        let slow = here.under(powders) & Lanes::noise(simd, roll, y).at_least(SEEP_ODDS);
        let left = wants[0] & ready & !is_put_off(simd, hood, at.offset(-1, 1), slow, kinds);
        let right = wants[1] & ready & !is_put_off(simd, hood, at.offset(1, 1), slow, kinds);
        let coins = Lanes::coins(simd, roll >> 16, y);
        let (left, right) = ((left & !(right & coins)).bits(), (right & (coins | !left)).bits());
        // Two grains that want the same cell toss for it.
        let (clash, coins) = (right & left >> 2, roll.rotate_left(y as u32 * 5));
        let (left, right) = (left & !((clash & coins) << 2), right & !(clash & !coins));
        hood.swap_aslant(simd, y, left, right, air);
    }
}

/// The lanes at `at` that could go down on the side `dx`.
#[inline(always)]
fn is_open<S: Simd>(
    simd: S,
    hood: &Neighbourhood,
    quirks: &Quirks,
    at: At,
    dx: i32,
    [air, _, powders, _]: [Id; 4],
) -> Mask<S> {
    let (here, beside, target) =
        (hood.row(simd, ID, at), hood.row(simd, ID, at.offset(dx, 0)), hood.row(simd, ID, at.offset(dx, 1)));
    // Liquid goes into air by flowing.
    let held = here.under(powders) & target.is(air) | quirks.holds(simd, hood, here, at.offset(dx, 0));
    quirks.displaces(here, beside) & quirks.displaces(here, target) & !held
}

/// The lanes whose `target` has moved, or is a liquid that they are too `slow` to seep into.
#[inline(always)]
fn is_put_off<S: Simd>(
    simd: S,
    hood: &Neighbourhood,
    target: At,
    slow: Mask<S>,
    [_, liquids, powders, _]: [Id; 4],
) -> Mask<S> {
    slow & hood.row(simd, ID, target).within(liquids, powders) | hood.states(simd, target).has_moved()
}
