//! Resting liquid shares its fill with the cell beside it: half to air, or the average with its own kind.
//!
//! Cells act in pairs, first those that start at even columns and then at odd ones, or the reverse. Both
//! cells of a pair work out the same amount, so nothing is lost. The giver keeps the odd unit, so every
//! transfer lowers the liquid and none undoes the work of pressure. Reach: one cell to the right.

use fearless_simd::Simd;

use super::{Job, sink::sticking};
use crate::{
    chance::Purpose,
    geometry::{CellPos, upwards},
    grid::cells::{FILL, HEAT, ID, MOVED, STATE, STEP},
    lanes::partners,
    neighbourhood::At,
};

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, job: &mut Job) {
    let tables = job.tables;
    let viscous = job.hood.present & tables.sets.viscous;
    // The same for every chunk in a row, so that the order does not change at borders.
    let odd_first = job.tick.dice(Purpose::Flow).roll(CellPos::new(0, job.hood.origin.y));
    for pass in [0, 1] {
        for y in upwards(job.rows) {
            let dx = (odd_first >> y & 1) as i32 ^ pass;
            let at = At::new(dx, y);
            let (ids, fill) = (job.hood.row(simd, ID, at), job.hood.row(simd, FILL, at));
            let half = fill.minus(fill.partners()).halved();
            let empty = ids.is(tables.air);
            let fits = ids.equals(ids.partners()) | partners(empty);
            let state = job.hood.row(simd, STATE, at);
            let wants =
                ids.within(tables.first_liquid, tables.first_powder) & fits & !half.is(0) & state.under(STEP);
            if wants == 0 {
                continue;
            }
            let gives = wants & !sticking(job, viscous, ids, y, 2 + pass as u64);
            job.hood.wait(y, wants & !gives);
            let given = half.only(gives);
            fill.minus(given).plus(given.partners()).store(job.hood.line_mut(FILL, at));
            let new = partners(gives) & empty;
            ids.put(new, ids.partners()).store(job.hood.line_mut(ID, at));
            state.put(new, state.partners().with_bits(MOVED)).store(job.hood.line_mut(STATE, at));
            for plane in HEAT..job.hood.plane_count() {
                let heat = job.hood.row(simd, plane, at);
                heat.put(new, heat.partners()).store(job.hood.line_mut(plane, at));
            }
            job.hood.touch(dx, y, gives | partners(gives));
        }
    }
}
