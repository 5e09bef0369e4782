//! Rigid bodies: solid pieces that fall, float, roll and break.
//!
//! A body's cells stay in the grid, where they burn, melt and conduct like any others. The body only knows which
//! cells are its own, and lifts them to a new place when it has moved far enough. So totals are exact whatever the
//! physics does. That holds nothing but the bodies that are awake, and the ground near them.

mod body;
mod breaking;
mod commands;
mod debris;
mod drive;
mod graze;
mod groups;
mod index;
mod load;
mod loosen;
mod patch;
#[cfg_attr(not(feature = "bodies"), path = "physics/absent.rs")]
mod physics;
mod placement;
mod plough;
mod record;
mod review;
mod shape;
mod shift;
mod swell;
mod vector;
mod wind;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use ahash::AHashMap;
pub(crate) use body::{Activity, Body};
use body::{BodyId, Hinge};
pub(crate) use commands::Change;
use groups::Groups;
use index::Index;
use load::Survey;
use loosen::Loosening;
use patch::Patch;
use physics::Physics;
use placement::Placement;
pub(crate) use record::State;
pub(crate) use shape::Shape;
use shift::{Shift, Site};
pub(crate) use vector::Vector;

use super::{
    clearings::Clearings,
    currents::Currents,
    event::Event,
    jolt::Jolt,
    particles::Particle,
    tick::Tick,
    tuning::{LAG, LAG_AFLOAT, LARGEST_BODY, LEAST_BLOW, LONGEST_LAG, MOST_BURIED, PLOUGH_SPEED},
};
use crate::{
    base::{
        clock::Instant,
        geometry::{CellPos, CellRect, ChunkPos},
    },
    grid::{Grid, grain::Grain},
};

/// No cell of a body goes further in a tick.
const MOST_MOVE: i32 = 32;

/// All that bodies act on.
pub(crate) struct Scene<'a> {
    pub tick: Tick<'a>,
    pub grid: &'a mut Grid,
    pub particles: &'a mut Vec<Particle>,
    pub currents: &'a Currents,
    pub events: &'a mut Vec<Event>,
}

#[derive(Default)]
pub(crate) struct Bodies {
    /// Nothing comes loose, and no body moves.
    pub is_off: bool,
    list: BTreeMap<BodyId, Body>,
    hinges: Vec<Hinge>,
    /// How many handles have been given out.
    issued: u64,
    loosening: Loosening,
    /// There is none while all bodies sleep.
    physics: Option<Physics>,

    // All else follows from those, or is scratch.
    pub loosening_time: Duration,
    index: Index,
    awake: BTreeSet<BodyId>,
    groups: Groups,
    patch: Patch,
    survey: Survey,
    shift: Shift,
    /// The hinges that motors drive in this tick, each with its speed.
    driven: Vec<(Hinge, f64)>,
}

impl Bodies {
    pub fn is_on(&self) -> bool {
        cfg!(feature = "bodies") && !self.is_off
    }

    pub fn is_awake(&self) -> bool {
        self.is_on() && !self.awake.is_empty()
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn get(&self, id: BodyId) -> Option<&Body> {
        self.list.get(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.list.iter().map(|(&id, body)| (id, body))
    }

    pub fn note_edit(&mut self) {
        self.loosening.is_edited = true;
    }

    pub fn are_near(&self, rect: CellRect) -> bool {
        !self.index.is_empty() && self.index.near(rect).next().is_some()
    }

    /// For each row of a chunk, the cells that some body has.
    pub fn cells_in(&self, chunk: ChunkPos) -> &[u64; 64] {
        self.index.taken(chunk)
    }

    /// Whether some body has the cell at `pos`.
    pub fn has_cell(&self, pos: CellPos) -> bool {
        self.index.is_taken(pos)
    }

    /// The body that has the cell at `pos`.
    pub fn at(&self, pos: CellPos) -> Option<BodyId> {
        let near = self.index.near(CellRect::new(pos, 1, 1)).filter(|_| self.index.is_taken(pos));
        near.map(|it| it.0).find(|id| {
            let (body, local) = (&self.list[id], self.list[id].placement.to_local(pos));
            body.shape.contains(local) && body.hidden.iter().all(|it| it.local != local)
        })
    }

    /// The cells that are not in the grid, each at the place that it waits for.
    pub fn hidden(&self) -> impl Iterator<Item = (CellPos, Grain)> {
        let all = self.list.values().flat_map(|body| body.hidden.iter().map(move |it| (body, it)));
        all.map(|(body, it)| (body.placement.to_world(it.local), it.grain))
    }

    /// Runs last in a tick, when all else has changed the cells. `jolts` are the blasts of that tick.
    pub fn step(&mut self, jolts: &[Jolt], clearings: &mut Clearings, scene: &mut Scene) {
        let driven = std::mem::take(&mut self.driven);
        if !self.is_on() {
            return;
        }
        clearings.shut_to_bodies(scene.grid, scene.tick.tables);
        self.review_disturbed(scene);
        self.free_trapped(scene);
        let start = Instant::now();
        self.loosening.note(scene.grid, scene.tick.tables);
        self.loosening_time = start.elapsed();
        if !jolts.is_empty() || self.loosening.is_due(scene.tick.number, scene.grid) {
            // A clearing holds nothing that is still in place.
            clearings.open(scene.grid, scene.tick.tables);
            self.loosen_pieces(scene);
            clearings.shut_to_bodies(scene.grid, scene.tick.tables);
        }
        jolts.iter().for_each(|jolt| self.throw(jolt));
        self.form_groups(scene);
        if self.awake.is_empty() {
            self.physics = None;
            return;
        }
        self.bear_loads(scene);
        let physics = self.physics.get_or_insert_with(Physics::default);
        let drive = |&hinge: &Hinge| Hinge {
            motor: driven.iter().find(|it| it.0 == hinge).map(|it| it.1).or(hinge.motor),
            ..hinge
        };
        let hinges: Vec<_> = self.hinges.iter().map(drive).collect();
        let mut blows = physics.step(&mut self.list, &self.awake, &hinges, &self.index, scene);
        blows.retain_mut(|blow| {
            self.graze(blow, scene);
            blow.speed >= LEAST_BLOW
        });
        self.follow_poses(scene);
        self.take_blows(&blows, scene);
        self.put_to_sleep(scene);
    }

    /// Lets matter that bodies have shut in with no room out through them, by the shortest straight way.
    fn free_trapped(&self, scene: &mut Scene) {
        let tables = scene.tick.tables;
        for particle in scene.particles.iter_mut().filter(|it| it.trapped && !self.index.is_empty()) {
            let way_out = |(dx, dy): (i32, i32)| {
                let mut crossed = false;
                for pos in (0..LARGEST_BODY as i32).map(|step| particle.pos.offset(dx * step, dy * step)) {
                    let grain = scene.grid.get(pos);
                    if self.index.is_taken(pos) {
                        crossed = true;
                    } else if crossed && grain.id == tables.air {
                        return Some(pos);
                    } else if tables.is_solid(grain.id) && !grain.state.is_rubble() && pos != particle.pos {
                        break;
                    }
                }
                None
            };
            let ways = [(0, -1), (-1, 0), (1, 0), (0, 1)].into_iter().filter_map(way_out);
            if let Some(pos) = ways.min_by_key(|pos| pos.distance_squared(particle.pos)) {
                *particle = Particle::new(pos, [0, 0], particle.grain);
            }
        }
    }

    fn bear_loads(&mut self, scene: &mut Scene) {
        for id in &self.awake {
            let body = self.list.get_mut(id).expect("it is listed");
            body.bear_load();
            body.limit_speed();
            let path = plough::path(body, self.index.bounds(*id));
            if !body.kinematic && body.velocity.length() > PLOUGH_SPEED && review::has_soft(path, scene) {
                self.patch.load(path, scene.grid, &self.index, scene.tick.tables);
                plough::plough(
                    body,
                    &mut Site {
                        tick: scene.tick,
                        patch: &mut self.patch,
                        particles: scene.particles,
                        flying: Vec::new(),
                    },
                );
                self.patch.store(scene.grid, &mut self.index);
            }
        }
    }

    /// Moves the cells of each body that has left them too far behind.
    fn follow_poses(&mut self, scene: &mut Scene) {
        let mut crowded = Vec::new();
        let mut by_chunk = AHashMap::<_, Vec<_>>::new();
        scene
            .particles
            .iter()
            .enumerate()
            .for_each(|(index, it)| by_chunk.entry(it.pos.chunk()).or_default().push(index));
        for &id in &self.awake {
            let body = self.list.get_mut(&id).expect("it is listed");
            let (centre, radius) = (body.mass.centre, body.mass.radius);
            let to = Placement::near(body.pose, centre, radius);
            let [old_lag, new_lag] =
                [body.placement, to].map(|it| it.pose().distance(body.pose, centre, radius));
            let slack = if body.load.displaced > 0.0 { LAG_AFLOAT } else { LAG };
            if to == body.placement || old_lag < new_lag + slack {
                continue;
            }
            let (old, new) = (self.index.bounds(id), body.bounds_at(to));
            let reach = if body.load.cargo > 0.0 {
                load::reach(old.union(new))
            } else {
                old.union(new).grown(load::BESIDE)
            };
            self.patch.load(reach, scene.grid, &self.index, scene.tick.tables);
            if body.would_be_buried(to, &self.patch, scene) {
                // The ground's outline has no inside, so nothing would ever push it out again.
                if old_lag > LONGEST_LAG {
                    (body.pose, body.velocity, body.spin) = (body.placement.pose(), Vector::ZERO, 0.0);
                }
                continue;
            }
            let flying = reach.chunks().filter_map(|chunk| by_chunk.get(&chunk)).flatten().copied().collect();
            self.shift.run(
                body,
                to,
                &mut Site { tick: scene.tick, patch: &mut self.patch, particles: scene.particles, flying },
            );
            self.patch.store(scene.grid, &mut self.index);
            self.shift.swell.finish(scene.grid, scene.particles, scene.tick.tables);
            self.index.place(id, Some(new));
            crowded.extend((!body.hidden.is_empty()).then_some(id));
        }
        // What was in their way may have moved on since.
        crowded.into_iter().for_each(|id| self.unhide(id, scene));
    }
}

impl Body {
    /// Whether a placement has much of it in the ground, and more than it has now.
    fn would_be_buried(&self, to: Placement, patch: &Patch, scene: &Scene) -> bool {
        let is_firm = |pos: CellPos| patch.is_firm(patch.index(pos), scene.tick.tables);
        let buried = |placement: Placement| {
            self.shape.cells().filter(|&local| is_firm(placement.to_world(local))).count()
        };
        let is_near = !self.kinematic && self.shape.ends().any(|end| is_firm(to.to_world(end)));
        is_near && buried(to) > (self.shape.len() / MOST_BURIED).max(buried(self.placement))
    }
}
