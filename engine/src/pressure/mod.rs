//! Pressure across whole bodies of liquid, through any number of chunks.
//!
//! Chunks that changed are labelled in parallel. From them, parts are joined across borders into bodies;
//! sleeping chunks take part through their kept labels, and a body with no awake chunk is never looked at.
//! Then `level` moves fill from high faces to low ones, and `layers` moves whole cells where two fluids meet.

mod jets;
mod label;
mod layers;
mod level;

use std::ops::Range;

pub(crate) use label::Labeller;
use label::{CELL_HEIGHT, Labels, Levels};
use parking_lot::Mutex;

use crate::{
    geometry::ChunkPos,
    grid::{ABOVE, BELOW, Entry, Grid, LEFT, OWN, RIGHT, SlotId},
    lanes::dispatch,
    materials::tables::Id,
    particles::Particle,
    rules::Tick,
    workers::Workers,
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
    changed: Vec<Entry>,
    bodies: Vec<Body>,
    members: Vec<Member>,
    level: level::Scratch,
    layers: layers::Scratch,
}

impl Pressure {
    pub fn step(
        &mut self,
        tick: Tick,
        grid: &mut Grid,
        workers: &mut Workers,
        particles: &mut Vec<Particle>,
    ) {
        self.pass += 1;
        self.sheets.resize_with(grid.capacity(), Mutex::default);
        self.changed.clear();
        self.changed.extend(grid.woken.iter().filter(|entry| grid[entry.1].rows == 0));
        self.changed.sort_unstable();
        self.changed.extend(&grid.awake);
        let loaded: Vec<_> =
            self.unlabelled.drain(..).filter_map(|pos| Some((pos, grid.find(pos)?))).collect();
        self.label(tick, grid, workers, &loaded);
        let mut seeds = std::mem::take(&mut self.changed);
        self.label(tick, grid, workers, &seeds);
        self.join(grid, &mut seeds);
        self.changed = seeds;
        self.level(tick, grid, workers, particles);
        self.settle_layers(tick, grid);
    }

    fn label(&self, tick: Tick, grid: &Grid, workers: &mut Workers, chunks: &[Entry]) {
        workers.run([chunks.len()], chunks.len() * 32, |worker, _, index| {
            let id = chunks[index].1;
            let labels = &mut self.sheets[id.index()].lock().labels;
            labels.clear();
            if dispatch!(tick.level, simd => label::carries_pressure(simd, &grid[id].chunk.read().cells, tick.tables)) {
                dispatch!(tick.level, _simd => worker.hood.load(grid, id, u64::MAX));
                dispatch!(tick.level, simd => worker.labeller.label(simd, &worker.hood, tick.tables, labels));
            }
        });
    }

    /// Builds every body that has a part in one of `seeds`, or lies on or under such a body.
    fn join(&mut self, grid: &Grid, seeds: &mut Vec<Entry>) {
        self.bodies.clear();
        self.members.clear();
        let changed = seeds.len();
        let mut next = 0;
        while let Some(&chunk) = seeds.get(next) {
            for part in 0..self.sheets[chunk.1.index()].get_mut().labels.parts.len() {
                let wanted = next < changed || self.sheet(chunk.1).labels.parts[part].layered;
                if wanted && self.sheet(chunk.1).bodies[part] == UNSEEN {
                    self.grow(grid, Member { chunk, part }, seeds);
                }
            }
            next += 1;
        }
    }

    fn sheet(&mut self, id: SlotId) -> &mut Sheet {
        let sheet = self.sheets[id.index()].get_mut();
        if std::mem::replace(&mut sheet.seen_in, self.pass) != self.pass {
            sheet.bodies.clear();
            sheet.bodies.resize(sheet.labels.parts.len(), UNSEEN);
        }
        sheet
    }

    fn grow(&mut self, grid: &Grid, seed: Member, seeds: &mut Vec<Entry>) {
        let (number, first) = (self.bodies.len() as u32, self.members.len());
        let sheet = self.sheet(seed.chunk.1);
        sheet.bodies[seed.part] = number;
        let id = sheet.labels.parts[seed.part].id;
        let mut body =
            Body { id, members: first..first, levels: Levels::NONE, top: i64::MIN, layered: false };
        let mut sealed = Levels::NONE;
        let mut members = std::mem::take(&mut self.members);
        members.push(seed);
        while let Some(&Member { chunk: (pos, slot), part }) = members.get(body.members.end) {
            body.members.end += 1;
            let (part, base) = (&self.sheets[slot.index()].get_mut().labels.parts[part], base_level(pos));
            body.levels.add(&part.levels, base);
            let top = base - i64::from(part.top_row) * i64::from(CELL_HEIGHT);
            if top > body.top {
                (body.top, sealed) = (top, Levels::NONE);
            }
            if top == body.top {
                sealed.add(&part.sealed, base);
            }
            let (around, edges) = (grid[slot].around, part.edges);
            if part.layered {
                body.layered = true;
                seeds.extend(
                    [ABOVE, OWN, BELOW]
                        .into_iter()
                        .filter_map(|side| around[side])
                        .map(|id| (grid[id].pos, id)),
                );
            }
            for (edge, (side, dx, dy)) in
                [(ABOVE, 0, -1), (LEFT, -1, 0), (RIGHT, 1, 0), (BELOW, 0, 1)].into_iter().enumerate()
            {
                let Some(neighbour) = around[side].filter(|_| edges[edge] != 0) else { continue };
                let Sheet { labels, bodies, .. } = self.sheet(neighbour);
                for (part, (other, body)) in labels.parts.iter().zip(bodies).enumerate() {
                    if *body == UNSEEN && other.id == id && other.edges[3 - edge] & edges[edge] != 0 {
                        *body = number;
                        members.push(Member { chunk: (pos.offset(dx, dy), neighbour), part });
                    }
                }
            }
        }
        body.levels.add(&sealed, 0);
        self.members = members;
        self.bodies.push(body);
    }

    pub fn bytes(&self) -> usize {
        self.sheets.iter().map(|sheet| size_of::<Sheet>() + sheet.lock().labels.bytes()).sum()
    }
}
