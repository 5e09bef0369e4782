//! Heavier matter swaps with a lighter fluid directly below it. This is also how gas rises.
//!
//! Both cells must be unmoved, so displaced fluid climbs one cell a tick. The swap happens by chance, or a
//! sinking block would turn into stripes. Reach: one cell down.

use fearless_simd::Simd;

use super::Job;
use crate::{
    chance::Purpose,
    geometry::upwards,
    grid::{
        BELOW, Grid, SlotId,
        cells::{ID, MOVED, STATE},
    },
    lanes::Lanes,
    materials::tables::{IdSet, Tables},
    neighbourhood::At,
};

pub(super) fn gas_below(grid: &Grid, id: SlotId, tables: &Tables) -> bool {
    grid[id].around[BELOW]
        .is_some_and(|below| (grid[below].chunk.read().cells.present & tables.sets.gases).any())
}

/// The lanes where `a`, if it is free to move, would push `b` aside.
#[inline(always)]
pub(super) fn displaces<S: Simd>(tables: &Tables, floaters: IdSet, a: Lanes<S>, b: Lanes<S>) -> u64 {
    let mut lanes = b.less_than(a.least(a.all(tables.first_powder)));
    if floaters.any() {
        for powder in floaters.iter() {
            let denser = tables[powder].floats_on;
            lanes &= !(a.is(powder) & b.within(denser, tables.first_powder));
            lanes |= b.is(powder) & a.within(denser, tables.first_powder);
        }
    }
    lanes
}

/// The lanes that viscosity holds back in this tick.
#[inline(always)]
pub(super) fn sticking<S: Simd>(job: &Job, viscous: IdSet, ids: Lanes<S>, y: i32, salt: u64) -> u64 {
    let mut lanes = 0;
    if viscous.any() {
        let dice = job.tick.dice(Purpose::Viscosity).fork(salt);
        for id in viscous.iter() {
            let here = ids.is(id);
            if here != 0 {
                lanes |= here & !dice.lanes(job.row_pos(y), job.tables[id].fluidity);
            }
        }
    }
    lanes
}

/// Returns how many cells sank through liquid.
#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, job: &mut Job) -> u32 {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::Sink));
    let (floaters, viscous) =
        (job.hood.present & tables.sets.floaters, job.hood.present & tables.sets.viscous);
    let mut churn = 0;
    for y in upwards(job.rows) {
        let (upper, lower) = (At::new(0, y), At::new(0, y + 1));
        let (here, below) = (job.hood.row(simd, ID, upper), job.hood.row(simd, ID, lower));
        let dense = !here.under(tables.first_liquid);
        let free_fall = dense & below.is(tables.air);
        let wants = here.under(tables.first_solid) & displaces(tables, floaters, here, below) & !free_fall;
        if wants == 0 {
            continue;
        }
        let unmoved = job.hood.row(simd, STATE, upper).either(job.hood.row(simd, STATE, lower)).under(MOVED);
        let into_open = below.under(tables.first_liquid);
        let roll = dice.roll(job.row_pos(y));
        let lucky = (roll | roll.rotate_left(29)) & !sticking(job, viscous, below, y, 0);
        let sinks = wants & unmoved & (lucky | dense & into_open);
        job.hood.swap_down(simd, y, 0, sinks, tables.air);
        job.hood.wait(y, wants);
        churn += (sinks & !into_open).count_ones();
    }
    churn
}
