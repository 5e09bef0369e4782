//! Keeps a world that a save is about to replace, as `NAME.old.grainfall`, `NAME.old-2.grainfall` and so on.
//!
//! The only file that is ever written over is an earlier backup that is whole and that nobody has open. That
//! takes one transaction, so the earlier backup lasts until the new one is whole.

use std::path::{Path, PathBuf};

use super::{
    file::{Database, is_world},
    format::check_seals,
};
use crate::base::{
    error::{Error, Result},
    files::{self, FileId},
};

fn name(world: &Path, number: u64) -> PathBuf {
    match number {
        1 => world.with_extension("old.grainfall"),
        _ => world.with_extension(format!("old-{number}.grainfall")),
    }
}

fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

/// The backup at `path`, locked, if it may be replaced. An empty file is one that was cut short.
fn replaceable(path: &Path, input: Option<FileId>) -> Option<Database> {
    let is_plain_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
    if !is_plain_file || files::identity(path) == input {
        return None;
    }
    let earlier = Database::claim(path).ok()?;
    (earlier.is_empty() || check_seals(&earlier).is_ok()).then_some(earlier)
}

/// Checks `world` and copies it, in the format that it has. `input` is a file to spare.
pub(super) fn copy(world: &Database, input: Option<FileId>) -> Result<PathBuf> {
    check_seals(world)?;
    let mut number = 1;
    loop {
        let path = name(&world.path, number);
        if is_free(&path) {
            let copied = Database::claim(&path)?.copy_from(world);
            return copied.inspect_err(|_| _ = std::fs::remove_file(&path)).map(|()| path);
        }
        if let Some(earlier) = replaceable(&path, input) {
            return earlier.copy_from(world).map(|()| path);
        }
        number += 1;
    }
}

/// Renames a world that has turned up in the place of a running one, if one has.
///
/// Nobody asked for it to be replaced, so it takes no other backup's place. It is not checked either: a copy
/// that was made during a checkpoint is damaged, and must not stop every later save.
pub(super) fn set_aside(path: &Path) -> Result<Option<PathBuf>> {
    if !is_world(path) {
        return Ok(None);
    }
    // This also finishes the recovery from a crash, which a rename would part from its journal.
    if let Err(error @ Error::InUse(_)) = Database::claim(path) {
        return Err(error);
    }
    let mut number = 1;
    while !is_free(&name(path, number)) {
        number += 1;
    }
    let kept = name(path, number);
    std::fs::rename(path, &kept).map_err(|error| Error::of_file(path, error))?;
    Ok(Some(kept))
}
