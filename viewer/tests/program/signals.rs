//! Ctrl-C, SIGTERM and SIGHUP.

use std::{
    fs::File,
    process::{Command, Stdio},
};

use crate::{Desk, PROGRAM, Running, wait_for};

const LONG_RUN: &str = "run waterfall --ticks 99999999 --threads 1 --save w.grainfall";

impl Running {
    pub fn signal(&self, name: &str) {
        let script = format!("kill -s {name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    #[track_caller]
    pub fn succeeds(&mut self) {
        wait_for("the program to end", || self.0.try_wait().unwrap().is_some());
        assert!(self.0.wait().unwrap().success());
    }

    fn messages(&mut self) -> String {
        std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap()
    }
}

fn spawn(command: &mut Command) -> Running {
    Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap())
}

/// Starts a long run through `launcher`, and waits until it has begun to save.
fn long_run(desk: &Desk, launcher: &mut Command) -> Running {
    let running = spawn(launcher.arg(PROGRAM).args(LONG_RUN.split(' ')));
    wait_for("the world file", || desk.path("w.grainfall").exists());
    running
}

/// The tests themselves may run under `nohup`.
fn without_nohup(desk: &Desk) -> Command {
    let mut launcher = desk.launcher("env");
    launcher.args(cfg!(target_os = "linux").then_some("--default-signal=HUP"));
    launcher
}

#[test]
fn each_signal_saves_stops_and_says_so() {
    for name in ["INT", "TERM", "HUP"] {
        let desk = Desk::new();
        let mut running = long_run(&desk, &mut without_nohup(&desk));
        running.signal(name);
        running.succeeds();
        let tick = &desk.json("run w.grainfall --ticks 0")["tick"];
        assert_eq!(running.messages(), format!("stopped by SIG{name}, after {tick} of 99999999 ticks\n"));
    }
}

#[test]
fn a_hang_up_that_takes_standard_error_with_it_still_succeeds() {
    let desk = Desk::new();
    let mut running = long_run(&desk, &mut without_nohup(&desk));
    drop(running.0.stderr.take());
    running.signal("HUP");
    running.succeeds();
}

#[test]
fn under_nohup_a_hang_up_is_ignored() {
    let desk = Desk::new();
    let mut running = long_run(&desk, &mut desk.launcher("nohup"));
    running.signal("HUP");
    running.signal("TERM");
    running.succeeds();
    assert!(running.messages().contains("stopped by SIGTERM"));
}

#[test]
fn ctrl_c_stops_a_load_at_once() {
    let desk = Desk::new();
    // A pipe that is held open takes for ever to load.
    assert!(desk.launcher("mkfifo").arg("s.toml").status().unwrap().success());
    let mut running = spawn(&mut desk.command("run s.toml --save w.grainfall"));
    let pipe = desk.path("s.toml");
    let writer = std::thread::spawn(|| File::create(pipe).unwrap());
    wait_for("the load to begin", || writer.is_finished());
    running.signal("INT");
    running.succeeds();
    assert_eq!(running.messages(), "stopped by SIGINT; nothing was written\n");
    assert!(!desk.path("w.grainfall").exists());
}

#[test]
fn falling_asleep_early_is_told() {
    let desk = Desk::new();
    let mut running = spawn(&mut desk.command("run settled-64 --until-asleep"));
    running.succeeds();
    assert!(running.messages().starts_with("stopped as the world is asleep"));
}

#[test]
fn never_falling_asleep_is_told() {
    let desk = Desk::new();
    let mut running = spawn(&mut desk.command("run dam-64 --until-asleep --ticks 5"));
    running.succeeds();
    assert!(running.messages().starts_with("the world is still awake after 5 ticks"));
}
