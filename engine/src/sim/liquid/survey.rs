//! Chunks turned on their side, so that a column reads as a few runs of one material.
//!
//! A survey depends only on its chunk's cells, and is kept until they change. Heights count upwards: the cell
//! in row `y` has height `!y`.

use super::puddles;
use crate::{
    base::{
        bits::{span, transpose},
        geometry::CellPos,
        lanes::{Lanes, Line, Mask},
        simd::{Simd, dispatch},
    },
    grid::{
        ABOVE, BELOW, Chunk, Grid, LEFT, RIGHT, SlotId,
        cells::Cells,
        planes::{FILL, ID, Optional, STATE},
        state::State,
    },
    materials::tables::{Id, Tables, WALL},
    sim::{
        tick::Tick,
        tuning::{CHURNED, CHURNED_SHARE, FILM_FILL, SLURRY, TRICKLING, WIDEST_NECK},
        workers::Workers,
    },
};

/// A survey is about as much work as this many rows of cells.
const ROWS_PER_SURVEY: usize = 16;

pub(super) fn cell(x: i32, height: i32) -> CellPos {
    CellPos::new(x, !height)
}

/// Cells of one material, one above the other. Solids, slurry and puddles are all `WALL`.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub id: Id,
    pub bottom: i32,
    /// Just above its last cell.
    pub top: i32,
}

/// Rows are by height.
struct Detail {
    ids: [Line; 64],
    /// For each column, the rows in which a run ends.
    ends: [u64; 64],
    walls: [u64; 64],
    /// Air and gas.
    open: [u64; 64],
    /// The lowest cell of each run of liquid, unless it is falling or a film.
    feet: [u64; 64],
}

#[derive(Default)]
struct Survey {
    version: Option<u64>,
    /// The tick's number, once `version` has been compared in it.
    checked: Option<u64>,
    /// What the chunk is full of, if there is no detail.
    id: Id,
    detail: Option<Box<Detail>>,
    warm: bool,
    /// What `Columns::leap` has found in this tick.
    leap: Option<(SlotId, i32)>,
    /// Slurry was looked for.
    has_slurry: bool,
    /// It holds gas.
    gassy: bool,
}

/// The lanes where loose matter is about to sink through a lighter liquid: it lies on it, or falls beside it.
#[inline(always)]
fn sinking<S: Simd>(simd: S, cells: &Cells, tables: &Tables, y: usize) -> Mask<S> {
    let row = &cells.planes.0[y];
    let (here, below) = (Lanes::load(simd, &row[ID]), Lanes::load(simd, &cells.planes.0[y + 1][ID]));
    // The first id that each lane does not sink through.
    let mut limit = here.least(here.all(tables.first_powder)).only(here.under(tables.first_solid));
    for id in (cells.present & tables.sets.floaters).iter() {
        limit = limit.put(here.is(id), here.all(tables[id].floats_on));
    }
    let beside = here.partners().only(State(Lanes::load(simd, &row[STATE])).is_falling());
    below.at_least(tables.first_liquid) & below.less_than(limit)
        | beside.at_least(tables.first_liquid) & beside.less_than(limit)
}

#[inline(always)]
fn may_sink(cells: &Cells, tables: &Tables) -> bool {
    let (liquids, powders) = (cells.present & tables.sets.liquids, cells.present & tables.sets.powders);
    liquids.any() && (liquids | powders).iter().nth(1).is_some()
}

/// Whether so much sinks all over the chunk that no body of liquid is looked for there. One that reaches in
/// from outside is followed all the same, so this never shows at a border.
#[inline(always)]
pub(super) fn is_churned<S: Simd>(simd: S, cells: &Cells, tables: &Tables) -> bool {
    if !may_sink(cells, tables) {
        return false;
    }
    let mut count = 0;
    for y in (1..63).step_by(4) {
        count += sinking(simd, cells, tables, y).bits().count_ones();
        if count >= CHURNED {
            return true;
        }
    }
    let is_liquid =
        |y: usize| Lanes::load(simd, &cells.planes.0[y][ID]).within(tables.first_liquid, tables.first_powder);
    count > 0 && count * CHURNED_SHARE >= (1..63).step_by(4).map(|y| is_liquid(y).bits().count_ones()).sum()
}

/// Whether liquid drips all over a chunk of rubble or sponge. No body is looked for there either, since each ledge
/// would have its own.
#[inline(always)]
pub(super) fn is_trickling<S: Simd>(simd: S, cells: &Cells, tables: &Tables) -> bool {
    let (mut drips, mut corners) = (0, 0);
    for y in (1..63).step_by(4) {
        let [here, below] = [&cells.planes.0[y][ID], &cells.planes.0[y + 1][ID]];
        let (here, below) = (Lanes::load(simd, here), Lanes::load(simd, below));
        drips += (here.within(tables.first_liquid, tables.first_powder) & below.is(tables.air))
            .bits()
            .count_ones();
        corners += (below.at_least(tables.first_solid)
            & here.most(below.partners()).under(tables.first_solid))
        .bits()
        .count_ones();
    }
    drips.min(corners) >= TRICKLING
}

impl Detail {
    const BLANK: Self =
        Self { ids: [[0; 64]; 64], ends: [0; 64], walls: [0; 64], open: [0; 64], feet: [0; 64] };

    /// Returns whether there is any gas.
    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, cells: &Cells, tables: &Tables, mixed: bool) -> bool {
        let thickest = if mixed && is_churned(simd, cells, tables) { SLURRY[1] } else { SLURRY[0] };
        let mut gassy = Mask::none(simd);
        let mut below = Lanes::load(simd, &[WALL; 64]);
        let may_puddle = (cells.present & tables.sets.liquids).any()
            && cells.present.iter().last() >= Some(tables.first_solid);
        let puddles = if may_puddle { puddles::find(simd, cells, tables) } else { [0; 64] };
        for block in (0..8).rev() {
            let slurry = Mask::of(simd, if mixed { slurry(simd, cells, tables, block, thickest) } else { 0 });
            for y in (block * 8..block * 8 + 8).rev() {
                let (row, height) = (&cells.planes.0[y], 63 - y);
                let ids = Lanes::load(simd, &row[ID]);
                let open = ids.under(tables.first_liquid);
                gassy = gassy | open & !ids.is(tables.air);
                let walls = ids.at_least(tables.first_solid) | slurry & !open | Mask::of(simd, puddles[y]);
                let ids = ids.put(walls, ids.all(WALL));
                ids.store(&mut self.ids[height]);
                let starts = !ids.equals(below);
                let pooled = ids.within(tables.first_liquid, tables.first_powder)
                    & Lanes::load(simd, &row[FILL]).at_least(FILM_FILL)
                    & !State(Lanes::load(simd, &row[STATE])).is_falling();
                self.ends[height.wrapping_sub(1) % 64] = starts.bits();
                self.walls[height] = walls.bits();
                self.open[height] = open.bits();
                self.feet[height] = (starts & pooled).bits();
                below = ids;
            }
        }
        self.ends[63] = u64::MAX;
        gassy.any()
    }
}

/// In one row of blocks of 8×8 cells, the lanes of those that are too thick with sinking matter to flow.
#[inline(always)]
fn slurry<S: Simd>(simd: S, cells: &Cells, tables: &Tables, block: usize, thickest: u8) -> u64 {
    let mut counts = Lanes::load(simd, &[0; 64]);
    for y in block * 8..(block * 8 + 8).min(63) {
        counts = counts.plus(counts.all(1).only(sinking(simd, cells, tables, y)));
    }
    if !counts.at_least(thickest.div_ceil(8)).any() {
        return 0;
    }
    let mut line = [0; 64];
    counts.store(&mut line);
    let is_slurry = |counts: &[u8]| counts.iter().sum::<u8>() >= thickest;
    line.chunks(8).rev().fold(0, |lanes, counts| lanes << 8 | (u64::from(is_slurry(counts)) * 0xff))
}

impl Survey {
    #[inline(never)]
    fn update(&mut self, tick: Tick, chunk: &Chunk, is_swamped: bool) {
        let (version, cells) = (chunk.version, &chunk.cells);
        let has_slurry = is_swamped && may_sink(cells, tick.tables);
        if (self.version.replace(version), std::mem::replace(&mut self.has_slurry, has_slurry))
            == (Some(version), has_slurry)
        {
            return;
        }
        let detail = self.detail.get_or_insert_with(|| Box::new(Detail::BLANK));
        self.gassy = dispatch!(tick.level, simd => detail.read(simd, cells, tick.tables, has_slurry));
        self.warm = cells.optional.is_used(Optional::Heat);
        self.id = detail.ids[0][0];
        if detail.ends[..63].iter().all(|&row| row == 0) && detail.ids[0] == [self.id; 64] {
            self.detail = None;
        } else {
            transpose(&mut detail.ends);
        }
    }
}

#[derive(Default)]
pub(super) struct Surveys {
    by_slot: Vec<Survey>,
    /// So many chunks are churned in this tick that slurry counts as wall.
    pub is_swamped: bool,
}

impl Surveys {
    /// Whether a chunk that was read in this tick has changed since.
    pub fn is_outdated(&self, slot: SlotId, tick: Tick, grid: &mut Grid) -> bool {
        self.by_slot.get(slot.index()).is_some_and(|survey| {
            survey.checked == Some(tick.number) && survey.version != Some(grid[slot].chunk.get_mut().version)
        })
    }

    /// Reads the chunks again that were needed in the last tick and have changed, since most will be needed again.
    pub fn update_ahead(&mut self, tick: Tick, grid: &Grid, workers: &mut Workers) {
        let (was_needed, mut slots) =
            (tick.number.checked_sub(1), grid.woken.iter().map(|entry| entry.1).collect::<Vec<_>>());
        slots.retain(|slot| {
            self.by_slot.get(slot.index()).is_some_and(|it| it.checked.is_some() && it.checked == was_needed)
        });
        let mut due: Vec<_> =
            slots.into_iter().map(|slot| (slot, std::mem::take(&mut self.by_slot[slot.index()]))).collect();
        let rows = due.len() * ROWS_PER_SURVEY;
        workers.for_each(&mut due, rows, &|_, (slot, survey)| {
            survey.update(tick, &grid[*slot].chunk.read(), self.is_swamped);
        });
        due.into_iter().for_each(|(slot, survey)| self.by_slot[slot.index()] = survey);
    }

    pub fn bytes(&self) -> usize {
        let details = self.by_slot.iter().filter(|survey| survey.detail.is_some()).count();
        self.by_slot.capacity() * size_of::<Survey>() + details * size_of::<Detail>()
    }
}

/// A cell from which to read a column.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    slot: Option<SlotId>,
    column: usize,
    pub height: i32,
    /// Some chunk on its way had temperatures.
    pub warm: bool,
}

/// The grid as it is at the start of a tick. No cell may change while this lives.
pub(super) struct Columns<'a> {
    pub tick: Tick<'a>,
    pub grid: &'a mut Grid,
    pub is_swamped: bool,
    surveys: &'a mut [Survey],
}

impl<'a> Columns<'a> {
    pub fn new(tick: Tick<'a>, grid: &'a mut Grid, surveys: &'a mut Surveys) -> Self {
        surveys.by_slot.resize_with(grid.capacity(), Survey::default);
        Self { tick, grid, is_swamped: surveys.is_swamped, surveys: &mut surveys.by_slot }
    }

    #[inline(always)]
    fn survey(&mut self, slot: SlotId) -> &Survey {
        let survey = &mut self.surveys[slot.index()];
        if survey.checked != Some(self.tick.number) {
            survey.checked = Some(self.tick.number);
            survey.leap = None;
            survey.update(self.tick, self.grid[slot].chunk.get_mut(), self.is_swamped);
        }
        survey
    }

    pub fn gassy(&mut self, slot: SlotId) -> bool {
        self.survey(slot).gassy
    }

    /// For each row of a chunk by height, the cells from which to look for liquid at rest.
    pub fn feet(&mut self, slot: SlotId) -> [u64; 64] {
        let tables = self.tick.tables;
        let survey = self.survey(slot);
        let mut full = [0; 64];
        full[0] = if tables.is_liquid(survey.id) { u64::MAX } else { 0 };
        survey.detail.as_ref().map_or(full, |detail| detail.feet)
    }

    /// The columns in which the top run of one chunk goes on in the chunk above it.
    pub fn continued(&mut self, lower: SlotId, upper: SlotId) -> u64 {
        let [top, bottom] = [(lower, 63), (upper, 0)].map(|(slot, height)| {
            let survey = self.survey(slot);
            survey.detail.as_ref().map_or([survey.id; 64], |detail| detail.ids[height])
        });
        top.iter()
            .zip(bottom)
            .rev()
            .fold(0, |columns, (&top, bottom)| columns << 1 | u64::from(top == bottom))
    }

    #[inline]
    pub fn cursor(&mut self, x: i32, height: i32) -> Cursor {
        Cursor { slot: self.grid.locate(cell(x, height)), column: (x & 63) as usize, height, warm: false }
    }

    /// What is at the cursor, and the rows of its chunk's column in which a run ends.
    #[inline(always)]
    fn look(&mut self, cursor: &mut Cursor) -> (Id, u64) {
        let Some(slot) = cursor.slot else { return (WALL, 1 << 63) };
        let survey = self.survey(slot);
        cursor.warm |= survey.warm;
        match &survey.detail {
            Some(detail) => (
                detail.ids[(cursor.height & 63) as usize][cursor.column % 64],
                detail.ends[cursor.column % 64],
            ),
            None => (survey.id, 1 << 63),
        }
    }

    /// The run from the cursor upwards, which the cursor then leaves. One of wall stops at its chunk's top.
    #[inline(always)]
    pub fn rise(&mut self, cursor: &mut Cursor) -> Run {
        let (bottom, (id, mut ends)) = (cursor.height, self.look(cursor));
        loop {
            cursor.height += (ends >> (cursor.height & 63)).trailing_zeros() as i32 + 1;
            if cursor.height & 63 != 0 {
                break;
            }
            cursor.slot = cursor.slot.and_then(|slot| self.grid[slot].around[ABOVE]);
            let next;
            (next, ends) = if id == WALL { break } else { self.look(cursor) };
            if next != id {
                break;
            }
            if let Some(slot) = cursor.slot.filter(|slot| self.surveys[slot.index()].detail.is_none()) {
                let (last, chunks) = self.leap(slot);
                cursor.slot = Some(last);
                cursor.height += 64 * chunks;
            }
        }
        Run { id, bottom, top: cursor.height }
    }

    /// From a chunk that is full of one material, the last one above it that is just the same, and how far that is.
    #[inline(always)]
    fn leap(&mut self, slot: SlotId) -> (SlotId, i32) {
        if let Some(leap) = self.surveys[slot.index()].leap {
            return leap;
        }
        let kind = |survey: &Survey| (survey.detail.is_none(), survey.id, survey.warm);
        let (own, mut leap) = (kind(self.survey(slot)), (slot, 0));
        while let Some(next) = self.grid[leap.0].around[ABOVE].filter(|&next| kind(self.survey(next)) == own)
        {
            leap = (next, leap.1 + 1);
        }
        *self.surveys[slot.index()].leap.insert(leap)
    }

    #[inline(always)]
    pub fn is_wall(&mut self, mut cursor: Cursor) -> bool {
        self.look(&mut cursor).0 == WALL
    }

    /// Takes the cursor straight down to the lowest cell that it can reach. Returns a height from which all is
    /// wall up to there.
    #[inline]
    pub fn descend(&mut self, cursor: &mut Cursor) -> i32 {
        let below = |height: i32, ends: u64| {
            (height & !63) + 64 - (ends & ((1 << (height & 63)) - 1)).leading_zeros() as i32
        };
        loop {
            cursor.height = below(cursor.height, self.look(cursor).1);
            let slot = if cursor.height & 63 == 0 {
                cursor.slot.and_then(|slot| self.grid[slot].around[BELOW])
            } else {
                cursor.slot
            };
            let mut next = Cursor { slot, height: cursor.height - 1, ..*cursor };
            if let (WALL, ends) = self.look(&mut next) {
                return below(next.height, ends);
            }
            *cursor = next;
        }
    }

    /// The walls, and the air and gas, in a chunk's row.
    fn row(&mut self, slot: Option<SlotId>, height: i32) -> (u64, u64) {
        let (Some(slot), tables) = (slot, self.tick.tables) else { return (u64::MAX, 0) };
        let (survey, row) = (self.survey(slot), (height & 63) as usize);
        let all = |condition: bool| if condition { u64::MAX } else { 0 };
        let full = (all(survey.id == WALL), all(tables.is_open(survey.id)));
        survey.detail.as_ref().map_or(full, |detail| (detail.walls[row], detail.open[row]))
    }

    /// The first and last column of the neck that a cell is in: a narrow gap between walls, with no air in it.
    pub fn neck(&mut self, x: i32, height: i32) -> Option<(i32, i32)> {
        let (slot, column) = (self.grid.locate(cell(x, height))?, (x & 63) as u32);
        let around = self.grid[slot].around;
        let own = self.row(Some(slot), height);
        // Both halves have the cell itself in bit 0, and count outwards.
        let half =
            |own: u64, next: u64, shift: u32| ((u128::from(next) << 64 | u128::from(own)) >> shift) as u64;
        let reach = |walls: u64, open: u64| {
            let length = walls.trailing_zeros();
            (length <= WIDEST_NECK && open & span(0, length as usize) == 0).then_some(length as i32 - 1)
        };
        let next = self.row(around[RIGHT], height);
        let right = reach(half(own.0, next.0, column), half(own.1, next.1, column))?;
        let next = self.row(around[LEFT], height);
        let mirrored = |own: u64, next: u64| half(own.reverse_bits(), next.reverse_bits(), 63 - column);
        let left = reach(mirrored(own.0, next.0), mirrored(own.1, next.1))?;
        (left + right < WIDEST_NECK as i32).then_some((x - left, x + right))
    }
}
