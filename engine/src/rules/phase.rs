//! Melting, boiling, freezing and condensing. Reach: the cell itself.
//!
//! A cell past its limit gives up the excess heat, and changes with a chance of excess over latent heat.
//! On average it takes exactly its latent heat, with no store for it. The amount stays the same.

use super::Job;
use crate::{
    chance::Odds,
    materials::tables::{Heat, warmer},
    neighbourhood::At,
};

pub(super) fn cell(job: &mut Job, at: At, roll: u64) {
    let (tables, grain) = (job.tables, job.hood.get(at));
    let (traits, heat) = (&tables[grain.id], grain.temperature(tables));
    let heated = traits.heated.filter(|change| heat > change.at);
    let Some(change) = heated.or(traits.cooled.filter(|change| heat < change.at)) else { return };
    let excess = u32::from(Heat::abs_diff(heat, change.at));
    let changed = if Odds::ratio(excess, change.latent).hit(roll) {
        let left_over = excess.saturating_sub(change.latent) as i32 * if heated.is_some() { 1 } else { -1 };
        grain
            .turned_into(tables, change.into, roll >> 16)
            .moved(tables)
            .with_heat(tables, warmer(change.at, left_over))
    } else {
        grain.with_heat(tables, change.at)
    };
    job.hood.set(at, changed);
}
