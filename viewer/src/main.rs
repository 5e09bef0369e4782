//! The `grainfall` command.

#![forbid(unsafe_code)]

mod app;
mod bench;
mod cli;
mod input;
mod listing;
mod pictures;
mod play;
mod run;
mod session;
mod ui;
mod window;

use std::{
    io::Write,
    process::ExitCode,
    sync::atomic::{AtomicBool, Ordering},
};

use clap::Parser;
use cli::{Cli, Command};

static STOP: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C and SIGTERM ask the program to save and stop, and do not kill it.
fn catch_signals() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed))?)
}

fn asked_to_stop() -> bool {
    STOP.load(Ordering::Relaxed)
}

/// Writes to standard output. A reader that has gone away, such as `head`, is no error.
fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn progress_bar(length: u64) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{bar:40} {pos}/{len} {eta} {msg}");
    indicatif::ProgressBar::new(length).with_style(style.expect("the template is fixed"))
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = cli.options().and_then(|options| match &cli.command {
        None => play::play(&cli, options),
        Some(Command::Run(args)) => run::run(args, options),
        Some(Command::Bench(args)) => bench::bench(args, options),
        Some(Command::Materials { json, markdown }) => listing::list(&cli.materials()?, *json, *markdown),
    });
    result.map_or_else(
        |error| {
            eprintln!("grainfall: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
