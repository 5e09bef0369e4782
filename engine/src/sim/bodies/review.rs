//! Keeps bodies in step with their cells, which rules and edits change behind their backs.
//!
//! A cell is a body's for as long as it is solid. Every body whose cells may have changed is reviewed before any
//! body moves, so none ever takes another's cell for its own.

use super::{
    Bodies, ROWS_PER_BODY, Scene,
    body::{Activity, Body, BodyId, Load, Mass},
    debris::launch,
    desk::Desk,
    load,
    patch::{Owner, Patch},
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
    sim::{
        currents::Currents,
        tuning::{MOST_BODIES, SMALL_BODY, SMALLEST_BODY, WEARY_TICKS},
    },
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
pub(super) fn may_hold(rect: CellRect, ids: IdSet, grid: &Grid) -> bool {
    rect.chunks()
        .filter_map(|chunk| grid.find(chunk))
        .any(|slot| (grid[slot].chunk.read().cells.present & ids).any())
}

pub(super) fn is_simulated(rect: CellRect, grid: &mut Grid) -> bool {
    rect.chunks().all(|chunk| {
        grid.locate(chunk.origin()).is_some()
            || chunk.rect().intersection(rect).is_none_or(|part| !grid.is_frozen(part.min()))
    })
}

fn makeup(ids: &[Id], tables: &Tables) -> u64 {
    let of = |id: &Id| u64::from(tables[*id].density) + ((tables[*id].body.brittleness * 1024.0) as u64);
    mix(ids.iter().map(of).sum::<u64>()) ^ ids.len() as u64
}

/// Marks a body's cells in a patch, and lists their materials.
fn claim(body: &Body, patch: &mut Patch, ids: &mut Vec<Id>) {
    ids.clear();
    let mut hidden = &body.hidden[..];
    for run in &body.shape.0 {
        for local in (run.left..run.right + 1).map(|x| CellPos::new(x, run.y)) {
            if let [first, rest @ ..] = hidden
                && first.local == local
            {
                ids.push(first.grain.id);
                hidden = rest;
            } else {
                let at = patch.index(body.placement.to_world(local));
                patch.spots[at].owner = Owner::Own;
                ids.push(patch.id(at));
            }
        }
    }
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
        ids.retain(|&id| {
            let (body, reach) = (&self.list[&id], load::reach(self.index.bounds(id)));
            let is_afloat = body.activity == Activity::Awake && body.load.displaced > 0.0;
            is_afloat || is_disturbed(reach, scene.grid)
        });
        self.review(ids, scene);
    }

    /// After an edit.
    pub fn review_within(&mut self, rect: CellRect, scene: &mut Scene) {
        self.review(self.index.within(rect), scene);
    }

    fn review(&mut self, mut ids: Vec<BodyId>, scene: &mut Scene) {
        ids.retain(|&id| is_simulated(load::reach(self.index.bounds(id)), scene.grid));
        let (tables, grid, currents) = (scene.tick.tables, &*scene.grid, scene.currents);
        let findings = scene.workers.map(&ids, ROWS_PER_BODY * ids.len(), &|id| {
            let body = &self.list[id];
            // An awake one gets its footing as it falls asleep.
            let (load, ids) = self.examine(*id, body.activity == Activity::Asleep, grid, currents, tables);
            ids.iter().all(|&id| tables.is_solid(id)).then(|| {
                let makeup = makeup(&ids, tables);
                (
                    load,
                    (makeup != body.makeup).then(|| (makeup, Mass::of(&body.shape, ids.into_iter(), tables))),
                )
            })
        });
        // All give up the cells that they have lost before any takes a place.
        ids.iter().zip(&findings).filter(|it| it.1.is_none()).for_each(|(&id, _)| self.regroup(id, scene));
        for (id, (load, change)) in ids.into_iter().zip(findings).filter_map(|(id, it)| Some((id, it?))) {
            let body = self.list.get_mut(&id).expect("it is listed");
            if let Some((makeup, mass)) = change {
                body.makeup = makeup;
                body.set_mass(mass);
            }
            if body.activity != Activity::Asleep || change.is_some() || load.differs(&body.load, body) {
                let is_rested = body.activity == Activity::Asleep
                    && scene.tick.number > body.slept + u64::from(WEARY_TICKS);
                body.load = load;
                self.rouse(id, change.is_some() || is_rested);
            }
            self.unhide(id, scene);
        }
    }

    /// The load on a body, and the materials that are now in the places of its cells.
    pub(super) fn examine(
        &self,
        id: BodyId,
        with_footing: bool,
        grid: &Grid,
        currents: &Currents,
        tables: &Tables,
    ) -> (Load, Vec<Id>) {
        let (body, bounds) = (&self.list[&id], self.index.bounds(id));
        Desk::with(|Desk { patch, survey, .. }| {
            let mut ids = Vec::with_capacity(body.shape.len());
            // Most have nothing on them to be weighed.
            let (mut rect, whole) = (bounds.grown(load::BESIDE), load::reach(bounds));
            loop {
                patch.look(rect, grid, &self.index, tables);
                claim(body, patch, &mut ids);
                let load = survey.load(body, bounds, patch, currents, tables);
                if rect == whole || !survey.has_reached_top() {
                    let footing = if with_footing { load::footing(bounds, patch, tables) } else { 0 };
                    return (Load { footing, ..load }, ids);
                }
                rect = whole;
            }
        })
    }

    /// Gives hidden cells the places that have come free.
    pub(super) fn unhide(&mut self, id: BodyId, scene: &mut Scene) {
        let (body, tables) = (self.list.get_mut(&id).expect("it is listed"), scene.tick.tables);
        let placement = body.placement;
        body.hidden.retain(|hidden| {
            let pos = placement.to_world(hidden.local);
            if scene.grid.peek(pos).0 >= tables.first_powder {
                return true;
            }
            let there = scene.grid.get(pos);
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
        let material = |(local, hidden): (CellPos, Option<Grain>)| {
            hidden.map_or_else(|| scene.grid.peek(body.placement.to_world(local)).0, |grain| grain.id)
        };
        let ids: Vec<_> = body.cells().map(material).collect();
        body.makeup = makeup(&ids, scene.tick.tables);
        body.set_mass(Mass::of(&body.shape, ids.into_iter(), scene.tick.tables));
        self.index.mark(body.placed(), true);
        self.index.place(id, Some(body.bounds()));
        self.list.insert(id, body);
        let (load, _) = self.examine(id, false, scene.grid, scene.currents, scene.tick.tables);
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
