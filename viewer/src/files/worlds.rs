//! Where worlds are kept.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use grainfall::{Error, Options, World};

use super::names::{free_name, holds_something};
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

/// What to tell the user if the last save to `path` displaced another world.
pub fn backup_notice(world: &World, path: &Path) -> Option<String> {
    Some(format!("the world that was in {} is now {}", path.display(), world.backup()?.display()))
}

/// Saves now, and makes `path` the world's file.
pub fn save_to(world: &mut World, path: &Path) -> Result<()> {
    world.save_to(path)?;
    backup_notice(world, path).inspect(|notice| console::tell(notice));
    Ok(())
}

/// Saves now, if the world has a file.
pub fn save(world: &mut World) -> Result<()> {
    world.file().map(Path::to_owned).map_or(Ok(()), |path| save_to(world, &path))
}
