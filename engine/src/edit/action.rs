//! What an edit does, and the limits on it.

use std::sync::Arc;

use super::{
    Image, Stamp,
    shape::{self, Shape},
};
use crate::{
    base::{
        chance::Odds,
        error::{Error, Result},
        geometry::{CellPos, CellRect},
    },
    grid::trim::Trim,
    materials::{MaterialId, Materials, tables::Id},
    sim::{MAX_BLAST_RADIUS, bodies::Change, clearings::MAX_BOX, event::BodyId, tuning::LARGEST_BODY},
};

const MAX_REGIONS: usize = 64;
/// Cells simulated beyond each side of the view and of a region: unless it is given, and at most.
pub(crate) const MARGINS: [u32; 2] = [256; 2];
pub(crate) const MAX_MARGIN: u32 = 1024;

/// The size of the view, unless it is given.
pub(crate) const VIEW: (u32, u32) = (1920, 1080);

/// A material in an edit. Files give names, since the material may be added by an earlier edit.
#[derive(Clone, Debug, PartialEq)]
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

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Paint {
        shape: Shape,
        paint: Paint,
        chance: Odds,
        replacing: Option<Paint>,
        open_only: bool,
        /// Only over solids and powders that are no harder.
        digging: Option<f32>,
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
    Set {
        at: CellPos,
        paint: Paint,
    },
    Swap([CellPos; 2]),
    PushAside(CellRect),
    Launch {
        at: CellPos,
        paint: Paint,
        velocity: [i32; 2],
        trim: Trim,
    },
    Colour {
        at: CellPos,
        image: Image,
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
    Regions(Vec<CellRect>),
    Margins([u32; 2]),
    Wake,
    Materials(Vec<(String, String)>),
    Climate(crate::sim::climate::Climate),
    Note(Arc<str>),
    /// What a NaN makes of an edit.
    Nonsense,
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
            Self::Nonsense => Err(Error::Invalid("a number in the edit is NaN".into())),
            Self::PushAside(rect) => check_box(rect, 0),
            Self::Regions(ref regions) if regions.len() > MAX_REGIONS => {
                Err(Error::Invalid(format!("{} regions are past the limit of {MAX_REGIONS}", regions.len())))
            }
            _ => Ok(()),
        }
    }

    pub fn trim(&self) -> Trim {
        match *self {
            Self::Paint { trim, .. }
            | Self::Fill { trim, .. }
            | Self::Paste { trim, .. }
            | Self::Launch { trim, .. }
            | Self::Adjust { trim, .. } => trim,
            _ => Trim::default(),
        }
    }

    /// Whether each of its materials has a name, so that it can be written down.
    pub fn has_names(&self, materials: &Materials) -> bool {
        let has_name = |paint: &Paint| paint.name(materials).is_some();
        match self {
            Self::Paint { paint, replacing, .. } => has_name(paint) && replacing.iter().all(has_name),
            Self::Fill { paint, .. } | Self::Set { paint, .. } | Self::Launch { paint, .. } => {
                has_name(paint)
            }
            _ => true,
        }
    }

    /// Actions that together do the same. There are several for a rectangle that is too long but not too large.
    pub fn pieces(self, world: CellRect) -> Vec<Self> {
        match self {
            Self::Clear(rect) => shape::tiles(rect, world).into_iter().map(Self::Clear).collect(),
            Self::Paint {
                shape: Shape::Rect(rect),
                paint,
                chance,
                replacing,
                open_only,
                digging,
                loose,
                trim,
            } => {
                let piece = |tile| Self::Paint {
                    shape: Shape::Rect(tile),
                    paint: paint.clone(),
                    chance,
                    replacing: replacing.clone(),
                    open_only,
                    digging,
                    loose,
                    trim,
                };
                shape::tiles(rect, world).into_iter().map(piece).collect()
            }
            other => vec![other],
        }
    }
}

pub(crate) fn check_box(rect: CellRect, distance: u32) -> Result<()> {
    if rect.width().max(rect.height()).max(distance) > MAX_BOX {
        return Err(Error::Invalid(format!(
            "a moving box and its move are limited to {MAX_BOX} cells each way"
        )));
    }
    Ok(())
}
