//! The real window, under Xvfb and driven by xdotool.

use std::{
    ffi::OsStr,
    io::{BufRead, BufReader, Write},
    os::unix::ffi::OsStrExt,
    process::{Command, Stdio},
};

use grainfall::{CellRect, Options, World};

use crate::{Desk, Running, wait_for};

const PICTURES: &str = ".local/share/grainfall/pictures";
const HOME_WORLD: &str = ".local/share/grainfall/world.grainfall";

struct Display {
    name: String,
    server: Running,
}

impl Display {
    fn start() -> Option<Self> {
        let args = ["-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"];
        let server = Command::new("xdotool").arg("version").output().and_then(|_| {
            Command::new("Xvfb").args(args).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
        });
        let Ok(mut server) = server.map(Running) else {
            assert!(std::env::var_os("CI").is_none(), "window tests need Xvfb and xdotool");
            // Written directly, since the test harness hides `eprintln!`.
            std::io::stderr().write_all(b"SKIPPED: window tests need Xvfb and xdotool\n").unwrap();
            return None;
        };
        let number = BufReader::new(server.0.stdout.take()?).lines().next().unwrap().unwrap();
        Some(Self { name: format!(":{number}"), server })
    }

    fn xdotool(&self, script: &str) -> String {
        let output = Command::new("xdotool")
            .args(script.split_whitespace())
            .env("DISPLAY", &self.name)
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    /// Returns the program and its window, which is in the top left corner and has the focus.
    fn open(&self, desk: &Desk, args: &str) -> (Running, String) {
        // No such input method runs here, which minifb would crash on.
        let running = Running(
            desk.command(args).env("DISPLAY", &self.name).env("XMODIFIERS", "@im=ibus").spawn().unwrap(),
        );
        let find = || self.xdotool("search --onlyvisible --name ^Grainfall");
        wait_for("the window", || !find().is_empty());
        let window = find();
        self.xdotool(&format!(
            "windowmove {window} 0 0 windowfocus --sync {window} mousemove 400 300 sleep 1"
        ));
        (running, window)
    }

    /// Takes a screenshot, which also waits until all input so far has been handled.
    fn screenshot(&self, desk: &Desk) -> (u32, u32) {
        let path = desk.path(PICTURES).join("grainfall-1.png");
        self.xdotool("sleep 0.2 key F2");
        let size = || {
            Some(
                png::Decoder::new(BufReader::new(std::fs::File::open(&path).ok()?))
                    .read_info()
                    .ok()?
                    .info()
                    .size(),
            )
        };
        wait_for("a screenshot", || size().is_some());
        let size = size().unwrap();
        std::fs::remove_file(path).unwrap();
        size
    }
}

#[test]
fn a_long_session_paints_scrolls_resizes_saves_and_replays() {
    let (Some(display), desk) = (Display::start(), Desk::new()) else { return };
    let (mut running, window) = display.open(&desk, "--size 800x600 --zoom 1 --record play.toml");
    let drag = |button: u8, from: &str, to: &str| {
        display.xdotool(&format!("mousemove {from} sleep 0.1 mousedown {button} sleep 0.2 mousemove {to} sleep 0.2 mouseup {button} sleep 0.1"));
    };
    assert_eq!(display.screenshot(&desk), (800, 600));
    display.xdotool("key j type 0,-2000");
    display.xdotool("key Return key 3");
    drag(1, "300 400", "700 400");
    drag(3, "650 380", "650 420");
    display.xdotool("key 1 mousemove 450 300 sleep 0.1 mousedown 1 sleep 0.3 mouseup 1 sleep 0.1 key 5");
    drag(1, "300 200", "500 200");
    display.xdotool(
        "key ctrl+z key ctrl+y key ctrl+z key space key period key F1 key F3 key F6 sleep 0.5 key F6 key F1",
    );
    display.xdotool("key slash type brick");
    display.xdotool("key Return key r");
    drag(1, "500 100", "519 109");
    for (width, height) in [(1, 1), (1000, 700)] {
        display.xdotool(&format!("windowsize --sync {window} {width} {height} sleep 0.3"));
        assert_eq!(display.screenshot(&desk), (width, height));
    }
    display.xdotool("key space keydown Right sleep 0.4 keyup Right key plus key ctrl+s sleep 0.2 key ctrl+q");
    assert!(running.0.wait().unwrap().success());

    let world = World::open(desk.path(HOME_WORLD), &Options::new()).unwrap();
    let name = |x, y| world.materials()[world.get((x, y)).unwrap().material].name();
    assert!((-100..=240).all(|x| name(x, -1900) == "steel") && name(250, -1900) == "air");
    let totals = world.totals(CellRect::centred((0, -2000), 800, 600)).unwrap();
    let [sand, wood, brick] =
        ["sand", "wood", "brick"].map(|name| totals.of(world.materials().id(name).unwrap()).cells());
    assert!(sand > 50.0 && wood == 0.0 && brick == 200.0, "{sand} {wood} {brick}");
    let (centre, hash) = (world.view().centre(), world.hash().unwrap().to_string());
    assert!(centre.x > 50 && desk.read(&format!("{PICTURES}/grainfall-1.gif")).starts_with(b"GIF"));
    drop(world);
    assert_eq!(desk.json("run play.toml --threads 3")["hash"], hash);

    let (mut running, _) = display.open(&desk, "");
    display.screenshot(&desk);
    running.signal("TERM");
    running.succeeds();
    assert_eq!(World::open(desk.path(HOME_WORLD), &Options::new()).unwrap().view().centre(), centre);
}

#[test]
fn a_recording_replaces_an_earlier_one() {
    let (Some(display), desk) = (Display::start(), Desk::new()) else { return };
    desk.write("s.toml", "size = [64, 64]");
    for (scene, water) in [("dam-64", Some(2048)), ("s.toml", None)] {
        let (mut running, _) = display.open(&desk, &format!("{scene} --record play.toml"));
        display.xdotool("key ctrl+q");
        running.succeeds();
        assert_eq!(desk.json("run play.toml")["totals"]["water"].as_u64(), water);
    }
}

#[test]
fn an_unnamed_scene_outlives_its_display() {
    let (Some(mut display), desk) = (Display::start(), Desk::new()) else { return };
    desk.write("s.toml", "size = [200, 200]");
    let (mut running, _) = display.open(&desk, "s.toml --size 800x600 --checkpoint 10");
    let spare = ".local/share/grainfall/last-scene.grainfall";
    // The program has the file locked, so a copy is read. One that is made during a checkpoint may not open.
    let holds = |material: &str| {
        let copy = desk.path("copy.grainfall");
        let world =
            std::fs::copy(desk.path(spare), &copy).ok().and_then(|_| World::open(copy, &Options::new()).ok());
        world.is_some_and(|it| {
            it.totals(it.bounds()).unwrap().of(it.materials().id(material).unwrap()).cells() > 0.0
        })
    };
    for (key, x, material) in [(3, 400, "steel"), (5, 500, "wood")] {
        display.xdotool(&format!("key {key} mousemove {x} 300 sleep 0.1 mousedown 1 sleep 0.3 mouseup 1"));
        wait_for("a checkpoint", || holds(material));
    }
    display.server.signal("TERM");
    display.server.0.wait().unwrap();
    wait_for("the program to end", || running.0.try_wait().unwrap().is_some());
    let totals = &desk.json(&format!("run {spare} --ticks 0"))["totals"];
    assert!(totals["steel"].is_u64() && totals["wood"].is_u64(), "{totals}");
}

#[test]
fn the_window_saves_into_a_world_of_any_name_but_never_for_a_built_in_scene() {
    let (Some(display), desk) = (Display::start(), Desk::new()) else { return };
    for (name, saves) in [("noext", true), ("hourglass", false)] {
        desk.json(&format!("run mix-64 --ticks 0 --save {name}"));
        let (mut running, _) = display.open(&desk, name);
        display.xdotool("key period key ctrl+q");
        running.succeeds();
        assert_eq!(desk.json(&format!("run ./{name} --ticks 0"))["tick"] != 0, saves, "{name}");
    }
}

#[test]
fn a_recording_whose_name_is_not_unicode_replays() {
    let (Some(display), desk) = (Display::start(), Desk::new()) else { return };
    let name = OsStr::from_bytes(b"play\xff.toml");
    desk.write("s.toml", "size = [64, 64]");
    let mut command = desk.command("s.toml --record");
    let mut running = Running(command.arg(name).env("DISPLAY", &display.name).spawn().unwrap());
    wait_for("the recording", || desk.path("").join(name).exists());
    running.signal("TERM");
    running.succeeds();
    assert!(desk.command("run").arg(name).output().unwrap().status.success());
}

#[test]
fn the_menu_makes_saves_and_opens_worlds_and_the_palette_chooses() {
    let (Some(display), desk) = (Display::start(), Desk::new()) else { return };
    let (mut running, window) = display.open(&desk, "");
    let click = |at: &str| {
        _ = display.xdotool(&format!("mousemove {at} sleep 0.2 mousedown 1 sleep 0.1 mouseup 1 sleep 0.3"))
    };
    let enters = |name: &str| {
        wait_for(name, || {
            display.xdotool(&format!("getwindowname {window}")) == format!("Grainfall - {name}")
        })
    };
    let (menu, new_box, gravel, second_world) = ("26 26", "303 211", "60 283", "75 352");
    [menu, new_box].into_iter().for_each(click);
    enters("box");
    [gravel, "640 360"].into_iter().for_each(click);
    display.xdotool("key ctrl+shift+s type castle");
    display.xdotool("key Return");
    enters("castle");
    click(second_world);
    enters("box-1");
    display.xdotool("keydown ctrl keydown n sleep 1.2 keyup n keyup ctrl keydown F2 sleep 1.2 keyup F2");
    enters("world-1");
    display.xdotool("key ctrl+q");
    running.succeeds();
    let home = desk.path(".local/share/grainfall");
    assert!(!home.join("world-2.grainfall").exists() && desk.path(PICTURES).read_dir().unwrap().count() == 1);
    assert!(desk.json("run .local/share/grainfall/castle.grainfall --ticks 0")["totals"]["gravel"].is_u64());
    let (_running, window) = display.open(&desk, "");
    assert_eq!(display.xdotool(&format!("getwindowname {window}")), "Grainfall - world-1");
}
