//! A world as those see it who may only look.

use super::residency::Residency;
use crate::{
    base::{error::Result, geometry::ChunkPos, simd::Level},
    grid::cells::Cells,
    sim::{Flash, Simulation, air::Air, particles::Particle},
    terrain::Land,
};

/// Read-only access to every chunk, simulated or not, and to the particles and the air.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    sim: &'a Simulation,
    residency: &'a Residency,
}

impl<'a> Reader<'a> {
    pub(super) fn new(sim: &'a Simulation, residency: &'a Residency) -> Self {
        Self { sim, residency }
    }

    pub fn land(self) -> &'a Land {
        &self.residency.land
    }

    pub fn tick(self) -> u64 {
        self.sim.tick
    }

    pub fn level(self) -> Level {
        self.sim.level
    }

    pub fn particles(self) -> &'a [Particle] {
        &self.sim.particles.list
    }

    pub fn air(self) -> &'a Air {
        &self.sim.air
    }

    pub fn flashes(self) -> &'a [Flash] {
        &self.sim.flashes
    }

    pub fn is_simulated(self, pos: ChunkPos) -> bool {
        self.sim.grid.find(pos).is_some()
    }

    pub fn simulated(self, pos: ChunkPos) -> Option<Cells> {
        self.sim.grid.find(pos).map(|slot| self.sim.grid[slot].chunk.read().cells.clone())
    }

    /// The cells of any chunk. With a `stride` above 1, new terrain may be only a sketch.
    pub fn peek(self, pos: ChunkPos, stride: usize) -> Result<Cells> {
        self.residency.peek(&self.sim.grid, pos, stride)
    }

    /// A number that differs whenever the chunk does.
    pub fn version_of(self, pos: ChunkPos) -> u64 {
        self.residency.version_of(&self.sim.grid, pos)
    }
}
