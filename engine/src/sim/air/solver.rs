//! One tick of one tile: the wind carries itself, pressure and warmth, warmth lifts, pressure and wind drive each other as
//! sound does, and all of them die away.
//!
//! A tile is worked out from the old values alone, its own and those of `HALO` blocks around it, so tiles can be done
//! in any order. Each loop leaves one more ring of the halo wrong, and the last leaves just the tile. The loops are
//! plain and have no branches, so that the compiler makes vectors of them; each lane is exact IEEE arithmetic.

use std::ops::Range;

use super::{
    field::{BLOCK, Field, SIDE},
    tile::Tile,
    walls::{Room, gap_across, gap_down},
};
use crate::sim::tuning::air::{
    AIR_COOLING, AIR_DRAG, AIR_LIFT, COLD_LEAK, FAINTEST, FASTEST_WIND, HIGHEST_PRESSURE, MUFFLING,
    SLIT_DRAG, STIFFNESS, WARM_LEAK, WARMEST_AIR, WIND_LEAK,
};

/// The blocks that anything can cross in a tick.
pub(super) const HALO: usize = 4;
const ROW: usize = SIDE + 2 * HALO;
/// A spare row at each end keeps every neighbour inside.
const BLOCKS: Range<usize> = ROW..ROW * (ROW + 1);

type Sheet<T = f32> = [T; ROW * (ROW + 2)];

#[repr(align(64))]
struct Patch {
    pressure: Sheet,
    across: Sheet,
    down: Sheet,
    warmth: Sheet,
    /// The open share of each block's left face, and of its top face.
    gaps: [Sheet; 2],
}

/// `around` is the tile and its neighbours, row by row.
#[inline(always)]
pub(super) fn step(around: &[Option<&Tile>; 9], next: &mut Field) {
    let mut patch = Patch::gather(around);
    patch.carry();
    patch.ring();
    patch.fade(next);
}

#[inline(always)]
fn gather<T: Copy + Default>(
    around: &[Option<&Tile>; 9],
    plane: impl Fn(&Tile) -> &[[T; SIDE]; SIDE],
) -> Sheet<T> {
    let mut sheet = [T::default(); _];
    for (band, (rows, top)) in
        [(SIDE - HALO..SIDE, 0), (0..SIDE, HALO), (0..HALO, HALO + SIDE)].into_iter().enumerate()
    {
        let start = |y: usize| BLOCKS.start + (top + y - rows.start) * ROW;
        if let Some(left) = around[3 * band].map(&plane) {
            for y in rows.clone() {
                sheet[start(y)..][..HALO].copy_from_slice(&left[y][SIDE - HALO..]);
            }
        }
        if let Some(middle) = around[3 * band + 1].map(&plane) {
            for y in rows.clone() {
                sheet[start(y) + HALO..][..SIDE].copy_from_slice(&middle[y]);
            }
        }
        if let Some(right) = around[3 * band + 2].map(&plane) {
            for y in rows.clone() {
                sheet[start(y) + HALO + SIDE..][..HALO].copy_from_slice(&right[y][..HALO]);
            }
        }
    }
    sheet
}

#[inline(always)]
fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn if_open(gap: f32, value: f32) -> f32 {
    if gap > 0.0 { value } else { 0.0 }
}

/// What a value gains by mixing with what blows in from the left, the right, above and below at these speeds.
#[inline(always)]
fn mixing(values: &Sheet, at: usize, inflows: [f32; 4]) -> f32 {
    let own = values[at];
    let [left, right, above, below] =
        [most(inflows[0], 0.0), most(inflows[1], 0.0), most(inflows[2], 0.0), most(inflows[3], 0.0)];
    let sideways = left * (values[at - 1] - own) + right * (values[at + 1] - own);
    let upright = above * (values[at - ROW] - own) + below * (values[at + ROW] - own);
    (sideways + upright) / most((left + right) + (above + below), BLOCK as f32)
}

/// Takes a share, and then `FAINTEST` more, so that it comes to exactly 0.
#[inline(always)]
fn faded(value: f32, loss: f32, limit: f32) -> f32 {
    let value = least(most(value * (1.0 - loss), -limit), limit);
    value - least(most(value, -FAINTEST), FAINTEST)
}

impl Patch {
    #[inline(always)]
    fn gather(around: &[Option<&Tile>; 9]) -> Self {
        let rooms: Sheet<Room> = gather(around, |tile| &tile.walls.rooms);
        let mut patch = Self {
            pressure: gather(around, |tile| &tile.field.pressure),
            across: gather(around, |tile| &tile.field.across),
            down: gather(around, |tile| &tile.field.down),
            warmth: gather(around, |tile| &tile.field.warmth),
            gaps: [[0.0; _]; 2],
        };
        for at in BLOCKS {
            patch.gaps[0][at] = f32::from(gap_across(rooms[at - 1], rooms[at])) / BLOCK as f32;
            patch.gaps[1][at] = f32::from(gap_down(rooms[at - ROW], rooms[at])) / BLOCK as f32;
            patch.across[at] = if_open(patch.gaps[0][at], patch.across[at]);
            patch.down[at] = if_open(patch.gaps[1][at], patch.down[at]);
        }
        patch
    }

    #[inline(always)]
    fn carry(&mut self) {
        let (u, v, pressure, warmth) = (self.across, self.down, self.pressure, self.warmth);
        // What is carried is the flow. The speed in a slit would drive a whole block, and so keep a jet going for ever.
        let mut flows = [u, v];
        for at in BLOCKS {
            flows[0][at] *= self.gaps[0][at];
            flows[1][at] *= self.gaps[1][at];
        }
        let mean = |sheet: &Sheet, a: usize, b: usize| (sheet[a] + sheet[b]) * 0.5;
        for at in BLOCKS {
            let (left, right, above, below) = (at - 1, at + 1, at - ROW, at + ROW);
            let inflows =
                [mean(&u, left, at), -mean(&u, at, right), mean(&v, left, at), -mean(&v, below - 1, below)];
            self.across[at] = if_open(self.gaps[0][at], u[at] + mixing(&flows[0], at, inflows));
            let inflows =
                [mean(&u, above, at), -mean(&u, above + 1, right), mean(&v, above, at), -mean(&v, at, below)];
            self.down[at] = if_open(
                self.gaps[1][at],
                v[at] + mixing(&flows[1], at, inflows) - AIR_LIFT * mean(&warmth, above, at),
            );
            let inflows = [u[at], -u[right], v[at], -v[below]];
            // Or in a fast wind pressure would lag behind, and sound would grow.
            self.pressure[at] += mixing(&pressure, at, inflows);
            self.warmth[at] += mixing(&warmth, at, inflows);
        }
    }

    #[inline(always)]
    fn outflow(&self, at: usize) -> f32 {
        let [across, down] = &self.gaps;
        (across[at + 1] * self.across[at + 1] - across[at] * self.across[at])
            + (down[at + ROW] * self.down[at + ROW] - down[at] * self.down[at])
    }

    /// Two steps of sound. Air that is being squeezed pushes back a little harder, which damps short waves.
    #[inline(always)]
    fn ring(&mut self) {
        let mut push: Sheet = [0.0; _];
        for at in BLOCKS {
            push[at] = self.pressure[at] - MUFFLING * self.outflow(at);
        }
        for _ in 0..2 {
            for at in BLOCKS {
                self.across[at] -= if_open(self.gaps[0][at], push[at] - push[at - 1]);
                self.down[at] -= if_open(self.gaps[1][at], push[at] - push[at - ROW]);
            }
            for at in BLOCKS {
                let outflow = self.outflow(at);
                self.pressure[at] -= STIFFNESS * outflow;
                push[at] = self.pressure[at] - MUFFLING * outflow;
            }
        }
    }

    /// Pressure lasts while the air is warm, so it builds up in a boiler, and sound does not carry far.
    #[inline(always)]
    fn fade(&self, next: &mut Field) {
        for y in 0..SIDE {
            for x in 0..SIDE {
                let at = BLOCKS.start + (y + HALO) * ROW + HALO + x;
                let leak = most(COLD_LEAK * (1.0 - 2.0 * self.warmth[at].abs()), WARM_LEAK)
                    + least(
                        WIND_LEAK * (self.across[at] * self.across[at] + self.down[at] * self.down[at]),
                        0.5,
                    );
                next.pressure[y][x] = faded(self.pressure[at], leak, HIGHEST_PRESSURE);
                let slowed = |wind: f32, gap: f32| {
                    faded(wind, AIR_DRAG + SLIT_DRAG * wind.abs() * (1.0 - gap), FASTEST_WIND)
                };
                next.across[y][x] = slowed(self.across[at], self.gaps[0][at]);
                next.down[y][x] = slowed(self.down[at], self.gaps[1][at]);
                next.warmth[y][x] = faded(self.warmth[at], AIR_COOLING, WARMEST_AIR);
            }
        }
    }
}
