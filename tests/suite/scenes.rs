//! The built-in scenes, and scene files.

use grainfall::{Options, Scene};

use crate::pins::{PINNED, outcome};

#[test]
fn every_built_in_scene_ends_as_pinned() {
    assert!(Scene::names().zip(PINNED).all(|(name, pinned)| pinned.0.starts_with(name)));
    assert_eq!(Scene::names().count(), PINNED.len());

    let outcome = |(name, sleep, _): (&'static str, Option<u64>, &str)| {
        let options = Options::new().threads(if name == "mayhem" { 2 } else { 1 });
        let (sleep, hash) = outcome(&mut Scene::open(name, &options).unwrap().world, sleep);
        (name, sleep, hash)
    };
    assert_eq!(PINNED.map(outcome), PINNED.map(|it| (it.0, it.1, it.2.to_owned())));
}

#[test]
fn mix_has_the_baselines_shares() {
    let world = Scene::open("mix-512", &Options::new()).unwrap().world;
    let totals = world.totals(world.bounds()).unwrap();
    for (name, share) in [("sand", 0.25), ("water", 0.25), ("oil", 0.1), ("steel", 0.02)] {
        let found = totals.of(world.materials().id(name).unwrap()).cells() / (512.0 * 512.0);
        assert!((found - share).abs() < 0.004, "{name}: {found}");
    }
}

#[test]
fn a_scene_as_people_type_it_reads_like_a_clean_one() {
    let clean = "size = [40, 30]\nseed = 7\n[[edit]]\ntool = \"rect\"\nfrom = [2, 3]\nto = [9, 9]\nmaterial = \"molten wax\"\n";
    let typed = "\u{feff}Size = [ 40, 30 ]\r\nseed = 7  \r\n\r\n[[edit]]\r\n  Tool = \" Rect\"\r\nfrom = [9, 9]\r\nto = [2, 3]\r\nmaterial = \"Molten Wax \"\r\n";
    let hash = |text| Scene::from_toml("scene.toml", text, &Options::new()).unwrap().world.hash().unwrap();
    assert_eq!(hash(clean), hash(typed));
}

#[test]
fn mistakes_in_a_scene_name_their_line_and_cause() {
    for (edit, expected) in [
        ("tool = 'circel'", "s.toml:3: "),
        (
            "tool = 'circle'\nat = [1, 1]\nradius = 2\nmaterial = 'watr'",
            "s.toml:6: unknown material `watr`; did you mean `water`?",
        ),
        ("tool = 'circle'\nat = [1, 1]\nradus = 2", "did you mean `radius`?"),
        ("tool = 'circle'\nat = [1, 1]\nradius = 2000000000\nmaterial = 'sand'", "4096"),
        ("tool = 'blast'\nat = [1]\nradius = 2", "s.toml:4: "),
        ("tool = 'image'\nat = [1, 1]\nfile = 'missing.png'", "missing.png"),
    ] {
        let error = Scene::from_toml("s.toml", &format!("size = [9, 9]\n[[edit]]\n{edit}"), &Options::new())
            .unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    assert!(
        Scene::from_toml("s.toml", "size = [100000, 100000]", &Options::new())
            .unwrap_err()
            .to_string()
            .contains("16384")
    );
}

/// Several times as long as the pieces in which a scene is parsed, in both of TOML's forms for a list.
fn long_scenes(last_material: &str) -> [String; 2] {
    let grit =
        "'''\n[[material]]\nname = 'grit'\nparent = 'stone'\ndescription = \"\"\"\n[[edit]]\n}, ]\"\"\"\n'''";
    let dot = |at: usize, material: &str| {
        let fields = ["tool = 'circle'", "radius = 0", "tick = 2"].map(String::from);
        [&fields[..], &[format!("at = [{}, {}]", at % 100, at / 100), format!("material = '{material}'")]]
            .concat()
    };
    let mut edits: Vec<_> = (0..3_999).map(|at| dot(at, "grit")).collect();
    let padded = grit.replace("[[edit]]\n", &"[[edit]]\n".repeat(8_000));
    edits.push(vec!["tool = 'materials'".into(), "files = ['a.toml']".into(), format!("texts = [{padded}]")]);
    edits.push(dot(3_999, last_material));
    let tables: String = edits.iter().map(|edit| format!("[[edit]] # [[\n{}\n", edit.join("\n"))).collect();
    let items: Vec<_> = edits.iter().map(|edit| format!("{{ {} }}", edit.join(", "))).collect();
    [
        format!("size = [100, 40]\n{tables}"),
        format!("edit = [ # ],\n{}]\nsize = [100, 40]", items.join(",\n")),
    ]
}

#[test]
fn a_long_scene_reads_as_a_short_one_does() {
    let open = |text: &str| Scene::from_toml("s.toml", text, &Options::new());
    for text in long_scenes("grit") {
        let mut world = open(&text).unwrap().world;
        crate::rig::steps(&mut world, 2);
        assert_eq!(
            world.totals(world.bounds()).unwrap().of(world.materials().id("grit").unwrap()).cells(),
            4e3
        );
        for ending in ["[[Edit]]\ntool = 'mark'", "[size]", "[other]", "["] {
            assert!(open(&format!("{text}\n{ending}")).is_err(), "{ending}");
        }
    }
    for text in long_scenes("watr") {
        let line = 1 + text.lines().position(|line| line.contains("watr")).unwrap();
        let error = open(&text).unwrap_err().to_string();
        assert!(error.starts_with(&format!("s.toml:{line}: unknown material")), "{error}");
    }
}
