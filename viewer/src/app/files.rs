//! What the sandbox reads and writes besides the world: recordings, pictures, settings and materials.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use anyhow::Result;
use grainfall::{Edit, Materials, Options, Recording, World};

use super::App;
use crate::{
    base::console,
    files::{
        autosave::Autosave, home::Home, names::free_name, pictures::Animation, settings::Settings,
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
    /// Where the next picture is to be saved.
    pub screenshot: Option<PathBuf>,
    /// Why the material files were last refused.
    pub material_error: Option<String>,
    pub home: Home,
    /// What the world is called while it has no file.
    pub scene: Option<String>,
    /// The worlds that have been left, and are not at home.
    pub visited: Vec<PathBuf>,
    /// The settings as they are on disk. `None` if they are not kept.
    stored: Option<Settings>,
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
            screenshot: None,
            material_error: None,
            home: Home::new(".".as_ref()),
            scene: None,
            visited: Vec::new(),
            stored: None,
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
    /// Says how it went, and returns whether that was well.
    pub fn report(&mut self, outcome: Result<String>) -> bool {
        let is_ok = outcome.is_ok();
        self.say(outcome.unwrap_or_else(|error| crate::base::text::explained(&error)));
        is_ok
    }

    /// From now on files go to `home`, and the settings are kept there.
    pub fn move_in(&mut self, home: Home, settings: Result<Settings>) {
        self.settings =
            settings.map_err(|error| self.say(crate::base::text::explained(&error))).unwrap_or_default();
        (self.files.home, self.files.stored) = (home, Some(self.settings.clone()));
    }

    pub(super) fn tend_settings(&mut self) {
        if let Some(stored) = self.files.stored.as_mut().filter(|stored| **stored != self.settings) {
            stored.clone_from(&self.settings);
            _ = self
                .settings
                .write(&self.files.home.settings)
                .map_err(|error| self.say(crate::base::text::explained(&error)));
        }
    }

    pub(super) fn tend_files(&mut self) {
        if self.files.tended.elapsed() >= TEND_EVERY {
            self.files.tended = Instant::now();
            self.reload_materials();
            self.tend_settings();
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
            let own = paths.iter().try_fold(Materials::default(), |set, path| set.with_file(path));
            self.files.options = own.into_iter().fold(self.files.options.clone(), Options::materials);
            self.edit(&Edit::materials(&materials));
            self.world.materials().notes().iter().for_each(console::tell);
        }
    }

    pub(super) fn take_screenshot(&mut self) {
        self.files.screenshot = self
            .files
            .home
            .pictures
            .next("grainfall")
            .map_err(|error| self.say(crate::base::text::explained(&error)))
            .ok();
    }

    pub fn toggle_animation(&mut self) {
        let outcome = match self.files.animation.take() {
            Some(animation) => {
                let saved = format!("Saved {}", animation.path.display());
                animation.finish().map(|()| saved)
            }
            None => self.start_animation().map(|animation| {
                self.files.animation = Some(animation);
                "Recording a GIF. F6 stops.".into()
            }),
        };
        self.report(outcome);
    }

    fn start_animation(&self) -> Result<Animation> {
        let shelf = &self.files.home.pictures;
        shelf.make()?;
        Animation::create(&free_name(&shelf.folder, "grainfall", "gif"), self.view.camera().size())
    }
}
