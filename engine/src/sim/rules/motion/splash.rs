//! Now and then a drop that lands at speed bounces off as a flying particle. Reach: one cell up, three down.

use super::fall::distance;
use crate::{
    base::{
        bits::{bits, upwards},
        chance::Purpose,
        lanes::Mask,
        simd::Simd,
    },
    grid::{grain::Grain, neighbourhood::At, planes::ID, state::TOP_MOTION},
    sim::{
        particles::Particle,
        rules::job::Job,
        tuning::{SPLASH_LIFT, SPLASH_ODDS, SPLASH_SPEED, SPLASH_SPREAD},
    },
};

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::Splash));
    let Some(speed) = (0..=TOP_MOTION).find(|&speed| distance(speed, job.tick.max_fall) >= SPLASH_SPEED)
    else {
        return;
    };
    for y in upwards(job.rows) {
        let at = At::new(0, y);
        let fast = job.hood.states(simd, at).has_fallen_at(speed);
        if !fast.any() {
            continue;
        }
        // It has landed if it tops a stack of up to three on something at rest.
        let mut landed = Mask::none(simd);
        for below in [3, 2, 1].map(|down| at.offset(0, down)) {
            let still = job.hood.states(simd, below).is_still();
            landed = job.hood.row(simd, ID, below).at_least(tables.first_liquid) & (still | landed);
        }
        let hits = fast
            & landed
            & job.hood.row(simd, ID, at).within(tables.first_liquid, tables.first_powder)
            & job.hood.row(simd, ID, at.offset(0, -1)).is(tables.air);
        for x in bits(hits.bits()) {
            let at = at.offset(x as i32, 0);
            let (pos, grain) = (job.hood.position(at), job.hood.get(at));
            let roll = dice.roll(pos);
            if roll >> 56 < SPLASH_ODDS && tables[grain.id].fluidity.hit(roll) {
                let across = ((roll >> 16) % (2 * SPLASH_SPREAD as u64 + 1)) as i32 - SPLASH_SPREAD;
                let up = SPLASH_LIFT + ((roll >> 32) % SPLASH_SPREAD as u64) as i32;
                job.records.launched.push(Particle::new(pos, [across, -up], grain));
                job.hood.set(at, Grain::air(tables));
            }
        }
    }
}
