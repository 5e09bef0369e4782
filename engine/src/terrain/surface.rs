//! The lie of the land: how high the ground is in each column, and what grows there.

use fastnoise_lite::{FastNoiseLite, FractalType};

use crate::base::chance::mix;

/// The top row of every sea and open lake. One level for all keeps them at rest.
pub(super) const SEA: i32 = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Biome {
    Shore,
    Dunes,
    Forest,
    Peaks,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    /// The top row of the ground.
    pub ground: i32,
    /// How deep sand, snow and dirt lie, in that order from the top. They thin out where biomes blend.
    pub cover: [i32; 3],
    pub biome: Biome,
    /// How far caves stay below the ground. Below 0, they break through.
    pub roof: f32,
}

pub(super) fn noise(seed: u64, salt: u64, wavelength: f32, octaves: i32) -> FastNoiseLite {
    let mut noise = FastNoiseLite::with_seed(mix(mix(seed) ^ salt) as i32 >> 1);
    noise.set_frequency(Some(1.0 / wavelength));
    noise.set_fractal_type(Some(if octaves > 1 { FractalType::FBm } else { FractalType::None }));
    noise.set_fractal_octaves(Some(octaves));
    noise
}

/// 0 at `from`, 1 at `to`, and smooth in between.
pub(super) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

pub(super) struct Surface {
    continent: FastNoiseLite,
    dryness: FastNoiseLite,
    hills: FastNoiseLite,
    crags: FastNoiseLite,
}

impl Surface {
    pub fn new(seed: u64) -> Self {
        Self {
            continent: noise(seed, 1, 9000.0, 2),
            dryness: noise(seed, 2, 5200.0, 1),
            hills: noise(seed, 3, 620.0, 3),
            crags: noise(seed, 4, 900.0, 5),
        }
    }

    pub fn column(&self, x: i32) -> Column {
        let at = |noise: &FastNoiseLite, row: f64| noise.get_noise_2d(f64::from(x), row);
        // Around the origin every seed has a lake on the left and a wooded hill on the right.
        let home = ramp((x as f32).abs(), 1100.0, 330.0);
        let continent = at(&self.continent, 3100.0) * (1.0 - home);
        let (ocean, peaks) = (ramp(continent, -0.15, -0.5), ramp(continent, 0.15, 0.55));
        let dunes = ramp(at(&self.dryness, 1700.0) * (1.0 - home), 0.12, 0.34) * (1.0 - peaks);
        let (hills, crags) = (at(&self.hills, 170.0), at(&self.crags, 410.0));
        let dune = 30.0 - 46.0 * at(&self.hills, 9000.0).abs() + 14.0 * hills;
        let lowland = (34.0 + 62.0 * hills) * (1.0 - dunes) + (dune + 16.0) * dunes;
        let wild = lowland + peaks * (480.0 - 420.0 * crags.abs()) - ocean * 260.0;
        let (lake, hill) = (ramp((x as f32 + 170.0).abs(), 170.0, 20.0), ramp(x as f32, 0.0, 260.0));
        let height = wild * (1.0 - home) + (14.0 - 66.0 * lake + 52.0 * hill + 9.0 * hills) * home;

        let (beach, cold) = (ramp(height, 12.0, 2.0), ramp(height + 50.0 * hills, 170.0, 260.0));
        let sand = (beach * (9.0 + 4.0 * hills)).max(dunes * 34.0);
        let dirt =
            (1.0 - ramp(height, 120.0, 220.0)) * (1.0 - dunes) * (20.0 + 14.0 * crags) * (1.0 - 0.7 * beach);
        let cover = [sand, cold * (11.0 + 6.0 * crags), dirt].map(|depth| depth as i32);
        let biome = match cover {
            _ if height < 8.0 => Biome::Shore,
            [(1..), _, _] => Biome::Dunes,
            [_, 0, (1..)] => Biome::Forest,
            _ => Biome::Peaks,
        };
        let mouth = ramp(at(&self.hills, 5000.0), 0.2, 0.45)
            * ramp(height, 20.0, 40.0)
            * (1.0 - dunes)
            * (1.0 - home);
        Column { ground: SEA - height as i32, cover, biome, roof: 44.0 - 90.0 * mouth }
    }
}
