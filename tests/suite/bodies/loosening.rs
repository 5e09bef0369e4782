//! What falls, and what stays.

use grainfall::{CellPos, CellRect, Edit, Kind, Options, Scene, World};

use crate::rig::{cells_of, rigs, rigs_with, steps};

/// A generated world, and the lowest cell of the middle of each trunk near the origin.
fn wood(seed: u64) -> (World, Vec<CellPos>) {
    let mut world = World::endless(&Options::new().seed(seed).threads(1)).unwrap();
    let is = |world: &World, pos: CellPos, name: &str| {
        world.materials()[world.get(pos).unwrap().material].name() == name
    };
    let is_foot = |pos: &CellPos| {
        let trunk = CellRect::between(pos.offset(-1, -8), pos.offset(1, -2));
        is(&world, *pos, "wood")
            && is(&world, pos.offset(0, 1), "grass")
            && trunk.cells().all(|it| is(&world, it, "wood"))
    };
    let feet: Vec<_> = CellRect::new((-900, -150), 1_800, 190).cells().filter(is_foot).collect();
    steps(&mut world, 1);
    assert!(!feet.is_empty());
    (world, feet)
}

#[test]
fn a_cut_tree_leans_and_falls_whole_with_its_crown() {
    for seed in [0, 1, 2] {
        let (mut world, feet) = wood(seed);
        // One that has a neighbour in the way leans on that.
        let is_clear = |foot: &&CellPos| {
            (4..60).all(|step| world.get(foot.offset(-step, -18)).unwrap().kind == Kind::Air)
        };
        let foot = *feet.iter().find(is_clear).unwrap();
        let (cut, around) = (foot.offset(0, -5), world.view());
        world.apply(&Edit::clear(CellRect::centred(cut, 5, 2))).unwrap();
        let totals = world.totals(around).unwrap();
        steps(&mut world, 1);
        let tree = world.body(world.body_at(cut.offset(0, -3)).unwrap()).unwrap();
        assert!(tree.cells > 200, "{tree:?}");
        while !world.is_asleep() {
            assert!(world.tick() < 1_500);
            steps(&mut world, 1);
        }
        let fallen = world.body(tree.id).unwrap();
        assert!(fallen.angle.abs() > 45.0 && fallen.cells == tree.cells, "{fallen:?}");
        assert_eq!(world.totals(around).unwrap(), totals);
    }
}

#[test]
fn no_ribbon_of_grass_holds_up_a_wood_that_is_undermined() {
    let (mut world, feet) = wood(0);
    let (foot, id) = (feet[0], |name| world.materials().id(name).unwrap());
    let (dirt, air, grass) = (id("dirt"), id("air"), id("grass"));
    world.apply(&Edit::rect(CellRect::centred(foot, 120, 160), air).replacing(dirt)).unwrap();
    steps(&mut world, 400);
    assert!(world.bodies().any(|body| body.cells > 200));
    for pos in CellRect::centred(foot, 100, 100).cells().filter(|&pos| world.body_at(pos).is_none()) {
        let hangs =
            world.get(pos).unwrap().material == grass && world.get(pos.offset(0, 1)).unwrap().material == air;
        assert!(!hangs, "{pos:?}");
    }
    assert!(
        world.get(foot.offset(0, -3)).unwrap().kind != Kind::Solid
            || world.body_at(foot.offset(0, -3)).is_some()
    );
}

#[test]
fn what_was_painted_in_the_air_stays_and_so_does_its_largest_part() {
    for mut rig in rigs(200, 120) {
        rig.rect((20, 40), (150, 46), "stone");
        rig.rect((20, 10), (150, 12), "steel");
        rig.run(10);
        rig.rect((60, 40), (70, 42), "air");
        rig.rect((100, 10), (102, 12), "air");
        rig.settle(100);
        assert_eq!(rig.world.stats().bodies, 0);
        rig.rect((120, 40), (122, 46), "air");
        rig.settle(600);
        assert_eq!((rig.solids_in((20, 43), (119, 46)), rig.solids_in((120, 20), (199, 100))), (400, 0));
        assert_eq!(rig.total_in((0, 10), (199, 12), "steel"), 128.0 * 3.0);
    }
}

#[test]
fn a_vessel_in_the_air_is_not_let_down_by_what_runs_out_of_it() {
    for content in ["sand", "water"] {
        for mut rig in rigs(120, 200) {
            rig.rect((40, 20), (80, 60), "wood");
            rig.rect((43, 23), (77, 57), content);
            rig.run(10);
            rig.rect((56, 58), (64, 60), "air");
            rig.settle(3_000);
            assert!(rig.world.stats().bodies == 0 && rig.total_in((0, 100), (119, 199), content) > 500.0);
        }
    }
}

#[test]
fn untouched_terrain_never_moves() {
    let mut world = World::endless(&Options::new().seed(4).threads(1)).unwrap();
    for step in 0..12 {
        world.apply(&Edit::look((step * 130, step * 90))).unwrap();
        world.wake_all();
        steps(&mut world, 2);
        assert!(world.is_asleep() && world.stats().bodies == 0);
    }
}

#[test]
fn a_deck_and_its_tower_come_down_with_the_second_pier() {
    for mut rig in rigs(300, 220) {
        for x in [60, 230] {
            rig.rect((x, 130), (x + 7, 219), "stone");
        }
        rig.rect((40, 122), (259, 129), "concrete");
        rig.rect((140, 50), (160, 121), "brick");
        rig.apply(Edit::blast(rig.at((63, 195)), 26));
        rig.run(200);
        assert_eq!(rig.solids_in((140, 50), (160, 121)), 21 * 72);
        rig.apply(Edit::blast(rig.at((233, 195)), 26));
        rig.settle(4_000);
        assert_eq!(rig.solids_in((0, 0), (299, 60)) + rig.solids_in((90, 122), (125, 129)), 0);
    }
}

#[test]
fn a_piece_falls_that_is_burnt_dissolved_or_melted_free_or_loses_its_powder() {
    for (post, agent) in [("wood", "fire"), ("limestone", "acid"), ("wax", "heat"), ("sand", "air")] {
        for mut rig in rigs(100, 120) {
            let half = if post == "sand" { 49 } else { 1 };
            rig.rect((50 - half, 80), (50 + half, 119), post);
            rig.rect((40, 70), (60, 79), "basalt");
            rig.run(20);
            match agent {
                "heat" | "fire" => rig.heat((50, 100), 6, if agent == "fire" { 600.0 } else { 150.0 }),
                "acid" => rig.rect((0, 105), (48, 119), agent),
                _ => rig.rect((0, 100), (99, 119), agent),
            }
            rig.run_until(1_500, |rig| rig.mean("basalt").1 > 85.0);
        }
    }
}

#[test]
fn nothing_that_sets_is_left_hanging() {
    for mut rig in rigs(200, 200) {
        rig.rect((0, 60), (100, 64), "basalt");
        rig.rect((0, 40), (60, 59), "lava");
        rig.run(3_000);
        // All that is solid leads through solid to the box.
        let mut reached = std::collections::BTreeSet::new();
        let mut next = vec![(-1, -1)];
        while let Some((x, y)) = next.pop() {
            if rig.get((x, y)).kind == Kind::Solid && reached.insert((x, y)) {
                next.extend((0..9).map(|side| (x + side % 3 - 1, y + side / 3 - 1)));
            }
        }
        let stone = rig.find("stone");
        assert!(
            stone.len() > 300
                && stone
                    .iter()
                    .all(|it| reached.contains(&it.0) || rig.world.body_at(rig.at(it.0)).is_some())
        );
        assert!(
            rig.world
                .bodies()
                .all(|body| body.bounds.max().y > rig.at((0, 150)).y
                    || body.bounds.max().y < rig.at((0, 66)).y)
        );
    }
}

#[test]
fn ice_follows_a_lake_that_is_drained() {
    for mut rig in rigs(120, 160) {
        rig.rect((0, 46), (119, 159), "water");
        rig.rect((0, 40), (119, 45), "ice");
        rig.run(20);
        assert_eq!(rig.world.stats().bodies, 0);
        rig.rect((0, 158), (119, 159), "drain");
        rig.run(500);
        assert!(rig.total("ice") > 100.0 && rig.total_in((0, 0), (119, 130), "ice") == 0.0);
    }
}

#[test]
fn a_loose_plank_across_a_fire_burns_and_breaks_in_two() {
    for mut rig in rigs(200, 100) {
        rig.rect((20, 70), (30, 99), "steel");
        rig.rect((170, 70), (180, 99), "steel");
        rig.loose((15, 64), (185, 69), "wood");
        rig.rect((98, 76), (102, 77), "torch");
        rig.run_until(1_500, |rig| rig.world.bodies().filter(|body| body.cells > 100).count() == 2);
        assert!(rig.total("wood") < 171.0 * 6.0);
    }
}

#[test]
fn with_bodies_off_nothing_comes_loose_and_a_scene_remembers_that() {
    for mut rig in rigs_with(60, 60, Options::new().bodies(false)) {
        rig.rect((20, 30), (25, 59), "wood");
        rig.apply(Edit::rect(rig.area((40, 5), (50, 10)), rig.id("stone")).loose());
        rig.run(5);
        rig.rect((20, 50), (25, 52), "air");
        let before = cells_of(&rig.world, rig.inside);
        rig.settle(20);
        assert!(rig.world.stats().bodies == 0 && cells_of(&rig.world, rig.inside) == before);
    }
    let text = "size = [40, 40]\nbodies = false\n[[edit]]\ntool = 'circle'\nat = [9, 9]\nradius = 5\nmaterial = 'wood'\nloose = true";
    let count = |options| Scene::from_toml("it.toml", text, &options).unwrap().world.stats().bodies;
    assert_eq!((count(Options::new()), count(Options::new().bodies(true))), (0, 1));
}
