//! What each command does.

mod bench;
mod materials;
mod play;
mod run;

use anyhow::Result;

use crate::{
    base::signals,
    cli::{Cli, Command},
};

pub fn execute(cli: &Cli) -> Result<()> {
    signals::listen()?;
    let options = cli.options()?;
    match &cli.command {
        None => play::play(cli, options),
        Some(Command::Run(args)) => run::run(args, options),
        Some(Command::Bench(args)) => bench::bench(args, options),
        Some(Command::Materials { json, markdown }) => materials::list(&cli.materials()?, *json, *markdown),
    }
}
