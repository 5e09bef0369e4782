//! The facade: a world, and the stages of its tick.

mod editing;
mod flood;
mod history;
mod movement;
mod options;
mod queries;
mod residency;
#[cfg(feature = "storage")]
mod saving;
mod stats;
mod stream;

use std::{collections::BTreeMap, sync::Arc, time::Instant};

use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellPos, CellRect, ChunkPos, MAX_SIDE},
        simd::Level,
    },
    edit::{Edit, VIEW},
    grid::{Grid, cells::Cells, dirty::DirtyRect},
    materials::Materials,
    sim::{
        blast::Blasts,
        event::Event,
        particles::Particles,
        pressure::Pressure,
        rules::motion::fall::MAX_FALL,
        schedule::Schedule,
        tick::Tick,
        workers::{Workers, cores},
    },
    store::Store,
    terrain::{Earth, Generator, Land},
    world::stream::Stream,
};
use ahash::AHashMap;
use history::History;
pub use movement::{Hit, Movement};
pub use options::Options;
use parking_lot::Mutex;
pub use queries::{Amount, Cell, ChangeTracker, Totals};
pub use stats::{Stats, WorldHash};

/// A world of falling sand: a closed box, or endless terrain.
///
/// The same seed and edits give the same world on any number of threads and any CPU.
///
/// ```
/// use grainfall::{CellRect, Edit, Options, World};
///
/// let mut world = World::boxed(128, 128, &Options::new())?;
/// let water = world.materials().id("water")?;
/// world.apply(&Edit::rect(CellRect::new((0, 0), 32, 64), water))?;
/// while !world.is_asleep() {
///     world.step()?;
/// }
/// assert_eq!(world.totals(world.bounds())?.of(water).cells(), 32.0 * 64.0);
/// assert_eq!(world.get((127, 120)).unwrap().material, water);
/// # Ok::<(), grainfall::Error>(())
/// ```
pub struct World {
    // What decides the future.
    pub(crate) land: Land,
    pub(crate) grid: Grid,
    pub(crate) particles: Particles,
    tick: u64,
    pub(crate) max_fall: u8,
    view: CellRect,
    regions: Vec<CellRect>,
    pending: BTreeMap<u64, Vec<Edit>>,
    history: History,

    // Chunks that are not simulated. The stream's threads use the store, so it is dropped first.
    stream: Option<Stream>,
    store: Store,
    /// The whole chunks that are simulated.
    resident: Vec<CellRect>,
    /// Counts changes to chunks that are not simulated.
    frozen_version: u64,
    peeked: Mutex<AHashMap<ChunkPos, Cells>>,
    #[cfg(feature = "storage")]
    saving: saving::Saving,

    // Scratch and measurements.
    pub(crate) level: Level,
    workers: Workers,
    schedule: Schedule,
    pressure: Pressure,
    detonations: Vec<CellPos>,
    wants_events: bool,
    events: Vec<Event>,
    measured: Stats,
}

impl World {
    /// An empty closed box with its top left cell at 0,0. Each side is from 1 to 16,384 cells.
    pub fn boxed(width: u32, height: u32, options: &Options) -> Result<Self> {
        Self::new(None, Self::box_of(width, height)?, options)?.filled()
    }

    /// An endless world of generated terrain, with its view on the origin.
    pub fn endless(options: &Options) -> Result<Self> {
        let generator = options.generator.clone().unwrap_or_else(|| Arc::new(Earth));
        Self::new(Some(generator), CellRect::WORLD, options)?.filled()
    }

    fn box_of(width: u32, height: u32) -> Result<CellRect> {
        if width.min(height) == 0 || width.max(height) > MAX_SIDE {
            return Err(Error::Invalid(format!(
                "a box of {width}×{height} is outside the limits of 1 to {MAX_SIDE} a side"
            )));
        }
        Ok(CellRect::new((0, 0), width, height))
    }

    /// A world with no chunks yet.
    fn new(generator: Option<Arc<dyn Generator>>, bounds: CellRect, options: &Options) -> Result<Self> {
        let max_fall = options.max_fall.unwrap_or(8);
        if !(1..=MAX_FALL).contains(&max_fall) {
            return Err(Error::Invalid(format!(
                "the fastest fall must be from 1 to {MAX_FALL}, not {max_fall}"
            )));
        }
        let threads = options.threads.unwrap_or_else(cores);
        Ok(Self {
            workers: Workers::new(threads)?,
            stream: generator.as_ref().map(|_| Stream::new((threads / 2).clamp(1, 4))),
            view: generator.as_ref().map_or(bounds, |_| CellRect::centred((0, 0), VIEW.0, VIEW.1)),
            land: Land::new(generator, bounds, options.seed.unwrap_or(0), options.materials.clone()),
            grid: Grid::default(),
            particles: Particles::default(),
            tick: 0,
            max_fall,
            regions: Vec::new(),
            pending: BTreeMap::new(),
            history: History::default(),
            store: Store::default(),
            resident: Vec::new(),
            frozen_version: 0,
            peeked: Mutex::default(),
            #[cfg(feature = "storage")]
            saving: saving::Saving::default(),
            level: if options.portable { Level::fallback() } else { Level::new() },
            schedule: Schedule::default(),
            pressure: Pressure::default(),
            detonations: Vec::new(),
            wants_events: false,
            events: Vec::new(),
            measured: Stats::default(),
        })
    }

    fn filled(mut self) -> Result<Self> {
        self.follow_view(None)?;
        if !self.is_endless() {
            self.grid.sleep();
        }
        Ok(self)
    }

    /// Simulates one tick, then applies the edits that are scheduled before the next.
    ///
    /// It fails only if such an edit is refused or a stored chunk cannot be read. The tick has then
    /// happened, and the world can go on.
    pub fn step(&mut self) -> Result<()> {
        let start = Instant::now();
        self.events.clear();
        self.grid.begin_tick();
        self.workers.occupied = self.stream.as_ref().map_or(0, Stream::busy_threads);
        let tick = Tick {
            tables: self.land.materials.tables(),
            level: self.level,
            seed: self.land.seed,
            number: self.tick,
            max_fall: self.max_fall,
            wants_events: self.wants_events,
        };
        let (grid, workers, stats) = (&mut self.grid, &mut self.workers, &mut self.measured);
        stats.simulated_cells =
            grid.awake.iter().map(|entry| u64::from(grid[entry.1].rows.count_ones()) * 64).sum();
        if !grid.awake.is_empty() {
            self.pressure.prepare(grid);
            [stats.fall_time, stats.rules_time, stats.pressure_time] =
                self.schedule.run(tick, grid, &self.pressure, workers);
            workers.merge(grid, &mut self.particles.list, &mut self.detonations, &mut self.events);
            let before = Instant::now();
            self.pressure.step(tick, grid, workers, &mut self.particles.list);
            workers.records().for_each(|records| grid.woken.append(&mut records.woken));
            stats.pressure_time += before.elapsed();
        } else {
            (stats.fall_time, stats.rules_time, stats.pressure_time) = Default::default();
        }
        let before = Instant::now();
        self.particles.step(grid, tick.tables, tick.number);
        Blasts { tick, grid, particles: &mut self.particles.list, events: &mut self.events }
            .detonate(&self.detonations);
        self.detonations.clear();
        stats.particles_time = before.elapsed();
        grid.end_tick();
        self.tick += 1;

        let result = self.apply_due();
        self.measured.tick_time = start.elapsed();
        self.measured.serial_time =
            self.measured.tick_time.saturating_sub(std::mem::take(&mut self.workers.shared_time));
        result
    }

    /// How many ticks have been simulated.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The seed of terrain and chance.
    pub fn seed(&self) -> u64 {
        self.land.seed
    }

    /// The materials in use.
    pub fn materials(&self) -> &Materials {
        &self.land.materials
    }

    /// Whether this is generated terrain, and not a closed box.
    pub fn is_endless(&self) -> bool {
        self.land.generator.is_some()
    }

    /// Every cell that there is. Around it is an indestructible wall.
    pub fn bounds(&self) -> CellRect {
        self.land.bounds
    }

    /// The view, which [`Edit::look`] moves.
    pub fn view(&self) -> CellRect {
        self.view
    }

    /// Whether nothing that is simulated can change without an edit, and no edit is scheduled.
    pub fn is_asleep(&self) -> bool {
        self.grid.woken.is_empty() && self.pending.is_empty() && !self.particles.any_awake(&self.grid)
    }

    /// Makes the next tick look at every simulated cell. In a sleeping world, that changes none.
    pub fn wake_all(&mut self) {
        self.grid
            .entries()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|entry| self.grid.wake(entry.1, DirtyRect::ALL));
    }

    /// Turns the recording of [`events`](Self::events) on or off. It starts off.
    pub fn set_events(&mut self, wanted: bool) {
        self.wants_events = wanted;
    }

    /// What happened in the last tick and in the edits since, in an order that never varies.
    pub fn events(&self) -> &[Event] {
        &self.events
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("World")
            .field("bounds", &self.bounds())
            .field("tick", &self.tick)
            .finish_non_exhaustive()
    }
}
