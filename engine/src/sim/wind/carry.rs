//! Wind moves gas: each cell goes to the furthest cell of air along its way through open cells.
//!
//! It forgets its own heading, or it would wander out of a plume.
//!
//! Those downwind go first and make room. A chunk does the moves that stay inside it, and leaves the rest for later.

use crate::{
    base::{
        bits::bits,
        chance::Purpose,
        geometry::{CellPos, side_steps},
    },
    grid::{Chunk, Grid, dirty::Changes, grain::Grain, planes::ID},
    materials::tables::{Id, Tables},
    sim::{
        air::{Probe, Tile},
        tick::Tick,
        tuning::air::HOVERING,
    },
};

/// A cell of gas, and where the wind would take it.
pub(super) type Move = [CellPos; 2];

#[inline(always)]
fn furthest_air([from, to]: Move, tables: &Tables, mut id_at: impl FnMut(CellPos) -> Id) -> Option<CellPos> {
    let way = side_steps(from, to).skip(1).map(|pos| (pos, id_at(pos)));
    way.take_while(|step| tables.is_open(step.1))
        .filter(|step| step.1 == tables.air)
        .last()
        .map(|step| step.0)
}

/// `gas` has the cells of each row that may move. Returns what has changed.
pub(super) fn inside(
    tick: Tick,
    tile: &Tile,
    gas: &[u64; 64],
    chunk: &mut Chunk,
    probe: &mut Probe,
    leaving: &mut Vec<Move>,
) -> Changes {
    let (dice, origin, mut changes) =
        (tick.dice(Purpose::Air).fork(1), tile.pos.origin(), Changes::default());
    let mut moves = Vec::new();
    for (y, &lanes) in gas.iter().enumerate() {
        for from in bits(lanes).map(|x| origin.offset(x as i32, y as i32)) {
            let (wind, roll) = (probe.sample(from).unwrap_or_default().wind, dice.roll(from));
            let wind = if tick.tables[chunk.cells.planes.0[y][ID][from.local().0]].hovers {
                [wind[0], wind[1] * HOVERING]
            } else {
                wind
            };
            let steps = |speed: f32, roll: u16| (speed + (f32::from(roll) / 65_536.0).copysign(speed)) as i32;
            let to = from.offset(steps(wind[0], roll as u16), steps(wind[1], (roll >> 16) as u16));
            if to.chunk() != tile.pos {
                leaving.push([from, to]);
            } else if to != from {
                moves.push([from, to]);
            }
        }
    }
    if moves.is_empty() {
        return changes;
    }
    downwind_first(&mut moves);
    let mut editor = chunk.cells.edit();
    for [from, to] in moves {
        let Some(to) = furthest_air([from, to], tick.tables, |pos| editor.id(pos.local())) else { continue };
        for ((x, y), grain) in
            [(to.local(), editor.get(from.local()).stopped()), (from.local(), Grain::air(tick.tables))]
        {
            editor.set(x, y, grain);
            changes.add(y as i32, 1 << x);
        }
    }
    chunk.version += u64::from(changes.any());
    changes
}

/// Orders moves that are listed row by row, by the way that most of them go.
fn downwind_first(moves: &mut [Move]) {
    let lean = |moves: &[Move], axis: fn(CellPos) -> i32| {
        moves.iter().map(|it| axis(it[1]) - axis(it[0])).sum::<i32>()
    };
    let downwards = lean(moves, |pos| pos.y) > 0;
    if downwards {
        moves.reverse();
    }
    for row in moves.chunk_by_mut(|a, b| a[0].y == b[0].y) {
        if (lean(row, |pos| pos.x) > 0) != downwards {
            row.reverse();
        }
    }
}

pub(super) fn across_border(step: Move, grid: &mut Grid, tables: &Tables) {
    let grain = grid.get(step[0]).stopped();
    if let Some(to) = furthest_air(step, tables, |pos| grid.peek(pos).0) {
        grid.set(to, grain);
        grid.set(step[0], Grain::air(tables));
    }
}
