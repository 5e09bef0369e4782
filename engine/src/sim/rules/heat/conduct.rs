//! Heat flows between cells that share a side, and drifts back to ambient, so everything sleeps in the end.
//!
//! The drift stands for what a real block would lose much sooner than conduction in two dimensions can carry it off.
//! It takes no cell past the neighbour that is nearest to ambient, so it starts at a surface and works inwards, and
//! never starts inside an insulator. Gas drifts wherever it is. So does what is melting or setting, or only its
//! outermost layer would.
//!
//! Air holds no heat: it is always at ambient. A cell with no stored temperature is at its material's own,
//! and if that is not ambient, the cell is dormant and exchanges nothing. That is how lava stays molten
//! and snow frozen in untouched terrain. Reach: one cell.

use crate::{
    base::{
        bits::{bits, upwards},
        lanes::{Lanes, Line, Mask},
        simd::Simd,
    },
    grid::{
        neighbourhood::At,
        planes::{HEAT, ID},
    },
    materials::tables::{AMBIENT, Heat, INSULATING, IdSet},
    sim::{
        rules::job::Job,
        tuning::{COOLING_TICKS, THAWING},
    },
};

/// A row with one cell of margin at each end, padded for the vectoriser.
#[derive(Clone, Copy)]
struct Row {
    /// 0 for a dormant cell.
    conductivity: [u16; 80],
    temperature: [Heat; 80],
    rest: [Heat; 80],
    warming: [u16; 80],
    /// All ones for a cell that drifts whatever is beside it.
    leaks: [u16; 80],
}

/// All ones if `condition` holds. The loops below use such masks, since a branch would keep them scalar.
#[inline(always)]
fn when(condition: bool) -> u16 {
    u16::from(condition).wrapping_neg()
}

/// `value` times `share` 65,536ths.
#[inline(always)]
fn scaled(value: u16, share: u16) -> u16 {
    ((u32::from(value) * u32::from(share)) >> 16) as u16
}

/// What one neighbour means for a cell.
#[derive(Clone, Copy)]
struct Side {
    /// The heat that it gives, which wraps if it takes.
    gain: Heat,
    /// Its temperature, unless it is dormant.
    thawing: Heat,
    /// How far down and up it lets the cell drift.
    floor: Heat,
    ceiling: Heat,
}

impl Row {
    /// Its cell `x`, as the neighbour of cell `own` in `row`.
    #[inline(always)]
    fn side(&self, x: usize, row: &Self, own: usize) -> Side {
        let (heat, other) = (row.temperature[own], self.temperature[x]);
        let least = row.conductivity[own].min(self.conductivity[x]);
        let insulated = when(least == INSULATING.into());
        // At most a fifth of each difference flows, so no cell overshoots its neighbours.
        let share = scaled((least & !insulated).wrapping_mul(row.warming[own]), u16::MAX / 5);
        // A dormant cell or a box's wall is as good as air.
        let outlet = other & when(least != 0) | AMBIENT & when(least == 0);
        Side {
            gain: scaled(other.saturating_sub(heat), share)
                .wrapping_sub(scaled(heat.saturating_sub(other), share)),
            thawing: other & when(self.conductivity[x] != 0),
            floor: outlet | insulated,
            ceiling: outlet & !insulated,
        }
    }

    const EMPTY: Self =
        Self { conductivity: [0; 80], temperature: [0; 80], rest: [0; 80], warming: [0; 80], leaks: [0; 80] };

    #[inline(always)]
    fn read(&mut self, job: &Job, y: i32) {
        let (at, mut thermal, mut plateaus) = (At::new(-1, y), [0u32; 80], [0; 80]);
        for (x, &id) in job.hood.bytes::<66>(ID, at).iter().enumerate() {
            thermal[x] = job.tables.thermal[usize::from(id)];
            plateaus[x] = job.tables.plateaus[usize::from(id)];
        }
        let (thermal, plateaus) = std::hint::black_box((&thermal, &plateaus));
        let (low, high) = (job.hood.bytes::<80>(HEAT, at), job.hood.bytes::<80>(HEAT + 1, at));
        let (ids, first_liquid) = (job.hood.bytes::<80>(ID, at), job.tables.first_liquid);
        for x in 0..80 {
            let (stored, rest) = (u16::from(low[x]) | u16::from(high[x]) << 8, (thermal[x] >> 16) as Heat);
            self.temperature[x] = stored | rest & when(stored == 0);
            self.conductivity[x] = thermal[x] as u16 >> 8 & (when(stored != 0) | when(rest == AMBIENT));
            (self.rest[x], self.warming[x]) = (rest, thermal[x] as u16 & 0xff);
            self.leaks[x] = when(ids[x] < first_liquid)
                | when(self.conductivity[x] == INSULATING.into())
                | when(self.temperature[x] == plateaus[x]);
        }
    }
}

#[inline(always)]
fn warm_lanes<S: Simd>(simd: S, job: &Job, at: At) -> Mask<S> {
    !job.hood.row(simd, HEAT, at).either(job.hood.row(simd, HEAT + 1, at)).is(0)
}

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    // Rows are read before they change, so heat moves no faster upwards than downwards.
    let mut rows = [Row::EMPTY; 3];
    let ring = |y: i32| (y + 3) as usize % 3;
    let mut previous = i32::MIN;
    for y in upwards(job.rows) {
        let at = At::new(0, y);
        let mut near_heat = warm_lanes(simd, job, at);
        if !near_heat.any() {
            for side in at.sides() {
                near_heat = near_heat | warm_lanes(simd, job, side);
            }
        }
        if !near_heat.any() {
            continue;
        }
        for stale in if previous == y + 1 { y - 1..y } else { y - 1..y + 2 } {
            rows[ring(stale)].read(job, stale);
        }
        previous = y;
        let (low, high) = (job.hood.row(simd, HEAT, at), job.hood.row(simd, HEAT + 1, at));
        let heats = exchange(job.tick.number, &rows[ring(y - 1)], &rows[ring(y)], &rows[ring(y + 1)]);
        *job.hood.line_mut(HEAT, at) = heats[0];
        *job.hood.line_mut(HEAT + 1, at) = heats[1];
        let same = low.equals(job.hood.row(simd, HEAT, at)) & high.equals(job.hood.row(simd, HEAT + 1, at));
        job.hood.touch(0, y, !same.bits());
        job.hood.wait(y, (!Lanes::load(simd, &heats[2]).is(0)).bits());
    }
}

/// The low and high bytes of the middle row's new stored temperatures, and the lanes that have a way to drift.
#[inline(always)]
fn exchange(tick: u64, above: &Row, here: &Row, below: &Row) -> [Line; 3] {
    let mut heats = [[0; 64]; 3];
    let drifting = when(tick.is_multiple_of(COOLING_TICKS));
    for x in 1..65 {
        let (own, conductivity, rest, warming) =
            (here.temperature[x], here.conductivity[x], here.rest[x], here.warming[x]);
        // Written out, since a loop here would be left rolled in a build for tests, and keep all of this scalar.
        let [a, b, c, d] = [
            above.side(x, here, x),
            here.side(x - 1, here, x),
            here.side(x + 1, here, x),
            below.side(x, here, x),
        ];
        let new = own.wrapping_add(a.gain).wrapping_add(b.gain).wrapping_add(c.gain).wrapping_add(d.gain);
        let hottest = a.thawing.max(b.thawing).max(c.thawing).max(d.thawing);
        let floor = a.floor.min(b.floor).min(c.floor).min(d.floor) & !here.leaks[x];
        let ceiling = a.ceiling.max(b.ceiling).max(c.ceiling).max(d.ceiling) | here.leaks[x];
        // Now and then a cell loses 1/128 of its difference from ambient, and at least one unit. What is
        // hot by nature, such as lava, keeps its heat in step with its capacity.
        let leak = (warming | 255 & when(rest <= AMBIENT)) << 1;
        let (over, under) = (new.saturating_sub(AMBIENT), AMBIENT.saturating_sub(new));
        let rise = scaled(under, leak).wrapping_add(under.min(1)).min(ceiling.saturating_sub(new));
        let fall = scaled(over, leak).wrapping_add(over.min(1)).min(new.saturating_sub(floor));
        let drift = rise.wrapping_sub(fall);
        let new = new.wrapping_add(drift & drifting);
        let dormant = when(conductivity == 0) & !(when(rest < AMBIENT) & when(hottest > THAWING));
        let stored = new & !(dormant | when(warming == 0) | when(new == AMBIENT) & when(rest == AMBIENT));
        (heats[0][x - 1], heats[1][x - 1]) = (stored as u8, (stored >> 8) as u8);
        heats[2][x - 1] = (when(drift != 0) & when(stored != 0)) as u8;
    }
    heats
}

/// Wakes hot dormant cells that moved, or that touch something they would melt, boil or light.
#[inline(always)]
pub fn stir<S: Simd>(simd: S, job: &mut Job) {
    let tables = job.tables;
    for id in (job.hood.present & tables.sets.hot).iter() {
        let rest = tables[id].rest;
        let mut vulnerable = None;
        for y in upwards(job.rows) {
            let at = At::new(0, y);
            let dormant = job.hood.row(simd, ID, at).is(id)
                & if job.hood.is_warm() { !warm_lanes(simd, job, at) } else { !Mask::none(simd) };
            if !dormant.any() {
                continue;
            }
            let vulnerable: IdSet = *vulnerable.get_or_insert_with(|| {
                job.hood
                    .present
                    .iter()
                    .filter(|&other| other != id && tables[other].upper_limit() < rest)
                    .collect()
            });
            let disturbed = job.hood.states(simd, at).has_moved().bits() | job.touching(simd, y, vulnerable);
            for x in bits(dormant.bits() & disturbed) {
                let at = at.offset(x as i32, 0);
                job.hood.set(at, job.hood.get(at).with_heat(tables, rest));
            }
        }
    }
}
