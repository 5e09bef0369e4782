//! Tips that grow to a shape, and plants that spread.

use super::{Link, Verb, reader::Reader};
use crate::{
    base::{chance::Odds, error::Result},
    materials::{
        tables::{IdSet, Traits},
        verbs::{Habit, Shoot, Spreading},
    },
};

const FIELDS: &[&str] = &[
    "stem",
    "stem_length",
    "forks",
    "crown",
    "crown_radius",
    "cap",
    "spacing",
    "crowded_into",
    "grows_through",
    "spreads",
    "spreads_into",
    "spreads_on",
    "spread_chance",
    "spread_reach",
    "needs_light",
];
const SHOOT: &[&str] = FIELDS.split_at(9).0;
const SPREAD: &[&str] = FIELDS.split_at(SHOOT.len()).1;

pub(super) const VERB: Verb = Verb {
    fields: FIELDS,
    alternatives: &[[SHOOT, SPREAD]],
    links: &[
        Link { field: "stem", with: SHOOT },
        Link { field: "crown", with: &[] },
        Link { field: "crowded_into", with: &[] },
    ],
    read,
};

const HABITS: [(&str, Habit); 5] = [
    ("over", Habit::Over),
    ("around", Habit::Around),
    ("up", Habit::Up),
    ("down", Habit::Down),
    ("out", Habit::Out),
];

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    let fields = reader.fields;
    [SHOOT, SPREAD].into_iter().try_for_each(|keys| reader.check_solid_verb(keys))?;
    if traits.conduction.is_some() || traits.verbs.nucleus.is_some() {
        reader.refuse(&["stem", "spreads"], "cannot go with sparks or neutrons")?;
    }
    let whole = |key, most: i64, usual: i64| fields.whole(key, 0..=most).map(|it| it.unwrap_or(usual));
    if let Some(stem) = reader.product("stem")? {
        let (short, long) = fields.get("stem_length").map_or(Ok((8, 16)), |field| field.pair(1..=63u8))?;
        traits.verbs.shoot = Some(Shoot {
            stem,
            through: reader.list("grows_through")?.unwrap_or_default(),
            length: (short.min(long), short.max(long)),
            forks: whole("forks", 3, 0)? as u8,
            crown: reader.product("crown")?,
            crown_radius: whole("crown_radius", 24, 2)? as i32,
            is_capped: fields.flag("cap", false)?,
            spacing: whole("spacing", 48, 2)? as i32,
            crowded: reader.product("crowded_into")?,
        });
    }
    let Some(habit) = reader.choice("spreads", &HABITS)? else { return Ok(()) };
    let (bed, creeps) = (reader.list("spreads_on")?, matches!(habit, Habit::Over | Habit::Around));
    if creeps != bed.is_some() {
        reader.refuse(
            &["spreads_on", "spreads"],
            "is wrong here: `over` and `around` need `spreads_on`, and the others have none",
        )?;
    }
    traits.verbs.spreading = Some(Spreading {
        habit,
        into: reader.list("spreads_into")?.unwrap_or(IdSet::from_iter([reader.air])),
        bed: bed.unwrap_or_default(),
        odds: Odds::new(fields.number("spread_chance", 0.0001..=1.0)?.unwrap_or(0.02)),
        needs_light: fields.flag("needs_light", false)?,
    });
    // What creeps is bounded by its bed, so it needs no other limit.
    traits.fresh.1 = fields
        .whole("spread_reach", 1..=250)?
        .map_or(if creeps { u8::MAX } else { 24 }, |reach| reach as u8 + 1);
    Ok(())
}
