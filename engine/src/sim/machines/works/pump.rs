//! A pump takes matter at its back and sides, and throws it from its front, or from the end of the pipe that is full there.

use std::collections::VecDeque;

use super::super::site::Site;
use crate::{
    base::{chance::Purpose, geometry::CellPos},
    grid::grain::Grain,
    materials::{Facing, tables::IdSet},
    sim::{
        particle::Particle,
        tuning::{
            CELL,
            machines::{LONGEST_PIPE, PUMP_EVERY, THICKEST},
        },
    },
};

/// The first open cell straight ahead, or else the nearest through what is pumped; and the way into it.
fn outlet(front: CellPos, way: Facing, matter: IdSet, site: &mut Site) -> Option<(CellPos, Facing)> {
    let tables = site.tables;
    let is_filled = |id| matter.contains(id) && tables.is_loose(id);
    let ahead = (0..THICKEST).map(|cells| way.from(front, cells)).find(|&pos| !is_filled(site.id(pos)));
    if let Some(pos) = ahead.filter(|&pos| site.is_open(pos)) {
        return Some((pos, way));
    }
    let (mut next, mut seen) = (VecDeque::from([(front, way)]), ahash::AHashSet::from_iter([front]));
    while let Some((pos, way)) = next.pop_front().filter(|_| seen.len() < LONGEST_PIPE) {
        if site.is_open(pos) {
            return Some((pos, way));
        }
        if is_filled(site.id(pos)) {
            next.extend(
                [0, 1, 3]
                    .map(|turns| (way.turned(turns).from(pos, 1), way.turned(turns)))
                    .into_iter()
                    .filter(|it| seen.insert(it.0)),
            );
        }
    }
    None
}

pub(super) fn run(pos: CellPos, grain: Grain, matter: IdSet, speed: f32, site: &mut Site) {
    let (tables, facing) = (site.tables, grain.setting.facing());
    if !site.is_due(PUMP_EVERY, (pos.x + pos.y) as u64) {
        return;
    }
    let is_taken = |id| matter.contains(id) && id != tables.air && !tables.is_solid(id);
    let intake = [2, 1, 3]
        .map(|turns| facing.turned(turns).from(pos, 1))
        .into_iter()
        .find(|&near| is_taken(site.id(near)));
    let Some((from, front)) = intake.and_then(|from| Some((from, site.beyond(pos, facing, THICKEST)?)))
    else {
        return;
    };
    let Some((to, way)) = outlet(front, facing, matter, site).filter(|it| it.0 != from) else { return };
    let (load, spread) = (site.grid.get(from), (site.roll(Purpose::Works, pos) % 129) as i32 - 64);
    if tables.is_open(load.id) {
        return site.swap(from, to);
    }
    let ((dx, dy), speed) = (way.step(), (speed * CELL as f32) as i32);
    site.set(from, Grain::air(tables));
    site.particles.push(Particle::new(
        to,
        [dx * speed + dy * spread * speed / 512, dy * speed + dx * spread * speed / 512],
        load,
    ));
}
