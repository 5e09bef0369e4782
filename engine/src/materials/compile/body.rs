//! What holds a solid in place, and how it behaves once it is loose.

use super::{Verb, reader::Reader};
use crate::{
    base::error::Result,
    materials::{
        Kind,
        tables::{Hold, Rigid, Traits},
    },
};

pub(super) const VERB: Verb =
    Verb { fields: &["hold", "friction", "bounce", "shatters_at"], alternatives: &[], links: &[], read };

const HOLDS: [(&str, Hold); 4] =
    [("fixed", Hold::Fixed), ("strong", Hold::Strong), ("weak", Hold::Weak), ("apart", Hold::Apart)];

const USUAL_FRICTION: f64 = 0.6;
const USUAL_BOUNCE: f64 = 0.1;

/// Other kinds may inherit these fields, and make nothing of them.
fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    let hold = reader.fields.get("hold").map(|field| field.choice(&HOLDS)).transpose()?;
    let usual = if traits.hardness == u8::MAX { Hold::Fixed } else { Hold::Strong };
    traits.body = Rigid {
        hold: if traits.kind == Kind::Solid { hold.unwrap_or(usual) } else { Hold::Fixed },
        friction: reader.share("friction", USUAL_FRICTION)?,
        bounce: reader.fields.number("bounce", 0.0..=0.9)?.unwrap_or(USUAL_BOUNCE),
        brittleness: reader.fields.number("shatters_at", 1.0..=100.0)?.map_or(0.0, f64::recip),
    };
    Ok(())
}
