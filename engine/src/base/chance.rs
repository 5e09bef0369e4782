//! Chance as a pure hash of seed, tick, position and purpose, so no result depends on who asks first.

use super::geometry::CellPos;

/// A probability in 65,536ths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Odds(pub u32);

impl Odds {
    pub const ALWAYS: Self = Self(1 << 16);

    /// Rounds up, so that anything possible stays possible.
    pub fn new(probability: f64) -> Self {
        Self((probability.clamp(0.0, 1.0) * 65536.0).ceil() as u32)
    }

    pub fn ratio(part: u32, whole: u32) -> Self {
        Self(((u64::from(part) << 16) / u64::from(whole.max(1))).min(1 << 16) as u32)
    }

    /// Rounds up, and stops short of certain.
    pub fn in_256ths(self) -> u8 {
        self.0.div_ceil(256).min(255) as u8
    }

    /// Reads the low 16 bits of `roll`.
    #[inline(always)]
    pub fn hit(self, roll: u64) -> bool {
        ((roll & 0xffff) as u32) < self.0
    }
}

/// What a roll is for. Different purposes are independent.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Shade,
    Paint,
    Fall,
    Sink,
    Slide,
    Repose,
    Avalanche,
    Flow,
    Viscosity,
    Drift,
    Eddy,
    Splash,
    Pour,
    Jet,
    Age,
    Phase,
    Burn,
    React,
    Source,
    Blast,
    Terrain,
    Current,
    Convection,
    Body,
    Air,
    Works,
    Life,
    Rule,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dice(u64);

#[inline(always)]
pub(crate) const fn mix(mut value: u64) -> u64 {
    value = (value ^ (value >> 32)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ (value >> 29)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 32)
}

impl Dice {
    pub const fn new(seed: u64, tick: u64, purpose: Purpose) -> Self {
        Self(mix(seed ^ 0x6772_6169_6e66_616c)).fork(tick).fork(purpose as u64)
    }

    /// Another, independent set of dice.
    #[inline(always)]
    pub const fn fork(self, index: u64) -> Self {
        Self(mix(self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15))))
    }

    /// 64 fair bits: one roll for a cell, or one coin for each lane of a row.
    #[inline(always)]
    pub const fn roll(self, at: CellPos) -> u64 {
        mix(self.0 ^ ((at.x as u32 as u64) << 32 | at.y as u32 as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// Lanes that are each set with the given odds, to the nearest 1/256 above.
    pub fn lanes(self, at: CellPos, odds: Odds) -> u64 {
        let odds = odds.0.div_ceil(256);
        if odds >= 256 {
            return u64::MAX;
        }
        let mut roll = self.roll(at);
        (odds.trailing_zeros()..8).fold(0, |lanes, digit| {
            roll = mix(roll.wrapping_add(1));
            if odds >> digit & 1 == 1 { lanes | roll } else { lanes & roll }
        })
    }
}
