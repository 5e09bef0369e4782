//! Rules that move cells.

pub(super) mod avalanche;
pub(super) mod drift;
pub(crate) mod fall;
pub(super) mod flow;

pub(super) mod sink;
pub(super) mod slide;
pub(super) mod slump;
pub(super) mod splash;
