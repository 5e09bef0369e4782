//! Marks for circuits and creatures.

use grainfall::{CellRect, Edit, World};

use crate::{Mark::AtMost, baseline, boxed, fill, report, ticks, typical};

/// 10,000 creatures: birds and fireflies over ants on soil with worms in it, and fish.
fn creatures() -> f64 {
    let mut world = boxed(2176, 1024);
    // The bank is wide, since a lake is read whenever a chunk that it reaches into is awake.
    fill(&mut world, CellRect::new((0, 600), 1000, 424), "dirt");
    fill(&mut world, CellRect::new((1000, 590), 132, 434), "steel");
    fill(&mut world, CellRect::new((1132, 600), 1044, 424), "water");
    let homes = [
        ("bird", (0, 0), 40, 5),
        ("firefly", (0, 320), 40, 5),
        ("worm", (0, 620), 19, 8),
        ("fish", (1140, 620), 19, 8),
    ];
    for (name, (left, top), across, down) in homes {
        let id = world.materials().id(name).unwrap();
        (0..2_375).for_each(|index| {
            world.set((left + 5 + index % 50 * across, top + 5 + index / 50 * down), id).unwrap()
        });
    }
    let ant = world.materials().id("ant").unwrap();
    (0..500).for_each(|index| world.set((2 * index, 599), ant).unwrap());
    ticks(&mut world, 100);
    let time = ticks(&mut world, 200);
    let totals = world.totals(world.bounds()).unwrap();
    assert!(
        totals.iter().filter(|it| world.materials()[it.0].is_creature()).map(|it| it.1.cells()).sum::<f64>()
            > 9_500.0
    );
    time
}

/// 1,000 gates of 3×3 cells, in chains that each follow a clock.
fn gates() -> f64 {
    let mut world = boxed(1024, 1024);
    for y in (0..40).map(|row| 10 + 25 * row) {
        fill(&mut world, CellRect::new((8, y + 1), 260, 1), "copper");
        world
            .apply(
                &Edit::rect(CellRect::new((5, y), 3, 3), world.materials().id("clock").unwrap()).setting(2),
            )
            .unwrap();
        (1..=25).for_each(|gate| fill(&mut world, CellRect::new((5 + 10 * gate, y), 3, 3), "not gate"));
    }
    ticks(&mut world, 600);
    let last = |world: &World| world.get((256, 11)).unwrap().powered;
    let switches = (0..200).filter(|_| last(&world) != (world.step(), last(&world)).1).count();
    assert!(switches >= 8, "the last gate of a chain switched {switches} times");
    ticks(&mut world, 200)
}

pub fn marks() {
    report(
        "10,000 creatures, over the baseline's mix",
        typical(|| creatures() / baseline("mix", 150)),
        AtMost(0.25),
    );
    report(
        "1,000 gates that all switch, over the baseline's mix",
        typical(|| gates() / baseline("mix", 150)),
        AtMost(0.25),
    );
}
