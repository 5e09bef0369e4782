//! Where stored chunks are: the newest in memory, then in a temporary file, the oldest in the world file.
//!
//! Only a checkpoint writes to the world file, and the other two are emptied only once it has committed.
//! So the file always holds one whole tick, and a failed save loses nothing.

use std::{path::Path, sync::Arc};

use ahash::AHashMap;

use super::{
    codec::{Packed, damaged},
    file::Database,
    state::State,
};
use crate::base::{error::Result, geometry::ChunkPos};

/// The bytes of chunks that gather in memory before they spill.
const SPILL_AT: usize = 4 << 20;

/// The records of one checkpoint.
pub(crate) struct Checkpoint {
    pub state: State,
    pub chunks: u64,
    /// Scheduled edits as scene text. Those that are already due are dropped on opening.
    pub edits: Arc<str>,
}

#[derive(Default)]
pub(crate) struct Archive {
    fresh: AHashMap<ChunkPos, Packed>,
    unspilled: usize,
    spill: Option<Database>,
    pub file: Option<Database>,
    edits_in_file: Option<Arc<str>>,
}

impl Archive {
    pub fn put(&mut self, pos: ChunkPos, packed: Packed) {
        self.unspilled += packed.len();
        self.unspilled =
            self.unspilled.saturating_sub(self.fresh.insert(pos, packed).map_or(0, |old| old.len()));
        if self.unspilled > SPILL_AT {
            self.unspilled = 0;
            // With nowhere to spill to, chunks stay in memory until the next try or checkpoint.
            if self.spill().is_ok() {
                self.fresh.clear();
            }
        }
    }

    fn spill(&mut self) -> Result<()> {
        let spill = match &self.spill {
            Some(spill) => spill,
            None => self.spill.insert(Database::temporary()?),
        };
        spill.transaction(|| self.fresh.iter().try_for_each(|(pos, packed)| spill.put_chunk(*pos, packed)))
    }

    pub fn get(&self, pos: ChunkPos) -> Result<Packed> {
        let on_disk =
            self.spill.iter().chain(&self.file).filter_map(|database| database.chunk(pos).transpose());
        self.fresh
            .get(&pos)
            .cloned()
            .map(Ok)
            .into_iter()
            .chain(on_disk)
            .next()
            .unwrap_or_else(|| Err(damaged(pos)))
    }

    /// Every chunk, with a newer copy after an older one.
    pub fn visit(&self, visit: &mut dyn FnMut(ChunkPos, &[u8]) -> Result<()>) -> Result<()> {
        self.file.iter().try_for_each(|file| file.visit(visit))?;
        self.visit_unsaved(visit)
    }

    fn visit_unsaved(&self, visit: &mut dyn FnMut(ChunkPos, &[u8]) -> Result<()>) -> Result<()> {
        self.spill.iter().try_for_each(|spill| spill.visit(visit))?;
        self.fresh.iter().try_for_each(|(pos, packed)| visit(*pos, packed))
    }

    /// Writes the whole world to another file.
    pub fn copy_to(&self, path: &Path, checkpoint: &Checkpoint) -> Result<Database> {
        let copy = Database::open(path, true)?;
        copy.back_up()?;
        copy.transaction(|| {
            copy.reset()?;
            self.visit(&mut |pos, packed| copy.put_chunk(pos, packed))?;
            put_records(&copy, checkpoint, true)
        })?;
        Ok(copy)
    }

    /// Commits a checkpoint to `path`, which from then on is the world file.
    pub fn save(&mut self, path: &Path, checkpoint: Checkpoint) -> Result<()> {
        match self.file.as_ref().filter(|file| file.is_at(path)) {
            Some(file) => file.transaction(|| {
                self.visit_unsaved(&mut |pos, packed| file.put_chunk(pos, packed))?;
                let known =
                    self.edits_in_file.as_ref().is_some_and(|edits| Arc::ptr_eq(edits, &checkpoint.edits));
                put_records(file, &checkpoint, !known)
            })?,
            None => self.file = Some(self.copy_to(path, &checkpoint)?),
        }
        self.fresh.clear();
        (self.spill, self.unspilled, self.edits_in_file) = (None, 0, Some(checkpoint.edits));
        Ok(())
    }
}

fn put_records(file: &Database, checkpoint: &Checkpoint, with_edits: bool) -> Result<()> {
    if with_edits {
        file.put_record("edits", &&*checkpoint.edits)?;
    }
    file.put_record("count", &checkpoint.chunks)?;
    file.put_record("state", &checkpoint.state)
}
