//! What is at a path, and names that are free.

use std::path::{Path, PathBuf};

/// Whether there is anything at `path` to open. A crash before the first checkpoint leaves an empty file.
pub fn holds_something(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|file| file.len() > 0)
}

/// It opens neither, since closing a world file drops the lock on it.
pub fn same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// The first of `STEM-1.EXTENSION`, `STEM-2.EXTENSION` and so on that is not in `folder`.
pub fn free_name(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let names = (1..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    names.into_iter().find(|path| !path.exists()).expect("numbers outlast files")
}
