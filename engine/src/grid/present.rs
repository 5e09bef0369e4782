//! Which materials are in a row, or in a chunk.

use fearless_simd::Simd;

use super::cells::{MOTION, MOVED, STEP};
use crate::{
    base::lanes::{Lanes, Line, Mask},
    materials::tables::IdSet,
};

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn among(self, ids: IdSet) -> Mask<S> {
        let mut lanes = Mask::none(self.simd());
        for id in ids.iter() {
            lanes = lanes | self.is(id);
        }
        lanes
    }

    /// For a row of states: loose matter that has not moved in this tick, or only crept down.
    #[inline(always)]
    pub fn settled(self) -> Mask<S> {
        let motion = self.masked(MOVED | MOTION);
        motion.is(0) | motion.is(MOVED | STEP)
    }

    /// For a row of states: loose matter that is not in free fall.
    #[inline(always)]
    pub fn slow(self) -> Mask<S> {
        self.masked(MOTION & !STEP).is(0)
    }
}

/// Those of `candidates` that occur in `rows`.
#[inline(always)]
pub(crate) fn occurring<S: Simd>(simd: S, rows: &[[Line; 3]], candidates: IdSet) -> IdSet {
    let mut found = IdSet::default();
    for id in candidates.iter() {
        for row in rows {
            if Lanes::load(simd, &row[0]).is(id).any() {
                found.insert(id);
                break;
            }
        }
    }
    found
}
