//! Keeps a world that cannot go to its own file.
//!
//! After a panic a world may be halfway through a tick, so it must not replace its last checkpoint.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
};

use anyhow::{Error, anyhow};
use grainfall::World;

use super::names::reserve_name;

pub const INTERNAL_ERROR: &str = "stopped by an internal error, which is a bug in Grainfall";

/// `None` if `work` panics. What it was changing is then fit only to be rescued.
pub fn catch<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Writes a copy beside the world's file, or else in the temporary folder. The error says where.
pub fn after_panic(world: &mut World) -> Error {
    let file = world.file().map(Path::to_owned);
    let beside = file.iter().map(|file| file.with_file_name(""));
    let copy = beside.chain([std::env::temp_dir()]).find_map(|folder| copy_into(&folder, world));
    let copy = copy.map_or("no rescue copy could be written".into(), |copy| {
        format!("a rescue copy of the world is in {}", copy.display())
    });
    let kept = file.map(|file| format!("; {} is at its last checkpoint", file.display()));
    anyhow!("{INTERNAL_ERROR}{}; {copy}", kept.unwrap_or_default())
}

/// Writes a copy in the temporary folder, and adds to `error` where it is.
pub fn after_failed_save(world: &mut World, error: impl Into<Error>) -> Error {
    let error = error.into();
    match copy_into(&std::env::temp_dir(), world) {
        Some(copy) => anyhow!(
            "{}; the world was saved as {} instead",
            crate::base::text::explained(&error),
            copy.display()
        ),
        None => error,
    }
}

fn copy_into(folder: &Path, world: &mut World) -> Option<PathBuf> {
    let path = reserve_name(folder, "rescued", "grainfall").ok()?;
    if catch(|| world.save_copy(&path)).is_some_and(|saved| saved.is_ok()) {
        return Some(path);
    }
    _ = std::fs::remove_file(path);
    None
}
