//! Day and night, and the weather.

use super::{
    chance::{Noise, between},
    relief::Relief,
};
use crate::terrain::{Weather, surface::ramp};

/// Ten minutes, at 60 ticks a second.
const DAY: u64 = 36_000;
/// A world starts this long after sunrise.
const START: u64 = 3_000;
/// The sun is up for this share of the day, and rises and sets in this share.
const DAYTIME: f32 = 0.68;
const TWILIGHT: f32 = 0.035;
/// The weather of one biome gives way to the next over this many cells each way.
const BLEND: f32 = 400.0;

pub(super) fn weather(seed: u64, tick: u64, x: i32) -> Weather {
    let hour = ((tick + START) % DAY) as f32 / DAY as f32;
    let daylight = ramp(hour, DAYTIME + TWILIGHT, DAYTIME - TWILIGHT) * ramp(hour, 0.0, 2.0 * TWILIGHT);
    let [zone, other] = Relief::new(seed).zones(x);
    let own = ramp((x - zone.start).min(zone.end - x) as f32, -BLEND, BLEND);
    let [wetness, cold] =
        [|it: &super::biomes::Traits| it.wetness, |it: &super::biomes::Traits| f32::from(it.is_cold)]
            .map(|of| between(of(other.biome.traits()), of(zone.biome.traits()), own));
    // Fronts drift, and the first minutes at the start are fair.
    let (drifted, time) = (x.wrapping_sub((tick / 4 % (1 << 30)) as i32), tick as f64 * 0.45);
    let fair = ramp(tick as f32 + 3.0 * (x as f32).abs(), 12_000.0, 5_000.0);
    let front = Noise::new(seed, 20, 7_000.0, 2).at(drifted, time) - fair;
    let falling = ramp(front + 0.6 * wetness, 0.52, 0.9) * ramp(wetness, 0.0, 0.2);
    let wind = Noise::new(seed, 21, 9_000.0, 2).at(drifted, time) * (1.0 + 1.5 * ramp(front, 0.1, 0.6));
    Weather {
        daylight,
        rain: falling * (1.0 - cold),
        snow: falling * cold,
        wind,
        thunder: ramp(falling * (1.0 - cold), 0.7, 1.0),
    }
}
