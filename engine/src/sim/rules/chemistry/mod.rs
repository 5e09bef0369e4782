//! Rules that turn one material into another.

pub(super) mod age;
pub(super) mod react;
