//! What always holds, with random bodies among sand and water.

use grainfall::{CellRect, Edit, Options, World};
use proptest::prelude::*;

use crate::{
    always::{config, conserves_and_sleeps},
    rig::{rigs, steps},
    storage::place,
};

#[derive(Clone, Debug)]
struct Thing {
    material: &'static str,
    at: (i32, i32),
    size: (i32, i32),
    /// Of a line. Without one it is a rectangle.
    radius: Option<u32>,
    loose: bool,
}

fn things() -> impl Strategy<Value = Vec<Thing>> {
    let materials =
        &["sand", "sand", "water", "water", "air", "steel", "wood", "wood", "glass", "stone", "leaves"][..];
    let parts = (
        prop::sample::select(materials),
        (0..150, 0..120),
        (-45..45, -30..30),
        prop::option::of(0..7u32),
        0..4,
    );
    let thing = parts.prop_map(|(material, at, size, radius, loose)| Thing {
        material,
        at,
        size,
        radius,
        loose: loose > 0,
    });
    prop::collection::vec(thing, 5..18)
}

fn painted(things: &[Thing], options: &Options) -> World {
    let mut world = World::boxed(150, 120, options).unwrap();
    for &Thing { material, at, size, radius, loose } in things {
        let (id, to) = (world.materials().id(material).unwrap(), (at.0 + size.0, at.1 + size.1));
        let edit =
            radius.map_or(Edit::rect(CellRect::between(at, to), id), |radius| Edit::line(at, to, radius, id));
        world.apply(&if loose { edit.loose() } else { edit }).unwrap();
    }
    world
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn random_bodies_conserve_and_sleep(things in things(), seed: u64) {
        conserves_and_sleeps(painted(&things, &Options::new().threads(1).seed(seed)), 8_000);
    }
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn they_go_on_alike_after_a_save_on_other_threads_and_simd(things in things(), stop in 0..60u64, threads in 2..9usize) {
        let (mut world, (_folder, path)) = (painted(&things, &Options::new().threads(1)), place());
        world.schedule(stop + 5, Edit::blast((75, 100), 20)).unwrap();
        steps(&mut world, stop);
        world.save_copy(&path).unwrap();
        let mut other = World::open(&path, &Options::new().threads(threads).simd(false)).unwrap();
        for _ in 0..3 {
            assert_eq!(other.hash().unwrap(), world.hash().unwrap());
            steps(&mut world, 25);
            steps(&mut other, 25);
        }
    }
}

#[test]
fn a_tumbling_sealed_flask_leaks_nothing_and_shows_no_holes() {
    for mut rig in rigs(300, 200) {
        let flask = rig.loose((20, 20), (49, 49), "wood");
        rig.rect((22, 22), (47, 47), "air");
        rig.rect((22, 36), (47, 47), "water");
        let block = rig.loose((200, 20), (229, 49), "iron");
        rig.apply(Edit::velocity(flask, (2.0, 0.0), 6.0));
        rig.apply(Edit::velocity(block, (0.0, -1.0), 5.0));
        for _ in 0..150 {
            rig.run(1);
            let (x, y) = rig.body(flask).centre;
            let is_inside =
                |(at, _): &((i32, i32), _)| (f64::from(at.0) - x).hypot(f64::from(at.1) - y) < 21.0;
            assert!(rig.find("water").iter().all(is_inside), "in tick {}", rig.world.tick());
            let (x, y) = (rig.body(block).centre.0 as i32, rig.body(block).centre.1 as i32);
            assert_eq!(rig.total_in((x - 8, y - 8), (x + 8, y + 8), "iron"), 17.0 * 17.0);
        }
    }
}

#[test]
fn a_light_thin_raft_stops_rocking() {
    for (seed, width) in (0..8).zip((56..).step_by(5)) {
        let mut world = World::boxed(width, 80, &Options::new().threads(1).seed(seed)).unwrap();
        let [water, leaves] = ["water", "leaves"].map(|name| world.materials().id(name).unwrap());
        world.apply(&Edit::rect(CellRect::new((0, 55), width, 25), water)).unwrap();
        world.apply(&Edit::line((5, 45), (42, 60), 1, leaves).loose()).unwrap();
        conserves_and_sleeps(world, 8_000);
    }
}
