//! Panics, which no input to the real program should cause.

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use crossbeam_channel::unbounded;
use grainfall::{Edit, Generator, NewChunk, Options, World};
use tempfile::TempDir;

use super::{conclude, play::pace, run::run_world};
use crate::{
    app::App,
    cli::{Cli, Command},
};

const FAR: i32 = 100_000;
const PAINTED: (i32, i32) = (5, 5);

/// Empty terrain. If it is faulty, it panics far from the origin.
struct Void {
    faulty: bool,
}

impl Generator for Void {
    fn name(&self) -> &str {
        "void"
    }

    fn generate(&self, chunk: &mut NewChunk) {
        assert!(!self.faulty || chunk.rect().min().x < FAR / 2, "a fault for the test");
    }
}

/// A saved world, with a cell of steel that was painted since.
fn painted(folder: &TempDir) -> World {
    let mut world = World::endless(&Options::new().generator(Void { faulty: true })).unwrap();
    world.save_to(folder.path().join("w.grainfall")).unwrap();
    world.set(PAINTED, world.materials().id("steel").unwrap()).unwrap();
    world
}

/// Gives `play` a painted world that panics in its first tick, and checks what is left of it.
#[track_caller]
fn assert_rescued(play: impl FnOnce(World) -> Result<()>) {
    let folder = tempfile::tempdir().unwrap();
    let mut world = painted(&folder);
    world.schedule(1, Edit::look((FAR, 0))).unwrap();
    let message = play(world).unwrap_err().to_string();

    let open = |name: &str| {
        let path = folder.path().join(name);
        assert!(message.contains(path.to_str().unwrap()), "{message}");
        World::open(path, &Options::new().generator(Void { faulty: false })).unwrap()
    };
    for (name, material) in [("rescued-1.grainfall", "steel"), ("w.grainfall", "air")] {
        let world = open(name);
        assert_eq!(world.materials()[world.get(PAINTED).unwrap().material].name(), material);
    }
}

#[test]
fn a_panic_in_run_leaves_the_checkpoint_and_a_rescue_copy() {
    let Some(Command::Run(args)) = Cli::parse_from(["grainfall", "run", "endless"]).command else { panic!() };
    assert_rescued(|mut world| run_world(&args, &mut world, 9));
}

#[test]
fn a_panic_in_the_simulation_ends_the_window_and_leaves_a_rescue_copy() {
    assert_rescued(|world| {
        let (inputs, inbox) = unbounded();
        pace::play(&mut App::new(world, (64, 64), None), &inputs, &inbox, |pictures, _| {
            pictures.iter().for_each(drop);
            Ok(())
        })
    });
}

#[test]
fn a_panic_in_the_window_ends_the_simulation_and_leaves_a_rescue_copy() {
    assert_rescued(|world| {
        let mut app = App::new(world, (64, 64), None);
        app.paused = true;
        let (inputs, inbox) = unbounded();
        pace::play(&mut app, &inputs, &inbox, |_, _| panic!("a fault for the test"))
    });
}

#[test]
fn any_other_panic_is_a_failure_like_the_rest() {
    assert_eq!(conclude(|| panic!("a fault for the test")), ExitCode::FAILURE);
}
