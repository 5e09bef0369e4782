//! The bare ground around one chunk: what is rock, what is cave, and what fills that. It can be asked about any cell nearby.

use std::cell::OnceCell;

use super::{
    biomes::Biome,
    chance::{Noise, Roll, Topic, between},
    provinces::{Province, Provinces},
    relief::{BOTTOM, Column},
    stuff::*,
    tunnels::{Bore, Tunnels},
};
use crate::{
    base::{
        chance::mix,
        geometry::{CellPos, CellRect},
    },
    terrain::surface::{SEA, ramp},
};

/// Noise is sampled this many cells apart, and blended in between.
const LATTICE: i32 = 8;
/// How far from the chunk it may be asked.
const MARGIN: (i32, i32) = (104, 176);
/// The bed of the sea is looked at this many cells apart.
const SOUNDING: i32 = 32;
/// Caverns and provinces begin this far under the surface.
pub(super) const ROOF: i32 = 60;
const SNOW_LINE: i32 = -230;
const BRIDGE: f32 = 8.0;

pub(super) struct Noises([Noise; 5]);

impl Noises {
    pub fn new(seed: u64) -> Self {
        Self(
            [(4, 430.0, 3), (5, 64.0, 2), (6, 180.0, 2), (7, 420.0, 1), (8, 420.0, 1)]
                .map(|(salt, length, octaves)| Noise::new(seed, salt, length, octaves)),
        )
    }

    pub fn warp(&self, pos: CellPos) -> [f32; 2] {
        [3, 4].map(|index| self.0[index].at(pos.x, pos.y.into()))
    }
}

/// All that is smooth at one cell.
#[derive(Clone, Copy)]
struct Sample {
    /// Above 0 in a cavern.
    cavern: f32,
    detail: f32,
    vein: f32,
    warp: [f32; 2],
    seal: f32,
    province: usize,
}

struct Strip {
    column: Option<Column>,
    bores: OnceCell<Vec<Bore>>,
    lowest: OnceCell<Option<i32>>,
}

pub(super) struct Ground<'a> {
    pub seed: u64,
    /// For a sketch: cells are far apart, and need not be exact.
    is_rough: bool,
    area: CellRect,
    /// `None` if the surface is too far above to matter.
    surface: Option<&'a dyn Fn(i32) -> Column>,
    noises: Noises,
    provinces: OnceCell<Provinces>,
    tunnels: OnceCell<Tunnels>,
    lattice: Vec<OnceCell<Sample>>,
    strips: Vec<OnceCell<Strip>>,
    soundings: [OnceCell<i32>; 16],
    roughness: u64,
}

impl<'a> Ground<'a> {
    pub fn new(seed: u64, rect: CellRect, is_rough: bool, surface: &'a dyn Fn(i32) -> Column) -> Self {
        let area =
            CellRect::between(rect.min().offset(-MARGIN.0, -MARGIN.1), rect.max().offset(MARGIN.0, MARGIN.1));
        let points = (area.width() / LATTICE as u32 + 1) * (area.height() / LATTICE as u32 + 1);
        Self {
            seed,
            is_rough,
            area,
            surface: (area.min().y < BOTTOM).then_some(surface),
            noises: Noises::new(seed),
            provinces: OnceCell::new(),
            tunnels: OnceCell::new(),
            lattice: vec![OnceCell::new(); if is_rough { 0 } else { points as usize }],
            strips: (0..area.width()).map(|_| OnceCell::new()).collect(),
            soundings: Default::default(),
            roughness: Roll::new(seed, Topic::Roughness, 0, 0).0,
        }
    }

    /// A number below 16 that differs from cell to cell.
    pub fn rough(&self, pos: CellPos) -> i32 {
        (mix(self.roughness ^ (pos.x as u64) << 32 ^ u64::from(pos.y as u32)) & 15) as i32
    }

    fn provinces(&self) -> &Provinces {
        self.provinces.get_or_init(|| Provinces::near(self.seed, self.area))
    }

    fn strip(&self, x: i32) -> &Strip {
        let new = || Strip {
            column: self.surface.map(|column| column(x)),
            bores: OnceCell::new(),
            lowest: OnceCell::new(),
        };
        self.strips[(x - self.area.min().x) as usize].get_or_init(new)
    }

    pub fn column(&self, x: i32) -> Option<Column> {
        self.strip(x).column
    }

    /// The row of the lowest ground nearby.
    fn lowest(&self, x: i32) -> Option<i32> {
        let (surface, first, own) =
            (self.surface?, self.area.min().x.div_euclid(SOUNDING) - 2, x.div_euclid(SOUNDING));
        let sounding =
            |at: i32| *self.soundings[(at - first) as usize].get_or_init(|| surface(at * SOUNDING).ground);
        let [left, right] = [own, own + 1].map(|at| (at - 2..=at + 2).map(sounding).max().unwrap_or(0));
        Some(left + (right - left) * x.rem_euclid(SOUNDING) / SOUNDING)
    }

    fn measure(&self, pos: CellPos) -> Sample {
        // Caverns and veins are wider than they are high.
        let [cavern, detail, vein] = [(0, 1.7), (1, 1.0), (2, 2.6)]
            .map(|(index, squash)| self.noises.0[index].at(pos.x, f64::from(pos.y) * squash));
        let (warp, all) = (self.noises.warp(pos), self.provinces());
        let lie = all.lie(pos, warp);
        let [own, other] = lie.nearest.map(|index| all.0[index].closeness);
        let cavern = cavern + 0.1 * detail - between(other, own, ramp(lie.inside, -90.0, 90.0));
        Sample { cavern, detail, vein, warp, seal: lie.seal, province: lie.nearest[0] }
    }

    fn sample(&self, pos: CellPos) -> Sample {
        if self.is_rough {
            return self.measure(pos);
        }
        let (min, width) = (self.area.min(), self.area.width() as i32 / LATTICE + 1);
        let (x, y) = (pos.x - min.x, pos.y - min.y);
        let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| {
            let (x, y) = (x / LATTICE + dx, y / LATTICE + dy);
            self.lattice[(y * width + x) as usize]
                .get_or_init(|| self.measure(min.offset(x * LATTICE, y * LATTICE)))
        });
        let [across, down] = [x, y].map(|at| (at % LATTICE) as f32 / LATTICE as f32);
        let blend = |of: fn(&Sample) -> f32| {
            between(between(of(a), of(b), across), between(of(c), of(d), across), down)
        };
        let warp = [blend(|it| it.warp[0]), blend(|it| it.warp[1])];
        let province = if [b, c, d].iter().all(|it| it.province == a.province) {
            a.province
        } else {
            // Two rocks mingle at their border.
            let rough = self.rough(pos);
            self.provinces().lie(pos.offset(rough % 4 * 2 - 3, rough / 4 * 2 - 3), warp).nearest[0]
        };
        Sample {
            cavern: blend(|it| it.cavern),
            detail: blend(|it| it.detail),
            vein: blend(|it| it.vein),
            warp,
            seal: blend(|it| it.seal),
            province,
        }
    }

    pub fn province(&self, pos: CellPos) -> &Province {
        &self.provinces().0[self.sample(pos).province]
    }

    /// How far under the surface a cell is, as its own column has it.
    pub fn depth(&self, pos: CellPos) -> i32 {
        self.column(pos.x).map_or(i32::MAX / 2, |column| pos.y - column.ground)
    }

    pub fn at(&self, pos: CellPos) -> Stuff {
        let Some(column) = self.column(pos.x) else { return self.below(pos, self.sample(pos), None) };
        let lean = if column.is_built || self.is_rough {
            0.0
        } else {
            column.zone.biome.traits().overhang * column.own
        };
        let open = || match column.zone.lava_at(pos.x) {
            Some(level) if pos.y >= level => LAVA,
            _ if pos.y >= SEA => WATER,
            _ => AIR,
        };
        if pos.y < column.ground - if lean > 0.0 { 150 } else { 0 } {
            return open();
        }
        let sample = self.sample(pos);
        let ground =
            self.column(pos.x + (lean * (sample.vein + 0.5 * sample.detail)) as i32).unwrap_or(column).ground;
        if pos.y < ground { open() } else { self.below(pos, sample, Some(Column { ground, ..column })) }
    }

    fn below(&self, pos: CellPos, sample: Sample, column: Option<Column>) -> Stuff {
        let (strip, province) = (self.strip(pos.x), &self.provinces().0[sample.province]);
        let depth = column.map_or(i32::MAX / 2, |it| pos.y - it.ground);
        // Caves stay under the bed of water, and out of cliffs, which they would cut through.
        let is_sheer =
            column.is_some_and(|it| it.zone.biome.is_sheer() || it.other.biome.is_sheer() && it.own < 1.0);
        let bed = strip
            .lowest
            .get_or_init(|| self.lowest(pos.x))
            .filter(|&bed| is_sheer || bed > SEA - 12 && pos.y > SEA - 70);
        let mut room = (1.0 - sample.seal) * bed.map_or(1.0, |bed| ramp((pos.y - bed) as f32, 24.0, 70.0));
        if let Some(zone) = column.map(|it| it.zone).filter(|zone| zone.biome == Biome::Volcano) {
            let (across, down) = (
                (pos.x - zone.middle()) as f32 + 30.0 * sample.warp[0] * ramp(depth as f32, 0.0, 90.0),
                (pos.y - 180) as f32,
            );
            let from_lava = (across.abs() - 7.0 + down.max(0.0))
                .min((across * across / 4.0 + down * down).sqrt() - 70.0)
                + 6.0 * sample.detail;
            if from_lava < 16.0 {
                return if from_lava < 0.0 { LAVA } else { BASALT };
            }
            room *= ramp(from_lava, 70.0, 130.0);
        }
        let liquid = province.pool.filter(|pool| pos.y >= pool.1).map(|pool| pool.0);
        let (covered, mut is_bridge) = (ramp(depth as f32, 14.0, ROOF as f32), false);
        for bore in strip
            .bores
            .get_or_init(|| self.tunnels.get_or_init(|| Tunnels::near(self.seed, self.area)).bores(pos.x))
        {
            let room =
                if bore.may_surface && !column.is_some_and(|it| it.is_built) { room } else { room * covered };
            let up = (bore.floor - pos.y) as f32;
            if up > 0.0 && up < (bore.height + 6.0 * sample.detail) * room {
                return liquid.unwrap_or(WAY);
            }
            is_bridge |= bore.has_bridges
                && up <= 0.0
                && -up < (BRIDGE + 5.0 * sample.detail) * (bore.height / 20.0).min(1.0);
        }
        let room = room * ramp(depth as f32, ROOF as f32 - 20.0, ROOF as f32 + 70.0);
        if room > 0.0 && !is_bridge && sample.cavern > 0.9 * (1.0 - room) {
            return liquid.unwrap_or(AIR);
        }
        let rough = self.rough(pos);
        let stratum = |thickness: i32| {
            mix((pos.y + (sample.warp[1] * 46.0 + sample.detail * 5.0) as i32 + rough / 6)
                .div_euclid(thickness) as u64)
                % 8
        };
        match column {
            Some(column)
                if depth + (sample.vein * 40.0) as i32 + rough < 2 * ROOF && liquid.is_none()
                    || pos.y < SEA + rough =>
            {
                let bent = pos.x
                    + (90.0 * sample.vein + 30.0 * sample.detail) as i32 * depth.min(24) / 24
                    + rough / 2
                    - 4;
                let is_own = (column.zone.start..column.zone.end).contains(&bent);
                let column = if is_own { column } else { Column { zone: column.other, own: 0.0, ..column } };
                cover(pos, column, depth, rough, sample.detail)
                    .unwrap_or(column.zone.biome.traits().rocks[usize::from(stratum(13) < 3)])
            }
            // No ore is near a liquid, which might act on it.
            _ if province.pool.is_none_or(|pool| pos.y < pool.1 - 8)
                && sample.seal == 0.0
                && let Some(ore) = ore(sample) =>
            {
                province.kind.ores[ore]
            }
            _ => province.kind.rocks[usize::from(stratum(province.beds.0) < province.beds.1)],
        }
    }
}

fn ore(sample: Sample) -> Option<usize> {
    if sample.vein + 0.15 * sample.detail > 0.62 {
        Some(0)
    } else {
        (sample.vein.abs() < (sample.warp[0] + 0.3 * sample.detail - 0.25) * 0.1).then_some(1)
    }
}

/// It thins out towards the end of a zone.
fn cover(pos: CellPos, column: Column, depth: i32, rough: i32, detail: f32) -> Option<Stuff> {
    let (traits, thickness) = (column.zone.biome.traits(), |cells: i32| {
        (cells as f32 * (0.15 + 0.85 * column.own) * (1.0 + 0.3 * detail)).ceil() as i32
    });
    let [top, under] = match traits.cover {
        _ if traits.is_cold && column.ground + (40.0 * detail) as i32 <= SNOW_LINE => {
            [(SNOW, 8), traits.cover[1]]
        }
        [(GRASS, _), _] if column.ground > SEA - 7 => [(SAND, 7), traits.cover[1]],
        [(SNOW, _), _] if pos.y >= SEA - 2 => [(GRAVEL, 4), (STONE, 0)],
        usual => usual,
    };
    [(top.0, thickness(top.1)), (under.0, thickness(top.1 + under.1) - rough / 6)]
        .into_iter()
        .find(|layer| depth < layer.1)
        .map(|layer| layer.0)
}
