//! Air. Speeds are in cells a tick. A pressure of 1 is about what a wind of 4 makes against a wall.

use std::ops::RangeInclusive;

/// The square of the blocks that sound crosses in half a tick. With twice `MUFFLING` it must stay under a half.
pub(crate) const STIFFNESS: f32 = 0.33;
pub(crate) const MUFFLING: f32 = 0.07;
/// The share that is lost in a tick: of wind, of warmth, and of pressure in still air and in warm or chilled air.
pub(crate) const AIR_DRAG: f32 = 0.008;
pub(crate) const AIR_COOLING: f32 = 0.01;
pub(crate) const COLD_LEAK: f32 = 0.025;
pub(crate) const WARM_LEAK: f32 = 0.002;
/// Wind through a face that is partly closed loses this share more, times its speed and the part that is closed.
pub(crate) const SLIT_DRAG: f32 = 0.02;
/// Pressure loses this share more times the square of the wind, or a jet would draw on it for ever.
pub(crate) const WIND_LEAK: f32 = 0.0005;
/// What each of them loses besides.
pub(crate) const FAINTEST: f32 = 0.001;
pub(crate) const FASTEST_WIND: f32 = 12.0;
pub(crate) const HIGHEST_PRESSURE: f32 = 400.0;
pub(crate) const WARMEST_AIR: f32 = 1.5;
/// The speed that air with a warmth of 1 gains in a tick: upwards, and at most round an eddy.
pub(crate) const AIR_LIFT: f32 = 0.03;
pub(crate) const STIRRING: f32 = 0.08;
/// How long an eddy is stirred.
pub(crate) const STIR_TICKS: u64 = 24;

/// Gas does nothing to the air from about -17 to 63 °C. These are high bytes of temperatures, each 16 degrees.
pub(crate) const MILD: RangeInclusive<u8> = 16..=20;
/// A block full of gas that is this far past those, as steam is, gives the air this much pressure and warmth in a
/// tick. Hotter gas gives up to `MOST_SWELLING` times that.
pub(crate) const FULL_WARMTH: f32 = 3.0;
pub(crate) const SWELLING: f32 = 0.15;
pub(crate) const AIR_WARMING: f32 = 0.08;
pub(crate) const MOST_SWELLING: f32 = 6.0;

/// A gust lasts this long, travels at this share of its wind, and makes up this share of the wind that it lacks in each tick.
pub(crate) const GUST_TICKS: u8 = 24;
pub(crate) const GUST_TRAVEL: f32 = 0.6;
pub(crate) const GUST_GRIP: f32 = 0.4;

/// A gas that hovers goes up or down with only this share of the wind.
pub(crate) const HOVERING: f32 = 0.15;

/// It takes this wind to move a cell that has no weight, and more for its density and, if it is attached, for its
/// hardness. One that is falling needs only a share of that.
pub(crate) const BREEZE: f32 = 0.3;
pub(crate) const GRIP_OF_WEIGHT: f32 = 2.5;
pub(crate) const GRIP_OF_HARDNESS: f32 = 140.0;
pub(crate) const LOOSE_GRIP: f32 = 0.4;
/// To one that is attached, pressure in a wind counts as this much more wind.
pub(crate) const SNAPPING: f32 = 2.0;
/// The odds that a cell which is looked at is lifted, and that a burning one is fanned, for each cell a tick of wind beyond what it takes.
pub(crate) const LIFTING: f32 = 0.7;
pub(crate) const FANNING: f32 = 0.7;
/// The wind that it takes to fan a fire, and to carry gas.
pub(crate) const FANNING_WIND: f32 = 0.8;
pub(crate) const DRAUGHT: f32 = 0.04;
/// How much hotter than usual a fanned cell burns, in sixteenths of a degree.
pub(crate) const FANNED_HEAT: i32 = 150 * 16;

/// A wall holds this pressure, and more for each cell: of solid, times its hardness; of anything else, its density.
pub(crate) const LEAST_BURST: f32 = 3.0;
pub(crate) const WALL_STRENGTH: f32 = 70.0;
pub(crate) const PLUG_STRENGTH: f32 = 1.5;
pub(crate) const THICKEST_BURST: i32 = 32;
/// Air with liquid within this many cells over it is a bubble, which swells and bursts nothing.
pub(crate) const TALLEST_BUBBLE: i32 = 32;
/// Within about this many cells of a burst, a wall fails at this share of its strength.
pub(crate) const TEAR_REACH: i32 = 24;
pub(crate) const TEARING: f32 = 0.3;
/// The speed of its pieces, over the root of the pressure.
pub(crate) const BURST_SPEED: f32 = 1.5;

/// Liquid and bodies feel the pressure beyond this, and the wind beyond this.
pub(crate) const FELT_PRESSURE: f32 = 0.3;
pub(crate) const WAVE_WIND: f32 = 0.6;
/// A pressure of 1 weighs on a cell as much as a column of matter with this sum of densities.
pub(crate) const AIR_WEIGHT: f64 = 1.8;
/// Liquid feels twice that at this pressure, so that a boiler drives a fountain and a gust does not empty a lake.
pub(crate) const DOUBLING_PRESSURE: f64 = 3.0;
/// It feels the pressure under a roof that is this near.
pub(crate) const HEADSPACE: i32 = 64;
/// The most that it feels, as such a sum.
pub(crate) const MOST_AIR_HEAD: f64 = 90.0;
/// How many times that is evened out along its surface, each way in turn. It then varies over about six columns.
pub(crate) const SMOOTHING: usize = 12;
/// Wind presses on liquid in ripples of this length and speed, as hard as `WAVE_PUSH` times its own speed, up to a limit.
pub(crate) const WAVE_LENGTH: f64 = 72.0;
pub(crate) const WAVE_SPEED: f64 = 1.75;
pub(crate) const WAVE_PUSH: f64 = 0.6;
pub(crate) const MOST_WAVE_PUSH: f64 = 1.8;
/// The pull of wind on a cell of a body that faces it, over the square of its speed, in the units of pressure.
pub(crate) const WIND_DRAG: f64 = 0.04;
/// Air wakes a body if it pushes with this share of its weight: on the ground, and afloat or on a hinge.
pub(crate) const WAKING_PUSH: [f64; 2] = [0.2, 0.02];
