//! Drives the sandbox with no window.

use std::{path::Path, time::Duration};

use grainfall::{CellPos, Options, Recording, Scene, World, WorldHash};

use super::App;
use crate::{
    base::input::{Button, Input, Key},
    files::{claims::Claims, home::Home, spare::Spare},
};

/// A paused 400×400 box that just fills the window, so that pixels are cells.
fn boxed() -> App {
    let mut app = App::new(World::boxed(400, 400, &Options::new()).unwrap(), (400, 400), Some(1));
    app.paused = true;

    app
}

pub fn endless() -> App {
    App::new(World::endless(&Options::new()).unwrap(), (1280, 720), None)
}

impl App {
    fn type_in(&mut self, text: &str) {
        text.chars().for_each(|typed| self.handle(Input::Char(typed)));
    }

    fn tap(&mut self, key: Key) {
        [true, false].into_iter().for_each(|down| self.handle(Input::Key(key, down)));
    }

    fn ctrl(&mut self, letter: char) {
        self.handle(Input::Key(Key::Ctrl, true));
        self.handle(Input::Command(letter));
        self.handle(Input::Key(Key::Ctrl, false));
    }

    fn stroke(&mut self, button: Button, points: &[(i32, i32)]) {
        self.handle(Input::Pointer(points[0].0, points[0].1));
        self.handle(Input::Button(button, true));
        points.iter().for_each(|&(x, y)| self.handle(Input::Pointer(x, y)));
        self.handle(Input::Button(button, false));
    }

    pub fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.advance(Duration::from_secs(1) / 60, None));
    }

    pub fn total(&self, name: &str) -> f64 {
        self.world.totals(self.world.view()).unwrap().of(self.world.materials().id(name).unwrap()).cells()
    }

    fn name_at(&self, x: i32, y: i32) -> &str {
        self.world.materials()[self.world.get((x, y)).unwrap().material].name()
    }
}

#[test]
fn a_click_paints_while_paused_loose_matter_aerated_and_solids_solid() {
    let mut app = boxed();
    app.stroke(Button::Left, &[(100, 100)]);
    app.type_in("3");
    app.stroke(Button::Left, &[(200, 100)]);
    assert!(app.total("steel") > 190.0 && (0.15..0.5).contains(&(app.total("sand") / app.total("steel"))));
    app.stroke(Button::Right, &[(200, 100)]);
    assert_eq!(app.total("steel"), 0.0);
}

#[test]
fn a_fast_drag_leaves_no_gaps_and_is_one_step_of_undo() {
    let mut app = boxed();
    app.type_in("3");
    app.stroke(Button::Left, &[(10, 50), (200, 50), (390, 50)]);
    assert!((10..=390).all(|x| app.name_at(x, 50) == "steel"));
    let painted = app.total("steel");
    app.tap(Key::Delete);
    for (letter, total) in [('z', painted), ('z', 0.0), ('y', painted), ('y', 0.0)] {
        app.ctrl(letter);
        assert_eq!(app.total("steel"), total);
    }
}

#[test]
fn shapes_fill_replace_and_pick() {
    let mut app = boxed();
    app.type_in("3r");
    app.stroke(Button::Left, &[(100, 100), (199, 149)]);
    app.stroke(Button::Right, &[(110, 110), (119, 119)]);
    app.type_in("2f");
    app.stroke(Button::Left, &[(115, 115)]);
    assert_eq!((app.total("steel"), app.total("water")), (4900.0, 100.0));
    app.type_in("5lo");
    app.stroke(Button::Left, &[(150, 140), (300, 140)]);
    assert_eq!([190, 210].map(|x| app.name_at(x, 140)), ["wood", "air"]);
    app.type_in("i");
    app.stroke(Button::Left, &[(115, 115)]);
    assert_eq!(app.world.materials()[app.tools.material].name(), "water");
}

#[test]
fn wind_blows_from_the_start_of_a_drag_while_it_is_held_and_is_one_step_of_undo() {
    let mut app = boxed();
    app.type_in("e");
    app.stroke(Button::Left, &[(200, 200)]);
    assert!(app.world.is_asleep() && app.message.is_some());
    app.paused = false;
    app.handle(Input::Button(Button::Left, true));
    app.handle(Input::Pointer(80, 200));
    app.frames(60);
    let (across, down) = app.world.wind((190, 200));
    assert!((-4.5..-3.0).contains(&across) && down.abs() < 0.5, "{across} {down}");
    app.handle(Input::Button(Button::Left, false));
    app.ctrl('z');
    assert_eq!((app.world.wind((190, 200)), app.world.stats().air_chunks), ((0.0, 0.0), 0));
}

#[test]
fn heat_cool_hand_and_blast_act_under_the_pointer() {
    let mut app = boxed();
    app.type_in("1r");
    app.stroke(Button::Left, &[(0, 300), (399, 399)]);
    for (key, x, expected) in [("h", 50, 45.0), ("c", 100, -5.0)] {
        app.type_in(key);
        app.stroke(Button::Left, &[(x, 350)]);
        assert_eq!(app.world.get((x, 350)).unwrap().temperature, expected);
    }
    app.type_in("g");
    app.stroke(Button::Left, &[(200, 310), (203, 302)]);
    let flung = app.world.particles().count();
    app.type_in("x");
    app.stroke(Button::Left, &[(320, 300)]);
    assert!(flung > 50 && app.world.particles().count() > flung + 300);
    assert_eq!(app.total("sand"), 40_000.0);
}

#[test]
fn a_selection_is_cut_turned_pasted_and_saved_as_a_stamp() {
    let (mut app, folder) = (boxed(), tempfile::tempdir().unwrap());
    app.files.home = Home::new(folder.path());
    app.type_in("5r");
    app.stroke(Button::Left, &[(10, 10), (50, 12)]);
    app.type_in("m");
    app.stroke(Button::Left, &[(10, 10), (50, 12)]);
    app.ctrl('e');
    app.ctrl('x');
    assert_eq!(app.total("wood"), 0.0);
    app.ctrl('v');
    app.type_in("t");
    app.stroke(Button::Left, &[(200, 200)]);
    assert_eq!([(200, 218), (218, 200)].map(|(x, y)| app.name_at(x, y)), ["wood", "air"]);
    app.find_stamp("stamp-1");
    app.stroke(Button::Left, &[(300, 300)]);
    assert_eq!((app.name_at(318, 300), app.total("wood")), ("wood", 246.0));
}

#[test]
fn loose_matter_spares_a_cup_unless_it_paints_over_all() {
    let mut app = boxed();
    app.type_in("3r,");
    app.stroke(Button::Left, &[(100, 100), (199, 199)]);
    let wall = f64::from(100 * 100 - 84 * 84);
    app.type_in(",2");
    app.stroke(Button::Left, &[(100, 100), (199, 199)]);
    assert_eq!((app.total("steel"), app.total("water")), (wall, 10_000.0 - wall));
    app.tap(Key::Function(9));
    app.stroke(Button::Left, &[(100, 100), (199, 199)]);
    assert_eq!(app.total("water"), 10_000.0);
}

#[test]
fn the_brush_can_be_square_and_an_ellipse_fits_its_drag() {
    let mut app = boxed();
    app.type_in("3;");
    app.stroke(Button::Left, &[(50, 50)]);
    app.type_in("50");
    app.stroke(Button::Left, &[(100, 100), (299, 199)]);
    assert_eq!(app.total("steel"), 17.0 * 17.0);
    assert!((app.total("wood") / 20_000.0 - std::f64::consts::FRAC_PI_4).abs() < 0.01);
    assert_eq!([(100, 150), (200, 199), (110, 110)].map(|(x, y)| app.name_at(x, y)), ["wood", "wood", "air"]);
}

#[test]
fn a_refused_fill_leaves_undo_and_redo_as_they_were() {
    let mut app = endless();
    app.stroke(Button::Left, &[(640, 100)]);
    app.ctrl('z');
    app.type_in("f");
    app.stroke(Button::Left, &[(640, 100)]);
    assert_eq!(app.world.history(), (0, 1));
    app.ctrl('y');
    assert!(app.total("sand") > 0.0 && app.name_at(0, -100) == "air");
}

#[test]
fn a_held_key_acts_once_and_cyrillic_keys_work() {
    let mut app = boxed();
    (0..4).for_each(|_| app.handle(Input::Key(Key::Function(3), true)));
    app.type_in("кю");
    assert_eq!((app.overlay, app.tools.tool, app.world.tick()), (true, super::Tool::Rect, 1));
}

#[test]
fn zoom_keeps_the_cell_under_the_pointer() {
    let mut app = endless();
    app.handle(Input::Pointer(900, 200));
    let cell = app.cell();
    app.type_in(&"+".repeat(20));
    assert_eq!((app.view.zoom.scale(), app.cell()), (50.0, cell));
    app.type_in(&"-".repeat(20));
    assert!(
        app.view.zoom.scale() == 0.125
            && app.cell().x.abs_diff(cell.x).max(app.cell().y.abs_diff(cell.y)) <= 8
    );
}

#[test]
fn the_view_scrolls_drags_jumps_and_stops_at_the_limit() {
    let mut app = endless();
    app.handle(Input::Key(Key::Right, true));
    app.frames(30);
    app.handle(Input::FocusLost);
    let scrolled = app.view.centre();
    app.frames(30);
    assert!(scrolled.x > 140 && app.view.centre() == scrolled);
    app.stroke(Button::Middle, &[(700, 400), (600, 300)]);
    assert_eq!(app.view.centre(), scrolled.offset(50, 50));
    app.type_in("\\");
    app.stroke(Button::Left, &[(600, 300), (700, 400)]);
    assert_eq!((app.view.centre(), app.world.history()), (scrolled, (0, 0)));
    app.jump_to("2000000000, -70");
    assert_eq!(app.view.centre(), CellPos::new(app.world.bounds().max().x, -70));
    app.tap(Key::Home);
    assert_eq!(app.world.view().centre(), CellPos::default());
}

#[test]
fn a_jump_in_mid_stroke_draws_no_line_and_a_release_outside_ends_it() {
    let mut app = endless();
    app.type_in("\"");
    app.jump_to("3000,-2000");
    app.handle(Input::Pointer(640, 360));
    app.handle(Input::Button(Button::Left, true));
    app.jump_to("3400,-2000");
    app.handle(Input::Pointer(650, 360));
    assert_eq!([3000, 3200, 3404].map(|x| app.name_at(x, -2000)), ["steel", "air", "steel"]);
    app.handle(Input::Pointer(5000, 360));
    app.handle(Input::Button(Button::Left, false));
    let painted = app.total("steel");
    app.handle(Input::Pointer(700, 600));
    assert_eq!(app.total("steel"), painted);
}

#[test]
fn sixty_ticks_pass_in_a_second_at_any_frame_rate() {
    for (keys, frames, ticks) in
        [("", 10, 60), ("", 144, 60), ("<", 60, 30), (">>", 60, 240), (" ", 60, 0), ("..", 60, 2)]
    {
        let mut app = boxed();
        app.type_in(&format!(" {keys}"));
        (0..frames).for_each(|_| app.advance(Duration::from_secs(1) / frames, None));
        assert_eq!(app.world.tick(), ticks, "{keys:?} at {frames}");
    }
}

#[test]
fn a_changed_material_file_is_reloaded_and_a_broken_one_is_shown() {
    let (mut app, folder) = (boxed(), tempfile::tempdir().unwrap());
    let path = folder.path().join("mine.toml");
    app.files.watch(std::slice::from_ref(&path));
    for (parent, error) in [("water", None), ("watr", Some("mine.toml:3"))] {
        std::fs::write(&path, format!("[[material]]\nname = 'slime'\nparent = '{parent}'")).unwrap();
        app.reload_materials();
        assert_eq!(app.files.material_error.as_ref().map(|shown| &shown[..11]), error);
        assert!(app.world.materials().id("slime").is_ok());
    }
}

#[test]
fn material_files_of_one_name_are_both_reloaded() {
    let (mut app, folder) = (boxed(), tempfile::tempdir().unwrap());
    let paths = ["a", "b"].map(|name| folder.path().join(name).join("m.toml"));
    app.files.watch(&paths);
    let write = |path: &Path, name: &str, density: f32| {
        std::fs::create_dir_all(path.with_file_name("")).unwrap();
        std::fs::write(path, format!("[[material]]\nname = '{name}'\ndensity = {density}")).unwrap();
    };
    write(&paths[1], "salt", 0.875);
    for density in [0.75, 0.625] {
        write(&paths[0], "sand", density);
        app.reload_materials();
        let materials = app.world.materials();
        assert_eq!(
            ["sand", "salt"].map(|name| materials[materials.id(name).unwrap()].density()),
            [density, 0.875]
        );
    }
}

#[cfg(unix)]
#[test]
fn a_world_that_turns_up_in_the_place_of_the_file_is_told_of() {
    let folder = tempfile::tempdir().unwrap();
    let [own, other] = ["w.grainfall", "other.grainfall"].map(|name| folder.path().join(name));
    let mut app = boxed();
    app.world.save_copy(&other).unwrap();
    app.world.save_to(&own).unwrap();
    std::fs::rename(other, &own).unwrap();
    assert!(app.files.autosave.start(&mut app.world));
    // The answer comes from the thread that writes the checkpoint, so only once that is over.
    app.world.hash().unwrap();
    let warning = app.files.autosave.tend(&mut app.world).unwrap();
    assert!(warning.ends_with("w.old.grainfall"), "{warning}");
}

#[test]
fn a_new_world_keeps_the_old_one() {
    let (mut app, folder) = (boxed(), tempfile::tempdir().unwrap());
    app.world.save_to(folder.path().join("world.grainfall")).unwrap();
    app.stroke(Button::Left, &[(100, 100)]);
    let hash = app.world.hash().unwrap();
    app.ctrl('n');
    assert!(app.world.is_endless());
    assert_eq!(
        World::open(folder.path().join("world-1.grainfall"), &Options::new()).unwrap().hash().unwrap(),
        hash
    );
}

/// A scene with no file, and its spare in `folder`, in which a dab of steel has been painted.
fn painted_scene(folder: &Path, claims: &Claims, x: i32) -> App {
    let mut app = boxed();
    app.files.home = Home::new(folder);
    app.files.spare = Some(Spare::new(folder.into(), claims));
    app.frames(1);
    assert_eq!(app.world.file(), None, "a scene that is only looked at needs no file");
    app.type_in("3");
    app.stroke(Button::Left, &[(x, 100)]);
    app.frames(1);
    app
}

fn saved_hash(path: &Path) -> WorldHash {
    World::open(path, &Options::new()).unwrap().hash().unwrap()
}

#[test]
fn two_unnamed_scenes_are_checkpointed_in_a_file_each() {
    let folder = tempfile::tempdir().unwrap();
    let apps = [100, 200].map(|x| painted_scene(folder.path(), &Claims::new(&[], &[]), x));
    // They are dropped and never closed, as in a crash.
    let hashes = apps.map(|app| app.world.hash().unwrap());
    let files = ["last-scene.grainfall", "last-scene-1.grainfall"];
    assert_eq!(files.map(|name| saved_hash(&folder.path().join(name))), hashes);
}

#[test]
fn the_spare_file_is_never_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let claims = Claims::new(&[], &[folder.path().join("last-scene.grainfall")]);
    let app = painted_scene(folder.path(), &claims, 100);
    assert_eq!(app.world.file().unwrap(), folder.path().join("last-scene-1.grainfall"));
}

#[test]
fn a_spare_file_that_cannot_be_written_is_shown() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let app = painted_scene(file.path(), &Claims::new(&[], &[]), 100);
    assert!(app.files.autosave.failure.unwrap().starts_with("not saved: cannot write in"));
}

#[test]
fn saving_or_leaving_an_unnamed_scene_gives_it_a_name() {
    for (letter, file) in [('s', "world-1.grainfall"), ('n', "world-2.grainfall")] {
        let folder = tempfile::tempdir().unwrap();
        let mut app = painted_scene(folder.path(), &Claims::new(&[], &[]), 100);
        app.stroke(Button::Left, &[(200, 100)]);
        let hash = app.world.hash().unwrap();
        app.ctrl(letter);
        app.ctrl('s');
        assert_eq!(app.world.file().unwrap(), folder.path().join(file));
        drop(app);
        assert_eq!(saved_hash(&folder.path().join("world-1.grainfall")), hash);
    }
}

#[test]
fn recorded_play_replays_to_the_same_hash() {
    let (mut app, folder) = (endless(), tempfile::tempdir().unwrap());
    let path = folder.path().join("play.toml");
    app.files.recording = Some(Recording::create(&path, "endless", &app.world).unwrap());
    app.handle(Input::Key(Key::Left, true));
    for keys in ["2", "7", "x", "g", "6b"] {
        app.type_in(keys);
        app.stroke(Button::Left, &[(600, 300), (800, 480)]);
        app.frames(10);
        app.ctrl(if keys == "x" { 'z' } else { 'y' });
    }
    app.frames(1);
    let hash = app.world.hash().unwrap();
    app.close().unwrap();
    let Scene { mut world, end, .. } = Scene::open(&path, &Options::new().threads(3)).unwrap();
    (0..end.unwrap()).for_each(|_| world.step().unwrap());
    assert_eq!(world.hash().unwrap(), hash);
}

#[test]
fn a_loose_stroke_is_one_body_that_the_hand_carries_and_throws() {
    let mut app = boxed();
    app.type_in("3p");
    app.stroke(Button::Left, &[(100, 380), (130, 380), (130, 350)]);
    assert_eq!(app.world.bodies().map(|body| body.cells as f64).collect::<Vec<_>>(), [app.total("steel")]);
    app.type_in("g ");
    app.handle(Input::Pointer(130, 350));
    app.handle(Input::Button(Button::Left, true));
    app.handle(Input::Pointer(100, 150));
    app.frames(120);
    assert!(app.world.body_at((100, 150)).is_some());
    for x in (100..160).step_by(6) {
        app.handle(Input::Pointer(x, 150));
        app.frames(1);
    }
    app.handle(Input::Button(Button::Left, false));
    app.frames(30);
    assert!(app.world.bodies().all(|body| body.centre.0 > 230.0));
}

#[test]
fn solids_are_loosened_hinged_and_driven() {
    let mut app = boxed();
    app.type_in("5r");
    for top in [50, 150, 250] {
        app.stroke(Button::Left, &[(100, top), (140, top + 6)]);
    }
    for (key, y) in [("u", 53), ("k", 153), ("y", 253)] {
        app.type_in(key);
        app.stroke(Button::Left, &[(103, y)]);
    }
    assert_eq!(app.world.hinges().map(|hinge| hinge.1.is_some()).collect::<Vec<_>>(), [false, true]);
    app.type_in(" ");
    app.frames(20);
    let [free, hung, driven] = app.world.bodies().collect::<Vec<_>>()[..] else { panic!() };
    assert!(free.centre.1 > 75.0 && hung.angle > 30.0 && (driven.spin - 3.0).abs() < 0.1);
}
