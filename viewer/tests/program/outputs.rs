//! No output destroys an input, another output or a world.

use std::{collections::BTreeMap, ffi::OsString, os::unix::fs::symlink};

use crate::Desk;

const MATERIALS: &str = "[[material]]\nname = 'slime'\nparent = 'water'";

/// A folder with a file of every kind, and links to them.
fn crowded() -> Desk {
    let desk = Desk::new();
    desk.json("run dam-16 --ticks 0 --save w.grainfall --map map.png");
    desk.write("m.toml", MATERIALS);
    desk.write("empty", "");
    desk.write("s.toml", "size = [16, 16]");
    desk.write("ended.toml", "end = 5\nbase = 'dam-16'");
    desk.write("based.toml", "base = 'noext'\n[[edit]]\ntool = 'image'\nat = [0, 0]\nfile = 'map.png'");
    desk.write("replay.toml", "base = 'r.start.grainfall'");
    std::fs::create_dir(desk.path("folder")).unwrap();
    for copy in ["noext", "world.toml", "r.start.grainfall"] {
        std::fs::copy(desk.path("w.grainfall"), desk.path(copy)).unwrap();
    }
    std::fs::hard_link(desk.path("s.toml"), desk.path("hard")).unwrap();
    for (link, target) in [("soft", "s.toml"), ("broken", "new"), ("here", "."), ("loop", "loop")] {
        symlink(target, desk.path(link)).unwrap();
    }
    desk
}

fn contents(desk: &Desk) -> BTreeMap<OsString, Option<Vec<u8>>> {
    let entries = std::fs::read_dir(desk.path("")).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).ok())).collect()
}

#[track_caller]
fn assert_refused(desk: &Desk, cause: &str, commands: &[&str]) {
    let before = contents(desk);
    for args in commands {
        desk.refuses(args, cause);
        assert!(contents(desk) == before, "{args} changed a file");
    }
}

#[test]
fn an_output_cannot_be_an_input() {
    let commands = [
        "run s.toml --png ./s.toml",
        "run s.toml --gif hard",
        "run s.toml --map soft",
        "run s.toml --save hard",
        "run map.png --map here/map.png",
        "run w.grainfall --png w.grainfall",
        "run based.toml --png noext",
        "run based.toml --gif map.png",
        "bench --scenes based.toml --svg map.png",
        "replay.toml --record r.toml",
        "run dam-16 --materials m.toml --png m.toml",
        "run dam-16 --materials empty --save empty",
        "bench --scenes dam-16 --materials m.toml --svg m.toml",
        "bench --scenes dam-16,s.toml --svg soft",
        "s.toml --record s.toml",
        "s.toml --save soft",
        "dam-16 --materials m.toml --record m.toml",
        "r.start.grainfall --save new --record r.toml",
    ];
    assert_refused(&crowded(), "it would replace the input", &commands);
}

#[test]
fn two_outputs_cannot_be_one_file() {
    let commands = [
        "run dam-16 --png new --gif new --map new",
        "run dam-16 --save new.grainfall --png ./new.grainfall",
        "run dam-16 --png new --map folder/../new",
        "run dam-16 --png new --map here/new",
        "run dam-16 --save new --gif broken",
        "run dam-16 --png s.toml --map hard",
        "s.toml --save new.start.grainfall --record new.toml",
    ];
    assert_refused(&crowded(), "it would replace the output of --", &commands);
}

#[test]
fn an_output_cannot_be_some_other_world_or_a_hand_written_scene() {
    let desk = crowded();
    let over_worlds =
        ["run dam-16 --png noext", "bench --scenes dam-16 --svg noext", "dam-16 --record world.toml"];
    assert_refused(&desk, "it would replace a world", &over_worlds);
    let named_as_worlds =
        ["run dam-16 --map w.grainfall", "run dam-16 --save w.grainfall --png w.old.grainfall"];
    assert_refused(&desk, "only a world's name", &named_as_worlds);
    assert_refused(&desk, "crash recovery", &["run dam-16 --save new --gif new-journal"]);
    assert_refused(&desk, "not a recording", &["dam-16 --record s.toml", "--record ended.toml"]);
}

#[test]
fn an_output_that_could_not_be_written_or_opened_is_refused() {
    let desk = crowded();
    let misnamed =
        ["run dam-16 --save pic.png", "run dam-16 --save a.GIF", "dam-16 --save a.toml", "--save pic.png"];
    assert_refused(&desk, "a world's name cannot end in", &misnamed);
    assert_refused(&desk, "it is a folder", &["run dam-16 --png folder"]);
    let homeless =
        ["run dam-16 --save no/w.grainfall", "run dam-16 --png loop", "bench --scenes dam-16 --svg no/p.svg"];
    assert_refused(&desk, "no such folder", &homeless);
}

#[test]
fn pictures_replace_pictures_and_any_number_go_to_a_device() {
    let desk = crowded();
    desk.json("run dam-32 --ticks 0 --map map.png --png /dev/null --gif /dev/null");
    assert_eq!(desk.json("run map.png --ticks 0")["totals"]["water"], 512);
}

#[test]
fn a_world_that_is_saved_over_is_kept_and_named() {
    for (scene, file, backup) in [
        ("dam-32", "w.grainfall", "w.old.grainfall"),
        ("based.toml", "noext", "noext.old.grainfall"),
        ("r.start.old.grainfall", "r.start.grainfall", "r.start.old-2.grainfall"),
    ] {
        let desk = crowded();
        desk.json("run mix-16 --ticks 0 --save r.start.old.grainfall");
        let hash = |world: &str| desk.json(&format!("run {world} --ticks 0"))["hash"].clone();
        let messages = |scene: &str| {
            let output = desk.command(&format!("run {scene} --ticks 3 --save {file}")).output().unwrap();
            assert!(output.status.success());
            String::from_utf8(output.stderr).unwrap()
        };
        let old = hash(file);
        assert_eq!(messages(scene), format!("the world that was in {file} is now {backup}\n"));
        assert_eq!(messages(&format!("./{file}")), "");
        assert_eq!(hash(backup), old);
        assert_ne!(hash(file), old);
    }
}

/// Other systems refuse such names themselves.
#[cfg(target_os = "linux")]
#[test]
fn names_need_not_be_unicode() {
    use std::os::unix::ffi::OsStringExt;

    let desk = Desk::new();
    // Each `?` becomes a byte that UTF-8 never has.
    let raw =
        |text: &str| OsString::from_vec(text.bytes().map(|it| if it == b'?' { 0xff } else { it }).collect());
    std::fs::write(desk.path("").join(raw("m?.toml")), MATERIALS).unwrap();
    for args in [
        "run dam-16 --ticks 1 --materials m?.toml --save w?.grainfall --png p?.png --gif a?.gif --map m?.png",
        "run w?.grainfall --ticks 1 --save w?.grainfall",
        "run dam-16 --ticks 0 --save w?.grainfall",
        "bench --scenes m?.png --threads 1 --ticks 1 --repeats 1 --svg p?.svg",
    ] {
        let output = desk.command("").args(args.split(' ').map(raw)).output().unwrap();
        assert!(output.status.success(), "{args}: {}", String::from_utf8_lossy(&output.stderr));
    }
    let expected = ["a?.gif", "m?.png", "m?.toml", "p?.png", "p?.svg", "w?.grainfall", "w?.old.grainfall"];
    assert_eq!(contents(&desk).into_keys().collect::<Vec<_>>(), expected.map(raw));
}
