//! Whole lists of edits as text: those of a scene, and those that a world has scheduled.
//!
//! No more than a few of a list's tables are in memory at once.

use std::collections::BTreeMap;

use super::{
    Action, Edit, hash,
    text::{Context, Images, Reader},
};
use crate::{
    base::{
        digest::Digest,
        error::Result,
        fields::{Fields, normal},
        long_list,
    },
    materials::Materials,
};

const LIST: &str = "edit";

/// Edits by tick, and in the order in which they were given within a tick.
pub(crate) type Timeline = BTreeMap<u64, Vec<Edit>>;

pub(crate) fn add(timeline: &mut Timeline, tick: u64, edit: Edit) {
    // Most ticks of a recording have one edit, and a vector would make room for four.
    timeline.entry(tick).or_insert_with(|| Vec::with_capacity(1)).push(edit);
}

/// When an edit is made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    tick: u64,
    index: usize,
}

/// Passes on each table with its moment, and returns the top-level fields.
fn tables(file: &str, text: &str, mut each: impl FnMut(Moment, Fields) -> Result<()>) -> Result<Fields> {
    let mut index = 0;
    long_list::read(file, text, LIST, &mut |table| {
        index += 1;
        each(Moment { tick: table.whole("tick", 0..=i64::MAX)?.unwrap_or(0) as u64, index }, table)
    })
}

/// A scene file whose syntax has been checked.
pub(crate) struct Script<'a> {
    file: &'a str,
    text: &'a str,
    pub top: Fields,
    /// What must be read in order of tick: each change of materials, and the first use of each image.
    setup: BTreeMap<Moment, Fields>,
}

impl<'a> Script<'a> {
    pub fn parse(file: &'a str, text: &'a str) -> Result<Self> {
        let mut setup = BTreeMap::new();
        let mut first_uses = BTreeMap::new();
        let top = tables(file, text, |moment, table| {
            if let Some(image) = table.text("file")? {
                let first = first_uses.entry(image.to_owned()).or_insert(moment);
                if moment <= *first {
                    setup.remove(&std::mem::replace(first, moment));
                    setup.insert(moment, table);
                }
            } else if table.text("tool")?.is_some_and(|tool| normal(tool) == "materials") {
                setup.insert(moment, table);
            }
            Ok(())
        })?;
        Ok(Self { file, text, top, setup })
    }

    /// The edits, for a world that starts with `materials`.
    pub fn edits(&self, materials: &Materials, images: Images) -> Result<Timeline> {
        let mut reader = Reader::default();
        let mut changes = BTreeMap::<Moment, Materials>::new();
        let at = |changes: &BTreeMap<_, _>, moment: Moment| -> Materials {
            changes.range(..moment).next_back().map_or(materials, |(_, changed)| changed).clone()
        };
        for (&moment, table) in &self.setup {
            let before = at(&changes, moment);
            if let Action::Materials(custom) =
                reader.read(table, Some(Context { materials: &before, images }))?.action
            {
                changes
                    .insert(moment, before.with_custom(&custom).map_err(|error| table.place.blame(error))?);
            }
        }
        let mut timeline = Timeline::new();
        tables(self.file, self.text, |moment, table| {
            add(
                &mut timeline,
                moment.tick,
                reader.read(&table, Some(Context { materials: &at(&changes, moment), images }))?,
            );
            Ok(())
        })?;
        Ok(timeline)
    }
}

/// The edits that come after `tick` in text that [`write`] wrote. Whether each can be made is left to its tick.
pub(crate) fn read_stored(text: &str, tick: u64) -> Result<Timeline> {
    let mut reader = Reader::default();
    let mut timeline = Timeline::new();
    let top = tables("scheduled edits", text, |moment, table| {
        if moment.tick > tick {
            add(&mut timeline, moment.tick, reader.read(&table, None)?);
        }
        Ok(())
    })?;
    top.allow(&[]).map(|()| timeline)
}

/// Passes on each edit with the materials that the world will have by then. One with a handle that those do
/// not know will change nothing and has no name to go by, and is left out.
fn foresee(timeline: &Timeline, materials: &Materials, mut each: impl FnMut(u64, &Edit, &Materials)) {
    let mut materials = materials.clone();
    for (&tick, edits) in timeline {
        for edit in edits {
            if edit.action.has_names(&materials) {
                each(tick, edit, &materials);
            }
            if let Action::Materials(custom) = &edit.action {
                materials = materials.with_custom(custom).unwrap_or(materials);
            }
        }
    }
}

pub(crate) fn hash(timeline: &Timeline, digest: &mut Digest, materials: &Materials) {
    foresee(timeline, materials, |tick, edit, materials| {
        digest.number(tick);
        digest.nested(Digest::of(|digest| hash::action(digest, &edit.action, materials)));
    });
}

pub(crate) fn write(timeline: &Timeline, materials: &Materials) -> String {
    let mut all = String::new();
    foresee(timeline, materials, |tick, edit, materials| {
        super::writing::write(&mut all, tick, edit, materials)
    });
    all
}
