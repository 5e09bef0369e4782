//! Opens the window, and runs the world at its own pace on another thread.

pub(super) mod pace;
mod start;

use std::path::PathBuf;

use anyhow::Result;
use crossbeam_channel::unbounded;
use grainfall::Options;
use start::Start;

use crate::{
    app::App,
    base::{console, signals},
    cli::Cli,
    files::{
        autosave::Autosave, home::Home, names::holds_something, settings::Settings, spare::Spare, worlds,
    },
    window::Window,
};

const WINDOW_SIZE: (u32, u32) = (1280, 720);

pub fn play(cli: &Cli, options: Options) -> Result<()> {
    let folder = worlds::home_folder();
    let home = Home::new(folder.as_deref().unwrap_or(".".as_ref()));
    let settings = Settings::read(&home.settings);
    let own = folder.and_then(|_| own_world(cli, &home, settings.as_ref().ok()));
    let mut start = Start::open(cli, &cli.world.add_to(options.clone()), own)?;
    let claims = start.check_outputs()?;

    // No file is written before it is known that there is a display.
    let size = cli.size.unwrap_or(WINDOW_SIZE);
    let (inputs, inbox) = unbounded();
    let mut window = Window::open("Grainfall", size, inputs.clone())?;
    signals::defer();
    let recording = start.begin_files()?;

    let mut app = App::new(start.world, size, cli.zoom);
    app.steps_aside = cli.zoom.is_none() && app.world.note().is_empty();
    app.files.options = cli.world.add_all_but_the_seed(options);
    app.files.autosave = Autosave::new(cli.world.checkpoint);
    app.files.recording = recording;
    app.files.watch(&cli.materials);
    app.files.spare = Some(Spare::new(home.worlds.folder.clone(), &claims));
    app.files.scene = cli.scene.as_ref().and_then(|scene| Some(scene.file_stem()?.to_string_lossy().into()));
    app.move_in(home, settings);
    if cli.new {
        app.settings.world = None;
    }

    // The window outlasts the last save, since closing it on a lost display ends the program.
    let played = pace::play(&mut app, &inputs, &inbox, |pictures, spent| window.run(pictures, spent));
    signals::request().inspect(|signal| console::tell(format_args!("stopped by {signal}")));
    played
}

/// The endless world that was played last. `--new` always takes the first name.
fn own_world(cli: &Cli, home: &Home, settings: Option<&Settings>) -> Result<PathBuf> {
    let last = settings.and_then(|it| home.worlds.path_of(it.world.as_ref()?).ok());
    last.filter(|path| !cli.new && holds_something(path))
        .map_or_else(|| home.worlds.path_of(worlds::FIRST), Ok)
}
