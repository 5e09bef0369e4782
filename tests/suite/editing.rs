//! Edits, undo and recordings.

use grainfall::{CellRect, Edit, Options, Recording, Scene, World};

use crate::rig::{Rig, Void, cells_of, rigs, steps};

#[test]
fn shapes_cover_what_they_say() {
    for mut rig in rigs(200, 200) {
        let stone = rig.id("stone");
        rig.apply(Edit::circle(rig.at((50, 50)), 30, stone));
        assert!((rig.total("stone") / (std::f64::consts::PI * 900.0) - 1.0).abs() < 0.04);
        assert_eq!(rig.mean("stone"), (50.0, 50.0));
        rig.apply(Edit::rect(rig.area((0, 0), (199, 49)), rig.id("wood")).replacing(stone));
        assert!(rig.mean("wood").1 < 45.0 && rig.name((0, 0)) == "air");
        rig.scatter((0, 100), (199, 199), "glass", 0.25);
        assert!((rig.total("glass") / 5000.0 - 1.0).abs() < 0.06);
        rig.apply(Edit::line(rig.at((3, 90)), rig.at((190, 10)), 0, rig.id("brick")));
        assert!(rig.heights("brick")[3..=190].iter().all(|&height| height > 0.0));
        rig.world.swap(rig.at((3, 90)), rig.at((0, 0))).unwrap();
        assert_eq!((rig.name((0, 0)), rig.name((3, 90))), ("brick", "air"));
    }
}

#[test]
fn a_fill_stops_at_walls_and_is_refused_in_the_open() {
    for mut rig in rigs(150, 100) {
        (0..100).for_each(|y| rig.set((y, y), "steel"));
        rig.apply(Edit::fill(rig.at((0, 99)), rig.id("wood")));
        assert_eq!(rig.total("wood"), 4950.0);
        let before = rig.world.hash().unwrap();
        assert!(rig.world.apply(&Edit::fill(rig.at((-9, -9)), rig.id("wood"))).is_err());
        assert_eq!(rig.world.hash().unwrap(), before);
    }
}

#[test]
fn a_copy_pastes_flipped_and_rotated() {
    let mut rig = rigs(100, 100).nth(1).unwrap();
    rig.rect((0, 0), (2, 1), "wood");
    rig.set((0, 0), "glass");
    let stamp = rig.world.copy(rig.area((0, 0), (2, 1))).unwrap();
    rig.apply(Edit::paste(rig.at((10, 10)), &stamp.flipped()));
    rig.apply(Edit::paste(rig.at((20, 20)), &stamp.rotated()));
    assert_eq!(
        [(12, 10), (10, 11), (21, 20), (20, 22)].map(|at| rig.name(at)),
        ["glass", "wood", "glass", "wood"]
    );
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let mut world = World::endless(&Options::new().generator(Void)).unwrap();
    let sand = world.materials().id("sand").unwrap();
    let huge = CellRect::between((-1_000_000_000, -1_000_000_000), (1_000_000_000, 1_000_000_000));
    for edit in [
        Edit::rect(huge, sand),
        Edit::clear(huge),
        Edit::circle((0, 0), u32::MAX, sand),
        Edit::line((i32::MIN, 0), (i32::MAX, 5), 1, sand),
        Edit::heat((0, 0), u32::MAX, 5.0),
        Edit::blast((0, 0), u32::MAX),
    ] {
        assert!(world.apply(&edit).unwrap_err().to_string().contains("limit"), "{edit:?}");
    }
    assert!(world.totals(huge).is_err() && world.copy(huge).is_err());
    assert!(
        World::boxed(0, 5, &Options::new()).is_err() && World::boxed(5, 20_000, &Options::new()).is_err()
    );
    for corner in [(i32::MAX, i32::MAX), (i32::MIN, i32::MIN)] {
        for edit in [Edit::circle(corner, 9, sand), Edit::blast(corner, 9), Edit::look(corner)] {
            world.apply(&edit).unwrap();
        }
        world.step().unwrap();
        assert!(world.get(corner).is_none());
    }
}

#[test]
fn a_rectangle_is_at_most_16384_cells_a_side_inside_the_world() {
    let mut world = World::endless(&Options::new().generator(Void)).unwrap();
    let stone = world.materials().id("stone").unwrap();
    for (width, height) in [(16_385, 1), (1, 16_385), (4_000_001, 1)] {
        let rect = CellRect::new((0, 0), width, height);
        for edit in [Edit::rect(rect, stone), Edit::clear(rect)] {
            assert!(world.apply(&edit).unwrap_err().to_string().contains("limit of 16384×16384"));
        }
    }
    world.apply(&Edit::rect(CellRect::new((7, 0), 16_384, 1), stone)).unwrap();
    let wide = CellRect::new((-5_000, 0), 30_000, 1);
    assert_eq!(world.totals(wide).unwrap().of(stone).cells(), 16_384.0);
    world.apply(&Edit::view(wide)).unwrap();
    world.clear().unwrap();
    assert_eq!(world.totals(wide).unwrap().of(stone).cells(), 0.0);

    let mut small = World::boxed(10, 10, &Options::new()).unwrap();
    small.apply(&Edit::rect(CellRect::centred((0, 0), 2_000_000_000, 2_000_000_000), stone)).unwrap();
    assert_eq!(small.totals(small.bounds()).unwrap().of(stone).cells(), 100.0);
}

#[test]
fn undo_goes_sixty_deep_and_redo_comes_back() {
    let mut rig = rigs(200, 150).nth(1).unwrap();
    let picture = |rig: &Rig| (cells_of(&rig.world, rig.inside), rig.totals());
    let mut states = Vec::new();
    for stroke in 0..60 {
        states.push(picture(&rig));
        rig.apply(Edit::mark());
        match stroke {
            30 => rig.apply(Edit::clear(rig.inside)),
            _ => rig.apply(Edit::circle(
                rig.at((20 + stroke * 2, 20)),
                9,
                rig.id(["sand", "water"][stroke as usize % 2]),
            )),
        }
        rig.run(5);
    }
    let last = picture(&rig);
    for state in states.iter().rev() {
        rig.apply(Edit::undo());
        assert!(picture(&rig) == *state);
    }
    (0..60).for_each(|_| rig.apply(Edit::redo()));
    assert!(picture(&rig) == last);
}

#[test]
fn undo_reaches_chunks_that_the_view_has_left() {
    let mut rig = rigs(100, 100).next().unwrap();
    rig.apply(Edit::mark());
    rig.rect((10, 10), (30, 30), "sand");
    rig.run(9);
    rig.apply(Edit::look((50_000, 0)));
    rig.apply(Edit::undo());
    assert_eq!(rig.total("sand"), 0.0);
    rig.apply(Edit::redo());
    assert_eq!(rig.total("sand"), 441.0);
}

#[test]
fn a_recording_replays_to_the_same_hash() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("play.toml");
    let mut world = Scene::open("endless", &Options::new().seed(u64::MAX).threads(1)).unwrap().world;
    let mut recording = Recording::create(&path, "endless", &world).unwrap();
    let odd =
        world.materials().with_toml("a \"b\".toml", "[[material]]\nname = 'it\"s'\nparent = 'oil'").unwrap();
    let (water, stone) = (odd.id("water").unwrap(), odd.id("stone").unwrap());
    for edit in [
        Edit::mark(),
        Edit::line((-50, -90), (80, -60), 12, water).chance(0.37),
        Edit::materials(&odd),
        Edit::circle((0, -100), 20, odd.id("it\"s").unwrap()),
        Edit::mark(),
        Edit::blast((200, 60), 50),
        Edit::undo(),
        Edit::redo(),
        Edit::paste((-300, -200), &world.copy(CellRect::new((0, 0), 90, 120)).unwrap()),
        Edit::heat((0, 50), 40, 333.3),
        Edit::impulse((0, 45), 30, (3.3, -7.1)),
        Edit::wind((10, 20), 25, (-2.7, 0.3)),
        Edit::blast((30, 50), 4).strength(7.3).temperature(21.5),
        Edit::view(CellRect::new((-701, -333), 1001, 777)),
        Edit::rect(CellRect::new((0, 0), 90, 90), water).replacing(stone),
        Edit::clear(CellRect::new((5, 5), 40, 90)),
    ] {
        world.apply(&edit).unwrap();
        recording.add(&world, &edit);
        steps(&mut world, 7);
    }
    recording.flush(&world).unwrap();
    let Scene { world: mut replay, end, .. } = Scene::open(&path, &Options::new().threads(3)).unwrap();
    steps(&mut replay, end.unwrap());
    assert_eq!(replay.hash().unwrap(), world.hash().unwrap());
}
