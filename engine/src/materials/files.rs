//! The user's material files, in order, and which of them another takes the place of.
//!
//! A file is stored under its name without a folder, so that a world does not depend on where it was made.
//! A second file of the same name is stored as `NAME (2)`.

use std::path::{Path, PathBuf};

use super::{catalogue::Catalogue, compile::reactions, inherit::merge, layer::Layer};
use crate::base::{error::Result, fields::read_text};

#[derive(Clone, Default)]
pub(super) struct Files {
    pub layers: Vec<Layer>,
}

impl Files {
    /// Takes the place of the file of the same name, and keeps those of its materials that are left out.
    pub fn add(&mut self, mut layer: Layer, catalogue: &Catalogue) {
        if let Some(index) = self.layers.iter().position(|known| known.file == layer.file) {
            let merged = merge(self.layers.iter().flat_map(|layer| &layer.materials));
            let replaced = self.layers.remove(index);
            for mut old in replaced.materials {
                let is_own = merged.iter().any(|it| it.name == old.name && catalogue.is_users_own(it));
                let is_defined = self.layers[..index].iter().chain([&layer]).any(|it| it.defines(&old.name));
                if is_own && !is_defined {
                    // It may have been renamed, and the new name then wants its key.
                    old.fields.remove("key");
                    layer.materials.push(old);
                }
            }
            layer.source = layer.source.or(replaced.source);
        }
        self.layers.push(layer);
    }

    /// Reads a file, and names it so that it replaces its earlier self and no namesake from elsewhere.
    ///
    /// Where a namesake came from is not known once it has been stored. It then counts as the same file.
    pub fn read(&self, path: &Path) -> Result<Layer> {
        let text = read_text(path)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let source = Some(identity(path));
        let is_ambiguous =
            self.namesakes(&name).any(|other| other.source.is_some() && other.source != source);
        let mut layer =
            Layer::parse_typed(&if is_ambiguous { path.to_string_lossy() } else { name.clone() }, &text)?;
        let same = self.namesakes(&name).find(|other| other.source == source);
        let earlier = same.or_else(|| likest(&layer, self.namesakes(&name).filter(|it| it.source.is_none())));
        layer.file = earlier.map_or_else(|| self.free_name(&name), |earlier| earlier.file.clone());
        layer.source = source;
        Ok(layer)
    }

    /// Adds all the files of another set. If that has only some of the files that share a name here, their
    /// numbers mean nothing, and each replaces the one that it is most like.
    pub fn add_all(&mut self, layers: Vec<Layer>, catalogue: &Catalogue) {
        let added = Self { layers };
        let mut replaced = Vec::new();
        for mut layer in added.layers.iter().cloned() {
            let name = unnumbered(&layer.file).to_owned();
            if added.namesakes(&name).count() < self.namesakes(&name).count() {
                let others = self.namesakes(&name).filter(|other| !replaced.contains(&other.file));
                layer.file = likest(&layer, others).unwrap_or(&layer).file.clone();
                replaced.push(layer.file.clone());
            }
            self.add(layer, catalogue);
        }
    }

    fn namesakes(&self, name: &str) -> impl Iterator<Item = &Layer> {
        self.layers.iter().filter(move |layer| layer.file == name || unnumbered(&layer.file) == name)
    }

    fn free_name(&self, name: &str) -> String {
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} ({number})")));
        names.find(|name| self.layers.iter().all(|layer| layer.file != *name)).expect("numbers never end")
    }
}

/// The same for every spelling of a path, and after an editor has put a new file or link in its place.
fn identity(path: &Path) -> PathBuf {
    let folder = Path::new(".").join(path).with_file_name("");
    folder.canonicalize().unwrap_or(folder).join(path.file_name().unwrap_or_default())
}

/// `m.toml` for `m.toml (2)`.
fn unnumbered(file: &str) -> &str {
    let parts = file.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    let numbered = parts.filter(|(_, number)| number.parse::<u32>().is_ok());
    numbered.map_or(file, |(name, _)| name)
}

/// The first of those that have the most materials, fields and reactions in common with `layer`.
fn likest<'a>(layer: &Layer, others: impl Iterator<Item = &'a Layer>) -> Option<&'a Layer> {
    let subjects = |layer: &Layer| {
        let fields = layer.materials.iter().flat_map(|material| {
            material.fields.fields.iter().map(|field| vec![material.name.clone(), field.key.clone()])
        });
        fields.chain(layer.reactions.iter().map(reactions::names)).collect::<ahash::AHashSet<_>>()
    };
    let own = subjects(layer);
    others.min_by_key(|other| std::cmp::Reverse(subjects(other).intersection(&own).count()))
}
