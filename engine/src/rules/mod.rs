//! The cell rules. `fall` is a step of its own; the others run in the checkerboard, on one neighbourhood.
//!
//! Two things hold for every rule. A cell that could still change either changes, or asks to stay awake.
//! And the set of materials present only decides what is skipped, never what happens.

mod age;
mod avalanche;
mod burn;
mod conduct;
mod drift;
pub(crate) mod fall;
mod flow;
mod phase;
mod quirks;
mod react;
mod sink;
mod slide;
mod source;
mod spark;
mod splash;

use std::sync::atomic::Ordering::Relaxed;

pub(crate) use burn::lit;
use fearless_simd::{Level, Simd};
pub(crate) use quirks::Quirks;

use crate::{
    chance::{Dice, Purpose},
    event::Event,
    geometry::CellPos,
    grid::{
        Entry, Grid, SlotId,
        cells::{HEAT, ID},
    },
    lanes::{Mask, dispatch},
    materials::tables::{Heat, IdSet, Tables},
    neighbourhood::{At, Neighbourhood},
    particles::Particle,
};

/// What every job of one tick shares.
#[derive(Clone, Copy)]
pub(crate) struct Tick<'a> {
    pub tables: &'a Tables,
    pub level: Level,
    pub seed: u64,
    pub number: u64,
    pub max_fall: u8,
    pub wants_events: bool,
}

impl Tick<'_> {
    #[inline(always)]
    pub fn dice(&self, purpose: Purpose) -> Dice {
        Dice::new(self.seed, self.number, purpose)
    }
}

/// What a worker notes in private. It is sorted by position before it takes effect.
#[derive(Default)]
pub(crate) struct Records {
    pub woken: Vec<Entry>,
    pub launched: Vec<Particle>,
    pub detonations: Vec<CellPos>,
    pub events: Vec<Event>,
}

/// The rules' view of one chunk's turn.
struct Job<'a> {
    tick: Tick<'a>,
    tables: &'a Tables,
    hood: &'a mut Neighbourhood,
    quirks: &'a Quirks,
    records: &'a mut Records,
    rows: u64,
    /// Those of `rows` in which free fall left loose matter at rest.
    resting: u64,
}

impl Job<'_> {
    #[inline(always)]
    fn has(&self, set: IdSet) -> bool {
        (self.hood.present & set).any()
    }

    /// One roll for the whole job.
    #[inline(always)]
    fn roll(&self, purpose: Purpose) -> u64 {
        self.tick.dice(purpose).roll(self.hood.origin)
    }

    /// The position that stands for row `y` when rolling dice for its lanes.
    #[inline(always)]
    fn row_pos(&self, y: i32) -> CellPos {
        CellPos::new(self.hood.origin.x, self.hood.origin.y + y)
    }

    /// The lanes of row `y` that hold one of `set`.
    #[inline(always)]
    fn holding<S: Simd>(&self, simd: S, y: i32, set: IdSet) -> u64 {
        self.hood.row(simd, ID, At::new(0, y)).among(self.hood.present & set).bits()
    }

    /// The lanes at `at` whose stored temperature is at least `heat`.
    #[inline(always)]
    fn as_hot_as<S: Simd>(&self, simd: S, at: At, heat: Heat) -> Mask<S> {
        self.hood.row(simd, HEAT + 1, at).wide_at_least(self.hood.row(simd, HEAT, at), heat)
    }

    /// The lanes of row `y` that share a side with one of `set`.
    #[inline(always)]
    fn touching<S: Simd>(&self, simd: S, y: i32, set: IdSet) -> u64 {
        let mut lanes = Mask::none(simd);
        for id in (self.hood.present & set).iter() {
            for side in At::new(0, y).sides() {
                lanes = lanes | self.hood.row(simd, ID, side).is(id);
            }
        }
        lanes.bits()
    }
}

/// Whether all in and around a chunk is dry, cold and inert, so that only powder at rest can do anything.
fn is_inert(tables: &Tables, grid: &Grid, id: SlotId) -> bool {
    let restless = tables.sets.liquids | tables.sets.gases | tables.sets.reactive | tables.sets.lively;
    grid[id].around.into_iter().flatten().all(|side| {
        let cells = &grid[side].chunk.read().cells;
        !(cells.present & restless).any() && cells.heat.is_none()
    })
}

/// Gives one chunk its turn in the checkerboard.
pub(crate) fn run(
    tick: Tick,
    grid: &Grid,
    id: SlotId,
    hood: &mut Neighbourhood,
    quirks: &mut Quirks,
    records: &mut Records,
) {
    let _claim = grid.claim(id);
    let (level, sets) = (tick.level, &tick.tables.sets);
    let resting = grid[id].rows & grid[id].resting.load(Relaxed);
    let rows = if is_inert(tick.tables, grid, id) { resting } else { grid[id].rows };
    if rows == 0 {
        return;
    }
    dispatch!(level, _simd => hood.load(grid, id, rows, true));
    quirks.list(tick, hood);
    let job = &mut Job { tick, tables: tick.tables, hood, quirks, records, rows, resting };

    if job.has(sets.igniting) && job.has(sets.flammable) {
        dispatch!(level, simd => burn::catch(simd, job));
    }
    if job.has(sets.liquids | sets.gases) {
        let churning = dispatch!(level, simd => sink::run(simd, job));
        if job.has(sets.liquids) && !churning {
            dispatch!(level, simd => splash::run(simd, job));
        }
    }
    if job.has(sets.powders) {
        dispatch!(level, simd => avalanche::run(simd, job));
    }
    if job.has(sets.powders | sets.liquids) {
        dispatch!(level, simd => slide::run(simd, job));
    }
    if job.has(sets.liquids) {
        dispatch!(level, simd => flow::run(simd, job));
    }
    if job.has(sets.gases) {
        dispatch!(level, simd => drift::run(simd, job));
    }
    if job.has(sets.reactive) {
        dispatch!(level, simd => react::run(simd, job));
    }
    if job.has(sets.lively) {
        dispatch!(level, simd => lively(simd, job));
    }
    if job.hood.warm {
        dispatch!(level, simd => conduct::run(simd, job));
        dispatch!(level, simd => burn::run(simd, job));
        dispatch!(level, simd => phase::run(simd, job));
    }
    dispatch!(level, simd => job.hood.store(simd, grid, id, &mut job.records.woken));
    if job.hood.warm {
        let cells = &mut grid[id].chunk.write().cells;
        if !cells.is_warm() {
            cells.heat = None;
        }
    }
}

#[inline(always)]
fn lively<S: Simd>(simd: S, job: &mut Job) {
    let sets = &job.tables.sets;
    if job.has(sets.sources) {
        source::run(simd, job);
    }
    if job.has(sets.conductors) {
        spark::run(simd, job);
    }
    if job.has(sets.hot) {
        conduct::stir(simd, job);
    }
    if job.has(sets.ageing) {
        age::run(simd, job);
    }
}
