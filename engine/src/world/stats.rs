//! Measurements of a world, and its hash.

use std::{collections::BTreeMap, fmt, time::Duration};

use super::World;
use crate::{
    base::{digest::Digest, error::Result, geometry::ChunkPos, simd},
    edit::script,
    grid::{cells::Cells, named::NamedCells},
    materials::Materials,
    sim::part,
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
    /// Rigid bodies, awake or asleep, anywhere in the world.
    pub bodies: usize,
    /// Chunks in which the air is not still.
    pub air_chunks: usize,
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
    /// Liquid: its pressure, waves and currents.
    pub pressure_time: Duration,
    /// Flying particles and explosions.
    pub particles_time: Duration,
    /// Rigid bodies.
    pub bodies_time: Duration,
    /// Air, and what it moves.
    pub air_time: Duration,
    /// Circuits, machines, plants and creatures.
    pub machines_time: Duration,
    /// Looking for loose pieces, there and in the edits after it.
    pub loosening_time: Duration,
    /// The part of the tick that only one thread could work on.
    pub serial_time: Duration,
}

/// A digest of a world's state, which prints as hex.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
            bodies: self.sim.bodies.len(),
            air_chunks: self.sim.air.disturbed(&self.sim.grid).count(),
            threads: self.sim.workers.threads(),
            simd: simd::name(self.sim.level),
            simulated_cells: profile.cells,
            late_chunks: self.residency.late_chunks,
            tick_time: self.tick_time,
            fall_time: profile.fall,
            rules_time: profile.rules,
            pressure_time: profile.liquid,
            particles_time: profile.particles,
            bodies_time: profile.bodies,
            air_time: profile.air,
            machines_time: profile.machines,
            loosening_time: self.sim.bodies.loosening_time,
            serial_time: self.serial_time,
        }
    }

    /// The bytes that the simulated chunks take. It walks them all.
    pub fn memory(&self) -> usize {
        self.sim.bytes()
    }

    /// A digest of all state that decides the future, with materials counted by name.
    ///
    /// It is the same whatever format the world is stored in. It reads every simulated and stored chunk, and
    /// fails only if the disk does.
    pub fn hash(&self) -> Result<WorldHash> {
        let chunks = self.chunk_digests()?;
        let awake = self.awake();
        Ok(WorldHash(Digest::of(|digest| {
            digest.numbers([self.seed(), self.sim.tick, self.sim.max_fall.into()]);
            digest.count(chunks.len());
            for (pos, &cells) in &chunks {
                digest.numbers([pos.x, pos.y]);
                digest.nested(cells);
            }
            digest.count(self.residency.resident.len());
            for rect in &self.residency.resident {
                digest.numbers([rect.min().x, rect.min().y, rect.max().x, rect.max().y]);
            }
            digest.count(awake.len());
            for (pos, &rows) in &awake {
                digest.numbers([pos.x, pos.y]);
                digest.number(rows);
            }
            digest.nested(Digest::of(|digest| script::hash(&self.pending, digest, self.materials())));
            part::hash(self.sim.parts(), digest);
            digest.numbers(
                Some(self.residency.margins).filter(|it| *it != crate::edit::MARGINS).into_iter().flatten(),
            );
        })))
    }

    /// A digest of the laws that [`hash`](Self::hash) leaves out: the release, what each material does, the terrain and
    /// the [`Rule`](crate::Rule)s. Peers whose two hashes agree stay in step, unless they undo to before one of them joined.
    pub fn rules_hash(&self) -> WorldHash {
        WorldHash(Digest::of(|digest| {
            digest.text(env!("CARGO_PKG_VERSION"));
            digest.number(self.sim.bodies.is_on());
            self.materials().hash(digest);
            for generator in self.residency.land.generator.iter() {
                digest.text(generator.name());
                digest.number(generator.version());
                generator.pieces().iter().for_each(|(_, text)| {
                    digest.value(&text.parse().map_or_else(|_| text.as_str().into(), toml::Value::Table))
                });
            }
            for (rule, _) in &self.sim.rules.list {
                digest.text(rule.name());
                digest.number(rule.version());
            }
        }))
    }

    fn chunk_digests(&self) -> Result<BTreeMap<ChunkPos, u128>> {
        let mut digests = BTreeMap::from_iter(self.residency.store.measure(self.materials(), chunk_digest)?);
        // Blank chunks share their planes, and come in long runs.
        let mut last = None;
        for (pos, id) in self.sim.grid.entries() {
            let cells = &self.sim.grid[id].chunk.read().cells;
            let shared = cells.optional.is_empty().then_some(&raw const *cells.planes);
            let digest = match last {
                Some((planes, digest)) if Some(planes) == shared => digest,
                _ => chunk_digest(cells, self.materials()),
            };
            last = shared.map(|planes| (planes, digest));
            digests.insert(pos, digest);
        }
        Ok(digests)
    }

    /// The dirty rows of each awake chunk.
    pub(super) fn awake(&self) -> BTreeMap<ChunkPos, u64> {
        self.sim.grid.woken.iter().map(|&(pos, id)| (pos, self.sim.grid[id].dirty().rows)).collect()
    }
}

fn chunk_digest(cells: &Cells, materials: &Materials) -> u128 {
    Digest::of(|digest| NamedCells::of_chunk(cells, materials).hash(digest))
}
