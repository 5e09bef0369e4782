//! Melting, boiling, freezing and condensing. Reach: the cell itself.
//!
//! A cell past its limit gives up the excess heat, and changes with a chance of excess over latent heat.
//! On average it takes exactly its latent heat, with no store for it. The amount stays the same. A second
//! product has that amount too, and leaves as a particle to find room.

use crate::{
    base::{
        bits::{bits, upwards},
        chance::{Odds, Purpose},
        simd::Simd,
    },
    grid::{grain::Grain, neighbourhood::At, planes::ID},
    materials::tables::{Heat, warmer},
    sim::{event::Event, particle::Particle, rules::job::Job},
};

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::Phase));
    let mut past_limits = [0u64; 64];
    for id in (job.hood.present & tables.sets.changeable).iter() {
        let lowest = tables[id].cooled.map_or(1, |change| change.at);
        let too_hot = tables[id].heated.map_or(Heat::MAX, |change| change.at.saturating_add(1));
        for y in upwards(job.rows) {
            let at = At::new(0, y);
            let here = job.hood.row(simd, ID, at).is(id);
            if here.any() {
                let too_cold = job.as_hot_as(simd, at, 1) & !job.as_hot_as(simd, at, lowest);
                past_limits[y as usize] |= (here & (too_cold | job.as_hot_as(simd, at, too_hot))).bits();
            }
        }
    }
    for y in upwards(job.rows) {
        for x in bits(past_limits[y as usize]) {
            cell(job, At::new(x as i32, y), dice.roll(job.row_pos(y).offset(x as i32, 0)));
        }
    }
}

fn cell(job: &mut Job, at: At, roll: u64) {
    let (tables, grain) = (job.tables, job.hood.get(at));
    let (traits, heat) = (&tables[grain.id], grain.temperature(tables));
    let heated = traits.heated.filter(|change| heat > change.at);
    let Some(change) = heated.or(traits.cooled.filter(|change| heat < change.at)) else { return };
    let excess = u32::from(Heat::abs_diff(heat, change.at));
    if !Odds::ratio(excess, change.latent).hit(roll) {
        return job.transform(at, grain.with_heat(tables, change.at));
    }
    let left_over = excess.saturating_sub(change.latent) as i32 * if heated.is_some() { 1 } else { -1 };
    let product = |id| {
        grain
            .turned_into(tables, id, roll >> 16)
            .moved(tables)
            .with_heat(tables, warmer(change.at, left_over))
    };
    if job.tick.wants_events {
        job.records.events.push(Event::PhaseChange {
            at: job.hood.position(at),
            from: traits.handle,
            into: tables[change.into].handle,
        });
    }
    let mut stays = product(change.into);
    if let Some(mut leaves) = change.also.map(product) {
        if !tables.is_solid(grain.id) {
            // The lighter one stays to rise as a bubble, and the heavier sinks out of it.
            if leaves.id < stays.id {
                std::mem::swap(&mut stays, &mut leaves);
            }
        } else if tables.is_solid(stays.id) {
            // Its amount was that of what it held.
            stays = Grain::new(tables, stays.id, roll >> 16).with_heat(tables, stays.temperature(tables));
        }
        job.records.launched.push(Particle::new(job.hood.position(at), [0, 0], leaves));
    }
    job.transform(at, stays);
}
