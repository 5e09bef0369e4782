//! The one way to open a file that is not a world.
//!
//! On Unix, closing any handle to a file drops every lock that the process has on it. So nothing here opens a
//! world that this process holds, under whatever name: files are told apart by identity, from their metadata.

use std::{fs::File, path::Path};

#[cfg(feature = "storage")]
pub(crate) use file_id::FileId;
#[cfg(feature = "storage")]
use parking_lot::Mutex;

use super::error::{Error, Result};

/// The worlds that this process has open, each as often as it is open.
#[cfg(feature = "storage")]
static HELD: Mutex<Vec<FileId>> = Mutex::new(Vec::new());

/// `None` if there is no such file.
#[cfg(feature = "storage")]
pub(crate) fn identity(path: &Path) -> Option<FileId> {
    file_id::get_file_id(path).ok()
}

/// Keeps [`open`] and [`create`] away from a world while it lives.
#[cfg(feature = "storage")]
pub(crate) struct Hold(FileId);

#[cfg(feature = "storage")]
impl Hold {
    pub fn new(path: &Path) -> Result<Self> {
        let id = file_id::get_file_id(path).map_err(|error| Error::of_file(path, error))?;
        HELD.lock().push(id);
        Ok(Self(id))
    }

    pub fn identity(&self) -> FileId {
        self.0
    }
}

#[cfg(feature = "storage")]
impl Drop for Hold {
    fn drop(&mut self) {
        let mut held = HELD.lock();
        if let Some(index) = held.iter().position(|id| *id == self.0) {
            held.swap_remove(index);
        }
    }
}

/// Whether this process has the file open as a world.
#[cfg(feature = "storage")]
pub(crate) fn is_held(path: &Path) -> bool {
    identity(path).is_some_and(|id| HELD.lock().contains(&id))
}

fn unless_held(path: &Path, open: impl FnOnce() -> std::io::Result<File>) -> Result<File> {
    #[cfg(feature = "storage")]
    if is_held(path) {
        return Err(Error::file(path, "the file is a world that is open"));
    }
    open().map_err(|error| Error::of_file(path, error))
}

/// For reading.
pub(crate) fn open(path: &Path) -> Result<File> {
    unless_held(path, || File::open(path))
}

/// For writing from the start.
pub(crate) fn create(path: &Path) -> Result<File> {
    unless_held(path, || File::create(path))
}
