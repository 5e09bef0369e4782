//! Worlds among other files and programs: backups, locks, and files that are moved or replaced.

use std::{
    fs,
    path::{Path, PathBuf},
};

use grainfall::{CellRect, Edit, Error, Materials, Options, Recording, Scene, Stamp, World, WorldHash};

use crate::{
    child,
    rig::{Void, steps},
    storage::{place, saved},
};

fn hash_of(path: impl AsRef<Path>) -> WorldHash {
    World::open(path, &Options::new()).unwrap().hash().unwrap()
}

fn backup_name(path: &Path, suffix: &str) -> PathBuf {
    path.with_extension(format!("old{suffix}.grainfall"))
}

/// Some of its chunks are only in its file.
fn travelled(path: &Path) -> World {
    let mut world = World::endless(&Options::new().generator(Void).threads(1)).unwrap();
    let stone = world.materials().id("stone").unwrap();
    world.apply(&Edit::circle((90_000, 0), 100, stone)).unwrap();
    world.save_to(path).unwrap();
    world
}

fn hash_in_void(path: &Path) -> WorldHash {
    World::open(path, &Options::new().generator(Void)).unwrap().hash().unwrap()
}

#[test]
fn a_replaced_world_is_kept_in_the_place_of_the_last_backup() {
    let (_folder, path) = place();
    assert_eq!(saved("hourglass", &path).backup(), None);
    let old = saved("layers", &path).hash().unwrap();
    let mut world = saved("u-tube", &path);
    assert_eq!(world.backup(), Some(&*backup_name(&path, "")));
    world.save().unwrap();
    assert_eq!(world.backup(), None);
    let new = world.hash().unwrap();
    drop(world);
    assert_eq!((hash_of(backup_name(&path, "")), hash_of(path)), (old, new));
}

#[test]
fn a_backup_spares_files_in_use_inputs_and_other_files() {
    let (folder, path) = place();
    let replaced = saved("layers", &path).hash().unwrap();
    let spared = ["", "-2", "-3"].map(|suffix| backup_name(&path, suffix));
    drop([saved("u-tube", &spared[0]), saved("hourglass", &spared[1])]);
    fs::write(&spared[2], "x").unwrap();
    let before = spared.each_ref().map(|path| fs::read(path).unwrap());

    let mut world = World::open(&spared[0], &Options::new()).unwrap();
    world.save_to(folder.path().join("elsewhere.grainfall")).unwrap();
    let reader = World::open(&spared[1], &Options::new()).unwrap();
    world.save_copy(&path).unwrap();
    drop(reader);
    assert_eq!(world.backup(), Some(&*backup_name(&path, "-4")));
    assert_eq!(hash_of(backup_name(&path, "-4")), replaced);
    assert!(spared.map(|path| fs::read(path).unwrap()) == before);
}

#[test]
fn a_refused_save_leaves_the_last_backup() {
    let (_folder, path) = place();
    let first = saved("layers", &path).hash().unwrap();
    drop(saved("u-tube", &path));
    let _reader = World::open(&path, &Options::new()).unwrap();
    assert!(matches!(World::boxed(9, 9, &Options::new()).unwrap().save_to(&path), Err(Error::InUse(_))));
    assert_eq!(hash_of(backup_name(&path, "")), first);
}

#[test]
fn a_scene_saved_over_its_base_keeps_the_base() {
    let (folder, path) = place();
    let base = saved("layers", &path).hash().unwrap();
    let [scene, map] = ["scene.toml", "map.png"].map(|name| folder.path().join(name));
    let blank = World::boxed(4, 4, &Options::new()).unwrap();
    blank.copy(blank.bounds()).unwrap().write_png(&map, blank.materials()).unwrap();
    let image = "[[edit]]\ntool = 'image'\nat = [0, 0]\nfile = 'map.png'\n";
    fs::write(&scene, format!("base = {:?}\n{image}{image}", path.file_name().unwrap())).unwrap();

    let Scene { mut world, inputs, .. } = Scene::open(&scene, &Options::new()).unwrap();
    assert_eq!(inputs, [scene, path.clone(), map]);
    steps(&mut world, 3);
    world.save_to(&path).unwrap();
    assert_eq!(hash_of(world.backup().unwrap()), base);
    world.save().unwrap();
    assert_eq!(world.backup(), None);
}

#[test]
fn a_world_by_any_name_opens_as_a_scene() {
    let (folder, _) = place();
    for name in ["noext", "world.bak"] {
        let path = folder.path().join(name);
        let hash = saved("layers", &path).hash().unwrap();
        assert_eq!(Scene::open(&path, &Options::new()).unwrap().world.hash().unwrap(), hash);
        let scene = folder.path().join("scene.toml");
        fs::write(&scene, format!("base = '{name}'")).unwrap();
        assert_eq!(Scene::open(&scene, &Options::new()).unwrap().world.hash().unwrap(), hash);
        fs::write(&path, "a shopping list\n".repeat(20)).unwrap();
        assert!(Scene::open(&path, &Options::new()).unwrap_err().to_string().contains("unknown scene"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_that_is_not_utf8_gets_its_backup() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let (folder, _) = place();
    let path = folder.path().join(OsStr::from_bytes(b"caf\xe9.grainfall"));
    let old = saved("layers", &path).hash().unwrap();
    drop(saved("u-tube", &path));
    assert_eq!(hash_of(folder.path().join(OsStr::from_bytes(b"caf\xe9.old.grainfall"))), old);
}

#[test]
fn a_small_world_saved_over_a_large_one_shrinks_the_file() {
    let (_folder, path) = place();
    let size = |path: &Path| fs::metadata(path).unwrap().len();
    drop(saved("mix-512", &path));
    let large = size(&path);
    for _ in 0..2 {
        World::boxed(9, 9, &Options::new()).unwrap().save_to(&path).unwrap();
    }
    assert!(size(&path) * 10 < large && size(&backup_name(&path, "")) * 10 < large);
}

#[test]
fn saving_an_opened_world_says_how_to_do_it_in_place() {
    let (_folder, path) = place();
    drop(saved("layers", &path));
    let mut world = World::open(&path, &Options::new()).unwrap();
    assert!(world.save().unwrap_err().to_string().contains("call `save_to`"));
    world.save_to(&path).unwrap();
    assert_eq!(world.backup(), None);
}

#[cfg(unix)]
#[test]
fn files_moved_over_a_running_world_are_kept_and_so_is_the_world() {
    let (folder, path) = place();
    let other = folder.path().join("other.grainfall");
    let mut world = travelled(&path);

    fs::copy(&path, &other).unwrap();
    fs::rename(&other, &path).unwrap();
    steps(&mut world, 2);
    world.save().unwrap();

    let different = saved("layers", &other).hash().unwrap();
    fs::rename(&other, &path).unwrap();
    steps(&mut world, 2);
    assert!(world.checkpoint().unwrap());
    std::iter::repeat_with(|| world.poll_checkpoint()).flatten().next().unwrap().unwrap();
    let kept = world.backup().unwrap().to_owned();

    let torn = fs::read(&kept).unwrap()[..5_000].to_vec();
    fs::write(&other, &torn).unwrap();
    fs::rename(&other, &path).unwrap();
    steps(&mut world, 2);
    world.save().unwrap();
    assert!(fs::read(world.backup().unwrap()).unwrap() == torn);

    let hash = world.hash().unwrap();
    drop(world);
    assert_eq!((hash_in_void(&path), hash_of(kept)), (hash, different));
}

#[cfg(unix)]
#[test]
fn a_file_that_is_written_over_is_never_mixed_with_the_running_world() {
    let (folder, path) = place();
    let other = folder.path().join("other.grainfall");
    let touch = |path: &Path| fs::File::open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let different = saved("layers", &other).hash().unwrap();

    let mut world = saved("hourglass", &path);
    touch(&path);
    world.save().unwrap();
    assert_eq!(world.backup(), None);
    fs::copy(&other, &path).unwrap();
    steps(&mut world, 2);
    world.save().unwrap();
    assert_eq!(hash_of(world.backup().unwrap()), different);

    // An earlier checkpoint of the same world, of the same length.
    let earlier = fs::read(&path).unwrap();
    world.set_note("later");
    world.save().unwrap();
    fs::write(&path, &earlier).unwrap();
    touch(&path);
    world.save().unwrap();
    assert!(fs::read(world.backup().unwrap()).unwrap() == earlier);
    let hash = world.hash().unwrap();
    drop(world);
    assert_eq!(hash_of(&path), hash);

    let mut world = travelled(&path);
    fs::copy(&other, &path).unwrap();
    for _ in 0..2 {
        assert!(world.save().unwrap_err().to_string().contains("another program wrote over the file"));
    }
    drop(world);
    assert_eq!(hash_of(&path), different);
}

#[cfg(unix)]
#[test]
fn a_world_that_is_moved_away_never_takes_the_new_files_journal() {
    let (folder, path) = place();
    let journal = |path: &Path| path.with_extension("grainfall-journal").exists();
    let [away, further] = ["away.grainfall", "further.grainfall"].map(|name| folder.path().join(name));
    let mut world = travelled(&path);
    let left = world.hash().unwrap();
    fs::rename(&path, &away).unwrap();
    steps(&mut world, 2);
    world.save().unwrap();
    assert!(journal(&path));
    assert_eq!(hash_in_void(&away), left);

    fs::rename(&path, &further).unwrap();
    steps(&mut world, 2);
    world.save_to(&further).unwrap();
    assert!(journal(&further) && world.backup().is_none());
    let hash = world.hash().unwrap();
    drop(world);
    assert_eq!(hash_in_void(&further), hash);
}

#[cfg(unix)]
#[test]
fn a_world_that_is_moved_away_and_then_killed_is_whole() {
    if let Some(path) = child::file() {
        let mut world = saved("mix-300", &path);
        fs::rename(&path, path.with_extension("away")).unwrap();
        world.save().unwrap();
        child::ready();
        loop {
            world.step().unwrap();
            world.save().unwrap();
        }
    }
    let sand =
        |world: &World| world.totals(world.bounds()).unwrap().of(world.materials().id("sand").unwrap());
    let expected = sand(&Scene::open("mix-300", &Options::new()).unwrap().world);
    for delay in 0..4 {
        let (_folder, path) = place();
        let player = child::start(&path);
        std::thread::sleep(std::time::Duration::from_millis(5 + 7 * delay));
        drop(player);
        for path in [path.with_extension("away"), path] {
            assert_eq!(sand(&World::open(path, &Options::new()).unwrap()), expected);
        }
    }
}

#[test]
fn no_other_use_of_an_open_worlds_file_drops_its_lock() {
    if let Some(path) = child::file() {
        assert!(matches!(World::open(path, &Options::new()), Err(Error::InUse(_))));
        return child::ready();
    }
    let (folder, path) = place();
    let mut world = saved("layers", &path);
    let (materials, stamp) = (Materials::default(), world.copy(CellRect::new((0, 0), 4, 4)).unwrap());
    for name in ["link", "link.png", "link.toml"] {
        let link = folder.path().join(name);
        fs::hard_link(&path, &link).unwrap();
        assert!(Scene::open(&link, &Options::new()).is_err());
        assert!(Stamp::read_png(&link, &materials, &[]).is_err());
        assert!(stamp.write_png(&link, &materials).is_err());
        assert!(materials.with_file(&link).is_err());
        assert!(Recording::create(&link, "layers", &world).is_err());
    }
    drop(child::start(&path));
    world.save().unwrap();
    let hash = world.hash().unwrap();
    drop(world);
    assert_eq!(hash_of(path), hash);
}
