//! How a material is drawn.

use super::{Verb, reader::Reader};
use crate::{
    base::{
        error::Result,
        fields::{Field, Fields},
    },
    materials::{
        Kind, Rgb,
        colour::SHADES,
        tables::{Texture, Traits},
    },
};

pub(super) const VERB: Verb = Verb {
    fields: &["colour", "colours", "opacity", "glow", "texture"],
    alternatives: &[[&["colour"], &["colours"]]],
    links: &[],
    read,
};

const TEXTURES: [(&str, Option<Texture>); 6] = [
    ("none", None),
    ("grain", Some(Texture::Grain)),
    ("courses", Some(Texture::Courses)),
    ("strata", Some(Texture::Strata)),
    ("glints", Some(Texture::Glints)),
    ("plates", Some(Texture::Plates)),
];

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    traits.shades = shades(reader.fields)?.map(Rgb::pixel);
    traits.opacity = reader.byte("opacity", 1.0)?;
    traits.glow = reader.byte("glow", 0.0)?;
    let texture = reader.fields.get("texture").map(|field| field.choice(&TEXTURES)).transpose()?;
    traits.texture = texture.flatten().filter(|_| traits.kind == Kind::Solid);
    Ok(())
}

pub(super) fn colour(field: &Field, text: &str) -> Result<Rgb> {
    Rgb::from_stored(text).map_err(|error| field.place.blame(error))
}

/// Refuses colours that can be read, but were hardly meant.
pub(in crate::materials) fn check_colours(fields: &Fields) -> Result<()> {
    for field in ["colour", "colours", "key"].into_iter().filter_map(|key| fields.get(key)) {
        for text in field.texts()? {
            text.parse::<Rgb>().map_err(|error| field.place.blame(error))?;
        }
    }
    Ok(())
}

pub(in crate::materials) fn typical_colour(fields: &Fields) -> Result<Rgb> {
    Ok(shades(fields)?[SHADES / 2])
}

fn shades(fields: &Fields) -> Result<[Rgb; SHADES]> {
    let field = fields.get("colours").map_or_else(|| fields.require("colour"), Ok)?;
    match field.texts()?[..] {
        [one] => Ok(colour(field, one)?.varied()),
        [first, second] => Ok(colour(field, first)?.blended(colour(field, second)?)),
        _ => Err(field.expected("one colour, or a list of two")),
    }
}
