//! Solids that turn into others when they gain or lose power, or are clicked.

use super::{Link, Verb, reader::Reader};
use crate::{
    base::error::Result,
    materials::{tables::Traits, verbs::Becoming},
};

pub(super) const VERB: Verb = Verb {
    fields: &["when_powered", "when_unpowered", "when_clicked"],
    alternatives: &[[&["when_powered"], &["when_unpowered"]]],
    links: &[
        Link { field: "when_powered", with: &[] },
        Link { field: "when_unpowered", with: &[] },
        Link { field: "when_clicked", with: &[] },
    ],
    read,
};

/// In ticks.
const FIRST_POWER: u8 = 30;

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    reader.check_machine(&["when_powered", "when_unpowered"], traits)?;
    reader.check_solid_verb(&["when_clicked"])?;
    traits.verbs.becoming = Becoming {
        powered: reader.named("when_powered")?,
        unpowered: reader.named("when_unpowered")?,
        clicked: reader.named("when_clicked")?,
    };
    // A new one has a moment's power, or it would never be seen.
    if traits.verbs.becoming.unpowered.is_some() {
        traits.fresh.1 = FIRST_POWER;
    }
    Ok(())
}
