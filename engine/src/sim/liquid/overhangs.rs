//! Broken water: liquid that hangs over a pocket, beside a higher stack, is part of its own column's stack.
//!
//! It counts as depth there, so the pocket fills and the column presses like those around it. Otherwise the column would
//! seem nearly empty, and all that rushed in would lift it into a spike. What falls from above its neighbours is no part
//! yet, and nor is a sheet that falls from a ledge.

use std::ops::Range;

use super::{
    stack::{Layer, Stack},
    survey::{Columns, Run, cell},
};
use crate::sim::tuning::{RUN_OUT, STEP_DOWN};

/// A run of liquid over a stack.
#[derive(Clone, Copy)]
struct Overhang {
    run: Run,
    /// Where it would end if there were no air under it.
    level: i32,
}

#[derive(Default)]
pub(super) struct Overhangs(Vec<Overhang>);

impl Overhangs {
    /// `pairs` are the stacks side by side, from left to right.
    pub fn take_in(&mut self, stacks: &mut [Stack], pairs: &[[usize; 2]], columns: &mut Columns) {
        let backwards = pairs.iter().rev().map(|&[left, right]| [right, left]);
        for [from, to] in pairs.iter().copied().chain(backwards) {
            let Stack { brim, floor, .. } = stacks[from];
            let stack = &mut stacks[to];
            if stack.overhang >= brim {
                continue;
            }
            if let Some((next, last)) = self.find(stack, floor..brim, columns).zip(self.0.last()) {
                stack.overhang = next;
                stack.crest = last.run.top;
                stack.brim = stack.brim.max(last.level).max(last.run.top.min(brim));
                self.hang(stack);
            }
        }
    }

    /// Lists those that start no higher than the liquid in the rows `beside`. Returns the height at which another could
    /// start, or `None` if that liquid is on a ledge over the air here.
    fn find(&mut self, stack: &Stack, beside: Range<i32>, columns: &mut Columns) -> Option<i32> {
        let (tables, mut cursor, mut air) = (columns.tick.tables, columns.cursor(stack.x, stack.top()), 0);
        let mut liquid = stack.layers.last().map(|layer| layer.id);
        self.0.clear();
        while cursor.height < beside.end.min(stack.ceiling) {
            let run = columns.rise(&mut cursor);
            let run = Run { top: run.top.min(stack.ceiling), ..run };
            if run.id == tables.air {
                if run.bottom < beside.start - STEP_DOWN
                    && air + run.top.min(beside.start) - run.bottom > 2 * STEP_DOWN
                {
                    return None;
                }
                air += run.top - run.bottom;
            } else if tables.is_liquid(run.id) {
                liquid = Some(run.id);
                self.0.push(Overhang { run, level: run.top - air });
            } else if let Some(id) =
                liquid.filter(|&id| !tables.is_open(run.id) && id < tables[run.id].floats_on)
            {
                self.0.push(Overhang { run: Run { id, ..run }, level: run.top - air });
            }
        }
        Some(if cursor.height < stack.ceiling { cursor.height } else { i32::MAX })
    }

    /// Adds each, with the powder and gas under it, to the layer of its liquid. That may be new.
    fn hang(&self, stack: &mut Stack) {
        stack.layers.iter_mut().for_each(|layer| layer.hanging = 0);
        let mut under = stack.top();
        for &Overhang { run: Run { id, top, .. }, level } in &self.0 {
            let place = stack.layers.iter().take_while(|layer| layer.id > id).count();
            let source = cell(stack.x, top - 1);
            if stack.layers.get(place).is_none_or(|layer| layer.id != id) {
                let bottom = stack.layers[..place].last().map_or(stack.floor, |under| under.top);
                stack
                    .layers
                    .insert(place, Layer { id, bottom, top: bottom, hanging: 0, reach: RUN_OUT, source });
            }
            let layer = &mut stack.layers[place];
            layer.hanging = layer.hanging.saturating_add((level - under).try_into().unwrap_or(u16::MAX));
            layer.source = source;
            under = level;
        }
    }
}
