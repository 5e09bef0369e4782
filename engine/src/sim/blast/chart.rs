//! A copy of the materials around some blasts, on which a search steps from cell to cell without a lookup.

use std::ops::{Index, IndexMut};

use ahash::AHashMap;

use crate::{
    base::geometry::{AROUND, CellPos, ChunkPos},
    grid::{Grid, planes::ID},
    materials::tables::{Id, WALL},
};

/// A cell of the chart: its sheet, its row and its column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Spot(u32);

const CELLS: usize = 64 * 64;
/// The sheet that stands for all chunks that are not simulated.
const OUTSIDE: u32 = 0;

struct Sheet<T> {
    pos: ChunkPos,
    ids: Box<[Id; CELLS]>,
    notes: Box<[T; CELLS]>,
    /// The sheets above, left, right and below, once they are known.
    sides: [Option<u32>; 4],
}

/// With a note of type `T` for each cell.
pub(super) struct Chart<'a, T> {
    grid: &'a Grid,
    sheets: Vec<Sheet<T>>,
    places: AHashMap<ChunkPos, u32>,
    last: Option<(ChunkPos, u32)>,
}

impl<'a, T: Copy + Default> Chart<'a, T> {
    pub fn new(grid: &'a Grid) -> Self {
        let outside = Sheet {
            pos: ChunkPos::default(),
            ids: Box::new([WALL; CELLS]),
            notes: Box::new([T::default(); CELLS]),
            sides: [Some(OUTSIDE); 4],
        };
        Self { grid, sheets: vec![outside], places: AHashMap::new(), last: None }
    }

    #[inline(never)]
    fn sheet(&mut self, pos: ChunkPos) -> u32 {
        let Some(slot) = self.grid.find(pos) else { return OUTSIDE };
        *self.places.entry(pos).or_insert_with(|| {
            let planes = &self.grid[slot].chunk.read().cells.planes.0;
            let ids = Box::new(bytemuck::cast::<[[Id; 64]; 64], _>(std::array::from_fn(|y| planes[y][ID])));
            self.sheets.push(Sheet { pos, ids, notes: Box::new([T::default(); CELLS]), sides: [None; 4] });
            self.sheets.len() as u32 - 1
        })
    }

    #[inline]
    pub fn spot(&mut self, pos: CellPos) -> Spot {
        let known = self.last.filter(|last| last.0 == pos.chunk());
        let (sheet, (x, y)) = (known.map_or_else(|| self.sheet(pos.chunk()), |last| last.1), pos.local());
        self.last = Some((pos.chunk(), sheet));
        Spot(sheet << 12 | (y << 6 | x) as u32)
    }

    /// The cells above, left, right and below.
    #[inline(always)]
    pub fn sides(&mut self, spot: Spot) -> [Spot; 4] {
        let Spot(at) = spot;
        if (1..63).contains(&(at & 63)) && (1..63).contains(&(at >> 6 & 63)) {
            [Spot(at - 64), Spot(at - 1), Spot(at + 1), Spot(at + 64)]
        } else {
            std::array::from_fn(|side| self.beside(spot, side))
        }
    }

    /// In the order of `AROUND`.
    #[inline(always)]
    pub fn around(&mut self, spot: Spot) -> [Spot; 8] {
        let Spot(at) = spot;
        if (1..63).contains(&(at & 63)) && (1..63).contains(&(at >> 6 & 63)) {
            return [at - 64, at - 1, at + 1, at + 64, at - 65, at - 63, at + 63, at + 65].map(Spot);
        }
        let [above, left, right, below] = self.sides(spot);
        let ([_, a, b, _], [_, c, d, _]) = (self.sides(above), self.sides(below));
        [above, left, right, below, a, b, c, d]
    }

    fn beside(&mut self, Spot(at): Spot, side: usize) -> Spot {
        let ((dx, dy), mut sheet) = (AROUND[side], at >> 12);
        let (x, y) = ((at & 63) as i32 + dx, (at >> 6 & 63) as i32 + dy);
        if (x | y) & !63 != 0 {
            let Sheet { pos, sides, .. } = self.sheets[sheet as usize];
            let next = sides[side].unwrap_or_else(|| self.sheet(pos.offset(dx, dy)));
            self.sheets[sheet as usize].sides[side] = Some(next);
            sheet = next;
        }
        Spot(sheet << 12 | ((y & 63) << 6 | x & 63) as u32)
    }

    #[inline(always)]
    pub fn id(&self, Spot(at): Spot) -> Id {
        self.sheets[at as usize / CELLS].ids[at as usize % CELLS]
    }

    #[inline(always)]
    pub fn pos(&self, Spot(at): Spot) -> CellPos {
        self.sheets[at as usize / CELLS].pos.origin().offset((at & 63) as i32, (at >> 6 & 63) as i32)
    }
}

impl<T> Index<Spot> for Chart<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, Spot(at): Spot) -> &T {
        &self.sheets[at as usize / CELLS].notes[at as usize % CELLS]
    }
}

impl<T> IndexMut<Spot> for Chart<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, Spot(at): Spot) -> &mut T {
        &mut self.sheets[at as usize / CELLS].notes[at as usize % CELLS]
    }
}
