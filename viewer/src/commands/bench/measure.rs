//! Times one run of a scene.

use std::{
    panic::resume_unwind,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Result;
use grainfall::{Options, Scene, Stats, World};
use serde::Serialize;

#[derive(Clone, Serialize)]
pub struct Measurement {
    pub threads: usize,
    pub ms_per_tick: f64,
    /// Sleeping cells cost nothing, so they do not count.
    pub cells_per_second: f64,
    pub median_ms: f64,
    pub p99_ms: f64,
    pub slowest_ms: f64,
    pub fall_ms: f64,
    pub rules_ms: f64,
    pub pressure_ms: f64,
    pub particles_ms: f64,
    pub bodies_ms: f64,
    pub air_ms: f64,
    pub machines_ms: f64,
    /// The part of the time that only one thread could use.
    pub serial_share: f64,
    pub hash: String,
}

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

pub fn median_by<T>(mut items: Vec<T>, key: impl Fn(&T) -> f64) -> Option<T> {
    items.sort_by(|a, b| key(a).total_cmp(&key(b)));
    let middle = items.len() / 2;
    items.into_iter().nth(middle)
}

pub fn measure(scene: &Path, options: &Options, threads: usize, ticks: u32) -> Result<Measurement> {
    let mut world = Scene::open(scene, &options.clone().threads(threads))?.world;
    let (mut times, mut stats) = (Vec::new(), Vec::new());
    for _ in 0..ticks {
        let start = Instant::now();
        world.step()?;
        times.push(ms(start.elapsed()));
        stats.push(world.stats());
    }
    times.sort_by(f64::total_cmp);
    let mean = |time: fn(&Stats) -> Duration| ms(stats.iter().map(time).sum()) / f64::from(ticks);
    let total_ms: f64 = times.iter().sum();
    let simulated: u64 = stats.iter().map(|it| it.simulated_cells).sum();
    Ok(Measurement {
        threads,
        ms_per_tick: total_ms / f64::from(ticks),
        cells_per_second: simulated as f64 / total_ms.max(f64::MIN_POSITIVE) * 1e3,
        median_ms: times[times.len() / 2],
        p99_ms: times[(times.len() * 99).div_ceil(100) - 1],
        slowest_ms: times[times.len() - 1],
        fall_ms: mean(|it| it.fall_time),
        rules_ms: mean(|it| it.rules_time),
        pressure_ms: mean(|it| it.pressure_time),
        particles_ms: mean(|it| it.particles_time),
        bodies_ms: mean(|it| it.bodies_time),
        air_ms: mean(|it| it.air_time),
        machines_ms: mean(|it| it.machines_time),
        serial_share: mean(|it| it.serial_time) / mean(|it| it.tick_time),
        hash: world.hash()?.to_string(),
    })
}

/// The milliseconds a tick of the slowest of `count` worlds, each on one thread, that run at once.
pub fn side_by_side(scene: &Path, options: &Options, count: usize, ticks: u32) -> Result<f64> {
    let open = |_| Ok(Scene::open(scene, &options.clone().threads(1))?.world);
    let worlds = (0..count).map(open).collect::<Result<Vec<_>>>()?;
    let start = Instant::now();
    std::thread::scope(|scope| {
        let run = |mut world: World| {
            std::thread::Builder::new().spawn_scoped(scope, move || (0..ticks).try_for_each(|_| world.step()))
        };
        let threads = worlds.into_iter().map(run).collect::<Result<Vec<_>, _>>()?;
        threads
            .into_iter()
            .try_for_each(|thread| anyhow::Ok(thread.join().unwrap_or_else(|panic| resume_unwind(panic))?))
    })?;
    Ok(ms(start.elapsed()) / f64::from(ticks))
}

/// The time to copy this many cells, at the engine's three bytes each.
pub fn copy_ms(cells: u64) -> f64 {
    let (from, mut to) = (vec![1u8; 3 * cells as usize], vec![2u8; 3 * cells as usize]);
    let copy = |_| {
        let start = Instant::now();
        to.copy_from_slice(std::hint::black_box(&from));
        std::hint::black_box(&to);
        ms(start.elapsed())
    };
    median_by((0..9).map(copy).collect(), |ms| *ms).unwrap_or_default()
}
