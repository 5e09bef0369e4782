//! Charges, what their blasts do, and cannons.

use grainfall::{CellRect, Edit, Event, Look, Options, Scene, World};

use crate::rig::{Rig, largest_step, rigs, spread, steps};

impl Rig {
    fn charge(&mut self, (x, y): (i32, i32), half: i32, name: &str) {
        self.rect((x - half, y - half), (x + half, y + half), name);
        self.heat((x, y), 1, 900.0);
    }
}

#[test]
fn a_charge_goes_off_from_where_it_was_lit_within_a_few_ticks() {
    for (mut rig, lit) in rigs(120, 100).zip([(15, 15), (105, 50), (60, 50)]) {
        rig.rect((10, 10), (110, 90), "tnt");
        rig.heat(lit, 1, 900.0);
        rig.run(1);
        let distance = |(x, y): (i32, i32)| f64::from(x - lit.0).hypot((y - lit.1).into());
        assert!(rig.find("fireball").iter().all(|it| distance(it.0) < 20.0));
        assert!(rig.find("tnt").iter().all(|it| distance(it.0) > 14.0));
        rig.run_until(8, |rig| rig.total("tnt") == 0.0);
    }
}

#[test]
fn charges_that_are_lit_together_go_together() {
    for mut rig in rigs(520, 60) {
        (0..6).for_each(|index| rig.charge((35 + 85 * index, 30), 13, "tnt"));
        rig.world.set_events(true);
        rig.run_until(3, |rig| rig.world.events().iter().any(|it| matches!(it, Event::Explosion { .. })));
        let radii: Vec<_> = rig
            .world
            .events()
            .iter()
            .filter_map(|it| if let Event::Explosion { radius, .. } = it { Some(*radius) } else { None })
            .collect();
        assert!(
            radii.len() == 6 && radii.iter().all(|&radius| radius == radii[0] && radius > 50),
            "{radii:?}"
        );
        assert_eq!(rig.total("tnt"), 0.0);
    }
}

#[test]
fn no_budget_holds_back_a_sea_of_explosive() {
    let mut world = World::boxed(400, 400, &Options::new()).unwrap();
    let nitro = world.materials().id("nitroglycerin").unwrap();
    world.apply(&Edit::rect(world.bounds(), nitro)).unwrap();
    world.apply(&Edit::heat((200, 200), 400, 1_000.0)).unwrap();
    steps(&mut world, 1);
    assert_eq!(world.totals(world.bounds()).unwrap().of(nitro).fill(), 0);
}

#[test]
fn fourteen_times_the_charge_breaks_at_least_twice_the_rock_and_evenly() {
    let broken = [5, 20].map(|half| {
        let mut rig = rigs(301, 301).nth(1).unwrap();
        rig.rect((0, 0), (300, 300), "stone");
        rig.charge((150, 150), half, "tnt");
        let whole = rig.total("stone");
        rig.run(4);
        let (x, y) = rig.mean("stone");
        assert!((x - 150.0).abs() < 0.3 && (y - 150.0).abs() < 0.3, "{x} {y}");
        whole - rig.total("stone")
    });
    assert!(broken[0] > 3_000.0 && broken[1] > 2.0 * broken[0], "{broken:?}");
}

#[test]
fn a_confined_charge_reaches_further() {
    for is_confined in [false, true] {
        for mut rig in rigs(200, 200) {
            if is_confined {
                rig.rect((0, 90), (199, 110), "steel");
                rig.rect((20, 97), (199, 103), "air");
            }
            rig.rect((100, 97), (103, 103), "stone");
            rig.charge((24, 100), 3, "tnt");
            rig.run(2);
            assert_eq!(rig.total("stone") == 0.0, is_confined);
        }
    }
}

#[test]
fn a_trail_burns_equally_fast_both_ways_and_does_not_dig() {
    for mut rig in rigs(401, 40) {
        rig.rect((0, 30), (400, 39), "stone");
        rig.rect((0, 29), (400, 29), "gunpowder");
        rig.heat((200, 29), 1, 700.0);
        rig.run(30);
        let [left, right] = [0, 201].map(|x| 200.0 - rig.total_in((x, 0), (x + 199, 39), "gunpowder"));
        assert!((40.0..130.0).contains(&left) && (left - right).abs() < 8.0, "{left} {right}");
        rig.run_until(200, |rig| rig.total("gunpowder") == 0.0);
        assert_eq!(rig.total("stone"), 4_010.0);
    }
}

#[test]
fn a_lit_pocket_of_gas_all_goes_and_marks_its_cave() {
    for (gas, chance) in [("methane", 1.0), ("hydrogen", 1.0), ("methane", 0.6)] {
        for mut rig in rigs(200, 90) {
            rig.rect((0, 0), (199, 89), "stone");
            rig.rect((20, 30), (179, 60), "air");
            rig.scatter((20, 30), (170, 60), gas, chance);
            rig.rect((169, 44), (174, 47), "fire");
            let whole = rig.total("stone");
            rig.run(60);
            assert!(rig.total(gas) == 0.0, "{gas} {chance} {:?}", rig.find(gas));
            assert!(rig.total("stone") < whole - 100.0, "{gas} {chance}");
        }
    }
}

#[test]
fn a_blast_has_a_flash_a_fireball_debris_soot_and_a_rising_cloud() {
    for mut rig in rigs(240, 260) {
        rig.rect((0, 200), (239, 259), "stone");
        let brightness = |rig: &Rig, (x, y): (i32, i32), side: i32| {
            let mut pixels = vec![0; (side * side) as usize];
            rig.world
                .draw(rig.area((x, y), (x + side - 1, y + side - 1)), Look::Natural, &mut pixels)
                .unwrap();
            pixels.iter().map(|pixel| f64::from(pixel >> 8 & 0xff)).sum::<f64>() / pixels.len() as f64
        };
        let before = brightness(&rig, (150, 215), 4);
        rig.charge((120, 195), 4, "tnt");
        rig.run(1);
        assert!(brightness(&rig, (150, 215), 4) > before + 20.0);
        assert!(rig.total("fireball") > 1_500.0 && rig.world.stats().particles > 500);
        rig.run(50);
        let (smoke, low) = (rig.total("smoke"), rig.mean("smoke").1);
        rig.run(60);
        assert!(smoke > 1_000.0 && rig.mean("smoke").1 < low - 20.0 && low < 150.0, "{smoke} {low}");

        // The walls of a shaft hold, and are blackened.
        rig.rect((0, 0), (239, 259), "basalt");
        rig.rect((100, 100), (120, 120), "air");
        let before = brightness(&rig, (98, 109), 2);
        rig.apply(Edit::blast(rig.at((110, 110)), 30).strength(0.1));
        rig.run_until(2_000, |rig| rig.total("fireball") + rig.total("smoke") == 0.0);
        assert!(brightness(&rig, (98, 109), 2) < 0.7 * before);
    }
}

#[test]
fn the_shock_throws_crates_and_dust_and_strips_leaves_beyond_the_crater() {
    for mut rig in rigs(400, 200) {
        rig.apply(Edit::rect(rig.area((280, 188), (291, 199)), rig.id("wood")).loose());
        rig.rect((100, 197), (115, 199), "sawdust");
        rig.rect((198, 0), (202, 95), "steel");
        rig.apply(Edit::circle(rig.at((200, 100)), 12, rig.id("leaves")));
        rig.settle(200);
        let leaves = rig.find("leaves").len();
        rig.apply(Edit::blast(rig.at((200, 190)), 70).temperature(20.0));
        assert_eq!(rig.find("leaves").len(), leaves);
        rig.run(40);
        assert!(
            rig.mean("wood").0 > 300.0 && rig.mean("sawdust").0 < 104.0,
            "{:?} {:?}",
            rig.mean("wood"),
            rig.mean("sawdust")
        );
        assert!(rig.find("leaves").len() < leaves - 10);
    }
}

#[test]
fn under_water_there_is_a_plume_and_waves() {
    for (mut rig, depth) in rigs(300, 260).zip([20, 60, 100]) {
        rig.rect((0, 150), (299, 259), "water");
        rig.charge((150, 150 + depth), 4, "tnt");
        let water = rig.total("water");
        rig.run(15);
        assert!(rig.world.particles().filter(|it| it.0.y < rig.at((0, 120)).y).count() > 100, "{depth}");
        rig.run(30);
        assert!(spread(&rig.heights("water")[..100]) > 3.0, "{depth}");
        assert!((rig.total("water") + rig.total("steam") - water).abs() < 1e-6);
    }
}

#[test]
fn a_blast_on_a_lake_bed_leaves_no_fire_slots_or_spikes() {
    for mut rig in rigs(200, 240) {
        rig.rect((0, 110), (199, 209), "water");
        rig.rect((0, 210), (199, 239), "sand");
        rig.run(2);
        rig.apply(Edit::blast(rig.at((100, 210)), 36));
        for _ in 0..10 {
            rig.run(3);
            let step = largest_step(&rig.heights("water"));
            assert!(step <= 16.0 && rig.total("fire") == 0.0, "{step} in tick {}", rig.world.tick());
        }
    }
}

#[test]
fn a_small_cold_blast_is_a_bullet_hole() {
    let scene = |fields: &str| {
        let text = format!(
            "size = [40, 40]\nedit = [{{ tool = 'rect', from = [0, 0], to = [39, 39], material = 'wood' }},
            {{ tool = 'rect', from = [20, 18], to = [20, 18], material = 'tnt' }},
            {{ tool = 'blast', at = [20, 20], radius = 3, {fields} }}]"
        );
        Scene::from_toml("shot.toml", &text, &Options::new()).map(|scene| scene.world)
    };
    let mut world = scene("strength = 20, heat = 20").unwrap();
    steps(&mut world, 30);
    let total = |name| world.totals(world.bounds()).unwrap().of(world.materials().id(name).unwrap()).cells();
    assert!((20.0..40.0).contains(&total("sawdust")) && total("tnt") == 1.0, "{}", total("sawdust"));
    assert_eq!(total("sawdust") + total("wood"), 1_599.0);
    world.visit(world.bounds(), |_, cell| assert_eq!(cell.temperature, 20.0)).unwrap();
    assert!(scene("strength = 0").unwrap_err().to_string().contains("`strength`"));
}

#[test]
fn a_cannon_throws_a_ball_or_shot_well_clear_along_its_barrel() {
    for (dx, dy) in [(10, 0), (9, -5), (-7, -7), (5, -9), (0, -10)] {
        for (mut rig, shot) in rigs(500, 400).zip(["iron", "stone", "gravel"]) {
            let along = |tenths: i32| rig.at((250 + dx * tenths, 300 + dy * tenths));
            let edits = [
                Edit::line(along(0), along(5), 11, rig.id("steel")),
                Edit::line(along(0), along(7), 6, rig.id("air")),
                Edit::line(along(0), along(1), 6, rig.id("gunpowder")),
                Edit::circle(along(2).offset(dx / 3, dy / 3), 5, rig.id(shot)).loose(),
            ];
            edits.into_iter().for_each(|edit| rig.apply(edit));
            rig.heat((250, 300), 2, 900.0);
            let is_clear = |rig: &Rig, pos: grainfall::CellPos| {
                let (x, y) = (pos.x - rig.at((250, 0)).x, pos.y - rig.at((0, 300)).y);
                x * dx + y * dy > 1_200 && (x * dy - y * dx).abs() < 500
            };
            while {
                let flying =
                    rig.world.particles().filter(|it| it.1.material == rig.id(shot) && is_clear(&rig, it.0));
                flying.count() < 20
                    && !rig.world.bodies().any(|it| it.cells > 70 && is_clear(&rig, it.bounds.centre()))
            } {
                assert!(rig.world.tick() < 50, "{shot} towards {dx}, {dy}");
                rig.run(1);
            }
        }
    }
}

#[test]
fn fire_and_blasts_favour_no_side() {
    let means = |seed: u64| {
        let mut rig =
            Rig::new(CellRect::new((-37 - seed as i32 * 7, 5), 161, 100), Options::new().seed(seed));
        rig.rect((0, 80), (160, 99), "sand");
        rig.rect((0, 0), (160, 0), "wood");
        rig.heat((80, 0), 3, 700.0);
        rig.charge((80, 82), 1, "tnt");
        rig.run(80);
        [rig.mean("sand").0, rig.mean("smoke").0, rig.mean("wood").0]
    };
    let all: Vec<_> = (0..20).map(means).collect();
    let means = [0, 1, 2].map(|index| all.iter().map(|it| it[index]).sum::<f64>() / 20.0);
    assert!(means.iter().all(|mean| (mean - 80.0).abs() < 1.0), "{means:?}");
}

#[test]
fn the_air_of_a_large_blast_sleeps() {
    let mut world = World::boxed(600, 400, &Options::new()).unwrap();
    world.apply(&Edit::blast((300, 300), 100)).unwrap();
    while world.stats().air_chunks > 0 {
        assert!(world.tick() < 600);
        steps(&mut world, 10);
    }
    assert!(world.tick() > 50);
}
