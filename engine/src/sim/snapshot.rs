//! The simulation between two ticks, exactly.
//!
//! Chunks share their planes with it. Parts go through their records, but for bodies: what those know of the ground
//! would take longer to read again than a tick does.

use ahash::AHashMap;

use super::{
    Flash, Simulation, bodies,
    event::Event,
    machines,
    part::{Part, PartRecords},
};
use crate::{
    base::{error::Result, geometry::ChunkPos},
    grid::{Chunk, dirty::DirtyRect, fresh_version},
    materials::Materials,
};

pub(crate) struct State {
    pub materials: Materials,
    pub tick: u64,
    pub chunks: AHashMap<ChunkPos, (Chunk, DirtyRect)>,
    parts: PartRecords,
    bodies: bodies::State,
    machines: machines::State,
    events: Vec<Event>,

    flashes: Vec<Flash>,
}

impl Simulation {
    pub fn snapshot(&self) -> State {
        let (mut parts, view) = self.parts();
        parts.retain(|part| part.tag() != self.bodies.tag());
        State {
            materials: self.materials.clone(),
            tick: self.tick,
            chunks: self
                .grid
                .entries()
                .map(|(pos, id)| (pos, (self.grid[id].chunk.read().clone(), self.grid[id].dirty())))
                .collect(),
            parts: PartRecords::save((parts, view)),
            bodies: self.bodies.state(),
            machines: self.machines.state(&self.grid),
            events: self.events.clone(),

            flashes: self.flashes.clone(),
        }
    }

    /// A chunk that is just as it was keeps its version, and so is not drawn again.
    pub fn restore(&mut self, state: &State) -> Result<()> {
        self.grid.sleep();
        let gone: Vec<_> =
            self.grid.entries().filter(|it| !state.chunks.contains_key(&it.0)).map(|it| it.1).collect();
        self.grid.remove(&gone);
        for (&pos, (then, dirty)) in &state.chunks {
            let id = self.grid.find(pos).unwrap_or_else(|| self.grid.insert(pos, then.cells.clone()));
            let chunk = self.grid[id].chunk.get_mut();
            if !chunk.cells.shares_all(&then.cells) {
                (chunk.cells, chunk.version) = (then.cells.clone(), fresh_version());
            }
            chunk.saved_version = chunk.version - u64::from(then.version != then.saved_version);
            self.grid.wake(id, *dirty);
        }
        (self.materials, self.tick) = (state.materials.clone(), state.tick);
        self.bodies.restore(&state.bodies);
        self.machines.restore(&state.machines, &self.grid);
        self.events.clone_from(&state.events);

        self.flashes.clone_from(&state.flashes);
        let tag = self.bodies.tag();
        let (mut parts, view) = self.parts_mut();
        parts.retain(|part| part.tag() != tag);
        state.parts.load((parts, view))
    }
}
