//! Fitting into a program: handles, threads, regions, outlines and errors.

use std::{
    error::Error as _,
    sync::{Arc, Mutex},
    thread::{self, ThreadId},
};

use grainfall::{
    CellRect, ChangeTracker, ChunkPos, Edit, Error, Generator, Kind, Materials, NewChunk, Options, Rgb,
    Scene, Trace, World,
};

use super::{boxed, id, paint, total};
use crate::{
    rig::{Void, steps},
    storage::place,
};

/// Stone from row 10 down. It notes the thread of each call.
#[derive(Clone, Default)]
struct Plain(Arc<Mutex<Vec<ThreadId>>>);

impl Generator for Plain {
    fn name(&self) -> &str {
        "plain"
    }

    fn generate(&self, chunk: &mut NewChunk) {
        self.0.lock().unwrap().push(thread::current().id());
        let stone = id("stone");
        chunk.rect().cells().filter(|pos| pos.y >= 10).for_each(|pos| chunk.set(pos, stone));
        chunk.set_colour((3, 12).into(), Rgb(1, 2, 3));
    }
}

#[test]
fn a_handle_means_the_same_in_every_set_or_is_refused() {
    let set = |names: &[&str]| {
        let text: String =
            names.iter().map(|name| format!("[[material]]\nname = '{name}'\nparent = 'stone'\n")).collect();
        Materials::default().with_toml("m", &text).unwrap()
    };
    let mut world = World::boxed(9, 9, &Options::new().materials(set(&["grit"]))).unwrap();
    let given = set(&["husk", "grit"]);
    let [husk, grit] = ["husk", "grit"].map(|name| given.id(name).unwrap());
    assert!(world.set((0, 0), husk).is_err() && world.materials().get(husk).is_err());
    world.set((0, 0), grit).unwrap();
    let mut world = World::from_bytes(&world.to_bytes().unwrap(), &Options::new().materials(given)).unwrap();
    paint(&mut world, (1, 0), (2, 0), "husk");
    world.set((3, 0), grit).unwrap();
    assert_eq!([0, 1, 3].map(|x| world.get((x, 0)).unwrap().material), [grit, husk, grit]);
}

#[test]
fn a_box_is_filled_by_its_generator_and_resumes_in_place_without_it() {
    let (_folder, path) = place();
    World::boxed(100, 70, &Options::new().generator(Plain::default())).unwrap().save_to(&path).unwrap();
    let mut world = World::resume(&path, &Options::new()).unwrap();
    assert_eq!((total(&world, "stone"), world.colour((3, 12))), (6_000.0, Some(Rgb(1, 2, 3))));
    steps(&mut world, 3);
    world.save().unwrap();
    assert!(world.backup().is_none());
    drop(world);
    assert_eq!(World::open(&path, &Options::new()).unwrap().tick(), 3);
}

#[test]
fn with_no_threads_all_happens_on_the_callers_and_far_chunks_are_made_once() {
    let plain = Plain::default();
    let mut world = World::endless(&Options::new().no_threads().generator(plain.clone())).unwrap();
    let made = plain.0.lock().unwrap().len();
    assert!(made == world.stats().loaded_chunks && world.stats().threads == 1);
    for _ in 0..3 {
        for body in 0..300 {
            assert!(world.move_box(CellRect::new((10_020 + 128 * body, 1), 4, 8), 1, 5, 0).unwrap().grounded);
        }
        world.step().unwrap();
    }
    let calls = plain.0.lock().unwrap();
    assert_eq!(calls.len(), made + 300);
    assert!(calls.iter().all(|&id| id == thread::current().id()));
}

#[test]
fn a_world_may_use_its_hosts_pool() {
    let run = |options: Options| {
        let mut world = Scene::open("mix-512", &options).unwrap().world;
        steps(&mut world, 10);
        (world.hash().unwrap(), world.stats().threads)
    };
    let host = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    assert_eq!(host.install(|| run(Options::new().host_pool())), (run(Options::new().threads(1)).0, 5));
}

#[test]
fn a_region_can_be_light() {
    let options = Options::new().generator(Void);
    let mut world = World::endless(&options).unwrap();
    let before = world.stats().loaded_chunks;
    world.apply(&Edit::margins(256, 8)).unwrap();
    world.apply(&Edit::regions(&[CellRect::new((6_420, 20), 8, 16)])).unwrap();
    let world = World::from_bytes(&world.to_bytes().unwrap(), &options).unwrap();
    assert_eq!(world.stats().loaded_chunks, before + 1);
    assert_eq!([(6_400, 0), (6_399, 0), (0, 0)].map(|at| world.is_simulated(at)), [true, false, true]);
}

#[test]
fn a_ray_tells_the_wall_from_nothing() {
    let mut world = boxed(50, 50);
    world.set((20, 5), id("steel")).unwrap();
    let trace = |to| world.trace((5, 5), to, |cell| cell.kind == Kind::Solid).unwrap();
    assert_eq!([trace((5, 40)), trace((5, 400))], [Trace::Clear, Trace::Wall((5, 50).into())]);
    assert!(matches!(trace((400, 5)), Trace::Hit(hit) if hit.before == (19, 5).into()));
}

#[test]
fn outlines_enclose_just_the_firm_cells() {
    let (mut world, mut tracker) = (boxed(192, 64), ChangeTracker::default());
    assert_eq!(world.changed_chunks(&mut tracker).len(), 3);
    world.apply(&Edit::rect(CellRect::new((0, 0), 64, 64), id("steel")).chance(0.55)).unwrap();
    world.apply(&Edit::circle((96, 32), 25, id("steel")).hollow(8)).unwrap();
    let chunks = world.changed_chunks(&mut tracker);
    assert_eq!(chunks, [0, 1].map(|x| ChunkPos { x, y: 0 }));
    let measure = |chunk: ChunkPos, tolerance| {
        let loops = world.outlines(chunk, tolerance, |cell| cell.kind == Kind::Solid).unwrap();
        let edges = loops.iter().flat_map(|it| it.iter().zip(it.iter().cycle().skip(1)));
        (
            f64::from(edges.map(|(a, b)| a.x * b.y - b.x * a.y).sum::<i32>()) / 2.0,
            loops.concat().len(),
            loops.len(),
        )
    };
    let cells = |chunk: ChunkPos| world.totals(chunk.rect()).unwrap().of(id("steel")).cells();
    assert!(chunks.iter().all(|&chunk| measure(chunk, 0.0).0 == cells(chunk)));
    let (area, points, loops) = measure(chunks[1], 1.0);
    assert!(
        (area / cells(chunks[1]) - 1.0).abs() < 0.06 && points < measure(chunks[1], 0.0).1 / 3 && loops == 2
    );
}

#[test]
fn errors_have_types_and_sources() {
    let (folder, path) = place();
    let missing = Scene::open(folder.path().join("none.toml"), &Options::new()).unwrap_err();
    assert_eq!(
        missing.source().unwrap().downcast_ref::<std::io::Error>().unwrap().kind(),
        std::io::ErrorKind::NotFound
    );
    let opened = || World::open(&path, &Options::new()).unwrap_err();
    World::endless(&Options::new().generator(Void)).unwrap().save_to(&path).unwrap();
    assert!(matches!(opened().root(), Error::Terrain { needed, .. } if needed.0 == "void"));
    crate::storage::sql(&path, "DELETE FROM world WHERE name = 'state'");
    assert!(matches!(opened(), Error::File { .. }) && matches!(opened().root(), Error::Damaged { .. }));
    std::fs::write(&path, "some words").unwrap();
    assert!(matches!(opened().root(), Error::NotAWorld { .. }));
}

#[test]
fn a_chunk_that_cannot_be_read_is_not_taken_for_nothing() {
    let ((_folder, path), options) = (place(), Options::new().generator(Void));
    let mut world = World::endless(&options).unwrap();
    world.apply(&Edit::rect(CellRect::new((50_000, 0), 2_000, 2_000), id("stone"))).unwrap();
    world.save_to(&path).unwrap();
    drop(world);
    let world = World::open(&path, &options).unwrap();
    std::fs::write(&path, vec![0; 4_096]).unwrap();
    let mut places = CellRect::new((50_048, 0), 1_900, 1_900).chunks().map(ChunkPos::origin);
    let lost = places.find(|&pos| world.try_get(pos).is_err()).unwrap();
    assert!(world.get(lost).is_none() && world.trace(lost, lost, |_| true).is_err());
    assert!(world.move_box(CellRect::new(lost, 2, 2), 1, 0, 0).is_err());
}
