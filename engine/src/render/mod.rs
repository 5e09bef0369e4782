//! Draws a world. It only reads, so drawing never changes the simulation.

mod backdrop;
mod blend;
mod camera;
mod capture;
mod changes;
mod compose;
mod far;
mod frame;
mod haze;
mod layer;
mod light;
mod near;
mod overlay;
mod palette;
mod rain;
mod row;
mod summary;
mod texture;
mod tile;

use std::{collections::BTreeMap, time::Duration};

pub use camera::{Camera, Zoom};
pub use capture::Capture;
pub use changes::{ChangeTracker, PixelRect};
use far::Far;
use frame::Frame;
use layer::Format;
pub use layer::Layer;
use near::{Near, Pass};
use overlay::Overlay;
pub use palette::Look;
use palette::{OUTSIDE, Palette, Setting};

use crate::{
    base::{
        clock::Instant,
        error::{Error, Result},
        geometry::{CellPos, CellRect, ChunkPos},
    },
    edit::Image,
    materials::MaterialId,
    sim::workers::Workers,
    world::{Scenery, World},
};

/// Draws a world into pixels of the form `0x00RRGGBB`, or one [`Layer`] of it into RGBA, and redraws only what has changed.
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
    format: Format,
    textures: BTreeMap<MaterialId, Image>,
    changed: Vec<PixelRect>,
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
            format: Format::Opaque,
            textures: BTreeMap::new(),
            changed: Vec::new(),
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

    /// A renderer of one layer, with real alpha and no backdrop. Read it with [`rgba`](Self::rgba).
    ///
    /// ```
    /// use grainfall::{Camera, Layer, Options, Renderer, World, Zoom};
    ///
    /// let mut world = World::boxed(2, 1, &Options::new())?;
    /// world.set((1, 0), world.materials().id("steel")?)?;
    /// let mut renderer = Renderer::of(Layer::All);
    /// renderer.draw(&world, &Camera::showing(world.bounds(), Zoom::ONE))?;
    /// assert_eq!((renderer.rgba()[3], renderer.rgba()[7]), (0, 255));
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    pub fn of(layer: Layer) -> Self {
        Self { format: Format::Clear(layer), ..Self::new() }
    }

    /// Draws a material with a picture that repeats across the world, or with `None` as usual.
    ///
    /// Only solids that are in place show the picture. What moves takes its sixteen shades from it. For a pattern that
    /// moves with the cells, see [`Edit::recolour`](crate::Edit::recolour).
    pub fn set_texture(&mut self, material: MaterialId, texture: Option<&Image>) {
        self.textures.remove(&material);
        self.textures.extend(texture.map(|image| (material, image.clone())));
        self.setting = None;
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

    /// Draws in the rayon pool that it is called from, as [`Options::host_pool`](crate::Options::host_pool) does.
    pub fn set_host_pool(&mut self) {
        self.workers = Workers::of_host();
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

    /// The last picture of a [`Layer`], row by row: red, green, blue and alpha, with the colour multiplied by the alpha.
    pub fn rgba(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }

    /// At least the pixels that the last draw changed, by light and glow too. No two overlap.
    pub fn changed(&self) -> &[PixelRect] {
        &self.changed
    }

    /// Brings the picture up to date, and returns whether it may have changed.
    pub fn draw(&mut self, world: &World, camera: &Camera) -> Result<bool> {
        self.draw_capture(&world.capture(camera, self.look))
    }

    /// Like [`draw`](Self::draw), with the capture's camera and look.
    pub fn draw_capture(&mut self, capture: &Capture) -> Result<bool> {
        let mut drawn = Vec::new();
        let is_afresh = self.paint(capture, &mut drawn).inspect_err(|_| self.setting = None)?;
        self.changed = changes::pixel_rects(&capture.camera, (!is_afresh).then_some(drawn));
        Ok(!self.changed.is_empty())
    }

    /// Adds the chunks that it draws. Returns whether the picture has started afresh.
    fn paint(&mut self, capture: &Capture, drawn: &mut Vec<ChunkPos>) -> Result<bool> {
        let Capture { scenery, camera, look, weather, lamps, sprites } = capture;
        let visible = camera.rect().intersection(scenery.land.bounds);
        if visible.is_some_and(|rect| rect.chunk_count() > 1 << 18) {
            return Err(Error::Invalid("the picture is past the limit of 32768×32768 cells".into()));
        }
        let is_afresh = self.prepare(scenery, camera, *look);
        let moment = (scenery.tick, scenery.particles.len(), scenery.flashes.len());
        let is_new = std::mem::replace(&mut self.moment, moment) != moment || self.sprites != *sprites;
        self.sprites.clone_from(sprites);
        self.near.set_light(backdrop::Sky::of(*weather), lamps);
        self.complete = true;
        let (start, budget, format) = (Instant::now(), self.budget, self.format);
        let (Some(visible), Self { setting: Some(setting), near, far, workers, covered, pixels, .. }) =
            (visible, &mut *self)
        else {
            return Ok(is_afresh);
        };
        let pass = Pass { scenery, setting, start, budget };
        let (frame, is_far) =
            (&mut Frame { camera: *camera, top: 0, pixels, format }, camera.zoom().cells() >= far::NEAREST);
        // The overlay blends with what is under it, so none of the last one may be left when it is drawn again.
        let mut is_covered = !(is_new || is_afresh);
        let mut complete = is_far || near.refresh(&pass, visible, workers)?;
        loop {
            if !is_covered {
                covered
                    .drain(..)
                    .for_each(|pos| if is_far { far.hide(Some(pos)) } else { near.hide(Some(pos)) });
            }
            let earlier = drawn.len();
            if is_far {
                complete &= far.show(&pass, visible, frame, drawn)?;
            } else {
                near.show(&pass, visible, frame, workers, drawn);
            }
            if !(drawn.len() > earlier && std::mem::take(&mut is_covered)) {
                break;
            }
        }
        if !is_covered {
            let mut overlay = Overlay { frame, setting, near, visible, covered };
            overlay.draw(scenery, sprites, workers);
            if *look == Look::Natural && !is_far && format.has(Layer::Fluids) {
                rain::draw(&mut overlay, scenery, *weather);
            }
            drawn.extend(&*covered);
        }
        self.complete = complete;
        Ok(is_afresh)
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
            let palette = Palette::new(&land.materials, look, self.format, &self.textures);
            self.setting = Some(Setting { materials: land.materials.clone(), world, stride, gloom, palette });
            (self.near, self.far) = Default::default();
        } else if self.camera == Some(*camera) || self.format == Format::Unseen {
            return false;
        }
        if self.format == Format::Unseen {
            self.pixels.clear();
            return true;
        }
        let outside = if self.format == Format::Opaque { OUTSIDE } else { 0 };
        self.near.hide(None);
        self.far.hide(None);
        self.camera = Some(*camera);
        self.pixels.resize(camera.size().0 as usize * camera.size().1 as usize, outside);
        if camera.rect().intersection(land.bounds) != Some(camera.rect()) {
            self.pixels.fill(outside);
        }
        true
    }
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
