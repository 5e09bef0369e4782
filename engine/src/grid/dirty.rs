//! Which cells must be looked at in the next tick.

use crate::geometry::{CellRect, ChunkPos};

/// A chunk's dirty rectangle, kept as a set of rows and a set of columns so that clean rows inside it
/// are skipped too. Rules take whole rows; the columns only serve the overlay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct DirtyRect {
    pub rows: u64,
    pub columns: u64,
}

impl DirtyRect {
    pub const ALL: Self = Self { rows: u64::MAX, columns: u64::MAX };

    pub fn bounds(self, chunk: ChunkPos) -> CellRect {
        let corner = |x: u32, y: u32| chunk.origin().offset(x as i32, y as i32);
        let first = corner(self.columns.trailing_zeros(), self.rows.trailing_zeros());
        CellRect::between(first, corner((self.columns | 1).ilog2(), (self.rows | 1).ilog2()))
    }
}

/// In a wide row mask, cell `x` of the chunk is bit `x + MARGIN`.
pub(crate) const MARGIN: usize = 16;
const ROWS_ABOVE: i32 = 8;

/// What one job changed in and around its chunk.
#[derive(Default)]
pub(crate) struct Changes {
    /// The rows with a change that matters to the chunks on the left, in the middle and on the right.
    rows: [u128; 3],
    columns: u128,
}

impl Changes {
    #[inline(always)]
    pub fn add_wide(&mut self, y: i32, cells: u128) {
        const LEFT: u128 = (1 << (MARGIN + 1)) - 1;
        const MIDDLE: u128 = ((1 << 66) - 1) << (MARGIN - 1);
        const RIGHT: u128 = u128::MAX << (MARGIN + 63);
        let row = 1 << (y + ROWS_ABOVE);
        for (rows, zone) in self.rows.iter_mut().zip([LEFT, MIDDLE, RIGHT]) {
            *rows |= if cells & zone == 0 { 0 } else { row };
        }
        self.columns |= cells;
    }

    #[inline(always)]
    pub fn add(&mut self, y: i32, cells: u64) {
        self.add_wide(y, u128::from(cells) << MARGIN);
    }

    pub fn any(&self) -> bool {
        self.columns != 0
    }

    /// What to wake in each of the nine chunks. Rules look one cell sideways and up, and three down, so
    /// a change concerns one cell to each side, one below and three above.
    pub fn wakes(&self) -> [DirtyRect; 9] {
        let columns = self.columns | self.columns << 1 | self.columns >> 1;
        let columns = [
            (columns << (64 - MARGIN)) as u64,
            (columns >> MARGIN) as u64,
            (columns >> (64 + MARGIN)) as u64,
        ];
        let rows = self.rows.map(|rows| rows | rows << 1 | rows >> 1 | rows >> 2 | rows >> 3);
        std::array::from_fn(|index| {
            let rows = rows[index % 3];
            let rows = [rows << (64 - ROWS_ABOVE), rows >> ROWS_ABOVE, rows >> (64 + ROWS_ABOVE)][index / 3];
            DirtyRect { rows: rows as u64, columns: columns[index % 3] }
        })
    }
}
