//! A portal that has power takes the loose matter that touches it, which comes out at the front of those on its channel
//! that have none.

use super::super::site::Site;
use crate::{
    base::{chance::Purpose, geometry::CellPos},
    grid::grain::Grain,
};

pub(super) fn run(entrances: &[(CellPos, Grain)], site: &mut Site) {
    let (tables, mut waiting) = (site.tables, Vec::new());
    for &(pos, grain) in entrances {
        let touching = pos
            .sides()
            .into_iter()
            .filter(|&near| site.id(near) != tables.air && !tables.is_solid(site.id(near)));
        waiting.extend(touching.map(|near| (near, grain)));
    }
    if waiting.is_empty() {
        return;
    }
    let all = site.all_of(waiting.iter().map(|it| it.1.id).collect());
    let exits = all
        .into_iter()
        .filter(|it| it.1.timer == 0)
        .map(|(pos, grain)| (grain.setting.facing().from(pos, 1), grain));
    let mut exits: Vec<_> = exits.filter(|it| site.id(it.0) == tables.air).collect();
    // Those that have not yet been reached by their own sparks are no exits.
    exits.retain(|exit| !entrances.iter().any(|it| it.0.distance_squared(exit.0) <= 8));
    exits.sort_by_key(|it| site.roll(Purpose::Works, it.0));
    for (from, grain) in waiting {
        let fits =
            |it: &(CellPos, Grain)| (it.1.id, it.1.setting.number()) == (grain.id, grain.setting.number());
        if let Some(index) = exits.iter().rposition(fits).filter(|_| site.id(from) != tables.air) {
            site.swap(from, exits.swap_remove(index).0);
        }
    }
}
