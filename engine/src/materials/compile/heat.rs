//! How a material holds and passes heat.

use super::{
    Verb,
    reader::{Reader, temperature},
};
use crate::{
    base::error::Result,
    materials::{
        Kind,
        tables::{AMBIENT, INSULATING, Traits},
    },
};

pub(super) const VERB: Verb =
    Verb { fields: &["temperature", "conductivity", "heat_capacity"], alternatives: &[], links: &[], read };

const USUAL_CONDUCTIVITY: f64 = 0.1;
const MAX_CAPACITY: f64 = 50.0;

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    let capacity = reader.fields.number("heat_capacity", 1.0..=MAX_CAPACITY)?.unwrap_or(1.0);
    traits.rest = temperature(reader.fields, "temperature")?.unwrap_or(AMBIENT);
    traits.conductivity = reader.byte("conductivity", USUAL_CONDUCTIVITY)?.max(INSULATING);
    traits.warming = if traits.kind == Kind::Air { 0 } else { (255.0 / capacity) as u8 };
    Ok(())
}
