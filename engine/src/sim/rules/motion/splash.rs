//! Now and then a drop that lands at speed bounces off as a flying particle. Reach: one cell up, three down.

use fearless_simd::Simd;

use super::fall::distance;
use crate::{
    base::{
        bits::{bits, upwards},
        chance::Purpose,
        lanes::Mask,
    },
    grid::{
        cells::{Grain, ID, MOTION, MOVED, STATE, STEP},
        neighbourhood::At,
    },
    sim::{
        particles::{CELL, Particle},
        rules::job::Job,
    },
};

/// Slower than this, in cells per tick, nothing splashes. A droplet never lands this fast again.
const SPLASH_SPEED: u8 = 6;

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::Splash));
    let Some(speed) = (0..8).find(|&speed| distance(speed, job.tick.max_fall) >= SPLASH_SPEED) else {
        return;
    };
    for y in upwards(job.rows) {
        let at = At::new(0, y);
        let fast = job.hood.row(simd, STATE, at).at_least(MOVED + speed * STEP);
        if !fast.any() {
            continue;
        }
        // It has landed if it tops a stack of up to three on something at rest.
        let mut landed = Mask::none(simd);
        for below in [3, 2, 1].map(|down| at.offset(0, down)) {
            let still = job.hood.row(simd, STATE, below).masked(MOTION).is(0);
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
            if roll >> 62 == 0 && tables[grain.id].fluidity.hit(roll) {
                let across = ((roll >> 16) % (3 * CELL as u64 + 1)) as i32 - 3 * CELL / 2;
                let up = CELL / 2 + ((roll >> 32) % (3 * CELL as u64 / 2)) as i32;
                job.records.launched.push(Particle::new(pos, [across, -up], grain));
                job.hood.set(at, Grain::air(tables));
            }
        }
    }
}
