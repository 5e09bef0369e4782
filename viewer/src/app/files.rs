//! Everything that the sandbox reads and writes: the world, recordings, stamps, pictures and materials.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Result, anyhow};
use grainfall::{Edit, Options, Recording, Stamp, World};

use super::{App, view::View};
use crate::{
    base::console,
    files::{
        autosave::Autosave,
        names::free_name,
        pictures::{Animation, write_png},
        rescue, worlds,
    },
};

/// How often material files are looked at, and a recording is written out.
const TEND_EVERY: Duration = Duration::from_millis(300);

pub struct Files {
    /// For a new world.
    pub options: Options,
    pub autosave: Autosave,
    pub recording: Option<Recording>,
    pub animation: Option<Animation>,
    pub wants_screenshot: bool,
    /// Why the material files were last refused.
    pub material_error: Option<String>,
    /// Where pictures, stamps and worlds without a name go.
    pub folder: PathBuf,
    /// Where a scene that was played with, but has no file, goes on exit.
    pub spare: Option<PathBuf>,
    pub last_stamp: String,
    /// Material files, with the time and size of each when it was last read.
    watched: Vec<(PathBuf, Option<(SystemTime, u64)>)>,
    tended: Instant,
    wants_save: bool,
}

impl Default for Files {
    fn default() -> Self {
        Self {
            options: Options::new(),
            autosave: Autosave::new(None),
            recording: None,
            animation: None,
            wants_screenshot: false,
            material_error: None,
            folder: PathBuf::new(),
            spare: None,
            last_stamp: String::new(),
            watched: Vec::new(),
            tended: Instant::now(),
            wants_save: false,
        }
    }
}

fn age(path: &Path) -> Option<(SystemTime, u64)> {
    let file = std::fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}

impl Files {
    pub fn watch(&mut self, paths: &[PathBuf]) {
        self.watched = paths.iter().map(|path| (path.clone(), age(path))).collect();
    }

    pub(super) fn note(&mut self, world: &World, edit: &Edit) {
        self.autosave.note_edit();
        self.recording.iter_mut().for_each(|recording| recording.add(world, edit));
    }
}

impl App {
    fn report(&mut self, outcome: Result<String>) {
        self.say(outcome.unwrap_or_else(|error| format!("{error:#}")));
    }

    pub(super) fn tend_files(&mut self) {
        self.files
            .autosave
            .tend(&mut self.world)
            .inspect(|warning| console::tell(format_args!("warning: {warning}")));
        self.files.wants_save = self.files.wants_save && !self.files.autosave.start(&mut self.world);
        if self.files.tended.elapsed() >= TEND_EVERY {
            self.files.tended = Instant::now();
            self.reload_materials();
            if let Some(Err(error)) =
                self.files.recording.as_mut().map(|recording| recording.flush(&self.world))
            {
                self.say(error);
            }
        }
    }

    /// Reads the material files again if one has changed. On an error the last good set stays.
    pub(super) fn reload_materials(&mut self) {
        if self.files.watched.iter().all(|(path, known)| age(path) == *known) {
            return;
        }
        let paths: Vec<_> = self.files.watched.iter().map(|watched| watched.0.clone()).collect();
        self.files.watch(&paths);
        let loaded = paths.iter().try_fold(self.world.materials().clone(), |set, path| set.with_file(path));
        self.files.material_error = loaded.as_ref().err().map(|error| error.to_string());
        self.files.material_error.iter().for_each(console::tell);
        if let Ok(materials) = loaded {
            self.say("Reloaded the materials.");
            self.edit(&Edit::materials(&materials));
        }
    }

    pub(super) fn save(&mut self) {
        let outcome = match self.world.file() {
            Some(path) => {
                self.files.wants_save = true;
                Ok(format!("Saving to {}", path.display()))
            }
            None => {
                let path = free_name(&self.files.folder, "world", "grainfall");
                self.world.save_to(&path).map(|()| format!("Saved as {}", path.display())).map_err(Into::into)
            }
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
        let path = self
            .world
            .file()
            .map_or_else(|| free_name(&self.files.folder, "world", "grainfall"), Path::to_owned);
        self.world.save_to(&path)?;
        self.world = World::endless(&options)?;
        let kept = worlds::set_aside(&path)?.unwrap_or_default();
        self.world.save_to(&path)?;
        Ok(format!("A new world. The old one is {}", kept.display()))
    }

    pub(super) fn save_stamp(&mut self) {
        let Some(stamp) = self.selected() else { return };
        let path = free_name(&self.files.folder, "stamp", "png");
        self.files.last_stamp = path.display().to_string();
        let outcome = stamp.write_png(&path, self.world.materials());
        self.report(
            outcome.map(|()| format!("Saved {}. Ctrl+O places it.", path.display())).map_err(Into::into),
        );
    }

    pub(super) fn load_stamp(&mut self, name: &str) {
        match Stamp::read_png(name, self.world.materials(), &[]) {
            Ok((stamp, note)) => {
                self.tools.clipboard = Some(stamp);
                self.files.last_stamp = name.into();
                self.start_pasting();
                note.into_iter().for_each(|note| self.say(note));
            }
            Err(error) => self.say(error),
        }
    }

    pub fn take_screenshot(&mut self, pixels: &[u32]) {
        let path = free_name(&self.files.folder, "grainfall", "png");
        self.report(
            write_png(&path, pixels, self.view.camera().size()).map(|()| format!("Saved {}", path.display())),
        );
    }

    pub fn toggle_animation(&mut self) {
        let outcome = match self.files.animation.take() {
            Some(animation) => {
                let saved = format!("Saved {}", animation.path.display());
                animation.finish().map(|()| saved)
            }
            None => Animation::create(
                &free_name(&self.files.folder, "grainfall", "gif"),
                self.view.camera().size(),
            )
            .map(|animation| {
                self.files.animation = Some(animation);
                "Recording a GIF. F6 stops.".into()
            }),
        };
        self.report(outcome);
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
        if self.world.file().is_some() {
            self.world.save()?;
        } else if let Some(spare) = self.files.spare.as_ref().filter(|_| self.world.history().0 > 0) {
            std::fs::create_dir_all(spare.with_file_name(""))?;
            self.world.save_to(spare)?;
            console::tell(format_args!("saved as {}", spare.display()));
        }
        Ok(())
    }
}
