//! The cells around one body, copied into a flat buffer so that working on them has no border cases.

use super::index::Index;
use crate::{
    base::geometry::{CellPos, CellRect},
    grid::{
        Grid,
        dirty::Changes,
        grain::Grain,
        planes::{FILL, ID, STATE},
        state::State,
    },
    materials::tables::{Id, Tables},
    sim::tuning::TURF,
};

/// Whose a cell is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Nobody,
    Other,
    /// The body that is being worked on, once it has claimed the cell.
    Own,
}

#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub grain: Grain,
    pub owner: Owner,
    changed: bool,
}

const OUTSIDE: Spot = Spot { grain: Grain::WALL, owner: Owner::Nobody, changed: false };

/// It has a wall all around, so that the neighbours of any cell but those can be looked at.
#[derive(Default)]
pub(super) struct Patch {
    origin: CellPos,
    pub width: usize,
    pub spots: Vec<Spot>,
    /// There may be liquid, and powder or liquid.
    pub is_wet: bool,
    pub has_loose: bool,
}

impl Patch {
    /// Without its wall.
    pub fn rect(&self) -> CellRect {
        CellRect::new(
            self.origin.offset(1, 1),
            self.width as u32 - 2,
            (self.spots.len() / self.width) as u32 - 2,
        )
    }

    #[inline(always)]
    pub fn index(&self, pos: CellPos) -> usize {
        (pos.y - self.origin.y) as usize * self.width + (pos.x - self.origin.x) as usize
    }

    pub fn position(&self, index: usize) -> CellPos {
        self.origin.offset((index % self.width) as i32, (index / self.width) as i32)
    }

    /// Above, left, right and below.
    #[inline(always)]
    pub fn sides(&self, index: usize) -> [usize; 4] {
        [index - self.width, index - 1, index + 1, index + self.width]
    }

    #[inline(always)]
    pub fn id(&self, index: usize) -> Id {
        self.spots[index].grain.id
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, grain: Grain, owner: Owner) {
        self.spots[index] = Spot { grain, owner, changed: true };
    }

    pub fn load(&mut self, rect: CellRect, grid: &mut Grid, index: &Index, tables: &Tables) {
        self.origin = rect.min().offset(-1, -1);
        self.width = rect.width() as usize + 2;
        self.spots.clear();
        self.spots.resize(self.width * (rect.height() as usize + 2), OUTSIDE);
        (self.is_wet, self.has_loose) = (false, false);
        for chunk in rect.chunks() {
            let (Some(slot), Some(part)) = (grid.locate(chunk.origin()), chunk.rect().intersection(rect))
            else {
                continue;
            };
            let (cells, taken) = (&grid[slot].chunk.get_mut().cells, index.taken(chunk));
            let ((left, top), (right, bottom)) = (part.min().local(), part.max().local());
            let (first, is_plain) = (self.index(part.min()), cells.optional.is_empty());
            for (y, start) in (top..=bottom).zip((first..).step_by(self.width)) {
                let (row, spots) = (&cells.planes.0[y], &mut self.spots[start..=start + right - left]);
                let owner = |x: usize| if taken[y] >> x & 1 == 1 { Owner::Other } else { Owner::Nobody };
                if is_plain {
                    for (spot, x) in spots.iter_mut().zip(left..64) {
                        (spot.grain.id, spot.grain.fill, spot.grain.state, spot.owner) =
                            (row[ID][x], row[FILL][x], State(row[STATE][x]), owner(x));
                    }
                } else {
                    let grain = cells.row(y);
                    for (spot, x) in spots.iter_mut().zip(left..64) {
                        (spot.grain, spot.owner) = (grain(x), owner(x));
                    }
                }
                let ids = &row[ID][left..=right];
                self.is_wet |= ids.iter().fold(false, |any, &id| any | tables.is_liquid(id));
                self.has_loose |= ids.iter().fold(false, |any, &id| any | tables.is_loose(id));
            }
        }
    }

    /// Copies the changes back, and wakes what they concern.
    pub fn store(&mut self, grid: &mut Grid, index: &mut Index) {
        let rect = self.rect();
        for chunk in rect.chunks() {
            let (Some(slot), Some(part)) = (grid.locate(chunk.origin()), chunk.rect().intersection(rect))
            else {
                continue;
            };
            let ((left, top), (right, bottom)) = (part.min().local(), part.max().local());
            let rows = (top..=bottom).zip((self.index(part.min())..).step_by(self.width));
            let rows = rows.map(|(y, start)| (y, &self.spots[start..=start + right - left]));
            let mut rows = rows.skip_while(|(_, spots)| spots.iter().all(|spot| !spot.changed)).peekable();
            if rows.peek().is_none() {
                continue;
            }
            let (stored, taken, mut changes) =
                (grid[slot].chunk.get_mut(), index.taken_mut(chunk), Changes::default());
            let mut editor = stored.cells.edit();
            for (y, spots) in rows {
                let (mut changed, mut owned) = (0, 0);
                for (spot, x) in spots.iter().zip(left..64).filter(|it| it.0.changed) {
                    editor.set(x, y, spot.grain);
                    changed |= 1 << x;
                    owned |= u64::from(spot.owner != Owner::Nobody) << x;
                }
                taken[y] = taken[y] & !changed | owned;
                changes.add(y as i32, changed);
            }
            stored.version += 1;
            grid.wake_around(slot, &changes);
        }
    }

    /// Whether a cell is something that bodies can push aside, were it not lying on the ground.
    #[inline(always)]
    pub fn is_soft(&self, index: usize, tables: &Tables) -> bool {
        let Spot { grain, owner, .. } = self.spots[index];
        grain.id >= tables.first_powder
            && (grain.id < tables.first_solid
                || owner == Owner::Nobody && (grain.state.is_rubble() || tables.sets.weak.contains(grain.id)))
    }

    /// Whether a cell is a hard solid of no body.
    pub fn is_ground(&self, index: usize, tables: &Tables) -> bool {
        tables.is_solid(self.id(index))
            && self.spots[index].owner == Owner::Nobody
            && !self.is_soft(index, tables)
    }

    /// Whether a cell is that, or soft matter at rest on that.
    pub fn is_firm(&self, mut index: usize, tables: &Tables) -> bool {
        let mut weak = 0;
        while self.is_soft(index, tables) {
            let grain = self.spots[index].grain;
            weak = if tables.is_solid(grain.id) && !grain.state.is_rubble() { weak + 1 } else { 0 };
            if weak > TURF || !tables.is_solid(grain.id) && grain.is_falling() {
                return false;
            }
            index += self.width;
        }
        self.is_ground(index, tables)
    }
}
