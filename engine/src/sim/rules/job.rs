//! One chunk's turn in the checkerboard: what a rule reads, writes and reports.

use super::quirks::Quirks;
use crate::{
    base::{chance::Purpose, geometry::CellPos, lanes::Mask, simd::Simd},
    grid::{
        Entry,
        neighbourhood::{At, Neighbourhood},
        planes::{HEAT, ID},
    },
    materials::tables::{Heat, IdSet, Tables},
    sim::{
        event::{Blaze, Event},
        particle::Particle,
        tick::Tick,
    },
};

/// A cell that is to run down a slope, which only particles can see the whole of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Runoff {
    /// It has come down on a heap, near open air.
    Hit(CellPos),
    /// It is on the face of a cliff, with liquid on this side.
    Shed(CellPos, i32),
}

/// What a worker notes in private. It is sorted by position before it takes effect.
#[derive(Default)]
pub(crate) struct Records {
    pub woken: Vec<Entry>,
    pub launched: Vec<Particle>,
    /// The first cell of a row, and the lanes of it that detonate.
    pub detonations: Vec<(CellPos, u64)>,
    pub events: Vec<Event>,
    pub blazes: Vec<Blaze>,
    pub terraces: Vec<CellPos>,
    pub runoff: Vec<Runoff>,
}

/// The rules' view of one chunk's turn.
pub(super) struct Job<'a> {
    pub tick: Tick<'a>,
    pub tables: &'a Tables,
    pub hood: &'a mut Neighbourhood,
    pub quirks: &'a Quirks,
    pub records: &'a mut Records,
    /// The held cells of the chunk, and of the one on its right.
    pub held: [Option<&'a [u64; 64]>; 2],
    pub rows: u64,
    /// Those of `rows` in which free fall left loose matter at rest.
    pub resting: u64,
}

impl Job<'_> {
    #[inline(always)]
    pub fn has(&self, set: IdSet) -> bool {
        (self.hood.present & set).any()
    }

    /// One roll for the whole job.
    #[inline(always)]
    pub fn roll(&self, purpose: Purpose) -> u64 {
        self.tick.dice(purpose).roll(self.hood.origin)
    }

    /// The position that stands for row `y` when rolling dice for its lanes.
    #[inline(always)]
    pub fn row_pos(&self, y: i32) -> CellPos {
        CellPos::new(self.hood.origin.x, self.hood.origin.y + y)
    }

    /// The lanes of row `y` that hold one of `set`.
    #[inline(always)]
    pub fn holding<S: Simd>(&self, simd: S, y: i32, set: IdSet) -> u64 {
        self.hood.row(simd, ID, At::new(0, y)).among(self.hood.present & set).bits()
    }

    /// The lanes at `at` whose stored temperature is at least `heat`.
    #[inline(always)]
    pub fn as_hot_as<S: Simd>(&self, simd: S, at: At, heat: Heat) -> Mask<S> {
        self.hood.row(simd, HEAT + 1, at).wide_at_least(self.hood.row(simd, HEAT, at), heat)
    }

    /// The lanes of row `y` that share a side with one of `set`.
    #[inline(always)]
    pub fn touching<S: Simd>(&self, simd: S, y: i32, set: IdSet) -> u64 {
        let mut lanes = Mask::none(simd);
        for id in (self.hood.present & set).iter() {
            for side in At::new(0, y).sides() {
                lanes = lanes | self.hood.row(simd, ID, side).is(id);
            }
        }
        lanes.bits()
    }
}
