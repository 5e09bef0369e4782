//! What edits and games do to bodies.

use super::{
    Bodies, Scene,
    body::{Body, BodyId, Hinge},
    index::Index,
    load,
    placement::Placement,
    review::is_simulated,
    shape::Shape,
    vector::{Pose, Vector},
};
use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellPos, CellRect},
    },
    grid::{Grid, grain::Grain},
    sim::{
        jolt::Jolt,
        tick::Tick,
        tuning::{BODY_GRAVITY, GRIP, GRIP_DAMPING, LARGEST_BODY, MOST_HINGES, PIN_REACH},
    },
};

/// Angles are in degrees clockwise, and the middle of a cell is at its whole coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Pose {
        centre: Vector,
        angle: f64,
    },
    Velocity {
        velocity: Vector,
        spin: f64,
    },
    Push {
        impulse: Vector,
        at: Vector,
    },
    /// `grip` counts from the centre, in the body's own frame.
    Drag {
        grip: Vector,
        to: Vector,
    },
    Kinematic(bool),
}

/// A hinge as it is now. Its motor is in degrees a tick.
pub(crate) struct Joint {
    pub body: BodyId,
    pub other: Option<BodyId>,
    pub pin: Vector,
    pub motor: Option<f64>,
}

const DEGREE: f64 = std::f64::consts::PI / 180.0;

impl Body {
    /// In degrees clockwise, from -180 to 180.
    pub fn angle(&self) -> f64 {
        libm::atan2(self.pose.turn.y, self.pose.turn.x) / DEGREE
    }

    /// Changes its velocity so that `point` gets some of the way to `to` in the next tick.
    fn drag(&mut self, point: Vector, to: Vector) {
        self.spin *= GRIP_DAMPING;
        for _ in 0..4 {
            let slip = (to - point) * GRIP - Vector::new(0.0, BODY_GRAVITY) - self.velocity_at(point);
            if slip != Vector::ZERO {
                self.push(slip * self.mass_at(point, slip * (1.0 / slip.length())), point);
            }
        }
    }
}

impl Bodies {
    pub fn change(&mut self, id: BodyId, change: Change, scene: &mut Scene) -> Result<()> {
        let body = self.list.get_mut(&id).ok_or_else(|| Error::Invalid(format!("{id} is gone")))?;
        match change {
            Change::Pose { centre, angle } => {
                let turn = Vector::new(libm::cos(angle * DEGREE), libm::sin(angle * DEGREE));
                return self.carry_to(id, centre, turn, scene);
            }
            Change::Velocity { velocity, spin } => (body.velocity, body.spin) = (velocity, spin * DEGREE),
            Change::Push { impulse, at } => body.push(impulse, at),
            Change::Drag { grip, to } => body.drag(body.pose.to_world(body.mass.centre + grip), to),
            Change::Kinematic(kinematic) => body.kinematic = kinematic,
        }
        body.limit_speed();
        self.rouse(id, true);
        Ok(())
    }

    /// Puts a body somewhere else at once.
    fn carry_to(&mut self, id: BodyId, centre: Vector, turn: Vector, scene: &mut Scene) -> Result<()> {
        let (body, old) = (&self.list[&id], self.index.bounds(id));
        let pose = Pose::with(body.mass.centre, centre, turn);
        let is_inside = scene.grid.nearest_inside(centre.cell()) == centre.cell();
        let to = Placement::near(pose, body.mass.centre, body.mass.radius);
        if !is_inside
            || ![old, body.bounds_at(to)].into_iter().all(|it| is_simulated(load::reach(it), scene.grid))
        {
            return Err(Error::Invalid(format!(
                "{id} can be moved only within the simulated part of the world"
            )));
        }
        let new = body.bounds_at(to);
        self.review_within(new, scene);
        self.review_within(old, scene);
        let Some(body) = self.list.get_mut(&id) else { return Ok(()) };
        // All of it is hidden, and then comes out in its new place.
        self.index.mark(body.placed(), false);
        let grains = body.cells().map(|(local, hidden)| {
            let pos = body.placement.to_world(local);
            let grain = hidden.unwrap_or_else(|| scene.grid.get(pos));
            if hidden.is_none() {
                scene.grid.set(pos, Grain::air(scene.tick.tables));
            }
            super::body::Hidden { local, grain }
        });
        body.hidden = grains.collect();
        (body.pose, body.placement) = (pose, to);
        self.put_down(id, scene);
        self.rouse(id, true);
        Ok(())
    }

    /// Makes bodies of solid cells that have just been painted, one for each piece. Returns the largest.
    pub fn set_loose(&mut self, cells: &Shape, scene: &mut Scene) -> Option<BodyId> {
        self.release(cells, scene);
        let ids: Vec<_> = cells.pieces().into_iter().map(|piece| self.create(piece, scene)).collect();
        self.keep_to_limit(scene);
        ids.first().copied().filter(|id| self.list.contains_key(id))
    }

    /// Takes cells from whatever bodies have them. They stay in the grid as they are.
    pub fn release(&mut self, cells: &Shape, scene: &mut Scene) {
        for id in cells.bounds().map_or(Vec::new(), |bounds| self.index.within(bounds)) {
            if self.list[&id].placed().any(|pos| cells.contains(pos)) {
                self.keep_only(id, |pos, is_hidden| is_hidden || !cells.contains(pos), scene);
            }
        }
    }

    /// Adds solid cells that have just been painted, and are no body's, to a body that they touch.
    pub fn extend(&mut self, id: BodyId, cells: &Shape, scene: &mut Scene) {
        cells.bounds().into_iter().for_each(|it| self.review_within(it.grown(1), scene));
        let Some(body) = self.list.get_mut(&id) else { return };
        let added = cells
            .cells()
            .map(|pos| body.placement.to_local(pos))
            .filter(|&local| !body.shape.contains(local));
        let all = Shape::of(body.shape.cells().chain(added).collect());
        // Cells that do not hang together with it are left as they are.
        let Some(grown) =
            all.pieces().into_iter().find(|piece| body.shape.ends().any(|end| piece.contains(end)))
        else {
            return;
        };
        if grown.bounds().is_some_and(|it| it.width().max(it.height()) <= LARGEST_BODY)
            && grown.is_valid(2 * LARGEST_BODY as i32)
        {
            body.shape = grown.clone();
            self.replace(id, vec![grown], scene);
        }
    }

    /// The body at `pos`. Solid that is none is loosened.
    pub fn loosen(&mut self, pos: CellPos, scene: &mut Scene) -> Result<BodyId> {
        self.loosen_pieces(scene);
        let refuse = |cause: String| Error::Invalid(format!("cannot loosen {},{}: {cause}", pos.x, pos.y));
        let piece = self.piece_at(pos, scene).map_err(refuse)?;
        piece.iter().for_each(|piece| _ = self.set_loose(piece, scene));
        self.at(pos).ok_or_else(|| refuse("there are too many bodies".into()))
    }

    /// What would have to be set loose for there to be a body at `pos`, or why there cannot be one.
    fn piece_at(&self, pos: CellPos, scene: &mut Scene) -> std::result::Result<Option<Shape>, String> {
        if self.at(pos).is_some() {
            return Ok(None);
        }
        let (tables, piece) = (scene.tick.tables, connected(pos, scene.tick, scene.grid, &self.index)?);
        if !tables.sets.weak.contains(scene.grid.peek(pos).0) {
            return Ok(Some(piece));
        }
        // Leaves go with their trunk.
        let is_stem = |near: &CellPos| {
            (tables.sets.movable - tables.sets.weak).contains(scene.grid.peek(*near).0)
                && !self.index.is_taken(*near)
        };
        let stem = piece
            .cells()
            .flat_map(CellPos::sides)
            .filter(is_stem)
            .min_by_key(|near| near.distance_squared(pos));
        let tree = stem.and_then(|stem| connected(stem, scene.tick, scene.grid, &self.index).ok());
        Ok(Some(tree.filter(|tree| tree.contains(pos)).unwrap_or(piece)))
    }

    /// Solids that are no bodies yet are loosened. `motor` is in degrees a tick.
    pub fn hinge(
        &mut self,
        at: CellPos,
        to: Option<CellPos>,
        motor: Option<f64>,
        scene: &mut Scene,
    ) -> Result<()> {
        let refuse = |pos: CellPos, cause: String| {
            Error::Invalid(format!("cannot hinge {},{}: {cause}", pos.x, pos.y))
        };
        if self.hinges.len() >= MOST_HINGES {
            return Err(refuse(at, format!("there is a limit of {MOST_HINGES} hinges")));
        }
        self.loosen_pieces(scene);
        let first = self.piece_at(at, scene).map_err(|cause| refuse(at, cause))?;
        if let Some(to) = to {
            self.piece_at(to, scene).map_err(|cause| refuse(to, cause))?;
            if first.map_or_else(|| self.at(at) == self.at(to), |piece| piece.contains(to)) {
                return Err(refuse(at, "both ends are on one body; paint its parts loose, or apart".into()));
            }
        }
        let (body, other) = (self.loosen(at, scene)?, to.map(|to| self.loosen(to, scene)).transpose()?);
        if self.list.contains_key(&body) && other != Some(body) {
            self.join(body, other, at.into(), motor);
        }
        Ok(())
    }

    /// A hinge that is already there between the two gives way to the new one.
    pub fn join(&mut self, body: BodyId, other: Option<BodyId>, pin: Vector, motor: Option<f64>) {
        let pins = [Some(body), other].map(|id| id.map_or(pin, |id| self.list[&id].pose.to_local(pin)));
        self.hinges
            .retain(|it| (it.body, it.other) != (body, other) || (it.pins[0] - pins[0]).length() > PIN_REACH);
        if self.hinges.len() < MOST_HINGES {
            self.hinges.push(Hinge { body, other, pins, motor: motor.map(|speed| speed * DEGREE) });
        }
        self.rouse(body, true);
    }

    pub fn hinges(&self) -> impl Iterator<Item = Joint> {
        self.hinges.iter().map(|&Hinge { body, other, pins, motor }| Joint {
            body,
            other,
            pin: self.list[&body].pose.to_world(pins[0]),
            motor: motor.map(|speed| speed / DEGREE),
        })
    }

    /// Forgets the hidden cells that wait for any of `cells`, which have just been painted over.
    pub fn uncover(&mut self, cells: &Shape, scene: &mut Scene) {
        for id in cells.bounds().map_or(Vec::new(), |bounds| self.index.within(bounds)) {
            let body = &self.list[&id];
            let is_covered = |local: CellPos| cells.contains(body.placement.to_world(local));
            if body.hidden.iter().any(|it| is_covered(it.local)) {
                self.keep_only(id, |pos, is_hidden| !(is_hidden && cells.contains(pos)), scene);
            }
        }
    }

    /// Leaves a body the solid cells that `keeps`, given each one's place and whether it is hidden. The others stay in
    /// the grid as they are, or are gone if they were hidden.
    fn keep_only(&mut self, id: BodyId, keeps: impl Fn(CellPos, bool) -> bool, scene: &mut Scene) {
        let (body, mut kept) = (&self.list[&id], Shape::default());
        if !is_simulated(load::reach(self.index.bounds(id)), scene.grid) {
            return;
        }
        for (local, hidden) in body.cells() {
            let pos = body.placement.to_world(local);
            let is_solid = hidden.is_some() || scene.tick.tables.is_solid(scene.grid.peek(pos).0);
            if is_solid && keeps(pos, hidden.is_some()) {
                kept.push(local);
            }
        }
        self.index.mark(body.placed(), false);
        self.replace(id, kept.pieces(), scene);
    }

    /// Gives the hinges of a body to the nearest of its parts. A pin falls out once the cells around it are gone.
    pub(super) fn rehinge(&mut self, id: BodyId, whole: &Body, parts: &[BodyId]) {
        let distance = |shape: &Shape, pin: Vector| {
            let runs = shape
                .0
                .iter()
                .map(|run| Vector::new(pin.x.clamp(run.left.into(), run.right.into()), run.y.into()));
            runs.map(|point| (point - pin).length()).fold(f64::MAX, f64::min)
        };
        let nearest = |pin: Vector, reach: f64| {
            let distances = parts.iter().map(|part| (distance(&self.list[part].shape, pin), *part));
            distances.filter(|it| it.0 <= reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
        };
        let mut freed = Vec::new();
        self.hinges.retain_mut(|hinge| {
            let end = if hinge.body == id {
                nearest(hinge.pins[0], PIN_REACH).map(|part| hinge.body = part)
            } else if hinge.other == Some(id) {
                nearest(hinge.pins[1], whole.mass.radius * 2.0 + f64::from(LARGEST_BODY))
                    .map(|part| hinge.other = Some(part))
            } else {
                Some(())
            };
            freed.extend(
                [Some(hinge.body), hinge.other]
                    .into_iter()
                    .flatten()
                    .filter(|&other| end.is_none() && other != id),
            );
            end.is_some()
        });
        freed.into_iter().for_each(|other| self.rouse(other, true));
    }

    /// After blasts and impulses between ticks.
    pub fn jolt(&mut self, jolts: &[Jolt], scene: &mut Scene) {
        if self.is_on() {
            jolts.iter().for_each(|jolt| self.review_within(jolt.area(), scene));
            self.loosen_pieces(scene);
            jolts.iter().for_each(|jolt| self.throw(jolt));
        }
    }

    pub fn within(&self, rect: CellRect) -> Vec<BodyId> {
        self.index.within(rect)
    }
}

/// The solid at `start` with all that it hangs together with, or why that cannot be a body. Fixed solids and others
/// do not hang together, and weak ones go with what they grow on.
fn connected(
    start: CellPos,
    tick: Tick,
    grid: &mut Grid,
    index: &Index,
) -> std::result::Result<Shape, String> {
    let (tables, first) = (tick.tables, grid.get(start));
    if !tables.is_solid(first.id) || grid.nearest_inside(start) != start {
        return Err("there is no solid there".into());
    }
    let class = |id| [&tables.sets.movable, &tables.sets.weak].map(|set| set.contains(id));
    let (mut cells, mut seen, mut next) = (vec![start], ahash::AHashSet::from_iter([start]), 0);
    let mut bounds = CellRect::new(start, 1, 1);
    while let Some(&pos) = cells.get(next) {
        next += 1;
        bounds = bounds.union(CellRect::new(pos, 1, 1));
        if bounds.width().max(bounds.height()) > LARGEST_BODY {
            return Err(format!("the solid there is past the limit of {LARGEST_BODY} cells across"));
        }
        for near in CellRect::new(pos, 1, 1).grown(1).cells() {
            let id = grid.peek(near).0;
            let belongs = tables.is_solid(id) && class(id) == class(first.id) && grid.locate(near).is_some();
            if belongs && grid.nearest_inside(near) == near && !index.is_taken(near) && seen.insert(near) {
                cells.push(near);
            }
        }
    }
    let mut piece = Shape::of(cells);
    if class(first.id) == [true, false] {
        piece = super::loosen::with_foliage(piece, tables, grid, index);
    }
    Ok(piece)
}
