//! Small things that every layer may use.

pub mod area;
pub mod console;
pub mod input;
pub mod signals;
pub mod text;
