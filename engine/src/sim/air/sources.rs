//! What gas does to the air while it is hot or cold: it presses, it warms or chills the air, and that stirs.
//!
//! A cell of gas is one cell however hot it is. So what would have been its swelling goes into the air for as long as
//! it is there. In the open that is a breath outwards, and in a vessel it adds up.

use super::{
    field::{BLOCK, SIDE},
    tile::Tile,
};
use crate::{
    base::{
        chance::{Dice, Purpose},
        geometry::CellPos,
        lanes::{Lanes, Mask},
        simd::Simd,
    },
    grid::{
        cells::Cells,
        planes::{HEAT, ID, Optional},
    },
    materials::tables::Tables,
    sim::{
        tick::Tick,
        tuning::air::{AIR_WARMING, FULL_WARMTH, MILD, MOST_SWELLING, STIR_TICKS, STIRRING, SWELLING},
    },
};

/// The blocks between two points at which the stirring is rolled.
const EDDY: usize = 4;

/// For each row, the gas that is not mild. `None` if there is none.
#[inline(always)]
pub(super) fn find<S: Simd>(simd: S, cells: &Cells, tables: &Tables) -> Option<[u64; 64]> {
    let mut found = [0; 64];
    for (y, found) in found.iter_mut().enumerate() {
        let heat = Lanes::load(simd, cells.optional.line(HEAT + 1, y));
        let gas = Lanes::load(simd, &cells.planes.0[y][ID]).under(tables.first_liquid);
        *found = (gas & !heat.is(0) & !heat.within(*MILD.start(), *MILD.end() + 1)).bits();
    }
    (found != [0; 64]).then_some(found)
}

pub(super) fn may_be_in(cells: &Cells, tables: &Tables) -> bool {
    cells.optional.has(Optional::Heat) && (cells.present & tables.sets.gases).any()
}

#[inline(always)]
pub(super) fn swell<S: Simd>(simd: S, tile: &mut Tile, found: &[u64; 64], cells: &Cells, tables: &Tables) {
    const SHARE: f32 = 1.0 / (BLOCK * BLOCK) as f32 / FULL_WARMTH;
    const MOST: u8 = (MOST_SWELLING * FULL_WARMTH) as u8;
    for (band, found) in found.as_chunks::<BLOCK>().0.iter().enumerate().filter(|it| *it.1 != [0; BLOCK]) {
        let inside: [u64; BLOCK] =
            std::array::from_fn(|row| found[row] & tile.walls.room_cells(band * BLOCK + row));
        for id in (cells.present & tables.sets.gases).iter() {
            // For each block, how far its cells are over and under what is mild.
            let (mut sums, mut any) = ([[0u32; SIDE]; 2], false);
            for (y, inside) in (band * BLOCK..).zip(inside) {
                let lanes = Lanes::load(simd, &cells.planes.0[y][ID]).is(id) & Mask::of(simd, inside);
                if !lanes.any() {
                    continue;
                }
                any = true;
                let heat = Lanes::load(simd, cells.optional.line(HEAT + 1, y));
                for (sums, excess) in sums
                    .iter_mut()
                    .zip([heat.minus(heat.all(*MILD.end())), heat.all(*MILD.start()).minus(heat)])
                {
                    let mut line = [0; 64];
                    excess.least(heat.all(MOST)).only(lanes).store(&mut line);
                    for (sum, &block) in sums.iter_mut().zip(line.as_chunks::<BLOCK>().0) {
                        let block = u32::from_le_bytes(block);
                        let pairs = (block & 0x00ff_00ff) + (block >> 8 & 0x00ff_00ff);
                        *sum += (pairs & 0xffff) + (pairs >> 16);
                    }
                }
            }
            if !any {
                continue;
            }
            for (x, (&over, &under)) in sums[0].iter().zip(&sums[1]).enumerate() {
                let (over, under) = (over as i32, under as i32);
                tile.field.pressure[band][x] +=
                    SHARE * SWELLING * tables[id].expansion * (over + under) as f32;
                tile.field.warmth[band][x] += SHARE * AIR_WARMING * (over - under) as f32;
            }
        }
    }
}

/// Blocks are too coarse for a plume to break into eddies by itself, so warm air is pushed round some by chance.
pub(super) fn stir(tile: &mut Tile, tick: Tick) {
    if tile.field.warmth == [[0.0; SIDE]; SIDE] {
        return;
    }
    let (dice, origin) = (Dice::new(tick.seed, tick.number / STIR_TICKS, Purpose::Air), tile.pos.origin());
    let corner = |x: usize, y: usize| {
        let pos: CellPos = origin.offset((x * EDDY * BLOCK) as i32, (y * EDDY * BLOCK) as i32);
        (f32::from(dice.roll(pos) as u8) - 127.5) * (STIRRING / 128.0)
    };
    let corners: [[f32; SIDE / EDDY + 1]; SIDE / EDDY + 1] =
        std::array::from_fn(|y| std::array::from_fn(|x| corner(x, y)));
    let between = |a: f32, b: f32, block: usize| a + (b - a) * ((block % EDDY) as f32 / EDDY as f32);
    for y in 0..SIDE {
        let (upper, lower) = (&corners[y / EDDY], &corners[y / EDDY + 1]);
        for x in 0..SIDE {
            let (left, right, strength) = (x / EDDY, x / EDDY + 1, tile.field.warmth[y][x].abs().min(1.0));
            tile.field.across[y][x] +=
                strength * between(lower[left] - upper[left], lower[right] - upper[right], x);
            tile.field.down[y][x] -=
                strength * between(upper[right] - upper[left], lower[right] - lower[left], y);
        }
    }
}
