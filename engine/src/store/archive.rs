//! Where stored chunks are: the newest in memory, then in a temporary file, the oldest in the world file.
//!
//! Only a checkpoint writes to the world file, and the other two are emptied only once it has committed.
//! So the file always holds one whole tick, and a failed save loses nothing.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ahash::{AHashMap, AHashSet};

use super::{
    backup,
    codec::{self, Packed, damaged},
    file::{Database, FORMAT},
    format,
    records::Records,
};
use crate::{
    base::{
        error::{Error, Result},
        files::FileId,
        geometry::ChunkPos,
    },
    grid::cells::Cells,
    materials::Materials,
};

/// The bytes of chunks that gather in memory before they spill.
const SPILL_AT: usize = 4 << 20;

/// How often one save starts again because the file was moved or replaced while it was being written.
const TRIES: usize = 4;

/// One tick of the world, given that every changed chunk has been put.
pub(crate) struct Checkpoint {
    pub records: Records,
    /// The unchanged stored chunks that are simulated too, in case the world file has lost them.
    pub simulated: Vec<(ChunkPos, Cells)>,
    pub materials: Materials,
}

#[derive(Default)]
pub(crate) struct Archive {
    fresh: AHashMap<ChunkPos, Packed>,
    /// Chunks that a snapshot has taken back, which may still be on disk.
    removed: AHashSet<ChunkPos>,
    unspilled: usize,
    spill: Option<Database>,
    file: Option<Database>,
    /// The world file, once another program has written over it.
    overwritten: Option<PathBuf>,
    /// The file that the world was opened from, which no backup may replace.
    input: Option<FileId>,
    /// The file holds the base of a scene, which is another world than this one.
    pub is_borrowed: bool,
    edits_in_file: Option<Arc<str>>,
}

impl Archive {
    pub fn start_from(&mut self, file: Database) {
        self.input = file.identity();
        self.file = Some(file);
    }

    pub fn remove(&mut self, pos: ChunkPos) {
        self.fresh.remove(&pos);
        self.removed.insert(pos);
    }

    pub fn put(&mut self, pos: ChunkPos, packed: Packed) {
        self.removed.remove(&pos);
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
        let on_disk = self
            .spill
            .iter()
            .chain(&self.file)
            .filter_map(|database| format::chunk(database, pos).transpose());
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
        self.file.iter().try_for_each(|file| {
            format::visit(file, &mut |pos, packed| {
                if self.removed.contains(&pos) { Ok(()) } else { visit(pos, packed) }
            })
        })?;
        self.visit_unsaved(visit)
    }

    fn visit_unsaved(&self, visit: &mut dyn FnMut(ChunkPos, &[u8]) -> Result<()>) -> Result<()> {
        self.spill.iter().try_for_each(|spill| {
            spill.visit(&mut |pos, packed| {
                if self.removed.contains(&pos) { Ok(()) } else { visit(pos, packed) }
            })
        })?;
        self.fresh.iter().try_for_each(|(pos, packed)| visit(*pos, packed))
    }

    /// Gives up a world file that has been written over, and fails unless every chunk is somewhere else too.
    fn notice_overwrite(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        if let Some(file) = self.file.take_if(|file| file.is_overwritten()) {
            self.overwritten = Some(file.path.clone());
        }
        let Some(path) = self.overwritten.clone() else { return Ok(()) };
        for (pos, cells) in &checkpoint.simulated {
            self.put(*pos, codec::pack(*pos, cells, &checkpoint.materials));
        }
        let mut at_hand: AHashSet<_> = self.fresh.keys().copied().collect();
        at_hand.extend(self.spill.as_ref().map_or(Ok(Vec::new()), Database::positions)?);
        at_hand.retain(|pos| !self.removed.contains(pos));
        if at_hand.len() as u64 != checkpoint.records.chunks {
            let cause =
                "another program wrote over the file, which had the only copy of this world's far parts";
            return Err(Error::file(path, cause));
        }
        Ok(())
    }

    /// Writes the whole world to another file. Returns where the world that was there is now.
    pub fn copy_to(&mut self, path: &Path, checkpoint: &Checkpoint) -> Result<Option<PathBuf>> {
        self.notice_overwrite(checkpoint)?;
        self.file.iter_mut().for_each(Database::notice_move);
        let mut kept = None;
        self.write_whole(path, &checkpoint.records, &mut kept)?;
        Ok(kept)
    }

    /// Commits a checkpoint to `path`, which from then on is the world file. Returns where the world that
    /// was there is now.
    pub fn save(&mut self, path: &Path, checkpoint: &Checkpoint) -> Result<Option<PathBuf>> {
        self.notice_overwrite(checkpoint)?;
        let mut kept = None;
        for _ in 0..TRIES {
            let is_at_home = |archive: &Self| archive.file.as_ref().is_some_and(|file| file.is_at_home(path));
            let was_at_home = is_at_home(self);
            match self.commit(path, &checkpoint.records, &mut kept) {
                Ok(()) if is_at_home(self) => return Ok(kept),
                Err(error) if !was_at_home || is_at_home(self) => return Err(error),
                _ => {}
            }
        }
        Err(Error::file(path, "another program keeps moving or replacing the file"))
    }

    fn commit(&mut self, path: &Path, records: &Records, kept: &mut Option<PathBuf>) -> Result<()> {
        let mut is_displaced = self.overwritten.as_deref() == Some(path);
        if let Some(file) = &mut self.file {
            file.notice_move();
            is_displaced = file.path == path && !file.is(path);
            if file.is_at_home(path) {
                // It may have been opened by another spelling.
                file.path = path.into();
            } else if file.is(path) {
                file.follow(path)?;
            }
        }
        if is_displaced {
            *kept = backup::set_aside(path)?.or(kept.take());
        }
        match self.file.as_ref().filter(|file| file.is(path)) {
            Some(file) => {
                if self.is_borrowed {
                    file.lock()?;
                    *kept = Some(backup::copy(file, self.input)?);
                }
                self.write_changes(file, records)?;
            }
            None => self.file = Some(self.write_whole(path, records, kept)?),
        }
        self.is_borrowed = false;
        self.overwritten = None;
        self.fresh.clear();
        self.removed.clear();
        self.spill = None;
        self.unspilled = 0;
        self.edits_in_file = Some(records.edits.clone());
        Ok(())
    }

    fn write_changes(&self, file: &Database, records: &Records) -> Result<()> {
        format::update(file, || {
            self.visit_unsaved(&mut |pos, packed| file.put_chunk(pos, packed))?;
            self.removed.iter().try_for_each(|&pos| file.delete_chunk(pos))?;
            records.write(file, self.edits_in_file.as_ref())
        })
    }

    fn write_whole(&self, path: &Path, records: &Records, kept: &mut Option<PathBuf>) -> Result<Database> {
        let copy = Database::claim(path)?;
        if !copy.is_empty() {
            *kept = Some(backup::copy(&copy, self.input)?);
        }
        copy.replace(FORMAT, || {
            self.visit(&mut |pos, packed| copy.put_chunk(pos, packed))?;
            records.write(&copy, None)
        })?;
        Ok(copy)
    }
}
