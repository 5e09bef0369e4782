//! What a generator says of a place besides its cells.

use crate::materials::Rgb;

/// A named part of a world. See [`World::region`](crate::World::region).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// What a player is told on entering it.
    pub name: String,
    /// Red, green and blue.
    pub(crate) wall: [u8; 3],
    pub(crate) light: [u8; 3],
    /// How strongly the wall shows each `Motif`.
    pub(crate) motifs: [u8; 3],
}

#[derive(Clone, Copy)]
pub(crate) enum Motif {
    Beds,
    Columns,
    Specks,
}

impl Region {
    /// With the colour of the wall behind its caves, and of the light in them. They are blended across each chunk.
    pub fn new(name: &str, wall: Rgb, light: Rgb) -> Self {
        let [wall, light] = [wall, light].map(|it| [16, 8, 0].map(|shift| (it.pixel() >> shift) as u8));
        Self { name: name.into(), wall, light, motifs: [255, 0, 0] }
    }
}

/// The sky over one column at one tick. The default is a still, fair day. See [`World::weather`](crate::World::weather).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weather {
    /// From 0 at night to 1.
    pub daylight: f32,
    /// From 0 to 1.
    pub rain: f32,
    /// From 0 to 1.
    pub snow: f32,
    /// In cells a tick, to the right.
    pub wind: f32,
    /// From 0 for no lightning to 1.
    pub thunder: f32,
}

impl Default for Weather {
    fn default() -> Self {
        Self { daylight: 1.0, rain: 0.0, snow: 0.0, wind: 0.0, thunder: 0.0 }
    }
}
