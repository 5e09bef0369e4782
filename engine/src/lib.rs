#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Each layer uses only those above it.
mod chance;
mod error;
mod fields;
mod geometry;
mod seal;

mod materials;

mod event;
mod grid;
mod lanes;
mod neighbourhood;

mod rules;

mod blast;
mod edit;
mod particles;
mod pressure;
mod schedule;
mod workers;

mod store;
mod stream;
mod terrain;

mod world;

mod render;
mod scene;

pub use edit::{Edit, Stamp};
pub use error::{Error, Result};
pub use event::Event;
pub use geometry::{CHUNK_SIZE, CellPos, CellRect, ChunkPos, WORLD_LIMIT};
pub use materials::{Kind, Material, MaterialId, Materials, Rgb};
pub use render::{Camera, Look, Renderer, Zoom};
pub use scene::{Recording, Scene};
pub use terrain::{Generator, NewChunk};
pub use world::{Amount, Cell, ChangeTracker, Hit, Movement, Options, Stats, Totals, World, WorldHash};
