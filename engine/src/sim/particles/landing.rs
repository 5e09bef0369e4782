//! Finds room in the grid for particles that have stopped.
//!
//! A particle takes the nearest cell of air or of a lighter fluid, or tops up its own liquid. The fluid that
//! it pushes out lands in turn; each is lighter than the last, so that ends. Particles that are buried
//! together share one search, and a thousand cost little more than one.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    Particle,
    rolling::{Roll, sinks_in},
    search::Search,
};
use crate::{
    base::{chance::mix, geometry::CellPos},
    grid::{
        grain::{FULL, Grain},
        lease::Lease,
    },
    materials::tables::{Id, Tables},
    sim::tick::Tick,
};

/// Liquid that is pushed out goes up to this many cells aside for each that it rises.
const SURFACING_SLANT: u32 = 2;
/// What is buried deeper than this takes the nearest room.
const TALLEST_STACK: i32 = 256;

#[inline(always)]
fn may_enter(there: Grain, grain: Grain, tables: &Tables) -> bool {
    there.fill < FULL || there.id < grain.id.min(tables.first_powder)
}

#[derive(Default)]
pub(super) struct Landing {
    /// Those that found no air where they stopped.
    buried: Vec<Particle>,
    displaced: Vec<Particle>,
    search: Search,
    /// The partly full cells of fluid that the search has passed.
    partial: Vec<CellPos>,
    /// The cells that may still be searched before no other search starts.
    budget: usize,
    /// Those that are landing now were displaced by others.
    pushed_out: bool,
    /// Tells apart the drops that surface from one cell in one tick.
    surfaced: u64,
    /// The way that the last drop rolled.
    rightwards: bool,
}

impl Landing {
    /// What sinks takes its place at once in liquid too, so that the next one rolls over it.
    pub fn arrive(&mut self, mut particle: Particle, grid: &mut Lease, tick: Tick) {
        let (tables, there) = (tick.tables, grid.plain(particle.pos).id);
        let settles = tables.is_loose(particle.grain.id) && sinks_in(particle.grain.id, there, tables);
        if there == tables.air {
            grid.set(particle.pos, particle.grain.landed(tables));
        } else if !(settles && self.enter(particle.pos, &mut particle.grain, grid, tick)) {
            self.buried.push(particle);
        }
    }

    /// Lands the buried, and gives back those that must wait for the next tick, or are trapped.
    pub fn finish(&mut self, budget: usize, grid: &mut Lease, tick: Tick, left: &mut Vec<Particle>) {
        let tables = tick.tables;
        self.budget = budget;
        self.surfaced = 0;
        self.rightwards = false;
        let mut buried = std::mem::take(&mut self.buried);
        self.pushed_out = false;
        while !(buried.is_empty() && self.displaced.is_empty()) {
            self.search.clear();
            // The heavier first, or a shared search could pass the places that only they can take.
            buried.sort_by_key(|it| (Reverse(it.grain.id.min(tables.first_powder)), it.pos.chunk(), it.pos));
            for mut particle in buried.drain(..) {
                if !self.seat(&mut particle, grid, tick) {
                    // At the foot of its cell, so that it tries again at once.
                    left.push(Particle { velocity: [0, 0], within: [128, 255], ..particle });
                }
            }
            std::mem::swap(&mut buried, &mut self.displaced);
            self.pushed_out = true;
        }
        self.buried = buried;
    }

    /// Returns whether all of the particle found room.
    fn seat(&mut self, particle: &mut Particle, grid: &mut Lease, tick: Tick) -> bool {
        let tables = tick.tables;
        particle.trapped = false;
        if self.enter(particle.pos, &mut particle.grain, grid, tick) {
            return true;
        }
        if self.pushed_out && tables.is_liquid(particle.grain.id) && self.surface(particle, grid, tick) {
            return true;
        }
        if i32::from(particle.velocity[1]) > i32::from(particle.velocity[0]).abs()
            && self.stack(particle, grid, tick)
        {
            return true;
        }
        if !self.search.has_reached(particle.pos) {
            if self.budget == 0 {
                return false;
            }
            self.search.start(particle.pos);
            self.partial.clear();
        }
        while let Some(pos) = self.search.next(grid, tables) {
            self.budget = self.budget.saturating_sub(1);
            let there = grid.plain(pos);
            let may_enter = may_enter(there, particle.grain, tables);
            if may_enter && self.enter(pos, &mut particle.grain, grid, tick) {
                return true;
            }
            let there = if may_enter { grid.plain(pos) } else { there };
            if there.fill < FULL && there.id < tables.first_powder {
                self.partial.push(pos);
            }
        }
        let seated = self.squeeze(&mut particle.grain, grid, tick);
        particle.trapped = !seated;
        seated
    }

    /// Puts what was on its way down on top of the like of it that has come down before, so that a dense cloud lands as
    /// evenly as it flew. Returns whether all of it found room there.
    fn stack(&mut self, particle: &mut Particle, grid: &mut Lease, tick: Tick) -> bool {
        let tables = tick.tables;
        for pos in (1..=TALLEST_STACK).map(|up| particle.pos.offset(0, -up)) {
            let there = grid.plain(pos);
            let is_dry = |it: Grain| !tables.is_liquid(it.id);
            let is_alike = there.id == particle.grain.id || is_dry(there) && is_dry(particle.grain);
            if !(is_alike || tables.is_open(there.id))
                || tables.is_solid(there.id) && !there.state.is_rubble()
            {
                break;
            }
            let mut top = Particle { pos, ..*particle };
            if there.id == tables.air && !tables.is_liquid(top.grain.id) {
                self.rightwards ^= true;
                top.tumble(Roll::SHORT, self.rightwards, tick, |pos| grid.plain(pos).id == tables.air);
            }
            if may_enter(there, particle.grain, tables)
                && self.enter(top.pos, &mut particle.grain, grid, tick)
            {
                return true;
            }
        }
        false
    }

    /// Takes liquid up through its own kind at a slant, so that what sinks raises the surface all around, and a
    /// deep lake is not searched. Returns whether all of it found room there.
    fn surface(&mut self, particle: &mut Particle, grid: &mut Lease, tick: Tick) -> bool {
        let tables = tick.tables;
        let roll =
            mix(u64::from(particle.pos.x as u32) << 32 | u64::from(particle.pos.y as u32) ^ self.surfaced);
        self.surfaced += 1 << 20;
        let (mut side, slant) =
            (if roll & 1 == 0 { -1 } else { 1 }, (roll >> 8) as u32 % (SURFACING_SLANT * 64));
        let (mut pos, mut owed) = (particle.pos, 0);
        loop {
            let is_clear = |id: Id| id == particle.grain.id;
            let aside = owed >= 64 && is_clear(grid.plain(pos.offset(side, 0)).id);
            // It turns back at the end of its reach, or all that got there would come up in one column.
            side = if owed >= 64 && !aside { -side } else { side };
            owed = if aside { owed - 64 } else { owed % 64 + slant };
            pos = if aside { pos.offset(side, 0) } else { pos.offset(0, -1) };
            let there = grid.plain(pos);
            if tables.is_solid(there.id) || there.is_falling() {
                return false;
            }
            if (there.fill < FULL || there.id < particle.grain.id)
                && self.enter(pos, &mut particle.grain, grid, tick)
            {
                return true;
            }
        }
    }

    /// Puts as much of `grain` at `pos` as will go. Returns whether that is all of it.
    fn enter(&mut self, pos: CellPos, grain: &mut Grain, grid: &mut Lease, tick: Tick) -> bool {
        let tables = tick.tables;
        let there = grid.plain(pos);
        if there.id == tables.air {
            let mut drop = Particle::new(pos, [0, 0], *grain);
            if tables.is_liquid(grain.id) {
                // Or those that come up in one tick would stand on each other.
                self.rightwards ^= true;
                drop.tumble(Roll { sheer: 2, ..Roll::LONG }, self.rightwards, tick, |pos| {
                    grid.plain(pos).id == tables.air
                });
            }
            grid.set(drop.pos, grain.landed(tables));
            return true;
        }
        if there.id < grain.id.min(tables.first_powder) {
            self.displaced.push(Particle::new(pos, [0, 0], grid.get(pos)));
            grid.set(pos, grain.landed(tables));
            return true;
        }
        if there.id == grain.id && there.id < tables.first_powder && there.fill < FULL {
            let poured = grain.fill.min(FULL - there.fill);
            let there = grid.get(pos);
            grid.set(pos, Grain { fill: there.fill + poured, ..there });
            grain.fill -= poured;
        }
        grain.fill == 0
    }

    /// Where there is no air left, makes some by pouring partly full cells of one fluid together.
    fn squeeze(&mut self, grain: &mut Grain, grid: &mut Lease, tick: Tick) -> bool {
        let tables = tick.tables;
        let mut partial = std::mem::take(&mut self.partial);
        // For each fluid, the cell that is being filled.
        let mut filling = BTreeMap::<Id, CellPos>::new();
        let mut seated = false;
        while !seated && let Some(pos) = partial.pop() {
            let source = grid.get(pos);
            if let Some(&other) = filling.get(&source.id) {
                let target = grid.get(other);
                let poured = source.fill.min(FULL - target.fill);
                grid.set(other, Grain { fill: target.fill + poured, ..target });
                let fill = source.fill - poured;
                grid.set(pos, if fill == 0 { Grain::air(tables) } else { Grain { fill, ..source } });
            }
            seated = self.enter(pos, grain, grid, tick);
            if grid.plain(pos).id == source.id && grid.plain(pos).fill < FULL {
                filling.insert(source.id, pos);
            }
        }
        partial.extend(filling.into_values().filter(|&pos| grid.plain(pos).fill < FULL));
        self.partial = partial;
        seated
    }
}
