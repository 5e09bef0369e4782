//! Solids that let some loose matter through.

use super::{Verb, reader::Reader};
use crate::{
    base::error::Result,
    materials::{tables::Traits, verbs::Passage},
};

pub(super) const VERB: Verb = Verb { fields: &["passes", "one_way"], alternatives: &[], links: &[], read };

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    reader.check_solid_verb(VERB.fields)?;
    let is_one_way = reader.fields.flag("one_way", false)?;
    traits.verbs.passage = reader.list("passes")?.map(|passes| Passage { passes, is_one_way });
    traits.verbs.faces |= is_one_way;
    Ok(())
}
