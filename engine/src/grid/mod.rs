//! The simulated chunks, the links between them and the list of those that are awake.

pub(crate) mod cell;
pub(crate) mod cells;
pub(crate) mod dirty;
pub(crate) mod grain;
pub(crate) mod lease;
pub(crate) mod named;
pub(crate) mod neighbourhood;
pub(crate) mod planes;
pub(crate) mod present;
pub(crate) mod state;
pub(crate) mod trim;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed, Ordering::SeqCst};

use ahash::AHashMap;
use cells::Cells;
use dirty::{Changes, DirtyRect};
use grain::Grain;
use parking_lot::RwLock;
use planes::{FILL, ID};

use crate::{
    base::geometry::{CellPos, CellRect, ChunkPos},
    materials::tables::{Id, IdSet},
};

/// Indices into the nine chunks around and including one, row by row.
pub(crate) const ABOVE: usize = 1;
pub(crate) const LEFT: usize = 3;
pub(crate) const OWN: usize = 4;
pub(crate) const RIGHT: usize = 5;
pub(crate) const BELOW: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SlotId(u32);

impl SlotId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A chunk in a list. Lists sort by column, so that a worker keeps the same chunks in every stage.
pub(crate) type Entry = (ChunkPos, SlotId);

#[derive(Clone)]
pub(crate) struct Chunk {
    pub cells: Cells,
    /// Goes up with every change, and never repeats between loads. Drawing, saving and undo compare it.
    pub version: u64,
    pub saved_version: u64,
}

#[repr(align(64))]
pub(crate) struct Slot {
    pub pos: ChunkPos,
    pub around: [Option<SlotId>; 9],
    /// The rows that this tick simulates.
    pub rows: u64,
    /// The rows in which free fall found loose matter at rest.
    pub resting: AtomicU64,
    /// For each row, the liquid that neither falls nor spills in this tick, since it leaves as a jet.
    pub held: Option<Box<[u64; 64]>>,
    pub chunk: RwLock<Chunk>,
    next_rows: AtomicU64,
    next_columns: AtomicU64,
    running: AtomicBool,
}

impl Slot {
    /// What the next tick will simulate.
    pub fn dirty(&self) -> DirtyRect {
        DirtyRect { rows: self.next_rows.load(Relaxed), columns: self.next_columns.load(Relaxed) }
    }
}

/// Proof that no neighbour of a chunk is running.
pub(crate) struct Claim<'a>(&'a Slot);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.running.store(false, std::sync::atomic::Ordering::Release);
    }
}

#[derive(Default)]
pub(crate) struct Grid {
    slots: Vec<Option<Slot>>,
    free: Vec<SlotId>,
    map: AHashMap<ChunkPos, SlotId>,
    /// Chunks that were looked up lately, by their place in a square of four by four.
    recent: [Option<Entry>; 16],
    /// The chunks that this tick simulates, sorted.
    pub awake: Vec<Entry>,
    /// The chunks that the next tick will simulate, in no order.
    pub woken: Vec<Entry>,
    /// Goes up whenever a chunk joins or leaves.
    pub layout: u64,
    /// Where there are cells, simulated or not.
    bounds: Option<CellRect>,
    holding: Vec<SlotId>,
}

impl std::ops::Index<SlotId> for Grid {
    type Output = Slot;

    #[inline(always)]
    fn index(&self, id: SlotId) -> &Slot {
        self.slots[id.index()].as_ref().expect("links and lists only name loaded chunks")
    }
}

impl std::ops::IndexMut<SlotId> for Grid {
    fn index_mut(&mut self, id: SlotId) -> &mut Slot {
        self.slots[id.index()].as_mut().expect("links and lists only name loaded chunks")
    }
}

/// A version that no chunk has had.
pub(crate) fn fresh_version() -> u64 {
    static LOADS: AtomicU64 = AtomicU64::new(1);
    crate::base::chance::mix(LOADS.fetch_add(1, Relaxed)) >> 1
}

impl Grid {
    pub fn new(bounds: CellRect) -> Self {
        Self { bounds: Some(bounds), ..Self::default() }
    }

    /// Whether there is a cell at `pos` that is not simulated.
    pub fn is_frozen(&self, pos: CellPos) -> bool {
        self.find(pos.chunk()).is_none() && self.bounds.is_some_and(|bounds| bounds.contains(pos))
    }

    /// The cell of the world that is nearest to `pos`.
    pub fn nearest_inside(&self, pos: CellPos) -> CellPos {
        let inside = |it: CellRect| {
            CellPos::new(pos.x.clamp(it.min().x, it.max().x), pos.y.clamp(it.min().y, it.max().y))
        };
        self.bounds.map_or(pos, inside)
    }

    pub fn len(&self) -> usize {
        self.map.len()
    }

    /// One more than the highest slot index.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    pub fn find(&self, pos: ChunkPos) -> Option<SlotId> {
        self.map.get(&pos).copied()
    }

    /// Every chunk, in no particular order.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.slots
            .iter()
            .enumerate()
            .filter_map(|(index, slot)| Some((slot.as_ref()?.pos, SlotId(index as u32))))
    }

    /// If this is false, no chunk passes `test`. It takes no locks, so it spares a stage those of every busy chunk.
    /// It does not look while most chunks sleep, since a tick must not visit them.
    pub fn may_have(&mut self, test: impl Fn(&Cells) -> bool) -> bool {
        self.slots.len() > 4 * self.awake.len().max(self.woken.len())
            || self.slots.iter_mut().flatten().any(|slot| test(&slot.chunk.get_mut().cells))
    }

    /// The same for some materials.
    pub fn may_hold(&mut self, ids: IdSet) -> bool {
        self.may_have(|cells| (cells.present & ids).any())
    }

    /// Adds a chunk, asleep.
    pub fn insert(&mut self, pos: ChunkPos, cells: Cells) -> SlotId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            SlotId(self.slots.len() as u32 - 1)
        });
        self.map.insert(pos, id);
        self.layout += 1;
        let around =
            std::array::from_fn(|index| self.find(pos.offset(index as i32 % 3 - 1, index as i32 / 3 - 1)));
        let version = fresh_version();
        self.slots[id.index()] = Some(Slot {
            pos,
            around,
            rows: 0,
            resting: 0.into(),
            held: None,
            chunk: RwLock::new(Chunk { cells, version, saved_version: version }),
            next_rows: 0.into(),
            next_columns: 0.into(),
            running: false.into(),
        });
        self.link(around, Some(id));
        id
    }

    /// Takes chunks out, between ticks.
    pub fn remove(&mut self, ids: &[SlotId]) -> Vec<(ChunkPos, Chunk)> {
        let mut removed = Vec::with_capacity(ids.len());
        for &id in ids {
            self.link(self[id].around, None);
            let Some(slot) = self.slots[id.index()].take() else { continue };
            self.map.remove(&slot.pos);
            self.free.push(id);
            removed.push((slot.pos, slot.chunk.into_inner()));
        }
        self.recent = [None; 16];
        self.layout += 1;
        self.woken.retain(|entry| self.slots[entry.1.index()].is_some());
        removed
    }

    fn link(&mut self, around: [Option<SlotId>; 9], to: Option<SlotId>) {
        for (index, neighbour) in around.into_iter().enumerate() {
            if let Some(neighbour) = neighbour {
                self[neighbour].around[8 - index] = to;
            }
        }
    }

    /// Makes the woken chunks the awake ones.
    pub fn begin_tick(&mut self) {
        std::mem::swap(&mut self.awake, &mut self.woken);
        self.awake.sort_unstable();
        for index in 0..self.awake.len() {
            let id = self.awake[index].1;
            let slot = &mut self[id];
            slot.rows = std::mem::take(slot.next_rows.get_mut());
            *slot.next_columns.get_mut() = 0;
        }
    }

    /// Puts every chunk to sleep, whatever is in it.
    pub fn sleep(&mut self) {
        self.begin_tick();
        self.end_tick();
    }

    pub fn end_tick(&mut self) {
        while let Some(id) = self.holding.pop() {
            self[id].held = None;
        }
        while let Some((_, id)) = self.awake.pop() {
            (self[id].rows, *self[id].resting.get_mut()) = (0, 0);
        }
    }

    /// Marks a chunk as running. Panics if a neighbour is, which only a broken schedule can cause.
    pub fn claim(&self, id: SlotId) -> Claim<'_> {
        let slot = &self[id];
        let taken = slot.running.swap(true, SeqCst);
        let claim = Claim(slot);
        let beside =
            slot.around.iter().flatten().any(|&other| other != id && self[other].running.load(SeqCst));
        assert!(!taken && !beside, "neighbouring chunks ran at once, at {:?}", slot.pos);
        claim
    }

    /// Adds to a chunk's next dirty rectangle. The one caller that wakes it notes it in `woken`.
    #[inline]
    pub fn wake_shared(&self, id: SlotId, dirty: DirtyRect, woken: &mut Vec<Entry>) {
        if dirty.rows == 0 {
            return;
        }
        let slot = &self[id];
        let known = slot.dirty();
        if dirty.rows & !known.rows != 0 && slot.next_rows.fetch_or(dirty.rows, Relaxed) == 0 {
            woken.push((slot.pos, id));
        }
        if dirty.columns & !known.columns != 0 {
            slot.next_columns.fetch_or(dirty.columns, Relaxed);
        }
    }

    pub fn wake_around_shared(&self, id: SlotId, changes: &Changes, woken: &mut Vec<Entry>) {
        if changes.any() {
            for (neighbour, dirty) in self[id].around.into_iter().zip(changes.wakes()) {
                if let Some(neighbour) = neighbour {
                    self.wake_shared(neighbour, dirty, woken);
                }
            }
        }
    }

    #[inline]
    pub fn wake(&mut self, id: SlotId, dirty: DirtyRect) {
        if dirty.rows == 0 {
            return;
        }
        let slot = &mut self[id];
        let (pos, rows) = (slot.pos, *slot.next_rows.get_mut());
        *slot.next_rows.get_mut() |= dirty.rows;
        *slot.next_columns.get_mut() |= dirty.columns;
        if rows == 0 {
            self.woken.push((pos, id));
        }
    }

    pub fn wake_around(&mut self, id: SlotId, changes: &Changes) {
        for (neighbour, dirty) in self[id].around.into_iter().zip(changes.wakes()) {
            if let Some(neighbour) = neighbour {
                self.wake(neighbour, dirty);
            }
        }
    }

    pub fn wake_all(&mut self) {
        self.entries().collect::<Vec<_>>().into_iter().for_each(|entry| self.wake(entry.1, DirtyRect::ALL));
    }

    /// Wakes all of a chunk and of its neighbours.
    pub fn wake_whole(&mut self, id: SlotId) {
        self[id].around.into_iter().flatten().for_each(|other| self.wake(other, DirtyRect::ALL));
    }

    /// Like `find`, and quick for cells near each other.
    #[inline(always)]
    pub fn locate(&mut self, pos: CellPos) -> Option<SlotId> {
        let chunk = pos.chunk();
        let place = (chunk.x & 3 | (chunk.y & 3) << 2) as usize;
        match self.recent[place] {
            Some((recent, id)) if recent == chunk => Some(id),
            _ => self.look_up(chunk, place),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, chunk: ChunkPos, place: usize) -> Option<SlotId> {
        let id = self.find(chunk)?;
        self.recent[place] = Some((chunk, id));
        Some(id)
    }

    /// The material and the fill of the cell at `pos`.
    #[inline(always)]
    pub fn peek(&mut self, pos: CellPos) -> (Id, u8) {
        let (x, y) = pos.local();
        let Some(id) = self.locate(pos) else { return (Grain::WALL.id, Grain::WALL.fill) };
        let row = &self[id].chunk.get_mut().cells.planes.0[y];
        (row[ID][x], row[FILL][x])
    }

    /// The state of the cell at `pos`, if it is of this material.
    #[inline(always)]
    pub fn state_of(&mut self, pos: CellPos, material: Id) -> Option<state::State> {
        let (id, (x, y)) = (self.locate(pos)?, pos.local());
        let row = &self[id].chunk.get_mut().cells.planes.0[y];
        (row[ID][x] == material).then_some(state::State(row[planes::STATE][x]))
    }

    /// The cell at `pos`; a wall outside the simulated chunks.
    #[inline]
    pub fn get(&mut self, pos: CellPos) -> Grain {
        let (x, y) = pos.local();
        let Some(id) = self.locate(pos) else { return Grain::WALL };
        self[id].chunk.get_mut().cells.get(x, y)
    }

    /// Like `get`, for a hot loop that uses only part of the cell.
    #[inline(always)]
    pub fn glance(&mut self, pos: CellPos) -> Grain {
        let (Some(id), (x, y)) = (self.locate(pos), pos.local()) else { return Grain::WALL };
        self[id].chunk.get_mut().cells.row(y)(x)
    }

    pub fn set(&mut self, pos: CellPos, grain: Grain) {
        let (Some(id), (x, y)) = (self.set_quietly(pos, grain), pos.local()) else { return };
        self.touch_column(id, x, y, y);
    }

    /// Sets a cell and wakes nothing, for a change that no cell rule can care about. Returns where it is.
    #[inline]
    pub fn set_quietly(&mut self, pos: CellPos, grain: Grain) -> Option<SlotId> {
        let (id, (x, y)) = (self.locate(pos)?, pos.local());
        let chunk = self[id].chunk.get_mut();
        chunk.cells.edit().set(x, y, grain);
        chunk.version += 1;
        Some(id)
    }

    /// Changes only how full a cell is.
    #[inline]
    pub fn set_fill(&mut self, pos: CellPos, fill: u8) {
        let (Some(id), (x, y)) = (self.locate(pos), pos.local()) else { return };
        let chunk = self[id].chunk.get_mut();
        chunk.cells.set_fill(x, y, fill);
        chunk.version += 1;
        self.touch_column(id, x, y, y);
    }

    /// Sets the cells from `pos` upwards.
    pub fn set_column(&mut self, mut pos: CellPos, mut grains: &[Grain]) {
        while !grains.is_empty() {
            let (x, y) = pos.local();
            let (inside, rest) = grains.split_at(grains.len().min(y + 1));
            if let Some(id) = self.locate(pos) {
                let chunk = self[id].chunk.get_mut();
                let mut editor = chunk.cells.edit();
                inside.iter().enumerate().for_each(|(up, &grain)| editor.set(x, y - up, grain));
                chunk.version += 1;
                self.touch_column(id, x, y + 1 - inside.len(), y);
            }
            pos = pos.offset(0, -(inside.len() as i32));
            grains = rest;
        }
    }

    /// Holds a cell for this tick.
    pub fn hold(&mut self, pos: CellPos) {
        let Some(id) = self.locate(pos) else { return };
        let (x, y) = pos.local();
        if self[id].held.is_none() {
            self.holding.push(id);
        }
        self[id].held.get_or_insert_with(|| Box::new([0; 64]))[y] |= 1 << x;
    }

    /// Wakes the cells around `pos`.
    pub fn touch(&mut self, pos: CellPos) {
        let Some(id) = self.locate(pos) else { return };
        let (x, y) = pos.local();
        self.touch_column(id, x, y, y);
    }

    #[inline]
    fn touch_column(&mut self, id: SlotId, x: usize, top: usize, bottom: usize) {
        match DirtyRect::around(x, top, bottom) {
            Some(dirty) => self.wake(id, dirty),
            None => self.wake_around(id, &Changes::in_column(x, top, bottom)),
        }
    }

    /// Bytes held for the chunks.
    pub fn bytes(&self) -> usize {
        let cells: usize = self.slots.iter().flatten().map(|slot| slot.chunk.read().cells.bytes()).sum();
        cells + self.slots.capacity() * size_of::<Option<Slot>>() + self.map.capacity() * size_of::<Entry>()
    }
}
