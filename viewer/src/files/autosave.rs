//! When worlds are saved.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use grainfall::World;

use super::worlds::backup_notice;

pub const CHECKPOINT_EVERY: Duration = Duration::from_secs(5);

/// Starts checkpoints when they are due, without ever waiting for the disk.
pub struct Autosave {
    /// In ticks; otherwise they go by the clock.
    pub interval: Option<u64>,
    /// When the last one began.
    began: Instant,
    /// The tick that has been looked at.
    seen: Option<u64>,
    unsaved: bool,
    /// Why the last one failed.
    pub failure: Option<String>,
}

impl Autosave {
    pub fn new(interval: Option<u64>) -> Self {
        Self { interval, began: Instant::now(), seen: None, unsaved: false, failure: None }
    }

    pub fn note_edit(&mut self) {
        self.unsaved = true;
    }

    /// Call after every tick, and now and then while paused. Returns a warning the first time that it is due.
    pub fn tend(&mut self, world: &mut World) -> Option<String> {
        world.file()?;
        let warning = self.poll(world);
        let ticked = self.seen.replace(world.tick()) != Some(world.tick());
        let due = match self.interval {
            Some(ticks) if ticked => world.tick().is_multiple_of(ticks),
            _ => (self.unsaved || ticked) && self.began.elapsed() >= CHECKPOINT_EVERY,
        };
        self.unsaved |= ticked && self.interval.is_none();
        if due {
            self.start(world);
        }
        warning
    }

    /// Returns whether a checkpoint began; it does not while another is being written.
    pub fn start(&mut self, world: &mut World) -> bool {
        let began = world.checkpoint().unwrap_or(false);
        if began {
            self.began = Instant::now();
            self.unsaved = false;
        }
        began
    }

    /// Tells of a failure, or of a world that another program had put in the place of this one's file.
    fn poll(&mut self, world: &mut World) -> Option<String> {
        let known = world.backup().map(Path::to_owned);
        let failure = self.take(world.poll_checkpoint()?);
        failure.or_else(|| backup_notice(world, world.file()?).filter(|_| world.backup() != known.as_deref()))
    }

    fn take(&mut self, outcome: grainfall::Result<()>) -> Option<String> {
        let failure = outcome.err().map(|error| format!("not saved: {error}"));
        self.unsaved |= failure.is_some();
        let before = std::mem::replace(&mut self.failure, failure.clone());
        failure.filter(|_| before != self.failure)
    }
}
