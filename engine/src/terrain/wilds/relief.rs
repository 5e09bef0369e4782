//! How high the land is. It is a row of zones, each of one biome, which blend at their ends.

use super::{
    biomes::Biome,
    chance::{Noise, Roll, Topic, between},
};
use crate::terrain::surface::{SEA, ramp};

const ZONE: i32 = 1700;
const ZONE_JITTER: i32 = 380;
const BLEND: f32 = 130.0;
const CRATER: f32 = 80.0;

/// All land and all that is on or over it lies between these rows.
pub(super) const TOP: i32 = -1000;
pub(super) const BOTTOM: i32 = 1400;

#[derive(Clone, Copy)]
pub(super) struct Zone {
    pub biome: Biome,
    pub start: i32,
    pub end: i32,
    /// Around 1.
    size: f32,
}

impl Zone {
    pub fn middle(self) -> i32 {
        self.start.midpoint(self.end)
    }

    /// For a volcano.
    fn rim(self) -> f32 {
        60.0 + 430.0 * self.size
    }

    /// The top row of a volcano's lava, if `x` is in its crater.
    pub fn lava_at(self, x: i32) -> Option<i32> {
        (self.biome == Biome::Volcano && (x - self.middle()).abs() < CRATER as i32)
            .then(|| SEA - self.rim() as i32 + 34)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    /// The top row of the ground.
    pub ground: i32,
    pub zone: Zone,
    /// The one across its nearer end.
    pub other: Zone,
    /// From 1 well inside its zone to 0 at an end.
    pub own: f32,
    /// Something is built here, so the ground is as it was made and no cave opens.
    pub is_built: bool,
}

pub(super) struct Relief {
    seed: u64,
    hills: Noise,
    crags: Noise,
    bumps: Noise,
}

fn terraced(height: f32, step: f32) -> f32 {
    let level = (height / step).floor();
    between(height, (level + ramp(height / step - level, 0.4, 0.6)) * step, 0.88)
}

impl Relief {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            hills: Noise::new(seed, 1, 640.0, 3),
            crags: Noise::new(seed, 2, 900.0, 5),
            bumps: Noise::new(seed, 3, 130.0, 2),
        }
    }

    fn zone(&self, index: i32) -> Zone {
        let start = |index| {
            index * ZONE - ZONE / 2
                + Roll::new(self.seed, Topic::Zone, index, 0).either_way(ZONE_JITTER)
                    * i32::from(!(0..=1).contains(&index))
        };
        // Each run of as many zones as there are biomes has them all, in an order of its own.
        let count = Biome::ALL.len() as i32;
        let mut order = Roll::new(self.seed, Topic::Zone, index.div_euclid(count), 1);
        let place =
            (index.rem_euclid(count) * order.within(1, count - 1) + order.within(0, count - 1)) % count;
        let size = Roll::new(self.seed, Topic::Zone, index, 2).within(70, 125) as f32 / 100.0;
        Zone {
            biome: if index == 0 { Biome::Meadows } else { Biome::ALL[place as usize] },
            start: start(index),
            end: start(index + 1),
            size,
        }
    }

    /// The one that has `x`, and the one across its nearer end.
    pub fn zones(&self, x: i32) -> [Zone; 2] {
        let guess = (x + ZONE / 2).div_euclid(ZONE);
        let near = self.zone(guess);
        let index = guess + i32::from(x >= near.end) - i32::from(x < near.start);
        let own = if index == guess { near } else { self.zone(index) };
        [own, self.zone(if x < own.middle() { index - 1 } else { index + 1 })]
    }

    /// Above the sea.
    fn height(&self, zone: Zone, x: i32) -> f32 {
        let (hills, bumps, size) = (self.hills.at(x, 170.0), self.bumps.at(x, 50.0), zone.size);
        let (inner, off_middle) =
            (ramp((x - zone.start).min(zone.end - x) as f32, 0.0, 420.0), (x - zone.middle()).abs() as f32);
        let crags = || self.crags.at(x, 410.0);
        match zone.biome {
            Biome::Meadows | Biome::Skylands => 46.0 + 34.0 * hills + 3.0 * bumps,
            Biome::Forest => 78.0 + 64.0 * hills * size + 4.0 * bumps,
            Biome::Mountains => 70.0 + inner * size * (470.0 - 440.0 * crags().abs()),
            Biome::Dunes => 70.0 - 60.0 * self.hills.at(x, 9000.0).abs() + 20.0 * hills,
            Biome::Canyons => {
                let gorge = ramp(self.hills.at(x, 3000.0).abs(), 0.34, 0.03) * inner;
                terraced(between(60.0 + inner * size * (170.0 + 50.0 * hills), -24.0, gorge), 44.0)
                    + 3.0 * bumps
            }
            Biome::Glacier => {
                let crevasse = ramp(self.hills.at(x, 5000.0).abs(), 0.06, 0.0);
                60.0 + inner * (size * (210.0 + 80.0 * hills) - 84.0 * crevasse) + 5.0 * bumps
            }
            Biome::Volcano if off_middle < CRATER => zone.rim() - 70.0 * ramp(off_middle, CRATER - 6.0, 24.0),
            Biome::Volcano => {
                let up =
                    (1.0 - (off_middle - CRATER) / ((zone.end - zone.start) as f32 / 2.0 - CRATER)).max(0.0);
                between(60.0, zone.rim(), up * up) + (1.0 - up) * (12.0 * bumps + 20.0 * hills)
            }
            Biome::Swamp => 3.0 + 13.0 * bumps + 6.0 * hills,
            Biome::Jungle => {
                between(80.0 + 84.0 * hills, terraced(80.0 + 84.0 * hills, 50.0), 0.7) + 5.0 * bumps
            }
            Biome::Reef => -30.0 - inner * (46.0 - 70.0 * hills) + 9.0 * bumps,
            Biome::Trench => {
                -50.0
                    - inner * (170.0 + 70.0 * crags())
                    - 620.0 * size * ramp(off_middle + 60.0 * hills, 260.0, 30.0)
                    + 8.0 * bumps
            }
            Biome::Cliffs => {
                terraced(70.0 + inner * (30.0 + 260.0 * hills * size), 84.0) + 3.0 * bumps - 14.0
            }
        }
    }

    /// Before anything is built.
    pub fn column(&self, x: i32) -> Column {
        let [zone, other] = self.zones(x);
        let own = ramp((x - zone.start).min(zone.end - x) as f32, -BLEND, BLEND);
        let wild = if own < 1.0 {
            between(self.height(other, x), self.height(zone, x), own)
        } else {
            self.height(zone, x)
        };
        // Every seed starts with a lake, a level place and a bluff.
        let (at, is_home) = (x as f32, ramp((x as f32).abs(), 720.0, 420.0));
        let home = 22.0 - 74.0 * ramp((at + 140.0).abs(), 110.0, 10.0) + 76.0 * ramp(at, 170.0, 250.0);
        Column {
            ground: SEA - between(wild, home, is_home) as i32,
            zone,
            other,
            own: 2.0 * own - 1.0,
            is_built: false,
        }
    }
}
