//! What a material is: its kind, its density, its tags and its place in the palette.

use super::{Definition, looks};
use crate::{
    base::{
        error::Result,
        fields::{Field, Fields, normal},
    },
    materials::{Kind, Material, MaterialId},
};

pub(super) const FIELDS: &[&str] =
    &["name", "parent", "kind", "category", "description", "tags", "density", "game"];

const AIR_FIELDS: &[&str] =
    &["name", "kind", "category", "description", "density", "colour", "key", "conductivity", "game"];

const KINDS: [(&str, Kind); 5] = [
    ("air", Kind::Air),
    ("solid", Kind::Solid),
    ("powder", Kind::Powder),
    ("liquid", Kind::Liquid),
    ("gas", Kind::Gas),
];

const FLAMMABLE: &str = "flammable";

/// Whether materials have this tag without being given it.
pub(in crate::materials) fn is_implied_tag(tag: &str) -> bool {
    tag == FLAMMABLE || KINDS.iter().any(|(name, _)| *name == tag)
}

/// Its rank and key are still to be settled.
pub(super) fn describe(id: MaterialId, definition: &Definition) -> Result<Material> {
    let fields = &definition.fields;
    let kind_field = fields.require("kind")?;
    let kind = kind_field.choice(&KINDS)?;
    if (kind == Kind::Air) != (id == MaterialId::AIR) {
        return Err(kind_field.place.error("only `air` is of kind air, and it stays so; make others a gas"));
    }
    if kind == Kind::Air {
        fields.allow(&[AIR_FIELDS])?;
    }
    let colour = looks::typical_colour(fields)?;
    Ok(Material {
        id,
        rank: None,
        name: definition.name.clone(),
        kind,
        category: fields.text("category")?.map_or("custom".into(), normal),
        description: fields.text("description")?.unwrap_or_default().to_owned(),
        // `abs` turns -0 into 0, since densities are ranked by their bits.
        density: fields.number("density", 0.0..=1.0)?.unwrap_or(usual_density(kind)).abs() as f32,
        key: colour,
        is_exact: false,
        colour,
        tags: tags(kind, fields)?,
        faces: false,
        dial: None,
        is_creature: false,
        takes_sparks: false,
        is_switch: false,
        hardness: super::blast::hardness(kind, fields)? as f32,
        game: fields.get("game").map(Field::table).transpose()?.unwrap_or_default(),
    })
}

fn usual_density(kind: Kind) -> f64 {
    match kind {
        Kind::Air => 0.0,
        Kind::Gas => 0.01,
        Kind::Liquid => 0.3,
        Kind::Powder => 0.5,
        Kind::Solid => 0.8,
    }
}

fn tags(kind: Kind, fields: &Fields) -> Result<Vec<String>> {
    let mut tags = vec![kind.to_string()];
    tags.extend(fields.get("ignites_at").map(|_| FLAMMABLE.to_owned()));
    tags.extend(fields.get("tags").map(Field::texts).transpose()?.into_iter().flatten().map(normal));
    Ok(tags)
}
