//! Boxes, lines and text on a picture. Everything is clipped, so any size of window is safe.

use std::convert::Infallible;

use embedded_graphics::{
    Drawable, Pixel,
    mono_font::{MonoTextStyle, iso_8859_1::FONT_7X13},
    pixelcolor::BinaryColor,
    prelude::{DrawTarget, OriginDimensions, Point, Primitive, Size},
    primitives::{Circle, Line, PrimitiveStyle},
    text::{Baseline, Text},
};

use crate::base::area::Area;

#[derive(Default)]
pub struct Picture {
    pub pixels: Vec<u32>,
    pub size: (u32, u32),
}

impl Picture {
    /// Covers an area. The colour's top byte is its opacity.
    pub fn fill(&mut self, area: Area, colour: u32) {
        let clip = |start: i32, length: i32, size: u32| {
            start.clamp(0, size as i32) as usize..(start + length.max(0)).clamp(0, size as i32) as usize
        };
        let (columns, share) = (clip(area.x, area.width, self.size.0), (colour >> 24) + (colour >> 31));
        for y in clip(area.y, area.height, self.size.1) {
            for pixel in &mut self.pixels[y * self.size.0 as usize..][columns.clone()] {
                let mixed =
                    |mask: u32| ((*pixel & mask) * (256 - share) + (colour & mask) * share) >> 8 & mask;
                *pixel = mixed(0xff_00_ff) | mixed(0xff_00);
            }
        }
    }

    pub fn outline(&mut self, area: Area, colour: u32) {
        let (right, bottom) = (area.x + area.width - 1, area.y + area.height - 1);
        for (y, x) in [(area.y, area.x), (bottom, right)] {
            self.fill(Area { y, height: 1, ..area }, colour);
            self.fill(Area { x, width: 1, ..area }, colour);
        }
    }

    /// Copies in another picture, which must fit.
    pub fn inset(&mut self, area: Area, pixels: &[u32]) {
        let rows = self.pixels.chunks_exact_mut(self.size.0 as usize).skip(area.y as usize);
        for (row, source) in rows.zip(pixels.chunks_exact(area.width as usize)) {
            row[area.x as usize..][..source.len()].copy_from_slice(source);
        }
    }

    pub fn text(&mut self, text: &str, (x, y): (i32, i32), scale: i32, colour: u32) {
        let text = Text::with_baseline(
            text,
            Point::zero(),
            MonoTextStyle::new(&FONT_7X13, BinaryColor::On),
            Baseline::Top,
        );
        let Ok(_) = text.draw(&mut Pen { picture: self, origin: (x, y), scale, colour });
    }

    pub fn circle(&mut self, centre: (i32, i32), diameter: u32, colour: u32) {
        // A larger one is slow to trace, and hardly in sight.
        if diameter <= 2 * self.size.0.max(self.size.1) {
            self.trace(Circle::with_center(Point::zero(), diameter).into_styled(THIN), centre, colour);
        }
    }

    pub fn line(&mut self, from: (i32, i32), to: (i32, i32), colour: u32) {
        self.trace(Line::new(from.into(), to.into()).into_styled(THIN), (0, 0), colour);
    }

    fn trace(&mut self, shape: impl Drawable<Color = BinaryColor>, origin: (i32, i32), colour: u32) {
        let Ok(_) = shape.draw(&mut Pen { picture: self, origin, scale: 1, colour });
    }
}

const THIN: PrimitiveStyle<BinaryColor> = PrimitiveStyle::with_stroke(BinaryColor::On, 1);

struct Pen<'a> {
    picture: &'a mut Picture,
    origin: (i32, i32),
    scale: i32,
    colour: u32,
}

impl OriginDimensions for Pen<'_> {
    fn size(&self) -> Size {
        self.picture.size.into()
    }
}

impl DrawTarget for Pen<'_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let (scale, (x, y)) = (self.scale, self.origin);
        for Pixel(at, _) in pixels {
            self.picture.fill(
                Area { x: x + at.x * scale, y: y + at.y * scale, width: scale, height: scale },
                self.colour,
            );
        }
        Ok(())
    }
}
