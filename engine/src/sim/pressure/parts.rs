//! What labelling finds in one chunk.

use std::ops::Range;

use super::faces::Face;
use crate::materials::tables::Id;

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
pub(super) struct Run {
    pub y: u8,
    pub lanes: u64,
    pub part: u16,
}

#[derive(Default)]
pub(super) struct Labels {
    pub parts: Vec<Part>,
    pub faces: Vec<Face>,
    /// In order of row, within each material.
    pub runs: Vec<Run>,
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
