//! Puts the layers of a row together, in one loop that the compiler makes vectors of.

use std::hint::black_box;

use super::row::{Between, Channel, rest, times};
use crate::base::lanes::Line;

/// What the cells of a row add to it.
pub(super) struct Matter {
    /// Each is already times its opacity.
    pub colours: [u32; 64],
    pub lighter: Line,
    pub darker: Line,
    /// 255 for what has its own light.
    pub shining: Line,
    /// The green of red heat. Its red is four times that.
    pub heat: Line,
    /// 255 for what the layer leaves out.
    pub absent: Line,
}

impl Matter {
    pub const NONE: Self = Self {
        colours: [0; 64],
        lighter: [0; 64],
        darker: [0; 64],
        shining: [0; 64],
        heat: [0; 64],
        absent: [0; 64],
    };
    /// It shows the light.
    pub const WHITE: Self = Self { colours: [u32::MAX; 64], ..Self::NONE };
}

/// Blue with green, and red with opacity.
#[inline(always)]
fn halves(pixels: &[u32; 64]) -> [Channel; 2] {
    let mut halves = [[0; 64]; 2];
    for x in 0..64 {
        (halves[0][x], halves[1][x]) = (pixels[x] as u16, (pixels[x] >> 16) as u16);
    }
    halves
}

/// Blue, green, red and opacity.
#[inline(always)]
fn channels([low, high]: &[Channel; 2], x: usize) -> [u16; 4] {
    [low[x] & 0xff, low[x] >> 8, high[x] & 0xff, high[x] >> 8]
}

/// From the back: the backdrop, a veil of glow and haze, and the cells. Then the light falls on all of them.
///
/// With `CLEAR` there is no backdrop, and a pixel is the bytes red, green, blue and alpha.
#[expect(clippy::needless_range_loop, reason = "one index goes through all the layers")]
#[inline(always)]
pub(super) fn compose<const CLEAR: bool>(
    backdrop: &[u32; 64],
    veil: Between,
    matter: &Matter,
    light: Between,
) -> [u32; 64] {
    // A loop that had whole pixels in it would get vectors of half as many lanes.
    let (layers, mut result) = ([halves(backdrop), halves(&matter.colours)], [[0; 64]; 2]);
    let [backdrop, colours] = black_box(&layers);
    for x in 0..64 {
        let (back, own) = (channels(backdrop, x), channels(colours, x));
        let (through_veil, through_cell) = (rest(veil.at(3, x)), rest(own[3]));
        let (lighter, shade) = (u16::from(matter.lighter[x]), rest(matter.darker[x].into()));
        let (shining, mut lit) = (u16::from(matter.shining[x]), [0; 3]);
        for channel in 0..3 {
            let behind = if CLEAR {
                veil.at(channel, x)
            } else {
                veil.at(channel, x).wrapping_add(times(back[channel], through_veil)).min(255)
            };
            let colour =
                own[channel].wrapping_add(times(behind, through_cell)).wrapping_add(lighter).min(255);
            lit[channel] = times(colour, times(light.at(channel, x).max(shining), shade).wrapping_add(1));
        }
        let heat = u16::from(matter.heat[x]);
        let [blue, green, red] =
            [lit[0], lit[1].wrapping_add(heat).min(255), lit[2].wrapping_add(heat << 2).min(255)];
        if CLEAR {
            let alpha = (own[3] & !u16::from(matter.absent[x]))
                .wrapping_add(times(veil.at(3, x), through_cell))
                .min(255);
            (result[0][x], result[1][x]) =
                (green << 8 | red, alpha.max(red).max(green).max(blue) << 8 | blue);
        } else {
            (result[0][x], result[1][x]) = (green << 8 | blue, red);
        }
    }
    let ([low, high], mut pixels) = (black_box(&result), [0; 64]);
    for x in 0..64 {
        let pixel = u32::from(low[x]) | u32::from(high[x]) << 16;
        pixels[x] = if CLEAR { pixel.to_le() } else { pixel };
    }
    pixels
}
