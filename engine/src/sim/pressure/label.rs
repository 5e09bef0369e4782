//! Finds the connected parts of resting liquid and lasting gas in one chunk, and their exposed faces.
//!
//! The result depends only on the chunk and the ring of cells around it, so it is kept until those change.

use super::{
    expose::{expose, resting},
    faces::Exposure,
    parts::{Labels, Levels, Part, Run},
};
use crate::{
    base::{
        bits::{bits, span},
        lanes::Lanes,
        simd::Simd,
    },
    grid::{
        cells::Cells,
        neighbourhood::{At, Neighbourhood},
        planes::{ID, STATE},
        state::State,
    },
    materials::tables::{Id, Tables},
};

/// Whether a chunk has anything to label. Froth has not: that is liquid in many small pieces, much of it on
/// the move. Pieces at rest among other fluids cost the most to label, and count the most. It is labelled once it calms.
#[inline(always)]
pub(super) fn carries_pressure<S: Simd>(simd: S, cells: &Cells, tables: &Tables) -> bool {
    if !(cells.present & tables.sets.levelling).any() {
        return false;
    }
    // Counted in every fourth row.
    let (mut amount, mut specks, mut pieces, mut drops, mut moving) = (0, 0, 0, 0, 0);
    for row in cells.planes.0.iter().step_by(4) {
        let (ids, state) = (Lanes::load(simd, &row[ID]), State(Lanes::load(simd, &row[STATE])));
        let liquid = ids.within(tables.first_liquid, tables.first_powder);
        let ends = liquid & !ids.equals(ids.partners());
        amount += (liquid & !state.is_falling()).bits().count_ones();
        specks += (ends & !state.is_falling()).bits().count_ones();
        pieces += (ends & ids.partners().at_least(tables.first_liquid)).bits().count_ones();
        drops += (ends & !state.is_falling() & ids.partners().under(tables.first_powder)).bits().count_ones();
        moving += state.has_moved().bits().count_ones();
        if moving >= 32 && pieces + 3 * drops >= 96 {
            return false;
        }
    }
    // One thin pipe gives at most 16 specks.
    moving < 32 || specks <= 16 || amount > 2 * specks
}

/// Scratch space for labelling.
pub(super) struct Labeller<'a> {
    pub parents: &'a mut Vec<u16>,
}

impl Labeller<'_> {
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
            drop_specks(simd, hood, tables, &mut rows);
            let first = labels.runs.len();
            self.connect(&rows, id, labels);
            let mut runs = first..first;
            for (y, &lanes) in rows.iter().enumerate().filter(|(_, lanes)| **lanes != 0) {
                runs = runs.end..runs.end + (lanes & !(lanes << 1)).count_ones() as usize;
                let inside =
                    |x| hood.id(At::new(x, y as i32)) == id && hood.get(At::new(x, y as i32)).state.is_idle();
                let buried = (1..63).contains(&y)
                    && lanes & rows[y - 1] & rows[y + 1] == u64::MAX
                    && inside(-1)
                    && inside(64);
                if !buried {
                    expose(simd, hood, tables, labels, id, y, runs.clone());
                }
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

/// Leaves out single cells, which have no level to find, unless they lie on another liquid.
#[inline(always)]
fn drop_specks<S: Simd>(simd: S, hood: &Neighbourhood, tables: &Tables, rows: &mut [u64; 64]) {
    for y in 1..63 {
        let specks = rows[y] & !(rows[y] << 1 | rows[y] >> 1 | rows[y - 1] | rows[y + 1] | 1 | 1 << 63);
        if specks != 0 {
            let under = hood.row(simd, ID, At::new(0, y as i32 + 1));
            rows[y] ^= specks & !under.within(tables.first_liquid, tables.first_powder).bits();
        }
    }
}
