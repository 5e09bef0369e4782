//! The colours that stand for materials in maps. No two materials share one.

use ahash::AHashMap;

use super::{Entry, looks::colour};
use crate::{
    base::error::Result,
    materials::{BUILT_IN, Material, Rgb},
};

pub(super) const FIELDS: &[&str] = &["key"];

/// How a material gets its key.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::materials) enum Key {
    /// Its `key`, as release 1 or the user has it.
    Given,
    /// A free one near this colour, or else near its own.
    Near(Option<Rgb>),
    /// Its `key` in a later catalogue. It chooses last, so that it never moves another's.
    IfFree,
}

impl Entry {
    /// The key of a later built-in that has had to take another.
    pub(in crate::materials) fn lost_key(&self, material: &Material) -> Option<Rgb> {
        self.written_key().ok().filter(|key| self.key == Key::IfFree && *key != material.key)
    }

    fn written_key(&self) -> Result<Rgb> {
        let field = self.definition.fields.require("key")?;
        colour(field, field.text()?)
    }
}

pub(super) fn assign(materials: &mut [Material], entries: &[Entry]) -> Result<()> {
    let mut owners: AHashMap<Rgb, &str> = Rgb::BLANK.into_iter().map(|key| (key, "air")).collect();
    let mut turns: Vec<_> = materials.iter_mut().zip(entries).collect();
    // Of two that are given the same key, the user's is the one to blame.
    let is_users =
        |entry: &Entry| entry.definition.fields.get("key").is_none_or(|it| !it.place.is_in(BUILT_IN));
    turns.sort_by_key(|(_, entry)| (entry.key == Key::IfFree, entry.key != Key::Given, is_users(entry)));
    for (material, entry) in turns {
        let name = entry.definition.name.as_str();
        let key = match entry.key {
            Key::Given => entry.written_key()?,
            Key::Near(colour) => free_near(colour.unwrap_or(material.colour), &owners),
            Key::IfFree => free_near(entry.written_key()?, &owners),
        };
        if let Some(owner) = owners.insert(key, name).filter(|owner| *owner != name) {
            let place = &entry.definition.fields.require("key")?.place;
            return Err(place.error(format!("duplicate key: {key} already belongs to `{owner}`")));
        }
        material.key = key;
        material.is_exact = entry.key == Key::IfFree;
    }
    Ok(())
}

fn free_near(colour: Rgb, owners: &AHashMap<Rgb, &str>) -> Rgb {
    let mut near = (0..).map(|flip| Rgb::from_pixel(colour.pixel() ^ flip));
    near.find(|key| !owners.contains_key(key)).expect("keys outnumber materials")
}
