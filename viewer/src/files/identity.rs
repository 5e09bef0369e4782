//! Tells whether two paths lead to one file, through any links, and before the file exists.
//!
//! It reads only metadata: to open a world file and close it again would drop SQLite's lock.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use file_id::{FileId, get_file_id};

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(PartialEq)]
pub enum Identity {
    Existing(FileId),
    /// Where a write would make the file.
    Future {
        folder: FileId,
        name: OsString,
    },
}

impl Identity {
    /// `None` if there is no file, and no folder to make it in.
    pub fn of(path: &Path) -> Option<Self> {
        if let Ok(id) = get_file_id(path) {
            return Some(Self::Existing(id));
        }
        let path = std::path::absolute(past_links(path)?).ok()?;
        let folder = get_file_id(path.parent().filter(|folder| folder.is_dir())?).ok()?;
        let name = path.file_name()?;
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        let name = if ignores_case { name.to_string_lossy().to_lowercase().into() } else { name.to_owned() };
        Some(Self::Future { folder, name })
    }
}

/// A write to a broken link makes the file that it points to.
fn past_links(path: &Path) -> Option<PathBuf> {
    let follow = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS + 1).find(|path| !path.is_symlink())
}
