//! Where air can go, from the cells.
//!
//! A block's air is that of its *room*: the largest group of its open cells that hang together at sides. A face is
//! open where the rooms on both sides of it touch. So air only ever goes where it could from cell to cell, and a wall
//! one cell thick holds it, however that wall crosses the blocks.

use super::field::{BLOCK, Field, SIDE};
use crate::{
    base::{bits::bits, geometry::CellPos, lanes::Lanes, simd::Simd},
    grid::{Chunk, planes::ID},
    materials::tables::Id,
};

/// Cells of a block, row by row from its top left.
pub(crate) type Room = u16;

const LEFT: Room = 0x1111;
const TOP: Room = 0xf;

#[derive(Clone)]
pub(crate) struct Walls {
    pub rooms: [[Room; SIDE]; SIDE],
    /// For each row, the cells of air or gas.
    pub open: [u64; 64],
    /// The blocks that have got a new room in the last reading.
    pub fresh: [u16; SIDE],
    /// That of the chunk which these were read from.
    version: Option<u64>,
}

impl Default for Walls {
    fn default() -> Self {
        Self::with_rooms([[0; SIDE]; SIDE])
    }
}

impl Walls {
    pub fn with_rooms(rooms: [[Room; SIDE]; SIDE]) -> Self {
        let mut walls = Self { rooms, open: [0; 64], fresh: [0; SIDE], version: None };
        walls.open = std::array::from_fn(|y| walls.room_cells(y));
        walls
    }

    /// Those of row `y`.
    pub fn room_cells(&self, y: usize) -> u64 {
        // Four blocks at a time: the row's four bits of each are drawn together.
        let gather = |blocks: &[Room; 4]| {
            let rows = blocks.iter().rev().fold(0, |all, &room| all << 16 | u64::from(room))
                >> (y % BLOCK * BLOCK)
                & 0x000f_000f_000f_000f;
            let pairs = (rows | rows >> 12) & 0xff_0000_00ff;
            (pairs | pairs >> 24) & 0xffff
        };
        self.rooms[y / BLOCK].as_chunks().0.iter().rev().fold(0, |all, blocks| all << 16 | gather(blocks))
    }

    /// Reads the cells again. Air whose room has gone goes too, or it could end up on the other side of a wall.
    #[inline(always)]
    pub fn refresh<S: Simd>(&mut self, simd: S, chunk: &Chunk, first_liquid: Id, field: &mut Field) {
        self.fresh = [0; SIDE];
        if self.version.replace(chunk.version) == Some(chunk.version) {
            return;
        }
        let mut open = [0; 64];
        for (open, row) in open.iter_mut().zip(&chunk.cells.planes.0) {
            *open = Lanes::load(simd, &row[ID]).under(first_liquid).bits();
        }
        self.adopt(&open, field);
    }

    fn adopt(&mut self, open: &[u64; 64], field: &mut Field) {
        for (y, (new, old)) in
            open.as_chunks::<BLOCK>().0.iter().zip(self.open.as_chunks::<BLOCK>().0).enumerate()
        {
            let changed = (0..BLOCK).fold(0, |changed, row| changed | new[row] ^ old[row]);
            let pairs = changed | changed >> 1;
            for x in bits((pairs | pairs >> 2) & 0x1111_1111_1111_1111) {
                let room = largest_room(
                    (0..BLOCK).map(|row| ((new[row] >> x) as Room & TOP) << (row * BLOCK)).sum(),
                );
                if std::mem::replace(&mut self.rooms[y][x / BLOCK], room) & room == 0 {
                    (field.pressure[y][x / BLOCK], field.warmth[y][x / BLOCK]) = (0.0, 0.0);
                    self.fresh[y] |= u16::from(room != 0) << (x / BLOCK);
                }
            }
        }
        self.open = *open;
    }

    #[inline(always)]
    pub fn is_open(&self, pos: CellPos) -> bool {
        let (x, y) = pos.local();
        self.open[y] >> x & 1 == 1
    }

    #[inline(always)]
    pub fn is_in_room(&self, (x, y): (usize, usize)) -> bool {
        self.rooms[y / BLOCK][x / BLOCK] >> (y % BLOCK * BLOCK + x % BLOCK) & 1 == 1
    }
}

fn largest_room(mut open: Room) -> Room {
    if open == Room::MAX {
        return open;
    }
    let mut largest: Room = 0;
    while open.count_ones() > largest.count_ones() {
        let (mut room, mut last) = (open & open.wrapping_neg(), 0);
        while room != std::mem::replace(&mut last, room) {
            room |= (room << 1 & !LEFT | (room & !LEFT) >> 1 | room << BLOCK | room >> BLOCK) & open;
        }
        open &= !room;
        largest = if room.count_ones() > largest.count_ones() { room } else { largest };
    }
    largest
}

/// How many of the four cells along the face between two blocks side by side are open to both.
#[inline(always)]
pub(super) fn gap_across(left: Room, right: Room) -> u16 {
    (left >> 3 & right & LEFT).wrapping_mul(LEFT) >> 12
}

/// Likewise for one block above another.
#[inline(always)]
pub(super) fn gap_down(upper: Room, lower: Room) -> u16 {
    let cells = upper >> 12 & lower;
    (cells & 1) + (cells >> 1 & 1) + (cells >> 2 & 1) + (cells >> 3)
}
