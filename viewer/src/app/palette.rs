//! Finding materials, and what there is to say of each.

use grainfall::{Fact, Material, MaterialId, Materials};

use super::{App, tools::Tool};
use crate::base::text::capitalised;

const RECENTS: usize = 8;
/// A card names this many partners of a reaction, and counts the rest.
const NAMED: usize = 6;

fn sentence(fact: &Fact, materials: &Materials) -> String {
    let list = |before: &str, ids: &[MaterialId], joint: &str| {
        let mut names: Vec<_> = ids.iter().take(NAMED).map(|&id| materials[id].name().to_owned()).collect();
        names.extend((ids.len() > NAMED).then(|| format!("{} more", ids.len() - NAMED)));
        match names.split_last() {
            None => String::new(),
            Some((last, [])) => format!(" {before} {last}"),
            Some((last, rest)) => format!(" {before} {} {joint} {last}", rest.join(", ")),
        }
    };
    let at = fact.celsius.map(|degrees| format!(" at {degrees:.0} °C")).unwrap_or_default();
    format!(
        "{}{}{at}{}",
        capitalised(fact.verb),
        list("with", &fact.with, "or"),
        list("into", &fact.into, "and")
    )
}

/// What a material does, a line for each thing.
pub fn card(materials: &Materials, material: MaterialId) -> Vec<String> {
    let mut lines: Vec<_> = materials.facts(material).iter().map(|fact| sentence(fact, materials)).collect();
    lines.dedup();
    lines
}

/// The materials that fit every word: by name, then by tag, kind or behaviour, and then by description.
pub fn search(materials: &Materials, text: &str) -> Vec<MaterialId> {
    let wanted = text.trim().to_lowercase();
    let rank = |it: &Material| {
        let verbs: Vec<_> = materials.facts(it.id()).iter().map(|fact| fact.verb).collect();
        let traits = format!("{} {} {} {}", it.tags().join(" "), it.category(), it.kind(), verbs.join(" "));
        let fields = [it.name(), &traits, it.description()].map(str::to_lowercase);
        let places =
            wanted.split_whitespace().map(|word| fields.iter().position(|field| field.contains(word)));
        let worst = places.collect::<Option<Vec<_>>>()?.into_iter().max();
        Some((it.name() != wanted, !it.name().starts_with(&wanted), worst))
    };
    let mut found: Vec<_> = materials.iter().filter_map(|it| Some((rank(it)?, it.id()))).collect();
    found.sort_by_key(|it| it.0);
    found.into_iter().map(|it| it.1).collect()
}

impl App {
    pub fn choose(&mut self, material: MaterialId) {
        if material != self.tools.material {
            (self.tools.facing, self.tools.setting) = Default::default();
        }
        self.tools.material = material;
        if !self.tools.tool.is_shape() {
            self.tools.tool = Tool::Brush;
        }
    }

    /// Call this when it is painted with, so that the row does not move under a pointer that is choosing from it.
    pub(super) fn note_recent(&mut self, material: MaterialId) {
        let (name, recents) = (self.world.materials()[material].name(), &mut self.settings.recents);
        if material != MaterialId::AIR {
            recents.retain(|other| other != name);
            recents.insert(0, name.into());
            recents.truncate(RECENTS);
        }
    }

    pub fn toggle_favourite(&mut self, material: MaterialId) {
        let (name, favourites) = (self.world.materials()[material].name(), &mut self.settings.favourites);
        if favourites.extract_if(.., |other| other == name).count() == 0 {
            favourites.push(name.into());
        }
    }
}
