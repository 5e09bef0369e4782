//! The `grainfall` command.

#![forbid(unsafe_code)]

// The layers, from the lowest. Each uses only those before it.
mod base;

mod files;

mod app;

mod ui;

mod window;

mod cli;

mod commands;

use std::process::ExitCode;

use base::console;
use clap::Parser;

fn main() -> ExitCode {
    match commands::execute(&cli::Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::tell(format_args!("grainfall: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
