//! All that a world file holds besides chunks, as sealed rows that each have a tag.
//!
//! A record that would be empty is left out. `contents` lists the others, so that one that is lost is told
//! from one that never was. Values are stored with postcard: the order of fields is the format, so new state
//! gets a new record.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::codec::Rows;
#[cfg(feature = "storage")]
use super::file::Database;
use crate::{
    base::{
        error::{Error, Result},
        geometry::CellRect,
        seal,
    },
    sim::part::PartRecords,
};

const CONTENTS: &str = "contents";
const STATE: &str = "state";
const MATERIALS: &str = "materials";
const PIECES: &str = "pieces";
const MARGINS: &str = "margins";
const AWAKE: &str = "awake";
const NOTE: &str = "note";
const EDITS: &str = "edits";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Area {
    left: i32,
    top: i32,
    width: u32,
    height: u32,
}

impl From<CellRect> for Area {
    fn from(rect: CellRect) -> Self {
        Self { left: rect.min().x, top: rect.min().y, width: rect.width(), height: rect.height() }
    }
}

impl From<Area> for CellRect {
    fn from(area: Area) -> Self {
        Self::new((area.left, area.top), area.width, area.height)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Ground {
    Boxed { width: u32, height: u32 },
    Endless { generator: String, version: u32 },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    pub ground: Ground,
    pub seed: u64,
    pub tick: u64,
    pub max_fall: u8,
    pub view: Area,
    pub regions: Vec<Area>,
}

/// A chunk that the next tick will look at, and its dirty rows.
#[derive(Serialize, Deserialize)]
pub(crate) struct Awake {
    pub x: i32,
    pub y: i32,
    pub rows: u64,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    chunks: u64,
    tags: Vec<String>,
}

/// One checkpoint, apart from its chunks.
pub(crate) struct Records {
    /// How many chunks are stored.
    pub chunks: u64,
    pub state: State,
    /// The name and text of each custom material file.
    pub materials: Vec<(String, String)>,
    /// Likewise of each file of pieces.
    pub pieces: Vec<(String, String)>,
    /// Unless they are the usual ones.
    pub margins: Option<[u32; 2]>,
    pub awake: Vec<Awake>,
    pub note: String,
    /// Scheduled edits as scene text. Those that are already due are dropped on opening.
    pub edits: Arc<str>,
    pub parts: PartRecords,
}

/// The seed of a record's checksum, so that one under the wrong tag counts as damaged.
fn key(tag: &str) -> u64 {
    seal::digest(tag.as_bytes(), 0)
}

pub(super) fn fails_checksum(tag: &str) -> Error {
    Error::damaged(format!("its {tag} record fails its checksum"))
}

pub(super) fn is_missing(tag: &str) -> Error {
    Error::damaged(format!("its {tag} record is missing"))
}

/// The records of a file, all there and all whole, but not yet understood.
pub(crate) struct Unsealed {
    pub chunks: u64,
    plain: BTreeMap<String, Vec<u8>>,
}

impl Unsealed {
    pub fn new(rows: Rows) -> Result<Self> {
        let mut plain = BTreeMap::new();
        for (tag, sealed) in rows {
            let bytes = seal::open(&sealed, key(&tag)).ok_or_else(|| fails_checksum(&tag))?;
            plain.insert(tag, bytes);
        }
        let mut unsealed = Self { chunks: 0, plain };
        let contents: Contents = unsealed.take(CONTENTS)?.ok_or_else(|| is_missing(CONTENTS))?;
        if let Some(lost) = contents.tags.iter().find(|tag| !unsealed.plain.contains_key(*tag)) {
            return Err(is_missing(lost));
        }
        Ok(Self { chunks: contents.chunks, ..unsealed })
    }

    /// The checksum holds, so bytes that do not fit were written that way.
    fn take<T: DeserializeOwned>(&mut self, tag: &str) -> Result<Option<T>> {
        let Some(bytes) = self.plain.remove(tag) else { return Ok(None) };
        match postcard::take_from_bytes(&bytes) {
            Ok((value, [])) => Ok(Some(value)),
            _ => Err(Error::newer(format!("another kind of `{tag}` record"))),
        }
    }

    /// What is not known here is left to the simulation's parts, which refuse what they do not know either.
    pub fn records(mut self) -> Result<Records> {
        Ok(Records {
            chunks: self.chunks,
            state: self.take(STATE)?.ok_or_else(|| is_missing(STATE))?,
            materials: self.take(MATERIALS)?.unwrap_or_default(),
            pieces: self.take(PIECES)?.unwrap_or_default(),
            margins: self.take(MARGINS)?,
            awake: self.take(AWAKE)?.unwrap_or_default(),
            note: self.take(NOTE)?.unwrap_or_default(),
            edits: self.take::<String>(EDITS)?.unwrap_or_default().into(),
            parts: PartRecords(self.plain),
        })
    }
}

impl Records {
    /// Makes these the file's only records. `edits_in_file` need not be written again, and may be long.
    #[cfg(feature = "storage")]
    pub(super) fn write(&self, file: &Database, edits_in_file: Option<&Arc<str>>) -> Result<()> {
        let keeps_edits =
            !self.edits.is_empty() && edits_in_file.is_some_and(|edits| Arc::ptr_eq(edits, &self.edits));
        file.delete_rows_except(keeps_edits.then_some(EDITS))?;
        self.rows(keeps_edits).iter().try_for_each(|(tag, sealed)| file.put_row(tag, sealed))
    }

    pub fn rows(&self, keeps_edits: bool) -> Rows {
        let own = [
            (MARGINS, self.margins.map(|it| seal::plain(&it))),
            (STATE, Some(seal::plain(&self.state))),
            (MATERIALS, (!self.materials.is_empty()).then(|| seal::plain(&self.materials))),
            (PIECES, (!self.pieces.is_empty()).then(|| seal::plain(&self.pieces))),
            (AWAKE, (!self.awake.is_empty()).then(|| seal::plain(&self.awake))),
            (NOTE, (!self.note.is_empty()).then(|| seal::plain(&self.note))),
            (EDITS, (!self.edits.is_empty() && !keeps_edits).then(|| seal::plain(&&*self.edits))),
        ];
        let own = own.iter().filter_map(|(tag, plain)| Some((*tag, plain.as_ref()?)));
        let mut tags = Vec::from_iter(keeps_edits.then(|| EDITS.to_owned()));
        let mut rows = Rows::new();
        for (tag, plain) in own.chain(self.parts.0.iter().map(|(tag, plain)| (tag.as_str(), plain))) {
            rows.insert(tag.into(), seal::bytes(plain, key(tag)));
            tags.push(tag.into());
        }
        rows.insert(
            CONTENTS.into(),
            seal::bytes(&seal::plain(&Contents { chunks: self.chunks, tags }), key(CONTENTS)),
        );
        rows
    }
}
