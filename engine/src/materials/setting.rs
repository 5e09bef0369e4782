//! How a machine is set: the way that it faces, and a number.

use crate::base::geometry::CellPos;

/// The way that a machine points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Facing {
    /// Towards greater x.
    #[default]
    Right,
    /// Towards greater y.
    Down,
    /// Towards lesser x.
    Left,
    /// Towards lesser y.
    Up,
}

impl Facing {
    /// Clockwise from the right.
    pub const ALL: [Self; 4] = [Self::Right, Self::Down, Self::Left, Self::Up];
    pub(crate) const NAMES: [(&str, Self); 4] =
        [("right", Self::Right), ("down", Self::Down), ("left", Self::Left), ("up", Self::Up)];

    /// After this many quarter turns clockwise.
    #[must_use]
    pub fn turned(self, quarters: u8) -> Self {
        Self::ALL[(self as usize + usize::from(quarters)) % 4]
    }

    /// One cell that way, as x and y.
    pub fn step(self) -> (i32, i32) {
        [(1, 0), (0, 1), (-1, 0), (0, -1)][self as usize]
    }

    pub(crate) fn from(self, pos: CellPos, cells: i32) -> CellPos {
        pos.offset(self.step().0 * cells, self.step().1 * cells)
    }

    pub(crate) fn mirrored(self) -> Self {
        if self.step().1 == 0 { self.turned(2) } else { self }
    }
}

/// What the number of a machine means. See [`Material::dial`](crate::Material::dial).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dial {
    /// Such as `channel` or `delay`.
    pub name: &'static str,
    /// What each step of the number is worth, in `unit`.
    pub step: f32,
    /// Such as `ticks`; empty for a plain number.
    pub unit: &'static str,
    /// The number that it has unless another is given.
    pub usual: u8,
}

impl Dial {
    /// The highest number. The lowest is 0.
    pub const MAX: u8 = 63;
}

/// Both in one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Setting(pub u8);

impl Setting {
    pub fn new(facing: Facing, number: u8) -> Self {
        Self(number.min(Dial::MAX) << 2 | facing as u8)
    }

    pub fn facing(self) -> Facing {
        Facing::ALL[usize::from(self.0 & 3)]
    }

    pub fn number(self) -> u8 {
        self.0 >> 2
    }
}
