//! The numbers that set how matter behaves, with their units. Changing one changes results.

pub(crate) mod air;
pub(crate) mod blast;
pub(crate) mod machines;

use crate::materials::tables::{AMBIENT, DEGREE, Heat};

/// One cell, in the units of particle positions and velocities.
pub(crate) const CELL: i32 = 256;

// Movement.

/// The fastest free fall unless another is chosen, in cells a tick.
pub(crate) const USUAL_MAX_FALL: u8 = 8;
/// The odds in 256ths that a cell sinks through a lighter fluid. If it were certain, a block would stripe.
pub(crate) const SINK_ODDS: u8 = 192;
/// The odds in 256ths that liquid slides into a lighter one. More would fray the boundary between two.
pub(crate) const SEEP_ODDS: u8 = 16;
/// A liquid whose odds of moving are under this many 256ths is thick.
pub(crate) const THICK: u8 = 128;
/// The least fill that liquid, and thick liquid, shares with the cell beside it. Less would take it minutes to
/// even out.
pub(crate) const LEAST_SHARE: u8 = 3;
pub(crate) const LEAST_THICK_SHARE: u8 = 12;
/// A shorter row of grains than this is left to slide.
pub(crate) const SHORTEST_AVALANCHE: usize = 6;
/// How many cells a row of slurry shifts in a tick.
pub(crate) const SLUMP_STRIDE: i32 = 2;

/// How many ticks an eddy of gas lasts.
pub(crate) const EDDY_TICKS: u64 = 16;
/// A gas that hovers wanders only in this many ticks of 256, so that a cloud keeps its shape.
pub(crate) const HOVER_ODDS: u8 = 6;

// Splashes.

/// Slower than this, in cells a tick, nothing splashes. A droplet never lands this fast again.
pub(crate) const SPLASH_SPEED: u8 = 6;
/// The odds in 256ths that a drop which lands hard bounces.
pub(crate) const SPLASH_ODDS: u64 = 64;
/// A stream rolls off a heap from this far in from its edges, and from this far up.
pub(crate) const RUNOFF_REACH: i32 = 64;
/// It ends at so many empty columns.
pub(crate) const STREAM_GAP: u8 = 4;
/// It rolls off only if the heap falls away by so many rows in as many cells, so a rain of grains stays cells.
pub(crate) const RUNOFF_DROP: i32 = 12;
/// A stream of at least the first speed glances off matter of at most the second, as motion from 0 to 7.
pub(crate) const STREAM_MOTION: u8 = 6;
pub(crate) const JAM_MOTION: u8 = 2;
/// Matter is a stream if it has open air this far to one side.
pub(crate) const STREAM_EDGE: i32 = 13;
/// A droplet's least speed upwards, and how far its speed varies each way.
pub(crate) const SPLASH_LIFT: i32 = CELL / 2;
pub(crate) const SPLASH_SPREAD: i32 = 3 * CELL / 2;

// Liquid. Lengths are in cells, and speeds in cells a tick.

/// Weaker than the pull on particles, or a lake would slosh faster than the eye can follow.
pub(crate) const WAVE_GRAVITY: f64 = 0.12;
/// In a deeper body gravity is weaker in proportion, so that no flood outruns its own front and stands as a wall.
pub(crate) const DEEP_WATER: f64 = 128.0;
pub(crate) const FASTEST_FLOW: f64 = 8.0;
/// The most steps in a tick, which is also the most dry columns that a front can cross in one.
pub(crate) const RUN_OUT: u8 = 6;
/// Open liquid takes shorter steps where it would go further than this in one.
pub(crate) const LONGEST_STEP: f64 = 0.8;

/// A thinner film stays at an edge, or it would drain for ever.
pub(crate) const FILM: f64 = 0.3;
/// The least fill that is more than a film.
pub(crate) const FILM_FILL: u8 = (FILM * 255.0) as u8 + 1;
/// Liquid runs down a step of this height, and leaps from a higher one.
pub(crate) const STEP_DOWN: i32 = 3;
/// The share of its speed that any liquid loses in a tick; what a thick one loses besides, times its viscosity
/// squared over its fluidity; and what the bed takes, times the speed over the depth.
pub(crate) const DRAG: f64 = 0.002;
pub(crate) const VISCOUS_DRAG: f64 = 0.25;
pub(crate) const BED_FRICTION: f64 = 0.02;
/// Within this far of the frontier, liquid loses up to this share of its speed for each cell a tick.
pub(crate) const FRONTIER_REACH: f64 = 256.0;
pub(crate) const FRONTIER_BRAKE: f64 = 16.0;
/// The share of that brake which also holds a steep surface.
pub(crate) const FRONTIER_SLUMP: f64 = 0.25;
/// A surface slumps by as much as it is steeper than `GENTLE_SLOPE`, times its depth up to this one.
pub(crate) const DEEPEST_SLUMP: f64 = 64.0;
pub(crate) const GENTLE_SLOPE: f64 = 0.15;
/// Thick liquid flows by this many cells times its slope however shallow it is, or it would drip for hours.
pub(crate) const CREEP: f64 = 1.0;
/// How much of a step is implicit on a gentle surface. A half would keep waves for ever, and 1 kills them.
pub(crate) const IMPLICIT_SHARE: f64 = 0.6;
/// The least density of a liquid, in ten-thousandths, and the least share by which two layers differ in it.
pub(crate) const LEAST_DENSITY: u32 = 100;
pub(crate) const LEAST_CONTRAST: f64 = 0.05;
/// The operations that solving one body may take in a tick.
pub(crate) const SOLVER_BUDGET: usize = 4_000_000;

/// The widest gap that limits flow up and down, and that holds up the liquid over it.
pub(crate) const WIDEST_NECK: u32 = 48;
/// Air needs a gap this high to pass under a roof.
pub(crate) const AIR_GAP: f64 = 0.25;
/// Air moves up a pipe at this share of the speed of a wave as deep as the pipe, unless the liquid comes faster
/// or will within `FORESIGHT` ticks.
pub(crate) const BUBBLE_SPEED: f64 = 0.4;
pub(crate) const FORESIGHT: f64 = 30.0;
/// A taller pocket of gas parts the liquid under it from that above: under little liquid, and under any.
pub(crate) const BUBBLE: i32 = 2;
pub(crate) const LARGE_BUBBLE: i32 = 8;
/// Liquid lifts gas or floating powder up to this thick. More is a roof.
pub(crate) const DEEPEST_COVER: i32 = 63;
/// Flow through a mixture takes time for each cell. So where more chunks than this are churned, the next limits hold.
pub(crate) const MOST_CHURNED: usize = 16;
/// Liquid does not flow as a body through a block of 8×8 cells in which this many are about to sink: the second
/// number where the whole chunk is churned.
pub(crate) const SLURRY: [u8; 2] = [13, 3];
/// Liquid on a solid that is nowhere wider or deeper than this is no body.
pub(crate) const PUDDLE_WIDTH: u32 = 3;
pub(crate) const PUDDLE_DEPTH: usize = 7;
/// No body is looked for in a chunk in which this many are, counted in every fourth row, or one for so many of
/// its cells of liquid.
pub(crate) const CHURNED: u32 = 32;
pub(crate) const CHURNED_SHARE: u32 = 8;
/// Nor in one with this many drips in those rows, and as many corners of solid.
pub(crate) const TRICKLING: u32 = 8;

/// A body rests once no head is further than this from one level, and no current is faster than `CALM_SPEED`.
pub(crate) const FLAT: f64 = 0.12;
pub(crate) const CALM_SPEED: f64 = 0.03;
/// A lake whose heads differ by less than this moves `LEVELLING` to its mean in each tick, and loses
/// `CALM_DRAG` of its speed.
pub(crate) const NEARLY_FLAT: f64 = 3.0;
pub(crate) const LEVELLING: f64 = 0.006;
pub(crate) const CALM_DRAG: f64 = 0.01;
/// Liquid that stirs is checked once in `WATCH_TICKS`. It is stopped if in about `PATIENCE` checks no block of
/// 16×16 cells has gained or lost `PROGRESS` cells of it.
pub(crate) const WATCH_TICKS: u64 = 61;
pub(crate) const PATIENCE: u8 = 8;
pub(crate) const PROGRESS: u16 = 6;
/// How many cells cross one terrace between two fluids in a tick.
pub(crate) const TERRACE_MOVES: i32 = 3;
/// Under a roof, two liquids lean over in so many sweeps a tick, as far as this many rows from their boundary.
pub(crate) const WEDGE_SWEEPS: u32 = 32;
pub(crate) const WEDGE_REACH: i32 = 64;
/// Not where its steps are longer than this.
pub(crate) const LONGEST_WEDGE_STEP: i32 = 10;

pub(crate) const SLOWEST_JET: f64 = 0.4;
/// Liquid that comes up a neck faster than this leaps, unless it has this many cells to get through. It leaps so
/// many times as fast, since it then feels more gravity.
pub(crate) const SLOWEST_FOUNTAIN: f64 = 1.0;
pub(crate) const FOUNTAIN_DEPTH: f64 = 24.0;
pub(crate) const FOUNTAIN_LIFT: f64 = 1.4;
/// A surface that rises faster than this throws spray.
pub(crate) const SPRAY_RISE: f64 = 1.4;
/// A current lifts powder off its bed above this speed, times the powder's density if that is over 1, with
/// these odds for each cell a tick beyond.
pub(crate) const SCOUR_SPEED: f64 = 1.0;
pub(crate) const SCOUR_ODDS: f64 = 0.12;
/// A floating heap spreads until it rises by one cell in this many.
pub(crate) const RAFT_SLOPE: i32 = 4;
/// Heat moves with the current once in this many ticks.
pub(crate) const WARMTH_TICKS: u64 = 4;
/// Liquid rises through its own kind that is this much cooler, with these odds in 256ths.
pub(crate) const BUOYANT: u8 = DEGREE as u8 / 4;
pub(crate) const CONVECTION_ODDS: u8 = 200;
/// Falling matter plunges into liquid at least this deep.
pub(crate) const PLUNGE_DEPTH: i32 = 4;
/// The speed that a blow gives the liquid beside it, and the share of it that carries on to each next column.
pub(crate) const BLOW: f64 = 0.0004;
pub(crate) const BLOW_CARRIES: f64 = 0.9;
/// What enters liquid turns aside by up to this many 256ths of its speed.
pub(crate) const FAN: i32 = 300;
/// The odds in 256ths that a cell which plunges hard throws up a drop.
pub(crate) const PLUNGE_SPLASH: i32 = 60;

// Heat.

/// A cell drifts towards the air's temperature once in this many ticks.
pub(crate) const COOLING_TICKS: u64 = 8;
/// A cold dormant cell wakes when a neighbour is hotter than this.
pub(crate) const THAWING: Heat = AMBIENT + 40 * DEGREE as Heat;
/// A conductor of the `hot` kind works from here up.
pub(crate) const TRIPS_AT: Heat = AMBIENT + 40 * DEGREE as Heat;
/// About how many times a cell tries to light a neighbour while it burns away.
pub(crate) const SPREADING: u32 = 24;
/// Fuel with no air chars from this far past its ignition point. It is more than lighting it adds.
pub(crate) const CHARS_ABOVE: i32 = 250 * DEGREE;
/// One flame in this many is smoke instead.
pub(crate) const FLAMES_PER_SMOKE: u64 = 8;

// Particles.

/// The speed that a particle gains in a tick.
pub(crate) const GRAVITY: i32 = CELL / 4;
pub(crate) const TOP_SPEED: i32 = 24 * CELL;
/// A particle that hits a wall comes back this many times slower.
pub(crate) const BOUNCE: i16 = 4;
/// Powder or rubble skids along a floor if it goes this fast across, and so many times as fast as down.
pub(crate) const SKID_SPEED: i16 = 4 * CELL as i16;
pub(crate) const SKID_SLANT: i16 = 3;
/// In a lighter liquid, a particle makes up one part in this many of its difference from the current in a tick.
pub(crate) const WADING: i32 = 8;
/// How many rows a particle rolls when it lands: debris in air; and powder, or anything that is wet.
pub(crate) const TUMBLE: usize = 12;
pub(crate) const LONG_TUMBLE: usize = 128;
/// A drop of thick liquid stays on a slope that is gentler than one in so many.
pub(crate) const THICK_MOUND: i32 = 3;

// Bodies. Lengths are in cells, and speeds in cells a tick.

/// The speed that a body gains in a tick. It is less than a particle does, so that a large one looks heavy.
pub(crate) const BODY_GRAVITY: f64 = 0.15;
pub(crate) const FASTEST_BODY: f64 = 12.0;
/// In radians a tick.
pub(crate) const FASTEST_SPIN: f64 = 0.5;
/// The longest side of a body. A piece that is larger is ground.
pub(crate) const LARGEST_BODY: u32 = 400;
/// A piece of fewer cells is debris.
pub(crate) const SMALLEST_BODY: usize = 12;
/// Past this many bodies, the oldest become ground: first those of up to `SMALL_BODY` cells.
pub(crate) const MOST_BODIES: usize = 8_192;
pub(crate) const SMALL_BODY: usize = 400;
pub(crate) const MOST_HINGES: usize = 1_024;
/// A body's cells are moved once that brings them this much nearer to it.
pub(crate) const LAG: f64 = 0.35;
/// Each move of a floating one changes the level around it, which must not be enough to move it back.
pub(crate) const LAG_AFLOAT: f64 = 0.95;
/// No more than one cell in this many may go into the ground. A body that gets this far from its cells by trying
/// is put back.
pub(crate) const MOST_BURIED: usize = 4;
pub(crate) const LONGEST_LAG: f64 = 2.5;
/// A body that has stirred within this distance for so many ticks is *weary*: it is slowed, sleeps when twice that
/// time is up, and takes `WEARY_HEAD` more or less depth to wake. Bodies and waves can keep each other going for ever.
pub(crate) const WEARY_DISTANCE: f64 = 8.0;
pub(crate) const WEARY_TICKS: u16 = 300;
pub(crate) const WEARY_HEAD: f64 = 1.5;
/// A body may sleep once no part of it has moved this far in so many ticks.
pub(crate) const CALM_DISTANCE: f64 = 0.3;
pub(crate) const CALM_TICKS: u16 = 40;

/// Loose pieces are looked for once in this many ticks.
pub(crate) const LOOSENING_TICKS: u64 = 4;
/// A piece stands on powder while its middle is no further than this beyond its foot.
pub(crate) const FOOTHOLD: i32 = 3;
/// Weak matter up to this thick is turf: it bears weight where it lies on ground, and falls when its soil goes.
pub(crate) const TURF: usize = 8;
/// A piece takes along weak matter from up to this far around it.
pub(crate) const FOLIAGE_REACH: i32 = 64;
/// The speed with which a tall piece starts to lean.
pub(crate) const TOPPLE: f64 = 0.25;

/// The share of the liquid that a body displaces which moves with it.
pub(crate) const ADDED_MASS: f64 = 0.5;
/// The share of its speed that a body as dense as the liquid loses in a tick: in any case, for each cell a tick
/// over the root of its radius, and in the thickest liquid. It never loses more than `MOST_DRAG`.
pub(crate) const BODY_DRAG: f64 = 0.06;
pub(crate) const WAKE_DRAG: f64 = 0.25;
pub(crate) const THICK_DRAG: f64 = 1.0;
pub(crate) const MOST_DRAG: f64 = 0.7;
/// Liquid pushes a body sideways by as much as it stands more than this higher on one side.
pub(crate) const LEAST_HEAD: f64 = 2.0;
/// A faster body throws some of what it displaces.
pub(crate) const BODY_SPLASH: f64 = 0.8;
/// A body ploughs through soft ground while it is faster than this. The ground counts as so many times its mass.
pub(crate) const PLOUGH_SPEED: f64 = 1.5;
pub(crate) const PLOUGH_DRAG: f64 = 6.0;

/// The least change of speed that counts as a collision.
pub(crate) const LEAST_BLOW: f64 = 0.5;
/// A body grazes the ground if it is this fast, and no more than this share of that is into the ground as it lies
/// within so many cells.
pub(crate) const GRAZE_SPEED: f64 = 2.0;
pub(crate) const GRAZE_SLANT: f64 = 0.4;
pub(crate) const GRAZE_REACH: i32 = 4;
/// A body with a larger radius shatters sooner, by the root of how much larger.
pub(crate) const STURDY_RADIUS: f64 = 30.0;
/// The most pieces that one blow makes, and the share of its speed with which they part.
pub(crate) const MOST_SHARDS: usize = 24;
pub(crate) const SHARD_SPEED: f64 = 0.15;
/// A hand makes up this share of its distance from what it holds in a tick, and leaves that this share of its spin.
pub(crate) const GRIP: f64 = 0.3;
pub(crate) const GRIP_DAMPING: f64 = 0.85;
/// A hinge holds while its body has a cell this near to the pin.
pub(crate) const PIN_REACH: f64 = 2.0;

#[cfg(feature = "bodies")]
pub(crate) mod contact {
    /// It is averaged with a body's own.
    pub const GROUND_FRICTION: f64 = 0.7;
    /// A slower body does not bounce.
    pub const BOUNCE_SPEED: f64 = 1.0;
    /// The share of its spin that a body loses in a tick, so that what rolls comes to rest.
    pub const SPIN_DRAG: f64 = 0.01;

    /// The friction of a hinge and the strength of a motor, over the torque that would lift its bodies at the rim.
    pub const HINGE_DRAG: f64 = 0.004;
    pub const MOTOR_STRENGTH: f64 = 4.0;
}

/// A velocity that a program gives in cells a tick.
pub(crate) fn in_units((x, y): (f32, f32)) -> [i32; 2] {
    [x, y].map(|speed| (speed.clamp(-24.0, 24.0) * CELL as f32) as i32)
}
