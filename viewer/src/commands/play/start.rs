//! Finds the world to play, and checks and begins the files that play writes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use grainfall::{Options, Recording, Scene, World};

use crate::{
    base::console,
    cli::Cli,
    files::{
        claims::{Claims, Output},
        names::{holds_something, may_be_world},
        worlds,
    },
};

/// A world that is ready to play. No file is written until `begin_files`.
pub struct Start<'a> {
    cli: &'a Cli,
    pub world: World,
    /// The files that the world was made from.
    inputs: Vec<PathBuf>,
    /// The file to save into, unless the scene is unnamed.
    file: Option<PathBuf>,
}

fn plays_at_home(cli: &Cli) -> bool {
    cli.scene.is_none() && cli.world.save.is_none()
}

/// Where a recording keeps the world that it starts from. Its text must name that file, so in Unicode.
fn start_file(recording: &Path) -> PathBuf {
    let name = recording.file_name().unwrap_or_default().to_string_lossy();
    recording.with_file_name(&*name).with_extension("start.grainfall")
}

impl<'a> Start<'a> {
    /// `own` is the file of the user's own world.
    pub fn open(cli: &'a Cli, options: &Options, own: Result<PathBuf>) -> Result<Self> {
        match &cli.scene {
            Some(scene) => Self::open_scene(cli, scene, options),
            None => Self::resume(cli, options, own),
        }
    }

    fn open_scene(cli: &'a Cli, scene: &Path, options: &Options) -> Result<Self> {
        let Scene { world, notes, inputs, .. } = Scene::open(scene, options)?;
        notes.iter().for_each(console::tell);
        // A built-in scene reads no file.
        let is_world = may_be_world(scene) && !inputs.is_empty();
        let file = cli.world.save.clone().or_else(|| is_world.then(|| scene.to_owned()));
        Ok(Self { cli, world, inputs, file })
    }

    /// The world in the file that `--save` names or else the user's own, or a new one for that file.
    fn resume(cli: &'a Cli, options: &Options, own: Result<PathBuf>) -> Result<Self> {
        let file = cli.world.save.clone().map_or(own, Ok)?;
        if cli.new || !holds_something(&file) {
            let seed = cli.world.seed.unwrap_or_else(|| if cli.new { worlds::fresh_seed() } else { 0 });
            let world = worlds::new(&options.clone().seed(seed))?;
            return Ok(Self { cli, world, inputs: Vec::new(), file: Some(file) });
        }
        let hint = if plays_at_home(cli) {
            ". `grainfall --new` starts another world and keeps this one"
        } else {
            ""
        };
        let world = World::open(&file, options).map_err(|error| anyhow!("{error}{hint}"))?;
        Ok(Self { cli, world, inputs: vec![file.clone()], file: Some(file) })
    }

    /// A recording starts from a built-in scene's name if that says it all, and else from a copy of the world.
    fn needs_start_file(&self) -> bool {
        !self.inputs.is_empty() || !self.cli.definitions().is_empty()
    }

    pub fn check_outputs(&self) -> Result<Claims> {
        let mut claims = Claims::new(&self.cli.definitions(), &self.inputs);
        // The user's own world may not have its folder yet.
        if let Some(file) = self.file.as_ref().filter(|file| !plays_at_home(self.cli) || file.exists()) {
            let option = if self.cli.world.save.is_some() { "--save" } else { "saving to" };
            claims.add(option, Output::World, file)?;
        }
        if let Some(path) = &self.cli.record {
            claims.add("--record", Output::Recording, path)?;
            if self.needs_start_file() {
                claims.add("--record's starting world", Output::WorldCopy, &start_file(path))?;
            }
        }
        Ok(claims)
    }

    /// Saves the world for the first time, and starts the recording if there is one.
    pub fn begin_files(&mut self) -> Result<Option<Recording>> {
        if let Some(file) = &self.file {
            if plays_at_home(self.cli) {
                prepare_home(file, self.cli.new)?;
            }
            worlds::save_to(&mut self.world, file)?;
        }
        self.cli.record.as_ref().map(|path| self.start_recording(path)).transpose()
    }

    fn start_recording(&mut self, path: &Path) -> Result<Recording> {
        let base = if self.needs_start_file() {
            let start = start_file(path);
            self.world.save_copy(&start)?;
            worlds::backup_notice(&self.world, &start).inspect(|notice| console::tell(notice));
            PathBuf::from(start.file_name().unwrap_or_default())
        } else {
            self.cli.scene.clone().unwrap_or_else(|| worlds::NEW.into())
        };
        Ok(Recording::create(path, &base.to_string_lossy(), &self.world)?)
    }
}

fn prepare_home(file: &Path, anew: bool) -> Result<()> {
    let folder = file.with_file_name("");
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    if anew && let Some(kept) = worlds::set_aside(file)? {
        console::tell(format_args!("the old world is now {}", kept.display()));
    }
    Ok(())
}
