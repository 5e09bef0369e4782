#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Each layer uses only those before it.
mod base;

mod materials;

mod grid;

mod sim;

mod edit;

mod terrain;

mod store;

mod world;

mod render;

mod scene;

pub use base::{
    error::{Error, Result},
    geometry::{CHUNK_SIZE, CellPos, CellRect, ChunkPos, WORLD_LIMIT},
};
pub use edit::{Edit, Stamp};
pub use materials::{Dial, Facing, Fact, Kind, Material, MaterialId, Materials, Rgb};
pub use render::{Camera, Look, Renderer, Snapshot, Zoom};
pub use scene::{Recording, Scene};
pub use sim::{
    climate::Climate,
    event::{BodyId, Event},
};
pub use terrain::{Generator, NewChunk, Region, Weather, Wilds};
pub use world::{Amount, Body, Cell, ChangeTracker, Hit, Movement, Options, Stats, Totals, World, WorldHash};
