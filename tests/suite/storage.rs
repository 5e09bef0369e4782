//! World files.

use std::path::{Path, PathBuf};

use grainfall::{Edit, Error, Materials, Options, Scene, World};
use tempfile::TempDir;

use crate::rig::{Void, steps};

pub fn place() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("it's a world.grainfall");
    (folder, path)
}

pub fn saved(scene: &str, path: &Path) -> World {
    let mut world = Scene::open(scene, &Options::new()).unwrap().world;
    steps(&mut world, 20);
    world.save_to(path).unwrap();
    world
}

/// Opening must fail with this cause, and so must saving over it. Neither may change the file.
#[track_caller]
fn refused(path: &Path, cause: &str) {
    let before = std::fs::read(path).unwrap();
    let error = World::open(path, &Options::new()).unwrap_err().to_string();
    assert!(error.contains(cause) && error.contains("a world.grainfall"), "{error}");
    assert!(World::boxed(9, 9, &Options::new()).unwrap().save_to(path).is_err());
    assert!(std::fs::read(path).unwrap() == before);
}

pub fn sql(path: &Path, statements: &str) {
    rusqlite::Connection::open(path).unwrap().execute_batch(statements).unwrap();
}

#[test]
fn a_resumed_world_goes_on_as_if_it_never_stopped() {
    for (scene, stop) in [
        ("mix-300", 40),
        ("dam-300", 77),
        ("waterfall", 900),
        ("flood", 120),
        ("siphon", 100),
        ("river", 400),
        ("volcano", 210),
        ("forest-fire", 300),
        ("circuit", 560),
        ("timber", 60),
        ("demolition", 70),
        ("harbour", 290),
        ("watermill", 210),
        ("endless", 15),
    ] {
        let (_folder, path) = place();
        let mut world = Scene::open(scene, &Options::new().seed(3).max_fall(7)).unwrap().world;
        if world.is_endless() {
            for edit in [Edit::blast((0, 70), 60), Edit::blast((-5_000, 70), 30), Edit::look((200, 0))] {
                world.schedule(5, edit).unwrap();
            }
            world.schedule(40, Edit::look((-4_800, 0))).unwrap();
        }
        steps(&mut world, stop);
        world.save_copy(&path).unwrap();
        let mut resumed = World::open(&path, &Options::new()).unwrap();
        for _ in 0..4 {
            assert_eq!(resumed.hash().unwrap(), world.hash().unwrap(), "{scene} at {}", world.tick());
            steps(&mut world, 40);
            steps(&mut resumed, 40);
        }
    }
}

#[test]
fn a_checkpoint_is_the_tick_at_which_it_began() {
    let (_folder, path) = place();
    let mut world = saved("mix-300", &path);
    steps(&mut world, 9);
    let hash = world.hash().unwrap();
    assert!(world.checkpoint().unwrap());
    let outcome = loop {
        world.step().unwrap();
        if let Some(outcome) = world.poll_checkpoint() {
            break outcome;
        }
    };
    outcome.unwrap();
    drop(world);
    assert_eq!(World::open(&path, &Options::new()).unwrap().hash().unwrap(), hash);
}

#[test]
fn only_changed_chunks_are_stored() {
    let (_folder, path) = place();
    let mut world = saved("endless", &path);
    for stop in 0..12 {
        world.apply(&Edit::look((stop * 7_000, stop % 3 * 700))).unwrap();
        steps(&mut world, 10);
        world.save().unwrap();
    }
    assert!(std::fs::metadata(&path).unwrap().len() < 100 * 1024);
}

#[test]
fn a_world_keeps_its_materials_by_name() {
    let (_folder, path) = place();
    let define = |name: &str, density: f64| {
        format!("[[material]]\nname = '{name}'\nparent = 'sand'\ndensity = {density}\n")
    };
    let materials =
        |text: String| Options::new().materials(Materials::default().with_toml("mine.toml", &text).unwrap());
    let mut world = World::boxed(9, 9, &materials(define("grit", 0.4) + &define("chaff", 0.1))).unwrap();
    world.set((1, 8), world.materials().id("grit").unwrap()).unwrap();
    world.save_to(&path).unwrap();
    drop(world);
    for options in [
        Options::new(),
        materials(define("husk", 0.3) + &define("grit", 0.9)),
        materials(define("husk", 0.3)),
    ] {
        let world = World::open(&path, &options).unwrap();
        assert_eq!(world.materials()[world.get((1, 8)).unwrap().material].name(), "grit");
    }
}

#[test]
fn a_damaged_world_is_refused_and_left_alone() {
    let (_folder, path) = place();
    let hash = saved("mix-300", &path).hash().unwrap();
    let whole = std::fs::read(&path).unwrap();
    // A bit may be in the spare room of a page, and then does no harm.
    let is_harmless = |at: &usize| {
        let mut flipped = whole.clone();
        flipped[*at] ^= 4;
        std::fs::write(&path, flipped).unwrap();
        let found = World::open(&path, &Options::new()).map(|world| world.hash().unwrap());
        found.inspect(|found| assert_eq!(*found, hash)).inspect_err(|_| refused(&path, "damaged")).is_ok()
    };
    assert!((whole.len() / 2 + 2_000..).step_by(4_096).take(6).filter(is_harmless).count() < 6);
    std::fs::write(&path, &whole[..whole.len() / 2]).unwrap();
    refused(&path, "damaged");
    for damage in ["DELETE FROM chunks WHERE key = 1", "UPDATE chunks SET key = 99 WHERE key = 1"] {
        std::fs::write(&path, &whole).unwrap();
        sql(&path, damage);
        refused(&path, "damaged");
    }
}

#[test]
fn other_files_and_newer_formats_are_refused_and_left_alone() {
    let (_folder, path) = place();
    for text in ["a shopping list\n".repeat(20), "x".into(), "xy".into()] {
        std::fs::write(&path, text).unwrap();
        refused(&path, "not a Grainfall world");
    }
    std::fs::remove_file(&path).unwrap();
    sql(&path, "CREATE TABLE notes (text)");
    refused(&path, "another program's database");
    std::fs::remove_file(&path).unwrap();
    drop(saved("layers", &path));
    sql(&path, "PRAGMA user_version = 3");
    refused(&path, "newer");
}

#[test]
fn an_unknown_material_or_generator_is_named() {
    let (folder, path) = place();
    let other = folder.path().join("other.grainfall");
    let grit =
        Materials::default().with_toml("mine.toml", "[[material]]\nname = 'grit'\nparent = 'sand'").unwrap();
    for (path, materials) in [(&path, grit), (&other, Materials::default())] {
        let mut world = World::boxed(9, 9, &Options::new().materials(materials.clone())).unwrap();
        world.set((1, 8), materials.iter().last().unwrap().id()).unwrap();
        world.save_to(path).unwrap();
    }
    // The records of a world that has no custom materials.
    let records = "DELETE FROM main.world; INSERT INTO main.world SELECT * FROM other.world";
    sql(&path, &format!("ATTACH '{}' AS other; {records}", other.display()));
    assert!(World::open(&path, &Options::new()).unwrap_err().to_string().contains("unknown material `grit`"));
    World::endless(&Options::new().generator(Void)).unwrap().save_to(&other).unwrap();
    assert!(
        World::open(&other, &Options::new()).unwrap_err().to_string().contains("generator `void` version 1")
    );
}

#[test]
fn a_world_in_use_cannot_be_opened_or_replaced() {
    let (_folder, path) = place();
    let mut first = saved("layers", &path);
    assert!(matches!(World::open(&path, &Options::new()), Err(Error::InUse(_))));
    assert!(matches!(World::boxed(9, 9, &Options::new()).unwrap().save_to(&path), Err(Error::InUse(_))));
    first.save().unwrap();
}
