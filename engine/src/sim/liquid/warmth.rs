//! Heat travels with the current. Flow only changes the tops of pools, so each cell inside one takes the
//! temperature that was upstream of it, at the same share of the depth. A pipe then draws on all of a tank.

use super::{stack::Stack, survey::cell};
use crate::{
    base::{chance::Purpose, geometry::CellPos},
    grid::{Grid, lease::Reader},
    materials::tables::Heat,
    sim::{
        currents::{Current, Currents},
        strips,
        tick::Tick,
        tuning::{FASTEST_FLOW, WARMTH_TICKS},
        workers::Workers,
    },
};

/// Where the liquid that is about to take a passage was, `WARMTH_TICKS` ago.
struct Path {
    passage: Current,
    /// It was about to take one of these: the second with the odds `further`.
    earlier: [Current; 2],
    further: f64,
}

impl Path {
    fn trace(passage: Current, currents: &Currents, mut hint: usize) -> Self {
        let (mut last, mut time, side) = (passage, WARMTH_TICKS as f64, passage.speed.signum());
        loop {
            let feeds = currents.of_column(last.x - side, &mut hint).iter();
            let feeds = feeds.filter(|it| !it.downwards && it.speed.signum() == side);
            let shared = |it: &&Current| it.rows_shared(last.bottom, last.top);
            let Some(&feed) = feeds.max_by_key(shared).filter(|it| shared(it) > 0) else {
                return Self { passage, earlier: [last; 2], further: 0.0 };
            };
            let further = time * last.velocity().abs();
            if further < 1.0 {
                return Self { passage, earlier: [last, feed], further };
            }
            time -= 1.0 / last.velocity().abs();
            last = feed;
        }
    }

    fn origin(&self, height: i32, roll: u64) -> CellPos {
        let earlier = self.earlier[usize::from(share(roll) < self.further)];
        let rows = |it: Current| f64::from(it.top - it.bottom);
        let depth = (f64::from(height - self.passage.bottom) + share(roll >> 16)) / rows(self.passage);
        cell(earlier.x + i32::from(earlier.speed < 0), earlier.bottom + (depth * rows(earlier)) as i32)
    }
}

/// From 0 to under 1. Rounding by chance lets slow liquid carry heat too, and mixes it.
fn share(roll: u64) -> f64 {
    f64::from(roll as u16) / 65_536.0
}

pub(super) fn run(stacks: &[Stack], currents: &Currents, tick: Tick, grid: &mut Grid, workers: &mut Workers) {
    if !tick.number.is_multiple_of(WARMTH_TICKS) {
        return;
    }
    let warm: Vec<_> = stacks.iter().filter(|stack| stack.warm).collect();
    let rows = warm.iter().map(|stack| (stack.top() - stack.floor) as usize).sum::<usize>() / 4;
    let groups: Vec<_> = warm.chunks(32).collect();
    let changes = workers.map(&groups, rows, &|stacks| changes(stacks, currents, tick, &mut grid.reader()));
    let rows = changes.iter().map(Vec::len).sum::<usize>() / 2;
    strips::run(
        changes.into_iter().flatten().map(|it| (it.0, it)),
        rows,
        grid,
        workers,
        &|changes, cells| {
            for &(pos, heat) in changes.iter() {
                let grain = cells.get(pos).with_heat(tick.tables, heat);
                cells.set(pos, grain);
            }
        },
    );
}

/// The cells that are to have a new temperature.
fn changes(stacks: &[&Stack], currents: &Currents, tick: Tick, grid: &mut Reader) -> Vec<(CellPos, Heat)> {
    let (tables, dice, mut hint, mut changes) =
        (tick.tables, tick.dice(Purpose::Current).fork(2), 0, Vec::new());
    for stack in stacks {
        let sides = currents.around(stack.x, &mut hint);
        if sides.left.is_empty() && sides.right.is_empty() {
            continue;
        }
        let (floor, top) = (stack.floor, stack.top());
        let [at_floor, at_top] = [floor, top].map(|height| sides.upwards(floor, height));
        let mut path: Option<Path> = None;
        for height in floor..top {
            let pos = cell(stack.x, height);
            let roll = dice.roll(pos);
            path.take_if(|path| height >= path.passage.top);
            path = path.or_else(|| sides.exit(height).map(|exit| Path::trace(exit, currents, hint)));
            let origin = path.as_ref().map_or(pos, |path| path.origin(height, roll));
            let rise = at_floor + (at_top - at_floor) * f64::from(height - floor) / f64::from(top - floor);
            let risen = rise.abs().min(FASTEST_FLOW) * WARMTH_TICKS as f64 + share(roll >> 32);
            let risen = risen.copysign(rise) as i32;
            if (origin, risen) == (pos, 0) {
                continue;
            }
            let own = grid.get(pos);
            let nearer = std::iter::successors(Some(risen), |&cells| (cells != 0).then_some(cells / 2));
            let upstream = nearer.map(|cells| grid.get(origin.offset(0, cells))).find(|it| it.id == own.id);
            let upstream = upstream.filter(|it| tables.is_liquid(it.id) && it.heat != own.heat);
            changes.extend(upstream.map(|it| (pos, it.temperature(tables))));
        }
    }
    changes
}
