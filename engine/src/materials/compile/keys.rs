//! The colours that stand for materials in maps. No two materials share one.

use ahash::AHashMap;

use super::{Definition, looks::colour};
use crate::{
    base::error::Result,
    materials::{BUILT_IN, Material, Rgb},
};

pub(super) const FIELDS: &[&str] = &["key"];

/// Takes the keys that are given, then finds a free one near the colour of each other material.
pub(super) fn assign(materials: &mut [Material], definitions: &[Definition]) -> Result<()> {
    let mut owners: AHashMap<Rgb, &str> = Rgb::BLANK.into_iter().map(|key| (key, "air")).collect();
    let mut given: Vec<_> =
        definitions.iter().enumerate().filter_map(|(at, it)| Some((at, it.fields.get("key")?))).collect();
    // The later file is the one to blame for a clash.
    given.sort_by_key(|(_, field)| !field.place.is_in(BUILT_IN));
    for (index, field) in given {
        let key = colour(field, field.text()?)?;
        let name = definitions[index].name.as_str();
        if let Some(owner) = owners.insert(key, name).filter(|owner| *owner != name) {
            return Err(field.place.error(format!("duplicate key: {key} already belongs to `{owner}`")));
        }
        materials[index].key = key;
    }
    for (material, definition) in materials.iter_mut().zip(definitions) {
        if definition.fields.get("key").is_none() {
            material.key = free_near(material.colour, &owners);
            owners.insert(material.key, &definition.name);
        }
    }
    Ok(())
}

fn free_near(colour: Rgb, owners: &AHashMap<Rgb, &str>) -> Rgb {
    let mut near = (0..).map(|flip| Rgb::from_pixel(colour.pixel() ^ flip));
    near.find(|key| !owners.contains_key(key)).expect("keys outnumber materials")
}
