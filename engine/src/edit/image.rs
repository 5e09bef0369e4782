//! Pictures of the program's own, for textures and the colours of cells.

use std::{fmt, sync::Arc};

use crate::{
    base::{
        error::{Error, Result},
        geometry::MAX_SIDE,
    },
    materials::Rgb,
};

/// A pixel counts from this alpha up.
pub(super) const SOLID_ALPHA: u8 = 128;

const MAX_CELLS: u64 = 8192 * 8192;

/// Of a picture or a stamp.
pub(super) fn check_size(width: u32, height: u32) -> Result<()> {
    if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_CELLS {
        let limit = format!("8192×8192 cells in all, and {MAX_SIDE} on a side");
        return Err(Error::Invalid(format!("{width}×{height} is past the limit of {limit}")));
    }
    Ok(())
}

/// A picture, of at most 8192×8192 pixels. Cloning is cheap.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    pub(super) rgba: Arc<[u8]>,
}

impl Image {
    /// From four bytes for each pixel, row by row: red, green, blue and alpha.
    pub fn new(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        check_size(width, height)?;
        if rgba.is_empty() || rgba.len() as u64 != 4 * u64::from(width) * u64::from(height) {
            return Err(Error::Invalid(format!("{} bytes are no picture of {width}×{height}", rgba.len())));
        }
        Ok(Self { width, rgba: rgba.into() })
    }

    /// Width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Height in pixels.
    pub fn height(&self) -> u32 {
        (self.rgba.len() / 4) as u32 / self.width
    }

    /// The colour at a column and row. `None` where its alpha is under 128, and outside the picture.
    pub fn get(&self, x: u32, y: u32) -> Option<Rgb> {
        let index = (x < self.width && y < self.height()).then(|| y * self.width + x)?;
        let [red, green, blue, alpha] = self.rgba.as_chunks().0[index as usize];
        (alpha >= SOLID_ALPHA).then_some(Rgb(red, green, blue))
    }

    /// Of a size that has been checked.
    pub(super) fn of_colours(width: u32, colours: impl Iterator<Item = Option<Rgb>>) -> Self {
        Self {
            width,
            rgba: colours
                .flat_map(|it| it.map_or([0; 4], |Rgb(red, green, blue)| [red, green, blue, 255]))
                .collect(),
        }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Image({}×{})", self.width(), self.height())
    }
}
