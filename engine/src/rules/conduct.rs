//! Heat flows between cells that share a side, and drifts back to ambient, so everything sleeps in the end.
//!
//! Air holds no heat: it is always at ambient. A cell with no stored temperature is at its material's own,
//! and if that is not ambient, the cell is dormant and exchanges nothing. That is how lava stays molten
//! and snow frozen in untouched terrain. Reach: one cell.

use fearless_simd::Simd;

use super::{Job, burn, phase};
use crate::{
    chance::Purpose,
    geometry::{bits, upwards},
    grid::cells::{HEAT, ID, MOVED, STATE},
    materials::tables::{AMBIENT, DEGREE, Heat, IdSet},
    neighbourhood::At,
};

/// A cold dormant cell wakes when a neighbour is hotter than this.
const THAWING: i32 = AMBIENT as i32 + 40 * DEGREE;

/// A row with one cell of margin at each end, padded for the vectoriser.
#[derive(Clone, Copy)]
struct Row {
    /// 0 for a dormant cell.
    conductivity: [i32; 80],
    temperature: [i32; 80],
    thermal: [u32; 80],
}

impl Row {
    const EMPTY: Self = Self { conductivity: [0; 80], temperature: [0; 80], thermal: [0; 80] };

    #[inline(always)]
    fn read(&mut self, job: &Job, y: i32) {
        let at = At::new(-1, y);
        for (thermal, &id) in self.thermal.iter_mut().zip(job.hood.bytes::<66>(ID, at)) {
            *thermal = job.tables.thermal[usize::from(id)];
        }
        let (low, high) = (job.hood.bytes::<80>(HEAT, at), job.hood.bytes::<80>(HEAT + 1, at));
        for x in 0..80 {
            let (stored, rest) =
                (i32::from(low[x]) | i32::from(high[x]) << 8, (self.thermal[x] >> 16) as i32);
            let dormant = stored == 0 && rest != i32::from(AMBIENT);
            self.temperature[x] = if stored == 0 { rest } else { stored };
            self.conductivity[x] = if dormant { 0 } else { (self.thermal[x] >> 8 & 0xff) as i32 };
        }
    }
}

#[inline(always)]
fn warm_lanes<S: Simd>(simd: S, job: &Job, at: At) -> u64 {
    !job.hood.row(simd, HEAT, at).either(job.hood.row(simd, HEAT + 1, at)).is(0).bits()
}

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, job: &mut Job) {
    // Rows are read before they change, so heat moves no faster upwards than downwards.
    let mut rows = [Row::EMPTY; 3];
    let ring = |y: i32| (y + 3) as usize % 3;
    let mut previous = i32::MIN;
    let mut past_limits = [0u64; 64];
    for y in upwards(job.rows) {
        let at = At::new(0, y);
        let mut near_heat = warm_lanes(simd, job, at);
        for side in at.sides() {
            near_heat |= warm_lanes(simd, job, side);
        }
        if near_heat == 0 {
            continue;
        }
        for stale in if previous == y + 1 { y - 1..y } else { y - 1..y + 2 } {
            rows[ring(stale)].read(job, stale);
        }
        previous = y;
        let heats = exchange(job.tick.number, &rows[ring(y - 1)], &rows[ring(y)], &rows[ring(y + 1)]);

        let (low, high) = (job.hood.row(simd, HEAT, at), job.hood.row(simd, HEAT + 1, at));
        *job.hood.line_mut(HEAT, at) = heats.map(|heat| heat as u8);
        *job.hood.line_mut(HEAT + 1, at) = heats.map(|heat| (heat >> 8) as u8);
        let same = low.equals(job.hood.row(simd, HEAT, at)) & high.equals(job.hood.row(simd, HEAT + 1, at));
        job.hood.touch(0, y, !same.bits());
        // A cold material that has reached ambient keeps its temperature stored, and may sleep.
        let at_ambient = low.is(AMBIENT as u8) & high.is((AMBIENT >> 8) as u8);
        let warm = warm_lanes(simd, job, at);
        job.hood.wait(y, warm & !at_ambient.bits());

        let mut past = [0u8; 64];
        let mut limits = [0u32; 64];
        for (limits, &id) in limits.iter_mut().zip(job.hood.bytes::<64>(ID, at)) {
            *limits = job.tables.limits[usize::from(id)];
        }
        for x in 0..64 {
            past[x] = u8::from((heats[x] < (limits[x] >> 16) as Heat) | (heats[x] >= limits[x] as Heat));
        }
        past_limits[y as usize & 63] = warm & !crate::lanes::Lanes::load(simd, &past).is(0).bits();
    }

    let dice = [Purpose::Burn, Purpose::Phase].map(|purpose| job.tick.dice(purpose));
    for y in upwards(job.rows) {
        job.hood.wait(y, past_limits[y as usize & 63]);
        for x in bits(past_limits[y as usize & 63]) {
            let (at, pos) = (At::new(x as i32, y), job.row_pos(y).offset(x as i32, 0));
            if !burn::cell(job, at, dice[0].roll(pos)) {
                phase::cell(job, at, dice[1].roll(pos));
            }
        }
    }
}

/// The new stored temperatures of the middle row.
#[inline(always)]
fn exchange(tick: u64, above: &Row, here: &Row, below: &Row) -> [Heat; 64] {
    let ambient = i32::from(AMBIENT);
    let mut heats = [0; 64];
    // Every eighth tick a cell loses 1/128 of its difference from ambient, and at least one unit.
    let drifting = i32::from(tick.is_multiple_of(8));
    for (lane, heat) in heats.iter_mut().enumerate() {
        let x = lane + 1;
        let (own, conductivity, thermal) = (here.temperature[x], here.conductivity[x], here.thermal[x]);
        let (mut flow, mut hottest) = (0, 0);
        for (row, x) in [(above, x), (here, x - 1), (here, x + 1), (below, x)] {
            flow += conductivity.min(row.conductivity[x]) * (row.temperature[x] - own);
            hottest = hottest.max(if row.conductivity[x] == 0 { 0 } else { row.temperature[x] });
        }
        // At most a fifth of each difference flows, so no cell overshoots its neighbours.
        let (rest, warming) = ((thermal >> 16) as i32, (thermal & 0xff) as i32);
        let conducted = own + flow / 64 * (warming * 205 / 256) / 4096;
        let excess = conducted - ambient;
        // What is hot by nature, such as lava, keeps its heat in step with its capacity.
        let leak = if rest > ambient { warming + 1 } else { 256 };
        let new = conducted - drifting * (excess * leak / (128 * 256) + excess.signum());
        let dormant = conductivity == 0;
        let thaws = (rest < ambient) & (hottest > THAWING);
        let at_rest = (dormant & !thaws) | (warming == 0) | ((new == ambient) & (rest == ambient));
        *heat = if at_rest { 0 } else { new as Heat };
    }
    heats
}

/// Wakes hot dormant cells that moved, or that touch something they would melt, boil or light.
#[inline(always)]
pub(super) fn stir<S: Simd>(simd: S, job: &mut Job) {
    let tables = job.tables;
    for id in (job.hood.present & tables.sets.hot).iter() {
        let rest = tables[id].rest;
        let mut vulnerable = None;
        for y in upwards(job.rows) {
            let at = At::new(0, y);
            let dormant = job.hood.row(simd, ID, at).is(id).bits()
                & if job.hood.warm { !warm_lanes(simd, job, at) } else { !0 };
            if dormant == 0 {
                continue;
            }
            let vulnerable: IdSet = *vulnerable.get_or_insert_with(|| {
                job.hood
                    .present
                    .iter()
                    .filter(|&other| other != id && tables[other].upper_limit() < rest)
                    .collect()
            });
            let disturbed =
                job.hood.row(simd, STATE, at).at_least(MOVED).bits() | job.touching(simd, y, vulnerable);
            for x in bits(dormant & disturbed) {
                let at = at.offset(x as i32, 0);
                job.hood.set(at, job.hood.get(at).with_heat(tables, rest));
            }
        }
    }
}
