//! Checks definitions and turns them into tables.
//!
//! Each verb of the material file has a file here, which owns its fields and their checks. To add a verb,
//! write its file and list it in `VERBS`.

mod ageing;
mod blast;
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
const VERBS: [Verb; 9] = [
    looks::VERB,
    motion::VERB,
    blast::VERB,
    heat::VERB,
    phase::VERB,
    burning::VERB,
    ageing::VERB,
    sparks::VERB,
    source::VERB,
];

/// One thing that a material can do.
struct Verb {
    fields: &'static [&'static str],
    alternatives: &'static [Alternatives],
    /// Fills in the verb's traits, and refuses what would do nothing or never come to rest.
    read: fn(&Reader, &mut Traits) -> Result<()>,
}

/// Two groups of fields that say the same thing. Giving one drops an inherited other.
pub(super) type Alternatives = [&'static [&'static str]; 2];

/// A material with its overrides and inherited fields.
#[derive(Clone)]
pub(super) struct Definition {
    pub name: String,
    pub fields: Fields,
}

/// The fields that a `[[material]]` table may have.
pub(super) fn fields() -> Vec<&'static [&'static str]> {
    [identity::FIELDS, keys::FIELDS].into_iter().chain(VERBS.iter().map(|verb| verb.fields)).collect()
}

pub(super) fn alternatives() -> impl Iterator<Item = &'static Alternatives> {
    VERBS.iter().flat_map(|verb| verb.alternatives)
}

/// `reactions` has a list for each file.
pub(super) fn compile(
    definitions: &[Definition],
    reactions: &[&[Fields]],
) -> Result<(Vec<Material>, Tables)> {
    let describe = |(index, it): (usize, &Definition)| identity::describe(MaterialId(index as u8), it);
    let mut materials = definitions.iter().enumerate().map(describe).collect::<Result<Vec<_>>>()?;
    let ranked = motion::rank(&mut materials, definitions)?;
    keys::assign(&mut materials, definitions)?;
    let air = materials[0].rank;
    let find = |field: &Field, name: &str| find(field, name, &materials);
    let read = |&index: &usize| {
        traits(&Reader { material: &materials[index], fields: &definitions[index].fields, air, find: &find })
    };
    let mut traits = ranked.iter().map(read).collect::<Result<Vec<_>>>()?;
    phase::give_back_latent_heat(&mut traits);
    reactions::compile(reactions, &materials, &mut traits)?;
    Ok((materials, Tables::new(air, traits)))
}

fn traits(reader: &Reader) -> Result<Traits> {
    let mut traits = Traits::inert(reader.material.id, reader.material.kind);
    VERBS.iter().try_for_each(|verb| (verb.read)(reader, &mut traits))?;
    Ok(traits)
}

fn find(field: &Field, name: &str, materials: &[Material]) -> Result<Id> {
    let name = normal(name);
    let found = materials.iter().find(|material| material.name == name).map(|material| material.rank);
    found.ok_or_else(|| field.place.error(unknown("material", &name, materials.iter().map(Material::name))))
}
