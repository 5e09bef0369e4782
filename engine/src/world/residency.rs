//! Which chunks are simulated, and how the others are reached.
//!
//! The simulated chunks are exactly those in the grid, and depend only on the view and the regions. To the
//! rules, any other chunk is a wall. A chunk that joins or leaves wakes its neighbours, so whatever was
//! held up at the frontier goes on.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{
    cache::Cache,
    history::History,
    stream::{Stream, fetch},
};
use crate::{
    base::{
        error::Result,
        geometry::{CHUNK_SIZE, CellRect, ChunkPos},
    },
    edit::{MARGINS, VIEW},
    grid::{Grid, cells::Cells, dirty::Changes},
    materials::Materials,
    sim::{Simulation, bodies::Bodies, workers::Workers},
    store::{Journal, Store},
    terrain::Land,
};

/// Cells fetched ahead, beyond the margin: as many as that has, within a chunk and this.
const AHEAD: i32 = 256;
/// The most that is simulated of one region.
const LARGEST: (u32, u32) = (4096, 2304);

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
    /// Cells simulated beyond each side of the view, and of a region.
    pub margins: [u32; 2],
    /// The whole chunks that are simulated.
    pub resident: Vec<CellRect>,
    /// Chunks so far that were needed before a background thread had them ready.
    pub late_chunks: u64,
    /// Its threads use the store, so it is dropped first.
    stream: Option<Stream>,
    pub store: Store,
    /// Counts changes to chunks that are not simulated.
    frozen_version: u64,
    peeked: Mutex<Cache>,
}

/// What a snapshot has of it.
pub(super) struct State {
    view: CellRect,
    regions: Vec<CellRect>,
    margins: [u32; 2],
    resident: Vec<CellRect>,
    store: Arc<Journal>,
}

impl Residency {
    /// With no chunks yet. `threads` is the number of workers, or `None` if it may start no thread.
    pub fn new(land: Land, threads: Option<usize>) -> Self {
        let endless = land.generator.is_some();
        Self {
            view: if endless { CellRect::centred((0, 0), VIEW.0, VIEW.1) } else { land.bounds },
            land,
            regions: Vec::new(),
            margins: MARGINS,
            resident: Vec::new(),
            late_chunks: 0,
            stream: threads
                .filter(|_| endless)
                .map(|threads| Stream::new((threads / 2).clamp(1, MAX_FETCHERS))),
            store: Store::new(threads.is_some()),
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
        *self.peeked.get_mut() = Cache::default();
    }

    pub fn state(&self) -> State {
        State {
            view: self.view,
            regions: self.regions.clone(),
            margins: self.margins,
            resident: self.resident.clone(),
            store: self.store.journal(),
        }
    }

    /// `joining` are about to be simulated again.
    pub fn restore(
        &mut self,
        state: &State,
        materials: &Materials,
        joining: impl Iterator<Item = ChunkPos>,
    ) -> Result<()> {
        let changed = self.store.go_back(&state.store)?;
        self.frozen_version += u64::from(!changed.is_empty());
        changed.into_iter().chain(joining).for_each(|pos| self.forget(pos));
        if !self.land.materials.is(materials) {
            self.set_materials(materials.clone());
        }
        (self.view, self.margins) = (state.view, state.margins);
        self.regions.clone_from(&state.regions);
        self.resident.clone_from(&state.resident);
        Ok(())
    }

    /// Drops the copies of a chunk that may not hold for long.
    fn forget(&mut self, pos: ChunkPos) {
        self.stream.iter_mut().for_each(|stream| _ = stream.take(pos));
        self.peeked.get_mut().remove(pos);
    }

    /// The whole chunks around the view and each region, with a margin that `widened` makes of theirs.
    fn areas(&self, extra: Option<CellRect>, widened: fn(i32) -> i32) -> Vec<CellRect> {
        let around = |(rect, margin): (&CellRect, u32)| {
            CellRect::centred(rect.centre(), rect.width().min(LARGEST.0), rect.height().min(LARGEST.1))
                .grown(widened(margin as i32))
        };
        let all = self
            .regions
            .iter()
            .map(|it| (it, self.margins[1]))
            .chain([(&self.view, self.margins[0])])
            .map(around)
            .chain(extra);
        all.filter_map(|rect| rect.intersection(self.land.bounds)).map(CellRect::whole_chunks).collect()
    }

    /// Brings the simulated chunks in line with the view, the regions and perhaps one more area.
    pub fn follow_view(
        &mut self,
        sim: &mut Simulation,
        history: &mut History,
        extra: Option<CellRect>,
    ) -> Result<()> {
        let wanted = if self.is_endless() {
            self.areas(extra, |margin| margin)
        } else {
            vec![self.land.bounds.whole_chunks()]
        };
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
        joining.iter().for_each(|&pos| self.peeked.get_mut().remove(pos));
        self.resident = wanted;
        let near = self.areas(extra, |margin| margin + margin.clamp(CHUNK_SIZE, AHEAD));
        if let Some(stream) = &mut self.stream {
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
        if let Some(cells) = known.or_else(|| self.peeked.lock().get(pos)) {
            return Ok(cells);
        }
        let cells = fetch(&self.land, self.store.holder(pos), pos)?;
        self.peeked.lock().insert(pos, cells.clone());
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
            self.forget(pos);
            self.peeked.get_mut().insert(pos, cells.clone());
            self.store.put(vec![(pos, cells)], &self.land.materials);
            self.frozen_version += 1;
        }
        Ok(())
    }
}
