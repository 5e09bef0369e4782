//! Drives the panels with no window. Widgets are found by the names that a screen reader would get.

use std::path::PathBuf;

use crossbeam_channel::unbounded;
use grainfall::{CellPos, Facing, Options, World};
use tempfile::TempDir;

use super::{Interface, router::is_over_panel};
use crate::{
    app::{App, Drawer, palette, tests::endless, tools::Tool},
    base::input::{Button, Input, Key},
    files::{home::Home, settings::Settings},
    screen::{Picture, Screen},
};

struct Player {
    app: App,
    interface: Interface,
    folder: TempDir,
}

impl Player {
    /// In a paused, endless world that is saved at home.
    fn new() -> Self {
        let (mut app, interface, folder) = (endless(), Interface::new(), tempfile::tempdir().unwrap());
        app.move_in(Home::new(folder.path()), Ok(Settings::default()));
        app.world.save_to(folder.path().join("world.grainfall")).unwrap();
        app.paused = true;
        interface.context.enable_accesskit();
        let mut player = Self { app, interface, folder };
        player.settle();
        player
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn settle(&mut self) {
        (0..3).for_each(|_| self.interface.pass(&mut self.app));
    }

    fn send(&mut self, inputs: impl IntoIterator<Item = Input>) -> &mut Self {
        inputs.into_iter().for_each(|input| self.interface.handle(&mut self.app, input));
        self
    }

    fn keys(&mut self, text: &str) -> &mut Self {
        self.send(text.chars().map(Input::Char))
    }

    fn tap(&mut self, key: Key) -> &mut Self {
        self.send([true, false].map(|down| Input::Key(key, down)))
    }

    /// The middle of the last widget with this name or text.
    fn find(&mut self, name: &str) -> Option<(i32, i32)> {
        self.settle();
        let output = self.interface.output.as_ref()?;
        let mut nodes = output.platform_output.accesskit_update.as_ref()?.nodes.iter().map(|it| &it.1);
        let rect = nodes.rfind(|node| [node.label(), node.value()].contains(&Some(name)))?.bounds()?;
        let middle = |from: f64, to: f64| (from.midpoint(to) * f64::from(output.pixels_per_point)) as i32;
        Some((middle(rect.x0, rect.x1), middle(rect.y0, rect.y1)))
    }

    fn click_at(&mut self, (x, y): (i32, i32)) -> &mut Self {
        self.send([
            Input::Pointer(x, y),
            Input::Button(Button::Left, true),
            Input::Button(Button::Left, false),
        ])
    }

    #[track_caller]
    fn click(&mut self, name: &str) -> &mut Self {
        let at =
            self.find(name).unwrap_or_else(|| panic!("no {name:?}; the message is {:?}", self.message()));
        self.click_at(at)
    }

    #[track_caller]
    fn fill_in(&mut self, line: &str, text: &str) -> &mut Self {
        self.click(line);
        self.send([Input::Key(Key::Ctrl, true), Input::Command('a'), Input::Key(Key::Ctrl, false)]).keys(text)
    }

    fn message(&self) -> &str {
        self.app.message.as_ref().map_or("", |it| &it.text)
    }

    fn material(&self) -> &str {
        self.app.world.materials()[self.app.tools.material].name()
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.app.saved_worlds().into_iter().map(|it| it.name).collect();
        names.sort();
        names
    }

    fn picture(&mut self, screen: &mut Screen) -> Option<Picture> {
        screen.draw(&mut self.interface.job(&mut self.app)?, Picture::default)
    }
}

#[test]
fn worlds_are_made_saved_and_opened_again_and_none_is_lost() {
    let mut it = Player::new();
    let first = it.keys("3").click_at((700, 200)).app.world.hash().unwrap();
    it.click("Menu").fill_in("Width x height", "200 × 100").click("New box");
    assert_eq!((it.app.world.bounds().width(), it.app.drawer), (200, None));
    assert!(it.message().contains(it.path("world.grainfall").to_str().unwrap()), "{}", it.message());
    let boxed = it.click_at((640, 360)).app.world.hash().unwrap();
    it.click("Menu").fill_in("A seed, or none for any", " 42").tap(Key::Enter);
    assert_eq!((it.app.world.seed(), it.app.world.is_endless()), (42, true));
    it.click("Menu").fill_in("A name for it", "My cave.GRAINFALL ").click("Save as");
    assert_eq!(it.names(), ["My cave", "box-1", "world", "world-1"]);
    assert!(it.path("thumbnails/box-1.png").exists() && it.app.settings.world.as_deref() == Some("My cave"));
    assert_eq!(it.click("Open box-1").app.world.hash().unwrap(), boxed);
    assert_eq!(it.click("Menu").click("Open world").app.world.hash().unwrap(), first);
}

#[test]
fn a_scene_is_kept_only_if_it_was_touched() {
    let mut it = Player::new();
    it.click("Menu").click("Scenes").click("Hourglass");
    it.click("Menu").click("Scenes").click("Flood").click_at((700, 300));
    it.click("Menu").click("Scenes").click("U tube");
    assert_eq!(
        (it.names(), it.app.world_name()),
        (vec!["flood-1".into(), "world".into()], Some("u-tube".into()))
    );
}

#[test]
fn worlds_are_renamed_and_deleted_but_never_replaced() {
    let mut it = Player::new();
    it.click("Menu").fill_in("A name for it", "b").tap(Key::Enter);
    it.click("Rename world").keys("b").tap(Key::Enter);
    assert!(it.message().contains("is taken"), "{}", it.message());
    it.tap(Key::Backspace).keys("a").click("Rename").click("Rename b").keys("c").tap(Key::Enter);
    assert_eq!(
        (it.names(), it.app.world.file()),
        (vec!["a".into(), "c".into()], Some(&*it.path("c.grainfall")))
    );
    assert!(it.find("Delete c").is_none());
    assert_eq!(it.click("Delete a").click("Cancel").names().len(), 2);
    assert_eq!(it.click("Delete a").click("Delete").names(), ["c"]);
    assert!(!it.path("thumbnails/a.png").exists() && it.path("thumbnails/c.png").exists());
}

#[test]
fn what_is_refused_says_why_and_leaves_the_world_as_it_is() {
    let mut it = Player::new();
    std::fs::write(it.path("broken.grainfall"), "not a world").unwrap();
    it.click("Menu");
    let cases = [
        ("A name for it", "../up", "cannot start with a dot"),
        ("A name for it", "a/b", "'/'"),
        ("Width x height", "big", "such as"),
        ("Width x height", "99999 x 5", "16"),
    ];
    for (line, text, cause) in cases {
        assert!(it.fill_in(line, text).tap(Key::Enter).message().contains(cause), "{}", it.message());
    }
    assert!(it.click("Open broken").message().contains("broken.grainfall"));
    assert_eq!(
        (it.app.world.file(), it.app.drawer),
        (Some(&*it.path("world.grainfall")), Some(Drawer::Worlds))
    );
}

#[test]
fn the_palette_chooses_searches_and_remembers() {
    let mut it = Player::new();
    it.click("Liquids").click("honey").click("Favourite").click_at((700, 200));
    assert_eq!(it.keys("/merc").tap(Key::Enter).material(), "mercury");
    assert_eq!((it.app.tools.tool, it.app.world.history()), (Tool::Brush, (1, 0)), "typing is no shortcut");
    assert_eq!(it.keys("/EXPLO").click("tnt").material(), "tnt");
    assert!(it.tap(Key::Escape).click("Powders").find("water").is_none());
    assert_eq!(it.click("Recent: honey").material(), "honey");
    assert!(it.keys("2").send([Input::Pointer(700, 200)]).find("Boils at 100 °C into steam").is_some());
    it.click("Menu").click("Settings").click("Keep everything visible").click("125%");
    it.app.close().unwrap();
    let stored = Settings::read(&it.path("settings.toml")).unwrap();
    assert_eq!(
        (stored.favourites, stored.recents, stored.darkness, stored.scale),
        (vec!["honey".into()], vec!["honey".into()], false, 1.25)
    );
}

#[test]
fn a_search_goes_by_tag_and_behaviour_and_needs_every_word() {
    let materials = grainfall::Materials::default();
    let found = |text| {
        palette::search(&materials, text).into_iter().map(|id| materials[id].name()).collect::<Vec<_>>()
    };
    assert!(["torch", "lamp"].iter().all(|name| found("light").contains(name)));
    let wood = palette::card(&materials, materials.id("wood").unwrap());
    assert!(wood.iter().any(|line| line == "Is taken over in contact with fungus"), "{wood:?}");
    assert!(found("organic").contains(&"wood") && found("conducts").contains(&"copper"));
    assert!(found("liquid explo").contains(&"nitroglycerin") && !found("liquid explo").contains(&"tnt"));
    assert_eq!((found(" Ice ")[0], found("zzz").len()), ("ice", 0));
}

#[test]
fn settings_as_people_save_them_are_read_and_others_are_set_aside() {
    let it = Player::new();
    let read = |text: &str| {
        std::fs::write(it.path("settings.toml"), text)
            .map(|()| Settings::read(&it.path("settings.toml")))
            .unwrap()
    };
    assert_eq!(
        read("\u{feff}scale = 99\r\nlater = 1\r\n").unwrap(),
        Settings { scale: 2.0, ..Settings::default() }
    );
    assert!(
        read("scale = ").unwrap_err().to_string().contains("settings-1.toml")
            && it.path("settings-1.toml").exists()
    );
}

#[test]
fn stamps_are_named_listed_and_placed() {
    let mut it = Player::new();
    it.keys("3").click_at((700, 200)).click("Select");
    let button = |down| Input::Button(Button::Left, down);
    it.send([Input::Pointer(670, 170), button(true), Input::Pointer(730, 230), button(false)]);
    let steel = it.app.total("steel");
    it.click("Menu").click("Stamps").fill_in("A name for the stamp", "ball").click("Save stamp");
    assert!(it.message().contains(it.path("stamps/ball.png").to_str().unwrap()));
    it.click("Open ball").click_at((800, 150)).tap(Key::Escape);
    it.send([Input::Command('o')]).tap(Key::Enter).keys("t").click_at((900, 100));
    assert!(it.find("ballt").is_none());
    assert_eq!(it.app.total("steel"), 3.0 * steel);
}

#[test]
fn a_tool_can_be_chosen_while_the_explorer_has_its_key() {
    let mut it = Player::new();
    it.click("Explorer").click("Line");
    assert!(it.app.tools.tool == Tool::Line && it.app.journey.explorer.as_ref().unwrap().has_light);
}

#[test]
fn buttons_do_what_their_keys_do_and_never_paint() {
    let mut it = Player::new();
    it.click("Ellipse")
        .click("One tick")
        .click("Faster")
        .click("Heat view")
        .click("Performance")
        .click("Play");
    let app = &it.app;
    assert_eq!(
        (app.tools.tool, app.world.tick(), app.speed, app.look, app.paused),
        (Tool::Ellipse, 1, 1, grainfall::Look::Heat, false)
    );
    it.app.world.set_threads(1).unwrap();
    it.app.frames(10);
    assert!(it.click("More threads").app.world.stats().threads == 2 && !it.app.meter.samples.is_empty());
    it.keys("j500").tap(Key::Enter).keys(",-20").tap(Key::Enter);
    assert_eq!(it.app.view.centre(), CellPos::new(500, -20));
    let (x, y) = it.find("Map").unwrap();
    assert!(it.click_at((x + 50, y)).app.view.centre().x > 800 && it.app.world.history() == (0, 0));
}

#[test]
fn no_panel_covers_the_middle_of_any_window() {
    let (mut it, mut screen) = (Player::new(), Screen::new(unbounded().0));
    it.app.world = World::boxed(64, 64, &Options::new()).unwrap();
    (it.app.settings.performance, it.app.settings.scale) = (true, 2.0);
    it.app.map = true;
    for size in [
        (1, 1),
        (3, 900),
        (900, 3),
        (320, 240),
        (400, 230),
        (640, 480),
        (600, 1200),
        (1280, 720),
        (2560, 1440),
    ] {
        for drawer in [None, Some(Drawer::Worlds), Some(Drawer::Stamps), Some(Drawer::Help)] {
            it.app.drawer = drawer;
            it.send([Input::Resize(size.0, size.1), Input::Pointer(size.0 as i32 / 2, size.1 as i32 / 2)])
                .settle();
            assert!(!is_over_panel(&it.interface.context, &it.app), "{size:?} {drawer:?}");
        }
        assert_eq!(it.picture(&mut screen).unwrap().pixels.len() as u32, size.0 * size.1);
    }
}

#[test]
fn a_paused_window_soon_has_nothing_to_draw() {
    let mut it = Player::new();
    it.send([Input::Pointer(700, 300)]);
    let jobs = (0..20).filter(|_| it.interface.job(&mut it.app).is_some()).count();
    assert!((1..6).contains(&jobs), "{jobs}");
}

#[test]
fn machines_are_turned_set_sparked_and_switched() {
    let mut it = Player::new();
    let state = |it: &mut Player, (x, y)| {
        it.send([Input::Pointer(x, y)]);
        let cell = it.app.world.get(it.app.cell()).unwrap();
        (it.app.world.materials()[cell.material].name().to_owned(), cell.facing, cell.setting)
    };
    let (delay, lever, wire) = ((600, 150), (700, 150), (800, 150));
    it.keys("/delay").tap(Key::Enter).click("Face up").click("More").click_at(delay);
    assert_eq!(state(&mut it, delay), ("delay".into(), Some(Facing::Up), Some(16)));
    it.click("Adjust").click_at(delay).click("Less").click("Less").keys("t");
    assert_eq!(state(&mut it, delay), ("delay".into(), Some(Facing::Right), Some(14)));
    assert!(it.find("Delay 56 ticks").is_some());
    it.keys("/lever").tap(Key::Enter).click_at(lever).keys("/copper").tap(Key::Enter).click_at(wire);
    assert_eq!(state(it.click("Hand").click_at(lever), lever).0, "closed lever");
    it.click("Spark").click_at(wire);
    assert!(it.app.world.get(it.app.cell()).unwrap().sparking);
    assert!(it.click_at((900, 150)).message().contains("nothing there takes a spark"));
}

#[test]
fn creatures_are_painted_a_few_at_a_time() {
    let mut it = Player::new();
    it.keys("/bird").tap(Key::Enter).click_at((600, 150)).click_at((700, 150));
    assert!((1.0..20.0).contains(&it.app.total("bird")), "{}", it.app.total("bird"));
}

#[test]
fn the_map_keeps_bookmarks_and_the_sky_can_be_turned_off() {
    let mut it = Player::new();
    it.click("Menu")
        .click("New world")
        .click("Map and bookmarks")
        .fill_in("A name for this place", "Camp")
        .tap(Key::Enter);
    it.keys("j9000,400").tap(Key::Enter).click("Explorer");
    assert!(it.app.here().x > 8_000 && it.app.journey.explorer.is_some());
    assert!(it.click("Camp").app.here().x.abs() < 100);
    assert!(it.click("Forget Camp").app.journey.atlas().bookmarks.is_empty());
    assert!(!it.click("Menu").click("Settings").click("Rain").app.world.climate().rain);
}
