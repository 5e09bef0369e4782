//! What shows behind the cells: a sky with far hills and stars, and the wall of the caves.

use super::{blend::blend, texture::pattern};
use crate::{
    base::{bits::bits, chance::mix, geometry::CellPos},
    materials::tables::Texture,
    terrain::Land,
};

/// The wall behind a hole is earth this far down, and then rock, which gets darker with depth. It is always lighter
/// than coal.
const EARTH_DEPTH: i32 = 16;
const EARTH_WALL: u32 = 0x44_36_30;
const ROCK_WALL: u32 = 0x48_46_58;
const DEEP_WALL: u32 = 0x46_36_48;

/// For one column of chunks, the row at which each layer starts.
pub(super) struct Backdrop {
    far: [i32; 64],
    near: [i32; 64],
    cave: [i32; 64],
    highest_cave: i32,
    /// The height of a box.
    boxed: Option<i32>,
}

/// A ridge line from 0 to about `height`.
fn ridge(x: i32, salt: u64, height: i32) -> i32 {
    let octave = |shift: u32| {
        let peak = |at: i32| (mix((at as u64) << 8 ^ salt << 4 ^ u64::from(shift)) & 0xff) as i32;
        let (left, right, along) = (peak(x >> shift), peak((x >> shift) + 1), x & ((1 << shift) - 1));
        ((left << shift) + (right - left) * along) * height / (256 * 384)
    };
    octave(8) + octave(6) + octave(4)
}

impl Backdrop {
    pub fn new(land: &Land, left: i32, stride: usize) -> Self {
        let columns = |row: &dyn Fn(i32) -> i32| std::array::from_fn(|x| row(left.saturating_add(x as i32)));
        let Some(generator) = &land.generator else {
            let never = [i32::MAX; 64];
            return Self {
                far: never,
                near: never,
                cave: never,
                highest_cave: i32::MAX,
                boxed: Some(land.bounds.height() as i32),
            };
        };
        let mut cave = [0; 64];
        for (index, cave) in cave.chunks_mut(stride).enumerate() {
            cave.fill(generator.horizon(land.seed, left.saturating_add((index * stride) as i32)));
        }
        Self {
            far: columns(&|x| -10 - ridge(x, 1, 190)),
            near: columns(&|x| 30 - ridge(x, 2, 130)),
            cave,
            highest_cave: cave.into_iter().min().unwrap_or(0),
            boxed: None,
        }
    }

    pub fn is_sky(&self, x: usize, y: i32) -> bool {
        y < self.cave[x]
    }

    /// How far below the sky a cell is.
    pub fn depth(&self, x: usize, y: i32) -> i32 {
        y.saturating_sub(self.cave[x]).max(0)
    }

    #[inline(always)]
    pub fn row(&self, start: CellPos) -> [u32; 64] {
        let y = start.y;
        let share = |from: i32, to: i32| (y.clamp(from, to) - from) as u32 * 256 / (to - from) as u32;
        if let Some(height) = self.boxed {
            return [blend(0x18_20_36, 0x36_40_58, share(0, height)); 64];
        }
        let sky = blend(blend(0x05_07_18, 0x4a_86_d4, share(-3000, -500)), 0xa8_d0_f0, share(-500, 60));
        let (far, near) = (blend(sky, 0x7c_9c_c4, 70), blend(sky, 0x5c_84_a4, 120));
        let (rock, relief) = (
            blend(ROCK_WALL, DEEP_WALL, share(0, 1400)),
            &pattern(Texture::Strata).darker[(y >> 1 & 63) as usize],
        );
        let mut row = [0; 64];
        for (x, pixel) in row.iter_mut().enumerate() {
            let hills = if y >= self.near[x] {
                near
            } else if y >= self.far[x] {
                far
            } else {
                sky
            };
            *pixel = hills;
        }
        if y >= self.highest_cave {
            for (x, pixel) in row.iter_mut().enumerate() {
                let depth = y.wrapping_sub(self.cave[x]);
                let wall = blend(
                    EARTH_WALL,
                    rock,
                    (depth.clamp(EARTH_DEPTH, EARTH_DEPTH + 64) as u32).wrapping_sub(EARTH_DEPTH as u32) << 2,
                );
                *pixel = if depth >= 0 {
                    wall.wrapping_sub(u32::from(relief[x] / 4).wrapping_mul(0x01_01_01))
                } else {
                    *pixel
                };
            }
        }
        let roll = mix((start.x as u64) << 32 ^ y as u32 as u64);
        for x in
            bits(u64::from(y < -1200 && roll & 15 == 0) << (roll >> 8 & 63)).filter(|&x| y < self.cave[x])
        {
            row[x] = blend(sky, 0xff_ff_ff, (256 - share(-2800, -1200)) * (roll >> 16 & 0xff) as u32 / 256);
        }
        row
    }
}
