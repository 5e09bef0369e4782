//! Runs the calling test again in a process of its own, where it plays another program.

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

const FILE: &str = "GRAINFALL_TEST_CHILD_FILE";
const READY: &str = "the child is ready";

/// In the child, the file that it was given.
pub fn file() -> Option<PathBuf> {
    std::env::var_os(FILE).map(PathBuf::from)
}

/// Lets [`start`] return.
pub fn ready() {
    println!("{READY}");
}

/// Dropping it kills the process, which gets no chance to tidy up.
pub struct Process(Child);

impl Process {
    /// Waits for it to end.
    #[cfg(unix)]
    pub fn succeeds(mut self) -> bool {
        self.0.wait().unwrap().success()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub fn start(file: &Path) -> Process {
    run(Command::new(std::env::current_exe().unwrap()), file)
}

/// Starts the child with `command`, which ends in the path of this program, and waits until it is ready.
pub fn run(mut command: Command, file: &Path) -> Process {
    let test = std::thread::current().name().unwrap().to_owned();
    command.args(["--exact", &test, "--nocapture"]).env(FILE, file).stdout(Stdio::piped());
    let mut process = Process(command.spawn().unwrap());
    let mut lines = BufReader::new(process.0.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with(READY)), "the child failed");
    process
}
