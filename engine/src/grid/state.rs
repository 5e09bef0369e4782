//! A cell's state byte: its shade, its motion, and whether it has moved in this tick.
//!
//! Motion is three bits, and means speed in loose matter, heading and unrest in a gas, and in a solid that
//! it is rubble, or has a charge if it conducts and soot if it does not. Only this file knows the bits. Each question is written once, for one cell
//! and for a row.

use std::ops::{BitOr, Not};

use crate::base::{
    lanes::{Lanes, Mask},
    simd::Simd,
};

const SHADE: u8 = 0x0f;
const MOTION: u8 = 0x70;
/// One step of `MOTION`.
const STEP: u8 = 0x10;
/// Free fall clears it.
const MOVED: u8 = 0x80;

/// The parts of a gas's motion.
const HEADS_RIGHT: u8 = 0x40;
const UNREST: u8 = 0x30;

/// The highest speed or charge.
pub(crate) const TOP_MOTION: u8 = MOTION / STEP;

/// A speed as it lies in the byte, so that comparing with it takes one operation.
#[derive(Clone, Copy)]
pub(crate) struct Pace(u8);

impl Pace {
    /// Faster than any cell.
    pub const UNREACHED: Self = Self(MOVED);

    pub fn new(speed: u8) -> Self {
        Self(speed * STEP)
    }
}

/// One byte, or a row of them.
pub(crate) trait Bytes: Copy {
    type Flags: BitOr<Output = Self::Flags> + Not<Output = Self::Flags>;

    fn and(self, bits: u8) -> Self;
    fn or(self, bits: u8) -> Self;
    fn same_as(self, value: u8) -> Self::Flags;
    fn below(self, value: u8) -> Self::Flags;
}

macro_rules! bytes {
    ($flags:ty, |$a:ident, $b:ident| $and:expr, $or:expr, $same_as:expr, $below:expr) => {
        type Flags = $flags;

        bytes!(and, Self, |$a, $b| $and);
        bytes!(or, Self, |$a, $b| $or);
        bytes!(same_as, $flags, |$a, $b| $same_as);
        bytes!(below, $flags, |$a, $b| $below);
    };
    ($name:ident, $result:ty, |$a:ident, $b:ident| $body:expr) => {
        #[inline(always)]
        fn $name(self, $b: u8) -> $result {
            let $a = self;
            $body
        }
    };
}

impl Bytes for u8 {
    bytes!(bool, |a, b| a & b, a | b, a == b, a < b);
}

impl<S: Simd> Bytes for Lanes<S> {
    bytes!(Mask<S>, |a, b| a.masked(b), a.with_bits(b), a.is(b), a.under(b));
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct State<B = u8>(pub B);

pub(crate) type States<S> = State<Lanes<S>>;

impl<B: Bytes> State<B> {
    /// From 0 to 15. In a material with a lifetime, it is the age.
    #[inline(always)]
    pub fn shade(self) -> B {
        self.0.and(SHADE)
    }

    #[inline(always)]
    pub fn is_oldest(self) -> B::Flags {
        self.shade().same_as(SHADE)
    }

    #[inline(always)]
    pub fn has_moved(self) -> B::Flags {
        !self.0.below(MOVED)
    }

    /// It has no motion, though a rule may have shifted it in this tick.
    #[inline(always)]
    pub fn is_still(self) -> B::Flags {
        self.0.and(MOTION).same_as(0)
    }

    /// It is still, and has not moved in this tick.
    #[inline(always)]
    pub fn is_idle(self) -> B::Flags {
        self.0.below(STEP)
    }

    /// It is idle, or has only crept down between resting neighbours.
    #[inline(always)]
    pub fn is_settled(self) -> B::Flags {
        let motion = self.0.and(MOVED | MOTION);
        motion.same_as(0) | motion.same_as(MOVED | STEP)
    }

    /// Loose matter in free fall: faster than a creep.
    #[inline(always)]
    pub fn is_falling(self) -> B::Flags {
        !self.0.and(MOTION & !STEP).same_as(0)
    }

    /// It has moved in this tick, and has at least this speed.
    #[inline(always)]
    pub fn has_fallen_at(self, speed: u8) -> B::Flags {
        !self.0.below(MOVED + speed * STEP)
    }

    /// Whether a solid conductor has a charge.
    #[inline(always)]
    pub fn is_sparking(self) -> B::Flags {
        self.is_falling()
    }

    #[inline(always)]
    pub fn is_rubble(self) -> B::Flags {
        self.0.and(MOTION).same_as(STEP)
    }

    #[inline(always)]
    pub fn is_restless(self) -> B::Flags {
        !self.0.and(UNREST).same_as(0)
    }

    #[inline(always)]
    pub fn heads_right(self) -> B::Flags {
        self.0.and(HEADS_RIGHT).same_as(HEADS_RIGHT)
    }

    #[inline(always)]
    pub fn moved(self) -> Self {
        Self(self.0.or(MOVED))
    }

    #[inline(always)]
    pub fn unmoved(self) -> Self {
        Self(self.0.and(!MOVED))
    }

    /// Only its shade.
    #[inline(always)]
    pub fn stopped(self) -> Self {
        Self(self.shade())
    }
}

impl State {
    /// Takes the low four bits of `shade`, and the low three of `motion`.
    #[inline(always)]
    pub fn new(shade: u8, motion: u8) -> Self {
        Self(shade & SHADE | motion.wrapping_mul(STEP) & MOTION)
    }

    /// Speed or charge, up to `TOP_MOTION`.
    #[inline(always)]
    pub fn motion(self) -> u8 {
        (self.0 & MOTION) / STEP
    }

    /// A solid that does not conduct, with at least a little soot or a lot.
    pub fn scorched(self, is_deep: bool) -> Self {
        Self::new(self.0, self.motion().max(2 + u8::from(is_deep)))
    }

    /// From 0 to 2, for a solid that does not conduct.
    pub fn soot(self) -> u8 {
        self.motion().clamp(1, 3) - 1
    }

    /// A gas that the wind has moved: restless, with a new heading.
    pub fn tossed(self, heads_right: bool) -> Self {
        Self(self.shade() | UNREST | if heads_right { HEADS_RIGHT } else { 0 })
    }

    /// A solid that was thrown where it is.
    pub fn rubble(self) -> Self {
        Self(self.shade() | STEP)
    }
}

impl<S: Simd> States<S> {
    /// This row, with the given lanes taken from `other`.
    #[inline(always)]
    pub fn put(self, lanes: Mask<S>, other: Self) -> Self {
        Self(self.0.put(lanes, other.0))
    }

    /// This row, with air's state outside the given lanes.
    #[inline(always)]
    pub fn only(self, lanes: Mask<S>) -> Self {
        Self(self.0.only(lanes))
    }

    /// This row, with the given lanes marked as moved.
    #[inline(always)]
    pub fn moved_in(self, lanes: Mask<S>) -> Self {
        Self(self.0.either(self.0.all(MOVED).only(lanes)))
    }

    /// A row that has moved, or is falling, wherever either of the two is.
    #[inline(always)]
    pub fn either(self, other: Self) -> Self {
        Self(self.0.either(other.0))
    }

    #[inline(always)]
    pub fn partners(self) -> Self {
        Self(self.0.partners())
    }

    /// For a row that has not moved.
    #[inline(always)]
    pub fn is_as_fast_as(self, speed: Pace) -> Mask<S> {
        self.0.at_least(speed.0)
    }

    /// The row after a tick's fall, in which some lanes gain speed and some only creep.
    #[inline(always)]
    pub fn fallen(self, gaining: Mask<S>, creeping: Mask<S>) -> Self {
        let (speed, step) = (self.0.masked(MOTION), self.0.all(STEP));
        let faster = speed.plus(step.only(gaining)).most(speed.all(2 * STEP)).least(speed.all(MOTION));
        Self(faster.put(creeping, step).either(self.shade())).moved()
    }

    /// The given lanes, none of which is the oldest, one shade on.
    #[inline(always)]
    pub fn aged(self, lanes: Mask<S>) -> Self {
        Self(self.0.plus(self.0.all(1).only(lanes)))
    }

    /// A row of gas in which some lanes lose a little unrest, some get the most, and the restless ones
    /// among `right` head that way.
    #[inline(always)]
    pub fn steered(self, calming: Mask<S>, stirred: Mask<S>, right: Mask<S>) -> Self {
        let unrest = self.0.masked(UNREST);
        let unrest = unrest.put(calming, unrest.minus(unrest.all(STEP))).put(stirred, unrest.all(UNREST));
        let motion = unrest.put(right & !unrest.is(0), unrest.with_bits(HEADS_RIGHT));
        Self(self.0.masked(SHADE | MOVED).either(motion))
    }
}
