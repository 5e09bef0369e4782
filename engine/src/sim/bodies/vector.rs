//! Points, directions and poses, in cells. The middle of a cell is at its whole coordinates.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

use crate::base::geometry::CellPos;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    pub const ZERO: Self = Self::new(0.0, 0.0);

    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` is clockwise from it.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// A quarter turn clockwise.
    pub fn across(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Turned as the x axis is to the direction `turn`.
    pub fn turned(self, turn: Self) -> Self {
        self * turn.x + self.across() * turn.y
    }

    pub fn unturned(self, turn: Self) -> Self {
        self.turned(Self::new(turn.x, -turn.y))
    }

    pub fn limited(self, length: f64) -> Self {
        if self.length() > length { self * (length / self.length()) } else { self }
    }

    pub fn cell(self) -> CellPos {
        CellPos::new((self.x + 0.5).floor() as i32, (self.y + 0.5).floor() as i32)
    }

    #[cfg(feature = "bodies")]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

impl From<CellPos> for Vector {
    fn from(pos: CellPos) -> Self {
        Self::new(pos.x.into(), pos.y.into())
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

/// Where a body's own frame is in the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub origin: Vector,
    /// The way that its x axis points.
    pub turn: Vector,
}

impl Pose {
    pub fn upright(origin: CellPos) -> Self {
        Self { origin: origin.into(), turn: Vector::new(1.0, 0.0) }
    }

    pub fn to_world(self, local: Vector) -> Vector {
        self.origin + local.turned(self.turn)
    }

    pub fn to_local(self, world: Vector) -> Vector {
        (world - self.origin).unturned(self.turn)
    }

    /// The pose with this turn that has `local` at `world`.
    pub fn with(local: Vector, world: Vector, turn: Vector) -> Self {
        Self { origin: world - local.turned(turn), turn }
    }

    /// The most that a point within `radius` of `centre` differs between the two.
    pub fn distance(self, other: Self, centre: Vector, radius: f64) -> f64 {
        (self.to_world(centre) - other.to_world(centre)).length() + (self.turn - other.turn).length() * radius
    }
}
