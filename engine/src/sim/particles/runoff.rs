//! Powder and thick liquid run down a slope faster than the cell rules would take them.
//!
//! As cells, a slope carries only a few grains a tick, and fewer under liquid. The rest would back up into a tower.

use super::{
    Particle,
    rolling::{Roll, is_no_footing, is_sinking, sinks_in},
};
use crate::{
    base::{chance::Purpose, geometry::CellPos},
    grid::{grain::Grain, lease::Lease},
    materials::tables::Id,
    sim::{
        rules::{Runoff, motion::fall::distance},
        tick::Tick,
        tuning::{CELL, RUNOFF_DROP, RUNOFF_REACH, STREAM_GAP},
    },
};

/// How far a cliff may recede under its face.
const CLIFF_REACH: i32 = 8;

pub(super) fn run(note: Runoff, tick: Tick, grid: &mut Lease, launched: &mut Vec<Particle>) {
    match note {
        Runoff::Hit(pos) => launch_stream(pos, tick, grid, launched),
        Runoff::Shed(pos, side) => roll_to_the_foot(pos, side, tick, grid),
    }
}

/// It changes places with the liquid there, since a particle would leave a bubble.
fn roll_to_the_foot(pos: CellPos, side: i32, tick: Tick, grid: &mut Lease) {
    let (tables, mut roller) = (tick.tables, Particle::new(pos, [0, 0], grid.get(pos)));
    let (own, liquid) = (roller.grain.id, grid.plain(pos.offset(side, 0)).id);
    if !(tables.is_powder(own) && tables.is_liquid(liquid)) {
        return;
    }
    roller.tumble(Roll::LONG, side > 0, tick, |pos| {
        is_no_footing(pos, own, grid, tables) || is_sinking(pos, own, grid, tables)
    });
    let there = grid.get(roller.pos);
    // A clump in open water has no cliff under it, and sinks whole.
    let mut has_cliff = |down: i32| {
        (0..CLIFF_REACH).any(|back| grid.plain(pos.offset(-side * back, down)).id >= tables.first_powder)
    };
    if there.id == liquid && (1..roller.pos.y - pos.y).step_by(4).all(&mut has_cliff) {
        grid.set(roller.pos, roller.grain);
        grid.set(pos, there);
    }
}

/// If anything is in free fall over `hit`, turns the whole front of its stream into particles.
fn launch_stream(hit: CellPos, tick: Tick, grid: &mut Lease, launched: &mut Vec<Particle>) {
    let own = grid.plain(hit).id;
    if !(tick.tables.is_loose(own) && [-1, 1].into_iter().any(|side| falls_away(hit, side, own, tick, grid)))
    {
        return;
    }
    let mut speed = 0;
    front(hit, tick, grid, |_, _, grain| speed = distance(grain.state.motion(), tick.max_fall).max(speed));
    if speed <= 1 {
        return;
    }
    let mut launch = |foot: CellPos, grid: &mut Lease| {
        let before = launched.len();
        front(foot, tick, grid, |grid, pos, _| {
            // Where it is in its cell decides the way that it rolls.
            let within = [tick.dice(Purpose::Splash).fork(2).roll(pos) as u8, 128];
            launched
                .push(Particle { within, ..Particle::new(pos, [0, i32::from(speed) * CELL], grid.get(pos)) });
            grid.set(pos, Grain::air(tick.tables));
        });
        launched.len() > before
    };
    launch(hit, grid);
    for side in if tick.starts_left() { [-1, 1] } else { [1, -1] } {
        let (mut last, mut empty) = (hit, 0);
        while empty < STREAM_GAP
            && (last.x - hit.x).abs() < RUNOFF_REACH
            && let Some(foot) = foot(last.offset(side, 0), tick, grid)
        {
            (last, empty) = (foot, if launch(foot, grid) { 0 } else { empty + 1 });
        }
    }
}

/// Whether the heap under `top` has a stretch of one clear fluid beside it, with no wall between.
fn falls_away(top: CellPos, side: i32, own: Id, tick: Tick, grid: &mut Lease) -> bool {
    let mut id = |out: i32| grid.plain(top.offset(side * out, RUNOFF_DROP)).id;
    let (tables, fluid) = (tick.tables, id(2 * RUNOFF_DROP));
    let is_alike = |id: Id| id == fluid || tables.is_open(id);
    (tables.is_open(fluid) || sinks_in(own, fluid, tables))
        && (RUNOFF_DROP + 1..2 * RUNOFF_DROP).all(|out| is_alike(id(out)))
        && !(1..=RUNOFF_DROP).any(|out| tables.is_solid(id(out)))
        && !(1..=RUNOFF_DROP).any(|down| tables.is_solid(grid.plain(top.offset(0, down)).id))
}

/// The cell near `pos` in its column that stands on matter at rest.
fn foot(pos: CellPos, tick: Tick, grid: &mut Lease) -> Option<CellPos> {
    let mut is_firm = |down: i32| {
        let grain = grid.plain(pos.offset(0, down));
        !tick.tables.is_open(grain.id) && (grain.state.is_still() || tick.tables.is_solid(grain.id))
    };
    let reach = 1..=2 * i32::from(tick.max_fall);
    let down = if is_firm(0) {
        reach.map(|up| -up).find(|&down| !is_firm(down))
    } else {
        reach.map(|down| down - 1).find(|&down| is_firm(down + 1))
    };
    Some(pos.offset(0, down?))
}

/// Visits the loose matter that would reach `foot` within two ticks, and the powder that creeps ahead of it.
fn front(foot: CellPos, tick: Tick, grid: &mut Lease, mut visit: impl FnMut(&mut Lease, CellPos, Grain)) {
    let mut rows = 2 * tick.max_fall;
    for pos in (0..RUNOFF_REACH).map(|up| foot.offset(0, -up)) {
        let grain = grid.plain(pos);
        if rows == 0 || tick.tables.is_solid(grain.id) {
            break;
        }
        // Liquid that creeps is the face of a body, which flows by itself.
        let is_coming = tick.tables.is_powder(grain.id) && !grain.state.is_still()
            || tick.tables.is_loose(grain.id) && grain.is_falling();
        rows -= u8::from(!is_coming || grain.is_falling());
        if is_coming {
            visit(grid, pos, grain);
        }
    }
}
