//! Materials: TOML definitions, compiled into tables.

mod colour;
mod compile;
mod inherit;
mod layer;
pub(crate) mod tables;

use std::{
    fmt,
    ops::Index,
    path::Path,
    sync::{Arc, LazyLock},
};

pub use colour::Rgb;
use layer::Layer;
use tables::{Id, Tables};

use crate::base::{
    error::{Error, Result, unknown},
    fields::{normal, read_text},
};

const BUILT_IN: &str = "<built-in>";

/// A handle to a material. It stays valid in every set made from the one that gave it.
///
/// Store names, not handles, in files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MaterialId(pub(crate) u8);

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
    rank: Id,
    name: String,
    kind: Kind,
    category: String,
    description: String,
    density: f32,
    key: Rgb,
    colour: Rgb,
    tags: Vec<String>,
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

/// A checked set of materials and reactions. Cloning is cheap, and the default is the built-in set.
///
/// ```
/// use grainfall::{Kind, Materials};
///
/// let materials = Materials::default().with_toml(
///     "mine.toml",
///     r#"
///     [[material]]
///     name = "ink"
///     parent = "water"
///     colour = "midnightblue"
///     "#,
/// )?;
/// assert_eq!(materials[materials.id("Ink")?].kind(), Kind::Liquid);
/// # Ok::<(), grainfall::Error>(())
/// ```
#[derive(Clone)]
pub struct Materials(Arc<Compiled>);

struct Compiled {
    layers: Vec<Layer>,
    list: Vec<Material>,
    by_name: ahash::AHashMap<String, MaterialId>,
    tables: Tables,
}

impl Default for Materials {
    fn default() -> Self {
        static SET: LazyLock<Materials> = LazyLock::new(|| {
            let text = concat!(include_str!("materials.toml"), include_str!("reactions.toml"));
            let compiled =
                Layer::parse(BUILT_IN, text).and_then(|layer| Materials::compile(vec![layer], &[]));
            compiled.unwrap_or_else(|error| panic!("the built-in materials are tested: {error}"))
        });
        SET.clone()
    }
}

impl Materials {
    fn compile(layers: Vec<Layer>, earlier: &[Material]) -> Result<Self> {
        let merged = inherit::merge(layers.iter().flat_map(|layer| &layer.materials));
        if let Some(extra) = merged.get(layer::MAX_MATERIALS) {
            return Err(layer::too_many(&extra.fields));
        }
        let mut definitions =
            merged.iter().map(|it| inherit::inherit(it, &merged)).collect::<Result<Vec<_>>>()?;
        // Handles that were given out keep their meaning.
        definitions
            .sort_by_key(|it| earlier.iter().position(|known| known.name == it.name).unwrap_or(usize::MAX));
        let reactions: Vec<_> = layers.iter().map(|layer| &layer.reactions[..]).collect();
        let (list, tables) = compile::compile(&definitions, &reactions)?;
        let by_name = list.iter().map(|material| (material.name.clone(), material.id)).collect();
        Ok(Self(Arc::new(Compiled { layers, list, by_name, tables })))
    }

    /// This set with the definitions in `text` added, or overriding those of the same name.
    ///
    /// `file` names the text in errors. Text with a `file` that was given before takes the place of the
    /// earlier text, except that no material ever goes away: a world may still hold it.
    pub fn with_toml(&self, file: &str, text: &str) -> Result<Self> {
        self.with_layers([Layer::parse(file, text)?])
    }

    /// A layer replaces the one from the same file, and keeps those of its materials that it leaves out.
    fn with_layers(&self, added: impl IntoIterator<Item = Layer>) -> Result<Self> {
        let mut layers = self.0.layers.clone();
        for mut layer in added {
            if let Some(index) = layers.iter().skip(1).position(|known| known.file == layer.file) {
                for mut old in layers.remove(index + 1).materials {
                    if !layer.defines(&old.name)
                        && !layers[..=index].iter().any(|other| other.defines(&old.name))
                    {
                        // It may have been renamed, and the new name then wants its key.
                        old.fields.remove("key");
                        layer.materials.push(old);
                    }
                }
            }
            layers.push(layer);
        }
        Self::compile(layers, &self.0.list)
    }

    /// Like [`with_toml`](Self::with_toml), from a file.
    pub fn with_file(&self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.with_toml(&name, &read_text(path)?)
    }

    /// The handle of the material with this name, in any letter case.
    pub fn id(&self, name: &str) -> Result<MaterialId> {
        let found = self.0.by_name.get(name).or_else(|| self.0.by_name.get(&normal(name))).copied();
        found.ok_or_else(|| {
            Error::Invalid(unknown("material", &normal(name), self.iter().map(Material::name)))
        })
    }

    /// Every material, air first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Material> {
        self.0.list.iter()
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.0.tables
    }

    pub(crate) fn rank(&self, id: MaterialId) -> Result<Id> {
        let rank = self.0.list.get(usize::from(id.0)).map(|material| material.rank);
        rank.ok_or_else(|| Error::Invalid("the material handle is from another set of materials".into()))
    }

    /// The rank of every handle. Those of other sets count as air.
    pub(crate) fn ranks(&self) -> [Id; 256] {
        std::array::from_fn(|handle| self.0.list.get(handle).unwrap_or(&self.0.list[0]).rank)
    }

    pub(crate) fn name_of(&self, id: Id) -> &str {
        self[self.tables()[id].handle].name()
    }

    /// The name and text of every file on top of the built-in set.
    pub(crate) fn custom(&self) -> Vec<(String, String)> {
        self.0.layers.iter().skip(1).map(|layer| (layer.file.clone(), layer.to_toml())).collect()
    }

    /// This set with the result of [`custom`](Self::custom) on top.
    pub(crate) fn with_custom(&self, custom: &[(String, String)]) -> Result<Self> {
        self.with_layers(
            custom.iter().map(|(file, text)| Layer::parse(file, text)).collect::<Result<Vec<_>>>()?,
        )
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Index<MaterialId> for Materials {
    type Output = Material;

    /// Panics if the handle is from an unrelated, larger set.
    fn index(&self, id: MaterialId) -> &Material {
        &self.0.list[usize::from(id.0)]
    }
}

impl fmt::Debug for Materials {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Material::name)).finish()
    }
}
