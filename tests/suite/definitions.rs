//! Material files.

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
        with(&(Materials::default().iter().len()..count).map(one).collect::<String>())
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
