//! What a machine does while it has power.

use super::{Link, Verb, reader::Reader, sparks::give_dial};
use crate::{
    base::error::Result,
    materials::{tables::Traits, verbs::Work},
};

pub(super) const VERB: Verb = Verb {
    fields: &[
        "blows",
        "pumps",
        "conveys",
        "pushes_with",
        "turns",
        "opens",
        "broadcasts",
        "teleports",
        "pump_speed",
    ],
    alternatives: &[],
    links: &[Link { field: "pushes_with", with: &[] }],
    read,
};

const USUAL_PUMP_SPEED: f64 = 4.0;

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    let fields = reader.fields;
    reader.check_solid_verb(&["pumps", "pump_speed"])?;
    let flagged = |key, work| fields.flag(key, false).map(|is_set| is_set.then_some(work));
    let speed = fields.number("pump_speed", 0.0..=12.0)?.unwrap_or(USUAL_PUMP_SPEED) as f32;
    let all = [
        fields.number("blows", 0.1..=12.0)?.map(|speed| Work::Blow(speed as f32)),
        reader.list("pumps")?.map(|matter| Work::Pump(matter, speed)),
        flagged("conveys", Work::Convey)?,
        reader.product("pushes_with")?.map(Work::Push),
        fields.number("turns", 0.1..=25.0)?.map(Work::Turn),
        flagged("opens", Work::Open)?,
        flagged("broadcasts", Work::Broadcast)?,
        flagged("teleports", Work::Teleport)?,
    ];
    let mut given = VERB.fields.iter().zip(all).filter_map(|(key, work)| Some((*key, work?)));
    let Some((key, work)) = given.next() else { return Ok(()) };
    reader.check_machine(&[key], traits)?;
    given.try_for_each(|(other, _)| {
        reader.refuse(&[other], &format!("cannot go with `{key}`: a machine does one thing"))
    })?;
    traits.verbs.work = Some(work);
    traits.verbs.faces = !matches!(work, Work::Open | Work::Broadcast);
    match work {
        Work::Push(_) => give_dial(traits, "stroke", 1.0, "cells", 16),
        Work::Broadcast | Work::Teleport => give_dial(traits, "channel", 1.0, "", 0),
        _ => {}
    }
    Ok(())
}
