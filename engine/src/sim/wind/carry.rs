//! Wind moves gas: each cell goes to the furthest cell of air along its way through open cells.
//!
//! It takes a new heading by chance, or it would wander out of a plume.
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
            moves.extend((to != from).then_some([from, to]));
        }
    }
    let mut ordered: Vec<_> = downwind_first(&mut moves, dice.roll(origin) >> 63 == 1).collect();
    leaving.extend(ordered.extract_if(.., |it| it[1].chunk() != tile.pos));
    if ordered.is_empty() {
        return changes;
    }
    let mut editor = chunk.cells.edit();
    for [from, to] in ordered {
        let Some(to) = furthest_air([from, to], tick.tables, |pos| editor.id(pos.local())) else { continue };
        for ((x, y), grain) in [
            (to.local(), tossed(editor.get(from.local()), to, tick)),
            (from.local(), Grain::air(tick.tables)),
        ] {
            editor.set(x, y, grain);
            changes.add(y as i32, 1 << x);
        }
    }
    chunk.version += u64::from(changes.any());
    changes
}

/// From moves that are listed row by row. Of two that want one cell the first gets it, so `mirrored` is by chance.
fn downwind_first(moves: &mut [Move], mirrored: bool) -> impl Iterator<Item = Move> {
    if mirrored {
        moves.chunk_by_mut(|a, b| a[0].y == b[0].y).for_each(<[Move]>::reverse);
    }
    let goes_back = move |[from, to]: &&Move| to.y < from.y || to.y == from.y && (to.x < from.x) != mirrored;
    moves.iter().filter(goes_back).chain(moves.iter().rev().filter(move |it| !goes_back(it))).copied()
}

fn tossed(grain: Grain, at: CellPos, tick: Tick) -> Grain {
    Grain { state: grain.state.tossed(tick.dice(Purpose::Air).roll(at) & 1 == 1), ..grain }
}

pub(super) fn across_border(step: Move, grid: &mut Grid, tick: Tick) {
    let (grain, tables) = (grid.get(step[0]), tick.tables);
    if let Some(to) = furthest_air(step, tables, |pos| grid.peek(pos).0) {
        grid.set(to, tossed(grain, to, tick));
        grid.set(step[0], Grain::air(tables));
    }
}
