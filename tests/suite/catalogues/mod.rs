//! Worlds and scenes of release 1 keep their meaning when the built-in list grows.

mod stand_in;

use grainfall::{CellRect, Edit, Kind, Materials, Options, Scene, World};
use stand_in::{crowded, fixture, later, leaving, named, newcomers, row, with};

fn options(materials: &Materials) -> Options {
    Options::new().threads(1).materials(materials.clone())
}

fn name_at(world: &World, at: (i32, i32)) -> &str {
    world.materials()[world.get(at).unwrap().material].name()
}

fn total(world: &World, name: &str) -> f64 {
    world.totals(world.bounds()).unwrap().of(world.materials().id(name).unwrap()).cells()
}

#[test]
fn a_crowded_world_and_scene_play_as_without_later_catalogues() {
    for (scene, custom) in [("world.grainfall", Clone::clone as fn(&_) -> _), ("scene.toml", crowded)] {
        let [old, new] = [Materials::with_later(&[]).unwrap(), later()].map(|built_in| {
            let mut scene = Scene::open(fixture(scene), &options(&custom(&built_in))).unwrap();
            assert_eq!((0..171).map(|x| name_at(&scene.world, (x, 11))).collect::<Vec<_>>(), row());
            (0..40).for_each(|_| scene.world.step().unwrap());
            scene
        });
        assert_eq!(["lamp", "moss"].map(|name| total(&new.world, name)), [9.0, 3.0]);
        assert_eq!(old.world.hash().unwrap(), new.world.hash().unwrap());
        assert!(old.notes.is_empty());
        assert!(
            new.notes.iter().any(|note| note.contains("give way: lit lamp, molten iron")),
            "{:?}",
            new.notes
        );
    }
}

#[test]
fn handles_stay_valid_and_never_paint_another_material() {
    let built_in = later();
    let materials = crowded(&built_in);
    assert!(built_in.iter().all(|material| materials[material.id()].name() == material.name()));
    let mut world = World::boxed(8, 8, &options(&materials)).unwrap();
    assert!(world.set((0, 0), built_in.id("fish").unwrap()).unwrap_err().to_string().contains("no room"));
    assert!(materials.id("fish").unwrap_err().to_string().contains("no room"));
    world.set((0, 0), materials.id("dust 165").unwrap()).unwrap();
    assert_eq!(world.copy(world.bounds()).unwrap().name_at(0, 0), Some("dust 165"));
}

#[test]
fn a_scene_or_map_brings_back_what_it_uses() {
    let materials = with(&leaving(2));
    let text = "size = [8, 8]\nedit = [
        { tool = 'rect', from = [0, 7], to = [1, 7], material = 'lye' },
        { tool = 'rect', from = [4, 7], to = [6, 7], material = 'shard', tick = 2 },
    ]";
    let mut world = Scene::from_toml("s.toml", text, &options(&materials)).unwrap().world;
    (0..2).for_each(|_| world.step().unwrap());
    assert_eq!(newcomers(world.materials()), ["lye", "shard"]);
    assert_eq!([total(&world, "lye"), total(&world, "shard")], [2.0, 3.0]);
    assert!(world.set((0, 0), materials.id("lamp").unwrap()).is_err());

    let map = Scene::open(fixture("painted.png"), &options(&materials)).unwrap();
    assert_eq!(name_at(&map.world, (0, 0)), "molten iron");
    assert!(map.notes.iter().any(|note| note.contains("give way: lit lamp, lye")), "{:?}", map.notes);
}

#[test]
fn a_world_keeps_what_it_holds_near_or_far() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w.grainfall");
    let mut world = World::endless(&options(&later())).unwrap();
    let [near, far] = [(0, -400), (90_000, -900)];
    world.apply(&Edit::view(CellRect::centred(near, 8, 8))).unwrap();
    world.set(near, world.materials().id("lye").unwrap()).unwrap();
    world.set(far, world.materials().id("fish").unwrap()).unwrap();
    world.save_to(&path).unwrap();

    let hash = world.hash().unwrap();
    let error = world.apply(&Edit::materials(&with(&leaving(1)))).unwrap_err().to_string();
    assert!(error.contains("no room") && world.hash().unwrap() == hash, "{error}");
    drop(world);
    let error = World::open(&path, &options(&with(&leaving(0)))).unwrap_err().to_string();
    assert!(error.contains("no room for the built-in `lye`"), "{error}");

    let mut world = World::open(&path, &options(&with(&leaving(3)))).unwrap();
    assert_eq!(newcomers(world.materials()), ["lye", "fish", "roe"]);
    world.save_to(&path).unwrap();
    let hash = world.hash().unwrap();
    drop(world);
    let world = World::open(&path, &options(&later())).unwrap();
    assert_eq!(newcomers(world.materials()), ["lye", "fish", "roe"]);
    assert_eq!([name_at(&world, near), name_at(&world, far)], ["lye", "fish"]);
    assert_eq!(world.hash().unwrap(), hash);
}

#[test]
fn a_reload_can_take_a_name_that_the_world_holds() {
    let mut world = World::boxed(8, 8, &options(&later())).unwrap();
    let lamp = world.materials().id("lamp").unwrap();
    world.set((1, 1), lamp).unwrap();
    world.apply(&Edit::materials(&named(world.materials()))).unwrap();
    assert!(world.get((1, 1)).is_some_and(|cell| cell.material == lamp && cell.kind == Kind::Powder));
    let emptied = world.materials().with_toml("named.toml", "").unwrap();
    assert_eq!(emptied[lamp].kind(), Kind::Powder);
}
