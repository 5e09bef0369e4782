//! State that is not in cells, such as particles.
//!
//! Files, the hash and undo know a part only through `Part`. To add one, implement it in the part's own folder
//! and name its field in `parts!`. An empty part leaves no trace, so a new one changes no file and no hash
//! until it is used.

use std::collections::BTreeMap;

use crate::{
    base::{
        digest::Digest,
        error::{Error, Result},
    },
    materials::Materials,
};

pub(crate) trait Part {
    /// Its record's name in a world file. It never changes once it has been released.
    fn tag(&self) -> &'static str;

    fn is_empty(&self) -> bool;

    /// All that decides its future, with materials by name.
    fn save(&self, materials: &Materials) -> Vec<u8>;

    /// Takes on what `save` or `snapshot` gave, perhaps under other materials. `None` empties it.
    fn load(&mut self, record: Option<&[u8]>, materials: &Materials) -> Result<()>;

    /// Adds the values that `save` keeps, and not the bytes that it makes of them.
    fn hash(&self, digest: &mut Digest, materials: &Materials);

    /// What undo puts back.
    fn snapshot(&self, materials: &Materials) -> Vec<u8> {
        self.save(materials)
    }
}

/// Gives the simulation `parts` and `parts_mut`, which list these of its fields.
macro_rules! parts {
    ($($field:ident),* $(,)?) => {
        pub fn parts(&self) -> Vec<&dyn part::Part> {
            vec![$(&self.$field),*]
        }

        pub fn parts_mut(&mut self) -> Vec<&mut dyn part::Part> {
            vec![$(&mut self.$field),*]
        }
    };
}
pub(super) use parts;

/// The record of each part that is not empty, by tag.
#[derive(Default)]
pub(crate) struct PartRecords(pub BTreeMap<String, Vec<u8>>);

impl PartRecords {
    fn collect(parts: Vec<&dyn Part>, record: impl Fn(&dyn Part) -> Vec<u8>) -> Self {
        Self(
            parts
                .into_iter()
                .filter(|part| !part.is_empty())
                .map(|part| (part.tag().into(), record(part)))
                .collect(),
        )
    }

    pub fn save(parts: Vec<&dyn Part>, materials: &Materials) -> Self {
        Self::collect(parts, |part| part.save(materials))
    }

    pub fn snapshot(parts: Vec<&dyn Part>, materials: &Materials) -> Self {
        Self::collect(parts, |part| part.snapshot(materials))
    }

    pub fn load(&self, parts: Vec<&mut dyn Part>, materials: &Materials) -> Result<()> {
        if let Some(tag) = self.0.keys().find(|tag| parts.iter().all(|part| part.tag() != *tag)) {
            return Err(Error::newer(format!("a record of `{tag}`")));
        }
        parts.into_iter().try_for_each(|part| part.load(self.0.get(part.tag()).map(Vec::as_slice), materials))
    }

    pub fn bytes(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }
}

/// Adds each part that is not empty, in order of tag.
pub(crate) fn hash(mut parts: Vec<&dyn Part>, digest: &mut Digest, materials: &Materials) {
    parts.sort_unstable_by_key(|part| part.tag());
    for part in parts.into_iter().filter(|part| !part.is_empty()) {
        digest.text(part.tag());
        digest.nested(Digest::of(|digest| part.hash(digest, materials)));
    }
}
