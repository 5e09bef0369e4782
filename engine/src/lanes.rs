//! A row of 64 bytes as one vector, whatever the CPU's real width. Comparisons give a bit per lane.
//!
//! Everything here must inline into a function that `dispatch!` compiled for the SIMD level.

use fearless_simd::{Simd, mask8x64, prelude::*, u8x64};

use crate::{grid::cells::Line, materials::tables::IdSet};

#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(u8x64<S>);

macro_rules! comparisons {
    ($($name:ident, $name_lanes:ident, $compare:ident;)*) => {$(
        #[inline(always)]
        pub fn $name(self, value: u8) -> u64 {
            self.$name_lanes(self.all(value))
        }

        #[inline(always)]
        pub fn $name_lanes(self, other: Self) -> u64 {
            self.0.$compare(other.0).to_bitmask()
        }
    )*};
}

macro_rules! arithmetic {
    ($($name:ident, |$a:ident, $b:ident| $result:expr;)*) => {$(
        #[inline(always)]
        pub fn $name(self, other: Self) -> Self {
            let ($a, $b) = (self.0, other.0);
            Self($result)
        }
    )*};
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn load(simd: S, line: &Line) -> Self {
        Self(u8x64::load_array_ref(simd, line))
    }

    #[inline(always)]
    pub fn store(self, line: &mut Line) {
        self.0.store_array(line);
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn all(self, value: u8) -> Self {
        Self(u8x64::splat(self.0.simd, value))
    }

    comparisons! {
        is, equals, simd_eq;
        under, less_than, simd_lt;
    }

    arithmetic! {
        plus, |a, b| a + b;
        minus, |a, b| a.saturating_sub(b);
        least, |a, b| a.min(b);
        most, |a, b| a.max(b);
        either, |a, b| a | b;
    }

    /// Lanes from `first` up to, but not including, `end`.
    #[inline(always)]
    pub fn within(self, first: u8, end: u8) -> u64 {
        Self(self.0 - self.all(first).0).under(end - first)
    }

    #[inline(always)]
    pub fn among(self, ids: IdSet) -> u64 {
        let mut lanes = 0;
        for id in ids.iter() {
            lanes |= self.is(id);
        }
        lanes
    }

    #[inline(always)]
    pub fn masked(self, bits: u8) -> Self {
        Self(self.0 & self.all(bits).0)
    }

    #[inline(always)]
    pub fn with_bits(self, bits: u8) -> Self {
        self.either(self.all(bits))
    }

    #[inline(always)]
    pub fn halved(self) -> Self {
        Self(self.0 >> 1)
    }

    /// This row, with the given lanes taken from `other`.
    #[inline(always)]
    pub fn put(self, lanes: u64, other: Self) -> Self {
        Self(mask8x64::from_bitmask(self.0.simd, lanes).select(other.0, self.0))
    }

    /// This row, with 0 outside the given lanes.
    #[inline(always)]
    pub fn only(self, lanes: u64) -> Self {
        self.all(0).put(lanes, self)
    }

    /// Swaps lane 0 with 1, 2 with 3, and so on.
    #[inline(always)]
    pub fn partners(self) -> Self {
        const SWAP: Line = {
            let mut swap = [0; 64];
            let mut lane = 0;
            while lane < 64 {
                swap[lane] = (lane as u8 & 15) ^ 1;
                lane += 1;
            }
            swap
        };
        Self(self.0.swizzle_dyn_within_blocks(Self::load(self.0.simd, &SWAP).0))
    }
}

/// `Lanes::partners` for a mask.
#[inline(always)]
pub(crate) fn partners(lanes: u64) -> u64 {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    (lanes & EVEN) << 1 | (lanes >> 1) & EVEN
}

/// Those of `candidates` that occur in `rows`.
#[inline(always)]
pub(crate) fn occurring<S: Simd>(simd: S, rows: &[[Line; 3]], candidates: IdSet) -> IdSet {
    let mut found = IdSet::default();
    for id in candidates.iter() {
        for row in rows {
            if Lanes::load(simd, &row[0]).is(id) != 0 {
                found.insert(id);
                break;
            }
        }
    }
    found
}
