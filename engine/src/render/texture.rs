//! The patterns of solids. Each repeats with the chunks, and says how much darker and lighter each cell is.

use std::sync::LazyLock;

use crate::{
    base::{chance::mix, lanes::Line},
    materials::tables::Texture,
};

pub(super) struct Pattern {
    pub darker: [Line; 64],
    pub lighter: [Line; 64],
}

pub(super) fn pattern(texture: Texture) -> &'static Pattern {
    static PATTERNS: LazyLock<[Pattern; 5]> =
        LazyLock::new(|| [grain, courses, strata, glints, plates].map(Pattern::of));
    &PATTERNS[texture as usize]
}

impl Pattern {
    fn of(relief: fn(i32, i32) -> i32) -> Self {
        let plane = |sign: i32| {
            std::array::from_fn(|y| std::array::from_fn(|x| (sign * relief(x as i32, y as i32)).max(0) as u8))
        };
        Self { darker: plane(-1), lighter: plane(1) }
    }
}

/// From 0 to 255.
fn chance(a: i32, b: i32) -> i32 {
    (mix((a as u64) << 32 ^ (b as u64).wrapping_add(0x9e37)) >> 20 & 0xff) as i32
}

/// Smooth chance along a line, which repeats every 64 cells.
fn wave(at: i32, length: i32, line: i32) -> i32 {
    let [a, b] = [0, 1].map(|step| chance((at / length + step) % (64 / length), line));
    a + (b - a) * (at % length) / length
}

fn grain(x: i32, y: i32) -> i32 {
    let fibre = (x + wave(y, 32, 1) / 90) % 64;
    let streak = wave(y, 16, fibre + 2);
    if fibre % 3 == 0 { -25 - streak / 5 } else { streak / 24 }
}

fn courses(x: i32, y: i32) -> i32 {
    let along = (x + y / 4 % 2 * 4) % 64;
    if y % 4 == 3 || along % 8 == 7 { 44 } else { -chance(along / 8, y / 4) / 6 }
}

fn strata(x: i32, y: i32) -> i32 {
    let bed = (y + wave(x, 16, 1) / 70) % 64;
    let is_seam = chance(bed, 2) < 60 && wave(x, 8, bed + 3) > 90;
    if is_seam { -38 } else { (wave(bed, 4, 3) - 150) / 14 }
}

fn glints(x: i32, y: i32) -> i32 {
    if chance(x, y) < 20 { 30 + chance(y, x) / 5 } else { 0 }
}

fn plates(x: i32, y: i32) -> i32 {
    match ((x + y / 16 % 2 * 16) % 32, y % 16) {
        (31, _) | (_, 15) => -32,
        (2 | 28, 2 | 12) => 26,
        (_, 0) => 10,
        _ => 0,
    }
}
