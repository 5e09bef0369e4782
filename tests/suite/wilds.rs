//! The wilds: their terrain, places and weather.

use std::collections::BTreeSet;

use grainfall::{
    CellPos, CellRect, Climate, Edit, Generator, Kind, Materials, Options, Scene, Weather, Wilds, World,
};

use crate::rig::{cells_around, cells_of, steps};

fn wilds(seed: u64) -> World {
    Scene::open("wilds", &Options::new().seed(seed).threads(2)).unwrap().world
}

/// With its view on a small area.
fn wilds_at(seed: u64, at: (i32, i32)) -> World {
    let mut world = wilds(seed);
    world.apply(&Edit::view(CellRect::centred(at, 64, 64))).unwrap();
    world
}

fn total(world: &World, rect: CellRect, name: &str) -> f64 {
    world.totals(rect).unwrap().of(world.materials().id(name).unwrap()).cells()
}

fn change_climate(world: &mut World, change: impl Fn(&mut Climate)) {
    let mut climate = world.climate();
    change(&mut climate);
    world.apply(&Edit::climate(climate)).unwrap();
}

/// Of the names of materials, cell by cell.
fn digest(world: &World, rect: CellRect) -> u64 {
    let names: String =
        rect.cells().map(|pos| world.materials()[world.get(pos).unwrap().material].name()).collect();
    xxhash_rust::xxh3::xxh3_64(names.as_bytes())
}

/// Stored worlds rely on these. To change the terrain, add a version.
#[test]
fn its_chunks_are_pinned() {
    let places = [
        (0, (0, -64)),
        (0, (192, 0)),
        (1, (-8_832, 4_992)),
        (1, (6_976, 50_560)),
        (2, (999_999_936, 999_999_936)),
        (2, (-1_000_000_000, 0)),
    ];
    let found = places.map(|(seed, at)| digest(&wilds(seed), CellRect::new(at, 192, 192)));
    assert_eq!(
        found,
        [
            6334438541985714848,
            16487061716548651944,
            3190678190683997801,
            6556291395775331351,
            8166625636490864242,
            3004136556686879294
        ]
    );
}

#[test]
fn it_is_at_rest_but_for_its_creatures() {
    for seed in 0..3 {
        let mut world = wilds(seed);
        change_climate(&mut world, |it| it.storms = false);
        let surface = (0..9).map(|zone| (2_500 * zone + 700 * seed as i32, 0));
        for at in surface.chain([(500, 1_300), (-7_000, 4_000), (30_000, 50_000)]) {
            world.apply(&Edit::margins(128, 0)).unwrap();
            world.apply(&Edit::view(CellRect::centred(at, 1_280, 720))).unwrap();
            let (area, mut before) = (world.view(), Vec::new());
            world.visit(area, |pos, cell| before.push((pos, cell))).unwrap();
            steps(&mut world, 9);
            let is_alive = |cell: &grainfall::Cell| world.materials()[cell.material].is_creature();
            for ((pos, old), new) in
                before.into_iter().zip(cells_of(&world, area)).filter(|it| it.0.1 != it.1)
            {
                let around = || CellRect::centred(pos, 21, 21).cells().filter_map(|near| world.get(near));
                assert!(
                    around().any(|it| is_alive(&it)),
                    "seed {seed}: {old:?} became {new:?} at {}",
                    cells_around(&world, pos)
                );
            }
            assert_eq!(world.bodies().count(), 0);
            let awake: Vec<_> = world.dirty_rects().map(|it| it.1).collect();
            assert!(
                awake.len() <= 12,
                "seed {seed}: {} awake, as at {}",
                awake.len(),
                cells_around(&world, awake[awake.len() / 2].centre())
            );
        }
    }
}

#[test]
fn the_first_screen_has_a_lake_trees_a_building_and_a_cave_mouth() {
    for seed in 0..8 {
        let (world, screen) = (wilds_at(seed, (0, 0)), CellRect::between((-180, -180), (319, 179)));
        for (name, least) in [("water", 1_500.0), ("leaves", 600.0), ("glass", 9.0), ("lantern", 9.0)] {
            assert!(total(&world, screen, name) >= least, "seed {seed}: {name}");
        }
        let is_open = |x, y| world.get((x, y)).unwrap().kind == Kind::Air;
        assert!(is_open(190, 10) && is_open(260, 30) && !is_open(260, -30), "seed {seed}");
    }
}

#[test]
fn there_are_many_regions_at_any_depth_and_every_biome_nearby() {
    let world = wilds_at(3, (0, 0));
    let name = |x, y| world.region((x, y)).unwrap().name;
    for depth in [3_000, 50_000, 900_000_000] {
        let kinds: BTreeSet<_> =
            (0..200).map(|step| name(step * 700, depth).split_once(' ').unwrap().1.to_owned()).collect();
        assert!(kinds.len() >= 12, "{kinds:?}");
    }
    assert_eq!((0..60).map(|step| name(step * 800, -900)).collect::<BTreeSet<_>>().len(), 13);
    assert!(World::endless(&Options::new()).unwrap().region((0, 0)).is_none());
}

#[test]
fn a_lever_in_a_laboratory_starts_its_machines() {
    let (mut world, mut started) = (wilds_at(1, (0, 0)), 0);
    let (lever, mut levers) = (world.materials().id("lever").unwrap(), Vec::<CellPos>::new());
    let mut note = |pos: CellPos, cell: grainfall::Cell| {
        levers.extend(
            (cell.material == lever
                && levers.iter().all(|it| it.x.abs_diff(pos.x).max(it.y.abs_diff(pos.y)) > 8))
            .then_some(pos),
        );
    };
    world.visit(CellRect::new((7_000, 2_900), 4_000, 1_200), &mut note).unwrap();
    for &at in &levers {
        world.apply(&Edit::view(CellRect::new(at, 1, 1))).unwrap();
        let powered = |world: &World| {
            cells_of(world, CellRect::centred(at, 120, 120)).iter().filter(|it| it.powered).count()
        };
        world.apply(&Edit::press(at)).unwrap();
        steps(&mut world, 60);
        started += usize::from(powered(&world) > 8);
        world.apply(&Edit::press(at)).unwrap();
    }
    assert!(started >= 2 && started == levers.len(), "{started} of {levers:?}");
}

const TOWERS: &str = "legend = { o = 'candy', '>' = 'fan, left' }\n[[place]]\nrow = ['tower, 2-3']\n[[piece]]\nset = 'tower'\nscale = 4\nrows = \'\'\'\n o\n>oo\n\'\'\'\n";

#[test]
fn pieces_of_ones_own_are_built_and_stay_with_the_world() {
    let materials =
        Materials::default().with_toml("c.toml", "[[material]]\nname = 'candy'\nparent = 'wax'").unwrap();
    let (folder, area) = (tempfile::tempdir().unwrap(), CellRect::new((1_000, -300), 12_000, 400));
    let typed = format!("\u{feff}{}", TOWERS.replace('\n', " \r\n").replace("tower,", " Tower ,"));
    let [mut world, other] = [TOWERS, &typed].map(|text| {
        let wilds = Wilds::new().with_toml("t.toml", text, &materials).unwrap();
        World::endless(&Options::new().materials(materials.clone()).generator(wilds)).unwrap()
    });
    let candy = total(&world, area, "candy");
    assert!(candy >= 96.0 && total(&other, area, "candy") == candy);
    world.save_to(folder.path().join("w.grainfall")).unwrap();
    drop(world);
    assert_eq!(
        total(&World::open(folder.path().join("w.grainfall"), &Options::new()).unwrap(), area, "candy"),
        candy
    );
    for (from, to, line, cause) in [
        ("candy", "cndy", 1, "did you mean"),
        ("left", "sideways", 1, "facing"),
        ("tower, 2-3", "towr", 3, "`tower`"),
        ("2-3", "3-2", 3, "2-5"),
        (">oo", ">oq", 7, "'q'"),
        ("scale = 4", "scale = 99", 6, "8"),
    ] {
        let error = Wilds::new()
            .with_toml("t.toml", &TOWERS.replace(from, to), &materials)
            .err()
            .unwrap()
            .to_string();
        assert!(error.starts_with(&format!("t.toml:{line}: ")) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_scene_is_on_earth_unless_it_says_otherwise() {
    let open = |text| {
        Scene::from_toml("s.toml", text, &Options::new().threads(1)).map(|it| it.world.weather(0).is_some())
    };
    assert_eq!(
        ["", "terrain = 'earth'", "terrain = ' Wilds'"].map(|text| open(text).unwrap()),
        [false, false, true]
    );
    assert!(
        open("terrain = 'wilds'\nsize = [9, 9]").is_err()
            && open("terrain = 'moon'").is_err()
            && open("pieces = 'a.toml'").is_err()
    );
}

#[test]
fn custom_materials_leave_room_for_it_as_far_as_they_can() {
    for (count, has_all) in [(90, true), (171, false)] {
        let text: String = (0..count)
            .map(|index| format!("[[material]]\nname = 'own {index}'\nparent = 'sand'\n"))
            .collect();
        let options =
            Options::new().materials(Materials::default().with_toml("many.toml", &text).unwrap()).seed(0);
        let (world, area) =
            (Scene::open("wilds", &options).unwrap().world, CellRect::new((-100, -100), 500, 400));
        assert_eq!(digest(&world, area) == digest(&wilds(0), area), has_all);
        assert!(total(&world, area, "stone") > 10_000.0);
    }
}

fn weather(tick: u64, x: i32) -> Weather {
    Wilds::new().weather(0, tick, x).unwrap()
}

/// The middle of a stretch of dry land that has a storm from the start.
fn stormy() -> (i32, i32) {
    let is_fit = |&x: &i32| {
        (-2..=2).all(|step| {
            weather(0, x + 200 * step).thunder > 0.95 && Wilds::new().horizon(0, x + 20 * step) < 20
        })
    };
    let x = (5_000..).step_by(100).find(is_fit).unwrap();
    (x, Wilds::new().horizon(0, x))
}

#[test]
fn there_are_nights_and_every_kind_of_weather_and_each_can_be_turned_off() {
    let all: Vec<_> = (0..2_000).map(|step| weather(step * 997, step as i32 * 331)).collect();
    let kinds: [fn(&Weather) -> bool; 5] = [
        |it| it.daylight < 0.1,
        |it| it.rain > 0.5,
        |it| it.snow > 0.5,
        |it| it.wind.abs() > 1.0,
        |it| it.thunder > 0.5,
    ];
    for kind in kinds {
        assert!((10..800).contains(&all.iter().filter(|it| kind(it)).count()));
    }
    let (x, mut world) = (stormy().0, wilds_at(0, (0, 0)));
    assert_eq!(
        (world.weather(x), world.weather(0).map(|it| (it.daylight, it.rain))),
        (Some(weather(0, x)), Some((1.0, 0.0)))
    );
    change_climate(&mut world, |it| [it.nights, it.rain, it.snow, it.wind, it.storms] = [false; 5]);
    assert_eq!(world.weather(x), Some(Weather::default()));
}

#[test]
fn a_storm_adds_no_water_wakes_little_and_resumes() {
    let (at, folder) = (stormy(), tempfile::tempdir().unwrap());
    let (mut world, area, mut awake) = (wilds_at(0, at), CellRect::centred(at, 500, 500), 0);
    let water = total(&world, area, "water") + total(&world, area, "fish");
    world.apply(&Edit::circle((at.0, at.1 - 60), 8, world.materials().id("smoke").unwrap())).unwrap();
    change_climate(&mut world, |it| it.nights = false);
    steps(&mut world, 50);
    world.save_copy(folder.path().join("w.grainfall")).unwrap();
    let mut resumed = World::open(folder.path().join("w.grainfall"), &Options::new().threads(1)).unwrap();
    for tick in 0..2_000 {
        [&mut world, &mut resumed].into_iter().for_each(|it| steps(it, 1));
        awake += if tick >= 1_000 { world.stats().awake_chunks } else { 0 };
    }
    assert!(
        awake < 3_000 && (total(&world, area, "water") + total(&world, area, "fish") - water).abs() < 5.0,
        "{awake}"
    );
    assert_eq!(resumed.hash().unwrap(), world.hash().unwrap());
}

#[test]
fn rain_puts_out_a_fire_unless_it_is_off_or_there_is_a_roof() {
    let (x, ground) = stormy();
    let left = |rains: bool, has_roof: bool| {
        let (mut world, y) = (wilds_at(0, (x, ground - 200)), ground - 220);
        change_climate(&mut world, |it| (it.rain, it.wind) = (rains, false));
        let parts = [(y + 2, "steel"), (y, "wood"), (y - 40, if has_roof { "steel" } else { "air" })];
        for (top, name) in parts {
            world
                .apply(&Edit::rect(CellRect::new((x - 50, top), 100, 2), world.materials().id(name).unwrap()))
                .unwrap();
        }
        world.apply(&Edit::heat((x, y), 3, 700.0)).unwrap();
        steps(&mut world, 1_500);
        total(&world, CellRect::new((x - 50, y), 100, 2), "wood")
    };
    let [wet, dry, sheltered] = [left(true, false), left(false, false), left(true, true)];
    assert!(wet > 150.0 && dry < 100.0 && sheltered < 100.0, "{wet}, {dry}, {sheltered}");
}

#[test]
fn the_manuals_example_of_a_place_loads() {
    let text =
        include_str!("../../docs/places.md").split("```").nth(1).unwrap().strip_prefix("toml").unwrap();
    let wilds = Wilds::new().with_toml("places.toml", text, &Materials::default()).unwrap();
    assert!(wilds.materials().len() > Wilds::new().materials().len());
}

/// Takes away or lights each cell of one material around a place, and runs for a while.
fn act(at: (i32, i32), material: &str, edit: impl Fn(CellPos) -> Edit, ticks: u64) -> (World, CellRect) {
    let (mut world, area) = (wilds(0), CellRect::centred(at, 400, 200));
    world.apply(&Edit::view(area)).unwrap();
    let id = world.materials().id(material).unwrap();
    let cells: Vec<_> = area.cells().filter(|&pos| world.get(pos).unwrap().material == id).collect();
    assert!(!cells.is_empty(), "no {material}");
    cells.into_iter().for_each(|pos| world.apply(&edit(pos)).unwrap());
    steps(&mut world, ticks);
    (world, area)
}

fn amount(world: &World, area: CellRect, material: &str) -> f64 {
    world.totals(area).unwrap().of(world.materials().id(material).unwrap()).cells()
}

#[test]
fn small_acts_have_large_results() {
    let erase = |pos| Edit::circle(pos, 0, grainfall::MaterialId::AIR);
    let (world, bridge) = act((10_120, 0), "fuse", |pos| Edit::heat(pos, 0, 600.0), 200);
    assert!(amount(&wilds(0), bridge, "tnt") > 0.0 && amount(&world, bridge, "tnt") == 0.0);
    let (world, _) = act((-23_080, 10), "wood", erase, 30);
    assert!(world.bodies().any(|body| body.mass > 100.0), "the dam hangs in the air");
    let (world, _) = act((-1_005, -140), "skystone", erase, 100);
    let sky = CellRect::new((-1_100, -260), 200, 110);
    assert!(amount(&wilds(0), sky, "stalk") > 0.0 && amount(&world, sky, "stalk") == 0.0);
}

#[test]
fn there_is_no_region_or_weather_past_the_end_of_the_world() {
    let world = wilds(0);
    assert!(
        [i32::MIN, i32::MAX]
            .iter()
            .all(|&far| world.region((far, far)).is_none() && world.weather(far).is_none())
    );
}
