//! The facade: a simulation, with the chunks around it, its history and its file.

mod bodies;
mod cache;
mod editing;
mod flood;
mod history;
mod movement;
mod options;
mod outlines;
mod queries;
mod records;
mod residency;
#[cfg(feature = "storage")]
mod saving;
mod scenery;
mod snapshot;
mod stats;
mod stream;
#[cfg(test)]
mod tests;
mod totals;
mod usage;
mod weather;

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::{
    base::{
        clock::Instant,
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
pub use movement::{Hit, Movement, Trace};
pub use options::Options;

use residency::Residency;
pub(crate) use scenery::Scenery;
pub use snapshot::Snapshot;
pub use stats::{Stats, WorldHash};
pub use totals::{Outcome, Totals};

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
    /// Those as text, until more are added.
    edits_text: Option<Arc<str>>,
    history: History,
    ledger: Option<totals::Ledger>,
    /// How many of the events are of a tick, or have been read. The next tick drops those.
    events_seen: AtomicUsize,
    note: String,
    #[cfg(feature = "storage")]
    saving: saving::Saving,
    /// The last tick with its edits, and the part of that which only one thread could work on.
    tick_time: Duration,
    serial_time: Duration,
}

impl World {
    /// A closed box with its top left cell at 0,0. Each side is from 1 to 16,384 cells.
    ///
    /// It is empty, unless the options have a [`Generator`]. That fills it once, and is not needed to open it again.
    pub fn boxed(width: u32, height: u32, options: &Options) -> Result<Self> {
        let mut world = Self::new(None, Self::box_of(width, height)?, options)?.filled()?;
        if let Some(generator) = &options.generator {
            world.bring_back(&Vec::from_iter(Land::needs(Some(&**generator), world.materials())))?;
            let land =
                Land::new(Some(generator.clone()), world.bounds(), world.seed(), world.materials().clone());
            for pos in world.bounds().chunks() {
                world.change_chunk(pos, |cells, changes| {
                    *cells = land.generate(pos);
                    (0..64).for_each(|y| changes.add(y, u64::MAX));
                })?;
            }
            world.sim.welcome(&Vec::from_iter(world.bounds().chunks()));
        }
        Ok(world)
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
        let may_spawn = !(options.no_threads || cfg!(target_family = "wasm"));
        let threads = if may_spawn { options.threads.unwrap_or_else(cores) } else { 1 };
        let workers = if options.host_pool { Workers::of_host() } else { Workers::new(threads)? };
        let level = if options.portable { Level::fallback() } else { Level::new() };
        let (seed, given) = (options.seed.unwrap_or(0), &options.materials);
        // Custom materials come first, and the generator makes do without what there is then no room for.
        let mut needs = Land::needs(generator.as_deref(), given);
        needs.extend(options.rules.list.iter().flat_map(|it| it.0.materials()));
        let materials = &given.keeping(&needs).unwrap_or_else(|_| given.clone());
        let mut sim = Simulation::new(bounds, materials.clone(), seed, max_fall, level, workers);
        sim.rules = options.rules.clone();
        sim.set_bodies(options.bodies.unwrap_or(true));
        Ok(Self {
            sim,
            residency: Residency::new(
                Land::new(generator, bounds, seed, materials.clone()),
                may_spawn.then_some(threads),
            ),
            pending: BTreeMap::new(),
            history: History::default(),
            edits_text: None,
            ledger: None,
            events_seen: 0.into(),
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
        self.sim.events.drain(..*self.events_seen.get_mut());
        self.sim.step();
        self.let_weather_act();
        let result = self.apply_due();
        *self.events_seen.get_mut() = self.sim.events.len();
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

    /// Applies [`Edit::regions`].
    pub fn set_regions(&mut self, regions: &[CellRect]) -> Result<()> {
        self.apply(&Edit::regions(regions))
    }

    /// Brings the simulated chunks in line with the view, the regions and perhaps one more area.
    fn follow_view(&mut self, extra: Option<CellRect>) -> Result<()> {
        self.residency.follow_view(&mut self.sim, &mut self.history, extra)?;
        extra.inspect(|_| self.note_simulated());
        Ok(())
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

    /// What happened in the last tick and in the edits since, in an order that never varies. Those of earlier edits that
    /// had not been read before that tick come first.
    pub fn events(&self) -> &[Event] {
        self.events_seen.store(self.sim.events.len(), Relaxed);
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
