//! A material with a lifetime passes through its sixteen shades, each step by chance, and then decays.
//!
//! Sixteen steps make lifetimes cluster around their mean, where one roll of the dice would leave a long
//! tail. Reach: the cell itself.

use crate::{
    base::{
        bits::{bits, upwards},
        chance::Purpose,
        lanes::Lanes,
        simd::Simd,
    },
    grid::{neighbourhood::At, planes::ID},
    sim::rules::job::Job,
};

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice, roll) = (job.tables, job.tick.dice(Purpose::Age), job.roll(Purpose::Age));
    let mut decaying = [0u64; 64];
    for id in (job.hood.present & tables.sets.ageing).iter() {
        let Some(ageing) = tables[id].ageing else { continue };
        for y in upwards(job.rows) {
            let at = At::new(0, y);
            let here = job.hood.row(simd, ID, at).is(id);
            if !here.any() {
                continue;
            }
            let (steps, state) =
                (here & Lanes::by_chance(simd, ageing.step, roll, y), job.hood.states(simd, at));
            let oldest = state.is_oldest();
            job.hood.set_states(at, state.aged(steps & !oldest));
            job.hood.touch(0, y, steps.bits());
            job.hood.wait(y, here.bits());
            decaying[y as usize] |= (steps & oldest).bits();
        }
    }
    for y in upwards(job.rows) {
        for at in bits(decaying[y as usize]).map(|x| At::new(x as i32, y)) {
            let (grain, roll) = (job.hood.get(at), dice.roll(job.hood.position(at)));
            let into = tables[grain.id].ageing.and_then(|ageing| ageing.into).filter(|into| into.1.hit(roll));
            job.hood.set(
                at,
                grain.turned_into(tables, into.map_or(tables.air, |into| into.0), roll >> 32).moved(tables),
            );
        }
    }
}
