//! What decides the future, and the stages of a tick.

pub(crate) mod air;
mod blast;
pub(crate) mod bodies;
pub(crate) mod clearings;
pub(crate) mod climate;
mod currents;
pub(crate) mod event;
mod jolt;
mod liquid;
pub(crate) mod machines;
pub(crate) mod part;
pub(crate) mod particle;
pub(crate) mod particles;
mod repose;
mod rules;
mod schedule;

pub(crate) mod snapshot;
mod strips;
mod tick;
pub(crate) mod tuning;
mod wind;
pub(crate) mod workers;

use std::time::Duration;

use air::Air;
use blast::Charges;
pub(crate) use blast::{Blasts, Flash};
use bodies::{Bodies, Scene};
use clearings::Clearings;
use event::{Event, Fires};
use jolt::Jolt;
use liquid::Liquid;
use machines::{Doors, Machines, Site};
use particles::Particles;
pub(crate) use rules::custom::Rules;
pub use rules::custom::{Rule, Turn};
pub(crate) use rules::motion::fall::MAX_FALL;
use schedule::Schedule;
use tick::Tick;
use tuning::blast::FLASH_TICKS;
pub(crate) use tuning::blast::MAX_BLAST_RADIUS;
use wind::Wind;
use workers::Workers;

use crate::{
    base::{
        clock::Instant,
        geometry::{CellPos, CellRect, ChunkPos},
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
    pub bodies: Duration,
    pub air: Duration,
    pub machines: Duration,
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
    pub bodies: Bodies,
    pub air: Air,
    pub charges: Charges,
    pub doors: Doors,
    pub climate: climate::Climate,
    pub clearings: Clearings,
    pub rules: Rules,

    // Nothing from here on changes a result.
    pub level: Level,
    pub workers: Workers,
    pub wants_events: bool,
    pub events: Vec<Event>,
    pub profile: Profile,
    pub flashes: Vec<Flash>,
    pub machines: Machines,
    fires: Fires,
    schedule: Schedule,
    detonations: Vec<(CellPos, u64)>,
    terraces: Vec<CellPos>,
    jolts: Vec<Jolt>,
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
            bodies: Bodies::default(),
            air: Air::default(),
            charges: Charges::default(),
            doors: Doors::default(),
            climate: Default::default(),
            clearings: Clearings::default(),
            rules: Rules::default(),
            fires: Fires::default(),
            machines: Machines::default(),
            flashes: Vec::new(),
            jolts: Vec::new(),
            terraces: Vec::new(),
            detonations: Vec::new(),
        }
    }

    // What is saved, hashed and undone besides the cells.
    part::parts![particles, liquid, bodies, air, charges, doors, climate, clearings, fires];

    pub fn step(&mut self) {
        match self.workers.begin_tick() {
            Some(pool) => pool.install(&mut || self.run_stages()),

            None => self.run_stages(),
        }
        self.workers.end_tick();
    }

    fn run_stages(&mut self) {
        let materials = self.materials.clone();
        let tick = self.tick_with(&materials);
        self.rules.follow(&materials);
        self.profile = Profile::default();
        self.flashes.retain(|flash| flash.tick + FLASH_TICKS > tick.number);
        self.move_air(tick);
        self.clearings.shut(&mut self.grid, tick.tables);
        self.move_liquids(tick);
        self.grid.begin_tick();
        self.liquid.look_again(tick, &mut self.grid);
        if !self.grid.awake.is_empty() {
            self.run_cell_rules(tick);
            self.flatten_terraces(tick);
        }
        self.fires
            .update(self.workers.records().flat_map(|records| records.blazes.drain(..)), &mut self.events);
        self.fly_and_detonate(tick);
        self.run_machines();
        self.move_bodies();
        self.grid.end_tick();
        self.tick += 1;
    }

    fn tick_with<'a>(&self, materials: &'a Materials) -> Tick<'a> {
        let Self { level, seed, max_fall, wants_events, .. } = *self;
        Tick { tables: materials.tables(), level, seed, number: self.tick, max_fall, wants_events }
    }

    fn move_air(&mut self, tick: Tick) {
        let start = Instant::now();
        let Self { air, grid, workers, bodies, particles, .. } = self;
        air.step(tick, grid, workers);
        if !air.is_absent() {
            Wind { air, tick, bodies }.blow(grid, workers, &mut particles.list);
            bodies.feel(air, workers);
        }
        self.profile.air = start.elapsed();
    }

    fn move_liquids(&mut self, tick: Tick) {
        let start = Instant::now();
        self.liquid.step(tick, &mut self.grid, &self.air, &mut self.particles.list, &mut self.workers);
        self.profile.liquid = start.elapsed();
    }

    fn run_cell_rules(&mut self, tick: Tick) {
        let rows = self.grid.awake.iter().map(|entry| u64::from(self.grid[entry.1].rows.count_ones()));
        self.profile.cells = rows.sum::<u64>() * 64;
        let [fall, rules, terraces] = self.schedule.run(tick, &self.rules, &mut self.grid, &mut self.workers);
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
        self.particles.step(&mut self.grid, &self.liquid.currents, tick, &mut self.workers);
        self.clearings.open(&mut self.grid, tick.tables);
        if !(self.detonations.is_empty() && self.charges.is_empty()) {
            let (lit, mut charges) =
                (std::mem::take(&mut self.detonations), std::mem::take(&mut self.charges));
            self.blasts(tick).detonate(&mut charges, &lit);
            self.charges = charges;
        }
        self.profile.particles = start.elapsed();
    }

    fn blasts<'a>(&'a mut self, tick: Tick<'a>) -> Blasts<'a> {
        let Self { grid, air, bodies, particles, events, jolts, flashes, workers, .. } = self;
        Blasts { tick, grid, air, bodies, particles: &mut particles.list, events, jolts, flashes, workers }
    }

    fn run_machines(&mut self) {
        let start = Instant::now();
        self.with_machines(Machines::step);
        self.profile.machines = start.elapsed();
    }

    /// Lends the machines, with all that they act on.
    pub fn with_machines<T>(&mut self, act: impl FnOnce(&mut Machines, &mut Site) -> T) -> T {
        let materials = self.materials.clone();
        let tick = self.tick_with(&materials);
        let Self { grid, air, bodies, particles, doors, machines, .. } = self;
        let notes = std::mem::take(&mut machines.notes);
        let mut site = Site {
            tick,
            tables: tick.tables,
            grid,
            air,
            bodies,
            particles: &mut particles.list,
            doors,
            notes,
        };
        let outcome = act(machines, &mut site);
        machines.notes = site.notes;
        outcome
    }

    fn move_bodies(&mut self) {
        let (start, jolts) = (Instant::now(), std::mem::take(&mut self.jolts));
        let mut clearings = std::mem::take(&mut self.clearings);
        self.with_bodies(|bodies, scene| {
            bodies.step(&jolts, &mut clearings, scene);
            clearings.open(scene.grid, scene.tick.tables);
        });
        self.clearings = clearings;
        self.profile.bodies = start.elapsed();
    }

    /// Lends what is needed to set off a blast or an impulse between ticks.
    pub fn shake(&mut self, shake: impl FnOnce(&mut Blasts)) {
        // What has just been painted is ground by the time that it is hit.
        self.with_bodies(Bodies::loosen_pieces);
        let materials = self.materials.clone();
        shake(&mut self.blasts(self.tick_with(&materials)));
        let jolts = std::mem::take(&mut self.jolts);
        self.with_bodies(|bodies, scene| bodies.jolt(&jolts, scene));
    }

    /// Lends the bodies, with all that they act on.
    pub fn with_bodies<T>(&mut self, act: impl FnOnce(&mut Bodies, &mut Scene) -> T) -> T {
        let materials = self.materials.clone();
        let tick = self.tick_with(&materials);
        let Self { grid, particles, liquid, bodies, events, workers, .. } = self;
        act(
            bodies,
            &mut Scene {
                tick,
                grid,
                particles: &mut particles.list,
                currents: &liquid.currents,
                events,
                workers,
            },
        )
    }

    /// After these chunks have joined, and others have left.
    pub fn welcome(&mut self, joined: &[ChunkPos]) {
        self.with_machines(Machines::look_everywhere);
        self.bodies
            .follow(joined, part::View { grid: &self.grid, materials: &self.materials, level: self.level });
    }

    pub fn set_bodies(&mut self, on: bool) {
        if std::mem::replace(&mut self.bodies.is_off, !on) && on {
            self.welcome(&self.grid.entries().map(|entry| entry.0).collect::<Vec<_>>());
        }
    }

    /// Whether nothing can change without an edit.
    pub fn is_asleep(&self) -> bool {
        self.grid.woken.is_empty()
            && !self.liquid.is_awake(&self.grid)
            && !self.bodies.is_awake()
            && !self.air.is_awake(&self.grid)
            && self.charges.is_empty()
            && self.clearings.are_none()
            && self.machines.is_asleep()
            && self.particles.awake(&self.grid).next().is_none()
    }

    pub fn bytes(&self) -> usize {
        self.grid.bytes() + self.liquid.bytes() + self.air.bytes()
    }
}
