//! Checks definitions and turns them into tables.
//!
//! Each verb of the material file has a file here, which owns its fields and their checks. To add a verb,
//! write its file and list it in `VERBS`.

mod ageing;
mod air;
mod blast;
mod body;
mod burning;
mod heat;
mod identity;
mod keys;
mod looks;
mod motion;
mod phase;
pub(super) mod reactions;
mod reader;
mod source;
mod sparks;

use std::collections::BTreeSet;

pub(super) use identity::is_implied_tag;
pub(super) use keys::Key;
pub(super) use looks::{check_colours, typical_colour};
use reader::Reader;

use super::{
    Material, MaterialId,
    tables::{Id, Tables, Traits},
};
use crate::base::{
    error::{Result, unknown},
    fields::{Field, Fields, normal},
};

/// In the order in which they are read. A verb's checks see the traits of those before it.
const VERBS: [Verb; 11] = [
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

/// The fields that a `[[material]]` table may have.
pub(super) fn fields() -> Vec<&'static [&'static str]> {
    [identity::FIELDS, keys::FIELDS].into_iter().chain(VERBS.iter().map(|verb| verb.fields)).collect()
}

pub(super) fn alternatives() -> impl Iterator<Item = &'static Alternatives> {
    VERBS.iter().flat_map(|verb| verb.alternatives)
}

/// The names of the materials that a table's fields name, its parent aside.
pub(super) fn linked(fields: &Fields) -> impl Iterator<Item = String> {
    links().filter_map(|link| link.target(fields))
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
        traits(&Reader { material: &material, fields: &definition.fields, air: 0, find: &|_, _| Ok(0) })
            .is_ok()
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
    let read = |&index: &usize| {
        traits(&Reader {
            material: &materials[index],
            fields: &entries[index].definition.fields,
            air,
            find: &find,
        })
    };
    let mut traits = ranked.iter().map(read).collect::<Result<Vec<_>>>()?;
    phase::give_back_latent_heat(&mut traits);
    reactions::compile(reactions, &materials, tags, &mut traits)?;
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
