//! Beams, bolts and neutrons, and what they meet.

use super::{
    Link, Verb,
    reader::{Reader, warming},
};
use crate::{
    base::error::Result,
    materials::{
        tables::Traits,
        verbs::{Fission, Nucleus, Ray, RayKind},
    },
};

pub(super) const VERB: Verb = Verb {
    fields: &[
        "ray",
        "ray_heat",
        "ray_length",
        "mirror",
        "neutrons",
        "split_heat",
        "splits_into",
        "split_chance",
    ],
    alternatives: &[],
    links: &[Link { field: "splits_into", with: &["split_chance"] }],
    read,
};

const KINDS: [(&str, RayKind); 3] =
    [("beam", RayKind::Beam), ("bolt", RayKind::Bolt), ("neutrons", RayKind::Neutrons)];
const NUCLEI: [(&str, Nucleus); 5] = [
    ("slows", Nucleus::Slows),
    ("absorbs", Nucleus::Absorbs),
    ("reflects", Nucleus::Reflects),
    ("fuel", Nucleus::Fuel),
    ("fast fuel", Nucleus::FastFuel),
];
const LONGEST: i64 = 1024;

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    let (fields, kind, nucleus) =
        (reader.fields, reader.choice("ray", &KINDS)?, reader.choice("neutrons", &NUCLEI)?);
    match kind {
        None => reader.refuse(&["ray_heat", "ray_length"], "needs `ray`")?,
        Some(RayKind::Bolt) => {}
        Some(_) => reader.check_machine(&["ray"], traits)?,
    }
    if !matches!(nucleus, Some(Nucleus::Fuel | Nucleus::FastFuel)) {
        reader.refuse(&["split_heat", "splits_into", "split_chance"], "is for a fuel: see `neutrons`")?;
    } else if traits.conduction.is_some() {
        reader.refuse(&["neutrons"], "cannot make a fuel of what conducts")?;
    }
    reader.check_solid_verb(&["mirror"])?;
    let (heat, length) =
        (warming(fields, "ray_heat")?, fields.whole("ray_length", 1..=LONGEST)?.unwrap_or(LONGEST) as i32);
    let is_aimed = kind.is_some() && !traits.is_running(0);
    let verbs = &mut traits.verbs;
    (verbs.ray, verbs.is_mirror, verbs.nucleus) =
        (kind.map(|kind| Ray { kind, heat, length }), fields.flag("mirror", false)?, nucleus);
    verbs.fission = Fission {
        heat: warming(fields, "split_heat")?,
        spent: reader.product_by_chance("splits_into", "split_chance")?,
    };
    verbs.faces |= is_aimed || verbs.is_mirror;
    Ok(())
}
