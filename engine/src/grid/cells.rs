//! The cells of one chunk, as planes of bytes that are copied on write.

use std::sync::Arc;

use super::{
    grain::{FULL, Grain},
    planes::{FILL, FIXED, ID, OPTIONAL, Optional, OptionalPlanes, PLANES, Planes, STATE},
    state::State,
};
use crate::materials::{
    MaterialId,
    tables::{Id, IdSet, Tables, WALL},
};

/// Cloning shares the planes, which is what makes blank chunks, checkpoints and undo cheap.
#[derive(Clone)]
pub(crate) struct Cells {
    pub planes: Arc<Planes<FIXED>>,
    pub optional: OptionalPlanes,
    /// At least the materials that are here. It only lets work be skipped, and never changes a result.
    pub present: IdSet,
}

impl Cells {
    pub fn filled(grain: Grain) -> Self {
        let planes = Planes([[[grain.id; 64], [grain.fill; 64], [grain.state.0; 64]]; 64]);
        Self {
            planes: Arc::new(planes),
            optional: OptionalPlanes::default(),
            present: IdSet::from_iter([grain.id]),
        }
    }

    /// Full, dormant cells. Each `roll(x, y)` gives the shades of sixteen cells from there to the right.
    pub fn at_rest(
        tables: &Tables,
        rank: impl Fn(MaterialId) -> Id,
        materials: &[[MaterialId; 64]; 64],
        roll: impl Fn(i32, i32) -> u64,
    ) -> Self {
        let mut cells = Self::filled(Grain::air(tables));
        let mut seen = [false; 256];
        for (y, row) in Arc::make_mut(&mut cells.planes).0.iter_mut().enumerate() {
            let rolls = [0, 16, 32, 48].map(|x| roll(x, y as i32));
            for (x, material) in materials[y].iter().enumerate() {
                let id = rank(*material);
                let fill = if id == tables.air { 0 } else { FULL };
                row[ID][x] = id;
                row[FILL][x] = fill;
                row[STATE][x] = State::new((rolls[x / 16] >> (x % 16 * 4)) as u8 & fill, 0).0;
                seen[usize::from(id)] = true;
            }
        }
        cells.present = (0..WALL).filter(|&id| seen[usize::from(id)]).collect();
        cells
    }

    #[inline]
    pub fn get(&self, x: usize, y: usize) -> Grain {
        let row = &self.planes.0[y];
        if self.optional.is_empty() {
            Grain::plain(row[ID][x], row[FILL][x], State(row[STATE][x]))
        } else {
            self.row(y)(x)
        }
    }

    /// Reads the cells of a row by column. What the caller does not use is never loaded.
    #[inline(always)]
    pub fn row(&self, y: usize) -> impl Fn(usize) -> Grain {
        let (mut lines, row) = ([&[0; 64]; PLANES], &self.planes.0[y]);
        [lines[ID], lines[FILL], lines[STATE]] = row.each_ref();
        for plane in OPTIONAL {
            lines[plane] = self.optional.line(plane, y);
        }
        #[inline(always)]
        move |x| {
            let mut bytes = [0; PLANES];
            for plane in 0..PLANES {
                bytes[plane] = lines[plane][x];
            }
            Grain::from_bytes(bytes)
        }
    }

    pub fn edit(&mut self) -> Editor<'_> {
        Editor {
            planes: Arc::make_mut(&mut self.planes),
            optional: &mut self.optional,
            present: &mut self.present,
        }
    }

    #[inline]
    pub fn set_fill(&mut self, x: usize, y: usize, fill: u8) {
        Arc::make_mut(&mut self.planes).0[y][FILL][x] = fill;
    }

    /// Clears the marks that the next free fall would have cleared.
    pub fn forget_moves(&mut self) {
        Arc::make_mut(&mut self.planes)
            .0
            .iter_mut()
            .flat_map(|row| &mut row[STATE])
            .for_each(|state| *state = State(*state).unmoved().0);
    }

    /// Whether neither has been written to since one was cloned from the other.
    pub fn shares_all(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.planes, &other.planes) && self.optional.shares_all(&other.optional)
    }

    /// Heap bytes, with shared planes divided among their owners.
    pub fn bytes(&self) -> usize {
        size_of::<Planes<FIXED>>() / Arc::strong_count(&self.planes) + self.optional.bytes()
    }
}

/// Write access to single cells of a chunk.
pub(crate) struct Editor<'a> {
    planes: &'a mut Planes<FIXED>,
    optional: &'a mut OptionalPlanes,
    present: &'a mut IdSet,
}

impl Editor<'_> {
    #[inline(always)]
    pub fn set(&mut self, x: usize, y: usize, grain: Grain) {
        let row = &mut self.planes.0[y];
        (row[ID][x], row[FILL][x], row[STATE][x]) = (grain.id, grain.fill, grain.state.0);
        self.present.insert(grain.id);
        if !self.optional.is_empty() || grain != Grain::plain(grain.id, grain.fill, grain.state) {
            self.set_optional(x, y, grain);
        }
    }

    #[inline(never)]
    fn set_optional(&mut self, x: usize, y: usize, grain: Grain) {
        let bytes = grain.to_bytes();
        for optional in Optional::ALL {
            if self.optional.has(optional) || bytes[optional.planes()].iter().any(|&byte| byte != 0) {
                for plane in optional.planes() {
                    if bytes[plane] != self.optional.line(plane, y)[x] {
                        self.optional.plane_mut(plane).0[y][0][x] = bytes[plane];
                    }
                }
            }
        }
    }
}
