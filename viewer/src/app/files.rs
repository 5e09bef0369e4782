//! What the sandbox reads and writes besides the world: recordings, stamps, pictures and materials.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use anyhow::Result;
use grainfall::{Edit, Options, Recording, Stamp, World};

use super::App;
use crate::{
    base::console,
    files::{
        autosave::Autosave,
        names::free_name,
        pictures::{Animation, write_png},
        spare::Spare,
    },
};

/// How often material files are looked at, and a recording is written out.
const TEND_EVERY: Duration = Duration::from_millis(300);

/// A material file, as it was when it was last read.
struct Watched {
    path: PathBuf,
    time_and_size: Option<(SystemTime, u64)>,
}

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
    /// Where a scene that was played with, but has no file, is kept.
    pub spare: Option<Spare>,
    pub last_stamp: String,
    watched: Vec<Watched>,
    tended: Instant,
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
        }
    }
}

fn time_and_size(path: &Path) -> Option<(SystemTime, u64)> {
    let file = std::fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}

impl Files {
    pub fn watch(&mut self, paths: &[PathBuf]) {
        self.watched = paths
            .iter()
            .map(|path| Watched { path: path.clone(), time_and_size: time_and_size(path) })
            .collect();
    }

    pub(super) fn note(&mut self, world: &World, edit: &Edit) {
        self.autosave.note_edit();
        self.recording.iter_mut().for_each(|recording| recording.add(world, edit));
    }
}

impl App {
    pub(super) fn report(&mut self, outcome: Result<String>) {
        self.say(outcome.unwrap_or_else(|error| format!("{error:#}")));
    }

    pub(super) fn tend_files(&mut self) {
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
        if self.files.watched.iter().all(|watched| time_and_size(&watched.path) == watched.time_and_size) {
            return;
        }
        let paths: Vec<_> = self.files.watched.iter().map(|watched| watched.path.clone()).collect();
        self.files.watch(&paths);
        let loaded = paths.iter().try_fold(self.world.materials().clone(), |set, path| set.with_file(path));
        self.files.material_error = loaded.as_ref().err().map(|error| error.to_string());
        self.files.material_error.iter().for_each(console::tell);
        if let Ok(materials) = loaded {
            self.say("Reloaded the materials.");
            self.edit(&Edit::materials(&materials));
            self.world.materials().notes().iter().for_each(console::tell);
        }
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
}
