//! The cells around one body, copied into a flat buffer so that working on them has no border cases.

use std::{
    iter::{StepBy, Zip},
    ops::{Range, RangeFrom},
};

use super::index::{Claims, Index};
use crate::{
    base::{
        bits::{bits, span},
        geometry::{CellPos, CellRect, ChunkPos},
    },
    grid::{
        Entry, Grid, SlotId,
        dirty::Changes,
        grain::Grain,
        planes::{FILL, FIXED, ID, OPTIONAL, PLANES, STATE},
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

/// What every cell has.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(super) struct Spot {
    pub id: Id,
    pub fill: u8,
    pub state: State,
    pub owner: Owner,
}

impl Spot {
    const fn of(grain: Grain, owner: Owner) -> Self {
        Self { id: grain.id, fill: grain.fill, state: grain.state, owner }
    }

    pub fn is_falling(self) -> bool {
        self.state.is_falling()
    }
}

const OUTSIDE: Spot = Spot::of(Grain::WALL, Owner::Nobody);

/// It has a wall all around, so that the neighbours of any cell but those can be looked at.
#[derive(Default)]
pub(super) struct Patch {
    origin: CellPos,
    pub width: usize,
    pub spots: Vec<Spot>,
    /// For each spot, its bytes of the optional planes, and whether it has changed. Only `load` fills these.
    rest: Vec<[u8; PLANES - FIXED]>,
    changed: Vec<bool>,
    /// There may be liquid, and powder or liquid.
    pub is_wet: bool,
    pub has_loose: bool,
}

struct Part {
    chunk: ChunkPos,
    slot: SlotId,
    columns: Range<usize>,
    rows: Zip<Range<usize>, StepBy<RangeFrom<usize>>>,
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
        self.spots[index].id
    }

    #[inline(always)]
    pub fn grain(&self, index: usize) -> Grain {
        let (Spot { id, fill, state, .. }, mut bytes) = (self.spots[index], [0; PLANES]);
        [bytes[ID], bytes[FILL], bytes[STATE]] = [id, fill, state.0];
        bytes[OPTIONAL].copy_from_slice(&self.rest[index]);
        Grain::from_bytes(bytes)
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, grain: Grain, owner: Owner) {
        (self.spots[index], self.changed[index]) = (Spot::of(grain, owner), true);
        self.rest[index].copy_from_slice(&grain.to_bytes()[OPTIONAL]);
    }

    /// Each chunk's part of it, with the index at which each row of that starts.
    fn parts<'a>(&self, grid: &'a Grid) -> impl Iterator<Item = Part> + use<'a> {
        let (rect, width) = (self.rect(), self.width);
        let index = move |pos: CellPos| {
            (pos.y - rect.min().y + 1) as usize * width + (pos.x - rect.min().x + 1) as usize
        };
        rect.chunks().filter_map(move |chunk| {
            let (slot, part) = (grid.find(chunk)?, chunk.rect().intersection(rect)?);
            let ((left, top), (right, bottom)) = (part.min().local(), part.max().local());
            Some(Part {
                chunk,
                slot,
                columns: left..right + 1,
                rows: (top..bottom + 1).zip((index(part.min())..).step_by(width)),
            })
        })
    }

    /// Copies in the spots, only to be looked at.
    pub fn look(&mut self, rect: CellRect, grid: &Grid, index: &Index, tables: &Tables) {
        self.origin = rect.min().offset(-1, -1);
        self.width = rect.width() as usize + 2;
        self.spots.clear();
        self.spots.resize(self.width * (rect.height() as usize + 2), OUTSIDE);
        for Part { chunk, slot, columns, rows } in self.parts(grid) {
            let (planes, taken) = (&grid[slot].chunk.read().cells.planes.0, index.taken(chunk));
            for (y, start) in rows {
                let ([ids, fills, states], spots) = (
                    planes[y].each_ref().map(|line| &line[columns.clone()]),
                    &mut self.spots[start..][..columns.len()],
                );
                for (((spot, &id), &fill), &state) in spots.iter_mut().zip(ids).zip(fills).zip(states) {
                    *spot = Spot { id, fill, state: State(state), owner: Owner::Nobody };
                }
                bits((taken[y] & span(columns.start, columns.end - 1)) >> columns.start)
                    .for_each(|x| spots[x].owner = Owner::Other);
            }
        }
        // The lightest that is no gas.
        let lightest = self
            .spots
            .iter()
            .fold(Id::MAX, |least, spot| least.min(spot.id.wrapping_sub(tables.first_liquid)));
        self.is_wet = lightest < tables.first_powder - tables.first_liquid;
        self.has_loose = lightest < tables.first_solid - tables.first_liquid;
    }

    /// Copies in whole cells.
    pub fn load(&mut self, rect: CellRect, grid: &Grid, index: &Index, tables: &Tables) {
        self.look(rect, grid, index, tables);
        self.rest.clear();
        self.rest.resize(self.spots.len(), Default::default());
        self.changed.clear();
        self.changed.resize(self.spots.len(), false);
        for Part { slot, columns, rows, .. } in self.parts(grid) {
            let optional = &grid[slot].chunk.read().cells.optional;
            for plane in OPTIONAL.filter(|&plane| optional.has_plane(plane)) {
                for (y, start) in rows.clone() {
                    let bytes = self.rest[start..].iter_mut().zip(&optional.line(plane, y)[columns.clone()]);
                    bytes.for_each(|(rest, &byte)| rest[plane - FIXED] = byte);
                }
            }
        }
    }

    /// Copies the changes back, and wakes what they concern. Patches that do not overlap may do so at once.
    pub fn store(&self, grid: &Grid, woken: &mut Vec<Entry>) -> Claims {
        let mut claims = Claims::new();
        for Part { chunk, slot, columns, rows } in self.parts(grid) {
            let changed = |start: usize| &self.changed[start..][..columns.len()];
            let mut rows = rows.filter(|row| changed(row.1).contains(&true)).peekable();
            if rows.peek().is_none() {
                continue;
            }
            let (mut stored, mut changes) = (grid[slot].chunk.write(), Changes::default());
            stored.version += 1;
            let mut editor = stored.cells.edit();
            for (y, start) in rows {
                let (mut lanes, mut owned) = (0, 0);
                for (x, at) in columns.clone().zip(start..).filter(|it| self.changed[it.1]) {
                    editor.set(x, y, self.grain(at));
                    lanes |= 1 << x;
                    owned |= u64::from(self.spots[at].owner != Owner::Nobody) << x;
                }
                claims.push((chunk.origin().offset(0, y as i32), [lanes, owned]));
                changes.add(y as i32, lanes);
            }
            grid.wake_around_shared(slot, &changes, woken);
        }
        claims
    }

    /// Whether a cell is something that bodies can push aside, were it not lying on the ground.
    #[inline(always)]
    pub fn is_soft(&self, index: usize, tables: &Tables) -> bool {
        let grain @ Spot { owner, .. } = self.spots[index];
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
            let grain = self.spots[index];
            weak = if tables.is_solid(grain.id) && !grain.state.is_rubble() { weak + 1 } else { 0 };
            if weak > TURF || !tables.is_solid(grain.id) && grain.is_falling() {
                return false;
            }
            index += self.width;
        }
        self.is_ground(index, tables)
    }
}
