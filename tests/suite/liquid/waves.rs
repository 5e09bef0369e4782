//! Momentum: floods, ripples and sloshing.

use grainfall::{CellRect, Edit, Options};

use super::{depths, highest, lakes, run_without_spikes, settle_without_spikes};
use crate::rig::{Rig, largest_step, rigs, spread};

/// What `measure` gives at every fifth tick, up to `tick` or to sleep.
fn trace(rig: &mut Rig, tick: u64, measure: impl Fn(&Rig) -> f64) -> Vec<f64> {
    let mut values = Vec::new();
    while rig.world.tick() < tick && !rig.world.is_asleep() {
        run_without_spikes(rig, rig.world.tick() + 5);
        values.push(measure(rig));
    }
    values
}

#[test]
fn a_column_collapses_climbs_the_far_wall_throws_spray_and_comes_back() {
    let level = 160.0 * 200.0 / 512.0;
    for (mut rig, [near, far]) in rigs(512, 256).zip([[0, 511], [511, 0], [0, 511]]) {
        let left = near.min(352) as i32;
        rig.rect((left, 56), (left + 159, 255), "water");
        run_without_spikes(&mut rig, 30);
        assert!(largest_step(&depths(&rig, "water")) <= 8.0);
        rig.run_until(250, |rig| depths(rig, "water")[far] >= level + 20.0);
        rig.run_until(250, |rig| rig.world.particles().count() > 0);
        rig.run_until(250, |rig| depths(rig, "water")[near] < level - 10.0);
        assert!(highest(&trace(&mut rig, 600, |rig| depths(rig, "water")[near])) > level + 10.0);
        settle_without_spikes(&mut rig, 3_000);
        assert!(spread(&depths(&rig, "water")) <= 1.0);
    }
}

#[test]
fn a_flood_runs_up_a_slope_with_no_wall_at_its_front() {
    for mut rig in rigs(500, 200) {
        (0..60).for_each(|rise| rig.rect((260 + 2 * rise, 199 - rise), (499, 199 - rise), "steel"));
        rig.rect((0, 40), (159, 199), "water");
        rig.run(20);
        for tick in 21..90 {
            run_without_spikes(&mut rig, tick);
            let column = |x| (0..200).filter(|&y| rig.name((x, y)) == "water").count();
            let beside_dry = |&x: &i32| (0..200).all(|y| rig.name((x + 2, y)) != "water");
            let front = (200..490).find(beside_dry).map_or(0, column);
            assert!(front < 22, "{front} in tick {tick}");
        }
        assert!(rig.total_in((380, 0), (499, 199), "water") > 100.0);
    }
}

#[test]
fn a_hump_runs_out_as_two_crests() {
    for mut rig in lakes(512, 160, 60) {
        rig.rect((246, 50), (265, 99), "water");
        run_without_spikes(&mut rig, 70);
        let depths = depths(&rig, "water");
        for side in [&depths[..176], &depths[336..]] {
            assert!(highest(side) >= depths[256] + 3.0, "{} over {}", highest(side), depths[256]);
        }
        settle_without_spikes(&mut rig, 1_500);
    }
}

#[test]
fn waves_favour_no_side() {
    let lean = |seed: u64| {
        let mut rig =
            Rig::new(CellRect::new((-37 - seed as i32 * 7, 5), 401, 120), Options::new().seed(seed));
        rig.rect((0, 90), (400, 119), "water");
        rig.rect((180, 10), (220, 89), "water");
        rig.run(80);
        rig.mean("water").0 - 200.0
    };
    let mean = (0..20).map(lean).sum::<f64>() / 20.0;
    assert!(mean.abs() < 1.0, "{mean}");
}

#[test]
fn whatever_disturbs_a_lake_sends_ripples_to_its_ends() {
    let disturbances: [fn(&Rig) -> Edit; 4] = [
        |rig| Edit::circle(rig.at((200, 20)), 12, rig.id("water")),
        |rig| Edit::circle(rig.at((200, 20)), 12, rig.id("gravel")),
        |rig| Edit::blast(rig.at((200, 125)), 25),
        |rig| Edit::impulse(rig.at((200, 120)), 15, (0.0, -4.0)),
    ];
    for (index, disturb) in disturbances.into_iter().enumerate() {
        for mut rig in lakes(400, 160, 40) {
            rig.settle(10);
            rig.apply(disturb(&rig));

            let shore = trace(&mut rig, 300, |rig| depths(rig, "water")[0]);
            // A level that merely rose or fell would go one way.
            let change =
                |sign: f64| shore.windows(2).map(|it| (sign * (it[1] - it[0])).max(0.0)).sum::<f64>();
            assert!(change(1.0).min(change(-1.0)) > 1.0, "disturbance {index}: {shore:.1?}");
            // The heat of a blast takes longest.
            settle_without_spikes(&mut rig, 6_000);
        }
    }
}

#[test]
fn joined_vessels_swing_before_they_level() {
    for mut rig in lakes(512, 280, 32) {
        rig.rect((64, 0), (447, 247), "steel");
        rig.rect((0, 40), (63, 279), "water");
        let lead = |rig: &Rig| {
            let depths = depths(rig, "water");
            depths[480] - depths[32]
        };
        assert!(highest(&trace(&mut rig, 600, lead)) >= 20.0);
        settle_without_spikes(&mut rig, 4_000);
        assert!(lead(&rig).abs() <= 1.0);
    }
}

#[test]
fn honey_creeps_where_water_runs() {
    let front = |mut rig: Rig, name| {
        rig.rect((0, 0), (39, 59), name);
        rig.run(60);
        rig.heights(name).iter().rposition(|&height| height > 0.0).unwrap() - 39
    };
    for (first, second) in rigs(500, 60).zip(rigs(500, 60)) {
        let (honey, water) = (front(first, "honey"), front(second, "water"));
        assert!(honey > 0 && water > 4 * honey, "{honey} {water}");
    }
}

#[test]
fn runny_liquids_slosh_and_thick_ones_do_not() {
    for (name, sloshes) in
        [("water", true), ("oil", true), ("mercury", true), ("honey", false), ("lava", false)]
    {
        for mut rig in rigs(160, 100) {
            rig.rect((0, 20), (79, 99), name);
            let lead = |rig: &Rig| rig.total_in((80, 0), (159, 99), name) / rig.total(name) - 0.5;
            let most = highest(&trace(&mut rig, 300, lead));
            assert!(if sloshes { most > 0.05 } else { (-0.45..0.01).contains(&most) }, "{name}: {most}");
        }
    }
}

#[test]
fn oil_runs_out_over_water_and_both_level() {
    for mut rig in lakes(400, 200, 70) {
        rig.rect((0, 20), (90, 129), "oil");
        let far = |rig: &Rig| rig.total_in((380, 0), (399, 199), "oil");
        assert!(highest(&trace(&mut rig, 900, far)) > 100.0);
        settle_without_spikes(&mut rig, 6_000);
        assert!(spread(&rig.heights("water")) <= 2.0 && spread(&rig.heights("oil")) <= 2.0);
    }
}

#[test]
fn a_hard_landing_splashes_and_loses_nothing() {
    for mut rig in rigs(200, 300) {
        rig.scatter((80, 0), (120, 40), "water", 0.3);
        let total = rig.total("water");
        rig.run_until(100, |rig| rig.world.particles().count() > 0);
        assert_eq!(rig.total("water"), total);
        rig.settle(2_000);
        assert_eq!((rig.total("water"), rig.world.particles().count()), (total, 0));
    }
}
