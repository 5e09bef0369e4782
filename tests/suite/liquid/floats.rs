//! Powder that floats, and liquid that floats on another.

use grainfall::Edit;

use super::{depths, highest, lakes};
use crate::rig::{largest_step, rigs, spread};

#[test]
fn floating_powder_makes_a_ripple_and_spreads_into_a_raft() {
    for mut rig in lakes(320, 200, 60) {
        rig.apply(Edit::circle(rig.at((160, 40)), 22, rig.id("sawdust")));
        rig.run_until(100, |rig| spread(&depths(rig, "water")) > 1.0);
        rig.settle(4_000);
        // On land it would stand 38 high.
        assert!(highest(&rig.heights("sawdust")) < 60.0 + 25.0);
        assert!(spread(&rig.heights("water")) <= 2.0);
    }
}

#[test]
fn a_thick_raft_on_two_liquids_drives_no_wave_for_ever() {
    for mut rig in lakes(150, 120, 20) {
        rig.rect((60, 88), (140, 113), "steel");
        rig.rect((0, 40), (40, 99), "oil");
        rig.rect((0, 0), (120, 39), "sawdust");
        rig.settle(5_000);
    }
}

#[test]
fn mercury_levels_under_a_bed_of_sand() {
    for mut rig in lakes(200, 120, 70) {
        rig.rect((0, 108), (199, 119), "sand");
        for _ in 0..100 {
            rig.apply(Edit::circle(rig.at((100, 12)), 8, rig.id("mercury")).chance(0.3));
            rig.run(1);
        }
        rig.settle(10_000);
        let mercury = rig.heights("mercury");
        assert!(highest(&mercury) < 2.0 * rig.total("mercury") / 200.0, "{mercury:.0?}");
    }
}

#[test]
fn a_skin_of_powder_holds_no_slope_of_liquid() {
    for mut rig in rigs(120, 60) {
        for x in 0..120 {
            rig.rect((x, 20 + x / 6), (x, 59), "mercury");
            rig.rect((x, 19 + x / 6), (x, 19 + x / 6), "sand");
        }
        rig.settle(4_000);
        assert!(spread(&rig.heights("mercury")) <= 2.0);
    }
}

#[test]
fn a_mound_of_mercury_levels_under_mixed_powders_in_a_lake() {
    for mut rig in lakes(100, 60, 50) {
        for x in 20..80i32 {
            let top = (30 + (x - 50).abs()).min(59);
            rig.rect((x, top - 6), (x, top), "sand");
            rig.scatter((x, top - 6), (x, top), "dirt", 0.5);
            rig.rect((x, top), (x, 59), "mercury");
        }
        rig.settle(6_000);
        assert!(highest(&rig.heights("mercury")) < 15.0);
    }
}

#[test]
fn water_runs_under_oil_as_a_clean_wedge() {
    for mut rig in rigs(320, 120) {
        rig.rect((0, 20), (159, 119), "water");
        rig.rect((160, 20), (319, 119), "oil");
        rig.run(80);
        let wedge = depths(&rig, "water");
        assert!(wedge[200] > 10.0 && wedge[120] < 90.0, "{wedge:.0?}");
        assert!(wedge.iter().sum::<f64>() > 0.97 * rig.total("water"));
        // Between the blunt heads of the two liquids.
        let columns: Vec<_> = (115..240).map(|x| rig.total_in((x, 0), (x, 119), "water")).collect();
        assert!(largest_step(&columns) < 4.0, "{columns:.0?}");
    }
}

#[test]
fn a_lake_with_a_skin_of_oil_stops_swinging() {
    for mut rig in lakes(150, 120, 55) {
        rig.rect((10, 30), (30, 70), "steel");
        rig.rect((0, 62), (9, 64), "oil");
        rig.rect((31, 62), (149, 64), "oil");
        rig.rect((110, 45), (149, 61), "water");
        rig.settle(4_000);
    }
}

#[test]
fn water_lies_flat_over_creeping_honey() {
    for mut rig in lakes(200, 100, 70) {
        (0..60).for_each(|x| rig.rect((140 + x, 99 - x), (140 + x, 99), "honey"));
        rig.run(300);
        assert!(!rig.world.is_asleep());
        let heights = rig.heights("water");
        let roughness = heights.windows(2).map(|it| (it[0] - it[1]).abs()).sum::<f64>() / 199.0;
        assert!(roughness < 0.05, "{roughness}");
    }
}

#[test]
fn mercury_pours_off_a_ledge_under_water() {
    for mut rig in lakes(200, 150, 120) {
        rig.rect((0, 90), (79, 149), "steel");
        rig.rect((0, 60), (79, 89), "mercury");
        rig.run(200);
        let fallen = rig.total_in((80, 90), (199, 149), "mercury") / rig.total("mercury");
        assert!(fallen > 0.5, "{fallen}");
        rig.settle(5_000);
    }
}
