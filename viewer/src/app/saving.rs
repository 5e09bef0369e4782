//! Keeps the world on disk: checkpoints, Ctrl+S, a new world, and the end of play.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Result, anyhow};
use grainfall::World;

use super::{App, view::View};
use crate::{
    base::console,
    files::{autosave::CHECKPOINT_EVERY, names::free_name, pictures::Animation, rescue, worlds},
};

#[derive(Default)]
pub(super) struct Saving {
    /// Ctrl+S was pressed, and its checkpoint has not yet begun.
    wanted: bool,
    /// The world's file is the spare, so it still has no name.
    in_spare: bool,
    /// When the spare last could not be written.
    spare_failed: Option<Instant>,
}

impl App {
    pub(super) fn tend_checkpoints(&mut self) {
        // The first save waits for the disk, which would be felt in the middle of a stroke.
        let may_retry = self.saving.spare_failed.is_none_or(|at| at.elapsed() >= CHECKPOINT_EVERY);
        if self.tools.stroke.is_none()
            && may_retry
            && let Err(error) = self.take_spare()
        {
            self.saving.spare_failed = Some(Instant::now());
            self.files.autosave.failure = Some(format!("not saved: {error:#}"));
        }
        let warning = self.files.autosave.tend(&mut self.world);
        warning.inspect(|warning| console::tell(format_args!("warning: {warning}")));
        self.saving.wanted = self.saving.wanted && !self.files.autosave.start(&mut self.world);
    }

    /// Gives a file to a scene that has none, once it has been painted in.
    fn take_spare(&mut self) -> Result<()> {
        let needed = self.world.file().is_none() && self.world.history() != (0, 0);
        if let Some(spare) = self.files.spare.as_ref().filter(|_| needed) {
            let path = spare.adopt(&mut self.world)?;
            console::tell(format_args!("this scene is saved as {}", path.display()));
            self.saving.in_spare = true;
            self.files.autosave.failure = None;
        }
        Ok(())
    }

    /// The world's file, unless that is only the spare.
    fn named_file(&self) -> Option<PathBuf> {
        self.world.file().filter(|_| !self.saving.in_spare).map(Path::to_owned)
    }

    /// Saves under a free name, which is the world's own from then on.
    fn name_world(&mut self) -> Result<PathBuf> {
        let path = free_name(&self.files.folder, "world", "grainfall");
        self.world.save_to(&path)?;
        self.saving = Saving::default();
        self.files.autosave.failure = None;
        Ok(path)
    }

    pub(super) fn save(&mut self) {
        let outcome = match self.named_file() {
            Some(path) => {
                self.saving.wanted = true;
                Ok(format!("Saving to {}", path.display()))
            }
            None => self.name_world().map(|path| format!("Saved as {}", path.display())),
        };
        self.report(outcome);
    }

    /// Swaps in a new endless world, which takes over the file. The old one is kept under another name.
    pub(super) fn start_anew(&mut self) {
        let outcome = self.replace_world();
        self.view = View::new(&self.world, self.view.size, None);
        self.tools.stroke = None;
        self.tools.selection = None;
        self.minimap = self.world.is_endless();
        self.report(outcome);
    }

    fn replace_world(&mut self) -> Result<String> {
        if self.files.recording.is_some() {
            return Err(anyhow!("A recording cannot go on in a new world."));
        }
        let options =
            self.files.options.clone().seed(worlds::fresh_seed()).materials(self.world.materials().clone());
        let path = self.named_file().map_or_else(|| self.name_world(), Ok)?;
        worlds::save(&mut self.world)?;
        self.world = World::endless(&options)?;
        let kept = worlds::set_aside(&path)?.unwrap_or_default();
        self.world.save_to(&path)?;
        Ok(format!("A new world. The old one is {}", kept.display()))
    }

    /// Saves and finishes everything, whatever else fails.
    pub fn close(&mut self) -> Result<()> {
        self.follow();
        let saved = self.save_for_good().map_err(|error| rescue::after_failed_save(&mut self.world, error));
        let recorded = self.finish_recording();
        let filmed = self.files.animation.take().map_or(Ok(()), Animation::finish);
        saved.and(recorded).and(filmed)
    }

    /// Keeps what can be kept after a panic. The error says where it is.
    pub fn rescue(&mut self) -> anyhow::Error {
        let error = rescue::after_panic(&mut self.world);
        rescue::catch(|| self.files.recording.take().map(|mut recording| recording.flush(&self.world)));
        self.files.animation.take().map(Animation::finish);
        error
    }

    fn finish_recording(&mut self) -> Result<()> {
        let Some(mut recording) = self.files.recording.take() else { return Ok(()) };
        recording.flush(&self.world)?;
        console::tell(format_args!("recorded up to tick {}, hash {}", self.world.tick(), self.world.hash()?));
        Ok(())
    }

    fn save_for_good(&mut self) -> Result<()> {
        if self.world.file().is_some() { worlds::save(&mut self.world) } else { self.take_spare() }
    }
}
