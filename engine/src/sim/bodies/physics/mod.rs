//! Contacts and hinges, by rapier. This folder is all that knows it.
//!
//! It is given the awake bodies as they are, and gives back their poses and velocities. What it keeps from tick to
//! tick, such as the forces in a pile, only makes that steadier: a world opens whole without it.

mod convex;
mod ground;
mod outline;

use std::collections::{BTreeMap, BTreeSet};

use ground::Ground;
use rapier2d_f64::prelude as rapier;
use serde::{Deserialize, Serialize};

use super::{
    MOST_MOVE, ROWS_PER_BODY, Scene,
    body::{Body, BodyId, Hinge},
    breaking::Blow,
    groups::swept,
    index::Index,
    vector::{Pose, Vector},
};
use crate::{
    base::seal,
    sim::tuning::{
        BODY_GRAVITY, FASTEST_BODY, LEAST_BLOW,
        contact::{BOUNCE_SPEED, HINGE_DRAG, MOTOR_STRENGTH, SPIN_DRAG},
    },
};

/// What a snapshot must have been made by. It changes with the crate, and with the types here.
const VERSION: &str = "rapier2d-f64 0.36.1, 1";

/// Its springs are tuned in seconds.
const TICKS_PER_SECOND: f64 = 60.0;
/// The length that its tolerances are shares of, in cells.
const LENGTH_UNIT: f64 = 10.0;

/// Softer contacts let a tall stack sag by a cell.
const CONTACT_HERTZ: f64 = 60.0;

fn to_rapier(vector: Vector) -> rapier::Vector {
    rapier::Vector::new(vector.x, vector.y)
}

fn from_rapier(vector: rapier::Vector) -> Vector {
    Vector::new(vector.x, vector.y)
}

fn pose_of(body: &rapier::RigidBody) -> Pose {
    Pose {
        origin: from_rapier(body.translation()),
        turn: Vector::new(body.rotation().re, body.rotation().im),
    }
}

/// A body's handles, and what they were last told.
#[derive(Serialize, Deserialize)]
struct Twin {
    body: rapier::RigidBodyHandle,
    collider: Option<rapier::ColliderHandle>,
    makeup: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Physics {
    world: rapier::PhysicsWorld,
    /// What the ground belongs to, and hinges in the world are fixed to.
    earth: rapier::RigidBodyHandle,
    twins: BTreeMap<BodyId, Twin>,
    hinges: Vec<(Hinge, rapier::ImpulseJointHandle)>,
    ground: Ground,
}

impl Default for Physics {
    fn default() -> Self {
        let mut world = rapier::PhysicsWorld::new();
        world.gravity = rapier::Vector::new(0.0, BODY_GRAVITY * TICKS_PER_SECOND * TICKS_PER_SECOND);
        let parameters = &mut world.integration_parameters;
        parameters.dt = 1.0 / TICKS_PER_SECOND;
        parameters.length_unit = LENGTH_UNIT;
        parameters.normalized_max_linear_velocity = FASTEST_BODY * TICKS_PER_SECOND / LENGTH_UNIT;
        parameters.warmstart_joints = true;
        parameters.contact_softness.natural_frequency = CONTACT_HERTZ;
        let earth = world.insert_body(rapier::RigidBodyBuilder::fixed());
        Self { world, earth, twins: BTreeMap::new(), hinges: Vec::new(), ground: Ground::default() }
    }
}

impl Physics {
    pub fn save(&self) -> Vec<u8> {
        seal::plain(&(VERSION, self))
    }

    /// `None` if another version made it.
    pub fn load(bytes: &[u8]) -> Option<Self> {
        let (version, rest) = postcard::take_from_bytes::<&str>(bytes).ok()?;
        (version == VERSION).then(|| postcard::from_bytes(rest).ok())?
    }

    /// Moves the awake bodies by one tick.
    pub fn step(
        &mut self,
        list: &mut BTreeMap<BodyId, Body>,
        awake: &BTreeSet<BodyId>,
        hinges: &[Hinge],
        index: &Index,
        scene: &mut Scene,
    ) -> Vec<Blow> {
        for (_, twin) in self.twins.extract_if(.., |id, _| !awake.contains(id)) {
            self.world.remove_body(twin.body);
        }
        let is_new = |id: &&BodyId| self.twins.get(id).is_none_or(|twin| twin.makeup != list[id].makeup);
        let new: Vec<_> = awake.iter().filter(is_new).collect();
        let colliders =
            scene.workers.map(&new, 2 * ROWS_PER_BODY * new.len(), &|id| convex::collider(&list[id].shape));
        let mut colliders = new.into_iter().zip(colliders).peekable();
        awake
            .iter()
            .for_each(|id| self.tell(*id, &list[id], colliders.next_if(|it| it.0 == id).map(|it| it.1)));
        self.tell_hinges(hinges, list);
        let reaches = awake
            .iter()
            .filter(|id| !list[id].kinematic)
            .map(|id| swept(&list[id], index.bounds(*id)).grown(2));
        self.ground.cover(reaches, &mut self.world, self.earth, index, scene);
        self.world.step();
        awake.iter().filter_map(|id| self.follow(*id, list.get_mut(id).expect("it is listed"))).collect()
    }

    /// With a `collider` if its cells have changed.
    fn tell(&mut self, id: BodyId, body: &Body, collider: Option<rapier::ColliderBuilder>) {
        let twin = self.twins.entry(id).or_insert_with(|| {
            let builder = rapier::RigidBodyBuilder::dynamic().can_sleep(false);
            Twin { body: self.world.insert_body(builder.user_data(id.0.into())), collider: None, makeup: 0 }
        });
        let mass = body.mass;
        if let Some(collider) = collider {
            twin.collider.into_iter().for_each(|old| _ = self.world.remove_collider(old));
            let collider = collider
                .mass_properties(rapier::MassProperties::new(
                    to_rapier(mass.centre),
                    mass.total,
                    mass.inertia,
                ))
                .friction(mass.friction)
                .restitution_combine_rule(rapier::CoefficientCombineRule::Max);
            twin.collider = Some(self.world.insert_collider(collider, Some(twin.body)));
            twin.makeup = body.makeup;
        }
        // A slow body does not bounce, or it would never come to rest.
        let bounce = if body.velocity.length() > BOUNCE_SPEED { mass.bounce } else { 0.0 };
        if let Some(collider) = twin.collider.filter(|&it| self.world.colliders[it].restitution() != bounce) {
            self.world.colliders[collider].set_restitution(bounce);
        }
        let own = &mut self.world.bodies[twin.body];
        if own.is_kinematic() != body.kinematic {
            let kinds = [rapier::RigidBodyType::Dynamic, rapier::RigidBodyType::KinematicVelocityBased];
            own.set_body_type(kinds[usize::from(body.kinematic)], true);
        }
        if pose_of(own) != body.pose {
            let turn = rapier::Rotation::from_cos_sin_unchecked(body.pose.turn.x, body.pose.turn.y);
            own.set_position(rapier::Pose::from_parts(to_rapier(body.pose.origin), turn), true);
        }
        own.set_gravity_scale(body.heaviness, true);
        own.set_angular_damping(if body.kinematic { 0.0 } else { SPIN_DRAG * TICKS_PER_SECOND });
        own.set_linvel(to_rapier(body.velocity * TICKS_PER_SECOND), true);
        own.set_angvel(body.spin * TICKS_PER_SECOND, true);
        own.set_soft_ccd_prediction(if body.top_speed() > 0.5 { body.top_speed() + 0.5 } else { 0.0 });
    }

    fn tell_hinges(&mut self, hinges: &[Hinge], list: &BTreeMap<BodyId, Body>) {
        let wanted: Vec<_> = hinges.iter().filter(|hinge| self.twins.contains_key(&hinge.body)).collect();
        // A joint goes with its body, which may have slept in between.
        self.hinges.retain(|(hinge, joint)| {
            let stays = wanted.contains(&hinge) && self.world.impulse_joints.get(*joint).is_some();
            if !stays {
                self.world.remove_impulse_joint(*joint);
            }
            stays
        });
        for hinge in wanted {
            if self.hinges.iter().any(|known| known.0 == *hinge) {
                continue;
            }
            let masses = [Some(hinge.body), hinge.other].into_iter().flatten().map(|id| list[&id].mass);
            let (mass, radius) = (masses.map(|it| it.total).sum::<f64>(), list[&hinge.body].mass.radius);
            // The torque that would lift both at the first one's rim.
            let lift = mass * radius * self.world.gravity.y;
            let (speed, strength) = hinge.motor.map_or((0.0, HINGE_DRAG), |speed| (speed, MOTOR_STRENGTH));
            let joint = rapier::RevoluteJointBuilder::new()
                .local_anchor1(to_rapier(hinge.pins[1]))
                .local_anchor2(to_rapier(hinge.pins[0]))
                .contacts_enabled(hinge.other.is_none())
                .motor_velocity(speed * TICKS_PER_SECOND, 1e4)
                .motor_max_force(strength * lift);
            let other = hinge.other.map_or(self.earth, |id| self.twins[&id].body);
            self.hinges
                .push((*hinge, self.world.insert_impulse_joint(other, self.twins[&hinge.body].body, joint)));
        }
    }

    /// Takes over a body's new pose and velocity. Returns the blow that it has had, if any.
    fn follow(&self, id: BodyId, body: &mut Body) -> Option<Blow> {
        let twin = &self.twins[&id];
        let own = &self.world.bodies[twin.body];
        let (pose, velocity) = (pose_of(own), from_rapier(own.linvel()) * (1.0 / TICKS_PER_SECOND));
        let (old_velocity, old_spin) = (body.velocity, body.spin);
        // Only a solver that has failed goes so far. The body then stays where it was.
        if !(pose.distance(body.pose, body.mass.centre, body.mass.radius) < f64::from(MOST_MOVE)
            && velocity.is_finite())
        {
            (body.velocity, body.spin) = (Vector::ZERO, 0.0);
            return None;
        }
        if body.kinematic {
            body.pose = pose;
            return None;
        }
        (body.pose, body.velocity, body.spin) = (pose, velocity, own.angvel() / TICKS_PER_SECOND);
        let (change, twist) =
            (velocity - old_velocity - Vector::new(0.0, BODY_GRAVITY * body.heaviness), body.spin - old_spin);
        if change.length() + twist.abs() * body.mass.radius < LEAST_BLOW {
            return None;
        }
        let pairs = self.world.contact_pairs_with(twin.collider?);
        let manifolds = pairs.flat_map(|pair| pair.solver_manifolds().iter().map(move |it| (pair, it)));
        let points = manifolds.flat_map(|(pair, it)| it.points.iter().map(move |point| (pair, it, point)));
        let (pair, manifold, point) = points.max_by(|a, b| a.2.data.impulse.total_cmp(&b.2.data.impulse))?;
        let (first, local) = (
            &self.world.colliders[pair.collider1],
            manifold.subshape_pos1().map_or(point.local_p1, |it| it * point.local_p1),
        );
        let at = from_rapier(first.position() * local);
        let speed = (change + (at - body.centre()).across() * twist).length();
        let other = [manifold.data.rigid_body1, manifold.data.rigid_body2]
            .into_iter()
            .flatten()
            .find(|&it| it != twin.body && it != self.earth);
        let other = other.map(|other| BodyId(self.world.bodies[other].user_data as u64));
        (speed >= LEAST_BLOW).then_some(Blow { body: id, before: old_velocity, other, at, speed })
    }
}
