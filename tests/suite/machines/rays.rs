//! Beams, lightning and chain reactions.

use grainfall::{Edit, Facing, Options, Scene};

use crate::rig::{Rig, rigs, steps};

#[test]
fn a_laser_goes_by_two_mirrors_and_through_glass_to_light_a_fuse() {
    for (has_mirrors, is_blocked) in [(true, false), (false, false), (true, true)] {
        for mut rig in rigs(200, 100) {
            rig.machine((5, 20), (10, 20), "laser", Facing::Right);
            rig.set((4, 20), "battery");
            if has_mirrors {
                for (from, to) in [((165, 15), (175, 25)), ((175, 75), (165, 85))] {
                    rig.apply(Edit::line(rig.at(from), rig.at(to), 0, rig.id("mirror")));
                }
            }
            rig.rect((100, 70), (104, 99), if is_blocked { "basalt" } else { "glass" });
            rig.rect((40, 78), (40, 99), "fuse");
            rig.run(60);
            rig.cut_power();
            assert_eq!(rig.total("fuse") < 22.0, has_mirrors && !is_blocked);
            assert_eq!(rig.total("glass") + rig.total("basalt"), 150.0);
        }
    }
}

#[test]
fn a_mirror_of_one_cell_sends_a_beam_the_way_that_it_faces_and_a_ring_of_them_ends() {
    for mut rig in rigs(60, 60) {
        rig.machine((5, 20), (5, 20), "frost ray", Facing::Right);
        rig.set((4, 20), "battery");
        rig.machine((30, 20), (30, 20), "mirror", Facing::Down);
        rig.set((30, 50), "steel");
        rig.run(10);
        assert!(rig.get((30, 50)).temperature < -100.0);
        for (at, facing) in [((30, 40), Facing::Left), ((20, 40), Facing::Up), ((20, 20), Facing::Right)] {
            rig.machine(at, at, "mirror", facing);
        }
        rig.run(10);
        rig.cut_power();
    }
}

#[test]
fn lightning_strikes_at_once_and_lights_fuel_or_sparks_a_wire() {
    for ground in ["wood", "copper"] {
        for mut rig in rigs(200, 150) {
            rig.rect((0, 146), (199, 149), ground);
            rig.apply(Edit::circle(rig.at((100, 10)), 3, rig.id("lightning")));
            rig.run(2);
            assert_eq!(rig.total("lightning"), 0.0);
            assert!(rig.find(ground).iter().any(|it| it.1.sparking || it.1.temperature > 400.0), "{ground}");
        }
    }
}

/// Three rods of uranium in a pile of something, at which a gun fires for a moment.
fn pile(rig: &mut Rig, moderator: &str) -> f32 {
    rig.rect((10, 20), (89, 99), moderator);
    (0..6).for_each(|rod| rig.rect((24 + 10 * rod, 35), (26 + 10 * rod, 99), "uranium"));
    rig.machine((2, 60), (4, 70), "neutron gun", Facing::Right);
    rig.apply(Edit::spark(rig.at((2, 65))));
    rig.run(240);
    rig.find("uranium").iter().map(|it| it.1.temperature).fold(0.0, f32::max)
}

#[test]
fn uranium_needs_a_moderator_and_boron_stops_it() {
    for (moderator, runs_away) in [("graphite", true), ("water", true), ("basalt", false), ("boron", false)] {
        for mut rig in rigs(100, 100) {
            [9, 90].into_iter().for_each(|x| rig.rect((x, 0), (x, 99), "steel"));
            let hottest = pile(&mut rig, moderator);
            assert_eq!(hottest > 150.0, runs_away, "{moderator}: {hottest}");
        }
    }
}

#[test]
fn plutonium_explodes_only_as_a_large_lump() {
    for (radius, explodes) in [(2, false), (16, true)] {
        for mut rig in rigs(120, 100) {
            rig.apply(Edit::circle(rig.at((30, 65)), radius, rig.id("plutonium")));
            rig.machine((2, 60), (4, 70), "neutron gun", Facing::Right);
            rig.apply(Edit::spark(rig.at((2, 65))));
            let before = rig.total("plutonium");
            rig.run(300);
            assert_eq!(rig.total("plutonium") < before / 2.0, explodes, "{radius}");
        }
    }
}

#[test]
fn the_reactor_boils_its_water_and_shuts_itself_down() {
    let mut world = Scene::open("reactor", &Options::new().threads(1)).unwrap().world;
    let total = |world: &grainfall::World, name| {
        world.totals(world.bounds()).unwrap().of(world.materials().id(name).unwrap()).cells()
    };
    steps(&mut world, 500);
    assert!(total(&world, "steam") > 300.0 && total(&world, "spent fuel") > 5.0);
    steps(&mut world, 1_000);
    while total(&world, "steam") >= 100.0 && world.tick() < 4_000 {
        steps(&mut world, 100);
    }
    assert!(
        total(&world, "steam") < 100.0
            && total(&world, "lit lamp") > 0.0
            && total(&world, "uranium") > 1_400.0
    );
}
