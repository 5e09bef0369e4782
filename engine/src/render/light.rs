//! Light, worked out on blocks of 8×8 cells: how buried each is, how deep under liquid, and what glows near.

use super::haze::Gas;
use crate::{
    base::{
        lanes::{Lanes, Line},
        simd::Simd,
    },
    grid::{
        cells::Cells,
        planes::{HEAT, ID, Optional},
    },
    materials::tables::{AMBIENT, DEGREE, Tables},
};

/// What a chunk means for the light around it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Summary {
    /// Cells of each block that are air, gas or liquid.
    clear: [[u8; 8]; 8],
    liquid: [[u8; 8]; 8],
    /// Red, green and blue.
    glow: Option<[[[u8; 8]; 8]; 3]>,
    /// The cells of the bottom row that are air or gas.
    pub open_floor: u64,
    pub gas: Gas,
}

/// The set bits in each byte.
#[inline(always)]
fn counts(lanes: u64) -> u64 {
    let pairs = lanes - (lanes >> 1 & 0x5555_5555_5555_5555);
    let fours = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
    (fours + (fours >> 4)) & 0x0f0f_0f0f_0f0f_0f0f
}

impl Summary {
    pub const ROCK: Self =
        Self { clear: [[0; 8]; 8], liquid: [[0; 8]; 8], glow: None, open_floor: 0, gas: Gas::NONE };

    #[inline(always)]
    pub fn new<S: Simd>(simd: S, cells: &Cells, tables: &Tables) -> Self {
        let mut summary = Self::ROCK;
        let mut glow = [[[0u8; 8]; 8]; 3];
        for (block, rows) in cells.planes.0.chunks_exact(8).enumerate() {
            let (mut clear, mut liquid) = (0, 0);
            for row in rows {
                let ids = Lanes::load(simd, &row[ID]);
                clear += counts(ids.under(tables.first_powder).bits());
                liquid += counts(ids.within(tables.first_liquid, tables.first_powder).bits());
            }
            (summary.clear[block], summary.liquid[block]) = (clear.to_le_bytes(), liquid.to_le_bytes());
            let mut shine = |count: u64, colour: u32, strength: u8| {
                for (channel, value) in glow.iter_mut().zip(&colour.to_be_bytes()[1..]) {
                    for (glow, count) in channel[block].iter_mut().zip(count.to_le_bytes()) {
                        // A few cells already give much of a full block's light.
                        let light =
                            u32::from(count.min(24)) * u32::from(*value) * u32::from(strength) / (24 * 255);
                        *glow = glow.saturating_add(light as u8);
                    }
                }
            };
            for id in (cells.present & tables.sets.glowing).iter() {
                let mut count = 0;
                for row in rows {
                    count += counts(Lanes::load(simd, &row[ID]).is(id).bits());
                }
                shine(count, tables[id].shades[9], tables[id].glow);
            }
            if cells.optional.has(Optional::Heat) {
                let mut count = 0;
                for y in block * 8..block * 8 + 8 {
                    count += counts(
                        Lanes::load(simd, cells.optional.line(HEAT + 1, y))
                            .at_least(((i32::from(AMBIENT) + 600 * DEGREE) >> 8) as u8)
                            .bits(),
                    );
                }
                shine(count, 0xff_50_10, 70);
            }
        }
        summary.gas = Gas::new(simd, cells, tables);
        summary.glow = (glow != [[[0; 8]; 8]; 3]).then_some(glow);
        summary.open_floor = Lanes::load(simd, &cells.planes.0[63][ID]).under(tables.first_liquid).bits();
        summary
    }
}

/// A value from 0 to 255 at each corner of a chunk's blocks. Each row of nine is padded to a vector.
pub(super) type Corners = [[u16; 16]; 9];

pub(super) struct Light {
    /// The brightness of solids and powders.
    pub ground: Corners,
    /// The brightness of liquids.
    pub liquid: Corners,
    pub glow: Option<[Corners; 3]>,
}

/// The blocks of nine chunks, as one plane.
#[inline(always)]
fn plane(around: &[&Summary; 9], blocks: impl Fn(&Summary) -> Option<&[[u8; 8]; 8]>) -> [[u8; 24]; 24] {
    let mut plane = [[0; 24]; 24];
    for (index, summary) in around.iter().enumerate() {
        for (y, row) in blocks(summary).into_iter().flatten().enumerate() {
            plane[index / 3 * 8 + y][index % 3 * 8..][..8].copy_from_slice(row);
        }
    }
    plane
}

/// The mean around each corner of the middle chunk, times 64. Rows are weighed from eight above the corner.
#[inline(always)]
fn blurred(plane: &[[u8; 24]; 24], rows: &[u16; 12]) -> Corners {
    const COLUMNS: [u16; 8] = [1, 3, 5, 7, 7, 5, 3, 1];
    let mut columns = [[0u16; 24]; 9];
    for (y, sums) in columns.iter_mut().enumerate() {
        for (row, weight) in plane[y..].iter().zip(rows) {
            for x in 0..16 {
                sums[x] += u16::from(row[x + 4]) * weight;
            }
        }
    }
    let mut corners = [[0; 16]; 9];
    for (corners, sums) in corners.iter_mut().zip(std::hint::black_box(&columns)) {
        for (at, weight) in COLUMNS.into_iter().enumerate() {
            for x in 0..16 {
                corners[x] += sums[x + at] / 32 * weight;
            }
        }
    }
    corners
}

impl Light {
    #[inline(always)]
    pub fn new(around: &[&Summary; 9]) -> Self {
        // Each set of weights sums to 64.
        const ROUND: [u16; 12] = [0, 0, 0, 0, 2, 6, 10, 14, 14, 10, 6, 2];
        const FROM_ABOVE: [u16; 12] = [2, 3, 4, 5, 6, 8, 10, 12, 8, 4, 2, 0];
        const COLUMN: [u16; 12] = [8, 8, 8, 8, 8, 8, 8, 8, 0, 0, 0, 0];
        let mut ground = blurred(&plane(around, |it| Some(&it.clear)), &FROM_ABOVE);
        let mut liquid = blurred(&plane(around, |it| Some(&it.liquid)), &COLUMN);
        ground.as_flattened_mut().iter_mut().for_each(|light| *light = (150 + *light / 20).min(255));
        liquid.as_flattened_mut().iter_mut().for_each(|light| *light = 255 - *light / 38);
        let mut glow = None;
        if around.iter().any(|summary| summary.glow.is_some()) {
            for (channel, corners) in glow.insert([[[0; 16]; 9]; 3]).iter_mut().enumerate() {
                *corners = blurred(&plane(around, |it| it.glow.as_ref().map(|glow| &glow[channel])), &ROUND);
                corners.as_flattened_mut().iter_mut().for_each(|light| *light = (*light / 90).min(80));
            }
        }
        Self { ground, liquid, glow }
    }
}

/// Corner values blended to every second row of cells.
pub(super) struct Field([Line; 33]);

impl Field {
    #[inline(always)]
    pub fn new(corners: &Corners) -> Self {
        let mut rows = [[0; 64]; 33];
        for (row, corners) in rows.iter_mut().step_by(4).zip(corners) {
            let mut steps = [0; 72];
            steps.chunks_exact_mut(8).zip(corners).for_each(|(block, &corner)| block.fill(corner));
            let steps = std::hint::black_box(&steps);
            for (x, cell) in row.iter_mut().enumerate() {
                *cell = ((steps[x] * (8 - x as u16 % 8) + steps[x + 8] * (x as u16 % 8)) / 8) as u8;
            }
        }
        for gap in [2, 1] {
            for y in (gap..32).step_by(2 * gap) {
                let (upper, lower) = (rows[y - gap], rows[y + gap]);
                for (x, cell) in rows[y].iter_mut().enumerate() {
                    *cell = ((u16::from(upper[x]) + u16::from(lower[x]) + 1) >> 1) as u8;
                }
            }
        }
        Self(rows)
    }

    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, y: usize) -> Lanes<S> {
        Lanes::load(simd, &self.0[y / 2])
    }
}
