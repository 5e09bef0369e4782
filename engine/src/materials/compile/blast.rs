//! What a blast does to a material.

use super::{Link, Verb, reader::Reader};
use crate::{
    base::{error::Result, fields::Fields},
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

pub(super) fn hardness(kind: Kind, fields: &Fields) -> Result<f64> {
    Ok(fields.number("hardness", 0.0..=1.0)?.unwrap_or(if kind == Kind::Solid {
        SOLID_HARDNESS
    } else {
        LOOSE_HARDNESS
    }))
}

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    traits.hardness = reader.byte("hardness", hardness(traits.kind, reader.fields)?)?;
    traits.debris = reader.product("debris")?;
    Ok(())
}
