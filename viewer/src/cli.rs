//! The command line.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use grainfall::{CellRect, Look, Materials, Options, Rgb, Scene};

use crate::base::text::{numbers, seed};

/// In pixels.
const MAX_WINDOW_SIDE: i32 = 8192;
/// In cells.
const MAX_REGION_SIDE: i32 = 16_384;
const MAX_THREADS: usize = 1024;

fn scene_help() -> String {
    let names = Scene::names().collect::<Vec<_>>().join(", ");
    format!("A .toml scene, a .png material map, a .grainfall world, or one of: {names}")
}

/// An endless world of falling sand. With no command, opens the window where you left off.
#[derive(Parser)]
#[command(name = "grainfall", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[arg(help = scene_help())]
    pub scene: Option<PathBuf>,
    /// Start a new world, and keep the old one beside it
    #[arg(long, conflicts_with_all = ["scene", "save"])]
    pub new: bool,
    /// Window size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<(u32, u32)>,
    /// Pixels per cell
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=50))]
    pub zoom: Option<u32>,
    /// Write play as a scene file, which `grainfall run` replays
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub world: WorldArgs,
    /// Add to or override the built-in materials and reactions
    #[arg(long, value_name = "FILE", global = true)]
    pub materials: Vec<PathBuf>,
    /// Add places and pieces to new worlds of the wilds
    #[arg(long, value_name = "FILE", global = true)]
    pieces: Vec<PathBuf>,
    /// `off` forces the portable path; results are identical
    #[arg(long, global = true, default_value = "auto", ignore_case = true)]
    simd: Simd,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Simd {
    Auto,
    Off,
}

#[derive(Subcommand)]
pub enum Command {
    /// Simulate with no window
    Run(RunArgs),
    /// Measure speed, and how it scales across cores
    Bench(BenchArgs),
    /// List and check the materials
    Materials {
        /// Print an array of objects
        #[arg(long)]
        json: bool,
        /// Print a Markdown table
        #[arg(long, conflicts_with = "json")]
        markdown: bool,
    },
}

/// What the window and `run` have in common.
#[derive(Args, Default, PartialEq)]
pub struct WorldArgs {
    /// Workers [default: every core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Seed of terrain and chance [default: the scene's, or 0]
    #[arg(long, value_name = "N", value_parser = seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Fastest free fall in cells per tick; 1 is the classic rule [default: 8]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=32))]
    pub max_fall: Option<u8>,
    /// Keep solids where they are: nothing comes loose
    #[arg(long)]
    pub no_bodies: bool,
    /// Read that colour of a map as that material; repeatable
    #[arg(long, value_name = "COLOUR=MATERIAL", value_parser = key)]
    pub key: Vec<(Rgb, String)>,
    /// The world file to write, checkpointed as it goes
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Ticks between checkpoints [default: every five seconds]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub checkpoint: Option<u64>,
}

#[derive(Args)]
pub struct RunArgs {
    #[arg(help = scene_help())]
    pub scene: PathBuf,
    /// Ticks to simulate from where the scene stands; 0 only converts [default: 600, or a whole recording]
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Stop early once nothing is awake and no edit is pending
    #[arg(long)]
    pub until_asleep: bool,
    /// The area that outputs and totals cover [default: the box, or the view]
    #[arg(long, value_name = "X,Y,W,H", value_parser = region, allow_hyphen_values = true)]
    pub region: Option<CellRect>,
    /// Write the picture as the window would draw it
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Write an animation
    #[arg(long, value_name = "FILE")]
    pub gif: Option<PathBuf>,
    /// Write the material map
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// Pixels per cell in the picture and the animation
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=50), default_value = "1")]
    pub zoom: u32,
    /// The style of the picture and the animation
    #[arg(long, default_value = "natural", ignore_case = true)]
    pub look: Style,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub world: WorldArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Style {
    Natural,
    Flat,
    Heat,
    Air,
}

impl From<Style> for Look {
    fn from(style: Style) -> Self {
        match style {
            Style::Natural => Self::Natural,
            Style::Flat => Self::Flat,
            Style::Heat => Self::Heat,
            Style::Air => Self::Air,
        }
    }
}

#[derive(Args)]
pub struct BenchArgs {
    /// Worker counts, such as 1,2,4 [default: from one to every core]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = thread_count)]
    pub threads: Vec<usize>,
    /// Built-in scenes, such as mix,dam-4096 [default: mix, sandfall, dam, settled, mix-4096, and weak scaling]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub scenes: Vec<PathBuf>,
    /// Ticks to time [default: what suits each scene]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub ticks: Option<u32>,
    /// Runs of each measurement, of which the median counts; `acid` and scenes over 1024×1024 are run once
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100), default_value = "3")]
    pub repeats: u32,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Plot speed-up against the ideal line
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

impl Cli {
    pub fn materials(&self) -> Result<Materials> {
        Ok(self.materials.iter().try_fold(Materials::default(), |set, path| set.with_file(path))?)
    }

    pub fn options(&self) -> Result<Options> {
        let for_window = self.scene.is_some()
            || self.new
            || self.size.is_some()
            || self.zoom.is_some()
            || self.record.is_some();
        if self.command.is_some() && (for_window || self.world != WorldArgs::default()) {
            bail!("put the command first, and its scene and options after it");
        }
        let materials = self.materials()?;
        let options = Options::new().materials(materials.clone()).simd(self.simd == Simd::Auto);
        if self.pieces.is_empty() {
            return Ok(options);
        }
        let wilds = self
            .pieces
            .iter()
            .try_fold(grainfall::Wilds::new(), |wilds, path| wilds.with_file(path, &materials))?;
        Ok(options.generator(wilds))
    }

    /// The files of materials and of pieces.
    pub fn definitions(&self) -> Vec<PathBuf> {
        [&self.materials[..], &self.pieces].concat()
    }
}

impl WorldArgs {
    pub fn add_to(&self, options: Options) -> Options {
        self.seed.into_iter().fold(self.add_all_but_the_seed(options), Options::seed)
    }

    pub fn add_all_but_the_seed(&self, mut options: Options) -> Options {
        options = self.threads.into_iter().fold(options, Options::threads);

        options = self.max_fall.into_iter().fold(options, Options::max_fall);
        options = self.no_bodies.then_some(false).into_iter().fold(options, Options::bodies);
        self.key.iter().fold(options, |options, (colour, material)| options.key(*colour, material))
    }
}

fn size(text: &str) -> Result<(u32, u32)> {
    let [width, height] = numbers(text, &['x', 'X', '×']).context("expected a size such as 1280x720")?;
    ensure!(
        [width, height].iter().all(|side| (1..=MAX_WINDOW_SIDE).contains(side)),
        "each side must be from 1 to {MAX_WINDOW_SIDE}"
    );
    Ok((width as u32, height as u32))
}

fn region(text: &str) -> Result<CellRect> {
    let [x, y, width, height] =
        numbers(text, &[',']).context("expected four whole numbers, such as -100,0,640,360")?;
    ensure!(
        [width, height].iter().all(|side| (1..=MAX_REGION_SIDE).contains(side)),
        "each side must be from 1 to {MAX_REGION_SIDE}"
    );
    ensure!(
        x.max(y) <= grainfall::WORLD_LIMIT && x.min(y) >= -grainfall::WORLD_LIMIT,
        "it is outside the world"
    );
    Ok(CellRect::new((x, y), width as u32, height as u32))
}

fn thread_count(text: &str) -> Result<usize> {
    text.trim()
        .parse()
        .ok()
        .filter(|count| (1..=MAX_THREADS).contains(count))
        .with_context(|| format!("expected a number from 1 to {MAX_THREADS}"))
}

fn key(text: &str) -> Result<(Rgb, String)> {
    let (colour, material) =
        text.split_once('=').ok_or_else(|| anyhow!("expected something like '#ff0000=lava'"))?;
    Ok((colour.parse()?, material.to_owned()))
}
