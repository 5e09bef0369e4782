//! A piston puts out an arm while it has power, and draws it back after. The arm pushes bodies, and lines of cells that
//! have room at their end and no fixed solid in them.

use super::super::site::Site;
use crate::{
    base::geometry::CellPos,
    grid::grain::Grain,
    materials::{
        Dial, Facing,
        setting::Setting,
        tables::{Id, WALL},
    },
    sim::tuning::machines::{LONGEST_PUSH, PISTON_EVERY, SHOVE_SPEED},
};

/// The cells that must move on for `first` to be free, unless they cannot.
fn line(first: CellPos, way: Facing, site: &mut Site) -> Option<i32> {
    for cells in 0..=LONGEST_PUSH {
        let (pos, id) = (way.from(first, cells), site.id(way.from(first, cells)));
        if site.tables.is_open(id) {
            return Some(cells);
        }
        if site.bodies.carry(pos, way.step(), SHOVE_SPEED)
            || id == WALL
            || site.tables.sets.fixed.contains(id)
        {
            return None;
        }
    }
    None
}

pub(super) fn run(pos: CellPos, grain: Grain, arm: Id, site: &mut Site) {
    let (way, tables) = (grain.setting.facing(), site.tables);
    let own = Grain { setting: Setting::new(way, 0), ..Grain::new(tables, arm, 8) };
    let is_arm = |pos, site: &mut Site| site.id(pos) == arm && site.grid.get(pos).setting == own.setting;
    if grain.timer == 0 && !is_arm(way.from(pos, 1), site) || !tables.is_solid(arm) {
        return;
    }
    let cells = site.part(pos);
    // The first cell past the arm in each row, with the arm's length.
    let mut tips = Vec::new();
    for &(pos, _) in &cells {
        if site.id(way.from(pos, 1)) != grain.id {
            let length =
                (1..=Dial::MAX.into()).take_while(|&cells| is_arm(way.from(pos, cells), site)).count() as i32;
            tips.push((way.from(pos, length + 1), length));
        }
    }
    site.stir(pos);
    let (stroke, is_due) = (grain.setting.number().into(), site.is_due(PISTON_EVERY, 0));
    let wanted = if cells.iter().any(|it| it.1.timer > 0) { stroke } else { 0 };
    // A row that is against the piston's own wire or mount stays out of it.
    tips.retain(|&(tip, length)| {
        length > 0 || site.bodies.has_cell(tip) || {
            let traits = &tables[site.id(tip)];
            site.id(tip) != WALL && !tables.sets.fixed.contains(site.id(tip)) && traits.pulse == 0
        }
    });
    let lines: Vec<_> =
        tips.iter().filter(|it| it.1 < wanted).map(|&(tip, _)| (tip, line(tip, way, site))).collect();
    if is_due && lines.iter().all(|it| it.1.is_some()) {
        for (tip, count) in lines.into_iter().filter_map(|(tip, count)| Some((tip, count?))) {
            site.empty(way.from(tip, count));
            (0..count).rev().for_each(|cells| site.swap(way.from(tip, cells), way.from(tip, cells + 1)));
            site.set(tip, own);
        }
    }
    for &(tip, _) in tips.iter().filter(|it| is_due && it.1 > wanted) {
        site.set(way.from(tip, -1), Grain::air(tables));
    }
}
