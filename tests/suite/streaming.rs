//! Terrain, and the edge of the simulated region.

use std::collections::BTreeSet;

use grainfall::{CellRect, Edit, Kind, Options, WORLD_LIMIT, World};

use crate::rig::{Rig, Void, cells_of, steps};

fn names(world: &World, rect: CellRect) -> BTreeSet<String> {
    world.totals(rect).unwrap().iter().map(|(id, _)| world.materials()[id].name().to_owned()).collect()
}

#[test]
fn terrain_is_generated_at_rest_however_far_out() {
    for seed in 0..3 {
        let mut world = World::endless(&Options::new().seed(seed)).unwrap();
        for at in [
            (0, 0),
            (9_000, -200),
            (-23_000, 100),
            (3_000, 1_800),
            (1_000_000_000, 0),
            (-999_999_999, 1_000_000_000),
        ] {
            world.apply(&Edit::look(at)).unwrap();
            steps(&mut world, 10);
            let stats = world.stats();
            assert!(
                stats.awake_chunks * 20 <= stats.loaded_chunks,
                "seed {seed} at {at:?}: {}",
                stats.awake_chunks
            );
            assert!(names(&world, world.view()).len() >= 6);
        }
    }
}

#[test]
fn the_first_view_has_sky_ground_water_and_a_cave() {
    for seed in 0..8 {
        let world = World::endless(&Options::new().seed(seed)).unwrap();
        let view = CellRect::centred((0, 0), 640, 360);
        let kinds = |x: i32| {
            cells_of(&world, CellRect::new((x, view.min().y), 1, 360))
                .iter()
                .map(|it| it.kind)
                .collect::<Vec<_>>()
        };
        let cave = |x: i32| {
            kinds(x).windows(20).any(|run| run[..10] == [Kind::Solid; 10] && run[10..] == [Kind::Air; 10])
        };
        assert!(
            kinds(0)[0] == Kind::Air
                && names(&world, view).contains("water")
                && (-320..320).step_by(4).any(cave),
            "seed {seed}"
        );
    }
}

#[test]
fn a_journey_meets_every_biome_and_dormant_lava() {
    let mut world = World::endless(&Options::new()).unwrap();
    let mut seen = BTreeSet::new();
    for stop in 0..30 {
        seen.extend(names(&world, CellRect::new((stop * 2_500, -600), 128, 2_400)));
    }
    for name in ["sand", "snow", "leaves", "water", "oil", "methane", "lava", "coal", "copper"] {
        assert!(seen.contains(name), "no {name} in {seen:?}");
    }
    world.apply(&Edit::look((0, 2_000))).unwrap();
    let (lava, view) = (world.materials().id("lava").unwrap(), world.view());
    let before = world.totals(view).unwrap().of(lava);
    crate::rig::settle(&mut world, view, 10);
    assert!(before.cells() > 100.0 && world.totals(view).unwrap().of(lava) == before);
}

#[test]
fn nothing_is_lost_at_the_frontier_and_it_moves_on_with_the_view() {
    for (seed, at) in [(1, (13, 27)), (2, (-301, -1170))] {
        let mut rig = Rig::new(CellRect::new(at, 90, 1_500), Options::new().seed(seed));
        rig.apply(Edit::view(rig.area((0, 0), (89, 99))));
        rig.rect((0, 0), (89, 49), "water");
        rig.scatter((0, 0), (89, 49), "sand", 0.3);
        let totals = rig.totals();
        rig.run(150);
        assert!(rig.totals() == totals && rig.mean("sand").1 < 430.0);
        for y in (0..1_400).step_by(7) {
            rig.apply(Edit::view(rig.area((0, y), (89, y + 99))));
            rig.run(1);
            assert!(y % 70 != 0 || rig.totals() == totals);
        }
        rig.apply(Edit::view(rig.inside));
        rig.settle(2_000);
        assert!(rig.totals() == totals && rig.mean("water").1 > 1_450.0);
    }
}

#[test]
fn what_was_painted_is_there_after_a_long_journey() {
    let mut world = World::endless(&Options::new()).unwrap();
    let (home, sand) = (CellRect::centred((0, 0), 800, 800), world.materials().id("sand").unwrap());
    world.apply(&Edit::circle((0, -250), 40, sand)).unwrap();
    steps(&mut world, 10);
    let before = cells_of(&world, home);
    for x in (5_000..=100_000).step_by(5_000) {
        world.apply(&Edit::view(CellRect::centred((x, 0), 600, 600))).unwrap();
        world.apply(&Edit::circle((x, -300), 90, sand)).unwrap();
        world.step().unwrap();
        assert!(world.stats().loaded_chunks < 400);
    }
    world.apply(&Edit::look((0, 0))).unwrap();
    assert!(cells_of(&world, home) == before);
    steps(&mut world, 40);
    assert_eq!(world.get((0, -250)).unwrap().kind, Kind::Air);
}

#[test]
fn regions_are_simulated_and_edits_land_anywhere() {
    let mut world = World::endless(&Options::new().generator(Void)).unwrap();
    let sand = world.materials().id("sand").unwrap();
    world.set_regions(&[CellRect::centred((50_000, 0), 10, 10)]).unwrap();
    [50_000, 90_000, WORLD_LIMIT + 9].into_iter().for_each(|x| world.set((x, 0), sand).unwrap());
    steps(&mut world, 3);
    let kinds = [50_000, 90_000, WORLD_LIMIT + 9].map(|x| world.get((x, 0)).map(|it| it.kind));
    assert_eq!(kinds, [Some(Kind::Air), Some(Kind::Powder), None]);
}

#[test]
fn results_do_not_depend_on_how_far_streaming_has_got() {
    let hash = |threads: usize, pause: u64| {
        let mut world = World::endless(&Options::new().threads(threads)).unwrap();
        let water = world.materials().id("water").unwrap();
        for x in (0..20).chain((0..20).rev()).map(|step| step * 150) {
            world.apply(&Edit::view(CellRect::centred((x, 0), 300, 300))).unwrap();
            world.apply(&Edit::circle((x + 500, -50), 30, water)).unwrap();
            steps(&mut world, 2);
            std::thread::sleep(std::time::Duration::from_millis(pause));
        }
        world.hash().unwrap()
    };
    assert_eq!(hash(1, 0), hash(4, 15));
}
