//! What a game needs to ship on the library.

mod art;
mod edits;
mod fitting;
mod rules;
mod snapshots;

use grainfall::{CellRect, Edit, MaterialId, Options, World};

fn boxed(width: u32, height: u32) -> World {
    World::boxed(width, height, &Options::new().threads(1)).unwrap()
}

fn id(name: &str) -> MaterialId {
    grainfall::Materials::default().id(name).unwrap()
}

fn paint(world: &mut World, from: (i32, i32), to: (i32, i32), name: &str) {
    world.apply(&Edit::rect(CellRect::between(from, to), world.materials().id(name).unwrap())).unwrap();
}

fn total(world: &World, name: &str) -> f64 {
    world.totals(world.bounds()).unwrap().of(world.materials().id(name).unwrap()).cells()
}
