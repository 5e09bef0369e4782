//! Gas wanders sideways through air and other gases, which makes it billow, mix and run along roofs.
//!
//! A cell keeps its heading for a while, and turns at walls. Rising or sinking makes it restless; a gas
//! that lasts calms down again, after which `terraces` lays it flat and it sleeps. Reach: one cell sideways.

use super::sink;
use crate::{
    base::{
        bits::upwards,
        chance::{Dice, Purpose, mix},
        geometry::CellPos,
        lanes::{EVEN, Lanes, Mask, partners},
        simd::Simd,
    },
    grid::{
        neighbourhood::At,
        planes::{FILL, ID},
    },
    sim::{
        rules::job::Job,
        tuning::{EDDY_TICKS, HOVER_ODDS, SINK_ODDS},
    },
};

/// In the pass that is shifted by one, the pair of lanes that straddles the border with the next chunk.
const LAST_PAIR: u64 = 0b11 << 62;

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    steer(simd, job);
    let tables = job.tables;
    let dice = job.tick.dice(Purpose::Drift).fork(1);
    let odd_first = dice.roll(CellPos::new(0, job.hood.origin.y));
    let rising = about_to_rise(simd, job);
    for pass in [0, 1] {
        for y in upwards(job.rows) {
            let dx = (odd_first >> y & 1) as i32 ^ pass;
            let at = At::new(dx, y);
            let (ids, state) = (job.hood.row(simd, ID, at), job.hood.states(simd, at));
            let free = ids.under(tables.first_liquid) & !state.has_moved();
            let facing_partner = state.heads_right() ^ Mask::of(simd, !EVEN);
            let goes = free & state.is_restless() & facing_partner & !ids.equals(ids.partners());
            let hovering = job.hood.present & tables.sets.hovering;
            let goes =
                goes & !(ids.among(hovering) & Lanes::noise(simd, odd_first >> 7, y).at_least(HOVER_ODDS));
            let reserved = if y == 0 { rising >> dx } else { 0 };
            let mut goes = goes.bits() & !reserved & partners(free.bits() & !reserved);
            if goes & LAST_PAIR != 0 && dx == 1 && about_to_leave(job, y) {
                goes &= !LAST_PAIR;
            }
            if goes == 0 {
                continue;
            }
            let swaps = Mask::of(simd, goes | partners(goes));
            job.hood.take_from_partners(simd, ID, at, swaps);
            job.hood.take_from_partners(simd, FILL, at, swaps);
            for plane in job.hood.optional_planes() {
                job.hood.take_from_partners(simd, plane, at, swaps);
            }
            job.hood.set_states(at, state.put(swaps, state.moved().only(!ids.is(tables.air)).partners()));
            job.hood.touch(dx, y, goes | partners(goes));
        }
    }
}

/// The lanes of the top row that the chunk above will lift later in this tick. If they moved first, gas
/// would never cross the border.
#[inline(always)]
fn about_to_rise<S: Simd>(simd: S, job: &Job) -> u64 {
    let (origin, above) = (job.hood.origin, job.hood.origin.offset(0, -64));
    if job.rows & 1 == 0 || above.chunk().phase() < origin.chunk().phase() {
        return 0;
    }
    let (ids, over) = (job.hood.row(simd, ID, At::new(0, 0)), job.hood.row(simd, ID, At::new(0, -1)));
    let lucky = sink::lucky(simd, job.tick.dice(Purpose::Sink).roll(above), 63);
    (ids.less_than(over) & over.under(job.tables.first_solid) & lucky).bits()
}

/// Whether the chunk to the right will most likely raise or lower its first cell of row `y` later in this
/// tick. If that cell always moved first, it could go to and fro across the border for ever.
#[inline(always)]
fn about_to_leave(job: &Job, y: i32) -> bool {
    let [above, here, below] = [-1, 0, 1].map(|dy| job.hood.id(At::new(64, y + dy)));
    let buoyant = here < above && !job.tables.is_solid(above) || below < here;
    buoyant
        && job.hood.origin.chunk().x & 1 == 0
        && (job.tick.dice(Purpose::Drift).fork(2).roll(job.row_pos(y)) as u8) < SINK_ODDS
}

/// Updates unrest and headings.
#[inline(always)]
fn steer<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::Drift));
    for y in upwards(job.rows) {
        let at = At::new(0, y);
        let (ids, state) = (job.hood.row(simd, ID, at), job.hood.states(simd, at));
        let gas = ids.under(tables.first_liquid) & !ids.is(tables.air);
        if !gas.any() {
            continue;
        }
        // Only a cell with somewhere to go up or down is stirred, so a flat layer cannot keep itself going.
        let (above, below) =
            (job.hood.row(simd, ID, at.offset(0, -1)), job.hood.row(simd, ID, at.offset(0, 1)));
        let hovers = ids.among(job.hood.present & tables.sets.hovering) & above.is(tables.air);
        let buoyant = ids.less_than(above) & above.under(tables.first_solid) & !hovers | below.less_than(ids);
        let stirred = gas & (buoyant | ids.among(job.hood.present & tables.sets.ageing));
        let restless = gas & state.is_restless();
        if !(stirred | restless).any() {
            continue;
        }
        let pos = job.row_pos(y);
        let roll = dice.roll(pos);
        let (second, third) = (mix(roll), mix(!roll));
        let rarely = second & third & second.rotate_left(17) & third.rotate_left(39);

        // Eddies are patches of 8 by 8 cells that turn some cells their way.
        let eddies = Dice::new(job.tick.seed, job.tick.number / EDDY_TICKS, Purpose::Eddy);
        let eddy = (eddies.roll(CellPos::new(pos.x, pos.y >> 3)) & 0x0101_0101_0101_0101) * 0xff;
        let mut right = state.heads_right().bits();
        for (lanes, heading) in
            [(rarely.rotate_left(5), eddy), (rarely.rotate_left(11) | !restless.bits(), roll)]
        {
            right = right & !lanes | heading & lanes;
        }
        let blocked = [-1, 1].map(|dx| At::new(dx, y));
        let right = (Mask::of(simd, right)
            | job.hood.row(simd, ID, blocked[0]).at_least(tables.first_liquid))
            & job.hood.row(simd, ID, blocked[1]).under(tables.first_liquid);
        let steered = state.put(gas, state.steered(Mask::of(simd, rarely), stirred, right));
        job.hood.set_states(at, steered);
        job.hood.touch(0, y, !steered.0.equals(state.0).bits());
        job.hood.wait(y, (stirred | restless).bits());
    }
}
