//! Rules of the solids that do work.

pub(super) mod source;
pub(super) mod spark;
