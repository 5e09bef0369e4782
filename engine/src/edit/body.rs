//! Edits that make, join and move rigid bodies.

use super::{Action, Edit};
use crate::{
    base::geometry::{CellPos, WORLD_LIMIT},
    sim::{
        bodies::{Change, Vector},
        event::BodyId,
    },
};

/// The fastest motor, in degrees a tick.
pub(super) const FASTEST_MOTOR: f64 = 25.0;
/// No number in a change of a body is larger.
pub(super) const LARGEST: f64 = WORLD_LIMIT as f64;

fn number(value: f64, limit: f64) -> f64 {
    value.clamp(-limit, limit)
}

fn vector((x, y): (f64, f64)) -> Vector {
    Vector::new(number(x, LARGEST), number(y, LARGEST))
}

/// Points are in cells, with the middle of a cell at its whole coordinates. Angles are in degrees clockwise. An edit
/// that names a body is refused if that is gone.
///
/// ```
/// use grainfall::{CellRect, Edit, Options, World};
///
/// let mut world = World::boxed(200, 100, &Options::new())?;
/// let wood = world.materials().id("wood")?;
/// world.apply(&Edit::rect(CellRect::new((20, 80), 60, 4), wood).loose())?;
/// let lift = world.body_at((50, 81)).unwrap();
/// world.apply(&Edit::kinematic(lift, true))?;
/// world.apply(&Edit::velocity(lift, (0.0, -0.5), 0.0))?;
/// for _ in 0..100 {
///     world.step()?;
/// }
/// assert_eq!(world.body_at((50, 31)), Some(lift));
/// # Ok::<(), grainfall::Error>(())
/// ```
impl Edit {
    /// Makes the solid that a rectangle, circle, line or paste paints a free body, one for each piece. The edit may
    /// then be at most 400 cells a side.
    #[must_use]
    pub fn loose(mut self) -> Self {
        if let Action::Paint { loose, .. } | Action::Paste { loose, .. } = &mut self.action {
            *loose = true;
        }
        self
    }

    /// Makes the connected solid at `at` a free body. It is refused if there is none, or it is over 400 cells across.
    pub fn loosen(at: impl Into<CellPos>) -> Self {
        Action::Loosen(at.into()).into()
    }

    /// Pins the body at `at` there: to the body at `to`, or else to the world. Other solids there are loosened first.
    pub fn hinge(at: impl Into<CellPos>, to: Option<CellPos>) -> Self {
        Action::Hinge { at: at.into(), to, motor: None }.into()
    }

    /// Makes a hinge drive its body, at up to 25 degrees a tick. A new hinge replaces one at the same place.
    #[must_use]
    pub fn motor(mut self, degrees: f64) -> Self {
        if let Action::Hinge { motor, .. } = &mut self.action {
            *motor = Some(number(degrees, FASTEST_MOTOR));
        }
        self.given([degrees])
    }

    fn change(id: BodyId, change: Change) -> Self {
        Action::Body { id, change }.into()
    }

    /// Puts a body's centre somewhere else in the simulated part of the world, at once.
    pub fn pose(body: BodyId, centre: (f64, f64), angle: f64) -> Self {
        Self::change(body, Change::Pose { centre: vector(centre), angle: number(angle, LARGEST) })
            .given([centre.0, centre.1, angle])
    }

    /// Sets a body's velocity and spin, for each tick. It goes no faster than 12 cells a tick.
    pub fn velocity(body: BodyId, velocity: (f64, f64), spin: f64) -> Self {
        Self::change(body, Change::Velocity { velocity: vector(velocity), spin: number(spin, LARGEST) })
            .given([velocity.0, velocity.1, spin])
    }

    /// Applies a force at a point of the world for one tick. One as large as the body's
    /// [`mass`](crate::Body::mass) adds a cell a tick to its speed.
    pub fn force(body: BodyId, force: (f64, f64), at: (f64, f64)) -> Self {
        Self::change(body, Change::Push { impulse: vector(force), at: vector(at) })
            .given([force.0, force.1, at.0, at.1])
    }

    /// Pulls a point of a body towards `to` for one tick, as a hand would. [`Body::grip`](crate::Body::grip) gives
    /// the point.
    pub fn drag(body: BodyId, grip: (f64, f64), to: (f64, f64)) -> Self {
        Self::change(body, Change::Drag { grip: vector(grip), to: vector(to) })
            .given([grip.0, grip.1, to.0, to.1])
    }

    /// A kinematic body keeps the velocity that it is given, as a lift or a door does. It pushes all that is loose,
    /// and passes behind the ground.
    pub fn kinematic(body: BodyId, kinematic: bool) -> Self {
        Self::change(body, Change::Kinematic(kinematic))
    }
}
