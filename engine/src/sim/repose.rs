//! How deep a drop a grain needs beside it, in order to go down there.
//!
//! A steep powder needs two cells in some columns, and three in others. Those are fixed, not rolled each tick, so
//! that its pile can sleep.

use crate::{
    base::{
        chance::{Dice, Odds, Purpose},
        geometry::CellPos,
    },
    materials::tables::{Id, Tables},
};

#[derive(Clone, Copy)]
pub(crate) struct Repose {
    seed: u64,
    /// How far its slope is over one in one, in 256ths.
    extra: u32,
}

impl Repose {
    pub fn of(id: Id, seed: u64, tables: &Tables) -> Self {
        Self { seed, extra: tables[id].slope - 256 }
    }

    /// The columns of the chunk that starts at `left` where it needs two cells, and three.
    pub fn columns(self, left: i32) -> [u64; 2] {
        let dice = Dice::new(self.seed, 0, Purpose::Repose);
        [self.extra, self.extra.saturating_sub(256)]
            .map(|part| dice.lanes(CellPos::new(left, 0), Odds::ratio(part, 256)))
    }

    /// Whether a grain in column `x` stays, given which rows below its own are `firm` beside it.
    pub fn holds(self, x: i32, mut firm: impl FnMut(i32) -> bool) -> bool {
        self.extra > 0 && {
            let [two, three] = self.columns(x & !63).map(|lanes| lanes >> (x & 63) & 1 == 1);
            two && firm(2) || three && firm(3)
        }
    }
}
