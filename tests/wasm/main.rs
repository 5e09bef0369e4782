//! Fails unless some scenes end as the native tests pin them, with the number of the first that does not as its status.
//! `.ci/wasm` runs it under Node.

#[path = "../suite/pins.rs"]
mod pins;

use std::process::ExitCode;

use grainfall::{Camera, Edit, Layer, Options, Renderer, Scene, World, Zoom};

const SCENES: [&str; 10] = [
    "endless",
    "wilds",
    "volcano",
    "watermill",
    "cannon",
    "boiler",
    "adder",
    "reactor",
    "aquarium",
    "dam-300",
];

fn main() -> ExitCode {
    for (scene, number) in SCENES.into_iter().zip(1..) {
        let (_, sleep, hash) = pins::PINNED.into_iter().find(|it| it.0 == scene).unwrap();
        let world = Scene::open(scene, &Options::new()).unwrap().world;
        let mut world = World::from_bytes(&world.to_bytes().unwrap(), &Options::new()).unwrap();

        let start = world.snapshot();
        world.apply(&Edit::blast((60, 60), 30)).unwrap();
        world.apply(&Edit::look((900, 0))).unwrap();
        world.step().unwrap();
        assert!(
            Renderer::of(Layer::All).draw(&world, &Camera::new((60.0, 60.0), 99, 99, Zoom::ONE)).unwrap()
        );
        world.restore(&start).unwrap();

        if pins::outcome(&mut world, sleep) != (sleep, hash.into()) {
            return number.into();
        }
    }
    ExitCode::SUCCESS
}
