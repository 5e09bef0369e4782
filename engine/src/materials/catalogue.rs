//! The built-in materials: release 1's, which are in every set, and those of later catalogues.
//!
//! Nothing in a later catalogue may change what a file written before it means. So its materials inherit
//! from the catalogue alone, whatever the user makes of their parents, and its new tags are kept apart from
//! the user's.

use std::collections::BTreeSet;

use toml::Value;

use super::{
    BUILT_IN, MAX_BUILT_IN,
    compile::{
        self, Definition,
        reactions::{self, LATER_TAG},
    },
    inherit::{inherit, merge},
    layer::{Layer, MAX_MATERIALS},
};
use crate::base::{
    error::Result,
    fields::{Field, Fields, normal},
};

macro_rules! files {
    ($folder:literal: $($name:literal),*) => {
        concat!($(include_str!(concat!($folder, "/", $name, ".toml"))),*)
    };
}

/// Its names, keys and colours never change, and it names nothing from a later catalogue.
const FIRST: &str =
    files!("first": "powders", "liquids", "gases", "solids", "fire", "life", "machines", "reactions");

/// The text of each later catalogue, oldest first: one for each release that adds materials.
///
/// Each is a material file. It gives every new material a key, puts the most useful first, and may amend
/// earlier materials except in `key` and `parent`. Once released, its names, keys, colours and order stay.
pub(super) const LATER: &[&str] =
    &[files!("second": "fire", "circuits", "works", "rays", "life", "wilds", "phases")];

/// A material that release 1 lacked.
pub(super) struct Newcomer {
    pub name: String,
    /// What it turns into or makes, as its own catalogue has it.
    pub products: Vec<String>,
}

pub(super) struct Catalogue {
    pub first: Layer,
    /// Their new materials have no `parent`, but the fields that it gave.
    pub later: Vec<Layer>,
    pub newcomers: Vec<Newcomer>,
    /// Every tag that a built-in material is given.
    pub tags: BTreeSet<String>,
}

impl Catalogue {
    pub fn new(later: &[&str]) -> Result<Self> {
        let first = Layer::parse(BUILT_IN, FIRST)?;
        let first_tags: BTreeSet<_> = tags(&first).collect();
        let mut catalogue =
            Self { first, later: Vec::new(), newcomers: Vec::new(), tags: first_tags.clone() };
        for (text, number) in later.iter().zip(2..) {
            let mut layer = Layer::parse(&format!("<built-in {number}>"), text)?;
            set_tags_apart(&mut layer, &first_tags);
            catalogue.add(layer)?;
        }
        Ok(catalogue)
    }

    fn add(&mut self, mut layer: Layer) -> Result<()> {
        let merged = merge(self.layers().chain([&layer]).flat_map(|layer| &layer.materials));
        for material in &mut layer.materials {
            if self.layers().any(|earlier| earlier.defines(&material.name)) {
                if let Some(field) = material.fields.get("key").or(material.fields.get("parent")) {
                    return Err(field
                        .place
                        .error(format!("the `{}` of a built-in never changes", field.key)));
                }
                continue;
            }
            material.fields.require("key")?;
            if self.newcomers.len() == MAX_BUILT_IN - MAX_MATERIALS {
                return Err(material.fields.place.error("there is no handle left for this material"));
            }
            *material = inherit(material, &merged)?;
            material.fields.remove("parent");
            let products = products(material, &layer.reactions);
            self.newcomers.push(Newcomer { name: material.name.clone(), products });
        }
        self.tags.extend(tags(&layer));
        self.later.push(layer);
        Ok(())
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        [&self.first].into_iter().chain(&self.later)
    }

    /// In the order of their handles.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.first.materials.iter().map(|it| &it.name).chain(self.newcomers.iter().map(|it| &it.name))
    }

    pub fn newcomer(&self, name: &str) -> Option<&Newcomer> {
        self.newcomers.iter().find(|newcomer| newcomer.name == name)
    }

    /// Whether all that the user's files say of a name makes a material of their own, and does not amend a
    /// built-in. Under a later built-in's name, that is whatever release 1 would have accepted.
    pub fn is_users_own(&self, merged: &Definition) -> bool {
        let has = |key| merged.fields.get(key).is_some();
        let stands_alone = has("parent") || has("kind") && (has("colour") || has("colours"));
        !self.first.defines(&merged.name) && (stands_alone || self.newcomer(&merged.name).is_none())
    }
}

fn products(material: &Definition, reactions: &[Fields]) -> Vec<String> {
    let own = reactions.iter().filter(|it| words(it, "inputs").any(|input| input == material.name));
    compile::linked(&material.fields).chain(own.flat_map(|it| words(it, "outputs"))).collect()
}

fn words<'a>(fields: &'a Fields, key: &str) -> impl Iterator<Item = String> + use<'a> {
    fields.get(key).and_then(|field| field.texts().ok()).into_iter().flatten().map(normal)
}

fn tags(layer: &Layer) -> impl Iterator<Item = String> {
    layer.materials.iter().flat_map(|material| words(&material.fields, "tags"))
}

/// Marks each tag that release 1 lacked, since the user may have one of the same name.
fn set_tags_apart(layer: &mut Layer, first_tags: &BTreeSet<String>) {
    let marked = |tag: &str| {
        let is_old = first_tags.contains(tag) || compile::is_implied_tag(tag);
        if is_old { tag.to_owned() } else { format!("{LATER_TAG}{tag}") }
    };
    let listed =
        |input: &str| reactions::tag_in(input).map_or(input.to_owned(), |tag| format!("tag:{}", marked(tag)));
    for material in &mut layer.materials {
        reword(&mut material.fields, "tags", marked);
        compile::LISTS.iter().for_each(|key| reword(&mut material.fields, key, listed));
    }
    layer.reactions.iter_mut().for_each(|reaction| reword(reaction, "inputs", listed));
}

fn reword(fields: &mut Fields, key: &str, change: impl Fn(&str) -> String) {
    let changed: Vec<_> = words(fields, key).map(|word| change(&word)).collect();
    let is_list = |field: &&mut Field| field.key == key && field.texts().is_ok();
    if let Some(field) = fields.fields.iter_mut().find(is_list) {
        field.value = Value::from(changed);
    }
}
