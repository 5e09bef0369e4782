//! Machines that move matter. Each does its job, keeps all matter, and sleeps without power.

use grainfall::{Edit, Facing};

use crate::rig::rigs;

#[test]
fn a_pump_makes_a_fountain() {
    for mut rig in rigs(120, 100) {
        rig.rect((0, 80), (119, 99), "water");
        rig.machine((59, 90), (60, 98), "pump", Facing::Up);
        rig.rect((59, 99), (60, 99), "battery");
        let (before, mut top) = (rig.total("water"), 100);
        for _ in 0..200 {
            rig.run(1);
            top = rig.world.particles().map(|it| it.0.y - rig.inside.min().y).fold(top, i32::min);
            assert_eq!(rig.total("water"), before);
        }
        assert!(top < 60, "{top}");
        rig.cut_power();
        assert_eq!(rig.total("water"), before);
    }
}

#[test]
fn a_pump_lifts_water_along_a_bent_pipe() {
    for mut rig in rigs(100, 80) {
        rig.rect((40, 19), (70, 79), "steel");
        rig.rect((0, 60), (39, 79), "water");
        rig.rect((44, 22), (45, 77), "air");
        rig.rect((44, 22), (70, 23), "air");
        rig.machine((40, 76), (43, 77), "pump", Facing::Right);
        rig.set((41, 78), "battery");
        rig.run(2_000);
        assert!(rig.total_in((71, 0), (99, 79), "water") > 200.0);
        rig.cut_power();
        assert_eq!(rig.total("water"), 800.0);
    }
}

#[test]
fn a_conveyor_empties_a_hopper_either_way() {
    for facing in [Facing::Left, Facing::Right] {
        for mut rig in rigs(161, 80) {
            rig.machine((40, 50), (120, 52), "conveyor", facing);
            rig.set((80, 53), "battery");
            for (from, to) in [((60, 20), (76, 43)), ((100, 20), (84, 43))] {
                rig.apply(Edit::line(rig.at(from), rig.at(to), 1, rig.id("steel")));
            }
            rig.rect((70, 10), (90, 24), "sand");
            rig.run(1_500);
            let side = if facing == Facing::Left { ((0, 54), (70, 79)) } else { ((90, 54), (160, 79)) };
            assert_eq!(rig.total_in(side.0, side.1, "sand"), 315.0);
            rig.cut_power();
        }
    }
}

#[test]
fn a_conveyor_carries_a_crate() {
    for mut rig in rigs(160, 60) {
        rig.machine((10, 50), (120, 52), "conveyor", Facing::Right);
        rig.set((20, 53), "battery");
        rig.apply(Edit::rect(rig.area((20, 40), (29, 49)), rig.id("wood")).loose());
        rig.run(400);
        assert!(rig.mean("wood").0 > 118.0, "{:?}", rig.mean("wood"));
        rig.cut_power();
    }
}

#[test]
fn a_piston_pushes_a_crate_or_sand_and_draws_back() {
    for load in ["wood", "sand"] {
        for mut rig in rigs(100, 40) {
            rig.machine((10, 32), (15, 39), "piston", Facing::Right);
            rig.dial((10, 32), 30);
            rig.apply(Edit::rect(rig.area((20, 34), (29, 39)), rig.id(load)).loose());
            rig.settle(600);
            rig.set((9, 39), "battery");
            rig.run(300);
            assert_eq!(rig.total("piston arm"), 240.0, "{load}");
            assert!(rig.mean(load).0 > 47.0);
            rig.cut_power();
            assert_eq!((rig.total("piston arm"), rig.total(load)), (0.0, 60.0));
        }
    }
}

#[test]
fn a_piston_moves_nothing_fixed_and_no_endless_line() {
    for (name, end) in [("steel", 21), ("stone", 90)] {
        for mut rig in rigs(100, 40) {
            rig.machine((10, 39), (15, 39), "piston", Facing::Right);
            rig.rect((20, 39), (end, 39), name);
            rig.set((9, 39), "battery");
            rig.run(100);
            assert_eq!((rig.total("piston arm"), rig.name((20, 39))), (4.0, name));
        }
    }
}

#[test]
fn a_door_opens_with_power_and_shuts_again_whole() {
    for mut rig in rigs(40, 60) {
        rig.rect((0, 30), (39, 32), "door");
        rig.rect((10, 0), (39, 29), "sand");
        rig.settle(600);
        assert_eq!(rig.total_in((0, 33), (39, 59), "sand"), 0.0);
        rig.set((0, 33), "battery");
        rig.run(12);
        assert_eq!(rig.total("door"), 120.0);
        assert!(rig.total_in((0, 30), (39, 59), "sand") > 0.0);
        rig.cut_power();
        assert_eq!((rig.find("door").len(), rig.total("sand")), (120, 900.0));
    }
}

#[test]
fn valves_and_filters_pass_what_they_say() {
    let passed = |name: &str, facing, has_power: bool, matter: &str| {
        let mut outcomes = rigs(20, 60).map(|mut rig| {
            rig.machine((0, 30), (19, 32), name, facing);
            has_power.then(|| rig.set((0, 31), "battery"));
            let (from, to) = if matter == "helium" { (40, 0) } else { (10, 33) };
            rig.rect((1, from), (19, from + 9), matter);
            rig.run(400);
            rig.cut_power();
            assert_eq!(rig.total(matter), 190.0);
            rig.total_in((0, to), (19, to + 26), matter)
        });
        let first = outcomes.next().unwrap();
        assert!(first == 0.0 || first > 150.0, "{name} passed {first} of {matter}");
        outcomes.all(|it| it > 150.0)
    };
    let row = |name, facing, has_power| {
        ["sand", "water", "helium"].map(|matter| passed(name, facing, has_power, matter))
    };
    assert_eq!(row("valve", Facing::Right, false), [false; 3]);
    assert_eq!(row("valve", Facing::Right, true), [false, true, true]);
    assert_eq!(row("check valve", Facing::Down, false), [false, true, false]);
    assert_eq!(row("check valve", Facing::Up, false), [false, false, true]);
    assert_eq!(row("filter", Facing::Right, false), [false, true, false]);
    assert_eq!(row("vent", Facing::Right, false), [false, false, true]);
    assert_eq!(row("grate", Facing::Right, false), [true; 3]);
}

#[test]
fn a_fan_blows_the_way_that_it_faces() {
    for (facing, mut rig) in Facing::ALL.into_iter().zip(rigs(161, 161).chain(rigs(161, 161))) {
        rig.machine((75, 75), (85, 85), "fan", facing);
        rig.set((80, 80), "battery");
        rig.run(80);
        let ((dx, dy), wind) =
            (facing.step(), rig.world.wind(rig.at((80 + 25 * facing.step().0, 80 + 25 * facing.step().1))));
        assert!(wind.0 * dx as f32 + wind.1 * dy as f32 > 1.5, "{facing:?}: {wind:?}");
        rig.cut_power();
    }
}

#[test]
fn a_motor_turns_a_wheel_while_it_has_power() {
    for (facing, way) in [(Facing::Right, 1.0), (Facing::Left, -1.0)] {
        for mut rig in rigs(80, 80) {
            rig.apply(Edit::circle(rig.at((40, 30)), 12, rig.id("wood")).loose());
            rig.apply(Edit::hinge(rig.at((40, 30)), None));
            rig.machine((38, 50), (42, 54), "motor", facing);
            rig.set((37, 52), "battery");
            rig.run(120);
            assert!(rig.world.bodies().next().unwrap().spin * way > 2.5);
            rig.cut_power();
        }
    }
}

#[test]
fn a_tap_and_a_hatch_work_only_with_power() {
    for mut rig in rigs(30, 60) {
        rig.rect((10, 10), (14, 12), "tap");
        rig.rect((0, 57), (29, 58), "hatch");
        rig.set((12, 9), "water");
        rig.settle(600);
        assert_eq!(rig.total("water"), 1.0);
        rig.set((12, 9), "battery");
        rig.run(100);
        rig.cut_power();
        assert!(rig.total("water") > 100.0);
        rig.set((5, 59), "battery");
        rig.run(600);
        assert_eq!(rig.total_in((0, 13), (29, 59), "water"), 0.0);
    }
}

#[test]
fn a_portal_sends_matter_to_its_own_channel() {
    for mut rig in rigs(240, 60) {
        for x in [20, 100] {
            rig.rect((x, 0), (x, 59), "steel");
        }
        for (from, to, channel) in [((0, 56), (19, 58), 3), ((50, 5), (58, 7), 4), ((200, 5), (208, 7), 3)] {
            rig.machine(from, to, "portal", Facing::Down);
            rig.dial(from, channel);
        }
        rig.set((10, 59), "battery");
        rig.rect((0, 30), (19, 39), "sand");
        rig.run(600);
        assert_eq!((rig.total_in((101, 0), (239, 59), "sand"), rig.total("sand")), (200.0, 200.0));
        rig.cut_power();
    }
}

#[test]
fn an_electrode_makes_gas_only_with_power() {
    for mut rig in rigs(30, 40) {
        rig.rect((0, 20), (29, 37), "water");
        rig.rect((0, 38), (29, 38), "electrode");
        rig.settle(100);
        rig.set((5, 39), "battery");
        rig.run_until(200, |rig| rig.total("hydrogen") > 3.0);
    }
}
