//! Marks for rigid bodies.

use grainfall::{CellRect, Edit, World};

use crate::{Mark::AtMost, baseline, boxed, fill, ms, report, scene, ticks, typical};

/// 300 crates, beams and discs of 100 to 400 cells, spinning in the air over a bed of sand.
fn tumbling() -> World {
    let mut world = boxed(1024, 1024);
    fill(&mut world, CellRect::new((0, 900), 1024, 124), "sand");
    let wood = world.materials().id("wood").unwrap();
    for index in 0..300 {
        let (at, size) =
            ((20 + index % 25 * 40 + index / 25 % 2 * 10, 380 + index / 25 * 42), index as u32 * 7 % 11);
        let edit = match index % 3 {
            0 => Edit::rect(CellRect::centred(at, 10 + size, 10 + size), wood),
            1 => Edit::rect(CellRect::centred(at, 20 + size, 5 + size / 2), wood),
            _ => Edit::circle(at, 6 + size / 2, wood),
        };
        world.apply(&edit.loose()).unwrap();
        let spin = f64::from(index % 7 - 3) * 2.0;
        world.apply(&Edit::velocity(world.body_at(at).unwrap(), (0.0, 0.0), spin)).unwrap();
    }
    assert_eq!(world.bodies().filter(|body| (100..=400).contains(&body.cells)).count(), 300);
    world
}

/// Milliseconds per tick of a trickle of sand, under shelves with 5,000 crates that are bodies or ground.
fn trickle_under_crates(are_bodies: bool) -> f64 {
    let mut world = boxed(2048, 2048);
    let [wood, sand] = ["wood", "sand"].map(|name| world.materials().id(name).unwrap());
    for shelf in 0..50 {
        fill(&mut world, CellRect::new((0, 20 + shelf * 20), 2048, 2), "steel");
        for place in 0..100 {
            let edit = Edit::rect(CellRect::new((place * 20, 10 + shelf * 20), 10, 10), wood);
            world.apply(&if are_bodies { edit.loose() } else { edit }).unwrap();
        }
    }
    ticks(&mut world, 100);
    assert!(world.is_asleep() && world.stats().bodies == if are_bodies { 5_000 } else { 0 });
    let pour = |_| {
        world.apply(&Edit::circle((500, 1_800), 2, sand).chance(0.3)).unwrap();
        ticks(&mut world, 1)
    };
    (0..1_000).map(pour).sum::<f64>() / 1_000.0
}

/// The time of looking for loose pieces, over all the rest.
fn loosening(mut world: World, count: u32) -> f64 {
    let (mut all, mut looking) = (0.0, 0.0);
    for _ in 0..count {
        all += ms(|| world.step().unwrap());
        looking += world.stats().loosening_time.as_secs_f64() * 1e3;
    }
    looking / (all - looking)
}

pub fn marks() {
    let tumble = typical(|| ticks(&mut tumbling(), 300) / baseline("mix", 150));
    report("300 bodies tumbling onto sand, over the baseline's mix", tumble, AtMost(0.333));
    let sleepers = typical(|| trickle_under_crates(true) / trickle_under_crates(false));
    report("a trickle of sand beside 5,000 sleeping bodies, over none", sleepers, AtMost(1.1));
    let fire = typical(|| loosening(scene("forest-fire", 1), 2_000));
    report("looking for loose pieces, over the rest of forest-fire", fire, AtMost(0.1));
    let blast = typical(|| {
        let mut world = scene("endless", 1);
        world.schedule(1, Edit::blast((0, 200), 100)).unwrap();
        loosening(world, 120)
    });
    report("that over the rest of a blast of radius 100", blast, AtMost(0.1));
}
