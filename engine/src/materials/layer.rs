//! One material file, with its form checked but its meaning not yet.

use std::path::PathBuf;

use super::compile::{self, Definition};
use crate::base::{
    error::{Error, Result},
    fields::{self, Fields, normal},
};

const MAX_NAME: usize = 64;
const MAX_REACTIONS: usize = 4096;

/// The most materials in one set, air included.
pub(super) const MAX_MATERIALS: usize = 255;

#[derive(Clone)]
pub(super) struct Layer {
    /// The name that it is stored under.
    pub file: String,
    /// Where it was read, if it was in this run. It is never stored.
    pub source: Option<PathBuf>,
    pub materials: Vec<Definition>,
    pub reactions: Vec<Fields>,
}

impl Layer {
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let (top, [tables, reactions]) = fields::parse(file, text, ["material", "reaction"])?;
        top.allow(&[&["material", "reaction"]])?;
        if let Some(reaction) = reactions.get(MAX_REACTIONS) {
            return Err(reaction
                .place
                .error(format!("too many reactions: the limit is {MAX_REACTIONS} a file")));
        }
        if let Some(table) = tables.get(MAX_MATERIALS) {
            return Err(too_many(table));
        }
        reactions.iter().try_for_each(|reaction| reaction.allow(&[compile::reactions::FIELDS]))?;
        let mut layer = Self { file: file.to_owned(), source: None, materials: Vec::new(), reactions };
        tables.into_iter().try_for_each(|table| layer.add(table))?;
        Ok(layer)
    }

    /// Also refuses colours that are likely mistakes. Stored text may have them, and must still be read.
    pub fn parse_typed(file: &str, text: &str) -> Result<Self> {
        let layer = Self::parse(file, text)?;
        layer.materials.iter().try_for_each(|material| compile::check_colours(&material.fields))?;
        Ok(layer)
    }

    fn add(&mut self, fields: Fields) -> Result<()> {
        fields.allow(&compile::fields())?;
        let field = fields.require("name")?;
        let name = normal(field.text()?);
        if name.is_empty() || name.len() > MAX_NAME || name.starts_with("tag:") || name == "same" {
            return Err(field.expected("1 to 64 bytes long, and neither `same` nor start with `tag:`"));
        }
        if self.defines(&name) {
            return Err(field.place.error(format!("`{name}` is defined twice in this file")));
        }
        for [first, second] in compile::alternatives() {
            if let (Some(_), Some(field)) = (fields.get(first[0]), fields.get(second[0])) {
                return Err(field.place.error(format!("give `{}` or `{}`, not both", first[0], second[0])));
            }
        }
        self.materials.push(Definition { name, fields });
        Ok(())
    }

    pub fn defines(&self, name: &str) -> bool {
        self.materials.iter().any(|material| material.name == name)
    }

    pub fn to_toml(&self) -> String {
        let list =
            |tables: Vec<&Fields>| toml::Value::Array(tables.iter().map(|it| it.to_table().into()).collect());
        let mut root = toml::Table::new();
        root.insert(
            "material".into(),
            list(self.materials.iter().map(|material| &material.fields).collect()),
        );
        root.insert("reaction".into(), list(self.reactions.iter().collect()));
        root.to_string()
    }
}

/// The error for the first material that there is no room for.
pub(super) fn too_many(material: &Fields) -> Error {
    material.place.error(format!("too many materials: the limit is {MAX_MATERIALS}, built-in ones included"))
}

/// Why a later built-in cannot be used.
pub(super) fn no_room(name: &str) -> String {
    format!(
        "no room for the built-in `{name}`: the limit is {MAX_MATERIALS} materials, so use fewer custom ones"
    )
}
