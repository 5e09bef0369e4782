//! Sparks, and what makes and switches them.

pub(super) mod gates;
pub(super) mod hand;
pub(super) mod sensors;
pub(super) mod sparks;
