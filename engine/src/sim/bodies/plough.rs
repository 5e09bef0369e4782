//! A fast body digs into soft ground, which would otherwise stop it dead.

use super::{
    body::{Body, density},
    debris::{launch, scatter},
    desk::Desk,
    index::Index,
    patch::Owner,
    review::may_hold,
    shift::Site,
    vector::Vector,
};
use crate::{
    base::{
        chance::Purpose,
        geometry::{CellPos, CellRect, side_steps},
    },
    grid::{Grid, grain::Grain},
    materials::tables::Tables,
    sim::tuning::{PLOUGH_DRAG, PLOUGH_SPEED},
};

/// The cells that `plough` may touch.
pub(super) fn path(body: &Body, bounds: CellRect) -> CellRect {
    let ahead = body.velocity.cell();
    bounds.union(bounds.offset(ahead.x, ahead.y)).grown(2)
}

/// Whether there is soft ground in `path`.
pub(super) fn has_soft(path: CellRect, grid: &Grid, index: &Index, tables: &Tables) -> bool {
    let sets = &tables.sets;
    may_hold(path, sets.powders | sets.weak | sets.movable, grid)
        && Desk::with(|Desk { patch, .. }| {
            patch.look(path, grid, index, tables);
            (0..patch.spots.len()).any(|at| patch.is_soft(at, tables) && patch.is_firm(at, tables))
        })
}

/// A fast body throws aside the soft ground in its way, a layer at a time, and is slowed by it.
pub(super) fn plough(body: &mut Body, site: &mut Site) {
    let (tables, dice, patch) = (site.tick.tables, site.tick.dice(Purpose::Body), &mut *site.patch);
    let (speed, cells) = (body.velocity.length(), body.placed().collect::<Vec<_>>());
    let along = body.velocity * (1.0 / speed);
    for distance in 1..=speed as i32 + 1 {
        let ahead = (along * f64::from(distance)).cell();
        let layer = cells.iter().map(|pos| pos.offset(ahead.x, ahead.y));
        let is_wall = |at: usize| patch.is_ground(at, tables);
        let mut soft: Vec<_> = layer.clone().filter(|&pos| patch.is_soft(patch.index(pos), tables)).collect();
        soft.retain(|&pos| patch.is_firm(patch.index(pos), tables));
        let mass: f64 = soft.iter().map(|&pos| density(patch.id(patch.index(pos)), tables)).sum();
        let kept = body.mass.total / (body.mass.total + PLOUGH_DRAG * mass);
        if body.velocity.length() * kept < PLOUGH_SPEED || layer.clone().any(|pos| is_wall(patch.index(pos)))
        {
            return;
        }
        body.velocity = body.velocity * kept;
        for pos in soft {
            let (at, roll) = (patch.index(pos), scatter(dice.roll(pos)));
            let side = along.across() * along.cross(Vector::from(pos) - body.centre()).signum();
            let throw = (side * (0.35 + 0.2 * roll.x) + Vector::new(0.0, -0.35 + 0.2 * roll.y))
                * body.velocity.length();
            // It starts at the body's side, as far out as it can get without passing a wall.
            let mut way = (1..=body.mass.radius as i32 + 1)
                .map(|step| (Vector::from(pos) + side * f64::from(step)).cell());
            let is_clear = |pos: &CellPos| {
                patch.rect().contains(*pos)
                    && (!tables.is_solid(patch.id(patch.index(*pos)))
                        || patch.is_soft(patch.index(*pos), tables))
            };
            let mut start =
                side_steps(pos, way.next_back().unwrap_or(pos)).take_while(is_clear).last().unwrap_or(pos);
            while patch.is_soft(patch.index(start), tables) && is_clear(&start.offset(0, -1)) {
                start = start.offset(0, -1);
            }
            launch(site.launched, start, throw, patch.grain(at));
            patch.set(at, Grain::air(tables), Owner::Nobody);
        }
    }
}
