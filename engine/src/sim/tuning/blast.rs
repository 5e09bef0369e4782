//! Blasts. The *force* of one at a cell is how many more cells of air it could cross from there.

use super::CELL;

/// The largest radius of a blast, an impulse or a gust, and the furthest that a charge reaches.
pub(crate) const MAX_BLAST_RADIUS: u32 = 256;

/// Detonation crosses this many cells of solid explosive in a tick. It is slower by these factors in a cell that has
/// none, one and so on of its eight neighbours explosive too, and gives these shares of its energy.
pub(crate) const DETONATION_SPEED: u32 = 16;
pub(crate) const SLOWNESS: [u32; 9] = [8, 8, 8, 4, 2, 1, 1, 1, 1];
pub(crate) const YIELD: [f64; 9] = [0.05, 0.05, 0.1, 0.3, 0.6, 1.0, 1.0, 1.0, 1.0];
/// A charge that has detonated for this many ticks bursts with what it has, and goes on as a new one.
pub(crate) const LONGEST_CHARGE: u8 = 6;
/// This many cells of an explosive have the energy to reach its `blast_radius` from one point in open air.
pub(crate) const FULL_CHARGE: f64 = 100.0;

/// Breaking a cell takes this force times its hardness, and up to half as much more by chance.
pub(crate) const BREAKING_FORCE: f32 = 16.0;
/// A body gives way, so it takes this many times more, and feels nothing that confinement adds.
pub(crate) const BODY_TOUGHNESS: f32 = 3.0;
/// This force, times the blast's strength, sets off another explosive.
pub(crate) const SYMPATHY: f32 = 2.0;

/// The temperature of a blast that an edit sets off, in °C, unless it is given.
pub(crate) const BLAST_CELSIUS: f64 = 1000.0;
/// A blast has a flame, leaves marks and lights explosives from this temperature up.
pub(crate) const FLAME_CELSIUS: f64 = 400.0;
/// The share of its reach that the fireball fills, and how far the lumps of that stand out.
pub(crate) const FIREBALL: f32 = 0.5;
pub(crate) const LUMPS: f32 = 0.2;
/// The share of its reach in which it warms matter.
pub(crate) const HEATED: f32 = 0.7;
/// How many cells deep it blackens a wall.
pub(crate) const SCORCH_DEPTH: i32 = 4;
/// How many ticks its flash shows.
pub(crate) const FLASH_TICKS: u64 = 4;

/// Beyond this many cells and a fifth of the reach, rubble is left lying. That bounds the cost of a tick.
pub(crate) const THROWN: f32 = 40.0;
/// Debris gains this speed for each unit of force, up to `FASTEST_DEBRIS`, and up to twice that if it is confined.
pub(crate) const DEBRIS_SPEED: f32 = 0.6 * CELL as f32;
pub(crate) const FASTEST_DEBRIS: f32 = 6.0 * CELL as f32;
/// Under liquid it throws the surface from up to this many times its reach, at this speed over the root of its force.
pub(crate) const DEEPEST_PLUME: f32 = 4.0;
pub(crate) const PLUME_SPEED: f32 = 1.1;
/// The pressure that it leaves in open air, over the root of its force less `POP`. So a trail does not blow itself
/// away.
pub(crate) const SHOCK: f32 = 0.8;
pub(crate) const POP: f32 = 1.8;
/// The impulse on a cell of a body for each unit of force. A body is thrown no faster than `THROW` times the root of
/// the force, and with at least this share of it upwards, unless it is confined.
pub(crate) const BLAST_PUSH: f64 = 1.5;
pub(crate) const THROW: f64 = 1.0;
pub(crate) const LOFT: f64 = 0.5;
