//! Opens the window, and runs the world at its own pace on another thread.

pub(super) mod pace;
mod start;

use anyhow::Result;
use crossbeam_channel::unbounded;
use grainfall::Options;
use start::Start;

use crate::{
    app::App,
    base::{console, signals},
    cli::Cli,
    files::{autosave::Autosave, spare::Spare, worlds},
    window::Window,
};

const WINDOW_SIZE: (u32, u32) = (1280, 720);

pub fn play(cli: &Cli, options: Options) -> Result<()> {
    let options = cli.world.add_to(options);
    let mut start = Start::open(cli, &options)?;
    let claims = start.check_outputs()?;

    // No file is written before it is known that there is a display.
    let size = cli.size.unwrap_or(WINDOW_SIZE);
    let (inputs, inbox) = unbounded();
    let mut window = Window::open(&title(cli), size, inputs.clone())?;
    signals::defer();
    let recording = start.begin_files()?;

    let mut app = App::new(start.world, size, cli.zoom);
    app.files.options = options;
    app.files.autosave = Autosave::new(cli.world.checkpoint);
    app.files.recording = recording;
    app.files.watch(&cli.materials);
    app.files.spare = worlds::home_folder().ok().map(|folder| Spare::new(folder, &claims));

    // The window outlasts the last save, since closing it on a lost display ends the program.
    let played = pace::play(&mut app, &inputs, &inbox, |pictures, spent| window.run(pictures, spent));
    signals::request().inspect(|signal| console::tell(format_args!("stopped by {signal}")));
    played
}

fn title(cli: &Cli) -> String {
    let name = cli.scene.as_ref().and_then(|scene| scene.file_name());
    name.map_or("Grainfall".into(), |name| format!("Grainfall - {}", name.display()))
}
