//! Where worlds are kept.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use grainfall::{Error, Options, World};

use super::{
    identity::Identity,
    names::{free_name, holds_something},
};
use crate::base::console;

/// A fresh seed is short enough to type.
const SEEDS: u64 = 1_000_000_000;

/// Grainfall's place in the platform's data folder.
pub fn home_folder() -> Result<PathBuf> {
    let folders =
        etcetera::base_strategy::choose_native_strategy().context("cannot find a data folder; use --save")?;
    Ok(folders.data_dir().join("grainfall"))
}

/// The user's own world.
pub fn home_world() -> Result<PathBuf> {
    Ok(home_folder()?.join("world.grainfall"))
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
    let kept = free_name(&path.with_file_name(""), path.file_stem().unwrap_or_default(), "grainfall");
    std::fs::rename(path, &kept).with_context(|| format!("cannot rename {}", path.display()))?;
    Ok(Some(kept))
}

pub fn fresh_seed() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(1, |time| time.as_micros() as u64 % SEEDS)
}

/// Every file that was read to open `scene`.
pub fn scene_inputs(scene: &Path) -> Vec<PathBuf> {
    scene.extension().map(|_| scene.to_owned()).into_iter().collect()
}

/// Makes `path` the world's file, and says so if that displaces a world other than the one `opened`.
pub fn start_saving(world: &mut World, path: &Path, opened: Option<&Path>) -> Result<()> {
    let displaces = holds_something(path) && opened.is_none_or(|it| Identity::of(it) != Identity::of(path));
    world.save_to(path)?;
    if displaces {
        tell_of_backup(path, &path.with_extension("old.grainfall"));
    }
    Ok(())
}

fn tell_of_backup(path: &Path, backup: &Path) {
    console::tell(format_args!("the world that was in {} is now {}", path.display(), backup.display()));
}
