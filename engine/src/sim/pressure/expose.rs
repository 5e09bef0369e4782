//! Finds the faces of a body.

use std::ops::Range;

use super::{
    faces::{Exposure, Face},
    parts::{Labels, Run},
};
use crate::{
    base::{bits::bits, lanes::Mask, simd::Simd},
    grid::{
        grain::{FULL, Grain},
        neighbourhood::{At, Neighbourhood},
        planes::{FILL, ID},
    },
    materials::tables::{Id, Tables},
};

#[inline(always)]
pub(super) fn resting<S: Simd>(simd: S, hood: &Neighbourhood, at: At, id: Id, tables: &Tables) -> Mask<S> {
    let state = hood.states(simd, at);
    hood.row(simd, ID, at).is(id) & if tables.is_liquid(id) { state.is_settled() } else { state.is_still() }
}

/// The lanes at `at` holding a fluid that a body of `id` can change places with.
#[inline(always)]
fn media<S: Simd>(simd: S, hood: &Neighbourhood, tables: &Tables, at: At, id: Id) -> Mask<S> {
    let ids = hood.row(simd, ID, at);
    if id < tables.air { ids.within(id + 1, tables.first_liquid) } else { ids.under(id) }
}

/// The lanes at `at` holding air, or liquid `id` on the move.
#[inline(always)]
fn giving_way<S: Simd>(simd: S, hood: &Neighbourhood, tables: &Tables, at: At, id: Id) -> Mask<S> {
    let ids = hood.row(simd, ID, at);
    ids.is(tables.air) | ids.is(id) & !hood.states(simd, at).is_settled()
}

/// Records the faces of the runs in one row.
#[inline(always)]
pub(super) fn expose<S: Simd>(
    simd: S,
    hood: &Neighbourhood,
    tables: &Tables,
    labels: &mut Labels,
    id: Id,
    y: usize,
    runs: Range<usize>,
) {
    let at = At::new(0, y as i32);
    let liquid = tables.is_liquid(id);
    let up = if id < tables.air { 1 } else { -1 };
    let covered = media(simd, hood, tables, at.offset(0, up), id);
    let tops = if liquid { !resting(simd, hood, at.offset(0, -1), id, tables) } else { covered };
    // Deep down, the liquid that sinking grains push aside is neither a shower nor an opening.
    let exposed = hood.row(simd, ID, at.offset(0, -2)).under(tables.first_liquid)
        | hood.states(simd, at.offset(0, -1)).is_falling();
    let showered = (hood.row(simd, ID, at.offset(0, -1)).is(id) & exposed).bits();
    let partial = hood.row(simd, FILL, at).under(FULL);
    let under = hood.row(simd, ID, at.offset(0, 1));
    let on_liquid = under.within(tables.first_liquid, tables.first_powder) & !under.is(id);
    let on_solid = !under.under(tables.first_solid);
    let (mut sides, mut lips, mut drops) = ([0; 2], [0; 2], [0; 2]);
    for (index, dx) in [-1, 1].into_iter().enumerate() {
        let beside = at.offset(dx, 0);
        let mut side = media(simd, hood, tables, beside, id);
        if liquid {
            let drop = giving_way(simd, hood, tables, beside.offset(0, 1), id);
            let airy = hood.row(simd, ID, beside.offset(dx, 0)).under(tables.first_liquid)
                | hood.row(simd, ID, beside.offset(0, -1)).under(tables.first_liquid)
                | hood.states(simd, beside).is_falling();
            side = side | giving_way(simd, hood, tables, beside, id) & airy;
            drops[index] = drop.bits();
            if on_solid.any() {
                // What has just come over the lip may not have begun to fall.
                let mut clear = on_solid;
                for down in 0..3 {
                    let ids = hood.row(simd, ID, beside.offset(0, down));
                    clear = clear & (ids.is(id) | ids.is(tables.air));
                }
                let lip = on_solid
                    & (drop & side | clear & giving_way(simd, hood, tables, beside.offset(0, 3), id));
                (side, lips[index]) = (side | lip, lip.bits());
            }
        }
        sides[index] = side.bits();
    }
    let [covered, tops, partial, on_liquid] = [covered.bits(), tops.bits(), partial.bits(), on_liquid.bits()];
    // Hidden from the compiler, which would turn the logic below back into vectors, lane by lane.
    let (covered, tops, partial, on_liquid, sides) =
        std::hint::black_box((covered, tops, partial, on_liquid, sides));
    let brows = (sides[0] & drops[0] | sides[1] & drops[1]) & !showered;
    for index in runs {
        let Run { lanes, part: number, .. } = labels.runs[index];
        let part = &mut labels.parts[usize::from(number)];
        part.layered |= lanes & on_liquid != 0;
        let roofed = if usize::from(part.top_row) == y { u64::MAX } else { partial };
        for (dx, lanes, lips, drops) in [
            (0, lanes & tops & (covered | roofed | showered), 0, 0),
            (-1, lanes & sides[0], lips[0], drops[0]),
            (1, lanes & sides[1], lips[1], drops[1]),
        ] {
            for x in bits(lanes) {
                let at = at.offset(x as i32, 0);
                let medium = hood.id(at.offset(dx, if dx == 0 { up } else { 0 }));
                let exposure = match (dx, liquid && (medium == tables.air || dx != 0 && medium == id)) {
                    (0, true) => Exposure::Open,
                    (0, false) if covered >> x & 1 == 1 => Exposure::Covered,
                    (0, false) if showered >> x & 1 == 1 => Exposure::Showered,
                    (0, false) => Exposure::Capped,
                    (_, true) if lips >> x & 1 == 1 => Exposure::Lip,
                    (_, true) if drops >> x & 1 == 1 => Exposure::Sheer,
                    (_, true) => Exposure::Dry,
                    (_, false) => Exposure::Wet,
                };
                part.layered |= exposure == Exposure::Covered;
                let fill = hood.get(at).fill;
                let mut stock = 0;
                if dx == 0 {
                    let column = (0..if exposure == Exposure::Showered { 1 } else { 4 })
                        .map(|down| hood.get(at.offset(0, down)));
                    let settled = |grain: &Grain| grain.id == id && grain.state.is_settled();
                    // The brow of a wall sinks faster than the level behind it, and so wears into a slope.
                    let cells = if brows >> x & 1 == 1 { 3 } else { 1 };
                    stock = column
                        .take_while(settled)
                        .map(|grain| u16::from(grain.fill))
                        .sum::<u16>()
                        .min(cells * u16::from(FULL));
                }
                let (x, y, dx) = (x as u8, y as u8, dx as i8);
                labels.faces.push(Face { part: number, x, y, exposure, dx, fill, stock, medium });
            }
        }
    }
}
