//! Liquid with momentum: waves, floods, currents, jets and siphons, from one model.
//!
//! Each column of a body is a stack of layers, and layers side by side are joined by passages that keep a
//! velocity. So the cost follows the length of a body and not its area. In each tick, the bodies in awake chunks
//! and those with a current are read from the cells, flow as numbers, and are written back in whole units.
//! Between ticks there is nothing but the cells and the currents.

mod air;
mod blows;
mod body;
mod calm;
mod carry;
mod column;
mod flow;
mod frontier;
mod matrix;
mod network;
mod overhangs;
mod patience;
mod plunge;
mod pour;
mod puddles;
mod rafts;
mod record;

mod shafts;
mod solver;
mod spread;
mod stack;
mod survey;
pub(super) mod terraces;
mod throw;
mod warmth;
mod weather;
mod wedges;

use carry::Carry;
use flow::{Flows, Setting};
use network::Network;
use patience::Patience;

use spread::Spread;
use survey::{Columns, Surveys, is_churned, is_trickling};

use super::{
    air::Air,
    currents::{Current, Currents},
    particle::Particle,
    tick::Tick,
    tuning::MOST_CHURNED,
    workers::Workers,
};
use crate::{
    base::{bits::bits, geometry::CellPos, simd::dispatch},
    grid::{BELOW, Entry, Grid, LEFT, RIGHT, SlotId},
    materials::tables::IdSet,
};

#[derive(Default)]
pub(crate) struct Liquid {
    pub currents: Currents,
    /// Those in chunks that are not simulated, as of the grid's `layout`.
    frozen: Currents,
    layout: Option<u64>,
    patience: Patience,

    // Scratch.
    surveys: Surveys,
    chunks: Vec<Entry>,
    spread: Spread,
    network: Network,
    flows: Flows,
    carry: Carry,
}

impl Liquid {
    pub fn is_awake(&self, grid: &Grid) -> bool {
        self.currents.0.iter().any(|current| current.is_simulated(grid))
    }

    /// In cells a tick, to the right and downwards, at a cell of liquid that reaches down to row `bed`.
    pub fn velocity(&self, pos: CellPos, bed: i32) -> [f64; 2] {
        let add = |[x, y]: [f64; 2], it: &Currents| [x + it.sideways(pos), y + it.downwards(pos, bed)];
        [&self.currents, &self.frozen].into_iter().fold([0.0; 2], add)
    }

    pub fn bytes(&self) -> usize {
        self.surveys.bytes() + (self.currents.0.capacity() + self.frozen.0.capacity()) * size_of::<Current>()
    }

    /// Runs before the cell rules, on the chunks that they are about to look at.
    pub fn step(
        &mut self,
        tick: Tick,
        grid: &mut Grid,
        air: &Air,
        particles: &mut Vec<Particle>,
        workers: &mut Workers,
    ) {
        self.freeze_and_thaw(grid);
        if grid.woken.is_empty() && self.currents.0.is_empty() {
            return;
        }
        self.find_stacks(tick, grid, workers);
        self.network.connect(&mut Columns::new(tick, grid, &mut self.surveys));
        let sightings = &self.spread.sightings;
        sightings.impacts.iter().for_each(|impact| impact.plunge(tick, grid, particles));
        rafts::let_through(&sightings.loads, tick, grid, particles);
        rafts::spread(&sightings.loads, tick, grid);
        if !self.currents.0.is_empty() {
            self.carry.run(&sightings.loads, &self.currents, tick, grid);
        }
        let Self { currents, patience, flows, network, .. } = self;
        flows.run(network, Setting { tick, grid, air, currents, patience, particles, workers });
        flows.next.sort();
        currents.0.clear();
        std::mem::swap(&mut currents.0, &mut flows.next);
        self.patience.check(tick, grid);
        warmth::run(&self.network.stacks, &self.currents, tick, grid, workers);
    }

    /// Runs once the tick has begun, so that what it wakes is for the next one.
    pub fn look_again(&mut self, tick: Tick, grid: &mut Grid) {
        self.flows.stalled.drain(..).for_each(|pos| grid.touch(pos));
        rafts::look_again(&self.surveys, tick, grid);
    }

    fn freeze_and_thaw(&mut self, grid: &Grid) {
        if self.layout.replace(grid.layout) != Some(grid.layout) {
            self.frozen.0.append(&mut self.currents.0);
            self.frozen.0.sort();
            self.currents.0.extend(self.frozen.0.extract_if(.., |current| current.is_simulated(grid)));
        }
    }

    fn find_stacks(&mut self, tick: Tick, grid: &mut Grid, workers: &mut Workers) {
        self.surveys.is_swamped = is_swamped(tick, grid);
        self.surveys.update_ahead(tick, grid, workers);
        self.spread.clear();
        let columns = &mut Columns::new(tick, grid, &mut self.surveys);
        list_chunks(columns, &mut self.chunks, workers);
        // A current that goes on from one whose body has been found is in that body.
        let mut found: Option<&Current> = None;
        for current in &self.currents.0 {
            let goes_on = found.is_some_and(|it| {
                it.x + 1 == current.x && !it.downwards && it.rows_shared(current.bottom, current.top) > 0
            });
            let upstream = current.x + i32::from(current.speed < 0 && !current.downwards);
            found = (goes_on || self.spread.start(upstream, current.bottom, columns)).then_some(current);
        }
        for &(pos, slot) in &self.chunks {
            let (left, bottom) = (pos.origin().x, !(pos.origin().y + 63));
            let mut feet = columns.feet(slot);
            if let Some(below) = columns.grid[slot].around[BELOW]
                && self.chunks.binary_search(&(columns.grid[below].pos, below)).is_ok()
            {
                feet[0] &= !columns.continued(below, slot);
            }
            for (height, feet) in (bottom..).zip(feet) {
                bits(feet).for_each(|x| _ = self.spread.start(left + x as i32, height, columns));
            }
        }
        self.spread.finish(&mut self.network.stacks);
    }
}

fn is_swamped(tick: Tick, grid: &mut Grid) -> bool {
    let (has_liquid, grid) = (grid.may_hold(tick.tables.sets.liquids), &*grid);
    let mut churned = grid.woken.iter().filter(|entry| {
        let cells = &grid[entry.1].chunk.read().cells;
        dispatch!(tick.level, simd => is_churned(simd, cells, tick.tables))
    });
    has_liquid && churned.nth(MOST_CHURNED).is_some()
}

/// The chunks in which liquid may have been disturbed: the woken ones, and those under or beside a raft or
/// gas, since that may be all that kept them down.
fn list_chunks(columns: &mut Columns, chunks: &mut Vec<Entry>, workers: &mut Workers) {
    let (tick, sets) = (columns.tick, &columns.tick.tables.sets);

    chunks.clear();
    if !columns.grid.may_hold(sets.liquids) {
        return;
    }
    for index in 0..columns.grid.woken.len() {
        let (entry, grid) = (columns.grid.woken[index], &mut *columns.grid);
        let around = grid[entry.1].around;
        let mut over = [Some(entry.1), around[BELOW]].into_iter().flatten();
        let near = [LEFT, RIGHT, BELOW - 1, BELOW, BELOW + 1].map(|side| around[side]).into_iter().flatten();
        let mut present = |slot: SlotId| grid[slot].chunk.get_mut().cells.present;
        let all = near.clone().chain([entry.1]).fold(IdSet::default(), |all, slot| all | present(slot));
        if !(all & sets.liquids).any() {
            continue;
        }
        chunks.push(entry);
        let gassy = over.clone().any(|slot| (present(slot) & sets.gases).any());
        if rafts::floats_in(near.clone().chain([entry.1]), tick, grid)
            || gassy && over.any(|slot| columns.gassy(slot))
        {
            chunks.extend(near.map(|slot| (columns.grid[slot].pos, slot)));
        }
    }
    chunks.retain(|entry| (columns.grid[entry.1].chunk.get_mut().cells.present & sets.liquids).any());
    chunks.sort_unstable();
    chunks.dedup();
    let (grid, is_swamped) = (&*columns.grid, columns.is_swamped);
    let is_churned = |entry: &Entry| {
        let cells = &grid[entry.1].chunk.read().cells;
        dispatch!(tick.level, simd => is_swamped && is_churned(simd, cells, tick.tables) || is_trickling(simd, cells, tick.tables))
    };
    let mut churned = workers.map(chunks, 2 * chunks.len(), &is_churned).into_iter();
    chunks.retain(|_| churned.next() == Some(false));
}
