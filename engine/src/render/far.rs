//! The picture from far away, where a pixel is 4 cells across or more. It samples the cells, and is lit by depth
//! alone, as by day.
//!
//! A chunk that there has been no time for is sky, or plain rock below the horizon, so the picture never has holes.

use ahash::AHashMap;

use super::{
    backdrop::{Backdrop, Sky, Wall},
    blend::blend,
    frame::Frame,
    layer::{Format, Layer},
    near::Pass,
    palette::Look,
    row::scaled,
};
use crate::{
    base::{
        error::Result,
        geometry::{CellRect, ChunkPos},
    },
    grid::{
        grain::{FULL, Grain},
        state::State,
    },
    materials::{MaterialId, tables::Id},
};

pub(super) const NEAREST: usize = 4;

const PLAIN_ROCK: u32 = 0x6c_69_6c;
/// Daylight has gone this far below the horizon.
const DUSK: i32 = 96;

struct Thumbnail {
    /// `None` until the chunk has been looked at.
    version: Option<u64>,
    pixels: Vec<u32>,
    is_shown: bool,
}

#[derive(Default)]
pub(super) struct Far {
    thumbnails: AHashMap<ChunkPos, Thumbnail>,
    backdrops: AHashMap<i32, Backdrop>,
}

impl Far {
    /// Has a chunk put into the picture again. `None` stands for all.
    pub fn hide(&mut self, pos: Option<ChunkPos>) {
        match pos {
            Some(pos) => _ = self.thumbnails.entry(pos).and_modify(|it| it.is_shown = false),
            None => self.thumbnails.values_mut().for_each(|it| it.is_shown = false),
        }
    }

    /// From the middle rows outwards. Adds those that it draws, and returns whether there was time for all.
    pub fn show(
        &mut self,
        pass: &Pass,
        visible: CellRect,
        frame: &mut Frame,
        drawn: &mut Vec<ChunkPos>,
    ) -> Result<bool> {
        let (stride, kept) = (frame.camera.zoom().cells(), visible.grown(512));
        if self.thumbnails.len() as u64 > 2 * kept.chunk_count() {
            self.thumbnails.retain(|pos, _| kept.contains(pos.origin()));
            self.backdrops.clear();
        }
        let (first, last, ranks) =
            (visible.min().chunk(), visible.max().chunk(), pass.setting.materials.ranks());
        let (mut rows, mut is_complete) = (Vec::from_iter(first.y..=last.y), true);
        rows.sort_by_key(|y| y.abs_diff(first.y.midpoint(last.y)));
        for pos in rows.into_iter().flat_map(|y| (first.x..=last.x).map(move |x| ChunkPos { x, y })) {
            let (scenery, version) = (pass.scenery, pass.scenery.version_of(pos));
            let thumbnail = self.thumbnails.entry(pos).or_insert(Thumbnail {
                version: None,
                pixels: Vec::new(),
                is_shown: false,
            });
            if thumbnail.version != Some(version) {
                is_complete = is_complete && (scenery.live(pos).is_some() || !pass.is_late());
                let backdrop = self
                    .backdrops
                    .entry(pos.x)
                    .or_insert_with(|| Backdrop::new(&scenery.land, pos.origin().x, stride));
                let sketch = Sketch { pass, backdrop, pos, stride };
                if is_complete || scenery.live(pos).is_some() {
                    *thumbnail = Thumbnail {
                        version: Some(version),
                        pixels: sketch.of_cells(&ranks)?,
                        is_shown: false,
                    };
                } else if thumbnail.pixels.is_empty() {
                    thumbnail.pixels = sketch.pixels(1, |_, _| None);
                }
            }
            if !std::mem::replace(&mut thumbnail.is_shown, true) {
                frame.copy(pos.origin(), &thumbnail.pixels);
                drawn.push(pos);
            }
        }
        Ok(is_complete)
    }
}

struct Sketch<'a> {
    pass: &'a Pass<'a>,
    backdrop: &'a Backdrop,
    pos: ChunkPos,
    stride: usize,
}

impl Sketch<'_> {
    fn of_cells(&self, ranks: &impl Fn(MaterialId) -> Id) -> Result<Vec<u32>> {
        let scenery = self.pass.scenery;
        if scenery.is_untouched(self.pos) {
            let materials = scenery.land.sketch(self.pos, self.stride);
            let grain = |x: usize, y: usize| Grain::plain(ranks(materials[y][x]), FULL, State::new(8, 0));
            return Ok(self.pixels(1, |x, y| Some(grain(x, y))));
        }
        let cells = scenery.cells(self.pos)?;
        Ok(self.pixels(2, |x, y| Some(cells.get(x, y))))
    }

    /// Each is the mean of one sample, or of two on its diagonal.
    fn pixels(&self, samples: usize, grain: impl Fn(usize, usize) -> Option<Grain>) -> Vec<u32> {
        let mut pixels = Vec::with_capacity((64 / self.stride).pow(2));
        let wall = Wall::new(&self.pass.scenery.land, self.pos.origin(), true);
        for y in (0..64).step_by(self.stride) {
            let start = self.pos.origin().offset(0, y as i32);
            let behind = self.backdrop.row(start, wall.as_ref(), Sky::default());
            pixels.extend((0..64).step_by(self.stride).map(|x| {
                let sample = |step: usize| {
                    self.colour(grain(x + step, y + step), behind[x], self.backdrop.depth(x, start.y))
                };
                if samples == 1 { sample(0) } else { mean(sample(0), sample(self.stride / 2)) }
            }));
        }
        pixels
    }

    fn colour(&self, grain: Option<Grain>, behind: u32, depth: i32) -> u32 {
        let (setting, tables) = (self.pass.setting, self.pass.setting.materials.tables());
        // A map is no use if it is dark.
        let (palette, dark) =
            (&setting.palette, (u32::from(!setting.gloom) * depth.min(DUSK) as u32 / DUSK as u32).min(90));
        if let Format::Clear(layer) = palette.format {
            return match grain {
                Some(grain) if palette.look != Look::Natural => palette.flat(tables, grain),
                _ if layer == Layer::Light => palette.format.alone([255; 4], !dark as u8),
                Some(grain) if !palette.absent.contains(grain.id) => palette.format.alone(
                    palette.of(tables, grain),
                    if tables[grain.id].glow > 0 { 255 } else { !dark as u8 },
                ),
                _ => 0,
            };
        }
        let colour = match grain {
            None if depth > 0 => PLAIN_ROCK,
            None => behind,
            Some(grain) if setting.palette.look != Look::Natural => {
                return setting.palette.plain(tables, grain);
            }
            Some(grain) if tables[grain.id].glow > 0 => return setting.palette.plain(tables, grain),
            Some(grain) => {
                let (top, under) = (palette.of(tables, grain), behind.to_le_bytes());
                u32::from_le_bytes(std::array::from_fn(|at| {
                    top[at].saturating_add(scaled(under[at], !top[3]))
                })) & 0xff_ff_ff
            }
        };
        blend(colour, 0, dark)
    }
}

fn mean(a: u32, b: u32) -> u32 {
    (a & b) + ((a ^ b) >> 1 & 0x7f_7f_7f_7f)
}
