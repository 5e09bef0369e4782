//! Tests of the real program.

mod commands;
#[cfg(unix)]
mod outputs;
#[cfg(unix)]
mod saving;
#[cfg(unix)]
mod signals;
#[cfg(target_os = "linux")]
mod window;

use std::{
    path::PathBuf,
    process::{Child, Command, Output, Stdio},
    time::{Duration, Instant},
};

use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_grainfall");

/// An empty folder to run in, which is also the user's home.
struct Desk(tempfile::TempDir);

/// A process that does not outlive its test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn launcher(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("HOME", self.0.path()).env("TMPDIR", self.0.path());
        command.env_remove("XDG_DATA_HOME").env_remove("DISPLAY");
        command
    }

    fn command(&self, args: &str) -> Command {
        let mut command = self.launcher(PROGRAM);
        command.args(args.split_whitespace());
        command
    }

    fn start(&self, args: &str) -> Running {
        Running(self.command(args).stdout(Stdio::null()).spawn().unwrap())
    }

    #[track_caller]
    fn text(&self, args: &str) -> String {
        let Output { status, stdout, stderr } = self.command(args).output().unwrap();
        assert!(status.success(), "{args}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, args: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{args} --json"))).unwrap()
    }

    #[track_caller]
    fn refuses(&self, args: &str, cause: &str) {
        refusal(&mut self.command(args), cause);
    }
}

#[track_caller]
fn refusal(command: &mut Command, cause: &str) {
    let Output { status, stderr, .. } = command.output().unwrap();
    let message = String::from_utf8_lossy(&stderr);
    assert!(
        matches!(status.code(), Some(1 | 2)) && message.contains(cause),
        "{command:?}: {status}, {message}"
    );
}

#[track_caller]
fn wait_for(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
