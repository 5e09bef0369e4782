//! The files that the window and the commands write.

pub mod autosave;
pub mod claims;
pub mod home;
mod identity;
pub mod names;
pub mod pictures;
pub mod rescue;
pub mod settings;
pub mod shelf;
pub mod spare;
pub mod thumbnails;
pub mod worlds;
