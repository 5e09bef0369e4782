//! Rigid bodies: solid pieces that fall, float, roll and break.
//!
//! A body's cells stay in the grid, where they burn, melt and conduct like any others. The body only knows which
//! cells are its own, and lifts them to a new place when it has moved far enough. So totals are exact whatever the
//! physics does. That holds nothing but the bodies that are awake, and the ground near them.

mod body;
mod breaking;
mod commands;
mod debris;
mod desk;
mod drive;
mod graze;
mod groups;
mod index;
mod load;
mod loosen;
mod moving;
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

pub(crate) use body::{Activity, Body};
use body::{BodyId, Hinge};
pub(crate) use commands::Change;
use groups::Groups;
use index::Index;

use loosen::Loosening;

use physics::Physics;

pub(crate) use record::State;
pub(crate) use shape::Shape;

pub(crate) use vector::Vector;

use super::{
    clearings::Clearings,
    currents::Currents,
    event::Event,
    jolt::Jolt,
    particle::Particle,
    tick::Tick,
    tuning::{LARGEST_BODY, LEAST_BLOW, PLOUGH_SPEED},
    workers::Workers,
};
use crate::{
    base::{
        clock::Instant,
        geometry::{CellPos, CellRect, ChunkPos},
    },
    grid::{Grid, grain::Grain, lease::Reader},
    materials::tables::Tables,
};

/// No cell of a body goes further in a tick.
const MOST_MOVE: i32 = 32;
/// Looking at a small body is about as much work as this many rows of cells.
const ROWS_PER_BODY: usize = 24;

/// All that bodies act on.
pub(crate) struct Scene<'a> {
    pub tick: Tick<'a>,
    pub grid: &'a mut Grid,
    pub particles: &'a mut Vec<Particle>,
    pub currents: &'a Currents,
    pub events: &'a mut Vec<Event>,
    pub workers: &'a mut Workers,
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
        if self.index.is_empty() {
            return;
        }
        let (tables, grid) = (scene.tick.tables, &*scene.grid);
        let mut trapped: Vec<_> = scene.particles.iter_mut().filter(|it| it.trapped).collect();
        let rows = trapped.len();
        let mut batches: Vec<_> = trapped.chunks_mut(256).collect();
        scene.workers.for_each(&mut batches, rows, &|_, batch| {
            let mut cells = grid.reader();
            for particle in batch.iter_mut() {
                if let Some(pos) = self.way_out(particle.pos, &mut cells, tables) {
                    **particle = Particle::new(pos, [0, 0], particle.grain);
                }
            }
        });
    }

    fn way_out(&self, start: CellPos, cells: &mut Reader, tables: &Tables) -> Option<CellPos> {
        let mut nearest = None;
        for (dx, dy) in [(0, -1), (-1, 0), (1, 0), (0, 1)] {
            let mut crossed = false;
            for step in 0..nearest.map_or(LARGEST_BODY as i32, |(steps, _)| steps) {
                let pos = start.offset(dx * step, dy * step);
                if self.index.is_taken(pos) {
                    crossed = true;
                    continue;
                }
                let grain = cells.plain(pos);
                if crossed && grain.id == tables.air {
                    nearest = Some((step, pos));
                    break;
                } else if tables.is_solid(grain.id) && !grain.state.is_rubble() && step > 0 {
                    break;
                }
            }
        }
        nearest.map(|(_, pos)| pos)
    }

    fn bear_loads(&mut self, scene: &mut Scene) {
        let mut paths = Vec::new();
        for id in &self.awake {
            let body = self.list.get_mut(id).expect("it is listed");
            body.bear_load();
            body.limit_speed();
            if !body.kinematic && body.velocity.length() > PLOUGH_SPEED {
                paths.push((*id, plough::path(body, self.index.bounds(*id))));
            }
        }
        // Most have nothing in their way.
        let (tables, grid) = (scene.tick.tables, &*scene.grid);
        let digs = scene.workers.map(&paths, ROWS_PER_BODY * paths.len(), &|it| {
            plough::has_soft(it.1, grid, &self.index, tables)
        });
        paths
            .into_iter()
            .zip(digs)
            .filter(|it| it.1)
            .for_each(|((id, path), _)| self.plough(id, path, scene));
    }
}
