//! Marks for the endless world.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use grainfall::{CellRect, Edit, Generator, Wilds, World};

use crate::{
    Mark::{AtLeast, AtMost},
    baseline, median, ms, report, scene, ticks, typical,
};

/// The argument that makes this program a journey, so that each has its own peak of memory.
pub const CHILD: &str = "journey";

/// Plays at 60 ticks a second while scrolling at 2,000 cells a second. Returns each tick's milliseconds,
/// with `edits`, and how many ticks waited for a chunk.
fn play(world: &mut World, count: u32, mut edits: impl FnMut(&mut World, i32)) -> (Vec<f64>, u32) {
    let (start, mut late) = (Instant::now(), 0);
    let tick = |tick: u32| {
        std::thread::sleep(
            (start + Duration::from_secs(1) * (tick + 30) / 60).saturating_duration_since(Instant::now()),
        );
        let (before, x) = (world.stats().late_chunks, tick as i32 * 2_000 / 60);
        let time = ms(|| {
            world.apply(&Edit::look((x, 100))).unwrap();
            edits(world, x);
            world.step().unwrap();
        });
        late += u32::from(world.stats().late_chunks > before);
        time
    };
    ((0..count).map(tick).collect(), late)
}

pub fn scrolling(terrain: &str) {
    let (_, late) = play(&mut scene(terrain, 2), 1_800, |_, _| {});
    report(
        &format!("scrolling {terrain} at 2,000 cells a second, % of ticks that wait for no chunk"),
        100.0 - f64::from(late) / 18.0,
        AtLeast(99.0),
    );
}

pub fn spikes() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), scene("endless", 2));
    world.save_to(folder.path().join("world.grainfall")).unwrap();
    ticks(&mut world, 2);
    let (times, _) = play(&mut world, 900, |world, x| match world.tick() % 150 {
        50 => world.apply(&Edit::blast((x + 600, 150), 100)).unwrap(),
        100 => {
            world.poll_checkpoint().transpose().unwrap();
            assert!(world.checkpoint().unwrap());
        }
        _ => {}
    });
    let mut busy = scene("mix", 2);
    let busy = median((0..150).map(|_| ticks(&mut busy, 1)).collect());
    let slowest = times.into_iter().fold(0.0, f64::max);
    report(
        "slowest tick of scrolling, blasts and checkpoints, over mix's median",
        slowest / busy,
        AtMost(4.0),
    );
}

/// Travels, leaving a mark in every chunk on the way, and prints the peak memory in KiB. Linux only.
pub fn journey(terrain: &str, cells: i32) {
    let mut world = scene(terrain, 2);
    let wood = world.materials().id("wood").unwrap();
    for x in (0..cells).step_by(500) {
        world.apply(&Edit::look((x, 0))).unwrap();
        world.apply(&Edit::rect(CellRect::new((x, 300), 500, 70), wood).chance(0.5)).unwrap();
        world.step().unwrap();
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .filter(|line| line.starts_with("VmHWM"))
        .flat_map(|line| line.split_whitespace().nth(1))
        .for_each(|size| print!("{size}"));
}

pub fn memory(terrain: &str) {
    let peak = |cells: &str| {
        let output =
            Command::new(std::env::current_exe().unwrap()).args([CHILD, terrain, cells]).output().unwrap();
        assert!(output.status.success());
        String::from_utf8_lossy(&output.stdout).parse::<f64>().ok().map(|kib| kib / 1024.0)
    };
    let Some((long, short)) = peak("100000").and_then(|short| Some((peak("1000000")?, short))) else {
        return println!("peak memory is measured only on Linux");
    };
    report(&format!("a journey of a million cells in {terrain}, peak MiB"), long, AtMost(300.0));
    report("that over the peak of a tenth of the journey", long / short, AtMost(1.3));
}

pub fn files() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), scene("endless", 2));
    let path = folder.path().join("world.grainfall");
    let size = |world: &mut World| {
        world.save_to(&path).unwrap();
        std::fs::metadata(&path).unwrap().len() as f64
    };
    for x in (0..100_000).step_by(250) {
        world.apply(&Edit::look((x, x % 20_000 / 10))).unwrap();
        ticks(&mut world, 2);
    }
    let untouched = size(&mut world);
    report("an untouched world after 100,000 cells, KiB", untouched / 1024.0, AtMost(100.0));
    let (ground, wood) = (CellRect::new((0, 128), 2048, 1024), world.materials().id("wood").unwrap());
    ground.chunks().for_each(|chunk| world.set(chunk.origin(), wood).unwrap());
    report(
        "changed terrain, bytes per cell",
        (size(&mut world) - untouched) / ground.area() as f64,
        AtMost(1.5),
    );
}

/// The view is on untouched land that has a storm all the way across.
pub fn storm() {
    let is_stormy = |&x: &i32| {
        (-4..=4).all(|step| Wilds::new().weather(0, 300, x + 240 * step).is_some_and(|it| it.thunder > 0.8))
    };
    let x = (0..).step_by(100).find(is_stormy).unwrap();
    let cost = typical(|| {
        let mut world = scene("wilds", 1);
        world.apply(&Edit::look((x, 0))).unwrap();
        ticks(&mut world, 10);
        ticks(&mut world, 1_200) / baseline("mix", 150)
    });
    report("a view of untouched wilds in a storm, over the baseline's mix", cost, AtMost(0.1));
}
