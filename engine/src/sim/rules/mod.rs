//! The cell rules. `fall` is a step of its own; the others run in the checkerboard, on one neighbourhood.
//!
//! Two things hold for every rule. A cell that could still change either changes, or asks to stay awake.
//! And the set of materials present only decides what is skipped, never what happens.

mod chemistry;
pub(crate) mod custom;
mod heat;
mod job;

pub(crate) mod motion;
pub(crate) mod quirks;
mod setting;
mod source;

use std::sync::atomic::Ordering::Relaxed;

use super::tick::Tick;
use crate::{
    base::simd::{Simd, dispatch},
    grid::{Grid, RIGHT, SlotId, cells::Cells, neighbourhood::Neighbourhood},
    materials::tables::{IdSet, Tables},
};
use chemistry::{age, react};
use custom::Rules;
use heat::{burn, conduct, convect, phase};
use job::Job;
pub(crate) use job::{Records, Runoff};

use motion::{avalanche, drift, flow, sink, slide, slump, splash};
use quirks::Quirks;

/// Tells the chunks that are dry, cold and inert, so that only powder at rest can do anything there.
#[derive(Clone, Copy)]
pub(crate) struct Inertness {
    restless: IdSet,
    pub is_everywhere: bool,
}

impl Inertness {
    pub fn of(grid: &mut Grid, tables: &Tables, custom: &Rules) -> Self {
        let sets = &tables.sets;
        let restless = sets.liquids | sets.gases | sets.reactive | sets.lively | custom.subjects;
        let inertness = Self { restless, is_everywhere: false };
        Self { is_everywhere: !grid.may_have(|cells| !inertness.is_in(cells)), ..inertness }
    }

    fn is_in(self, cells: &Cells) -> bool {
        !(cells.present & self.restless).any() && cells.optional.is_empty()
    }

    fn is_around(self, grid: &Grid, id: SlotId) -> bool {
        let mut around = grid[id].around.into_iter().flatten();
        self.is_everywhere || around.all(|side| self.is_in(&grid[side].chunk.read().cells))
    }
}

/// Gives one chunk its turn in the checkerboard.
pub(crate) fn run(
    tick: Tick,
    custom: &Rules,
    grid: &Grid,
    (id, inertness): (SlotId, Inertness),
    hood: &mut Neighbourhood,
    quirks: &mut Quirks,
    records: &mut Records,
) {
    let _claim = grid.claim(id);
    let (level, sets) = (tick.level, &tick.tables.sets);
    let resting = grid[id].rows & grid[id].resting.load(Relaxed);
    let rows = if inertness.is_around(grid, id) { resting } else { grid[id].rows };
    if rows == 0 {
        return;
    }
    dispatch!(level, _simd => hood.load(grid, id, rows, true));
    quirks.list(tick, hood);
    let held = [Some(id), grid[id].around[RIGHT]].map(|slot| grid[slot?].held.as_deref());
    let job = &mut Job { held, tick, tables: tick.tables, hood, quirks, records, rows, resting };

    if job.has(sets.igniting) && job.has(sets.flammable) {
        dispatch!(level, simd => burn::catch(simd, job));
    }
    if job.has(sets.gases) && job.has(sets.liquids | sets.powders) {
        dispatch!(level, simd => splash::through_gas(simd, job));
    }
    let churning = job.has(sets.liquids | sets.gases) && dispatch!(level, simd => sink::run(simd, job));
    if churning {
        dispatch!(level, simd => slump::run(simd, job));
    } else if job.has(sets.liquids) {
        dispatch!(level, simd => splash::run(simd, job));
    }
    if job.has(sets.powders | sets.liquids) {
        dispatch!(level, simd => splash::streams(simd, job));
    }
    if job.has(sets.powders) {
        dispatch!(level, simd => avalanche::run(simd, job));
    }
    if job.has(sets.powders | sets.liquids) {
        dispatch!(level, simd => slide::run(simd, job));
    }
    if job.has(sets.liquids) {
        dispatch!(level, simd => flow::run(simd, job, churning));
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
    if job.hood.is_warm() {
        if job.has(sets.liquids) {
            dispatch!(level, simd => convect::run(simd, job));
        }
        dispatch!(level, simd => conduct::run(simd, job));
        dispatch!(level, simd => burn::run(simd, job));
        dispatch!(level, simd => phase::run(simd, job));
    }
    if job.has(custom.subjects) {
        dispatch!(level, simd => custom::run(simd, job, custom));
    }
    dispatch!(level, simd => job.hood.store(simd, grid, id, &mut job.records.woken));
    if job.hood.has_optional() {
        grid[id].chunk.write().cells.optional.trim();
    }
}

#[inline(always)]
fn lively<S: Simd>(simd: S, job: &mut Job) {
    let sets = &job.tables.sets;
    if job.has(sets.sources) {
        source::run(simd, job);
    }

    if job.has(sets.hot) {
        conduct::stir(simd, job);
    }
    if job.has(sets.ageing) {
        age::run(simd, job);
    }
}
