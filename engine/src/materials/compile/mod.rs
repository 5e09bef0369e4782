//! Checks definitions and turns them into tables.
//!
//! Each verb of the material file has a file here, which owns its fields and their checks. To add a verb,
//! write its file and list it in `VERBS`.

mod ageing;
mod air;
mod becoming;
mod blast;
mod body;
mod burning;
mod creatures;
mod growth;
mod heat;
mod identity;
mod keys;
mod looks;
mod motion;
mod passage;
mod phase;
mod rays;
pub(super) mod reactions;
mod reader;
mod source;
mod sparks;
mod works;

use std::collections::BTreeSet;

pub(super) use identity::is_implied_tag;
pub(super) use keys::Key;
pub(super) use looks::{check_colours, typical_colour};
use reader::Reader;

use super::verbs::{Conduction, Sense};
use super::{
    Material, MaterialId,
    tables::{Id, IdSet, Tables, Traits},
};
use crate::base::{
    error::{Result, unknown},
    fields::{Field, Fields, normal},
};

/// In the order in which they are read. A verb's checks see the traits of those before it.
const VERBS: [Verb; 17] = [
    looks::VERB,
    motion::VERB,
    blast::VERB,
    body::VERB,
    heat::VERB,
    phase::VERB,
    air::VERB,
    burning::VERB,
    ageing::VERB,
    sparks::VERB,
    source::VERB,
    becoming::VERB,
    works::VERB,
    passage::VERB,
    rays::VERB,
    growth::VERB,
    creatures::VERB,
];

/// One thing that a material can do.
struct Verb {
    fields: &'static [&'static str],
    alternatives: &'static [Alternatives],
    links: &'static [Link],
    /// Fills in the verb's traits, and refuses what would do nothing or never come to rest.
    read: fn(&Reader, &mut Traits) -> Result<()>,
}

/// Two groups of fields that say the same thing. Giving one drops an inherited other.
pub(super) type Alternatives = [&'static [&'static str]; 2];

/// A field that names another material.
struct Link {
    field: &'static str,
    /// The fields that a built-in material gives up with it, when the one that it names is not there.
    with: &'static [&'static str],
}

impl Link {
    fn target(&self, fields: &Fields) -> Option<String> {
        fields.get(self.field)?.text().ok().map(normal)
    }
}

/// What one or more `[[material]]` tables say of a material.
#[derive(Clone)]
pub(super) struct Definition {
    pub name: String,
    pub fields: Fields,
}

/// A material of a set, with all its overrides and inherited fields.
pub(super) struct Entry {
    pub definition: Definition,
    pub handle: MaterialId,
    pub key: Key,
    pub has_slot: bool,
}

/// The fields that list materials and tags. In a built-in they name only tags and release 1's materials.
pub(super) const LISTS: [&str; 8] =
    ["grows_through", "pumps", "passes", "spreads_into", "spreads_on", "lives_in", "eats", "digs"];

/// The fields that a `[[material]]` table may have.
pub(super) fn fields() -> Vec<&'static [&'static str]> {
    [identity::FIELDS, keys::FIELDS].into_iter().chain(VERBS.iter().map(|verb| verb.fields)).collect()
}

pub(super) fn alternatives() -> impl Iterator<Item = &'static Alternatives> {
    VERBS.iter().flat_map(|verb| verb.alternatives)
}

/// The names of the materials that a table's fields name, its parent aside.
pub(super) fn linked(fields: &Fields) -> impl Iterator<Item = String> {
    let listed = LISTS.iter().filter_map(|key| fields.get(key)?.texts().ok()).flatten().map(normal);
    links()
        .filter_map(|link| link.target(fields))
        .chain(listed.filter(|name| reactions::tag_in(name).is_none()))
}

/// Takes out the fields that name a material that is gone.
pub(super) fn unlink(fields: &mut Fields, is_gone: impl Fn(&str) -> bool) {
    for link in links() {
        if link.target(fields).is_some_and(|name| is_gone(&name)) {
            link.with.iter().chain([&link.field]).for_each(|key| fields.remove(key));
        }
    }
}

fn links() -> impl Iterator<Item = &'static Link> {
    VERBS.iter().flat_map(|verb| verb.links)
}

/// Whether a definition is right in itself, whatever materials it names.
pub(super) fn is_valid(definition: &Definition) -> bool {
    let handle = MaterialId((definition.name != "air").into());
    identity::describe(handle, definition).is_ok_and(|material| {
        let (find, select) = (&|_: &Field, _: &str| Ok(1), &|_: &Field, _: &str| Ok(IdSet::from_iter([1])));
        traits(&Reader { material: &material, fields: &definition.fields, air: 0, find, select }).is_ok()
    })
}

/// Describes each entry, and makes tables of those that have a slot. Air comes first.
///
/// `reactions` has a list for each file. They may ask for any of `tags`, even if no material has it.
pub(super) fn compile(
    entries: &[Entry],
    reactions: &[Vec<Fields>],
    tags: &BTreeSet<String>,
) -> Result<(Vec<Material>, Tables)> {
    let describe = |entry: &Entry| identity::describe(entry.handle, &entry.definition);
    let mut materials = entries.iter().map(describe).collect::<Result<Vec<_>>>()?;
    let ranked = motion::rank(&mut materials, entries)?;
    keys::assign(&mut materials, entries)?;
    let air = materials[0].rank.expect("air has a slot");
    let find = |field: &Field, name: &str| find(field, name, &materials);
    let select = |field: &Field, name: &str| reactions::select(field, name, &materials, tags);
    let read = |&index: &usize| {
        traits(&Reader {
            material: &materials[index],
            fields: &entries[index].definition.fields,
            air,
            find: &find,
            select: &select,
        })
    };
    let mut traits = ranked.iter().map(read).collect::<Result<Vec<_>>>()?;
    phase::give_back_latent_heat(&mut traits);
    reactions::compile(reactions, &materials, tags, &mut traits)?;
    for (&index, it) in ranked.iter().zip(&traits) {
        let material = &mut materials[index];
        material.faces = it.verbs.faces;
        material.dial = it.verbs.dial;
        material.takes_sparks = it.conduction.is_some_and(|it| it != Conduction::Across);
        material.is_creature = it.verbs.creature.is_some();
        material.is_switch =
            it.verbs.becoming.clicked.is_some() || it.conduction == Some(Conduction::Sensor(Sense::Click));
    }
    Ok((materials, Tables::new(air, traits)))
}

fn traits(reader: &Reader) -> Result<Traits> {
    let mut traits = Traits::inert(reader.material.id, reader.material.kind);
    VERBS.iter().try_for_each(|verb| (verb.read)(reader, &mut traits))?;
    Ok(traits)
}

fn find(field: &Field, name: &str, materials: &[Material]) -> Result<Id> {
    let name = normal(name);
    let found = materials.iter().find(|material| material.name == name).and_then(|material| material.rank);
    found.ok_or_else(|| field.place.error(unknown("material", &name, materials.iter().map(Material::name))))
}
