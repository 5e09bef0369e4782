//! Marks for closed boxes.

use grainfall::{CellRect, Edit, Materials, Options, Scene, World};

use crate::{
    ALLOCATOR,
    Mark::{AtLeast, AtMost},
    baseline,
    inferno::inferno,
    report, scene, ticks, typical,
};

pub fn busy() {
    for (name, count, mark) in [("mix", 150, 6.0), ("sandfall", 100, 6.0), ("dam", 600, 1.0)] {
        let ratio = typical(|| baseline(name, count) / ticks(&mut scene(name, 1), count));
        report(&format!("{name}, one thread, times as fast as the baseline"), ratio, AtLeast(mark));
    }
    let mut world = scene("mix", 2);
    ticks(&mut world, 100);
    let region = stats_alloc::Region::new(ALLOCATOR);
    ticks(&mut world, 50);
    let change = region.change();
    report(
        "mix, allocations per tick once warm",
        (change.allocations + change.reallocations) as f64 / 50.0,
        AtMost(10.0),
    );
    report("mix, bytes per loaded cell", world.memory() as f64 / (1024.0 * 1024.0), AtMost(6.0));
}

/// Over `count` ticks: nanoseconds per awake cell, and the serial share in percent.
fn profile(mut world: World, count: u32) -> (f64, f64) {
    let (mut time, mut serial, mut cells) = (0.0, 0.0, 0.0);
    for _ in 0..count {
        world.step().unwrap();
        let stats = world.stats();
        time += stats.tick_time.as_secs_f64();
        serial += stats.serial_time.as_secs_f64();
        cells += stats.simulated_cells as f64;
    }
    (time * 1e9 / cells, 100.0 * serial / time)
}

pub fn scaling() {
    let two = typical(|| ticks(&mut scene("mix", 1), 150) / ticks(&mut scene("mix", 2), 150));
    report("mix, two threads, times as fast as one", two, AtLeast(1.85));
    let mut shares = Vec::new();
    let growth = typical(|| {
        let (large, share) = profile(scene("mix-4096", 1), 40);
        shares.push(share);
        large / profile(scene("mix", 1), 40).0
    });
    report("mix, time per awake cell at 4096 over that at 1024", growth, AtMost(1.3));
    report("mix-4096, % of a tick on one thread", crate::median(shares), AtMost(3.0));
    report("dam-4096, % of a tick on one thread", profile(scene("dam-4096", 1), 600).1, AtMost(10.0));
}

/// A sleeping box whose bottom 512 rows are `bed`. Returns the milliseconds per tick of a trickle into it.
fn trickle(size: (u32, u32), bed: &str, drop: &str, threads: usize) -> f64 {
    let mut world = World::boxed(size.0, size.1, &Options::new().threads(threads)).unwrap();
    let [bed, drop] = [bed, drop].map(|name| world.materials().id(name).unwrap());
    let top = size.1 as i32 - 512;
    world.apply(&Edit::rect(CellRect::new((0, top), size.0, 512), bed)).unwrap();
    ticks(&mut world, 3);
    assert!(world.is_asleep());
    let pour = |world: &mut World| {
        world.apply(&Edit::circle((500, top - 200), 2, drop).chance(0.3)).unwrap();
        ticks(world, 1)
    };
    (0..1_000).map(|_| pour(&mut world)).sum::<f64>() / 1_000.0
}

pub fn quiet() {
    let mut world = scene("settled", 1);
    ticks(&mut world, 2);
    report(
        "a sleeping world, % of the baseline's tick",
        100.0 * ticks(&mut world, 10_000) / baseline("settled", 100),
        AtMost(1.0),
    );
    let mut world = scene("dam", 1);
    while !world.is_asleep() {
        ticks(&mut world, 100);
    }
    report(
        "liquid that has come to rest, % of the baseline's tick",
        100.0 * ticks(&mut world, 10_000) / baseline("settled", 100),
        AtMost(1.0),
    );
    let lake = trickle((4096, 1024), "water", "water", 1) / baseline("dam", 600);
    report("a trickle into a 4096×512 lake, over the baseline's dam", lake, AtMost(0.25));
    let sand = |side, threads| trickle((side, side), "sand", "sand", threads);
    report(
        "a trickle of sand, in a 4096 box over a 1024 one",
        typical(|| sand(4096, 1) / sand(1024, 1)),
        AtMost(1.3),
    );
    report(
        "a trickle of sand, on eight threads over one",
        typical(|| sand(1024, 8) / sand(1024, 1)),
        AtMost(1.0),
    );
}

const SANDS: u32 = 150;

/// A scene whose sand is upright stripes of as many new materials. Each has a reaction, but with acid, which
/// is absent: matter moves as in the plain scene, and only the number of materials differs.
fn with_many_sands(scene: &str) -> World {
    let definition = |index| {
        format!(
            "[[material]]\nname = 'm{index}'\nparent = 'sand'\n\
             [[reaction]]\ninputs = ['m{index}', 'acid']\noutputs = ['air', 'water']\n"
        )
    };
    let many =
        Materials::default().with_toml("many", &(0..SANDS).map(definition).collect::<String>()).unwrap();
    let mut world = Scene::open(scene, &Options::new().threads(1).materials(many.clone())).unwrap().world;
    let (bounds, sand) = (world.bounds(), many.id("sand").unwrap());
    for index in 0..SANDS {
        let [left, right] = [index, index + 1].map(|edge| edge * bounds.width() / SANDS);
        let stripe = CellRect::new((left as i32, 0), right - left, bounds.height());
        let material = many.id(&format!("m{index}")).unwrap();
        world.apply(&Edit::rect(stripe, material).replacing(sand)).unwrap();
        assert!(world.totals(stripe).unwrap().of(material).fill() > 0);
    }
    world
}

pub fn chemistry() {
    let burning = typical(|| ticks(&mut inferno(1024, 1024), 150) / baseline("mix", 150));
    report("hot and burning all over, over the baseline's mix", burning, AtMost(1.0));
    for (name, count) in [("mix", 150), ("sandfall", 100)] {
        let ratio = typical(|| ticks(&mut with_many_sands(name), count) / ticks(&mut scene(name, 1), count));
        report(
            &format!("{name}, with its sand as {SANDS} more materials, over plain sand"),
            ratio,
            AtMost(1.1),
        );
    }
}

/// Everything at once, from the best of some rounds.
pub fn mayhem() {
    let run = |threads| {
        let (mut world, mut times, mut serial) = (scene("mayhem", threads), Vec::new(), 0.0);
        for _ in 0..600 {
            times.push(ticks(&mut world, 1));
            serial += world.stats().serial_time.as_secs_f64() * 1e3;
        }
        let (total, slowest) = (times.iter().sum::<f64>(), times.iter().copied().fold(0.0, f64::max));
        [total / 600.0, serial / total, slowest / crate::median(times)]
    };
    let runs: Vec<_> = (0..crate::rounds(5)).map(|_| [[baseline("mix", 150); 3], run(1), run(2)]).collect();
    let best = |side: usize| runs.iter().map(|run| run[side]).min_by(|a, b| a[0].total_cmp(&b[0])).unwrap();
    let ([plain, ..], [one, serial, _], [two, _, spike]) = (best(0), best(1), best(2));
    println!("mayhem: {one:.1} ms on one thread, {two:.1} on two; the baseline's mix {plain:.1}");
    report("mayhem, two threads over one", one / two, AtLeast(1.7));
    report(
        "its ticks a second on two, where the baseline's mix takes 20 ms",
        1e3 / two * plain / 20.0,
        AtLeast(60.0),
    );
    report("its serial share", serial, AtMost(0.05));
    report("its slowest tick over its median", spike, AtMost(3.0));
}
