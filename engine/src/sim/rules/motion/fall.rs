//! Free fall: loose matter drops straight down through air, and liquid tops up the cell below it.
//!
//! One job takes a whole column of chunks from the bottom up, and carries on into sleeping rows and chunks
//! for as long as each row makes room for the next. A falling block therefore stays in one piece. The rule
//! reaches `max_fall` cells down and never sideways. It also clears the last tick's marks of having moved.

use std::{
    hint::cold_path,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use crate::{
    base::{
        bits::bits,
        chance::Purpose,
        geometry::CellPos,
        lanes::{Lanes, Line, Mask},
        simd::{Simd, dispatch},
    },
    grid::{
        ABOVE, BELOW, Entry, Grid, SlotId,
        dirty::{Changes, MARGIN},
        grain::FULL,
        planes::{FILL, FIXED, ID, PLANES, Planes, STATE},
        present::{RECOUNT_EVERY, occurring},
        state::{Pace, State, States, TOP_MOTION},
    },
    materials::tables::{Id, WALL},
    sim::tick::Tick,
};

/// The most that `max_fall` may be.
pub(crate) const MAX_FALL: u8 = 32;

/// Cells fallen in a tick at a speed from 0 to 7.
pub fn distance(speed: u8, max_fall: u8) -> u8 {
    1 + speed.saturating_sub(1) * (max_fall - 1) / (TOP_MOTION - 1)
}

/// `column` is the awake chunks of one column, from the top.
pub(crate) fn run(tick: Tick, grid: &Grid, column: &[Entry], woken: &mut Vec<Entry>) {
    // The speed that a cell needs in order to fall further than 1, 2, 3 and so on.
    let needs: [Pace; MAX_FALL as usize] = std::array::from_fn(|index| {
        (0..=TOP_MOTION)
            .find(|&speed| usize::from(distance(speed, tick.max_fall)) > index + 1)
            .map_or(Pace::UNREACHED, Pace::new)
    });
    let mut done = i32::MAX;
    for &(pos, id) in column.iter().rev() {
        let mut next = (pos.y < done).then_some((id, 0));
        while let Some((id, inherited)) = next {
            let rows = grid[id].rows | inherited;
            let made_room = dispatch!(tick.level, simd => chunk(simd, tick, &needs, grid, id, rows, woken));
            done = grid[id].pos.y;
            next = grid[id].around[ABOVE].filter(|_| made_room).map(|above| (above, 1 << 63));
        }
    }
}

/// A chunk and the top of the one below it, as rows 0 to 95.
struct Shaft<'a, const N: usize> {
    own: &'a mut Planes<N>,
    below: Option<&'a mut Planes<N>>,
}

impl<const N: usize> Shaft<'_, N> {
    #[inline(always)]
    fn row(&mut self, y: usize) -> &mut [Line; N] {
        match &mut self.below {
            Some(below) if y >= 64 => &mut below.0[y & 63],
            _ => &mut self.own.0[y & 63],
        }
    }
}

impl Shaft<'_, FIXED> {
    #[inline(always)]
    fn states<S: Simd>(&self, simd: S, y: usize) -> States<S> {
        State(self.read(simd, y, STATE))
    }

    /// Like `row`, with a wall where there is no chunk below.
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, y: usize, plane: usize) -> Lanes<S> {
        const FLOOR: &[Line; FIXED] = &[[WALL; 64], [FULL; 64], [0; 64]];
        let row = match &self.below {
            _ if y < 64 => &self.own.0[y],
            Some(below) => &below.0[y & 63],
            None => FLOOR,
        };
        Lanes::load(simd, &row[plane])
    }
}

/// Returns whether the top row made room.
#[inline(always)]
fn chunk<S: Simd>(
    simd: S,
    tick: Tick,
    needs: &[Pace],
    grid: &Grid,
    id: SlotId,
    rows: u64,
    woken: &mut Vec<Entry>,
) -> bool {
    let _claim = grid.claim(id);
    let (tables, slot) = (tick.tables, &grid[id]);
    let own = &mut *slot.chunk.write();
    // Reading forwards through every plane also brings the rows into the cache, faster than the fall would.
    let (mut loose, mut marks) = (Mask::none(simd), Lanes::load(simd, &[0; 64]));
    for y in bits(rows) {
        let row = &own.cells.planes.0[y];
        let matter = !Lanes::load(simd, &row[FILL]).is(0);
        loose = loose | matter & Lanes::load(simd, &row[ID]).within(tables.first_liquid, tables.first_solid);
        marks = marks.either(Lanes::load(simd, &row[STATE]));
    }
    if !(loose | State(marks).has_moved()).any() {
        return false;
    }

    let reach = usize::from(tick.max_fall);
    let mut below = slot.around[BELOW]
        .filter(|_| rows >> (64 - reach.max(3)) != 0)
        .map(|below| grid[below].chunk.write());
    let (below_planes, below_optional) = below
        .as_mut()
        .map(|below| &mut below.cells)
        .map(|cells| (Arc::make_mut(&mut cells.planes), &mut cells.optional))
        .unzip();
    let cells = &mut own.cells;
    let mut descent = Descent {
        held: slot.held.as_deref(),
        has_liquid: (cells.present & tables.sets.liquids).any(),
        has_optional: !cells.optional.is_empty(),
        shaft: Shaft { own: Arc::make_mut(&mut cells.planes), below: below_planes },
        optional: &mut cells
            .optional
            .paired(below_optional)
            .map(|pair| pair.map(|(own, below)| Shaft { own, below })),
    };
    let Outcome { changes, resting, overflowed, made_room } =
        descent.rows(simd, tick, needs, slot.pos.origin(), rows);

    slot.resting.store(resting, Relaxed);
    if let Some(below) = below.as_mut().filter(|_| overflowed) {
        below.version += 1;
        let below = &mut below.cells;
        below.present =
            below.present | occurring(simd, &below.planes.0[..reach], cells.present - below.present);
    }
    if changes.any() {
        own.version += 1;
        cells.present.insert(tables.air);
        if own.version.is_multiple_of(RECOUNT_EVERY) {
            cells.present = occurring(simd, &cells.planes.0, cells.present);
        }
    }
    grid.wake_around_shared(id, &changes, woken);
    made_room
}

/// One chunk's turn.
struct Descent<'a, 'b> {
    held: Option<&'a [u64; 64]>,
    has_liquid: bool,
    has_optional: bool,
    shaft: Shaft<'a, FIXED>,
    optional: &'a mut Optionals<'b>,
}

type Optionals<'a> = [Option<Shaft<'a, 1>>; PLANES - FIXED];

struct Outcome {
    changes: Changes,
    /// The rows with loose matter at rest.
    resting: u64,
    /// Something entered the chunk below.
    overflowed: bool,
    /// Something left the top row.
    made_room: bool,
}

impl Descent<'_, '_> {
    #[inline(always)]
    fn rows<S: Simd>(
        &mut self,
        simd: S,
        tick: Tick,
        needs: &[Pace],
        origin: CellPos,
        mut rows: u64,
    ) -> Outcome {
        let ([air, liquids, powders, solids], roll) =
            (tick.tables.kinds(), tick.dice(Purpose::Fall).roll(origin));
        // The lanes of the row below that something left in this tick.
        let (mut vacated, mut made_room, mut resting_rows) = (Mask::none(simd), false, 0);
        let (mut changed_rows, mut columns, mut deepest) = (0u64, 0, 0);
        while rows != 0 {
            let y = rows.ilog2() as usize & 63;
            rows ^= 1 << y;
            let (ids, mut fill) = (self.shaft.read(simd, y, ID), self.shaft.read(simd, y, FILL));
            let state = self.shaft.states(simd, y).unmoved();
            let (under, mut loose) = (self.shaft.read(simd, y + 1, ID), ids.within(liquids, solids));
            let (mut gone, mut changed, mut lowest) = (Mask::none(simd), Mask::none(simd), y);

            if self.has_liquid {
                let under_fill = self.shaft.read(simd, y + 1, FILL);
                changed = ids.within(liquids, powders) & ids.equals(under) & !under_fill.is(FULL);
                if y < 63 || changed.any() {
                    let drained = fill.least(fill.all(FULL).minus(under_fill)).only(changed);
                    under_fill.plus(drained).store(&mut self.shaft.row(y + 1)[FILL]);
                    fill = fill.minus(drained);
                    gone = changed & fill.is(0);
                    (loose, lowest) = (loose & !gone, y + usize::from(changed.any()));
                }
            }

            let mut falling = loose & under.is(air);
            if let Some(held) = self.held {
                cold_path();
                let held = Mask::of(simd, held[y]) & ids.under(powders);
                falling = falling & !held;
                // It stays awake, for when it is let go.
                changed = changed | held;
            }
            let resting = loose & !falling;
            let at_rest = resting.bits();
            resting_rows |= u64::from(at_rest != 0) << y;
            if falling.any() {
                let air_above =
                    if y > 0 { self.shaft.read(simd, y - 1, ID).is(air) } else { Mask::none(simd) };
                let gripped = beside_a_wall(simd, at_rest, loose) & !air_above & ids.at_least(powders);
                // Lone cells speed up by chance, so that a stream does not fall in stripes.
                let lagging = air_above & !vacated & Lanes::coins(simd, roll, y as i32);
                let arrives = state.fallen(!lagging, gripped | self.queued(simd, y, air));
                let (cells, speeds) = ([ids, fill, arrives.0], state.only(!gripped));
                lowest = self.carry(simd, y, cells, falling, speeds, needs, air, at_rest != 0);
                gone = gone | falling;
            }

            let row = self.shaft.row(y);
            ids.put(gone, ids.all(air)).store(&mut row[ID]);
            fill.only(!gone).store(&mut row[FILL]);
            state.put(resting, state.stopped()).only(!gone).0.store(&mut row[STATE]);
            if self.has_optional {
                cold_path();
                if gone.any() {
                    clear_optional(simd, self.optional, y, gone.bits());
                }
            }
            let landed = resting & !state.is_still();
            let changed = (changed | gone | landed).bits();
            changed_rows |= ((u64::from(changed != 0) << (lowest - y + 1)).saturating_sub(1)) << y;
            (columns, deepest) = (columns | changed, deepest.max(lowest));
            vacated = gone;
            made_room = lowest > y;
            rows |= (u64::from(made_room) << y) >> 1;
            made_room &= y == 0;
        }
        let below = (1u128 << deepest.saturating_sub(63)) - 1;
        let changes = Changes::new(0, u128::from(changed_rows) | below << 64, u128::from(columns) << MARGIN);
        Outcome { changes, resting: resting_rows, overflowed: deepest > 63, made_room }
    }

    /// The lanes with firm matter two or three rows below `y`. A column that is eaten away from below is
    /// not in free fall, and may spread as it sinks.
    #[inline(always)]
    fn queued<S: Simd>(&self, simd: S, y: usize, air: Id) -> Mask<S> {
        let (open, firm) =
            (self.shaft.read(simd, y + 2, ID).is(air), !self.shaft.states(simd, y + 2).is_falling());
        let deeper = !self.shaft.read(simd, y + 3, ID).is(air) & !self.shaft.states(simd, y + 3).is_falling();
        firm & (!open | deeper)
    }

    /// Puts the `moving` lanes of row `y` down as far as their speed and the air allow. Returns the lowest
    /// row reached.
    #[inline(always)]
    #[expect(clippy::too_many_arguments, reason = "in a struct, the vectors would leave their registers")]
    fn carry<S: Simd>(
        &mut self,
        simd: S,
        y: usize,
        cells: [Lanes<S>; 3],
        mut moving: Mask<S>,
        state: States<S>,
        needs: &[Pace],
        air: Id,
        is_crowded: bool,
    ) -> usize {
        let mut to = y;
        for &needed in needs {
            to += 1;
            let goes_on = moving & self.shaft.read(simd, to + 1, ID).is(air) & state.is_as_fast_as(needed);
            let stops = moving ^ goes_on;
            // In a crowd, guessing wrong whether any stops costs more than writing none.
            if is_crowded || stops.any() {
                for (line, lanes) in self.shaft.row(to).iter_mut().zip(cells) {
                    Lanes::load(simd, line).put(stops, lanes).store(line);
                }
                if self.has_optional {
                    cold_path();
                    carry_optional(simd, self.optional, y, to, stops.bits());
                }
                if !goes_on.any() {
                    break;
                }
            }
            moving = goes_on;
        }
        to
    }
}

/// The lanes joined by up to seven `loose` cells to a run of at least four `resting` ones. Powder there
/// only creeps, so that a hole under a heap makes a funnel and not a shaft.
#[inline(always)]
fn beside_a_wall<S: Simd>(simd: S, resting: u64, loose: Mask<S>) -> Mask<S> {
    let pairs = resting & resting >> 1;
    let starts = pairs & pairs >> 2;
    if starts == 0 {
        return Mask::none(simd);
    }
    let loose = loose.bits();
    let (mut left, mut right, mut open_left, mut open_right) = (starts, starts << 3, loose, loose);
    for step in [1, 2, 4] {
        (left, right) = (left | left >> step & open_left, right | right << step & open_right);
        (open_left, open_right) = (open_left & open_left >> step, open_right & open_right << step);
    }
    Mask::of(simd, left | right)
}

/// Out of line, like the next, so that plain cells keep the registers.
#[inline(never)]
fn carry_optional<S: Simd>(simd: S, planes: &mut Optionals, from: usize, to: usize, lanes: u64) {
    simd.vectorize(
        #[inline(always)]
        || {
            for plane in planes.iter_mut().flatten() {
                let carried = Lanes::load(simd, &plane.row(from)[0]);
                let [line] = plane.row(to);
                Lanes::load(simd, line).put(Mask::of(simd, lanes), carried).store(line);
            }
        },
    );
}

#[inline(never)]
fn clear_optional<S: Simd>(simd: S, planes: &mut Optionals, y: usize, lanes: u64) {
    simd.vectorize(
        #[inline(always)]
        || {
            for plane in planes.iter_mut().flatten() {
                let [line] = plane.row(y);
                Lanes::load(simd, line).only(Mask::of(simd, !lanes)).store(line);
            }
        },
    );
}
