//! Bodies on the ground, on each other and on hinges.

use grainfall::Edit;

use crate::rig::rigs;

#[test]
fn ten_crates_stand_and_sleep_and_never_jitter_under_sand() {
    for mut rig in rigs(160, 220) {
        (0..10).for_each(|level| _ = rig.loose((70, 206 - 14 * level), (89, 219 - 14 * level), "wood"));
        let wood = rig.find("wood");
        rig.settle(200);
        for tick in 0..400 {
            if tick < 150 {
                rig.apply(Edit::circle(rig.at((80, 20)), 6, rig.id("sand")).chance(0.3));
            }
            rig.run(1);
            assert!(tick % 5 != 0 || rig.find("wood") == wood, "in tick {tick}");
        }
        rig.settle(2_000);
    }
}

#[test]
fn a_disc_rolls_to_the_bottom_of_a_gentle_slope() {
    for radius in [4, 10] {
        for mut rig in rigs(320, 120) {
            (0..250).for_each(|x| {
                rig.rect((x, 53 + (f64::from(x) * 15f64.to_radians().tan()) as i32), (x, 119), "stone")
            });
            let disc = rig.ball((20, 56 - radius), radius as u32, "wood");
            rig.run_until(400, |rig| rig.body(disc).centre.0 > 250.0);
            let body = rig.body(disc);
            assert!(
                (body.spin.to_radians() * f64::from(radius) / body.velocity.0 - 1.0).abs() < 0.2,
                "{body:?}"
            );
        }
    }
}

#[test]
fn no_body_passes_a_floor_one_cell_thick_at_top_speed() {
    for mut rig in rigs(600, 200) {
        rig.rect((0, 150), (599, 150), "steel");
        for index in 0..20 {
            let (x, y) = (10 + index * 29, 10 + index);
            let id = match index % 3 {
                0 => rig.ball((x + 8, y + 8), 2 + index as u32 / 3, "iron"),
                1 => rig.loose((x, y), (x + 20, y + index / 6), "iron"),
                _ => rig.loose((x, y), (x + index / 6, y + 20), "iron"),
            };
            rig.apply(Edit::velocity(id, (0.0, 100.0), f64::from(index % 5 - 2) * 4.0));
        }
        let total = rig.total("iron");
        rig.settle(2_000);
        assert_eq!(rig.total_in((0, 0), (599, 150), "iron"), total);
    }
}

#[test]
fn a_heavy_body_ploughs_into_sand_and_a_gentle_one_rests_on_it() {
    for mut rig in rigs(200, 300) {
        rig.rect((0, 220), (199, 299), "sand");
        let (ball, plank) = (rig.ball((50, 20), 10, "iron"), rig.loose((140, 210), (179, 217), "iron"));
        rig.settle(1_500);
        assert!(rig.body(ball).centre.1 > 214.0, "{:?}", rig.body(ball));
        assert!((rig.body(plank).centre.1 - 215.5).abs() < 1.0 && rig.total("sand") == 16_000.0);
    }
}

#[test]
fn a_cup_carries_sand_or_water_and_pours_it_when_tipped() {
    for content in ["sand", "water"] {
        for mut rig in rigs(300, 200) {
            let cup = rig.cup((20, 160), (59, 199), "wood");
            rig.rect((22, 178), (57, 197), content);
            for step in 0..220 {
                let to = rig.point((40 + step.min(150), 184 - step.min(100)));
                rig.apply(Edit::drag(cup, (0.0, -24.0), (to.0, to.1 - 24.0)));
                rig.run(1);
            }
            // The first jerk throws a little spray.
            assert!(rig.total_in((160, 50), (220, 105), content) > 710.0);
            rig.apply(Edit::kinematic(cup, true));
            rig.apply(Edit::velocity(cup, (0.0, 0.0), 1.0));
            rig.run(170);
            rig.apply(Edit::velocity(cup, (0.0, 0.0), 0.0));
            rig.settle(3_000);
            assert!(rig.total_in((0, 150), (299, 199), content) > 680.0);
        }
    }
}

#[test]
fn a_kinematic_lift_carries_sand_and_a_crate() {
    for mut rig in rigs(300, 200) {
        let lift = rig.loose((20, 190), (119, 193), "steel");
        rig.apply(Edit::kinematic(lift, true));
        let cargo = rig.loose((95, 180), (109, 189), "wood");
        rig.rect((45, 178), (60, 189), "sand");
        rig.settle(300);
        rig.apply(Edit::velocity(lift, (0.5, -0.5), 0.0));
        rig.run(240);
        assert_eq!(rig.total_in((140, 50), (240, 70), "sand"), 192.0);
        assert!(
            (rig.body(cargo).centre.0 - 222.0).abs() < 4.0 && (rig.body(cargo).centre.1 - 64.5).abs() < 1.0
        );
    }
}

#[test]
fn a_plank_pinned_at_one_end_swings_and_hangs() {
    for mut rig in rigs(200, 120) {
        let plank = rig.loose((98, 20), (160, 24), "wood");
        rig.apply(Edit::hinge(rig.at((100, 22)), None));
        rig.run_until(100, |rig| rig.body(plank).angle > 130.0);
        rig.settle(3_000);
        assert!((rig.body(plank).angle - 90.0).abs() < 2.0 && rig.name((100, 75)) == "wood");
        rig.apply(Edit::circle(rig.at((100, 22)), 5, rig.id("air")));
        rig.settle(4_000);
        assert!(rig.world.hinges().count() == 0 && rig.body(plank).centre.1 > 85.0);
    }
}

#[test]
fn a_motor_turns_its_wheel_clockwise_and_drives_a_cart() {
    for mut rig in rigs(400, 100) {
        let chassis = rig.loose((20, 76), (80, 83), "wood");
        let wheel = rig.ball((30, 91), 8, "iron");
        rig.ball((70, 91), 8, "iron");
        rig.apply(Edit::hinge(rig.at((30, 91)), Some(rig.at((50, 80)))).motor(5.0));
        rig.apply(Edit::hinge(rig.at((70, 91)), Some(rig.at((50, 80)))));
        rig.run(200);
        assert!((rig.body(wheel).spin - 5.0).abs() < 0.2, "{:?}", rig.body(wheel));
        let expected = 50.0 + 200.0 * 5f64.to_radians() * 8.0;
        assert!((rig.body(chassis).centre.0 - expected).abs() < 12.0, "{:?}", rig.body(chassis));
    }
}

#[test]
fn glass_shatters_from_high_up_and_not_from_low() {
    for (top, breaks) in [(10, true), (172, false)] {
        for mut rig in rigs(200, 200) {
            rig.loose((80, top), (109, top + 19), "glass");
            rig.settle(2_000);
            assert_eq!((rig.world.stats().bodies > 3, rig.total("glass")), (breaks, 600.0));
        }
    }
}

#[test]
fn a_blast_throws_crates_but_not_through_a_wall() {
    for mut rig in rigs(400, 200) {
        rig.rect((180, 100), (182, 199), "steel");
        let [sheltered, near] = [168, 225].map(|x| rig.loose((x, 188), (x + 11, 199), "wood"));
        rig.settle(100);
        let before = rig.body(sheltered);
        rig.apply(Edit::blast(rig.at((200, 195)), 22));
        rig.run(60);
        assert!(rig.body(near).centre.0 > 280.0, "{:?}", rig.body(near));
        assert_eq!(rig.body(sheltered), before);
    }
}

#[test]
fn a_body_melts_corrodes_and_conducts() {
    for mut rig in rigs(200, 60) {
        let (wax, iron) = (rig.loose((10, 45), (29, 59), "wax"), rig.loose((60, 45), (79, 59), "iron"));
        rig.loose((120, 55), (180, 59), "copper");
        rig.heat((20, 52), 14, 200.0);
        rig.rect((55, 35), (84, 44), "acid");
        rig.rect((117, 55), (119, 59), "battery");
        rig.run_until(300, |rig| rig.get((180, 57)).sparking);
        assert!(rig.world.body(wax).is_none_or(|it| it.cells < 100) && rig.body(iron).cells < 300);
    }
}
