//! Material files as layers: later ones add to and override earlier ones, and children inherit.

use crate::base::{
    error::{Result, unknown},
    fields::{self, Fields, normal},
};

#[rustfmt::skip]
const MATERIAL_FIELDS: &[&str] = &[
    "name", "parent", "kind", "category", "description", "tags", "density", "colour", "colours", "key",
    "opacity", "glow", "heavy", "viscosity", "repose", "hardness", "debris", "temperature", "conductivity",
    "heat_capacity", "melts_at", "melts_into", "boils_at", "boils_into", "freezes_at", "freezes_into",
    "condenses_at", "condenses_into", "latent_heat", "ignites_at", "burn_ticks", "burn_temperature",
    "needs_air", "flame", "smoke", "residue", "residue_chance", "blast_radius", "igniting", "lifetime",
    "decays_into", "decay_chance", "conducts", "pulse", "spark_heat", "spark_ignites", "source",
];

const REACTION_FIELDS: &[&str] =
    &["inputs", "outputs", "chance", "min_temperature", "max_temperature", "heat", "direction", "measured"];

/// Groups of fields that say the same thing in two ways. Giving one drops an inherited other.
const ALTERNATIVES: [[&[&str]; 2]; 3] = [
    [&["colour"], &["colours"]],
    [&["melts_at", "melts_into"], &["boils_at", "boils_into"]],
    [&["freezes_at", "freezes_into"], &["condenses_at", "condenses_into"]],
];

const MAX_NAME: usize = 64;
const MAX_REACTIONS: usize = 4096;

/// The most materials in one set, air included.
const MAX_MATERIALS: usize = 255;

#[derive(Clone, Debug)]
pub(super) struct Layer {
    pub file: String,
    pub materials: Vec<(String, Fields)>,
    pub reactions: Vec<Fields>,
}

impl Layer {
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let (top, [tables, reactions]) = fields::parse(file, text, ["material", "reaction"])?;
        top.allow(&[&["material", "reaction"]])?;
        if let Some(reaction) = reactions.get(MAX_REACTIONS) {
            return Err(reaction
                .place
                .error(format!("too many reactions: the limit is {MAX_REACTIONS} a file")));
        }
        reactions.iter().try_for_each(|reaction| reaction.allow(&[REACTION_FIELDS]))?;
        let mut materials: Vec<(String, Fields)> = Vec::new();
        for table in tables {
            table.allow(&[MATERIAL_FIELDS])?;
            let field = table.require("name")?;
            let name = normal(field.text()?);
            if name.is_empty() || name.len() > MAX_NAME || name.starts_with("tag:") || name == "same" {
                return Err(field.expected("1 to 64 bytes long, and neither `same` nor start with `tag:`"));
            }
            if materials.iter().any(|known| known.0 == name) {
                return Err(field.place.error(format!("`{name}` is defined twice in this file")));
            }
            check_count(materials.len(), &table)?;
            for [first, second] in ALTERNATIVES {
                if let (Some(_), Some(field)) = (table.get(first[0]), table.get(second[0])) {
                    return Err(field
                        .place
                        .error(format!("give `{}` or `{}`, not both", first[0], second[0])));
                }
            }
            materials.push((name, table));
        }
        Ok(Self { file: file.to_owned(), materials, reactions })
    }

    pub fn defines(&self, name: &str) -> bool {
        self.materials.iter().any(|material| material.0 == name)
    }

    pub fn to_toml(&self) -> String {
        let list =
            |tables: Vec<&Fields>| toml::Value::Array(tables.iter().map(|it| it.to_table().into()).collect());
        let mut root = toml::Table::new();
        root.insert("material".into(), list(self.materials.iter().map(|material| &material.1).collect()));
        root.insert("reaction".into(), list(self.reactions.iter().collect()));
        root.to_string()
    }
}

fn check_count(count: usize, next: &Fields) -> Result<()> {
    if count < MAX_MATERIALS {
        return Ok(());
    }
    Err(next.place.error(format!("too many materials: the limit is {MAX_MATERIALS}, built-in ones included")))
}

fn overlay(base: &mut Fields, over: &Fields) {
    for [first, second] in ALTERNATIVES {
        for (given, dropped) in [(first, second), (second, first)] {
            if given.iter().any(|key| over.get(key).is_some()) {
                dropped.iter().for_each(|key| base.remove(key));
            }
        }
    }
    over.fields.iter().for_each(|field| base.remove(&field.key));
    base.fields.extend(over.fields.iter().cloned());
    base.place = over.place.clone();
}

/// Every material with its overrides and inherited fields, in order of first definition.
pub(super) fn resolve(layers: &[Layer]) -> Result<Vec<(String, Fields)>> {
    let mut merged: Vec<(String, Fields)> = Vec::new();
    for (name, fields) in layers.iter().flat_map(|layer| &layer.materials) {
        match merged.iter_mut().find(|known| known.0 == *name) {
            Some(known) => overlay(&mut known.1, fields),
            None => {
                check_count(merged.len(), fields)?;
                merged.push((name.clone(), fields.clone()));
            }
        }
    }
    merged.iter().map(|material| Ok((material.0.clone(), inherit(material, &merged)?))).collect()
}

fn inherit(material: &(String, Fields), all: &[(String, Fields)]) -> Result<Fields> {
    let mut line = vec![material];
    while let Some(field) = line[line.len() - 1].1.get("parent") {
        let name = normal(field.text()?);
        if line.iter().any(|seen| seen.0 == name) {
            let names: Vec<_> = line.iter().map(|seen| seen.0.as_str()).collect();
            return Err(field.place.error(format!("inheritance cycle: {} -> {name}", names.join(" -> "))));
        }
        let missing =
            || field.place.error(unknown("material", &name, all.iter().map(|known| known.0.as_str())));
        line.push(all.iter().find(|known| known.0 == name).ok_or_else(missing)?);
    }
    let mut fields = Fields { place: material.1.place.clone(), fields: Vec::new() };
    for ancestor in line.iter().rev() {
        fields.remove("key");
        overlay(&mut fields, &ancestor.1);
    }
    Ok(fields)
}
