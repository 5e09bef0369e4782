//! One chunk with a margin, on which things are drawn. What is drawn in a cell depends on that cell alone, so
//! neighbours agree.

use super::stuff::{GRASS, Palette, Stuff, WAY, crust};
use crate::{
    base::{
        chance::mix,
        geometry::{CellPos, CellRect},
    },
    materials::Kind,
};

/// What lies on a floor is no deeper than this.
pub(super) const ABOVE: i32 = 5;

pub(super) struct Canvas<'a> {
    pub area: CellRect,
    pub palette: &'a Palette,
    cells: Vec<Stuff>,
    /// Whether what is being drawn would bar a tunnel, and so is left out of it.
    pub bars: bool,
}

impl<'a> Canvas<'a> {
    /// `at` is asked about one cell in `stride` each way, which is a power of two.
    pub fn new(chunk: CellRect, palette: &'a Palette, stride: usize, at: impl Fn(CellPos) -> Stuff) -> Self {
        let area = CellRect::between(chunk.min().offset(-1, -1 - ABOVE), chunk.max().offset(1, 1));
        let mut canvas = Self { area, palette, cells: Vec::with_capacity(area.area() as usize), bars: false };
        for pos in area.cells() {
            let corner = CellPos::new(pos.x & -(stride as i32), pos.y & -(stride as i32));
            let corner = CellPos::new(corner.x.max(area.min().x), corner.y.max(area.min().y));
            canvas.cells.push(if corner == pos { at(pos) } else { canvas.get(corner) });
        }
        canvas
    }

    fn index(&self, pos: CellPos) -> usize {
        ((pos.y - self.area.min().y) * self.area.width() as i32 + pos.x - self.area.min().x) as usize
    }

    pub fn get(&self, pos: CellPos) -> Stuff {
        self.cells[self.index(pos)]
    }

    pub fn set(&mut self, pos: CellPos, stuff: Stuff) {
        let index = self.index(pos);
        self.cells[index] = stuff;
    }

    /// Only where there is nothing firm.
    pub fn put(&mut self, pos: CellPos, stuff: Stuff) {
        if self.area.contains(pos)
            && !self.palette.is_firm(self.get(pos))
            && !(self.bars && self.get(pos) == WAY)
        {
            self.set(pos, stuff);
        }
    }

    /// Only in turf, which holds nothing up.
    pub fn root(&mut self, pos: CellPos, stuff: Stuff) {
        if self.area.contains(pos) && self.get(pos) == GRASS {
            self.set(pos, stuff);
        }
    }

    /// Those cells of `rect` that are on it.
    pub fn within(&self, rect: CellRect) -> impl Iterator<Item = CellPos> + use<> {
        rect.intersection(self.area).into_iter().flat_map(CellRect::cells)
    }

    /// An ellipse whose edge is ragged by up to so many percent. With `is_dome` it has only its upper half.
    pub fn blob(
        &mut self,
        centre: CellPos,
        (wide, high): (i32, i32),
        ragged: u64,
        is_dome: bool,
        stuff: Stuff,
    ) {
        let (wide, high) = (wide.max(1), high.max(1));
        for pos in self.within(CellRect::between(
            centre.offset(-wide, -high),
            centre.offset(wide, if is_dome { 0 } else { high }),
        )) {
            let reach = 100 * (pos.x - centre.x).pow(2) / (wide * wide)
                + 100 * (pos.y - centre.y).pow(2) / (high * high);
            if reach + (mix((pos.x as u64) << 32 ^ u64::from(pos.y as u32)) % (ragged + 1)) as i32 <= 105 {
                self.put(pos, stuff);
            }
        }
    }

    /// A line that is so many cells wide at its start and at its end.
    pub fn limb(&mut self, from: CellPos, to: CellPos, widths: (i32, i32), stuff: Stuff) {
        if CellRect::between(from, to).grown(widths.0.max(widths.1)).intersection(self.area).is_none() {
            return;
        }
        let steps = (to.x - from.x).abs().max((to.y - from.y).abs()).max(1);
        let mut last = from;
        for step in 0..=steps {
            let along = |a: i32, b: i32| a + (2 * (b - a) * step + steps).div_euclid(2 * steps);
            let (pos, width) =
                (CellPos::new(along(from.x, to.x), along(from.y, to.y)), along(widths.0, widths.1).max(1));
            // It hangs together at sides.
            self.put(CellPos::new(std::mem::replace(&mut last, pos).x, pos.y), stuff);
            self.within(CellRect::centred(pos, width as u32, width.min(3) as u32))
                .for_each(|pos| self.put(pos, stuff));
        }
    }

    /// A cell of the chunk. Any that could move is made solid, which unsettles no other.
    pub fn settled(&self, pos: CellPos) -> Stuff {
        let (palette, here) = (self.palette, self.get(pos));
        let is_other_fluid = |dx, dy| {
            let other = self.get(pos.offset(dx, dy));
            !palette.is_firm(other) && palette.id(other) != palette.id(here)
        };
        let moves = match palette.kind(here) {
            Kind::Liquid => is_other_fluid(0, 1) || is_other_fluid(-1, 0) || is_other_fluid(1, 0),
            Kind::Powder if pos.sides().into_iter().any(|near| palette.floats_on(here, self.get(near))) => {
                true
            }
            Kind::Powder => {
                is_other_fluid(0, 1)
                    || [-1, 1].into_iter().any(|dx| is_other_fluid(dx, 0) && is_other_fluid(dx, 1))
            }
            _ => false,
        };
        if moves { crust(here) } else { here }
    }
}
