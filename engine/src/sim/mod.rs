//! What decides the future, and the stages of a tick.

mod blast;
pub(crate) mod event;
pub(crate) mod part;
pub(crate) mod particles;
mod pressure;
mod rules;
mod schedule;
mod tick;
pub(crate) mod tuning;
pub(crate) mod workers;

use std::time::{Duration, Instant};

pub(crate) use blast::{Blasts, MAX_BLAST_RADIUS};
use event::Event;
use particles::Particles;
use pressure::Pressure;
pub(crate) use rules::motion::fall::MAX_FALL;
use schedule::Schedule;
use tick::Tick;
use workers::Workers;

use crate::{
    base::{geometry::CellPos, simd::Level},
    grid::Grid,
    materials::Materials,
};

/// The size of the last tick, and the time in each of its stages.
#[derive(Clone, Copy, Default)]
pub(crate) struct Profile {
    pub cells: u64,
    pub fall: Duration,
    pub rules: Duration,
    pub pressure: Duration,
    pub particles: Duration,
}

/// The simulated chunks and all that moves among them. It knows nothing of terrain, files or undo.
pub(crate) struct Simulation {
    pub materials: Materials,
    pub seed: u64,
    pub tick: u64,
    pub max_fall: u8,
    pub grid: Grid,
    pub particles: Particles,

    // Nothing from here on changes a result.
    pub level: Level,
    pub workers: Workers,
    pub wants_events: bool,
    pub events: Vec<Event>,
    pub profile: Profile,
    schedule: Schedule,
    pressure: Pressure,
    detonations: Vec<CellPos>,
}

impl Simulation {
    /// With no chunks yet.
    pub fn new(materials: Materials, seed: u64, max_fall: u8, level: Level, workers: Workers) -> Self {
        Self {
            materials,
            seed,
            tick: 0,
            max_fall,
            grid: Grid::default(),
            particles: Particles::default(),
            level,
            workers,
            wants_events: false,
            events: Vec::new(),
            profile: Profile::default(),
            schedule: Schedule::default(),
            pressure: Pressure::default(),
            detonations: Vec::new(),
        }
    }

    // What is saved, hashed and undone besides the cells.
    part::parts![particles];

    pub fn step(&mut self) {
        let materials = self.materials.clone();
        let tick = self.tick_with(&materials);
        self.begin();
        if !self.grid.awake.is_empty() {
            self.run_cell_rules(tick);
            self.level_liquids(tick);
        }
        self.fly_and_detonate(tick);
        self.grid.end_tick();
        self.tick += 1;
    }

    fn tick_with<'a>(&self, materials: &'a Materials) -> Tick<'a> {
        let Self { level, seed, max_fall, wants_events, .. } = *self;
        Tick { tables: materials.tables(), level, seed, number: self.tick, max_fall, wants_events }
    }

    fn begin(&mut self) {
        self.events.clear();
        self.grid.begin_tick();
        let rows = self.grid.awake.iter().map(|entry| u64::from(self.grid[entry.1].rows.count_ones()));
        self.profile = Profile { cells: rows.sum::<u64>() * 64, ..Profile::default() };
    }

    fn run_cell_rules(&mut self, tick: Tick) {
        self.pressure.prepare(&self.grid);
        [self.profile.fall, self.profile.rules, self.profile.pressure] =
            self.schedule.run(tick, &self.grid, &self.pressure, &mut self.workers);
        self.workers.merge(&mut self.grid, &mut self.particles.list, &mut self.detonations, &mut self.events);
    }

    fn level_liquids(&mut self, tick: Tick) {
        let start = Instant::now();
        self.pressure.step(tick, &mut self.grid, &mut self.workers, &mut self.particles.list);
        self.workers.records().for_each(|records| self.grid.woken.append(&mut records.woken));
        self.profile.pressure += start.elapsed();
    }

    fn fly_and_detonate(&mut self, tick: Tick) {
        let start = Instant::now();
        self.particles.step(&mut self.grid, tick.tables, tick.number);
        Blasts { tick, grid: &mut self.grid, particles: &mut self.particles.list, events: &mut self.events }
            .detonate(&self.detonations);
        self.detonations.clear();
        self.profile.particles = start.elapsed();
    }

    /// Lends what is needed to set off a blast or an impulse between ticks.
    pub fn shake(&mut self, shake: impl FnOnce(&mut Blasts)) {
        let materials = self.materials.clone();
        let tick = self.tick_with(&materials);
        shake(&mut Blasts {
            tick,
            grid: &mut self.grid,
            particles: &mut self.particles.list,
            events: &mut self.events,
        });
    }

    /// Whether nothing can change without an edit.
    pub fn is_asleep(&self) -> bool {
        self.grid.woken.is_empty() && self.particles.awake(&self.grid).next().is_none()
    }

    /// Puts every chunk to sleep, as those of a world that has just been opened are unless it says otherwise.
    #[cfg(feature = "storage")]
    pub fn sleep(&mut self) {
        self.grid.sleep();
        self.pressure.unlabelled = self.grid.entries().map(|entry| entry.0).collect();
    }

    pub fn bytes(&self) -> usize {
        self.grid.bytes() + self.pressure.bytes()
    }
}
