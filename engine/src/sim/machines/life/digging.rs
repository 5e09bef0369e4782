//! Tunnels. A digger takes soil from in front of it to the surface, and firms the walls.

use super::super::site::Site;
use crate::{
    base::geometry::{AROUND, CellPos, CellRect},
    grid::grain::Grain,
    materials::verbs::Creature,
    sim::tuning::machines::DEEPEST_NEST,
};

/// So that tunnels stay narrow, no more of the cells around a new one are open.
const MOST_OPEN: usize = 2;
/// Soil is dropped up to this far to each side, where this many cells above it are open.
const SCATTER: u64 = 8;
const HEADROOM: i32 = 6;
/// Only shafts go through this much of the top. One try in so many starts a new one.
const SHALLOWEST: i32 = 8;
const NEW_SHAFT: u64 = 40;
/// Tunnels keep this far from what stands on the soil, so that it does not fall.
const CLEARANCE: i32 = 3;

fn is_soil(pos: CellPos, kind: &Creature, site: &mut Site) -> bool {
    kind.digs.contains(site.id(pos)) && site.id(pos) >= site.tables.first_powder && !site.bodies.has_cell(pos)
}

/// It is reached through soil and tunnels alone.
fn spoil_heap(from: CellPos, kind: &Creature, roll: u64, site: &mut Site) -> Option<CellPos> {
    let (tables, aside, mut open) = (site.tables, (roll % (2 * SCATTER + 1)) as i32 - SCATTER as i32, 0);
    let across = (0..aside.abs()).map(|step| from.offset(step * aside.signum(), 0));
    for pos in across.chain((0..DEEPEST_NEST).map(|up| from.offset(aside, -up))) {
        let id = site.id(pos);
        open = if id == tables.air && pos.x == from.x + aside { open + 1 } else { 0 };
        if open == HEADROOM {
            return Some(pos.offset(0, HEADROOM - 1)).filter(|_| aside.abs() > 2);
        }
        if !(tables.is_open(id) || kind.digs.contains(id) || tables.sets.weak.contains(id)) {
            break;
        }
    }
    None
}

/// From the cell beside `pos`. Returns whether that is now empty.
pub(super) fn dig(from: CellPos, pos: CellPos, kind: &Creature, roll: u64, site: &mut Site) -> bool {
    let (tables, around) = (site.tables, AROUND.map(|(dx, dy)| pos.offset(dx, dy)));
    if !is_soil(pos, kind, site) || around.into_iter().filter(|&near| site.is_open(near)).count() > MOST_OPEN
    {
        return false;
    }
    let Some(heap) = spoil_heap(pos, kind, roll, site) else { return false };
    let is_shaft = pos.y > from.y
        && ([-1, 1].into_iter().all(|dx| !site.is_open(from.offset(dx, 0)))
            || (roll >> 32).is_multiple_of(NEW_SHAFT));
    let bears = |id| tables.is_solid(id) && !kind.digs.contains(id) && !tables.sets.weak.contains(id);
    if !is_shaft && pos.y - heap.y < SHALLOWEST
        || CellRect::new(pos, 1, 1).grown(CLEARANCE).cells().any(|near| bears(site.id(near)))
    {
        return false;
    }
    let soil = site.grid.get(pos);
    site.set(heap, if tables.is_solid(soil.id) { soil.broken(tables, roll) } else { soil });
    site.set(pos, Grain::air(tables));
    for (near, lining) in around.into_iter().filter_map(|near| Some((near, kind.lining?))) {
        if is_soil(near, kind, site) && !tables.is_solid(site.id(near)) {
            let wall = site.grid.get(near);
            site.set(near, wall.turned_into(tables, lining, wall.state.shade().into()));
        }
    }
    true
}
