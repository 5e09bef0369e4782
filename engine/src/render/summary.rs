//! What a chunk means for the picture around it, in blocks of 8×8 cells: what it gives off and what it lets through.

use super::{
    backdrop::{Backdrop, Wall},
    haze::Gas,
    palette::Palette,
    row::{Pixel, scaled},
};
use crate::{
    base::{geometry::CellPos, lanes::Lanes, simd::Simd},
    grid::{
        cells::Cells,
        planes::{HEAT, ID, Optional},
    },
    materials::tables::{AMBIENT, DEGREE, Tables},
};

/// The light of lamps in blue, green and red, and then daylight.
pub(super) type Blocks = [[Pixel; 8]; 8];

/// What light loses in a block: of air; more for each line of cells in it that is shut; and for each that is liquid,
/// or in daylight each four.
/// Daylight goes some way into the ground, and a lamp's is stopped by a thin wall.
const LAMP_LOSS: [u8; 3] = [11, 30, 1];
const DAY_LOSS: [u8; 3] = [9, 5, 1];
/// Daylight loses this much more sideways, so that it goes down shafts.
const SIDEWAYS_LOSS: u8 = 12;
/// Matter from 600 °C up gives this light.
const RED_HEAT: u32 = 0xff_50_10;
/// From this depth a cave has the light of its region.
const OWN_LIGHT: i32 = 80;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Optics {
    pub light: Blocks,
    /// What light loses on leaving each block across, and up or down.
    pub across: Blocks,
    pub upright: Blocks,
}

impl Optics {
    /// Adds a lamp that may be a little outside the chunk. Each block near it gets its own share, so that it moves smoothly.
    pub fn light_up(&mut self, origin: CellPos, (at, colour): (CellPos, u32)) {
        for (index, light) in self.light.as_flattened_mut().iter_mut().enumerate() {
            let middle = origin.offset(index as i32 % 8 * 8 + 4, index as i32 / 8 * 8 + 4);
            if middle.distance_squared(at) < 64 {
                let loss = (middle.distance_squared(at).isqrt() * i64::from(LAMP_LOSS[0]) / 8) as u8;
                (0..3).for_each(|channel| {
                    light[channel] = light[channel].max(colour.to_le_bytes()[channel].saturating_sub(loss))
                });
            }
        }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Edges {
    pub gas: Gas,
    /// The cells of the bottom row, the left column and the right one that are air or gas.
    pub open: [u64; 3],
}

impl Edges {
    /// All that matters to the chunks around.
    pub fn rim(&self) -> impl PartialEq + use<> {
        (self.open, self.gas.rim())
    }
}

pub(super) struct Summary {
    pub optics: Optics,
    pub edges: Edges,
}

/// The set bits in each byte.
#[inline(always)]
fn counts(lanes: u64) -> u64 {
    let pairs = lanes.wrapping_sub(lanes >> 1 & 0x5555_5555_5555_5555);
    let fours = (pairs & 0x3333_3333_3333_3333).wrapping_add(pairs >> 2 & 0x3333_3333_3333_3333);
    fours.wrapping_add(fours >> 4) & 0x0f0f_0f0f_0f0f_0f0f
}

/// 1 in each byte that is not 0.
#[inline(always)]
fn any(lanes: u64) -> u64 {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    ((lanes & LOW).wrapping_add(LOW) | lanes) >> 7 & 0x0101_0101_0101_0101
}

#[inline(always)]
fn loss(shut: u8, wet: u8, sideways: u8) -> Pixel {
    let lamp = (LAMP_LOSS[0] + LAMP_LOSS[2] * wet)
        .saturating_add((u32::from(LAMP_LOSS[1]) * u32::from(shut * shut) / 8) as u8);
    [lamp, lamp, lamp, DAY_LOSS[0] + DAY_LOSS[1] * shut + DAY_LOSS[2] * wet / 4 + sideways]
}

impl Summary {
    /// What stands for a chunk that has not been looked at.
    pub const ROCK: Self = Self {
        optics: Optics { light: [[[0; 4]; 8]; 8], across: [[[255; 4]; 8]; 8], upright: [[[255; 4]; 8]; 8] },
        edges: Edges { gas: Gas::NONE, open: [0; 3] },
    };

    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        cells: &Cells,
        origin: CellPos,
        (backdrop, wall): (&Backdrop, Option<&Wall>),
        tables: &Tables,
        palette: &Palette,
    ) -> Self {
        let Self { mut optics, .. } = Self::ROCK;
        let mut open = [0; 3];
        for (y, rows) in cells.planes.0.as_chunks::<8>().0.iter().enumerate() {
            let (mut columns, mut lines, mut liquid, mut airy) = (0, 0u64, 0u64, 0);
            for (row, bit) in rows.iter().zip(8 * y..) {
                let ids = Lanes::load(simd, &row[ID]);
                let shut =
                    (ids.at_least(tables.first_powder) & !ids.among(cells.present & palette.glassy)).bits();
                let own = ids.under(tables.first_liquid).bits();
                (columns, lines, airy) = (columns | shut, lines.wrapping_add(any(shut)), airy | own);
                liquid = liquid.wrapping_add(counts(!(shut | own)));
                open = [own, open[1] | (own & 1) << bit, open[2] | (own >> 63) << bit];
            }
            let [columns, lines, liquid, airy] = [counts(columns), lines, liquid, airy].map(u64::to_le_bytes);
            for x in 0..8 {
                optics.across[y][x] = loss(lines[x], liquid[x] / 8, SIDEWAYS_LOSS);
                optics.upright[y][x] = loss(columns[x], liquid[x] / 8, 0);
                let (column, row) = (8 * x + 4, origin.y + 8 * y as i32);
                optics.light[y][x] = match wall {
                    _ if airy[x] != 0 && backdrop.is_sky(column, row) => [0, 0, 0, 255],
                    Some(wall) if airy[x] | liquid[x] != 0 && backdrop.depth(column, row) > OWN_LIGHT => {
                        wall.light(column, row).to_le_bytes()
                    }
                    _ => [0; 4],
                };
            }
            for id in (cells.present & tables.sets.glowing).iter() {
                let mut count = 0u64;
                for row in rows {
                    count = count.wrapping_add(counts(Lanes::load(simd, &row[ID]).is(id).bits()));
                }
                shine(&mut optics.light[y], count, tables[id].shades[8], tables[id].glow);
            }
            if cells.optional.has(Optional::Heat) {
                let (mut count, red) = (0u64, ((i32::from(AMBIENT) + 580 * DEGREE) >> 8) as u8);
                for y in y * 8..y * 8 + 8 {
                    count = count.wrapping_add(counts(
                        Lanes::load(simd, cells.optional.line(HEAT + 1, y)).at_least(red).bits(),
                    ));
                }
                shine(&mut optics.light[y], count, RED_HEAT, 80);
            }
        }
        Self { optics, edges: Edges { gas: Gas::new(simd, cells, tables, palette), open } }
    }
}

/// One cell already gives much of a full block's light.
#[inline(always)]
fn shine(lights: &mut [Pixel; 8], counts: u64, colour: u32, glow: u8) {
    if counts == 0 {
        return;
    }
    let (full, dimmer) = (110 + scaled(glow, 145), colour.to_le_bytes().map(|channel| scaled(!channel, 150)));
    for (light, count) in lights.iter_mut().zip(counts.to_le_bytes()) {
        let level = if count == 0 { 0 } else { scaled(full, 127 + 8 * count.min(16)) };
        (0..3).for_each(|channel| light[channel] = light[channel].max(level.saturating_sub(dimmer[channel])));
    }
}
