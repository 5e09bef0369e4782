//! Burning. A cell burns while it is past its ignition point and, if it needs air, has that or flame at a side or a
//! corner. With none, it chars if it is much hotter still: slowly, and making no heat.
//!
//! There is no "alight" flag, so whatever cools or covers a cell puts it out, and cold liquid soon cools what it wets. Its amount is its fuel. As that runs
//! out it lights all around it, so fire follows any line that can be drawn. Reach: one cell.

use crate::{
    base::{
        bits::{bits, upwards},
        chance::{Odds, Purpose},
        geometry::AROUND,
        lanes::{Lanes, Line, Mask},
        simd::Simd,
    },
    grid::{
        grain::Grain,
        neighbourhood::At,
        planes::{FILL, HEAT, ID},
    },
    materials::tables::{AMBIENT, Burning, Id, IdSet, warmer},
    sim::{
        event::Blaze,
        rules::job::Job,
        tuning::{CHARS_ABOVE, FLAMES_PER_SMOKE, SPREADING},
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

/// The lanes of row `y` that have one of `set` at a side or a corner.
#[inline(always)]
fn near<S: Simd>(simd: S, job: &Job, y: i32, set: IdSet) -> Mask<S> {
    let mut lanes = Mask::none(simd);
    for id in (job.hood.present & set).iter() {
        for (dx, dy) in AROUND {
            lanes = lanes | job.hood.row(simd, ID, At::new(dx, y + dy)).is(id);
        }
    }
    lanes
}

#[inline(always)]
fn row<S: Simd>(simd: S, job: &mut Job, id: Id, burning: &Burning, y: i32, roll: u64) {
    let (sets, at) = (&job.tables.sets, At::new(0, y));
    let hot = job.hood.row(simd, ID, at).is(id) & job.as_hot_as(simd, at, burning.at);
    if !hot.any() {
        return;
    }
    let fed = hot & near(simd, job, y, sets.feeding);
    let mut alight = hot;
    if burning.needs_air {
        alight = fed | hot & near(simd, job, y, IdSet::from_iter([job.tables.air]) | sets.igniting);
    }
    if job.tick.wants_events {
        let (start, material) = (job.row_pos(y), job.tables[id].handle);
        job.records.blazes.push(Blaze { start, material, hot: hot.bits(), alight: alight.bits() });
    }
    if burning.blast_radius > 0 {
        if !alight.any() {
            return;
        }
        let start = job.row_pos(y);
        job.hood.wait(y, alight.bits());
        return job.records.detonations.push((start, alight.bits()));
    }
    let charring = hot & !alight & job.as_hot_as(simd, at, warmer(burning.at, CHARS_ABOVE));
    let changing = (alight | charring).bits();
    job.hood.wait(y, changing);
    job.hood.touch(0, y, changing);

    let (fill, heat) = (job.hood.row(simd, FILL, at), job.hood.row(simd, HEAT + 1, at));
    let whole = fill.all((burning.rate >> 8) as u8);
    let used =
        whole.put(Lanes::noise(simd, roll >> 30, y).under(burning.rate as u8), whole.plus(fill.all(1)));
    // Each cell turns to a side or a corner. It may light what is there, and at a side puts a flame in the air.
    let turn = Lanes::noise(simd, roll >> 20, y).masked(7);
    let left =
        fill.minus(used.only(alight | charring & turn.under(2))).minus(used.plus_capped(used).only(fed));
    left.store(job.hood.line_mut(FILL, at));
    // It closes a quarter of the gap each tick.
    let gap = heat.all((burning.heat >> 8) as u8).minus(heat);
    heat.plus(gap.halved().halved().only(alight)).store(job.hood.line_mut(HEAT + 1, at));

    if burning.needs_air && !job.tables.is_liquid(id) && job.has(sets.dousing) {
        let doused = hot & near(simd, job, y, sets.dousing) & turn.at_least(4);
        let (heat, cooled) = (job.hood.row(simd, HEAT + 1, at), (AMBIENT.midpoint(burning.at) >> 8) as u8);
        heat.put(doused, heat.least(heat.all(cooled))).store(job.hood.line_mut(HEAT + 1, at));
        job.hood.touch(0, y, doused.bits());
    }

    // Quick fuel also spreads its fire quickly.
    let spreads = alight & Lanes::by_chance(simd, Odds(SPREADING * burning.rate), roll >> 40, y);
    let mut emits = Mask::none(simd);
    for (index, beside) in at.sides().into_iter().enumerate() {
        let ids = job.hood.row(simd, ID, beside);
        emits = emits
            | (ids.is(job.tables.air) | ids.among(job.hood.present & sets.feeding)) & turn.is(index as u8);
    }
    let spent = ((alight | charring) & left.is(0)).bits();
    let blackens = ((alight | charring) & turn.is(0) & job.hood.states(simd, at).is_still()).bits();
    let mut turns = [0; 64];
    turn.store(&mut turns);
    let fate = Fate {
        spreads: spreads.bits(),
        emits: (alight & emits).bits(),
        spent,
        alight: alight.bits(),
        blackens,
    };
    fate.carry_out(job, burning, at, &turns);
}

/// The lanes of a burning row that do each thing in this tick.
struct Fate {
    alight: u64,
    spreads: u64,
    emits: u64,
    spent: u64,
    blackens: u64,
}

impl Fate {
    fn carry_out(self, job: &mut Job, burning: &Burning, row: At, turns: &Line) {
        let (tables, dice) = (job.tables, job.tick.dice(Purpose::Burn).fork(2));
        let towards = |x: usize, way: u8| {
            let (dx, dy) = AROUND[usize::from(way)];
            row.offset(x as i32 + dx, dy)
        };
        for at in bits(self.blackens).map(|x| row.offset(x as i32, 0)) {
            let grain = job.hood.get(at);
            if tables.is_solid(grain.id) && tables[grain.id].conduction.is_none() {
                job.hood.set(at, Grain { state: grain.state.scorched(true), ..grain });
            }
        }
        for x in bits(self.spreads) {
            light(job, towards(x, turns[x]));
        }
        for x in bits(self.spent & self.alight) {
            (0..8).for_each(|way| light(job, towards(x, way)));
        }
        for outlet in bits(self.emits).map(|x| towards(x, turns[x])) {
            let roll = dice.roll(job.hood.position(outlet));
            let emitted = burning.smoke.filter(|_| roll.is_multiple_of(FLAMES_PER_SMOKE)).or(burning.flame);
            job.hood.set(outlet, Grain::new(tables, emitted.unwrap_or(tables.air), roll >> 8).moved(tables));
        }
        for x in bits(self.spent) {
            let (at, gas) = (
                row.offset(x as i32, 0),
                if self.alight >> x & 1 == 1 { burning.flame } else { burning.smoke },
            );
            let roll = dice.roll(job.hood.position(at));
            let residue = burning.residue.filter(|residue| residue.1.hit(roll)).map(|residue| residue.0);
            job.hood
                .set(at, Grain::new(tables, residue.or(gas).unwrap_or(tables.air), roll >> 40).moved(tables));
        }
    }
}
