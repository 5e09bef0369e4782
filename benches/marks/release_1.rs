//! Marks against release 1, which is built from git. Both sides are timed by their own `grainfall run`.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::{Mark::AtMost, report, typical};

const COMMIT: &str = "6e06640";

fn output(command: &mut Command) -> Vec<u8> {
    let output = command.stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{command:?} failed");
    output.stdout
}

pub fn build(source: &Path) -> PathBuf {
    let arguments = ["build", "--quiet", "--release", "--locked", "--target-dir", "target"];
    output(Command::new(env!("CARGO")).args(arguments).current_dir(source));
    source.join("target/release/grainfall")
}

fn check_out(root: &Path) -> PathBuf {
    let folder = root.join("target/release-1");
    std::fs::create_dir_all(&folder).unwrap();
    let archive = folder.join("source.tar");
    output(Command::new("git").args(["archive", COMMIT, "--output"]).arg(&archive).current_dir(root));
    output(Command::new("tar").arg("-xf").arg(&archive).current_dir(&folder));
    folder
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A program that prints how long release 1 takes to draw a frame.
pub fn drawing_program() -> PathBuf {
    let folder = check_out(root());
    let main = "fn main() { print!(\"{}\", frames([Renderer::new()])[0]) }";
    std::fs::write(folder.join("engine/examples/frames.rs"), [include_str!("inferno.rs"), main].concat())
        .unwrap();
    let arguments = [
        "build",
        "--quiet",
        "--release",
        "--locked",
        "--target-dir",
        "target",
        "--workspace",
        "--example",
        "frames",
    ];
    output(Command::new(env!("CARGO")).args(arguments).current_dir(&folder));
    folder.join("target/release/examples/frames")
}

pub fn number_from(program: &Path) -> f64 {
    String::from_utf8(output(&mut Command::new(program))).unwrap().parse().unwrap()
}

pub fn compare() {
    let root = root();
    let programs = [build(root), build(&check_out(root))];
    for (scene, ticks, mark) in [
        ("mix", "150", 1.1),
        ("sandfall", "100", 1.1),
        ("dam", "600", 2.0),
        ("benches/marks/ocean-drain.toml", "1500", 1.0),
    ] {
        let time = |program: &PathBuf| {
            let arguments = ["run", scene, "--ticks", ticks, "--threads", "1", "--json"];
            let json = output(Command::new(program).args(arguments).current_dir(root));
            serde_json::from_slice::<serde_json::Value>(&json).unwrap()["ms_per_tick"].as_f64().unwrap()
        };
        let ratio = typical(|| time(&programs[0]) / time(&programs[1]));
        report(&format!("{scene}, one thread, over release 1"), ratio, AtMost(mark));
    }
}
