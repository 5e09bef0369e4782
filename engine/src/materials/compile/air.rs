//! What a material does to the air, and how wind takes it.

use super::{Verb, reader::Reader};
use crate::{
    base::error::Result,
    materials::{Kind, tables::Traits},
};

pub(super) const VERB: Verb = Verb { fields: &["expansion", "hovers"], alternatives: &[], links: &[], read };

/// That of a gas which condenses, and of any other.
const VAPOUR_EXPANSION: f64 = 1.0;
const USUAL_EXPANSION: f64 = 0.05;
const MAX_EXPANSION: f64 = 10.0;
/// A particle makes up this share of the wind in a tick, over its density, but no more than `MOST_SAIL`.
const SAIL: f32 = 0.035;
const MOST_SAIL: f32 = 0.4;

/// Other kinds than gas may inherit these fields, and make nothing of them.
fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    let usual = if traits.cooled.is_some() { VAPOUR_EXPANSION } else { USUAL_EXPANSION };
    traits.expansion = reader.fields.number("expansion", 0.0..=MAX_EXPANSION)?.unwrap_or(usual) as f32;
    traits.hovers = reader.fields.flag("hovers", false)?
        && traits.kind == Kind::Gas
        && !reader.fields.flag("heavy", false)?;
    traits.sail = (SAIL / reader.material.density).min(MOST_SAIL);
    Ok(())
}
