//! Mixes two pixels.

/// `share` 256ths of the way from `a` to `b`.
#[inline(always)]
pub(super) fn blend(a: u32, b: u32, share: u32) -> u32 {
    let lanes = |mask: u32| ((a & mask) * (256 - share) + (b & mask) * share) >> 8 & mask;
    lanes(0xff_00_ff) | lanes(0x00_ff_00)
}
