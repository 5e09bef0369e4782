//! Standard output and standard error.

use std::{fmt::Display, io::Write};

/// Writes to standard output. A reader that has gone away, such as `head`, is no error.
pub fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic once the terminal has hung up.
pub fn tell(line: impl Display) {
    _ = writeln!(std::io::stderr(), "{line}");
}

pub fn progress_bar(length: u64) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{bar:40} {pos}/{len} {eta} {msg}");
    indicatif::ProgressBar::new(length).with_style(style.expect("the template is fixed"))
}
