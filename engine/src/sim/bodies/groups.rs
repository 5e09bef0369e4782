//! Bodies that touch, may soon touch or are hinged together wake, wait and sleep as one group.

use super::{
    Bodies, Scene,
    body::{Activity, Body, BodyId, Stay},
    load,
    review::is_simulated,
    vector::Vector,
};
use crate::{
    base::geometry::CellRect,
    sim::tuning::{CALM_DISTANCE, CALM_TICKS, WEARY_DISTANCE, WEARY_TICKS},
};

#[derive(Default)]
pub(super) struct Groups {
    /// Group by group.
    members: Vec<BodyId>,
    /// Where each group ends.
    ends: Vec<usize>,
}

/// The cells that a body with these bounds can reach in a tick.
pub(super) fn swept(body: &Body, bounds: CellRect) -> CellRect {
    let ahead = body.velocity.cell();
    bounds.union(bounds.offset(ahead.x, ahead.y)).grown(1 + (body.spin.abs() * body.mass.radius) as i32)
}

impl Bodies {
    /// Wakes a body. If it was awake, `anew` starts its count of calm ticks again.
    pub(super) fn rouse(&mut self, id: BodyId, anew: bool) {
        let body = self.list.get_mut(&id).expect("it is listed");
        if body.activity == Activity::Asleep || anew {
            body.calm = Stay::at(body.pose);
            // A weary one gets a while to answer what woke it.
            body.stay.ticks = if anew { 0 } else { body.stay.ticks.min(2 * WEARY_TICKS - 2 * CALM_TICKS) };
        }
        if body.activity != Activity::Waiting || anew {
            body.activity = Activity::Awake;
            self.awake.insert(id);
        }
    }

    /// After the simulated chunks have changed.
    pub(super) fn stop_waiting(&mut self) {
        for (&id, body) in self.list.iter_mut().filter(|it| it.1.activity == Activity::Waiting) {
            body.activity = Activity::Awake;
            self.awake.insert(id);
        }
    }

    /// Wakes all that an awake body is grouped with. A group that reaches the frontier waits instead.
    pub(super) fn form_groups(&mut self, scene: &mut Scene) {
        let Groups { mut members, mut ends } = std::mem::take(&mut self.groups);
        members.clear();
        ends.clear();
        let mut seen = ahash::AHashSet::new();
        for first in self.awake.clone() {
            if !seen.insert(first) {
                continue;
            }
            let (start, mut next, mut waits) = (members.len(), members.len(), false);
            members.push(first);
            while let Some(&id) = members.get(next) {
                next += 1;
                let reach = swept(&self.list[&id], self.index.bounds(id));
                waits |= !is_simulated(load::reach(reach).grown(super::MOST_MOVE), scene.grid);
                let hinged = self
                    .hinges
                    .iter()
                    .filter(|hinge| hinge.holds(id))
                    .flat_map(|it| [Some(it.body), it.other]);
                let near = self.index.near(reach).map(|it| it.0).chain(hinged.flatten());
                members.extend(near.filter(|&other| seen.insert(other)));
            }
            for &id in &members[start..] {
                self.rouse(id, self.list[&id].activity == Activity::Waiting);
                if waits {
                    self.awake.remove(&id);
                    self.list.entry(id).and_modify(|body| body.activity = Activity::Waiting);
                }
            }
            if waits {
                members.truncate(start);
            } else {
                ends.push(members.len());
            }
        }
        self.groups = Groups { members, ends };
    }

    /// Puts each group to sleep whose bodies have all stayed where they are for a while.
    pub(super) fn put_to_sleep(&mut self, scene: &mut Scene) {
        for id in &self.awake {
            let body = self.list.get_mut(id).expect("it is listed");
            let is_driven = body.kinematic && body.top_speed() > 0.0
                || self.hinges.iter().any(|it| it.body == *id && it.motor.is_some_and(|speed| speed != 0.0));
            body.calm = body.calm.counted(body.pose, body.mass, CALM_DISTANCE);
            // One that is lighter than a row of water as long as itself is tossed about by its own waves.
            let is_flimsy = body.mass.total < 2.0 * body.mass.radius && body.load.displaced > 0.0;
            let within = WEARY_DISTANCE + if is_flimsy { 2.0 * body.mass.radius } else { 0.0 };
            body.stay = body.stay.counted(body.pose, body.mass, within);
            if is_driven {
                (body.calm.ticks, body.stay.ticks) = (0, 0);
            }
        }
        let groups = std::mem::take(&mut self.groups);
        let mut start = 0;
        for &end in &groups.ends {
            let group = &groups.members[std::mem::replace(&mut start, end)..end];
            if group.iter().all(|id| {
                self.list
                    .get(id)
                    .is_some_and(|body| body.calm.ticks >= CALM_TICKS || body.stay.ticks >= 2 * WEARY_TICKS)
            }) {
                group.iter().for_each(|&id| self.fall_asleep(id, scene));
            }
        }
        self.groups = groups;
    }

    fn fall_asleep(&mut self, id: BodyId, scene: &mut Scene) {
        let (load, _) = self.examine(id, true, scene.grid, scene.currents, scene.tick.tables);
        let body = self.list.get_mut(&id).expect("it is listed");
        (body.activity, body.load) = (Activity::Asleep, load);
        body.slept = scene.tick.number;
        (body.velocity, body.spin) = (Vector::ZERO, 0.0);
        self.awake.remove(&id);
    }
}
