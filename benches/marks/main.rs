//! Measures every mark that the manual states. Name groups to run only those:
//! `cargo bench --bench marks -- speed drawing`. `ROUNDS` sets how often each ratio is measured.

mod air;
#[path = "../../viewer/src/commands/bench/baseline.rs"]
mod baseline;
mod bodies;
mod drawing;
mod inferno;
mod library;
mod machines;
mod release_1;
mod speed;
mod travel;

use std::{alloc::System, time::Instant};

use grainfall::{CellRect, Edit, Options, Scene, World};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[derive(Clone, Copy)]
enum Mark {
    AtLeast(f64),
    AtMost(f64),
}

fn report(what: &str, measured: f64, mark: Mark) {
    let (sign, limit, met) = match mark {
        Mark::AtLeast(limit) => ("≥", limit, measured >= limit),
        Mark::AtMost(limit) => ("≤", limit, measured <= limit),
    };
    println!("{what:72} {measured:10.4}  {sign} {limit:<6} {}", if met { "met" } else { "MISSED" });
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn rounds(usual: u32) -> u32 {
    std::env::var("ROUNDS").map_or(usual, |text| text.parse().expect("ROUNDS is a number"))
}

/// The median over several rounds. Each round measures both sides of its ratio, one after the other.
fn typical(mut round: impl FnMut() -> f64) -> f64 {
    median((0..rounds(7)).map(|_| round()).collect())
}

fn ms<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64() * 1e3
}

fn scene(name: &str, threads: usize) -> World {
    Scene::open(name, &Options::new().threads(threads)).unwrap().world
}

fn boxed(width: u32, height: u32) -> World {
    World::boxed(width, height, &Options::new().threads(1)).unwrap()
}

fn fill(world: &mut World, rect: CellRect, name: &str) {
    world.apply(&Edit::rect(rect, world.materials().id(name).unwrap())).unwrap();
}

/// Milliseconds per tick.
fn ticks(world: &mut World, count: u32) -> f64 {
    ms(|| (0..count).for_each(|_| world.step().unwrap())) / f64::from(count)
}

fn baseline(scene: &str, ticks: u32) -> f64 {
    baseline::Grid::new(scene, 1024).unwrap().time(ticks)
}

fn main() {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    if let [first, terrain, cells] = &args[..]
        && first == travel::CHILD
    {
        return travel::journey(terrain, cells.parse().unwrap());
    }
    let groups: [(&str, fn()); 19] = [
        ("library", library::marks),
        ("speed", speed::busy),
        ("release-1", release_1::compare),
        ("mayhem", speed::mayhem),
        ("scaling", speed::scaling),
        ("quiet", speed::quiet),
        ("chemistry", speed::chemistry),
        ("bodies", bodies::marks),
        ("air", air::marks),
        ("machines", machines::marks),
        ("drawing", drawing::frame),
        ("window", drawing::window),
        ("scrolling", || travel::scrolling("endless")),
        ("wilds-scrolling", || travel::scrolling("wilds")),
        ("wilds-memory", || travel::memory("wilds")),
        ("storm", travel::storm),
        ("spikes", travel::spikes),
        ("memory", || travel::memory("endless")),
        ("files", travel::files),
    ];
    println!("SIMD {}", scene("settled-64", 1).stats().simd);
    groups
        .iter()
        .filter(|group| args.is_empty() || args.iter().any(|arg| arg == group.0))
        .for_each(|group| group.1());
}
