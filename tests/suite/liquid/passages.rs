//! Pipes, holes, weirs and siphons.

use grainfall::{CellRect, Edit, Look, Options, World};

use super::{depths, run_without_spikes, settle_without_spikes};
use crate::rig::{Rig, rigs, spread, steps};

#[test]
fn a_narrow_pipe_limits_the_flow() {
    let level = |mut rig: Rig, bore: i32| {
        rig.rect((0, 10), (299, 209), "water");
        rig.rect((0, 210), (411, 399), "steel");
        rig.rect((300, 0), (411, 209 - bore), "steel");
        run_without_spikes(&mut rig, 200);
        rig.total_in((412, 0), (699, 399), "water")
    };
    let upright = |mut rig: Rig, bore: i32| {
        rig.rect((0, 10), (299, 209), "water");
        rig.rect((0, 210), (699, 321), "steel");
        rig.rect((300, 0), (699, 209), "steel");
        rig.rect((140, 210), (139 + bore, 321), "air");
        run_without_spikes(&mut rig, 200);
        rig.total_in((0, 322), (699, 399), "water")
    };
    for drained in [level, upright] {
        for (first, second) in rigs(700, 400).zip(rigs(700, 400)) {
            let (narrow, wide) = (drained(first, 3), drained(second, 24));
            assert!(narrow > 200.0 && narrow < wide / 4.0, "{narrow} {wide}");
        }
    }
}

#[test]
fn a_deeper_hole_drains_faster_and_throws_further() {
    // Each hole is 40 cells above its floor. Returns the amount drained, and how far the jet gets.
    let jet = |mut rig: Rig, depth: i32| {
        rig.rect((0, 0), (99, 299), "water");
        rig.rect((100, 0), (101, 299), "steel");
        rig.rect((100, depth + 40), (399, 299), "steel");
        rig.settle(10);
        rig.rect((100, depth - 2), (101, depth), "air");
        run_without_spikes(&mut rig, 70);
        let reach = rig.world.particles().map(|(pos, _)| pos.x - rig.at((102, 0)).x).max();
        (rig.total_in((102, 0), (399, 299), "water"), reach.unwrap())
    };
    for (first, second) in rigs(400, 300).zip(rigs(400, 300)) {
        let (shallow, deep) = (jet(first, 50), jet(second, 200));
        assert!(
            deep.0 > shallow.0 * 1.3 && deep.1 > shallow.1 * 3 / 2 && shallow.1 > 10,
            "{shallow:?} {deep:?}"
        );
    }
}

#[test]
fn a_jet_and_the_fall_from_a_weir_are_drawn_unbroken() {
    for opening in [60..=63, 0..=21] {
        for mut rig in rigs(600, 260) {
            rig.rect((0, 10), (299, 259), "water");
            rig.rect((300, 0), (301, 259), "steel");
            rig.rect((300, *opening.start()), (301, *opening.end()), "air");
            rig.run(90);
            let (area, mut pixels) = (rig.area((302, 70), (599, 219)), vec![0; 298 * 150]);
            rig.world.draw(area, Look::Flat, &mut pixels).unwrap();
            let sky = pixels[297];

            let dry = pixels.chunks(298).position(|row| row.iter().all(|&pixel| pixel == sky));
            assert_eq!(dry, None, "{opening:?}");
        }
    }
}

#[test]
fn a_weir_runs_steadily() {
    for mut rig in rigs(400, 200) {
        rig.rect((0, 10), (299, 199), "water");
        rig.rect((300, 22), (301, 199), "steel");
        rig.run(20);
        let speed = |_| {
            rig.run(1);
            f64::from(rig.world.current(rig.at((301, 21))).0)
        };
        let speeds: Vec<_> = (0..20).map(speed).collect();
        assert!(speeds[0] > 0.3 && spread(&speeds) < 0.1 * speeds[0], "{speeds:.2?}");
    }
}

/// A tank whose water stands 60 cells above the mouth of a full pipe, which leads over its rim and down to `end`.
fn siphons(end: i32) -> impl Iterator<Item = Rig> {
    rigs(400, 300).map(move |mut rig| {
        rig.rect((0, 50), (101, 299), "steel");
        rig.rect((0, 50), (99, 149), "air");
        rig.rect((0, 70), (99, 149), "water");
        for (name, wall) in [("steel", 2), ("water", 0)] {
            rig.rect((70 - wall, 30 - wall), (75 + wall, 129), name);
            rig.rect((70 - wall, 30 - wall), (155 + wall, 35 + wall), name);
            rig.rect((150 - wall, 30 - wall), (155 + wall, end), name);
        }
        rig
    })
}

#[test]
fn a_siphon_drains_a_tank_to_its_mouth_and_breaks() {
    for into_pool in [false, true] {
        for mut rig in siphons(if into_pool { 280 } else { 220 }) {
            if into_pool {
                let (air, water) = (rig.id("air"), rig.id("water"));
                rig.apply(Edit::rect(rig.area((102, 260), (399, 299)), water).replacing(air));
            }
            let total = rig.total("water");
            // The mouth is 20 cells above the bed. What is in the pipe when it breaks falls back.
            let level = |rig: &Rig| rig.total_in((0, 50), (49, 149), "water") / 50.0;
            rig.run_until(3_000, |rig| level(rig) < 22.0);
            settle_without_spikes(&mut rig, 5_000);
            assert!((15.0..32.0).contains(&level(&rig)), "{}", level(&rig));
            assert!(rig.total_in((76, 30), (149, 35), "water") < 74.0);
            assert_eq!(rig.total("water"), total);
        }
    }
}

#[test]
fn a_siphon_with_a_hole_in_its_crest_does_not_run() {
    for mut rig in siphons(220) {
        rig.rect((100, 28), (105, 29), "air");
        rig.settle(3_000);
        assert!(rig.total_in((0, 50), (49, 149), "water") / 50.0 > 75.0);
    }
}

#[test]
fn the_sea_fills_the_caves_under_it_in_view() {
    let mut world = World::endless(&Options::new().seed(0).threads(1)).unwrap();
    let (air, water) = (world.materials().id("air").unwrap(), world.materials().id("water").unwrap());
    world.apply(&Edit::look((8_400, 250))).unwrap();
    let caves = CellRect::between((7_500, 300), (9_300, 780));
    let wet = |world: &World| {
        let mut wet = 0;
        world.visit(caves, |_, cell| wet += u32::from(cell.material == water)).unwrap();
        wet
    };
    let before = wet(&world);
    world.apply(&Edit::line((8_340, 130), (8_340, 470), 16, air)).unwrap();
    for _ in 0..1_500 {
        steps(&mut world, 1);
        assert!(world.stats().particles <= 20_000, "in tick {}", world.tick());
    }
    assert!(wet(&world) > 3 * before, "{before} {}", wet(&world));
}

/// A lake 60 deep on a floor that is 60 thick, with 70 of air under it.
fn lofts() -> impl Iterator<Item = Rig> {
    rigs(320, 200).map(|mut rig| {
        rig.rect((0, 70), (319, 129), "steel");
        rig.rect((0, 10), (319, 69), "water");
        rig
    })
}

#[test]
fn a_jet_leaves_a_slanting_pipe_at_its_slant() {
    for mut rig in lofts() {
        rig.apply(Edit::line(rig.at((100, 70)), rig.at((165, 135)), 5, rig.id("air")));
        rig.run(150);
        let corner = rig.at((160, 130));
        let falling = rig.world.particles().map(|(pos, _)| (pos.x - corner.x, pos.y - corner.y));
        let across: Vec<_> = falling.filter(|it| (15..25).contains(&it.1)).map(|it| it.0).collect();
        let mean = across.iter().sum::<i32>() / across.len() as i32;
        assert!((5..30).contains(&mean), "{mean}");
    }
}

#[test]
fn streams_from_both_lips_of_a_wide_hole_fall_as_one() {
    for mut rig in lofts() {
        rig.rect((0, 90), (319, 129), "air");
        rig.rect((130, 70), (190, 89), "air");
        rig.run(70);
        let corner = rig.at((160, 0));
        let falling = rig.world.particles().filter(|(pos, _)| (120..140).contains(&(pos.y - corner.y)));
        let across: Vec<_> = falling.map(|(pos, _)| (pos.x - corner.x).abs()).collect();
        let inside = across.iter().filter(|&&x| x < 16).count();
        assert!(inside > 100 && inside * 10 > across.len() * 8, "{inside} of {}", across.len());
    }
}

#[test]
fn water_under_pressure_leaps_from_an_upright_pipe() {
    for mut rig in rigs(320, 200) {
        rig.rect((0, 15), (208, 199), "water");
        rig.rect((100, 10), (200, 185), "steel");
        rig.rect((104, 0), (208, 159), "air");
        rig.rect((209, 160), (212, 199), "steel");
        let leapt = |rig: &Rig| rig.world.particles().filter(|(pos, _)| pos.y < rig.at((0, 135)).y).count();
        rig.run_until(200, |rig| leapt(rig) > 20);
        rig.settle(5_000);
    }
}

#[test]
fn honey_stops_dripping_from_a_ledge() {
    for mut rig in rigs(100, 100) {
        rig.rect((0, 40), (40, 44), "steel");
        rig.rect((0, 20), (30, 39), "honey");
        rig.settle(15_000);
        assert!(rig.total_in((0, 0), (99, 44), "honey") < 0.15 * rig.total("honey"));
    }
}

#[test]
fn water_that_lands_on_a_shelf_does_not_jump_to_the_floor() {
    for mut rig in rigs(320, 200) {
        rig.rect((126, 10), (226, 70), "water");
        rig.rect((146, 100), (206, 104), "steel");
        rig.run_until(40, |rig| rig.name((176, 99)) == "water");
        rig.run(4);
        assert_eq!(rig.total_in((0, 170), (319, 199), "water"), 0.0);
    }
}

#[test]
fn liquid_that_hangs_under_a_film_in_a_slanted_pipe_comes_to_rest() {
    for mut rig in rigs(60, 60) {
        rig.rect((0, 0), (59, 39), "steel");
        rig.apply(
            Edit::line(rig.at((10, 10)), rig.at((29, 39)), 1, rig.id("oil")).replacing(rig.id("steel")),
        );
        rig.set((10, 8), "air");
        let total = rig.total("oil");
        rig.settle(3_000);
        assert_eq!(rig.total("oil"), total);
    }
}

#[test]
fn no_drop_gets_through_scattered_rock_faster_than_it_could_fall() {
    for mut rig in rigs(160, 240) {
        rig.scatter((0, 70), (159, 125), "steel", 0.15);
        rig.rect((50, 0), (110, 50), "water");
        rig.run(16);
        assert_eq!(rig.total_in((0, 200), (159, 239), "water"), 0.0);
    }
}

#[test]
fn water_trickles_through_a_sponge_of_rock_and_levels_under_it() {
    for mut rig in rigs(128, 160) {
        rig.scatter((0, 40), (127, 119), "steel", 0.15);
        rig.rect((0, 0), (63, 39), "water");
        rig.settle(4_000);
        assert!(rig.total_in((0, 120), (127, 159), "water") > 0.8 * 64.0 * 40.0);
        assert!(spread(&depths(&rig, "water")) <= 1.0);
    }
}
