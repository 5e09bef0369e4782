//! Cells that name their materials, so that no numbering outlives a run.
//!
//! Equal cells give equal planes, whatever materials are defined and whatever optional planes exist. That lets
//! one form serve files, undo and the world's hash, for chunks and for particles.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    cells::Cells,
    grain::{FULL, Grain},
    planes::{FILL, FIXED, ID, OPTIONAL, Optional, PLANES, STATE},
    state::State,
};
use crate::{
    base::{
        digest::Digest,
        error::{Error, Result},
        geometry::CHUNK_SIZE,
        seal,
        tagged::{Sections, Writer},
    },
    materials::{
        Materials,
        tables::{Id, WALL},
    },
};

const SIDE: usize = CHUNK_SIZE as usize;
pub(crate) const CHUNK_CELLS: usize = SIDE * SIDE;

const PALETTE_TAG: &str = "palette";
const MATERIAL_TAG: &str = "material";
const FILL_TAG: &str = "fill";
const SHADE_TAG: &str = "shade";
const MOTION_TAG: &str = "motion";

/// An entry of a palette. The wall of a box has an empty name.
#[derive(Serialize, Deserialize)]
pub(crate) struct Name {
    pub name: String,
    pub is_source: bool,
}

pub(crate) struct NamedCells {
    /// In alphabetical order.
    pub palette: Vec<Name>,
    /// A byte for each cell. `ID` holds indices into the palette, as does `FILL` for a source, and `STATE` has
    /// no mark of a move. The planes of an optional that no cell has are empty.
    pub planes: [Vec<u8>; PLANES],
}

impl NamedCells {
    pub fn of_chunk(cells: &Cells, materials: &Materials) -> Self {
        let mut planes: [Vec<u8>; PLANES] = Default::default();
        for (plane, bytes) in planes.iter_mut().enumerate().take(FIXED) {
            *bytes = cells.planes.0.each_ref().map(|row| &row[plane][..]).concat();
        }
        for optional in Optional::ALL.into_iter().filter(|&optional| cells.optional.is_used(optional)) {
            for plane in optional.planes() {
                planes[plane] =
                    std::array::from_fn::<_, SIDE, _>(|y| &cells.optional.line(plane, y)[..]).concat();
            }
        }
        Self::name(planes, materials)
    }

    pub fn of_grains(grains: impl Iterator<Item = Grain>, materials: &Materials) -> Self {
        Self::name(planes_of(grains), materials)
    }

    fn name(mut planes: [Vec<u8>; PLANES], materials: &Materials) -> Self {
        let tables = materials.tables();
        let [ids, fills, states] =
            planes.get_disjoint_mut([ID, FILL, STATE]).expect("three different planes");
        let mut seen = [false; 256];
        ids.iter().for_each(|&id| seen[usize::from(id)] = true);
        let mut sources = Vec::new();
        if (0..=WALL).any(|id| seen[usize::from(id)] && tables[id].source) {
            sources.extend((0..ids.len()).filter(|&at| tables[ids[at]].source));
        }
        for &at in &sources {
            // One that emits nothing yet names itself.
            fills[at] = if fills[at] == FULL { ids[at] } else { fills[at] };
            seen[usize::from(fills[at])] = true;
        }

        let name_of = |id: Id| if id == WALL { "" } else { materials.name_of(id) };
        let mut used: Vec<Id> = (0..=WALL).filter(|&id| seen[usize::from(id)]).collect();
        used.sort_unstable_by_key(|&id| name_of(id));
        let mut indices = [0; 256];
        used.iter().enumerate().for_each(|(index, &id)| indices[usize::from(id)] = index as u8);

        sources.iter().for_each(|&at| fills[at] = indices[usize::from(fills[at])]);
        ids.iter_mut().for_each(|id| *id = indices[usize::from(*id)]);
        states.iter_mut().for_each(|state| *state = State(*state).unmoved().0);
        let entry = |id: Id| Name { name: name_of(id).into(), is_source: tables[id].source };
        Self { palette: used.into_iter().map(entry).collect(), planes }
    }

    /// The id that each index stands for. It fails if a material is unknown.
    pub fn ids(&self, materials: &Materials) -> Result<[Id; 256]> {
        let mut ids = [WALL; 256];
        for (id, entry) in ids.iter_mut().zip(&self.palette).filter(|(_, entry)| !entry.name.is_empty()) {
            *id = materials.rank(materials.id(&entry.name)?)?;
        }
        Ok(ids)
    }

    /// The planes with ids for indices. A material may have become a source since, or ceased to be one.
    fn numbered(self, ids: &[Id; 256], materials: &Materials) -> [Vec<u8>; PLANES] {
        let Self { palette, mut planes } = self;
        let is_source = |index: usize| materials.tables()[ids[index]].source;
        if palette.iter().zip(0..ids.len()).any(|(entry, index)| entry.is_source || is_source(index)) {
            for at in 0..planes[ID].len() {
                let (index, fill) = (usize::from(planes[ID][at]), planes[FILL][at]);
                planes[FILL][at] = match (palette[index].is_source, is_source(index)) {
                    (false, false) => fill,
                    (true, true) if usize::from(fill) != index => ids[usize::from(fill)],
                    _ => FULL,
                };
            }
        }
        planes[ID].iter_mut().for_each(|index| *index = ids[usize::from(*index)]);
        planes
    }

    /// There must be `CHUNK_CELLS` cells.
    pub fn into_chunk(self, materials: &Materials) -> Result<Cells> {
        let ids = self.ids(materials)?;
        let mut cells = Cells::filled(Grain::air(materials.tables()));
        ids.iter().take(self.palette.len()).for_each(|&id| cells.present.insert(id));
        let planes = self.numbered(&ids, materials);
        for (plane, bytes) in planes.iter().enumerate().take(FIXED) {
            let rows = Arc::make_mut(&mut cells.planes).0.iter_mut();
            rows.zip(bytes.as_chunks().0).for_each(|(row, line)| row[plane] = *line);
        }
        for plane in OPTIONAL.filter(|&plane| !is_blank(&planes[plane])) {
            let rows = cells.optional.plane_mut(plane).0.iter_mut();
            rows.zip(planes[plane].as_chunks().0).for_each(|(row, line)| *row = [*line]);
        }
        Ok(cells)
    }

    pub fn into_grains(self, materials: &Materials) -> Result<impl Iterator<Item = Grain>> {
        let ids = self.ids(materials)?;
        let planes = self.numbered(&ids, materials);
        let bytes = |planes: &[Vec<u8>; PLANES], at: usize| {
            planes.each_ref().map(|plane| plane.get(at).copied().unwrap_or(0))
        };
        Ok((0..planes[ID].len()).map(move |at| Grain::from_bytes(bytes(&planes, at))))
    }

    /// Each optional that some cell has, in order of tag.
    fn optionals(&self) -> Vec<Optional> {
        let mut used = Optional::ALL.to_vec();
        used.retain(|optional| !self.planes[optional.planes().start].is_empty());
        used.sort_unstable_by_key(|optional| optional.tag());
        used
    }

    pub fn hash(&self, digest: &mut Digest) {
        digest.count(self.palette.len());
        for entry in &self.palette {
            digest.text(&entry.name);
            digest.number(entry.is_source);
        }
        [ID, FILL, STATE].into_iter().for_each(|plane| digest.bytes(&self.planes[plane]));
        for optional in self.optionals() {
            digest.text(optional.tag());
            optional.planes().for_each(|plane| digest.bytes(&self.planes[plane]));
        }
    }

    pub fn write(&self, sections: &mut Writer) {
        sections.put(PALETTE_TAG, &seal::plain(&self.palette));
        sections.put(MATERIAL_TAG, &self.planes[ID]);
        sections.put(FILL_TAG, &self.planes[FILL]);
        sections.put(SHADE_TAG, &nibbles(&self.planes[STATE], State::shade));
        sections.put(MOTION_TAG, &nibbles(&self.planes[STATE], State::motion));
        for optional in self.optionals() {
            sections.put(optional.tag(), &self.planes[optional.planes()].concat());
        }
    }

    pub fn knows(tag: &str) -> bool {
        [PALETTE_TAG, MATERIAL_TAG, FILL_TAG, SHADE_TAG, MOTION_TAG].contains(&tag)
            || Optional::ALL.iter().any(|optional| optional.tag() == tag)
    }

    /// Reads `count` cells.
    pub fn read(sections: &Sections, count: usize) -> Result<Self> {
        let mut planes: [Vec<u8>; PLANES] = Default::default();
        planes[ID] = sections.sized(MATERIAL_TAG, count)?.into();
        planes[FILL] = sections.sized(FILL_TAG, count)?.into();
        let shades = sections.sized(SHADE_TAG, count.div_ceil(2))?;
        let motions = sections.sized(MOTION_TAG, count.div_ceil(2))?;
        let pair = |(&shades, &motions): (&u8, &u8)| {
            [0, 4].map(|shift| State::new(shades >> shift, motions >> shift).0)
        };
        planes[STATE] = shades.iter().zip(motions).map(pair).collect::<Vec<_>>().into_flattened();
        planes[STATE].truncate(count);
        for optional in Optional::ALL.into_iter().filter(|optional| sections.get(optional.tag()).is_some()) {
            let bytes = sections.sized(optional.tag(), count * optional.planes().len())?;
            for (index, plane) in optional.planes().enumerate() {
                planes[plane] = bytes[index * count..][..count].into();
            }
        }
        let palette = sections.get(PALETTE_TAG).and_then(|bytes| postcard::from_bytes(bytes).ok());
        Self { palette: palette.unwrap_or_default(), planes }.checked()
    }

    /// Refuses a cell that the palette does not name.
    pub fn checked(self) -> Result<Self> {
        match self.planes[ID].iter().copied().max() {
            Some(last) if usize::from(last) >= self.palette.len() => {
                Err(Error::damaged("a cell has no material"))
            }
            _ => Ok(self),
        }
    }
}

/// The planes of these cells, with those of an optional that none has left empty.
fn planes_of(grains: impl Iterator<Item = Grain>) -> [Vec<u8>; PLANES] {
    let cells: Vec<_> = grains.map(Grain::to_bytes).collect();
    let mut planes: [Vec<u8>; PLANES] =
        std::array::from_fn(|plane| cells.iter().map(|cell| cell[plane]).collect());
    for optional in Optional::ALL {
        if planes[optional.planes()].iter().all(|plane| is_blank(plane)) {
            planes[optional.planes()].fill(Vec::new());
        }
    }
    planes
}

fn is_blank(plane: &[u8]) -> bool {
    plane.iter().all(|&byte| byte == 0)
}

/// Four bits of each state, two to a byte, the first in the low half.
fn nibbles(states: &[u8], part: impl Fn(State) -> u8) -> Vec<u8> {
    let (pairs, odd) = states.as_chunks();
    let mut bytes: Vec<u8> =
        pairs.iter().map(|&[low, high]| part(State(low)) | part(State(high)) << 4).collect();
    bytes.extend(odd.iter().map(|&state| part(State(state))));
    bytes
}
