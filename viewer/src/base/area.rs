//! Measures in pixels, shared by what lays panels out and what draws them.

/// The width and height of a letter.
pub const LETTER: (i32, i32) = (7, 14);

/// A rectangle of pixels.
#[derive(Clone, Copy)]
pub struct Area {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    pub fn new((x, y): (i32, i32), (width, height): (u32, u32)) -> Self {
        Self { x, y, width: width as i32, height: height as i32 }
    }

    pub fn contains(self, (x, y): (i32, i32)) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }
}
