//! A heap of floating powder has little to stand on, and spreads into a raft.
//!
//! Its top grains run through air down slopes that are gentler than those they would slide on ashore.

use super::{
    stack::{Load, Place},
    survey::{Surveys, cell},
};
use crate::{
    base::{chance::Purpose, geometry::CellPos, simd::dispatch},
    grid::{Grid, SlotId, dirty::DirtyRect, grain::Grain, present::occurring},
    materials::tables::{IdSet, Tables},
    sim::{
        particle::Particle,
        tick::Tick,
        tuning::{BUBBLE, CELL, DEEPEST_COVER, RAFT_SLOPE, STREAM_EDGE},
    },
};

/// A column sheds one more grain in a tick for this many cells of its height: the second number at a cliff.
const SHEDDING: [i32; 2] = [8, 2];
/// The most cells that a grain runs in a tick.
const LONGEST_RUN: usize = 48;

/// Whether some powder in the set floats on some liquid in it.
pub(super) fn may_float(present: IdSet, tables: &Tables) -> bool {
    let heaviest = (present & tables.sets.liquids).iter().last();
    heaviest.is_some_and(|liquid| {
        (present & tables.sets.floaters).iter().any(|id| tables[id].floats_on <= liquid)
    })
}

/// The same for what is truly in these chunks, where more than time depends on the answer.
pub(super) fn floats_in(slots: impl Iterator<Item = SlotId> + Clone, tick: Tick, grid: &mut Grid) -> bool {
    let (tables, mut listed, mut found) = (tick.tables, IdSet::default(), IdSet::default());
    slots.clone().for_each(|slot| listed = listed | grid[slot].chunk.get_mut().cells.present);
    may_float(listed, tables)
        && slots.into_iter().any(|slot| {
            let cells = &grid[slot].chunk.get_mut().cells;
            let wanted = (cells.present & (tables.sets.liquids | tables.sets.floaters)) - found;
            found = found | dispatch!(tick.level, simd => occurring(simd, &cells.planes.0, wanted));
            may_float(found, tables)
        })
}

/// Keeps awake the chunks by a raft that the flow has just changed, since a heap may now have somewhere to go.
pub(super) fn look_again(surveys: &Surveys, tick: Tick, grid: &mut Grid) {
    for index in 0..grid.awake.len() {
        let slot = grid.awake[index].1;
        if surveys.is_outdated(slot, tick, grid)
            && floats_in(grid[slot].around.into_iter().flatten(), tick, grid)
        {
            grid.wake(slot, DirtyRect { rows: 1, columns: 1 });
        }
    }
}

pub(super) fn spread(loads: &[Load], tick: Tick, grid: &mut Grid) {
    let (tables, dice) = (tick.tables, tick.dice(Purpose::Current).fork(4));
    let starts_left = tick.starts_left();
    let in_turn =
        (0..loads.len()).map(|index| &loads[if starts_left { index } else { loads.len() - 1 - index }]);
    for load in in_turn.filter(|load| load.place == Place::Afloat && load.run.top - load.waterline > 1) {
        let crown = crown(load, grid, tables);
        let (top, height) = (cell(load.x, crown - 1), crown - load.waterline);
        let is_pelted = (0..=3)
            .map(|up| grid.get(top.offset(0, -up)))
            .any(|it| tables.is_loose(it.id) && it.is_falling());
        let mut is_air = |dx, dy| grid.peek(top.offset(dx, dy)).0 == tables.air;
        let is_cliff = [-1, 1].into_iter().any(|side| (0..=3).all(|down| is_air(side, down)));
        // The top of a taller heap might be changed with no liquid awake, so it only sheds what would slide anyway.
        let is_free = is_air(0, -1) && (height < DEEPEST_COVER || is_cliff);
        if !is_pelted && !is_free {
            continue;
        }
        let most = if is_pelted { i32::from(tick.max_fall) / 2 } else { 0 }
            .max(height / SHEDDING[usize::from(is_cliff)])
            .min(height - 2);
        for from in (0..=most).map(|down| top.offset(0, down)) {
            let (grain, first) = (grid.get(from), if dice.roll(from) & 1 == 0 { -1 } else { 1 });
            let mut run = |side: i32| {
                // What lands on a heap pushes its top row outwards.
                let row =
                    (1..=if is_pelted { STREAM_EDGE } else { 0 }).map(|step| from.offset(side * step, 0));
                let edge = row.take_while(|&pos| grid.peek(pos).0 == grain.id).last().unwrap_or(from);
                run_down(edge, side, grid, tables)
            };
            let sheds = grain.id == load.run.id || is_cliff && tables.is_liquid(grain.id);
            let Some(to) = sheds.then(|| run(first).or_else(|| run(-first))).flatten() else {
                break;
            };
            grid.set(to, grain.stopped());
            grid.set(from, Grain::air(tables));
        }
    }
}

/// Where a raft and its load are together denser than the liquid, the lowest grains that sink in that break through.
pub(super) fn let_through(loads: &[Load], tick: Tick, grid: &mut Grid, particles: &mut Vec<Particle>) {
    let tables = tick.tables;
    for load in loads.iter().filter(|load| load.place == Place::Afloat) {
        let under = cell(load.x, load.run.bottom - 1);
        let liquid = grid.peek(under).0;
        if !tables.is_powder(grid.peek(cell(load.x, load.run.top)).0) || !tables.is_liquid(liquid) {
            continue;
        }
        let column = (1..DEEPEST_COVER).map(|up| under.offset(0, -up)).map(|pos| (pos, grid.peek(pos).0));
        let column: Vec<_> = column.take_while(|it| tables.is_powder(it.1)).collect();
        let weight: u64 = column.iter().map(|it| u64::from(tables[it.1].density)).sum();
        if weight > column.len() as u64 * u64::from(tables[liquid].density) {
            for &(pos, _) in
                column.iter().filter(|it| liquid < tables[it.1].floats_on).take(tick.max_fall.into())
            {
                particles.push(Particle::new(under, [0, CELL], grid.get(pos)));
                grid.set(pos, Grain::air(tables));
            }
        }
    }
}

/// Where a load ends. In a heap that is sliding, that is past its pores and drops.
fn crown(load: &Load, grid: &mut Grid, tables: &Tables) -> i32 {
    let mut crown = load.run.top;
    for height in load.run.top.. {
        match grid.peek(cell(load.x, height)).0 {
            id if id == load.run.id => crown = height + 1,
            id if id < tables.first_powder && height - crown < 2 * BUBBLE => {}
            _ => break,
        }
    }
    crown
}

/// Where a grain ends that runs down one side of a heap, if it can start.
fn run_down(from: CellPos, side: i32, grid: &mut Grid, tables: &Tables) -> Option<CellPos> {
    let mut is_air = |pos: CellPos| grid.peek(pos).0 == tables.air;
    let (mut at, mut end, mut level) = (from, None, 0);
    for _ in 0..LONGEST_RUN {
        if at != from && is_air(at.offset(0, 1)) {
            at = at.offset(0, 1);
            (end, level) = (Some(at), 0);
        } else if level < RAFT_SLOPE && is_air(at.offset(side, 0)) {
            at = at.offset(side, 0);
            level += 1;
        } else {
            break;
        }
    }
    end
}
