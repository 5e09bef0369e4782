//! A chunk as bytes: its cells in tagged sections, sealed with its position.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellPos, ChunkPos},
        seal,
        tagged::{Sections, Writer},
    },
    grid::{
        cells::Cells,
        named::{CHUNK_CELLS, NamedCells},
    },
    materials::Materials,
};

/// A sealed chunk.
pub(crate) type Packed = Arc<[u8]>;

/// Sealed records by tag.
pub(crate) type Rows = BTreeMap<String, Vec<u8>>;

/// A chunk's row in a world file, and the seed of its checksum.
pub(crate) fn key(pos: ChunkPos) -> u64 {
    u64::from(pos.x as u32) << 32 | u64::from(pos.y as u32)
}

pub(crate) fn damaged(pos: ChunkPos) -> Error {
    let CellPos { x, y } = pos.origin();
    Error::damaged(format!("the chunk at {x},{y} fails its checksum"))
}

/// The plain bytes of a chunk of any format.
pub(crate) fn unseal(pos: ChunkPos, packed: &[u8]) -> Result<Vec<u8>> {
    seal::open(packed, key(pos)).ok_or_else(|| damaged(pos))
}

pub(crate) fn write(pos: ChunkPos, cells: &NamedCells) -> Packed {
    let mut sections = Writer::default();
    cells.write(&mut sections);
    seal::bytes(&sections.finish(), key(pos)).into()
}

pub(crate) fn read(pos: ChunkPos, packed: &[u8]) -> Result<NamedCells> {
    NamedCells::read(&Sections::read(&unseal(pos, packed)?, NamedCells::knows)?, CHUNK_CELLS)
}

pub(crate) fn pack(pos: ChunkPos, cells: &Cells, materials: &Materials) -> Packed {
    write(pos, &NamedCells::of_chunk(cells, materials))
}

pub(crate) fn unpack(pos: ChunkPos, packed: &[u8], materials: &Materials) -> Result<Cells> {
    read(pos, packed)?.into_chunk(materials)
}
