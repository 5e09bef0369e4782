//! Marks for the renderer and the real window.

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use grainfall::{Camera, Look, Options, Renderer, World, Zoom};

use crate::{
    Mark::{AtLeast, AtMost},
    baseline,
    inferno::{frames, inferno},
    ms, release_1, report, typical,
};

pub fn frame() {
    let old = release_1::drawing_program();
    let ratio = typical(|| frames([Renderer::new()])[0] / release_1::number_from(&old));
    report("drawing 1920×1080, all changing and glowing, over release 1", ratio, AtMost(1.0));
    let scaling = typical(|| {
        let mut two = Renderer::new();
        two.set_threads(2).unwrap();
        let [one, two] = frames([Renderer::new(), two]);
        one / two
    });
    report("drawing it on two threads, times as fast as on one", scaling, AtLeast(1.7));
    let (world, mut renderer, tick) = (inferno(1920, 1080), Renderer::new(), baseline("mix", 150));
    let camera = Camera::showing(world.bounds(), Zoom::ONE);
    let capture = typical(|| ms(|| world.capture(&camera, Look::Natural)));
    report(
        "its capture, which is all that ticks wait for, over the baseline's mix",
        capture / tick,
        AtMost(0.05),
    );
    renderer.draw(&world, &camera).unwrap();
    let again = typical(|| ms(|| renderer.draw(&world, &camera).unwrap()));
    report("drawing it again unchanged, over the baseline's mix", again / tick, AtMost(0.01));
    let (world, far) =
        (World::endless(&Options::new()).unwrap(), Camera::new((1e6, 0.0), 1920, 1080, Zoom::reduced(8)));
    report(
        "seconds to fill 1920×1080, zoomed fully out, after a jump",
        ms(|| renderer.draw(&world, &far).unwrap()) / 1e3,
        AtMost(2.0),
    );
}

/// It needs Linux, Xvfb and xdotool.
pub fn window() {
    const SPAN: Duration = Duration::from_secs(5);
    let (program, home) = (release_1::build(release_1::root()), tempfile::tempdir().unwrap());
    let arguments = ["-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"];
    let mut server =
        Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let display =
        format!(":{}", BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let keys = |script: &str| {
        assert!(
            Command::new("xdotool")
                .args(script.split(' '))
                .env("DISPLAY", &display)
                .status()
                .unwrap()
                .success()
        )
    };
    let (file, mut command) = (home.path().join("w.grainfall"), Command::new(program));
    command
        .args(["--size", "1920x1080", "--save"])
        .arg(&file)
        .env("DISPLAY", &display)
        .env("XDG_DATA_HOME", home.path());
    let mut play = command.spawn().unwrap();
    keys("mousemove 900 500 sleep 2");
    let busy = || {
        let tasks = std::fs::read_dir(format!("/proc/{}/task", play.id())).unwrap().flatten();
        let times = tasks.filter_map(|task| std::fs::read_to_string(task.path().join("schedstat")).ok());
        times.map(|line| line.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9).sum::<f64>()
    };
    let tick = || {
        keys("key ctrl+s sleep 1");
        let copy = home.path().join("copy.grainfall");
        std::fs::copy(&file, &copy).unwrap();
        World::open(copy, &Options::new()).unwrap().tick() as f64
    };
    keys("key space sleep 7");
    let before = busy();
    std::thread::sleep(SPAN);
    report(
        "a paused 1920×1080 window, share of a core",
        (busy() - before) / SPAN.as_secs_f64(),
        AtMost(0.05),
    );
    let (first, start) = (tick(), Instant::now());
    keys(&format!("key space keydown Right sleep {} keyup Right key space", SPAN.as_secs()));
    let seconds = start.elapsed().as_secs_f64();
    report(
        "ticks a second while it scrolls and so draws everything anew",
        (tick() - first) / seconds,
        AtLeast(59.0),
    );
    for process in [&mut play, &mut server] {
        _ = process.kill().and_then(|()| process.wait());
    }
}
