//! A conveyor carries the loose matter and the bodies that lie on it.

use super::super::site::Site;
use crate::{
    base::geometry::CellPos,
    materials::Facing,
    sim::tuning::machines::{BELT_EVERY, SHOVE_SPEED, TALLEST_LOAD},
};

pub(super) fn run(mut belts: Vec<(CellPos, Facing)>, site: &mut Site) {
    // From the far end, so that each load has room to move into.
    belts.sort_unstable_by_key(|&(pos, way)| (-pos.x * way.step().0, pos.y));
    for (pos, way) in belts {
        if site.bodies.carry(pos.offset(0, -1), way.step(), SHOVE_SPEED) || !site.is_due(BELT_EVERY, 0) {
            continue;
        }
        for from in (1..=TALLEST_LOAD).map(|up| pos.offset(0, -up)) {
            let (grain, to) = (site.grid.get(from), way.from(from, 1));
            if !site.tables.is_loose(grain.id) && !grain.state.is_rubble() {
                break;
            }
            if site.id(to) < grain.id.min(site.tables.first_powder) {
                site.swap(from, to);
            }
        }
    }
}
