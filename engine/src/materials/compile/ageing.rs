//! Materials that last only a while.

use super::{Link, Verb, reader::Reader};
use crate::{
    base::{chance::Odds, error::Result},
    materials::{
        colour::SHADES,
        tables::{Ageing, Traits},
    },
};

pub(super) const VERB: Verb = Verb {
    fields: &["lifetime", "decays_into", "decay_chance"],
    alternatives: &[],
    // With nothing to turn into, it lasts: it was not meant to vanish.
    links: &[Link { field: "decays_into", with: &["lifetime", "decay_chance"] }],
    read,
};

const MAX_LIFETIME: i64 = 1_000_000;
/// How many shades a cell passes through, on average.
const STEPS: f64 = SHADES as f64 - 1.5;

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    let lifetime = reader.fields.whole("lifetime", 0..=MAX_LIFETIME)?.filter(|&ticks| ticks > 0);
    let into = reader.product_by_chance("decays_into", "decay_chance")?;
    traits.ageing = lifetime.map(|ticks| Ageing { step: Odds::new(STEPS / ticks as f64), into });
    Ok(())
}
