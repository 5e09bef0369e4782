//! Plants and creatures.

use grainfall::{Edit, Kind};

use crate::rig::{Rig, rigs};

fn width(rig: &Rig, name: &str) -> i32 {
    let columns = || rig.find(name).into_iter().map(|it| it.0.0);
    columns().max().unwrap() - columns().min().unwrap() + 1
}

#[test]
fn a_seed_becomes_a_branching_tree_that_stops_and_stands() {
    for mut rig in rigs(140, 140) {
        rig.rect((0, 130), (139, 139), "dirt");
        rig.set((70, 100), "seed");
        rig.settle(3_000);
        let wood = rig.find("living wood");
        let limbs =
            |y| wood.iter().filter(|it| it.0.1 == y && rig.name((it.0.0 - 1, y)) != "living wood").count();
        assert!(
            (0..130).map(limbs).max().unwrap() >= 3 && width(&rig, "living wood") >= 12,
            "it has no branches"
        );
        assert!(rig.total("leaves") > 200.0 && rig.total("sprout") == 0.0 && rig.world.bodies().count() == 0);
    }
}

#[test]
fn seeds_sown_thickly_give_trees_with_flowers_between() {
    for mut rig in rigs(240, 140) {
        rig.rect((0, 130), (239, 139), "dirt");
        rig.scatter((5, 100), (230, 100), "seed", 0.15);
        rig.settle(4_000);
        let trunks = (1..240)
            .filter(|&x| rig.name((x, 125)) == "living wood" && rig.name((x - 1, 125)) != "living wood")
            .count();
        assert!((3..=10).contains(&trunks) && rig.total("petals") > 40.0, "{trunks}");
    }
}

#[test]
fn grass_spreads_over_lit_soil_and_not_under_a_roof() {
    for mut rig in rigs(160, 100) {
        rig.rect((0, 90), (159, 99), "dirt");
        rig.rect((100, 70), (159, 72), "steel");
        rig.set((10, 89), "grass");
        rig.settle(12_000);
        assert_eq!((rig.total("grass"), width(&rig, "grass")), (100.0, 100));
        rig.rect((100, 73), (159, 73), "lamp");
        rig.set((159, 74), "battery");
        rig.run_until(20_000, |rig| rig.total("grass") > 150.0);
    }
}

#[test]
fn a_water_plant_does_not_fill_its_tank() {
    for name in ["plant", "kelp", "coral"] {
        for mut rig in rigs(100, 80) {
            rig.rect((0, 10), (99, 79), "water");
            rig.rect((50, 78), (51, 79), name);
            rig.settle(30_000);
            assert!((15.0..700.0).contains(&rig.total(name)), "{name}: {}", rig.total(name));
        }
    }
}

#[test]
fn vines_hang_moss_creeps_and_spores_become_mushrooms() {
    for mut rig in rigs(160, 140) {
        rig.rect((0, 130), (99, 139), "dirt");
        rig.rect((100, 110), (159, 139), "stone");
        for (at, name) in [((20, 0), "vine"), ((130, 109), "moss"), ((60, 120), "spore")] {
            rig.set(at, name);
        }
        rig.settle(30_000);
        assert!(
            (20.0..=51.0).contains(&rig.total("vine"))
                && width(&rig, "moss") > 40
                && rig.total("mushroom cap") > 10.0
        );
    }
}

#[test]
fn fish_stay_in_the_water_and_neither_die_out_nor_take_over() {
    for mut rig in rigs(120, 70) {
        rig.rect((0, 20), (119, 69), "water");
        (1..8).for_each(|stalk| rig.set((15 * stalk, 69), "kelp"));
        (1..6).for_each(|fish| rig.set((20 * fish, 40), "fish"));
        let (mut columns, mut most) = (std::collections::BTreeSet::new(), 0);
        for _ in 0..100 {
            rig.run(500);
            let fish = rig.find("fish");
            assert!((2..100).contains(&fish.len()) && fish.iter().all(|it| it.0.1 >= 20), "{fish:?}");
            columns.extend(fish.iter().map(|it| it.0.0 / 10));
            most = most.max(fish.len());
        }
        assert!(columns.len() == 12 && most > 8 && rig.total("kelp") > 20.0, "{columns:?}, {most}");
        assert_eq!(["water", "kelp", "fish"].map(|name| rig.total(name)).iter().sum::<f64>(), 6_000.0);
    }
}

#[test]
fn a_fish_out_of_water_falls_and_dies() {
    for mut rig in rigs(20, 40) {
        rig.set((10, 5), "fish");
        rig.run_until(100, |rig| rig.name((10, 39)) == "fish");
        rig.settle(1_000);
        assert_eq!(rig.total("fish"), 0.0);
    }
}

#[test]
fn ants_dig_and_neither_die_out_nor_take_over() {
    for mut rig in rigs(120, 120) {
        rig.rect((0, 60), (119, 119), "dirt");
        (1..7).for_each(|ant| rig.set((16 * ant, 59), "ant"));
        rig.run(50_000);
        let tunnels = rig
            .area((0, 64), (119, 119))
            .cells()
            .filter(|&pos| rig.world.get(pos).unwrap().kind == Kind::Air)
            .count();
        assert!(
            (2.0..150.0).contains(&rig.total("ant")) && (100..3_000).contains(&tunnels),
            "{} ants, {tunnels}",
            rig.total("ant")
        );
        assert_eq!(rig.total("dirt") + rig.total("packed earth"), 7_200.0);
    }
}

#[test]
fn worms_and_birds_eat_and_fireflies_move() {
    for mut rig in rigs(80, 80) {
        rig.rect((0, 70), (39, 79), "dirt");
        rig.rect((40, 60), (79, 79), "steel");
        rig.rect((2, 72), (30, 72), "sawdust");
        rig.rect((50, 59), (70, 59), "seed");
        for (at, name) in [((10, 75), "worm"), ((20, 75), "worm"), ((60, 30), "bird")] {
            rig.set(at, name);
        }
        rig.run_until(20_000, |rig| rig.total("sawdust") < 20.0 && rig.total("seed") < 15.0);
        assert!(rig.total("worm") >= 2.0 && rig.total("bird") >= 1.0);
        rig.apply(Edit::rect(rig.inside, rig.id("air")).replacing(rig.id("bird")));
        rig.set((20, 20), "firefly");
        rig.run(200);
        assert!(rig.total("firefly") >= 1.0 && rig.name((20, 20)) != "firefly");
    }
}

#[test]
fn creatures_leave_the_chunks_around_them_asleep() {
    for mut rig in rigs(256, 256) {
        rig.rect((0, 128), (255, 255), "water");
        rig.settle(500);
        rig.scatter((10, 10), (245, 100), "bird", 0.002);
        rig.scatter((10, 150), (245, 245), "fish", 0.002);
        rig.run(100);
        // It has 25 chunks.
        let awake: usize = (0..200).map(|_| (rig.run(1), rig.world.stats().awake_chunks).1).sum();
        assert!(rig.total("bird") > 20.0 && awake < 200 * 25 / 10, "{awake}");
    }
}

#[test]
fn nothing_grows_or_walks_through_a_wall_one_cell_thick() {
    for mut rig in rigs(120, 100) {
        // Upright, and then at 45°.
        let wall = |y: i32| 50 + (y - 70).max(0);
        rig.rect((0, 90), (119, 99), "dirt");
        (0..100).for_each(|y| rig.set((wall(y), y), "steel"));
        let living = [
            ((58, 89), "grass"),
            ((46, 89), "seed"),
            ((49, 0), "vine"),
            ((30, 89), "ant"),
            ((20, 20), "bird"),
            ((40, 95), "worm"),
        ];
        living.into_iter().for_each(|(at, name)| rig.set(at, name));
        rig.run(4_000);
        for name in living.map(|it| it.1).into_iter().chain(["living wood", "leaves"]) {
            assert!(rig.find(name).iter().all(|&((x, y), _)| x < wall(y)), "{name}");
        }
        assert!(rig.total("leaves") > 50.0);
    }
}

#[test]
fn a_heap_of_seeds_or_spores_grows_as_one_does() {
    for (seed, crown, least) in [("seed", "leaves", 150.0), ("spore", "mushroom cap", 15.0)] {
        for mut rig in rigs(140, 140) {
            rig.rect((0, 130), (139, 139), "dirt");
            rig.apply(Edit::circle(rig.at((70, 110)), 8, rig.id(seed)));
            rig.settle(8_000);
            assert!(rig.total(crown) > least, "{seed}: {}", rig.total(crown));
        }
    }
}
