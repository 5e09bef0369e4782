//! A stream that is poured on lighter matter spreads, and builds no tower.

use grainfall::{Edit, Kind};

use super::{depths, highest, lakes};
use crate::rig::{Rig, largest_step, rigs};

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

impl Rig {
    /// As a brush of this radius does, at the top of a box 400 wide.
    fn pour(&mut self, name: &str, radius: u32, ticks: u64) {
        for _ in 0..ticks {
            self.apply(
                Edit::circle(self.at((200, 60)), radius, self.id(name)).chance(0.3).replacing(self.id("air")),
            );
            self.run(1);
        }
    }
}

#[test]
fn what_sand_displaces_comes_up_all_around_and_not_at_a_chunk_border() {
    for mut rig in lakes(400, 300, 120) {
        rig.rect((0, 160), (399, 179), "oil");
        rig.pour("sand", 22, 90);
        let [water, oil] = ["water", "oil"].map(|name| rig.heights(name));
        let bare: Vec<_> = (0..140).chain(260..400).filter(|&x| water[x] > oil[x] - 5.0).collect();
        assert!(bare.is_empty(), "{bare:?}");
        assert!(rig.total_in((0, 160), (399, 179), "water") > 2_000.0);
    }
}

#[test]
fn sand_and_water_that_are_poured_together_build_no_tower() {
    for mut rig in lakes(400, 300, 120) {
        for _ in 0..90 {
            rig.apply(
                Edit::circle(rig.at((185, 60)), 16, rig.id("water")).chance(0.3).replacing(rig.id("air")),
            );
            rig.pour("sand", 16, 1);
        }
        rig.run(40);
        let high = rig.total_in((0, 0), (399, 115), "sand");
        assert!(high < 50.0, "{high}");
    }
}

#[test]
fn a_stream_breaks_into_spray_on_a_ledge() {
    for mut rig in rigs(400, 300) {
        rig.rect((170, 170), (230, 176), "steel");
        rig.pour("water", 40, 45);
        // Bars would crowd the drops into a few columns.
        let mut counts = [0; 80];
        for (pos, _) in rig.world.particles() {
            let column = usize::try_from(pos.x - rig.at((250, 0)).x).ok();
            column.and_then(|x| counts.get_mut(x)).into_iter().for_each(|count| *count += 1);
        }
        assert!(counts.iter().all(|&count| count >= 5), "{counts:?}");
    }
}

#[test]
fn a_blob_that_meets_a_peg_sends_no_thread_to_the_floor() {
    for mut rig in rigs(400, 300) {
        rig.apply(Edit::circle(rig.at((200, 70)), 60, rig.id("water")));
        rig.apply(Edit::circle(rig.at((200, 200)), 25, rig.id("steel")));
        rig.run(16);
        assert!(rig.total_in((0, 200), (399, 249), "water") > 0.0);
        assert_eq!(rig.total_in((0, 250), (399, 299), "water"), 0.0);
    }
}

#[test]
fn sand_breaks_through_a_thin_raft() {
    for mut rig in lakes(400, 300, 120) {
        rig.rect((0, 174), (399, 179), "sawdust");
        rig.pour("sand", 12, 80);
        rig.run(150);
        assert!(rig.total_in((0, 220), (399, 299), "sand") > 0.9 * rig.total("sand"));
    }
}

#[test]
fn a_tall_heap_of_sawdust_on_a_lake_soon_falls() {
    for mut rig in lakes(400, 300, 60) {
        rig.pour("sawdust", 22, 50);
        rig.run(100);
        assert_eq!(rig.total_in((0, 0), (399, 170), "sawdust"), 0.0);
    }
}

/// How far a heap rises in any 20 columns, without the stream that is falling on it.
fn steepest(rig: &Rig, name: &str) -> f64 {
    let (id, height) = (rig.id(name), rig.inside.height() as i32);
    let lying = |x| {
        (0..height).rev().map(|y| rig.get((x, y))).take_while(|it| it.material == id && !it.falling).count()
            as f64
    };
    let heights: Vec<_> = (0..rig.inside.width() as i32).map(lying).collect();
    heights.windows(21).map(|it| (it[0] - it[20]).abs()).fold(0.0, f64::max)
}

#[test]
fn a_stream_of_powder_makes_a_cone_while_it_is_poured_on_land_or_in_shallows() {
    for (depth, radius, ticks) in [(0, 8, 120), (0, 22, 32), (40, 8, 160), (40, 22, 40)] {
        for mut rig in lakes(400, 220, depth.max(1)) {
            rig.rect((0, 219), (399, 219), if depth == 0 { "air" } else { "water" });
            // Until the first grains have landed.
            rig.pour("sand", radius, 36);
            for _ in 0..4 {
                rig.pour("sand", radius, ticks / 4);
                let rise = steepest(&rig, "sand");
                assert!(rise <= 32.0, "{rise} in tick {}, {depth} deep", rig.world.tick());
            }
            assert!(highest(&depths(&rig, "sand")) > 50.0);
        }
    }
}

#[test]
fn a_cliff_of_sand_under_water_soon_lies_down_but_a_clump_sinks_whole() {
    for mut rig in lakes(240, 150, 140) {
        rig.rect((90, 70), (150, 149), "sand");
        rig.run(150);
        assert!(steepest(&rig, "sand") <= 32.0, "{}", steepest(&rig, "sand"));
    }
    for mut rig in lakes(100, 150, 140) {
        rig.apply(Edit::circle(rig.at((50, 35)), 16, rig.id("sand")));
        rig.run(50);
        assert_eq!(rig.total_in((0, 110), (99, 149), "sand"), 0.0);
    }
}

#[test]
fn honey_makes_a_mound_in_a_lake_and_no_spire() {
    for mut rig in lakes(400, 190, 40) {
        rig.pour("honey", 8, 160);
        assert!((5.0..=32.0).contains(&steepest(&rig, "honey")), "{}", steepest(&rig, "honey"));
    }
}

#[test]
fn kelp_dams_nothing_that_is_poured_beside_it() {
    for name in ["sand", "honey"] {
        for mut rig in lakes(400, 190, 70) {
            for (x, y) in [188, 212].into_iter().flat_map(|x| (140..190).map(move |y| (x + y / 6 % 2, y))) {
                rig.set((x, y), "kelp");
            }
            rig.pour(name, 8, 70);
            rig.run(60);
            let between = rig.total_in((189, 0), (212, 189), name);
            assert!(between < 0.5 * rig.total(name), "{name}: {between}");
        }
    }
}

#[test]
fn an_island_of_sand_stays_smooth_as_the_waves_drain_off_it() {
    for mut rig in lakes(400, 240, 50) {
        rig.pour("sand", 25, 70);
        rig.run(30);
        for _ in 0..10 {
            rig.run(10);
            let dry: Vec<_> = rig.heights("sand").into_iter().filter(|&height| height > 75.0).collect();
            assert!(dry.len() > 20 && largest_step(&dry) <= 3.0, "{dry:?}");
        }
    }
}

#[test]
fn lava_sets_as_a_cone_in_a_lake_and_leaves_no_crust_in_the_air() {
    for (radius, ticks) in [(8, 120), (25, 60)] {
        let mut rig = lakes(400, 220, 60).nth(radius as usize % 3).unwrap();
        rig.pour("lava", radius, ticks);
        rig.run(300);
        let is_solid = |rig: &Rig, at| rig.get(at).kind == Kind::Solid;
        let width =
            |y: i32| (0..400).filter(|&x| is_solid(&rig, (x, y)) || rig.name((x, y)) == "lava").count();
        assert!(width(205) > width(175) + 24, "{} {}", width(205), width(175));
        let is_clear = |(x, y): (i32, i32)| {
            let around = (0..9).map(|index| (x + index % 3 - 1, y + index / 3 - 1));
            around.filter(|&at| at != (x, y)).all(|at| matches!(rig.get(at).kind, Kind::Air | Kind::Gas))
        };
        assert_eq!(rig.find("stone").into_iter().map(|it| it.0).find(|&at| is_clear(at)), None);
    }
}

#[test]
fn a_wide_stream_of_snow_spreads_evenly_on_a_lake() {
    let mut lean = 0.0;
    for mut rig in lakes(400, 240, 40) {
        rig.pour("snow", 25, 70);
        let high =
            rig.find("snow").iter().filter(|(at, cell)| (100..138).contains(&at.1) && !cell.falling).count();
        assert!(high < 200, "{high}");
        lean += (rig.mean("snow").0 - 200.0) / 3.0;
    }
    assert!(lean.abs() < 7.0, "{lean}");
}
