//! Materials: TOML definitions, compiled into tables.

mod catalogue;
mod colour;
mod compile;
mod facts;
mod files;
mod ids;
mod inherit;
mod layer;
mod notes;
mod plan;
mod set;
pub(crate) mod setting;
mod slots;
pub(crate) mod tables;
#[cfg(all(test, feature = "image"))]
mod tests;
pub(crate) mod verbs;

use std::fmt;

pub use colour::Rgb;
pub use facts::Fact;
pub use set::Materials;
pub use setting::{Dial, Facing};
use tables::Id;

/// What errors call release 1's catalogue.
const BUILT_IN: &str = "<built-in>";

/// More than there are slots, since a built-in that gives way keeps its handle.
pub(crate) const MAX_HANDLES: usize = 512;

/// A handle to a material. It stays valid in every set made from the one that gave it.
///
/// Store names, not handles, in files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MaterialId(pub(crate) u16);

impl MaterialId {
    /// Air: the absence of matter. Painting it erases.
    pub const AIR: Self = Self(0);
}

/// How a material moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Empty space.
    Air,
    /// Stays where it is.
    Solid,
    /// Falls and piles up.
    Powder,
    /// Falls and finds its level.
    Liquid,
    /// Rises, or pools if it is heavy.
    Gas,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// The description of one material.
#[derive(Clone, Debug)]
pub struct Material {
    id: MaterialId,
    /// `None` for a later built-in that has given way.
    rank: Option<Id>,
    name: String,
    kind: Kind,
    category: String,
    description: String,
    density: f32,
    key: Rgb,
    /// In a map, no colour but its key stands for it.
    is_exact: bool,
    colour: Rgb,
    tags: Vec<String>,
    faces: bool,
    dial: Option<Dial>,
    is_creature: bool,
    takes_sparks: bool,
    is_switch: bool,
}

impl Material {
    /// Its handle.
    pub fn id(&self) -> MaterialId {
        self.id
    }

    /// Its name, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How it moves.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The group under which a palette lists it.
    pub fn category(&self) -> &str {
        &self.category
    }

    /// One line on what it does.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The names by which reactions know it: those in its file, its kind, and `flammable` if it is.
    pub fn tags(&self) -> &[String] {
        &self.tags
    }

    /// Whether it matters which way it points. See [`Edit::facing`](crate::Edit::facing).
    pub fn faces(&self) -> bool {
        self.faces
    }

    /// What its number means, if it has one. See [`Edit::setting`](crate::Edit::setting).
    pub fn dial(&self) -> Option<Dial> {
        self.dial
    }

    /// Whether it is a lever or a button. See [`Edit::press`](crate::Edit::press).
    pub fn is_switch(&self) -> bool {
        self.is_switch
    }

    /// Whether a spark can be put into it. See [`Edit::spark`](crate::Edit::spark).
    pub fn takes_sparks(&self) -> bool {
        self.takes_sparks
    }

    /// Whether each cell of it moves about by itself.
    pub fn is_creature(&self) -> bool {
        self.is_creature
    }

    /// From 0 to 1.
    pub fn density(&self) -> f32 {
        self.density
    }

    /// The colour that stands for it in a material map.
    pub fn key(&self) -> Rgb {
        self.key
    }

    /// A typical colour of its cells.
    pub fn colour(&self) -> Rgb {
        self.colour
    }
}
