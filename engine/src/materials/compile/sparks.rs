//! Conductors and batteries.

use super::{
    Verb,
    reader::{Reader, warming},
};
use crate::{
    base::error::Result,
    materials::{
        Kind,
        tables::{Conduction, Traits},
    },
};

pub(super) const VERB: Verb = Verb {
    fields: &["conducts", "pulse", "spark_heat", "spark_ignites"],
    alternatives: &[],
    links: &[],
    read,
};

const CONDUCTIONS: [(&str, Conduction); 3] =
    [("always", Conduction::Always), ("pressed", Conduction::Pressed), ("hot", Conduction::Hot)];

const PULSE_TICKS: std::ops::RangeInclusive<i64> = 10..=1_000_000;

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    let fields = reader.fields;
    traits.conduction = fields.get("conducts").map(|field| field.choice(&CONDUCTIONS)).transpose()?;
    traits.pulse = fields.whole("pulse", PULSE_TICKS)?.unwrap_or(0) as u32;
    traits.spark_heat = warming(fields, "spark_heat")?;
    traits.spark_ignites = fields.flag("spark_ignites", false)?;
    if traits.kind != Kind::Solid {
        reader.refuse(&["conducts", "pulse"], "is for solids only")?;
    }
    Ok(())
}
