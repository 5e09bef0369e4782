//! What a camera sees of a world at one moment, so that it can be drawn while the world goes on.

use ahash::{AHashMap, AHashSet};

use super::World;
use crate::{
    base::{
        error::Result,
        geometry::{CellPos, CellRect, ChunkPos},
        simd::Level,
    },
    grid::{cells::Cells, grain::Grain},
    sim::{Flash, air::Air, machines::Streak, particle::Particle},
    store::Mailbox,
    terrain::Land,
};

/// A simulated chunk.
pub(crate) struct Live {
    pub version: u64,
    pub cells: Cells,
    /// For each row, the cells of bodies.
    pub loose: Option<Box<[u64; 64]>>,
}

/// It shares the planes of the simulated chunks, and reads the others when it is asked for them.
pub(crate) struct Scenery {
    pub land: Land,
    pub level: Level,
    pub tick: u64,
    pub particles: Vec<Particle>,
    pub flashes: Vec<Flash>,
    pub streaks: Vec<Streak>,
    pub creatures: Vec<CellPos>,
    /// The places of open doors.
    pub doorways: Vec<(CellPos, Grain)>,
    pub air: Air,
    live: AHashMap<ChunkPos, Live>,
    stored: AHashSet<ChunkPos>,
    mailbox: Option<Mailbox>,
    frozen_version: u64,
}

impl World {
    pub(crate) fn simulated_areas(&self) -> &[CellRect] {
        &self.residency.resident
    }

    pub(crate) fn versions(&self) -> impl Iterator<Item = (ChunkPos, u64)> {
        self.sim.grid.entries().map(|(pos, slot)| (pos, self.sim.grid[slot].chunk.read().version))
    }

    pub(crate) fn scenery(&self, area: CellRect, with_air: bool) -> Scenery {
        let (sim, store, area) = (&self.sim, &self.residency.store, area.whole_chunks());
        let entries: Vec<_> = if area.chunk_count() < sim.grid.len() as u64 {
            area.chunks().filter_map(|pos| Some((pos, sim.grid.find(pos)?))).collect()
        } else {
            sim.grid.entries().filter(|entry| area.contains(entry.0.origin())).collect()
        };
        let live = entries.into_iter().map(|(pos, slot)| {
            let (chunk, loose) = (sim.grid[slot].chunk.read(), sim.bodies.cells_in(pos));
            (
                pos,
                Live {
                    version: chunk.version,
                    cells: chunk.cells.clone(),
                    loose: (*loose != [0; 64]).then(|| Box::new(*loose)),
                },
            )
        });
        let stored: AHashSet<_> = store.within(area).collect();
        Scenery {
            land: self.residency.land.clone(),
            level: sim.level,
            tick: sim.tick,
            particles: sim.particles.flying().filter(|it| area.contains(it.pos)).copied().collect(),
            flashes: sim.flashes.clone(),
            streaks: sim.machines.notes.streaks.clone(),
            creatures: sim
                .machines
                .notes
                .creatures
                .iter()
                .copied()
                .filter(|&pos| area.contains(pos))
                .collect(),
            doorways: sim.doors.hidden().filter(|it| area.contains(it.0)).collect(),
            air: if with_air { sim.air.copy(area) } else { Air::default() },
            live: live.collect(),
            mailbox: stored.iter().next().and_then(|&pos| store.holder(pos)).cloned(),
            stored,
            frozen_version: self.residency.frozen_version(),
        }
    }
}

impl Scenery {
    pub fn live(&self, pos: ChunkPos) -> Option<&Live> {
        self.live.get(&pos)
    }

    /// Whether the chunk is just as its generator makes it.
    pub fn is_untouched(&self, pos: ChunkPos) -> bool {
        self.live(pos).is_none() && !self.stored.contains(&pos)
    }

    /// A number that differs whenever the chunk does.
    pub fn version_of(&self, pos: ChunkPos) -> u64 {
        self.live(pos).map_or_else(
            || u64::from(self.stored.contains(&pos)) * (1 + self.frozen_version),
            |it| it.version,
        )
    }

    pub fn cells(&self, pos: ChunkPos) -> Result<Cells> {
        let holder = self.mailbox.as_ref().filter(|_| self.stored.contains(&pos));
        self.live(pos)
            .map_or_else(|| super::stream::fetch(&self.land, holder, pos), |it| Ok(it.cells.clone()))
    }
}
