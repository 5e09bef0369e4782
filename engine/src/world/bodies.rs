//! Rigid bodies as a game sees them, and what painting, copying and pasting do to them.

use super::World;
use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellPos, CellRect},
    },
    edit::{
        assembly::{Assembly, Pin},
        shape::Shape as Brush,
    },
    sim::{
        bodies::{self, Activity, Bodies, Scene, Shape, Vector},
        event::BodyId,
        tuning::LARGEST_BODY,
    },
};

/// A rigid body as it is now. Points are in cells, with the middle of a cell at its whole coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Its handle.
    pub id: BodyId,
    /// Its centre of mass. Its cells lie within about a cell of where this and the angle say.
    pub centre: (f64, f64),
    /// How far it has turned since it came loose, from -180 to 180 degrees clockwise.
    pub angle: f64,
    /// In cells a tick.
    pub velocity: (f64, f64),
    /// In degrees a tick, clockwise.
    pub spin: f64,
    /// The sum of the densities of its cells.
    pub mass: f64,
    /// How many cells it has.
    pub cells: usize,
    /// How many of those are not in the grid, because the ground or another body has their place.
    pub hidden: usize,
    /// At least the cells that it covers.
    pub bounds: CellRect,
    /// Whether it is at rest. One that waits at the frontier is not.
    pub asleep: bool,
    /// See [`Edit::kinematic`](crate::Edit::kinematic).
    pub kinematic: bool,
    turn: Vector,
}

impl Body {
    fn new(id: BodyId, body: &bodies::Body) -> Self {
        let pair = |vector: Vector| (vector.x, vector.y);
        Self {
            id,
            centre: pair(body.centre()),
            angle: body.angle(),
            velocity: pair(body.velocity),
            spin: body.spin.to_degrees(),
            mass: body.mass.total,
            cells: body.shape.len(),
            hidden: body.hidden.len(),
            bounds: body.bounds(),
            asleep: body.activity == Activity::Asleep,
            kinematic: body.kinematic,
            turn: body.pose.turn,
        }
    }

    /// A point of the world as one of the body: from its centre, as if it had not turned.
    pub fn grip(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let grip = Vector::new(x - self.centre.0, y - self.centre.1).unturned(self.turn);
        (grip.x, grip.y)
    }
}

impl World {
    /// Every rigid body, the oldest first.
    pub fn bodies(&self) -> impl Iterator<Item = Body> {
        self.sim.bodies.iter().map(|(id, body)| Body::new(id, body))
    }

    /// `None` if it is gone.
    pub fn body(&self, id: BodyId) -> Option<Body> {
        self.sim.bodies.get(id).map(|body| Body::new(id, body))
    }

    /// The body that has the cell at `pos`.
    pub fn body_at(&self, pos: impl Into<CellPos>) -> Option<BodyId> {
        self.sim.bodies.at(pos.into())
    }

    /// Where each hinge is, and its motor's speed in degrees a tick if it has one.
    pub fn hinges(&self) -> impl Iterator<Item = (CellPos, Option<f64>)> {
        self.sim.bodies.hinges().map(|joint| (joint.pin.cell(), joint.motor))
    }

    /// Runs `edit` with all that a body in `area` could cover simulated for that moment.
    pub(super) fn near_bodies<T>(
        &mut self,
        area: CellRect,
        edit: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let reach = area.intersection(self.bounds()).map(|area| area.grown(LARGEST_BODY as i32 + 64));
        let is_frozen = |rect: &CellRect| rect.chunks().any(|chunk| self.sim.grid.is_frozen(chunk.origin()));
        let extra = reach.filter(is_frozen);
        self.follow_view(extra)?;
        let result = edit(self);
        self.follow_view(None).and(result)
    }

    pub(super) fn work_on_bodies<T>(
        &mut self,
        at: CellPos,
        work: impl FnOnce(&mut Bodies, &mut Scene) -> Result<T>,
    ) -> Result<()> {
        if !self.sim.bodies.is_on() {
            return Ok(());
        }
        if !self.bounds().contains(at) {
            return Err(Error::Invalid(format!("{},{} is outside the world", at.x, at.y)));
        }
        self.near_bodies(CellRect::new(at, 1, 1), |world| world.sim.with_bodies(work).map(drop))
    }

    /// Makes an edit that paints inside `brush`. Solid paint that is `loose` becomes bodies. Other solid paint that
    /// covers some of a body becomes part of it. `paints` tells which cells the edit sets.
    pub(super) fn paint_on_bodies(
        &mut self,
        brush: Brush,
        loose: bool,
        paints: impl Fn(&Self, CellPos) -> bool,
        paint: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(area) = brush.bounds().intersection(self.bounds()).filter(|_| self.sim.bodies.is_on())
        else {
            return paint(self);
        };
        let near = self.sim.bodies.within(area);
        if !loose && near.is_empty() {
            return paint(self);
        }
        let work = |world: &mut Self| {
            world.sim.with_bodies(|bodies, scene| bodies.review_within(area, scene));
            let reaches: Vec<_> = if loose { vec![area] } else { world.reaches(area) };
            let mut cells: Vec<_> = reaches
                .into_iter()
                .flat_map(CellRect::cells)
                .filter(|&pos| brush.covers(pos) && paints(world, pos))
                .collect();
            cells.sort_unstable();
            cells.dedup();
            let is_solid = |world: &mut Self, pos| {
                world.sim.materials.tables().is_solid(world.sim.grid.peek(pos).0)
                    && world.sim.grid.locate(pos).is_some()
            };
            let before: Vec<_> = cells
                .iter()
                .map(|&pos| (world.body_at(pos), world.sim.grid.peek(pos).0, is_solid(world, pos)))
                .collect();
            paint(world)?;
            let painted = Shape::of(cells.clone());
            let mut solid: Vec<_> =
                cells.into_iter().zip(before).filter(|it| is_solid(world, it.0)).collect();
            world.sim.with_bodies(|bodies, scene| {
                let tables = scene.tick.tables;
                let host = solid.iter().find_map(|&(pos, (body, old, _))| {
                    let new = scene.grid.peek(pos).0;
                    body.filter(|_| !loose && (new == old || !tables.sets.fixed.contains(new)))
                });
                solid.retain(|(_, (body, _, was_solid))| host.is_none() || body.is_none() && !was_solid);
                let solid = Shape::of(solid.into_iter().map(|it| it.0).collect());
                bodies.uncover(&painted, scene);
                match host {
                    _ if loose => drop(bodies.set_loose(&solid, scene)),
                    Some(host) => bodies.extend(host, &solid, scene),
                    None => bodies.release(&solid, scene),
                }
                bodies.review_within(area, scene);
            });
            Ok(())
        };
        if loose { self.near_bodies(area, work) } else { work(self) }
    }

    /// The parts of `area` that could be or become part of a body.
    fn reaches(&self, area: CellRect) -> Vec<CellRect> {
        if area.width().max(area.height()) <= LARGEST_BODY {
            return vec![area];
        }
        let bodies = self.sim.bodies.within(area).into_iter().filter_map(|id| self.sim.bodies.get(id));
        bodies.filter_map(|body| body.bounds().intersection(area)).collect()
    }

    /// The bodies in `rect` as far as they are in it, with the hinges between those.
    pub(super) fn assembly(&self, rect: CellRect) -> Assembly {
        let (bodies, origin) = (&self.sim.bodies, rect.min());
        let inside =
            |pos: CellPos| rect.contains(pos).then(|| CellPos::new(pos.x - origin.x, pos.y - origin.y));
        let shape = |id| Some((id, Shape::of(bodies.get(id)?.placed().filter_map(inside).collect())));
        let (ids, shapes): (Vec<_>, Vec<_>) =
            bodies.within(rect).into_iter().filter_map(shape).filter(|it| !it.1.0.is_empty()).unzip();
        let index = |id: BodyId| ids.binary_search(&id).ok();
        let pins = bodies.hinges().filter_map(|joint| {
            let other = joint.other.map_or(Some(None), |other| index(other).map(Some))?;
            let at = inside(joint.pin.cell())?;
            Some(Pin { body: index(joint.body)?, other, at: [at.x, at.y], motor: joint.motor })
        });
        Assembly { pins: pins.collect(), shapes }
    }

    /// Makes bodies of the cells of a stamp that has just been pasted at `at`.
    pub(super) fn assemble(&mut self, at: CellPos, assembly: &Assembly) {
        self.sim.with_bodies(|bodies, scene| {
            let tables = scene.tick.tables;
            let mut set_loose = |shape: &Shape| {
                let cells = shape.cells().map(|pos| pos.offset(at.x, at.y));
                let solid = cells.filter(|&pos| {
                    scene.grid.nearest_inside(pos) == pos
                        && scene.grid.locate(pos).is_some()
                        && tables.is_solid(scene.grid.peek(pos).0)
                });
                bodies.set_loose(&Shape::of(solid.collect()), scene)
            };
            let ids: Vec<_> = assembly.shapes.iter().map(&mut set_loose).collect();
            let id = |index: usize| ids[index].filter(|&id| bodies.get(id).is_some());
            let ends =
                |pin: &Pin| Some((id(pin.body)?, pin.other.map_or(Some(None), |other| id(other).map(Some))?));
            let pins: Vec<_> = assembly.pins.iter().filter_map(|pin| Some((ends(pin)?, pin))).collect();
            for ((body, other), pin) in pins {
                bodies.join(body, other, at.offset(pin.at[0], pin.at[1]).into(), pin.motor);
            }
        });
    }
}
