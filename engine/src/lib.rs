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
pub use edit::{Edit, Image, Stamp};
pub use grid::cell::{Amount, Cell};
pub use materials::{Dial, Facing, Fact, Kind, Material, MaterialId, Materials, Rgb};
pub use render::{Camera, Capture, ChangeTracker, Layer, Look, PixelRect, Renderer, Zoom};
pub use scene::{Recording, Scene};
pub use sim::{
    Rule, Turn,
    climate::Climate,
    event::{BodyId, Event},
};
pub use terrain::{Generator, NewChunk, Region, Weather, Wilds};
pub use world::{Body, Hit, Movement, Options, Outcome, Snapshot, Stats, Totals, Trace, World, WorldHash};
