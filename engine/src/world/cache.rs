//! Chunks that are not simulated, kept for reading.
//!
//! When it is full, one goes by chance. Any order would drop each chunk just before a round of reads comes back to it.

use ahash::AHashMap;

use crate::{
    base::{chance::mix, geometry::ChunkPos},
    grid::cells::Cells,
};

const MOST: usize = 2048;

#[derive(Default)]
pub(super) struct Cache {
    chunks: Vec<(ChunkPos, Cells)>,
    places: AHashMap<ChunkPos, usize>,
    dice: u64,
}

impl Cache {
    pub fn get(&self, pos: ChunkPos) -> Option<Cells> {
        self.places.get(&pos).map(|&place| self.chunks[place].1.clone())
    }

    pub fn insert(&mut self, pos: ChunkPos, cells: Cells) {
        self.remove(pos);
        if self.chunks.len() == MOST {
            self.dice += 1;
            self.remove(self.chunks[mix(self.dice) as usize % MOST].0);
        }
        self.places.insert(pos, self.chunks.len());
        self.chunks.push((pos, cells));
    }

    pub fn remove(&mut self, pos: ChunkPos) {
        let Some(place) = self.places.remove(&pos) else { return };
        self.chunks.swap_remove(place);
        self.places.extend(self.chunks.get(place).map(|moved| (moved.0, place)));
    }
}
