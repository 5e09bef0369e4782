//! Cells that bodies throw off.

use super::vector::Vector;
use crate::{
    base::geometry::CellPos,
    grid::grain::Grain,
    sim::{particle::Particle, tuning::CELL},
};

pub(super) fn launch(particles: &mut Vec<Particle>, pos: CellPos, velocity: Vector, grain: Grain) {
    particles.push(flying(pos, velocity, grain));
}

pub(super) fn flying(pos: CellPos, velocity: Vector, grain: Grain) -> Particle {
    Particle::new(pos, [velocity.x, velocity.y].map(|it| (it * f64::from(CELL)) as i32), grain)
}

/// From -1 to 1 each way, by a roll.
pub(super) fn scatter(roll: u64) -> Vector {
    Vector::new(f64::from(roll as u8) - 127.5, f64::from((roll >> 8) as u8) - 127.5) * (1.0 / 128.0)
}
