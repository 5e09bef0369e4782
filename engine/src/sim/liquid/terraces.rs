//! Lays flat the boundary between two fluids, in whole cells, since a cell holds one material.
//!
//! A terrace is a row of a lighter fluid, or of powder that floats, on a heavier fluid. If it has a step up at
//! one end and a step down at the other, the cell of the upper step changes places with that of the lower. Each
//! such move lowers the heavier fluid, so it ends. This is what levels gas, and with `wedges` liquid under a roof,
//! which cannot flow as a body.

use super::{rafts::may_float, survey::is_churned, wedges::Wedges};
use crate::{
    base::{
        bits::bits,
        chance::Purpose,
        geometry::CellPos,
        lanes::{Lanes, Mask},
        simd::{Simd, dispatch},
    },
    grid::{
        BELOW, Grid, LEFT, RIGHT, SlotId,
        grain::Grain,
        neighbourhood::{At, Neighbourhood},
        planes::ID,
    },
    materials::tables::{Id, IdSet, Tables},
    sim::{
        tick::Tick,
        tuning::{LONGEST_WEDGE_STEP, TERRACE_MOVES},
    },
};

/// Notes a cell of each terrace in a chunk, and each cell beside a cliff of calm gas or a wall of liquid.
pub(crate) fn find(tick: Tick, grid: &Grid, id: SlotId, hood: &mut Neighbourhood, found: &mut Vec<CellPos>) {
    let (tables, sets) = (tick.tables, &tick.tables.sets);
    let own = grid[id].chunk.read();
    let present = own.cells.present;
    if dispatch!(tick.level, simd => is_churned(simd, &own.cells, tables)) {
        return;
    }
    drop(own);
    let sides = [LEFT, RIGHT, BELOW].into_iter().filter_map(|side| grid[id].around[side]);
    let near = sides.fold(present, |all, slot| all | grid[slot].chunk.read().cells.present);
    let fluids = (near & (sets.liquids | sets.gases)).iter().count();
    if (near & (sets.gases - sets.ageing)).any()
        || (near & sets.liquids).any() && fluids > 1
        || may_float(near, tables)
    {
        dispatch!(tick.level, _simd => hood.load(grid, id, u64::MAX, false));
        dispatch!(tick.level, simd => scan(simd, hood, tables, found));
    }
}

/// The lanes where `light` and `heavy` are fluids whose boundary this rule lays flat. Gas that fades or hovers
/// keeps its shape.
#[inline(always)]
fn parts<S: Simd>(light: Lanes<S>, heavy: Lanes<S>, tables: &Tables, fading: IdSet) -> Mask<S> {
    let liquid = heavy.within(tables.first_liquid, tables.first_powder) & !light.is(tables.air);
    let gas = heavy.under(tables.first_liquid) & !(light.among(fading) | heavy.among(fading));
    light.less_than(heavy) & (liquid | gas)
}

#[inline(always)]
fn scan<S: Simd>(simd: S, hood: &Neighbourhood, tables: &Tables, found: &mut Vec<CellPos>) {
    let fading = hood.present & (tables.sets.ageing | tables.sets.hovering) & tables.sets.gases;
    for y in 0..64 {
        let at = At::new(0, y);
        let (here, below) = (hood.row(simd, ID, at), hood.row(simd, ID, at.offset(0, 1)));
        let mut terraces = parts(here, below, tables, fading);
        for id in (hood.present & tables.sets.floaters).iter() {
            terraces = terraces | here.is(id) & below.within(tables[id].floats_on, tables.first_powder);
        }
        let terraces = terraces & hood.states(simd, at.offset(0, 1)).is_still();
        let mut cliffs = Mask::none(simd);
        for beside in [at.offset(-1, 0), at.offset(1, 0)] {
            cliffs = cliffs
                | parts(here, hood.row(simd, ID, beside), tables, fading)
                    & hood.states(simd, beside).is_still();
        }
        let cliffs =
            cliffs & here.equals(below) & here.under(tables.first_liquid) | walls(simd, hood, at, tables);
        let lanes = ((terraces | cliffs) & hood.states(simd, at).is_still()).bits();
        found.extend(bits(lanes).map(|x| hood.position(at.offset(x as i32, 0))));
    }
}

/// The lanes of a light liquid at a wall of a heavier one, where both are at least five cells thick.
#[inline(always)]
fn walls<S: Simd>(simd: S, hood: &Neighbourhood, at: At, tables: &Tables) -> Mask<S> {
    let here = hood.row(simd, ID, at);
    let mut walls = Mask::none(simd);
    for side in [-1, 1] {
        let heavy = hood.row(simd, ID, at.offset(side, 0));
        let mut lanes = here.less_than(heavy)
            & heavy.under(tables.first_powder)
            & here.at_least(tables.first_liquid)
            & here.equals(hood.row(simd, ID, at.offset(0, 1)));
        for far in [2, 4] {
            lanes = lanes
                & here.equals(hood.row(simd, ID, at.offset(-side * far, 0)))
                & heavy.equals(hood.row(simd, ID, at.offset(side * (far + 1), 0)));
        }
        walls = walls | lanes;
    }
    walls
}

pub(crate) fn flatten(tick: Tick, grid: &mut Grid, found: &mut Vec<CellPos>) {
    found.sort_unstable_by_key(|pos| (pos.y, pos.x));
    let (mut done, mut wedges) = (None, Wedges::default());
    for pos in found.drain(..) {
        let [light, heavy] = [pos, pos.offset(0, 1)].map(|pos| grid.peek(pos).0);
        if done >= Some((pos.y, pos.x)) {
            continue;
        }
        if light == heavy {
            let beside = [-1, 1].map(|side| (side, grid.peek(pos.offset(side, 0)).0));
            let cliff = beside.into_iter().find(|&(_, id)| id > light && id < tick.tables.first_powder);
            match cliff {
                Some((_, heavy)) if tick.tables.is_liquid(light) => {
                    wedges.lean(tick, grid, [light, heavy], pos)
                }
                Some((side, heavy)) => _ = lower(tick, grid, [light, heavy], pos.offset(side, 0), pos),
                None => {}
            }
        } else if (light < heavy || tick.tables[light].floats_on <= heavy) && heavy < tick.tables.first_powder
        {
            let mut end = |side: i32| {
                let is_end = |at: &CellPos| {
                    !is_like(grid.peek(*at).0, [light, heavy], tick.tables)
                        || grid.peek(at.offset(0, 1)).0 != heavy
                };
                (1..).map(|step| pos.offset(side * step, 0)).find(is_end).unwrap_or(pos)
            };
            let (left, right) = (end(-1), end(1));
            done = Some((pos.y, right.x - 1));
            for step in 0..TERRACE_MOVES {
                let (left, right) = (left.offset(-step, 0), right.offset(step, 0));
                // Further cells follow only while both steps are one cell high.
                let is_step = |grid: &mut Grid, at: CellPos| {
                    grid.peek(at.offset(0, -1)).0 == light && grid.peek(at.offset(0, 2)).0 == heavy
                };
                if step > 0 && !(is_step(grid, left) && is_step(grid, right))
                    || !lower(tick, grid, [light, heavy], left, right)
                        && !lower(tick, grid, [light, heavy], right, left)
                {
                    break;
                }
                if step == 0 && right.x - left.x <= LONGEST_WEDGE_STEP {
                    wedges.lean(tick, grid, [light, heavy], pos);
                }
            }
        }
    }
}

/// Whether `id` does as well as `light` in a terrace on `heavy`. A raft may be of several powders.
fn is_like(id: Id, [light, heavy]: [Id; 2], tables: &Tables) -> bool {
    let floats = |id: Id| tables.sets.floaters.contains(id) && tables[id].floats_on <= heavy;
    id == light || floats(id) && floats(light)
}

/// Moves the heavy fluid at `from` to under the light one at `to`, if that is light too. Returns whether it did.
fn lower(tick: Tick, grid: &mut Grid, [light, heavy]: [Id; 2], from: CellPos, to: CellPos) -> bool {
    let (sinking, rising) = (grid.get(from), grid.get(to.offset(0, 1)));
    let is_air = light == tick.tables.air && tick.tables.is_liquid(heavy);
    let lid = grid.get(to);
    // A skin of powder is lifted into the fluid over it.
    let is_skin = lid.id < heavy && light >= tick.tables.first_powder;
    let is_light = |id: Id| is_like(id, [light, heavy], tick.tables);
    if sinking.id != heavy || !is_light(rising.id) || !is_light(lid.id) && !is_skin || is_air {
        return false;
    }
    // A nearly empty cell would lift more than it lowers, and so drive a wave for ever.
    let weight = |grain: Grain| u64::from(grain.fill) * u64::from(tick.tables[grain.id].density);
    if tick.tables.is_liquid(light) && weight(sinking) <= weight(rising) {
        return false;
    }
    // A shelf of liquid would grow out from a steep boundary, faster than it sinks.
    let under = grid.peek(to.offset(0, 2)).0;
    if tick.tables.is_liquid(heavy) && is_light(under) {
        return false;
    }
    let fluidity = tick.tables[light].fluidity.min(tick.tables[heavy].fluidity);
    let moves = fluidity.hit(tick.dice(Purpose::Viscosity).fork(1).roll(from));
    if moves {
        grid.set(from, if is_skin { lid } else { rising });
        if is_skin {
            grid.set(to, rising);
        }
        grid.set(to.offset(0, 1), sinking);
    } else {
        grid.touch(from);
    }
    moves
}
