//! What every job of one tick shares.

use crate::{
    base::{
        chance::{Dice, Purpose},
        geometry::CellPos,
        simd::Level,
    },
    materials::tables::Tables,
};

#[derive(Clone, Copy)]
pub(crate) struct Tick<'a> {
    pub tables: &'a Tables,
    pub level: Level,
    pub seed: u64,
    pub number: u64,
    pub max_fall: u8,
    pub wants_events: bool,
}

impl Tick<'_> {
    #[inline(always)]
    pub fn dice(&self, purpose: Purpose) -> Dice {
        Dice::new(self.seed, self.number, purpose)
    }

    /// Whether work that favours the side it starts from starts from the left in this tick.
    pub fn starts_left(&self) -> bool {
        self.dice(Purpose::Flow).fork(1).roll(CellPos::default()) & 1 == 0
    }
}
