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

/// The name of the user's own world, until another is chosen in the menu.
pub const FIRST: &str = "world";

/// Call this before a world's file is renamed or deleted. It also finishes the recovery from a crash, which would
/// otherwise be parted from its journal.
pub fn ensure_closed(path: &Path) -> Result<()> {
    match World::open(path, &Options::new().threads(1)) {
        Err(error @ Error::InUse(_)) => Err(error.into()),
        _ => Ok(()),
    }
}

/// Renames the world at `path`, if there is one, to make room for a new one. Returns its new name.
pub fn set_aside(path: &Path) -> Result<Option<PathBuf>> {
    if !holds_something(path) {
        return Ok(None);
    }
    ensure_closed(path)?;
    let kept = free_name(&path.with_file_name(""), path.file_stem().unwrap_or_default(), "grainfall");
    std::fs::rename(path, &kept).with_context(|| format!("cannot rename {}", path.display()))?;
    Ok(Some(kept))
}

pub fn fresh_seed() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(1, |time| time.as_micros() as u64 % SEEDS)
}

/// A number is itself, other text always gives the same seed, and no text gives a fresh one.
pub fn seed_of(text: &str) -> u64 {
    let text = text.trim().to_lowercase();
    let worded = || text.bytes().fold(0, |seed, byte| (seed * 257 + u64::from(byte)) % SEEDS);
    crate::base::text::seed(&text).unwrap_or_else(|_| if text.is_empty() { fresh_seed() } else { worded() })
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

/// A new endless world, with any pieces that the options have.
pub fn new(options: &grainfall::Options) -> Result<World> {
    Ok(grainfall::Scene::open(NEW, options)?.world)
}

/// The scene that new worlds are.
pub const NEW: &str = "wilds";
