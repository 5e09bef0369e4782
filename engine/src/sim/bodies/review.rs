//! Keeps bodies in step with their cells, which rules and edits change behind their backs.
//!
//! A cell is a body's for as long as it is solid. Every body whose cells may have changed is reviewed before any
//! body moves, so none ever takes another's cell for its own.

use super::{
    Bodies, Scene,
    body::{Activity, Body, BodyId, Load, Mass},
    debris::launch,
    load,
    patch::Owner,
    shape::Shape,
    vector::Vector,
};
use crate::{
    base::{
        bits::span,
        chance::mix,
        geometry::{CellPos, CellRect},
    },
    grid::{Grid, grain::Grain},
    materials::tables::{Id, IdSet, Tables},
    sim::tuning::{MOST_BODIES, SMALL_BODY, SMALLEST_BODY, WEARY_TICKS},
};

/// Whether the cells of `rect` or the next ones have changed in this tick or since the last.
fn is_disturbed(rect: CellRect, grid: &mut Grid) -> bool {
    rect.chunks().any(|chunk| {
        let (Some(slot), Some(part)) = (grid.locate(chunk.origin()), chunk.rect().intersection(rect)) else {
            return false;
        };
        (grid[slot].rows | grid[slot].dirty().rows) & span(part.min().local().1, part.max().local().1) != 0
    })
}

/// Whether any of `ids` may be in `rect`.
fn may_hold(rect: CellRect, ids: IdSet, grid: &mut Grid) -> bool {
    rect.chunks().any(|chunk| {
        grid.locate(chunk.origin()).is_some_and(|slot| (grid[slot].chunk.get_mut().cells.present & ids).any())
    })
}

/// Whether there may be anything in `rect` to plough through.
pub(super) fn has_soft(rect: CellRect, scene: &mut Scene) -> bool {
    let sets = &scene.tick.tables.sets;
    may_hold(rect, sets.powders | sets.weak | sets.movable, scene.grid)
}

pub(super) fn is_simulated(rect: CellRect, grid: &mut Grid) -> bool {
    rect.chunks().all(|chunk| chunk.rect().intersection(rect).is_none_or(|part| !grid.is_frozen(part.min())))
}

fn makeup(ids: &[Id], tables: &Tables) -> u64 {
    let of = |id: &Id| u64::from(tables[*id].density) + ((tables[*id].body.brittleness * 1024.0) as u64);
    mix(ids.iter().map(of).sum::<u64>()) ^ ids.len() as u64
}

impl Bodies {
    /// Reviews each body that is awake or has been disturbed, and works out its load.
    pub(super) fn review_disturbed(&mut self, scene: &mut Scene) {
        if self.index.is_empty() {
            return;
        }
        let chunks = scene.grid.awake.iter().chain(&scene.grid.woken).map(|entry| entry.0.rect());
        // A body lies under the cargo that weighs on it.
        let below = chunks.map(|rect| rect.union(rect.offset(0, load::CARGO)).grown(load::BESIDE));
        let mut ids: Vec<_> = below.flat_map(|rect| self.index.near(rect)).map(|it| it.0).collect();
        ids.extend(&self.awake);
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            let (body, reach) = (&self.list[&id], load::reach(self.index.bounds(id)));
            let is_afloat = body.activity == Activity::Awake && body.load.displaced > 0.0;
            if (is_afloat || is_disturbed(reach, scene.grid)) && is_simulated(reach, scene.grid) {
                self.review(id, scene);
            }
        }
    }

    /// After an edit.
    pub fn review_within(&mut self, rect: CellRect, scene: &mut Scene) {
        for id in self.index.within(rect) {
            if is_simulated(load::reach(self.index.bounds(id)), scene.grid) {
                self.review(id, scene);
            }
        }
    }

    fn review(&mut self, id: BodyId, scene: &mut Scene) {
        let tables = scene.tick.tables;
        let Some(ids) = self.claim(id, scene) else { return self.regroup(id, scene) };
        let body = self.list.get_mut(&id).expect("it is listed");
        let load = self.survey.load(body, self.index.bounds(id), &self.patch, scene.currents, tables);
        let is_changed = makeup(&ids, tables) != body.makeup;
        if is_changed {
            body.makeup = makeup(&ids, tables);
            body.set_mass(Mass::of(&body.shape, ids.into_iter(), tables));
        }
        if body.activity != Activity::Asleep || is_changed || load.differs(&body.load, body) {
            let is_rested =
                body.activity == Activity::Asleep && scene.tick.number > body.slept + u64::from(WEARY_TICKS);
            body.load = load;
            self.rouse(id, is_changed || is_rested);
        }
        self.unhide(id, scene);
    }

    /// Loads the patch around a body, and marks its cells there. Returns their materials, unless some are gone.
    fn claim(&mut self, id: BodyId, scene: &mut Scene) -> Option<Vec<Id>> {
        let (body, tables) = (&self.list[&id], scene.tick.tables);
        let (bounds, loose) = (self.index.bounds(id), tables.sets.liquids | tables.sets.powders);
        let reach = load::reach(bounds);
        // Most bodies in the air have nothing over them to be weighed.
        let is_bare = !may_hold(reach, loose, scene.grid);
        self.patch.load(
            if is_bare { bounds.grown(load::BESIDE) } else { reach },
            scene.grid,
            &self.index,
            tables,
        );
        let mut ids = Vec::with_capacity(body.shape.len());
        for (local, hidden) in body.cells() {
            let at = self.patch.index(body.placement.to_world(local));
            if hidden.is_none() {
                self.patch.spots[at].owner = Owner::Own;
            }
            ids.push(hidden.map_or(self.patch.id(at), |grain| grain.id));
        }
        ids.iter().all(|&id| tables.is_solid(id)).then_some(ids)
    }

    /// The load that a body is under now.
    pub(super) fn load_on(&mut self, id: BodyId, scene: &mut Scene) -> Load {
        self.claim(id, scene);
        self.survey.load(
            &self.list[&id],
            self.index.bounds(id),
            &self.patch,
            scene.currents,
            scene.tick.tables,
        )
    }

    /// Gives hidden cells the places that have come free.
    pub(super) fn unhide(&mut self, id: BodyId, scene: &mut Scene) {
        let (body, tables) = (self.list.get_mut(&id).expect("it is listed"), scene.tick.tables);
        let placement = body.placement;
        body.hidden.retain(|hidden| {
            let pos = placement.to_world(hidden.local);
            let there = scene.grid.get(pos);
            if there.id >= tables.first_powder {
                return true;
            }
            if there.id != tables.air {
                launch(scene.particles, pos, Vector::ZERO, there);
            }
            scene.grid.set(pos, hidden.grain);
            self.index.mark([pos].into_iter(), true);
            false
        });
    }

    /// For a body that has lost cells: keeps the rest, as several bodies if it has come apart.
    fn regroup(&mut self, id: BodyId, scene: &mut Scene) {
        let (body, tables) = (&self.list[&id], scene.tick.tables);
        let (mut kept, mut lost) = (Shape::default(), Vec::new());
        for (local, hidden) in body.cells() {
            let pos = body.placement.to_world(local);
            match hidden {
                Some(grain) if !tables.is_solid(grain.id) => {
                    launch(scene.particles, pos, Vector::ZERO, grain)
                }
                None if !tables.is_solid(scene.grid.peek(pos).0) => lost.push(pos),
                _ => kept.push(local),
            }
        }
        self.index.mark(lost.into_iter(), false);
        self.replace(id, kept.pieces(), scene);
    }

    /// Puts parts of a body in its place, and returns their handles. The first keeps the body's. Cells that are in
    /// none are forgotten, and crumbs become debris.
    pub(super) fn replace(&mut self, id: BodyId, parts: Vec<Shape>, scene: &mut Scene) -> Vec<BodyId> {
        let whole = self.forget(id);
        let smallest = SMALLEST_BODY.min(whole.shape.len() / 2);
        let mut ids = Vec::new();
        for part in parts.into_iter().map(|shape| whole.part(shape)) {
            if part.shape.len() < smallest.max(2) {
                self.crumble(&part, scene);
            } else {
                ids.push(if ids.is_empty() { id } else { self.issue() });
                self.enlist(ids[ids.len() - 1], part, scene);
            }
        }
        self.rehinge(id, &whole, &ids);
        ids
    }

    pub(super) fn issue(&mut self) -> BodyId {
        self.issued += 1;
        BodyId(self.issued)
    }

    /// Lists a body whose cells are all solid, and wakes it.
    pub(super) fn enlist(&mut self, id: BodyId, mut body: Body, scene: &mut Scene) {
        let grain = |(local, hidden): (CellPos, Option<Grain>)| {
            hidden.unwrap_or_else(|| scene.grid.get(body.placement.to_world(local)))
        };
        let ids: Vec<_> = body.cells().map(grain).map(|grain| grain.id).collect();
        body.makeup = makeup(&ids, scene.tick.tables);
        body.set_mass(Mass::of(&body.shape, ids.into_iter(), scene.tick.tables));
        self.index.mark(body.placed(), true);
        self.index.place(id, Some(body.bounds()));
        self.list.insert(id, body);
        let load = self.load_on(id, scene);
        self.list.entry(id).and_modify(|body| body.load = load);
        self.rouse(id, true);
    }

    /// Makes a new body of solid cells that are no other's.
    pub(super) fn create(&mut self, cells: Shape, scene: &mut Scene) -> BodyId {
        for pos in cells.cells() {
            let grain = scene.grid.get(pos);
            // Every cell is written, so that whatever watches the ground sees that it is ground no longer.
            scene.grid.set(pos, if grain.state.is_rubble() { grain.stopped() } else { grain });
        }
        let id = self.issue();
        self.enlist(id, Body::new(cells), scene);
        id
    }

    /// Takes a body off the lists. Its cells are still marked, and its hinges are left.
    pub(super) fn forget(&mut self, id: BodyId) -> Body {
        self.awake.remove(&id);
        self.index.place(id, None);
        self.list.remove(&id).expect("it is listed")
    }

    /// Turns a body that is off the lists into flying debris.
    fn crumble(&mut self, body: &Body, scene: &mut Scene) {
        for (local, hidden) in body.cells() {
            let pos = body.placement.to_world(local);
            launch(
                scene.particles,
                pos,
                body.velocity_at(pos.into()),
                hidden.unwrap_or_else(|| scene.grid.get(pos)),
            );
            if hidden.is_none() {
                scene.grid.set(pos, Grain::air(scene.tick.tables));
            }
        }
        self.index.mark(body.placed(), false);
    }

    /// Past the limit, turns the oldest small bodies into ground where they sleep, or into debris if none does.
    pub(super) fn keep_to_limit(&mut self, scene: &mut Scene) {
        if self.list.len() <= MOST_BODIES {
            return;
        }
        let is_kept =
            |id: BodyId, body: &Body| body.kinematic || self.hinges.iter().any(|hinge| hinge.holds(id));
        let rank = |(id, body): (BodyId, &Body)| {
            (is_kept(id, body), body.activity != Activity::Asleep, body.shape.len() > SMALL_BODY, id)
        };
        let mut ranks: Vec<_> = self.iter().map(rank).collect();
        ranks.sort_unstable();
        // A few more, so that this is not done for every new body.
        for &(.., id) in &ranks[..self.list.len() - MOST_BODIES + MOST_BODIES / 64] {
            let is_simulated = is_simulated(self.index.bounds(id), scene.grid);
            let body = self.forget(id);
            self.hinges.retain(|hinge| !hinge.holds(id));
            if body.activity == Activity::Awake && is_simulated {
                self.crumble(&body, scene);
                continue;
            }
            self.index.mark(body.placed(), false);
            body.placed().for_each(|pos| scene.grid.touch(pos));
            for hidden in &body.hidden {
                launch(
                    scene.particles,
                    scene.grid.nearest_inside(body.placement.to_world(hidden.local)),
                    Vector::ZERO,
                    hidden.grain,
                );
            }
        }
    }
}
