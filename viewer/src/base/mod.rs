//! Small things that every layer may use.

pub mod console;
pub mod input;
pub mod signals;
pub mod text;
