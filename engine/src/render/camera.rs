//! Which cells a picture shows, and how large.

use crate::base::geometry::{CellPos, CellRect};

/// The scale of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Zoom {
    pixels: u32,
    cells: u32,
}

impl Zoom {
    /// One pixel per cell.
    pub const ONE: Self = Self { pixels: 1, cells: 1 };

    /// Each cell is this many pixels wide, from 1 to 50.
    pub fn magnified(pixels: u32) -> Self {
        Self { pixels: pixels.clamp(1, 50), cells: 1 }
    }

    /// Each pixel is this many cells wide, rounded up to a power of two, and at most 64.
    pub fn reduced(cells: u32) -> Self {
        Self { pixels: 1, cells: cells.clamp(1, 64).next_power_of_two() }
    }

    /// Pixels per cell.
    pub fn scale(self) -> f64 {
        f64::from(self.pixels) / f64::from(self.cells)
    }

    pub(super) fn pixels(self) -> usize {
        self.pixels as usize
    }

    pub(super) fn cells(self) -> usize {
        self.cells as usize
    }
}

/// A picture's size, scale and place in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Camera {
    /// The top left pixel, in a picture of the whole world at this zoom.
    corner: (i64, i64),
    size: (u32, u32),
    zoom: Zoom,
}

impl Camera {
    /// A picture of `width` by `height` pixels, each from 1 to 16,384, around a point given in cells.
    pub fn new(centre: (f64, f64), width: u32, height: u32, zoom: Zoom) -> Self {
        let size = (
            width.clamp(1, crate::base::geometry::MAX_SIDE),
            height.clamp(1, crate::base::geometry::MAX_SIDE),
        );
        let corner = |centre: f64, size: u32| {
            (centre.clamp(-2e9, 2e9) * zoom.scale() - f64::from(size) / 2.0).round() as i64
        };
        Self { corner: (corner(centre.0, size.0), corner(centre.1, size.1)), size, zoom }
    }

    /// A picture of just these cells.
    pub fn showing(rect: CellRect, zoom: Zoom) -> Self {
        let centre = |first: i32, size: u32| f64::from(first) + f64::from(size) / 2.0;
        let pixels = |cells: u32| (f64::from(cells) * zoom.scale()).ceil() as u32;
        let centre = (centre(rect.min().x, rect.width()), centre(rect.min().y, rect.height()));
        Self::new(centre, pixels(rect.width()), pixels(rect.height()), zoom)
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// The scale.
    pub fn zoom(&self) -> Zoom {
        self.zoom
    }

    /// The cell under a pixel.
    pub fn cell_at(&self, x: i32, y: i32) -> CellPos {
        let cell = |pixel: i64| (pixel * i64::from(self.zoom.cells)).div_euclid(self.zoom.pixels.into());
        let cell = |pixel| cell(pixel).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        CellPos::new(cell(self.corner.0 + i64::from(x)), cell(self.corner.1 + i64::from(y)))
    }

    /// The top left pixel of a cell, which may be outside the picture.
    pub fn pixel_of(&self, cell: CellPos) -> (i64, i64) {
        let pixel =
            |cell: i32| (i64::from(cell) * i64::from(self.zoom.pixels)) >> self.zoom.cells.trailing_zeros();
        (pixel(cell.x) - self.corner.0, pixel(cell.y) - self.corner.1)
    }

    /// The cells in the picture.
    pub fn rect(&self) -> CellRect {
        let rest = self.zoom.cells as i32 - 1;
        CellRect::between(
            self.cell_at(0, 0),
            self.cell_at(self.size.0 as i32 - 1, self.size.1 as i32 - 1).offset(rest, rest),
        )
    }
}
