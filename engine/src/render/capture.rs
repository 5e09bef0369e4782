//! What is to be drawn, apart from the world that goes on.

use super::{Camera, Look, light};
use crate::{
    base::geometry::CellPos,
    terrain::Weather,
    world::{Scenery, World},
};

/// What a camera sees of a world at one moment. See [`World::capture`].
pub struct Capture {
    pub(super) scenery: Scenery,
    pub(super) camera: Camera,
    pub(super) look: Look,
    /// Over the middle of the picture.
    pub(super) weather: Weather,
    pub(super) lamps: Vec<(CellPos, u32)>,
    pub(super) sprites: Vec<(CellPos, u32)>,
}

impl Capture {
    /// Adds a light that is no part of the world, such as a player's torch. Its colour is `0x00RRGGBB`.
    pub fn add_light(&mut self, at: CellPos, colour: u32) {
        self.lamps.push((at, colour));
    }

    /// Adds cells of a figure that is no part of the world, each with its colour. They are in front, in the light that is there.
    pub fn add_sprite(&mut self, cells: impl IntoIterator<Item = (CellPos, u32)>) {
        self.sprites.extend(cells);
    }
}

impl World {
    /// What a camera sees now, for [`Renderer::draw_capture`](crate::Renderer::draw_capture) to draw on another thread while the world goes on.
    ///
    /// It shares the cells and so is quick to take. Drop it soon: the world copies each chunk that it changes while a
    /// capture has it.
    pub fn capture(&self, camera: &Camera, look: Look) -> Capture {
        Capture {
            scenery: self.scenery(camera.rect().grown(64 * light::REACH), look == Look::Air),
            camera: *camera,
            look,
            weather: self.weather(camera.rect().centre().x).unwrap_or_default(),
            lamps: Vec::new(),
            sprites: Vec::new(),
        }
    }
}
