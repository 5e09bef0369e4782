//! The numbers that are kept for the air of one chunk, in blocks of 4×4 cells.

use serde::{Deserialize, Serialize};

use crate::base::geometry::CellPos;

/// The side of a block in cells, and of a tile in blocks.
pub(crate) const BLOCK: usize = 4;
pub(crate) const SIDE: usize = 16;

pub(crate) type Plane = [[f32; SIDE]; SIDE];

/// Stored with postcard: the order of fields is the format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Field {
    /// Over that of still air.
    pub pressure: Plane,
    /// The wind through each block's left face, and through its top face, in cells a tick.
    pub across: Plane,
    pub down: Plane,
    /// How much lighter than still air it is. 1 is air that flames or steam have filled for a while.
    pub warmth: Plane,
}

impl Field {
    pub fn planes(&self) -> [&Plane; 4] {
        [&self.pressure, &self.across, &self.down, &self.warmth]
    }

    pub fn planes_mut(&mut self) -> [&mut Plane; 4] {
        [&mut self.pressure, &mut self.across, &mut self.down, &mut self.warmth]
    }

    /// The rows and the columns of blocks that have anything but 0.
    pub fn extent(&self) -> [u16; 2] {
        let (mut rows, mut columns) = (0, [0; SIDE]);
        for y in 0..SIDE {
            // Without its sign, only 0 has no bit set.
            let bits: [u32; SIDE] = std::array::from_fn(|x| {
                self.planes().iter().fold(0, |bits, plane| bits | plane[y][x].to_bits()) << 1
            });
            rows |= u16::from(bits != [0; SIDE]) << y;
            columns = std::array::from_fn(|x| columns[x] | bits[x]);
        }
        [rows, (0..SIDE).map(|x| u16::from(columns[x] != 0) << x).sum()]
    }

    pub fn is_still(&self) -> bool {
        self.extent() == [0; 2]
    }
}

/// The column and row of the block that holds a cell.
#[inline(always)]
pub(super) fn block_of(pos: CellPos) -> (usize, usize) {
    let (x, y) = pos.local();
    (x / BLOCK, y / BLOCK)
}
