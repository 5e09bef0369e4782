//! What the window remembers from one time to the next.

use std::{io::ErrorKind, ops::RangeInclusive, path::Path};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use super::names::free_name;

pub const SCALES: RangeInclusive<f32> = 0.5..=2.0;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The size of the panels, as a share of what suits the window.
    pub scale: f32,
    pub darkness: bool,
    /// Whether loose matter is painted over everything, and not only into air and gas.
    pub paint_over_all: bool,
    pub performance: bool,
    pub favourites: Vec<String>,
    pub recents: Vec<String>,
    /// The endless world at home that was played last.
    pub world: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            scale: 1.0,
            darkness: true,
            paint_over_all: false,
            performance: false,
            favourites: Vec::new(),
            recents: Vec::new(),
            world: None,
        }
    }
}

impl Settings {
    /// A file that cannot be understood is set aside, so that the next write does not replace it.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let mut settings: Self = toml::from_slice(&bytes).or_else(|error| {
            let kept = free_name(&path.with_file_name(""), "settings", "toml");
            std::fs::rename(path, &kept)?;
            Err(anyhow!(
                "The settings were not understood ({}), and are now in {}",
                error.message(),
                kept.display()
            ))
        })?;
        settings.scale = SCALES.start().max(settings.scale).min(*SCALES.end());
        Ok(settings)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let draft = path.with_extension(format!("{}.new", std::process::id()));
        let write = || -> Result<()> {
            std::fs::create_dir_all(path.with_file_name(""))?;
            std::fs::write(&draft, toml::to_string(self)?)?;
            Ok(std::fs::rename(&draft, path)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}
