//! Which cells must be looked at in the next tick.

use crate::base::{
    bits::span,
    geometry::{CellRect, ChunkPos},
};

/// A chunk's dirty rectangle, kept as a set of rows and a set of columns so that clean rows inside it
/// are skipped too. Rules take whole rows; the columns only serve the overlay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct DirtyRect {
    pub rows: u64,
    pub columns: u64,
}

impl DirtyRect {
    pub const ALL: Self = Self { rows: u64::MAX, columns: u64::MAX };

    /// What changes in one column wake, unless that reaches other chunks.
    #[inline(always)]
    pub fn around(x: usize, top: usize, bottom: usize) -> Option<Self> {
        ((1..63).contains(&x) && top >= 3 && bottom < 63)
            .then(|| Self { rows: span(top - 3, bottom + 1), columns: 0b111 << (x - 1) })
    }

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
    rows: u128,
    columns: u128,
}

impl Changes {
    /// Changes somewhere in `rows`, whose bit 0 is row `top`, and in the wide mask `columns`.
    #[inline(always)]
    pub fn new(top: i32, rows: u128, columns: u128) -> Self {
        Self { rows: rows << (top + ROWS_ABOVE), columns }
    }

    #[inline(always)]
    pub fn add(&mut self, y: i32, cells: u64) {
        self.rows |= u128::from(cells != 0) << (y + ROWS_ABOVE);
        self.columns |= u128::from(cells) << MARGIN;
    }

    pub fn in_column(x: usize, top: usize, bottom: usize) -> Self {
        Self::new(0, span(top, bottom).into(), 1 << (x + MARGIN))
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
        let rows = self.rows | self.rows << 1 | self.rows >> 1 | self.rows >> 2 | self.rows >> 3;
        let rows = [rows << (64 - ROWS_ABOVE), rows >> ROWS_ABOVE, rows >> (64 + ROWS_ABOVE)];
        std::array::from_fn(|index| match columns[index % 3] {
            0 => DirtyRect::default(),
            columns => DirtyRect { rows: rows[index / 3] as u64, columns },
        })
    }
}
