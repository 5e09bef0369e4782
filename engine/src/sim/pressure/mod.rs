//! Pressure across whole bodies of liquid, through any number of chunks.
//!
//! Chunks that changed are labelled in parallel. From them, parts are joined across borders into bodies;
//! sleeping chunks take part through their kept labels, and a body with no awake chunk is never looked at.
//! Then `level` moves fill from high faces to low ones, and `layers` moves whole cells where two fluids meet.

mod deal;
mod expose;
mod faces;
mod jets;
mod join;
mod label;
mod layers;
mod level;
mod parts;

use std::ops::Range;

use faces::CELL_HEIGHT;
use join::Depth;
use label::Labeller;
use parking_lot::Mutex;
use parts::{Labels, Levels};

use super::{
    particles::Particle,
    tick::Tick,
    workers::{Worker, Workers},
};
use crate::{
    base::{geometry::ChunkPos, simd::dispatch},
    grid::{Entry, Grid, SlotId},
    materials::tables::Id,
};

const UNSEEN: u32 = u32::MAX;

/// What pressure keeps for one chunk.
#[derive(Default)]
struct Sheet {
    labels: Labels,
    /// The body of each part, in the pass `seen_in`.
    bodies: Vec<u32>,
    seen_in: u64,
    flows: Vec<level::Flow>,
}

/// One part of a body.
#[derive(Clone, Copy)]
struct Member {
    chunk: Entry,
    part: usize,
}

struct Body {
    id: Id,
    members: Range<usize>,
    levels: Levels,
    /// The level of the bottom of its highest row.
    top: i64,
    layered: bool,
}

/// The level from which the faces of a chunk count.
fn base_level(chunk: ChunkPos) -> i64 {
    -i64::from(chunk.origin().y) * i64::from(CELL_HEIGHT)
}

#[derive(Default)]
pub(crate) struct Pressure {
    sheets: Vec<Mutex<Sheet>>,
    pass: u64,
    /// Chunks that were loaded asleep, and need labels all the same.
    pub unlabelled: Vec<ChunkPos>,
    depths: Vec<Depth>,
    /// Chunks of `depths` whose neighbours are still to be looked at.
    deep: Vec<SlotId>,
    seeds: Vec<Entry>,
    bodies: Vec<Body>,
    members: Vec<Member>,
    level: level::Scratch,
    layers: layers::Scratch,
}

impl Pressure {
    /// Call before the tick's first `label`.
    pub fn prepare(&mut self, grid: &Grid) {
        self.pass += 1;
        self.sheets.resize_with(grid.capacity(), Mutex::default);
        self.depths.resize(grid.capacity(), Depth::default());
    }

    /// Labels one chunk, once the cell rules are done with it and its neighbours.
    pub fn label(&self, tick: Tick, grid: &Grid, id: SlotId, worker: &mut Worker) {
        let labels = &mut self.sheets[id.index()].lock().labels;
        labels.clear();
        if dispatch!(tick.level, simd => label::carries_pressure(simd, &grid[id].chunk.read().cells, tick.tables))
        {
            dispatch!(tick.level, _simd => worker.hood.load(grid, id, u64::MAX, false));
            dispatch!(tick.level, simd => Labeller { parents: &mut worker.indices }.label(simd, &worker.hood, tick.tables, labels));
        }
    }

    /// The awake chunks must have been labelled.
    pub fn step(
        &mut self,
        tick: Tick,
        grid: &mut Grid,
        workers: &mut Workers,
        particles: &mut Vec<Particle>,
    ) {
        let mut seeds = std::mem::take(&mut self.seeds);
        seeds.clear();
        seeds.extend(grid.woken.iter().filter(|entry| grid[entry.1].rows == 0));
        seeds.sort_unstable();
        let woken = seeds.len();
        seeds.extend(self.unlabelled.drain(..).filter_map(|pos| Some((pos, grid.find(pos)?))));
        workers.run([seeds.len()], seeds.len() * 32, |worker, _, index| {
            self.label(tick, grid, seeds[index].1, worker)
        });
        seeds.iter().chain(&grid.awake).for_each(|entry| self.sound(grid, entry.1));
        seeds.truncate(woken);
        seeds.extend(&grid.awake);
        self.join(grid, &mut seeds);
        self.seeds = seeds;
        self.level(tick, grid, workers, particles);
        self.settle_layers(tick, grid);
    }

    fn sheet(&mut self, id: SlotId) -> &mut Sheet {
        let sheet = self.sheets[id.index()].get_mut();
        if std::mem::replace(&mut sheet.seen_in, self.pass) != self.pass {
            sheet.bodies.clear();
            sheet.bodies.resize(sheet.labels.parts.len(), UNSEEN);
        }
        sheet
    }

    pub fn bytes(&self) -> usize {
        self.sheets.iter().map(|sheet| size_of::<Sheet>() + sheet.lock().labels.bytes()).sum()
    }
}
