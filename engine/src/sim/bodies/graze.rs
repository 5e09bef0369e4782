//! A fast body that runs along the ground keeps its speed.
//!
//! A slope is made of steps, and at speed the solver trips a body on each one that is left in the outline. So a blow
//! is judged again by how the ground lies over several cells around it.

use super::{Bodies, Scene, breaking::Blow, vector::Vector};
use crate::{
    base::geometry::{CellPos, CellRect},
    sim::tuning::{GRAZE_REACH, GRAZE_SLANT, GRAZE_SPEED},
};

impl Bodies {
    pub(super) fn graze(&mut self, blow: &mut Blow, scene: &mut Scene) {
        let (body, before) = (self.list.get_mut(&blow.body).expect("it is listed"), blow.before);
        if blow.other.is_some() || before.length() < GRAZE_SPEED {
            return;
        }
        let mut is_ground = |pos: CellPos| {
            scene.grid.peek(pos).0 >= scene.tick.tables.first_powder && !self.index.is_taken(pos)
        };
        let mut ahead = (0..body.mass.radius as i32 + 2)
            .map(|step| (body.centre() + before.limited(1.0) * step.into()).cell());
        if ahead.any(&mut is_ground) {
            return;
        }
        let (at, mut inwards) = (blow.at.cell(), Vector::ZERO);
        for pos in CellRect::new(at, 1, 1).grown(GRAZE_REACH).cells() {
            if is_ground(pos) && pos.distance_squared(at) <= i64::from(GRAZE_REACH * GRAZE_REACH) {
                inwards += Vector::from(pos) - at.into();
            }
        }
        let inwards = inwards.limited(1.0);
        let approach = before.dot(inwards).max(0.0);
        let along = before - inwards * approach;
        let kept = along.limited(along.length() - body.mass.friction * approach);
        if inwards != Vector::ZERO
            && approach < GRAZE_SLANT * before.length()
            && kept.length() > body.velocity.length()
        {
            (body.velocity, blow.speed) = (kept, approach);
        }
    }
}
