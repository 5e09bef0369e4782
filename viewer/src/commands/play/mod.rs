//! Opens the window, and runs the world at its own pace on another thread.

pub(super) mod pace;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use crossbeam::channel::unbounded;
use grainfall::{Options, Recording, Scene, World};

use crate::{
    app::App,
    base::{console, signals},
    cli::Cli,
    files::{autosave::Autosave, names, worlds},
    window::Window,
};

const WINDOW_SIZE: (u32, u32) = (1280, 720);

pub fn play(cli: &Cli, options: Options) -> Result<()> {
    let options = cli.world.add_to(options);
    let home = (cli.scene.is_none() && cli.world.save.is_none()).then(worlds::home_world).transpose()?;
    let is_world = |path: &&PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("grainfall"));
    let file = cli.world.save.as_ref().or(home.as_ref()).or(cli.scene.iter().find(is_world));
    let resumed = file.filter(|file| cli.scene.is_none() && !cli.new && names::holds_something(file));
    let (world, notes) = match (&cli.scene, resumed) {
        (Some(scene), _) => Scene::open(scene, &options).map(|scene| (scene.world, scene.notes))?,
        (None, Some(file)) => {
            let hint = if home.is_some() {
                ". `grainfall --new` starts another world and keeps this one"
            } else {
                ""
            };
            (World::open(file, &options).map_err(|error| anyhow!("{error}{hint}"))?, Vec::new())
        }
        (None, None) => {
            let seed = cli.world.seed.unwrap_or_else(|| if cli.new { worlds::fresh_seed() } else { 0 });
            (World::endless(&options.clone().seed(seed))?, Vec::new())
        }
    };
    notes.iter().for_each(console::tell);

    // No file is written before it is known that there is a display.
    let (size, (inputs, inbox)) = (cli.size.unwrap_or(WINDOW_SIZE), unbounded());
    let name =
        cli.scene.as_ref().and_then(|scene| scene.file_name()).map(|name| format!(" - {}", name.display()));
    let mut window = Window::open(&format!("Grainfall{}", name.unwrap_or_default()), size, inputs.clone())?;
    signals::defer();
    let mut app = App::new(world, size, cli.zoom);
    app.files.options = options;
    app.files.autosave = Autosave::new(cli.world.checkpoint);
    app.files.watch(&cli.materials);
    app.files.spare = worlds::home_world().ok().map(|home| home.with_file_name("last-scene.grainfall"));
    if let Some(home) = &home {
        let folder = home.with_file_name("");
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        if cli.new
            && let Some(kept) = worlds::set_aside(home)?
        {
            console::tell(format_args!("the old world is now {}", kept.display()));
        }
    }
    if let Some(file) = file {
        worlds::start_saving(&mut app.world, file, cli.scene.as_ref().or(resumed).map(PathBuf::as_path))?;
    }
    if let Some(path) = &cli.record {
        app.files.recording = Some(start_recording(path, cli, &mut app.world, resumed.is_some())?);
    }

    // The window outlasts the last save, since closing it on a lost display ends the program.
    let played = pace::play(&mut app, &inputs, &inbox, |pictures, spent| window.run(pictures, spent));
    signals::request().inspect(|signal| console::tell(format_args!("stopped by {signal}")));
    played
}

/// A recording starts from a built-in scene's name if that says it all, and else from a copy of the world.
fn start_recording(path: &Path, cli: &Cli, world: &mut World, resumed: bool) -> Result<Recording> {
    let is_toml = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    ensure!(is_toml, "{}: a recording is a scene file, so its name must end in .toml", path.display());
    let is_input = |input: &PathBuf| names::same_file(input, path);
    ensure!(
        !cli.scene.iter().chain(&cli.materials).any(is_input),
        "{}: the recording would replace an input",
        path.display()
    );
    let scene = cli.scene.as_deref().unwrap_or(Path::new("endless"));
    if scene.extension().is_none() && !resumed && cli.materials.is_empty() {
        return Ok(Recording::create(path, &scene.to_string_lossy(), world)?);
    }
    let start = path.with_extension("start.grainfall");
    world.save_copy(&start)?;
    Ok(Recording::create(path, &start.file_name().unwrap_or_default().to_string_lossy(), world)?)
}
