//! Measurements of a world, and its hash.

use std::{fmt, time::Duration};

use xxhash_rust::xxh3::xxh3_128;

use super::World;
use crate::{
    base::{error::Result, seal, simd},
    edit::script,
    store::codec::{self, Flock},
};

/// Counts as they are now, and times of the last tick.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Chunks that the next tick will look at.
    pub awake_chunks: usize,
    /// Chunks that are simulated, awake or asleep.
    pub loaded_chunks: usize,
    /// Particles that are flying in the simulated chunks.
    pub particles: usize,
    /// Workers.
    pub threads: usize,
    /// The SIMD level in use, such as `avx2`; `off` for the portable path.
    pub simd: String,
    /// Cells in the dirty rows of the last tick.
    pub simulated_cells: u64,
    /// Chunks so far that were needed before a background thread had them ready.
    pub late_chunks: u64,
    /// The whole tick.
    pub tick_time: Duration,
    /// Free fall.
    pub fall_time: Duration,
    /// The four checkerboard phases.
    pub rules_time: Duration,
    /// Pressure.
    pub pressure_time: Duration,
    /// Flying particles and explosions.
    pub particles_time: Duration,
    /// The part of the tick that only one thread could work on.
    pub serial_time: Duration,
}

/// A digest of a world's state, which prints as hex.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WorldHash(u128);

impl fmt::Display for WorldHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl fmt::Debug for WorldHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl World {
    /// Counts, and the times of the last tick.
    pub fn stats(&self) -> Stats {
        let profile = self.sim.profile;
        Stats {
            awake_chunks: self.sim.grid.woken.len(),
            loaded_chunks: self.sim.grid.len(),
            particles: self.sim.particles.awake(&self.sim.grid).count(),
            threads: self.sim.workers.threads(),
            simd: simd::name(self.sim.level),
            simulated_cells: profile.cells,
            late_chunks: self.residency.late_chunks,
            tick_time: self.tick_time,
            fall_time: profile.fall,
            rules_time: profile.rules,
            pressure_time: profile.pressure,
            particles_time: profile.particles,
            serial_time: self.serial_time,
        }
    }

    /// The bytes that the simulated chunks take. It walks them all.
    pub fn memory(&self) -> usize {
        self.sim.bytes()
    }

    /// A digest of all state that decides the future, with materials counted by name.
    ///
    /// It reads every simulated and stored chunk, and fails only if the disk does.
    pub fn hash(&self) -> Result<WorldHash> {
        let mut digests = self.residency.store.digests()?;
        let mut shared = (std::ptr::null(), Vec::new());
        for (pos, id) in self.sim.grid.entries() {
            let cells = &self.sim.grid[id].chunk.read().cells;
            if !std::ptr::eq(shared.0, &*cells.planes) || !cells.optional.is_empty() {
                let planes =
                    if cells.optional.is_empty() { &raw const *cells.planes } else { std::ptr::null() };
                shared = (planes, codec::plain(cells, self.materials()));
            }
            digests.insert(pos, seal::digest(&shared.1, codec::key(pos)));
        }
        let chunks = digests.values().fold(0u128, |sum, &digest| sum + u128::from(digest));
        let resident: Vec<_> = self
            .residency
            .resident
            .iter()
            .map(|rect| (rect.min().x, rect.min().y, rect.width(), rect.height()))
            .collect();
        let particles = Flock::new(&self.sim.particles.list, self.materials());
        let state = (
            self.seed(),
            self.sim.tick,
            self.sim.max_fall,
            chunks,
            resident,
            self.awake(),
            particles,
            self.pending_text(),
        );
        Ok(WorldHash(xxh3_128(&seal::plain(&state))))
    }

    /// The position and dirty rows of each awake chunk, in order.
    pub(super) fn awake(&self) -> Vec<(i32, i32, u64)> {
        let mut awake: Vec<_> = self
            .sim
            .grid
            .woken
            .iter()
            .map(|&(pos, id)| (pos.x, pos.y, self.sim.grid[id].dirty().rows))
            .collect();
        awake.sort_unstable();
        awake
    }

    pub(super) fn pending_text(&self) -> String {
        script::write(&self.pending, self.materials())
    }
}
