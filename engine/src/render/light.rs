//! Light, over all the chunks in and around the picture.
//!
//! It is swept through the blocks once for each eighth of the compass, straight or at a slant and never back, so
//! what stops it casts a shadow. It fades to nothing within `REACH`, so no picture depends on where it is cut off.

use super::{
    row::{Pixel, scaled},
    summary::{Blocks, Optics},
};
use crate::{
    base::simd::{Level, dispatch},
    sim::workers::Workers,
};

/// In chunks.
pub(super) const REACH: i32 = 4;

/// The light of a chunk's blocks, and of the ring around them.
pub(super) type Lit = [[Pixel; 10]; 10];

/// What is seen with no light at all: usually, and when all is to be visible.
pub(super) const GLOOM: u8 = 112;
pub(super) const VISIBLE: u8 = 225;

#[derive(Default)]
struct Sheet {
    width: usize,
    blocks: Vec<Pixel>,
}

impl Sheet {
    /// From chunks that are listed row by row. If `turned`, its rows are their columns.
    #[inline(always)]
    fn gather(&mut self, chunks: &[&Optics], columns: usize, turned: bool, plane: fn(&Optics) -> &Blocks) {
        self.width = 8 * if turned { chunks.len() / columns } else { columns };
        self.blocks.resize(64 * chunks.len(), [0; 4]);
        for (index, blocks) in chunks.iter().map(|it| plane(it)).enumerate() {
            let (x, y) =
                if turned { (index / columns, index % columns) } else { (index % columns, index / columns) };
            for (line, &own) in blocks.iter().enumerate() {
                let row = if turned { std::array::from_fn(|at| blocks[at][line]) } else { own };
                self.blocks[(8 * y + line) * self.width + 8 * x..][..8].copy_from_slice(&row);
            }
        }
    }
}

/// The light that goes mostly up or down, and that which goes mostly across, on sheets that are turned.
#[derive(Default)]
pub(super) struct Light([Half; 2]);

#[derive(Default)]
struct Half {
    result: Sheet,
    scratch: [Sheet; 3],
}

impl Half {
    #[inline(always)]
    fn sweep(&mut self, chunks: &[&Optics], columns: usize, turned: bool) {
        let planes: [fn(&Optics) -> &Blocks; 3] = [|it| &it.light, |it| &it.upright, |it| &it.across];
        for (sheet, plane) in self.scratch.iter_mut().zip(if turned { [0, 2, 1] } else { [0, 1, 2] }) {
            sheet.gather(chunks, columns, turned, planes[plane]);
        }
        self.result.width = self.scratch[0].width;
        self.result.blocks.clone_from(&self.scratch[0].blocks);
        for eighth in 0..4 {
            sweep(&self.scratch, &mut self.result, eighth & 1 == 1, eighth >> 1);
        }
    }
}

impl Light {
    pub fn sweep(&mut self, chunks: &[&Optics], columns: usize, level: Level, workers: &mut Workers) {
        workers.for_each(
            &mut self.0,
            4 * chunks.len(),
            &|index, half| dispatch!(level, _simd => half.sweep(chunks, columns, index == 1)),
        );
    }

    /// For a chunk that has others all around it.
    pub fn on(&self, column: usize, row: usize) -> Lit {
        let [upright, across] = [&self.0[0].result, &self.0[1].result];
        std::array::from_fn(|y| {
            std::array::from_fn(|x| {
                let (x, y) = (8 * column + x - 1, 8 * row + y - 1);
                let (a, b) = (upright.blocks[y * upright.width + x], across.blocks[x * across.width + y]);
                std::array::from_fn(|channel| a[channel].max(b[channel]))
            })
        })
    }
}

/// Carries light from row to row, straight on and towards one `side`.
#[inline(always)]
fn sweep([sources, along, aside]: &[Sheet; 3], result: &mut Sheet, backwards: bool, side: usize) {
    let (bytes, rows) = (4 * sources.width, sources.blocks.len() / sources.width);
    let (mut straight, mut slanted) = (vec![0u8; bytes], vec![0u8; bytes + 4]);
    let mut here = vec![0u8; bytes];
    for step in 0..rows {
        let start = bytes * if backwards { rows - 1 - step } else { step };
        let [sources, along, aside] =
            [sources, along, aside].map(|it| &it.blocks.as_flattened()[start..][..bytes]);
        let (result, arriving) =
            (&mut result.blocks.as_flattened_mut()[start..][..bytes], &slanted[4 * side..][..bytes]);
        let (here, straight) = (&mut here[..bytes], &mut straight[..bytes]);
        for at in 0..bytes {
            here[at] = sources[at].max(straight[at]).max(arriving[at]);
            result[at] = result[at].max(here[at]);
            straight[at] = here[at].saturating_sub(along[at]);
        }
        let leaving = &mut slanted[4 - 4 * side..][..bytes];
        for at in 0..bytes {
            leaving[at] = here[at]
                .saturating_sub(along[at].max(aside[at]))
                .saturating_sub(along[at].min(aside[at]) / 2);
        }
    }
}

/// How much of each colour is seen in this light.
#[inline(always)]
pub(super) fn brightness([blue, green, red, day]: Pixel, gloom: u8) -> Pixel {
    let day = gloom + scaled(day.saturating_add(day / 2), 255 - gloom).min(255 - gloom);
    [day.saturating_add(blue), day.saturating_add(green), day.saturating_add(red), 255]
}

/// At the corners of a chunk's blocks: the brightness, and the glow in the air, unless each is the same as full day.
#[inline(always)]
pub(super) fn corners(lit: &Lit, gloom: u8) -> [Option<[[Pixel; 9]; 9]>; 2] {
    let mut corners = [[[0; 4]; 9]; 9];
    for (y, corners) in corners.iter_mut().enumerate() {
        let (upper, lower) = (lit[y].as_flattened(), lit[y + 1].as_flattened());
        for (at, corner) in corners.as_flattened_mut().iter_mut().enumerate() {
            *corner = ([upper[at], upper[at + 4], lower[at], lower[at + 4]]
                .into_iter()
                .fold(0u16, |sum, it| sum.wrapping_add(it.into()))
                >> 2) as u8;
        }
    }
    let (mut bright, mut glow) = (corners, corners);
    for (index, &corner) in corners.as_flattened().iter().enumerate() {
        let peak = corner[0].max(corner[1]).max(corner[2]);
        let halo = scaled(scaled(peak, peak), scaled(peak, 120));
        bright[index / 9][index % 9] = brightness(corner, gloom);
        glow[index / 9][index % 9] =
            [scaled(corner[0] / 2, halo), scaled(corner[1], halo), scaled(corner[2], halo), halo - halo / 4];
    }
    let (is_dim, glows) = (bright != [[[255; 4]; 9]; 9], glow.as_flattened().iter().any(|it| it[3] > 1));
    [is_dim.then_some(bright), glows.then_some(glow)]
}
