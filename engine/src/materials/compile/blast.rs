//! What a blast does to a material.

use super::{Link, Verb, reader::Reader};
use crate::{
    base::error::Result,
    materials::{Kind, tables::Traits},
};

pub(super) const VERB: Verb = Verb {
    fields: &["hardness", "debris"],
    alternatives: &[],
    links: &[Link { field: "debris", with: &[] }],
    read,
};

const SOLID_HARDNESS: f64 = 0.3;
const LOOSE_HARDNESS: f64 = 0.02;

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    let usual = if traits.kind == Kind::Solid { SOLID_HARDNESS } else { LOOSE_HARDNESS };
    traits.hardness = reader.byte("hardness", usual)?;
    traits.debris = reader.product("debris")?;
    Ok(())
}
