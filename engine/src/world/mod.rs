//! The facade: a simulation, with the chunks around it, its history and its file.

mod bodies;
mod editing;
mod flood;
mod history;
mod movement;
mod options;
mod queries;
mod residency;
#[cfg(feature = "storage")]
mod saving;
mod snapshot;
mod stats;
mod stream;
#[cfg(test)]
mod tests;
mod usage;
mod weather;

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellRect, ChunkPos, MAX_SIDE},
        simd::Level,
    },
    edit::Edit,
    grid::cells::Cells,
    materials::Materials,
    sim::{
        MAX_FALL, Simulation,
        event::Event,
        tuning::USUAL_MAX_FALL,
        workers::{Workers, cores},
    },
    terrain::{Earth, Generator, Land},
};
pub use bodies::Body;
use history::History;
pub use movement::{Hit, Movement};
pub use options::Options;
pub use queries::{Amount, Cell, ChangeTracker, Totals};
use residency::Residency;
pub(crate) use snapshot::Scenery;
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
    sim: Simulation,
    residency: Residency,
    /// Edits that are scheduled, by tick.
    pending: BTreeMap<u64, Vec<Edit>>,
    history: History,
    note: String,
    #[cfg(feature = "storage")]
    saving: saving::Saving,
    /// The last tick with its edits, and the part of that which only one thread could work on.
    tick_time: Duration,
    serial_time: Duration,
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
        let max_fall = options.max_fall.unwrap_or(USUAL_MAX_FALL);
        if !(1..=MAX_FALL).contains(&max_fall) {
            return Err(Error::Invalid(format!(
                "the fastest fall must be from 1 to {MAX_FALL}, not {max_fall}"
            )));
        }
        let threads = options.threads.unwrap_or_else(cores);
        let level = if options.portable { Level::fallback() } else { Level::new() };
        let (seed, given) = (options.seed.unwrap_or(0), &options.materials);
        // Custom materials come first, and the generator makes do without what there is then no room for.
        let materials =
            &given.keeping(&Land::needs(generator.as_deref(), given)).unwrap_or_else(|_| given.clone());
        let mut sim =
            Simulation::new(bounds, materials.clone(), seed, max_fall, level, Workers::new(threads)?);
        sim.set_bodies(options.bodies.unwrap_or(true));
        Ok(Self {
            sim,
            residency: Residency::new(Land::new(generator, bounds, seed, materials.clone()), threads),
            pending: BTreeMap::new(),
            history: History::default(),
            note: String::new(),
            #[cfg(feature = "storage")]
            saving: saving::Saving::default(),
            tick_time: Duration::ZERO,
            serial_time: Duration::ZERO,
        })
    }

    fn filled(mut self) -> Result<Self> {
        self.follow_view(None)?;
        if !self.is_endless() {
            self.sim.grid.sleep();
        }
        Ok(self)
    }

    /// Simulates one tick, then applies the edits that are scheduled before the next.
    ///
    /// It fails only if such an edit is refused or a stored chunk cannot be read. The tick has then
    /// happened, and the world can go on.
    pub fn step(&mut self) -> Result<()> {
        let start = Instant::now();
        self.sim.workers.occupied = self.residency.busy_threads();
        self.sim.step();
        self.let_weather_act();
        let result = self.apply_due();
        self.tick_time = start.elapsed();
        self.serial_time = self.tick_time.saturating_sub(std::mem::take(&mut self.sim.workers.shared_time));
        result
    }

    /// How many ticks have been simulated.
    pub fn tick(&self) -> u64 {
        self.sim.tick
    }

    /// The seed of terrain and chance.
    pub fn seed(&self) -> u64 {
        self.sim.seed
    }

    /// The materials in use.
    pub fn materials(&self) -> &Materials {
        &self.sim.materials
    }

    /// Whether this is generated terrain, and not a closed box.
    pub fn is_endless(&self) -> bool {
        self.residency.land.generator.is_some()
    }

    /// Every cell that there is. Around it is an indestructible wall.
    pub fn bounds(&self) -> CellRect {
        self.residency.land.bounds
    }

    /// The view, which [`Edit::look`] moves.
    pub fn view(&self) -> CellRect {
        self.residency.view
    }

    /// Whether nothing that is simulated can change without an edit, and no edit is scheduled. A world that may
    /// have storms never is.
    pub fn is_asleep(&self) -> bool {
        self.pending.is_empty() && self.sim.is_asleep() && !self.may_thunder()
    }

    /// Makes the next tick look at every simulated cell. In a sleeping world, that changes none.
    pub fn wake_all(&mut self) {
        self.sim.grid.wake_all();
    }

    /// Sets the areas that an endless world simulates besides its view, such as other players' screens.
    ///
    /// There may be 64. Each gets a margin of 256 cells, and only its middle 4096×2304 cells count.
    pub fn set_regions(&mut self, regions: &[CellRect]) -> Result<()> {
        self.residency.set_regions(regions)?;
        self.follow_view(None)
    }

    /// Brings the simulated chunks in line with the view, the regions and perhaps one more area.
    fn follow_view(&mut self, extra: Option<CellRect>) -> Result<()> {
        self.residency.follow_view(&mut self.sim, &mut self.history, extra)
    }

    /// The cells of any chunk, simulated or not.
    fn peek(&self, pos: ChunkPos) -> Result<Cells> {
        self.residency.peek(&self.sim.grid, pos)
    }

    /// Changes the number of workers, from 1 to 1,024. No result depends on it.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        self.sim.workers = Workers::new(threads)?;
        Ok(())
    }

    pub(crate) fn max_fall(&self) -> u8 {
        self.sim.max_fall
    }

    pub(crate) fn has_bodies_off(&self) -> bool {
        self.sim.bodies.is_off
    }

    /// Text of the program's own that is saved with the world, such as where its player is.
    pub fn note(&self) -> &str {
        &self.note
    }

    /// Sets the [`note`](Self::note).
    pub fn set_note(&mut self, note: impl Into<String>) {
        self.note = note.into();
    }

    /// Turns the recording of [`events`](Self::events) on or off. It starts off.
    pub fn set_events(&mut self, wanted: bool) {
        self.sim.wants_events = wanted;
    }

    /// What happened in the last tick and in the edits since, in an order that never varies.
    pub fn events(&self) -> &[Event] {
        &self.sim.events
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("World")
            .field("bounds", &self.bounds())
            .field("tick", &self.sim.tick)
            .finish_non_exhaustive()
    }
}
