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
        simd::Level,
    },
    grid::Grid,
    materials::Materials,
};

/// What a part may read of the rest of the world. The cells are those that go with its record.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub grid: &'a Grid,
    pub materials: &'a Materials,
    pub level: Level,
}

pub(crate) trait Part {
    /// Its record's name in a world file. It never changes once it has been released.
    fn tag(&self) -> &'static str;

    fn is_empty(&self, view: View) -> bool;

    /// Whether it has nothing that decides the future, and so adds nothing to the hash.
    fn is_idle(&self, view: View) -> bool {
        self.is_empty(view)
    }

    /// All that decides its future, with materials by name.
    fn save(&self, view: View) -> Vec<u8>;

    /// Takes on what `save` or `snapshot` gave, perhaps under other materials. `None` empties it.
    fn load(&mut self, record: Option<&[u8]>, view: View) -> Result<()>;

    /// Adds the values that `save` keeps, and not the bytes that it makes of them.
    fn hash(&self, digest: &mut Digest, view: View);

    /// What undo puts back.
    fn snapshot(&self, view: View) -> Vec<u8> {
        self.save(view)
    }
}

/// Gives the simulation `parts` and `parts_mut`, which list these of its fields.
macro_rules! parts {
    ($($field:ident),* $(,)?) => {
        pub fn parts(&self) -> (Vec<&dyn part::Part>, part::View<'_>) {
            (vec![$(&self.$field),*], part::View { grid: &self.grid, materials: &self.materials, level: self.level })
        }

        pub fn parts_mut(&mut self) -> (Vec<&mut dyn part::Part>, part::View<'_>) {
            let view = part::View { grid: &self.grid, materials: &self.materials, level: self.level };
            (vec![$(&mut self.$field),*], view)
        }
    };
}
pub(super) use parts;

/// The record of each part that is not empty, by tag.
#[derive(Clone, Default)]
pub(crate) struct PartRecords(pub BTreeMap<String, Vec<u8>>);

impl PartRecords {
    fn collect(parts: Vec<&dyn Part>, view: View, record: impl Fn(&dyn Part) -> Vec<u8>) -> Self {
        Self(
            parts
                .into_iter()
                .filter(|part| !part.is_empty(view))
                .map(|part| (part.tag().into(), record(part)))
                .collect(),
        )
    }

    pub fn save((parts, view): (Vec<&dyn Part>, View)) -> Self {
        Self::collect(parts, view, |part| part.save(view))
    }

    pub fn snapshot((parts, view): (Vec<&dyn Part>, View)) -> Self {
        Self::collect(parts, view, |part| part.snapshot(view))
    }

    pub fn load(&self, (parts, view): (Vec<&mut dyn Part>, View)) -> Result<()> {
        if let Some(tag) = self.0.keys().find(|tag| parts.iter().all(|part| part.tag() != *tag)) {
            return Err(Error::newer(format!("a record of `{tag}`")));
        }
        parts.into_iter().try_for_each(|part| part.load(self.0.get(part.tag()).map(Vec::as_slice), view))
    }

    pub fn bytes(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }
}

/// Adds each part that is not empty, in order of tag.
pub(crate) fn hash((mut parts, view): (Vec<&dyn Part>, View), digest: &mut Digest) {
    parts.sort_unstable_by_key(|part| part.tag());
    for part in parts.into_iter().filter(|part| !part.is_idle(view)) {
        digest.text(part.tag());
        digest.nested(Digest::of(|digest| part.hash(digest, view)));
    }
}
