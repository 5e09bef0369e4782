//! What blows do to bodies: a blast throws them, and a hard landing shatters the brittle ones.

use super::{
    Bodies, Scene,
    body::{Body, BodyId},
    debris::scatter,
    shape::Shape,
    vector::Vector,
};
use crate::{
    base::{
        chance::Purpose,
        geometry::{CellPos, CellRect, side_steps},
    },
    sim::{
        blast::Jolt,
        event::Event,
        tuning::{
            BLAST_PUSH, BLAST_THROW, CELL, FASTEST_THROW, MOST_SHARDS, SHARD_SPEED, SMALLEST_BODY,
            STURDY_RADIUS,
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
            Vector::from(cells[dice.fork(index as u64).roll(blow.at.cell()) as usize % cells.len()])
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
    pub(super) fn throw(&mut self, jolt: &Jolt, scene: &mut Scene) {
        let reach = f64::from(jolt.radius) * if jolt.velocity.is_some() { 1.0 } else { BLAST_THROW };
        for id in self.index.within(CellRect::new(jolt.at, 1, 1).grown(reach as i32)) {
            let body = &self.list[&id];
            let nearest = body.placed().min_by_key(|pos| pos.distance_squared(jolt.at));
            let Some(nearest) = nearest.filter(|_| !body.kinematic) else { continue };
            let share = 1.0 - (Vector::from(nearest) - jolt.at.into()).length() / reach.max(1.0);
            if share < 0.0 || jolt.velocity.is_none() && self.is_shielded(jolt.at, nearest, scene) {
                continue;
            }
            let body = self.list.get_mut(&id).expect("it is listed");
            match jolt.velocity {
                Some([x, y]) => body.velocity = Vector::new(x.into(), y.into()) * (1.0 / f64::from(CELL)),
                None => blast(body, jolt, nearest, share),
            }
            self.rouse(id, true);
        }
    }

    fn is_shielded(&self, from: CellPos, to: CellPos, scene: &mut Scene) -> bool {
        let tables = scene.tick.tables;
        side_steps(from, to).any(|pos| {
            let id = scene.grid.peek(pos).0;
            tables.is_solid(id) && !tables.sets.weak.contains(id) && !self.index.is_taken(pos)
        })
    }
}

/// `share` falls from 1 at the blast to 0 at the end of its reach.
fn blast(body: &mut Body, jolt: &Jolt, nearest: CellPos, share: f64) {
    let (centre, radius) = (body.centre(), f64::from(jolt.radius));
    // Like debris, it is thrown up and not into the ground.
    let away = (centre - jolt.at.into()).limited(1.0);
    let away = (Vector::new(away.x, away.y.min(0.3) - 0.5) * 2.0).limited(1.0);
    let impulse = BLAST_PUSH * share * radius * body.mass.radius.min(radius);
    let speed = (impulse / body.mass.total).min(FASTEST_THROW * share.sqrt());
    body.push(away * (speed * body.mass.total), centre + (Vector::from(nearest) - centre) * 0.4);
}
