//! A door that has power leaves the grid, all but its frame: the cells that touch a wire or a battery. It comes back once
//! the frame has no power, pushes loose matter out of the doorway, and waits for solids.

use std::collections::{BTreeMap, VecDeque};

use super::super::{doors::Door, site::Site};
use crate::{
    base::geometry::{AROUND, CellPos},
    grid::grain::Grain,
    materials::tables::Id,
    sim::particle::Particle,
};

fn is_frame(pos: CellPos, id: Id, site: &mut Site) -> bool {
    let mut around = AROUND.into_iter().map(|(dx, dy)| site.grid.peek(pos.offset(dx, dy)).0);
    let tables = site.tables;
    around.any(|other| {
        other != id
            && tables.is_solid(other)
            && (tables[other].conduction.is_some() || tables[other].pulse > 0)
    })
}

pub(super) fn open(pos: CellPos, grain: Grain, site: &mut Site) {
    if is_frame(pos, grain.id, site) || site.bodies.has_cell(pos) {
        return;
    }
    let (frame, mut cells): (Vec<_>, Vec<_>) =
        site.part(pos).into_iter().partition(|it| is_frame(it.0, grain.id, site));
    // With no frame, as after a spark by hand, the cell that has power stays.
    let frame = if frame.is_empty() { cells.drain(..cells.len().min(1)).collect() } else { frame };
    for (pos, grain) in &mut cells {
        *grain = Grain { timer: 0, ..grain.stopped() };
        site.set(*pos, Grain::air(site.tables));
    }
    site.doors.0.extend(
        (!cells.is_empty()).then(|| Door { frame: frame.into_iter().map(|it| it.0).collect(), cells }),
    );
}

pub(in super::super) fn close(site: &mut Site) {
    let mut doors = std::mem::take(&mut site.doors.0);
    doors.retain_mut(|door| {
        let holds = |&pos: &CellPos| {
            site.grid.is_frozen(pos)
                || site.tables[site.id(pos)].verbs.work.is_some() && site.grid.get(pos).timer > 0
        };
        if !door.frame.iter().any(holds) {
            shut(door, site);
        }
        !door.cells.is_empty()
    });
    site.doors.0 = doors;
}

fn shut(door: &mut Door, site: &mut Site) {
    let exits = exits(door, site);
    door.cells.retain(|&(pos, grain)| {
        let (there, exit) = (site.grid.get(pos), exits.get(&pos).copied().flatten());
        if there.id != site.tables.air {
            let Some(exit) = exit else { return true };
            site.particles.push(Particle::new(exit, [0, 0], there));
        }
        site.set(pos, grain);
        false
    });
}

/// For each cell of the doorway that is not solid, the nearest place outside it that matter can get to.
fn exits(door: &Door, site: &mut Site) -> BTreeMap<CellPos, Option<CellPos>> {
    let mut is_free = |pos| !site.tables.is_solid(site.id(pos));
    let mut exits: BTreeMap<_, _> =
        door.cells.iter().map(|it| it.0).filter(|&pos| is_free(pos)).map(|pos| (pos, None)).collect();
    let outside =
        exits.keys().flat_map(|pos| pos.sides()).filter(|&near| !exits.contains_key(&near) && is_free(near));
    let mut next: VecDeque<_> = outside.map(|exit| (exit, exit)).collect();
    while let Some((pos, exit)) = next.pop_front() {
        for near in pos.sides() {
            if let Some(own @ None) = exits.get_mut(&near) {
                *own = Some(exit);
                next.push_back((near, exit));
            }
        }
    }
    exits
}
