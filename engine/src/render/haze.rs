//! Thin gas tints the air around it, so that scattered cells of smoke read as one cloud.
//!
//! It is worked out on blocks of 4×4 cells. A block that has a solid in it has none at any corner, so no haze shows
//! through a wall.

use crate::{
    base::{lanes::Lanes, simd::Simd},
    grid::{cells::Cells, planes::ID},
    materials::tables::Tables,
};

const SIDE: usize = 16;
/// The opacity of a block that is half full, over that of the gas, in 256ths.
const THICKEST: u32 = 210;
/// The shade that stands for all of a gas.
const SHADE: usize = 7;

/// Opacity and then red, green and blue times that, in 16 bits each so that they can be summed and scaled as one.
type Tint = u64;

const BYTES: Tint = 0x00ff_00ff_00ff_00ff;

/// What a chunk means for the haze in and around it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Gas {
    tints: Option<Box<[[Tint; SIDE]; SIDE]>>,
    /// For each row of blocks, the columns that have a solid.
    solid: [u64; SIDE],
}

impl Gas {
    pub const NONE: Self = Self { tints: None, solid: [0; SIDE] };

    #[inline(always)]
    pub fn new<S: Simd>(simd: S, cells: &Cells, tables: &Tables) -> Self {
        const FIRST: u64 = 0x1111_1111_1111_1111;
        let mut gas = Self::NONE;
        for (y, rows) in cells.planes.0.as_chunks::<4>().0.iter().enumerate() {
            let mut solid = 0;
            for row in rows {
                solid |= Lanes::load(simd, &row[ID]).at_least(tables.first_solid).bits();
            }
            gas.solid[y] = (solid | solid >> 1 | solid >> 2 | solid >> 3) & FIRST;
            for id in (cells.present & tables.sets.gases).iter() {
                let mut lanes = [0; 4];
                for (lanes, row) in lanes.iter_mut().zip(rows) {
                    *lanes = Lanes::load(simd, &row[ID]).is(id).bits();
                }
                if lanes != [0; 4] {
                    gas.add(y, lanes, tables[id].shades[SHADE], tables[id].opacity);
                }
            }
        }
        gas
    }

    /// Where a gas is thick its own cells show it, so the haze is most where it fills half.
    fn add(&mut self, y: usize, lanes: [u64; 4], colour: u32, opacity: u8) {
        let (tints, colour) = (self.tints.get_or_insert_default(), 0xff << 48 | widened(colour));
        for (x, tint) in tints[y].iter_mut().enumerate() {
            let count =
                (0..4).map(|row| (lanes[row] >> (4 * x) & 0xf) << (4 * row)).sum::<u64>().count_ones();
            let share = count * (16 - count) * THICKEST * u32::from(opacity) / (64 * 256);
            *tint += (colour * u64::from(share).min(255 - (*tint >> 48))) >> 8 & BYTES;
        }
    }
}

#[inline(always)]
fn widened(colour: u32) -> Tint {
    u64::from(colour & 0xff_00_00) << 16 | u64::from(colour & 0xff_00) << 8 | u64::from(colour & 0xff)
}

/// The tint at each corner of a chunk's blocks.
pub(super) struct Haze([[Tint; SIDE + 1]; SIDE + 1]);

impl Haze {
    pub fn new(around: [&Gas; 9]) -> Option<Self> {
        around.iter().find(|gas| gas.tints.is_some())?;
        // From the ring of blocks around the chunk.
        let block = |x: usize, y: usize| {
            let (gas, x, y) = (
                around[y.div_ceil(SIDE) * 3 + x.div_ceil(SIDE)],
                (x + SIDE - 1) % SIDE,
                (y + SIDE - 1) % SIDE,
            );
            (gas.solid[y] >> (4 * x) & 1 == 0).then(|| gas.tints.as_ref().map_or(0, |tints| tints[y][x]))
        };
        let blocks: [[_; SIDE + 2]; SIDE + 2] = std::array::from_fn(|y| std::array::from_fn(|x| block(x, y)));
        let corner = |x: usize, y: usize| {
            Some((blocks[y][x]? + blocks[y][x + 1]? + blocks[y + 1][x]? + blocks[y + 1][x + 1]?) >> 2 & BYTES)
        };
        Some(Self(std::array::from_fn(|y| std::array::from_fn(|x| corner(x, y).unwrap_or(0)))))
    }

    /// Lays it over one row of the backdrop.
    pub fn cover(&self, y: usize, pixels: &mut [u32; 64]) {
        let between = |a: Tint, b: Tint, cell: usize| {
            (a * (7 - 2 * cell as u64) + b * (1 + 2 * cell as u64)) >> 3 & BYTES
        };
        let edges: [Tint; SIDE + 1] =
            std::array::from_fn(|x| between(self.0[y / 4][x], self.0[y / 4 + 1][x], y % 4));
        for (pixels, edges) in
            pixels.as_chunks_mut::<4>().0.iter_mut().zip(edges.windows(2)).filter(|it| it.1 != [0; 2])
        {
            for (x, pixel) in pixels.iter_mut().enumerate() {
                let tint = between(edges[0], edges[1], x);
                let sum = tint + ((widened(*pixel) * (255 - (tint >> 48))) >> 8 & BYTES);
                *pixel = (sum >> 16 & 0xff_00_00 | sum >> 8 & 0xff_00 | sum & 0xff) as u32;
            }
        }
    }
}
