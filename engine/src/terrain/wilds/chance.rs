//! Choices and noise that follow from a seed and a place.

use fastnoise_lite::FastNoiseLite;

use crate::{
    base::{
        chance::{Dice, Purpose, mix},
        geometry::CellPos,
    },
    terrain::surface::noise,
};

/// What a choice is for, so that two at one place differ.
#[derive(Clone, Copy)]
pub(super) enum Topic {
    Zone,
    Province,
    Node,
    Edge,
    Plant,
    Landmark,
    Decor,
    Creature,
    Building,
    Ruin,
    Roughness,
}

/// A run of choices.
#[derive(Clone, Copy)]
pub(super) struct Roll(pub u64);

impl Roll {
    pub fn new(seed: u64, topic: Topic, x: i32, y: i32) -> Self {
        Self(Dice::new(seed, 1 + topic as u64, Purpose::Terrain).roll(CellPos::new(x, y)))
    }

    /// Both ends included.
    pub fn within(&mut self, least: i32, most: i32) -> i32 {
        self.0 = mix(self.0.wrapping_add(0x9e37_79b9));
        least + ((self.0 >> 16) % (most - least + 1).max(1) as u64) as i32
    }

    pub fn either_way(&mut self, most: i32) -> i32 {
        self.within(-most, most)
    }

    pub fn percent(&mut self, share: i32) -> bool {
        self.within(0, 99) < share
    }

    pub fn pick<'a, T>(&mut self, from: &'a [T]) -> Option<&'a T> {
        from.get(self.within(0, from.len() as i32 - 1) as usize)
    }

    /// One by its share in percent. What is left over gives none.
    pub fn weighted<T: Copy>(&mut self, from: &[(i32, T)]) -> Option<T> {
        let mut left = self.within(0, 99);
        from.iter()
            .find(|it| {
                left -= it.0;
                left < 0
            })
            .map(|it| it.1)
    }
}

/// Smooth noise from about -1 to 1.
pub(super) struct Noise(FastNoiseLite);

impl Noise {
    pub fn new(seed: u64, salt: u64, wavelength: f32, octaves: i32) -> Self {
        Self(noise(seed, 100 + salt, wavelength, octaves))
    }

    pub fn at(&self, x: i32, y: f64) -> f32 {
        self.0.get_noise_2d(f64::from(x), y)
    }
}

pub(super) fn between(a: f32, b: f32, share: f32) -> f32 {
    a + (b - a) * share
}
