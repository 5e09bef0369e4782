//! Joins the layers of neighbouring stacks by passages, and groups the stacks into bodies.

use super::{
    overhangs::Overhangs,
    stack::{Layer, Stack},
    survey::{Columns, cell},
};
use crate::{
    base::sets::Sets,
    grid::Grid,
    materials::tables::Tables,
    sim::tuning::{RUN_OUT, STEP_DOWN},
};

/// A layer of a stack.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub stack: usize,
    pub layer: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Way {
    /// To the same liquid in the column on the right.
    Across(End),
    /// Through a neck, to the same liquid underneath.
    Down(End),
    /// Over a sill into the air, on the left (-1) or the right (1), through a gap that ends at `lintel`.
    /// It may lead into a lighter liquid instead, which presses back as much as a column with the densities in `weight`.
    Spout { side: i32, lintel: i32, weight: u64 },
    /// Through a neck into the air.
    Outlet,
}

#[derive(Clone, Copy)]
pub(super) struct Passage {
    pub from: End,
    pub way: Way,
    /// The lowest stack of its body.
    pub body: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub stack: usize,
    pub body: usize,
}

#[derive(Default)]
pub(super) struct Network {
    pub stacks: Vec<Stack>,
    /// In both lists, those of one body are together.
    pub members: Vec<Member>,
    pub passages: Vec<Passage>,
    /// For each stack, its place among the members of its body.
    pub ranks: Vec<usize>,
    /// Stacks side by side that share a row, from left to right.
    pairs: Vec<[usize; 2]>,
    overhangs: Overhangs,
    bodies: Sets,
}

impl Network {
    pub fn connect(&mut self, columns: &mut Columns) {
        self.find_pairs();
        self.overhangs.take_in(&mut self.stacks, &self.pairs, columns);
        let (grid, tables) = (&mut *columns.grid, columns.tick.tables);
        self.pairs.iter().for_each(|&[left, right]| offer(&mut self.stacks, left, right));
        self.pairs.iter().rev().for_each(|&[left, right]| offer(&mut self.stacks, right, left));
        self.passages.clear();
        self.bodies.reset(self.stacks.len());
        for index in 0..self.pairs.len() {
            let [left, right] = self.pairs[index];
            if self.join(left, right, 1, grid, tables) < self.stacks[right].layers.len() {
                self.join(right, left, -1, grid, tables);
            }
        }
        (0..self.stacks.len()).for_each(|index| self.open_neck(index));
        self.members.clear();
        self.members
            .extend((0..self.stacks.len()).map(|stack| Member { stack, body: self.bodies.root(stack) }));
        self.passages.iter_mut().for_each(|passage| passage.body = self.members[passage.from.stack].body);
        self.members.sort_by_key(|member| member.body);
        self.passages.sort_by_key(|passage| passage.body);
        self.ranks.resize(self.stacks.len(), 0);
        for members in self.members.chunk_by(|a, b| a.body == b.body) {
            members.iter().enumerate().for_each(|(rank, member)| self.ranks[member.stack] = rank);
        }
    }

    fn find_pairs(&mut self) {
        self.pairs.clear();
        let mut first = 0;
        for (index, stack) in self.stacks.iter().enumerate() {
            let later = |other: &Stack| (other.x, other.ceiling) > (stack.x + 1, stack.floor);
            first += self.stacks[first..].iter().take_while(|other| !later(other)).count();
            let overlaps = |other: &&Stack| other.x == stack.x + 1 && other.floor < stack.ceiling;
            let count = self.stacks[first..].iter().take_while(overlaps).count();
            self.pairs.extend((first..first + count).map(|other| [index, other]));
        }
    }

    /// Returns how many layers it joined to their own liquid.
    #[inline]
    fn join(&mut self, from: usize, to: usize, side: i32, grid: &mut Grid, tables: &Tables) -> usize {
        let mut joined = 0;
        let (own, other) = (&self.stacks[from], &self.stacks[to]);
        for (index, layer) in own.layers.iter().enumerate() {
            let near = |it: &Layer| {
                it.id == layer.id
                    && it.bottom.max(layer.bottom) - other.deck_of(it).min(own.deck_of(layer)) <= STEP_DOWN
            };
            let way = match other.layers.iter().position(near) {
                Some(layer) if side > 0 => {
                    self.bodies.unite(from, to);
                    joined += 1;
                    Way::Across(End { stack: to, layer })
                }
                None if own.neck.is_none() => {
                    let Some(weight) = weight_against(layer, other, grid, tables) else { continue };
                    Way::Spout { side, lintel: other.ceiling, weight }
                }
                _ => continue,
            };
            self.passages.push(Passage { from: End { stack: from, layer: index }, way, body: 0 });
        }
        joined
    }

    fn open_neck(&mut self, index: usize) {
        let stack = &self.stacks[index];
        let Some(layer) = stack.neck.and(stack.layers.iter().position(|layer| layer.top > layer.bottom))
        else {
            return;
        };
        let under = index.checked_sub(1).map(|under| &self.stacks[under]);
        let under = under.filter(|under| under.x == stack.x && under.top() == stack.floor);
        let way = match under
            .and_then(|under| under.layers.iter().position(|it| it.id == stack.layers[layer].id))
        {
            Some(layer) => {
                self.bodies.unite(index - 1, index);
                Way::Down(End { stack: index - 1, layer })
            }
            None => Way::Outlet,
        };
        self.passages.push(Passage { from: End { stack: index, layer }, way, body: 0 });
    }
}

/// If `layer` can leap from its floor into the column of `other`, the sum of the densities that lie against it there.
fn weight_against(layer: &Layer, other: &Stack, grid: &mut Grid, tables: &Tables) -> Option<u64> {
    let sill = layer.bottom;
    if !(other.floor..other.ceiling).contains(&sill) {
        return None;
    }
    let beside = grid.glance(cell(other.x, sill));
    if sill >= other.top() {
        return (tables.is_open(beside.id) || !beside.state.is_still() || beside.id == layer.id).then_some(0);
    }
    let over = || other.layers.iter().filter(|it| it.top > sill);
    let is_free = other.air > 0 && tables.is_liquid(beside.id) && over().all(|it| it.id < layer.id);
    is_free.then(|| {
        over().map(|it| u64::from(tables[it.id].density) * (it.top - it.bottom.max(sill)) as u64).sum()
    })
}

/// Makes an empty layer for each liquid that can run from one stack onto the other.
#[inline(always)]
fn offer(stacks: &mut [Stack], from: usize, to: usize) {
    let Ok([from, to]) = stacks.get_disjoint_mut([from, to]) else { return };
    for layer in from.layers.iter().filter(|layer| layer.reach > 0 && to.air > 0) {
        let place = to.layers.iter().take_while(|other| other.id > layer.id).count();
        let bottom = to.layers[..place].last().map_or(to.floor, |under| under.top);
        let empty = Layer { bottom, top: bottom, hanging: 0, reach: layer.reach - 1, ..*layer };
        match to.layers.get_mut(place).filter(|other| other.id == layer.id) {
            Some(known)
                if known.reach < empty.reach
                    || known.reach == empty.reach && known.source.y > empty.source.y =>
            {
                *known = empty
            }
            // The foot of a cliff of liquid is about to be as high, and may then run uphill.
            Some(known)
                if known.source.y - layer.source.y > STEP_DOWN * (to.x - layer.source.x).abs()
                    && layer.reach == RUN_OUT
                    && known.reach == RUN_OUT =>
            {
                known.source = layer.source
            }
            None if (layer.bottom - STEP_DOWN..=!layer.source.y).contains(&bottom) => {
                to.layers.insert(place, empty)
            }
            _ => {}
        }
    }
}
