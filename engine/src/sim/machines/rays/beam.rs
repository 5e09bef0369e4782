//! A beam passes what is sheer, turns at mirrors, and warms or cools the first other cell.

use super::super::site::{Site, Streak};
use crate::{
    base::geometry::CellPos,
    grid::grain::Grain,
    materials::{
        Facing,
        tables::{WALL, warmer},
        verbs::{Conduction, Ray, Sense},
    },
};

/// A sensor stays on for this many ticks after a beam has left it.
const AFTERGLOW: u8 = 3;

/// A slanted mirror reflects as one would expect. A flat one sends the beam the way that it faces, or else back.
fn turn(pos: CellPos, way: Facing, site: &mut Site) -> Facing {
    let mut is_mirror = |side: Facing, across: i32, along: i32| {
        site.tables[site.id(way.from(side.from(pos, across), along))].verbs.is_mirror
    };
    let slanted = [1, 3].map(|turns| way.turned(turns)).into_iter().find(|&side| {
        !is_mirror(side, 1, 0)
            && !is_mirror(side, 1, -1)
            && (is_mirror(side, -1, -1) || is_mirror(side, 1, 1) && !is_mirror(side, -1, 1))
    });
    slanted
        .or(Some(site.grid.get(pos).setting.facing()).filter(|&facing| facing != way))
        .unwrap_or(way.turned(2))
}

pub(super) fn run(from: CellPos, grain: Grain, ray: Ray, site: &mut Site) {
    let (tables, mut way) = (site.tables, grain.setting.facing());
    let (mut start, mut pos, mut is_inside) = (way.from(from, 1), from, false);
    let draw = |ends, site: &mut Site| {
        site.notes.streaks.push(Streak {
            ends,
            colour: tables[grain.id].shades[0],
            opacity: 220,
            until: site.tick.number + 1,
        });
    };
    for _ in 0..ray.length {
        pos = way.from(pos, 1);
        let id = site.id(pos);
        if tables[id].verbs.is_mirror && !is_inside {
            draw([std::mem::replace(&mut start, pos), pos], site);
            way = turn(pos, way, site);
        }
        is_inside = tables[id].verbs.is_mirror;
        if is_inside || tables.is_sheer(id) {
            continue;
        }
        let target = site.grid.get(pos);
        if tables[id].conduction == Some(Conduction::Sensor(Sense::Light)) {
            site.set_quietly(pos, Grain { memory: AFTERGLOW, ..target });
        } else if id != WALL && id != grain.id && ray.heat != 0 {
            site.set(pos, target.with_heat(tables, warmer(target.temperature(tables), ray.heat)));
        }
        break;
    }
    draw([start, pos], site);
}
