//! What each command does.

mod bench;
mod materials;
mod play;
mod run;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use anyhow::{Result, anyhow};

use crate::{
    base::{console, signals},
    cli::{Cli, Command},
    files::rescue,
};

pub fn execute(cli: &Cli) -> Result<()> {
    if cli.command.is_none() {
        crate::window::system::shun_input_methods()?;
    }
    signals::listen()?;
    let options = cli.options()?;
    match &cli.command {
        None => play::play(cli, options),
        Some(Command::Run(args)) => run::run(args, &cli.definitions(), options),
        Some(Command::Bench(args)) => bench::bench(args, &cli.definitions(), options),
        Some(Command::Materials { json, markdown }) => materials::list(&cli.materials()?, *json, *markdown),
    }
}

/// Runs a command. Any failure, even a panic, becomes one message and exit status 1.
pub fn conclude(command: impl FnOnce() -> Result<()>) -> ExitCode {
    match rescue::catch(command).unwrap_or_else(|| Err(anyhow!(rescue::INTERNAL_ERROR))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::tell(format_args!("grainfall: {}", crate::base::text::explained(&error)));
            ExitCode::FAILURE
        }
    }
}
