//! A material with a lifetime passes through its sixteen shades, each step by chance, and then decays.
//!
//! Sixteen steps make lifetimes cluster around their mean, where one roll of the dice would leave a long
//! tail. Reach: the cell itself.

use fearless_simd::Simd;

use super::Job;
use crate::{
    chance::Purpose,
    geometry::{bits, upwards},
    grid::cells::{Grain, SHADE},
    neighbourhood::At,
};

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::Age));
    for y in upwards(job.rows) {
        let ageing = job.holding(simd, y, tables.sets.ageing);
        job.hood.wait(y, ageing);
        for x in bits(ageing) {
            let at = At::new(x as i32, y);
            let roll = dice.roll(job.row_pos(y).offset(x as i32, 0));
            let Some(ageing) = tables[job.hood.id(at)].ageing.filter(|ageing| ageing.step.hit(roll)) else {
                continue;
            };
            let grain = job.hood.get(at);
            let next = match ageing.into {
                _ if grain.state & SHADE < SHADE => Grain { state: grain.state + 1, ..grain },
                Some((into, odds)) if odds.hit(roll >> 16) => {
                    grain.turned_into(tables, into, roll >> 32).moved(tables)
                }
                _ => Grain::air(tables),
            };
            job.hood.set(at, next);
        }
    }
}
