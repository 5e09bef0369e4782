//! Marks for the air.

use grainfall::{CellRect, Edit, World};

use crate::{Mark::AtMost, baseline, boxed, fill, ms, report, ticks, typical};

/// Milliseconds per tick of a box in which gusts have stirred the air of every chunk.
fn disturbed() -> f64 {
    let mut world = boxed(1024, 1024);
    for index in 0..16 {
        let (at, way) =
            ((128 + index % 4 * 256, 128 + index / 4 * 256), if index % 3 == 0 { -6.0 } else { 6.0 });
        world.apply(&Edit::wind(at, 120, (way, way / 2.0))).unwrap();
    }
    ticks(&mut world, 30);
    let time = ticks(&mut world, 100);
    assert_eq!(world.stats().air_chunks, 256);
    time
}

/// Milliseconds per tick of a trickle of sand, in a box whose air has been disturbed and has come to rest, or never was.
fn trickle(was_disturbed: bool) -> f64 {
    let mut world = boxed(1024, 1024);
    if was_disturbed {
        world.apply(&Edit::wind((512, 512), 256, (6.0, 0.0))).unwrap();
    }
    ticks(&mut world, 1_000);
    assert!(world.is_asleep());
    let sand = world.materials().id("sand").unwrap();
    let pour = |_| {
        world.apply(&Edit::circle((500, 800), 2, sand).chance(0.3)).unwrap();
        ms(|| world.step().unwrap())
    };
    (0..2_000).map(pour).sum::<f64>() / 2_000.0
}

fn ticks_until_still(mut world: World, at: (i32, i32)) -> f64 {
    world.apply(&Edit::blast(at, 100)).unwrap();
    while world.stats().air_chunks > 0 {
        world.step().unwrap();
    }
    world.tick() as f64
}

pub fn marks() {
    let cost = typical(|| disturbed() / baseline("mix", 150));
    report("air disturbed all over a 1024 box, over the baseline's mix", cost, AtMost(0.1));
    let still = typical(|| trickle(true) / trickle(false));
    report("a trickle of sand in air that has come to rest, over air never stirred", still, AtMost(1.1));
    for (place, top) in [("in open air", 1_023), ("on stone", 512), ("in stone", 0)] {
        let mut world = boxed(1024, 1024);
        fill(&mut world, CellRect::between((0, top), (1023, 1023)), "stone");
        let what = format!("ticks until the air of a blast of radius 100 sleeps, {place}");
        report(&what, ticks_until_still(world, (512, 512)), AtMost(600.0));
    }
}
