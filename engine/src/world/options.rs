//! The choices made when a world is created or opened.

use std::sync::Arc;

use crate::{
    materials::{Materials, Rgb},
    sim::{Rule, Rules},
    terrain::Generator,
};

/// How to create or open a [`World`](crate::World).
///
/// ```
/// let options = grainfall::Options::new().seed(7).threads(2);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) threads: Option<usize>,
    pub(crate) host_pool: bool,
    pub(crate) no_threads: bool,
    pub(crate) rules: Rules,
    pub(crate) seed: Option<u64>,
    pub(crate) portable: bool,
    pub(crate) max_fall: Option<u8>,
    pub(crate) bodies: Option<bool>,
    pub(crate) materials: Materials,
    pub(crate) generator: Option<Arc<dyn Generator>>,
    pub(crate) keys: Vec<(Rgb, String)>,
}

impl Options {
    /// Every core, the best SIMD level, seed 0, and the built-in materials and terrain.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of workers, from 1 to 1,024. It never changes a result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Shares ticks out in the rayon pool that [`World::step`](crate::World::step) is called from, or else in rayon's global
    /// one, and not in a pool of the world's own.
    pub fn host_pool(self) -> Self {
        Self { host_pool: true, ..self }
    }

    /// Starts no thread at all, as in WebAssembly: terrain is made and files are written by the call that needs it. Ticks
    /// run there too, or in the [`host_pool`](Self::host_pool).
    pub fn no_threads(self) -> Self {
        Self { no_threads: true, ..self }
    }

    /// Adds a rule, which runs after those added before. A world file does not have it: give it again to open one.
    pub fn rule(mut self, rule: impl Rule) -> Self {
        self.rules.add(rule);
        self
    }

    /// The seed of terrain and chance. It overrides a scene's, and must match a world file's.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// `false` forces the portable path. It never changes a result.
    pub fn simd(self, enabled: bool) -> Self {
        Self { portable: !enabled, ..self }
    }

    /// The fastest free fall, from 1 to 32 cells a tick. The default is 8.
    pub fn max_fall(self, cells: u8) -> Self {
        Self { max_fall: Some(cells), ..self }
    }

    /// `false` keeps solids where they are, as without the Cargo feature `bodies`: nothing comes loose, and no body
    /// moves. It overrides the choice of a scene or a world file.
    pub fn bodies(self, enabled: bool) -> Self {
        Self { bodies: Some(enabled), ..self }
    }

    /// The materials. They go on top of those that a world file remembers.
    pub fn materials(self, materials: Materials) -> Self {
        Self { materials, ..self }
    }

    /// The terrain of an endless world, or of a box that [`World::boxed`](crate::World::boxed) makes.
    pub fn generator(self, generator: impl Generator) -> Self {
        Self { generator: Some(Arc::new(generator)), ..self }
    }

    /// Makes the maps in a [`Scene`](crate::Scene) read this colour as the material with this name.
    pub fn key(mut self, colour: Rgb, material: &str) -> Self {
        self.keys.push((colour, material.into()));
        self
    }
}
