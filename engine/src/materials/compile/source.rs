//! Solids that emit whatever touches them first.

use super::{Verb, reader::Reader};
use crate::{
    base::error::Result,
    materials::{Kind, tables::Traits},
};

pub(super) const VERB: Verb = Verb { fields: &["source"], alternatives: &[], links: &[], read };

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    traits.source = reader.fields.flag("source", false)?;
    if traits.source && traits.kind != Kind::Solid {
        reader.refuse(&["source"], "is for solids only")?;
    }
    if traits.source && (traits.burning.is_some() || traits.heated.or(traits.cooled).is_some()) {
        reader.refuse(&["source"], "cannot go with burning or a change of phase")?;
    }
    Ok(())
}
