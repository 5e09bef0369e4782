//! Gas is drawn as haze, by how thick it is in each block of 4×4 cells, so that scattered cells read as one volume.
//!
//! A corner beside a solid has only as much as the thinnest block around it, so next to none shows through a wall.

use super::{
    palette::Palette,
    row::{Field, Pixel},
};
use crate::{
    base::{lanes::Lanes, simd::Simd},
    grid::{cells::Cells, planes::ID},
    materials::tables::Tables,
};

const SIDE: usize = 16;

/// What a chunk means for the haze in and around it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Gas {
    tints: Option<Box<[[Pixel; SIDE]; SIDE]>>,
    /// How many cells of each block are solid.
    solid: [[u8; SIDE]; SIDE],
}

/// The set bits in each block of four rows.
#[inline(always)]
fn counts(rows: [u64; 4]) -> [u8; SIDE] {
    const LOW: u64 = 0x0f0f_0f0f_0f0f_0f0f;
    let (mut even, mut odd) = (0u64, 0u64);
    for row in rows {
        let pairs = row.wrapping_sub(row >> 1 & 0x5555_5555_5555_5555);
        let fours = (pairs & 0x3333_3333_3333_3333).wrapping_add(pairs >> 2 & 0x3333_3333_3333_3333);
        (even, odd) = (even.wrapping_add(fours & LOW), odd.wrapping_add(fours >> 4 & LOW));
    }
    let halves = [even.to_le_bytes(), odd.to_le_bytes()];
    std::array::from_fn(|x| halves[x % 2][x / 2])
}

impl Gas {
    pub const NONE: Self = Self { tints: None, solid: [[0; SIDE]; SIDE] };

    #[inline(always)]
    pub fn new<S: Simd>(simd: S, cells: &Cells, tables: &Tables, palette: &Palette) -> Self {
        let mut gas = Self::NONE;
        for (y, rows) in cells.planes.0.as_chunks::<4>().0.iter().enumerate() {
            let mut lanes = [0; 4];
            for (lanes, row) in lanes.iter_mut().zip(rows) {
                *lanes = Lanes::load(simd, &row[ID]).at_least(tables.first_solid).bits();
            }
            gas.solid[y] = counts(lanes);
            for id in (cells.present & tables.sets.gases).iter() {
                for (lanes, row) in lanes.iter_mut().zip(rows) {
                    *lanes = Lanes::load(simd, &row[ID]).is(id).bits();
                }
                if lanes != [0; 4] {
                    gas.add(y, counts(lanes), &palette.hazes[usize::from(id)]);
                }
            }
        }
        gas
    }

    /// The blocks along its four sides.
    pub fn rim(&self) -> [[(Pixel, u8); 4]; SIDE] {
        let block = |(x, y): (usize, usize)| {
            (self.tints.as_ref().map_or([0; 4], |tints| tints[y][x]), self.solid[y][x])
        };
        std::array::from_fn(|at| [(at, 0), (at, SIDE - 1), (0, at), (SIDE - 1, at)].map(block))
    }

    #[inline(always)]
    fn add(&mut self, y: usize, counts: [u8; SIDE], hazes: &[Pixel; 17]) {
        /// Sixteen times sixteen over the cells of a block that are not solid.
        const ROOM: [usize; 17] = [16, 18, 19, 20, 22, 24, 26, 29, 32, 37, 43, 52, 64, 86, 128, 256, 0];
        let more: [Pixel; SIDE] = std::array::from_fn(|x| {
            hazes[(usize::from(counts[x]) * ROOM[usize::from(self.solid[y][x]).min(16)] / 16).min(16)]
        });
        let tints = &mut self.tints.get_or_insert_default()[y];
        for (tint, more) in tints.as_flattened_mut().iter_mut().zip(more.as_flattened()) {
            *tint = tint.saturating_add(*more);
        }
    }
}

/// Sets a field to the haze over the middle one of nine chunks, if there is any.
#[inline(always)]
pub(super) fn lay(around: [&Gas; 9], field: &mut Field<{ SIDE + 1 }>) {
    const WIDE: usize = 24;
    if around.iter().all(|gas| gas.tints.is_none()) {
        return;
    }
    // With the ring of blocks around the chunk. A mask has all ones in a block that has some solid, or nothing else.
    let [mut tints, mut walled, mut full] = [[[[0; 4]; WIDE]; SIDE + 2]; 3];
    for y in 0..SIDE + 2 {
        let (gases, row, mut solid) =
            (&around[y.div_ceil(SIDE) * 3..][..3], (y + SIDE - 1) % SIDE, [0; WIDE]);
        for (gas, (from, to, count)) in gases.iter().zip([(SIDE - 1, 0, 1), (0, 1, SIDE), (0, SIDE + 1, 1)]) {
            solid[to..][..count].copy_from_slice(&gas.solid[row][from..][..count]);
            if let Some(own) = &gas.tints {
                tints[y][to..][..count].copy_from_slice(&own[row][from..][..count]);
            }
        }
        for x in 0..WIDE {
            walled[y][x] = u32::from(solid[x] > 0).wrapping_neg().to_le_bytes();
            full[y][x] = u32::from(solid[x] == 16).wrapping_neg().to_le_bytes();
        }
    }
    let mut corners = [[[0; 4]; SIDE + 1]; SIDE + 1];
    for (y, corners) in corners.iter_mut().enumerate() {
        for (at, corner) in corners.as_flattened_mut().iter_mut().enumerate() {
            let four = |rows: &[[Pixel; WIDE]; SIDE + 2]| {
                let (upper, lower) = (rows[y].as_flattened(), rows[y + 1].as_flattened());
                [upper[at], upper[at + 4], lower[at], lower[at + 4]]
            };
            let ([a, b, c, d], [e, f, g, h], [i, j, k, l]) = (four(&tints), four(&full), four(&walled));
            let mean = (u16::from(a).wrapping_add(b.into()).wrapping_add(c.into()).wrapping_add(d.into())
                >> 2) as u8;
            let (least, is_walled) =
                ((a | e).min(b | f).min(c | g).min(d | h) & !(e & f & g & h), i | j | k | l);
            *corner = least & is_walled | mean & !is_walled;
        }
    }
    field.set(&corners);
}
