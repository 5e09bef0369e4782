//! What knows nothing of matter: positions, bits, chance, errors, vectors and the plumbing of files.

pub(crate) mod bits;
pub(crate) mod chance;
pub(crate) mod clock;
pub(crate) mod digest;
pub(crate) mod error;
pub(crate) mod fields;
pub(crate) mod files;
pub(crate) mod geometry;
pub(crate) mod lanes;
pub(crate) mod long_list;
pub(crate) mod seal;
pub(crate) mod sets;
pub(crate) mod simd;
pub(crate) mod tagged;
