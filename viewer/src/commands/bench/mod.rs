//! `grainfall bench`: what this CPU can do, and how that grows with its cores.

mod baseline;
mod measure;
mod plot;
mod table;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use grainfall::{CellRect, Options, Scene};
use measure::{Measurement, median_by};
use serde::Serialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::{
    base::{console, signals},
    cli::BenchArgs,
    files::claims::{Claims, Output},
};

const SCENES: [&str; 8] = ["mix", "sandfall", "dam", "settled", "acid", "nitro", "mayhem", "mix-4096"];
/// The cells of a benchmark scene of the usual size. A larger one gets fewer ticks, and one run.
const USUAL_CELLS: u64 = 1024 * 1024;
const MIN_TICKS: u64 = 15;
/// The baseline is slow, so a longer run of it is not repeated.
const MAX_REPEATED_BASELINE_TICKS: u32 = 150;
/// The cells that each thread adds to the box in weak scaling.
const WEAK_TILE: (usize, usize) = (512, 1024);
/// The most tiles across and down in a box that stays within the limits.
const MAX_TILES: (usize, usize) = (32, 16);
const MAX_WEAK_THREADS: usize = 256;
const WEAK_TICKS: u32 = 100;
/// Each thread runs a world of this for the ceiling.
const CEILING: (&str, u32) = ("mix", 150);
const PROJECTED_CORES: [usize; 2] = [8, 16];

#[derive(Serialize)]
struct Report {
    cpu: String,
    cores: usize,
    simd: String,
    warnings: Vec<String>,
    /// The same world on more and more threads.
    strong: Vec<Series>,
    /// A world that grows with the threads.
    weak: Vec<Weak>,
    ceilings: Vec<Ceiling>,
    projections: Vec<Projection>,
}

#[derive(Serialize)]
struct Series {
    scene: String,
    cells: u64,
    ticks: u32,
    baseline_ms_per_tick: Option<f64>,
    /// One copy of as many cells in memory.
    copy_ms: f64,
    hashes_match: bool,
    runs: Vec<Run>,
}

#[derive(Serialize)]
struct Run {
    #[serde(flatten)]
    measured: Measurement,
    speed_up: f64,
    efficiency: f64,
    times_baseline: Option<f64>,
    /// How many copies of the cells would fit in a tick.
    times_copy: f64,
}

#[derive(Serialize)]
struct Weak {
    scene: String,
    threads: usize,
    ms_per_tick: f64,
    efficiency: f64,
}

/// The speed-up that the machine itself allows: that of as many worlds as threads, which share nothing.
#[derive(Serialize)]
struct Ceiling {
    threads: usize,
    speed_up: f64,
}

/// Amdahl's law on the measured serial share. It leaves out memory bandwidth, so it is an upper bound.
#[derive(Serialize)]
struct Projection {
    scene: String,
    cores: usize,
    projected_speed_up: f64,
}

/// A scene that is fit to measure.
struct Subject {
    scene: PathBuf,
    bounds: CellRect,
    inputs: Vec<PathBuf>,
}

impl Subject {
    fn open(scene: &Path, options: &Options) -> Result<Self> {
        let scene = scene.to_str().map_or(scene, |name| Path::new(name.trim()));
        let Scene { world, inputs, .. } = Scene::open(scene, options)?;
        ensure!(
            !world.is_endless(),
            "`{}` is not a closed box, so it has no size to measure against",
            scene.display()
        );
        Ok(Self { scene: scene.into(), bounds: world.bounds(), inputs })
    }
}

/// Refuses a bad scene or output before any time is spent.
fn subjects(args: &BenchArgs, materials: &[PathBuf], options: &Options) -> Result<Vec<Subject>> {
    let scenes =
        if args.scenes.is_empty() { SCENES.map(PathBuf::from).to_vec() } else { args.scenes.clone() };
    let subjects = scenes.iter().map(|scene| Subject::open(scene, options)).collect::<Result<Vec<_>>>()?;
    if let Some(path) = &args.svg {
        let inputs: Vec<_> = subjects.iter().flat_map(|subject| subject.inputs.clone()).collect();
        Claims::new(materials, &inputs).add("--svg", Output::Picture, path)?;
    }
    Ok(subjects)
}

pub fn bench(args: &BenchArgs, materials: &[PathBuf], options: Options) -> Result<()> {
    let subjects = subjects(args, materials, &options)?;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let doubling = (0..).map(|power| 1 << power).take_while(|&count| count < cores).chain([cores]);
    let mut threads = if args.threads.is_empty() { doubling.collect() } else { args.threads.clone() };
    // Speed-up is always against one thread.
    threads.push(1);
    threads.sort_unstable();
    threads.dedup();
    let most = threads[threads.len() - 1];
    let warnings: Vec<_> = (most > cores)
        .then(|| format!("{most} threads exceed this machine's {cores} cores, so they take turns"))
        .into_iter()
        .collect();
    warnings.iter().for_each(|warning| console::tell(format_args!("warning: {warning}")));

    let weak_counts = if args.scenes.is_empty() { &threads[..] } else { &[] };
    let bar = console::progress_bar(
        (subjects.len() * args.repeats as usize * threads.len() + weak_counts.len()) as u64,
    );
    let strong = subjects
        .iter()
        .map(|subject| series(subject, args, &options, &threads, &bar))
        .collect::<Result<Vec<_>>>()?;
    let mut weak: Vec<Weak> = Vec::new();
    for &count in weak_counts.iter().filter(|&&count| count <= MAX_WEAK_THREADS) {
        let across = (1..=count.min(MAX_TILES.0))
            .rev()
            .find(|across| count % across == 0 && count / across <= MAX_TILES.1);
        let Some(across) = across else { continue };
        let scene = format!("mix-{}x{}", WEAK_TILE.0 * across, WEAK_TILE.1 * count / across);
        bar.set_message(scene.clone());
        let ms_per_tick =
            measure::measure(scene.as_ref(), &options, count, args.ticks.unwrap_or(WEAK_TICKS))?.ms_per_tick;
        let efficiency = weak.first().map_or(1.0, |one| one.ms_per_tick / ms_per_tick);
        weak.push(Weak { scene, threads: count, ms_per_tick, efficiency });
        bar.inc(1);
    }
    bar.set_message("ceiling");
    let ceilings = ceilings(args, &options, &threads, cores)?;
    bar.finish_and_clear();

    let largest = strong.iter().max_by_key(|series| series.cells).into_iter();
    let project = |series: &Series, cores: usize| {
        let serial = series.runs[0].measured.serial_share;
        Projection {
            scene: series.scene.clone(),
            cores,
            projected_speed_up: 1.0 / (serial + (1.0 - serial) / cores as f64),
        }
    };
    let beyond = || PROJECTED_CORES.into_iter().filter(|&count| count > most.min(cores));
    let projections = largest.flat_map(|series| beyond().map(|cores| project(series, cores))).collect();
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()))?;
    let cpu = system.cpus().first().map_or("unknown CPU", |cpu| cpu.brand().trim()).to_owned();
    let simd = grainfall::World::boxed(1, 1, &options)?.stats().simd;
    let report = Report { cpu, cores, simd, warnings, strong, weak, ceilings, projections };

    signals::defer();
    console::print(&if args.json { serde_json::to_string_pretty(&report)? } else { table::table(&report) })?;
    args.svg.as_ref().map(|path| plot::plot(&report, path)).transpose()?;
    match report.strong.iter().find(|series| !series.hashes_match) {
        Some(series) => bail!("the hash of `{}` differs between thread counts", series.scene),
        None => Ok(()),
    }
}

fn ceilings(args: &BenchArgs, options: &Options, threads: &[usize], cores: usize) -> Result<Vec<Ceiling>> {
    let time =
        |count| measure::side_by_side(CEILING.0.as_ref(), options, count, args.ticks.unwrap_or(CEILING.1));
    let ceiling = |&threads: &usize| {
        let rounds = (0..args.repeats)
            .map(|_| Ok(threads as f64 * time(1)? / time(threads)?))
            .collect::<Result<_>>()?;
        Ok(Ceiling { threads, speed_up: median_by(rounds, |it| *it).unwrap_or_default() })
    };
    threads.iter().filter(|count| (2..=cores).contains(count)).map(ceiling).collect()
}

fn series(
    subject: &Subject,
    args: &BenchArgs,
    options: &Options,
    threads: &[usize],
    bar: &indicatif::ProgressBar,
) -> Result<Series> {
    let scene = subject.scene.to_string_lossy();
    bar.set_message(scene.to_string());
    let bounds = subject.bounds;
    let name = scene.split('-').next().unwrap_or_default();
    let usual: u64 = match name {
        "mix" => 150,
        "sandfall" | "settled" => 100,
        "acid" | "nitro" => 30,
        _ => 600,
    };
    let ticks = args.ticks.unwrap_or((usual * USUAL_CELLS / bounds.area()).clamp(MIN_TICKS, usual) as u32);
    let (mut baselines, mut rounds) = (Vec::new(), Vec::new());
    // Rounds take turns, so that a change in the machine's load falls on all alike.
    let repeats = if bounds.area() > USUAL_CELLS || bounds.area() == USUAL_CELLS && name == "acid" {
        1
    } else {
        args.repeats
    };
    bar.inc(u64::from(args.repeats - repeats) * threads.len() as u64);
    for round in 0..repeats {
        if bounds.width() == bounds.height() && (round == 0 || ticks <= MAX_REPEATED_BASELINE_TICKS) {
            baselines
                .extend(baseline::Grid::new(name, bounds.width() as usize).map(|mut grid| grid.time(ticks)));
        }
        for &count in threads {
            rounds.push(measure::measure(&subject.scene, options, count, ticks)?);
            bar.inc(1);
        }
    }
    let hashes_match = rounds.iter().all(|run| run.hash == rounds[0].hash);
    let (baseline, copy_ms) = (median_by(baselines, |ms| *ms), measure::copy_ms(bounds.area()));
    let typical = |count: usize| {
        median_by(rounds.iter().filter(|run| run.threads == count).collect(), |run| run.ms_per_tick)
    };
    let one = typical(1).map_or(0.0, |run| run.ms_per_tick);
    let run = |measured: &Measurement| {
        let ms = measured.ms_per_tick;
        Run {
            speed_up: one / ms,
            efficiency: one / ms / measured.threads as f64,
            times_baseline: baseline.map(|baseline| baseline / ms),
            times_copy: ms / copy_ms,
            measured: measured.clone(),
        }
    };
    let runs = threads.iter().filter_map(|&count| typical(count)).map(run).collect();
    Ok(Series {
        scene: scene.into(),
        cells: bounds.area(),
        ticks,
        baseline_ms_per_tick: baseline,
        copy_ms,
        hashes_match,
        runs,
    })
}
