//! The numbers that set how matter behaves, with their units. Changing one changes results.

use crate::materials::tables::{AMBIENT, DEGREE, Heat};

/// One cell, in the units of particle positions and velocities.
pub(crate) const CELL: i32 = 256;

// Movement.

/// The fastest free fall unless another is chosen, in cells a tick.
pub(crate) const USUAL_MAX_FALL: u8 = 8;
/// The odds in 256ths that a cell sinks through a lighter fluid. If it were certain, a block would stripe.
pub(crate) const SINK_ODDS: u8 = 192;
/// A liquid whose odds of moving are under this many 256ths is thick.
pub(crate) const THICK: u8 = 128;
/// A shorter row of grains than this is left to slide.
pub(crate) const SHORTEST_AVALANCHE: usize = 6;
/// How many ticks an eddy of gas lasts.
pub(crate) const EDDY_TICKS: u64 = 16;

// Splashes.

/// Slower than this, in cells a tick, nothing splashes. A droplet never lands this fast again.
pub(crate) const SPLASH_SPEED: u8 = 6;
/// The odds in 256ths that a drop which lands hard bounces.
pub(crate) const SPLASH_ODDS: u64 = 64;
/// A droplet's least speed upwards, and how far its speed varies each way.
pub(crate) const SPLASH_LIFT: i32 = CELL / 2;
pub(crate) const SPLASH_SPREAD: i32 = 3 * CELL / 2;

// Heat.

/// A cell drifts towards the air's temperature once in this many ticks.
pub(crate) const COOLING_TICKS: u64 = 8;
/// A cold dormant cell wakes when a neighbour is hotter than this.
pub(crate) const THAWING: Heat = AMBIENT + 40 * DEGREE as Heat;
/// A conductor of the `hot` kind works from here up.
pub(crate) const TRIPS_AT: Heat = AMBIENT + 40 * DEGREE as Heat;
/// About how many times a cell tries to light a neighbour while it burns away.
pub(crate) const SPREADING: u32 = 16;
/// One flame in this many is smoke instead.
pub(crate) const FLAMES_PER_SMOKE: u64 = 16;

// Particles.

/// The speed that a particle gains in a tick.
pub(crate) const GRAVITY: i32 = CELL / 4;
pub(crate) const TOP_SPEED: i32 = 24 * CELL;
/// A particle that hits a wall comes back this many times slower.
pub(crate) const BOUNCE: i16 = 4;
/// How many cells a particle rolls when it lands.
pub(crate) const TUMBLE: usize = 12;

// Blasts.

/// The cells that the detonations of one tick may cover. The rest stay hot and go off in the next.
pub(crate) const BLAST_AREA_PER_TICK: u32 = 8_000;
/// Explosive within this many cells goes off as one charge.
pub(crate) const CHARGE_REACH: i32 = 5;
/// The cells in a disc of that radius.
pub(crate) const FULL_CHARGE: u32 = 81;
/// Beyond this many cells and a fifth of the radius, rubble is left lying. That bounds the cost of a tick.
pub(crate) const THROWN: i32 = 40;
/// The least that a blast warms what it reaches.
pub(crate) const LEAST_SCORCH: i32 = 20 * DEGREE;
/// Debris gains a cell a tick for this many sixteenths of a cell of strength, up to `FASTEST_DEBRIS`.
pub(crate) const STRENGTH_PER_SPEED: i32 = 24;
pub(crate) const FASTEST_DEBRIS: i32 = 7 * CELL;
/// The temperature of a blast that an edit sets off, in °C.
pub(crate) const BLAST_CELSIUS: f64 = 1000.0;
