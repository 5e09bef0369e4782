//! Melting, boiling, freezing and condensing.

use super::{
    Link, Verb,
    reader::{MAX_DEGREES, Reader, temperature},
};
use crate::{
    base::error::Result,
    materials::tables::{DEGREE, Traits, Transition},
};

pub(super) const VERB: Verb = Verb {
    fields: &[
        "melts_at",
        "melts_into",
        "boils_at",
        "boils_into",
        "freezes_at",
        "freezes_into",
        "condenses_at",
        "condenses_into",
        "latent_heat",
        "gives_off",
    ],
    alternatives: &[
        [&["melts_at", "melts_into"], &["boils_at", "boils_into"]],
        [&["freezes_at", "freezes_into"], &["condenses_at", "condenses_into"]],
    ],
    links: &[
        Link { field: "melts_into", with: &["melts_at"] },
        Link { field: "boils_into", with: &["boils_at"] },
        Link { field: "freezes_into", with: &["freezes_at"] },
        Link { field: "condenses_into", with: &["condenses_at"] },
        Link { field: "gives_off", with: &[] },
    ],
    read,
};

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    let fields = reader.fields;
    let latent = (fields.number("latent_heat", 0.0..=MAX_DEGREES)?.unwrap_or(0.0) * f64::from(DEGREE)) as u32;
    let transition = |at, into| match (temperature(fields, at)?, reader.named(into)?) {
        (Some(at), Some(into)) => Ok(Some(Transition { at, into, latent, also: None })),
        (None, None) => Ok(None),
        _ => Err(fields.place.error(format!("`{at}` and `{into}` go together"))),
    };
    let also = reader.product("gives_off")?;
    let heated = transition("melts_at", "melts_into")?.or(transition("boils_at", "boils_into")?);
    traits.heated = heated.map(|change| Transition { also, ..change });
    if heated.is_none() {
        reader.refuse(&["gives_off"], "needs `melts_at` or `boils_at`")?;
    }
    traits.cooled =
        transition("freezes_at", "freezes_into")?.or(transition("condenses_at", "condenses_into")?);
    if traits.heated.is_some_and(|change| change.at < traits.rest) {
        reader.refuse(&["melts_at", "boils_at"], "is below the material's own `temperature`")?;
    }
    if traits.cooled.is_some_and(|change| change.at > traits.rest) {
        reader.refuse(&["freezes_at", "condenses_at"], "is above the material's own `temperature`")?;
    }
    Ok(())
}

/// Cooling gives back the heat that the opposite change took.
pub(super) fn give_back_latent_heat(traits: &mut [Traits]) {
    for id in 0..traits.len() {
        let Some(cooled) = traits[id].cooled else { continue };
        let opposite =
            traits[usize::from(cooled.into)].heated.filter(|heated| usize::from(heated.into) == id);
        traits[id].cooled = Some(Transition { latent: opposite.map_or(0, |heated| heated.latent), ..cooled });
    }
}
