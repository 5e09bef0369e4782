//! For comparing one change with the next: rules, whole ticks, thread scaling and drawing.

use criterion::{BatchSize, Bencher, Criterion, criterion_group, criterion_main};
use grainfall::{Camera, CellRect, Edit, Look, Options, Renderer, Scene, World, Zoom};

fn scene(name: &str, threads: usize) -> World {
    Scene::open(name, &Options::new().threads(threads)).unwrap().world
}

/// Times `count` ticks of a fresh world.
fn ticks(bencher: &mut Bencher, count: u32, world: impl FnMut() -> World) {
    bencher.iter_batched_ref(
        world,
        |world| (0..count).for_each(|_| world.step().unwrap()),
        BatchSize::PerIteration,
    );
}

/// Each world keeps one rule busy.
fn rules(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rules");
    let (all, top, left) =
        (CellRect::new((0, 0), 256, 256), CellRect::new((0, 0), 256, 100), CellRect::new((0, 0), 100, 256));
    for (name, layers, degrees) in [
        ("fall", &[("sand", top, 0.5)][..], 0.0),
        ("sink", &[("water", all, 1.0), ("sand", all, 0.3)], 0.0),
        ("slide", &[("sand", all, 0.4), ("steel", all, 0.1)], 0.0),
        ("avalanche", &[("sand", left, 1.0)], 0.0),
        ("flow and waves", &[("water", left, 1.0)], 0.0),
        ("drift", &[("helium", all, 0.3)], 0.0),
        ("react", &[("water", all, 1.0), ("plant", all, 0.2)], 0.0),
        ("conduct", &[("copper", all, 1.0)], 500.0),
        ("burn", &[("wood", all, 0.5)], 500.0),
    ] {
        let world = || {
            let mut world = World::boxed(256, 256, &Options::new().threads(1)).unwrap();
            for &(material, rect, chance) in layers {
                world
                    .apply(&Edit::rect(rect, world.materials().id(material).unwrap()).chance(chance))
                    .unwrap();
            }
            world.apply(&Edit::heat((128, 128), 200, degrees)).unwrap();
            world
        };
        group.bench_function(name, |bencher| ticks(bencher, 20, world));
    }
}

fn whole_ticks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ticks");
    for (name, count) in [("mix", 150), ("sandfall", 100), ("dam", 600), ("volcano", 600), ("endless", 10)] {
        group
            .bench_function(format!("{count} of {name}"), |bencher| ticks(bencher, count, || scene(name, 1)));
    }
}

fn scaling(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("scaling");
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for threads in (0..).map(|power| 1 << power).take_while(|&count| count < cores).chain([cores]) {
        group.bench_function(format!("{threads} threads"), |bencher| {
            ticks(bencher, 30, || scene("mix-2048", threads))
        });
    }
}

fn drawing(criterion: &mut Criterion) {
    let (mut group, world) = (criterion.benchmark_group("drawing"), scene("endless", 1));
    for (look, zoom) in [(Look::Natural, 1), (Look::Natural, 4), (Look::Flat, 1), (Look::Heat, 1)] {
        let (mut renderer, mut x) = (Renderer::new(), 0.0);
        renderer.set_look(look);
        group.bench_function(format!("{look:?} at zoom {zoom}, scrolling"), |bencher| {
            bencher.iter(|| {
                x = 1.0 - x;
                renderer.draw(&world, &Camera::new((x, 0.0), 1920, 1080, Zoom::magnified(zoom))).unwrap()
            })
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = rules, whole_ticks, scaling, drawing
}
criterion_main!(benches);
