//! Every particle lands, and none passes a wall.

use grainfall::{CellRect, Edit, Kind, Options, World};

use crate::rig::{assert_landed, assert_landed_except, rigs, spread, steps};

#[test]
fn debris_under_ground_lands_and_blasts_go_on_working() {
    let mut world = World::endless(&Options::new().threads(1)).unwrap();
    let ground = CellRect::centred((0, 0), 2400, 1590);
    for blast in 0..16 {
        let at = (-900 + blast % 8 * 250, 200 + blast / 8 * 210);
        let before = world.particles().count();
        // Cold, or burning coal would go on dropping rubble.
        world.apply(&Edit::blast(at, 100).temperature(20.0)).unwrap();
        assert!(world.particles().count() > before + 500, "blast {blast} threw nothing");
        steps(&mut world, 10);
    }
    // The lakes that the blasts have holed go on pouring.
    while world.particles().any(|(_, cell)| cell.kind != Kind::Liquid) {
        assert!(world.tick() < 3_000);
        world.step().unwrap();
    }
    assert_landed_except(&world, ground, Kind::Liquid);
}

#[test]
fn no_number_of_particles_turns_blasts_off() {
    let mut world = World::boxed(1100, 520, &Options::new().threads(1)).unwrap();
    world.apply(&Edit::rect(world.bounds(), world.materials().id("sand").unwrap())).unwrap();
    let mut counts = vec![0];
    for edit in [
        Edit::impulse((256, 260), 256, (0.0, -3.0)),
        Edit::impulse((720, 260), 200, (0.0, -3.0)),
        Edit::blast((1020, 260), 60),
    ] {
        world.apply(&edit).unwrap();
        counts.push(world.stats().particles);
    }
    assert!(counts[1] > 200_000 && counts.windows(2).all(|pair| pair[1] > pair[0] + 5_000), "{counts:?}");
}

#[test]
fn solid_debris_refills_a_sealed_crater() {
    for mut rig in rigs(120, 120) {
        rig.rect((0, 0), (119, 119), "coal");
        rig.scatter((0, 0), (119, 119), "stone", 0.3);
        rig.apply(Edit::blast(rig.at((60, 60)), 40));
        assert!(rig.world.stats().particles > 500);
        rig.run_until(600, |rig| rig.world.stats().particles == 0);
        assert_landed(&rig.world, rig.inside);
    }
}
#[test]
fn thrown_sand_lands_in_a_heavy_gas() {
    for mut rig in rigs(64, 128) {
        rig.rect((0, 88), (63, 127), "carbon dioxide");
        rig.rect((28, 20), (37, 29), "sand");
        rig.apply(Edit::impulse(rig.at((32, 25)), 10, (0.0, 1.0)));
        rig.settle(2_000);
        assert!(rig.find("sand").len() == 100 && rig.mean("sand").1 > 120.0);
        assert_eq!(rig.find("carbon dioxide").len(), 64 * 40);
    }
}

#[test]
fn water_thrown_under_a_shelf_lands() {
    for mut rig in rigs(128, 128) {
        rig.rect((0, 60), (127, 127), "water");
        rig.rect((30, 80), (97, 80), "steel");
        rig.run(1);
        rig.apply(Edit::impulse(rig.at((64, 110)), 12, (0.0, -6.0)));
        rig.settle(2_000);
        assert_eq!(rig.total("water"), 128.0 * 68.0 - 68.0);
    }
}

#[test]
fn nothing_leaves_a_box_whose_contents_set_around_it() {
    for mut rig in rigs(64, 64) {
        rig.rect((20, 20), (43, 50), "glass");
        rig.rect((21, 21), (42, 49), "molten glass");
        rig.scatter((21, 36), (42, 49), "gold dust", 0.6);
        rig.run(1);
        rig.apply(Edit::impulse(rig.at((32, 45)), 10, (0.0, -2.0)));
        let gold = |rig: &crate::rig::Rig| {
            ["gold dust", "molten gold", "gold"]
                .map(|name| rig.total_in((20, 20), (43, 50), name))
                .iter()
                .sum::<f64>()
                .round()
        };
        let before = gold(&rig);
        rig.run(400);
        assert!(before > 100.0 && gold(&rig) == before);
        assert_landed(&rig.world, rig.inside);
    }
}

#[test]
fn matter_that_is_walled_in_with_no_room_comes_out_when_there_is_some() {
    for mut rig in rigs(40, 40) {
        rig.rect((18, 18), (22, 22), "sand");
        rig.apply(Edit::impulse(rig.at((20, 20)), 9, (0.0, 0.0)));
        rig.rect((10, 10), (30, 30), "steel");
        rig.run_until(10, |rig| rig.world.is_asleep());
        assert_eq!((rig.total("sand"), rig.find("sand").len(), rig.world.stats().particles), (25.0, 0, 0));
        assert_eq!(rig.get((20, 31)).kind, Kind::Air);
        rig.rect((10, 10), (30, 30), "air");
        rig.settle(200);
        assert_eq!(rig.find("sand").len(), 25);
    }
}

#[test]
fn a_dense_cloud_lands_as_evenly_as_it_flew() {
    for mut rig in rigs(300, 220) {
        rig.rect((0, 160), (299, 219), "sand");
        rig.apply(Edit::impulse(rig.at((150, 190)), 200, (0.0, -7.0)));
        assert_eq!(rig.world.stats().particles, 300 * 60);
        rig.settle(400);
        let unevenness = spread(&rig.heights("sand")[40..260]);
        assert!(unevenness <= 12.0, "{unevenness}");
    }
}
