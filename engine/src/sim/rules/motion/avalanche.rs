//! A cliff gives way in bulk: the grains at rest behind its face shift outwards, and one leaves the face.
//!
//! Each takes the place of the next one at rest, past any that are creeping down. The air at the face goes in
//! under a load, which then sinks, so the pile always gets lower. It happens only where the grain above could
//! slide anyway, and so never keeps a pile awake. A cliff under liquid is left to `slump`.
//! Reach: 15 cells sideways, one up, two down.

use crate::{
    base::{
        bits::{bits, upwards},
        chance::Purpose,
        simd::Simd,
    },
    grid::{dirty::MARGIN, grain::Grain, neighbourhood::At, planes::ID},
    sim::{rules::job::Job, tuning::SHORTEST_AVALANCHE},
};

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::Avalanche));
    let (first, end, reach) = (tables.first_powder, tables.first_solid, SHORTEST_AVALANCHE as i32 - 1);
    for y in upwards(job.resting) {
        let (at, above) = (At::new(0, y), At::new(0, y - 1));
        let left = job.hood.row(simd, ID, at.offset(-reach, 0)).within(first, end).bits();
        let right = job.hood.row(simd, ID, at.offset(reach, 0)).within(first, end).bits();
        if long_runs(left) | long_runs(right) == 0 {
            continue;
        }
        let load = job.hood.row(simd, ID, above);
        let speed = job.hood.states(simd, at).either(job.hood.states(simd, above));
        let loaded =
            job.hood.row(simd, ID, at).within(first, end) & load.within(first, end) & !speed.is_falling();
        let roll = dice.roll(job.row_pos(y));
        for dx in if roll.count_ones() & 1 == 0 { [-1, 1] } else { [1, -1] } {
            let (beside, over) =
                (job.hood.row(simd, ID, at.offset(dx, 0)), job.hood.row(simd, ID, above.offset(dx, 0)));
            let open = beside.under(tables.first_liquid) & over.under(tables.first_liquid);
            let faces = (loaded & open).bits() & if dx < 0 { right } else { left };
            if faces != 0 {
                for x in bits(faces & !job.quirks.holds(simd, job.hood, load, above.offset(dx, 0)).bits()) {
                    push_out(job, at.offset(x as i32, 0), dx, roll.rotate_right(x as u32));
                }
            }
        }
    }
}

/// The lanes that start a run of at least `SHORTEST_AVALANCHE`.
#[inline(always)]
fn long_runs(lanes: u64) -> u64 {
    let pairs = lanes & lanes >> 1;
    pairs & pairs >> 2 & pairs >> (SHORTEST_AVALANCHE - 2)
}

fn push_out(job: &mut Job, face: At, dx: i32, roll: u64) {
    let tables = job.tables;
    let behind = |count: usize| face.offset(-dx * count as i32, 0);
    let packed = |grain: Grain| tables.is_powder(grain.id) && !grain.is_falling();
    // Rows of different lengths spread the gaps over the top of the pile.
    let length = (0..MARGIN - (roll & 7) as usize)
        .take_while(|&count| {
            packed(job.hood.get(behind(count))) && packed(job.hood.get(behind(count).offset(0, -1)))
        })
        .count();
    let mut gap = face.offset(dx, 0);
    let fluid = job.hood.get(gap);
    if length < SHORTEST_AVALANCHE || fluid.id >= tables.first_liquid || fluid.state.has_moved() {
        return;
    }
    for at in (0..length).map(behind) {
        let grain = job.hood.get(at);
        if grain.state.is_idle() {
            job.hood.set(gap, grain.moved(tables));
            gap = at;
        }
    }
    if gap != face.offset(dx, 0) {
        job.hood.set(gap, fluid.moved(tables));
    }
}
