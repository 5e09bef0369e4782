//! The faces of a body: the cells at which it can give or take.

use crate::{
    base::geometry::{CellPos, ChunkPos},
    grid::grain::FULL,
    materials::tables::Id,
};

/// The height of one cell, in units of fill. Levels count upwards.
pub(super) const CELL_HEIGHT: i32 = FULL as i32;

/// Pressure pushes liquid over dry ground only from this depth, so puddles do not thin out for ever.
const WETTING: i32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exposure {
    /// The top of a column, under air.
    Open,
    /// The top of a column, under a lighter fluid. For a rising gas it is the underside.
    Covered,
    /// The top of a column, under something that does not give way.
    Capped,
    /// The top of a column, under its own liquid on the move.
    Showered,
    /// Beside air, or its own liquid on the move, with something firm under that.
    Dry,
    /// The same, over a drop. It takes nothing, or walls of liquid would move out in terraces.
    Sheer,
    /// Beside a lighter fluid.
    Wet,
    /// On the solid lip of a drop: perhaps a hole in a wall.
    Lip,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    pub part: u16,
    pub x: u8,
    pub y: u8,
    pub exposure: Exposure,
    /// For a side face, -1 or 1.
    pub dx: i8,
    pub fill: u8,
    /// The most that it may give. No two faces count the same fill.
    pub stock: u16,
    /// What the face is exposed to.
    pub medium: Id,
}

impl Face {
    pub fn position(&self, chunk: ChunkPos) -> CellPos {
        chunk.origin().offset(self.x.into(), self.y.into())
    }

    /// Above the bottom of the chunk's top row.
    pub fn level(&self) -> i32 {
        let base = -i32::from(self.y) * CELL_HEIGHT;
        if self.dx == 0 { base + i32::from(self.fill) } else { base + WETTING }
    }

    /// A full cell under a roof gives only at the very top of its body. Lower down it is under pressure.
    pub fn is_sealed(&self) -> bool {
        self.exposure == Exposure::Capped && self.fill == FULL
    }

    pub fn can_take(&self) -> bool {
        match self.exposure {
            Exposure::Open | Exposure::Dry | Exposure::Lip => true,
            Exposure::Covered | Exposure::Capped | Exposure::Showered => self.fill < FULL,
            Exposure::Sheer | Exposure::Wet => false,
        }
    }
}
