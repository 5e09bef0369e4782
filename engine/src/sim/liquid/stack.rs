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
    sim::tuning::{BUBBLE, DEEPEST_COVER, LARGE_BUBBLE, PLUNGE_DEPTH, RUN_OUT},
};

/// How much of a hanging run is searched for the neck that holds it.
const NECK_SEARCH: i32 = 64;

/// One liquid in a stack. It is empty, with `top` at `bottom`, where the liquid may be about to arrive.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub id: Id,
    pub bottom: i32,
    pub top: i32,
    /// The cells that count as its depth, but hang higher up.
    pub hanging: u16,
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
    /// The cells of air that the layers can rise into. What is in the way is lifted.
    pub air: i32,
    pub layers: SmallVec<[Layer; 2]>,
    /// Liquid that is no part of it may hang over it from this height up.
    pub overhang: i32,
    /// Where its liquid ends, with any that hangs.
    pub crest: i32,
    /// What hangs beside it under this height is broken water.
    pub brim: i32,
    /// Where the powder that floats on it ends.
    pub deck: i32,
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
    #[inline(always)]
    pub fn new(x: i32, floor: i32, neck: Option<i32>) -> Self {
        Self {
            x,
            floor,
            ceiling: floor,
            air: 0,
            overhang: i32::MAX,
            crest: floor,
            brim: floor,
            deck: floor,
            layers: SmallVec::new(),
            neck,
            warm: false,
            blow: 0,
        }
    }

    pub fn top(&self) -> i32 {
        self.layers.last().map_or(self.floor, |layer| layer.top)
    }

    /// Where the highest cell of one of its layers may be.
    pub fn crest_of(&self, layer: &Layer) -> i32 {
        if layer.hanging > 0 { self.crest } else { layer.top }
    }

    /// The same, with a raft on it, through which liquid from beside it can run down.
    pub fn deck_of(&self, layer: &Layer) -> i32 {
        self.crest_of(layer).max(if layer.top == self.top() { self.deck } else { layer.top })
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
        self.layers.push(Layer { id: run.id, bottom, top: run.top, hanging: 0, reach: RUN_OUT, source });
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
            Some(last) if last.id >= tables[run.id].floats_on => {
                self.deck = run.top;
                Place::Afloat
            }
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
    fn is_roofed_by(&self, run: Run, mut above: Cursor, columns: &mut Columns) -> bool {
        let tables = columns.tick.tables;
        let Some(liquid) =
            self.bearer(run, tables).filter(|_| tables[run.id].floats_on > tables.first_liquid)
        else {
            return false;
        };
        // Grains that are still on their way up are no raft.
        let mut runs = std::iter::repeat_with(|| columns.rise(&mut above));
        let over = runs.find(|it| !tables.is_powder(it.id));
        !over.is_some_and(|over| over.id == liquid && self.reaches(over))
    }

    /// Whether a run of liquid is part of it, with the powder under that. Drops in a raft would make all of the raft count
    /// as depth, and so drive a flow that lifts more drops.
    fn reaches(&self, run: Run) -> bool {
        run.bottom - self.top() <= BUBBLE.max(run.top - run.bottom)
    }

    /// What `run` is the start of, if it is heavier than the liquid and has just fallen onto it or is about to.
    #[inline]
    fn impact(&self, run: Run, mut above: Cursor, columns: &mut Columns) -> Option<Impact> {
        let (liquid, tick) = (self.layers.last().filter(|last| last.id < run.id)?.id, columns.tick);
        let near =
            run.bottom - self.top() <= i32::from(tick.max_fall) && self.top() - self.floor >= PLUNGE_DEPTH;
        if !near || liquid >= tick.tables[run.id].floats_on {
            return None;
        }
        // What has the liquid over it too is in it already.
        let mut over = std::iter::repeat_with(|| columns.rise(&mut above).id);
        if over.find(|&id| id <= liquid || id == WALL).is_some_and(|id| tick.tables.is_liquid(id)) {
            return None;
        }
        Impact::find(cell(self.x, run.bottom), cell(self.x, self.top() - 1), liquid, tick, columns.grid)
    }
}

/// Whether `run` is a pocket of gas under much more liquid. If it ended the stack, the column would seem empty,
/// and all around would rush in.
#[inline(always)]
fn is_bubble(run: Run, x: i32, mut above: Cursor, columns: &mut Columns) -> bool {
    let (tables, thickness) = (columns.tick.tables, run.top - run.bottom);
    if !tables.is_open(run.id) || run.id == tables.air || thickness > LARGE_BUBBLE {
        return false;
    }
    let over = columns.rise(&mut above);
    tables.is_liquid(over.id)
        && over.top - over.bottom > thickness + BUBBLE
        && !columns.grid.glance(cell(x, over.bottom)).is_falling()
}

/// Whether `run` is a small gap in a heap. Liquid that ran in there would lift all the powder over it.
#[inline(always)]
fn is_pore(run: Run, mut above: Cursor, columns: &mut Columns) -> bool {
    let tables = columns.tick.tables;
    tables.is_open(run.id) && run.top - run.bottom <= BUBBLE && tables.is_powder(columns.rise(&mut above).id)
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
    let mut stack = stacks.push_mut(Stack::new(x, cursor.height, None));
    let (mut filling, mut struck, mut under) = (true, false, WALL);
    loop {
        let run = columns.rise(&mut cursor);
        if run.id == WALL {
            stack.ceiling = run.bottom;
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
        if filling && (is_bubble(run, x, cursor, columns) || !stack.is_wet() && is_pore(run, cursor, columns))
        {
            if !stack.is_wet() {
                stack.floor = run.top;
            } else if let Some(last) = stack.layers.last_mut() {
                last.top = run.top;
            }
            continue;
        }
        if !filling && run.id >= tables.first_powder {
            stack.overhang = stack.overhang.min(run.bottom);
        }
        filling &= !tables.is_liquid(run.id) || stack.reaches(run);
        if filling && stack.is_roofed_by(run, cursor, columns) {
            sightings.loads.push(Load { x, run, place: Place::Afloat, waterline: stack.top() });
            stack.ceiling = run.bottom;
            stack = stacks.push_mut(Stack::new(x, run.top, None));
        } else if filling {
            filling = stack.take(run, tables, sightings);
            stack.warm |= cursor.warm;
        }
        if run.id == tables.air && (stack.air > 0 || run.bottom - stack.top() < DEEPEST_COVER) {
            stack.air += run.top - run.bottom;
        } else if !filling && tables.is_liquid(run.id) {
            stack.overhang = stack.overhang.min(run.bottom);
            let mut rows = run.bottom..run.top.min(run.bottom + NECK_SEARCH);
            if let Some(row) = rows.find(|&row| columns.neck(x, row).is_some()) {
                stack.ceiling = row;
                stack = stacks.push_mut(Stack::new(x, row, Some(1)));
                stack.add_liquid(Run { bottom: row, ..run });
                stack.warm = cursor.warm;
                filling = true;
            }
        }
    }
}
