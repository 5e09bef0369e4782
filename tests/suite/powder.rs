use grainfall::{CellRect, Options};

use crate::rig::{Rig, largest_step, rigs, rigs_with, spread};

#[test]
fn a_grain_falls_one_cell_a_tick_by_the_classic_rule() {
    for mut rig in rigs_with(9, 200, Options::new().max_fall(1)) {
        rig.set((4, 0), "sand");
        for y in 1..200 {
            rig.run(1);
            assert_eq!(rig.name((4, y)), "sand");
        }
    }
}

#[test]
fn by_default_a_grain_speeds_up_to_eight() {
    for mut rig in rigs(9, 400) {
        rig.set((4, 0), "sand");
        let (mut y, mut drops) = (0, Vec::new());
        for _ in 0..45 {
            rig.run(1);
            let now = rig.find("sand")[0].0.1;
            drops.push(now - std::mem::replace(&mut y, now));
        }
        assert!(drops.is_sorted() && (drops[0], drops[44]) == (1, 8), "{drops:?}");
    }
}

#[test]
fn a_grain_slides_only_past_two_lighter_cells() {
    let end = |seed: u64, walls: &[(i32, i32)]| {
        let mut rig = Rig::new(CellRect::new((-66 + seed as i32 % 3, 63), 3, 2), Options::new().seed(seed));
        walls.iter().chain(&[(1, 1)]).for_each(|&at| rig.set(at, "steel"));
        rig.set((1, 0), "sand");
        rig.settle(20);
        rig.find("sand")[0].0
    };
    for seed in 0..3 {
        assert_eq!(end(seed, &[(0, 0), (2, 0)]), (1, 0));
        assert_eq!(end(seed, &[(0, 1), (2, 1)]), (1, 0));
        assert_eq!(end(seed, &[(0, 0)]), (2, 1));
        assert_eq!(end(seed, &[(2, 1)]), (0, 1));
    }
    let lefts = (0..40).filter(|&seed| end(seed, &[]) == (0, 1)).count();
    assert!((10..=30).contains(&lefts), "{lefts} of 40 went left");
}

#[test]
fn poured_sand_makes_a_symmetric_cone() {
    for mut rig in rigs(201, 130) {
        for _ in 0..2_000 {
            rig.set((100, 0), "sand");
            rig.run(2);
        }
        rig.settle(5_000);
        let heights = rig.heights("sand");
        assert!(largest_step(&heights) <= 1.0);
        assert!((0.85..1.05).contains(&(heights[100] / rig.total("sand").sqrt())), "{}", heights[100]);
        assert!((1..100).all(|dx| (heights[100 - dx] - heights[100 + dx]).abs() <= 3.0), "{heights:?}");
    }
}

#[test]
fn dirt_and_snow_stand_steeper_than_sand() {
    let peak = |name| {
        let mut rig = rigs(201, 130).nth(1).unwrap();
        rig.rect((90, 10), (109, 129), name);
        rig.run(700);
        spread(&rig.heights(name))
    };
    let (sand, dirt, snow) = (peak("sand"), peak("dirt"), peak("snow"));
    assert!(sand * 1.1 < dirt && dirt * 1.05 < snow, "{sand} {dirt} {snow}");
}

#[test]
fn sand_sinks_and_water_climbs_a_cell_at_a_time() {
    for mut rig in rigs(80, 120) {
        rig.rect((0, 40), (79, 79), "sand");
        rig.rect((0, 80), (79, 119), "water");
        for tick in 1..30 {
            rig.run(1);
            assert!(rig.find("water").iter().all(|(at, _)| at.1 >= 80 - tick));
        }
        rig.settle(2_000);
        assert!(rig.mean("sand").1 > 99.0 && rig.mean("water").1 < 60.0);
    }
}

#[test]
fn resting_powders_never_sink_through_each_other() {
    for mut rig in rigs(80, 60) {
        rig.rect((0, 20), (79, 39), "gravel");
        rig.rect((0, 40), (79, 59), "sawdust");
        rig.settle(2);
        assert_eq!(rig.mean("gravel").1, 29.5);
    }
}

#[test]
fn a_sleeping_pile_falls_when_its_shelf_goes() {
    for (x, y) in [(13, 34), (-301, -94)] {
        let mut rig = Rig::new(CellRect::new((x, y), 100, 120), Options::new());
        // The shelf is the top row of its chunk.
        assert_eq!(rig.at((0, 30)).y % 64, 0);
        rig.rect((10, 30), (89, 30), "steel");
        rig.rect((40, 10), (59, 29), "sand");
        rig.settle(500);
        assert!(rig.mean("sand").1 < 30.0);
        rig.rect((10, 30), (89, 30), "air");
        rig.settle(1_000);
        assert!(rig.find("sand").iter().all(|(at, _)| at.1 > 95));
    }
}

#[test]
fn a_falling_block_has_no_seams() {
    for (name, max_fall) in [("sand", 8), ("sand", 1), ("water", 8)] {
        for mut rig in rigs_with(200, 700, Options::new().max_fall(max_fall)) {
            rig.rect((20, 0), (179, 199), name);
            for _ in 0..60 {
                rig.run(1);
                let mut shares = vec![0.0; 700];
                rig.find(name).iter().for_each(|(at, _)| shares[at.1 as usize] += 1.0 / 160.0);
                let (top, bottom) =
                    (shares.iter().position(|&it| it > 0.0), shares.iter().rposition(|&it| it > 0.0));
                assert!(
                    largest_step(&shares[top.unwrap() + 1..bottom.unwrap()]) <= 0.2,
                    "{name}: {shares:?}"
                );
            }
        }
    }
}

#[test]
fn a_tower_slumps() {
    for mut rig in rigs(512, 512) {
        rig.rect((176, 312), (335, 511), "sand");
        rig.settle(1_200);
        assert!(largest_step(&rig.heights("sand")) <= 2.0);
    }
}
