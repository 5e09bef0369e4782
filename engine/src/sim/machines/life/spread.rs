//! Plants that spread from cell to cell. Each new cell has one less of reach than its parent, and generated ones have none.

use super::super::site::Site;
use crate::{
    base::{
        chance::{Dice, Purpose},
        geometry::{CellPos, CellRect},
    },
    grid::grain::Grain,
    materials::{
        tables::WALL,
        verbs::{Habit, Spreading},
    },
    sim::tuning::machines::{LIGHT_REACH, THICKEST_GROWTH},
};

const BURIED: i32 = 24;

/// The sky and whatever glows give light, and it gets through foliage.
fn is_lit(pos: CellPos, site: &mut Site) -> bool {
    let tables = site.tables;
    let mut above = (1..=LIGHT_REACH).map(|up| site.id(pos.offset(0, -up)));
    above
        .find(|&id| tables[id].glow > 0 || !tables.is_sheer(id) && !tables.sets.weak.contains(id))
        .is_none_or(|id| id == WALL || tables[id].glow > 0)
}

fn steps(pos: CellPos, habit: Habit, site: &Site) -> &'static [(i32, i32)] {
    // A strand bends at places that never change, and at most once in four rows.
    let bend = || Dice::new(site.tick.seed, 0, Purpose::Life).roll(pos) % 4 + 4 * (pos.y & 3 != 0) as u64;
    match habit {
        Habit::Over => {
            &[(-1, 0), (1, 0), (-1, 1), (1, 1), (-1, -1), (1, -1), (-1, 2), (1, 2), (-1, -2), (1, -2)]
        }
        Habit::Around => &crate::base::geometry::AROUND,
        Habit::Out => &[(0, -1), (-1, 0), (1, 0)],
        Habit::Up => [&[(-1, -1)], &[(1, -1)]].get(bend() as usize).map_or(&[(0, -1)], |it| *it),
        Habit::Down => [&[(-1, 1)], &[(1, 1)]].get(bend() as usize).map_or(&[(0, 1)], |it| *it),
    }
}

fn may_take(to: CellPos, grain: Grain, kind: &Spreading, site: &mut Site) -> bool {
    let (tables, there) = (site.tables, site.id(to));
    if !kind.into.contains(there) || there == grain.id {
        return false;
    }
    let mut own_within = |reach: i32| {
        CellRect::new(to, 1, 1).grown(reach).cells().filter(|&near| site.id(near) == grain.id).count()
    };
    let fits = match kind.habit {
        // Not over a heap that has buried it, or it would grow in stripes.
        Habit::Over => {
            (2..BURIED).all(|down| site.id(to.offset(0, down)) != grain.id)
                && kind.bed.contains(site.id(to.offset(0, 1)))
                && !site.grid.get(to.offset(0, 1)).is_falling()
        }
        Habit::Around => {
            to.sides().into_iter().any(|near| kind.bed.contains(site.id(near)) && site.id(near) != grain.id)
        }
        Habit::Out => {
            own_within(2) <= THICKEST_GROWTH
                && to.sides().into_iter().filter(|&near| site.id(near) == grain.id).count() == 1
        }
        _ => own_within(2) <= THICKEST_GROWTH,
    };
    // It stays under the surface.
    fits && (!tables.is_liquid(there) || (1..=3).all(|up| !site.is_open(to.offset(0, -up))))
        && (!kind.needs_light || is_lit(to, site))
}

/// Whether no wall is in the way of a step of one cell across, going up or down either first or last.
fn has_way(from: CellPos, to: CellPos, site: &mut Site) -> bool {
    let own = site.id(from);
    [from.x, to.x].into_iter().any(|x| {
        let mut way = CellRect::between((x, from.y), (x, to.y)).cells().map(|pos| site.grid.peek(pos).0);
        way.all(|id| id == own || !site.tables.is_solid(id))
    })
}

pub(super) fn run(pos: CellPos, grain: Grain, kind: &Spreading, site: &mut Site) {
    let roll = site.roll(Purpose::Life, pos);
    let is_stirred = site.grid.locate(pos).is_some_and(|slot| site.notes.stirred.last() == Some(&slot));
    if grain.timer <= 1
        || is_stirred && !kind.odds.hit(roll)
        || grain.state.is_rubble()
        || site.bodies.has_cell(pos)
    {
        return;
    }
    let steps = steps(pos, kind.habit, site);
    let targets = steps.iter().cycle().skip((roll >> 16) as u8 as usize % steps.len()).take(steps.len());
    let Some(to) = targets
        .map(|&(dx, dy)| pos.offset(dx, dy))
        .find(|&to| may_take(to, grain, kind, site) && has_way(pos, to, site))
    else {
        return;
    };
    site.stir(pos);
    if kind.odds.hit(roll) {
        let (new, timer) = (
            site.grid.get(to).turned_into(site.tables, grain.id, roll >> 24),
            grain.timer - u8::from(grain.timer < u8::MAX),
        );
        site.set(to, Grain { timer, ..new });
    }
}
