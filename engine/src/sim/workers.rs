//! The world's threads, and how jobs are shared among them.
//!
//! The calling thread is worker 0, so work starts at once and a small tick wakes nobody. Each worker takes
//! its own stretch of a stage's jobs first, which keeps chunks in one core's cache from stage to stage,
//! and then helps the others.

use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use crossbeam_utils::{Backoff, CachePadded};
use parking_lot::Mutex;

use super::{
    event::Event,
    particles::Particle,
    rules::{Records, quirks::Quirks},
};
use crate::{
    base::{
        error::{Error, Result},
        geometry::CellPos,
    },
    grid::{Grid, neighbourhood::Neighbourhood},
};

/// The most worker threads that a world may have.
const MAX_THREADS: usize = 1024;

const MAX_STAGES: usize = 7;

/// A helper costs about as much to wake as this many rows take to simulate.
const ROWS_PER_WORKER: usize = 768;

pub(crate) struct Worker {
    pub hood: Box<Neighbourhood>,
    pub quirks: Quirks,
    pub records: Records,
    /// Scratch space for any job.
    pub indices: Vec<u16>,
}

struct Station {
    worker: Mutex<Worker>,
    /// For each stage, how many jobs of this worker's stretch have been taken.
    taken: CachePadded<[AtomicUsize; MAX_STAGES]>,
}

pub(crate) struct Workers {
    pool: Option<rayon::ThreadPool>,
    stations: Vec<CachePadded<Station>>,
    /// The largest team since `records` was last called. Only its members have anything to report.
    team: usize,
    cores: usize,
    /// Cores that other threads are using. A helper that had to wait for one would hold up the whole tick.
    pub occupied: usize,
    /// Time spent in `run` on work large enough to share, since this was last taken.
    pub shared_time: Duration,
}

/// Releases the other workers if a job panics.
struct Alarm<'a>(&'a AtomicBool);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Ordering::Relaxed);
        }
    }
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Workers {
    pub fn new(threads: usize) -> Result<Self> {
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::Invalid(format!("threads must be from 1 to {MAX_THREADS}, not {threads}")));
        }
        let builder = rayon::ThreadPoolBuilder::new()
            .num_threads(threads - 1)
            .thread_name(|at| format!("grainfall-{at}"));
        let pool = (threads > 1).then(|| builder.build()).transpose();
        let pool =
            pool.map_err(|error| Error::Invalid(format!("cannot start {threads} threads: {error}")))?;
        let station = |_| {
            let worker = Worker {
                hood: Neighbourhood::new(),
                quirks: Quirks::default(),
                records: Records::default(),
                indices: Vec::new(),
            };
            CachePadded::new(Station { worker: Mutex::new(worker), taken: CachePadded::default() })
        };
        Ok(Self {
            pool,
            stations: (0..threads).map(station).collect(),
            team: 1,
            cores: cores(),
            occupied: 0,
            shared_time: Duration::ZERO,
        })
    }

    pub fn threads(&self) -> usize {
        self.stations.len()
    }

    pub fn records(&mut self) -> impl Iterator<Item = &mut Records> {
        let team = std::mem::replace(&mut self.team, 1);
        self.stations[..team].iter_mut().map(|station| &mut station.worker.get_mut().records)
    }

    /// Gathers what the workers noted, in an order that does not depend on who did which job.
    pub fn merge(
        &mut self,
        grid: &mut Grid,
        particles: &mut Vec<Particle>,
        detonations: &mut Vec<CellPos>,
        events: &mut Vec<Event>,
    ) {
        let flying = particles.len();
        for records in self.records() {
            grid.woken.append(&mut records.woken);
            particles.append(&mut records.launched);
            detonations.append(&mut records.detonations);
            events.append(&mut records.events);
        }
        particles[flying..].sort_unstable_by_key(|particle| particle.pos);
        detonations.sort_unstable();
        events.sort_unstable();
    }

    /// Calls `job(worker, stage, index)` for each index below each stage's count. A stage starts only when
    /// the one before it is done. `rows` estimates the work. Returns how long each stage took.
    pub fn run<const N: usize>(
        &mut self,
        counts: [usize; N],
        rows: usize,
        job: impl Fn(&mut Worker, usize, usize) + Sync,
    ) -> [Duration; N] {
        let useful = (rows / ROWS_PER_WORKER).min(counts.into_iter().max().unwrap_or(0));
        let free = if self.occupied == 0 { usize::MAX } else { self.cores.saturating_sub(self.occupied) };
        let team = useful.min(free).clamp(1, self.threads());
        self.team = self.team.max(team);
        let stations = &mut self.stations[..team];
        stations.iter_mut().for_each(|station| *station.taken = Default::default());
        let stations = &*stations;
        let done: [CachePadded<AtomicUsize>; N] = std::array::from_fn(|_| CachePadded::default());
        let failed = AtomicBool::new(false);

        let take_part = |seat: usize, stage: usize| {
            let _alarm = Alarm(&failed);
            let (worker, count) = (&mut *stations[seat].worker.lock(), counts[stage]);
            let mut finished = 0;
            for owner in (seat..team).chain(0..seat) {
                let (start, end) = (count * owner / team, count * (owner + 1) / team);
                let taken = &stations[owner].taken[stage];
                while start + taken.load(Ordering::Relaxed) < end {
                    let index = start + taken.fetch_add(1, Ordering::Relaxed);
                    if index < end {
                        // Going back and forth starts each stage among the chunks that are still in cache.
                        job(
                            worker,
                            stage,
                            if stage.is_multiple_of(2) { index } else { start + end - 1 - index },
                        );
                        finished += 1;
                    }
                }
            }
            done[stage].fetch_add(finished, Ordering::Release);
            let backoff = Backoff::new();
            while done[stage].load(Ordering::Acquire) < count && !failed.load(Ordering::Relaxed) {
                backoff.snooze();
            }
        };
        let helping = AtomicUsize::new(team - 1);
        let help = |seat: usize| {
            (0..N).for_each(|stage| take_part(seat, stage));
            helping.fetch_sub(1, Ordering::Relaxed);
        };
        let lead = || {
            let mut last = Instant::now();
            std::array::from_fn(|stage| {
                take_part(0, stage);
                let now = Instant::now();
                now - std::mem::replace(&mut last, now)
            })
        };
        let times: [Duration; N] = match &self.pool {
            Some(pool) if team > 1 => pool.in_place_scope(|scope| {
                if team > pool.current_num_threads() {
                    scope.spawn_broadcast(|_, thread| help(thread.index() + 1));
                } else {
                    (1..team).for_each(|seat| scope.spawn(move |_| help(seat)));
                }
                let times = lead();
                // The scope would put this thread to sleep, for far longer than the helpers need to leave.
                let backoff = Backoff::new();
                while helping.load(Ordering::Relaxed) > 0 && !failed.load(Ordering::Relaxed) {
                    backoff.snooze();
                }
                (0..6).for_each(|_| backoff.spin());
                times
            }),
            _ => lead(),
        };
        if useful > 1 {
            self.shared_time += times.iter().sum::<Duration>();
        }
        times
    }
}
