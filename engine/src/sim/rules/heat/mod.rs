//! Rules that move heat, and what it does to matter.

pub(super) mod burn;
pub(super) mod conduct;
pub(super) mod convect;
pub(super) mod phase;
