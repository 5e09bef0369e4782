//! Turns `[[reaction]]` tables into lists kept with the first input.

use super::{
    Material,
    names::find,
    tables::{CELSIUS, DEGREE, Heat, IdSet, Reaction, Traits, heat_of},
};
use crate::base::{
    chance::Odds,
    error::{Error, Result, unknown},
    fields::{Field, Fields, normal},
};

const DIRECTIONS: [(&str, u8); 4] = [("any", 0b1111), ("up", 0b0001), ("sideways", 0b0110), ("down", 0b1000)];

pub(super) fn compile(tables: &[&Fields], materials: &[Material], traits: &mut [Traits]) -> Result<()> {
    let mut compiled: Vec<(&Fields, [String; 2], IdSet, Reaction)> = Vec::new();
    for &fields in tables {
        let (inputs, outputs) = (fields.require("inputs")?, fields.require("outputs")?);
        let (names, products) = (two(inputs)?, two(outputs)?);
        let output = |index: usize| {
            let unchanged = products[index] == "same" || products[index] == names[index];
            (!unchanged).then(|| find(outputs, &products[index], materials)).transpose()
        };
        let limit = |key| Ok::<_, Error>(fields.number(key, CELSIUS)?.map(heat_of));
        let reaction = Reaction {
            partners: matching(inputs, &names[1], materials)?,
            outputs: [output(0)?, output(1)?],
            odds: Odds::new(fields.number("chance", 0.0..=1.0)?.unwrap_or(1.0)),
            heats: limit("min_temperature")?.unwrap_or(0)..=limit("max_temperature")?.unwrap_or(Heat::MAX),
            released: (fields.number("heat", -4000.0..=4000.0)?.unwrap_or(0.0) * f64::from(DEGREE)) as i32,
            sides: fields.get("direction").map_or(Ok(0b1111), |field| field.choice(&DIRECTIONS))?,
            measured: fields.flag("measured", false)?,
        };
        if reaction.heats.is_empty() {
            return Err(fields.place.error("`min_temperature` is above `max_temperature`"));
        }
        if names[0] == "air" {
            return Err(inputs.place.error("put `air` second: a reaction belongs to its first input"));
        }
        // A later file replaces what earlier ones say about the same two inputs.
        let same_inputs =
            |other: &[String; 2]| *other == names || (other[0] == names[1] && other[1] == names[0]);
        compiled.retain(|earlier| earlier.0.place.is_beside(&fields.place) || !same_inputs(&earlier.1));
        let subjects = matching(inputs, &names[0], materials)?;
        compiled.push((fields, names, subjects, reaction));
    }
    // Sorted, so that the order of definitions never changes what happens.
    compiled.sort_by_cached_key(|entry| (entry.1.clone(), entry.3.outputs, entry.3.sides));
    for (_, _, subjects, reaction) in compiled.into_iter().filter(|entry| entry.3.odds > Odds(0)) {
        subjects.iter().for_each(|id| traits[usize::from(id)].reactions.push(reaction.clone()));
    }
    Ok(())
}

fn two(field: &Field) -> Result<[String; 2]> {
    match field.texts()?[..] {
        [first, second] => Ok([normal(first), normal(second)]),
        _ => Err(field.expected("a list of two names")),
    }
}

fn matching(field: &Field, name: &str, materials: &[Material]) -> Result<IdSet> {
    let Some(tag) = name.strip_prefix("tag:").map(str::trim) else {
        return Ok(IdSet::from_iter([find(field, name, materials)?]));
    };
    let tagged = materials.iter().skip(1).filter(|material| material.tags.iter().any(|known| known == tag));
    let set: IdSet = tagged.map(|material| material.rank).collect();
    let tags = materials.iter().flat_map(|material| &material.tags).map(String::as_str);
    if set.any() { Ok(set) } else { Err(field.place.error(unknown("tag", tag, tags))) }
}
