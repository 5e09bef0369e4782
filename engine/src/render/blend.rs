//! Mixes two pixels.

/// `share` 256ths of the way from `a` to `b`.
#[inline(always)]
pub(super) fn blend(a: u32, b: u32, share: u32) -> u32 {
    let lanes = |mask: u32| {
        (a & mask).wrapping_mul(256u32.wrapping_sub(share)).wrapping_add((b & mask).wrapping_mul(share)) >> 8
            & mask
    };
    lanes(0xff_00_ff) | lanes(0x00_ff_00)
}
