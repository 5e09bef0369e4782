//! Which chunks are simulated, and how the others are reached.
//!
//! The simulated chunks are exactly those in the grid, and depend only on the view and the regions. To the
//! rules, any other chunk is a wall. A chunk that joins or leaves wakes its neighbours, so whatever was
//! held up at the frontier goes on.

use parking_lot::Mutex;

use super::{World, stream::fetch};
use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellRect, ChunkPos},
    },
    grid::{cells::Cells, dirty::Changes},
};

/// Cells simulated beyond each side of a region.
const MARGIN: i32 = 256;
/// Cells fetched ahead, beyond the margin.
const AHEAD: i32 = 256;
/// The most that is simulated of one region.
const LARGEST: (u32, u32) = (4096, 2304);
const MAX_REGIONS: usize = 64;
/// Chunks kept for reading outside the simulated ones.
const PEEKED: usize = 64;

fn covers(rects: &[CellRect], pos: ChunkPos) -> bool {
    rects.iter().any(|rect| rect.contains(pos.origin()))
}

impl World {
    /// Sets the areas that an endless world simulates besides its view, such as other players' screens.
    ///
    /// There may be 64. Each gets a margin of 256 cells, and only its middle 4096×2304 cells count.
    pub fn set_regions(&mut self, regions: &[CellRect]) -> Result<()> {
        if regions.len() > MAX_REGIONS {
            return Err(Error::Invalid(format!(
                "{} regions are past the limit of {MAX_REGIONS}",
                regions.len()
            )));
        }
        self.regions = regions.to_vec();
        self.follow_view(None)
    }

    /// Brings the simulated chunks in line with the view, the regions and perhaps one more area.
    pub(super) fn follow_view(&mut self, extra: Option<CellRect>) -> Result<()> {
        let bounds = self.bounds();
        let simulated = |rect: &CellRect| {
            CellRect::centred(rect.centre(), rect.width().min(LARGEST.0), rect.height().min(LARGEST.1))
                .grown(MARGIN)
        };
        let wanted: Vec<_> = match self.is_endless() {
            true => self.regions.iter().chain([&self.view]).map(simulated).chain(extra).collect(),
            false => vec![bounds],
        };
        let wanted: Vec<_> =
            wanted.iter().filter_map(|rect| rect.intersection(bounds)).map(CellRect::whole_chunks).collect();
        if wanted == self.resident {
            return Ok(());
        }
        let mut joining: Vec<_> = wanted
            .iter()
            .flat_map(|rect| rect.chunks())
            .filter(|&pos| !covers(&self.resident, pos))
            .collect();
        joining.sort_unstable();
        joining.dedup();
        // Nothing changes until every chunk is in hand.
        let joining = self.gather(&joining)?;
        self.freeze(|pos| !covers(&wanted, pos));
        for (pos, cells) in joining {
            let id = self.grid.insert(pos, cells);
            self.history.joined(pos, self.grid[id].chunk.get_mut());
            self.grid.wake_whole(id);
        }
        self.peeked.get_mut().clear();
        self.resident = wanted;
        if let Some(stream) = &mut self.stream {
            let near: Vec<_> = self
                .resident
                .iter()
                .filter_map(|rect| rect.grown(AHEAD).intersection(bounds.whole_chunks()))
                .collect();
            stream.retain(|pos| covers(&near, pos));
            for pos in near.iter().flat_map(|rect| rect.chunks()).filter(|&pos| !covers(&self.resident, pos))
            {
                stream.order(pos, &self.land, self.store.holder(pos));
            }
        }
        Ok(())
    }

    fn gather(&mut self, chunks: &[ChunkPos]) -> Result<Vec<(ChunkPos, Cells)>> {
        self.stream.iter_mut().for_each(|stream| stream.collect());
        let found: Vec<_> = chunks
            .iter()
            .map(|&pos| Mutex::new(self.stream.as_mut().and_then(|it| it.take(pos)).map(Ok)))
            .collect();
        let late: Vec<_> = (0..chunks.len()).filter(|&index| found[index].lock().is_none()).collect();
        self.measured.late_chunks += if self.is_endless() { late.len() as u64 } else { 0 };
        self.workers.occupied = 0;
        self.workers.run([late.len()], late.len() * 512, |_, _, index| {
            let pos = chunks[late[index]];
            *found[late[index]].lock() = Some(fetch(&self.land, self.store.holder(pos), pos, 1));
        });
        chunks
            .iter()
            .zip(found)
            .filter_map(|(&pos, cells)| Some(cells.into_inner()?.map(|cells| (pos, cells))))
            .collect()
    }

    fn freeze(&mut self, leaves: impl Fn(ChunkPos) -> bool) {
        let leaving: Vec<_> =
            self.grid.entries().filter(|entry| leaves(entry.0)).map(|entry| entry.1).collect();
        leaving.iter().for_each(|&id| self.grid.wake_whole(id));
        let mut changed = Vec::new();
        for (pos, mut chunk) in self.grid.remove(&leaving) {
            self.history.left(pos, &chunk, &self.land.materials);
            if chunk.version != chunk.saved_version {
                chunk.cells.forget_moves();
                changed.push((pos, chunk.cells.clone()));
            }
            self.stream.iter_mut().for_each(|stream| stream.keep(pos, chunk.cells.clone()));
        }
        self.store.put(changed, &self.land.materials);
    }

    /// The cells of any chunk. With a `stride` above 1, new terrain may be only a sketch.
    pub(crate) fn peek(&self, pos: ChunkPos, stride: usize) -> Result<Cells> {
        if let Some(id) = self.grid.find(pos) {
            return Ok(self.grid[id].chunk.read().cells.clone());
        }
        let known = self.stream.as_ref().and_then(|stream| stream.peek(pos)).cloned();
        if let Some(cells) = known.or_else(|| self.peeked.lock().get(&pos).cloned()) {
            return Ok(cells);
        }
        let cells = fetch(&self.land, self.store.holder(pos), pos, stride)?;
        if stride == 1 {
            let mut peeked = self.peeked.lock();
            if peeked.len() == PEEKED {
                peeked.clear();
            }
            peeked.insert(pos, cells.clone());
        }
        Ok(cells)
    }

    /// A number that differs whenever the chunk does.
    pub(crate) fn version_of(&self, pos: ChunkPos) -> u64 {
        match self.grid.find(pos) {
            Some(id) => self.grid[id].chunk.read().version,
            None => self.store.holder(pos).map_or(0, |_| 1 + self.frozen_version),
        }
    }

    /// Changes any chunk, simulated or not. `change` notes what it changed.
    pub(super) fn change_chunk(
        &mut self,
        pos: ChunkPos,
        change: impl FnOnce(&mut Cells, &mut Changes),
    ) -> Result<()> {
        let mut changes = Changes::default();
        if let Some(id) = self.grid.find(pos) {
            let chunk = self.grid[id].chunk.get_mut();
            change(&mut chunk.cells, &mut changes);
            chunk.version += u64::from(changes.any());
            self.grid.wake_around(id, &changes);
            return Ok(());
        }
        let before = self.peek(pos, 1)?;
        let mut cells = before.clone();
        change(&mut cells, &mut changes);
        if changes.any() {
            self.history.changed(pos, &before, &self.land.materials);
            self.stream.iter_mut().for_each(|stream| _ = stream.take(pos));
            self.peeked.get_mut().entry(pos).and_modify(|known| *known = cells.clone());
            self.store.put(vec![(pos, cells)], &self.land.materials);
            self.frozen_version += 1;
        }
        Ok(())
    }
}
