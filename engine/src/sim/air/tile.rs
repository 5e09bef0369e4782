//! The air of one chunk.

use super::{
    field::{BLOCK, Field, SIDE},
    walls::Walls,
};
use crate::base::geometry::ChunkPos;

#[derive(Clone)]
pub(crate) struct Tile {
    pub pos: ChunkPos,
    pub field: Field,
    pub walls: Walls,
}

impl Tile {
    pub fn new(pos: ChunkPos) -> Box<Self> {
        Box::new(Self { pos, field: Field::default(), walls: Walls::default() })
    }

    /// For each row of blocks, the columns of cells in which the pressure either way is over `least`.
    pub fn pressed(&self, least: f32) -> [u64; SIDE] {
        lanes(|x, y| self.field.pressure[y][x].abs() > least)
    }

    /// Likewise at least those in which the wind across or down is.
    pub fn windy(&self, least: f32) -> [u64; SIDE] {
        let Field { across, down, .. } = &self.field;
        let faces = lanes(|x, y| across[y][x].abs().max(down[y][x].abs()) > least);
        std::array::from_fn(|y| faces[y] | faces[y] >> BLOCK | faces[(y + 1).min(SIDE - 1)])
    }
}

#[inline(always)]
fn lanes(test: impl Fn(usize, usize) -> bool) -> [u64; SIDE] {
    std::array::from_fn(|y| {
        let blocks: u64 = (0..SIDE).map(|x| u32::from(test(x, y)) << x).sum::<u32>().into();
        let spread = |bits: u64, (shift, mask): (u32, u64)| (bits | bits << shift) & mask;
        let steps = [
            (24, 0xff_0000_00ff),
            (12, 0xf_000f_000f_000f),
            (6, 0x0303_0303_0303_0303),
            (3, 0x1111_1111_1111_1111),
        ];
        steps.into_iter().fold(blocks, spread) * 0xf
    })
}
