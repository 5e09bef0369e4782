//! A resting grain that cannot go straight down goes diagonally, and so does a liquid into a lighter one.
//!
//! The cell beside it must give way too, so nothing passes through a corner. A steep powder needs a deeper
//! drop. Which columns ask for it is fixed, not rolled each tick, so a steep pile can sleep.
//! Reach: one cell sideways, three down.

use fearless_simd::Simd;

use super::{
    Job,
    sink::{displaces, sticking},
};
use crate::{
    chance::{Dice, Odds, Purpose},
    geometry::{CellPos, upwards},
    grid::cells::{ID, MOVED, STATE, STEP},
    lanes::Lanes,
    materials::tables::IdSet,
    neighbourhood::At,
};

/// For each steep powder, the columns where a grain needs a drop of two cells, and of three.
pub(super) struct Repose {
    steep: IdSet,
    columns: [[u64; 2]; 8],
}

impl Repose {
    /// Slopes are grouped in eight classes, a quarter of a cell apart.
    #[inline(always)]
    fn class(job: &Job, id: u8) -> usize {
        ((job.tables[id].slope - 256).div_ceil(64) as usize).clamp(1, 8) - 1
    }

    #[inline(always)]
    pub fn new(job: &Job) -> Self {
        let steep = job.hood.present & job.tables.sets.steep;
        let mut columns = [[0; 2]; 8];
        for id in steep.iter() {
            let (dice, at) =
                (Dice::new(job.tick.seed, 0, Purpose::Repose), CellPos::new(job.hood.origin.x, 0));
            let class = Self::class(job, id);
            let quarters = class as u32 + 1;
            columns[class] =
                [quarters, quarters.saturating_sub(4)].map(|part| dice.lanes(at, Odds::ratio(part, 4)));
        }
        Self { steep, columns }
    }

    /// The lanes of row `y` for which the drop on side `dx` is too shallow.
    #[inline(always)]
    pub fn holds<S: Simd>(&self, simd: S, job: &Job, here: Lanes<S>, dx: i32, y: i32) -> u64 {
        let mut held = 0;
        if self.steep.any() {
            let floor = |depth| At::new(dx, y + depth);
            let second = !job.hood.row(simd, ID, floor(2)).under(job.tables.first_powder);
            let third = !job.hood.row(simd, ID, floor(3)).under(job.tables.first_powder);
            for id in self.steep.iter() {
                let [two, three] = self.columns[Self::class(job, id)];
                held |= here.is(id) & (two & second | three & third);
            }
        }
        held
    }
}

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice, repose) = (job.tables, job.tick.dice(Purpose::Slide), Repose::new(job));
    let (floaters, viscous) =
        (job.hood.present & tables.sets.floaters, job.hood.present & tables.sets.viscous);
    for y in upwards(job.rows) {
        let at = At::new(0, y);
        let here = job.hood.row(simd, ID, at);
        let resting =
            here.within(tables.first_liquid, tables.first_solid) & job.hood.row(simd, STATE, at).under(STEP);
        let stuck = resting & !displaces(tables, floaters, here, job.hood.row(simd, ID, at.offset(0, 1)));
        if stuck == 0 {
            continue;
        }
        let liquid = here.under(tables.first_powder);
        let mut wants = [0; 2];
        for (wants, dx) in wants.iter_mut().zip([-1, 1]) {
            let (beside, target) =
                (job.hood.row(simd, ID, at.offset(dx, 0)), job.hood.row(simd, ID, at.offset(dx, 1)));
            let open = displaces(tables, floaters, here, beside) & displaces(tables, floaters, here, target);
            // Liquid goes into air by flowing.
            *wants = stuck & open & !(liquid & target.is(tables.air)) & !repose.holds(simd, job, here, dx, y);
        }
        if wants[0] | wants[1] == 0 {
            continue;
        }
        job.hood.wait(y, wants[0] | wants[1]);
        let ready = !sticking(job, viscous, here, y, 1);
        let mut left = wants[0] & ready & job.hood.row(simd, STATE, at.offset(-1, 1)).under(MOVED);
        let mut right = wants[1] & ready & job.hood.row(simd, STATE, at.offset(1, 1)).under(MOVED);
        let coins = dice.roll(job.row_pos(y));
        (left, right) = (left & !(right & coins), right & !(left & !coins));
        // Two grains that want the same cell toss for it.
        let (clash, coins) = (right & left >> 2, coins.rotate_left(31));
        (left, right) = (left & !((clash & coins) << 2), right & !(clash & !coins));
        if left != 0 {
            job.hood.swap_down(simd, y, -1, left, tables.air);
        }
        if right != 0 {
            job.hood.swap_down(simd, y, 1, right, tables.air);
        }
    }
}
