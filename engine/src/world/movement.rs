//! For things that live in a world without being made of its cells: rays, and boxes that move.

use super::{Cell, World};
use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellPos, CellRect, side_steps},
    },
    grid::grain::Grain,
    materials::Kind,
    sim::{event::BodyId, particles::Particle, tuning::CELL},
};

/// The longest side of a moving box, and its longest move.
const MAX_BODY: u32 = 1024;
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

fn check_body(rect: CellRect, distance: u32) -> Result<()> {
    if rect.width().max(rect.height()).max(distance) > MAX_BODY {
        return Err(Error::Invalid(format!(
            "a moving box and its move are limited to {MAX_BODY} cells each way"
        )));
    }
    Ok(())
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

    /// Moves a box by `dx` and then `dy`, stopping at solids, resting powder and the edge of the world.
    ///
    /// Going sideways it climbs ledges of up to `step_up` cells. Only the cells that it would enter count,
    /// so a box that was buried can still leave. The world does not change.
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
        check_body(rect, dx.unsigned_abs().max(dy.unsigned_abs()).max(step_up))?;
        let mut blocked_x = false;
        for _ in 0..dx.abs() {
            let raised = std::iter::successors(Some(rect), |&rect| self.nudged(rect, 0, -1));
            let next = raised.take(step_up as usize + 1).find_map(|rect| self.nudged(rect, dx.signum(), 0));
            blocked_x = next.is_none();
            let Some(next) = next else { break };
            rect = next;
        }
        let blocked_y =
            (0..dy.abs()).any(|_| self.nudged(rect, 0, dy.signum()).map(|next| rect = next).is_none());
        Ok(Movement { rect, blocked_x, blocked_y, grounded: self.nudged(rect, 0, 1).is_none() })
    }

    /// The box one cell along, if its leading edge is free there.
    fn nudged(&self, rect: CellRect, dx: i32, dy: i32) -> Option<CellRect> {
        let next = rect.offset(dx, dy);
        let edge =
            next.intersection(next.offset(dx * (rect.width() as i32 - 1), dy * (rect.height() as i32 - 1)))?;
        let free = |cell: Cell| cell.kind != Kind::Solid && (cell.kind != Kind::Powder || cell.falling);
        edge.cells().all(|pos| self.get(pos).is_some_and(free)).then_some(next)
    }

    /// Throws the powder and liquid inside `rect` out to its sides, losing none. Returns how many cells.
    pub fn push_aside(&mut self, rect: CellRect) -> Result<usize> {
        check_body(rect, 0)?;
        let (tables, before) = (self.sim.materials.tables(), self.sim.particles.list.len());
        for pos in rect.cells() {
            let grain = self.sim.grid.get(pos);
            if tables.is_loose(grain.id) {
                let (side, edge) =
                    if pos.x < rect.centre().x { (-1, rect.min().x) } else { (1, rect.max().x) };
                // It starts as far out as it can get without passing a wall.
                let path = side_steps(pos, CellPos::new(edge + side, pos.y));
                let start = path
                    .take_while(|&next| !tables.is_solid(self.sim.grid.get(next).id))
                    .last()
                    .unwrap_or(pos);
                self.sim.particles.list.push(Particle::new(start, [side * CELL, -CELL], grain));
                self.sim.grid.set(pos, Grain::air(tables));
            }
        }
        Ok(self.sim.particles.list.len() - before)
    }
}
