//! Edits that answer, and that can be sent.

use grainfall::{
    CellRect, Edit, Facing, Image, Kind, MaterialId, Materials, Options, Recording, Rgb, Scene, Stamp, World,
};

use super::{boxed, id, paint, total};
use crate::rig::{settle, steps};

#[test]
fn digging_takes_what_is_soft_enough_and_says_what_that_was() {
    let mut world = boxed(60, 10);
    for (x, name) in (0..).step_by(10).zip(["sand", "wood", "granite", "steel", "water"]) {
        paint(&mut world, (x, 0), (x + 9, 9), name);
    }
    let wood = world.materials()[id("wood")].hardness();
    assert!(wood < world.materials()[id("granite")].hardness());
    let mut dig = |hardness| {
        let outcome =
            world.apply_counted(&Edit::rect(world.bounds(), MaterialId::AIR).digging(hardness)).unwrap();
        assert_eq!(outcome.added.iter().count(), 0);
        outcome.removed.iter().map(|(id, amount)| (id, amount.cells())).collect::<Vec<_>>()
    };
    assert_eq!(dig(wood), [(id("sand"), 100.0), (id("wood"), 100.0)]);
    assert_eq!(dig(1.0), [(id("granite"), 100.0)]);
}

#[test]
fn an_outcome_is_the_change_in_the_totals_wherever_the_edit_is() {
    let mut world = World::endless(&Options::new().threads(1)).unwrap();
    for x in [0, 30_000] {
        let area = CellRect::centred((x, 500), 500, 500);
        for edit in [
            Edit::blast((x, 500), 40),
            Edit::circle((x + 60, 500), 20, id("oil")),
            Edit::launch((x, 500), id("gold"), (1.0, 0.0)),
            Edit::clear(CellRect::centred((x, 500), 99, 99)),
        ] {
            let before = world.totals(area).unwrap();
            let (outcome, after) = (world.apply_counted(&edit).unwrap(), world.totals(area).unwrap());
            assert!(before != after, "{edit:?}");
            for id in world.materials().iter().map(|it| it.id()) {
                assert_eq!(
                    before.of(id).fill() + outcome.added.of(id).fill(),
                    after.of(id).fill() + outcome.removed.of(id).fill(),
                    "{edit:?}"
                );
            }
        }
    }
}

#[test]
fn a_cell_can_be_filled_heated_and_launched_and_totals_have_any_shape() {
    let mut world = boxed(200, 50);
    world.apply(&Edit::circle((5, 49), 0, id("water")).amount(51).temperature(60.0)).unwrap();
    let state = |world: &World| world.get((5, 49)).map(|cell| (cell.amount.fill(), cell.temperature));
    assert_eq!(state(&world), Some((51, 60.0)));
    world.apply(&Edit::adjust((5, 49)).amount(200)).unwrap();
    assert_eq!(state(&world), Some((200, 60.0)));
    world.apply(&Edit::adjust((5, 49)).amount(0)).unwrap();
    assert_eq!(world.get((5, 49)).unwrap().kind, Kind::Air);

    world.apply(&Edit::launch((5, 40), id("sand"), (3.0, -2.0))).unwrap();
    let bounds = world.bounds();
    settle(&mut world, bounds, 500);
    let beyond = |x| world.totals_where(bounds, |pos| pos.x > x).unwrap().of(id("sand")).cells();
    assert_eq!((beyond(40), beyond(198)), (1.0, 0.0));
}

#[test]
fn a_stamp_from_memory_equals_one_from_a_file() {
    let (materials, folder) = (Materials::default(), tempfile::tempdir().unwrap());
    let stamp =
        Stamp::from_fn(9, 4, &materials, |x, y| id(["air", "water", "steel"][(x + y) as usize % 3])).unwrap();
    let path = folder.path().join("s.png");
    stamp.write_png(&path, &materials).unwrap();
    let bytes = std::fs::read(&path).unwrap();
    assert_eq!(Stamp::from_png(&bytes, &materials, &[]).unwrap(), (stamp, None));
    assert_eq!(
        Image::from_png(&bytes).map(|it| [it.get(0, 0), it.get(2, 0)]).unwrap(),
        [None, Some(Rgb(128, 128, 128))]
    );
    assert!(
        Image::from_png(&bytes[..40]).is_err()
            && Image::new(2, 2, &[0; 15]).is_err()
            && Image::new(0, 0, &[]).is_err()
    );
}

fn one_of_each() -> Vec<Edit> {
    let (rect, image) =
        (CellRect::new((60, 100), 12, 20), Image::new(2, 1, &[9, 8, 7, 255, 0, 0, 0, 0]).unwrap());
    let stamp = Stamp::from_fn(9, 9, &Materials::default(), |_, _| id("wood")).unwrap().coloured(&image);
    vec![
        Edit::set((3, 3), id("sand")),
        Edit::mark(),
        Edit::swap((10, 120), (100, 5)),
        Edit::push_aside(rect.offset(-40, 0)),
        Edit::launch((90, 9), id("sand"), (0.3, -1.7)).colour(Rgb(1, 2, 3)),
        Edit::paste((100, 20), &stamp).loose(),
        Edit::recolour((100, 21), &image),
        Edit::rect(rect, id("stone")).hollow(2).chance(0.3).temperature(333.3).amount(77),
        Edit::circle((62, 101), 4, id("air")).digging(0.37).square(),
        Edit::line((80, 60), (90, 70), 1, id("fan")).facing(Facing::Up).open_only(),
        Edit::adjust((10, 125)).temperature(-4.5),
        Edit::wake_all(),
        Edit::regions(&[rect, rect.offset(900, -7)]),
        Edit::margins(10, 0),
        Edit::look((5, 5)),
        Edit::blast((30, 90), 9).strength(0.7).temperature(55.5),
        Edit::heat((9, 120), 4, 33.3),
        Edit::wind((99, 9), 9, (1.1, 0.0)),
        Edit::note(" a \"note\"\n"),
        Edit::undo(),
        Edit::redo(),
        Edit::materials(
            &Materials::default().with_toml("m", "material = [{ name = 'grit', parent = 'sand' }]").unwrap(),
        ),
    ]
}

#[test]
fn every_edit_can_be_sent_and_recorded() {
    let (edits, folder) = (one_of_each(), tempfile::tempdir().unwrap());
    let sent: Vec<Edit> = serde_json::from_str(&serde_json::to_string(&edits).unwrap()).unwrap();
    assert_eq!(sent, edits);
    assert!(edits.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(
        serde_json::from_str::<Edit>(r#""tool = 'blast'""#)
            .unwrap_err()
            .to_string()
            .contains("`at` is missing")
    );
    let rect: CellRect =
        serde_json::from_str(r#"{"min": {"x": 5, "y": 0}, "max": {"x": 1, "y": 2}}"#).unwrap();
    assert_eq!(
        (rect, serde_json::from_str(&serde_json::to_string(&rect).unwrap()).unwrap()),
        (CellRect::new((1, 0), 5, 3), rect)
    );

    let (path, options) = (folder.path().join("r.toml"), Options::new().threads(1));
    let mut world = Scene::open("dam-128", &options).unwrap().world;
    let mut recording = Recording::create(&path, "dam-128", &world).unwrap();
    for edit in &edits {
        world.apply(edit).unwrap();
        recording.add(&world, edit);
        world.step().unwrap();
    }
    recording.flush(&world).unwrap();
    let mut replay = Scene::open(&path, &options).unwrap().world;
    let mut resumed = World::from_bytes(&replay.to_bytes().unwrap(), &options).unwrap();
    for other in [&mut replay, &mut resumed] {
        steps(other, edits.len() as u64);
        assert_eq!(other.hash().unwrap(), world.hash().unwrap());
    }
}

#[test]
fn room_under_water_is_made_once_and_goes_with_the_box() {
    let mut world = boxed(200, 100);
    paint(&mut world, (0, 50), (199, 99), "water");
    let (mut body, mut moved) = (CellRect::new((40, 80), 6, 12), Vec::new());
    for tick in 0..400 {
        body = body.offset(i32::from(tick >= 300), 0);
        moved.push(world.push_aside(body).unwrap());
        world.step().unwrap();
        assert!(body.cells().all(|pos| world.get(pos).unwrap().kind == Kind::Air), "tick {tick}");
        assert!(tick < 100 || world.stats().particles == 0, "tick {tick}");
    }
    assert_eq!((moved[0], moved[1..300].iter().sum::<usize>()), (72, 0));
    let bounds = world.bounds();
    settle(&mut world, bounds, 4_000);
    assert!(
        total(&world, "water") == 10_000.0
            && body.cells().all(|pos| world.get(pos).unwrap().kind == Kind::Liquid)
    );
}

#[test]
fn a_box_leaves_the_sand_that_has_fallen_on_it_but_walks_into_no_other() {
    let mut world = boxed(200, 60);
    paint(&mut world, (35, 0), (55, 24), "sand");
    paint(&mut world, (140, 20), (199, 59), "sand");
    steps(&mut world, 600);
    let body = CellRect::new((43, 50), 5, 10);
    assert!(body.cells().all(|pos| world.get(pos).unwrap().kind == Kind::Powder));
    let out = world.move_box(world.move_box(body, 40, 0, 2).unwrap().rect, 0, 20, 0).unwrap().rect;
    let on = world.move_box(out, 100, 0, 0).unwrap();
    assert!(
        out.min().x == 83
            && on.blocked_x
            && on.rect.cells().all(|pos| world.get(pos).unwrap().kind == Kind::Air)
    );
    assert!(
        world.move_box(body, 0, -40, 0).unwrap().rect.min().y == 10
            && world.move_box(body.offset(0, -5), 0, 5, 0).unwrap().blocked_y
    );
}

/// Walks a character for some ticks. It jumps when it is held up.
fn walk(world: &mut World, mut body: CellRect, dx: i32, ticks: u32) -> CellRect {
    for _ in 0..ticks {
        let moved = world.move_box(body, dx, 2, 3).unwrap();
        body = if moved.blocked_x { world.move_box(body, 0, -3, 0).unwrap().rect } else { moved.rect };
        world.push_aside(body).unwrap();
        world.step().unwrap();
    }
    body
}

#[test]
fn a_crate_rests_on_a_character_until_it_leaves_and_a_lift_carries_it() {
    let mut world = boxed(200, 120);
    world.apply(&Edit::rect(CellRect::new((17, 94), 12, 10), id("wood")).loose()).unwrap();
    let body = walk(&mut world, CellRect::new((20, 108), 6, 12), 0, 200);
    let bottom = |world: &World| world.bodies().next().unwrap().centre.1 + 5.0;
    assert!(body.min().y == 108 && (bottom(&world) - 107.5).abs() < 1.0, "{}", bottom(&world));
    assert!(walk(&mut world, body, 1, 100).min().x == 120 && bottom(&world) > 118.0);

    let mut world = boxed(200, 120);
    world.apply(&Edit::rect(CellRect::new((10, 110), 40, 4), id("wood")).loose()).unwrap();
    let lift = world.body_at((20, 111)).unwrap();
    [Edit::kinematic(lift, true), Edit::velocity(lift, (0.0, -0.3), 0.0)]
        .iter()
        .for_each(|edit| world.apply(edit).unwrap());
    assert!((48..=52).contains(&walk(&mut world, CellRect::new((20, 98), 6, 12), 0, 200).max().y));
    assert!(
        world.apply(&Edit::pose(lift, (f64::NAN, 0.0), 0.0)).is_err()
            && world.apply(&Edit::set((1, 1), id("sand")).temperature(f32::NAN)).is_err()
    );
}

#[test]
fn a_character_walks_out_of_sand_that_heaps_on_it() {
    let mut world = boxed(200, 120);
    world.apply(&Edit::rect(CellRect::new((0, 0), 60, 60), id("sand")).chance(0.5)).unwrap();
    let (sand, body) = (total(&world, "sand"), walk(&mut world, CellRect::new((20, 108), 6, 12), 0, 150));
    assert_eq!(world.get(body.min().offset(2, -2)).unwrap().kind, Kind::Powder);
    assert!(walk(&mut world, body, 1, 300).min().x > 150 && total(&world, "sand") == sand);
}
