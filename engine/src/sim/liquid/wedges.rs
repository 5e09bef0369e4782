//! Under a roof, a heavy liquid runs in under a lighter one as a wedge.
//!
//! Full stacks cannot flow as layers, and neighbours that change places would take minutes to lay a wall down. So a
//! steep boundary is followed from column to column, and leans over as the two liquids pass each other: fastest where
//! both are deep. Whole cells then change places to match. It starts only where a terrace or a slide could move a cell
//! too, and so keeps nothing awake.

use std::{iter::repeat_n, ops::Range};

use super::body::{least, most};
use crate::{
    base::geometry::CellPos,
    grid::{Grid, grain::FULL},
    materials::tables::Id,
    sim::{
        tick::Tick,
        tuning::{WEDGE_REACH, WEDGE_SWEEPS},
    },
};

/// A boundary is followed until it has been level for so many columns.
const LEVEL: usize = 12;
/// The most of a difference in height that one sweep passes on. Over a half would overshoot.
const FASTEST: f64 = 0.45;

/// The cells of the two liquids that lie together in one column.
struct Span {
    x: i32,
    rows: Range<i32>,
    /// The row at which the heavy one would start, if all of it lay under the light one.
    boundary: i32,
    is_roofed: bool,
}

/// The boundaries that have leant over in one tick.
#[derive(Default)]
pub(super) struct Wedges {
    done: Vec<Span>,
}

impl Wedges {
    /// `pos` is a cell of either liquid at their boundary.
    pub fn lean(&mut self, tick: Tick, grid: &mut Grid, liquids: [Id; 2], pos: CellPos) {
        let is_done = || self.done.iter().any(|span| span.x == pos.x && span.rows.contains(&pos.y));
        if !tick.tables.is_liquid(liquids[0]) || is_done() || !is_roofed(tick, grid, pos) {
            return;
        }
        let Some(first) = Span::at(pos, liquids, tick, grid) else { return };
        let start = self.done.len();
        self.done.push(first);
        self.follow(-1, start, liquids, tick, grid);
        self.done[start..].reverse();
        self.follow(1, start, liquids, tick, grid);
        let [light, heavy] = liquids.map(|id| tick.tables[id].fluidity);
        let fluidity = f64::from(light.min(heavy).0) / 65_536.0;
        trade(&self.done[start..], &crossings(&self.done[start..], fluidity), liquids, grid);
    }

    fn follow(&mut self, side: i32, start: usize, liquids: [Id; 2], tick: Tick, grid: &mut Grid) {
        let mut level = 0;
        while level < LEVEL && self.done.len() - start < 8 * WEDGE_REACH as usize {
            let last = &self.done[self.done.len() - 1];
            let pos = CellPos::new(last.x + side, last.boundary.clamp(last.rows.start, last.rows.end - 1));
            // Past a lintel or a step, by the nearest row that is open on both sides.
            let near = (0..2 * last.rows.len() as i32)
                .map(|step| pos.offset(0, (step + 1) / 2 * (step % 2 * 2 - 1)));
            let mut near = near.filter(|at| last.rows.contains(&at.y));
            let Some(span) = near.find_map(|at| Span::at(at, liquids, tick, grid)) else { return };
            level = if span.boundary == last.boundary || !span.is_roofed { level + 1 } else { 0 };
            self.done.push(span);
        }
    }
}

fn is_roofed(tick: Tick, grid: &mut Grid, pos: CellPos) -> bool {
    let mut over = (1..=4 * WEDGE_REACH).map(|up| grid.peek(pos.offset(0, -up)).0);
    over.find(|&id| !tick.tables.is_loose(id)).is_some_and(|id| tick.tables.is_solid(id))
}

impl Span {
    fn at(pos: CellPos, liquids: [Id; 2], tick: Tick, grid: &mut Grid) -> Option<Self> {
        let mut heavy = 0;
        let mut length = |from: i32, dy: i32| {
            let ids = (0..WEDGE_REACH).map(|step| grid.peek(pos.offset(0, from + dy * step)).0);
            ids.take_while(|id| liquids.contains(id))
                .inspect(|&id| heavy += i32::from(id == liquids[1]))
                .count() as i32
        };
        let end = pos.y + Some(length(0, 1)).filter(|&length| length > 0)?;
        let top = pos.offset(0, -length(-1, -1));
        Some(Self {
            x: pos.x,
            rows: top.y..end,
            boundary: end - heavy,
            is_roofed: is_roofed(tick, grid, top),
        })
    }
}

/// How many cells of the heavy liquid pass from each span to the next in a tick.
fn crossings(spans: &[Span], fluidity: f64) -> Vec<i32> {
    let mut boundaries: Vec<_> = spans.iter().map(|span| f64::from(span.boundary)).collect();
    let mut passed = vec![0.0; spans.len() - 1];
    for _ in 0..WEDGE_SWEEPS {
        let mut left = boundaries[0];
        for (index, pair) in spans.windows(2).enumerate() {
            let right = boundaries[index + 1];
            let lintel = f64::from(pair[0].rows.start.max(pair[1].rows.start));
            let sill = f64::from(pair[0].rows.end.min(pair[1].rows.end));
            let [a, b] = [left, right].map(|row| least(most(row, lintel), sill));
            let (heavy, light) = (sill - least(a, b), most(a, b) - lintel);
            if pair[0].is_roofed || pair[1].is_roofed {
                let ease = heavy * light / (heavy + light) * fluidity / f64::from(WEDGE_SWEEPS);
                let flow = (b - a) * least(ease, FASTEST);
                boundaries[index] += flow;
                boundaries[index + 1] -= flow;
                passed[index] += flow;
            }
            left = right;
        }
    }
    passed.into_iter().map(|cells| cells as i32).collect()
}

/// The highest heavy cells of the spans that lose some change places with the lowest light ones of those that gain.
fn trade(spans: &[Span], crossings: &[i32], [light, heavy]: [Id; 2], grid: &mut Grid) {
    let crossing = |index: Option<usize>| index.and_then(|index| crossings.get(index)).copied().unwrap_or(0);
    let gain = |index: usize| crossing(index.checked_sub(1)) - crossing(Some(index));
    let each = |sign: i32| {
        spans
            .iter()
            .enumerate()
            .flat_map(move |(index, span)| repeat_n(span, (sign * gain(index)).max(0) as usize))
    };
    for (from, to) in each(-1).zip(each(1)) {
        let high =
            from.rows.clone().map(|y| CellPos::new(from.x, y)).find(|&pos| grid.peek(pos) == (heavy, FULL));
        let low = to.rows.clone().map(|y| CellPos::new(to.x, y)).rfind(|&pos| grid.peek(pos).0 == light);
        if let Some((high, low)) = high.zip(low).filter(|(high, low)| high.y < low.y) {
            let (sinking, rising) = (grid.get(high), grid.get(low));
            grid.set(high, rising);
            grid.set(low, sinking);
        }
    }
}
