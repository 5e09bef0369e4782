//! What a blast or an impulse has left to do to bodies, once the pieces that have come loose are bodies too.

use crate::base::geometry::{CellPos, CellRect};

pub(crate) enum Jolt {
    Impulse { at: CellPos, radius: u32, velocity: [i32; 2] },
    Blast { area: CellRect, pushes: Vec<Push>, is_confined: bool },
}

impl Jolt {
    /// Where it may have changed cells.
    pub fn area(&self) -> CellRect {
        match *self {
            Self::Impulse { at, radius, .. } => CellRect::new(at, 1, 1).grown(radius as i32),
            Self::Blast { area, .. } => area,
        }
    }
}

/// A wave that has met a solid cell, and not broken it.
pub(crate) struct Push {
    pub at: CellPos,
    /// The step into that cell, and how squarely the wave met it, from 0 to 1.
    pub side: (i32, i32),
    pub facing: f32,
    pub force: f32,
}
