//! What any release stored opens whole in every later one. Never regenerate a fixture; add new ones.

use std::{
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use grainfall::{Cell, CellPos, CellRect, Edit, Kind, Materials, Options, Scene, World};
use rusqlite::{Connection, params};
use tempfile::TempDir;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{
    rig::{assert_landed, steps},
    storage::{place, sql},
};

const FORMAT_1: [&str; 3] = ["format-1.grainfall", "format-1-box.grainfall", "format-1-buried.grainfall"];
const FORMAT_2: &str = "format-2.grainfall";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

fn copy_of(name: &str) -> (TempDir, PathBuf) {
    let (folder, path) = place();
    fs::copy(fixture(name), &path).unwrap();
    (folder, path)
}

fn open(path: &Path) -> World {
    World::open(path, &Options::new().threads(1)).unwrap()
}

fn refusal(path: &Path) -> String {
    let before = fs::read(path).unwrap();
    let error = World::open(path, &Options::new()).unwrap_err().to_string();
    assert!(fs::read(path).unwrap() == before);
    error
}

fn format_of(path: &Path) -> i32 {
    Connection::open(path).unwrap().pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

fn total(world: &World, name: &str) -> f64 {
    world.totals(world.view()).unwrap().of(world.materials().id(name).unwrap()).cells()
}

/// All that a program can see of each cell and particle in the view.
fn cell_digest(world: &World) -> u64 {
    let mut text = String::new();
    let mut note = |CellPos { x, y }, cell: Cell| {
        let Cell { amount, temperature, falling, sparking, .. } = cell;
        let (name, fill) = (world.materials()[cell.material].name(), amount.fill());
        if cell.kind != Kind::Air {
            writeln!(text, "{x} {y} {name} {fill} {temperature} {falling} {sparking}").unwrap();
        }
    };
    world.visit(world.view(), &mut note).unwrap();
    world.particles().for_each(|(pos, cell)| note(pos, cell));
    xxh3_64(text.as_bytes())
}

// The layout that the manual gives, apart from the engine's code for it.

fn seal(plain: &[u8], key: u64) -> Vec<u8> {
    [&xxh3_64_with_seed(plain, key).to_le_bytes()[..], &lz4_flex::compress_prepend_size(plain)].concat()
}

fn unseal(sealed: &[u8]) -> Vec<u8> {
    lz4_flex::decompress_size_prepended(&sealed[8..]).unwrap()
}

fn section(tag: &str, data: &[u8]) -> Vec<u8> {
    [&[tag.len() as u8], tag.as_bytes(), &(data.len() as u32).to_le_bytes(), data].concat()
}

/// Postcard's form of a string.
fn string(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut length = text.len();
    while length >= 0x80 {
        bytes.push(length as u8 | 0x80);
        length >>= 7;
    }
    [&bytes, &[length as u8][..], text.as_bytes()].concat()
}

fn record(path: &Path, tag: &str) -> Vec<u8> {
    let query = "SELECT data FROM world WHERE name = ?1";
    unseal(&Connection::open(path).unwrap().query_row(query, [tag], |row| row.get::<_, Vec<u8>>(0)).unwrap())
}

fn put_record(path: &Path, tag: &str, plain: &[u8]) {
    let sealed = seal(plain, if format_of(path) == 1 { 0 } else { xxh3_64(tag.as_bytes()) });
    Connection::open(path)
        .unwrap()
        .execute("REPLACE INTO world VALUES (?1, ?2)", params![tag, sealed])
        .unwrap();
}

/// The digests and totals are those that release 1 reads.
#[test]
fn format_1_opens_cell_for_cell_and_is_left_alone() {
    let (_folder, path) = copy_of(FORMAT_1[0]);
    let mut world = open(&path);
    assert_eq!((world.tick(), world.seed(), world.particles().count()), (12, 7, 200));
    assert_eq!(
        ["slime", "stone", "water", "source"].map(|name| total(&world, name)),
        [367.0, 375_909.0, 33_347.0, 10.0]
    );
    assert_eq!(cell_digest(&world), 0xdf10_c226_51fa_5506);
    assert_eq!(world.hash().unwrap().to_string(), "a20c2a4f3bf7c2e882621eb7e772265a");
    steps(&mut world, 30);
    assert_eq!(world.view().centre(), (5_000, 0).into());
    drop(world);
    assert!(fs::read(path).unwrap() == fs::read(fixture(FORMAT_1[0])).unwrap());

    let (_folder, path) = copy_of(FORMAT_1[1]);
    let mut world = open(&path);
    assert_eq!(cell_digest(&world), 0x77a7_a592_855d_ce60);
    steps(&mut world, 14);
    assert_eq!(
        ["sand", "water", "brick", "glass"].map(|name| total(&world, name)),
        [441.0, 1220.0, 14.0, 6.0]
    );
}

#[test]
fn particles_that_release_1_left_buried_land() {
    let (_folder, path) = copy_of(FORMAT_1[2]);
    let mut world = open(&path);
    let before = world.totals(world.bounds()).unwrap();
    assert!(world.particles().count() > 100 && !world.is_asleep());
    steps(&mut world, 300);
    assert_eq!(world.particles().count(), 0);
    assert!(world.totals(world.bounds()).unwrap() == before);
    assert_landed(&world, world.bounds());
}

#[test]
fn the_scenes_and_recordings_of_release_1_open() {
    let materials = Materials::default().with_file(fixture("format-1-materials.toml")).unwrap();
    let mut world =
        Scene::open(fixture("format-1-scene.toml"), &Options::new().materials(materials)).unwrap().world;
    steps(&mut world, 30);
    assert_eq!(world.view().centre(), (5_000, 0).into());

    let Scene { mut world, end, .. } =
        Scene::open(fixture("format-1-recording.toml"), &Options::new()).unwrap();
    steps(&mut world, end.unwrap());
    assert_eq!(["sand", "brick", "glass"].map(|name| total(&world, name)), [3500.0, 14.0, 6.0]);
}

#[test]
fn edits_that_release_1_saved_but_could_not_open_are_no_obstacle() {
    let (_folder, path) = copy_of(FORMAT_1[0]);
    let edits = [
        "tick = 13\ntool = 'blast'\nat = [0, 0]\nradius = 300",
        "tick = 13\ntool = 'heat'\nat = [0, 0]\nradius = 4000000000\ndegrees = 1.0",
        "tick = 13\ntool = 'circle'\nat = [0, 0]\nradius = 3\nmaterial = ''",
        "tick = 18446744073709551615\ntool = 'mark'",
        "tick = 99\ntool = 'look'\nat = [0, 0]\nsize = [4294967295, 9]",
        "tick = 13\ntool = 'rect'\nfrom = [0, -5000]\nto = [19999, -5000]\nmaterial = 'brick'",
    ];
    put_record(&path, "edits", &string(&edits.map(|edit| format!("\n[[edit]]\n{edit}\n")).concat()));
    let mut world = open(&path);
    world.step().unwrap();
    let painted = world.totals(CellRect::new((-9, -5_000), 30_000, 1)).unwrap();
    assert_eq!(painted.of(world.materials().id("brick").unwrap()).cells(), 20_000.0);
}

#[test]
fn format_1_upgrades_on_the_first_save_to_the_same_hash() {
    for name in FORMAT_1 {
        let (folder, path) = copy_of(name);
        let copy = folder.path().join("copy.grainfall");
        let mut world = open(&path);
        // In the endless world, this leaves chunks that are only in the file.
        world.apply(&Edit::look((50_000, 0))).unwrap();
        let hash = world.hash().unwrap();
        world.save_copy(&copy).unwrap();
        world.save_to(&path).unwrap();
        assert_eq!((world.hash().unwrap(), world.backup()), (hash, None));
        drop(world);
        for path in [path, copy] {
            assert_eq!((format_of(&path), open(&path).hash().unwrap()), (2, hash), "{name}");
        }
    }
}

#[test]
fn a_backup_keeps_the_format_that_it_had() {
    let (_folder, path) = copy_of(FORMAT_1[1]);
    let hash = open(&path).hash().unwrap();
    let mut world = World::boxed(9, 9, &Options::new()).unwrap();
    world.save_to(&path).unwrap();
    let backup = world.backup().unwrap();
    assert_eq!((format_of(backup), open(backup).hash().unwrap()), (1, hash));
}

/// A limit on the size of files stops the upgrade at a chosen byte. The system kills the process there, unless
/// that signal is ignored, and then the write fails as on a full disk.
#[cfg(unix)]
#[test]
fn a_kill_or_a_full_disk_during_the_upgrade_loses_nothing() {
    use crate::child;
    if let Some(path) = child::file() {
        let mut world = open(&path);
        let sand = world.materials().id("sand").unwrap();
        world.apply(&Edit::rect(CellRect::new((0, -500), 400, 400), sand).chance(0.5)).unwrap();
        let hash = world.hash().unwrap();
        child::ready();
        assert!(world.save_to(&path).is_err());
        return assert_eq!(world.hash().unwrap(), hash);
    }
    let original = fs::read(fixture(FORMAT_1[0])).unwrap();
    let mut torn = 0;
    for blocks in [8, 24, 80, 120] {
        for (trap, survives) in [("", false), ("trap '' XFSZ;", true)] {
            let (_folder, path) = copy_of(FORMAT_1[0]);
            let mut shell = std::process::Command::new("sh");
            shell.arg("-c").arg(format!("{trap} ulimit -c 0; ulimit -f {blocks}; exec \"$0\" \"$@\""));
            shell.arg(std::env::current_exe().unwrap()).stderr(std::process::Stdio::null());
            assert_eq!(child::run(shell, &path).succeeds(), survives, "{blocks} blocks");
            torn += u32::from(fs::read(&path).unwrap() != original);
            assert_eq!(open(&path).tick(), 12);
            assert!(fs::read(&path).unwrap() == original, "{blocks} blocks");
        }
    }
    assert!(torn > 0, "no kill came while the world file itself was being written");
}

/// It has heat, a source, particles, custom materials and scheduled edits. Its hash is that of what it stores,
/// and so does not change with the rules.
#[test]
fn format_2_opens_whole() {
    let (_folder, path) = copy_of(FORMAT_2);
    let mut world = open(&path);
    assert_eq!((world.tick(), world.seed(), world.note()), (6, 9, "a note"));
    assert!(world.particles().count() == 49 && world.get((75, 60)).unwrap().temperature > 100.0);
    assert_eq!(cell_digest(&world), 0x2e6b_ec80_2e39_0fe0);
    assert_eq!(world.hash().unwrap().to_string(), "39efb48025b725b94c1cc8bf22358227");
    let sand = total(&world, "sand");
    steps(&mut world, 30);
    assert_eq!(["slime", "brick", "grit"].map(|name| total(&world, name)), [317.0, 14.0, 10.0]);
    assert!(total(&world, "sand") > sand);
}

#[test]
fn bodies_in_format_2_open_whole_with_any_snapshot_of_the_physics_or_none() {
    // The snapshot is the last section.
    for other in [None, Some(Vec::new()), Some(section("physics", b"of another version"))] {
        let (_folder, path) = copy_of("format-2-bodies.grainfall");
        let bodies = record(&path, "bodies");
        let start = bodies.windows(8).position(|bytes| bytes == b"\x07physics").unwrap();
        put_record(
            &path,
            "bodies",
            &[&bodies[..start], other.as_deref().unwrap_or(&bodies[start..])].concat(),
        );
        let mut world = open(&path);
        assert_eq!(world.hash().unwrap().to_string(), "2de5363a0f10f65268f4efb3c39fb62a");
        assert_eq!((world.bodies().count(), world.hinges().count()), (3, 2));
        steps(&mut world, 300);
        let [ball, plank, wheel] = world.bodies().collect::<Vec<_>>()[..] else { panic!("a body is lost") };
        assert!(ball.centre.1 > 90.0 && plank.centre.1 > 40.0 && (wheel.spin - 3.0).abs() < 0.1);
    }
}

#[test]
fn air_and_charges_in_format_2_open_whole_and_are_checked() {
    let (_folder, path) = copy_of("format-2-air.grainfall");
    let mut world = open(&path);
    assert_eq!(world.hash().unwrap().to_string(), "9396e527128a32984a59e84d0de81625");
    assert!(world.wind((35, 20)).0 > 1.0);
    steps(&mut world, 6);
    assert_eq!(world.totals(world.bounds()).unwrap().of(world.materials().id("tnt").unwrap()).fill(), 0);
    drop(world);
    for tag in ["air", "charges"] {
        let (_folder, path) = copy_of("format-2-air.grainfall");
        let bytes = record(&path, tag);
        put_record(&path, tag, &bytes[..bytes.len() - 3]);
        assert!(refusal(&path).contains(&format!("its {tag} cannot be read")), "{tag}");
    }
}

#[test]
fn machines_and_open_doors_in_format_2_open_whole() {
    let (_folder, path) = copy_of("format-2-machines.grainfall");
    let mut world = open(&path);
    let delay = world.get((41, 11)).unwrap();
    assert_eq!(
        (delay.facing, delay.setting, total(&world, "firefly")),
        (Some(grainfall::Facing::Up), Some(37), 1.0)
    );
    assert_eq!(
        (world.get((20, 21)).unwrap().material, total(&world, "door")),
        (grainfall::MaterialId::AIR, 60.0)
    );
    world.set((9, 21), grainfall::MaterialId::AIR).unwrap();
    steps(&mut world, 200);
    assert_eq!(world.get((20, 21)).unwrap().material, world.materials().id("door").unwrap());
}

#[test]
fn stored_wilds_keep_their_pieces_and_climate() {
    let (_folder, path) = copy_of("format-2-wilds.grainfall");
    let scene = Scene::open(fixture("format-2-wilds-scene.toml"), &Options::new().threads(1)).unwrap();
    for world in [open(&path), scene.world] {
        let totals = world.totals(CellRect::new((-20, -60), 120, 78)).unwrap();
        let cells = |name| totals.of(world.materials().id(name).unwrap()).cells();
        assert_eq!((cells("gold"), cells("steel")), (192.0, 10.0));
        assert!(!world.climate().rain && world.climate().snow);
    }
}

#[test]
fn stored_colours_margins_and_clearings_open_from_a_file_and_from_bytes() {
    let (_folder, path) = copy_of("format-2-game.grainfall");
    let bytes =
        World::from_bytes(&fs::read(fixture("format-2-game.bytes")).unwrap(), &Options::new()).unwrap();
    for mut world in [open(&path), bytes] {
        assert_eq!(
            (world.colour((3, -200)), world.stats().loaded_chunks),
            (Some(grainfall::Rgb(1, 2, 3)), 4)
        );
        world.step().unwrap();
        assert_eq!(world.get((3, -209)).unwrap().kind, Kind::Air);
        steps(&mut world, 9);
        assert_eq!(world.get((3, -201)).unwrap().kind, Kind::Powder);
    }
}

#[test]
fn a_lost_record_is_noticed() {
    for tag in ["contents", "state", "materials", "awake", "note", "edits", "particles"] {
        let (_folder, path) = copy_of(FORMAT_2);
        sql(&path, &format!("DELETE FROM world WHERE name = '{tag}'"));
        assert!(refusal(&path).contains(&format!("damaged: its {tag} record is missing")), "{tag}");
    }
}

#[test]
fn what_a_newer_version_added_is_refused_and_not_dropped() {
    let additions: [fn(&Path); 5] = [
        |path| put_record(path, "future", b"anything"),
        |path| put_record(path, "state", &[record(path, "state"), vec![1]].concat()),
        |path| put_record(path, "edits", &string("[[edit]]\ntick = 99\ntool = 'future'")),
        |path| put_record(path, "particles", &[record(path, "particles"), section("future", &[1])].concat()),
        |path| {
            let file = Connection::open(path).unwrap();
            let chunk: Vec<u8> =
                file.query_row("SELECT data FROM chunks WHERE key = 1", [], |row| row.get(0)).unwrap();
            let chunk = seal(&[unseal(&chunk), section("future", &[1; 256])].concat(), 1);
            file.execute("REPLACE INTO chunks VALUES (1, ?1)", [chunk]).unwrap();
        },
    ];
    for add in additions {
        let (_folder, path) = copy_of(FORMAT_2);
        add(&path);
        let error = refusal(&path);
        assert!(error.contains("from a newer version") && error.contains("a world.grainfall"), "{error}");
        let mut other = World::boxed(9, 9, &Options::new()).unwrap();
        other.save_to(&path).unwrap();
        assert!(refusal(other.backup().unwrap()).contains("from a newer version"));
    }
}

#[test]
fn the_hash_does_not_depend_on_numbering_or_on_how_a_scene_is_laid_out() {
    let hash = |materials: Materials, text: &str| {
        let scene =
            format!("size = [70, 9]\n[[edit]]\ntool = 'fill'\nat = [0, 0]\nmaterial = 'sand'\n{text}");
        Scene::from_toml("s.toml", &scene, &Options::new().materials(materials))
            .unwrap()
            .world
            .hash()
            .unwrap()
    };
    let later =
        |text: &str| format!("[[edit]]\ntick = 5\ntool = 'materials'\nfiles = ['a']\ntexts = [\"{text}\"]");
    let more = Materials::default().with_toml("b", "[[material]]\nname = 'aa'\nparent = 'smoke'").unwrap();
    let plain = hash(Materials::default(), &later("material = [{ name = 'x', parent = 'oil' }]"));
    assert_eq!(plain, hash(more, &later("[[material]]\\nparent='oil' # why not\\nname='x'")));
    assert_ne!(plain, hash(Materials::default(), &later("material = [{ name = 'x', parent = 'sand' }]")));
}
