//! Reads one column between two walls as stacks of liquid.
//!
//! Only what is at rest ends a stack: sinking grains, bubbles and specks of other liquid count as depth.

use smallvec::SmallVec;

use super::{
    plunge::{self, Impact},
    survey::{Columns, Cursor, Run, cell},
};
use crate::{
    base::geometry::CellPos,
    materials::tables::{Id, Tables, WALL},
    sim::tuning::{
        BUBBLE, DEEPEST_COVER, LARGE_BUBBLE, PLUNGE_DEPTH, RUN_OUT, SHEDDING_HEIGHT, THICKEST_SHEET,
    },
};

/// How much of a hanging run is searched for the neck that holds it.
const NECK_SEARCH: i32 = 64;

/// One liquid in a stack. It is empty, with `top` at `bottom`, where the liquid may be about to arrive.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub id: Id,
    pub bottom: i32,
    pub top: i32,
    /// How many more dry columns the liquid may cross from here in this tick.
    pub reach: u8,
    /// The top cell of the liquid, or of that which may arrive.
    pub source: CellPos,
}

/// Layers on a floor, the heaviest first, and the room above them.
#[derive(Clone)]
pub(super) struct Stack {
    pub x: i32,
    pub floor: i32,
    pub ceiling: i32,
    /// The cells of air that the layers can rise into. What is in the way is lifted, unless it is more
    /// liquid than a drop or a sheet.
    pub air: i32,
    pub layers: SmallVec<[Layer; 2]>,
    /// If the floor is open, the length of the neck in it, through which the liquid can leave.
    pub neck: Option<i32>,
    /// Some cell may have a temperature of its own.
    pub warm: bool,
    /// The momentum of what falls into it in this tick, in cells times cells a tick.
    pub blow: i32,
}

/// Powder that a current can move.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub x: i32,
    pub run: Run,
    pub place: Place,
    /// The top of the liquid under it.
    pub waterline: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Bed,
    Suspended,
    Afloat,
}

/// What is seen on the way, besides stacks.
#[derive(Default)]
pub(super) struct Sightings {
    pub loads: Vec<Load>,
    pub impacts: Vec<Impact>,
}

impl Stack {
    fn new(x: i32, floor: i32, neck: Option<i32>) -> Self {
        Self { x, floor, ceiling: floor, air: 0, layers: SmallVec::new(), neck, warm: false, blow: 0 }
    }

    pub fn top(&self) -> i32 {
        self.layers.last().map_or(self.floor, |layer| layer.top)
    }

    pub fn is_wet(&self) -> bool {
        self.top() > self.floor
    }

    /// Of two liquids in the wrong order, the lesser counts as a speck in the other.
    fn add_liquid(&mut self, run: Run) {
        let mut bottom = self.top();
        let source = cell(self.x, run.top - 1);
        while let Some(last) = self.layers.last_mut().filter(|last| last.id <= run.id) {
            if last.id == run.id {
                (last.top, last.source) = (run.top, source);
                return;
            }
            if last.top - last.bottom > run.top - last.top {
                last.top = run.top;
                return;
            }
            bottom = last.bottom;
            self.layers.pop();
        }
        self.layers.push(Layer { id: run.id, bottom, top: run.top, reach: RUN_OUT, source });
    }

    /// Takes the next run up. Returns `false`, and leaves it out, if the liquid ends under it.
    fn take(&mut self, run: Run, tables: &Tables, sightings: &mut Sightings) -> bool {
        if tables.is_open(run.id) {
            return run.id != tables.air && self.is_wet() && run.top - run.bottom <= BUBBLE;
        }
        if tables.is_liquid(run.id) {
            self.add_liquid(run);
            return true;
        }
        let place = match self.layers.last_mut() {
            None => {
                self.floor = run.top;
                return true;
            }
            Some(last) if last.id >= tables[run.id].floats_on => Place::Afloat,
            Some(last) => {
                last.top = run.top;
                Place::Suspended
            }
        };
        sightings.loads.push(Load { x: self.x, run, place, waterline: self.top() });
        true
    }

    /// The top liquid, if `run` floats on it.
    fn bearer(&self, run: Run, tables: &Tables) -> Option<Id> {
        self.layers.last().map(|last| last.id).filter(|&id| id >= tables[run.id].floats_on)
    }

    /// Whether `run` floats here but would sink in a lighter liquid. Such a raft is a floor to that liquid, and
    /// so a roof to this one. What floats on them all rides up and down.
    fn is_roofed_by(&self, run: Run, tables: &Tables) -> bool {
        tables[run.id].floats_on > tables.first_liquid && self.bearer(run, tables).is_some()
    }

    /// What `run` is the start of, if it is heavier than the liquid and has just fallen onto it or is about to.
    #[inline]
    fn impact(&self, run: Run, mut above: Cursor, columns: &mut Columns) -> Option<Impact> {
        let (liquid, tick) = (self.layers.last().filter(|last| last.id < run.id)?.id, columns.tick);
        let near =
            run.bottom - self.top() <= i32::from(tick.max_fall) && self.top() - self.floor >= PLUNGE_DEPTH;
        if !near || liquid >= tick.tables[run.id].floats_on || columns.rise(&mut above).id == liquid {
            return None;
        }
        Impact::find(cell(self.x, run.bottom), cell(self.x, self.top() - 1), liquid, tick, columns.grid)
    }
}

/// Whether `run` is a pocket of air or gas under much more liquid. If it ended the stack, the column would seem empty,
/// and all around would rush in.
#[inline(always)]
fn is_bubble(run: Run, x: i32, mut above: Cursor, columns: &mut Columns) -> bool {
    let (tables, thickness) = (columns.tick.tables, run.top - run.bottom);
    if !tables.is_open(run.id) || thickness > if run.id == tables.air { BUBBLE } else { LARGE_BUBBLE } {
        return false;
    }
    let over = columns.rise(&mut above);
    tables.is_liquid(over.id)
        && over.top - over.bottom > thickness + BUBBLE
        && !columns.grid.glance(cell(x, over.bottom)).is_falling()
}

/// Whether hanging liquid has been shed by a wall of its own kind, and has open air on its other side. As a roof it
/// would dam that wall, which would go on shedding it.
fn is_sheet(run: Run, x: i32, columns: &mut Columns) -> bool {
    let (tables, height) = (columns.tick.tables, run.bottom.midpoint(run.top));
    let mut at = |x: i32, up: i32| columns.grid.glance(cell(x, height + up));
    let [left, right] = [-1, 1].map(|side| {
        let mut row = (1..=THICKEST_SHEET).map(|out| (x + side * out, at(x + side * out, 0)));
        row.find(|it| !tables.is_loose(it.1.id) || it.1.state.is_still()).map(|it| (it.0, it.1.id))
    });
    let (Some(left), Some(right)) = (left, right) else { return false };
    [(left, right, 1), (right, left, -1)].into_iter().any(|((_, wall), open, side)| {
        let mut beyond = (0..THICKEST_SHEET).map(|out| open.0 + side * out);
        wall == run.id
            && at(x - side, run.top - height + SHEDDING_HEIGHT).id == run.id
            && tables.is_open(open.1)
            && beyond.all(|x| tables.is_open(at(x, 0).id) || at(x, 0).is_falling())
    })
}

/// Adds the stacks from `cursor` up to the next wall, and returns that wall. The first stack is the
/// one on the floor, which may be dry. Any others lie on rafts or hang in necks.
pub(super) fn read(
    x: i32,
    mut cursor: Cursor,
    columns: &mut Columns,
    stacks: &mut Vec<Stack>,
    sightings: &mut Sightings,
) -> Run {
    let tables = columns.tick.tables;
    let mut stack = Stack::new(x, cursor.height, None);
    let (mut filling, mut struck, mut capped, mut under) = (true, false, false, WALL);
    let mut rafted = false;
    loop {
        let run = columns.rise(&mut cursor);
        if run.id == WALL {
            stack.ceiling = run.bottom;
            stacks.push(stack);
            return run;
        }
        let is_free = std::mem::replace(&mut under, run.id) < tables.first_powder;
        if !struck
            && is_free
            && let Some(impact) = stack.impact(run, cursor, columns)
        {
            stack.blow += impact.momentum();
            sightings.impacts.push(impact);
            struck = true;
            filling = false;
            continue;
        }
        if filling
            && run.id >= tables.first_powder
            && let Some(liquid) = stack.bearer(run, tables)
        {
            stack.blow +=
                plunge::thud(cell(x, run.top - 1), run.top - run.bottom, liquid, columns.tick, columns.grid);
        }
        if filling && is_bubble(run, x, cursor, columns) {
            if !stack.is_wet() {
                stack.floor = run.top;
            } else if let Some(last) = stack.layers.last_mut() {
                last.top = run.top;
            }
            continue;
        }
        // Drops in a raft would make all of it count as depth, and so drive a flow that lifts more drops.
        filling &= !(tables.is_liquid(run.id) && run.bottom - stack.top() > BUBBLE.max(run.top - run.bottom));
        // Liquid over a raft flows with that, or a pocket in it, as its floor. As a mere roof it would dam a flood.
        rafted |= run.id >= tables.first_powder && tables[run.id].floats_on <= tables.first_liquid;
        let is_borne =
            rafted && !filling && !capped && stack.is_wet() && (!is_free || stack.air <= LARGE_BUBBLE);
        if is_borne && tables.is_liquid(run.id) && run.top - run.bottom > BUBBLE {
            stack.ceiling = run.bottom;
            stacks.push(std::mem::replace(&mut stack, Stack::new(x, run.bottom, None)));
            filling = true;
        }
        if filling && stack.is_roofed_by(run, tables) {
            sightings.loads.push(Load { x, run, place: Place::Afloat, waterline: stack.top() });
            stack.ceiling = run.bottom;
            stacks.push(std::mem::replace(&mut stack, Stack::new(x, run.top, None)));
        } else if filling {
            filling = stack.take(run, tables, sightings);
            stack.warm |= cursor.warm;
        }
        if run.id == tables.air && !capped && (stack.air > 0 || run.bottom - stack.top() < DEEPEST_COVER) {
            stack.air += run.top - run.bottom;
        } else if !filling && tables.is_liquid(run.id) {
            capped = capped || run.top - run.bottom > BUBBLE && !is_sheet(run, x, columns);
            let mut rows = run.bottom..run.top.min(run.bottom + NECK_SEARCH);
            if let Some(row) = rows.find(|&row| columns.neck(x, row).is_some()) {
                stack.ceiling = row;
                stacks.push(std::mem::replace(&mut stack, Stack::new(x, row, Some(1))));
                stack.add_liquid(Run { bottom: row, ..run });
                stack.warm = cursor.warm;
                (filling, capped) = (true, false);
            }
        }
    }
}
