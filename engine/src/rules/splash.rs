//! Now and then a drop that lands at speed bounces off as a flying particle. Reach: one cell up and down.

use fearless_simd::Simd;

use super::{Job, fall::distance};
use crate::{
    chance::Purpose,
    geometry::{bits, upwards},
    grid::cells::{Grain, ID, MOTION, MOVED, STATE, STEP},
    neighbourhood::At,
    particles::{CELL, Particle},
};

/// Slower than this, in cells per tick, nothing splashes. A droplet never lands this fast again.
const SPLASH_SPEED: u8 = 6;

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::Splash));
    let Some(speed) = (0..8).find(|&speed| distance(speed, job.tick.max_fall) >= SPLASH_SPEED) else {
        return;
    };
    for y in upwards(job.rows) {
        let at = At::new(0, y);
        let fast = !job.hood.row(simd, STATE, at).under(MOVED + speed * STEP);
        if fast == 0 {
            continue;
        }
        let below = at.offset(0, 1);
        let hits = fast
            & job.hood.row(simd, ID, at).within(tables.first_liquid, tables.first_powder)
            & job.hood.row(simd, ID, at.offset(0, -1)).is(tables.air)
            & !job.hood.row(simd, ID, below).under(tables.first_liquid)
            & job.hood.row(simd, STATE, below).masked(MOTION).is(0);
        for x in bits(hits) {
            let at = at.offset(x as i32, 0);
            let (pos, grain) = (job.hood.position(at), job.hood.get(at));
            let roll = dice.roll(pos);
            if roll >> 61 == 0 && tables[grain.id].fluidity.hit(roll) {
                let across = ((roll >> 16) % (3 * CELL as u64 + 1)) as i32 - 3 * CELL / 2;
                let up = CELL / 2 + ((roll >> 32) % (3 * CELL as u64 / 2)) as i32;
                job.records.launched.push(Particle::new(pos, [across, -up], grain));
                job.hood.set(at, Grain::air(tables));
            }
        }
    }
}
