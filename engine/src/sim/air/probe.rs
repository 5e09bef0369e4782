//! Reads the air at cells. It is quick for many in one chunk.

use super::{
    Air,
    field::{BLOCK, SIDE, block_of},
    tile::Tile,
};
use crate::base::geometry::{AROUND, CellPos, ChunkPos};

pub(crate) struct Probe<'a> {
    air: &'a Air,
    last: Option<(ChunkPos, Option<&'a Tile>)>,
}

/// The air at one cell.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    pub pressure: f32,
    /// In cells a tick, to the right and downwards.
    pub wind: [f32; 2],
}

impl Sample {
    pub fn speed(self) -> f32 {
        (self.wind[0] * self.wind[0] + self.wind[1] * self.wind[1]).sqrt()
    }
}

impl<'a> Probe<'a> {
    pub(super) fn new(air: &'a Air) -> Self {
        Self { air, last: None }
    }

    #[inline]
    fn tile(&mut self, pos: CellPos) -> Option<&'a Tile> {
        self.last.take_if(|last| last.0 != pos.chunk());
        self.last.get_or_insert_with(|| (pos.chunk(), self.air.tile(pos.chunk()))).1
    }

    /// `None` in matter, and where no air is kept.
    #[inline]
    pub fn sample(&mut self, pos: CellPos) -> Option<Sample> {
        let tile = self.tile(pos)?;
        if tile.walls.is_in_room(pos.local()) {
            return Some(self.read(tile, pos));
        }
        tile.walls.is_open(pos).then(|| self.borrow(pos).unwrap_or_default())
    }

    /// A quick test that no side of a cell has air. It may miss some.
    #[inline]
    pub fn is_enclosed(&mut self, pos: CellPos) -> bool {
        let (x, y) = pos.local();
        (1..63).contains(&x)
            && (1..63).contains(&y)
            && self.tile(pos).is_none_or(|Tile { walls, .. }| {
                (walls.open[y - 1] | walls.open[y + 1] | walls.open[y] << 1 | walls.open[y] >> 1) >> x & 1
                    == 0
            })
    }

    /// The wind over a surface that faces `side`: a little way out, since the nearest block may be in a hollow.
    pub fn off_surface(&mut self, surface: CellPos, (dx, dy): (i32, i32)) -> Option<Sample> {
        let out = (1..BLOCK as i32).map(|step| surface.offset(dx * step, dy * step));
        let last =
            out.take_while(|&pos| self.tile(pos).is_some_and(|tile| tile.walls.is_open(pos))).last()?;
        self.sample(last)
    }

    /// An open cell that is not in its block's room has the air of the nearest room in a straight line.
    #[inline(never)]
    fn borrow(&mut self, pos: CellPos) -> Option<Sample> {
        let mut clear = [true; 4];
        for step in 1..BLOCK as i32 {
            for (clear, (dx, dy)) in clear.iter_mut().zip(AROUND).filter(|way| *way.0) {
                let other = pos.offset(dx * step, dy * step);
                let tile = self.tile(other).filter(|tile| tile.walls.is_open(other));
                if let Some(tile) = tile.filter(|tile| tile.walls.is_in_room(other.local())) {
                    return Some(self.read(tile, other));
                }
                *clear = tile.is_some();
            }
        }
        None
    }

    #[inline]
    fn read(&self, tile: &Tile, pos: CellPos) -> Sample {
        let ((x, y), field) = (block_of(pos), &tile.field);
        let next = |dx, dy| self.air.tile(tile.pos.offset(dx, dy)).map(|tile| &tile.field);
        let right =
            if x + 1 < SIDE { field.across[y][x + 1] } else { next(1, 0).map_or(0.0, |it| it.across[y][0]) };
        let below =
            if y + 1 < SIDE { field.down[y + 1][x] } else { next(0, 1).map_or(0.0, |it| it.down[0][x]) };
        let between = |a: f32, b: f32, cell: usize| {
            let share = ((cell % BLOCK) as f32 + 0.5) / BLOCK as f32;
            a * (1.0 - share) + b * share
        };
        let (column, row) = pos.local();
        Sample {
            pressure: field.pressure[y][x],
            wind: [between(field.across[y][x], right, column), between(field.down[y][x], below, row)],
        }
    }
}
