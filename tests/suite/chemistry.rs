use grainfall::{CellRect, Edit, Event, Kind, MaterialId, Materials, Options, World};

use crate::rig::{Rig, rigs, steps};

/// Those that the manual says can melt steel, besides the vapours that glow.
const MELTS_STEEL: [&str; 3] = ["molten steel", "plasma", "thermite"];
const GLOWING_VAPOURS: [&str; 6] =
    ["rock vapour", "glass vapour", "steel vapour", "iron vapour", "copper vapour", "gold vapour"];

fn all_but_air() -> Vec<(MaterialId, String)> {
    Materials::default().iter().skip(1).map(|it| (it.id(), it.name().to_owned())).collect()
}

#[test]
fn each_material_starts_stable_and_leaves_a_steel_box_intact() {
    assert!(all_but_air().len() >= 60);
    for (index, (id, name)) in all_but_air().into_iter().enumerate() {
        let mut rig =
            Rig::new(CellRect::new((-70 - index as i32, 55), 16, 16), Options::new().seed(index as u64));
        rig.rect((0, 8), (15, 15), &name);
        rig.run(1);
        assert!(rig.totals().of(id).cells() >= 128.0, "{name}");
        rig.run(2_000);
        assert!(
            rig.is_intact() || MELTS_STEEL.iter().chain(&GLOWING_VAPOURS).any(|it| *it == name),
            "{name}"
        );
    }
}

#[test]
fn every_pair_of_materials_stays_in_its_box() {
    let materials = all_but_air();
    let options = Options::new().threads(1);
    for (index, (first, name)) in materials.iter().enumerate() {
        for (second, other) in &materials[index..] {
            let mut world = World::boxed(10, 10, &options).unwrap();
            world.apply(&Edit::rect(CellRect::new((0, 3), 10, 7), *first)).unwrap();
            world.apply(&Edit::rect(CellRect::new((0, 3), 10, 7), *second).chance(0.5)).unwrap();
            steps(&mut world, 60);
            let outside =
                CellRect::new((-1, -1), 12, 12).cells().filter(|&pos| !world.bounds().contains(pos));
            assert!(outside.into_iter().all(|pos| world.get(pos).is_none()), "{name} and {other}");
            assert!(world.particles().all(|(pos, _)| world.bounds().contains(pos)), "{name} and {other}");
        }
    }
}

#[test]
fn the_water_cycle_keeps_its_amount() {
    for mut rig in rigs(37, 60) {
        // Levelling leaves the top row partly full.
        rig.rect((0, 50), (19, 59), "water");
        rig.settle(500);
        let mut seen = Vec::new();
        for (goal, degrees) in
            [("ice", -20.0), ("water", 5.0), ("steam", 20.0), ("water", 0.0), ("ice", -20.0)]
        {
            let limit = rig.world.tick() + 6_000;
            while rig.total(goal) < 199.0 {
                assert!(rig.world.tick() < limit, "no {goal} after {seen:?}");
                rig.heat((18, 30), 40, degrees);
                rig.run(1);
                let totals = rig.totals();
                assert_eq!(
                    ["ice", "water", "steam"].map(|name| totals.of(rig.id(name)).fill()).iter().sum::<u64>(),
                    200 * 255
                );
            }
            seen.push(goal);
        }
    }
}

#[test]
fn salt_and_water_make_no_free_matter() {
    for mut rig in rigs(41, 80) {
        rig.rect((0, 65), (39, 79), "water");
        (0..40).step_by(3).for_each(|x| rig.rect((x, 65), (x, 79), "salt"));
        for round in 0..5 {
            for tick in 0..400 {
                if round % 2 == 1 && tick % 4 == 0 {
                    rig.heat((20, 70), 30, 12.0);
                }
                rig.run(1);
                let (totals, brine) = (rig.totals(), rig.id("brine"));
                let sum = |names: &[&str]| {
                    names.iter().map(|name| totals.of(rig.id(name)).fill()).sum::<u64>()
                        + totals.of(brine).fill()
                };
                assert!(sum(&["salt"]) <= 210 * 255 && sum(&["water", "steam"]) <= 390 * 255);
            }
            match round {
                0 => assert!(rig.total("brine") > 100.0),
                1 => assert!(rig.total("steam") > 100.0 && rig.total("salt") > 100.0),
                _ => {}
            }
        }
    }
}

fn lit_beams() -> impl Iterator<Item = Rig> {
    rigs(200, 80).map(|mut rig| {
        rig.rect((20, 50), (179, 54), "wood");
        rig.rect((16, 50), (19, 58), "fire");
        rig.rect((20, 55), (23, 58), "fire");
        rig
    })
}

#[test]
fn a_beam_burns_along_its_length() {
    for mut rig in lit_beams() {
        rig.run_until(3_000, |rig| rig.total_in((20, 50), (24, 54), "wood") < 15.0);
        assert!(rig.total("smoke") > 0.0 && rig.total_in((150, 50), (179, 54), "wood") == 150.0);
        rig.settle(15_000);
        assert!(rig.total("wood") < 20.0 && rig.total("ash") > 20.0, "{}", rig.total("wood"));
    }
}

#[test]
fn water_puts_a_beam_out() {
    for mut rig in lit_beams() {
        rig.run_until(3_000, |rig| rig.total("wood") < 700.0);
        rig.rect((0, 0), (199, 45), "water");
        rig.settle(15_000);
        assert!(rig.total("wood") > 600.0, "{}", rig.total("wood"));
    }
}

#[test]
fn lava_and_water_make_stone_and_steam() {
    for mut rig in rigs(60, 80) {
        rig.rect((0, 70), (59, 79), "lava");
        rig.rect((10, 40), (49, 50), "water");
        rig.world.set_events(true);
        let quenched = [rig.id("stone"), rig.id("steam")];
        rig.run_until(60, |rig| {
            rig.world
                .events()
                .iter()
                .any(|event| matches!(event, Event::Reaction { outputs, .. } if *outputs == quenched))
        });
        rig.run(20);
        assert!(rig.total("stone") > 30.0 && rig.total("steam") > 20.0);
    }
}

#[test]
fn copper_warms_before_wood_and_both_cool_and_sleep() {
    for mut rig in rigs(120, 40) {
        for (y, name) in [(10, "copper"), (30, "wood")] {
            rig.rect((10, y - 2), (109, y + 2), name);
            rig.heat((10, y), 10, 200.0);
        }
        rig.run(300);
        let (copper, wood) = (rig.get((32, 10)).temperature, rig.get((32, 30)).temperature);
        assert!(copper > 25.0 && wood < 21.0, "{copper} {wood}");
        rig.settle(10_000);
        assert!(["copper", "wood"].iter().flat_map(|name| rig.find(name)).all(|it| it.1.temperature == 20.0));
    }
}

#[test]
fn a_fuse_sets_off_a_charge_and_that_another() {
    for mut rig in rigs(300, 150) {
        rig.rect((0, 130), (299, 149), "stone");
        rig.rect((10, 129), (199, 129), "gunpowder");
        rig.rect((200, 120), (209, 129), "tnt");
        rig.rect((235, 120), (244, 129), "tnt");
        rig.rect((9, 127), (12, 128), "fire");
        rig.run(5);
        assert_eq!(rig.total("tnt"), 200.0);
        rig.run_until(600, |rig| rig.total("tnt") == 0.0);
        assert!(rig.world.particles().count() > 100);
        rig.settle(15_000);
        assert!(rig.world.particles().count() == 0 && rig.total("gravel") > 100.0 && rig.is_intact());
        assert_eq!(rig.total("gravel") + rig.total("stone"), 6000.0);
    }
}

#[test]
fn a_spark_runs_the_wire_once_a_pulse_and_lights_a_charge_unless_there_is_a_gap() {
    for gap in [false, true] {
        for mut rig in rigs(300, 60) {
            rig.rect((5, 28), (9, 32), "battery");
            rig.rect((10, 30), (270, 30), "copper");
            rig.rect((271, 28), (275, 32), "tnt");
            if gap {
                rig.set((200, 30), "air");
            }
            let (mut arrivals, mut was) = (Vec::new(), false);
            while rig.world.tick() < 400 {
                rig.run(1);
                let now = rig.get((100, 30)).sparking;
                arrivals.extend((now && !std::mem::replace(&mut was, now)).then_some(rig.world.tick()));
                was = now;
            }
            assert!(
                arrivals.len() >= 5 && arrivals.windows(2).all(|pair| pair[1] - pair[0] == 60),
                "{arrivals:?}"
            );
            assert_eq!(rig.total("tnt") == 25.0, gap);
        }
    }
}

#[test]
fn a_switch_passes_sparks_to_a_heater_only_while_pressed() {
    for mut rig in rigs(60, 30) {
        rig.set((5, 29), "battery");
        rig.rect((6, 29), (50, 29), "copper");
        rig.rect((20, 29), (24, 29), "switch");
        rig.rect((51, 29), (53, 29), "heater");
        rig.run(200);
        assert_eq!(rig.get((52, 29)).temperature, 20.0);
        rig.rect((17, 24), (27, 28), "sand");
        rig.run_until(400, |rig| rig.get((52, 29)).temperature > 100.0);
    }
}

#[test]
fn plants_drink_seeds_sprout_and_fungus_spreads() {
    for mut rig in rigs(90, 60) {
        rig.rect((29, 0), (29, 59), "steel");
        rig.rect((59, 0), (59, 59), "steel");
        rig.rect((0, 50), (28, 59), "water");
        rig.set((10, 59), "plant");
        rig.rect((30, 55), (58, 59), "dirt");
        rig.rect((35, 50), (55, 50), "seed");
        rig.rect((60, 50), (89, 59), "wood");
        rig.set((70, 49), "fungus");
        rig.run(1_500);
        let grown =
            [rig.total_in((0, 50), (28, 59), "plant"), rig.total_in((30, 0), (58, 54), "living wood")];
        assert!(grown.iter().all(|&cells| cells > 20.0), "{grown:?}");
        assert!(rig.total_in((60, 0), (89, 59), "wood") < 250.0);
    }
}

#[test]
fn a_source_emits_what_touched_it_first_and_a_drain_swallows_it() {
    for mut rig in rigs(40, 60) {
        rig.rect((18, 10), (22, 10), "source");
        rig.settle(5);
        rig.set((20, 9), "oil");
        rig.run(100);
        assert!(rig.total("oil") > 50.0);
        rig.rect((0, 59), (39, 59), "drain");
        rig.rect((18, 10), (22, 10), "air");
        rig.settle(600);
        assert!(rig.totals().iter().all(|(id, _)| rig.world.materials()[id].kind() == Kind::Solid));
    }
}

#[test]
fn acid_eats_stone_but_not_glass() {
    for mut rig in rigs(60, 40) {
        rig.rect((0, 30), (29, 39), "stone");
        rig.rect((30, 30), (59, 39), "glass");
        rig.rect((0, 27), (59, 29), "acid");
        rig.settle(3_000);
        assert!(rig.total("stone") < 200.0 && rig.total("glass") == 300.0);
        assert!(
            rig.find("acid").iter().all(|(_, cell)| cell.amount.cells() < 0.5),
            "more than a film is left"
        );
    }
}
