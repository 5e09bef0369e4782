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
mod frontier;
mod matrix;
mod network;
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

use blows::Blows;
use body::Body;
use calm::{Calm, Verdict};
use carry::Carry;
use network::Network;
use patience::Patience;
use pour::{Pour, Site};
use solver::Solver;
use spread::Spread;
use survey::{Columns, Surveys, is_churned};
use warmth::Warmth;

use super::{
    air::Air,
    currents::{Current, Currents},
    particles::Particle,
    tick::Tick,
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
    body: Body,
    blows: Blows,
    calm: Calm,
    solver: Solver,
    pour: Pour,
    carry: Carry,
    warmth: Warmth,
    next: Vec<Current>,
    /// Cells of the bodies that have no current to wake them in the next tick, and may not be at rest.
    stalled: Vec<CellPos>,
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
    pub fn step(&mut self, tick: Tick, grid: &mut Grid, air: &Air, particles: &mut Vec<Particle>) {
        self.freeze_and_thaw(grid);
        if grid.woken.is_empty() && self.currents.0.is_empty() {
            return;
        }
        self.find_stacks(tick, grid);
        self.network.connect(grid, tick.tables);
        let sightings = &self.spread.sightings;
        sightings.impacts.iter().for_each(|impact| impact.plunge(tick, grid, particles));
        rafts::spread(&sightings.loads, tick, grid);
        if !self.currents.0.is_empty() {
            self.carry.run(&sightings.loads, &self.currents, tick, grid);
        }
        self.move_bodies(tick, grid, air, particles);
        self.patience.check(tick, grid);
        self.warmth.run(&self.network.stacks, &self.currents, tick, grid);
    }

    /// Runs once the tick has begun, so that what it wakes is for the next one.
    pub fn look_again(&mut self, tick: Tick, grid: &mut Grid) {
        self.stalled.drain(..).for_each(|pos| grid.touch(pos));
        rafts::look_again(&self.surveys, tick, grid);
    }

    fn freeze_and_thaw(&mut self, grid: &Grid) {
        if self.layout.replace(grid.layout) != Some(grid.layout) {
            self.frozen.0.append(&mut self.currents.0);
            self.frozen.0.sort();
            self.currents.0.extend(self.frozen.0.extract_if(.., |current| current.is_simulated(grid)));
        }
    }

    fn find_stacks(&mut self, tick: Tick, grid: &mut Grid) {
        self.spread.clear();
        let columns = &mut Columns::new(tick, grid, &mut self.surveys);
        list_chunks(columns, &mut self.chunks);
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

    fn move_bodies(&mut self, tick: Tick, grid: &mut Grid, air: &Air, particles: &mut Vec<Particle>) {
        let Network { stacks, members, passages, .. } = &mut self.network;
        let site = &mut Site { tick, grid, particles, stacks };
        let mut bodies = members.chunk_by(|a, b| a.body == b.body);
        for passages in passages.chunk_by(|a, b| a.body == b.body) {
            let members = bodies.find(|members| members[0].body == passages[0].body).expect("it has a stack");
            if !self.body.build(site.stacks, members, passages, site.grid, tick.tables) {
                continue;
            }
            if !air.is_absent() && weather::press(&mut self.body, site.stacks, air, tick.number) {
                // It may be at rest only until the air lets go.
                self.stalled.extend(self.body.feet().take(1));
            }
            self.body.recall(&self.currents);
            self.blows.strike(&mut self.body);
            match self.calm.judge(&self.body) {
                Verdict::AtRest => continue,
                _ if self.patience.is_spent(&self.body, tick, site.grid) => {
                    self.body.coast(&mut self.next);
                    continue;
                }
                Verdict::Settling => self.calm.settle(&mut self.body),
                Verdict::Flowing => {
                    self.calm.soothe(&mut self.body);
                    frontier::brake(&mut self.body, site.grid);
                    self.solver.run(&mut self.body, tick.number);
                }
            }
            self.pour.run(&mut self.body, site);
            let before = self.next.len();
            self.body.remember(&mut self.next);
            if self.next.len() == before
                && (self.body.had_currents
                    || self.body.pools.iter().any(|pool| pool.depth != pool.first_depth))
            {
                self.stalled.extend(self.body.feet());
            }
        }
        self.next.sort();
        self.currents.0.clear();
        std::mem::swap(&mut self.currents.0, &mut self.next);
    }
}

/// The chunks in which liquid may have been disturbed: the woken ones, and those under or beside a raft or
/// gas, since that may be all that kept them down.
fn list_chunks(columns: &mut Columns, chunks: &mut Vec<Entry>) {
    let (tick, sets) = (columns.tick, &columns.tick.tables.sets);

    let is_calm = |grid: &mut Grid, slot: SlotId| {
        let cells = &grid[slot].chunk.get_mut().cells;
        !dispatch!(tick.level, simd => is_churned(simd, cells, tick.tables))
    };
    chunks.clear();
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
    chunks.retain(|entry| is_calm(columns.grid, entry.1));
}
