//! A folder of files of one kind, which the user knows by name.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    identity::Identity,
    names::{free_name, has_extension},
};

/// In characters. With four bytes to each and SQLite's suffix, it still fits any file system.
const MAX_NAME: usize = 56;
/// What some system does not allow, so that a file can be copied to any other.
const FORBIDDEN: &str = "/\\:*?\"<>|";

pub struct Shelf {
    pub folder: PathBuf,
    extension: &'static str,
}

#[derive(Clone, PartialEq)]
pub struct Item {
    pub name: String,
    pub path: PathBuf,
    pub changed: SystemTime,
}

impl Item {
    pub fn at(path: PathBuf) -> Option<Self> {
        let changed =
            path.metadata().ok().filter(|file| file.is_file() && file.len() > 0)?.modified().ok()?;
        Some(Self { name: path.file_stem()?.to_string_lossy().into(), path, changed })
    }
}

pub fn is_same(a: &Path, b: &Path) -> bool {
    Identity::of(a).is_some_and(|a| Some(a) == Identity::of(b))
}

impl Shelf {
    pub fn new(folder: PathBuf, extension: &'static str) -> Self {
        Self { folder, extension }
    }

    /// The newest first.
    pub fn list(&self) -> Vec<Item> {
        let paths = self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut items: Vec<_> =
            paths.filter(|path| has_extension(path, self.extension)).filter_map(Item::at).collect();
        items.sort_by(|a, b| (b.changed, &a.name).cmp(&(a.changed, &b.name)));
        items
    }

    /// `None` if the file is somewhere else.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        let name = path.file_stem()?.to_str()?;
        is_same(&self.path_of(name).ok()?, path).then(|| name.into())
    }

    pub fn path_of(&self, typed: &str) -> Result<PathBuf> {
        let (typed, ending) = (typed.trim(), self.extension);
        let name = typed
            .rsplit_once('.')
            .filter(|it| it.1.eq_ignore_ascii_case(ending))
            .map_or(typed, |it| it.0.trim());
        ensure!(!name.is_empty(), "Type a name first.");
        ensure!(name.chars().count() <= MAX_NAME, "A name can have at most {MAX_NAME} letters.");
        ensure!(!name.starts_with('.'), "A name cannot start with a dot.");
        if let Some(sign) = name.chars().find(|&sign| FORBIDDEN.contains(sign) || sign.is_control()) {
            bail!("A name cannot have {sign:?} in it.");
        }
        Ok(self.folder.join(format!("{name}.{ending}")))
    }

    pub fn make(&self) -> Result<()> {
        std::fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot create {}", self.folder.display()))
    }

    /// Where a new file of this name goes, unless the name is taken.
    pub fn claim(&self, typed: &str) -> Result<PathBuf> {
        let path = self.path_of(typed)?;
        ensure!(path.symlink_metadata().is_err(), "The name {} is taken. Choose another.", typed.trim());
        self.make().map(|()| path)
    }

    /// A numbered name that is free.
    pub fn next(&self, stem: &str) -> Result<PathBuf> {
        self.make().map(|()| free_name(&self.folder, stem, self.extension))
    }

    pub fn rename(&self, path: &Path, typed: &str) -> Result<PathBuf> {
        let new = self.claim(typed)?;
        std::fs::rename(path, &new).with_context(|| format!("cannot rename {}", path.display()))?;
        Ok(new)
    }
}

pub fn delete(path: &Path) -> Result<String> {
    std::fs::remove_file(path).with_context(|| format!("cannot delete {}", path.display()))?;
    Ok(format!("Deleted {}", path.display()))
}
