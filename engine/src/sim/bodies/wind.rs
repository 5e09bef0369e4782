//! What air does to a body: pressure on each side that is open to it, and the drag of the wind.
//!
//! Only pressure above the least around the body counts. Otherwise air at one pressure would hold it to whatever it
//! lies on.

use super::{
    Bodies, ROWS_PER_BODY,
    body::{Activity, Body},
    vector::Vector,
};
use crate::{
    base::geometry::AROUND,
    sim::{
        air::{Air, Probe, Sample},
        tuning::{
            BODY_GRAVITY,
            air::{AIR_WEIGHT, FELT_PRESSURE, WAKING_PUSH, WIND_DRAG},
        },
        workers::Workers,
    },
};

/// A side of a cell that has air at it.
struct Face {
    at: Vector,
    inwards: Vector,
    air: Sample,
}

impl Bodies {
    pub fn feel(&mut self, air: &Air, workers: &mut Workers) {
        if !self.is_on() || self.index.is_empty() {
            return;
        }
        let chunks = air.stronger_than(FELT_PRESSURE, workers);
        let mut ids: Vec<_> =
            chunks.flat_map(|chunk| self.index.near(chunk.rect().grown(1))).map(|it| it.0).collect();
        ids.sort_unstable();
        ids.dedup();
        ids.retain(|id| !self.list[id].kinematic && self.list[id].activity != Activity::Waiting);
        let loads = workers.map(&ids, ROWS_PER_BODY * ids.len(), &|id| {
            let body = &self.list[id];
            load(body, &faces(body, &mut air.probe()))
        });
        for (id, (force, torque)) in ids.into_iter().zip(loads) {
            let body = self.list.get_mut(&id).expect("it is listed");
            let is_free = body.load.displaced > 0.0 || self.hinges.iter().any(|hinge| hinge.holds(id));
            let is_felt = force.length() + torque.abs() / body.mass.radius
                > WAKING_PUSH[usize::from(is_free)] * body.mass.total;
            if is_felt || body.activity == Activity::Awake {
                let moved = body.mass.total + body.load.cargo + body.load.displaced;
                body.velocity += force * (BODY_GRAVITY / moved);
                body.spin += torque * BODY_GRAVITY * body.mass.total / (body.mass.inertia * moved);
                self.rouse(id, false);
            }
        }
    }
}

fn faces(body: &Body, probe: &mut Probe) -> Vec<Face> {
    let mut faces = Vec::new();
    for pos in body.placed() {
        if probe.is_enclosed(pos) {
            continue;
        }
        for (dx, dy) in AROUND.into_iter().take(4) {
            let face = |air| Face { at: pos.into(), inwards: -Vector::new(dx.into(), dy.into()), air };
            faces.extend(probe.sample(pos.offset(dx, dy)).map(face));
        }
    }
    faces
}

/// The force, in mass as in `Load`, and the torque about the centre.
fn load(body: &Body, faces: &[Face]) -> (Vector, f64) {
    let least = faces.iter().map(|face| face.air.pressure).fold(f32::MAX, f32::min);
    let (mut force, mut torque) = (Vector::ZERO, 0.0);
    for Face { at, inwards, air } in faces {
        let wind = Vector::new(air.wind[0].into(), air.wind[1].into());
        // Like a particle, it feels only wind that is faster than it is.
        let speed = (wind - body.velocity_at(*at)).dot(*inwards).min(wind.dot(*inwards)).max(0.0);
        let push =
            *inwards * (AIR_WEIGHT * (f64::from(air.pressure - least) + WIND_DRAG * speed * wind.length()));
        force += push;
        torque += (*at - body.centre()).cross(push);
    }
    // Or a very light one would be thrown faster than the air goes, and back again.
    let most = body.mass.total / BODY_GRAVITY;
    let share = most / (force.length() + torque.abs() / body.mass.radius).max(most);
    (force * share, torque * share)
}
