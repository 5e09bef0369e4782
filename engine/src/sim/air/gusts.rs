//! Gusts: discs in which the wind is driven for some ticks, and which travel with it until they meet matter.
//! One blows only in the air that its middle is joined to
//! inside the disc, so a wall through it gives shelter.

use serde::{Deserialize, Serialize};

use super::{Air, rooms::STEP};
use crate::{
    base::geometry::{CellPos, CellRect, side_steps},
    grid::Grid,
    sim::tuning::{
        CELL,
        air::{FASTEST_WIND, GUST_GRIP, GUST_TICKS, GUST_TRAVEL},
    },
};

/// Stored with postcard: the order of fields is the format.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Gust {
    pub at: [i32; 2],
    pub radius: u32,
    /// In the units of particles.
    pub velocity: [i32; 2],
    pub age: u8,
}

impl Gust {
    pub fn centre(&self) -> CellPos {
        CellPos::new(self.at[0], self.at[1])
    }

    fn wind(&self) -> [f32; 2] {
        self.velocity.map(|speed| (speed as f32 / CELL as f32).clamp(-FASTEST_WIND, FASTEST_WIND))
    }

    /// The smallest gust still has a face to blow through.
    fn reach(&self) -> i32 {
        (self.radius as i32).max(STEP)
    }

    pub fn bounds(&self) -> CellRect {
        CellRect::new(self.centre(), 1, 1).grown(self.reach() + STEP)
    }

    pub fn is_simulated(&self, grid: &Grid) -> bool {
        grid.find(grid.nearest_inside(self.centre()).chunk()).is_some()
    }

    pub fn is_over(&self) -> bool {
        self.age >= GUST_TICKS
    }

    /// The square of the distance to the middle of the block that has `corner` at its top left, in half cells.
    fn distance(&self, corner: CellPos) -> i32 {
        (2 * (corner.x - self.at[0]) + STEP - 1).pow(2) + (2 * (corner.y - self.at[1]) + STEP - 1).pow(2)
    }
}

impl Air {
    /// Moves a gust on by a tick.
    pub(super) fn advance(&self, gust: &mut Gust) {
        let gone = |axis: usize, age: u8| gust.wind()[axis] * GUST_TRAVEL * f32::from(age);
        let [dx, dy] = [0, 1].map(|axis| gone(axis, gust.age + 1) as i32 - gone(axis, gust.age) as i32);
        let is_open = |pos: &CellPos| self.tile(pos.chunk()).is_some_and(|tile| tile.walls.is_open(*pos));
        if let Some(pos) = side_steps(gust.centre(), gust.centre().offset(dx, dy)).take_while(is_open).last()
        {
            gust.at = [pos.x, pos.y];
        }
        gust.age += 1;
    }

    /// The block whose room has the open cell nearest to the middle of a gust, by its top left cell.
    fn source(&self, gust: &Gust) -> Option<CellPos> {
        let is_in_room =
            |pos: &CellPos| self.tile(pos.chunk()).is_some_and(|it| it.walls.is_in_room(pos.local()));
        let nearest = |reach: i32| {
            let square = CellRect::new(gust.centre(), 1, 1).grown(reach);
            square.cells().filter(is_in_room).min_by_key(|pos| pos.distance_squared(gust.centre()))
        };
        let pos = nearest(STEP).or_else(|| nearest(gust.reach()))?;
        Some(CellPos::new(pos.x & -STEP, pos.y & -STEP))
    }

    pub(super) fn blow(&mut self, gust: &Gust) {
        let (bounds, limit) = (gust.bounds().grown(2 * STEP), (2 * gust.reach()).pow(2));
        let width = bounds.width() as i32 / STEP + 1;
        let index = |pos: CellPos| {
            ((pos.y - bounds.min().y) / STEP * width + (pos.x - bounds.min().x) / STEP) as usize
        };
        let wanted = gust.wind();
        let (mut done, mut next) = (vec![false; (width * width) as usize], Vec::from_iter(self.source(gust)));
        while let Some(block) = next.pop() {
            if gust.distance(block) > limit || std::mem::replace(&mut done[index(block)], true) {
                continue;
            }
            for other in self.joined(block).filter(|&other| !done[index(other)]) {
                next.push(other);
                let (axis, (field, x, y)) =
                    (usize::from(other.x == block.x), self.field_mut(block.max(other)));
                let wind = &mut [&mut field.across, &mut field.down][axis][y][x];
                *wind += (wanted[axis] - *wind) * GUST_GRIP;
            }
        }
    }
}
