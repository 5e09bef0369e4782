//! What a stamp keeps of a cell.

use grainfall::{CellRect, Edit, Facing, Materials, Options, Recording, Scene, Stamp, World};

use crate::rig::{cells_of, steps};

fn original() -> World {
    let mut world = World::boxed(64, 64, &Options::new()).unwrap();
    let id = |name| Materials::default().id(name).unwrap();
    let row = |y, name| Edit::rect(CellRect::new((30, y), 4, 1), id(name));
    [row(10, "source"), row(9, "water")].iter().for_each(|edit| world.apply(edit).unwrap());
    steps(&mut world, 20);
    let edits = [
        Edit::rect(world.bounds(), id("air")).replacing(id("water")),
        row(2, "portal").facing(Facing::Up).setting(41),
        row(5, "steel"),
        Edit::heat((31, 5), 0, 500.0),
    ];
    edits.iter().for_each(|edit| world.apply(edit).unwrap());
    world
}

fn pasted(stamp: &Stamp) -> World {
    let mut world = World::boxed(64, 64, &Options::new()).unwrap();
    world.apply(&Edit::paste((0, 0), stamp)).unwrap();
    world
}

#[test]
fn copies_and_stamp_files_keep_what_a_source_emits_facing_channel_and_temperature() {
    let (world, folder) = (original(), tempfile::tempdir().unwrap());
    let (stamp, path) = (world.copy(world.bounds()).unwrap(), folder.path().join("stamp.png"));
    stamp.write_png(&path, world.materials()).unwrap();
    for stamp in [stamp, Stamp::read_png(&path, world.materials(), &[]).unwrap().0] {
        let mut copy = pasted(&stamp);
        assert!(cells_of(&copy, world.bounds()) == cells_of(&world, world.bounds()));
        steps(&mut copy, 200);
        assert!(
            copy.totals(copy.bounds()).unwrap().of(copy.materials().id("water").unwrap()).cells() > 200.0
        );
    }
}

#[test]
fn machines_turn_and_flip_with_their_stamp_and_a_map_keeps_no_heat() {
    let world = original();
    let stamp = world.copy(world.bounds()).unwrap();
    let portal = |stamp: &Stamp, at| pasted(stamp).get(at).map(|cell| (cell.facing, cell.setting));
    assert_eq!(portal(&stamp.rotated(), (61, 30)), Some((Some(Facing::Right), Some(41))));
    assert_eq!(portal(&stamp.rotated().flipped(), (2, 30)), Some((Some(Facing::Left), Some(41))));
    assert_eq!(pasted(&stamp.cooled()).get((31, 5)).unwrap().temperature, 20.0);
}

#[test]
fn a_recording_replays_machines_and_what_is_done_to_them() {
    let (mut world, folder) =
        (Scene::open("settled-64", &Options::new()).unwrap().world, tempfile::tempdir().unwrap());
    let (path, id) = (folder.path().join("play.toml"), |name| Materials::default().id(name).unwrap());
    let stamp = original().copy(world.bounds()).unwrap();

    let mut recording = Recording::create(&path, "settled-64", &world).unwrap();
    for edit in [
        Edit::paste((0, 0), &stamp),
        Edit::circle((10, 30), 2, id("delay")).facing(Facing::Down).setting(3),
        Edit::adjust((10, 30)).setting(9).facing(Facing::Left),
        Edit::circle((10, 50), 2, id("lever")),
        Edit::press((10, 50)),
        Edit::spark((10, 50)),
    ] {
        world.apply(&edit).unwrap();
        recording.add(&world, &edit);
        steps(&mut world, 2);
    }
    recording.flush(&world).unwrap();
    let mut replay = Scene::open(path.to_str().unwrap(), &Options::new()).unwrap().world;
    steps(&mut replay, 12);
    assert_eq!(replay.hash().unwrap(), world.hash().unwrap());
}
