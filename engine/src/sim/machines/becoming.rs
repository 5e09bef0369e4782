//! A machine that turns into another as it gains or loses power.

use super::site::Site;
use crate::{
    base::geometry::CellPos,
    grid::grain::Grain,
    materials::tables::{Id, Tables},
};

/// What conducts before and after keeps its sparks and its setting.
pub(super) fn turned(grain: Grain, id: Id, tables: &Tables) -> Grain {
    if tables.is_solid(id)
        && tables[id].conduction == tables[grain.id].conduction
        && tables[id].source == tables[grain.id].source
    {
        return Grain { id, ..grain };
    }
    let new = grain.turned_into(tables, id, grain.state.shade().into());
    if tables[id].verbs.faces { Grain { setting: grain.setting, ..new } } else { new }
}

pub(super) fn run(pos: CellPos, site: &mut Site) {
    let becoming = site.tables[site.id(pos)].verbs.becoming;
    if becoming.powered.or(becoming.unpowered).is_some() {
        let grain = site.grid.get(pos);
        if let Some(id) =
            if grain.timer > 0 { becoming.powered } else { becoming.unpowered }.filter(|&id| id != grain.id)
        {
            site.set(pos, turned(grain, id, site.tables));
        }
    }
}
