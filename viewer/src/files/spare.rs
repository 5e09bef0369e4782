//! A file for a scene that has been painted in but has no name, so that it is checkpointed like any world.

use std::path::PathBuf;

use anyhow::{Context, Result};
use grainfall::World;

use super::{claims::Claims, names::reserve_name, worlds::save_to};

const STEM: &str = "last-scene";

pub struct Spare {
    folder: PathBuf,
    /// The file to try first, unless the command has another use for it.
    usual: Option<PathBuf>,
}

impl Spare {
    pub fn new(folder: PathBuf, claims: &Claims) -> Self {
        let usual = Some(folder.join(STEM).with_extension("grainfall")).filter(|path| !claims.includes(path));
        Self { folder, usual }
    }

    /// Saves the world, and returns what is now its file. That stays locked, so another window takes another.
    pub fn adopt(&self, world: &mut World) -> Result<PathBuf> {
        let unwritable = || format!("cannot write in {}", self.folder.display());
        std::fs::create_dir_all(&self.folder).with_context(unwritable)?;
        if let Some(usual) = self.usual.as_ref().filter(|usual| save_to(world, usual).is_ok()) {
            return Ok(usual.clone());
        }
        let path = reserve_name(&self.folder, STEM, "grainfall").with_context(unwritable)?;
        world.save_to(&path).inspect_err(|_| _ = std::fs::remove_file(&path))?;
        Ok(path)
    }
}
