//! Marks against release 1, which is built from git. Both sides are timed by their own `grainfall run`.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::{Mark::AtLeast, report, rounds};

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

/// Every material of release 1 in equal shares, all over a box.
fn shaken(release_1: &Path) -> String {
    let list = String::from_utf8(output(Command::new(release_1).arg("materials"))).unwrap();
    let edit = |(line, count): (&str, u32)| {
        let (name, chance) = (line[..17].trim(), 1.0 / f64::from(count));
        format!(
            "[[edit]]\ntool = 'rect'\nfrom = [0, 0]\nto = [1023, 1023]\nmaterial = '{name}'\nchance = {chance:?}\n"
        )
    };
    "size = [1024, 1024]\n".to_owned() + &list.lines().zip(1..).map(edit).collect::<String>()
}

/// For each program and number of threads, the best of some rounds in which they take turns.
fn best<const N: usize>(scene: &str, ticks: &str, runs: [(&Path, &str); N]) -> [f64; N] {
    let time = |(program, threads): (&Path, &str)| {
        let arguments = ["run", scene, "--ticks", ticks, "--threads", threads, "--json"];
        let json = output(Command::new(program).args(arguments).current_dir(root()));
        serde_json::from_slice::<serde_json::Value>(&json).unwrap()["ms_per_tick"].as_f64().unwrap()
    };
    (0..rounds(5)).fold([f64::MAX; N], |best, _| std::array::from_fn(|at| best[at].min(time(runs[at]))))
}

pub fn compare() {
    let (ours, theirs) = (build(root()), build(&check_out(root())));
    std::fs::write(root().join("target/release-1/shaken.toml"), shaken(&theirs)).unwrap();

    for (scene, ticks, faster, scaling) in [
        ("mix", "150", 1.2, Some(1.85)),
        ("sandfall", "100", 1.0, Some(1.7)),
        ("dam", "600", 0.5, None),
        ("benches/marks/ocean-drain.toml", "1500", 1.0, None),
        ("benches/marks/nitro.toml", "30", 3.0, Some(1.7)),
        ("benches/marks/acid.toml", "60", 3.0, Some(1.7)),
        ("target/release-1/shaken.toml", "20", 3.0, Some(1.7)),
    ] {
        let [old, one, two] = best(scene, ticks, [(&theirs, "1"), (&ours, "1"), (&ours, "2")]);
        println!("{scene}: {old:.3} ms in release 1, {one:.3} on one thread, {two:.3} on two");
        report("  one thread, times as fast as release 1", old / one, AtLeast(faster));
        scaling.into_iter().for_each(|mark| report("  two threads over one", one / two, AtLeast(mark)));
    }
}
