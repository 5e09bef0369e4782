//! The cells that one job may touch, copied into a flat buffer so that no rule has a border case.
//!
//! It holds a chunk with 16 columns to each side, two rows above and three below. Chunks of one phase are
//! 64 cells apart, so their neighbourhoods never overlap: the locks are held only while copying, and the
//! order in which jobs get them changes nothing.

use std::{hint::cold_path, sync::Arc};

use super::{
    Entry, Grid, OWN, SlotId,
    cells::Cells,
    dirty::{Changes, DirtyRect, MARGIN},
    grain::{FULL, Grain},
    planes::{FILL, FIXED, ID, Optional, PLANES, STATE},
    present::{RECOUNT_EVERY, occurring},
    state::{State, States},
};
use crate::{
    base::{
        bits::{bits, span},
        geometry::CellPos,
        lanes::{Lanes, Line, Mask},
        simd::Simd,
    },
    materials::tables::{Id, IdSet, WALL},
};

const STRIDE: usize = 64 + 2 * MARGIN;
const TOP: i32 = 2;
const ROWS: usize = TOP as usize + 64 + 3;
const LEN: usize = (ROWS + 1) * STRIDE;

/// A cell of the buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct At(usize);

impl At {
    /// `x` and `y` count from the chunk's top left cell. Column 0 is aligned for vector loads.
    #[inline(always)]
    pub fn new(x: i32, y: i32) -> Self {
        Self(((y + TOP) * STRIDE as i32 + 2 * MARGIN as i32 + x) as usize)
    }

    #[inline(always)]
    pub fn offset(self, dx: i32, dy: i32) -> Self {
        Self(self.0.wrapping_add_signed((dy * STRIDE as i32 + dx) as isize))
    }

    /// Above, left, right and below.
    #[inline(always)]
    pub fn sides(self) -> [Self; 4] {
        [self.offset(0, -1), self.offset(-1, 0), self.offset(1, 0), self.offset(0, 1)]
    }

    /// The index of its row, and its bit in a wide mask.
    #[inline(always)]
    fn place(self) -> (usize, usize) {
        ((self.0 - MARGIN) / STRIDE, (self.0 - MARGIN) % STRIDE)
    }
}

#[repr(C, align(64))]
pub(crate) struct Neighbourhood {
    planes: [[u8; LEN]; PLANES],
    changed: [u128; ROWS],
    /// Rows of the buffer that hold cells: bit 0 is the topmost.
    loaded: u128,
    /// Cells that did not change, but may in a later tick.
    waiting: DirtyRect,
    /// A bit for each optional plane that holds cells. The others count as zeros, whatever is left in them.
    in_use: u64,
    /// At least the materials that are in the buffer.
    pub present: IdSet,
    pub origin: CellPos,
}

/// For the chunks on the left, in the middle and on the right: the first column copied, and where it goes.
const BANDS: [(usize, i32); 3] = [(64 - MARGIN, -(MARGIN as i32)), (0, 0), (0, 64)];

/// The rows of a chunk above, level with or below the middle one that are among `rows` of the buffer.
fn rows_of(band: usize, rows: u128) -> u64 {
    [(rows << (64 - TOP)) as u64, (rows >> TOP) as u64, (rows >> (64 + TOP)) as u64][band]
}

impl Neighbourhood {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            planes: [[0; LEN]; PLANES],
            changed: [0; ROWS],
            loaded: 0,
            waiting: DirtyRect::default(),
            in_use: 0,
            present: IdSet::default(),
            origin: CellPos::default(),
        })
    }

    /// Copies in all that rules on `rows` can reach. Without `optional`, those planes are left out.
    #[inline(always)]
    pub fn load(&mut self, grid: &Grid, id: SlotId, rows: u64, optional: bool) {
        let rows = u128::from(rows);
        self.loaded = (0..=ROWS - 64).fold(0, |loaded, shift| loaded | rows << shift);
        self.in_use = 0;
        self.present = IdSet::default();
        self.origin = grid[id].pos.origin();
        for (index, neighbour) in grid[id].around.into_iter().enumerate() {
            let rows = rows_of(index / 3, self.loaded);
            if rows == 0 {
                continue;
            }
            let chunk = neighbour.map(|neighbour| grid[neighbour].chunk.read());
            let cells = chunk.as_ref().map(|chunk| &chunk.cells);
            if index % 3 == 1 {
                self.copy_in::<64>(cells, index, rows, optional);
            } else {
                self.copy_in::<MARGIN>(cells, index, rows, optional);
            }
        }
    }

    #[inline(always)]
    fn copy_in<const WIDTH: usize>(
        &mut self,
        cells: Option<&Cells>,
        index: usize,
        rows: u64,
        optional: bool,
    ) {
        let (column, x) = BANDS[index % 3];
        let start = |row: usize| At::new(x, row as i32 + (index / 3) as i32 * 64 - 64).0;
        let Some(cells) = cells else {
            for row in bits(rows) {
                for (plane, value) in [WALL, FULL, 0].into_iter().enumerate() {
                    self.planes[plane][start(row)..][..WIDTH].fill(value);
                }
            }
            return;
        };
        self.present = self.present | cells.present;
        for row in bits(rows) {
            for (plane, line) in cells.planes.0[row].iter().enumerate() {
                self.planes[plane][start(row)..][..WIDTH].copy_from_slice(&line[column..][..WIDTH]);
            }
        }
        for kind in Optional::ALL.into_iter().filter(|&kind| optional && cells.optional.has(kind)) {
            self.bring_in(kind);
            let sources = cells.optional.all();
            for row in bits(rows) {
                for plane in kind.planes() {
                    let [line] = &sources[plane - FIXED].0[row];
                    self.planes[plane][start(row)..][..WIDTH].copy_from_slice(&line[column..][..WIDTH]);
                }
            }
        }
    }

    #[inline(always)]
    pub fn uses(&self, optional: Optional) -> bool {
        self.in_use >> optional.planes().start & 1 == 1
    }

    /// Whether any cell may have a temperature of its own.
    #[inline(always)]
    pub fn is_warm(&self) -> bool {
        self.uses(Optional::Heat)
    }

    #[inline(always)]
    pub fn has_optional(&self) -> bool {
        self.in_use != 0
    }

    /// Brings optional planes into use, with 0 in every cell.
    #[inline(always)]
    fn bring_in(&mut self, optional: Optional) {
        if !self.uses(optional) {
            let (first, last) = (self.loaded.trailing_zeros() as usize, self.loaded.ilog2() as usize);
            self.in_use |= span(optional.planes().start, optional.planes().end - 1);
            for plane in optional.planes() {
                self.planes[plane][first * STRIDE..(last + 2) * STRIDE].fill(0);
            }
        }
    }

    /// Copies the changes back and wakes whatever they concern.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, simd: S, grid: &Grid, id: SlotId, woken: &mut Vec<Entry>) {
        let (mut bands, mut columns) = ([0u128; 3], 0);
        for cells in self.changed.iter_mut().rev().map(std::mem::take) {
            let touched = [cells as u16 != 0, (cells >> MARGIN) as u64 != 0, cells >> (64 + MARGIN) != 0];
            for (band, touched) in bands.iter_mut().zip(touched) {
                *band = *band << 1 | u128::from(touched);
            }
            columns |= cells;
        }
        let changes = Changes::new(-TOP, bands[0] | bands[1] | bands[2], columns);
        for (index, neighbour) in grid[id].around.into_iter().enumerate() {
            let rows = rows_of(index / 3, bands[index % 3]);
            let Some(neighbour) = neighbour.filter(|_| rows != 0) else { continue };
            let chunk = &mut *grid[neighbour].chunk.write();
            chunk.version += 1;
            let cells = &mut chunk.cells;
            if index % 3 == 1 {
                self.copy_out::<64>(cells, index, rows);
            } else {
                self.copy_out::<MARGIN>(cells, index, rows);
            }
            let written = &cells.planes.0[rows.trailing_zeros() as usize..=rows.ilog2() as usize];
            cells.present = cells.present | occurring(simd, written, self.present - cells.present);
            if index == OWN && chunk.version.is_multiple_of(RECOUNT_EVERY) {
                cells.present = occurring(simd, &cells.planes.0, cells.present);
            }
        }
        grid.wake_around_shared(id, &changes, woken);
        grid.wake_shared(id, std::mem::take(&mut self.waiting), woken);
    }

    #[inline(always)]
    fn copy_out<const WIDTH: usize>(&self, cells: &mut Cells, index: usize, rows: u64) {
        let (column, x) = BANDS[index % 3];
        let start = |row: usize| At::new(x, row as i32 + (index / 3) as i32 * 64 - 64).0;
        let planes = Arc::make_mut(&mut cells.planes);
        for row in bits(rows) {
            for (plane, line) in planes.0[row].iter_mut().enumerate() {
                line[column..][..WIDTH].copy_from_slice(&self.planes[plane][start(row)..][..WIDTH]);
            }
        }
        for plane in self.optional_planes() {
            let part = |row| &self.planes[plane][start(row)..][..WIDTH];
            if cells.optional.has_plane(plane) || bits(rows).any(|row| part(row) != [0; WIDTH]) {
                let lines = &mut cells.optional.plane_mut(plane).0;
                // `for_each` would not be inlined, and so would copy without the wide vectors.
                for row in bits(rows) {
                    lines[row][0][column..][..WIDTH].copy_from_slice(part(row));
                }
            }
        }
    }

    /// The optional planes in use, which whatever moves a cell must move too.
    #[inline(always)]
    pub fn optional_planes(&self) -> impl Iterator<Item = usize> + use<> {
        bits(self.in_use).inspect(|_| cold_path())
    }

    #[inline(always)]
    pub fn bytes<const N: usize>(&self, plane: usize, at: At) -> &[u8; N] {
        self.planes[plane][at.0..].first_chunk().expect("rules stay inside the margin")
    }

    #[inline(always)]
    pub fn line_mut(&mut self, plane: usize, at: At) -> &mut Line {
        self.planes[plane][at.0..].first_chunk_mut().expect("rules stay inside the margin")
    }

    /// The 64 cells from `at` to the right.
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, plane: usize, at: At) -> Lanes<S> {
        Lanes::load(simd, self.bytes(plane, at))
    }

    #[inline(always)]
    pub fn states<S: Simd>(&self, simd: S, at: At) -> States<S> {
        State(self.row(simd, STATE, at))
    }

    #[inline(always)]
    pub fn set_states<S: Simd>(&mut self, at: At, states: States<S>) {
        states.0.store(self.line_mut(STATE, at));
    }

    /// Gives some lanes at `at` the bytes that their partners have in a plane.
    #[inline(always)]
    pub fn take_from_partners<S: Simd>(&mut self, simd: S, plane: usize, at: At, lanes: Mask<S>) {
        let row = self.row(simd, plane, at);
        row.put(lanes, row.partners()).store(self.line_mut(plane, at));
    }

    /// Notes a change to some lanes of row `y`, shifted `dx` cells.
    #[inline(always)]
    pub fn touch(&mut self, dx: i32, y: i32, lanes: u64) {
        self.changed[(y + TOP) as usize] |= u128::from(lanes) << (MARGIN as i32 + dx);
    }

    /// Keeps a row awake for cells that lost a roll of the dice.
    #[inline(always)]
    pub fn wait(&mut self, y: i32, lanes: u64) {
        self.waiting.rows |= u64::from(lanes != 0) << y;
        self.waiting.columns |= lanes;
    }

    /// Swaps some lanes of row `y` with the cells below, and marks both as moved.
    #[inline(always)]
    pub fn swap_down<S: Simd>(&mut self, simd: S, y: i32, lanes: Mask<S>, air: Id) {
        let (upper, lower) = (At::new(0, y), At::new(0, y + 1));
        let ids = [self.row(simd, ID, upper), self.row(simd, ID, lower)];
        self.swap_plane(simd, ID, upper, lower, lanes);
        self.swap_plane(simd, FILL, upper, lower, lanes);
        let (high, low) = (self.states(simd, upper), self.states(simd, lower));
        self.set_states(upper, high.put(lanes, low.moved().only(!ids[1].is(air))));
        self.set_states(lower, low.put(lanes, high.moved().only(!ids[0].is(air))));
        for plane in self.optional_planes() {
            self.swap_plane(simd, plane, upper, lower, lanes);
        }
        self.touch(0, y, lanes.bits());
        self.touch(0, y + 1, lanes.bits());
    }

    /// Likewise for matter that goes down to the `left` or the `right`, no two to one cell. Each row is written once, and
    /// in line, since a load that overlaps a recent store must wait for it.
    #[inline(always)]
    pub fn swap_aslant<S: Simd>(&mut self, simd: S, y: i32, left: u64, right: u64, air: Id) {
        let (upper, lower) = (At::new(0, y), At::new(0, y + 1));
        // The two that cross the chunk's sides go by themselves.
        let (leftwards, rightwards) = (left & !1, right & !(1 << 63));
        let leaving = [Mask::of(simd, leftwards), Mask::of(simd, rightwards)];
        let arriving = [Mask::of(simd, rightwards << 1), Mask::of(simd, leftwards >> 1)];
        let ids = self.swap_plane_aslant(simd, ID, y, leaving, arriving);
        self.swap_plane_aslant(simd, FILL, y, leaving, arriving);
        let high = State(self.gather(simd, STATE, upper, lower, leaving));
        let low = State(self.gather(simd, STATE, lower, upper, arriving));
        self.set_states(upper, high.moved_in((leaving[0] | leaving[1]) & !ids.is(air)));
        self.set_states(lower, low.moved_in(arriving[0] | arriving[1]));
        for plane in self.optional_planes() {
            self.swap_plane_aslant(simd, plane, y, leaving, arriving);
        }
        if left != leftwards {
            self.swap_cells(upper, lower.offset(-1, 0), air);
        }
        if right != rightwards {
            self.swap_cells(upper.offset(63, 0), lower.offset(64, 0), air);
        }
        self.touch(0, y, left | right);
        self.touch(-1, y + 1, left);
        self.touch(1, y + 1, right);
    }

    /// Returns the upper row.
    #[inline(always)]
    fn swap_plane_aslant<S: Simd>(
        &mut self,
        simd: S,
        plane: usize,
        y: i32,
        leaving: [Mask<S>; 2],
        arriving: [Mask<S>; 2],
    ) -> Lanes<S> {
        let (upper, lower) = (At::new(0, y), At::new(0, y + 1));
        let high = self.gather(simd, plane, upper, lower, leaving);
        self.gather(simd, plane, lower, upper, arriving).store(self.line_mut(plane, lower));
        high.store(self.line_mut(plane, upper));
        high
    }

    #[inline(always)]
    fn swap_cells(&mut self, upper: At, lower: At, air: Id) {
        self.planes[..FIXED].iter_mut().for_each(|plane| plane.swap(upper.0, lower.0));
        self.optional_planes().for_each(|plane| self.planes[plane].swap(upper.0, lower.0));
        for at in [upper, lower] {
            let state = State(self.planes[STATE][at.0]).moved().0;
            self.planes[STATE][at.0] = if self.id(at) == air { 0 } else { state };
        }
    }

    /// The row at `own`, with some lanes taken from one cell to the left in the row at `other`, and some from the right.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, plane: usize, own: At, other: At, lanes: [Mask<S>; 2]) -> Lanes<S> {
        self.row(simd, plane, own)
            .put(lanes[0], self.row(simd, plane, other.offset(-1, 0)))
            .put(lanes[1], self.row(simd, plane, other.offset(1, 0)))
    }

    #[inline(always)]
    pub fn swap_plane<S: Simd>(&mut self, simd: S, plane: usize, a: At, b: At, lanes: Mask<S>) {
        let (first, second) = (self.row(simd, plane, a), self.row(simd, plane, b));
        first.put(lanes, second).store(self.line_mut(plane, a));
        second.put(lanes, first).store(self.line_mut(plane, b));
    }

    #[inline(always)]
    pub fn id(&self, at: At) -> Id {
        self.planes[ID][at.0]
    }

    #[inline(always)]
    pub fn get(&self, at: At) -> Grain {
        let byte = |plane: usize| {
            if plane < FIXED || self.in_use >> plane & 1 == 1 { self.planes[plane][at.0] } else { 0 }
        };
        Grain::from_bytes(std::array::from_fn(byte))
    }

    #[inline(always)]
    pub fn set(&mut self, at: At, grain: Grain) {
        let bytes = grain.to_bytes();
        for optional in Optional::ALL {
            if bytes[optional.planes()].iter().any(|&byte| byte != 0) {
                self.bring_in(optional);
            }
        }
        for (plane, value) in bytes.into_iter().enumerate() {
            self.planes[plane][at.0] = value;
        }
        self.present.insert(grain.id);
        let (row, bit) = at.place();
        self.changed[row] |= 1 << bit;
    }

    /// Where a cell of the buffer is in the world.
    #[inline(always)]
    pub fn position(&self, at: At) -> CellPos {
        let (row, bit) = at.place();
        self.origin.offset(bit as i32 - MARGIN as i32, row as i32 - TOP)
    }
}
