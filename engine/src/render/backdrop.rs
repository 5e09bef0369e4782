//! What shows behind the cells: a sky with far hills and stars, and the wall of the caves.

use std::sync::LazyLock;

use super::{blend::blend, texture::pattern};
use crate::{
    base::{bits::bits, chance::mix, geometry::CellPos},
    materials::tables::Texture,
    terrain::{Land, Region, Weather},
};

/// The wall behind a hole is earth this far down, and then rock, which gets darker with depth. It is always lighter
/// than coal.
const EARTH_DEPTH: i32 = 16;
const EARTH_WALL: u32 = 0x34_2a_2c;
const ROCK_WALL: u32 = 0x48_46_58;
const DEEP_WALL: u32 = 0x46_36_48;

const NIGHT: [u32; 2] = [0x08_0c_28, 0x24_30_60];
const SUNSET: u32 = 0xff_98_60;
const OVERCAST: u32 = 0x70_7c_8c;

/// How the sky looks, in 256ths. It changes in steps, since each change has everything painted again.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sky {
    pub night: u32,
    pub cloud: u32,
    pub is_wet: bool,
}

impl Sky {
    pub fn of(weather: Weather) -> Self {
        let stepped = |share: f32| (share.clamp(0.0, 1.0) * 32.0).round() as u32 * 8;
        Self {
            night: stepped(1.0 - weather.daylight),
            cloud: stepped(weather.rain + weather.snow),
            is_wet: weather.rain + weather.snow > 0.0,
        }
    }

    /// In 255ths.
    pub fn daylight(self) -> u8 {
        ((256 - self.night * 7 / 8) * (256 - self.cloud * 3 / 8) / 257) as u8
    }

    /// `low` is how near the horizon it is.
    fn tinge(self, day: u32, low: u32) -> u32 {
        let dusk = self.night * (256 - self.night) / 64 * (256 - self.cloud) / 256;
        let colour =
            blend(blend(day, OVERCAST, self.cloud * 3 / 4), blend(NIGHT[0], NIGHT[1], low), self.night);
        blend(colour, SUNSET, dusk * low / 256 * low / 300)
    }
}

/// The wall and the light of the regions at a chunk's corners, row by row.
#[derive(Clone, Copy)]
pub(super) struct Wall {
    colours: [u32; 4],
    lights: [u32; 4],
    motifs: [u32; 4],
}

/// The ends of a row.
#[inline(always)]
fn ends(corners: [u32; 4], y: i32) -> [u32; 2] {
    [0, 1].map(|side| blend(corners[side], corners[side + 2], 4 * (y & 63) as u32))
}

impl Wall {
    /// With `is_rough`, one corner stands for all.
    pub fn new(land: &Land, origin: CellPos, is_rough: bool) -> Option<Self> {
        let first = land.region(origin)?;
        let others = [(64, 0), (0, 64), (64, 64)]
            .map(|(dx, dy)| if is_rough { None } else { land.region(origin.offset(dx, dy)) });
        let corners = |of: fn(&Region) -> [u8; 3]| {
            [None, others[0].as_ref(), others[1].as_ref(), others[2].as_ref()]
                .map(|it| of(it.unwrap_or(&first)))
                .map(|[a, b, c]| u32::from_be_bytes([0, a, b, c]))
        };
        Some(Self {
            colours: corners(|it| it.wall),
            lights: corners(|it| it.light),
            motifs: corners(|it| it.motifs),
        })
    }

    pub fn light(&self, x: usize, y: i32) -> u32 {
        let [left, right] = ends(self.lights, y);
        blend(left, right, 4 * x as u32)
    }

    #[inline(always)]
    fn row(&self, start: CellPos) -> [u32; 64] {
        let ([colours, motifs], y) =
            ([self.colours, self.motifs].map(|corners| ends(corners, start.y)), start.y);
        let (beds, specks) = (
            &pattern(Texture::Strata).darker[(y >> 1 & 63) as usize],
            &pattern(Texture::Glints).lighter[(y & 63) as usize],
        );
        let (pillars, sway) = (pillars(), ridge(y.wrapping_mul(2), 3, 40));
        let (first, mut row) = (start.x.wrapping_add(sway) as usize % PILLARS, [0; 64]);
        let pillars = &pillars[first..][..64];
        for x in 0..64 {
            let motif = blend(motifs[0], motifs[1], 4 * x as u32);
            let dark = (motif >> 16)
                .wrapping_mul(u32::from(beds[x]) * 2)
                .wrapping_add((128 + (motif >> 9 & 0x7f)).wrapping_mul(pillars[x].into()))
                >> 8;
            let colour = blend(blend(colours[0], colours[1], 4 * x as u32), 0, dark.min(256));
            row[x] = blend(colour, 0xff_ff_ff, (motif & 0xff).wrapping_mul(specks[x].into()) >> 8);
        }
        row
    }
}

const PILLARS: usize = 2048;

/// How dark each column of a wall is, for rock that stands far behind. It repeats, and has 64 more at its end.
fn pillars() -> &'static [u8] {
    static ROW: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let shade = |x: i32| [4, 5].into_iter().map(|salt| 36 * u8::from(ridge(5 * x, salt, 100) > 52)).sum();
        (0..PILLARS + 64).map(|x| shade((x % PILLARS) as i32)).collect()
    });
    &ROW
}

/// For one column of chunks, the row at which each layer starts.
pub(super) struct Backdrop {
    far: [i32; 64],
    near: [i32; 64],
    cave: [i32; 64],
    highest_cave: i32,
    /// The height of a box.
    boxed: Option<i32>,
}

/// A ridge line from 0 to about `height`.
fn ridge(x: i32, salt: u64, height: i32) -> i32 {
    let octave = |shift: u32| {
        let peak = |at: i32| (mix((at as u64) << 8 ^ salt << 4 ^ u64::from(shift)) & 0xff) as i32;
        let (left, right, along) = (peak(x >> shift), peak((x >> shift) + 1), x & ((1 << shift) - 1));
        ((left << shift) + (right - left) * along) * height / (256 * 384)
    };
    octave(8) + octave(6) + octave(4)
}

impl Backdrop {
    pub fn new(land: &Land, left: i32, stride: usize) -> Self {
        let columns = |row: &dyn Fn(i32) -> i32| std::array::from_fn(|x| row(left.saturating_add(x as i32)));
        let Some(generator) = &land.generator else {
            let never = [i32::MAX; 64];
            return Self {
                far: never,
                near: never,
                cave: never,
                highest_cave: i32::MAX,
                boxed: Some(land.bounds.height() as i32),
            };
        };
        let mut cave = [0; 64];
        for (index, cave) in cave.chunks_mut(stride).enumerate() {
            cave.fill(generator.horizon(land.seed, left.saturating_add((index * stride) as i32)));
        }
        Self {
            far: columns(&|x| -10 - ridge(x, 1, 190)),
            near: columns(&|x| 30 - ridge(x, 2, 130)),
            cave,
            highest_cave: cave.into_iter().min().unwrap_or(0),
            boxed: None,
        }
    }

    pub fn is_sky(&self, x: usize, y: i32) -> bool {
        y < self.cave[x]
    }

    /// How far below the sky a cell is.
    pub fn depth(&self, x: usize, y: i32) -> i32 {
        y.saturating_sub(self.cave[x]).max(0)
    }

    #[inline(always)]
    pub fn row(&self, start: CellPos, wall: Option<&Wall>, weather: Sky) -> [u32; 64] {
        let y = start.y;
        let share = |from: i32, to: i32| (y.clamp(from, to) - from) as u32 * 256 / (to - from) as u32;
        if let Some(height) = self.boxed {
            return [blend(0x18_20_36, 0x36_40_58, share(0, height)); 64];
        }
        let sky = blend(blend(0x05_07_18, 0x4a_86_d4, share(-3000, -500)), 0xa8_d0_f0, share(-500, 60));
        let sky = weather.tinge(sky, share(-420, 40));
        let hill = |colour| blend(colour, NIGHT[0], weather.night * 7 / 8);
        let (far, near) = (blend(sky, hill(0x7c_9c_c4), 70), blend(sky, hill(0x5c_84_a4), 120));
        let (rock, relief) = (
            blend(ROCK_WALL, DEEP_WALL, share(0, 1400)),
            &pattern(Texture::Strata).darker[(y >> 1 & 63) as usize],
        );
        let mut row = [0; 64];
        for (x, pixel) in row.iter_mut().enumerate() {
            let hills = if y >= self.near[x] {
                near
            } else if y >= self.far[x] {
                far
            } else {
                sky
            };
            *pixel = hills;
        }
        if y >= self.highest_cave {
            let rock = match wall {
                Some(wall) => wall.row(start),
                None => {
                    relief.map(|darker| rock.wrapping_sub(u32::from(darker / 4).wrapping_mul(0x01_01_01)))
                }
            };
            for (x, pixel) in row.iter_mut().enumerate() {
                let depth = y.wrapping_sub(self.cave[x]);
                let wall = blend(
                    EARTH_WALL,
                    rock[x],
                    (depth.clamp(EARTH_DEPTH, EARTH_DEPTH + 64) as u32).wrapping_sub(EARTH_DEPTH as u32) << 2,
                );
                *pixel = if depth >= 0 { wall } else { *pixel };
            }
        }
        let stars = (256 - share(-2800, -1200)).max(weather.night.saturating_sub(weather.cloud));
        let roll = mix((start.x as u64) << 32 ^ y as u32 as u64);
        for x in bits(u64::from(stars > 0 && roll & 15 == 0) << (roll >> 8 & 63))
            .filter(|&x| y < self.cave[x].min(self.far[x]).min(self.near[x]))
        {
            row[x] = blend(sky, 0xff_ff_ff, stars * (roll >> 16 & 0xff) as u32 / 256);
        }
        row
    }
}
