//! Falling cells that become particles: a drop that bounces, and a stream that meets gas, a jam or a heap.
//!
//! Reach: 15 cells sideways, two up, three down.

use super::fall::distance;
use crate::{
    base::{
        bits::{bits, span, upwards},
        chance::Purpose,
        lanes::Mask,
        simd::Simd,
    },
    grid::{grain::Grain, neighbourhood::At, planes::ID, state::TOP_MOTION},
    sim::{
        particle::Particle,
        rules::job::{Job, Runoff},
        tuning::{
            CELL, JAM_MOTION, SPLASH_LIFT, SPLASH_ODDS, SPLASH_SPEED, SPLASH_SPREAD, STREAM_EDGE,
            STREAM_MOTION,
        },
    },
};

/// Now and then a drop that lands at speed bounces off.
#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::Splash));
    let Some(speed) = (0..=TOP_MOTION).find(|&speed| distance(speed, job.tick.max_fall) >= SPLASH_SPEED)
    else {
        return;
    };
    for y in upwards(job.rows) {
        let at = At::new(0, y);
        let fast = job.hood.states(simd, at).has_fallen_at(speed);
        if !fast.any() {
            continue;
        }
        // It has landed if it tops a stack of up to three on something at rest.
        let mut landed = Mask::none(simd);
        for below in [3, 2, 1].map(|down| at.offset(0, down)) {
            let still = job.hood.states(simd, below).is_still();
            landed = job.hood.row(simd, ID, below).at_least(tables.first_liquid) & (still | landed);
        }
        let hits = fast
            & landed
            & job.hood.row(simd, ID, at).within(tables.first_liquid, tables.first_powder)
            & job.hood.row(simd, ID, at.offset(0, -1)).is(tables.air);
        for x in bits(hits.bits()) {
            let at = at.offset(x as i32, 0);
            let (pos, grain) = (job.hood.position(at), job.hood.get(at));
            let roll = dice.roll(pos);
            if roll >> 56 < SPLASH_ODDS && tables[grain.id].fluidity.hit(roll) {
                let across = ((roll >> 16) % (2 * SPLASH_SPREAD as u64 + 1)) as i32 - SPLASH_SPREAD;
                let up = SPLASH_LIFT + ((roll >> 32) % SPLASH_SPREAD as u64) as i32;
                launch(job, at, [across, -up]);
            }
        }
    }
}

/// The lanes that have open air a stream's width away on the side `dx`, from row `y` to two rows up.
#[inline(always)]
fn near_an_edge<S: Simd>(simd: S, job: &Job, y: i32, dx: i32) -> u64 {
    let mut lanes = !Mask::none(simd);
    for index in 0..9 {
        let at = At::new(dx * (STREAM_EDGE + index % 3), y - index / 3);
        lanes = lanes & job.hood.row(simd, ID, at).under(job.tables.first_liquid);
    }
    lanes.bits()
}

/// The dirty rows in each quarter of the chunk whose first has a stretch of open air, as is beside a stream.
#[inline(always)]
fn airy_rows<S: Simd>(simd: S, job: &Job) -> u64 {
    let mut airy = 0;
    for rows in [0, 16, 32, 48].map(|top| job.rows & span(top, top + 15)) {
        if rows == 0 {
            continue;
        }
        for dx in [-STREAM_EDGE - 2, STREAM_EDGE + 2] {
            let open = job
                .hood
                .row(simd, ID, At::new(dx, rows.trailing_zeros() as i32))
                .under(job.tables.first_liquid)
                .bits();
            let stretches = [1, 2, 4, 4].into_iter().fold(open, |runs, step| runs & runs >> step);
            airy |= if stretches != 0 { rows } else { 0 };
        }
    }
    airy
}

/// Turns aside the streams that have hit something.
#[inline(always)]
pub fn streams<S: Simd>(simd: S, job: &mut Job) {
    let airy = airy_rows(simd, job);
    if job.has(job.tables.sets.liquids) {
        off_a_jam(simd, job, airy);
    }
    onto_a_heap(simd, job, airy);
}

/// Notes where powder or thick liquid has come down on loose matter, for `particles::runoff`.
#[inline(always)]
fn onto_a_heap<S: Simd>(simd: S, job: &mut Job, airy: u64) {
    let [_, liquids, powders, solids] = job.tables.kinds();
    for y in upwards(job.resting & airy) {
        let (at, above) = (At::new(0, y), At::new(0, y - 1));
        let ids = job.hood.row(simd, ID, above);
        let hits = (ids.within(powders, solids) | job.quirks.thick(simd, ids))
            & job.hood.states(simd, above).has_fallen_at(1)
            & job.hood.row(simd, ID, at).within(liquids, solids)
            & job.hood.states(simd, at).is_still();
        job.records
            .runoff
            .extend(bits(hits.bits()).map(|x| Runoff::Hit(job.hood.position(above.offset(x as i32, 0)))));
    }
}

fn launch(job: &mut Job, at: At, velocity: [i32; 2]) {
    job.records.launched.push(Particle::new(job.hood.position(at), velocity, job.hood.get(at)));
    job.hood.set(at, Grain::air(job.tables));
}

/// A stream flies on through gas. As cells it would sink at a crawl, and back up in the air.
#[inline(always)]
pub fn through_gas<S: Simd>(simd: S, job: &mut Job) {
    let [air, liquids, _, solids] = job.tables.kinds();
    for y in upwards(job.rows) {
        let at = At::new(0, y);
        let below = job.hood.row(simd, ID, at.offset(0, 1));
        let lanes = job.hood.row(simd, ID, at).within(liquids, solids)
            & below.under(liquids)
            & !below.is(air)
            & job.hood.row(simd, ID, at.offset(0, 2)).under(liquids);
        if !lanes.any() {
            continue;
        }
        let edge = near_an_edge(simd, job, y + 2, -1) | near_an_edge(simd, job, y + 2, 1);
        for x in bits(lanes.bits() & (edge | job.hood.states(simd, at).is_falling().bits())) {
            let at = at.offset(x as i32, 0);
            let speed = distance(job.hood.get(at).state.motion(), job.tick.max_fall);
            launch(job, at, [0, i32::from(speed) * CELL]);
        }
    }
}

/// Liquid that runs into matter which is only sinking glances off it, or it would pile up into a tower.
#[inline(always)]
fn off_a_jam<S: Simd>(simd: S, job: &mut Job, airy: u64) {
    let dice = job.tick.dice(Purpose::Splash).fork(1);
    // The lanes that were turned aside in each of the last rows, since cells arrive on top of each other.
    let mut turned = [0u64; 3];
    for y in upwards(airy) {
        let at = At::new(0, y);
        let loose = job.hood.row(simd, ID, at).within(job.tables.first_liquid, job.tables.first_powder);
        let fast = (loose & job.hood.states(simd, at).has_fallen_at(STREAM_MOTION)).bits();
        let hits =
            if fast == 0 { 0 } else { fast & (jammed(simd, job, y) | turned[0] & !(turned[1] & turned[2])) };
        let edges =
            if hits == 0 { [0; 2] } else { [near_an_edge(simd, job, y, -1), near_an_edge(simd, job, y, 1)] };

        turned = [hits & (edges[0] | edges[1]), turned[0], turned[1]];
        for x in bits(turned[0]) {
            let at = At::new(x as i32, y);
            let roll = dice.roll(job.hood.position(at));
            let side = if edges[(roll & 1) as usize] >> x & 1 == roll & 1 { 1 } else { -1 };
            let across = SPLASH_SPREAD + ((roll >> 16) % SPLASH_SPREAD as u64) as i32;
            launch(job, at, [side * across, -SPLASH_LIFT]);
        }
    }
}

/// The lanes of row `y` that stand on three cells of loose matter, none fast, and not all at rest or falling.
#[inline(always)]
fn jammed<S: Simd>(simd: S, job: &Job, y: i32) -> u64 {
    let [mut packed, mut idle, mut falling] = [!Mask::none(simd); 3];
    for at in [At::new(0, y + 1), At::new(0, y + 2), At::new(0, y + 3)] {
        let (ids, states) = (job.hood.row(simd, ID, at), job.hood.states(simd, at));
        packed = packed
            & ids.within(job.tables.first_liquid, job.tables.first_solid)
            & !states.has_fallen_at(JAM_MOTION + 1);
        idle = idle & states.is_idle();
        falling = falling & states.is_falling();
    }
    (packed & !idle & !falling).bits()
}
