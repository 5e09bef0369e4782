//! Requests to stop that come from outside the program.

use std::sync::atomic::{AtomicBool, Ordering};

static STOP: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C and SIGTERM ask the program to save and stop, and do not kill it.
pub fn catch() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed))?)
}

pub fn asked_to_stop() -> bool {
    STOP.load(Ordering::Relaxed)
}
