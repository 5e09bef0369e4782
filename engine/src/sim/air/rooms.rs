//! The blocks as a network: which of them air can pass between.

use super::{
    Air,
    field::{BLOCK, Field, SIDE, block_of},
    walls::{gap_across, gap_down},
};
use crate::base::{
    bits::bits,
    geometry::{AROUND, CellPos},
};

pub(super) const STEP: i32 = BLOCK as i32;

impl Air {
    /// The neighbours that a block has an open face to. Each is known by its top left cell.
    pub(super) fn joined(&self, block: CellPos) -> impl Iterator<Item = CellPos> + use<> {
        let room = |pos: CellPos| {
            let (x, y) = block_of(pos);
            self.tile(pos.chunk()).map_or(0, |tile| tile.walls.rooms[y][x])
        };
        let others: [_; 4] = std::array::from_fn(|side| {
            let (other, is_upright) =
                (block.offset(AROUND[side].0 * STEP, AROUND[side].1 * STEP), AROUND[side].0 == 0);
            let gap = if is_upright { gap_down } else { gap_across };
            (gap(room(block.min(other)), room(block.max(other))) > 0).then_some(other)
        });
        others.into_iter().flatten()
    }

    /// That of a block which has a tile, with its column and row there.
    pub(super) fn field_mut(&mut self, block: CellPos) -> (&mut Field, usize, usize) {
        let (x, y) = block_of(block);
        (&mut self.tiles[self.places[&block.chunk()]].field, x, y)
    }

    /// Gives each new room the air of the old ones that it is joined to. Air is lost where matter covers it, so
    /// otherwise a sloshing boiler would pump itself empty.
    pub(super) fn fill_fresh_rooms(&mut self) {
        let mut filled = Vec::new();
        for tile in self.tiles.iter().filter(|tile| tile.walls.fresh != [0; SIDE] && !tile.field.is_still()) {
            for (y, &fresh) in tile.walls.fresh.iter().enumerate() {
                for block in
                    bits(fresh.into()).map(|x| tile.pos.origin().offset(x as i32 * STEP, y as i32 * STEP))
                {
                    let (mut count, mut pressure, mut warmth) = (0.0, 0.0, 0.0);
                    for other in self.joined(block) {
                        let ((x, y), Some(it)) = (block_of(other), self.tile(other.chunk())) else {
                            continue;
                        };
                        if it.walls.fresh[y] >> x & 1 == 0 || it.field.is_still() {
                            count += 1.0;
                            pressure += it.field.pressure[y][x];
                            warmth += it.field.warmth[y][x];
                        }
                    }
                    filled.extend((count > 0.0).then(|| (block, pressure / count, warmth / count)));
                }
            }
        }
        for (block, pressure, warmth) in filled {
            let (field, x, y) = self.field_mut(block);
            field.pressure[y][x] += pressure;
            field.warmth[y][x] += warmth;
        }
    }
}
