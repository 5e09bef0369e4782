//! What decides the future.

pub(crate) mod blast;
pub(crate) mod event;
pub(crate) mod particles;
pub(crate) mod pressure;
pub(crate) mod rules;
pub(crate) mod schedule;
pub(crate) mod tick;
pub(crate) mod tuning;
pub(crate) mod workers;
