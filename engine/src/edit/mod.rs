//! Every change that can be made to a world from outside, as a value that can be scheduled and recorded.

pub(crate) mod assembly;
mod body;
pub(crate) mod details;
mod hash;
mod machines;
#[cfg(feature = "image")]
mod map;
pub(crate) mod script;
pub(crate) mod shape;
pub(crate) mod stamp;
pub(crate) mod text;

use std::{ops::RangeInclusive, sync::Arc};

use shape::Shape;
pub use stamp::Stamp;

use crate::{
    base::{
        chance::Odds,
        error::{Error, Result},
        fields::Place,
        geometry::{CellPos, CellRect},
    },
    materials::{
        MaterialId, Materials,
        tables::{BLAST_STRENGTHS, CELSIUS, Id},
    },
    sim::{
        MAX_BLAST_RADIUS,
        bodies::Change,
        event::BodyId,
        machines::Trim,
        tuning::{CELL, LARGEST_BODY, blast::BLAST_CELSIUS},
    },
};

/// The size of the view, unless it is given.
pub(crate) const VIEW: (u32, u32) = (1920, 1080);

/// A material in an edit. Files give names, since the material may be added by an earlier edit.
#[derive(Clone, Debug)]
pub(crate) enum Paint {
    Handle(MaterialId),
    Name(Arc<str>),
}

impl Paint {
    /// `None` for a handle that `materials` does not know.
    pub fn name<'a>(&'a self, materials: &'a Materials) -> Option<&'a str> {
        match self {
            Self::Handle(id) => materials.get(*id).ok().map(|material| material.name()),
            Self::Name(name) => Some(&**name).filter(|name| !name.is_empty()),
        }
    }

    pub fn rank(&self, materials: &Materials) -> Result<Id> {
        match self {
            Self::Handle(id) => materials.rank(*id),
            Self::Name(name) => materials.rank(materials.id(name)?),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Paint {
        shape: Shape,
        paint: Paint,
        chance: Odds,
        replacing: Option<Paint>,
        open_only: bool,
        loose: bool,
        trim: Trim,
    },
    Fill {
        at: CellPos,
        paint: Paint,
        trim: Trim,
    },
    Paste {
        at: CellPos,
        stamp: Stamp,
        loose: bool,
        trim: Trim,
    },
    Spark(CellPos),
    Press(CellPos),
    Adjust {
        at: CellPos,
        trim: Trim,
    },
    Clear(CellRect),
    Heat {
        at: CellPos,
        radius: u32,
        degrees: f64,
    },
    Blast {
        at: CellPos,
        radius: u32,
        strength: f64,
        celsius: f64,
    },
    Wind {
        at: CellPos,
        radius: u32,
        velocity: [i32; 2],
    },
    Impulse {
        at: CellPos,
        radius: u32,
        velocity: [i32; 2],
    },
    Loosen(CellPos),
    Hinge {
        at: CellPos,
        to: Option<CellPos>,
        motor: Option<f64>,
    },
    Body {
        id: BodyId,
        change: Change,
    },
    Look(CellRect),
    Materials(Vec<(String, String)>),
    Climate(crate::sim::climate::Climate),
    Note(Arc<str>),
    Mark,
    Undo,
    Redo,
}

impl Action {
    /// Refuses what is past a limit in a world with these bounds, whatever is in it.
    pub fn check(&self, world: CellRect) -> Result<()> {
        let fits = |rect: CellRect| {
            rect.intersection(world).is_none_or(|it| it.width().max(it.height()) <= LARGEST_BODY)
        };
        let too_large =
            || Err(Error::Invalid(format!("what is loose is limited to {LARGEST_BODY} cells a side")));
        match *self {
            Self::Paint { shape, loose: true, .. } if shape.check(world).is_ok() && !fits(shape.bounds()) => {
                too_large()
            }
            Self::Paste { at, ref stamp, loose: true, .. }
                if !fits(CellRect::new(at, stamp.width(), stamp.height())) =>
            {
                too_large()
            }
            Self::Paint { shape, .. } => shape.check_edit(world),
            Self::Clear(rect) => Shape::Rect(rect).check_edit(world),
            Self::Heat { at, radius, .. } => Shape::disc(at, radius).check_edit(world),
            Self::Blast { radius, .. } | Self::Wind { radius, .. } | Self::Impulse { radius, .. }
                if radius > MAX_BLAST_RADIUS =>
            {
                Err(Error::Invalid(format!("a radius of {radius} is past the limit of {MAX_BLAST_RADIUS}")))
            }
            _ => Ok(()),
        }
    }

    pub fn trim(&self) -> Trim {
        match *self {
            Self::Paint { trim, .. }
            | Self::Fill { trim, .. }
            | Self::Paste { trim, .. }
            | Self::Adjust { trim, .. } => trim,
            _ => Trim::default(),
        }
    }

    /// Whether each of its materials has a name, so that it can be written down.
    pub fn has_names(&self, materials: &Materials) -> bool {
        let has_name = |paint: &Paint| paint.name(materials).is_some();
        match self {
            Self::Paint { paint, replacing, .. } => has_name(paint) && replacing.iter().all(has_name),
            Self::Fill { paint, .. } => has_name(paint),
            _ => true,
        }
    }

    /// Actions that together do the same. There are several for a rectangle that is too long but not too large.
    pub fn pieces(self, world: CellRect) -> Vec<Self> {
        match self {
            Self::Clear(rect) => shape::tiles(rect, world).into_iter().map(Self::Clear).collect(),
            Self::Paint { shape: Shape::Rect(rect), paint, chance, replacing, open_only, loose, trim } => {
                let piece = |tile| Self::Paint {
                    shape: Shape::Rect(tile),
                    paint: paint.clone(),
                    chance,
                    replacing: replacing.clone(),
                    open_only,
                    loose,
                    trim,
                };
                shape::tiles(rect, world).into_iter().map(piece).collect()
            }
            other => vec![other],
        }
    }
}

/// A change to a world, for [`World::apply`](crate::World::apply) or
/// [`World::schedule`](crate::World::schedule).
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

impl From<Action> for Edit {
    fn from(action: Action) -> Self {
        Self { action, place: None }
    }
}

fn in_units((x, y): (f32, f32)) -> [i32; 2] {
    [x, y].map(|speed| (speed.clamp(-24.0, 24.0) * CELL as f32) as i32)
}

/// The start of the range, for what is not a number.
fn nearest(value: f32, range: RangeInclusive<f64>) -> f64 {
    f64::from(value).max(*range.start()).min(*range.end())
}

impl Edit {
    /// The error, with the line of the scene that asked for this edit.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match &self.place {
            Some(place) => place.error(error),
            None => error,
        }
    }

    fn paint(shape: Shape, material: MaterialId) -> Self {
        Action::Paint {
            shape,
            paint: Paint::Handle(material),
            chance: Odds::ALWAYS,
            replacing: None,
            open_only: false,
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
        self
    }

    /// Makes a blast this hot, in °C, and not 1,000. Under 400 it has no flame or flash and sets off no explosive, and
    /// at 20 or less it warms nothing.
    #[must_use]
    pub fn temperature(mut self, degrees: f32) -> Self {
        if let Action::Blast { celsius, .. } = &mut self.action {
            *celsius = nearest(degrees, CELSIUS);
        }
        self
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
        Action::Wind { at: at.into(), radius, velocity: in_units(velocity) }.into()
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

    /// Takes over the custom definitions in `materials`. Cells keep their materials by name.
    pub fn materials(materials: &Materials) -> Self {
        Action::Materials(materials.custom()).into()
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
