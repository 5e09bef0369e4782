//! Later definitions override earlier ones of the same name, and children inherit from their parents.

use super::compile::{self, Definition};
use crate::base::{
    error::{Result, unknown},
    fields::{Field, Fields, normal},
};

fn overlay(base: &mut Fields, over: &Fields) {
    for [first, second] in compile::alternatives() {
        for (given, dropped) in [(first, second), (second, first)] {
            if given.iter().any(|key| over.get(key).is_some()) {
                dropped.iter().for_each(|key| base.remove(key));
            }
        }
    }
    for mut field in over.fields.iter().cloned() {
        // A table is overridden key by key.
        let table = |field: &Field| field.value.is_table().then(|| field.table().ok())?;
        if let Some((more, mut table)) =
            table(&field).and_then(|more| Some((more, table(base.get(&field.key)?)?)))
        {
            table.extend(more);
            field.value = table.into();
        }
        base.remove(&field.key);
        base.fields.push(field);
    }
    base.place = over.place.clone();
}

/// Every material with its overrides, in order of first definition.
pub(super) fn merge<'a>(definitions: impl IntoIterator<Item = &'a Definition>) -> Vec<Definition> {
    let mut merged: Vec<Definition> = Vec::new();
    for definition in definitions {
        match merged.iter_mut().find(|known| known.name == definition.name) {
            Some(known) => overlay(&mut known.fields, &definition.fields),
            None => merged.push(definition.clone()),
        }
    }
    merged
}

/// The material with all that its ancestors in `all` have, but for their keys.
pub(super) fn inherit(material: &Definition, all: &[Definition]) -> Result<Definition> {
    let mut line = vec![material];
    while let Some(field) = line[line.len() - 1].fields.get("parent") {
        let name = normal(field.text()?);
        if line.iter().any(|seen| seen.name == name) {
            let names: Vec<_> = line.iter().map(|seen| seen.name.as_str()).collect();
            return Err(field.place.error(format!("inheritance cycle: {} -> {name}", names.join(" -> "))));
        }
        let missing =
            || field.place.error(unknown("material", &name, all.iter().map(|known| known.name.as_str())));
        line.push(all.iter().find(|known| known.name == name).ok_or_else(missing)?);
    }
    let mut fields = Fields { place: material.fields.place.clone(), fields: Vec::new() };
    for ancestor in line.iter().rev() {
        fields.remove("key");
        overlay(&mut fields, &ancestor.fields);
    }
    Ok(Definition { name: material.name.clone(), fields })
}
