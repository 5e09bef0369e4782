//! What is drawn over the chunks anew in each tick: the air, particles, creatures, rays and flashes.

use ahash::AHashMap;

use super::{
    blend::blend,
    frame::Frame,
    layer::Layer,
    near::Near,
    palette::{Look, Setting},
    row::scaled,
};
use crate::{
    base::geometry::{CellPos, CellRect, ChunkPos, side_steps},
    grid::{grain::Grain, planes::ID},
    materials::verbs::Gait,
    sim::{
        Flash,
        air::{Probe, Sample},
        tuning::blast::FLASH_TICKS,
    },
    sim::{particle::Particle, workers::Workers},
    world::Scenery,
};

const HIGH_PRESSURE: u32 = 0xff_50_30;
const LOW_PRESSURE: u32 = 0x30_80_ff;
const WIND: u32 = 0x40_d8_90;
const FLASH: u32 = 0xff_f6_dc;
/// Each square of this many cells has a streak, as long as the way that the wind goes in `STREAK_TICKS`.
const STREAK_SPACING: i32 = 8;
const STREAK_TICKS: i32 = 5;
/// A flash lights this many times the reach of its blast.
const FLASH_REACH: f32 = 1.6;
const LONGEST_TRAIL: i32 = 64;

pub(super) struct Overlay<'a, 'b> {
    pub frame: &'a mut Frame<'b>,
    pub setting: &'a Setting,
    pub near: &'a Near,
    /// What is in both the picture and the world. Nothing outside it is ever painted again.
    pub visible: CellRect,
    /// The chunks that it has drawn over, some more than once.
    pub covered: &'a mut Vec<ChunkPos>,
}

/// The cells that have been drawn as clear liquid. A second coat would hide what is behind.
#[derive(Default)]
struct Wet(AHashMap<ChunkPos, [u64; 64]>);

impl Wet {
    /// Returns whether the cell is new.
    fn insert(&mut self, pos: CellPos) -> bool {
        let (x, y) = pos.local();
        let row = &mut self.0.entry(pos.chunk()).or_insert([0; 64])[y];
        std::mem::replace(row, *row | 1 << x) >> x & 1 == 0
    }
}

/// Debris comes out of a fireball, and does not hide it.
fn shown<'a>(particles: impl Iterator<Item = &'a Particle>, world: &Scenery) -> Vec<&'a Particle> {
    let (tables, mut recent) =
        (world.land.materials.tables(), (ChunkPos::default(), world.live(ChunkPos::default())));
    let place = |particle: &'a Particle| {
        let (chunk, (x, y)) = (particle.pos.chunk(), particle.pos.local());
        recent = if recent.0 == chunk { recent } else { (chunk, world.live(chunk)) };
        (particle, recent.1.map_or(&tables.air, |it| &it.cells.planes.0[y][ID][x]))
    };
    // The cells are read in a loop of their own, in which no wait for memory holds up the next.
    let places: Vec<_> = particles.map(place).collect();
    let ids: Vec<_> = places.iter().map(|it| *it.1).collect();
    places
        .into_iter()
        .zip(ids)
        .filter(|it| !(tables.is_open(it.1) && tables[it.1].glow > 0))
        .map(|it| it.0.0)
        .collect()
}

impl Overlay<'_, '_> {
    pub fn draw(&mut self, world: &Scenery, sprites: &[(CellPos, u32)], workers: &mut Workers) {
        let (rect, [has_ground, has_fluids]) =
            (self.frame.camera.rect(), [Layer::Ground, Layer::Fluids].map(|it| self.frame.format.has(it)));
        if self.setting.palette.look == Look::Air && has_fluids {
            let chunks: Vec<_> = world
                .air
                .stronger_than(0.0, workers)
                .filter(|it| it.rect().intersection(rect).is_some())
                .collect();
            chunks.iter().for_each(|&chunk| self.tint(chunk, &mut world.air.probe()));
            chunks.iter().for_each(|&chunk| self.streaks(chunk, &mut world.air.probe()));
        }
        let tables = world.land.materials.tables();
        self.particles(world, workers);
        sprites
            .iter()
            .filter(|_| has_ground)
            .for_each(|&(pos, colour)| self.put(pos, self.in_light(colour, pos)));
        for streak in world.streaks.iter().filter(|_| has_fluids) {
            side_steps(streak.ends[0], streak.ends[1])
                .for_each(|pos| self.stain(pos, streak.colour, streak.opacity));
        }
        if self.setting.palette.look == Look::Natural && has_ground {
            world
                .doorways
                .iter()
                .for_each(|&(pos, grain)| self.stain(pos, self.setting.palette.plain(tables, grain), 40));
            self.creatures(world);
        }
        if self.setting.palette.look == Look::Natural && has_fluids {
            self.flashes(world);
        }
    }

    /// Each thread has a band of the picture.
    fn particles(&mut self, world: &Scenery, workers: &mut Workers) {
        let (rect, setting, near) = (self.visible, self.setting, self.near);
        let (first, last) = (rect.min().chunk().y, rect.max().chunk().y);
        let rows = ((last - first) as usize + 1).div_ceil(workers.threads()) as i32;
        let tops = (first..=last).step_by(rows as usize);
        let bands = self.frame.bands(tops.clone().map(|top| top + rows - 1)).into_iter().zip(tops);
        let mut bands: Vec<_> = bands.map(|(band, top)| (band, top, Vec::new())).collect();
        workers.for_each(&mut bands, world.particles.len(), &|_, (frame, top, covered)| {
            let area = CellRect::between((rect.min().x, *top * 64), (rect.max().x, (*top + rows) * 64))
                .grown(LONGEST_TRAIL);
            let mut overlay = Overlay { frame, setting, near, visible: rect, covered };
            let near = world
                .particles
                .iter()
                .filter(|it| area.contains(it.pos) && !setting.palette.absent.contains(it.grain.id));
            let mut wet = Wet::default();
            shown(near, world).into_iter().for_each(|particle| overlay.particle(particle, world, &mut wet));
        });
        self.covered.extend(bands.into_iter().flat_map(|band| band.2));
    }

    fn particle(&mut self, particle: &Particle, world: &Scenery, wet: &mut Wet) {
        let tables = self.setting.materials.tables();
        let colour = self.lit(particle.grain, particle.pos);
        if !tables.is_liquid(particle.grain.id) {
            return self.put(particle.pos, colour);
        }
        // Liquid is drawn along its way through the tick, so that a jet is one stream, and as clear as its lake. One that
        // is about to land is drawn on to there, in place of those that just have.
        let is_open = |pos: &CellPos| {
            let (x, y) = pos.local();
            world.live(pos.chunk()).is_none_or(|it| tables.is_open(it.cells.planes.0[y][ID][x]))
        };
        let lands = particle.course().last().is_some_and(|end| !is_open(&end));
        let cells = particle.trail().chain(particle.course().take_while(|pos| lands && is_open(pos)));
        let opacity = tables[particle.grain.id].opacity;
        if self.setting.palette.look == Look::Natural && opacity < u8::MAX {
            cells.filter(|&pos| wet.insert(pos)).for_each(|pos| self.stain(pos, colour, opacity));
        } else {
            cells.for_each(|pos| self.put(pos, colour));
        }
    }

    fn lit(&self, grain: Grain, pos: CellPos) -> u32 {
        let (tables, palette) = (self.setting.materials.tables(), &self.setting.palette);
        let colour = palette.plain(tables, grain);
        if tables[grain.id].glow > 0 { colour } else { self.in_light(colour, pos) }
    }

    fn in_light(&self, colour: u32, pos: CellPos) -> u32 {
        if self.setting.palette.look != Look::Natural {
            return colour;
        }
        let (own, light) = (colour.to_le_bytes(), self.near.brightness(pos, self.setting.gloom));
        u32::from_le_bytes(std::array::from_fn(|channel| scaled(own[channel], light[channel])))
    }

    pub fn stain(&mut self, pos: CellPos, colour: u32, opacity: u8) {
        if self.visible.contains(pos) {
            let format = self.frame.format;
            self.frame.change(pos, |pixel| format.stained(pixel, colour, opacity.into()));
            self.covered.extend(Some(pos.chunk()).filter(|chunk| self.covered.last() != Some(chunk)));
        }
    }

    /// Each is one cell, and is drawn with a tail or wings so that it can be seen.
    fn creatures(&mut self, world: &Scenery) {
        let tables = world.land.materials.tables();
        let cell = |pos: CellPos| Some(world.live(pos.chunk())?.cells.get(pos.local().0, pos.local().1));
        for (pos, grain) in world.creatures.iter().filter_map(|&pos| Some((pos, cell(pos)?))) {
            let Some(kind) = tables[grain.id].verbs.creature.filter(|_| tables[grain.id].glow == 0) else {
                continue;
            };
            let (back, is_up) = (
                if (3..=5).contains(&grain.heading()) { 1 } else { -1 },
                (world.tick / 8 + u64::from(grain.state.shade())).is_multiple_of(2),
            );
            let figure: &[(i32, i32)] = match kind.gait {
                Gait::Swims => &[(-1, 0), (0, -1), (1, 0), (1, -1), (2, 0), (3, -1), (3, 1), (0, 1), (1, 1)],
                Gait::Flies if is_up => &[(-1, -1), (1, -1), (-2, -2), (2, -2)],
                Gait::Flies => &[(-1, -1), (1, -1), (-2, 0), (2, 0)],
                Gait::Walks => &[(1, 0)],
                Gait::Burrows => &[(1, 0), (2, 1)],
            };
            let colour = self.lit(grain, pos);
            let places = figure.iter().map(|&(dx, dy)| pos.offset(dx * back, dy));
            places
                .filter(|&at| cell(at).is_some_and(|it| kind.element.contains(it.id)))
                .for_each(|at| self.put(at, colour));
        }
    }

    fn put(&mut self, pos: CellPos, colour: u32) {
        if !self.visible.contains(pos) {
            return;
        }
        self.frame.fill(pos, colour);
        if self.covered.last() != Some(&pos.chunk()) {
            self.covered.push(pos.chunk());
        }
    }

    fn tint(&mut self, chunk: ChunkPos, probe: &mut Probe) {
        // It rises quickly at first and never quite ends, so that a breath and a blast both show.
        let share = |value: f32, half: f32| (220.0 * value / (value + half)) as u32;
        self.covered.push(chunk);
        let format = self.frame.format;
        self.frame.shade(chunk.rect(), |pos, pixel| {
            probe.sample(pos).map_or(pixel, |air| {
                let pressure = if air.pressure > 0.0 { HIGH_PRESSURE } else { LOW_PRESSURE };
                format.stained(
                    format.stained(pixel, WIND, share(air.speed(), 5.0)),
                    pressure,
                    share(air.pressure.abs(), 1.5),
                )
            })
        });
    }

    fn streaks(&mut self, chunk: ChunkPos, probe: &mut Probe) {
        let zoom = self.frame.camera.zoom().cells() as i32;
        let is_start =
            |pos: &CellPos| [pos.x, pos.y].iter().all(|at| at.rem_euclid(STREAK_SPACING * zoom) == 2);
        for start in chunk.rect().cells().filter(is_start) {
            let Some(air @ Sample { wind, .. }) = probe.sample(start).filter(|air| air.speed() > 0.1) else {
                continue;
            };
            let length = (air.speed().sqrt() * (STREAK_TICKS * zoom) as f32) as i32;
            for step in 0..=length {
                let [dx, dy] = wind.map(|part| (part / air.speed() * step as f32).round() as i32);
                if probe.sample(start.offset(dx, dy)).is_none() {
                    break;
                }
                self.put(
                    start.offset(dx, dy),
                    blend(WIND, 0xff_ff_ff, (256 * step / length.max(1)) as u32) & 0xff_ff_ff,
                );
            }
        }
    }

    /// Only the largest are drawn, since each may cover the whole picture.
    fn flashes(&mut self, world: &Scenery) {
        const MOST: usize = 16;
        let area = |flash: &Flash| {
            let square = CellRect::new(flash.at, 1, 1).grown((flash.radius as f32 * FLASH_REACH) as i32);
            square.intersection(self.frame.camera.rect())?.intersection(world.land.bounds)
        };
        let mut shown: Vec<_> =
            world.flashes.iter().filter_map(|flash| Some((flash, area(flash)?))).collect();
        shown.sort_by_key(|it| std::cmp::Reverse(it.0.radius));
        for (flash, area) in shown.into_iter().take(MOST) {
            let fading = 1.0 - (world.tick - flash.tick).saturating_sub(1) as f32 / FLASH_TICKS as f32;
            let reach = (flash.radius as f32 * FLASH_REACH).max(1.0);
            self.covered.extend(area.chunks());
            let format = self.frame.format;
            self.frame.shade(area, |pos, pixel| {
                let near = (1.0 - pos.distance_squared(flash.at) as f32 / (reach * reach)).max(0.0);
                format.stained(pixel, FLASH, (240.0 * fading * fading * near * near * near) as u32)
            });
        }
    }
}
