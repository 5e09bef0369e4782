//! What machines do to bodies.

use super::{Bodies, Vector, body::Hinge};
use crate::base::geometry::CellPos;

impl Bodies {
    /// Has the body at `pos` go at least this fast along a step. Returns whether there is one.
    pub fn carry(&mut self, pos: CellPos, (dx, dy): (i32, i32), speed: f64) -> bool {
        let Some((id, body)) = self.at(pos).and_then(|id| Some((id, self.list.get_mut(&id)?))) else {
            return false;
        };
        let way = Vector::new(dx.into(), dy.into());
        if !body.kinematic {
            body.velocity += way * (speed - body.velocity.dot(way)).max(0.0);
            self.rouse(id, true);
        }
        true
    }

    /// Drives the nearest hinge within `reach` for one tick, in degrees clockwise.
    pub fn drive(&mut self, pos: CellPos, reach: f64, degrees: f64) {
        let distance = |it: &Hinge| (self.list[&it.body].pose.to_world(it.pins[0]) - pos.into()).length();
        let near = self.hinges.iter().filter(|it| distance(it) <= reach);
        if let Some(&hinge) = near.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            self.driven.push((hinge, degrees.to_radians()));
            self.rouse(hinge.body, true);
        }
    }
}
