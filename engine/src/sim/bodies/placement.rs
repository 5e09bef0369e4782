//! Where a body's cells lie in the grid.
//!
//! They are turned by quarter turns and three shears, which is one-to-one at every angle: no cell is lost or
//! doubled, and no hole opens inside a body. It works on any cell, so matter in a body's way can be moved with it.

use serde::{Deserialize, Serialize};

use super::vector::{Pose, Vector};
use crate::base::geometry::CellPos;

/// A shear of one cell for each cell, in fixed point.
const SHIFT: u32 = 14;
const ONE: i32 = 1 << SHIFT;
/// From one angle that cells are laid at to the next, the furthest moves about this many cells.
const ANGLE_STEP: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Placement {
    origin: [i32; 2],
    quarters: u8,
    /// The tangent of half the rest of the angle, and the sine of all of it.
    tangent: i32,
    sine: i32,
}

#[inline(always)]
fn sheared(by: i32, at: i32) -> i32 {
    (by * at + ONE / 2) >> SHIFT
}

#[inline(always)]
fn quartered(pos: CellPos, quarters: u8) -> CellPos {
    let pos = if quarters & 1 == 1 { CellPos::new(-pos.y, pos.x) } else { pos };
    if quarters & 2 == 2 { CellPos::new(-pos.x, -pos.y) } else { pos }
}

impl Placement {
    pub fn upright(origin: CellPos) -> Self {
        Self { origin: [origin.x, origin.y], quarters: 0, tangent: 0, sine: 0 }
    }

    /// The nearest to `pose`, for cells within `radius` of `centre`.
    pub fn near(pose: Pose, centre: Vector, radius: f64) -> Self {
        let (mut turn, mut quarters) = (pose.turn, 0);
        while quarters < 3 && turn.x < turn.y.abs() {
            turn = -turn.across();
            quarters += 1;
        }
        // A power of two, so that the angles stay the same while a body burns away.
        let step = 1.0 / f64::from(((2.0 * radius / ANGLE_STEP) as u32).next_power_of_two());
        let tangent = (turn.y / (1.0 + turn.x) / step + 0.5).floor() * step;
        let fixed = |value: f64| (value * f64::from(ONE)) as i32;
        let sine = fixed(2.0 * tangent / (1.0 + tangent * tangent));
        let unmoved = Self { origin: [0, 0], quarters, tangent: fixed(tangent), sine };
        let origin = Pose::with(centre, pose.to_world(centre), unmoved.pose().turn).origin.cell();
        Self { origin: [origin.x, origin.y], ..unmoved }
    }

    /// The pose that it stands for.
    pub fn pose(self) -> Pose {
        let tangent = f64::from(self.tangent) / f64::from(ONE);
        let turn = Vector::new(1.0 - tangent * tangent, 2.0 * tangent) * (1.0 / (1.0 + tangent * tangent));
        let turn = (0..self.quarters).fold(turn, |turn, _| turn.across());
        Pose { origin: Vector::new(self.origin[0].into(), self.origin[1].into()), turn }
    }

    #[inline(always)]
    pub fn to_world(self, local: CellPos) -> CellPos {
        let CellPos { x, y } = quartered(local, self.quarters);
        let x = x - sheared(self.tangent, y);
        let y = y + sheared(self.sine, x);
        CellPos::new(self.origin[0] + x - sheared(self.tangent, y), self.origin[1] + y)
    }

    /// For a cell near the body.
    #[inline(always)]
    pub fn to_local(self, world: CellPos) -> CellPos {
        let (x, y) = (world.x - self.origin[0], world.y - self.origin[1]);
        let x = x + sheared(self.tangent, y);
        let y = y - sheared(self.sine, x);
        quartered(CellPos::new(x + sheared(self.tangent, y), y), 4 - self.quarters)
    }

    pub fn is_valid(self) -> bool {
        self.quarters < 4 && [self.tangent, self.sine].iter().all(|it| (-ONE..=ONE).contains(it))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::CellRect;

    #[test]
    fn every_angle_is_one_to_one_and_near_the_true_one() {
        for degrees in 0..360 {
            let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
            let pose = Pose { origin: Vector::new(100.3, -7.6), turn: Vector::new(cosine, sine) };
            let placement = Placement::near(pose, Vector::ZERO, 30.0);
            for local in CellRect::new((-20, -20), 41, 41).cells() {
                let world = placement.to_world(local);
                assert_eq!(placement.to_local(world), local);
                assert!((Vector::from(world) - pose.to_world(local.into())).length() < 2.5, "at {degrees}°");
            }
        }
    }
}
