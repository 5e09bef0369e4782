//! The `grainfall` command.

#![forbid(unsafe_code)]

// The layers, from the lowest. Each uses only those before it.
mod base;

mod files;

mod explorer;

mod app;

mod screen;

mod ui;

mod window;

mod cli;

mod commands;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    commands::conclude(|| commands::execute(&cli))
}
