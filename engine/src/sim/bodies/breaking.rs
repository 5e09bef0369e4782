//! What blows do to bodies: a blast throws them, and a hard landing shatters the brittle ones.

use std::collections::BTreeMap;

use super::{Bodies, Scene, body::BodyId, debris::scatter, shape::Shape, vector::Vector};
use crate::{
    base::{
        chance::Purpose,
        geometry::{CellPos, CellRect},
    },
    sim::{
        event::Event,
        jolt::{Jolt, Push},
        tuning::{
            CELL, MOST_SHARDS, SHARD_SPEED, SMALLEST_BODY, STURDY_RADIUS,
            blast::{BLAST_PUSH, LOFT, THROW},
        },
    },
};

/// A sudden change of a body's velocity, by something that it has hit.
#[derive(Clone, Copy)]
pub(super) struct Blow {
    pub body: BodyId,
    pub other: Option<BodyId>,
    pub at: Vector,
    /// In cells a tick, at that point.
    pub speed: f64,
    /// The velocity that the body had.
    pub before: Vector,
}

impl Bodies {
    pub(super) fn take_blows(&mut self, blows: &[Blow], scene: &mut Scene) {
        for blow in blows {
            if scene.tick.wants_events {
                let (Blow { body, other, .. }, speed) = (*blow, (blow.speed * f64::from(CELL)) as u32);
                scene.events.push(Event::Collision { at: blow.at.cell(), body, other, speed });
            }
            let body = &self.list[&blow.body];
            let excess =
                blow.speed * body.mass.brittleness * (body.mass.radius / STURDY_RADIUS).max(1.0).sqrt();
            if excess > 1.0 && !body.kinematic && body.shape.len() >= 4 * SMALLEST_BODY {
                self.shatter(blow, excess, scene);
            }
        }
        self.keep_to_limit(scene);
    }

    /// Each cell goes with the nearest of some points, which lie closer together near the blow.
    fn shatter(&mut self, blow: &Blow, excess: f64, scene: &mut Scene) {
        let (body, dice) = (&self.list[&blow.body], scene.tick.dice(Purpose::Body));
        let (cells, struck): (Vec<_>, _) = (body.shape.cells().collect(), body.pose.to_local(blow.at));
        let count =
            ((3.0 * excess * excess) as usize).min(MOST_SHARDS).min(cells.len() / (2 * SMALLEST_BODY));
        let pick = |index: usize| {
            Vector::from(cells[(dice.fork(index as u64).roll(blow.at.cell()) % cells.len() as u64) as usize])
        };
        let nearer = |a: Vector, b: Vector| if (a - struck).length() < (b - struck).length() { a } else { b };
        let seeds: Vec<_> = (0..count).map(|index| nearer(pick(2 * index), pick(2 * index + 1))).collect();
        let mut shards = vec![Shape::default(); count];
        for cell in cells {
            let distance = |index: &usize| (Vector::from(cell) - seeds[*index]).length();
            let nearest = (0..count).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            shards[nearest.unwrap_or(0)].push(cell);
        }
        let mut parts: Vec<_> = shards.iter().flat_map(Shape::pieces).collect();
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        for id in self.replace(blow.body, parts, scene) {
            let shard = self.list.get_mut(&id).expect("it is listed");
            let (away, roll) = (shard.centre() - blow.at, scatter(dice.roll(shard.centre().cell())));
            shard.velocity += (away.limited(1.0) + roll) * (SHARD_SPEED * blow.speed);
            shard.spin += roll.x * SHARD_SPEED * blow.speed / shard.mass.radius;
        }
    }

    /// Pushes the bodies that a blast or an impulse reaches.
    pub(super) fn throw(&mut self, jolt: &Jolt) {
        match *jolt {
            Jolt::Impulse { at, radius, velocity } => self.fling(at, radius, velocity),
            Jolt::Blast { ref pushes, is_confined, .. } => self.shove(pushes, is_confined),
        }
    }

    fn fling(&mut self, at: CellPos, radius: u32, [x, y]: [i32; 2]) {
        for id in self.index.within(CellRect::new(at, 1, 1).grown(radius as i32)) {
            let body = self.list.get_mut(&id).expect("it is listed");
            if !body.kinematic
                && body.placed().any(|pos| pos.distance_squared(at) <= i64::from(radius.max(1).pow(2)))
            {
                body.velocity = Vector::new(x.into(), y.into()) * (1.0 / f64::from(CELL));
                self.rouse(id, true);
            }
        }
    }

    fn shove(&mut self, pushes: &[Push], is_confined: bool) {
        let mut shoves = BTreeMap::<BodyId, Shove>::new();
        for push in pushes.iter().filter(|push| self.has_cell(push.at)) {
            let Some(id) = self.at(push.at) else { continue };
            let (shove, force) = (shoves.entry(id).or_default(), f64::from(push.force * push.facing));
            shove.impulse += Vector::new(push.side.0.into(), push.side.1.into()) * force;
            shove.moment += (Vector::from(push.at) - self.list[&id].centre()) * force;
            shove.sum += force;
            shove.peak = shove.peak.max(push.force.into());
        }
        for (id, Shove { mut impulse, moment, sum, peak }) in shoves.into_iter().filter(|it| it.1.sum > 0.0) {
            let body = self.list.get_mut(&id).expect("it is listed");
            // Like debris, it is thrown up and not into the ground.
            if !is_confined {
                impulse.y = impulse.y.min(0.3 * impulse.length()) - LOFT * impulse.length();
            }
            let impulse = (impulse * BLAST_PUSH).limited(THROW * peak.sqrt() * body.mass.total);
            body.push(impulse, body.centre() + moment * (0.4 / sum));
            self.rouse(id, true);
        }
    }
}

/// The pushes of one blast on one body.
#[derive(Default)]
struct Shove {
    impulse: Vector,
    /// Their forces times their places from its centre, the sum of those forces, and the greatest.
    moment: Vector,
    sum: f64,
    peak: f64,
}
