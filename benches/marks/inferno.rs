//! A world that is hot and burning all over. Release 1 builds this file too, so it keeps to that API.

use std::time::Instant;

use grainfall::{Camera, Edit, Options, Renderer, World, Zoom};

pub fn inferno(width: u32, height: u32) -> World {
    let mut world = World::boxed(width, height, &Options::new().threads(1)).unwrap();
    for (name, chance) in [("wood", 0.3), ("coal", 0.15), ("oil", 0.05), ("water", 0.02), ("fire", 0.1)] {
        world.apply(&Edit::rect(world.bounds(), world.materials().id(name).unwrap()).chance(chance)).unwrap();
    }
    world.apply(&Edit::heat(world.bounds().centre(), 2_000, 600.0)).unwrap();
    world
}

/// For each renderer, the milliseconds that a 1920×1080 frame of it takes.
pub fn frames<const N: usize>(mut renderers: [Renderer; N]) -> [f64; N] {
    const FRAMES: u32 = 10;
    let (mut world, mut times) = (inferno(1920, 1080), [0.0; N]);
    let camera = Camera::showing(world.bounds(), Zoom::ONE);
    for frame in 0..=FRAMES {
        for (renderer, time) in renderers.iter_mut().zip(&mut times) {
            let start = Instant::now();
            renderer.draw(&world, &camera).unwrap();
            *time += if frame > 0 { start.elapsed().as_secs_f64() * 1e3 / f64::from(FRAMES) } else { 0.0 };
        }
        world.step().unwrap();
    }
    times
}
