//! The built-in terrain: strata, caves and ores, with the surface and the features put together.
//!
//! It is at rest by construction. Any loose cell that could move is made solid, which unsettles no other,
//! and needs only the cells next to it. World files rely on the output: to change it, add a version.

use super::{
    Generator, NewChunk,
    features::{DEEP, Pocket, TALLEST_TREE, Tree},
    stuff::{NAMES, Stuff},
    surface::{Biome, Column, SEA, Surface, noise, ramp},
};
use crate::{
    base::{
        chance::{Dice, Purpose},
        geometry::{CellPos, CellRect},
    },
    materials::MaterialId,
};

/// The smooth noises at one cell.
#[derive(Clone, Copy)]
struct Sample {
    tunnel: f32,
    cavern: f32,
    warp: f32,
    vein: f32,
}

/// Noise is sampled this many cells apart, and blended in between.
const LATTICE: usize = 4;

pub(crate) struct Earth;

impl Generator for Earth {
    fn name(&self) -> &str {
        "earth"
    }

    fn horizon(&self, seed: u64, x: i32) -> i32 {
        Surface::new(seed).column(x).ground + 6
    }

    fn generate(&self, chunk: &mut NewChunk) {
        let (origin, stride) = (chunk.rect().min(), chunk.stride);
        let Some(site) = Site::new(chunk.seed(), chunk.rect(), stride) else { return };
        let ids: Vec<_> =
            NAMES.iter().map(|name| chunk.materials().id(name).unwrap_or(MaterialId::AIR)).collect();
        if stride >= LATTICE {
            for (x, y) in (0..64).step_by(stride).flat_map(|y| (0..64).step_by(stride).map(move |x| (x, y))) {
                let pos = origin.offset(x as i32, y as i32);
                let stuff = site.stuff(pos, &site.columns[x / stride], || site.sample(pos));
                chunk.materials[y..y + stride]
                    .iter_mut()
                    .for_each(|row| row[x..x + stride].fill(ids[stuff as usize]));
            }
            return;
        }
        let raw = site.with_margin(origin);
        for (y, row) in chunk.materials.iter_mut().enumerate() {
            for (x, id) in row.iter_mut().enumerate() {
                *id = ids[settled(&raw, x + 1, y + 1) as usize];
            }
        }
    }
}

fn settled(raw: &[[Stuff; 66]; 66], x: usize, y: usize) -> Stuff {
    let (here, above, below) = (raw[y][x], raw[y - 1][x], raw[y + 1][x]);
    let other_fluid = |other: Stuff| other.is_fluid() && other != here;
    let moves = match here {
        _ if here == Stuff::Air || here >= Stuff::Stone => false,
        Stuff::Methane => [above, below, raw[y][x - 1], raw[y][x + 1]].contains(&Stuff::Air),
        _ if here.is_fluid() => [below, raw[y][x - 1], raw[y][x + 1]].into_iter().any(other_fluid),
        _ => {
            below.is_fluid()
                || [x - 1, x + 1].into_iter().any(|x| raw[y][x].is_fluid() && raw[y + 1][x].is_fluid())
        }
    };
    if moves { here.crust() } else { here }
}

/// What one chunk needs to know.
struct Site {
    dice: Dice,
    noises: [fastnoise_lite::FastNoiseLite; 4],
    /// From one column left of the chunk; for a sketch, one for each stride.
    columns: Vec<Column>,
    trees: Vec<Tree>,
    pockets: Vec<Pocket>,
}

impl Site {
    /// `None` for open sky.
    fn new(seed: u64, rect: CellRect, stride: usize) -> Option<Self> {
        // No mountain is this high.
        if rect.max().y < -800 {
            return None;
        }
        let (surface, dice, area) = (Surface::new(seed), Dice::new(seed, 0, Purpose::Terrain), rect.grown(1));
        let columns: Vec<_> = if stride >= LATTICE {
            (rect.min().x..=rect.max().x).step_by(stride).map(|x| surface.column(x)).collect()
        } else {
            (area.min().x..=area.max().x).map(|x| surface.column(x)).collect()
        };
        let grounds = || columns.iter().map(|column| column.ground);
        let (highest, lowest) = (grounds().min()?, grounds().max()?);
        if area.max().y < highest.min(SEA) - 2 * TALLEST_TREE {
            return None;
        }
        let trees = if area.min().y <= lowest { Tree::near(&surface, dice, area) } else { Vec::new() };
        let pockets = if area.max().y > highest { Pocket::near(&surface, dice, area) } else { Vec::new() };
        let noises = [(5, 420.0, 3), (6, 520.0, 2), (7, 110.0, 2), (8, 170.0, 2)];
        let noises = noises.map(|(salt, wavelength, octaves)| noise(seed, salt, wavelength, octaves));
        Some(Self { dice, noises, columns, trees, pockets })
    }

    fn noises(&self, pos: CellPos) -> [f32; 4] {
        // Caves and veins are wider than they are high.
        let squash = [1.6, 1.9, 1.0, 2.4];
        std::array::from_fn(|at| {
            self.noises[at].get_noise_2d(f64::from(pos.x), f64::from(pos.y) * squash[at])
        })
    }

    fn sample(&self, pos: CellPos) -> Sample {
        let [tunnel, cavern, warp, vein] = self.noises(pos);
        Sample { tunnel, cavern, warp, vein }
    }

    /// The chunk and one cell around it, before settling.
    fn with_margin(&self, origin: CellPos) -> [[Stuff; 66]; 66] {
        const POINTS: usize = 64 / LATTICE + 3;
        let mut lattice = [[[0.0; 4]; POINTS]; POINTS];
        let highest = self.columns.iter().map(|column| column.ground).min().unwrap_or(0);
        for (row, points) in lattice.iter_mut().enumerate() {
            let y = origin.y + (row as i32 - 1) * LATTICE as i32;
            if y + LATTICE as i32 >= highest {
                *points = std::array::from_fn(|at| {
                    self.noises(CellPos::new(origin.x + (at as i32 - 1) * LATTICE as i32, y))
                });
            }
        }
        let blend = |a: [f32; 4], b: [f32; 4], at: usize| -> [f32; 4] {
            std::array::from_fn(|lane| {
                a[lane] + (b[lane] - a[lane]) * ((at % LATTICE) as f32 / LATTICE as f32)
            })
        };
        std::array::from_fn(|row| {
            let y = row + LATTICE - 1;
            let points: [_; POINTS] =
                std::array::from_fn(|at| blend(lattice[y / LATTICE][at], lattice[y / LATTICE + 1][at], y));
            std::array::from_fn(|column| {
                let x = column + LATTICE - 1;
                self.stuff(origin.offset(column as i32 - 1, row as i32 - 1), &self.columns[column], || {
                    let [tunnel, cavern, warp, vein] = blend(points[x / LATTICE], points[x / LATTICE + 1], x);
                    Sample { tunnel, cavern, warp, vein }
                })
            })
        })
    }

    #[inline(always)]
    fn stuff(&self, pos: CellPos, column: &Column, sample: impl FnOnce() -> Sample) -> Stuff {
        let (depth, rough) = (pos.y - column.ground, (self.dice.roll(pos) & 15) as i32);
        if depth < 0 {
            let tree = self.trees.iter().find_map(|tree| tree.at(pos, rough));
            return if pos.y >= SEA { Stuff::Water } else { tree.unwrap_or(Stuff::Air) };
        }
        let sample = sample();
        if let Some(stuff) = self.pockets.iter().find_map(|pocket| pocket.at(pos, sample.warp, rough)) {
            return stuff;
        }
        let room = ramp(depth as f32 - column.roof, 0.0, 50.0);
        let tunnel =
            sample.tunnel.abs() < (0.055 + 0.05 * sample.cavern + 0.02 * sample.warp) * room * 1.5 - 0.03;
        if tunnel || (sample.cavern + 0.12 * sample.warp) * room > 0.58 {
            return Stuff::Air;
        }
        let ([sand, snow, dirt], ragged) = (column.cover, depth + rough / 6);
        match () {
            () if depth < sand => Stuff::Sand,
            () if depth < sand + snow => Stuff::Snow,
            () if column.biome == Biome::Forest && ragged < 4 => Stuff::Grass,
            () if ragged < sand + snow + dirt => Stuff::Dirt,
            () if ragged < sand * 2 => Stuff::Sandstone,
            () => rock(pos.y, depth, sample, rough),
        }
    }
}

fn rock(y: i32, depth: i32, sample: Sample, rough: i32) -> Stuff {
    let bent = y + (sample.cavern * 60.0 + sample.warp * 7.0) as i32 + rough / 5;
    let (deep, stratum) = (bent > DEEP, crate::base::chance::mix(bent.div_euclid(30) as u64) % 8);
    if depth > 60 {
        if sample.vein > 0.68 {
            return if deep { Stuff::Iron } else { Stuff::Coal };
        }
        if sample.vein < -0.72 {
            return Stuff::Gravel;
        }
        if sample.vein.abs() < (sample.warp - 0.3) * 0.14 {
            return match sample.tunnel {
                0.2.. => Stuff::Copper,
                ..-0.3 if deep => Stuff::Gold,
                ..-0.3 => Stuff::Iron,
                _ => Stuff::Stone,
            };
        }
    }
    match (stratum, deep) {
        (0..6, true) => Stuff::Basalt,
        (0 | 1, false) => Stuff::Limestone,
        (2, false) => Stuff::Sandstone,
        _ => Stuff::Stone,
    }
}
