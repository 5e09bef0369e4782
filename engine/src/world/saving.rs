//! Opening and saving world files.

use std::path::{Path, PathBuf};

use crossbeam_channel::{Receiver, bounded};

use super::{Options, World};
use crate::{
    base::error::{Error, Result},
    store::{archive::Checkpoint, file::Database, format},
};

#[derive(Default)]
pub(super) struct Saving {
    path: Option<PathBuf>,
    /// The outcome of the checkpoint that is being written.
    outcome: Option<Receiver<Result<Option<PathBuf>>>>,
    backup: Option<PathBuf>,
}

impl World {
    /// Opens a world file at its last checkpoint, after checking all of it.
    ///
    /// The file stays as it is until [`save_to`](Self::save_to) names it, which also brings it to the present
    /// format. While the world lives, no other process can write to the file.
    ///
    /// ```
    /// use grainfall::{Options, World};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("mine.grainfall");
    /// let mut world = World::boxed(64, 64, &Options::new())?;
    /// world.set((5, 5), world.materials().id("sand")?)?;
    /// world.save_to(&path)?;
    /// let hash = world.hash()?;
    /// drop(world);
    /// assert_eq!(World::open(&path, &Options::new())?.hash()?, hash);
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        Self::read(Database::open(path)?, options).map_err(|error| error.in_file(path))
    }

    /// Like [`open`](Self::open), and makes it the [`file`](Self::file) that [`save`](Self::save) and checkpoints go to.
    pub fn resume(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let mut world = Self::open(&path, options)?;
        world.saving.path = Some(path.as_ref().into());
        Ok(world)
    }

    fn read(file: Database, options: &Options) -> Result<Self> {
        let records = format::records(&file)?;
        let count = records.chunks;
        Self::from_records(records, options, |store, materials| {
            format::verify(&file, count, &mut |pos, cells| {
                store.note(pos);
                cells.ids(materials).map(drop)
            })?;
            store.mailbox().tell(|archive| archive.start_from(file));
            Ok(())
        })
    }

    /// Makes this another world than the one in the file that it was opened from, so that saving there keeps
    /// a backup.
    pub(crate) fn branch_off(&mut self) {
        self.residency.store.mailbox().tell(|archive| archive.is_borrowed = true);
    }

    /// Saves to `path` now, and makes it the file that later checkpoints go to.
    ///
    /// If another world is there, it is kept as a [`backup`](Self::backup). Any other file is refused.
    pub fn save_to(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref().to_owned();
        let checkpoint = self.contents();
        let target = path.clone();
        self.saving.backup =
            self.residency.store.mailbox().ask(move |archive| archive.save(&target, &checkpoint))?;
        self.saving.path = Some(path);
        self.saving.outcome = None;
        Ok(())
    }

    /// Writes the world to another file, as [`save_to`](Self::save_to) would, and leaves it there.
    pub fn save_copy(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref().to_owned();
        let checkpoint = self.contents();
        self.saving.backup =
            self.residency.store.mailbox().ask(move |archive| archive.copy_to(&path, &checkpoint))?;
        Ok(())
    }

    /// Where the last save kept the world that it replaced; `None` if it replaced none.
    ///
    /// That is `NAME.old.grainfall`, in the place of an earlier backup. If that file is in use, or is not a
    /// whole world, it is `NAME.old-2.grainfall`, and so on. A checkpoint changes the answer only if it finds
    /// that another program has put a world in the place of this one's file.
    pub fn backup(&self) -> Option<&Path> {
        self.saving.backup.as_deref()
    }

    /// The file that checkpoints go to.
    pub fn file(&self) -> Option<&Path> {
        self.saving.path.as_deref()
    }

    /// Saves now, and waits until it is on disk. It needs a [`file`](Self::file), which
    /// [`save_to`](Self::save_to) and [`resume`](Self::resume) give: [`open`](Self::open) does not.
    pub fn save(&mut self) -> Result<()> {
        self.save_to(self.target()?)
    }

    /// Starts to save this tick in the background. Returns `false`, and does nothing, if the outcome of
    /// the last checkpoint has not yet been taken with [`poll_checkpoint`](Self::poll_checkpoint).
    pub fn checkpoint(&mut self) -> Result<bool> {
        if self.saving.outcome.is_some() {
            return Ok(false);
        }
        let path = self.target()?;
        let checkpoint = self.contents();
        let (reply, outcome) = bounded(1);
        self.residency.store.mailbox().tell(move |archive| _ = reply.send(archive.save(&path, &checkpoint)));
        self.saving.outcome = Some(outcome);
        Ok(true)
    }

    /// How the last checkpoint went, once, when it is over. After a failure, the file is at the one before,
    /// and the next checkpoint tries everything again.
    pub fn poll_checkpoint(&mut self) -> Option<Result<()>> {
        let outcome = self.saving.outcome.as_ref()?.try_recv().ok()?;
        self.saving.outcome = None;
        Some(outcome.map(|kept| self.saving.backup = kept.or(self.saving.backup.take())))
    }

    fn target(&self) -> Result<PathBuf> {
        let cause = "the world has no file yet to save to: call `save_to` once first. \
                     To save in place, give it the path that was opened, or use `resume` for `open`";
        self.saving.path.clone().ok_or_else(|| Error::Invalid(cause.into()))
    }

    /// Hands the changed chunks to the store. They share their planes, so no chunk is copied or packed here.
    fn contents(&mut self) -> Checkpoint {
        let mut changed = Vec::new();
        let mut simulated = Vec::new();
        for (pos, id) in self.sim.grid.entries() {
            let chunk = &mut *self.sim.grid[id].chunk.write();
            if std::mem::replace(&mut chunk.saved_version, chunk.version) != chunk.version {
                changed.push((pos, chunk.cells.clone()));
            } else if self.residency.store.holder(pos).is_some() {
                simulated.push((pos, chunk.cells.clone()));
            }
        }
        self.residency.store.put(changed, &self.sim.materials);
        let records = self.records(self.residency.store.count());
        self.edits_text = Some(records.edits.clone());
        Checkpoint { records, simulated, materials: self.materials().clone() }
    }
}
