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

/// Makes bit `x` of word `y` bit `y` of word `x`, by swapping ever smaller blocks.
pub(crate) fn transpose(words: &mut [u64; 64]) {
    let mut low = u64::from(u32::MAX);
    for size in [32, 16, 8, 4, 2, 1] {
        for block in words.chunks_exact_mut(2 * size) {
            let (upper, lower) = block.split_at_mut(size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> size ^ *lower) & low;
                *upper ^= differing << size;
                *lower ^= differing;
            }
        }
        low ^= low << (size / 2);
    }
}

/// The runs of `open` that hold a seed.
pub(crate) fn spread(seeds: u64, open: u64) -> u64 {
    // Adding a seed carries through the rest of its run.
    let upwards = |seeds: u64, open: u64| (open.wrapping_add(seeds & open) ^ open | seeds) & open;
    upwards(seeds, open) | upwards(seeds.reverse_bits(), open.reverse_bits()).reverse_bits()
}
