//! A particle gains on a wind that is faster than it. Air never slows it, so it flies alike in still air and in none.

use crate::{
    materials::tables::Tables,
    sim::{
        air::Sample,
        particle::Particle,
        tuning::{CELL, TOP_SPEED},
    },
};

pub(super) fn push(particle: &mut Particle, air: Sample, tables: &Tables) {
    let [[across, down], velocity] = [air.wind, particle.velocity.map(f32::from)];
    let lead =
        (velocity[0] * across + velocity[1] * down) / (across * across + down * down).max(f32::MIN_POSITIVE);
    let gain = tables[particle.grain.id].sail * (CELL as f32 - lead).clamp(0.0, 2.0 * CELL as f32);
    for (velocity, wind) in particle.velocity.iter_mut().zip(air.wind) {
        *velocity = (i32::from(*velocity) + (gain * wind) as i32).clamp(-TOP_SPEED, TOP_SPEED) as i16;
    }
}
