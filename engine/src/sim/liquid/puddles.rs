//! Puddles too small for a wave are left to the cell rules. Rubble holds thousands, and each would be a body.

use crate::{
    base::{bits::spread, lanes::Lanes, simd::Simd},
    grid::{
        cells::Cells,
        planes::{ID, STATE},
        state::State,
    },
    materials::tables::Tables,
    sim::tuning::{PUDDLE_DEPTH, PUDDLE_WIDTH},
};

/// For each row, the liquid that lies still on solids, and is joined to none that is wide, deep or at the chunk's edge.
#[inline(always)]
pub(super) fn find<S: Simd>(simd: S, cells: &Cells, tables: &Tables) -> [u64; 64] {
    let (mut liquid, mut large) = ([0; 64], [0; 64]);
    let mut firm = 0;
    for (y, row) in cells.planes.0.iter().enumerate().rev() {
        let ids = Lanes::load(simd, &row[ID]);
        liquid[y] = ids.within(tables.first_liquid, tables.first_powder).bits();
        large[y] = liquid[y] & (!firm | State(Lanes::load(simd, &row[STATE])).is_falling().bits());
        firm = liquid[y] | ids.at_least(tables.first_solid).bits();
    }
    grow(&liquid, &mut large);
    std::array::from_fn(|y| liquid[y] & !large[y])
}

/// Adds to `large` all `liquid` that is large in itself, and all that is joined to any.
#[inline(never)]
fn grow(liquid: &[u64; 64], large: &mut [u64; 64]) {
    for (y, &row) in liquid.iter().enumerate() {
        let wide = (1..=PUDDLE_WIDTH).fold(row, |wide, step| wide & row >> step);
        let deep =
            liquid.get(y..=y + PUDDLE_DEPTH).map_or(0, |rows| rows.iter().fold(row, |deep, row| deep & row));
        let edge = if y == 0 { u64::MAX } else { 1 | 1 << 63 };
        large[y] |= wide | deep | row & edge;
    }
    let mut growing = true;
    while std::mem::take(&mut growing) {
        for y in (0..64).chain((0..63).rev()) {
            let beside = large[y] | large[y.max(1) - 1] | large[(y + 1).min(63)];
            let grown = if large[y] == liquid[y] { continue } else { spread(beside, liquid[y]) };
            growing |= std::mem::replace(&mut large[y], grown) != grown;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_is_joined_to_nothing_large_is_a_puddle() {
        let (mut liquid, mut large) = ([0; 64], [0; 64]);
        // A hook on a wide row, a deep shaft, a drop at the edge, and a puddle that touches the hook at a corner.
        liquid[10..13].copy_from_slice(&[0b1110, 0b1010, 0b111_1000]);
        liquid[30..38].fill(1 << 20);
        liquid[50] = 1 << 63;
        let expected = liquid;
        liquid[9] = 0b111_0000;
        super::grow(&liquid, &mut large);
        assert_eq!(large, expected);
    }
}
