//! For things that live in a world without being made of its cells: rays, and boxes that move.

use super::World;
use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellPos, CellRect, side_steps},
    },
    edit::check_box,
    grid::{cell::Cell, grain::Grain},
    materials::Kind,
    sim::{event::BodyId, particle::Particle, tuning::CELL},
};

const MAX_RAY: usize = 100_000;

/// Where a ray stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The cell that stopped it.
    pub at: CellPos,
    /// The last cell before that one; the start, if that stopped it.
    pub before: CellPos,
    /// What is at `at`.
    pub cell: Cell,
    /// The body that has that cell, if any has.
    pub body: Option<BodyId>,
}

/// The outcome of [`World::trace`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Trace {
    /// Nothing stopped it.
    Clear,
    /// A cell did.
    Hit(Hit),
    /// It met the wall around the world, at this place.
    Wall(CellPos),
}

/// The outcome of [`World::move_box`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Movement {
    /// Where the box is now.
    pub rect: CellRect,
    /// Something stopped it sideways.
    pub blocked_x: bool,
    /// Something stopped it going up or down.
    pub blocked_y: bool,
    /// It stands on something.
    pub grounded: bool,
}

impl World {
    /// The first cell from `from` to `to` for which `stops` is true, within 100,000 steps.
    ///
    /// The ray goes from side to side of cells, so it never slips through a diagonal wall.
    pub fn raycast(
        &self,
        from: impl Into<CellPos>,
        to: impl Into<CellPos>,
        stops: impl Fn(&Cell) -> bool,
    ) -> Option<Hit> {
        let mut before = from.into();
        side_steps(before, to.into()).take(MAX_RAY).find_map(|at| {
            let before = std::mem::replace(&mut before, at);
            self.get(at).filter(&stops).map(|cell| Hit { at, before, cell, body: self.body_at(at) })
        })
    }

    /// Like [`raycast`](Self::raycast), but it tells the wall around the world from nothing. It fails if the way is longer
    /// than 100,000 steps, or a chunk on it cannot be read.
    pub fn trace(
        &self,
        from: impl Into<CellPos>,
        to: impl Into<CellPos>,
        stops: impl Fn(&Cell) -> bool,
    ) -> Result<Trace> {
        let mut before = from.into();
        for (step, at) in side_steps(before, to.into()).enumerate() {
            if step == MAX_RAY {
                return Err(Error::Invalid(format!("a ray is limited to {MAX_RAY} steps")));
            }
            match self.try_get(at)? {
                None => return Ok(Trace::Wall(at)),
                Some(cell) if stops(&cell) => {
                    return Ok(Trace::Hit(Hit { at, before, cell, body: self.body_at(at) }));
                }
                Some(_) => before = at,
            }
        }
        Ok(Trace::Clear)
    }

    /// Moves a box by `dx` and then `dy`, stopping at solids, resting powder and the edge of the world.
    ///
    /// Going sideways it climbs ledges of up to `step_up` cells, and a body that has risen into it lifts it as far. Only the
    /// cells that it would enter count, and it wades sideways and up through powder that it is in or that hems it in, so a box that
    /// was buried can leave. The world does not change.
    ///
    /// ```
    /// use grainfall::{CellRect, Options, World};
    ///
    /// let world = World::boxed(100, 100, &Options::new())?;
    /// let moved = world.move_box(CellRect::new((10, 10), 4, 8), 5, 500, 2)?;
    /// assert!(moved.grounded && moved.rect.max().y == 99);
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    pub fn move_box(&self, mut rect: CellRect, dx: i32, dy: i32, step_up: u32) -> Result<Movement> {
        check_box(rect, dx.unsigned_abs().max(dy.unsigned_abs()).max(step_up))?;
        let failure = std::cell::Cell::new(Ok(()));
        let nudged =
            |rect, dx, dy| self.nudged(rect, dx, dy).map_err(|error| failure.set(Err(error))).ok().flatten();
        let is_in_body = |rect: CellRect| {
            self.sim.bodies.are_near(rect) && rect.cells().any(|pos| self.sim.bodies.has_cell(pos))
        };
        let raised =
            std::iter::successors(Some(rect), |&rect| is_in_body(rect).then(|| nudged(rect, 0, -1))?);
        rect = raised.take(step_up as usize + 1).find(|&rect| !is_in_body(rect)).unwrap_or(rect);
        let mut blocked_x = false;
        for _ in 0..dx.abs() {
            let raised = std::iter::successors(Some(rect), |&rect| nudged(rect, 0, -1));
            let next = raised.take(step_up as usize + 1).find_map(|rect| nudged(rect, dx.signum(), 0));
            blocked_x = next.is_none();
            let Some(next) = next else { break };
            rect = next;
        }
        let blocked_y = (0..dy.abs()).any(|_| nudged(rect, 0, dy.signum()).map(|next| rect = next).is_none());
        let grounded = nudged(rect, 0, 1).is_none();
        failure.into_inner().map(|()| Movement { rect, blocked_x, blocked_y, grounded })
    }

    /// The box one cell along, if its leading edge is free there.
    fn nudged(&self, rect: CellRect, dx: i32, dy: i32) -> Result<Option<CellRect>> {
        let (next, tables) = (rect.offset(dx, dy), self.materials().tables());
        let edge =
            next.intersection(next.offset(dx * (rect.width() as i32 - 1), dy * (rect.height() as i32 - 1)));
        let is_heap = |grain: Grain| tables[grain.id].kind == Kind::Powder && grain.state.is_still();
        let has_heap = |x: i32| {
            CellRect::new((x, rect.min().y), 1, rect.height())
                .cells()
                .any(|pos| self.grain(pos).is_ok_and(is_heap))
        };
        let is_buried = || {
            self.grain(rect.centre()).is_ok_and(is_heap)
                || has_heap(rect.min().x.saturating_sub(1)) && has_heap(rect.max().x.saturating_add(1))
        };
        for pos in edge.into_iter().flat_map(CellRect::cells) {
            let grain = self.grain(pos)?;
            if tables.is_solid(grain.id)
                || is_heap(grain) && (dy > 0 || !(is_heap(self.grain(pos.offset(-dx, -dy))?) || is_buried()))
            {
                return Ok(None);
            }
        }
        Ok(edge.map(|_| next))
    }

    /// Moves the powder and liquid inside `rect` out of it, losing none, and keeps it free of them through the next tick.
    /// Returns how many cells it moved.
    ///
    /// Call it before each tick, and matter and bodies go around a character and rest on it. Liquid takes the place that the
    /// rectangle has just left. All else is thrown out to its sides.
    pub fn push_aside(&mut self, rect: CellRect) -> Result<usize> {
        check_box(rect, 0)?;
        let Some(rect) = rect.intersection(self.bounds()) else { return Ok(0) };
        let (tables, grid, mut moved) = (self.sim.materials.tables(), &mut self.sim.grid, 0);
        let mut left = self.sim.clearings.ask(rect);
        left.retain(|&pos| grid.peek(pos).0 == tables.air);
        for pos in rect.cells() {
            let grain = grid.get(pos);
            if !tables.is_loose(grain.id) {
                continue;
            }
            if let Some(place) = left.pop_if(|_| tables.is_liquid(grain.id)) {
                grid.set(place, grain);
            } else {
                let (side, edge) =
                    if pos.x < rect.centre().x { (-1, rect.min().x) } else { (1, rect.max().x) };
                // It starts as far out as it can get without passing a wall.
                let path = side_steps(pos, CellPos::new(edge + side, pos.y));
                let start =
                    path.take_while(|&next| !tables.is_solid(grid.get(next).id)).last().unwrap_or(pos);
                self.sim.particles.list.push(Particle::new(start, [side * CELL, -CELL], grain));
            }
            grid.set(pos, Grain::air(tables));
            moved += 1;
        }
        Ok(moved)
    }
}
