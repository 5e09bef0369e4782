//! Draws a world. It only reads, so drawing never changes the simulation.

mod backdrop;
mod blend;
mod camera;
mod compose;
mod far;
mod frame;
mod haze;
mod light;
mod near;
mod overlay;
mod palette;
mod rain;
mod row;
mod summary;
mod texture;
mod tile;

use std::time::{Duration, Instant};

pub use camera::{Camera, Zoom};
use far::Far;
use frame::Frame;
use near::{Near, Pass};
use overlay::Overlay;
pub use palette::Look;
use palette::{OUTSIDE, Palette, Setting};

use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellPos, CellRect, ChunkPos},
    },
    sim::workers::Workers,
    terrain::Weather,
    world::{Scenery, World},
};

/// What a camera sees of a world at one moment. See [`World::snapshot`].
pub struct Snapshot {
    scenery: Scenery,
    camera: Camera,
    look: Look,
    /// Over the middle of the picture.
    weather: Weather,
    lamps: Vec<(CellPos, u32)>,
    sprites: Vec<(CellPos, u32)>,
}

impl Snapshot {
    /// Adds a light that is no part of the world, such as a player's torch. Its colour is `0x00RRGGBB`.
    pub fn add_light(&mut self, at: CellPos, colour: u32) {
        self.lamps.push((at, colour));
    }

    /// Adds cells of a figure that is no part of the world, each with its colour. They are in front, in the light that is there.
    pub fn add_sprite(&mut self, cells: impl IntoIterator<Item = (CellPos, u32)>) {
        self.sprites.extend(cells);
    }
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
    gloom: u8,
    budget: Option<Duration>,
    complete: bool,
    workers: Workers,
    setting: Option<Setting>,
    camera: Option<Camera>,
    pixels: Vec<u32>,
    near: Near,
    far: Far,
    /// The chunks that the overlay has drawn over.
    covered: Vec<ChunkPos>,
    /// The tick, and the numbers of particles and flashes, that it was drawn for.
    moment: (u64, usize, usize),
    sprites: Vec<(CellPos, u32)>,
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl Renderer {
    /// A renderer with the natural look, which draws on the calling thread.
    pub fn new() -> Self {
        Self {
            look: Look::Natural,
            gloom: light::GLOOM,
            budget: None,
            complete: true,
            workers: Workers::new(1).expect("one worker needs no thread"),
            setting: None,
            camera: None,
            pixels: vec![0],
            near: Near::default(),
            far: Far::default(),
            covered: Vec::new(),
            moment: (0, 0, 0),
            sprites: Vec::new(),
        }
    }

    /// Sets the style.
    pub fn set_look(&mut self, look: Look) {
        self.look = look;
    }

    /// Whether it is dark where no light reaches, which it is at first. If not, everything is plainly visible.
    pub fn set_darkness(&mut self, on: bool) {
        self.gloom = if on { light::GLOOM } else { light::VISIBLE };
    }

    /// Draws on this many threads of its own, from 1 to 1,024. The picture is the same on any number.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        self.workers = Workers::new(threads)?;
        Ok(())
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
        &self.pixels
    }

    /// Brings the picture up to date, and returns whether it may have changed.
    pub fn draw(&mut self, world: &World, camera: &Camera) -> Result<bool> {
        self.draw_snapshot(&world.snapshot(camera, self.look))
    }

    /// Like [`draw`](Self::draw), with the snapshot's camera and look.
    pub fn draw_snapshot(&mut self, snapshot: &Snapshot) -> Result<bool> {
        let Snapshot { scenery, camera, look, weather, lamps, sprites } = snapshot;
        let visible = camera.rect().intersection(scenery.land.bounds);
        if visible.is_some_and(|rect| rect.chunk_count() > 1 << 18) {
            return Err(Error::Invalid("the picture is past the limit of 32768×32768 cells".into()));
        }
        let mut changed = self.prepare(scenery, camera, *look);
        let moment = (scenery.tick, scenery.particles.len(), scenery.flashes.len());
        let is_new = std::mem::replace(&mut self.moment, moment) != moment || self.sprites != *sprites;
        self.sprites.clone_from(sprites);
        self.near.set_light(backdrop::Sky::of(*weather), lamps);
        self.complete = true;
        let deadline = self.budget.map(|budget| Instant::now() + budget);
        let (Some(visible), Self { setting: Some(setting), near, far, workers, covered, pixels, .. }) =
            (visible, &mut *self)
        else {
            return Ok(changed);
        };
        let pass = Pass { scenery, setting, deadline };
        let (frame, is_far) =
            (&mut Frame { camera: *camera, top: 0, pixels }, camera.zoom().cells() >= far::NEAREST);
        // The overlay blends with what is under it, so none of the last one may be left when it is drawn again.
        let mut is_covered = !(is_new || changed);
        let mut complete = is_far || near.refresh(&pass, visible, workers)?;
        loop {
            if !is_covered {
                covered
                    .drain(..)
                    .for_each(|pos| if is_far { far.hide(Some(pos)) } else { near.hide(Some(pos)) });
            }
            let (drew, done) = if is_far {
                far.show(&pass, visible, frame)?
            } else {
                (near.show(&pass, visible, frame, workers), true)
            };
            (changed, complete) = (changed || drew, complete && done);
            if !(drew && std::mem::take(&mut is_covered)) {
                break;
            }
        }
        if !is_covered {
            let mut overlay = Overlay { frame, setting, near, visible, covered };
            overlay.draw(scenery, sprites, workers);
            if *look == Look::Natural && !is_far {
                rain::draw(&mut overlay, scenery, *weather);
            }
            changed |= !covered.is_empty();
        }
        self.complete = complete;
        Ok(changed)
    }

    /// Drops whatever no longer holds. Returns whether the picture starts afresh.
    fn prepare(&mut self, scenery: &Scenery, camera: &Camera, look: Look) -> bool {
        let (land, gloom) = (&scenery.land, self.gloom);
        let (world, stride) = ((land.seed, land.bounds), camera.zoom().cells());
        let holds = |it: &Setting| {
            it.materials.is(&land.materials)
                && (it.world, it.palette.look, it.stride, it.gloom) == (world, look, stride, gloom)
        };
        if !self.setting.as_ref().is_some_and(holds) {
            let palette = Palette::new(land.materials.tables(), look);
            self.setting = Some(Setting { materials: land.materials.clone(), world, stride, gloom, palette });
            (self.near, self.far) = Default::default();
        } else if self.camera == Some(*camera) {
            return false;
        }
        self.near.hide(None);
        self.far.hide(None);
        self.camera = Some(*camera);
        self.pixels.resize(camera.size().0 as usize * camera.size().1 as usize, OUTSIDE);
        if camera.rect().intersection(land.bounds) != Some(camera.rect()) {
            self.pixels.fill(OUTSIDE);
        }
        true
    }
}

impl World {
    /// What a camera sees now, for [`Renderer::draw_snapshot`] to draw on another thread while the world goes on.
    ///
    /// It shares the cells and so is quick to take. Drop it soon: the world copies each chunk that it changes while a
    /// snapshot has it.
    pub fn snapshot(&self, camera: &Camera, look: Look) -> Snapshot {
        Snapshot {
            scenery: self.scenery(camera.rect().grown(64 * light::REACH), look == Look::Air),
            camera: *camera,
            look,
            weather: self.weather(camera.rect().centre().x).unwrap_or_default(),
            lamps: Vec::new(),
            sprites: Vec::new(),
        }
    }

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
