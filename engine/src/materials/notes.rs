//! Tells the user which later built-ins have given way to their materials.

use super::{Material, catalogue::Catalogue, compile::Entry, layer::MAX_MATERIALS};

/// How many materials a note names.
const NAMED: usize = 8;

/// `materials` are those of `entries`, in the same order.
pub(super) fn write(
    catalogue: &Catalogue,
    own: &[String],
    entries: &[Entry],
    materials: &[Material],
) -> Vec<String> {
    let mut notes = Vec::new();
    let taken: Vec<_> = own.iter().filter(|name| catalogue.newcomer(name).is_some()).collect();
    if !taken.is_empty() {
        notes.push(format!(
            "custom materials take the place of built-in ones of the same name: {}",
            list(&taken)
        ));
    }
    for (entry, material) in entries.iter().zip(materials) {
        if let Some(key) = entry.lost_key(material) {
            let Material { name, key: moved, .. } = material;
            notes.push(format!("a custom material has the key {key}, so that of `{name}` is {moved}"));
        }
    }
    let absent: Vec<_> = materials.iter().filter(|it| it.rank.is_none()).map(|it| &it.name).collect();
    if !absent.is_empty() {
        notes.push(format!(
            "there is room for {MAX_MATERIALS} materials, so these built-in ones give way: {}",
            list(&absent)
        ));
    }
    notes
}

fn list(names: &[&String]) -> String {
    let named = names.iter().take(NAMED).map(|name| name.as_str()).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(NAMED) {
        0 => named,
        more => format!("{named}, and {more} more"),
    }
}
