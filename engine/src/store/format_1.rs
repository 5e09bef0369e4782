//! Reads format 1, which knew planes by their length and fields by their place. It must stay readable for ever.

use serde::{Deserialize, de::DeserializeOwned};

use super::{
    codec::{self, Rows},
    records::{Awake, Records, State, fails_checksum, is_missing},
};
use crate::{
    base::{error::Result, geometry::ChunkPos, seal},
    grid::{
        self,
        named::{CHUNK_CELLS as CELLS, Name, NamedCells},
        planes::{FILL, HEAT, ID, PLANES, STATE},
    },
    sim::{
        part::PartRecords,
        particles::record::{self, Flight},
    },
};

/// A row of shades or motions: columns from 0 in the low halves of its bytes, and from here in the high.
const HALF_ROW: usize = 32;

/// The palette, then planes: index, fill, shade, motion and perhaps the low and high bytes of heat.
pub(super) fn chunk(pos: ChunkPos, packed: &[u8]) -> Result<NamedCells> {
    let plain = codec::unseal(pos, packed)?;
    let (palette, bytes) = postcard::take_from_bytes::<Vec<Name>>(&plain).map_err(|_| codec::damaged(pos))?;
    let ([indices, fills, nibbles, heat @ ..], []) = bytes.as_chunks::<CELLS>() else {
        return Err(codec::damaged(pos));
    };
    let (shades, motions) = nibbles.split_at(CELLS / 2);
    let state = |at: usize| {
        let half_row = at / HALF_ROW;
        let nibble = |plane: &[u8]| plane[half_row / 2 * HALF_ROW + at % HALF_ROW] >> (half_row % 2 * 4);
        grid::state::State::new(nibble(shades), nibble(motions)).0
    };
    let mut planes: [Vec<u8>; PLANES] = Default::default();
    planes[ID] = indices.into();
    planes[FILL] = fills.into();
    planes[STATE] = (0..CELLS).map(state).collect();
    match heat {
        [] => {}
        [low, high] => {
            planes[HEAT] = low.into();
            planes[HEAT + 1] = high.into();
        }
        _ => return Err(codec::damaged(pos)),
    }
    NamedCells { palette, planes }.checked()
}

#[derive(Deserialize)]
struct StateRecord {
    state: State,
    materials: Vec<(String, String)>,
    awake: Vec<Awake>,
    particle_names: Vec<String>,
    particles: Vec<Particle>,
    note: String,
}

#[derive(Deserialize)]
struct Particle {
    x: i32,
    y: i32,
    within: [u8; 2],
    velocity: [i16; 2],
    index: u8,
    fill: u8,
    state: u8,
    heat: u16,
    /// It had found no room nearby. That did not mean that there is none, so it tries again.
    _waiting: bool,
}

fn particles(names: Vec<String>, list: &[Particle]) -> Vec<u8> {
    let plane = |byte: fn(&Particle) -> u8| list.iter().map(byte).collect();
    let mut planes: [Vec<u8>; PLANES] = Default::default();
    planes[ID] = plane(|particle| particle.index);
    planes[FILL] = plane(|particle| particle.fill);
    planes[STATE] = plane(|particle| particle.state);
    planes[HEAT] = plane(|particle| particle.heat.to_le_bytes()[0]);
    planes[HEAT + 1] = plane(|particle| particle.heat.to_le_bytes()[1]);
    let palette = names.into_iter().map(|name| Name { name, is_source: false }).collect();
    let flight = |&Particle { x, y, within, velocity, .. }: &Particle| Flight {
        x,
        y,
        within,
        velocity,
        trapped: false,
    };
    record::write(&list.iter().map(flight).collect::<Vec<_>>(), &NamedCells { palette, planes })
}

/// Its ticks could be past the largest number that TOML reads. Neither is ever reached.
fn edits(text: &str) -> String {
    let mut readable = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match line.strip_prefix("tick = ").and_then(|tick| tick.trim_end().parse::<u64>().ok()) {
            Some(tick) if i64::try_from(tick).is_err() => readable += &format!("tick = {}\n", i64::MAX),
            _ => readable += line,
        }
    }
    readable
}

fn row<T: DeserializeOwned>(rows: &Rows, name: &str) -> Result<T> {
    seal::open_value(rows.get(name).ok_or_else(|| is_missing(name))?).ok_or_else(|| fails_checksum(name))
}

pub(super) fn records(rows: &Rows) -> Result<Records> {
    let StateRecord { state, materials, awake, particle_names, particles: list, note } = row(rows, "state")?;
    let mut parts = PartRecords::default();
    if !list.is_empty() {
        parts.0.insert(record::TAG.into(), particles(particle_names, &list));
    }
    let edits = edits(&row::<String>(rows, "edits")?).into();
    Ok(Records {
        pieces: Vec::new(),
        margins: None,
        chunks: row(rows, "count")?,
        state,
        materials,
        awake,
        note,
        edits,
        parts,
    })
}
