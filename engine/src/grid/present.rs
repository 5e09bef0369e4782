//! Which materials are in a row, or in a chunk.

use crate::{
    base::{
        lanes::{Lanes, Line, Mask},
        simd::Simd,
    },
    materials::tables::IdSet,
};

/// A chunk forgets the materials that have left it at one change in this many.
pub(crate) const RECOUNT_EVERY: u64 = 16;

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn among(self, ids: IdSet) -> Mask<S> {
        let mut lanes = Mask::none(self.simd());
        for id in ids.iter() {
            lanes = lanes | self.is(id);
        }
        lanes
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
