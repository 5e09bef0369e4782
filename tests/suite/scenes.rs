//! The built-in scenes, pinned. A change here is a change of behaviour: look at the frames, then update.

use grainfall::{Options, Scene};

/// The tick at which each sleeps, or `None` if a source or battery keeps it going; and its hash then, or at
/// tick 600.
const PINNED: [(&str, Option<u64>, &str); 28] = [
    ("endless", Some(1), "048017b5fe908da849abb68335e68cbe"),
    ("wilds", None, "3cd2878acd6d7a99a600b1e1738cadfc"),
    ("u-tube", Some(1394), "04506af8762f5aa6cb6dde73eb3501f1"),
    ("hourglass", Some(4197), "0d8d2e66e7826a2550d7e3c7573f8952"),
    ("waterfall", None, "4b33d95e288534d23ea6d025987cffd0"),
    ("flood", Some(1616), "b73707a34787d59c79b66343bd6dda62"),
    ("siphon", Some(1247), "bab2301f3615634139e62fa074528bd0"),
    ("river", None, "bc1c10cfc486bf16f25113752d136171"),
    ("layers", Some(556), "70bf9117726d2c9924b0c9f6f3f7210e"),
    ("volcano", None, "1f7ae9142811c752c7720ad1b6e4439a"),
    ("forest-fire", Some(5026), "5c50917980baa5dc624cedb5e74962a6"),
    ("circuit", None, "4972befbf95c27dea46e4a1e03b76ca9"),
    ("timber", Some(9129), "8be016c521a70c8d07ed81ae5e3ac3bb"),
    ("demolition", Some(7170), "a0fb61cb7c5a88c235f90598119d8066"),
    ("harbour", Some(2594), "62e592c9eb7a0c7b71f4ac72f856f696"),
    ("watermill", None, "55c641b8fb9dea279add27cea92cf435"),
    ("cannon", None, "1249eaf8b1c0f765a6a4240469ca0743"),
    ("boiler", None, "0358619dab3ae4990d62415a5b9a56e3"),
    ("storm", Some(4034), "0651ab2fcadb627c65785a7616c26250"),
    ("adder", None, "0f411502511bf33e3a2686f8a3406ce7"),
    ("factory", None, "279fcca65fd0e8db547c0b6ced97e1d2"),
    ("reactor", None, "7890e0ae23bec8f9e18ce3868bd393ff"),
    ("aquarium", None, "f4ba6e4116627936f75eff9d3446e96f"),
    ("garden", None, "60458a05dd69c0061948ed74a139beb9"),
    ("sandfall-300", Some(51), "bdcbfc92141e08a33f6bffc2899bb710"),
    ("mix-300", Some(1043), "e02aa11c1aa837e369d7b2c1731bcc7d"),
    ("dam-300", Some(887), "5c86f608b9e91f579ae6b26be8ec0908"),
    ("settled-300", Some(1), "9f78b50cc8e642e8a011955919fa75f0"),
];

#[test]
fn every_built_in_scene_ends_as_pinned() {
    assert!(Scene::names().zip(PINNED).all(|(name, pinned)| pinned.0.starts_with(name)));
    assert_eq!(Scene::names().count(), PINNED.len());

    let outcome = |(name, sleep, _): (&'static str, Option<u64>, &str)| {
        let mut world = Scene::open(name, &Options::new().threads(2)).unwrap().world;
        while !world.is_asleep() && world.tick() < sleep.map_or(600, |_| 30_000) {
            world.step().unwrap();
        }
        (name, world.is_asleep().then_some(world.tick()), world.hash().unwrap().to_string())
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
