//! Where liquid comes to rest.

use grainfall::{CellRect, Edit, Options};

use super::{run_without_spikes, settle_without_spikes};
use crate::rig::{Rig, rigs, spread};

#[test]
fn a_full_cell_is_shared_and_unequal_ones_average() {
    for x in [5, 63, -1, -64] {
        let mut rig = Rig::new(CellRect::new((x, 62), 2, 3), Options::new().seed(x as u64));
        rig.set((0, 2), "water");
        rig.settle(30);
        let fills = |rig: &Rig| [0, 1].map(|x| rig.get((x, 2)).amount.fill());
        assert!(matches!(fills(&rig), [128, 127] | [127, 128]));
        rig.set((1, 2), "water");
        rig.settle(60);
        assert!(fills(&rig).iter().all(|fill| (191..=192).contains(fill)));
    }
}

#[test]
fn a_dam_levels() {
    for mut rig in rigs(512, 512) {
        rig.rect((0, 0), (255, 511), "water");
        settle_without_spikes(&mut rig, 3_000);
        assert!(spread(&rig.heights("water")) <= 1.0);
        assert_eq!(rig.total("water"), 256.0 * 512.0);
    }
}

#[test]
fn a_large_dam_sleeps() {
    for mut rig in rigs(1024, 1024).skip(1) {
        rig.rect((512, 0), (1023, 1023), "water");
        rig.settle(5_000);
        assert!(spread(&rig.heights("water")) <= 1.0);
    }
}

fn u_tubes() -> impl Iterator<Item = Rig> {
    rigs(428, 450).map(|mut rig| {
        rig.rect((64, 0), (363, 441), "steel");
        rig.rect((0, 50), (63, 449), "water");
        rig
    })
}

#[test]
fn a_u_tube_levels() {
    for mut rig in u_tubes() {
        settle_without_spikes(&mut rig, 4_000);
        let heights = rig.heights("water");
        assert!(spread(&[&heights[..64], &heights[364..]].concat()) <= 1.0);
    }
}

#[test]
fn oil_in_one_arm_stands_higher_by_its_lightness() {
    for mut rig in u_tubes() {
        rig.settle(4_000);
        rig.rect((0, 150), (63, 249), "oil");
        rig.settle(8_000);
        let (water, oil) = (rig.heights("water"), rig.heights("oil"));
        assert!((water[400] - water[30] - 80.0).abs() < 4.0, "{} {}", water[30], water[400]);
        assert!((oil[30] - water[30] - 100.0).abs() < 2.0);
    }
}

#[test]
fn a_plugged_lake_goes_flat() {
    for mut rig in rigs(300, 260) {
        rig.rect((0, 40), (299, 139), "water");
        rig.rect((0, 140), (299, 140), "steel");
        rig.settle(10);
        rig.rect((100, 140), (115, 140), "air");
        run_without_spikes(&mut rig, 60);
        rig.rect((100, 140), (115, 140), "steel");
        settle_without_spikes(&mut rig, 1_500);
        let heights = rig.heights("water");
        assert!(spread(&heights) <= 1.0 && (125.0..215.0).contains(&heights[0]), "{}", heights[0]);
    }
}

#[test]
fn shaken_layers_separate() {
    for mut rig in rigs(256, 256) {
        for (name, chance) in [("oil", 1.0), ("water", 0.5), ("sand", 0.3), ("air", 0.15)] {
            rig.scatter((0, 20), (255, 255), name, chance);
        }
        settle_without_spikes(&mut rig, 6_000);
        let [sand, water, oil] = ["sand", "water", "oil"].map(|name| rig.heights(name));
        assert!(spread(&water) <= 2.0 && spread(&oil) <= 2.0);
        assert!((0..256).all(|x| sand[x] < water[x] && water[x] < oil[x]));
        assert!(rig.find("oil").iter().all(|((x, y), _)| f64::from(256 - y) > water[*x as usize]));
    }
}

#[test]
fn a_spring_fills_a_cave_from_below() {
    for mut rig in rigs(200, 200) {
        rig.rect((60, 0), (199, 195), "steel");
        rig.rect((150, 120), (153, 195), "air");
        rig.apply(Edit::circle(rig.at((150, 120)), 25, rig.id("air")));
        rig.rect((0, 0), (59, 199), "water");
        rig.settle(3_000);
        assert_eq!(rig.name((150, 96)), "water");
    }
}

#[test]
fn a_strand_of_kelp_holds_back_no_lake() {
    for mut rig in rigs(100, 60) {
        rig.rect((50, 20), (50, 59), "kelp");
        rig.rect((0, 30), (49, 59), "water");
        rig.settle(6_000);
        let heights = rig.heights("water");
        assert!(heights[90] > 10.0 && heights[10] < 20.0, "{heights:.0?}");
    }
}

#[test]
fn a_wall_between_two_liquids_lies_down_under_a_roof() {
    // A lid on all of it, and a slab that ends at the wall.
    for (roof, oil) in [(0, 120..240), (120, 120..240), (120, 0..120)] {
        for mut rig in rigs(240, 100) {
            rig.rect((0, 40), (239, 99), "water");
            rig.rect((oil.start, 40), (oil.end - 1, 99), "oil");
            rig.rect((roof, 10), (239, 44), "steel");
            let totals = rig.totals();
            rig.run(60);
            let column = |x: i32| rig.total_in((x, 45), (x, 99), "water");
            let water: Vec<_> = (0..240).map(column).collect();
            let rise = water.windows(11).map(|it| (it[0] - it[10]).abs()).fold(0.0, f64::max);
            assert!(rise < 25.0, "{water:?}");
            rig.settle(if roof == 0 { 1_500 } else { 9_000 });
            assert_eq!(rig.totals(), totals);
        }
    }
}
