//! Which chunks are simulated, and how the others are reached.
//!
//! The simulated chunks are exactly those in the grid, and depend only on the view and the regions. To the
//! rules, any other chunk is a wall. A chunk that joins or leaves wakes its neighbours, so whatever was
//! held up at the frontier goes on.

use ahash::AHashMap;
use parking_lot::Mutex;

use super::{
    history::History,
    stream::{Stream, fetch},
};
use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellRect, ChunkPos},
    },
    edit::VIEW,
    grid::{Grid, cells::Cells, dirty::Changes},
    materials::Materials,
    sim::{Simulation, bodies::Bodies, workers::Workers},
    store::Store,
    terrain::Land,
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
/// The most background threads that fetch chunks.
const MAX_FETCHERS: usize = 4;
/// Fetching a chunk takes about as long as simulating this many rows.
const ROWS_PER_FETCH: usize = 512;

fn covers(rects: &[CellRect], pos: ChunkPos) -> bool {
    rects.iter().any(|rect| rect.contains(pos.origin()))
}

pub(super) struct Residency {
    pub land: Land,
    pub view: CellRect,
    pub regions: Vec<CellRect>,
    /// The whole chunks that are simulated.
    pub resident: Vec<CellRect>,
    /// Chunks so far that were needed before a background thread had them ready.
    pub late_chunks: u64,
    /// Its threads use the store, so it is dropped first.
    stream: Option<Stream>,
    pub store: Store,
    /// Counts changes to chunks that are not simulated.
    frozen_version: u64,
    peeked: Mutex<AHashMap<ChunkPos, Cells>>,
}

impl Residency {
    /// With no chunks yet. `threads` is the number of workers.
    pub fn new(land: Land, threads: usize) -> Self {
        let endless = land.generator.is_some();
        Self {
            view: if endless { CellRect::centred((0, 0), VIEW.0, VIEW.1) } else { land.bounds },
            land,
            regions: Vec::new(),
            resident: Vec::new(),
            late_chunks: 0,
            stream: endless.then(|| Stream::new((threads / 2).clamp(1, MAX_FETCHERS))),
            store: Store::default(),
            frozen_version: 0,
            peeked: Mutex::default(),
        }
    }

    fn is_endless(&self) -> bool {
        self.land.generator.is_some()
    }

    pub fn busy_threads(&self) -> usize {
        self.stream.as_ref().map_or(0, Stream::busy_threads)
    }

    /// Forgets every chunk that was made with the old materials.
    pub fn set_materials(&mut self, materials: Materials) {
        self.land = Land::new(self.land.generator.clone(), self.land.bounds, self.land.seed, materials);
        self.stream.iter_mut().for_each(|stream| stream.retain(|_| false));
        self.peeked.get_mut().clear();
    }

    pub fn set_regions(&mut self, regions: &[CellRect]) -> Result<()> {
        if regions.len() > MAX_REGIONS {
            return Err(Error::Invalid(format!(
                "{} regions are past the limit of {MAX_REGIONS}",
                regions.len()
            )));
        }
        self.regions = regions.to_vec();
        Ok(())
    }

    /// Brings the simulated chunks in line with the view, the regions and perhaps one more area.
    pub fn follow_view(
        &mut self,
        sim: &mut Simulation,
        history: &mut History,
        extra: Option<CellRect>,
    ) -> Result<()> {
        let bounds = self.land.bounds;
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
        let fetched = self.gather(&mut sim.workers, &joining)?;
        sim.with_bodies(Bodies::loosen_pieces);
        self.freeze(&mut sim.grid, history, |pos| !covers(&wanted, pos));
        for (pos, cells) in fetched {
            let id = sim.grid.insert(pos, cells);
            history.joined(pos, sim.grid[id].chunk.get_mut());
            sim.grid.wake_whole(id);
        }
        sim.welcome(&joining);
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

    fn gather(&mut self, workers: &mut Workers, chunks: &[ChunkPos]) -> Result<Vec<(ChunkPos, Cells)>> {
        self.stream.iter_mut().for_each(|stream| stream.collect());
        let found: Vec<_> = chunks
            .iter()
            .map(|&pos| Mutex::new(self.stream.as_mut().and_then(|it| it.take(pos)).map(Ok)))
            .collect();
        let late: Vec<_> = (0..chunks.len()).filter(|&index| found[index].lock().is_none()).collect();
        self.late_chunks += if self.is_endless() { late.len() as u64 } else { 0 };
        workers.run_plain(late.len(), late.len() * ROWS_PER_FETCH, &|index| {
            let pos = chunks[late[index]];
            *found[late[index]].lock() = Some(fetch(&self.land, self.store.holder(pos), pos));
        });
        chunks
            .iter()
            .zip(found)
            .filter_map(|(&pos, cells)| Some(cells.into_inner()?.map(|cells| (pos, cells))))
            .collect()
    }

    fn freeze(&mut self, grid: &mut Grid, history: &mut History, leaves: impl Fn(ChunkPos) -> bool) {
        let leaving: Vec<_> = grid.entries().filter(|entry| leaves(entry.0)).map(|entry| entry.1).collect();
        leaving.iter().for_each(|&id| grid.wake_whole(id));
        let mut changed = Vec::new();
        for (pos, mut chunk) in grid.remove(&leaving) {
            history.left(pos, &chunk, &self.land.materials);
            if chunk.version != chunk.saved_version {
                chunk.cells.forget_moves();
                changed.push((pos, chunk.cells.clone()));
            }
            self.stream.iter_mut().for_each(|stream| stream.keep(pos, chunk.cells.clone()));
        }
        self.frozen_version += u64::from(!changed.is_empty());
        self.store.put(changed, &self.land.materials);
    }

    pub fn peek(&self, grid: &Grid, pos: ChunkPos) -> Result<Cells> {
        if let Some(id) = grid.find(pos) {
            return Ok(grid[id].chunk.read().cells.clone());
        }
        let known = self.stream.as_ref().and_then(|stream| stream.peek(pos)).cloned();
        if let Some(cells) = known.or_else(|| self.peeked.lock().get(&pos).cloned()) {
            return Ok(cells);
        }
        let cells = fetch(&self.land, self.store.holder(pos), pos)?;
        let mut peeked = self.peeked.lock();
        if peeked.len() == PEEKED {
            peeked.clear();
        }
        peeked.insert(pos, cells.clone());
        Ok(cells)
    }

    /// Goes up whenever a stored chunk changes.
    pub fn frozen_version(&self) -> u64 {
        self.frozen_version
    }

    pub fn change_chunk(
        &mut self,
        grid: &mut Grid,
        history: &mut History,
        pos: ChunkPos,
        change: impl FnOnce(&mut Cells, &mut Changes),
    ) -> Result<()> {
        let mut changes = Changes::default();
        if let Some(id) = grid.find(pos) {
            let chunk = grid[id].chunk.get_mut();
            change(&mut chunk.cells, &mut changes);
            chunk.version += u64::from(changes.any());
            grid.wake_around(id, &changes);
            return Ok(());
        }
        let before = self.peek(grid, pos)?;
        let mut cells = before.clone();
        change(&mut cells, &mut changes);
        if changes.any() {
            history.changed(pos, &before, &self.land.materials);
            self.stream.iter_mut().for_each(|stream| _ = stream.take(pos));
            self.peeked.get_mut().entry(pos).and_modify(|known| *known = cells.clone());
            self.store.put(vec![(pos, cells)], &self.land.materials);
            self.frozen_version += 1;
        }
        Ok(())
    }
}
