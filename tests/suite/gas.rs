use grainfall::Edit;

use crate::rig::{rigs, spread};

#[test]
fn smoke_rises_spreads_along_the_roof_and_fades() {
    for mut rig in rigs(300, 100) {
        rig.apply(Edit::circle(rig.at((150, 80)), 12, rig.id("smoke")));
        rig.run(220);
        let under_roof: Vec<_> =
            rig.find("smoke").iter().filter(|it| it.0.1 < 6).map(|it| f64::from(it.0.0)).collect();
        assert!(rig.mean("smoke").1 < 15.0 && spread(&under_roof) > 60.0);
        rig.settle(1_500);
        assert_eq!(rig.total("smoke"), 0.0);
    }
}

#[test]
fn bubbles_rise_straight() {
    let mut drift = 0.0;
    for mut rig in rigs(201, 200) {
        rig.rect((0, 20), (200, 199), "water");
        rig.apply(Edit::circle(rig.at((100, 180)), 8, rig.id("helium")));
        let total = rig.total("helium");
        rig.run_until(400, |rig| rig.mean("helium").1 < 60.0);
        drift += (rig.mean("helium").0 - 100.0) / 3.0;
        rig.settle(3_000);
        assert_eq!(rig.total_in((0, 0), (200, 19), "helium"), total);
    }
    assert!(drift.abs() < 1.0, "{drift}");
}

#[test]
fn light_gas_collects_under_a_roof_and_heavy_gas_in_a_hollow() {
    for mut rig in rigs(120, 100) {
        rig.scatter((30, 30), (90, 70), "methane", 0.5);
        rig.scatter((30, 30), (90, 70), "carbon dioxide", 0.3);
        rig.settle(5_000);
        assert!(spread(&rig.heights("carbon dioxide")) <= 1.0 && rig.mean("carbon dioxide").1 > 90.0);
        let depth = (rig.total("methane") / 120.0).ceil() as i32;
        assert!(rig.find("methane").iter().all(|it| it.0.1 < depth));
    }
}
