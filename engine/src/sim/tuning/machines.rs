//! Circuits, works, rays and life. Lengths are in cells and times in ticks.

/// A spark from a gate or a sensor says that the next is due within this time. Those come every seven ticks.
pub(crate) const SHORT_LEASE: u8 = 10;
/// A battery's says so for this much more than its beat.
pub(crate) const LEASE_SLACK: u32 = 4;
/// How long a button stays down, and a spark that is placed by hand gives power.
pub(crate) const CLICK_TICKS: u8 = 30;
/// The most cells that act as one gate, door, piston or switch.
pub(crate) const LARGEST_PART: usize = 4096;
/// The thickest crossing, pump or portal, and the thickest filter.
pub(crate) const THICKEST: i32 = 64;
pub(crate) const THICKEST_FILTER: i32 = 24;

pub(crate) const GUST_EVERY: u64 = 8;
pub(crate) const GUST_RADIUS: i32 = 6;
pub(crate) const PUMP_EVERY: u64 = 4;
/// A pump looks through this many cells of a pipe for its end.
pub(crate) const LONGEST_PIPE: usize = 2048;
pub(crate) const BELT_EVERY: u64 = 2;
pub(crate) const TALLEST_LOAD: i32 = 12;
pub(crate) const PISTON_EVERY: u64 = 3;
pub(crate) const LONGEST_PUSH: i32 = 48;
/// In cells a tick.
pub(crate) const SHOVE_SPEED: f64 = 0.6;
pub(crate) const MOTOR_REACH: f64 = 48.0;

pub(crate) const NEUTRON_RANGE: i32 = 40;
pub(crate) const NEUTRONS_PER_SPLIT: u64 = 3;
/// A cell of fuel splits at most once in this time.
pub(crate) const SPLIT_TICKS: u8 = 12;

/// A tip grows a cell in this time.
pub(crate) const SHOOT_EVERY: u64 = 4;
/// A place is lit if nothing shades it within this height. It must stay within the chunks around.
pub(crate) const LIGHT_REACH: i32 = 56;
/// A strand grows only to where at most this many of the 24 cells around are its own kind.
pub(crate) const THICKEST_GROWTH: usize = 10;
/// A creature counts its kin, and sees food, this far each way.
pub(crate) const SIGHT: i32 = 16;
/// One that is fed breeds this many times as often as one dies of age.
pub(crate) const FERTILITY: u32 = 8;
/// The steps that one lives out of its element.
pub(crate) const BREATH: u8 = 120;
/// An ant carries soil up from this deep.
pub(crate) const DEEPEST_NEST: i32 = 96;
