//! Fuel, explosives and what lights them.

use super::{
    Link, Verb,
    reader::{Reader, temperature},
};
use crate::{
    base::error::Result,
    materials::{
        Kind,
        tables::{BLAST_STRENGTHS, Burning, Traits, heat_of},
    },
};

pub(super) const VERB: Verb = Verb {
    fields: &[
        "ignites_at",
        "burn_ticks",
        "burn_temperature",
        "needs_air",
        "flame",
        "smoke",
        "residue",
        "residue_chance",
        "blast_radius",
        "blast_strength",
        "igniting",
        "feeds_fire",
    ],
    alternatives: &[],
    links: &[
        Link { field: "flame", with: &[] },
        Link { field: "smoke", with: &[] },
        Link { field: "residue", with: &["residue_chance"] },
    ],
    read,
};

const USUAL_CELSIUS: f64 = 800.0;
const USUAL_TICKS: i64 = 100;
const MAX_TICKS: i64 = 60_000;
const MAX_BLAST_RADIUS: i64 = 64;
/// A full cell, in the 256ths of fill that the rate counts.
const FUEL: i64 = 255 * 256;

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    let fields = reader.fields;
    let ignition = temperature(fields, "ignites_at")?;
    let at = ignition.unwrap_or(0);
    let burning = Burning {
        at,
        heat: temperature(fields, "burn_temperature")?.unwrap_or(heat_of(USUAL_CELSIUS)).max(at),
        rate: (FUEL / fields.whole("burn_ticks", 1..=MAX_TICKS)?.unwrap_or(USUAL_TICKS)) as u32,
        needs_air: fields.flag("needs_air", true)?,
        flame: reader.product("flame")?,
        smoke: reader.product("smoke")?,
        residue: reader.product_by_chance("residue", "residue_chance")?,
        blast_radius: fields.whole("blast_radius", 0..=MAX_BLAST_RADIUS)?.unwrap_or(0) as u8,
        blast_strength: fields.number("blast_strength", BLAST_STRENGTHS)?.unwrap_or(1.0) as f32,
    };
    traits.burning = ignition.map(|_| burning);
    traits.igniting = fields.flag("igniting", false)?;
    traits.feeds_fire = fields.flag("feeds_fire", false)? && traits.kind == Kind::Gas;
    if ignition.is_none() {
        let idle = ["blast_radius", "burn_ticks", "burn_temperature", "flame", "residue"];
        reader.refuse(&idle, "needs `ignites_at`")?;
    }
    Ok(())
}
