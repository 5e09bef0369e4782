//! Colours, and the sixteen shades that a material's cells can have.

use std::{fmt, str::FromStr};

use csscolorparser::Color;

use crate::base::error::Error;

pub(crate) const SHADES: usize = 16;

/// An opaque colour. It parses from any CSS colour that is not fully transparent, and prints as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rgb(pub u8, pub u8, pub u8);

impl Rgb {
    /// Black and white, which are air in a map.
    pub(crate) const BLANK: [Self; 2] = [Self(0, 0, 0), Self(255, 255, 255)];

    /// The colour as `0x00RRGGBB`, the form of a drawn pixel.
    pub const fn pixel(self) -> u32 {
        u32::from_be_bytes([0, self.0, self.1, self.2])
    }

    pub(crate) const fn from_pixel(pixel: u32) -> Self {
        let [_, red, green, blue] = pixel.to_be_bytes();
        Self(red, green, blue)
    }

    #[cfg(feature = "image")]
    pub(crate) fn distance_squared(self, other: Self) -> u32 {
        [(self.0, other.0), (self.1, other.1), (self.2, other.2)]
            .iter()
            .map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2))
            .sum()
    }

    /// Reads whatever release 1 did, `bad` and `transparent` too, since worlds may have them stored.
    pub(crate) fn from_stored(text: &str) -> Result<Self, Error> {
        parse(text).map(|colour| Self::from_css(&colour))
    }

    fn from_css(colour: &Color) -> Self {
        let [red, green, blue, _] = colour.to_rgba8();
        Self(red, green, blue)
    }

    fn css(self) -> Color {
        Color::from_rgba8(self.0, self.1, self.2, 255)
    }

    /// Even steps from this colour to `other`.
    pub(crate) fn blended(self, other: Self) -> [Self; SHADES] {
        let share = |shade| shade as f32 / (SHADES - 1) as f32;
        std::array::from_fn(|shade| Self::from_css(&self.css().interpolate_rgb(&other.css(), share(shade))))
    }

    /// The same hue, with saturation down by up to 20 points and lightness within 10.
    pub(crate) fn varied(self) -> [Self; SHADES] {
        let [hue, saturation, lightness, _] = self.css().to_hsla();
        std::array::from_fn(|shade| {
            let duller = (shade * 7 % SHADES) as f32 / (SHADES - 1) as f32 * 0.2;
            // Most grains stay near the middle; an even spread looks like static.
            let spread = shade as f32 / (SHADES - 1) as f32 * 2.0 - 1.0;
            let lighter = (spread.powi(3) * 0.6 + spread * 0.4) * 0.1;
            let (saturation, lightness) =
                ((saturation - duller).max(0.0), (lightness + lighter).clamp(0.0, 1.0));
            Self::from_css(&Color::from_hsla(hue, saturation, lightness, 1.0))
        })
    }
}

impl FromStr for Rgb {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let colour = parse(text)?;
        let word = text.trim().to_lowercase();
        if is_hex_word(&word) {
            return Err(Error::Invalid(format!(
                "`{text}` is not a CSS colour; if it is hex, write `#{word}`"
            )));
        }
        if colour.a <= 0.0 {
            return Err(Error::Invalid(format!("`{text}` is transparent; give a colour that can be seen")));
        }
        Ok(Self::from_css(&colour))
    }
}

fn parse(text: &str) -> Result<Color, Error> {
    csscolorparser::parse(text.trim()).map_err(|_| Error::Invalid(format!("`{text}` is not a CSS colour")))
}

/// Whether it is hex without its `#` that may as well be a word, like `bad` or `facade`. Nobody means a
/// word by `ff0000`, `fff` or `aabbcc`.
fn is_hex_word(text: &str) -> bool {
    const SHORT: usize = 4;
    let letters = text.as_bytes();
    let mut channels = letters.chunks(2);
    letters.iter().all(|letter| (b'a'..=b'f').contains(letter))
        && letters.iter().any(|letter| *letter != letters[0])
        && (letters.len() <= SHORT || channels.all(|pair| pair.first() != pair.last()))
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:06x}", self.pixel())
    }
}
