//! What decides the future, and the stages of a tick.

mod blast;
mod currents;
pub(crate) mod event;
mod liquid;
pub(crate) mod part;
pub(crate) mod particles;
mod rules;
mod schedule;
mod tick;
pub(crate) mod tuning;
pub(crate) mod workers;

use std::time::{Duration, Instant};

pub(crate) use blast::{Blasts, MAX_BLAST_RADIUS};
use event::Event;
use liquid::Liquid;
use particles::Particles;
pub(crate) use rules::motion::fall::MAX_FALL;
use schedule::Schedule;
use tick::Tick;
use workers::Workers;

use crate::{
    base::{
        geometry::{CellPos, CellRect},
        simd::Level,
    },
    grid::Grid,
    materials::Materials,
};

/// The size of the last tick, and the time in each of its stages.
#[derive(Clone, Copy, Default)]
pub(crate) struct Profile {
    pub cells: u64,
    pub fall: Duration,
    pub rules: Duration,
    pub liquid: Duration,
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
    pub liquid: Liquid,

    // Nothing from here on changes a result.
    pub level: Level,
    pub workers: Workers,
    pub wants_events: bool,
    pub events: Vec<Event>,
    pub profile: Profile,
    schedule: Schedule,
    detonations: Vec<CellPos>,
    terraces: Vec<CellPos>,
}

impl Simulation {
    /// With no chunks yet.
    pub fn new(
        bounds: CellRect,
        materials: Materials,
        seed: u64,
        max_fall: u8,
        level: Level,
        workers: Workers,
    ) -> Self {
        Self {
            materials,
            seed,
            tick: 0,
            max_fall,
            grid: Grid::new(bounds),
            particles: Particles::default(),
            level,
            workers,
            wants_events: false,
            events: Vec::new(),
            profile: Profile::default(),
            schedule: Schedule::default(),
            liquid: Liquid::default(),
            terraces: Vec::new(),
            detonations: Vec::new(),
        }
    }

    // What is saved, hashed and undone besides the cells.
    part::parts![particles, liquid];

    pub fn step(&mut self) {
        let materials = self.materials.clone();
        let tick = self.tick_with(&materials);
        self.events.clear();
        self.profile = Profile::default();
        self.move_liquids(tick);
        self.grid.begin_tick();
        self.liquid.look_again(tick, &mut self.grid);
        if !self.grid.awake.is_empty() {
            self.run_cell_rules(tick);
            self.flatten_terraces(tick);
        }
        self.fly_and_detonate(tick);
        self.grid.end_tick();
        self.tick += 1;
    }

    fn tick_with<'a>(&self, materials: &'a Materials) -> Tick<'a> {
        let Self { level, seed, max_fall, wants_events, .. } = *self;
        Tick { tables: materials.tables(), level, seed, number: self.tick, max_fall, wants_events }
    }

    fn move_liquids(&mut self, tick: Tick) {
        let start = Instant::now();
        self.liquid.step(tick, &mut self.grid, &mut self.particles.list);
        self.profile.liquid = start.elapsed();
    }

    fn run_cell_rules(&mut self, tick: Tick) {
        let rows = self.grid.awake.iter().map(|entry| u64::from(self.grid[entry.1].rows.count_ones()));
        self.profile.cells = rows.sum::<u64>() * 64;
        let [fall, rules, terraces] = self.schedule.run(tick, &self.grid, &mut self.workers);
        self.profile = Profile { fall, rules, liquid: self.profile.liquid + terraces, ..self.profile };
        self.workers.merge(
            &mut self.grid,
            &mut self.particles.list,
            &mut self.detonations,
            &mut self.terraces,
            &mut self.events,
        );
    }

    fn flatten_terraces(&mut self, tick: Tick) {
        let start = Instant::now();
        liquid::terraces::flatten(tick, &mut self.grid, &mut self.terraces);
        self.profile.liquid += start.elapsed();
    }

    fn fly_and_detonate(&mut self, tick: Tick) {
        let start = Instant::now();
        self.particles.step(&mut self.grid, &self.liquid.currents, tick.tables, tick.number);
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
        self.grid.woken.is_empty()
            && !self.liquid.is_awake(&self.grid)
            && self.particles.awake(&self.grid).next().is_none()
    }

    pub fn bytes(&self) -> usize {
        self.grid.bytes() + self.liquid.bytes()
    }
}
