//! One body of liquid as numbers: vessels that hold pools, and links between those.
//!
//! Lengths are in cells, from the floor of the body's first stack, and only `+ − × ÷` and the square root are
//! used, in a fixed order. A pool's *potential* is its pressure plus its density times its height, with gravity
//! as 1. That is the same all through liquid at rest, and its differences drive the flow.

use std::ops::Range;

use super::{
    network::{End, Member, Passage, Way},
    stack::Stack,
    survey::cell,
};
use crate::{
    base::geometry::CellPos,
    grid::{
        grain::{FULL, Grain},
        lease::Reader,
    },
    materials::tables::{Id, Tables},
    sim::{
        currents::{Current, Currents, under},
        tuning::{
            AIR_GAP, CALM_DRAG, CALM_SPEED, DEEP_WATER, LEAST_DENSITY, SLOWEST_JET, VISCOUS_DRAG,
            WAVE_GRAVITY,
        },
    },
};

/// A stack. One that is sealed stores nothing, and so carries pressure.
#[derive(Clone)]
pub(super) struct Vessel {
    pub stack: usize,
    pub x: i32,
    pub pools: Range<usize>,
    pub floor: f64,
    /// The height of its liquids, and the most that it can be.
    pub surface: f64,
    pub roof: f64,
    /// What its cells lack under other layers, by which they reach higher than `surface`.
    pub hollow: f64,
    pub sealed: bool,
    /// It has been sealed since the tick began.
    pub rigid: bool,
    /// It stands for the air beyond a spout: whatever enters leaves as particles.
    pub spill: bool,
    /// As in `Stack`.
    pub blow: f64,
    /// The pressure on it: of the air, and on a spill of any liquid there.
    pub air: f64,
}

/// A layer.
#[derive(Clone)]
pub(super) struct Pool {
    pub vessel: usize,
    pub id: Id,
    pub density: f64,
    /// One over that.
    pub lightness: f64,
    /// The share of its speed that viscosity takes in a tick.
    pub drag: f64,
    pub depth: f64,
    pub first_depth: f64,
    /// Where its cells end. That is above `level` by as much as the layers under it lack.
    pub top: f64,
    pub base: f64,
    pub level: f64,
    /// How high it can rise before its vessel is full.
    pub limit: f64,
    pub potential: f64,
}

#[derive(Clone)]
pub(super) struct Link {
    /// From the left one to the right, or from the upper to the lower.
    pub pools: [usize; 2],
    /// The length of its neck, if it is upright.
    pub neck: Option<f64>,
    pub velocity: f64,
    /// The height of liquid that moves in it, and that times its velocity.
    pub area: f64,
    pub flux: f64,
    /// The share of its speed that it loses in a tick near the frontier, for each cell a tick.
    pub brake: f64,
}

#[derive(Default)]
pub(super) struct Body {
    /// The height that lengths count from.
    pub datum: i32,
    /// What a slope of 1 adds to its speed in a tick.
    pub gravity: f64,
    /// In order of column, and then the spills.
    pub vessels: Vec<Vessel>,
    pub pools: Vec<Pool>,
    pub links: Vec<Link>,
    /// It began this tick in motion.
    pub had_currents: bool,

    /// The liquid of the last pool that was added.
    last: Option<(Id, Nature)>,
}

/// What `Pool` has of its liquid.
struct Nature {
    density: f64,
    lightness: f64,
    drag: f64,
}

impl Nature {
    fn of(id: Id, tables: &Tables) -> Self {
        let density = f64::from(tables[id].density.max(LEAST_DENSITY)) * 1e-4;
        let fluidity = f64::from(tables[id].fluidity.0.max(1)) / 65_536.0;
        Self {
            density,
            lightness: 1.0 / density,
            drag: VISCOUS_DRAG * (1.0 - fluidity) * (1.0 - fluidity) / fluidity,
        }
    }
}

impl Body {
    /// Returns `false` if all of it hangs in the air, and so is left to fall.
    pub fn build(
        &mut self,
        stacks: &[Stack],
        members: &[Member],
        ranks: &[usize],
        passages: &[Passage],
        grid: &mut Reader,
        tables: &Tables,
    ) -> bool {
        if !members.iter().any(|it| stacks[it.stack].neck.is_none() && stacks[it.stack].is_wet()) {
            return false;
        }

        self.datum = stacks[members[0].stack].floor;
        self.last = None;
        self.vessels.clear();
        self.pools.clear();
        self.links.clear();
        members.iter().for_each(|member| self.add_vessel(member.stack, stacks, grid, tables));
        passages.iter().for_each(|passage| self.add_link(passage, stacks, ranks));
        self.stack_up();
        let open = self.vessels.iter().filter(|vessel| !vessel.sealed);
        let deepest = open.fold(DEEP_WATER, |deepest, vessel| most(deepest, vessel.surface - vessel.floor));
        self.gravity = WAVE_GRAVITY * DEEP_WATER / deepest;
        true
    }

    fn add_vessel(&mut self, index: usize, stacks: &[Stack], grid: &mut Reader, tables: &Tables) {
        let (stack, first) = (&stacks[index], self.pools.len());

        let floor = f64::from(stack.floor - self.datum);
        let (mut surface, mut lacking, mut hanging, mut creep) = (floor, 0.0, 0.0, 0.0);
        for layer in &stack.layers {
            let mut depth = f64::from(layer.top - layer.bottom);
            let Nature { density, lightness, drag } = *self.nature(layer.id, tables);
            let mut extra = f64::from(layer.hanging);
            if depth > 0.0 {
                // What a creeping layer under it lacks counts as this one, or its surface would stay rough. A runny
                // layer would answer each jump of a whole cell, and chatter for ever.
                extra += lacking * std::mem::replace(&mut creep, least(drag, 1.0));
                let Grain { id, fill, .. } = grid.plain(cell(stack.x, layer.top - 1));
                lacking = if id == layer.id { f64::from(FULL - fill) * (1.0 / f64::from(FULL)) } else { 0.0 };
                depth -= lacking;
            }
            let top = f64::from(layer.bottom - self.datum) + depth + f64::from(layer.hanging);
            depth += extra;
            hanging += f64::from(layer.hanging);
            surface += depth;
            self.pools.push(Pool {
                vessel: self.vessels.len(),
                id: layer.id,
                density,
                lightness,
                drag,
                depth,
                first_depth: depth,
                top,
                base: 0.0,
                level: 0.0,
                limit: 0.0,
                potential: 0.0,
            });
        }
        // Under a roof, layers cannot rise and fall past each other's partly full cells.
        let sealed = stack.air == 0 && (lacking < AIR_GAP || stack.layers.len() > 1);
        self.vessels.push(Vessel {
            stack: index,
            x: stack.x,
            pools: first..self.pools.len(),
            floor,
            surface,
            roof: if sealed { surface } else { surface + lacking + f64::from(stack.air) },
            hollow: f64::from(stack.top() - self.datum) + hanging - lacking - surface,
            sealed,
            rigid: sealed,
            spill: false,
            blow: f64::from(stack.blow),
            air: 0.0,
        });
    }

    #[inline(always)]
    fn nature(&mut self, id: Id, tables: &Tables) -> &Nature {
        self.last.take_if(|last| last.0 != id);
        &self.last.get_or_insert_with(|| (id, Nature::of(id, tables))).1
    }

    fn add_link(&mut self, passage: &Passage, stacks: &[Stack], ranks: &[usize]) {
        let pool = |end: End| self.vessels[ranks[end.stack]].pools.start + end.layer;
        let (from, stack) = (pool(passage.from), &stacks[passage.from.stack]);
        let sill = stack.layers[passage.from.layer].bottom;
        let pools = match passage.way {
            Way::Across(other) | Way::Down(other) => [from, pool(other)],
            Way::Spout { side, lintel, weight } if side < 0 => {
                [self.add_spill(from, side, sill..lintel, weight), from]
            }
            Way::Spout { side, lintel, weight } => [from, self.add_spill(from, side, sill..lintel, weight)],
            Way::Outlet => [from, self.add_spill(from, 0, sill - 1..sill, 0)],
        };
        let neck = stack.neck.filter(|_| matches!(passage.way, Way::Down(_) | Way::Outlet)).map(f64::from);
        self.links.push(Link { pools, neck, velocity: 0.0, area: 0.0, flux: 0.0, brake: 0.0 });
    }

    fn add_spill(&mut self, from: usize, side: i32, rows: Range<i32>, weight: u64) -> usize {
        let (index, source) = (self.pools.len(), &self.vessels[self.pools[from].vessel]);
        let floor = f64::from(rows.start - self.datum);
        let spill = Vessel {
            x: source.x + side,
            pools: index..index + 1,
            floor,
            surface: floor,
            roof: f64::from(rows.end - self.datum),
            hollow: 0.0,
            sealed: false,
            rigid: false,
            spill: true,
            blow: 0.0,
            air: weight as f64 * 1e-4,
            ..*source
        };
        self.pools.push(Pool {
            vessel: self.vessels.len(),
            depth: 0.0,
            first_depth: 0.0,
            ..self.pools[from]
        });
        self.vessels.push(spill);
        index
    }

    /// Works out heights from depths, and the potentials in open vessels from those.
    pub fn stack_up(&mut self) {
        for vessel in &mut self.vessels {
            let pools = &mut self.pools[vessel.pools.clone()];
            let mut height = vessel.floor;
            for pool in pools.iter_mut() {
                pool.base = height;
                height += if vessel.spill { 0.0 } else { pool.depth };
                pool.level = height;
            }
            vessel.surface = height;
            let mut weight = vessel.air;
            for pool in pools.iter_mut().rev() {
                pool.limit = pool.level + vessel.roof - height;
                if !vessel.sealed {
                    pool.potential = weight + pool.density * pool.level;
                    weight += pool.density * pool.depth;
                }
            }
        }
    }

    /// The bottom and top of the gap that a link leads through. For an upright one, both are its neck.
    #[inline(always)]
    pub fn gap(&self, link: &Link) -> (f64, f64) {
        let (a, b) = (&self.pools[link.pools[0]], &self.pools[link.pools[1]]);
        if link.neck.is_some() { (a.base, a.base) } else { (most(a.base, b.base), least(a.limit, b.limit)) }
    }

    /// The potential that a pool opposes to a link whose gap starts at `sill`, and whether that is its own.
    /// It is not where the pool lies too low to reach the gap.
    #[inline(always)]
    pub fn facing(&self, index: usize, sill: f64) -> (f64, bool) {
        let pool = &self.pools[index];
        let vessel = &self.vessels[pool.vessel];
        if vessel.sealed || pool.level >= sill && !vessel.spill {
            return (pool.potential, true);
        }
        let lighter = &self.pools[index + 1..vessel.pools.end];
        let weight: f64 =
            lighter.iter().map(|it| it.density * most(it.level - most(it.base, sill), 0.0)).sum();
        (vessel.air + weight + pool.density * sill, false)
    }

    /// The column and the rows of a link.
    #[inline(always)]
    fn place(&self, link: &Link) -> Current {
        let ((sill, lintel), [a, b]) = (self.gap(link), link.pools.map(|pool| &self.pools[pool]));
        let (bottom, top) = (floor(sill), ceil(least(most(a.level, b.level), lintel)));
        let x = self.vessels[a.vessel].x;
        Current::new(
            x,
            link.neck.is_some(),
            self.datum + bottom,
            self.datum + top.max(bottom + 1),
            link.velocity,
        )
    }

    /// Gives each link the velocity that the last tick left in most of its rows.
    pub fn recall(&mut self, currents: &Currents) {
        let mut hint = currents.0.len() / 2;
        for index in 0..self.links.len() {
            let own = self.place(&self.links[index]);
            let (mut most_rows, mut velocity) = (1, 0.0);
            for current in under(currents.of_column(own.x, &mut hint), own.downwards, own.top)
                .iter()
                .filter(|it| it.downwards == own.downwards)
            {
                let rows = current.rows_shared(own.bottom, own.top);
                if rows >= most_rows {
                    (most_rows, velocity) = (rows, current.velocity());
                }
            }
            let (sill, lintel) = self.gap(&self.links[index]);
            let link = &mut self.links[index];
            let upstream = &self.pools[link.pools[usize::from(velocity < 0.0)]];
            link.velocity = velocity;
            link.flux = velocity * most(least(upstream.level, lintel) - sill, 0.0);
        }
        self.had_currents = self.links.iter().any(|link| link.velocity != 0.0);
    }

    /// The lowest cell of each pool.
    pub fn feet(&self) -> impl Iterator<Item = CellPos> {
        self.pools.iter().map(|pool| cell(self.vessels[pool.vessel].x, self.datum + floor(pool.base)))
    }

    /// The first cell of each stream that leaves it.
    pub fn streams(&self) -> impl Iterator<Item = CellPos> {
        let ends =
            self.links.iter().filter(|link| link.velocity.abs() > SLOWEST_JET).flat_map(|link| link.pools);
        let spills = ends.map(|pool| &self.vessels[self.pools[pool].vessel]).filter(|vessel| vessel.spill);
        spills.map(|spill| cell(spill.x, self.datum + floor(spill.floor)))
    }

    /// Lets its currents die away with no flow, so that it loses little if it is soon moved again.
    pub fn coast(&mut self, currents: &mut Vec<Current>) {
        for link in &mut self.links {
            link.velocity *= 1.0 - CALM_DRAG;
            link.area = f64::from(link.velocity.abs() > CALM_SPEED);
        }
        self.remember(currents);
    }

    pub fn remember(&self, currents: &mut Vec<Current>) {
        self.links.iter().filter(|link| link.area > 0.0).for_each(|link| currents.push(self.place(link)));
    }
}

/// `f64::min` and `max` spend time on values that are not numbers, and none is.
#[inline(always)]
pub(super) fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn most(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Adding this leaves no bits for a fraction, and so rounds. `f64::floor` and `ceil` are calls on plain x86-64.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// Rounded down, within the range of `i32`.
#[inline(always)]
pub(super) fn whole(value: f64) -> f64 {
    let value = least(most(value, i32::MIN.into()), i32::MAX.into());
    let nearest = value + ROUNDER - ROUNDER;
    nearest - if value < nearest { 1.0 } else { 0.0 }
}

#[inline(always)]
pub(super) fn floor(value: f64) -> i32 {
    (whole(value) + ROUNDER).to_bits() as i32
}

#[inline(always)]
pub(super) fn ceil(value: f64) -> i32 {
    floor(-value).saturating_neg()
}

#[cfg(test)]
mod tests {
    #[test]
    fn rounding_agrees_with_the_standard_library() {
        let near = [0.0, 1e-300, 0.3, 0.5, 1.0_f64.next_down(), 1.0, 1.5, 2.5, 1e9 + 0.5, 3e9, f64::INFINITY];
        for value in near.into_iter().flat_map(|value| [value, -value]) {
            assert_eq!(super::floor(value), value.floor() as i32, "{value}");
            assert_eq!(super::whole(value), f64::from(value.floor() as i32), "{value}");
        }
    }
}
