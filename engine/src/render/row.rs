//! A row of 64 pixels. Keep these loops free of branches, so that the compiler makes vectors of them.

/// Blue, green, red and opacity.
pub(super) type Pixel = [u8; 4];

/// One channel of a row, from 0 to 255. Channels are kept apart and wide, so that no step has to shuffle them.
pub(super) type Channel = [u16; 64];
pub(super) type Channels = [Channel; 4];

/// `share` 255ths of a byte.
#[inline(always)]
pub(super) fn scaled(value: u8, share: u8) -> u8 {
    (u16::from(value).wrapping_mul(share.into()).wrapping_add(255) >> 8) as u8
}

/// `share` 256ths of a value.
#[inline(always)]
pub(super) fn times(value: u16, share: u16) -> u16 {
    value.wrapping_mul(share) >> 8
}

/// The 256ths that an opacity lets through.
#[inline(always)]
pub(super) fn rest(opacity: u16) -> u16 {
    256u16.wrapping_sub(opacity)
}

/// A colour and an opacity, with the colour times the opacity.
pub(super) fn tint(colour: u32, opacity: u8) -> Pixel {
    (colour | 0xff << 24).to_le_bytes().map(|channel| scaled(channel, opacity))
}

/// Values at the corners of a chunk's blocks, blended across each row of corners. There are `N` each way.
pub(super) struct Field<const N: usize>([Channels; N]);

impl<const N: usize> Field<N> {
    const BLOCK: usize = 64 / (N - 1);

    #[inline(always)]
    pub fn even(value: u16) -> Self {
        Self([[[value; 64]; 4]; N])
    }

    #[inline(always)]
    pub fn set(&mut self, corners: &[[Pixel; N]; N]) {
        // Four cells at a time, as the quarters of a word.
        const ONES: u64 = 0x0001_0001_0001_0001;
        let along = |first: usize| {
            (0..4).fold(0, |all, cell| {
                all | ((((first + cell) * 2 + 1) * 128 / Self::BLOCK) << (16 * cell)) as u64
            })
        };
        for (row, corners) in self.0.iter_mut().zip(corners) {
            for (channel, line) in row.iter_mut().enumerate() {
                for (index, four) in line.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                    let (block, right) = (4 * index / Self::BLOCK, along(4 * index % Self::BLOCK));
                    let part =
                        |corner: usize, shares: u64| u64::from(corners[corner][channel]).wrapping_mul(shares);
                    let word = part(block, (256 * ONES).wrapping_sub(right))
                        .wrapping_add(part(block + 1, right))
                        >> 8
                        & (255 * ONES);
                    *four = [word as u16, (word >> 16) as u16, (word >> 32) as u16, (word >> 48) as u16];
                }
            }
        }
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> Between<'_> {
        let share = (y % Self::BLOCK * 2 + 1) * 128 / Self::BLOCK;
        Between { upper: &self.0[y / Self::BLOCK], lower: &self.0[y / Self::BLOCK + 1], share: share as u16 }
    }
}

impl Field<17> {
    /// Puts a coarser field behind this one.
    #[inline(always)]
    pub fn cover(&mut self, under: &Field<9>) {
        for (y, [blue, green, red, opacity]) in self.0.iter_mut().enumerate() {
            let (under, clear) = (
                Between { upper: &under.0[y / 2], lower: &under.0[y.div_ceil(2)], share: 128 },
                opacity.map(rest),
            );
            for (channel, line) in [blue, green, red, opacity].into_iter().enumerate() {
                for x in 0..64 {
                    line[x] = line[x].wrapping_add(times(under.at(channel, x), clear[x])).min(255);
                }
            }
        }
    }
}

/// A row of a field.
#[derive(Clone, Copy)]
pub(super) struct Between<'a> {
    upper: &'a Channels,
    lower: &'a Channels,
    share: u16,
}

impl Between<'_> {
    #[inline(always)]
    pub fn at(self, channel: usize, x: usize) -> u16 {
        self.upper[channel][x]
            .wrapping_mul(rest(self.share))
            .wrapping_add(self.lower[channel][x].wrapping_mul(self.share))
            >> 8
    }
}
