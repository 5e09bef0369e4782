//! `grainfall run`: a simulation with no window.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use grainfall::{Camera, CellRect, Options, Renderer, Scene, World, Zoom};
use serde_json::{Map, Value, json};

use crate::{
    app::view::STANDARD_VIEW,
    base::{console, signals},
    cli::RunArgs,
    files::{
        autosave::Autosave,
        names::same_file,
        pictures::{Animation, write_png},
        worlds::start_saving,
    },
};

/// The most frames in an animation. A longer run is sped up to fit.
const MAX_FRAMES: u64 = 300;
const MAX_PIXELS: u64 = 8192 * 8192;
const MAX_SIDE: u32 = 16_384;
const DEFAULT_TICKS: u64 = 600;

pub fn run(args: &RunArgs, options: Options) -> Result<()> {
    let Scene { mut world, end, notes, .. } = Scene::open(&args.scene, &args.world.add_to(options))?;
    notes.iter().for_each(console::tell);
    check_outputs(args, region(args, &world))?;
    signals::defer();
    if let Some(path) = &args.world.save {
        start_saving(&mut world, path, Some(&args.scene))?;
    }
    let ticks = args.ticks.or(end.map(|end| end.saturating_sub(world.tick()))).unwrap_or(DEFAULT_TICKS);
    let camera = |world: &World| Camera::showing(region(args, world), Zoom::magnified(args.zoom));
    let mut renderer = Renderer::new();
    renderer.set_look(args.look.into());
    let animation =
        args.gif.as_ref().map(|path| Animation::create(path, camera(&world).size())).transpose()?;
    // How long a run to sleep will be is not known, so its frames thin out as it goes.
    let frame_gap = |done: u64| {
        let length = if args.until_asleep { done } else { ticks };
        length.div_ceil(MAX_FRAMES).max(Animation::TICKS_PER_FRAME)
    };

    let bar = console::progress_bar(ticks);
    let mut autosave = Autosave::new(args.world.checkpoint);
    let (mut done, mut time, mut next_frame) = (0, Duration::ZERO, 0);
    let outcome = loop {
        let over = done == ticks || args.until_asleep && world.is_asleep() || signals::request().is_some();
        if let Some(animation) = animation.as_ref().filter(|_| over || done == next_frame) {
            renderer.draw(&world, &camera(&world))?;
            animation.add(renderer.pixels());
            next_frame += frame_gap(done);
        }
        if over {
            break Ok(());
        }
        let before = std::time::Instant::now();
        if let Err(error) = world.step() {
            break Err(error);
        }
        (done, time) = (done + 1, time + before.elapsed());
        if let Some(warning) = autosave.tend(&mut world) {
            bar.suspend(|| console::tell(format_args!("warning: {warning}")));
        }
        bar.inc(1);
    };
    bar.finish_and_clear();
    if done < ticks && outcome.is_ok() {
        let cause = signals::request().map_or("as the world is asleep".into(), |name| format!("by {name}"));
        console::tell(format_args!("stopped {cause}, after {done} of {ticks} ticks"));
    }

    let saved = world.file().is_some().then(|| world.save()).transpose();
    animation.map(Animation::finish).transpose()?;
    outcome?;
    if let Some(path) = &args.png {
        renderer.draw(&world, &camera(&world))?;
        write_png(path, renderer.pixels(), camera(&world).size())?;
    }
    if let Some(path) = &args.map {
        world.copy(region(args, &world))?.write_png(path, world.materials())?;
    }
    saved?;
    report(args, &world, time.as_secs_f64() * 1e3 / done.max(1) as f64)
}

fn region(args: &RunArgs, world: &World) -> CellRect {
    let whole = if world.is_endless() {
        CellRect::centred(world.view().centre(), STANDARD_VIEW.0, STANDARD_VIEW.1)
    } else {
        world.bounds()
    };
    args.region.unwrap_or(whole)
}

/// Refuses, before any time is spent, outputs that could not be written or would replace the input.
fn check_outputs(args: &RunArgs, region: CellRect) -> Result<()> {
    for (path, zoom) in [(&args.png, args.zoom), (&args.gif, args.zoom), (&args.map, 1)] {
        let Some(path) = path else { continue };
        let (name, (width, height)) = (path.display(), (region.width() * zoom, region.height() * zoom));
        let fits = u64::from(width) * u64::from(height) <= MAX_PIXELS && width.max(height) <= MAX_SIDE;
        ensure!(
            fits,
            "{name}: {width}×{height} is past the limit of 8192×8192 pixels in all; choose a --region"
        );
        let same = |other: &PathBuf| other == path || same_file(path, other);
        ensure!(
            !same(&args.scene) && !args.world.save.iter().any(same),
            "{name}: a picture would replace the scene or the world"
        );
        ensure!(
            std::path::absolute(path)?.parent().is_some_and(|folder| folder.is_dir()),
            "{name}: there is no such folder"
        );
    }
    Ok(())
}

fn report(args: &RunArgs, world: &World, ms_per_tick: f64) -> Result<()> {
    let (stats, hash) = (world.stats(), world.hash()?.to_string());
    let number = |cells: f64| if cells.fract() == 0.0 { json!(cells as u64) } else { json!(cells) };
    let totals = world.totals(region(args, world))?;
    let totals: Map<_, _> = totals
        .iter()
        .map(|(id, amount)| (world.materials()[id].name().into(), number(amount.cells())))
        .collect();
    if args.json {
        let report = json!({
            "tick": world.tick(),
            "hash": hash,
            "asleep": world.is_asleep(),
            "awake_chunks": stats.awake_chunks,
            "loaded_chunks": stats.loaded_chunks,
            "particles": stats.particles,
            "totals": totals,
            "ms_per_tick": ms_per_tick,
            "threads": stats.threads,
            "simd": stats.simd,
            "seed": world.seed(),
        });
        return console::print(&report.to_string());
    }
    let total =
        |(name, cells): (&String, &Value)| format!("\n{:>14.2}  {name}", cells.as_f64().unwrap_or_default());
    console::print(&format!(
        "tick {}, hash {hash}\n{} of {} chunks awake; {ms_per_tick:.3} ms a tick; threads {}, SIMD {}{}",
        world.tick(),
        stats.awake_chunks,
        stats.loaded_chunks,
        stats.threads,
        stats.simd,
        totals.iter().map(total).collect::<String>(),
    ))
}
