//! One cell that has left the grid.

use super::tuning::{CELL, TOP_SPEED};
use crate::{base::geometry::CellPos, grid::grain::Grain};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Particle {
    pub pos: CellPos,
    /// Where it is inside that cell.
    pub within: [u8; 2],
    pub velocity: [i16; 2],
    pub grain: Grain,
    pub trapped: bool,
}

impl Particle {
    pub fn new(pos: CellPos, velocity: [i32; 2], grain: Grain) -> Self {
        let velocity = velocity.map(|speed| speed.clamp(-TOP_SPEED, TOP_SPEED) as i16);
        Self { pos, within: [128; 2], velocity, grain: grain.stopped(), trapped: false }
    }

    /// The cells that it is about to cross, the nearest first.
    pub fn course(&self) -> impl Iterator<Item = CellPos> + use<> {
        Self { velocity: self.velocity.map(|speed| -speed), ..*self }.trail()
    }

    /// The cells that it has crossed in the last tick, the latest first.
    pub fn trail(&self) -> impl Iterator<Item = CellPos> + use<> {
        let (Self { pos, within, .. }, [across, down]) = (*self, self.velocity.map(i32::from));
        let steps = across.abs().max(down.abs()).div_euclid(CELL) + 1;
        let back = move |axis: usize, speed: i32, step: i32| {
            (i32::from(within[axis]) - speed * step / steps).div_euclid(CELL)
        };
        (0..=steps).map(move |step| pos.offset(back(0, across, step), back(1, down, step)))
    }
}
