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
mod source;

use std::sync::atomic::Ordering::Relaxed;

use super::tick::Tick;
use crate::{
    base::simd::{Simd, dispatch},
    grid::{Grid, RIGHT, SlotId, neighbourhood::Neighbourhood},
    materials::tables::Tables,
};
use chemistry::{age, react};
use custom::Rules;
use heat::{burn, conduct, convect, phase};
use job::Job;
pub(crate) use job::Records;

use motion::{avalanche, drift, flow, sink, slide, slump, splash};
use quirks::Quirks;

/// Whether all in and around a chunk is dry, cold and inert, so that only powder at rest can do anything.
fn is_inert(tables: &Tables, custom: &Rules, grid: &Grid, id: SlotId) -> bool {
    let restless =
        tables.sets.liquids | tables.sets.gases | tables.sets.reactive | tables.sets.lively | custom.subjects;
    grid[id].around.into_iter().flatten().all(|side| {
        let cells = &grid[side].chunk.read().cells;
        !(cells.present & restless).any() && cells.optional.is_empty()
    })
}

/// Gives one chunk its turn in the checkerboard.
pub(crate) fn run(
    tick: Tick,
    custom: &Rules,
    grid: &Grid,
    id: SlotId,
    hood: &mut Neighbourhood,
    quirks: &mut Quirks,
    records: &mut Records,
) {
    let _claim = grid.claim(id);
    let (level, sets) = (tick.level, &tick.tables.sets);
    let resting = grid[id].rows & grid[id].resting.load(Relaxed);
    let rows = if is_inert(tick.tables, custom, grid, id) { resting } else { grid[id].rows };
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
    if job.has(sets.liquids) {
        dispatch!(level, simd => splash::off_a_jam(simd, job, churning));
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
