//! The picture from near: each chunk is painted in full, and again only when it or the light on it has changed.

use std::time::Duration;

use ahash::AHashMap;

use super::{
    backdrop::{Backdrop, Sky, Wall},
    frame::{self, Frame, Levels},
    layer::Format,
    light::{self, Light, Lit, REACH},
    palette::{Look, Setting},
    row::{Pixel, scaled},
    summary::Summary,
    tile::{Emit, Painter},
};
use crate::{
    base::{
        clock::Instant,
        error::Result,
        geometry::{CellPos, CellRect, ChunkPos},
        simd::dispatch,
    },
    grid::{
        cells::Cells,
        grain::{FULL, Grain},
        planes::{FILL, ID, STATE},
        state::State,
    },
    sim::workers::Workers,
    world::Scenery,
};

static ROCK: Summary = Summary::ROCK;

/// Painting a chunk is about as much work as simulating this many rows.
const ROWS_PER_CHUNK: usize = 64;

/// What is known of one chunk in or near the picture.
#[derive(Default)]
struct Entry {
    /// With the version that it is of.
    summary: Option<(u64, Box<Summary>)>,
    /// The cells of a chunk that is not simulated.
    fetched: Option<Cells>,
    wall: Option<Wall>,
    /// What has changed in this draw.
    has_new_cells: bool,
    has_new_edges: bool,
    has_new_optics: bool,
}

impl Entry {
    fn summary(&self) -> &Summary {
        self.summary.as_ref().map_or(&ROCK, |it| &it.1)
    }
}

/// How a chunk was last painted.
#[derive(Default)]
struct Painted {
    lit: Option<Box<Lit>>,
    is_shown: bool,
    /// When zoomed out, its pixels, so that scrolling need not paint it again.
    thumbnail: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Near {
    /// The top left chunk of those that are kept, and how many there are in a row.
    corner: ChunkPos,
    columns: usize,
    entries: Vec<Entry>,
    painted: Vec<Painted>,
    backdrops: AHashMap<i32, Backdrop>,
    light: Light,
    is_lit: bool,
    sky: Sky,
    lamps: Vec<(CellPos, u32)>,
}

/// One draw.
pub(super) struct Pass<'a> {
    pub scenery: &'a Scenery,
    pub setting: &'a Setting,
    pub start: Instant,
    pub budget: Option<Duration>,
}

impl Pass<'_> {
    pub fn is_late(&self) -> bool {
        self.budget.is_some_and(|budget| self.start.elapsed() > budget)
    }
}

impl Near {
    fn index(&self, pos: ChunkPos) -> Option<usize> {
        let (x, y) =
            (usize::try_from(pos.x - self.corner.x).ok()?, usize::try_from(pos.y - self.corner.y).ok()?);
        Some(y * self.columns + x).filter(|&index| x < self.columns && index < self.entries.len())
    }

    /// Sets the light that does not come from cells.
    pub fn set_light(&mut self, sky: Sky, lamps: &[(CellPos, u32)]) {
        if std::mem::replace(&mut self.sky, sky) != sky {
            self.painted.fill_with(Painted::default);
        }
        if self.lamps != lamps {
            (self.lamps, self.is_lit) = (lamps.to_vec(), false);
        }
    }

    /// Has a chunk put into the picture again. `None` stands for all.
    pub fn hide(&mut self, pos: Option<ChunkPos>) {
        let range =
            pos.map_or(Some(0..self.painted.len()), |pos| self.index(pos).map(|index| index..index + 1));
        range.into_iter().flatten().for_each(|index| self.painted[index].is_shown = false);
    }

    /// How much of each colour is seen at a cell.
    #[inline]
    pub fn brightness(&self, pos: CellPos, gloom: u8) -> Pixel {
        let (lit, (x, y)) =
            (self.index(pos.chunk()).and_then(|index| self.painted[index].lit.as_ref()), pos.local());
        lit.map_or([255; 4], |lit| light::brightness(lit[y / 8 + 1][x / 8 + 1], gloom))
    }

    /// Keeps entries for the chunks whose light can reach `visible`, and for no others.
    fn cover(&mut self, visible: CellRect, scenery: &Scenery) {
        let area = visible.grown(64 * REACH);
        let (corner, columns) =
            (area.min().chunk(), (area.max().chunk().x - area.min().chunk().x + 1) as usize);
        if (corner, columns, area.chunk_count()) == (self.corner, self.columns, self.entries.len() as u64) {
            return;
        }
        let take = |pos| {
            self.index(pos)
                .map(|at| (std::mem::take(&mut self.entries[at]), std::mem::take(&mut self.painted[at])))
        };
        (self.entries, self.painted) = area.chunks().map(take).map(Option::unwrap_or_default).unzip();
        (self.corner, self.columns, self.is_lit) = (corner, columns, false);
        let range = corner.x..corner.x + columns as i32;
        self.backdrops.retain(|x, _| range.contains(x));
        range.for_each(|x| {
            _ = self.backdrops.entry(x).or_insert_with(|| Backdrop::new(&scenery.land, x * 64, 1))
        });
    }

    /// Looks again at the chunks that have changed, those in the picture first. Returns whether it got through all.
    pub fn refresh(&mut self, pass: &Pass, visible: CellRect, workers: &mut Workers) -> Result<bool> {
        self.cover(visible, pass.scenery);
        let (Self { corner, columns, entries, backdrops, .. }, mut is_complete) = (&mut *self, true);
        let pos_of = |index: usize| corner.offset((index % *columns) as i32, (index / *columns) as i32);
        let reach =
            if pass.setting.palette.look == Look::Natural { visible.grown(64 * REACH) } else { visible };
        let reach = reach.intersection(pass.scenery.land.bounds).unwrap_or(visible).whole_chunks();
        let mut due = Vec::new();
        for (pos, entry) in entries.iter_mut().enumerate().map(|(index, entry)| (pos_of(index), entry)) {
            (entry.has_new_cells, entry.has_new_edges, entry.has_new_optics) = (false, false, false);
            if reach.contains(pos.origin())
                && entry.summary.as_ref().is_none_or(|it| it.0 != pass.scenery.version_of(pos))
            {
                due.push((pos, entry, Ok(true)));
            }
        }
        due.sort_by_key(|it| it.0.rect().intersection(visible).is_none());
        let rows = due.len() * ROWS_PER_CHUNK;
        workers.for_each(&mut due, rows, &|_, (pos, entry, done)| {
            *done = entry.refresh(*pos, &backdrops[&pos.x], pass)
        });
        for (.., done) in due {
            is_complete &= done?;
        }
        Ok(is_complete)
    }

    /// Puts each chunk into the picture that is not there as it should be, and adds it to `drawn`.
    pub fn show(
        &mut self,
        pass: &Pass,
        visible: CellRect,
        frame: &mut Frame,
        workers: &mut Workers,
        drawn: &mut Vec<ChunkPos>,
    ) {
        let is_relit =
            !std::mem::replace(&mut self.is_lit, true) || self.entries.iter().any(|it| it.has_new_optics);
        if is_relit {
            let mut with_lamps = AHashMap::new();
            for (&lamp, pos) in self
                .lamps
                .iter()
                .flat_map(|lamp| CellRect::new(lamp.0, 1, 1).grown(8).chunks().map(move |pos| (lamp, pos)))
            {
                if let Some(index) = self.index(pos) {
                    with_lamps
                        .entry(index)
                        .or_insert_with(|| self.entries[index].summary().optics.clone())
                        .light_up(pos.origin(), lamp);
                }
            }
            let optics = self
                .entries
                .iter()
                .enumerate()
                .map(|(index, entry)| with_lamps.get(&index).unwrap_or(&entry.summary().optics));
            let optics: Vec<_> = optics.collect();
            self.light.sweep(&optics, self.columns, pass.scenery.level, workers);
        }
        let (first, last, mut painted) =
            (visible.min().chunk(), visible.max().chunk(), std::mem::take(&mut self.painted));
        let rows = painted.chunks_mut(self.columns).skip((first.y - self.corner.y) as usize);
        let mut bands: Vec<_> = frame
            .bands(first.y..=last.y)
            .into_iter()
            .zip(rows)
            .map(|(band, row)| (band, row, Vec::new()))
            .collect();
        let work = self.entries.iter().filter(|entry| entry.has_new_cells).count() * ROWS_PER_CHUNK;
        workers.for_each(&mut bands, work, &|row, (band, painted, changed)| {
            for pos in (first.x..=last.x).map(|x| ChunkPos { x, y: first.y + row as i32 }) {
                if self.show_chunk(pos, is_relit, &mut painted[(pos.x - self.corner.x) as usize], band, pass)
                {
                    changed.push(pos);
                }
            }
        });
        drawn.extend(bands.into_iter().flat_map(|band| band.2));
        self.forget_unseen(&mut painted, visible);
        self.painted = painted;
        self.entries
            .iter_mut()
            .for_each(|it| (it.has_new_cells, it.has_new_edges, it.has_new_optics) = (false, false, false));
    }

    /// What is out of the picture is not kept up to date.
    fn forget_unseen(&self, painted: &mut [Painted], visible: CellRect) {
        for (index, painted) in painted.iter_mut().enumerate().filter(|it| it.1.lit.is_some()) {
            let pos = self.corner.offset((index % self.columns) as i32, (index / self.columns) as i32);
            if pos.rect().intersection(visible).is_none() {
                *painted = Painted::default();
            }
        }
    }

    fn show_chunk(
        &self,
        pos: ChunkPos,
        is_relit: bool,
        painted: &mut Painted,
        frame: &mut Frame,
        pass: &Pass,
    ) -> bool {
        let (column, row) = ((pos.x - self.corner.x) as usize, (pos.y - self.corner.y) as usize);
        let around: [_; 9] =
            std::array::from_fn(|at| &self.entries[(row + at / 3 - 1) * self.columns + column + at % 3 - 1]);
        let mut is_stale = around[4].has_new_cells || around.iter().any(|entry| entry.has_new_edges);
        if is_relit || painted.lit.is_none() {
            let mut lit = self.light.on(column, row);
            lit.as_flattened_mut()
                .iter_mut()
                .for_each(|block| block[3] = scaled(block[3], self.sky.daylight()));
            is_stale |= painted.lit.as_deref() != Some(&lit);
            **painted.lit.get_or_insert_default() = lit;
        }
        if std::mem::replace(&mut painted.is_shown, true) && !is_stale {
            return false;
        }
        if frame.format == Format::Unseen {
            return true;
        }
        let (zoom, live, tables) =
            (frame.camera.zoom(), pass.scenery.live(pos), pass.setting.materials.tables());
        if is_stale || zoom.cells() == 1 {
            let painter = Painter {
                tables,
                palette: &pass.setting.palette,
                backdrop: &self.backdrops[&pos.x],
                around: around.map(|entry| &entry.summary().edges),
                lit: painted.lit.get_or_insert_default(),
                gloom: pass.setting.gloom,
                wall: around[4].wall.as_ref(),
                sky: self.sky,
                origin: pos.origin(),
                loose: live.and_then(|it| it.loose.as_deref()).unwrap_or(&[0; 64]),
                faint: zoom.pixels() == 1,
            };
            // One that there has been no time for shows its backdrop.
            let cells = live.map(|it| &it.cells).or(around[4].fetched.as_ref()).cloned();
            painted.thumbnail =
                paint(&painter, &cells.unwrap_or_else(|| Cells::filled(Grain::air(tables))), frame, pass);
        }
        frame.copy(pos.origin(), &painted.thumbnail);
        true
    }
}

impl Entry {
    /// Returns whether there was time.
    fn refresh(&mut self, pos: ChunkPos, backdrop: &Backdrop, pass: &Pass) -> Result<bool> {
        let (scenery, Setting { materials, palette, .. }) = (pass.scenery, pass.setting);
        if scenery.live(pos).is_none() && pass.is_late() {
            return Ok(false);
        }
        let cells = scenery.cells(pos)?;
        if self.summary.is_none() {
            self.wall = Wall::new(&scenery.land, pos.origin(), false);
        }
        let summary = dispatch!(scenery.level, simd => Summary::new(simd, &cells, pos.origin(), (backdrop, self.wall.as_ref()), materials.tables(), palette));
        self.has_new_cells = true;
        self.has_new_edges = summary.edges.rim() != self.summary().edges.rim();
        self.has_new_optics = summary.optics != self.summary().optics;
        self.summary = Some((scenery.version_of(pos), Box::new(summary)));
        self.fetched = scenery.live(pos).is_none().then_some(cells);
        Ok(true)
    }
}

/// Paints into the frame, or when zoomed out returns the pixels instead.
fn paint(painter: &Painter, cells: &Cells, frame: &mut Frame, pass: &Pass) -> Vec<u32> {
    let paint =
        |cells: &Cells, emit: Emit| dispatch!(pass.scenery.level, simd => painter.paint(simd, cells, emit));
    let (zoom, origin) = (frame.camera.zoom(), painter.origin);
    if (zoom.cells(), zoom.pixels()) == (1, 1) {
        paint(cells, &mut frame.writer(origin));
        return Vec::new();
    }
    let [mut tile, mut behind] = [[[0; 64]; 64]; 2];
    paint(cells, &mut |y, row| tile[y] = *row);
    if zoom.cells() > 1 {
        return frame::reduce(&tile, zoom.cells());
    }
    let empty = empty_parts(painter, cells);
    if empty.is_some() {
        paint(&Cells::filled(Grain::air(painter.tables)), &mut |y, row| behind[y] = *row);
    }
    frame.magnify(origin, &tile, empty.as_ref().map(|empty| Levels { empty, behind: &behind }));
    Vec::new()
}

/// How much is missing from each resting cell of liquid that has no other liquid or matter on it.
fn empty_parts(painter: &Painter, cells: &Cells) -> Option<[[u8; 64]; 64]> {
    let (tables, rows) = (painter.tables, &cells.planes.0);
    if !(cells.present & tables.sets.liquids).any() {
        return None;
    }
    let mut empty = [[0; 64]; 64];
    for (y, row) in rows.iter().enumerate() {
        for x in 0..64 {
            let open = if y == 0 {
                painter.around[1].open[0] >> x & 1 == 1
            } else {
                tables.is_open(rows[y - 1][ID][x])
            };
            let level = open & tables.is_liquid(row[ID][x]) & !State(row[STATE][x]).is_falling();
            empty[y][x] = if level { FULL - row[FILL][x] } else { 0 };
        }
    }
    (empty != [[0; 64]; 64]).then_some(empty)
}
