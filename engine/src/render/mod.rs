//! Draws a world. It only reads, so drawing never changes the simulation.

mod backdrop;
mod blend;
mod camera;
mod frame;
mod haze;
mod light;
mod overlay;
mod tile;

use std::time::{Duration, Instant};

use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellRect, ChunkPos},
        simd::dispatch,
    },
    grid::{
        cells::Cells,
        grain::{FULL, Grain},
        planes::{FILL, ID, STATE},
        state::State,
    },
    materials::Materials,
    world::{Reader, World},
};
use ahash::AHashMap;
use backdrop::Backdrop;
pub use camera::{Camera, Zoom};
use frame::{Frame, Levels};
use light::Summary;
use overlay::Overlay;
use tile::{Emit, OUTSIDE, Painter, Palette, Tile};

/// What stands for a chunk that has not been looked at.
static ROCK: Summary = Summary::ROCK;

/// The style of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Look {
    /// Sky and caves behind, shaded ground, translucent liquid and glow.
    #[default]
    Natural,
    /// Plain colours on grey.
    Flat,
    /// Temperature.
    Heat,
    /// The air: high pressure in red, low in blue, and wind in green with streaks that point its way.
    Air,
}

/// What is known of one chunk in or next to the picture.
struct Entry {
    version: u64,
    summary: Summary,
    /// The cells of a chunk that is not simulated, from when it is fetched until it is drawn.
    fetched: Option<Cells>,
    /// It or the light on it has changed since it was painted.
    stale: bool,
    /// The picture shows it as it was painted.
    shown: bool,
    /// When zoomed out, its pixels, so that scrolling need not fetch it again.
    thumbnail: Vec<u32>,
}

/// What a renderer's caches hold for.
struct Setting {
    materials: Materials,
    /// The seed and bounds of the world.
    world: (u64, CellRect),
    look: Look,
    stride: usize,
    palette: Palette,
}

/// Draws a world into pixels of the form `0x00RRGGBB`, and redraws only what has changed.
///
/// ```
/// use grainfall::{Camera, Options, Renderer, World, Zoom};
///
/// let world = World::endless(&Options::new())?;
/// let mut renderer = Renderer::new();
/// let camera = Camera::new((0.0, 0.0), 640, 360, Zoom::magnified(2));
/// assert!(renderer.draw(&world, &camera)?);
/// assert_eq!(renderer.pixels().len(), 640 * 360);
/// assert!(!renderer.draw(&world, &camera)?);
/// # Ok::<(), grainfall::Error>(())
/// ```
pub struct Renderer {
    look: Look,
    budget: Option<Duration>,
    complete: bool,
    setting: Option<Setting>,
    frame: Frame,
    entries: AHashMap<ChunkPos, Entry>,
    backdrops: AHashMap<i32, Backdrop>,
    tiles: Box<[Tile; 2]>,
    /// The chunks that the overlay has drawn over.
    covered: Vec<ChunkPos>,
    /// The tick, and the numbers of particles and flashes, that it was drawn for.
    moment: (u64, usize, usize),
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl Renderer {
    /// A renderer with the natural look.
    pub fn new() -> Self {
        Self {
            look: Look::Natural,
            budget: None,
            complete: true,
            setting: None,
            frame: Frame { camera: Camera::new((0.0, 0.0), 1, 1, Zoom::ONE), pixels: vec![0] },
            entries: AHashMap::new(),
            backdrops: AHashMap::new(),
            tiles: Box::new([[[0; 64]; 64]; 2]),
            covered: Vec::new(),
            moment: (0, 0, 0),
        }
    }

    /// Sets the style.
    pub fn set_look(&mut self, look: Look) {
        self.look = look;
    }

    /// Limits the time that one draw spends on chunks that are not simulated. Later draws fill in the rest.
    pub fn set_budget(&mut self, budget: Option<Duration>) {
        self.budget = budget;
    }

    /// Whether the last draw got through everything within its budget.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The last picture, row by row.
    pub fn pixels(&self) -> &[u32] {
        &self.frame.pixels
    }

    /// Brings the picture up to date, and returns whether it may have changed.
    pub fn draw(&mut self, world: &World, camera: &Camera) -> Result<bool> {
        let world = world.reader();
        let (rect, bounds) = (camera.rect(), world.land().bounds);
        if rect.intersection(bounds).is_some_and(|rect| rect.chunk_count() > 1 << 18) {
            return Err(Error::Invalid("the picture is past the limit of 32768×32768 cells".into()));
        }
        let mut changed = self.prepare(world, camera);
        let moment = (world.tick(), world.particles().len(), world.flashes().len());
        let is_new = changed | (std::mem::replace(&mut self.moment, moment) != moment);
        if is_new {
            self.uncover();
        }
        self.complete = true;
        let deadline = self.budget.map(|budget| Instant::now() + budget);
        if let Some((near, visible)) = rect.grown(64).intersection(bounds).zip(rect.intersection(bounds)) {
            // A row is painted once the row under it has been looked at, while its cells are still in cache.
            let row = |area: CellRect, y: i32| {
                let (min, max) = (area.min().chunk(), area.max().chunk());
                (min.x..=max.x).map(move |x| ChunkPos { x, y }).filter(move |_| (min.y..=max.y).contains(&y))
            };
            for y in near.min().chunk().y..=near.max().chunk().y + 1 {
                row(near, y).try_for_each(|pos| self.refresh(world, pos, deadline))?;
                for pos in row(visible, y - 1) {
                    changed |= self.show(world, pos)?;
                }
            }
        }
        if changed && !is_new {
            // The overlay blends with what is under it, so none of the last one may be left.
            self.uncover().into_iter().try_for_each(|pos| self.show(world, pos).map(drop))?;
        }
        if let Some(setting) = self.setting.as_ref().filter(|_| changed || is_new) {
            let Self { frame, covered, look, .. } = self;
            Overlay { frame, palette: &setting.palette, look: *look, covered }.draw(world);
            changed |= !covered.is_empty();
        }
        Ok(changed)
    }

    /// Marks the chunks under the overlay to be shown again, and returns them.
    fn uncover(&mut self) -> Vec<ChunkPos> {
        self.covered
            .iter()
            .for_each(|&pos| _ = self.entries.entry(pos).and_modify(|entry| entry.shown = false));
        std::mem::take(&mut self.covered)
    }

    /// Drops whatever no longer holds. Returns whether the picture starts afresh.
    fn prepare(&mut self, world: Reader, camera: &Camera) -> bool {
        let (materials, stride, identity) =
            (&world.land().materials, camera.zoom().cells(), (world.land().seed, world.land().bounds));
        let holds = |it: &Setting| {
            it.materials.is(materials) && (it.world, it.look, it.stride) == (identity, self.look, stride)
        };
        if !self.setting.as_ref().is_some_and(holds) {
            let palette = Palette::new(materials.tables(), self.look);
            self.setting = Some(Setting {
                materials: materials.clone(),
                world: identity,
                look: self.look,
                stride,
                palette,
            });
            self.entries.clear();
            self.backdrops.clear();
        } else if self.frame.camera == *camera {
            return false;
        }
        let (near, (width, height)) = (camera.rect().grown(128), camera.size());
        self.entries.retain(|pos, _| near.contains(pos.origin()));
        self.entries.values_mut().for_each(|entry| entry.shown = false);
        self.backdrops.retain(|x, _| (near.min().x..=near.max().x).contains(x));
        self.frame.camera = *camera;
        self.frame.pixels.resize(width as usize * height as usize, OUTSIDE);
        if stride > 1
            || camera.rect().intersection(world.land().bounds) != Some(camera.rect())
            || self.budget.is_some()
        {
            self.frame.pixels.fill(OUTSIDE);
        }
        true
    }

    /// Looks at a chunk again if it has changed, and marks what that concerns.
    fn refresh(&mut self, world: Reader, pos: ChunkPos, deadline: Option<Instant>) -> Result<()> {
        let version = world.version_of(pos);
        let known = self.entries.get(&pos);
        if known.is_some_and(|entry| entry.version == version) {
            return Ok(());
        }
        let simulated = world.is_simulated(pos);
        if !simulated && (!self.complete || deadline.is_some_and(|deadline| Instant::now() > deadline)) {
            self.complete = false;
            return Ok(());
        }
        let cells = world.peek(pos, self.frame.camera.zoom().cells())?;
        let summary =
            dispatch!(world.level(), simd => Summary::new(simd, &cells, world.land().materials.tables()));
        if known.is_none_or(|entry| entry.summary != summary) {
            for index in 0..9 {
                self.entries
                    .entry(pos.offset(index % 3 - 1, index / 3 - 1))
                    .and_modify(|entry| entry.stale = true);
            }
        }
        let fetched =
            (!simulated && pos.rect().intersection(self.frame.camera.rect()).is_some()).then_some(cells);
        self.entries.insert(
            pos,
            Entry { version, summary, fetched, stale: true, shown: false, thumbnail: Vec::new() },
        );
        Ok(())
    }

    /// Puts a chunk into the picture if it is not there as it should be.
    fn show(&mut self, world: Reader, pos: ChunkPos) -> Result<bool> {
        let (Some(entry), Some(setting)) = (self.entries.get(&pos), &self.setting) else { return Ok(false) };
        if entry.shown && !entry.stale {
            return Ok(false);
        }
        let (zoom, origin, tables) = (self.frame.camera.zoom(), pos.origin(), setting.materials.tables());
        let mut thumbnail = None;
        if entry.stale || zoom.cells() == 1 {
            let around: [_; 9] =
                std::array::from_fn(|index| pos.offset(index as i32 % 3 - 1, index as i32 / 3 - 1));
            let awaited = |pos: &ChunkPos| {
                !self.entries.contains_key(pos) && world.land().bounds.contains(pos.origin())
            };
            if entry.fetched.is_some() && !self.complete && around.iter().any(awaited) {
                return Ok(false);
            }
            let cells = entry.fetched.clone().map_or_else(|| world.peek(pos, zoom.cells()), Ok)?;
            let painter = Painter {
                tables,
                palette: &setting.palette,
                look: self.look,
                backdrop: self
                    .backdrops
                    .entry(origin.x)
                    .or_insert_with(|| Backdrop::new(world.land(), origin.x, zoom.cells())),
                around: around.map(|pos| self.entries.get(&pos).map_or(&ROCK, |entry| &entry.summary)),
                origin,
                faint: zoom.pixels() == 1,
            };
            let [tile, behind] = &mut *self.tiles;
            let paint = |cells: &Cells, emit: Emit| dispatch!(world.level(), simd => painter.paint(simd, cells, emit));
            if zoom.cells() > 1 {
                paint(&cells, &mut |y, row| tile[y] = *row);
                thumbnail = Some(frame::reduce(tile, zoom.cells()));
            } else if zoom.pixels() == 1 {
                paint(&cells, &mut self.frame.writer(origin));
            } else {
                paint(&cells, &mut |y, row| tile[y] = *row);
                let empty = empty_parts(&painter, &cells);
                if empty.is_some() {
                    paint(&Cells::filled(Grain::air(tables)), &mut |y, row| behind[y] = *row);
                }
                self.frame.magnify(origin, tile, empty.as_ref().map(|empty| Levels { empty, behind }));
            }
        }
        if let Some(entry) = self.entries.get_mut(&pos) {
            (entry.stale, entry.shown, entry.fetched) = (false, true, None);
            entry.thumbnail = thumbnail.unwrap_or_else(|| std::mem::take(&mut entry.thumbnail));
            self.frame.copy(origin, &entry.thumbnail);
        }
        Ok(true)
    }
}

/// How much is missing from each resting cell of liquid that has no other liquid or matter on it.
fn empty_parts(painter: &Painter, cells: &Cells) -> Option<[[u8; 64]; 64]> {
    let (tables, rows) = (painter.tables, &cells.planes.0);
    if !(cells.present & tables.sets.liquids).any() {
        return None;
    }
    let mut empty = [[0; 64]; 64];
    for (y, row) in rows.iter().enumerate() {
        for x in 0..64 {
            let open = if y == 0 {
                painter.around[1].open_floor >> x & 1 == 1
            } else {
                tables.is_open(rows[y - 1][ID][x])
            };
            let level = open & tables.is_liquid(row[ID][x]) & !State(row[STATE][x]).is_falling();
            empty[y][x] = if level { FULL - row[FILL][x] } else { 0 };
        }
    }
    (empty != [[0; 64]; 64]).then_some(empty)
}

impl World {
    /// Draws `rect` at one pixel per cell into `pixels`, row by row, as `0x00RRGGBB`.
    ///
    /// To draw again and again, a [`Renderer`] is much faster.
    pub fn draw(&self, rect: CellRect, look: Look, pixels: &mut [u32]) -> Result<()> {
        let camera = Camera::showing(rect, Zoom::ONE);
        if pixels.len() as u64 != rect.area() || camera.size() != (rect.width(), rect.height()) {
            return Err(Error::Invalid(
                "the buffer needs one pixel for each cell, and at most 16,384 a side".into(),
            ));
        }
        let mut renderer = Renderer::new();
        renderer.set_look(look);
        renderer.draw(self, &camera)?;
        pixels.copy_from_slice(renderer.pixels());
        Ok(())
    }
}
