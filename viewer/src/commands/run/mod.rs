//! `grainfall run`: a simulation with no window.

mod report;

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use grainfall::{Camera, CellRect, Options, Renderer, Scene, World, Zoom};

use crate::{
    app::view::STANDARD_VIEW,
    base::{console, signals},
    cli::RunArgs,
    files::{
        autosave::Autosave,
        claims::{Claims, Output},
        pictures::{Animation, write_png},
        rescue, worlds,
    },
};

/// The most frames in an animation. A longer run is sped up to fit.
const MAX_FRAMES: u64 = 300;
const MAX_PIXELS: u64 = 8192 * 8192;
const MAX_SIDE: u32 = 16_384;
const DEFAULT_TICKS: u64 = 600;

pub fn run(args: &RunArgs, materials: &[PathBuf], options: Options) -> Result<()> {
    let Scene { mut world, end, notes, inputs, .. } = Scene::open(&args.scene, &args.world.add_to(options))?;
    notes.iter().for_each(console::tell);
    check_outputs(args, region(args, &world), Claims::new(materials, &inputs))?;
    signals::defer();
    if let Some(path) = &args.world.save {
        worlds::save_to(&mut world, path)?;
    }
    let ticks = args.ticks.or(end.map(|end| end.saturating_sub(world.tick()))).unwrap_or(DEFAULT_TICKS);
    run_world(args, &mut world, ticks)
}

/// Simulates and writes the outputs, or rescues the world if that panics.
pub(super) fn run_world(args: &RunArgs, world: &mut World, ticks: u64) -> Result<()> {
    rescue::catch(|| simulate(args, world, ticks)).unwrap_or_else(|| Err(rescue::after_panic(world)))
}

fn simulate(args: &RunArgs, world: &mut World, ticks: u64) -> Result<()> {
    let mut renderer = Renderer::new();
    renderer.set_look(args.look.into());
    let animation =
        args.gif.as_ref().map(|path| Animation::create(path, camera(args, world).size())).transpose()?;
    // How long a run to sleep will be is not known, so its frames thin out as it goes.
    let frame_gap = |done: u64| {
        let length = if args.until_asleep { done } else { ticks };
        length.div_ceil(MAX_FRAMES).max(Animation::TICKS_PER_FRAME)
    };

    let bar = console::progress_bar(ticks);
    let mut autosave = Autosave::new(args.world.checkpoint);
    let mut done = 0;
    let mut time = Duration::ZERO;
    let mut next_frame = 0;
    let outcome = loop {
        let over = done == ticks || args.until_asleep && world.is_asleep() || signals::request().is_some();
        if let Some(animation) = animation.as_ref().filter(|_| over || done == next_frame) {
            if let Err(error) = renderer.draw(world, &camera(args, world)) {
                break Err(error);
            }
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
        time += before.elapsed();
        done += 1;
        if let Some(warning) = autosave.tend(world) {
            bar.suspend(|| console::tell(format_args!("warning: {warning}")));
        }
        bar.inc(1);
    };
    bar.finish_and_clear();
    if done < ticks && outcome.is_ok() {
        let cause = signals::request().map_or("as the world is asleep".into(), |name| format!("by {name}"));
        console::tell(format_args!("stopped {cause}, after {done} of {ticks} ticks"));
    } else if args.until_asleep && !world.is_asleep() && outcome.is_ok() {
        console::tell(format_args!("the world is still awake after {ticks} ticks; --ticks allows more"));
    }

    let saved = worlds::save(world).map_err(|error| rescue::after_failed_save(world, error));
    let filmed = animation.map_or(Ok(()), Animation::finish);
    let written = outcome.map_err(Into::into).and_then(|()| write_stills(args, world, &mut renderer));
    // A failed save comes first, since its message says where the world went.
    saved.and(written).and(filmed)?;
    report::print(world, region(args, world), time.as_secs_f64() * 1e3 / done.max(1) as f64, args.json)
}

fn write_stills(args: &RunArgs, world: &World, renderer: &mut Renderer) -> Result<()> {
    if let Some(path) = &args.png {
        let camera = camera(args, world);
        renderer.draw(world, &camera)?;
        write_png(path, renderer.pixels(), camera.size())?;
    }
    if let Some(path) = &args.map {
        let region = region(args, world);
        world.copy(region)?.cooled().write_png(path, world.materials())?;
        let flying = world.particles().filter(|particle| region.contains(particle.0)).count();
        if flying > 0 {
            console::tell(format_args!(
                "the map leaves out particles in flight ({flying}); --save keeps them"
            ));
        }
    }
    Ok(())
}

fn camera(args: &RunArgs, world: &World) -> Camera {
    Camera::showing(region(args, world), Zoom::magnified(args.zoom))
}

fn region(args: &RunArgs, world: &World) -> CellRect {
    let whole = if world.is_endless() {
        CellRect::centred(world.view().centre(), STANDARD_VIEW.0, STANDARD_VIEW.1)
    } else {
        world.bounds()
    };
    args.region.unwrap_or(whole)
}

/// Refuses, before any time is spent, outputs that could not be written or would destroy something.
fn check_outputs(args: &RunArgs, region: CellRect, mut claims: Claims) -> Result<()> {
    if let Some(path) = &args.world.save {
        claims.add("--save", Output::World, path)?;
    }
    for (option, path, zoom) in
        [("--png", &args.png, args.zoom), ("--gif", &args.gif, args.zoom), ("--map", &args.map, 1)]
    {
        let Some(path) = path else { continue };
        let (width, height) = (region.width() * zoom, region.height() * zoom);
        ensure!(
            u64::from(width) * u64::from(height) <= MAX_PIXELS && width.max(height) <= MAX_SIDE,
            "{}: {width}×{height} is past the limit of 8192×8192 pixels in all; choose a --region",
            path.display()
        );
        claims.add(option, Output::Picture, path)?;
    }
    Ok(())
}
