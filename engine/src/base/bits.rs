//! Rows and columns as the bits of a word.

/// The indices of the set bits, lowest first.
#[inline(always)]
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (mask != 0).then(|| {
            let bit = mask.trailing_zeros() as usize;
            mask &= mask - 1;
            bit
        })
    })
}

/// The rows in a mask, from the bottom of the chunk up.
#[inline(always)]
pub(crate) fn upwards(rows: u64) -> impl Iterator<Item = i32> {
    bits(rows.reverse_bits()).map(|bit| 63 - bit as i32)
}

/// A mask with bits `first..=last` set.
pub(crate) const fn span(first: usize, last: usize) -> u64 {
    (u64::MAX << first) & (u64::MAX >> (63 - last))
}
