//! Keeps the world on disk: checkpoints, Ctrl+S and the end of play.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::Result;

use super::App;
use crate::{
    base::console,
    files::{
        autosave::CHECKPOINT_EVERY,
        pictures::{Animation, write_png},
        rescue, thumbnails, worlds,
    },
};

#[derive(Default)]
pub(super) struct Saving {
    /// Ctrl+S was pressed, and its checkpoint has not yet begun.
    pub wanted: bool,
    /// The world's file is the spare, so it still has no name.
    pub in_spare: bool,
    /// A scene from the menu gets a name at once, and never the spare, which the next such scene would take.
    pub is_from_menu: bool,
    /// When the spare last could not be written.
    pub spare_failed: Option<Instant>,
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
            self.files.autosave.failure =
                Some(format!("not saved: {}", crate::base::text::explained(&error)));
        }
        let warning = self.files.autosave.tend(&mut self.world);
        warning.inspect(|warning| console::tell(format_args!("warning: {warning}")));
        self.saving.wanted = self.saving.wanted && !self.files.autosave.start(&mut self.world);
    }

    /// Gives a file to a scene that has none, once it has been painted in.
    fn take_spare(&mut self) -> Result<()> {
        let needed = self.world.file().is_none() && self.world.history() != (0, 0);
        if needed && self.saving.is_from_menu {
            let path = self.name_world()?;
            self.say(format!("This is saved as {}", path.display()));
        } else if let Some(spare) = self.files.spare.as_ref().filter(|_| needed) {
            let path = spare.adopt(&mut self.world)?;
            console::tell(format_args!("this scene is saved as {}", path.display()));
            self.saving.in_spare = true;
            self.files.autosave.failure = None;
        }
        Ok(())
    }

    /// The world's file, unless that is only the spare.
    pub(super) fn named_file(&self) -> Option<PathBuf> {
        self.world.file().filter(|_| !self.saving.in_spare).map(Path::to_owned)
    }

    /// Saves under a free name, which is the world's own from then on.
    pub(super) fn name_world(&mut self) -> Result<PathBuf> {
        let path = self.files.home.worlds.next(self.files.scene.as_deref().unwrap_or(worlds::FIRST))?;
        self.save_under(&path).map(|()| path)
    }

    pub(super) fn save_under(&mut self, path: &Path) -> Result<()> {
        self.world.save_to(path)?;
        (self.saving, self.files.autosave.failure) = (Saving::default(), None);
        self.keep_thumbnail();
        Ok(())
    }

    /// A world does well enough without one, so a failure is not told.
    pub fn keep_thumbnail(&self) {
        let home = &self.files.home;
        if let Some(path) = self.world.file().and_then(|file| home.thumbnail_of(file)) {
            _ = home
                .thumbnails
                .make()
                .and_then(|()| write_png(&path, &thumbnails::of_world(&self.world)?, thumbnails::SIZE));
        }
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

    /// Saves and finishes everything, whatever else fails.
    pub fn close(&mut self) -> Result<()> {
        self.follow();
        let saved = self.save_for_good().map_err(|error| rescue::after_failed_save(&mut self.world, error));
        let recorded = self.finish_recording();
        let filmed = self.files.animation.take().map_or(Ok(()), Animation::finish);
        self.keep_thumbnail();
        self.tend_settings();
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
        // A replay must not walk on past its end.
        if let Some(explorer) = &mut self.journey.explorer {
            explorer.controls = Default::default();
            self.record_explorer();
        }
        let Some(mut recording) = self.files.recording.take() else { return Ok(()) };
        recording.flush(&self.world)?;
        console::tell(format_args!("recorded up to tick {}, hash {}", self.world.tick(), self.world.hash()?));
        Ok(())
    }

    fn save_for_good(&mut self) -> Result<()> {
        if self.world.file().is_some() { worlds::save(&mut self.world) } else { self.take_spare() }
    }
}
