//! Opening and saving world files.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crossbeam_channel::{Receiver, bounded};

use super::{Options, World};
use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellRect, ChunkPos},
    },
    edit::{
        Edit,
        script::{self, Timeline},
    },
    grid::dirty::DirtyRect,
    sim::part::PartRecords,
    store::{
        archive::Checkpoint,
        file::Database,
        format,
        records::{Awake, Ground, Records, State},
    },
    terrain::{Earth, Generator, Wilds},
};

#[derive(Default)]
pub(super) struct Saving {
    path: Option<PathBuf>,
    /// The outcome of the checkpoint that is being written.
    outcome: Option<Receiver<Result<Option<PathBuf>>>>,
    backup: Option<PathBuf>,
    /// The scheduled edits as text, until more are added.
    edits: Option<Arc<str>>,
}

impl Saving {
    pub fn forget_edits(&mut self) {
        self.edits = None;
    }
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

    fn read(file: Database, options: &Options) -> Result<Self> {
        let Records { chunks, state, materials, pieces, awake, note, edits, parts } = format::records(&file)?;
        if options.seed.is_some_and(|seed| seed != state.seed) {
            return Err(Error::Invalid(format!("the world has seed {}, which cannot change", state.seed)));
        }
        let materials = options.materials.with_only(&materials)?;
        let (generator, bounds) = match state.ground {
            Ground::Boxed { width, height } => (None, Self::box_of(width, height)?),
            Ground::Endless { generator: name, version } => {
                let given: Arc<dyn Generator> = match &options.generator {
                    // Pieces that are given are for new worlds.
                    Some(given) if !given.pieces().is_empty() && name == "earth" => Arc::new(Earth),
                    Some(given) if pieces.is_empty() && given.pieces().is_empty() => given.clone(),
                    _ if name == "wilds" => {
                        Arc::new(pieces.iter().try_fold(Wilds::new(), |wilds, (file, text)| {
                            wilds.with_toml(file, text, &materials)
                        })?)
                    }
                    given => given.clone().unwrap_or_else(|| Arc::new(Earth)),
                };
                if (given.name(), given.version()) != (&name, version) {
                    let given = format!("`{}` version {}", given.name(), given.version());
                    return Err(Error::Invalid(format!(
                        "the world needs terrain generator `{name}` version {version}, not {given}"
                    )));
                }
                (Some(given), CellRect::WORLD)
            }
        };

        let max_fall = options.max_fall.unwrap_or(state.max_fall);
        let mut world = Self::new(
            generator,
            bounds,
            &options.clone().seed(state.seed).max_fall(max_fall).materials(materials.clone()),
        )?;
        format::verify(&file, chunks, &mut |pos, cells| {
            world.residency.store.note(pos);
            cells.ids(&materials).map(drop)
        })?;
        world.residency.store.mailbox().tell(|archive| archive.start_from(file));
        world.sim.tick = state.tick;
        world.residency.view = state.view.into();
        world.note = note;
        world.set_regions(&state.regions.into_iter().map(CellRect::from).collect::<Vec<_>>())?;
        world.sim.grid.sleep();
        for Awake { x, y, rows } in awake {
            let id = world.sim.grid.find(ChunkPos { x, y });
            id.into_iter().for_each(|id| world.sim.grid.wake(id, DirtyRect { rows, ..DirtyRect::ALL }));
        }
        parts.load(world.sim.parts_mut())?;
        options.bodies.into_iter().for_each(|on| world.sim.set_bodies(on));
        // Whatever this version schedules, it can read.
        let unknown_edit = |error| Error::newer(format!("an edit that is not known here ({error})"));
        world.reschedule(script::read_stored(&edits, state.tick).map_err(unknown_edit)?);
        world.redefine(&options.materials.custom())?;
        Ok(world)
    }

    /// Release 1 stored edits that are past a limit. Those that it would have made are kept, in pieces.
    fn reschedule(&mut self, timeline: Timeline) {
        let bounds = self.bounds();
        for (tick, edits) in timeline {
            for Edit { action, place } in edits {
                for action in action.pieces(bounds) {
                    if action.check(bounds).is_ok() && action.has_names(&self.sim.materials) {
                        script::add(&mut self.pending, tick, Edit { action, place: place.clone() });
                    }
                }
            }
        }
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

    /// Saves now, and waits until it is on disk. It needs a [`file`](Self::file), which only
    /// [`save_to`](Self::save_to) gives: [`open`](Self::open) does not.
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
                     To save in place after `open`, give it the path that was opened";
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
        Checkpoint { records: self.records(), simulated, materials: self.materials().clone() }
    }

    fn records(&mut self) -> Records {
        let ground = match &self.residency.land.generator {
            Some(generator) => {
                Ground::Endless { generator: generator.name().into(), version: generator.version() }
            }
            None => Ground::Boxed { width: self.bounds().width(), height: self.bounds().height() },
        };
        let state = State {
            ground,
            seed: self.seed(),
            tick: self.sim.tick,
            max_fall: self.sim.max_fall,
            view: self.residency.view.into(),
            regions: self.residency.regions.iter().map(|&region| region.into()).collect(),
        };
        // The text is kept while it is of use, so that a long recording is not written at every checkpoint.
        let stale = |edits: &Arc<str>| self.pending.is_empty() && !edits.is_empty();
        let edits = self
            .saving
            .edits
            .take()
            .filter(|edits| !stale(edits))
            .unwrap_or_else(|| script::write(&self.pending, self.materials()).into());
        self.saving.edits = Some(edits.clone());
        let awake = self.awake().into_iter().map(|(ChunkPos { x, y }, rows)| Awake { x, y, rows });
        Records {
            chunks: self.residency.store.count(),
            state,
            materials: self.materials().custom(),
            pieces: self.residency.land.generator.iter().flat_map(|it| it.pieces()).cloned().collect(),
            awake: awake.collect(),
            note: self.note.clone(),
            edits,
            parts: PartRecords::save(self.sim.parts()),
        }
    }
}
