//! Plays the explorer with keys alone.

use grainfall::{CellPos, CellRect, Edit, Options, Recording, Scene, World};

use crate::{
    app::App,
    base::input::{Input, Key},
    explorer::{Explorer, HEALTH},
};

type Corner = (i32, i32);

const FLOOR: i32 = 190;

impl App {
    fn hold(&mut self, letter: char, frames: u32) {
        self.handle(Input::Key(Key::Letter(letter), true));
        self.frames(frames);
        self.handle(Input::Key(Key::Letter(letter), false));
    }

    fn point_at(&mut self, cell: (i32, i32)) {
        let (x, y) = self.view.camera().pixel_of(cell.into());
        self.handle(Input::Pointer(x as i32, y as i32));
    }

    fn drop_at(&mut self, cell: (i32, i32)) {
        self.point_at(cell);
        [true, false].into_iter().for_each(|down| self.handle(Input::Key(Key::Enter, down)));
        self.frames(40);
    }

    fn explorer(&self) -> &Explorer {
        self.journey.explorer.as_ref().unwrap()
    }

    /// It jumps when it is held up, and never flies.
    #[track_caller]
    fn walk_until(&mut self, letter: char, is_there: impl Fn(CellPos) -> bool) {
        self.handle(Input::Key(Key::Letter(letter), true));
        for _ in 0..300 {
            let before = self.here();
            self.frames(6);
            if is_there(self.here()) {
                return self.handle(Input::Key(Key::Letter(letter), false));
            }
            (self.here().x == before.x).then(|| self.hold('w', 2));
        }
        panic!("stuck at {:?}", self.here());
    }
}

/// A box with a steel floor and these rectangles, and the explorer at x = 100.
fn yard(parts: &[(Corner, Corner, &str)]) -> App {
    let mut world = World::boxed(400, 200, &Options::new().threads(1)).unwrap();
    for &(from, to, name) in [((0, FLOOR), (399, 199), "steel")].iter().chain(parts) {
        let edit = Edit::rect(CellRect::between(from, to), world.materials().id(name).unwrap());
        world.apply(&if name == "wood" { edit.loose() } else { edit }).unwrap();
    }
    let mut app = App::new(world, (1280, 720), Some(3));
    app.drop_at((100, 120));
    app
}

#[test]
fn it_walks_from_the_start_into_a_cave_and_out_again() {
    for seed in 0..3 {
        let mut app =
            App::new(Scene::open("wilds", &Options::new().seed(seed)).unwrap().world, (1280, 720), None);
        app.drop_at((-20, 0));
        app.walk_until('d', |at| at.x > 470);
        app.frames(60);
        assert!(
            app.here().y > 100 && app.journey.region.ends_with("caves"),
            "{:?} {}",
            app.here(),
            app.journey.region
        );
        app.walk_until('a', |at| at.y > 220);
        app.walk_until('d', |at| at.x > 490);
        // The way out is the upper branch of a fork.
        app.handle(Input::Key(Key::Letter('w'), true));
        app.walk_until('a', |at| at.x < 400);
        app.handle(Input::Key(Key::Letter('w'), false));
        app.walk_until('a', |at| at.x < -15);
        app.frames(60);
        assert!(app.here().y < 30 && app.journey.region == "Meadows" && app.explorer().health == HEALTH);
        assert!(app.view.centre().x.abs_diff(app.here().x) <= 2, "the view follows");
    }
}

#[test]
fn it_jumps_flies_until_its_fuel_runs_out_and_lands() {
    let mut app = yard(&[]);
    let (ground, top) = (app.here().y, |app: &mut App, frames| {
        (0..frames).map(|_| (app.frames(1), app.here().y).1).min().unwrap()
    });
    app.hold('w', 2);
    assert!((12..30).contains(&(ground - top(&mut app, 60))));
    app.handle(Input::Key(Key::Letter('w'), true));
    assert!(top(&mut app, 220) < 20 && app.explorer().fuel == 0);
    app.handle(Input::Key(Key::Letter('w'), false));
    app.frames(200);
    assert!(app.here().y == ground && app.explorer().fuel > 100);
}

#[test]
fn it_floats_dives_drowns_and_comes_back() {
    let mut app = yard(&[((0, 140), (399, FLOOR - 1), "water")]);
    app.frames(900);
    assert!((134..146).contains(&app.here().y) && app.explorer().health == HEALTH, "{:?}", app.explorer());
    app.handle(Input::Key(Key::Letter('s'), true));
    assert!((0..1_000).any(|_| (app.frames(1), app.explorer().gone > 0).1) && app.here().y > 170);
    app.handle(Input::Key(Key::Letter('s'), false));
    app.frames(100);
    assert!(app.explorer().health == HEALTH && app.here().y < 150);
}

#[test]
fn fire_and_acid_hurt_it() {
    for name in ["fire", "acid"] {
        let mut app = yard(&[]);
        app.world
            .apply(&Edit::circle(app.here(), 14, app.world.materials().id(name).unwrap()).open_only())
            .unwrap();
        app.frames(10);
        assert!(app.explorer().health < HEALTH - 40, "{name}");
    }
}

#[test]
fn it_digs_sprays_and_throws_bombs() {
    let mut app = yard(&[((120, 100), (160, FLOOR - 1), "stone"), ((0, 100), (30, FLOOR - 1), "limestone")]);
    app.point_at((0, 170));
    app.hold('f', 30);
    let limestone = app.total("limestone");
    app.hold('g', 1);
    app.frames(110);
    assert!(app.total("sand") > 30.0 && app.total("limestone") < limestone - 30.0);
    app.point_at((260, app.here().y));
    app.handle(Input::Key(Key::Letter('e'), true));
    app.handle(Input::Char('e'));
    app.walk_until('d', |at| at.x > 170);
    assert_eq!(app.tools.tool, crate::app::tools::Tool::Brush);
}

#[test]
fn it_pushes_and_rides_bodies() {
    let mut app = yard(&[((120, 176), (133, FLOOR - 1), "wood")]);
    app.hold('d', 120);
    assert!(
        app.world.bodies().next().unwrap().centre.0 > 170.0,
        "{:?} {:?}",
        app.world.bodies().next(),
        app.here()
    );
    let mut app = yard(&[((80, 180), (130, FLOOR - 1), "wood")]);
    let raft = app.world.bodies().next().unwrap().id;
    [Edit::kinematic(raft, true), Edit::velocity(raft, (0.5, -0.3), 0.0)]
        .iter()
        .for_each(|it| app.world.apply(it).unwrap());
    app.frames(200);
    assert!(app.here().x > 180 && app.here().y < 125, "{:?}", app.here());
}

#[test]
fn floods_and_blasts_sweep_it_away() {
    let mut app = yard(&[]);
    app.world
        .apply(&Edit::rect(CellRect::new((0, 90), 70, 100), app.world.materials().id("water").unwrap()))
        .unwrap();
    app.frames(100);
    assert!(app.here().x > 140, "{:?}", app.here());
    let mut app = yard(&[]);
    app.world.apply(&Edit::blast((84, 186), 30)).unwrap();
    app.frames(40);
    assert!(app.here().x > 120, "{:?}", app.here());
}

#[test]
fn it_and_the_atlas_are_saved_with_the_world_and_it_replays() {
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::new());
    let (saved, recorded) = (folder.path().join("w.grainfall"), folder.path().join("play.toml"));
    let mut app = App::new(Scene::open("wilds", &options).unwrap().world, (1280, 720), None);
    app.files.recording = Some(Recording::create(&recorded, "wilds", &app.world).unwrap());
    app.drop_at((100, 0));
    app.point_at((200, 40));
    [('d', 50), ('w', 40), ('g', 1), ('e', 60), ('a', 30), ('f', 20), ('x', 60)]
        .into_iter()
        .for_each(|(key, frames)| app.hold(key, frames));
    app.journey.atlas_mut().mark("Camp", CellPos::new(5, 6)).unwrap();
    app.world.save_to(&saved).unwrap();
    app.close().unwrap();
    let (explorer, tick, hash) = (app.explorer().clone(), app.world.tick(), app.world.hash().unwrap());
    drop(app);
    let resumed = App::new(World::open(&saved, &options).unwrap(), (1280, 720), None);
    let atlas = resumed.journey.atlas();
    assert_eq!((resumed.explorer(), atlas.bookmarks["Camp"]), (&explorer, (5, 6)));
    assert!(atlas.has_seen(CellPos::new(1, 0)) && !atlas.has_seen(CellPos::new(9, 0)));
    let mut replay = App::new(Scene::open(&recorded, &options).unwrap().world, (1280, 720), None);
    replay.frames(tick as u32 - 1);
    assert!(replay.here().x.abs_diff(explorer.centre().x) <= 1);
    replay.frames(1);
    assert_eq!((replay.explorer(), replay.world.hash().unwrap()), (&explorer, hash));
}

#[test]
fn its_tunnel_slopes_as_it_aims() {
    for (aim, rises) in [(0, -2..=2), (16, -45..=-21)] {
        let mut app = yard(&[((0, 135), (399, FLOOR - 1), "stone"), ((110, 20), (399, 134), "stone")]);
        let start = app.here();
        ['e', 'd'].into_iter().for_each(|key| app.handle(Input::Key(Key::Letter(key), true)));
        for _ in 0..160 {
            app.point_at((app.here().x + 87, app.here().y + aim));
            app.frames(1);
        }
        assert!(app.here().x > 220 && rises.contains(&(start.y - app.here().y)), "{:?}", app.here());
    }
}

#[test]
fn it_is_put_where_it_can_breathe_however_deep_the_water() {
    let mut world = World::boxed(40, 900, &Options::new()).unwrap();
    world
        .apply(&Edit::rect(CellRect::new((0, 100), 40, 800), world.materials().id("water").unwrap()))
        .unwrap();
    assert!(Explorer::new(&world, CellPos::new(20, 850)).unwrap().rect().min().y < 100);
}
