//! The order in which chunks run: free fall in even and then odd columns, then the four checkerboard phases.
//! The search for terraces, which only reads, follows at once, while the workers are still up.

use std::{ops::Range, time::Duration};

use super::{
    liquid::terraces,
    rules::{self, Inertness, custom::Rules, motion::fall},
    tick::Tick,
    workers::{Worker, Workers},
};
use crate::{
    base::geometry::ChunkPos,
    grid::{Entry, Grid, SlotId},
};

/// With more awake chunks than this for each worker, a phase no longer fits in the cache.
const CACHED_CHUNKS: usize = 64;

#[derive(Default)]
pub(crate) struct Schedule {
    /// Stretches of the awake list, one for each column of chunks.
    columns: [Vec<Range<usize>>; 2],
    /// Stretches of `order`. Each is one job.
    phases: [Vec<Range<usize>>; 4],
    order: Vec<Entry>,
    rows: usize,
}

enum Job<'a> {
    Column(&'a [Entry]),
    Chunks(&'a [Entry]),
    Terraces(SlotId),
}

/// The stretches of `entries` that are alike by `key`, each with its first position.
fn stretches(entries: &[Entry], key: fn(ChunkPos) -> i32) -> impl Iterator<Item = (ChunkPos, Range<usize>)> {
    entries.chunk_by(move |a, b| key(a.0) == key(b.0)).scan(0, |end, stretch| {
        *end += stretch.len();
        Some((stretch[0].0, *end - stretch.len()..*end))
    })
}

impl Schedule {
    fn plan(&mut self, grid: &Grid, phase_of: impl Fn(ChunkPos) -> usize) {
        self.columns.iter_mut().chain(&mut self.phases).for_each(Vec::clear);
        stretches(&grid.awake, |pos| pos.x)
            .for_each(|(pos, column)| self.columns[phase_of(pos) % 2].push(column));
        self.order.clone_from(&grid.awake);
        self.order.iter().enumerate().for_each(|(at, entry)| self.phases[phase_of(entry.0)].push(at..at + 1));
        self.rows = grid.awake.iter().map(|entry| grid[entry.1].rows.count_ones() as usize).sum();
    }

    /// Gives each job a whole row of chunks and both of its phases, so that the row is read from memory once.
    /// Every chunk still runs after its neighbours of earlier phases and before the others, so the result is
    /// the same.
    fn join_rows(&mut self) {
        self.order.sort_unstable_by_key(|(pos, _)| (pos.y, pos.x + 2 * (pos.x & 1)));
        self.phases.iter_mut().for_each(Vec::clear);
        stretches(&self.order, |pos| pos.y).for_each(|(pos, row)| self.phases[pos.phase() & 2].push(row));
    }

    /// Runs the cell rules on every awake chunk. Returns the time in free fall, the phases and that search.
    pub fn run(
        &mut self,
        tick: Tick,
        custom: &Rules,
        grid: &mut Grid,
        workers: &mut Workers,
    ) -> [Duration; 3] {
        let (inertness, grid) = (Inertness::of(grid, tick.tables, custom), &*grid);
        self.plan(grid, ChunkPos::phase);
        let tallest = self.columns.iter().flatten().map(Range::len).max().unwrap_or(0);
        if grid.awake.len() > CACHED_CHUNKS * workers.threads() && tallest >= 12 * workers.threads() {
            self.join_rows();
        }
        let counts = self.counts(!inertness.is_everywhere);
        let times = workers.run(counts, self.rows, |worker, stage, index| {
            let Worker { hood, quirks, records } = worker;
            match self.job(grid, stage, index) {
                Job::Column(column) => fall::run(tick, grid, column, &mut records.woken),
                Job::Chunks(chunks) => {
                    for &(_, id) in chunks {
                        rules::run(tick, custom, grid, (id, inertness), hood, quirks, records);
                    }
                }
                Job::Terraces(id) => terraces::find(tick, grid, id, hood, &mut records.terraces),
            }
        });
        [times[..2].iter().sum(), times[2..6].iter().sum(), times[6]]
    }

    fn counts(&self, seeks_terraces: bool) -> [usize; 7] {
        let ([even, odd], [a, b, c, d]) =
            (self.columns.each_ref().map(Vec::len), self.phases.each_ref().map(Vec::len));
        [even, odd, a, b, c, d, if seeks_terraces { self.order.len() } else { 0 }]
    }

    fn job<'a>(&'a self, grid: &'a Grid, stage: usize, index: usize) -> Job<'a> {
        match stage {
            0..2 => Job::Column(&grid.awake[self.columns[stage][index].clone()]),
            2..6 => Job::Chunks(&self.order[self.phases[stage - 2][index].clone()]),
            _ => Job::Terraces(grid.awake[index].1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        base::geometry::CellRect,
        grid::{cells::Cells, grain::Grain},
    };

    /// Runs a schedule on four threads. Each job holds its claim long enough for others to overlap it.
    fn run_with(phase_of: impl Fn(ChunkPos) -> usize, joined: bool) {
        let mut grid = Grid::default();
        for pos in CellRect::new((-100, -100), 200, 200).chunks() {
            let id = grid.insert(pos, Cells::filled(Grain::WALL));
            grid.wake_whole(id);
        }
        grid.begin_tick();
        let mut schedule = Schedule::default();
        schedule.plan(&grid, phase_of);
        if joined {
            schedule.join_rows();
        }
        let hold = |id| {
            let _claim = grid.claim(id);
            std::thread::sleep(Duration::from_millis(20));
        };
        Workers::new(4).unwrap().run(schedule.counts(true), usize::MAX, |_, stage, index| {
            match schedule.job(&grid, stage, index) {
                Job::Column(chunks) | Job::Chunks(chunks) => chunks.iter().for_each(|entry| hold(entry.1)),
                Job::Terraces(_) => {}
            }
        });
        assert_eq!(schedule.phases.iter().flatten().map(Range::len).sum::<usize>(), grid.len());
    }

    #[test]
    fn neighbours_never_run_at_once() {
        run_with(ChunkPos::phase, false);
        run_with(ChunkPos::phase, true);
    }

    #[test]
    #[should_panic(expected = "neighbouring chunks ran at once")]
    fn a_schedule_with_two_phases_is_caught() {
        run_with(|pos| ((pos.x + pos.y) & 1) as usize, false);
    }
}
