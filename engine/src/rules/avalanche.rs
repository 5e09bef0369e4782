//! A cliff gives way in bulk: a loaded grain in its face is pushed out, with the row of grains behind it.
//!
//! Each grain of the row moves one cell, and the gap opens under a load, which then falls; so the pile
//! always gets lower. It happens only where the grain above could slide anyway, and so never keeps a pile
//! awake. Reach: 15 cells sideways, one up, two down.

use fearless_simd::Simd;

use super::{Job, slide::Repose};
use crate::{
    chance::Purpose,
    geometry::{bits, upwards},
    grid::{
        cells::{Grain, ID, STATE, STEP},
        dirty::MARGIN,
    },
    neighbourhood::At,
};

/// A shorter row is left to slide.
const SHORTEST: usize = 4;

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice, repose) = (job.tables, job.tick.dice(Purpose::Avalanche), Repose::new(job));
    for y in upwards(job.rows) {
        let at = At::new(0, y);
        let loaded = loaded(simd, job, at);
        if loaded == 0 {
            continue;
        }
        let roll = dice.roll(job.row_pos(y));
        let sides = if roll.count_ones() & 1 == 0 { [-1, 1] } else { [1, -1] };
        for dx in sides {
            let open = job.hood.row(simd, ID, at.offset(dx, 0)).is(tables.air)
                & job.hood.row(simd, ID, at.offset(dx, -1)).is(tables.air);
            let mut faces = loaded & open;
            if faces == 0 {
                continue;
            }
            faces &= !repose.holds(simd, job, job.hood.row(simd, ID, at.offset(0, -1)), dx, y - 1);
            faces &= self::loaded(simd, job, at.offset(-dx * (SHORTEST as i32 - 1), 0));
            for x in bits(faces) {
                push_out(job, at.offset(x as i32, 0), dx, roll.rotate_right(x as u32));
            }
        }
    }
}

/// Resting powder under resting powder.
#[inline(always)]
fn loaded<S: Simd>(simd: S, job: &Job, at: At) -> u64 {
    let (first, end, above) = (job.tables.first_powder, job.tables.first_solid, at.offset(0, -1));
    let powder =
        job.hood.row(simd, ID, at).within(first, end) & job.hood.row(simd, ID, above).within(first, end);
    powder & job.hood.row(simd, STATE, at).either(job.hood.row(simd, STATE, above)).under(STEP)
}

fn push_out(job: &mut Job, face: At, dx: i32, roll: u64) {
    let tables = job.tables;
    let resting = |at| {
        let grain: Grain = job.hood.get(at);
        (tables.first_powder..tables.first_solid).contains(&grain.id) && grain.state < STEP
    };
    // Rows of different lengths spread the gaps over the top of the pile.
    let longest = MARGIN - (roll & 7) as usize;
    let behind = |count: usize| face.offset(-dx * count as i32, 0);
    let length = (0..longest)
        .take_while(|&count| resting(behind(count)) && resting(behind(count).offset(0, -1)))
        .count();
    if length < SHORTEST || job.hood.id(face.offset(dx, 0)) != tables.air {
        return;
    }
    for count in 0..length {
        job.hood.set(behind(count).offset(dx, 0), job.hood.get(behind(count)).moved(tables));
    }
    job.hood.set(behind(length - 1), Grain::air(tables));
}
