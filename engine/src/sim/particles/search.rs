//! The cells that can be reached from one cell without passing a wall, nearest first.
//!
//! It goes through fluids as far as it can before it goes one cell deeper into powder or rubble. Rubble is
//! no wall, or solid debris would seal its own crater before all of it had landed.

use std::collections::VecDeque;

use ahash::AHashMap;

use crate::{
    base::geometry::{CellPos, ChunkPos},
    grid::lease::Lease,
    materials::tables::Tables,
};

#[derive(Default)]
pub(super) struct Search {
    seen: AHashMap<ChunkPos, usize>,
    masks: Vec<[u64; 64]>,
    /// The chunks that were looked up in `seen` last, by their place in a square of four by four.
    recent: [Option<(ChunkPos, usize)>; 16],
    fluid: VecDeque<CellPos>,
    packed: VecDeque<CellPos>,
}

impl Search {
    pub fn clear(&mut self) {
        self.seen.clear();
        self.masks.clear();
        self.recent = [None; 16];
        self.fluid.clear();
        self.packed.clear();
    }

    /// The start may be anything, even a solid that has formed around a particle.
    pub fn start(&mut self, pos: CellPos) {
        self.clear();
        self.mark(pos);
        self.fluid.push_back(pos);
    }

    pub fn has_reached(&self, pos: CellPos) -> bool {
        let (x, y) = pos.local();
        self.seen.get(&pos.chunk()).is_some_and(|&index| self.masks[index][y] >> x & 1 == 1)
    }

    /// Returns whether the cell was not marked before.
    #[inline(always)]
    fn mark(&mut self, pos: CellPos) -> bool {
        let (chunk, (x, y)) = (pos.chunk(), pos.local());
        let place = (chunk.x & 3 | (chunk.y & 3) << 2) as usize;
        let index = match self.recent[place] {
            Some((recent, index)) if recent == chunk => index,
            _ => self.look_up(chunk, place),
        };
        let row = &mut self.masks[index][y];
        std::mem::replace(row, *row | 1 << x) >> x & 1 == 0
    }

    #[inline(never)]
    fn look_up(&mut self, chunk: ChunkPos, place: usize) -> usize {
        let index = *self.seen.entry(chunk).or_insert_with(|| {
            self.masks.push([0; 64]);
            self.masks.len() - 1
        });
        self.recent[place] = Some((chunk, index));
        index
    }

    #[inline(always)]
    pub fn next(&mut self, grid: &mut Lease, tables: &Tables) -> Option<CellPos> {
        let pos = self.fluid.pop_front().or_else(|| self.packed.pop_front())?;
        let [above, left, right, below] = pos.sides();
        // Neither side comes first everywhere.
        let sides = if (pos.x ^ pos.y) & 1 == 0 { [left, right] } else { [right, left] };
        for side in [above, sides[0], sides[1], below] {
            let there = grid.plain(side);
            if (!tables.is_solid(there.id) || there.state.is_rubble()) && self.mark(side) {
                if there.id < tables.first_powder { &mut self.fluid } else { &mut self.packed }
                    .push_back(side);
            }
        }
        Some(pos)
    }
}
