//! A row of 64 bytes as one vector, whatever the CPU's real width.
//!
//! Everything here must inline into a function that `dispatch!` compiled for the SIMD level. Combine
//! masks first and take their `bits` last: the compiler turns logic on several sets of bits back into
//! vectors, sometimes one lane at a time.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::{
    chance::{Odds, mix},
    simd::{Simd, operation},
};

/// One byte for each cell of a row.
pub(crate) type Line = [u8; 64];

/// The bits of lanes 0, 2, 4 and so on.
pub(crate) const EVEN: u64 = 0x5555_5555_5555_5555;

/// A yes or no for each lane.
#[derive(Clone, Copy)]
pub(crate) struct Mask<S: Simd>(mask8x64<S>);

impl<S: Simd> Mask<S> {
    #[inline(always)]
    pub fn of(simd: S, bits: u64) -> Self {
        Self(operation!(S, mask8x64::from_bitmask(simd, bits)))
    }

    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self(operation!(S, mask8x64::splat(simd, false)))
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        operation!(S, self.0.to_bitmask())
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        operation!(S, self.0.any_true())
    }
}

macro_rules! logic {
    ($($name:ident, $method:ident;)*) => {$(
        impl<S: Simd> $name for Mask<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(operation!(S, self.0.$method(other.0)))
            }
        }
    )*};
}

logic! {
    BitAnd, bitand;
    BitOr, bitor;
    BitXor, bitxor;
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(operation!(S, !self.0))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(u8x64<S>);

macro_rules! comparisons {
    ($($name:ident, $name_lanes:ident, $compare:ident;)*) => {$(
        #[inline(always)]
        pub fn $name(self, value: u8) -> Mask<S> {
            self.$name_lanes(self.all(value))
        }

        #[inline(always)]
        pub fn $name_lanes(self, other: Self) -> Mask<S> {
            Mask(operation!(S, self.0.$compare(other.0)))
        }
    )*};
}

macro_rules! arithmetic {
    ($($name:ident, |$a:ident, $b:ident| $result:expr;)*) => {$(
        #[inline(always)]
        pub fn $name(self, other: Self) -> Self {
            Self(operation!(S, {
                let ($a, $b) = (self.0, other.0);
                $result
            }))
        }
    )*};
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn load(simd: S, line: &Line) -> Self {
        Self(operation!(S, u8x64::load_array_ref(simd, line)))
    }

    #[inline(always)]
    pub fn store(self, line: &mut Line) {
        operation!(S, self.0.store_array(line));
    }

    #[inline(always)]
    pub fn simd(self) -> S {
        self.0.simd
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn all(self, value: u8) -> Self {
        Self(operation!(S, u8x64::splat(self.0.simd, value)))
    }

    comparisons! {
        is, equals, simd_eq;
        under, less_than, simd_lt;
        at_least, no_less_than, simd_ge;
    }

    arithmetic! {
        plus, |a, b| a + b;
        plus_capped, |a, b| a.saturating_add(b);
        minus, |a, b| a.saturating_sub(b);
        least, |a, b| a.min(b);
        most, |a, b| a.max(b);
        either, |a, b| a | b;
    }

    /// Lanes from `first` up to, but not including, `end`.
    #[inline(always)]
    pub fn within(self, first: u8, end: u8) -> Mask<S> {
        Self(operation!(S, self.0 - self.all(first).0)).under(end - first)
    }

    /// A random byte in each lane: a window on a shuffled table, placed by one roll for all rows `y`.
    #[inline(always)]
    pub fn noise(simd: S, roll: u64, y: i32) -> Self {
        const PERIOD: usize = 1024;
        static NOISE: [u8; PERIOD + 64] = {
            let mut noise = [0; PERIOD + 64];
            let mut index = 0;
            while index < PERIOD + 64 {
                if index < PERIOD {
                    let other = (mix(index as u64 + 1) % (index as u64 + 1)) as usize;
                    (noise[index], noise[other]) = (noise[other], index as u8);
                } else {
                    noise[index] = noise[index - PERIOD];
                }
                index += 1;
            }
            noise
        };
        let start = (roll as usize).wrapping_add(y as usize * 79) % PERIOD;
        Self::load(simd, NOISE[start..].first_chunk().expect("the table has 64 to spare"))
    }

    /// The toss of a coin for each lane.
    #[inline(always)]
    pub fn coins(simd: S, roll: u64, y: i32) -> Mask<S> {
        Self::noise(simd, roll, y).at_least(128)
    }

    /// For 16-bit values whose high bytes are in this row: those that are at least `value`.
    #[inline(always)]
    pub fn wide_at_least(self, low: Self, value: u16) -> Mask<S> {
        let [value_low, value_high] = value.to_le_bytes();
        self.at_least(value_high) & (low.at_least(value_low) | !self.is(value_high))
    }

    /// Lanes that are each set with the given odds.
    #[inline(always)]
    pub fn by_chance(simd: S, odds: Odds, roll: u64, y: i32) -> Mask<S> {
        match u16::try_from(odds.0) {
            Ok(odds) => !Self::noise(simd, roll, y).wide_at_least(Self::noise(simd, roll >> 10, 3 * y), odds),
            Err(_) => !Mask::none(simd),
        }
    }

    #[inline(always)]
    pub fn masked(self, bits: u8) -> Self {
        Self(operation!(S, self.0 & self.all(bits).0))
    }

    #[inline(always)]
    pub fn with_bits(self, bits: u8) -> Self {
        self.either(self.all(bits))
    }

    #[inline(always)]
    pub fn halved(self) -> Self {
        Self(operation!(S, self.0 >> 1))
    }

    /// This row, with the given lanes taken from `other`.
    #[inline(always)]
    pub fn put(self, lanes: Mask<S>, other: Self) -> Self {
        Self(operation!(S, lanes.0.select(other.0, self.0)))
    }

    /// This row, with 0 outside the given lanes.
    #[inline(always)]
    pub fn only(self, lanes: Mask<S>) -> Self {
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
        Self(operation!(S, self.0.swizzle_dyn_within_blocks(Self::load(self.0.simd, &SWAP).0)))
    }
}

/// `Lanes::partners` for the bits of a mask.
#[inline(always)]
pub(crate) fn partners(lanes: u64) -> u64 {
    (lanes & EVEN) << 1 | (lanes >> 1) & EVEN
}
