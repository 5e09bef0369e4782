//! Material files.

use std::path::Path;

use grainfall::{CellRect, Edit, Kind, Materials, Options, Rgb, World};

use crate::rig::{rigs_with, steps};

fn with(text: &str) -> grainfall::Result<Materials> {
    Materials::default().with_toml("mine.toml", text)
}

#[test]
fn a_file_adds_inherits_overrides_and_reacts() {
    let text = "
        [[material]]
        name = 'Slime'
        parent = 'WATER'
        colour = 'hsl(120 100% 25%)'
        [[material]]
        name = 'oil'
        density = 0.35
        [[reaction]]
        inputs = ['slime', 'tag:organic']
        outputs = ['same', 'slime']";
    let materials = with(text).unwrap();
    let slime = &materials[materials.id("slime").unwrap()];
    assert_eq!((slime.kind(), slime.density()), (Kind::Liquid, 0.3));
    for mut rig in rigs_with(60, 30, Options::new().materials(materials.clone())) {
        rig.rect((29, 0), (29, 29), "steel");
        rig.rect((0, 20), (28, 29), "wood");
        rig.set((5, 5), "slime");
        rig.rect((30, 10), (59, 19), "oil");
        rig.rect((30, 20), (59, 29), "water");
        rig.settle(2_000);
        assert!(rig.total("wood") == 0.0 && rig.mean("oil").1 > rig.mean("water").1);
    }
}

#[test]
fn colours_are_css() {
    for text in ["CornflowerBlue", "#6495ED", "rgb(100 149 237)", "rgb(100, 149, 237)", " #6495ed "] {
        assert_eq!(text.parse::<Rgb>().unwrap(), Rgb(100, 149, 237));
    }
}

#[test]
fn mistakes_name_file_line_and_cause() {
    let start = "[[material]]\nname = 'goo'\nkind = 'liquid'\ncolour = 'red'\n";
    for (rest, line, cause) in [
        ("densty = 0.3", 5, "did you mean `density`?"),
        ("density = 1.5", 5, "0 to 1"),
        ("density =\u{a0}0.5", 5, "no-break space"),
        ("density = nan", 5, "0 to 1"),
        ("key = '#DEB887'", 5, "already belongs to `sand`"),
        ("parent = 'goo'", 5, "inheritance cycle"),
        ("boils_at = 90\nboils_into = 'steem'", 6, "did you mean `steam`?"),
        ("kind = 'gas'", 5, "duplicate"),
        ("[[material]]\nname = 'GOO'", 6, "defined twice"),
        ("[[reaction]]\ninputs = ['goo', 'tag:wett']\noutputs = ['air', 'air']", 6, "did you mean `wet`?"),
    ] {
        let error = with(&format!("{start}{rest}")).map(drop).unwrap_err().to_string();
        assert!(error.starts_with(&format!("mine.toml:{line}: ")) && error.contains(cause), "{error}");
    }
}

#[test]
fn there_is_room_for_255_materials() {
    let many = |count: usize| {
        let one = |index| format!("[[material]]\nname = 'dust {index}'\nparent = 'sand'\n");
        with(&(84..count).map(one).collect::<String>())
    };
    assert!(many(256).map(drop).unwrap_err().to_string().contains("the limit is 255"));
    let materials = many(255).unwrap();
    let mut world = World::boxed(255, 8, &Options::new().materials(materials.clone())).unwrap();
    let dusts: Vec<_> =
        materials.iter().filter(|it| it.name().starts_with("dust")).map(|it| it.id()).collect();
    for (x, &id) in dusts.iter().enumerate() {
        world.apply(&Edit::rect(CellRect::new((x as i32, 0), 1, 2), id)).unwrap();
    }
    steps(&mut world, 30);
    let totals = world.totals(world.bounds()).unwrap();
    assert!(dusts.iter().all(|&id| totals.of(id).cells() == 2.0));
}

#[test]
fn new_definitions_leave_cells_as_they_are() {
    let mut world = grainfall::Scene::open("layers", &Options::new()).unwrap().world;
    steps(&mut world, 20);
    let before = crate::rig::cells_of(&world, world.bounds());
    let lighter = with("[[material]]\nname = 'fog'\nkind = 'gas'\ncolour = 'white'\ndensity = 0").unwrap();
    world.apply(&Edit::materials(&lighter)).unwrap();
    assert!(crate::rig::cells_of(&world, world.bounds()) == before && world.materials().id("fog").is_ok());
}

#[test]
fn the_names_keys_and_colours_of_release_1_never_change() {
    let pinned: Vec<_> = include_str!("../fixtures/release-1-materials.txt").lines().collect();
    let materials = Materials::default();
    let line = |it: &grainfall::Material| format!("{} {} {}", it.key(), it.colour(), it.name());
    assert_eq!(materials.iter().take(84).map(line).collect::<Vec<_>>(), pinned);
    assert!(
        with(&(0..171).map(|n| format!("[[material]]\nname = 'm{n}'\nparent = 'ice'\n")).collect::<String>())
            .is_ok()
    );
}

#[test]
fn words_and_invisible_colours_are_refused() {
    for text in ["bad", "BEEF", "facade", "transparent", "#ff000000", "rgb(9 9 9 / 0)"] {
        assert!(text.parse::<Rgb>().is_err(), "{text}");
        for field in
            [format!("colour = '{text}'"), format!("colours = ['red', '{text}']"), format!("key = '{text}'")]
        {
            let error = with(&format!("[[material]]\nname = 'sand'\n{field}")).unwrap_err().to_string();
            assert!(error.starts_with("mine.toml:3: ") && error.contains(text), "{error}");
        }
    }
    for (text, read) in [
        ("#bad", "#bbaadd"),
        ("ff0000", "#ff0000"),
        ("f00", "#ff0000"),
        ("CCC", "#cccccc"),
        ("aabbcc", "#aabbcc"),
        ("rgb(255 0 0 / 50%)", "#ff0000"),
    ] {
        assert_eq!(text.parse::<Rgb>().unwrap().to_string(), read);
    }
}

#[test]
fn a_world_that_has_such_colours_stored_opens_whole() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/crowded/world.grainfall");
    let mut world = World::open(path, &Options::new()).unwrap();
    let reloaded =
        world.materials().with_toml("more.toml", "material = [{ name = 'soot', glow = 1 }]").unwrap();
    world.apply(&Edit::materials(&reloaded)).unwrap();
    let soot = &world.materials()[world.get((4, 11)).unwrap().material];
    assert_eq!((soot.name(), soot.key()), ("soot", Rgb(0xbb, 0xee, 0xee)));
}

/// Writes `m.toml` in a folder, to set one material's density.
fn namesake(folder: &Path, name: &str, density: f32) -> std::path::PathBuf {
    std::fs::create_dir_all(folder).unwrap();
    std::fs::write(folder.join("m.toml"), format!("[[material]]\nname = '{name}'\ndensity = {density}"))
        .unwrap();
    folder.join("m.toml")
}

fn densities(materials: &Materials) -> [f32; 3] {
    ["sand", "oil", "salt"].map(|name| materials[materials.id(name).unwrap()].density())
}

#[test]
fn files_of_one_name_all_apply_and_each_replaces_only_itself() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b] = ["a", "b"].map(|name| folder.path().join(name));
    let first = Materials::default().with_file(namesake(&a, "sand", 0.1)).unwrap();
    let both = first.with_file(namesake(&b, "oil", 0.2)).unwrap();
    assert_eq!(densities(&both), [0.1, 0.2, 0.55]);
    let reloaded = both.with_file(namesake(&a.join("../b"), "salt", 0.3)).unwrap();
    assert_eq!(densities(&reloaded), [0.1, 0.24, 0.3]);
    let error = both.with_file(namesake(&b, "oil", 7.0)).unwrap_err().to_string();
    assert!(error.starts_with(&format!("{}:3: ", b.join("m.toml").display())), "{error}");

    let rule = |folder: &Path, chance: u8| {
        let text =
            format!("[[reaction]]\ninputs = ['gold', 'steel']\noutputs = ['air', 'same']\nchance = {chance}");
        std::fs::write(folder.join("m.toml"), text).unwrap();
        folder.join("m.toml")
    };
    let switched_off = Materials::default().with_file(rule(&a, 1)).unwrap().with_file(rule(&b, 0)).unwrap();
    let mut rig = rigs_with(1, 1, Options::new().materials(switched_off)).next().unwrap();
    rig.set((0, 0), "gold");
    rig.run(5);
    assert_eq!(rig.name((0, 0)), "gold");
}

#[test]
fn a_world_knows_its_files_by_name_wherever_they_move() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w.grainfall");
    let load = |files: &[(&str, &str, f32)]| {
        let paths =
            files.iter().map(|&(place, name, density)| namesake(&folder.path().join(place), name, density));
        Options::new().materials(paths.fold(Materials::default(), |set, path| set.with_file(path).unwrap()))
    };
    World::boxed(8, 8, &load(&[("a", "sand", 0.1), ("b", "oil", 0.2)])).unwrap().save_to(&path).unwrap();
    assert!(
        !String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains(folder.path().to_str().unwrap())
    );
    let open = |files| World::open(&path, &load(files)).unwrap().materials().clone();
    assert_eq!(densities(&open(&[])), [0.1, 0.2, 0.55]);
    assert_eq!(densities(&open(&[("c", "salt", 0.3), ("d", "oil", 0.4)])), [0.5, 0.4, 0.3]);
    assert_eq!(densities(&open(&[("d", "oil", 0.4)])), [0.1, 0.4, 0.55]);
    let reloaded = open(&[]).with_file(namesake(&folder.path().join("d"), "oil", 0.6)).unwrap();
    assert_eq!(densities(&reloaded), [0.1, 0.6, 0.55]);
}
