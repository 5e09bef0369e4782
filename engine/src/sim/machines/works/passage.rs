//! Filters and valves. Matter goes straight through to an empty cell on the far side, and never against its weight, so
//! none can go round for ever.

use super::super::site::Site;
use crate::{
    base::geometry::CellPos,
    materials::{Facing, verbs::Passage},
    sim::tuning::machines::THICKEST_FILTER,
};

/// A cell lets matter through once in this many ticks.
const EVERY: u64 = 2;

pub(super) fn run(pos: CellPos, facing: Facing, Passage { passes, is_one_way }: Passage, site: &mut Site) {
    let (tables, has_power) = (site.tables, site.grid.get(pos).timer > 0);
    for way in Facing::ALL.into_iter().filter(|&way| !is_one_way || way == facing) {
        let (from, id) = (way.from(pos, -1), site.id(way.from(pos, -1)));
        let may_go = match way {
            Facing::Up => id < tables.air,
            Facing::Down => id > tables.air,
            _ => (is_one_way || has_power) && id < tables.first_powder,
        };
        if !may_go || !passes.contains(id) || tables.is_solid(id) || id == tables.air {
            continue;
        }
        let is_free = |there| {
            there == tables.air || tables.is_open(there) && !tables.is_open(id) && way == Facing::Down
        };
        if let Some(to) = site.beyond(pos, way, THICKEST_FILTER).filter(|&to| is_free(site.id(to))) {
            site.stir(pos);
            if site.is_due(EVERY, (pos.x ^ pos.y) as u64) {
                site.swap(from, to);
            }
        }
    }
}
