//! A row of 64 pixels as bytes: blue, green, red and opacity. Keep these loops free of branches, so that the compiler
//! makes vectors of them.

pub(super) type Pixel = [u8; 4];
pub(super) type Row = [Pixel; 64];

pub(super) const CLEAR: Row = [[0; 4]; 64];

#[inline(always)]
pub(super) fn each(a: &Row, b: &Row, byte: impl Fn(u8, u8) -> u8) -> Row {
    let (mut row, a, b) = (CLEAR, a.as_flattened(), b.as_flattened());
    for (index, out) in row.as_flattened_mut().iter_mut().enumerate() {
        *out = byte(a[index], b[index]);
    }
    row
}

/// `share` 255ths of a byte.
#[inline(always)]
pub(super) fn scaled(value: u8, share: u8) -> u8 {
    (u16::from(value).wrapping_mul(share.into()).wrapping_add(255) >> 8) as u8
}

/// `top`, whose colours are already times its opacity, over `under`.
#[inline(always)]
pub(super) fn over(top: &Row, under: &Row) -> Row {
    let mut clear = CLEAR;
    for x in 0..64 {
        clear[x] = (!u32::from_le_bytes(top[x]) >> 24).wrapping_mul(0x0101_0101).to_le_bytes();
    }
    each(top, &each(under, &clear, scaled), u8::saturating_add)
}

/// A row that has each lane's byte in those of its channels where `channels` has a 1.
#[inline(always)]
pub(super) fn spread(lanes: &[u8; 64], channels: u32) -> Row {
    let mut row = CLEAR;
    for x in 0..64 {
        row[x] = u32::from(lanes[x]).wrapping_mul(channels).to_le_bytes();
    }
    row
}

/// A colour and an opacity, with the colour times the opacity.
pub(super) fn tint(colour: u32, opacity: u8) -> Pixel {
    (colour | 0xff << 24).to_le_bytes().map(|channel| scaled(channel, opacity))
}

/// Values at the corners of a chunk's blocks, blended across each row of corners. There are `N` each way.
pub(super) struct Field<const N: usize>([Row; N]);

impl<const N: usize> Field<N> {
    const BLOCK: usize = 64 / (N - 1);
    /// For each byte of a row, its 32nds of the way across its block.
    const ALONG: [u8; 256] = {
        let (mut along, mut index) = ([0; 256], 0);
        while index < 256 {
            along[index] = Self::along(index / 4);
            index += 1;
        }
        along
    };

    const fn along(cell: usize) -> u8 {
        ((cell % Self::BLOCK * 2 + 1) * 16 / Self::BLOCK) as u8
    }

    #[inline(always)]
    pub fn new(corners: &[[Pixel; N]; N]) -> Self {
        let mut rows = [CLEAR; N];
        for (row, corners) in rows.iter_mut().zip(corners) {
            let mut steps = [[0; 4]; 72];
            for (block, &corner) in steps.chunks_exact_mut(Self::BLOCK).zip(corners) {
                block.fill(corner);
            }
            let steps = std::hint::black_box(&steps).as_flattened();
            for (index, out) in row.as_flattened_mut().iter_mut().enumerate() {
                *out = between(steps[index], steps[index + 4 * Self::BLOCK], Self::ALONG[index]);
            }
        }
        Self(rows)
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> Row {
        let along = Self::along(y);
        each(
            &self.0[y / Self::BLOCK],
            &self.0[y / Self::BLOCK + 1],
            #[inline(always)]
            |a, b| between(a, b, along),
        )
    }
}

#[inline(always)]
fn between(a: u8, b: u8, along: u8) -> u8 {
    let (a, b, along) = (u16::from(a), u16::from(b), u16::from(along));
    (a.wrapping_mul(32u16.wrapping_sub(along)).wrapping_add(b.wrapping_mul(along)) >> 5) as u8
}
