//! A heap of floating powder has little to stand on, and spreads into a raft.
//!
//! Its top grains move level through air to a drop that is further off than they would slide to on land.

use super::{
    stack::{Load, Place},
    survey::{Surveys, cell},
};
use crate::{
    base::chance::Purpose,
    grid::{Grid, dirty::DirtyRect, grain::Grain},
    materials::tables::{IdSet, Tables},
    sim::{
        tick::Tick,
        tuning::{DEEPEST_COVER, RAFT_SLOPE},
    },
};

/// Whether some powder in the set floats on some liquid in it.
pub(super) fn may_float(present: IdSet, tables: &Tables) -> bool {
    let heaviest = (present & tables.sets.liquids).iter().last();
    heaviest.is_some_and(|liquid| {
        (present & tables.sets.floaters).iter().any(|id| tables[id].floats_on <= liquid)
    })
}

/// Keeps awake the chunks by a raft that the flow has just changed, since a heap may now have somewhere to go.
pub(super) fn look_again(surveys: &Surveys, tick: Tick, grid: &mut Grid) {
    for index in 0..grid.awake.len() {
        let slot = grid.awake[index].1;
        if surveys.is_outdated(slot, tick, grid) {
            let around = grid[slot].around.into_iter().flatten();
            let near =
                around.fold(IdSet::default(), |all, slot| all | grid[slot].chunk.get_mut().cells.present);
            if may_float(near, tick.tables) {
                grid.wake(slot, DirtyRect { rows: 1, columns: 1 });
            }
        }
    }
}

pub(super) fn spread(loads: &[Load], tick: Tick, grid: &mut Grid) {
    let (tables, dice) = (tick.tables, tick.dice(Purpose::Current).fork(4));
    // The top of a taller heap might be changed with no liquid awake.
    let is_heap = |load: &&Load| {
        load.place == Place::Afloat && (2..DEEPEST_COVER).contains(&(load.run.top - load.waterline))
    };
    for load in loads.iter().filter(is_heap) {
        let from = cell(load.x, load.run.top - 1);
        if grid.peek(from).0 != load.run.id || grid.peek(from.offset(0, -1)).0 != tables.air {
            continue;
        }
        let first = if dice.roll(from) & 1 == 0 { -1 } else { 1 };
        let edge = [first, -first].into_iter().find_map(|side| {
            let mut way = (1..=RAFT_SLOPE).map(|step| from.offset(side * step, 0));
            let end = way
                .find(|&pos| grid.peek(pos).0 != tables.air || grid.peek(pos.offset(0, 1)).0 == tables.air);
            end.filter(|&pos| grid.peek(pos).0 == tables.air)
        });
        if let Some(to) = edge {
            let grain = grid.get(from);
            grid.set(to, grain);
            grid.set(from, Grain::air(tables));
        }
    }
}
