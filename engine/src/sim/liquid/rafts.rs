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
        tick::Tick,
        tuning::{DEEPEST_COVER, RAFT_SLOPE, STREAM_EDGE},
    },
};

/// A column sheds one more grain in a tick for this many cells of its height.
const SHEDDING: i32 = 8;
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
    for load in loads.iter().filter(|load| load.place == Place::Afloat && load.run.top - load.waterline > 1) {
        let (top, height) = (cell(load.x, load.run.top - 1), load.run.top - load.waterline);
        let is_pelted = (0..=3)
            .map(|up| grid.get(top.offset(0, -up)))
            .any(|it| tables.is_loose(it.id) && it.is_falling());
        // The top of a taller heap might be changed with no liquid awake.
        if !is_pelted && (height >= DEEPEST_COVER || grid.peek(top.offset(0, -1)).0 != tables.air) {
            continue;
        }
        let most =
            if is_pelted { i32::from(tick.max_fall) / 2 } else { 0 }.max(height / SHEDDING).min(height - 2);
        for from in (0..=most).map(|down| top.offset(0, down)) {
            let (grain, first) = (grid.get(from), if dice.roll(from) & 1 == 0 { -1 } else { 1 });
            let mut run = |side: i32| {
                // What lands on a heap pushes its top row outwards.
                let row =
                    (1..=if is_pelted { STREAM_EDGE } else { 0 }).map(|step| from.offset(side * step, 0));
                let edge = row.take_while(|&pos| grid.peek(pos).0 == grain.id).last().unwrap_or(from);
                run_down(edge, side, grid, tables)
            };
            let Some(to) = (grain.id == load.run.id).then(|| run(first).or_else(|| run(-first))).flatten()
            else {
                break;
            };
            grid.set(to, grain.stopped());
            grid.set(from, Grain::air(tables));
        }
    }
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
