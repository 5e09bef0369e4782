//! What fire follows and needs, what heat changes, and what keeps it in.

use grainfall::{CellRect, Edit, Kind, Materials, Options};

use crate::rig::{Rig, rigs, rigs_with, spread};

fn small(seed: u64) -> Rig {
    Rig::new(CellRect::new((-70, 55), 24, 24), Options::new().seed(seed))
}

#[test]
fn fire_follows_a_line_one_cell_thick_at_any_angle() {
    let ends = [(40, 0), (40, 13), (40, 40), (7, 40), (-40, 29), (-40, -40), (0, -40), (23, -40)];
    for (fuel, around, limit) in [
        ("fuse", "stone", 700),
        ("fuse", "air", 700),
        ("tnt", "steel", 100),
        ("grass", "stone", 900),
        ("plant", "air", 1_500),
    ] {
        // With bodies, what has burnt through would fall.
        for mut rig in rigs_with(91, 91, Options::new().bodies(false)) {
            rig.rect((0, 0), (90, 90), around);
            ends.iter().for_each(|(x, y)| {
                rig.apply(Edit::line(rig.at((45, 45)), rig.at((45 + x, 45 + y)), 0, rig.id(fuel)))
            });
            rig.heat((45, 45), 2, 700.0);
            // The plume may blow a cell off the line, and then it lies on the floor.
            while rig.find(fuel).iter().any(|((_, y), _)| *y <= 85) {
                assert!(rig.world.tick() < limit, "{fuel} in {around}: {:?}", rig.find(fuel).first());
                rig.run(50);
            }
        }
    }
}

#[test]
fn oxygen_feeds_fire_and_carbon_dioxide_smothers_it() {
    let burnt = |gas: &str| -> f64 {
        let burn = |mut rig: Rig| {
            rig.rect((0, 0), (63, 43), gas);
            rig.rect((0, 44), (63, 63), "oil");
            rig.apply(Edit::circle(rig.at((32, 41)), 3, rig.id("fire")));
            rig.run(150);
            1280.0 - rig.total("oil")
        };
        rigs(64, 64).map(burn).sum()
    };
    let [oxygen, air, smothered] = ["oxygen", "air", "carbon dioxide"].map(burnt);
    assert!(oxygen > 1.2 * air && air > 100.0 && smothered < air / 4.0, "{oxygen} {air} {smothered}");
}

#[test]
fn fuel_that_is_hot_enough_chars_without_air() {
    for mut rig in rigs(48, 80) {
        rig.rect((0, 60), (47, 79), "lava");
        rig.rect((0, 45), (47, 59), "wood");
        rig.run_until(3_000, |rig| rig.world.tick() % 50 == 0 && rig.total("wood") < 360.0);
    }
    for (fuel, degrees, chars) in
        [("wood", 350.0, false), ("wood", 1_000.0, true), ("coal", 1_200.0, true), ("tar", 1_200.0, true)]
    {
        let mut rig = small(1);
        rig.rect((0, 0), (23, 23), fuel);
        rig.heat((12, 12), 6, degrees);
        rig.run(100);
        assert_eq!(rig.total(fuel) < 576.0, chars, "{fuel}");
    }
}

#[test]
fn every_liquid_freezes_and_thaws_as_itself() {
    for (index, liquid) in Materials::default().iter().filter(|it| it.kind() == Kind::Liquid).enumerate() {
        let (mut rig, name) = (small(index as u64), liquid.name());
        rig.rect((0, 0), (23, 23), "basalt");
        rig.rect((6, 9), (17, 14), name);
        for _ in 0..30 {
            rig.heat((12, 12), 8, -4_000.0);
            rig.run(1);
        }
        assert_eq!(rig.total(name), 0.0, "{name} does not freeze");
        while rig.total(name) < 36.0 {
            assert!(rig.world.tick() < 1_500, "{name} does not thaw");
            rig.heat((12, 12), 8, 1.0 + rig.world.tick() as f32 / 40.0);
            rig.run(1);
        }
    }
}

#[test]
fn metals_melt_and_set_as_themselves() {
    for (metal, degrees) in [("iron", 1_700.0), ("gold", 1_300.0), ("copper", 1_300.0), ("sodium", 200.0)] {
        let mut rig = small(2);
        rig.rect((4, 18), (19, 23), metal);
        rig.apply(Edit::heat(rig.at((12, 16)), 7, degrees));
        rig.run(3);
        assert!(rig.total(&format!("molten {metal}")) > 10.0, "{metal}");
        rig.run_until(3_000, |rig| rig.total(metal) == 96.0);
    }
}

#[test]
fn solutions_boil_down_to_what_they_were_made_of() {
    // Sugar soon burns.
    for (solution, residue, goal) in
        [("brine", "salt", 150.0), ("honey", "sugar", 30.0), ("mud", "clay", 60.0)]
    {
        for mut rig in rigs(30, 110) {
            rig.rect((0, 80), (29, 109), "basalt");
            rig.rect((0, 70), (29, 79), solution);
            while rig.total(residue) < goal {
                assert!(rig.world.tick() < 1_000, "{solution}");
                // From below, where there is no air.
                rig.heat((15, 86), 13, 8.0);
                rig.run(1);
                let (totals, left) = (rig.totals(), 300 * 255 - rig.totals().of(rig.id(solution)).fill());
                let [dry, water, steam] =
                    [residue, "water", "steam"].map(|name| totals.of(rig.id(name)).fill());
                assert_eq!((dry, water + steam), (left, left), "{solution}");
            }
        }
    }
}

#[test]
fn a_flask_keeps_cold_and_heat_and_sleeps() {
    for (name, degrees) in
        [("ice", 0.0), ("lava", 0.0), ("liquid nitrogen", 0.0), ("water", 70.0), ("copper", 500.0)]
    {
        let mut rig = small(3);
        rig.rect((4, 4), (19, 19), "aerogel");
        rig.rect((6, 6), (17, 17), name);
        rig.heat((12, 12), 10, degrees);
        let before = rig.get((12, 12)).temperature;
        rig.settle(6_000);
        assert_eq!((rig.total(name), rig.get((12, 12)).temperature), (144.0, before), "{name}");
    }
    for name in ["ice", "lava"] {
        let mut rig = small(3);
        rig.rect((6, 12), (17, 23), name);
        rig.run_until(4_000, |rig| rig.total(name) < 14.0);
    }
}

#[test]
fn what_comes_out_of_a_sponge_is_what_went_in() {
    for mut rig in rigs(64, 64) {
        rig.rect((0, 30), (63, 36), "sponge");
        rig.rect((5, 27), (15, 29), "brine");
        rig.rect((40, 28), (46, 29), "water");
        rig.run_until(100, |rig| rig.total("wet sponge") > 5.0 && rig.total("briny sponge") > 5.0);
        rig.settle(10_000);
        assert_eq!(["brine", "water"].map(|name| rig.total_in((0, 37), (63, 63), name)), [33.0, 14.0]);
        assert_eq!(rig.total("sponge"), 64.0 * 7.0);
    }
    let mut rig = small(4);
    rig.rect((8, 21), (15, 23), "wet sponge");
    rig.heat((12, 22), 8, 170.0);
    rig.run(2);
    assert_eq!(["sponge", "steam"].map(|name| rig.total(name)), [24.0; 2]);
}

#[test]
fn a_fire_under_a_pot_boils_its_water() {
    for mut rig in rigs(60, 80) {
        rig.rect((15, 30), (45, 60), "steel");
        rig.rect((17, 30), (43, 58), "air");
        rig.rect((17, 48), (43, 58), "water");
        rig.rect((12, 72), (48, 79), "coal");
        rig.heat((30, 75), 22, 900.0);
        rig.run_until(1_500, |rig| rig.world.tick() % 20 == 0 && rig.total("steam") > 15.0);
    }
}

#[test]
fn a_sponge_under_water_lowers_it_quietly() {
    for mut rig in rigs(100, 80) {
        rig.rect((0, 30), (99, 79), "water");
        rig.rect((40, 55), (59, 70), "sponge");
        for _ in 0..30 {
            rig.run(10);
            assert!(rig.world.particles().count() == 0 && spread(&rig.heights("water")) < 3.0);
        }
        assert!(rig.total("wet sponge") > 100.0);
    }
}
