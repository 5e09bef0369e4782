//! Bodies in liquid.

use grainfall::Edit;

use crate::rig::{Rig, rigs, spread};

/// With its surface at row 80.
fn lakes(liquid: &str) -> impl Iterator<Item = Rig> {
    rigs(240, 150).map(move |mut rig| {
        rig.rect((0, 80), (239, 149), liquid);
        rig
    })
}

#[test]
fn the_lighter_floats_the_heavier_sinks_and_the_level_rises_by_what_is_displaced() {
    for (solid, liquid) in [("wood", "water"), ("wax", "water"), ("stone", "water"), ("stone", "mercury")] {
        for mut rig in lakes(liquid) {
            let id = rig.loose((90, 50), (149, 69), solid);
            rig.settle(3_000);
            let density = |name| f64::from(rig.world.materials()[rig.id(name)].density());
            let share = (density(solid) / density(liquid)).min(1.0);
            let (level, body) = (rig.heights(liquid)[2], rig.body(id));
            assert!((level - 70.0 - share * 1_200.0 / 240.0).abs() < 0.5, "{solid}: {level}");
            // The splash leaves a film on it, which weighs it down.
            let film = rig.total_in((0, 0), (239, 148 - level as i32), liquid) / 60.0;
            let expected = if share < 1.0 { 150.0 - level + 20.0 * share + film - 10.5 } else { 139.5 };
            assert!((body.centre.1 - expected).abs() < 1.0, "{solid}: {:?}, not at {expected}", body.centre);
            assert_eq!(rig.total(liquid), 240.0 * 70.0);
        }
    }
}

#[test]
fn ice_floats_partly_dry() {
    for mut rig in lakes("water") {
        rig.loose((90, 50), (149, 79), "ice");
        rig.run(350);
        let (top, level) = (rig.heights("ice").into_iter().fold(0.0, f64::max), rig.heights("water")[10]);
        assert!(top > level + 1.0, "{top} {level}");
    }
}

#[test]
fn a_body_makes_waves_and_another_rides_them() {
    for mut rig in lakes("water") {
        let raft = rig.loose((170, 76), (189, 83), "wood");
        rig.settle(1_000);
        let rest = rig.body(raft).centre;
        rig.ball((60, 20), 16, "basalt");
        let path: Vec<_> = (0..200)
            .map(|_| {
                rig.run(1);
                rig.body(raft).centre
            })
            .collect();
        assert!(spread(&path.iter().map(|it| it.1).collect::<Vec<_>>()) > 5.0);
        // It moves with the water that the ball pushes past it: a quarter of 800 cells, in a lake 70 deep.
        assert!(path.iter().any(|it| it.0 - rest.0 > 200.0 / 70.0));
    }
}

#[test]
fn a_raft_drifts_down_a_river() {
    for mut rig in rigs(300, 100) {
        rig.rect((0, 70), (299, 99), "water");
        rig.rect((280, 80), (284, 99), "steel");
        rig.rect((285, 98), (299, 99), "drain");
        let raft = rig.loose((60, 64), (79, 69), "wood");
        while rig.body(raft).centre.0 < 200.0 {
            assert!(rig.world.tick() < 1_500, "{:?}", rig.body(raft));
            rig.apply(Edit::circle(rig.at((10, 50)), 4, rig.id("water")).chance(0.3));
            rig.run(1);
        }
    }
}

#[test]
fn a_steel_hull_floats_while_it_is_dry_and_sinks_when_holed() {
    for mut rig in lakes("water") {
        let hull = rig.cup((80, 50), (159, 79), "steel");
        rig.settle(3_000);
        let body = rig.body(hull);
        let (x, y) = (body.centre.0 as i32, body.centre.1 as i32);
        assert!(y < 90 && rig.total_in((x - 35, y - 10), (x + 35, y + 3), "water") < 5.0, "{body:?}");
        rig.apply(
            Edit::rect(rig.area((x - 4, y), (x + 4, y + 12)), rig.id("air")).replacing(rig.id("steel")),
        );
        rig.settle(6_000);
        assert!(rig.mean("steel").1 > 120.0);
    }
}

#[test]
fn a_stream_turns_a_paddle_wheel() {
    for mut rig in rigs(140, 200) {
        rig.rect((0, 198), (139, 199), "drain");
        for (dx, dy) in [(40, 0), (28, 28), (0, 40), (28, -28)] {
            rig.apply(Edit::line(
                rig.at((70 - dx, 110 - dy)),
                rig.at((70 + dx, 110 + dy)),
                2,
                rig.id("wood"),
            ));
        }
        rig.apply(Edit::hinge(rig.at((70, 110)), None));
        let (wheel, mut turned) = (rig.world.body_at(rig.at((70, 110))).unwrap(), 0.0);
        for _ in 0..500 {
            rig.apply(Edit::circle(rig.at((96, 30)), 3, rig.id("water")).chance(0.4));
            rig.run(1);
            turned += rig.body(wheel).spin;
        }
        assert!(turned > 180.0, "{turned}");
    }
}
