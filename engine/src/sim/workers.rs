//! The world's threads, and the scratch space of each.
//!
//! Large work is a parallel iterator on the world's own rayon pool, or on its host's. Small work stays on the calling thread,
//! so a quiet world wakes nobody, and a world with one thread has no pool.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use super::{
    event::Event,
    particle::Particle,
    rules::{Records, quirks::Quirks},
};
use crate::{
    base::{
        clock::Instant,
        error::{Error, Result},
        geometry::CellPos,
    },
    grid::{Grid, neighbourhood::Neighbourhood},
};

/// The most worker threads that a world may have.
const MAX_THREADS: usize = 1024;

/// Fewer rows than this take less time to simulate than to share out.
const FEWEST_SHARED_ROWS: usize = 1536;
/// Likewise from a thread of the pool, which need not wait for another to wake.
const FEWEST_ROWS_WITHIN: usize = 384;

/// Work is cut this fine, so that threads end together however uneven it is.
const JOBS_PER_THREAD: usize = 16;

/// Aligned so that no two share a cache line, or the pair of lines that a core fetches together.
#[repr(align(128))]
pub(crate) struct Worker {
    pub hood: Box<Neighbourhood>,
    pub quirks: Quirks,
    pub records: Records,
}

impl Worker {
    fn new() -> Self {
        Self { hood: Neighbourhood::new(), quirks: Quirks::default(), records: Records::default() }
    }
}

#[derive(Clone)]
pub(crate) enum Pool {
    Own(Arc<ThreadPool>),
    /// The one that the calling thread is in, or else rayon's global one.
    Host,
}

impl Pool {
    pub fn install(&self, work: &mut (dyn FnMut() + Send)) {
        match self {
            Self::Own(pool) => pool.install(work),
            Self::Host => rayon::scope(|_| work()),
        }
    }
}

pub(crate) struct Workers {
    pool: Option<Pool>,
    /// One for each thread of the pool. The calling thread uses the first while the pool is idle.
    workers: Vec<Mutex<Worker>>,
    cores: usize,
    /// Cores that other threads are using. If that leaves only one, a tick is not shared.
    pub occupied: usize,
    /// Time spent on work large enough to share, since this was last taken.
    pub shared_time: Duration,
    /// The whole tick runs in the pool.
    is_within: bool,
    /// There has been work in this tick that is worth waking the pool for.
    is_busy: bool,
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Workers {
    pub fn new(threads: usize) -> Result<Self> {
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::Invalid(format!("threads must be from 1 to {MAX_THREADS}, not {threads}")));
        }
        let builder =
            ThreadPoolBuilder::new().num_threads(threads).thread_name(|at| format!("grainfall-{at}"));
        let pool = (threads > 1).then(|| builder.build()).transpose();
        let pool =
            pool.map_err(|error| Error::Invalid(format!("cannot start {threads} threads: {error}")))?;
        Ok(Self::on(pool.map(|pool| Pool::Own(pool.into())), threads))
    }

    pub fn of_host() -> Self {
        Self::on(Some(Pool::Host), 1)
    }

    fn on(pool: Option<Pool>, threads: usize) -> Self {
        let workers = (0..threads).map(|_| Mutex::new(Worker::new())).collect();
        Self {
            pool,
            workers,
            cores: cores(),
            occupied: 0,
            shared_time: Duration::ZERO,
            is_within: false,
            is_busy: false,
        }
    }

    pub fn threads(&self) -> usize {
        if matches!(self.pool, Some(Pool::Host)) { rayon::current_num_threads() } else { self.workers.len() }
    }

    /// Returns the pool to run a whole tick in, if the last was busy.
    pub fn begin_tick(&mut self) -> Option<Pool> {
        self.is_within = std::mem::take(&mut self.is_busy) && self.has_room();
        self.pool.clone().filter(|_| self.is_within)
    }

    pub fn end_tick(&mut self) {
        self.is_within = false;
    }

    fn has_room(&self) -> bool {
        self.occupied == 0 || self.cores > self.occupied + 1
    }

    fn is_large(&mut self, count: usize, rows: usize) -> bool {
        self.is_busy |= count > 1 && rows >= FEWEST_SHARED_ROWS;
        count > 1 && rows >= if self.is_within { FEWEST_ROWS_WITHIN } else { FEWEST_SHARED_ROWS }
    }

    pub fn records(&mut self) -> impl Iterator<Item = &mut Records> {
        self.workers.iter_mut().map(|worker| &mut worker.get_mut().records)
    }

    /// Gathers what the workers noted, in an order that does not depend on who did which job.
    pub fn merge(
        &mut self,
        grid: &mut Grid,
        particles: &mut Vec<Particle>,
        detonations: &mut Vec<(CellPos, u64)>,
        terraces: &mut Vec<CellPos>,
        events: &mut Vec<Event>,
    ) {
        let (flying, earlier) = (particles.len(), events.len());
        for records in self.records() {
            grid.woken.append(&mut records.woken);
            particles.append(&mut records.launched);
            detonations.append(&mut records.detonations);
            terraces.append(&mut records.terraces);
            events.append(&mut records.events);
        }
        particles[flying..]
            .sort_unstable_by_key(|particle| (particle.pos, particle.velocity, particle.grain.to_bytes()));

        detonations.sort_unstable();
        events[earlier..].sort_unstable();
    }

    /// Calls `job(worker, stage, index)` for each index below each stage's count. A stage starts only when
    /// the one before it is done. `rows` estimates the work. Returns how long each stage took.
    ///
    /// A job must not use rayon: its thread could take another job while it waits, and it has only one worker.
    pub fn run<const N: usize>(
        &mut self,
        counts: [usize; N],
        rows: usize,
        job: impl Fn(&mut Worker, usize, usize) + Sync,
    ) -> [Duration; N] {
        let mut times = [Duration::ZERO; N];
        self.run_stages(&counts, rows, &job, &mut times);
        times
    }

    /// Not generic, so that rayon's iterator is compiled once.
    fn run_stages(&mut self, counts: &[usize], rows: usize, job: &StageJob, times: &mut [Duration]) {
        let (is_large, has_room) =
            (self.is_large(counts.iter().copied().max().unwrap_or(0), rows), self.has_room());
        let threads = self.threads().max(self.workers.len());
        self.workers.resize_with(threads, || Mutex::new(Worker::new()));
        let workers = &mut self.workers;
        match &self.pool {
            Some(pool) if is_large && has_room => pool.install(&mut || {
                let own = || &workers[rayon::current_thread_index().expect("jobs run in the pool")];
                time_each(times, |stage| share(counts[stage], &|index| job(&mut own().lock(), stage, index)));
            }),
            _ => {
                let worker = workers[0].get_mut();
                time_each(times, |stage| (0..counts[stage]).for_each(|index| job(worker, stage, index)));
            }
        }
        if is_large {
            self.shared_time += times.iter().sum::<Duration>();
        }
    }

    /// Calls `job` for each index below `count`. It gets no worker, so it may be a host's code that uses rayon.
    pub fn run_plain(&mut self, count: usize, rows: usize, job: &(dyn Fn(usize) + Sync)) {
        let is_large = self.is_large(count, rows);
        let start = Instant::now();
        match &self.pool {
            Some(pool) if is_large => pool.install(&mut || share(count, job)),
            _ => (0..count).for_each(job),
        }
        if is_large {
            self.shared_time += start.elapsed();
        }
    }

    /// Calls `job` with each item and its index.
    pub fn for_each<T: Send>(&mut self, items: &mut [T], rows: usize, job: &(dyn Fn(usize, &mut T) + Sync)) {
        let items: Vec<_> = items.iter_mut().map(Mutex::new).collect();
        self.run_plain(items.len(), rows, &|index| job(index, &mut items[index].lock()));
    }

    /// What `job` makes of each item, in order.
    pub fn map<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        rows: usize,
        job: &(dyn Fn(&T) -> R + Sync),
    ) -> Vec<R> {
        let mut results: Vec<_> = items.iter().map(|_| None).collect();
        let size = items.len().div_ceil(JOBS_PER_THREAD * self.threads()).max(1);
        let mut blocks: Vec<_> = results.chunks_mut(size).collect();
        self.for_each(&mut blocks, rows, &|index, block| {
            block.iter_mut().zip(&items[index * size..]).for_each(|(result, item)| *result = Some(job(item)));
        });
        results.into_iter().map(|result| result.expect("every job has run")).collect()
    }
}

type StageJob<'a> = dyn Fn(&mut Worker, usize, usize) + Sync + 'a;

fn share(count: usize, job: &(dyn Fn(usize) + Sync)) {
    let most = count.div_ceil(JOBS_PER_THREAD * rayon::current_num_threads());
    (0..count).into_par_iter().with_max_len(most).for_each(job);
}

fn time_each(times: &mut [Duration], mut run_stage: impl FnMut(usize)) {
    for (stage, time) in times.iter_mut().enumerate() {
        let start = Instant::now();
        run_stage(stage);
        *time = start.elapsed();
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    /// How many of eight jobs ran on the calling thread.
    fn kept(workers: &mut Workers, rows: usize) -> usize {
        let (caller, kept) = (thread::current().id(), Mutex::new(0));
        workers.run([8], rows, |_, _, _| *kept.lock() += usize::from(thread::current().id() == caller));
        kept.into_inner()
    }

    #[test]
    fn only_large_work_with_cores_to_spare_leaves_the_calling_thread() {
        assert_eq!(kept(&mut Workers::new(1).unwrap(), usize::MAX), 8);
        let mut workers = Workers::new(4).unwrap();
        assert_eq!(kept(&mut workers, FEWEST_SHARED_ROWS - 1), 8);
        assert_eq!(kept(&mut workers, FEWEST_SHARED_ROWS), 0);
        (workers.cores, workers.occupied) = (2, 1);
        assert_eq!(kept(&mut workers, usize::MAX), 8);
    }
}
