//! Turns `[[reaction]]` tables into lists kept with the first input.

use std::collections::BTreeSet;

use super::{
    find,
    reader::{temperature, warming},
};
use crate::{
    base::{
        chance::Odds,
        error::{Result, unknown},
        fields::{Field, Fields, normal},
    },
    materials::{
        Material,
        reaction::Reaction,
        tables::{Heat, IdSet, Traits},
    },
};

pub(in crate::materials) const FIELDS: &[&str] = &[
    "inputs",
    "outputs",
    "chance",
    "min_temperature",
    "max_temperature",
    "heat",
    "direction",
    "measured",
    "carries",
];

const ANY_SIDE: u8 = 0b1111;
const DIRECTIONS: [(&str, u8); 4] =
    [("any", ANY_SIDE), ("up", 0b0001), ("sideways", 0b0110), ("down", 0b1000)];

/// What the tags of later catalogues start with, which keeps them apart from the user's.
pub(in crate::materials) const LATER_TAG: &str = "built-in:";

pub(in crate::materials) fn tag_in(input: &str) -> Option<&str> {
    input.strip_prefix("tag:").map(str::trim)
}

/// The inputs and outputs of a table, as far as they are text.
pub(in crate::materials) fn names(fields: &Fields) -> Vec<String> {
    let lists = ["inputs", "outputs"].into_iter().filter_map(|key| fields.get(key)?.texts().ok());
    lists.flatten().map(normal).collect()
}

/// One table.
struct Rule {
    inputs: [String; 2],
    /// The materials that the first input stands for.
    subjects: IdSet,
    reaction: Reaction,
}

impl Rule {
    fn has_inputs_of(&self, other: &Self) -> bool {
        let [first, second] = &other.inputs;
        self.inputs == other.inputs || (self.inputs[0] == *second && self.inputs[1] == *first)
    }
}

pub(super) fn compile(
    files: &[Vec<Fields>],
    materials: &[Material],
    tags: &BTreeSet<String>,
    traits: &mut [Traits],
) -> Result<()> {
    let mut rules: Vec<Rule> = Vec::new();
    for tables in files {
        let added = tables.iter().map(|fields| read(fields, materials, tags)).collect::<Result<Vec<_>>>()?;
        // A later file replaces what earlier ones say about the same two inputs.
        rules.retain(|earlier| !added.iter().any(|rule| rule.has_inputs_of(earlier)));
        rules.extend(added);
    }
    // Sorted, so that the order of definitions never changes what happens.
    rules.sort_by_cached_key(|rule| (rule.inputs.clone(), rule.reaction.outputs, rule.reaction.sides));
    for rule in rules.iter().filter(|rule| rule.reaction.odds > Odds(0)) {
        rule.subjects.iter().for_each(|id| traits[usize::from(id)].reactions.push(rule.reaction.clone()));
    }
    Ok(())
}

fn read(fields: &Fields, materials: &[Material], tags: &BTreeSet<String>) -> Result<Rule> {
    let inputs = fields.require("inputs")?;
    let outputs = fields.require("outputs")?;
    let names = two(inputs)?.map(|name| in_full(name, materials, tags));
    let products = two(outputs)?;
    let output = |index: usize| {
        let unchanged = products[index] == "same" || products[index] == names[index];
        (!unchanged).then(|| find(outputs, &products[index], materials)).transpose()
    };
    let coldest = temperature(fields, "min_temperature")?.unwrap_or(0);
    let hottest = temperature(fields, "max_temperature")?.unwrap_or(Heat::MAX);
    let reaction = Reaction {
        partners: matching(inputs, &names[1], materials, tags)?,
        outputs: [output(0)?, output(1)?],
        odds: Odds::new(fields.number("chance", 0.0..=1.0)?.unwrap_or(1.0)),
        heats: coldest..=hottest,
        released: warming(fields, "heat")?,
        sides: fields.get("direction").map_or(Ok(ANY_SIDE), |field| field.choice(&DIRECTIONS))?,
        measured: fields.flag("measured", false)?,
        carries: fields.flag("carries", false)?,
    };
    if reaction.heats.is_empty() {
        return Err(fields.place.error("`min_temperature` is above `max_temperature`"));
    }
    if reaction.carries && (reaction.measured || reaction.outputs.contains(&None)) {
        return Err(fields
            .place
            .error("with `carries`, both inputs change, and the reaction is not `measured`"));
    }
    if names[0] == "air" {
        return Err(inputs.place.error("put `air` second: a reaction belongs to its first input"));
    }
    Ok(Rule { subjects: matching(inputs, &names[0], materials, tags)?, inputs: names, reaction })
}

fn two(field: &Field) -> Result<[String; 2]> {
    match field.texts()?[..] {
        [first, second] => Ok([normal(first), normal(second)]),
        _ => Err(field.expected("a list of two names")),
    }
}

/// A tag that no material has as it is written may be short for a later catalogue's.
fn in_full(input: String, materials: &[Material], tags: &BTreeSet<String>) -> String {
    let unused = tag_in(&input).filter(|tag| !materials.iter().any(|material| has_tag(material, tag)));
    let later = unused.map(|tag| format!("{LATER_TAG}{tag}")).filter(|tag| tags.contains(tag));
    later.map_or(input, |tag| format!("tag:{tag}"))
}

/// The materials that a name or a tag stands for.
pub(super) fn select(
    field: &Field,
    name: &str,
    materials: &[Material],
    tags: &BTreeSet<String>,
) -> Result<IdSet> {
    matching(field, &in_full(normal(name), materials, tags), materials, tags)
}

fn has_tag(material: &Material, tag: &str) -> bool {
    material.tags.iter().any(|known| known == tag)
}

fn matching(field: &Field, name: &str, materials: &[Material], tags: &BTreeSet<String>) -> Result<IdSet> {
    let Some(tag) = tag_in(name) else {
        return Ok(IdSet::from_iter([find(field, name, materials)?]));
    };
    let tagged: Vec<_> = materials.iter().skip(1).filter(|material| has_tag(material, tag)).collect();
    if tagged.is_empty() && !tags.contains(tag) {
        let known = materials.iter().flat_map(|material| &material.tags).map(String::as_str);
        return Err(field.place.error(unknown("tag", tag, known)));
    }
    Ok(tagged.iter().filter_map(|material| material.rank).collect())
}
