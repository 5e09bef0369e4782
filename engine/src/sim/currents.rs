//! The velocities of liquid: all that it remembers from tick to tick besides its cells.

use serde::{Deserialize, Serialize};

use crate::{base::geometry::CellPos, grid::Grid};

/// One cell a tick, in the units of `Current::speed`.
const UNIT: f64 = 65_536.0;

/// The flow through one passage. Stored with postcard: the order of fields is the format.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Current {
    /// It runs from this column to the next on the right, or else down this one.
    pub x: i32,
    pub downwards: bool,
    /// The heights that it covers, `top` left out.
    pub bottom: i32,
    pub top: i32,
    pub speed: i32,
}

impl Current {
    pub fn new(x: i32, downwards: bool, bottom: i32, top: i32, velocity: f64) -> Self {
        Self { x, downwards, bottom, top, speed: (velocity * UNIT) as i32 }
    }

    pub fn velocity(&self) -> f64 {
        f64::from(self.speed) / UNIT
    }

    pub fn rows_shared(&self, bottom: i32, top: i32) -> i32 {
        self.top.min(top).saturating_sub(self.bottom.max(bottom)).max(0)
    }

    pub fn is_simulated(&self, grid: &Grid) -> bool {
        grid.find(CellPos::new(self.x, !self.bottom).chunk()).is_some()
    }
}

/// Of the currents from one column, the few that may go that way and have rows just under `top`.
#[inline]
pub(super) fn under(column: &[Current], downwards: bool, top: i32) -> &[Current] {
    const FEW: usize = 8;
    if column.len() <= FEW {
        return column;
    }
    let end = column.partition_point(|it| (it.downwards, it.bottom) < (downwards, top));
    &column[end.saturating_sub(FEW)..end]
}

/// In order.
#[derive(Default)]
pub(crate) struct Currents(pub(super) Vec<Current>);

impl Currents {
    /// Those from column `x`. `hint` is where the last search ended, which makes one nearby quick.
    #[inline]
    pub(super) fn of_column(&self, x: i32, hint: &mut usize) -> &[Current] {
        *hint = self.seek(*hint, |current| current.x < x);
        &self.0[*hint..self.seek(*hint, |current| current.x <= x)]
    }

    /// The partition point, searched for in ever longer steps from `start`.
    #[inline(always)]
    fn seek(&self, start: usize, is_before: impl Fn(&Current) -> bool) -> usize {
        let (list, mut step) = (&self.0, 1);
        let (mut low, mut high) = (start.min(list.len()), start.min(list.len()));
        while low > 0 && !is_before(&list[low - 1]) {
            (high, low, step) = (low - 1, low.saturating_sub(step), 4 * step);
        }
        while list.get(high).is_some_and(&is_before) {
            (low, high, step) = (high + 1, (high + step).min(list.len()), 4 * step);
        }
        low + list[low..high].partition_point(is_before)
    }

    /// The currents on both sides of a column.
    #[inline]
    pub(super) fn around(&self, x: i32, hint: &mut usize) -> Sides<'_> {
        Sides { left: self.of_column(x.saturating_sub(1), hint), right: self.of_column(x, hint) }
    }

    /// In cells a tick, to the right.
    pub fn sideways(&self, pos: CellPos) -> f64 {
        self.around(pos.x, &mut (self.0.len() / 2)).sideways(!pos.y)
    }

    /// In cells a tick, downwards, at a cell of liquid that reaches down to row `bed`.
    pub fn downwards(&self, pos: CellPos, bed: i32) -> f64 {
        -self.around(pos.x, &mut 0).upwards(!bed, !pos.y)
    }
}

pub(super) struct Sides<'a> {
    pub left: &'a [Current],
    pub right: &'a [Current],
}

impl Sides<'_> {
    #[inline]
    pub fn sideways(&self, height: i32) -> f64 {
        let at = |side: &[Current]| {
            let found = under(side, false, height.saturating_add(1))
                .iter()
                .find(|it| !it.downwards && (it.bottom..it.top).contains(&height));
            found.map_or(0.0, Current::velocity)
        };
        (at(self.left) + at(self.right)) / 2.0
    }

    /// The current by which liquid at `height` leaves the column sideways.
    #[inline]
    pub fn exit(&self, height: i32) -> Option<Current> {
        let exits =
            self.left.iter().filter(|it| it.speed < 0).chain(self.right.iter().filter(|it| it.speed > 0));
        exits.copied().find(|it| !it.downwards && (it.bottom..it.top).contains(&height))
    }

    /// What enters the column between `bed` and `height` must rise past there.
    #[inline]
    pub fn upwards(&self, bed: i32, height: i32) -> f64 {
        let flux = |it: &Current| it.velocity() * f64::from(it.rows_shared(bed, height));
        let across = |side: &[Current]| side.iter().filter(|it| !it.downwards).map(flux).sum::<f64>();
        let through_bed = self.right.iter().find(|it| it.downwards && it.bottom == bed);
        across(self.left) - across(self.right) - through_bed.map_or(0.0, Current::velocity)
    }
}
