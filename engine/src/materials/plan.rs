//! Puts the catalogue and the user's files together into one list of definitions and reactions.
//!
//! A later built-in whose name the user has taken, or that has no slot, takes with it every field and
//! reaction of the catalogue that names it. The rest of the catalogue stays.

use super::{
    MaterialId,
    catalogue::Catalogue,
    compile::{self, Definition, Entry, Key, reactions},
    inherit::{inherit, merge},
    layer::{Layer, MAX_MATERIALS, no_room, too_many},
    slots::Slots,
};
use crate::base::{
    error::Result,
    fields::{Fields, normal},
};

/// What a set hands on to those that are made from it.
#[derive(Clone, Default)]
pub(super) struct Lineage {
    /// The user's own materials, oldest first, which is the order in which they choose their keys.
    pub own: Vec<String>,
}

pub(super) struct Plan {
    pub entries: Vec<Entry>,
    /// A list for each file.
    pub reactions: Vec<Vec<Fields>>,
    pub lineage: Lineage,
    /// How many slots there are for later built-ins.
    pub room: usize,
}

impl Plan {
    /// `kept` are later built-ins that come before others when slots run short.
    pub fn new(catalogue: &Catalogue, files: &[Layer], kept: &[String], earlier: &Lineage) -> Result<Self> {
        let users = merge(files.iter().flat_map(|file| &file.materials));
        let own: Vec<_> = users.iter().filter(|it| catalogue.is_users_own(it)).collect();
        let allowed = MAX_MATERIALS - catalogue.first.materials.len();
        if let Some(extra) = own.get(allowed) {
            return Err(too_many(&extra.fields));
        }
        let room = allowed - own.len();
        let lineage = earlier.continued(&own);
        let slots = choose(catalogue, files, kept, Slots::new(catalogue, &lineage.own, room))?;
        let later: Vec<_> = catalogue.later.iter().map(|it| trimmed(it, &lineage.own, &slots)).collect();
        let editions = Editions::new(&catalogue.first, &later, files);

        let mut entries = Vec::<Entry>::new();
        for name in catalogue.names().filter(|name| !lineage.own.contains(name)).chain(&lineage.own) {
            let is_own = lineage.own.contains(name);
            let user = users.iter().find(|user| user.name == *name);
            let definition = editions.newest_valid(name)?;
            let key = if definition.fields.get("key").is_none() {
                Key::Near(editions.oldest_colour(name))
            } else if catalogue.newcomer(name).is_some()
                && user.is_none_or(|it| it.fields.get("key").is_none())
            {
                Key::IfFree
            } else {
                Key::Given
            };
            let place = catalogue.names().position(|known| known == name);
            let handle = place.map_or_else(|| MaterialId::custom(name), |place| MaterialId(place as u32));
            if let Some(other) = entries.iter().find(|it| it.handle == handle) {
                return Err(definition.fields.place.error(format!(
                    "by chance `{name}` has the handle of `{}`; rename one",
                    other.definition.name
                )));
            }
            entries.push(Entry { definition, handle, key, has_slot: is_own || !slots.lacks(name) });
        }
        let layers = [&catalogue.first].into_iter().chain(&later).chain(files);
        let reactions = layers.map(|layer| layer.reactions.clone()).collect();
        Ok(Self { entries, reactions, lineage, room })
    }
}

impl Lineage {
    fn continued(&self, own: &[&Definition]) -> Self {
        let mut next = self.clone();
        next.own.retain(|name| own.iter().any(|it| it.name == *name));
        next.own.extend(own.iter().map(|it| &it.name).filter(|name| !self.own.contains(name)).cloned());
        next
    }
}

/// First what the user's files cannot do without, then what is kept, then what those and the ones that the
/// user amends or inherits from lead to, and then the rest in the catalogue's order.
fn choose<'a>(
    catalogue: &Catalogue,
    files: &[Layer],
    kept: &[String],
    mut slots: Slots<'a>,
) -> Result<Slots<'a>> {
    let mut wanted = Vec::new();
    for file in files {
        let linked = file.materials.iter().map(|it| (&it.fields, compile::linked(&it.fields).collect()));
        for (table, names) in linked.chain(file.reactions.iter().map(|it| (it, reactions::names(it)))) {
            for name in names {
                if !slots.take(&name) {
                    return Err(table.place.error(no_room(&name)));
                }
                wanted.push(name);
            }
        }
    }
    kept.iter().for_each(|name| _ = slots.take(name));
    wanted.extend_from_slice(kept);
    for material in files.iter().flat_map(|file| &file.materials) {
        wanted.push(material.name.clone());
        wanted.extend(material.fields.text("parent")?.map(normal));
    }
    wanted.iter().chain(catalogue.names()).for_each(|name| slots.take_with_products(name));
    Ok(slots)
}

/// A later catalogue without the names that the user has taken, and with no mention of what is not there.
fn trimmed(layer: &Layer, own: &[String], slots: &Slots) -> Layer {
    let mut layer = layer.clone();
    layer.materials.retain(|material| !own.contains(&material.name));
    layer.materials.iter_mut().for_each(|it| compile::unlink(&mut it.fields, |name| slots.lacks(name)));
    layer.reactions.retain(|reaction| !reactions::names(reaction).iter().any(|name| slots.lacks(name)));
    layer
}

/// The user's files on top of the catalogue as each release had it, oldest first.
struct Editions(Vec<Vec<Definition>>);

impl Editions {
    fn new(first: &Layer, later: &[Layer], files: &[Layer]) -> Self {
        let edition = |count: usize| {
            merge([first].into_iter().chain(&later[..count]).chain(files).flat_map(|layer| &layer.materials))
        };
        Self((0..=later.len()).map(edition).collect())
    }

    fn versions(&self, name: &str) -> impl DoubleEndedIterator<Item = Result<Definition>> {
        self.0.iter().filter_map(move |all| Some(inherit(all.iter().find(|it| it.name == name)?, all)))
    }

    /// A catalogue's amendments are left out of a material whose own fields they contradict, such as a
    /// melting point below its temperature.
    fn newest_valid(&self, name: &str) -> Result<Definition> {
        let mut versions = self.versions(name).rev().peekable();
        let newest = versions.next().expect("the newest edition has every name")?;
        if versions.peek().is_none() || compile::is_valid(&newest) {
            return Ok(newest);
        }
        Ok(versions.flatten().find(compile::is_valid).unwrap_or(newest))
    }

    /// A key that is chosen from this does not move when a catalogue recolours the material's parent.
    fn oldest_colour(&self, name: &str) -> Option<super::Rgb> {
        self.versions(name).flatten().find_map(|it| compile::typical_colour(&it.fields).ok())
    }
}
