//! What a picture has in it, and the form of its pixels.

use super::row::{Pixel, scaled};
use crate::materials::tables::{Id, Tables, WALL};

/// Part of the picture, for [`Renderer::of`](crate::Renderer::of).
///
/// Draw your backdrop, then `Ground`, your sprites, and `Fluids`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// `Ground` and `Fluids` in one.
    All,
    /// Solids, powders and creatures.
    Ground,
    /// Liquids, gases, glow, rays, flashes and rain.
    Fluids,
    /// How much of each colour is seen in the light that is there, to multiply a backdrop and sprites by. It is opaque.
    Light,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    /// `0x00RRGGBB`, with a backdrop.
    Opaque,
    /// The bytes red, green, blue and alpha.
    Clear(Layer),
    /// No pixels, for finding out which would change.
    Unseen,
}

impl Format {
    pub fn has(self, layer: Layer) -> bool {
        !matches!(self, Self::Clear(own) if own != layer && own != Layer::All)
    }

    pub fn shows(self, id: Id, tables: &Tables) -> bool {
        if id == WALL || id == tables.air {
            return !matches!(self, Self::Clear(_));
        }
        self.has(if id < tables.first_powder { Layer::Fluids } else { Layer::Ground })
    }

    #[inline(always)]
    pub fn pixel(self, [blue, green, red, alpha]: Pixel) -> u32 {
        match self {
            Self::Clear(_) => u32::from_ne_bytes([red, green, blue, alpha]),
            _ => u32::from_le_bytes([blue, green, red, 0]),
        }
    }

    /// An opaque `0x00RRGGBB` as a pixel.
    #[inline(always)]
    pub fn ink(self, colour: u32) -> u32 {
        self.pixel((colour | 0xff << 24).to_le_bytes())
    }

    /// With `share` 256ths of it covered by that colour.
    #[inline(always)]
    pub fn stained(self, pixel: u32, colour: u32, share: u32) -> u32 {
        let ink = self.ink(colour);
        let lanes = |shift: u32| {
            ((pixel >> shift & 0xff_00_ff)
                .wrapping_mul(256u32.wrapping_sub(share))
                .wrapping_add((ink >> shift & 0xff_00_ff).wrapping_mul(share))
                >> 8
                & 0xff_00_ff)
                << shift
        };
        lanes(0) | lanes(8)
    }

    /// A cell's tint with this share of its light, and nothing behind it.
    pub fn alone(self, [blue, green, red, alpha]: Pixel, light: u8) -> u32 {
        self.pixel([scaled(blue, light), scaled(green, light), scaled(red, light), alpha])
    }
}
