//! Where worlds are kept, and when they are saved.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use grainfall::{Error, Options, World};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(5);

/// The user's own world, in the platform's data folder.
pub fn home_world() -> Result<PathBuf> {
    let folders =
        etcetera::base_strategy::choose_native_strategy().context("cannot find a data folder; use --save")?;
    Ok(folders.data_dir().join("grainfall").join("world.grainfall"))
}

/// Whether there is anything at `path` to open. A crash before the first checkpoint leaves an empty file.
pub fn holds_something(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|file| file.len() > 0)
}

/// It opens neither, since closing a world file drops the lock on it.
pub fn same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// The first of `STEM-1.EXTENSION`, `STEM-2.EXTENSION` and so on that is not in `folder`.
pub fn free_name(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let names = (1..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    names.into_iter().find(|path| !path.exists()).expect("numbers outlast files")
}

/// Renames the world at `path`, if there is one, to make room for a new one. Returns its new name.
pub fn set_aside(path: &Path) -> Result<Option<PathBuf>> {
    if !holds_something(path) {
        return Ok(None);
    }
    // Opening also finishes the recovery from a crash, which a rename would part from its journal.
    if let Err(error @ Error::InUse(_)) = World::open(path, &Options::new()) {
        return Err(error.into());
    }
    let kept = free_name(
        &path.with_file_name(""),
        &path.file_stem().unwrap_or_default().to_string_lossy(),
        "grainfall",
    );
    std::fs::rename(path, &kept).with_context(|| format!("cannot rename {}", path.display()))?;
    Ok(Some(kept))
}

pub fn fresh_seed() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(1, |time| time.as_micros() as u64 % 1_000_000_000)
}

/// Makes `path` the world's file, and says so if that displaces a world other than the one `opened`.
pub fn start_saving(world: &mut World, path: &Path, opened: Option<&Path>) -> Result<()> {
    let displaces = holds_something(path) && !opened.is_some_and(|opened| same_file(opened, path));
    world.save_to(path)?;
    if displaces {
        eprintln!(
            "the world that was in {} is now {}",
            path.display(),
            path.with_extension("old.grainfall").display()
        );
    }
    Ok(())
}

/// Starts checkpoints when they are due, without ever waiting for the disk.
pub struct Autosave {
    /// In ticks; otherwise they go by the clock.
    interval: Option<u64>,
    /// When the last one began, and the tick that has been looked at.
    last: (Instant, Option<u64>),
    unsaved: bool,
    /// Why the last one failed.
    pub failure: Option<String>,
}

impl Autosave {
    pub fn new(interval: Option<u64>) -> Self {
        Self { interval, last: (Instant::now(), None), unsaved: false, failure: None }
    }

    pub fn note_edit(&mut self) {
        self.unsaved = true;
    }

    /// Call after every tick, and now and then while paused. Returns a failure the first time that it is seen.
    pub fn tend(&mut self, world: &mut World) -> Option<String> {
        world.file()?;
        let failure = world.poll_checkpoint().and_then(|outcome| self.take(outcome));
        let ticked = self.last.1.replace(world.tick()) != Some(world.tick());
        let due = match self.interval {
            Some(ticks) if ticked => world.tick().is_multiple_of(ticks),
            _ => (self.unsaved || ticked) && self.last.0.elapsed() >= CHECKPOINT_EVERY,
        };
        self.unsaved |= ticked && self.interval.is_none();
        if due {
            self.start(world);
        }
        failure
    }

    /// Returns whether a checkpoint began; it does not while another is being written.
    pub fn start(&mut self, world: &mut World) -> bool {
        let began = world.checkpoint().unwrap_or(false);
        if began {
            (self.last.0, self.unsaved) = (Instant::now(), false);
        }
        began
    }

    pub fn take(&mut self, outcome: grainfall::Result<()>) -> Option<String> {
        let failure = outcome.err().map(|error| format!("not saved: {error}"));
        self.unsaved |= failure.is_some();
        let before = std::mem::replace(&mut self.failure, failure.clone());
        failure.filter(|_| before != self.failure)
    }
}
