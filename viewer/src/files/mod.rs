//! The files that the window and the commands write.

pub mod autosave;
pub mod claims;
mod identity;
pub mod names;
pub mod pictures;
pub mod rescue;
pub mod spare;
pub mod worlds;
