//! Finds the connected parts of resting liquid and lasting gas in one chunk, and their exposed faces.
//!
//! The result depends only on the chunk and the ring of cells around it, so it is kept until those change.

use std::ops::Range;

use fearless_simd::Simd;

use crate::{
    geometry::{CellPos, ChunkPos, bits, span},
    grid::cells::{Cells, FILL, FULL, ID, MOTION, MOVED, STATE, STEP},
    lanes::{Lanes, Mask},
    materials::tables::{Id, Tables},
    neighbourhood::{At, Neighbourhood},
};

/// The height of one cell, in units of fill. Levels count upwards.
pub(super) const CELL_HEIGHT: i32 = FULL as i32;

/// Pressure pushes liquid over dry ground only from this depth, so puddles do not thin out for ever.
const WETTING: i32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exposure {
    /// The top of a column, under air.
    Open,
    /// The top of a column, under a lighter fluid. For a rising gas it is the underside.
    Covered,
    /// The top of a column, under something that does not give way.
    Capped,
    /// The top of a column, under its own liquid on the move.
    Showered,
    /// Beside air, or its own liquid on the move, with something firm under that.
    Dry,
    /// The same, over a drop. It takes nothing, or walls of liquid would move out in terraces.
    Sheer,
    /// Beside a lighter fluid.
    Wet,
    /// On the solid lip of a drop: perhaps a hole in a wall.
    Lip,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    pub part: u16,
    pub x: u8,
    pub y: u8,
    pub exposure: Exposure,
    /// For a side face, -1 or 1.
    pub dx: i8,
    pub fill: u8,
    /// The most that it may give. No two faces count the same fill.
    pub stock: u8,
    /// What the face is exposed to.
    pub medium: Id,
}

impl Face {
    pub fn position(&self, chunk: ChunkPos) -> CellPos {
        chunk.origin().offset(self.x.into(), self.y.into())
    }

    /// Above the bottom of the chunk's top row.
    pub fn level(&self) -> i32 {
        let base = -i32::from(self.y) * CELL_HEIGHT;
        if self.dx == 0 { base + i32::from(self.fill) } else { base + WETTING }
    }

    /// A full cell under a roof gives only at the very top of its body. Lower down it is under pressure.
    pub fn is_sealed(&self) -> bool {
        self.exposure == Exposure::Capped && self.fill == FULL
    }

    pub fn can_take(&self) -> bool {
        match self.exposure {
            Exposure::Open | Exposure::Dry | Exposure::Lip => true,
            Exposure::Covered | Exposure::Capped | Exposure::Showered => self.fill < FULL,
            Exposure::Sheer | Exposure::Wet => false,
        }
    }
}

/// Enough about a set of faces to tell whether anything can flow, and around which level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Levels {
    pub sum: i64,
    pub count: i64,
    pub highest_source: i64,
    pub lowest_outlet: i64,
}

impl Levels {
    pub const NONE: Self =
        Self { sum: 0, count: 0, highest_source: i64::MIN / 2, lowest_outlet: i64::MAX / 2 };

    /// Adds `other`, whose levels count from `base`.
    pub fn add(&mut self, other: &Self, base: i64) {
        if other.count > 0 {
            self.sum += other.sum + other.count * base;
            self.count += other.count;
            self.highest_source = self.highest_source.max(other.highest_source + base);
            self.lowest_outlet = self.lowest_outlet.min(other.lowest_outlet + base);
        }
    }
}

/// One connected part of a body, inside one chunk.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub id: Id,
    /// Its cells on the chunk's top, left, right and bottom edges.
    pub edges: [u64; 4],
    pub top_row: u8,
    pub faces: Range<usize>,
    pub levels: Levels,
    pub sealed: Levels,
    /// It meets another fluid, so the bodies above and below it may have to move.
    pub layered: bool,
    pub has_lip: bool,
}

#[derive(Clone, Copy)]
struct Run {
    y: u8,
    lanes: u64,
    part: u16,
}

#[derive(Default)]
pub(super) struct Labels {
    pub parts: Vec<Part>,
    pub faces: Vec<Face>,
    /// In order of row, within each material.
    runs: Vec<Run>,
}

impl Labels {
    pub fn clear(&mut self) {
        self.parts.clear();
        self.faces.clear();
        self.runs.clear();
    }

    pub fn bytes(&self) -> usize {
        let Self { parts, faces, runs } = self;
        parts.capacity() * size_of::<Part>()
            + faces.capacity() * size_of::<Face>()
            + runs.capacity() * size_of::<Run>()
    }

    /// The part that holds a cell of material `id`.
    pub fn part_at(&self, id: Id, x: usize, y: usize) -> Option<usize> {
        let key = |run: &Run| (self.parts[usize::from(run.part)].id, usize::from(run.y));
        let row = &self.runs[self.runs.partition_point(|run| key(run) < (id, y))..];
        row.iter()
            .take_while(|run| key(run) == (id, y))
            .find(|run| run.lanes >> x & 1 == 1)
            .map(|run| run.part.into())
    }
}

/// Whether a chunk has anything to label. Froth has not: that is liquid in many small pieces, among matter
/// on the move. It is labelled once it calms.
#[inline(always)]
pub(super) fn carries_pressure<S: Simd>(simd: S, cells: &Cells, tables: &Tables) -> bool {
    // Counted in every fourth row.
    const PIECES: u32 = 32;
    const MOVING: u32 = 32;
    if !(cells.present & tables.sets.levelling).any() {
        return false;
    }
    let (mut pieces, mut moving) = (0, 0);
    for row in cells.planes.0.iter().step_by(4) {
        let (ids, state) = (Lanes::load(simd, &row[ID]), Lanes::load(simd, &row[STATE]));
        let liquid = ids.within(tables.first_liquid, tables.first_powder) & state.slow();
        pieces += (liquid & !ids.equals(ids.partners())).bits().count_ones();
        moving += state.at_least(MOVED).bits().count_ones();
        if pieces >= PIECES && moving >= MOVING {
            return false;
        }
    }
    true
}

/// Scratch space for labelling.
#[derive(Default)]
pub(crate) struct Labeller {
    parents: Vec<u16>,
}

impl Labeller {
    #[inline(always)]
    pub(super) fn label<S: Simd>(
        &mut self,
        simd: S,
        hood: &Neighbourhood,
        tables: &Tables,
        labels: &mut Labels,
    ) {
        for id in (hood.present & tables.sets.levelling).iter() {
            let mut rows = [0u64; 64];
            for (y, lanes) in rows.iter_mut().enumerate() {
                *lanes = resting(simd, hood, At::new(0, y as i32), id, tables).bits();
            }
            let first = labels.runs.len();
            self.connect(&rows, id, labels);
            let mut runs = first..first;
            for (y, &lanes) in rows.iter().enumerate().filter(|(_, lanes)| **lanes != 0) {
                runs = runs.end..runs.end + (lanes & !(lanes << 1)).count_ones() as usize;
                expose(simd, hood, tables, labels, id, y, runs.clone());
            }
        }
        // Tops come before sides, so that left and right are served alike.
        labels.faces.sort_unstable_by_key(|face| (face.part, face.y, face.x, face.dx.abs(), face.dx));
        let mut start = 0;
        for faces in labels.faces.chunk_by(|a, b| a.part == b.part) {
            let part = &mut labels.parts[usize::from(faces[0].part)];
            part.faces = start..start + faces.len();
            start += faces.len();
            for face in faces.iter().filter(|face| face.exposure != Exposure::Wet) {
                let (level, levels) =
                    (face.level().into(), if face.is_sealed() { &mut part.sealed } else { &mut part.levels });
                let highest_source = if face.dx == 0 { level } else { Levels::NONE.highest_source };
                let lowest_outlet = if face.can_take() { level } else { Levels::NONE.lowest_outlet };
                levels.add(&Levels { sum: level, count: 1, highest_source, lowest_outlet }, 0);
                part.has_lip |= face.exposure == Exposure::Lip;
            }
        }
    }

    /// Splits the rows into runs, joins those that touch, and makes a part of each group.
    fn connect(&mut self, rows: &[u64; 64], id: Id, labels: &mut Labels) {
        let first = labels.runs.len();
        self.parents.clear();
        let mut above = 0..0;
        for (y, &lanes) in rows.iter().enumerate() {
            let start = self.parents.len();
            for (from, to) in bits(lanes & !(lanes << 1)).zip(bits(lanes & !(lanes >> 1))) {
                let (run, lanes) = (self.parents.len(), span(from, to));
                self.parents.push(run as u16);
                for other in above.clone() {
                    if labels.runs[first + other].lanes & lanes != 0 {
                        let (a, b) = (self.root(other), self.root(run));
                        self.parents[a.max(b)] = a.min(b) as u16;
                    }
                }
                labels.runs.push(Run { y: y as u8, lanes, part: 0 });
            }
            above = start..self.parents.len();
        }
        for index in 0..self.parents.len() {
            let (root, Run { y, lanes, .. }) = (self.root(index), labels.runs[first + index]);
            let number =
                if root == index { labels.parts.len() as u16 } else { labels.runs[first + root].part };
            if root == index {
                let (levels, sealed) = (Levels::NONE, Levels::NONE);
                labels.parts.push(Part {
                    id,
                    edges: [0; 4],
                    top_row: y,
                    faces: 0..0,
                    levels,
                    sealed,
                    layered: false,
                    has_lip: false,
                });
            }
            labels.runs[first + index].part = number;
            let edges = &mut labels.parts[usize::from(number)].edges;
            edges[0] |= if y == 0 { lanes } else { 0 };
            edges[1] |= (lanes & 1) << y;
            edges[2] |= (lanes >> 63) << y;
            edges[3] |= if y == 63 { lanes } else { 0 };
        }
    }

    fn root(&mut self, mut run: usize) -> usize {
        while usize::from(self.parents[run]) != run {
            self.parents[run] = self.parents[usize::from(self.parents[run])];
            run = self.parents[run].into();
        }
        run
    }
}

#[inline(always)]
fn resting<S: Simd>(simd: S, hood: &Neighbourhood, at: At, id: Id, tables: &Tables) -> Mask<S> {
    let state = hood.row(simd, STATE, at);
    hood.row(simd, ID, at).is(id)
        & if tables.is_liquid(id) { state.settled() } else { state.masked(MOTION).is(0) }
}

/// The lanes at `at` holding a fluid that a body of `id` can change places with.
#[inline(always)]
fn media<S: Simd>(simd: S, hood: &Neighbourhood, tables: &Tables, at: At, id: Id) -> Mask<S> {
    let ids = hood.row(simd, ID, at);
    if id < tables.air { ids.within(id + 1, tables.first_liquid) } else { ids.under(id) }
}

/// The lanes at `at` holding air, or liquid `id` on the move.
#[inline(always)]
fn giving_way<S: Simd>(simd: S, hood: &Neighbourhood, tables: &Tables, at: At, id: Id) -> Mask<S> {
    let ids = hood.row(simd, ID, at);
    ids.is(tables.air) | ids.is(id) & !hood.row(simd, STATE, at).settled()
}

/// Records the faces of the runs in one row.
#[inline(always)]
fn expose<S: Simd>(
    simd: S,
    hood: &Neighbourhood,
    tables: &Tables,
    labels: &mut Labels,
    id: Id,
    y: usize,
    runs: Range<usize>,
) {
    let at = At::new(0, y as i32);
    let liquid = tables.is_liquid(id);
    let up = if id < tables.air { 1 } else { -1 };
    let covered = media(simd, hood, tables, at.offset(0, up), id);
    let tops = if liquid { !resting(simd, hood, at.offset(0, -1), id, tables) } else { covered };
    let showered = hood.row(simd, ID, at.offset(0, -1)).is(id).bits();
    // Such a cell is neither the top of its column nor just under it, so its fill is its own to give.
    let buried = (!tops & resting(simd, hood, at.offset(0, -2), id, tables)).bits();
    let partial = hood.row(simd, FILL, at).under(FULL);
    let under = hood.row(simd, ID, at.offset(0, 1));
    let on_liquid = under.within(tables.first_liquid, tables.first_powder) & !under.is(id);
    let on_solid = !under.under(tables.first_solid);
    let (mut sides, mut lips, mut drops) = ([0; 2], [0; 2], [0; 2]);
    for (index, dx) in [-1, 1].into_iter().enumerate() {
        let beside = at.offset(dx, 0);
        let mut side = media(simd, hood, tables, beside, id);
        if liquid {
            let drop = giving_way(simd, hood, tables, beside.offset(0, 1), id);
            side = side | giving_way(simd, hood, tables, beside, id);
            drops[index] = drop.bits();
            if on_solid.any() {
                // What has just come over the lip may not have begun to fall.
                let mut clear = on_solid;
                for down in 0..3 {
                    let ids = hood.row(simd, ID, beside.offset(0, down));
                    clear = clear & (ids.is(id) | ids.is(tables.air));
                }
                let lip = on_solid
                    & (drop & side | clear & giving_way(simd, hood, tables, beside.offset(0, 3), id));
                (side, lips[index]) = (side | lip, lip.bits());
            }
        }
        sides[index] = side.bits();
    }
    let (covered, tops, partial, on_liquid) = (covered.bits(), tops.bits(), partial.bits(), on_liquid.bits());
    for index in runs {
        let Run { lanes, part: number, .. } = labels.runs[index];
        let part = &mut labels.parts[usize::from(number)];
        part.layered |= lanes & on_liquid != 0;
        let roofed = if usize::from(part.top_row) == y { u64::MAX } else { partial };
        for (dx, lanes, lips, drops) in [
            (0, lanes & tops & (covered | roofed | showered), 0, 0),
            (-1, lanes & sides[0], lips[0], drops[0]),
            (1, lanes & sides[1], lips[1], drops[1]),
        ] {
            for x in bits(lanes) {
                let at = at.offset(x as i32, 0);
                let (medium, below) =
                    (hood.id(at.offset(dx, if dx == 0 { up } else { 0 })), hood.get(at.offset(0, 1)));
                let exposure = match (dx, liquid && (medium == tables.air || dx != 0 && medium == id)) {
                    (0, true) => Exposure::Open,
                    (0, false) if covered >> x & 1 == 1 => Exposure::Covered,
                    (0, false) if medium == id => Exposure::Showered,
                    (0, false) => Exposure::Capped,
                    (_, true) if lips >> x & 1 == 1 => Exposure::Lip,
                    (_, true) if drops >> x & 1 == 1 => Exposure::Sheer,
                    (_, true) => Exposure::Dry,
                    (_, false) => Exposure::Wet,
                };
                part.layered |= exposure == Exposure::Covered;
                let fill = hood.get(at).fill;
                let gives_sideways = matches!(exposure, Exposure::Dry | Exposure::Sheer)
                    && (buried & if dx < 0 { !0 } else { !sides[0] }) >> x & 1 == 1;
                let stock = match dx {
                    0 if below.id == id && [0, MOVED | STEP].contains(&(below.state & (MOVED | MOTION))) => {
                        fill.saturating_add(below.fill)
                    }
                    _ if dx == 0 || gives_sideways => fill,
                    _ => 0,
                };
                let (x, y, dx) = (x as u8, y as u8, dx as i8);
                labels.faces.push(Face { part: number, x, y, exposure, dx, fill, stock, medium });
            }
        }
    }
}
