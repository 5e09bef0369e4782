//! A stream that is poured on lighter matter spreads, and builds no tower.

use grainfall::Edit;

use crate::rig::{Rig, rigs};

/// Pours for 150 ticks on beds whose top is at row 150, as the window's brush would. Returns how far the cells
/// under the stream then stand above those 30 to each side.
fn tower(rig: &mut Rig, name: &str) -> i32 {
    for _ in 0..150 {
        rig.apply(Edit::circle(rig.at((150, 10)), 8, rig.id(name)).chance(0.3));
        rig.run(1);
    }
    let is_packed = |x: i32, y: i32| {
        let block = (0..64).map(|index| rig.get((x + index % 8 - 4, y + index / 8)));
        block.filter(|cell| cell.amount.fill() > 0).count() >= 56
    };
    let top = |x: i32| (30..190).find(|&y| is_packed(x, y)).unwrap();
    top(120).max(top(180)) - top(150)
}

#[test]
fn a_stream_builds_no_tower_on_a_lighter_bed() {
    let pours = [
        ("water", "sawdust"),
        ("mercury", "honey"),
        ("mercury", "sand"),
        ("brine", "tar"),
        ("sawdust", "water"),
    ];
    for (poured, bed) in pours {
        for mut rig in rigs(300, 200) {
            rig.rect((0, 150), (299, 199), bed);
            let height = tower(&mut rig, poured);

            assert!(height <= 30, "{poured} on {bed} stands {height} high");
        }
    }
}

#[test]
fn mercury_builds_no_pillar_on_the_sand_of_a_lake() {
    for mut rig in rigs(300, 200) {
        rig.rect((0, 100), (299, 184), "water");
        rig.rect((0, 185), (299, 199), "sand");
        tower(&mut rig, "mercury");
        rig.run(30);
        let high = rig.total_in((0, 0), (299, 135), "mercury");
        assert!(high < rig.total("mercury") / 500.0, "{high}");
    }
}

#[test]
fn a_stream_falls_through_gas_about_as_fast_as_through_air() {
    for mut rig in rigs(100, 300) {
        rig.rect((0, 60), (99, 299), "carbon dioxide");
        rig.scatter((42, 0), (58, 40), "sand", 0.3);
        rig.run(90);
        assert!(rig.mean("sand").1 > 285.0, "{:?}", rig.mean("sand"));
    }
}
