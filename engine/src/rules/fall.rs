//! Free fall: loose matter drops straight down through air, and liquid tops up the cell below it.
//!
//! One job takes a whole column of chunks from the bottom up, and carries on into sleeping rows and chunks
//! for as long as each row makes room for the next. A falling block therefore stays in one piece. The rule
//! reaches `max_fall` cells down and never sideways. It also clears the last tick's `MOVED` marks.

use std::sync::Arc;

use fearless_simd::{Simd, dispatch};

use super::Tick;
use crate::{
    chance::Purpose,
    geometry::{CellPos, bits},
    grid::{
        ABOVE, BELOW, Entry, Grid, SlotId,
        cells::{Cells, FILL, FULL, ID, Line, MOTION, MOVED, Planes, SHADE, STATE, STEP},
        dirty::Changes,
    },
    lanes::{Lanes, occurring},
};

/// The most that `max_fall` may be.
pub(crate) const MAX_FALL: u8 = 32;

const TOP_SPEED: u8 = MOTION / STEP;

/// Cells fallen in a tick at a speed from 0 to 7.
pub(super) fn distance(speed: u8, max_fall: u8) -> u8 {
    1 + speed.saturating_sub(1) * (max_fall - 1) / (TOP_SPEED - 1)
}

/// `column` is the awake chunks of one column, from the top.
pub(crate) fn run(tick: Tick, grid: &Grid, column: &[Entry], woken: &mut Vec<Entry>) {
    // The state that a cell needs in order to fall further than each distance.
    let needs = std::array::from_fn(|fallen| {
        (0..=TOP_SPEED)
            .find(|&speed| usize::from(distance(speed, tick.max_fall)) > fallen)
            .map_or(MOVED, |it| it * STEP)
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

/// Returns whether the top row made room.
#[inline(always)]
fn chunk<S: Simd>(
    simd: S,
    tick: Tick,
    needs: &[u8; MAX_FALL as usize + 1],
    grid: &Grid,
    id: SlotId,
    mut rows: u64,
    woken: &mut Vec<Entry>,
) -> bool {
    let _claim = grid.claim(id);
    let (tables, slot) = (tick.tables, &grid[id]);
    let own = &mut *slot.chunk.write();
    let mut busy = false;
    for y in bits(rows) {
        let row = &own.cells.planes.0[y];
        let loose = Lanes::load(simd, &row[ID]).within(tables.first_liquid, tables.first_solid);
        if loose | !Lanes::load(simd, &row[STATE]).under(MOVED) != 0 {
            busy = true;
            break;
        }
    }
    if !busy {
        return false;
    }

    let reach = usize::from(tick.max_fall);
    let mut below =
        slot.around[BELOW].filter(|_| rows >> (64 - reach) != 0).map(|below| grid[below].chunk.write());
    let mut air = [0u64; 128];
    if let Some(below) = &below {
        for y in 0..reach {
            air[64 + y] = Lanes::load(simd, &below.cells.planes.0[y][ID]).is(tables.air);
        }
    }
    for (lanes, row) in air.iter_mut().zip(&own.cells.planes.0).take(rows.ilog2() as usize + reach + 1) {
        *lanes = Lanes::load(simd, &row[ID]).is(tables.air);
    }
    let has_liquid = (own.cells.present & tables.sets.liquids).any();
    // Without this test, every sleeping chunk under an awake one would be copied on write.
    below.take_if(|below| {
        air[64] == 0 && !(own.cells.present & below.cells.present & tables.sets.liquids).any()
    });
    let (below_planes, below_heat) = below
        .as_mut()
        .map(|below| &mut below.cells)
        .map(|cells| (Arc::make_mut(&mut cells.planes), &mut cells.heat))
        .unzip();
    let mut shaft = Shaft { own: Arc::make_mut(&mut own.cells.planes), below: below_planes };
    let mut heat = own
        .cells
        .heat
        .as_mut()
        .map(|heat| Shaft { own: Arc::make_mut(heat), below: below_heat.map(Cells::heat_mut) });

    let dice = tick.dice(Purpose::Fall);
    let origin = slot.pos.origin();
    let mut changed = [0u64; 128];
    // The lanes of the row below that something left in this tick.
    let mut vacated = 0;
    while rows != 0 {
        let y = rows.ilog2() as usize & 63;
        rows ^= 1 << y;
        let left_below = std::mem::take(&mut vacated);
        let row = shaft.row(y);
        let (mut ids, mut fill) = (Lanes::load(simd, &row[ID]), Lanes::load(simd, &row[FILL]));
        let mut state = Lanes::load(simd, &row[STATE]).masked(!MOVED);
        let mut loose = ids.within(tables.first_liquid, tables.first_solid);
        let mut gone = 0;
        let mut lowered = 0;

        if has_liquid && (y < 63 || shaft.below.is_some()) {
            let under = shaft.row(y + 1);
            let under_fill = Lanes::load(simd, &under[FILL]);
            let same = ids.equals(Lanes::load(simd, &under[ID]));
            lowered = loose & ids.under(tables.first_powder) & same & under_fill.under(FULL);
            if lowered != 0 {
                let drained = fill.least(fill.all(FULL).minus(under_fill)).only(lowered);
                under_fill.plus(drained).store(&mut under[FILL]);
                fill = fill.minus(drained);
                gone = lowered & fill.is(0);
                loose &= !gone;
                changed[y + 1] |= lowered;
            }
        }

        let falling = loose & air[y + 1];
        let landed = loose & !falling & !state.under(STEP);
        if falling != 0 {
            let air_above = if y > 0 { air[y - 1] } else { 0 };
            let gripped = beside_a_wall_of(loose & !falling) & !air_above;
            // Lone cells speed up by chance, so that a stream does not fall in stripes.
            let lagging = air_above & !left_below & dice.roll(CellPos::new(origin.x, origin.y + y as i32));
            let speed = state.masked(MOTION);
            let faster = speed
                .plus(speed.all(STEP))
                .put(lagging, speed)
                .most(speed.all(2 * STEP))
                .least(speed.all(MOTION));
            let arrives = faster.put(gripped, speed.all(STEP)).either(state.masked(SHADE)).with_bits(MOVED);
            let speed = speed.only(!gripped);
            let mut moving = falling;
            for (fallen, &needed) in (1..=reach).zip(&needs[1..]) {
                let to = y + fallen;
                let stops = moving & !(air[(to + 1) & 127] & !speed.under(needed));
                if stops != 0 {
                    let target = shaft.row(to);
                    for (line, lanes) in target.iter_mut().zip([ids, fill, arrives]) {
                        Lanes::load(simd, line).put(stops, lanes).store(line);
                    }
                    if let Some(heat) = &mut heat {
                        for plane in 0..2 {
                            let carried = Lanes::load(simd, &heat.row(y)[plane]);
                            let line = &mut heat.row(to)[plane];
                            Lanes::load(simd, line).put(stops, carried).store(line);
                        }
                    }
                    air[to & 127] &= !stops;
                    changed[to & 127] |= stops;
                    moving &= !stops;
                    if moving == 0 {
                        break;
                    }
                }
            }
            gone |= falling;
        }

        state = state.put(landed, state.masked(SHADE));
        if gone | lowered != 0 {
            ids = ids.put(gone, ids.all(tables.air));
            (fill, state) = (fill.only(!gone), state.only(!gone));
            ids.store(&mut shaft.row(y)[ID]);
            fill.store(&mut shaft.row(y)[FILL]);
            if let Some(heat) = &mut heat {
                for line in heat.row(y) {
                    Lanes::load(simd, line).only(!gone).store(line);
                }
            }
            air[y] |= gone;
            vacated = gone;
            rows |= (1 << y) >> 1;
        }
        state.store(&mut shaft.row(y)[STATE]);
        changed[y] |= gone | lowered | landed;
    }

    let mut changes = Changes::default();
    for (y, &lanes) in changed[..64 + reach].iter().enumerate().filter(|(_, lanes)| **lanes != 0) {
        changes.add(y as i32, lanes);
    }
    own.version += u64::from(changes.any());
    if let Some(below) = &mut below
        && changed[64..64 + reach].iter().any(|&lanes| lanes != 0)
    {
        below.version += 1;
        let cells = &mut below.cells;
        cells.present =
            cells.present | occurring(simd, &cells.planes.0[..reach], own.cells.present - cells.present);
    }
    if changes.any() {
        own.cells.present.insert(tables.air);
        if own.version.is_multiple_of(16) {
            own.cells.present = occurring(simd, &own.cells.planes.0, own.cells.present);
        }
    }
    grid.wake_around_shared(id, &changes, woken);
    changed[0] != 0
}

/// The lanes within eight of a run of at least four `resting` cells. Matter there only creeps, so that
/// a hole under a heap makes a funnel and not a shaft.
#[inline(always)]
fn beside_a_wall_of(resting: u64) -> u64 {
    let pairs = resting & resting >> 1;
    let mut near = (pairs & pairs >> 2) << 1;
    for step in [1, 2, 4, 3] {
        near |= near << step | near >> step;
    }
    near
}
