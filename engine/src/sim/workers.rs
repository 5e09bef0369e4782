//! The world's threads, and the scratch space of each.
//!
//! Large work is a parallel iterator on the world's own rayon pool, or on its host's. Small work stays on the calling thread,
//! so a quiet world wakes nobody, and a world with one thread has no pool.

use std::time::Duration;

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use super::{
    event::Event,
    particles::Particle,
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

enum Pool {
    Own(ThreadPool),
    /// The one that the calling thread is in, or else rayon's global one.
    Host,
}

impl Pool {
    fn install(&self, work: &mut (dyn FnMut() + Send)) {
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
        Ok(Self::on(pool.map(Pool::Own), threads))
    }

    pub fn of_host() -> Self {
        Self::on(Some(Pool::Host), 1)
    }

    fn on(pool: Option<Pool>, threads: usize) -> Self {
        let workers = (0..threads).map(|_| Mutex::new(Worker::new())).collect();
        Self { pool, workers, cores: cores(), occupied: 0, shared_time: Duration::ZERO }
    }

    pub fn threads(&self) -> usize {
        if matches!(self.pool, Some(Pool::Host)) { rayon::current_num_threads() } else { self.workers.len() }
    }

    pub fn records(&mut self) -> impl Iterator<Item = &mut Records> {
        self.workers.iter_mut().map(|worker| &mut worker.get_mut().records)
    }

    /// Gathers what the workers noted, in an order that does not depend on who did which job.
    pub fn merge(
        &mut self,
        grid: &mut Grid,
        particles: &mut Vec<Particle>,
        detonations: &mut Vec<CellPos>,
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
        let is_large = rows >= FEWEST_SHARED_ROWS && counts.iter().any(|&count| count > 1);
        let has_room = self.occupied == 0 || self.cores > self.occupied + 1;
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
        let is_large = rows >= FEWEST_SHARED_ROWS && count > 1;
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
}

type StageJob<'a> = dyn Fn(&mut Worker, usize, usize) + Sync + 'a;

fn share(count: usize, job: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(job);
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
