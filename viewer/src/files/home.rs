//! The one place of each kind of file that the window keeps.

use std::path::{Path, PathBuf};

use super::shelf::Shelf;

pub struct Home {
    pub worlds: Shelf,
    /// Each has the name of its world.
    pub thumbnails: Shelf,
    pub stamps: Shelf,
    pub pictures: Shelf,
    pub settings: PathBuf,
}

impl Home {
    pub fn new(folder: &Path) -> Self {
        Self {
            worlds: Shelf::new(folder.into(), "grainfall"),
            thumbnails: Shelf::new(folder.join("thumbnails"), "png"),
            stamps: Shelf::new(folder.join("stamps"), "png"),
            pictures: Shelf::new(folder.join("pictures"), "png"),
            settings: folder.join("settings.toml"),
        }
    }

    /// Only a world that is at home has one.
    pub fn thumbnail_of(&self, world: &Path) -> Option<PathBuf> {
        self.thumbnails.path_of(&self.worlds.name_of(world)?).ok()
    }
}
