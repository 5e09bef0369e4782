//! What is at a path, and names that are free.

use std::{
    ffi::OsStr,
    fs::File,
    io,
    path::{Path, PathBuf},
};

/// Whether there is anything at `path` to open. A crash before the first checkpoint leaves an empty file.
pub fn holds_something(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|file| file.len() > 0)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Scene files and maps are known by their endings. Any other file that opens as a scene is a world.
pub fn may_be_world(path: &Path) -> bool {
    !has_extension(path, "toml") && !has_extension(path, "png")
}

/// `STEM-1.EXTENSION`, `STEM-2.EXTENSION` and so on, in `folder`.
fn numbered(folder: &Path, stem: &OsStr, extension: &str) -> impl Iterator<Item = PathBuf> {
    (1u64..).map(move |number| {
        let mut name = stem.to_owned();
        name.push(format!("-{number}.{extension}"));
        folder.join(name)
    })
}

/// The first numbered name that nothing in `folder` has, not even a broken link.
pub fn free_name(folder: &Path, stem: impl AsRef<OsStr>, extension: &str) -> PathBuf {
    numbered(folder, stem.as_ref(), extension)
        .find(|path| path.symlink_metadata().is_err())
        .expect("numbers outlast files")
}

/// Like `free_name`, but makes an empty file there, so that no other process can choose the same.
pub fn reserve_name(folder: &Path, stem: impl AsRef<OsStr>, extension: &str) -> io::Result<PathBuf> {
    numbered(folder, stem.as_ref(), extension)
        .map(|path| File::create_new(&path).map(|_| path))
        .find(|made| !made.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists))
        .expect("numbers outlast files")
}
