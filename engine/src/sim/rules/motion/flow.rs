//! Settled liquid shares its fill with the cell beside it: half to air, or the average with its own kind.
//!
//! Cells act in pairs, those that start at even columns or at odd ones by the toss of a coin, and the
//! others if those have nothing to do. Both cells of a pair work out the same amount, so nothing is lost.
//! The giver keeps the odd unit, so every transfer lowers the liquid and none undoes the work of
//! `liquid`, to which this leaves all but films. Reach: one cell to the right, up and down.

use std::hint::cold_path;

use crate::{
    base::{
        bits::upwards,
        chance::Purpose,
        geometry::CellPos,
        lanes::{Lanes, Mask},
        simd::Simd,
    },
    grid::{
        grain::FULL,
        neighbourhood::{At, Neighbourhood},
        planes::{FILL, ID},
    },
    materials::tables::Id,
    sim::{
        rules::job::Job,
        tuning::{FILM_FILL, LEAST_SHARE, LEAST_THICK_SHARE},
    },
};

/// Where things are `churning`, no layer has formed yet that could press on another.
#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job, churning: bool) {
    let ([air, liquids, powders, _], roll) = (job.tables.kinds(), job.roll(Purpose::Viscosity));
    let (hood, quirks) = (&mut *job.hood, job.quirks);
    // The same for every chunk in a row, so that the order does not change at borders.
    let odd_first = job.tick.dice(Purpose::Flow).roll(CellPos::new(0, hood.origin.y));
    let is_held = job.held.iter().any(Option::is_some);
    for y in upwards(job.rows) {
        for pass in 0..2 {
            let dx = ((odd_first >> y) as i32 ^ pass) & 1;
            let at = At::new(dx, y);
            let (ids, fill, state) =
                (hood.row(simd, ID, at), hood.row(simd, FILL, at), hood.states(simd, at));
            let (others, half) = (ids.partners(), fill.minus(fill.partners()).halved());
            let thick = quirks.thick(simd, ids);
            let enough = half.at_least(LEAST_THICK_SHARE) | half.at_least(LEAST_SHARE) & !thick;
            // With air on both sides, even a cell that has just changed places spreads.
            let lone =
                hood.row(simd, ID, at.offset(-1, 0)).is(air) & hood.row(simd, ID, at.offset(1, 0)).is(air);
            let ready =
                ids.within(liquids, powders) & (state.is_settled() | lone & state.is_still()) & enough;
            let (mut shares, spreads) = (others.equals(ids), others.is(air) & fill.at_least(FILM_FILL));
            if !churning {
                shares = shares & !is_pressed(hood.row(simd, ID, at.offset(0, -1)), ids, [liquids, powders]);
            }
            let wants = ready & (shares | spreads & (thick | lone | !is_sheer(simd, hood, at, air)));
            let waiting = wants.bits();
            if waiting == 0 {
                continue;
            }
            hood.wait(y, waiting);
            let mut stays = quirks.sticking(simd, ids, roll, y);
            if is_held {
                cold_path();
                let [own, next] = job.held.map(|held| held.map_or(0, |held| u128::from(held[y as usize])));
                stays = stays | Mask::of(simd, ((next << 64 | own) >> dx) as u64);
            }
            let given = half.only(wants & !stays);
            let taken = given.partners();
            fill.minus(given).plus(taken).store(hood.line_mut(FILL, at));
            let new = ids.is(air) & !taken.is(0);
            ids.put(new, others).store(hood.line_mut(ID, at));
            hood.set_states(at, state.put(new, state.partners().stopped().moved()));
            for plane in hood.optional_planes() {
                hood.take_from_partners(simd, plane, at, new);
            }
            hood.touch(dx, y, !given.either(taken).is(0).bits());
            break;
        }
    }
}

/// The lanes whose partner lies under a lighter liquid, while they lie under none. It takes nothing from them.
#[inline(always)]
fn is_pressed<S: Simd>(above: Lanes<S>, ids: Lanes<S>, [liquids, powders]: [Id; 2]) -> Mask<S> {
    above.partners().within(liquids, powders)
        & above.partners().less_than(ids)
        & !above.within(liquids, powders)
}

/// The lanes that are high in a wall of liquid. That gives way at its foot, or it would only shed a film.
#[inline(always)]
fn is_sheer<S: Simd>(simd: S, hood: &Neighbourhood, at: At, air: Id) -> Mask<S> {
    let (below, fill) = (hood.row(simd, ID, at.offset(0, 1)), hood.row(simd, FILL, at.offset(0, 1)));
    let shallow = below.equals(below.partners()) & fill.partners().under(FULL - 2 * LEAST_SHARE);
    below.equals(hood.row(simd, ID, at)) & (below.partners().is(air) | shallow)
}
