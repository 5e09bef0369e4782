//! Burning. A cell burns while it is past its ignition point and, if it needs air, touches air or flame.
//!
//! There is no "alight" flag, so whatever cools or covers a cell puts it out. Its amount is its fuel.
//! Reach: one cell.

use fearless_simd::Simd;

use super::Job;
use crate::{
    chance::Purpose,
    geometry::{bits, upwards},
    grid::cells::Grain,
    materials::tables::{DEGREE, Tables, warmer},
    neighbourhood::At,
};

/// The cell, hot enough to burn, if it can.
pub(crate) fn lit(tables: &Tables, grain: Grain) -> Option<Grain> {
    let burning = tables[grain.id].burning.filter(|burning| grain.temperature(tables) < burning.at)?;
    // Enough to spare that it is still alight after one tick beside cold neighbours.
    Some(grain.with_heat(tables, warmer(burning.at, 200 * DEGREE)))
}

/// Flames light the fuel that they touch.
#[inline(always)]
pub(super) fn catch<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::Burn).fork(1));
    for y in upwards(job.rows) {
        let fuel = job.holding(simd, y, tables.sets.flammable);
        if fuel == 0 {
            continue;
        }
        let licked = fuel & job.touching(simd, y, tables.sets.igniting);
        job.hood.wait(y, licked);
        for x in bits(licked & dice.roll(job.row_pos(y))) {
            let at = At::new(x as i32, y);
            if let Some(grain) = lit(tables, job.hood.get(at)) {
                job.hood.set(at, grain);
            }
        }
    }
}

/// Returns whether the cell burnt.
#[inline(always)]
pub(super) fn cell(job: &mut Job, at: At, roll: u64) -> bool {
    let (tables, grain) = (job.tables, job.hood.get(at));
    let Some(burning) = tables[grain.id].burning.as_ref().filter(|burning| grain.heat >= burning.at) else {
        return false;
    };
    let sides = at.sides();
    let breathes = |side: &At| job.hood.id(*side) == tables.air || tables[job.hood.id(*side)].igniting;
    if burning.needs_air && !sides.iter().any(breathes) {
        return false;
    }
    if burning.blast_radius > 0 {
        job.records.detonations.push(job.hood.position(at));
        return true;
    }
    let outlet = sides[roll as usize & 3];
    let emitted = if roll >> 2 & 15 == 0 { burning.smoke.or(burning.flame) } else { burning.flame };
    if let Some(id) = emitted.filter(|_| job.hood.id(outlet) == tables.air && roll >> 6 & 1 == 0) {
        job.hood.set(outlet, Grain::new(tables, id, roll >> 8).moved(tables));
    }
    // Quick fuel also spreads its fire quickly.
    if (roll >> 48) as u32 <= 16 * burning.rate
        && let Some(fuel) = lit(tables, job.hood.get(outlet))
    {
        job.hood.set(outlet, fuel);
    }
    let used = (burning.rate + (roll >> 16 & 0xff) as u32) >> 8;
    let next = match (u32::from(grain.fill).saturating_sub(used), burning.residue) {
        (0, Some((id, odds))) if odds.hit(roll >> 24) => Grain::new(tables, id, roll >> 40).moved(tables),
        (0, _) => Grain::new(tables, burning.flame.unwrap_or(tables.air), roll >> 40).moved(tables),
        // It closes a quarter of the gap each tick, which water beside it can outrun.
        (fill, _) => Grain {
            fill: fill as u8,
            heat: grain.heat + burning.heat.saturating_sub(grain.heat) / 4,
            ..grain
        },
    };
    job.hood.set(at, next);
    true
}
