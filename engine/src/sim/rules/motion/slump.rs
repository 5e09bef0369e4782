//! Slurry gives way: where matter is sinking through liquid, a heap of the two spreads from its foot.
//!
//! Neither the flow of bodies nor sliding reaches such a heap, so it would grow into a tower. As in an avalanche,
//! a row shifts outwards and the fluid at its face goes in under the load. This runs only where something has
//! just sunk, and so keeps nothing awake. A face of powder in runny liquid is shed instead, since liquid that went in
//! would turn the whole heap to slurry. Reach: 15 cells sideways, two up, one down.

use crate::{
    base::{
        bits::{bits, span, upwards},
        chance::Purpose,
        simd::Simd,
    },
    grid::{dirty::MARGIN, grain::Grain, neighbourhood::At, planes::ID},
    materials::tables::Id,
    sim::{
        rules::job::{Job, Runoff},
        tuning::{SLUMP_STRIDE, THICK},
    },
};

/// Faces are looked for in one row of so many, and in the others only if that has any.
const BAND: usize = 16;
/// Powder is slurry if one cell in so many is liquid.
const SOAKED: usize = 6;

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (dice, sample) = (job.tick.dice(Purpose::Avalanche).fork(1), job.tick.number as usize % BAND);
    for top in (0..64).step_by(BAND).rev() {
        let y = (top + sample) as i32;
        if job.rows >> y & 1 == 0 || faces(simd, job, y, -1) | faces(simd, job, y, 1) == 0 {
            continue;
        }
        for y in upwards(job.rows & span(top, top + BAND - 1)) {
            let roll = dice.roll(job.row_pos(y));
            for dx in if roll.count_ones() & 1 == 0 { [-1, 1] } else { [1, -1] } {
                for x in bits(faces(simd, job, y, dx)) {
                    push_out(job, At::new(x as i32, y), dx, roll.rotate_right(x as u32));
                }
            }
        }
    }
}

/// The lanes of loose matter that have a clear stretch of one lighter material on the side `dx`.
#[inline(always)]
fn faces<S: Simd>(simd: S, job: &Job, y: i32, dx: i32) -> u64 {
    let ([_, liquids, _, solids], at) = (job.tables.kinds(), At::new(0, y));
    let (here, beside) = (job.hood.row(simd, ID, at), job.hood.row(simd, ID, at.offset(dx, 0)));
    let mut lanes = here.within(liquids, solids) & job.quirks.displaces(here, beside);
    for (out, up) in
        [(2, 0), (5, 0), (8, 0), (12, 0), (1, 1), (3, 1), (6, 1), (10, 1), (4, 2), (8, 2), (12, 2)]
    {
        lanes = lanes & job.hood.row(simd, ID, at.offset(dx * out, -up)).equals(beside);
    }
    lanes.bits()
}

fn push_out(job: &mut Job, face: At, dx: i32, roll: u64) {
    let tables = job.tables;
    let behind = |count: usize| face.offset(-dx * count as i32, 0);
    let fluid = job.hood.id(face.offset(dx, 0));
    if tables.is_powder(job.hood.id(face))
        && tables.is_liquid(fluid)
        && tables[fluid].fluidity.in_256ths() >= THICK
    {
        return shed(job, face, dx, fluid);
    }
    let packed =
        |grain: Grain| tables.is_loose(grain.id) && !grain.is_falling() && tables.displaces(grain.id, fluid);
    let longest = MARGIN - (roll & 7) as usize;
    let length = (0..longest).take_while(|&count| packed(job.hood.get(behind(count)))).count();
    let is_loaded = |&count: &usize| (1..=2).all(|up| packed(job.hood.get(behind(count).offset(0, -up))));
    let Some(last) = (0..length).rfind(is_loaded) else { return };
    let ids = || (0..=last).map(|count| job.hood.id(behind(count)));
    // One liquid alone is left to make waves, unless it stands as a wall with no other beside it.
    let is_slurry = ids().any(|id| id != job.hood.id(face)) || is_loaded(&0) && !tables.is_liquid(fluid);
    let runniest = ids().filter(|&id| tables.is_liquid(id)).map(|id| tables[id].fluidity).max();
    // A heap that is only wet on its face is none.
    let is_soaked = !ids().any(|id| tables.is_powder(id))
        || ids().skip(2).filter(|&id| tables.is_liquid(id)).count() * SOAKED > last;
    let gives_way = runniest.is_some_and(|odds| odds.min(tables[fluid].fluidity).hit(roll >> 8));
    if !(is_slurry && is_soaked && gives_way) {
        return;
    }
    for stride in (1..=SLUMP_STRIDE).rev() {
        let (mut gap, outside) = (face.offset(dx * stride, 0), job.hood.get(face.offset(dx * stride, 0)));
        if outside.id != fluid || outside.state.has_moved() {
            continue;
        }
        // Each stride takes its own share of the row, so that no cell moves twice.
        for at in (0..=last).skip((SLUMP_STRIDE - stride) as usize).step_by(SLUMP_STRIDE as usize).map(behind)
        {
            let grain = job.hood.get(at);
            if !grain.state.has_moved() {
                job.hood.set(gap, grain.moved(tables));
                gap = at;
            }
        }
        if gap != face.offset(dx * stride, 0) {
            job.hood.set(gap, outside.moved(tables));
        }
    }
}

/// Notes a grain that leans on a heap and could go down beside it, for `particles::runoff`.
fn shed(job: &mut Job, face: At, dx: i32, liquid: Id) {
    let is_backed = (2..=4).all(|count| job.tables.is_powder(job.hood.id(face.offset(-dx * count, 0))));
    if is_backed && job.hood.id(face.offset(dx, 1)) == liquid {
        // So that it does not slide first.
        job.hood.set(face, job.hood.get(face).moved(job.tables));
        job.records.runoff.push(Runoff::Shed(job.hood.position(face), dx));
    }
}
