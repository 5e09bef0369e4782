//! Handles, edits, copies, files and the frontier.

use grainfall::{CellRect, Edit, Event, Kind, Options, Recording, Scene, World};

use crate::{
    rig::{Rig, cells_of, rigs, steps},
    storage::place,
};

#[test]
fn a_handle_reads_and_moves_its_body_and_never_names_another() {
    for mut rig in rigs(200, 200) {
        let id = rig.loose((20, 20), (39, 29), "wood");
        let body = rig.body(id);
        assert!(body.cells == 200 && (body.centre.0 - 29.5).abs() + (body.centre.1 - 24.5).abs() < 1e-6);
        rig.apply(Edit::pose(id, rig.point((100, 100)), 90.0));
        assert_eq!((rig.solids_in((0, 0), (60, 60)), rig.solids_in((94, 89), (106, 111))), (0, 200));
        rig.apply(Edit::force(id, (2.0 * body.mass, 0.0), rig.point((100, 100))));
        assert!((rig.body(id).velocity.0 - 2.0).abs() < 1e-6 && (rig.body(id).angle - 90.0).abs() < 1e-6);
        assert!(rig.world.apply(&Edit::pose(id, (f64::INFINITY, f64::NAN), 0.0)).is_err());

        rig.apply(Edit::mark());
        let undone = rig.loose((20, 20), (39, 29), "wood");
        rig.apply(Edit::undo());
        rig.rect((80, 80), (120, 120), "air");
        let new = rig.loose((20, 20), (39, 29), "wood");
        assert!(new != id && new != undone && rig.world.body(id).is_none());
        let error = rig.world.apply(&Edit::velocity(id, (1.0, 0.0), 0.0)).unwrap_err();
        assert!(error.to_string().contains("is gone"));
    }
}

#[test]
fn a_body_is_painted_on_and_splits_when_cut() {
    for mut rig in rigs(200, 100) {
        let id = rig.loose((20, 20), (99, 29), "wood");
        rig.rect((20, 10), (29, 24), "stone");
        assert_eq!((rig.body(id).cells, rig.world.stats().bodies), (900, 1));
        rig.rect((70, 0), (71, 99), "air");
        rig.rect((97, 20), (98, 29), "air");
        assert_eq!(rig.world.bodies().map(|body| body.cells).collect::<Vec<_>>(), [600, 250]);
        assert_eq!((rig.body(id).cells, rig.world.stats().particles), (600, 10));
        rig.settle(500);
        assert_eq!((rig.total("wood"), rig.total("stone")), (710.0, 150.0));
    }
}

#[test]
fn what_cannot_be_a_body_is_refused_with_its_cause() {
    let mut world = World::endless(&Options::new()).unwrap();
    let wood = world.materials().id("wood").unwrap();
    world.apply(&Edit::circle((0, -300), 9, wood).loose()).unwrap();
    let rock = (700..).map(|y| (0, y)).find(|&pos| world.get(pos).unwrap().kind == Kind::Solid).unwrap();
    let hash = world.hash().unwrap();
    for (edit, cause) in [
        (Edit::loosen((0, -400)), "no solid there"),
        (Edit::loosen(rock), "limit of 400"),
        (Edit::loosen((i32::MAX, 0)), "outside the world"),
        (Edit::circle((0, 0), 201, wood).loose(), "limited to 400"),
        (Edit::hinge((0, -300), Some((1, -300).into())), "one body"),
        (Edit::hinge((0, -300), Some((0, -400).into())), "hinge 0,-400: there is no solid"),
    ] {
        let error = world.apply(&edit).unwrap_err().to_string();
        assert!(error.contains(cause) && world.hash().unwrap() == hash, "{error}");
    }
}

#[test]
fn collisions_are_told_and_rays_and_boxes_meet_bodies() {
    for mut rig in rigs(100, 100) {
        let (low, high) = (rig.loose((30, 90), (69, 99), "wood"), rig.loose((40, 20), (59, 29), "iron"));
        rig.world.set_events(true);
        rig.run_until(60, |rig| !rig.world.events().is_empty());
        let is_it = |event: &Event| {
            matches!(*event, Event::Collision { body, other, speed, at, .. }
                if (body, other) == (high, Some(low)) && speed > 256 && (at.y - rig.at((0, 90)).y).abs() <= 4)
        };
        assert!(rig.world.events().iter().any(is_it), "{:?}", rig.world.events());
        rig.settle(300);
        let hit =
            rig.world.raycast(rig.at((50, 0)), rig.at((50, 99)), |cell| cell.kind == Kind::Solid).unwrap();
        assert_eq!((hit.body, hit.at), (Some(high), rig.at((50, 80))));
        let moved = rig.world.move_box(rig.area((48, 0), (51, 7)), 0, 99, 0).unwrap();
        assert!(moved.grounded && moved.rect.max().y == hit.before.y);
    }
}

fn cart(rig: &mut Rig) {
    rig.loose((20, 76), (80, 83), "wood");
    for x in [30, 70] {
        rig.ball((x, 91), 8, "iron");
        rig.apply(Edit::hinge(rig.at((x, 91)), Some(rig.at((50, 80)))).motor(4.0));
    }
}

#[test]
fn a_copy_keeps_bodies_and_hinges_and_drives_the_other_way_in_a_mirror() {
    for mut rig in rigs(600, 100) {
        cart(&mut rig);
        let stamp = rig.world.copy(rig.area((10, 70), (89, 99))).unwrap();
        rig.apply(Edit::paste(rig.at((500, 70)), &stamp.flipped()));
        assert_eq!((rig.world.stats().bodies, rig.world.hinges().count()), (6, 4));
        let copy = rig.world.body_at(rig.at((540, 80))).unwrap();
        rig.run(150);
        assert!(rig.body(copy).centre.0 < 470.0 && rig.body(copy).angle.abs() < 3.0);
    }
}

#[test]
fn every_edit_of_a_body_replays_from_a_recording() {
    let (folder, _) = place();
    let (mut world, path) =
        (Scene::open("settled-200", &Options::new()).unwrap().world, folder.path().join("it.toml"));
    let (mut recording, wood) =
        (Recording::create(&path, "settled-200", &world).unwrap(), world.materials().id("wood").unwrap());
    let mut make = |world: &mut World, edit: Edit, ticks| {
        world.apply(&edit).unwrap();
        recording.add(world, &edit);
        steps(world, ticks);
        recording.flush(world).unwrap();
    };
    make(&mut world, Edit::line((20, 20), (60, 20), 3, wood), 0);
    make(&mut world, Edit::loosen((20, 20)), 0);
    make(&mut world, Edit::circle((25, 32), 7, wood).loose(), 0);
    make(&mut world, Edit::hinge((25, 32), Some((40, 20).into())).motor(-2.5), 0);
    let (id, stamp) =
        (world.body_at((40, 20)).unwrap(), world.copy(CellRect::new((10, 10), 60, 40)).unwrap());
    make(&mut world, Edit::paste((120, 5), &stamp.rotated()), 3);
    for edit in [
        Edit::pose(id, (50.1, 30.7), 1.0 / 3.0),
        Edit::velocity(id, (0.1, -1.3), 2.2),
        Edit::force(id, (30.3, 0.0), (50.0, 20.0)),
        Edit::drag(id, (3.3, 0.1), (80.0, 20.0)),
        Edit::kinematic(id, true),
    ] {
        make(&mut world, edit, 7);
    }
    let mut replay = Scene::open(&path, &Options::new()).unwrap().world;
    steps(&mut replay, world.tick());
    assert_eq!((replay.hash().unwrap(), replay.stats().bodies), (world.hash().unwrap(), 4));
}

#[test]
fn undo_puts_a_falling_body_and_a_cut_post_back() {
    for mut rig in rigs(100, 200) {
        let id = rig.ball((30, 20), 8, "wood");
        rig.rect((70, 120), (75, 199), "wood");
        rig.run(20);
        let before = (rig.body(id), cells_of(&rig.world, rig.inside));
        rig.apply(Edit::mark());
        rig.rect((70, 190), (75, 192), "air");
        rig.run(60);
        assert_eq!(rig.world.stats().bodies, 2);
        rig.apply(Edit::undo());
        assert!((rig.body(id), cells_of(&rig.world, rig.inside)) == before);
        rig.settle(600);
        assert!(rig.world.stats().bodies == 1 && rig.body(id).centre.1 > 190.0);
    }
}

#[test]
fn a_billion_cells_out_a_body_waits_at_the_frontier_and_is_there_after_a_save() {
    let mut rig = Rig::new(CellRect::new((1_000_000_007, -1_000_000_003), 100, 1_200), Options::new());
    rig.apply(Edit::view(rig.area((0, 0), (99, 99))));
    let id = rig.loose((30, 20), (59, 39), "glass");
    rig.settle(200);
    let waiting = rig.body(id);
    assert!(!waiting.asleep && waiting.velocity.1 > 5.0, "{waiting:?}");
    rig.apply(Edit::look((0, 0)));
    let (_folder, path) = place();
    rig.world.save_copy(&path).unwrap();
    rig.world = World::open(&path, &Options::new().generator(crate::rig::Void)).unwrap();
    assert_eq!((rig.body(id), rig.total("glass")), (waiting, 600.0));
    rig.apply(Edit::view(rig.inside));
    rig.settle(2_000);
    assert_eq!(rig.total_in((0, 1_150), (99, 1_200), "glass"), 600.0);
}

#[test]
fn past_the_limit_the_oldest_small_bodies_become_ground() {
    let mut world = World::boxed(2_100, 200, &Options::new()).unwrap();
    let [wood, steel] = ["wood", "steel"].map(|name| world.materials().id(name).unwrap());
    let shelf = |world: &mut World, row: i32| {
        world.apply(&Edit::rect(CellRect::new((0, 10 + row * 10), 2_100, 1), steel)).unwrap();
        (0..520).for_each(|x| {
            world.apply(&Edit::rect(CellRect::new((x * 4, 8 + row * 10), 3, 2), wood).loose()).unwrap()
        });
    };
    shelf(&mut world, 0);
    steps(&mut world, 60);
    (1..16).for_each(|row| shelf(&mut world, row));
    assert!((8_000..=8_192).contains(&world.stats().bodies) && world.stats().particles == 0);
    assert!(world.body_at((0, 8)).is_none() && world.get((0, 8)).unwrap().material == wood);
    assert_eq!(world.totals(world.bounds()).unwrap().of(wood).cells(), 16.0 * 520.0 * 6.0);
}
