//! Chunks and particles as bytes that name their materials, so that no numbering outlives a run.
//!
//! Equal cells give equal bytes, which lets the same form serve files, undo and the world's hash.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellPos, ChunkPos},
        seal,
    },
    grid::{
        cells::Cells,
        grain::{FULL, Grain},
        planes::{FILL, ID, Optional, STATE},
        state::State,
    },
    materials::{
        Materials,
        tables::{Id, IdSet, WALL},
    },
    sim::particles::Particle,
};

const CELLS: usize = 64 * 64;

/// A sealed chunk.
pub(crate) type Packed = Arc<[u8]>;

/// A chunk's row in a world file, and the seed of its checksum.
pub(crate) fn key(pos: ChunkPos) -> u64 {
    u64::from(pos.x as u32) << 32 | u64::from(pos.y as u32)
}

/// Names in alphabetical order, each with whether it is a source. The wall of a box has no name.
type Palette<'a> = Vec<(&'a str, bool)>;

fn palette(materials: &Materials, ids: IdSet) -> (Palette<'_>, [u8; 256]) {
    let mut named: Vec<_> =
        ids.iter().map(|id| (if id == WALL { "" } else { materials.name_of(id) }, id)).collect();
    named.sort_unstable();
    let mut indices = [0; 256];
    named.iter().enumerate().for_each(|(index, entry)| indices[usize::from(entry.1)] = index as u8);
    (named.into_iter().map(|(name, id)| (name, materials.tables()[id].source)).collect(), indices)
}

fn ranks<'a>(materials: &Materials, names: impl Iterator<Item = &'a str>) -> Result<[Id; 256]> {
    let mut ranks = [WALL; 256];
    for (rank, name) in ranks.iter_mut().zip(names).filter(|entry| !entry.1.is_empty()) {
        *rank = materials.rank(materials.id(name)?)?;
    }
    Ok(ranks)
}

/// The palette, then planes: index, fill, shades and motions two to a byte, and heat if there is any.
pub(crate) fn plain(cells: &Cells, materials: &Materials) -> Vec<u8> {
    let (tables, rows) = (materials.tables(), &cells.planes.0);
    let plane = |plane: usize| rows.iter().flat_map(move |row| row[plane]);
    let mut seen = [false; 256];
    rows.iter().for_each(|row| row[ID].iter().for_each(|&id| seen[usize::from(id)] = true));
    let mut ids: IdSet = (0..=WALL).filter(|&id| seen[usize::from(id)]).collect();
    let has_sources = (ids & tables.sets.sources).any();
    let emitted = |(id, fill): (Id, u8)| tables[id].source.then_some(if fill == FULL { id } else { fill });
    if has_sources {
        plane(ID).zip(plane(FILL)).filter_map(emitted).for_each(|id| ids.insert(id));
    }
    let (palette, indices) = palette(materials, ids);
    let mut bytes = seal::plain(&palette);
    bytes.reserve(3 * CELLS);
    rows.iter().for_each(|row| bytes.extend_from_slice(&row[ID].map(|id| indices[usize::from(id)])));
    if has_sources {
        let stored = |cell: (Id, u8)| emitted(cell).map_or(cell.1, |id| indices[usize::from(id)]);
        bytes.extend(plane(ID).zip(plane(FILL)).map(stored));
    } else {
        rows.iter().for_each(|row| bytes.extend_from_slice(&row[FILL]));
    }
    for part in [State::shade, State::motion] {
        for row in rows {
            let nibble = |x: usize| part(State(row[STATE][x]));
            bytes.extend_from_slice(&std::array::from_fn::<_, 32, _>(|x| nibble(x) | nibble(x + 32) << 4));
        }
    }
    if cells.optional.is_used(Optional::Heat) {
        for plane in Optional::Heat.planes() {
            (0..64).for_each(|y| bytes.extend_from_slice(cells.optional.line(plane, y)));
        }
    }
    bytes
}

pub(crate) fn pack(pos: ChunkPos, cells: &Cells, materials: &Materials) -> Packed {
    seal::bytes(&plain(cells, materials), key(pos)).into()
}

pub(crate) fn damaged(pos: ChunkPos) -> Error {
    let CellPos { x, y } = pos.origin();
    Error::Invalid(format!("the world is damaged: the chunk at {x},{y} fails its checksum"))
}

/// Makes sure that a chunk is whole and its materials known, without building it.
#[cfg(feature = "storage")]
pub(crate) fn check(pos: ChunkPos, packed: &[u8], materials: &Materials) -> Result<()> {
    let plain = seal::open(packed, key(pos)).ok_or_else(|| damaged(pos))?;
    let (palette, _) = postcard::take_from_bytes::<Palette>(&plain).map_err(|_| damaged(pos))?;
    ranks(materials, palette.iter().map(|entry| entry.0)).map(drop)
}

pub(crate) fn unpack(pos: ChunkPos, packed: &[u8], materials: &Materials) -> Result<Cells> {
    let plain = seal::open(packed, key(pos)).ok_or_else(|| damaged(pos))?;
    let parts = postcard::take_from_bytes::<Palette>(&plain).ok();
    let sound = |(palette, planes): &(Palette, &[u8])| {
        [3 * CELLS, 5 * CELLS].contains(&planes.len())
            && planes[..CELLS].iter().all(|&at| usize::from(at) < palette.len())
    };
    let (palette, planes) = parts.filter(sound).ok_or_else(|| damaged(pos))?;
    let (tables, ids) = (materials.tables(), ranks(materials, palette.iter().map(|entry| entry.0))?);
    let mut cells = Cells::filled(Grain::air(tables));
    let mut editor = cells.edit();
    for at in 0..CELLS {
        let (x, y, index) = (at % 64, at / 64, planes[at]);
        let nibble = |start: usize| planes[start + y * 32 + x % 32] >> (x / 32 * 4) & 15;
        let state = State::new(nibble(2 * CELLS), nibble(2 * CELLS + CELLS / 2));
        let heat =
            planes.get(4 * CELLS + at).map_or(0, |&high| u16::from_le_bytes([planes[3 * CELLS + at], high]));
        let (was_source, fill) = (palette[usize::from(index)].1, planes[CELLS + at]);
        let grain = Grain { id: index, fill, state, heat }.renumbered(&ids, tables, was_source);
        editor.set(x, y, if was_source && fill == index { Grain { fill: FULL, ..grain } } else { grain });
    }
    Ok(cells)
}

/// Flying particles, in order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Flock {
    names: Vec<String>,
    list: Vec<Flier>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Flier {
    pos: (i32, i32),
    within: [u8; 2],
    velocity: [i16; 2],
    /// Index into the names, fill and state.
    cell: [u8; 3],
    heat: u16,
    waiting: bool,
}

impl Flock {
    pub fn new(particles: &[Particle], materials: &Materials) -> Self {
        let (palette, indices) =
            palette(materials, particles.iter().map(|particle| particle.grain.id).collect());
        let flier = |&Particle { pos, within, velocity, grain, trapped: waiting }: &Particle| {
            let cell = [indices[usize::from(grain.id)], grain.amount(materials.tables()), grain.state.0];
            Flier { pos: (pos.x, pos.y), within, velocity, cell, heat: grain.heat, waiting }
        };
        Self {
            names: palette.iter().map(|entry| entry.0.into()).collect(),
            list: particles.iter().map(flier).collect(),
        }
    }

    pub fn particles(&self, materials: &Materials) -> Result<Vec<Particle>> {
        let ids = ranks(materials, self.names.iter().map(String::as_str))?;
        let particle = |&Flier { pos, within, velocity, cell: [id, fill, state], heat, waiting }: &Flier| {
            let grain =
                Grain { id, fill, state: State(state), heat }.renumbered(&ids, materials.tables(), false);
            Particle { pos: pos.into(), within, velocity, grain, trapped: waiting }
        };
        Ok(self.list.iter().map(particle).collect())
    }

    pub fn bytes(&self) -> usize {
        self.list.len() * size_of::<Flier>()
    }
}
