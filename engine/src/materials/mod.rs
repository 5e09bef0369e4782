//! Materials: TOML definitions, compiled into tables.

mod catalogue;
mod colour;
mod compile;
mod facts;
mod files;
mod heat;
mod ids;
mod inherit;
mod layer;
mod notes;
mod plan;
pub(crate) mod reaction;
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

use crate::base::{
    error::{Error, Result},
    fields::normal,
};

/// What errors call release 1's catalogue.
const BUILT_IN: &str = "<built-in>";

/// The most built-in materials. It is more than there are slots, since one that gives way keeps its handle.
const MAX_BUILT_IN: usize = 512;

/// A handle to a material. It follows from the name, so it means the same in every set and on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MaterialId(pub(crate) u32);

impl MaterialId {
    /// Air: the absence of matter. Painting it erases.
    pub const AIR: Self = Self(0);

    /// For a name that no built-in has. Those are numbered in the order of the catalogue.
    fn custom(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32 | 1 << 31)
    }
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
    hardness: f32,
    game: toml::Table,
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

    /// How well it stands blasts and [digging](crate::Edit::digging), from 0 to 1, which nothing breaks.
    pub fn hardness(&self) -> f32 {
        self.hardness
    }

    /// A value from its table `game`, which is for the program's own use. It fails if that is not a `T`.
    ///
    /// ```
    /// use grainfall::Materials;
    ///
    /// let text = r#"material = [{ name = "gold", game = { price = 40, sound = "clink" } }]"#;
    /// let materials = Materials::default().with_toml("game.toml", text)?;
    /// assert_eq!(materials[materials.id("gold")?].field("price")?, Some(40));
    /// assert_eq!(materials[materials.id("sand")?].field::<String>("sound")?, None);
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    pub fn field<T: serde::de::DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value = self.game.get(&normal(key)).map(|value| value.clone().try_into()).transpose();
        value.map_err(|error| Error::Invalid(format!("`game.{key}` of `{}`: {}", self.name, error.message())))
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
