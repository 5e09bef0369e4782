//! Finds every stack that the liquid at some cells is joined to, or can reach in one tick.
//!
//! Stacks are cut in two where walls close in on them, so that an upright pipe limits flow as a level one does.

use std::ops::Range;

use super::{
    shafts::{Shaft, Shafts},
    stack::{self, Layer, Sightings, Stack},
    survey::Columns,
};
use crate::sim::tuning::{RUN_OUT, STEP_DOWN};

/// A stack whose neighbours are to be found, up to the height that liquid may have there.
struct Visit {
    stack: usize,
    reach: u8,
    level: i32,
}

/// A row at which one column is cut, and the length of the neck there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cut {
    x: i32,
    row: i32,
    length: i32,
}

#[derive(Default)]
pub(super) struct Spread {
    shafts: Shafts,
    seen: Vec<Stack>,
    /// For each of `seen` that has been reached, the most dry columns and the highest level that it was visited with.
    reach: Vec<Option<(u8, i32)>>,
    visits: Vec<Visit>,
    cuts: Vec<Cut>,
    order: Vec<(i64, usize)>,
    pub sightings: Sightings,
}

impl Spread {
    pub fn clear(&mut self) {
        self.shafts.clear();
        self.seen.clear();
        self.reach.clear();
        self.cuts.clear();
        self.sightings.loads.clear();
        self.sightings.impacts.clear();
    }

    /// The lowest shaft of column `x` that has a cell in `rows`.
    #[inline(always)]
    fn shaft(&mut self, x: i32, rows: Range<i32>, columns: &mut Columns) -> Option<Shaft> {
        let mut height = rows.start;
        while height < rows.end {
            match self.shafts.find(x, height) {
                Some(shaft) if height >= shaft.roof => height = shaft.known.end,
                Some(shaft) => return (shaft.floor < rows.end).then(|| shaft.clone()),
                None => height = self.explore(x, height, rows.end, columns),
            }
        }
        None
    }

    /// Reads the first shaft from `height` up, unless it is known or starts at `end` or later. Returns its height.
    #[inline(never)]
    fn explore(&mut self, x: i32, height: i32, end: i32, columns: &mut Columns) -> i32 {
        let mut cursor = columns.cursor(x, height);
        let base = if columns.is_wall(cursor) {
            let top = columns.rise(&mut cursor).top;
            if top >= end || self.shafts.find(x, top).is_some() || columns.is_wall(cursor) {
                return top;
            }
            height
        } else {
            columns.descend(&mut cursor)
        };
        let first = self.seen.len();
        let wall = stack::read(x, cursor, columns, &mut self.seen, &mut self.sightings);
        self.reach.resize(self.seen.len(), None);
        let (floor, stacks) = (cursor.height, first..self.seen.len());
        self.shafts.add(Shaft { x, floor, roof: wall.bottom, known: base..wall.top, stacks });
        floor
    }

    /// Spreads from a cell, if it is in the liquid of a stack. Returns whether it is.
    pub fn start(&mut self, x: i32, height: i32, columns: &mut Columns) -> bool {
        let mut stacks = self.shaft(x, height..height + 1, columns).map_or(0..0, |shaft| shaft.stacks);
        let Some(index) = stacks.find(|&index| height < self.seen[index].top() && self.seen[index].is_wet())
        else {
            return false;
        };
        self.arrive(index, 0, height);
        while let Some(visit) = self.visits.pop() {
            [-1, 1].into_iter().for_each(|side| self.look_aside(&visit, side, columns));
        }
        true
    }

    #[inline(always)]
    fn arrive(&mut self, index: usize, reach: u8, level: i32) {
        let stack = &self.seen[index];
        let (mut reach, mut level) = (reach, level.min(stack.ceiling));
        if stack.is_wet() {
            reach = RUN_OUT;
            level = if level > stack.top() + STEP_DOWN { level } else { stack.top() };
        }
        if let Some(known) = self.reach[index] {
            (reach, level) = (reach.max(known.0), level.max(known.1));
        }
        if self.reach[index].replace((reach, level)) != Some((reach, level)) && reach > 0 {
            self.visits.push(Visit { stack: index, reach, level });
        }
    }

    fn look_aside(&mut self, visit: &Visit, side: i32, columns: &mut Columns) {
        let own = &self.seen[visit.stack];
        let (x, floor, top) = (own.x, own.floor, own.top());
        // Liquid on a step above is joined to it too. A body must be the same wherever it is found from.
        let end = visit.level.max(own.ceiling.min(top + STEP_DOWN + 1));
        let mut wall_from = None;
        while let Some(shaft) = self.shaft(x + side, wall_from.unwrap_or(floor)..end, columns) {
            if let Some(bottom) =
                wall_from.replace(shaft.roof).filter(|_| visit.reach == RUN_OUT && shaft.floor < visit.level)
            {
                self.cut_at_waist(x, side, bottom..shaft.floor, columns);
            }
            for index in shaft.stacks {
                let other = &self.seen[index];
                if other.floor < if other.is_wet() { end } else { visit.level } && other.ceiling > floor {
                    let reach = if other.floor < floor - STEP_DOWN { 0 } else { visit.reach - 1 };
                    let level = if other.is_wet() { top.max(visit.level - STEP_DOWN) } else { visit.level };
                    self.arrive(index, reach, level);
                }
            }
        }
    }

    /// `wall` is beside column `x`, with openings above and below it. A mere speck makes no waist.
    fn cut_at_waist(&mut self, x: i32, side: i32, wall: Range<i32>, columns: &mut Columns) {
        let (length, row) = (wall.end - wall.start, wall.start + (wall.end - wall.start) / 2);
        let behind = columns.cursor(x + 2 * side, row);
        if (length > 1 || columns.is_wall(behind))
            && let Some((left, right)) = columns.neck(x, row)
        {
            self.cuts.extend((left..=right).map(|x| Cut { x, row, length }));
        }
    }

    /// Hands over the stacks that were reached, in order of column and height.
    pub fn finish(&mut self, stacks: &mut Vec<Stack>) {
        self.order.clear();
        let reached = self.seen.iter().zip(&self.reach).enumerate().filter(|(_, (_, reach))| reach.is_some());
        self.order.extend(
            reached.map(|(index, (stack, _))| ((i64::from(stack.x) << 32) + i64::from(stack.floor), index)),
        );
        self.order.sort_by_key(|it| it.0);
        self.cuts.sort_unstable();
        let mut cuts = self.cuts.iter().peekable();
        stacks.clear();
        for &(_, index) in &self.order {
            let (x, top) = (self.seen[index].x, self.seen[index].top());
            let stack = stacks.push_mut(Stack::new(x, top, None));
            std::mem::swap(stack, &mut self.seen[index]);
            (stack.crest, stack.brim) = (top, top);
            while let Some(cut) = cuts.next_if(|cut| (cut.x, cut.row) < (x, top)) {
                let last = stacks.len() - 1;
                if cut.x == x
                    && let Some(lower) = split(&mut stacks[last], cut)
                {
                    stacks.insert(last, lower);
                }
            }
        }
    }
}

/// Takes the part under `cut` away from the stack, if the cut is inside a layer.
fn split(stack: &mut Stack, cut: &Cut) -> Option<Stack> {
    let index = stack.layers.iter().position(|layer| layer.bottom < cut.row && cut.row < layer.top)?;
    let mut lower = Stack {
        ceiling: cut.row,
        air: 0,
        overhang: i32::MAX,
        crest: cut.row,
        brim: cut.row,
        deck: cut.row,
        layers: stack.layers.drain(..index).collect(),
        ..*stack
    };
    let source = super::survey::cell(stack.x, cut.row - 1);
    lower.layers.push(Layer { top: cut.row, source, ..stack.layers[0] });
    stack.layers[0].bottom = cut.row;
    stack.floor = cut.row;
    stack.neck = Some(cut.length);
    Some(lower)
}
