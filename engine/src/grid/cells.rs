//! The cells of one chunk, as planes of bytes that are copied on write.

use std::sync::Arc;

use crate::{
    base::lanes::Line,
    materials::{
        MaterialId,
        tables::{AMBIENT, DEGREE, Heat, Id, IdSet, Tables, WALL, warmer},
    },
};

/// Indices of the planes. The two heat planes exist only where some cell is not at rest.
pub(crate) const ID: usize = 0;
pub(crate) const FILL: usize = 1;
pub(crate) const STATE: usize = 2;
pub(crate) const HEAT: usize = 3;

/// State bits: the cell's shade, or its age if it has a lifetime.
pub(crate) const SHADE: u8 = 0x0f;
/// State bits: the speed of loose matter, the heading and unrest of a gas, or the charge of a conductor.
pub(crate) const MOTION: u8 = 0x70;
/// One step of `MOTION`. Loose matter at this speed is creeping between resting neighbours.
pub(crate) const STEP: u8 = 0x10;
/// State bit: the cell has moved in this tick. Free fall clears it.
pub(crate) const MOVED: u8 = 0x80;

pub(crate) const FULL: u8 = 255;

/// How far past its ignition point fuel is lit: enough to be still alight after a tick beside cold cells.
const KINDLING: i32 = 200 * DEGREE;

/// One cell, out of its planes. Air always has fill, state and heat 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grain {
    pub id: Id,
    /// The amount of matter. A source keeps the id that it emits here instead.
    pub fill: u8,
    pub state: u8,
    pub heat: Heat,
}

impl Grain {
    pub const WALL: Self = Self { id: WALL, fill: FULL, state: 0, heat: 0 };

    pub fn air(tables: &Tables) -> Self {
        Self { id: tables.air, fill: 0, state: 0, heat: 0 }
    }

    /// A new full cell at its material's own temperature, with a shade taken from `roll`.
    pub fn new(tables: &Tables, id: Id, roll: u64) -> Self {
        if id == tables.air {
            return Self::air(tables);
        }
        let traits = &tables[id];
        let shade = roll as u8 & if traits.ageing.is_some() { 3 } else { SHADE };
        Self { id, fill: FULL, state: shade, heat: if traits.rest == AMBIENT { 0 } else { traits.rest } }
    }

    /// The same matter as another material.
    pub fn turned_into(self, tables: &Tables, id: Id, roll: u64) -> Self {
        let new = Self::new(tables, id, roll);
        if id == tables.air || self.id == tables.air || tables[id].source {
            return new;
        }
        Self { fill: self.amount(tables), ..new }
    }

    pub fn amount(self, tables: &Tables) -> u8 {
        if tables[self.id].source { FULL } else { self.fill }
    }

    pub fn temperature(self, tables: &Tables) -> Heat {
        if self.heat == 0 { tables[self.id].rest } else { self.heat }
    }

    pub fn with_heat(self, tables: &Tables, heat: Heat) -> Self {
        let at_rest =
            self.id == tables.air || self.id == WALL || (heat == AMBIENT && tables[self.id].rest == AMBIENT);
        Self { heat: if at_rest { 0 } else { heat }, ..self }
    }

    /// The cell, hot enough to burn, if it is fuel and not yet alight.
    pub fn lit(self, tables: &Tables) -> Option<Self> {
        let burning = tables[self.id].burning.filter(|burning| self.temperature(tables) < burning.at)?;
        Some(self.with_heat(tables, warmer(burning.at, KINDLING)))
    }

    pub fn stopped(self) -> Self {
        Self { state: self.state & SHADE, ..self }
    }

    pub fn moved(self, tables: &Tables) -> Self {
        Self { state: if self.id == tables.air { 0 } else { self.state | MOVED }, ..self }
    }

    pub fn is_falling(self) -> bool {
        self.state & MOTION > STEP
    }

    /// The same cell under another numbering of materials. `tables` are those of the new one.
    pub fn renumbered(self, ids: &[Id; 256], tables: &Tables, was_source: bool) -> Self {
        let id = ids[usize::from(self.id)];
        let fill = match (was_source, tables[id].source) {
            (true, true) => ids[usize::from(self.fill)],
            (false, false) => self.fill,
            _ => FULL,
        };
        Self { id, fill, ..self }
    }
}

/// `N` planes, interleaved by row so that a row's bytes share neighbouring cache lines.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Planes<const N: usize>(pub [[Line; N]; 64]);

/// Cloning shares the planes, which is what makes blank chunks, checkpoints and undo cheap.
#[derive(Clone)]
pub(crate) struct Cells {
    pub planes: Arc<Planes<3>>,
    pub heat: Option<Arc<Planes<2>>>,
    /// At least the materials that are here. It only lets work be skipped, and never changes a result.
    pub present: IdSet,
}

impl Cells {
    pub fn filled(grain: Grain) -> Self {
        let planes = Planes([[[grain.id; 64], [grain.fill; 64], [grain.state; 64]]; 64]);
        Self { planes: Arc::new(planes), heat: None, present: IdSet::from_iter([grain.id]) }
    }

    /// Full, dormant cells. Each `roll(x, y)` gives the shades of sixteen cells from there to the right.
    pub fn at_rest(
        tables: &Tables,
        ranks: &[Id; 256],
        materials: &[[MaterialId; 64]; 64],
        roll: impl Fn(i32, i32) -> u64,
    ) -> Self {
        let mut cells = Self::filled(Grain::air(tables));
        let mut seen = [false; 256];
        for (y, row) in Arc::make_mut(&mut cells.planes).0.iter_mut().enumerate() {
            let rolls = [0, 16, 32, 48].map(|x| roll(x, y as i32));
            for (x, material) in materials[y].iter().enumerate() {
                let id = ranks[usize::from(material.0)];
                let fill = if id == tables.air { 0 } else { FULL };
                (row[ID][x], row[FILL][x], row[STATE][x]) =
                    (id, fill, (rolls[x / 16] >> (x % 16 * 4)) as u8 & SHADE & fill);
                seen[usize::from(id)] = true;
            }
        }
        cells.present = (0..WALL).filter(|&id| seen[usize::from(id)]).collect();
        cells
    }

    #[inline]
    pub fn get(&self, x: usize, y: usize) -> Grain {
        let row = &self.planes.0[y];
        Grain { id: row[ID][x], fill: row[FILL][x], state: row[STATE][x], heat: heat_at(&self.heat, x, y) }
    }

    pub fn edit(&mut self) -> Editor<'_> {
        Editor { planes: Arc::make_mut(&mut self.planes), heat: &mut self.heat, present: &mut self.present }
    }

    pub fn heat_mut(heat: &mut Option<Arc<Planes<2>>>) -> &mut Planes<2> {
        Arc::make_mut(heat.get_or_insert_with(|| Arc::new(Planes([[[0; 64]; 2]; 64]))))
    }

    /// Clears the marks that the next free fall would have cleared.
    pub fn forget_moves(&mut self) {
        Arc::make_mut(&mut self.planes)
            .0
            .iter_mut()
            .flat_map(|row| &mut row[STATE])
            .for_each(|state| *state &= !MOVED);
    }

    pub fn is_warm(&self) -> bool {
        self.heat.as_ref().is_some_and(|heat| heat.0.iter().any(|row| *row != [[0; 64]; 2]))
    }

    /// Heap bytes, with shared planes divided among their owners.
    pub fn bytes(&self) -> usize {
        size_of::<Planes<3>>() / Arc::strong_count(&self.planes)
            + self.heat.as_ref().map_or(0, |_| size_of::<Planes<2>>())
    }
}

/// Write access to single cells of a chunk.
pub(crate) struct Editor<'a> {
    planes: &'a mut Planes<3>,
    heat: &'a mut Option<Arc<Planes<2>>>,
    present: &'a mut IdSet,
}

impl Editor<'_> {
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> Grain {
        let row = &self.planes.0[y];
        Grain { id: row[ID][x], fill: row[FILL][x], state: row[STATE][x], heat: heat_at(self.heat, x, y) }
    }

    #[inline]
    pub fn set(&mut self, x: usize, y: usize, grain: Grain) {
        let row = &mut self.planes.0[y];
        (row[ID][x], row[FILL][x], row[STATE][x]) = (grain.id, grain.fill, grain.state);
        self.present.insert(grain.id);
        if grain.heat != heat_at(self.heat, x, y) {
            let row = &mut Cells::heat_mut(self.heat).0[y];
            [row[0][x], row[1][x]] = grain.heat.to_le_bytes();
        }
    }
}

#[inline]
fn heat_at(heat: &Option<Arc<Planes<2>>>, x: usize, y: usize) -> Heat {
    heat.as_ref().map_or(0, |heat| Heat::from_le_bytes([heat.0[y][0][x], heat.0[y][1][x]]))
}
