//! The ground of one chunk as rows of bits: what could come loose, and what holds it.

use serde::{Deserialize, Serialize};

use crate::{
    base::{
        lanes::{Lanes, Mask},
        simd::Simd,
    },
    grid::{
        Grid, SlotId,
        planes::{ID, STATE},
        state::State,
    },
    materials::tables::{IdSet, Tables, WALL},
    sim::bodies::index::{Index, Rows},
};

/// Solids hang together only with others of their class.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Strong,
    /// It is held by strong and fixed solids, and holds nothing.
    Weak,
    /// It sticks to nothing else, and liquid bears it.
    Apart,
}

pub(super) const CLASSES: [Class; 3] = [Class::Strong, Class::Weak, Class::Apart];

/// Stored with postcard: the order of fields is the format.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub classes: [u64; 3],
    pub rubble: u64,
    /// Cells that touch a fixed solid.
    pub anchored: u64,
    /// Cells that lie on powder at rest, on rubble, on a body, or on a solid that they do not hang together with.
    /// Weak ones count only on powder, and rubble only on liquid.
    pub propped: u64,
    /// Rubble that lies on fluid, or under liquid.
    pub stray: u64,
}

pub(super) type Masks = [Row; 64];

/// What is in one row of cells.
#[derive(Clone, Copy, Default)]
struct Line {
    classes: [u64; 3],
    rubble: u64,
    fixed: u64,
    /// At rest.
    powder: u64,
    bodies: u64,
    liquid: u64,
    fluid: u64,
}

/// The materials of a chunk that need a comparison of their own.
struct Kinds {
    weak: IdSet,
    apart: IdSet,
    fixed: IdSet,
    /// They are fixed even as rubble.
    unbreakable: IdSet,
    /// They are no part of the ground.
    creatures: IdSet,
}

impl Kinds {
    fn new(present: IdSet, tables: &Tables) -> Self {
        let sets = &tables.sets;
        Self {
            weak: present & sets.weak,
            apart: present & sets.apart,
            fixed: present & sets.fixed,
            unbreakable: (present & sets.fixed) - sets.frail,
            creatures: present & sets.creatures,
        }
    }

    #[inline(always)]
    fn line<S: Simd>(&self, simd: S, row: &[[u8; 64]; 3], taken: u64, tables: &Tables) -> Line {
        let (ids, state) = (Lanes::load(simd, &row[ID]), State(Lanes::load(simd, &row[STATE])));
        let solid = (ids.at_least(tables.first_solid) & !ids.among(self.creatures)).bits();
        let rubble = (state.is_rubble() & !ids.among(self.unbreakable)).bits() & solid & !taken;
        let among = |lanes: Mask<S>| lanes.bits() & !taken & !rubble;
        let [weak, apart] = [among(ids.among(self.weak)) & solid, among(ids.among(self.apart))];
        let fixed = among(ids.among(self.fixed) | ids.is(WALL));
        let powder = ids.within(tables.first_powder, tables.first_solid) & !state.is_falling();
        let fluid = ids.under(tables.first_powder);
        Line {
            classes: [solid & !(taken | rubble | weak | apart | fixed), weak, apart],
            rubble,
            fixed,
            powder: powder.bits(),
            bodies: taken & solid,
            liquid: (fluid & ids.at_least(tables.first_liquid)).bits(),
            fluid: fluid.bits(),
        }
    }
}

/// `None` if nothing in the chunk could come loose.
#[inline(always)]
pub(super) fn read<S: Simd>(
    simd: S,
    slot: SlotId,
    grid: &Grid,
    index: &Index,
    tables: &Tables,
) -> Option<Masks> {
    // For each column of chunks, the rows from just above the chunk to just below it.
    let mut lines = [[Line::default(); 66]; 3];
    for (place, side) in grid[slot].around.into_iter().enumerate() {
        let Some(side) = side else { continue };
        let (cells, taken): (_, &Rows) = (&grid[side].chunk.read().cells, index.taken(grid[side].pos));
        let kinds = Kinds::new(cells.present, tables);
        if place % 3 != 1 && !kinds.fixed.any() && !cells.present.contains(WALL) {
            continue;
        }
        let (rows, first) = [(63..64, 0), (0..64, 1), (0..1, 65)][place / 3].clone();
        for (y, line) in rows.zip(&mut lines[place % 3][first..]) {
            *line = kinds.line(simd, &cells.planes.0[y], taken[y], tables);
        }
    }
    let [left, middle, right] = &lines;
    let near = |y: usize| {
        let fixed = middle[y].fixed;
        fixed | fixed << 1 | fixed >> 1 | left[y].fixed >> 63 | right[y].fixed << 63
    };
    let mut any = 0;
    let masks = std::array::from_fn(|y| {
        let [above, own, below] = [&middle[y], &middle[y + 1], &middle[y + 2]];
        let [strong, weak, apart] = own.classes;
        let bearing = below.powder | below.bodies | below.rubble;
        any |= strong | weak | apart | own.rubble;
        Row {
            classes: own.classes,
            rubble: own.rubble,
            anchored: (strong | weak) & (near(y) | near(y + 1) | near(y + 2)),
            propped: strong & (bearing | below.classes[2])
                | weak & below.powder
                | own.rubble & below.liquid
                | apart & (bearing | below.liquid | below.fixed | below.classes[0] | below.classes[1]),
            stray: own.rubble & (below.fluid | above.liquid),
        }
    });
    (any != 0).then_some(masks)
}
