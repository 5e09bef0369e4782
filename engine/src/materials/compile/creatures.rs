//! Cells that move about, eat, breed and die.

use super::{Link, Verb, reader::Reader};
use crate::{
    base::error::Result,
    materials::{
        tables::{Hold, IdSet, Traits},
        verbs::{Creature, Gait},
    },
};

pub(super) const VERB: Verb = Verb {
    fields: &["moves", "lives_in", "eats", "digs", "lines_with", "pace", "life", "crowd", "altitude"],
    alternatives: &[],
    links: &[Link { field: "lines_with", with: &[] }],
    read,
};

const GAITS: [(&str, Gait); 4] =
    [("walks", Gait::Walks), ("swims", Gait::Swims), ("flies", Gait::Flies), ("burrows", Gait::Burrows)];

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    reader.check_solid_verb(VERB.fields)?;
    let (Some(gait), element) = (reader.choice("moves", &GAITS)?, reader.list("lives_in")?) else {
        return Ok(());
    };
    let verbs = &traits.verbs;
    if traits.conduction.is_some()
        || traits.source
        || verbs.shoot.is_some()
        || verbs.spreading.is_some()
        || verbs.nucleus.is_some()
    {
        reader.refuse(&["moves"], "cannot go with sparks, neutrons, growth or being a source")?;
    }
    if element.is_none() && matches!(gait, Gait::Swims | Gait::Burrows) {
        reader.refuse(&["moves"], "needs `lives_in`, to swim or to burrow")?;
    }
    if gait != Gait::Walks {
        reader.refuse(&["digs", "lines_with"], "is only for what walks")?;
    }
    let whole = |key, range, usual: i64| reader.fields.whole(key, range).map(|it| it.unwrap_or(usual));
    traits.body.hold = Hold::Weak;
    traits.verbs.creature = Some(Creature {
        gait,
        element: element.unwrap_or(IdSet::from_iter([reader.air])),
        eats: reader.list("eats")?.unwrap_or_default(),
        digs: reader.list("digs")?.unwrap_or_default(),
        lining: reader.product("lines_with")?,
        pace: whole("pace", 1..=16, 4)? as u64,
        life: whole("life", 100..=1_000_000, 6000)? as u32,
        crowd: whole("crowd", 0..=100, 3)? as usize,
        altitude: whole("altitude", 2..=128, 48)? as i32,
    });
    Ok(())
}
