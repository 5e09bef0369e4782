//! Undo and redo. Paint flows away from where it was put, so a step restores all that changed since.
//!
//! The baseline shares every simulated chunk's planes as they were at the last mark, undo or redo, and so
//! costs memory only where they change. At the next one, those that did change are compressed into the
//! steps on top of both stacks.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use ahash::AHashMap;

use super::World;
use crate::{
    base::{error::Result, geometry::ChunkPos},
    edit::Edit,
    grid::{Chunk, Grid, cells::Cells},
    materials::Materials,
    sim::{Simulation, part::PartRecords},
    store::codec::{self, Packed},
};

const MAX_STEPS: usize = 200;
/// Past this, the oldest steps go.
const MAX_BYTES: usize = 128 << 20;

/// How to get back to one moment.
#[derive(Clone, Default)]
pub(super) struct Step {
    chunks: BTreeMap<ChunkPos, Packed>,
    parts: PartRecords,
    bytes: usize,
}

impl Step {
    /// With no chunks yet.
    fn new(sim: &Simulation) -> Self {
        let parts = PartRecords::snapshot(sim.parts());
        Self { chunks: BTreeMap::new(), bytes: parts.bytes(), parts }
    }

    /// The first version that a step gets of a chunk is the oldest, and is the one to keep.
    fn keep(&mut self, pos: ChunkPos, pack: impl FnOnce() -> Packed) {
        self.chunks.entry(pos).or_insert_with(|| {
            let packed = pack();
            self.bytes += packed.len();
            packed
        });
    }
}

#[derive(Clone, Default)]
pub(super) struct History {
    undo: VecDeque<Arc<Step>>,
    redo: VecDeque<Arc<Step>>,
    baseline: AHashMap<ChunkPos, (u64, Cells)>,
}

impl History {
    fn is_empty(&self) -> bool {
        self.undo.is_empty() && self.redo.is_empty()
    }

    pub fn joined(&mut self, pos: ChunkPos, chunk: &Chunk) {
        if !self.is_empty() {
            self.baseline.insert(pos, (chunk.version, chunk.cells.clone()));
        }
    }

    pub fn left(&mut self, pos: ChunkPos, chunk: &Chunk, materials: &Materials) {
        if let Some((_, before)) = self.baseline.remove(&pos).filter(|known| known.0 != chunk.version) {
            self.changed(pos, &before, materials);
        }
    }

    pub fn changed(&mut self, pos: ChunkPos, before: &Cells, materials: &Materials) {
        for step in self.undo.back_mut().into_iter().chain(self.redo.back_mut()) {
            Arc::make_mut(step).keep(pos, || codec::pack(pos, before, materials));
        }
        while self.undo.iter().chain(&self.redo).map(|step| step.bytes).sum::<usize>() > MAX_BYTES {
            self.undo.pop_front().or_else(|| self.redo.pop_front());
        }
    }

    pub fn close(&mut self, grid: &Grid, materials: &Materials) {
        grid.entries().for_each(|(pos, id)| self.left(pos, &grid[id].chunk.read(), materials));
    }

    /// A copy for chunks that have the cells which they had, under other versions. `earlier` gives the old ones.
    pub fn renumbered(&self, earlier: impl Fn(ChunkPos) -> Option<u64>, grid: &Grid) -> Self {
        let mut new = self.clone();
        for (&pos, (version, _)) in &mut new.baseline {
            let now = grid.find(pos).map_or(0, |id| grid[id].chunk.read().version);
            *version = now.wrapping_sub(u64::from(earlier(pos) != Some(*version)));
        }
        new
    }

    pub fn rebase(&mut self, grid: &Grid) {
        grid.entries().for_each(|(pos, id)| self.joined(pos, &grid[id].chunk.read()));
    }
}

impl World {
    /// How many steps [`Edit::undo`](crate::Edit::undo) and [`Edit::redo`](crate::Edit::redo) can take.
    ///
    /// History holds up to 200 steps in 128 MiB, and is not saved.
    pub fn history(&self) -> (usize, usize) {
        (self.history.undo.len(), self.history.redo.len())
    }

    /// Makes an edit as a step of undo by itself, as if [`Edit::mark`] came first. If it is refused there is no new step,
    /// and what could be redone still can.
    pub fn apply_marked(&mut self, edit: &Edit) -> Result<()> {
        let (redo, oldest) = self.mark();
        self.apply(edit).inspect_err(|_| {
            self.history.undo.pop_back();
            self.history.redo = redo;
            oldest.into_iter().for_each(|step| self.history.undo.push_front(step));
        })
    }

    /// Returns the steps that it drops: those to redo, and perhaps the oldest.
    pub(super) fn mark(&mut self) -> (VecDeque<Arc<Step>>, Option<Arc<Step>>) {
        let history = &mut self.history;
        history.close(&self.sim.grid, &self.sim.materials);
        let oldest = if history.undo.len() == MAX_STEPS { history.undo.pop_front() } else { None };
        history.undo.push_back(Step::new(&self.sim).into());
        history.rebase(&self.sim.grid);
        (std::mem::take(&mut history.redo), oldest)
    }

    pub(super) fn travel(&mut self, back: bool) -> Result<()> {
        self.history.close(&self.sim.grid, &self.sim.materials);
        // Out of the world's sight, so that restoring is not itself noted as a change.
        let mut history = std::mem::take(&mut self.history);
        let History { undo, redo, .. } = &mut history;
        let (from, to) = if back { (undo, redo) } else { (redo, undo) };
        let result = from
            .pop_back()
            .map_or(Ok(()), |step| self.take_step(&step).map(|reverse| to.push_back(reverse.into())));
        history.rebase(&self.sim.grid);
        self.history = history;
        result
    }

    /// Returns the step that leads back.
    fn take_step(&mut self, step: &Step) -> Result<Step> {
        let materials = self.materials().clone();
        let mut reverse = Step::new(&self.sim);

        for (&pos, packed) in &step.chunks {
            let old = codec::unpack(pos, packed, &materials)?;
            self.change_chunk(pos, |cells, changes| {
                reverse.keep(pos, || codec::pack(pos, cells, &materials));
                *cells = old;
                (0..64).for_each(|y| changes.add(y, u64::MAX));
            })?;
        }
        step.parts.load(self.sim.parts_mut())?;
        Ok(reverse)
    }
}
