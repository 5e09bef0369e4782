//! Wind, hot air and pressure.

use grainfall::{CellRect, Edit, Options, World};

use crate::rig::{Rig, largest_step, rigs, spread, steps};

impl Rig {
    pub fn wind(&mut self, at: (i32, i32), radius: u32, velocity: (f32, f32)) {
        self.apply(Edit::wind(self.at(at), radius, velocity));
    }

    fn pressure(&self, at: (i32, i32)) -> f32 {
        self.world.air_pressure(self.at(at))
    }

    /// A vessel with walls two cells thick, three quarters full of water.
    fn vessel(&mut self, (x, y): (i32, i32), wall: &str) {
        self.rect((x, y), (x + 40, y + 40), wall);
        self.rect((x + 2, y + 2), (x + 38, y + 38), "air");
        self.rect((x + 2, y + 10), (x + 38, y + 38), "water");
    }

    /// Heats the water in a vessel until `done`.
    #[track_caller]
    fn boil(&mut self, (x, y): (i32, i32), limit: u64, done: impl Fn(&Self) -> bool) {
        while !done(self) {
            assert!(
                self.world.tick() < limit,
                "not there by tick {limit}: {:?} {}",
                self.world.bodies().next(),
                self.pressure((x + 20, y + 3))
            );
            self.heat((x + 20, y + 26), 11, 30.0);
            self.run(5);
        }
    }
}

#[test]
fn a_gust_carries_smoke_any_way_and_the_air_comes_to_rest() {
    for (dx, dy) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0)] {
        for mut rig in rigs(260, 220) {
            rig.apply(Edit::circle(rig.at((130, 110)), 8, rig.id("smoke")));
            rig.wind((130, 110), 25, (3.0 * dx, 3.0 * dy));
            rig.run(40);
            let (x, y) = rig.mean("smoke");
            assert!((x - 130.0) * f64::from(dx) + (y - 110.0) * f64::from(dy) > 30.0, "{x} {y}");
            assert!(rig.total("smoke") == 197.0 && !rig.world.is_asleep());
            rig.run_until(600, |rig| rig.world.stats().air_chunks == 0);
            assert_eq!((rig.world.wind(rig.at((130, 110))), rig.pressure((130, 110))), ((0.0, 0.0), 0.0));
        }
    }
}

#[test]
fn a_gust_carries_lighter_powder_further_and_keeps_it_all() {
    let carried = ["snow", "sand", "gravel"].map(|name| {
        let blow = |mut rig: Rig| {
            rig.rect((60, 116), (79, 119), name);
            rig.wind((60, 105), 35, (5.0, 0.0));
            rig.run(120);
            assert_eq!(rig.total(name), 80.0);
            rig.mean(name).0 - 69.5
        };
        rigs(400, 120).map(blow).sum::<f64>() / 3.0
    });
    assert!(carried[0] > 1.5 * carried[1] && carried[1] > carried[2] && carried[2] > 0.0, "{carried:?}");
}

#[test]
fn a_wall_one_cell_thick_holds_any_wind_and_pressure() {
    for (wall, slope) in [("steel", 0), ("steel", 1), ("steel", -1), ("stone", 0)] {
        for mut rig in rigs(240, 90) {
            let wall_at = |y: i32| 120 + slope * (y - 45);
            (0..90).for_each(|y| rig.set((wall_at(y), y), wall));
            rig.rect((200, 86), (215, 89), "sawdust");
            // It reaches past the wall.
            rig.wind((90, 45), 60, (12.0, 0.0));
            let mut windward = 0f32;
            for tick in 0..60 {
                if tick == 30 && wall == "steel" {
                    rig.apply(Edit::blast(rig.at((100, 45)), 60));
                }
                rig.run(1);
                windward = windward.max(rig.pressure((116, 45)));
                for at in (0..90).flat_map(|y| [1, 2, 4, 9].map(|dx| (wall_at(y) + dx, y))) {
                    assert_eq!(
                        (rig.pressure(at), rig.world.wind(rig.at(at))),
                        (0.0, (0.0, 0.0)),
                        "{wall} {at:?}"
                    );
                }
            }
            assert!(windward > 2.0 && rig.total("sawdust") == 64.0, "{windward}");
        }
    }
}

#[test]
fn a_wall_gives_shelter_in_the_open() {
    let blown = [false, true].map(|sheltered| {
        let blow = |mut rig: Rig| {
            if sheltered {
                rig.rect((100, 70), (100, 139), "steel");
            }
            rig.rect((104, 137), (115, 139), "ash");
            rig.wind((60, 125), 30, (4.0, 0.0));
            rig.run(100);
            (rig.mean("ash").0 - 109.5).abs()
        };
        rigs(300, 140).map(blow).sum::<f64>() / 3.0
    });
    assert!(blown[0] > 10.0 && blown[1] < 2.0, "{blown:?}");
}

/// For each band of 30 rows from the top, the mean column of its smoke and how widely that is spread.
fn plume(rig: &Rig) -> Vec<(f64, f64)> {
    let smoke = rig.find("smoke");
    let band = |band: i32| {
        let columns: Vec<_> =
            smoke.iter().filter(|it| it.0.1 / 30 == band).map(|it| f64::from(it.0.0)).collect();
        let mean = columns.iter().sum::<f64>() / columns.len() as f64;
        (mean, columns.iter().map(|x| (x - mean).abs()).sum::<f64>() / columns.len() as f64)
    };
    (0..8).map(band).collect()
}

#[test]
fn a_bonfire_sends_up_a_plume_that_widens_wavers_and_leans_in_wind() {
    for mut rig in rigs(300, 260) {
        rig.rect((140, 252), (160, 259), "coal");
        rig.heat((150, 255), 12, 900.0);
        rig.run(250);
        let (bands, mut sideways) = (plume(&rig), Vec::new());
        assert!(bands[2].1 + bands[3].1 > 1.3 * (bands[6].1 + bands[7].1), "{bands:?}");
        assert!(bands[2..].iter().all(|band| (band.0 - 150.0).abs() < 40.0), "{bands:?}");
        let updraught = (100..200).map(|x| rig.world.wind(rig.at((x, 200))).1).fold(0.0, f32::min);
        assert!(updraught < -0.5, "{updraught}");
        for _ in 0..10 {
            rig.run(10);
            sideways.push(f64::from(rig.world.wind(rig.at((150, 200))).0));
        }
        assert!(spread(&sideways) > 0.4, "{sideways:?}");
        for _ in 0..4 {
            rig.wind((130, 200), 60, (2.0, 0.0));
            rig.run(20);
        }
        assert!(plume(&rig)[5].0 > 180.0, "{:?}", plume(&rig));
    }
}

#[test]
fn wind_fans_a_fire() {
    let burnt = [0.0, 3.0].map(|speed| {
        let burn = |mut rig: Rig| {
            rig.rect((40, 74), (199, 79), "wood");
            rig.rect((40, 70), (60, 73), "fire");
            for _ in 0..10 {
                rig.wind((50, 60), 30, (speed, 0.0));
                rig.run(20);
            }
            960.0 - rig.total("wood")
        };
        rigs(240, 80).map(burn).sum::<f64>()
    });
    assert!(burnt[1] > 1.5 * burnt[0] && burnt[0] > 30.0, "{burnt:?}");
}

#[test]
fn wind_pushes_light_bodies_further_than_heavy_ones() {
    for mut rig in rigs(300, 200) {
        rig.rect((0, 99), (299, 99), "steel");
        let ids = [(98, "wood"), (199, "iron")].map(|(y, name)| {
            rig.apply(Edit::rect(rig.area((80, y - 9), (89, y)), rig.id(name)).loose());
            rig.world.body_at(rig.at((85, y))).unwrap()
        });
        rig.settle(200);
        [80, 180].into_iter().for_each(|y| rig.wind((60, y), 35, (5.0, 0.0)));
        rig.settle(1_500);
        let [wood, iron] = ids.map(|id| rig.world.body(id).unwrap().centre.0 - f64::from(rig.at((85, 0)).x));
        assert!(wood > 15.0 && iron < wood / 3.0, "{wood} {iron}");
    }
}

#[test]
fn wind_raises_waves_on_a_sleeping_lake_which_then_lies_flat() {
    for mut rig in rigs(260, 130) {
        rig.rect((0, 105), (259, 129), "water");
        rig.settle(20);
        for _ in 0..5 {
            rig.wind((100, 80), 70, (4.0, 0.0));
            rig.run(20);
        }
        assert!(spread(&rig.heights("water")[60..200]) > 4.0);
        rig.settle(2_500);
        assert!(spread(&rig.heights("water")) < 0.5 && rig.total("water") == 260.0 * 25.0);
    }
}

#[test]
fn wind_from_above_makes_one_smooth_hollow() {
    for mut rig in rigs(160, 130) {
        rig.rect((0, 80), (159, 129), "water");
        for _ in 0..8 {
            rig.wind((80, 50), 25, (0.0, 5.0));
            rig.run(8);
        }
        let depths = rig.heights("water");
        assert!(spread(&depths) > 5.0 && largest_step(&depths) <= 5.0, "{depths:?}");
    }
}

#[test]
fn a_cloud_drifts_at_its_height_and_rains() {
    for mut rig in rigs(300, 200) {
        rig.apply(Edit::line(rig.at((70, 80)), rig.at((110, 80)), 8, rig.id("cloud")));
        rig.run(100);
        rig.wind((80, 80), 50, (2.0, 0.0));
        rig.run(300);
        let (x, y) = rig.mean("cloud");
        assert!(x > 115.0 && (y - 80.0).abs() < 8.0, "{x} {y}");
        rig.settle(3_000);
        assert!(rig.total_in((0, 195), (299, 199), "water") > 250.0);
    }
}

#[test]
fn water_heated_in_sealed_glass_bursts_it_but_not_in_an_open_beaker_or_steel() {
    for mut rig in rigs(120, 120) {
        rig.vessel((40, 79), "glass");
        let whole = rig.total("glass");
        rig.boil((40, 79), 1_500, |rig| rig.total("glass") < whole);
        rig.run(20);
        assert!(rig.total("glass") < whole - 40.0, "it only leaks");
        assert!(rig.total("steam") > rig.total_in((40, 79), (80, 119), "steam") + 50.0);
    }
    for (wall, is_open) in [("glass", true), ("steel", false)] {
        let mut rig = rigs(120, 120).next().unwrap();
        rig.vessel((40, 79), wall);
        if is_open {
            rig.rect((42, 79), (78, 80), "air");
        }
        let whole = rig.total(wall);
        rig.boil((40, 79), 1_000, |rig| rig.world.tick() > 900);
        assert_eq!((rig.total(wall), rig.pressure((60, 82)) > 10.0), (whole, !is_open), "{wall}");
    }
}

#[test]
fn a_nozzle_blows_a_jet_of_steam() {
    for mut rig in rigs(200, 140) {
        rig.vessel((10, 99), "steel");
        rig.rect((49, 100), (60, 108), "steel");
        rig.rect((49, 103), (60, 105), "air");
        rig.boil((10, 99), 1_500, |rig| {
            rig.world.wind(rig.at((64, 104))).0 > 3.0 && rig.total_in((85, 70), (199, 120), "steam") > 10.0
        });
    }
}

#[test]
fn steam_drives_a_fountain() {
    for mut rig in rigs(120, 200) {
        rig.vessel((40, 159), "steel");
        rig.rect((40, 145), (46, 193), "steel");
        rig.rect((42, 145), (44, 193), "air");
        let is_high = |rig: &Rig, pos: grainfall::CellPos| pos.y < rig.at((0, 135)).y;
        // Near the surface, so that some water is left.
        rig.boil((46, 142), 1_500, |rig| {
            rig.world.particles().filter(|it| is_high(rig, it.0) && it.1.material == rig.id("water")).count()
                > 15
        });
    }
}

#[test]
fn steam_drives_a_cork_up_a_neck() {
    for mut rig in rigs(120, 200) {
        rig.vessel((40, 159), "steel");
        rig.rect((52, 135), (68, 158), "steel");
        rig.rect((55, 135), (65, 158), "air");
        rig.rect((57, 159), (63, 160), "air");
        rig.apply(Edit::rect(rig.area((55, 149), (65, 158)), rig.id("stone")).loose());
        rig.boil((40, 159), 1_500, |rig| rig.mean("stone").1 < 138.0);
    }
}

#[test]
fn wind_and_hot_air_favour_no_side() {
    let means = |seed: u64| {
        let mut rig =
            Rig::new(CellRect::new((-37 - seed as i32 * 7, 5), 161, 120), Options::new().seed(seed));
        rig.apply(Edit::circle(rig.at((80, 100)), 10, rig.id("fire")));
        rig.apply(Edit::circle(rig.at((80, 60)), 10, rig.id("helium")));
        rig.wind((80, 60), 20, (0.0, -2.0));
        rig.run(40);
        [rig.mean("smoke").0, rig.mean("helium").0]
    };
    let sums = (0..20).map(means).fold([0.0; 2], |sums, it| [sums[0] + it[0], sums[1] + it[1]]);
    assert!(sums.iter().all(|sum| (sum / 20.0 - 80.0).abs() < 1.0), "{sums:?}");
}

fn stormy(options: &Options) -> World {
    let mut world = World::boxed(700, 500, options).unwrap();
    for (name, rect) in [
        ("water", CellRect::new((0, 470), 300, 30)),
        ("sand", CellRect::new((320, 470), 100, 30)),
        ("tnt", CellRect::new((450, 480), 120, 6)),
        ("steam", CellRect::new((100, 200), 60, 40)),
    ] {
        world.apply(&Edit::rect(rect, world.materials().id(name).unwrap())).unwrap();
    }
    world
        .apply(&Edit::rect(CellRect::new((430, 480), 12, 20), world.materials().id("wood").unwrap()).loose())
        .unwrap();
    world.apply(&Edit::wind((250, 350), 256, (6.0, 1.0))).unwrap();
    world.schedule(9, Edit::heat((451, 482), 2, 900.0)).unwrap();
    world
}

#[test]
fn air_and_charges_are_saved_and_the_same_on_any_threads_and_simd() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = stormy(&Options::new().threads(1));
    let files = [12, 6, 10].map(|ticks| {
        steps(&mut world, ticks);
        let file = folder.path().join(format!("{}.grainfall", world.tick()));
        world.save_copy(&file).unwrap();
        file
    });
    steps(&mut world, 8);
    for (file, options) in files.iter().zip([
        Options::new().threads(3),
        Options::new().threads(8),
        Options::new().threads(2).simd(false),
    ]) {
        let mut resumed = World::open(file, &options).unwrap();
        let left = world.tick() - resumed.tick();
        steps(&mut resumed, left);
        assert_eq!(resumed.hash().unwrap(), world.hash().unwrap(), "{file:?}");
    }
}

#[test]
fn air_is_hashed_undone_and_cleared() {
    let [mut world, mut still] = [(); 2].map(|()| World::boxed(200, 100, &Options::new()).unwrap());
    world.apply(&Edit::wind((80, 50), 20, (3.0, 0.0))).unwrap();
    [&mut world, &mut still].into_iter().for_each(|world| steps(world, 30));
    let (wind, hash) = (world.wind((120, 50)), world.hash().unwrap());
    assert!(wind.0 > 1.0 && hash != still.hash().unwrap());
    world.apply(&Edit::mark()).unwrap();
    world.apply(&Edit::clear(world.bounds())).unwrap();
    assert_eq!(world.hash().unwrap(), still.hash().unwrap());
    world.apply(&Edit::undo()).unwrap();
    assert_eq!((world.wind((120, 50)), world.hash().unwrap()), (wind, hash));
}

#[test]
fn a_gust_outside_the_simulated_chunks_waits_for_the_view() {
    let mut rig = rigs(50, 50).next().unwrap();
    rig.wind((9_000, 0), 20, (3.0, 0.0));
    rig.settle(5);
    rig.apply(Edit::view(rig.area((8_900, -50), (9_100, 50))));
    rig.run(10);
    assert!(rig.world.wind(rig.at((9_015, 0))).0 > 2.0);
    rig.apply(Edit::view(rig.area((8_900, 9_000), (9_100, 9_100))));
    rig.run_until(30, |rig| rig.world.is_asleep());
}

#[test]
fn wind_through_slits_comes_to_rest() {
    let mut world = World::boxed(64, 64, &Options::new().threads(1).seed(457)).unwrap();
    let steel = world.materials().id("steel").unwrap();
    for (from, to, chance) in [
        ((55, 62), (38, 49), 1.0),
        ((44, 26), (35, 21), 0.8),
        ((54, 13), (1, 7), 0.8),
        ((16, 58), (26, 22), 0.95),
    ] {
        world.apply(&Edit::line(from, to, 0, steel).chance(chance)).unwrap();
    }
    world.schedule(1, Edit::wind((40, 15), 31, (2.0, -2.0))).unwrap();
    world.schedule(21, Edit::wind((25, 1), 35, (7.0, -12.0))).unwrap();
    steps(&mut world, 30);
    assert!(!world.is_asleep());
    steps(&mut world, 1_000);
    assert!(world.is_asleep());
}
