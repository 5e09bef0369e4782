//! Every change that can be made to a world from outside, as a value that can be scheduled and recorded.

mod action;
pub(crate) mod assembly;
mod body;
mod cells;
pub(crate) mod details;
mod hash;
mod image;
mod machines;
#[cfg(feature = "image")]
mod map;
pub(crate) mod script;
#[cfg(feature = "serde")]
mod sending;
pub(crate) mod shape;
pub(crate) mod stamp;
pub(crate) mod text;
pub(crate) mod writing;

use std::ops::RangeInclusive;

pub(crate) use action::{Action, MARGINS, MAX_MARGIN, Paint, VIEW, check_box};
pub use image::Image;
use shape::Shape;
pub use stamp::Stamp;

use crate::{
    base::{
        chance::Odds,
        error::Error,
        fields::Place,
        geometry::{CellPos, CellRect},
    },
    grid::trim::Trim,
    materials::{
        MaterialId, Materials,
        tables::{BLAST_STRENGTHS, CELSIUS, nearest_heat},
    },
    sim::tuning::{blast::BLAST_CELSIUS, in_units},
};

/// A change to a world, for [`World::apply`](crate::World::apply) or
/// [`World::schedule`](crate::World::schedule). With the Cargo feature `serde` it can be sent, as the text that
/// it has in a scene file.
///
/// ```
/// use grainfall::{CellRect, Edit, Options, World};
///
/// let mut world = World::boxed(200, 100, &Options::new())?;
/// let (sand, steel) = (world.materials().id("sand")?, world.materials().id("steel")?);
/// world.apply(&Edit::line((20, 60), (120, 80), 1, steel))?;
/// world.apply(&Edit::circle((50, 20), 15, sand).chance(0.5))?;
/// world.apply(&Edit::rect(CellRect::new((0, 0), 50, 100), steel).replacing(sand))?;
/// # Ok::<(), grainfall::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Edit {
    pub(crate) action: Action,
    /// Where a scene file gave it.
    pub(crate) place: Option<Place>,
}

impl PartialEq for Edit {
    fn eq(&self, other: &Self) -> bool {
        self.action == other.action
    }
}

impl From<Action> for Edit {
    fn from(action: Action) -> Self {
        Self { action, place: None }
    }
}

fn nearest(value: f32, range: RangeInclusive<f64>) -> f64 {
    f64::from(value).max(*range.start()).min(*range.end())
}

impl Edit {
    /// The error, with the line of the scene that asked for this edit.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match &self.place {
            Some(place) => place.blame(error),
            None => error,
        }
    }

    /// The edit, unless one of the numbers that it was given is NaN.
    fn given<T: Into<f64>>(self, numbers: impl IntoIterator<Item = T>) -> Self {
        if numbers.into_iter().any(|number| number.into().is_nan()) { Action::Nonsense.into() } else { self }
    }

    fn paint(shape: Shape, material: MaterialId) -> Self {
        Action::Paint {
            shape,
            paint: Paint::Handle(material),
            chance: Odds::ALWAYS,
            replacing: None,
            open_only: false,
            digging: None,
            loose: false,
            trim: Trim::default(),
        }
        .into()
    }

    /// Paints a rectangle. Its part inside the world is at most 16,384 cells a side.
    pub fn rect(rect: CellRect, material: MaterialId) -> Self {
        Self::paint(Shape::Rect(rect), material)
    }

    /// Paints a disc. The radius is at most 4,096, and 0 is one cell.
    pub fn circle(at: impl Into<CellPos>, radius: u32, material: MaterialId) -> Self {
        Self::paint(Shape::disc(at.into(), radius), material)
    }

    /// Paints a line with round ends and no gaps.
    pub fn line(from: impl Into<CellPos>, to: impl Into<CellPos>, radius: u32, material: MaterialId) -> Self {
        Self::paint(Shape::Line { from: from.into(), to: to.into(), radius }, material)
    }

    /// Paints the ellipse that just fits in a rectangle of at most 16,384 cells a side.
    pub fn ellipse(rect: CellRect, material: MaterialId) -> Self {
        Self::paint(Shape::Ellipse { rect, wall: None }, material)
    }

    /// Makes a rectangle, ellipse or circle paint only a wall this thick, and leave what is inside.
    #[must_use]
    pub fn hollow(mut self, wall: u32) -> Self {
        if let Action::Paint { shape, .. } = &mut self.action {
            *shape = shape.hollow(wall);
        }
        self
    }

    /// Makes a circle or line paint with a square brush.
    #[must_use]
    pub fn square(mut self) -> Self {
        if let Action::Paint { shape, .. } = &mut self.action {
            *shape = shape.squared();
        }
        self
    }

    /// Makes a shape paint only over air and gas, so that filling a cup does not cut its wall.
    #[must_use]
    pub fn open_only(mut self) -> Self {
        if let Action::Paint { open_only, .. } = &mut self.action {
            *open_only = true;
        }
        self
    }

    /// Makes a shape paint each cell only with this chance, from 0 to 1.
    #[must_use]
    pub fn chance(mut self, probability: f64) -> Self {
        if let Action::Paint { chance, .. } = &mut self.action {
            *chance = Odds::new(probability);
        }
        self
    }

    /// Makes a shape paint only over this material.
    #[must_use]
    pub fn replacing(mut self, material: MaterialId) -> Self {
        if let Action::Paint { replacing, .. } = &mut self.action {
            *replacing = Some(Paint::Handle(material));
        }
        self
    }

    /// Replaces the connected area of one material around `at`. It is refused if the area is over
    /// 4096×4096 cells or, in the endless world, is not enclosed within 1,024 cells of `at`.
    pub fn fill(at: impl Into<CellPos>, material: MaterialId) -> Self {
        Action::Fill { at: at.into(), paint: Paint::Handle(material), trim: Trim::default() }.into()
    }

    /// Places a stamp with its top left cell at `at`. Its air leaves what is there.
    pub fn paste(at: impl Into<CellPos>, stamp: &Stamp) -> Self {
        Action::Paste { at: at.into(), stamp: stamp.clone(), loose: false, trim: Trim::default() }.into()
    }

    /// Empties a rectangle of cells and flying particles, and stills its air.
    pub fn clear(rect: CellRect) -> Self {
        Action::Clear(rect).into()
    }

    /// Warms the matter in a disc by `degrees`, or cools it if they are negative.
    pub fn heat(at: impl Into<CellPos>, radius: u32, degrees: f32) -> Self {
        let degrees = if degrees.is_nan() { 0.0 } else { degrees.clamp(-100_000.0, 100_000.0).into() };
        Action::Heat { at: at.into(), radius, degrees }.into()
    }

    /// An explosion, with a radius of at most 256.
    pub fn blast(at: impl Into<CellPos>, radius: u32) -> Self {
        Action::Blast { at: at.into(), radius, strength: 1.0, celsius: BLAST_CELSIUS }.into()
    }

    /// Makes a blast break things so many times harder, from 0.01 to 100. At 1, it needs a radius of 8 to chip stone.
    ///
    /// ```
    /// use grainfall::{Edit, Options, World};
    ///
    /// let mut world = World::boxed(40, 40, &Options::new())?;
    /// let stone = world.materials().id("stone")?;
    /// world.apply(&Edit::rect(world.bounds(), stone))?;
    /// let bullet = Edit::blast((20, 20), 2).strength(20.0).temperature(20.0);
    /// world.apply(&bullet)?;
    /// assert_ne!(world.get((20, 21)).unwrap().material, stone);
    /// assert_eq!(world.get((20, 23)).unwrap().temperature, 20.0);
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    #[must_use]
    pub fn strength(mut self, factor: f32) -> Self {
        if let Action::Blast { strength, .. } = &mut self.action {
            *strength = nearest(factor, BLAST_STRENGTHS);
        }
        self.given([factor])
    }

    /// Makes what a shape, a fill, a paste, a launch or an [`adjust`](Self::adjust) leaves this hot, in °C.
    ///
    /// A blast has 1,000 unless it is given this. Under 400 it has no flame or flash and sets off no explosive, and at 20
    /// or less it warms nothing.
    #[must_use]
    pub fn temperature(mut self, degrees: f32) -> Self {
        if let Action::Blast { celsius, .. } = &mut self.action {
            *celsius = nearest(degrees, CELSIUS);
        }
        self.trimmed(|trim| trim.heat = Some(nearest_heat(degrees))).given([degrees])
    }

    /// Turns kinds of weather on and off.
    pub fn climate(climate: crate::sim::climate::Climate) -> Self {
        Action::Climate(climate).into()
    }

    /// Sets the world's [`note`](crate::World::note), so that a recording can carry state of the program's own.
    pub fn note(text: &str) -> Self {
        Action::Note(text.into()).into()
    }

    /// A gust that drives the air in a disc at up to 12 cells a tick, and travels with it for 24 ticks.
    /// The radius is at most 256.
    pub fn wind(at: impl Into<CellPos>, radius: u32, velocity: (f32, f32)) -> Self {
        Self::from(Action::Wind { at: at.into(), radius, velocity: in_units(velocity) })
            .given(<[_; 2]>::from(velocity))
    }

    /// Throws the powder, liquid and bodies in a disc, at up to 24 cells a tick. The radius is at most 256.
    pub fn impulse(at: impl Into<CellPos>, radius: u32, velocity: (f32, f32)) -> Self {
        Action::Impulse { at: at.into(), radius, velocity: in_units(velocity) }.into()
    }

    /// Centres a view of 1920×1080 cells on `at`. An endless world simulates what is near its view.
    pub fn look(at: impl Into<CellPos>) -> Self {
        Self::view(CellRect::centred(at, VIEW.0, VIEW.1))
    }

    /// Like [`look`](Self::look), with any size. Only the middle 4096×2304 cells are simulated.
    pub fn view(rect: CellRect) -> Self {
        Action::Look(rect).into()
    }

    /// Sets the areas that an endless world simulates besides its view, such as other players' screens.
    ///
    /// There may be 64. Each gets a [margin](Self::margins), and only its middle 4096×2304 cells count.
    pub fn regions(regions: &[CellRect]) -> Self {
        Action::Regions(regions.to_vec()).into()
    }

    /// Sets how many cells are simulated beyond each side of the view and of each region, up to 1,024. At first both are
    /// 256. With 0, a small region takes at most four chunks.
    pub fn margins(view: u32, regions: u32) -> Self {
        Action::Margins([view, regions].map(|cells| cells.min(MAX_MARGIN))).into()
    }

    /// [`World::wake_all`](crate::World::wake_all) as an edit.
    pub fn wake_all() -> Self {
        Action::Wake.into()
    }

    /// Takes over the custom definitions in `materials`. Cells keep their materials by name.
    pub fn materials(materials: &Materials) -> Self {
        let tidy = |(file, text): (String, String)| (file.trim().into(), text.trim().into());
        Action::Materials(materials.custom().into_iter().map(tidy).collect()).into()
    }

    /// Starts a step of undo. A world that is never marked keeps no history.
    pub fn mark() -> Self {
        Action::Mark.into()
    }

    /// Puts all matter back as it was at the last mark. The tick does not go back.
    pub fn undo() -> Self {
        Action::Undo.into()
    }

    /// Takes back the last undo.
    pub fn redo() -> Self {
        Action::Redo.into()
    }
}
