//! The order in which chunks run: free fall in even and then odd columns, then the four checkerboard phases.

use std::{ops::Range, time::Duration};

use crate::{
    geometry::ChunkPos,
    grid::{Grid, SlotId},
    rules::{self, Tick, fall},
    workers::Workers,
};

#[derive(Default)]
pub(crate) struct Schedule {
    /// Stretches of the awake list, one for each column of chunks.
    columns: [Vec<Range<usize>>; 2],
    phases: [Vec<SlotId>; 4],
    rows: usize,
}

impl Schedule {
    fn plan(&mut self, grid: &Grid, phase_of: impl Fn(ChunkPos) -> usize) {
        self.columns.iter_mut().for_each(Vec::clear);
        self.phases.iter_mut().for_each(Vec::clear);
        let mut start = 0;
        for column in grid.awake.chunk_by(|a, b| a.0.x == b.0.x) {
            self.columns[phase_of(column[0].0) % 2].push(start..start + column.len());
            start += column.len();
        }
        self.rows = 0;
        for &(pos, id) in &grid.awake {
            self.phases[phase_of(pos)].push(id);
            self.rows += grid[id].rows.count_ones() as usize;
        }
    }

    /// Runs the cell rules on every awake chunk. Returns the time in free fall and in the phases.
    pub fn run(&mut self, tick: Tick, grid: &Grid, workers: &mut Workers) -> (Duration, Duration) {
        self.plan(grid, ChunkPos::phase);
        let times =
            workers.run(self.counts(), self.rows, |worker, stage, index| match self.job(stage, index) {
                Job::Column(range) => fall::run(tick, grid, &grid.awake[range], &mut worker.records.woken),
                Job::Chunk(id) => {
                    rules::run(tick, grid, id, &mut worker.hood, &mut worker.quirks, &mut worker.records)
                }
            });
        (times[..2].iter().sum(), times[2..].iter().sum())
    }

    fn counts(&self) -> [usize; 6] {
        std::array::from_fn(
            |stage| if stage < 2 { self.columns[stage].len() } else { self.phases[stage - 2].len() },
        )
    }

    fn job(&self, stage: usize, index: usize) -> Job {
        if stage < 2 {
            Job::Column(self.columns[stage][index].clone())
        } else {
            Job::Chunk(self.phases[stage - 2][index])
        }
    }
}

enum Job {
    Column(Range<usize>),
    Chunk(SlotId),
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        geometry::CellRect,
        grid::cells::{Cells, Grain},
    };

    /// Runs a schedule on four threads. Each job holds its claim long enough for others to overlap it.
    fn run_with(phase_of: impl Fn(ChunkPos) -> usize) {
        let mut grid = Grid::default();
        for pos in CellRect::new((-100, -100), 200, 200).chunks() {
            let id = grid.insert(pos, Cells::filled(Grain::WALL));
            grid.wake_whole(id);
        }
        grid.begin_tick();
        let mut schedule = Schedule::default();
        schedule.plan(&grid, phase_of);
        let hold = |id| {
            let _claim = grid.claim(id);
            std::thread::sleep(Duration::from_millis(20));
        };
        Workers::new(4).unwrap().run(schedule.counts(), usize::MAX, |_, stage, index| {
            match schedule.job(stage, index) {
                Job::Column(range) => grid.awake[range].iter().for_each(|entry| hold(entry.1)),
                Job::Chunk(id) => hold(id),
            }
        });
        assert_eq!(schedule.counts()[2..].iter().sum::<usize>(), grid.len());
    }

    #[test]
    fn neighbours_never_run_at_once() {
        run_with(ChunkPos::phase);
    }

    #[test]
    #[should_panic(expected = "neighbouring chunks ran at once")]
    fn a_schedule_with_two_phases_is_caught() {
        run_with(|pos| ((pos.x + pos.y) & 1) as usize);
    }
}
