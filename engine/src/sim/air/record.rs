//! The air in a world file, in the hash and in undo.

use serde::{Deserialize, Serialize};

use super::{
    Air,
    field::{Field, SIDE},
    gusts::Gust,
    tile::Tile,
    walls::{Room, Walls},
};
use crate::{
    base::{
        digest::Digest,
        error::{Error, Result},
        geometry::{CellRect, ChunkPos},
        seal,
    },
    sim::{
        part::{Part, View},
        tuning::{air::HIGHEST_PRESSURE, blast::MAX_BLAST_RADIUS},
    },
};

/// Stored with postcard: the order of fields is the format.
#[derive(Serialize, Deserialize)]
struct StoredTile {
    pos: [i32; 2],
    field: Field,
    /// As they were when the field was worked out, which the cells may no longer show.
    rooms: [[Room; SIDE]; SIDE],
}

impl StoredTile {
    fn pos(&self) -> ChunkPos {
        ChunkPos { x: self.pos[0], y: self.pos[1] }
    }

    fn is_valid(&self) -> bool {
        let mut values = self.field.planes().into_iter().flatten().flatten();
        CellRect::WORLD.grown(64).contains(self.pos().origin())
            && values.all(|value| value.abs() <= HIGHEST_PRESSURE)
    }
}

type Record = (Vec<StoredTile>, Vec<Gust>);

impl Air {
    fn in_order(&self) -> Vec<&Tile> {
        let mut tiles: Vec<_> = self.stirred().collect();
        tiles.sort_unstable_by_key(|tile| tile.pos);
        tiles
    }
}

impl Part for Air {
    fn tag(&self) -> &'static str {
        "air"
    }

    fn is_empty(&self, _: View) -> bool {
        self.gusts.is_empty() && self.stirred().next().is_none()
    }

    fn save(&self, _: View) -> Vec<u8> {
        let stored = |tile: &Tile| StoredTile {
            pos: [tile.pos.x, tile.pos.y],
            field: tile.field.clone(),
            rooms: tile.walls.rooms,
        };
        let record: Record = (self.in_order().into_iter().map(stored).collect(), self.gusts.clone());
        seal::plain(&record)
    }

    fn load(&mut self, record: Option<&[u8]>, _: View) -> Result<()> {
        let is_valid = |(tiles, gusts): &Record| {
            tiles.is_sorted_by(|a, b| a.pos < b.pos)
                && tiles.iter().all(StoredTile::is_valid)
                && gusts.iter().all(|it| {
                    it.radius <= MAX_BLAST_RADIUS
                        && !it.is_over()
                        && CellRect::WORLD.grown(MAX_BLAST_RADIUS as i32).contains(it.centre())
                })
        };
        let read = record.map_or(Some(Record::default()), |record| postcard::from_bytes(record).ok());
        let (tiles, gusts) = read.filter(is_valid).ok_or_else(|| Error::damaged("its air cannot be read"))?;
        let tile = |it: StoredTile| {
            Box::new(Tile { pos: it.pos(), walls: Walls::with_rooms(it.rooms), field: it.field })
        };
        self.tiles = tiles.into_iter().map(tile).collect();
        self.gusts = gusts;
        self.index_tiles();
        Ok(())
    }

    fn hash(&self, digest: &mut Digest, _: View) {
        digest.count(self.gusts.len());
        for Gust { at, radius, velocity, age } in self.gusts.iter().copied() {
            digest.numbers(at.into_iter().chain(velocity));
            digest.numbers([radius, age.into()]);
        }
        for tile in self.in_order() {
            digest.numbers([tile.pos.x, tile.pos.y]);
            digest.numbers(tile.field.planes().into_iter().flatten().flatten().map(|value| value.to_bits()));
            digest.numbers(tile.walls.rooms.into_iter().flatten());
        }
    }
}
