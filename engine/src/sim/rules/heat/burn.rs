//! Burning. A cell burns while it is past its ignition point and, if it needs air, touches air or flame.
//!
//! There is no "alight" flag, so whatever cools or covers a cell puts it out. Its amount is its fuel.
//! Reach: one cell.

use crate::{
    base::{
        bits::{bits, upwards},
        chance::{Odds, Purpose},
        lanes::{Lanes, Mask},
        simd::Simd,
    },
    grid::{
        grain::Grain,
        neighbourhood::At,
        planes::{FILL, HEAT, ID},
    },
    materials::tables::{Burning, Id},
    sim::{
        rules::job::Job,
        tuning::{FLAMES_PER_SMOKE, SPREADING},
    },
};

/// The lanes at `at` that hold fuel below its ignition point.
#[inline(always)]
fn unlit<S: Simd>(simd: S, job: &Job, at: At) -> Mask<S> {
    let (ids, mut lanes) = (job.hood.row(simd, ID, at), Mask::none(simd));
    for id in (job.hood.present & job.tables.sets.flammable).iter() {
        let alight = match &job.tables[id].burning {
            Some(burning) if job.hood.is_warm() => job.as_hot_as(simd, at, burning.at),
            _ => Mask::none(simd),
        };
        lanes = lanes | ids.is(id) & !alight;
    }
    lanes
}

/// Flames light the fuel that they touch.
#[inline(always)]
pub fn catch<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::Burn).fork(1));
    for y in upwards(job.rows) {
        let fuel = unlit(simd, job, At::new(0, y)).bits();
        if fuel == 0 {
            continue;
        }
        let licked = fuel & job.touching(simd, y, tables.sets.igniting);
        job.hood.wait(y, licked);
        for x in bits(licked & dice.roll(job.row_pos(y))) {
            light(job, At::new(x as i32, y));
        }
    }
}

fn light(job: &mut Job, at: At) {
    if let Some(grain) = job.hood.get(at).lit(job.tables) {
        job.hood.set(at, grain);
    }
}

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, roll) = (job.tables, job.roll(Purpose::Burn));
    for id in (job.hood.present & tables.sets.flammable).iter() {
        let Some(burning) = &tables[id].burning else { continue };
        for y in upwards(job.rows) {
            row(simd, job, id, burning, y, roll);
        }
    }
}

#[inline(always)]
fn row<S: Simd>(simd: S, job: &mut Job, id: Id, burning: &Burning, y: i32, roll: u64) {
    let (tables, at) = (job.tables, At::new(0, y));
    let mut alight = job.hood.row(simd, ID, at).is(id) & job.as_hot_as(simd, at, burning.at);
    if !alight.any() {
        return;
    }
    // Each cell turns to one side, and on half of its turns puts a flame there.
    let side = Lanes::noise(simd, roll >> 20, y).masked(7);
    let (mut breathes, mut emits) = (Mask::none(simd), Mask::none(simd));
    for (index, beside) in at.sides().into_iter().enumerate() {
        let ids = job.hood.row(simd, ID, beside);
        breathes = breathes | ids.is(tables.air);
        emits = emits | ids.is(tables.air) & side.is(index as u8);
    }
    if burning.needs_air {
        let starved = alight & !breathes;
        let flames = if starved.any() { job.touching(simd, y, tables.sets.igniting) } else { 0 };
        alight = alight & (breathes | Mask::of(simd, flames));
    }
    let lanes = alight.bits();
    job.hood.wait(y, lanes);
    if burning.blast_radius > 0 {
        let start = job.row_pos(y);
        return job.records.detonations.extend(bits(lanes).map(|x| start.offset(x as i32, 0)));
    }

    let (fill, heat) = (job.hood.row(simd, FILL, at), job.hood.row(simd, HEAT + 1, at));
    let whole = fill.all((burning.rate >> 8) as u8);
    let used =
        whole.put(Lanes::noise(simd, roll >> 30, y).under(burning.rate as u8), whole.plus(fill.all(1)));
    let left = fill.minus(used.only(alight));
    left.store(job.hood.line_mut(FILL, at));
    // It closes a quarter of the gap each tick, which water beside it can outrun.
    let gap = heat.all((burning.heat >> 8) as u8).minus(heat);
    heat.plus(gap.halved().halved().only(alight)).store(job.hood.line_mut(HEAT + 1, at));
    job.hood.touch(0, y, lanes);

    // Quick fuel also spreads its fire quickly.
    let spreads = alight & Lanes::by_chance(simd, Odds(SPREADING * burning.rate), roll >> 40, y);
    let (spreads, emits, spent) = (spreads.bits(), (alight & emits).bits(), (alight & left.is(0)).bits());
    let (mut sides, dice) = ([0; 64], job.tick.dice(Purpose::Burn).fork(2));
    side.store(&mut sides);
    let outlet = |x: usize| at.offset(x as i32, 0).sides()[usize::from(sides[x] & 3)];
    bits(spreads).for_each(|x| light(job, outlet(x)));
    for outlet in bits(emits).map(outlet) {
        let roll = dice.roll(job.hood.position(outlet));
        let emitted = if roll.is_multiple_of(FLAMES_PER_SMOKE) {
            burning.smoke.or(burning.flame)
        } else {
            burning.flame
        };
        job.hood.set(outlet, Grain::new(tables, emitted.unwrap_or(tables.air), roll >> 8).moved(tables));
    }
    for at in bits(spent).map(|x| at.offset(x as i32, 0)) {
        let roll = dice.roll(job.hood.position(at));
        let residue = burning.residue.filter(|residue| residue.1.hit(roll)).map(|residue| residue.0);
        job.hood.set(
            at,
            Grain::new(tables, residue.or(burning.flame).unwrap_or(tables.air), roll >> 40).moved(tables),
        );
    }
}
