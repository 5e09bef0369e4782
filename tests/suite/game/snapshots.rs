//! Snapshots, and worlds as bytes.

use grainfall::{CellRect, Edit, Error, Materials, Options, Scene, World};

use super::{boxed, id, paint};
use crate::{
    rig::{Void, steps},
    storage::place,
};

#[test]
fn a_restored_world_goes_on_as_it_did_whatever_came_between() {
    for name in ["harbour", "demolition", "boiler", "factory", "aquarium", "volcano", "cannon", "mix-128"] {
        let mut world = Scene::open(name, &Options::new().threads(1)).unwrap().world;
        world.set_events(true);
        let run = |world: &mut World| {
            let events: Vec<_> = (0..30)
                .flat_map(|_| {
                    world.step().unwrap();
                    world.events().to_vec()
                })
                .collect();
            (world.hash().unwrap(), events, world.bodies().collect::<Vec<_>>())
        };
        for _ in 0..3 {
            let (start, hash) = (world.snapshot(), world.hash().unwrap());
            let (first, end) = (run(&mut world), world.snapshot());
            world.apply(&Edit::rect(CellRect::new((20, 5), 30, 9), id("wood")).loose()).unwrap();
            world.apply(&Edit::blast(world.bounds().centre(), 40)).unwrap();
            steps(&mut world, 9);
            world.restore(&start).unwrap();
            assert_eq!(world.hash().unwrap(), hash, "{name}");
            assert!(run(&mut world) == first, "{name}");
            world.restore(&start).unwrap();
            world.restore(&end).unwrap();
            assert_eq!(world.hash().unwrap(), first.0, "{name}");
        }
    }
}

#[test]
fn far_chunks_go_back_too_and_the_file_follows() {
    for options in [Options::new().threads(2), Options::new().no_threads()] {
        let ((_folder, path), options) = (place(), options.generator(Void));
        let mut world = World::endless(&options).unwrap();
        let look = |world: &mut World, x| world.apply(&Edit::view(CellRect::new((x, 0), 9, 9))).unwrap();
        look(&mut world, 0);
        paint(&mut world, (5_000, 0), (5_009, 9), "gold");
        paint(&mut world, (0, 0), (9, 9), "sand");
        let mut moments = Vec::new();
        for x in [5_000, 5_200, 9_000, 0] {
            moments.push((world.snapshot(), world.hash().unwrap()));
            look(&mut world, x);
            paint(&mut world, (x, 5), (x + 90, 9), "steel");
            paint(&mut world, (-x, 900), (-x, 900), "steel");
            steps(&mut world, 3);
            world.save_to(&path).unwrap();
        }
        for index in [2, 0, 3, 1, 0] {
            world.restore(&moments[index].0).unwrap();
            assert_eq!(world.hash().unwrap(), moments[index].1, "{index}");
            assert_eq!(
                World::from_bytes(&world.to_bytes().unwrap(), &options).unwrap().hash().unwrap(),
                moments[index].1
            );
            (index % 2 == 1).then(|| world.save().unwrap());
        }
        world.save().unwrap();
        look(&mut world, 5_100);
        assert_eq!(
            [(5_005, 7), (5_050, 7)].map(|at| world.get(at).unwrap().material),
            [id("gold"), id("air")]
        );
        drop(world);
        assert_eq!(World::open(&path, &options).unwrap().hash().unwrap(), moments[0].1);
    }
}

#[test]
fn undo_scheduled_edits_materials_and_the_note_go_back() {
    let mut world = boxed(200, 64);
    world.apply_marked(&Edit::circle((20, 20), 5, id("sand"))).unwrap();
    world.schedule(4, Edit::circle((150, 20), 5, id("water"))).unwrap();
    world.set_note("before");
    steps(&mut world, 2);
    let start = world.snapshot();
    let run = |world: &mut World| {
        steps(world, 5);
        world.apply(&Edit::undo()).unwrap();
        (world.hash().unwrap(), world.history())
    };
    let first = run(&mut world);
    let grit =
        Materials::default().with_toml("m", "material = [{ name = 'grit', parent = 'sand' }]").unwrap();
    world.apply(&Edit::materials(&grit)).unwrap();
    world.apply_marked(&Edit::circle((90, 20), 9, grit.id("grit").unwrap())).unwrap();
    world.set_note("after");
    world.restore(&start).unwrap();
    assert!(world.note() == "before" && world.materials().id("grit").is_err());
    assert_eq!(run(&mut world), first);
    assert!(matches!(boxed(200, 64).restore(&start), Err(Error::ForeignSnapshot)));
}

#[test]
fn bytes_resume_to_the_same_hash_and_damage_is_an_error() {
    let mut world = Scene::open("harbour", &Options::new().threads(1)).unwrap().world;
    steps(&mut world, 50);
    let (bytes, options) = (world.to_bytes().unwrap(), Options::new().threads(1));
    let mut copy = World::from_bytes(&bytes, &options).unwrap();
    [&mut world, &mut copy].into_iter().for_each(|world| steps(world, 50));
    assert_eq!(copy.hash().unwrap(), world.hash().unwrap());

    let error = |bytes: &[u8]| World::from_bytes(bytes, &options).unwrap_err();
    assert!(
        matches!(error(b"hello"), Error::NotAWorld { .. })
            && matches!(error(b"GRFL\x09"), Error::Newer { .. })
    );
    for at in (5..bytes.len()).step_by(bytes.len() / 60) {
        assert!(matches!(error(&bytes[..at]), Error::Damaged { .. }));
        let mut changed = bytes.clone();
        changed[at] ^= 0x55;
        // A changed byte may still unpack to the same cells.
        let opened = World::from_bytes(&changed, &options).map(|it| it.to_bytes().unwrap().len());
        assert!(opened.is_err() || opened.is_ok_and(|length| length == bytes.len()), "{at}");
    }
}
