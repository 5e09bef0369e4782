//! Requests to stop that come from outside the program: Ctrl-C, SIGTERM and SIGHUP.
//!
//! While there is nothing to lose, one ends the program at once. After `defer`, it is only noted.

use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::Result;

use super::console;

static DEFERRED: Mutex<bool> = Mutex::new(false);
static REQUEST: OnceLock<&'static str> = OnceLock::new();

/// Call this before the first file is written. From then on the program must look at `request`.
pub fn defer() {
    *DEFERRED.lock().unwrap_or_else(PoisonError::into_inner) = true;
}

/// The name of the signal that asked the program to save and stop.
pub fn request() -> Option<&'static str> {
    REQUEST.get().copied()
}

fn receive(name: &'static str) {
    // The lock is held through the exit, so that no file can be begun meanwhile.
    let deferred = DEFERRED.lock().unwrap_or_else(PoisonError::into_inner);
    if !*deferred {
        console::tell(format_args!("stopped by {name}; nothing was written"));
        std::process::exit(0);
    }
    _ = REQUEST.set(name);
}

/// Call this before any thread starts, since threads inherit which signals are blocked.
///
/// It waits for signals and sets no handler, as a handler would undo `nohup`.
#[cfg(unix)]
pub fn listen() -> Result<()> {
    use nix::sys::signal::{SigSet, Signal};

    let mut signals = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM]);
    if !linux_ignores(Signal::SIGHUP) {
        signals.add(Signal::SIGHUP);
    }
    signals.thread_block()?;
    std::thread::Builder::new().spawn(move || {
        while let Ok(signal) = signals.wait() {
            receive(signal.as_str());
        }
    })?;
    Ok(())
}

/// Other systems discard an ignored signal, but Linux hands it to a thread that waits for it.
#[cfg(unix)]
fn linux_ignores(signal: nix::sys::signal::Signal) -> bool {
    let status = std::fs::read("/proc/self/status").unwrap_or_default();
    String::from_utf8_lossy(&status)
        .lines()
        .find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok())
        .is_some_and(|ignored| ignored >> (signal as u32 - 1) & 1 == 1)
}

#[cfg(windows)]
pub fn listen() -> Result<()> {
    Ok(ctrlc::set_handler(|| receive("Ctrl-C"))?)
}
