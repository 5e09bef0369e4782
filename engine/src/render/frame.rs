//! Puts tiles into the picture, at any zoom.

use std::ops::Range;

use super::{Camera, layer::Format, tile::Tile};
use crate::base::geometry::{CellPos, CellRect, ChunkPos};

/// Rows of the picture.
pub(super) struct Frame<'a> {
    pub camera: Camera,
    /// The first of them.
    pub top: usize,
    pub pixels: &'a mut [u32],
    pub format: Format,
}

/// For each cell of a tile, the part of its height that is empty, in 255ths; and what shows there.
pub(super) struct Levels<'a> {
    pub empty: &'a [[u8; 64]; 64],
    pub behind: &'a Tile,
}

impl Frame<'_> {
    /// Parts of it that follow each other, each ending with one of these rows of chunks.
    pub fn bands(&mut self, rows: impl Iterator<Item = i32>) -> Vec<Frame<'_>> {
        let (camera, width, mut top, mut rest) =
            (self.camera, self.camera.size().0 as usize, self.top, &mut *self.pixels);
        let format = self.format;
        let band = |row: i32| {
            let end = camera.pixel_of(ChunkPos { x: 0, y: row + 1 }.origin()).1;
            let height = (end - top as i64).clamp(0, (rest.len() / width) as i64) as usize;
            top += height;
            Frame {
                camera,
                top: top - height,
                format,
                pixels: rest.split_off_mut(..height * width).unwrap_or_default(),
            }
        };
        rows.map(band).collect()
    }

    /// The rows of the picture that a square of `side` pixels at `cell` covers, each with its row in the
    /// square; and the columns of the square that are in the picture.
    fn square(
        &mut self,
        cell: CellPos,
        side: usize,
    ) -> (impl Iterator<Item = (usize, &mut [u32])>, Range<usize>) {
        let ((left, top), width) = (self.camera.pixel_of(cell), self.camera.size().0);
        let (top, height) = (top - self.top as i64, (self.pixels.len() / width as usize) as u32);
        let clip = |start: i64, size: u32| {
            let first = (-start).clamp(0, side as i64);
            first as usize..(i64::from(size) - start).clamp(first, side as i64) as usize
        };
        let (columns, rows) = (clip(left, width), clip(top, height));
        let (x, count) = (left.clamp(0, width.into()) as usize, columns.len());
        let lines = self.pixels.chunks_exact_mut(width as usize).skip(top.max(0) as usize);
        (rows.zip(lines.map(move |line| &mut line[x..x + count])), columns)
    }

    #[inline]
    pub fn fill(&mut self, cell: CellPos, colour: u32) {
        let colour = self.format.ink(colour);
        self.change(cell, |_| colour);
    }

    /// Changes each pixel of a cell.
    #[inline]
    pub fn change(&mut self, cell: CellPos, change: impl Fn(u32) -> u32) {
        let ((left, top), width, side) =
            (self.camera.pixel_of(cell), i64::from(self.camera.size().0), self.camera.zoom().pixels() as i64);
        let columns = left.clamp(0, width) as usize..(left + side).clamp(0, width) as usize;
        for start in (top..top + side).filter_map(|y| usize::try_from((y - self.top as i64) * width).ok()) {
            self.pixels
                .get_mut(start + columns.start..start + columns.end)
                .into_iter()
                .flatten()
                .for_each(|pixel| *pixel = change(*pixel));
        }
    }

    /// Changes each pixel that shows some of `rect`, given its cell. It is for a frame that is the whole picture.
    pub fn shade(&mut self, rect: CellRect, mut change: impl FnMut(CellPos, u32) -> u32) {
        let (camera, width) = (self.camera, self.camera.size().0);
        let height = (self.pixels.len() / width as usize) as u32;
        let (first, end) = (camera.pixel_of(rect.min()), camera.pixel_of(rect.max().offset(1, 1)));
        let clip = |from: i64, to: i64, size: u32| {
            from.clamp(0, size.into()) as usize..to.clamp(0, size.into()) as usize
        };
        for y in clip(first.1, end.1, height) {
            for x in clip(first.0, end.0, width) {
                let pixel = &mut self.pixels[y * width as usize + x];
                *pixel = change(camera.cell_at(x as i32, y as i32), *pixel);
            }
        }
    }

    /// Copies a square of pixels that is already at the right scale.
    pub fn copy(&mut self, origin: CellPos, square: &[u32]) {
        let side = square.len().isqrt();
        let (rows, columns) = self.square(origin, side);
        rows.for_each(|(y, line)| line.copy_from_slice(&square[y * side..][columns.clone()]));
    }

    /// Takes the rows of a chunk, in order, at one pixel per cell.
    pub fn writer(&mut self, origin: CellPos) -> impl FnMut(usize, &[u32; 64]) {
        // Reads can wait for memory side by side, and writes hold up all that follows.
        let lines =
            self.square(origin, 64).0.flat_map(|(_, line)| line.iter().step_by(16).chain(line.last()));
        std::hint::black_box(lines.fold(0, |all, pixel| all | pixel));
        let (rows, columns) = self.square(origin, 64);
        let mut rows = rows.peekable();
        move |y, row| match rows.next_if(|next| next.0 == y).map(|next| next.1) {
            Some(line) if line.len() == 64 => line[..64].copy_from_slice(row),
            Some(line) => line.copy_from_slice(&row[columns.clone()]),
            None => {}
        }
    }

    pub fn magnify(&mut self, origin: CellPos, tile: &Tile, levels: Option<Levels>) {
        let zoom = self.camera.zoom().pixels();
        let (rows, columns) = self.square(origin, 64 * zoom);
        let mut wide = vec![0; 64 * zoom];
        let mut widened = usize::MAX;
        for (row, line) in rows {
            let y = row / zoom;
            let levels = levels.as_ref().filter(|levels| levels.empty[y] != [0; 64]);
            if std::mem::replace(&mut widened, y) != y || levels.is_some() {
                // The bottom line always shows, however thin the film.
                let depth = if row % zoom == zoom - 1 { 255 } else { (row % zoom * 255 + 128) / zoom };
                for (x, cell) in wide.chunks_exact_mut(zoom).enumerate() {
                    let above_liquid = levels.filter(|levels| depth < usize::from(levels.empty[y][x]));
                    cell.fill(above_liquid.map_or(tile[y][x], |levels| levels.behind[y][x]));
                }
            }
            line.copy_from_slice(&wide[columns.clone()]);
        }
    }
}

/// The mean colour of each square of `cells` by `cells`, from at most sixteen of its pixels.
pub(super) fn reduce(tile: &Tile, cells: usize) -> Vec<u32> {
    let (side, step, samples) = (64 / cells, (cells / 4).max(1), cells.min(4));
    let mean = |index: usize| {
        let (mut even, mut odd) = (0, 0);
        for row in tile[index / side * cells..].iter().step_by(step).take(samples) {
            for pixel in row[index % side * cells..].iter().step_by(step).take(samples) {
                (even, odd) = (even + (pixel & 0xff_00_ff), odd + (pixel >> 8 & 0xff_00_ff));
            }
        }
        let shift = 2 * samples.ilog2();
        even >> shift & 0xff_00_ff | (odd >> shift & 0xff_00_ff) << 8
    };
    (0..side * side).map(mean).collect()
}
