//! What has changed: in a renderer's picture, and in a world for a program that draws it or collides with it by itself.

use std::{collections::BTreeSet, fmt};

use ahash::AHashMap;

use super::{Camera, Format, Look, Renderer, Zoom, backdrop::Sky};
use crate::{
    base::geometry::{CellRect, ChunkPos},
    world::World,
};

/// Part of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelRect {
    /// Its first column.
    pub x: u32,
    /// Its first row.
    pub y: u32,
    /// At least 1.
    pub width: u32,
    /// At least 1.
    pub height: u32,
}

/// The pixels of these chunks, a rectangle for each run of them in a row; or of the whole picture.
pub(super) fn pixel_rects(camera: &Camera, chunks: Option<Vec<ChunkPos>>) -> Vec<PixelRect> {
    let (width, height) = camera.size();
    let Some(mut chunks) = chunks else { return vec![PixelRect { x: 0, y: 0, width, height }] };
    chunks.sort_unstable_by_key(|pos| (pos.y, pos.x));
    let rect = |run: &[ChunkPos]| {
        let [(x, y), (right, bottom)] = [run[0], run[run.len() - 1].offset(1, 1)].map(|pos| {
            let (x, y) = camera.pixel_of(pos.origin());
            (x.clamp(0, width.into()) as u32, y.clamp(0, height.into()) as u32)
        });
        (right > x && bottom > y).then_some(PixelRect { x, y, width: right - x, height: bottom - y })
    };
    chunks.chunk_by(|a, b| a.y == b.y && b.x <= a.x + 1).filter_map(rect).collect()
}

/// Remembers what a caller has seen, for [`World::changes`] and [`World::changed_chunks`].
#[derive(Default)]
pub struct ChangeTracker {
    versions: AHashMap<ChunkPos, u64>,
    /// One for each simulated area. They paint nothing.
    renderers: Vec<Renderer>,
    /// Over each column of chunks.
    skies: AHashMap<i32, Sky>,
}

impl fmt::Debug for ChangeTracker {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ChangeTracker").finish_non_exhaustive()
    }
}

impl World {
    /// The simulated chunks whose cells have changed since `tracker` last asked this, in order. The first call gives them all.
    pub fn changed_chunks(&self, tracker: &mut ChangeTracker) -> Vec<ChunkPos> {
        let before = std::mem::replace(&mut tracker.versions, self.versions().collect());
        let changed = tracker.versions.iter().filter(|(pos, version)| before.get(pos) != Some(version));
        BTreeSet::from_iter(changed.map(|it| *it.0)).into_iter().collect()
    }

    /// The simulated chunks that [`draw`](Self::draw) may show otherwise than when `tracker` last asked this: by their
    /// cells, flying particles, light or weather. The first call gives them all.
    ///
    /// It works out the light. [`changed_chunks`](Self::changed_chunks) and [`Renderer::changed`] cost next to nothing.
    pub fn changes(&self, tracker: &mut ChangeTracker) -> Vec<CellRect> {
        let (areas, mut changed, mut skies) = (self.simulated_areas(), Vec::new(), AHashMap::new());
        tracker.renderers.resize_with(areas.len(), || Renderer { format: Format::Unseen, ..Renderer::new() });
        for (&area, renderer) in areas.iter().zip(&mut tracker.renderers) {
            let capture = self.capture(&Camera::showing(area, Zoom::ONE), Look::Natural);
            if !renderer.paint(&capture, &mut changed).is_ok_and(|is_afresh| !is_afresh) {
                changed.extend(area.chunks());
            }
            // A picture has the weather that is over its own middle.
            for x in area.min().chunk().x..=area.max().chunk().x {
                let sky = Sky::of(self.weather(64 * x + 32).unwrap_or_default());
                if tracker.skies.get(&x) != Some(&sky) || sky.is_wet {
                    changed.extend((area.min().chunk().y..=area.max().chunk().y).map(|y| ChunkPos { x, y }));
                }
                skies.insert(x, sky);
            }
        }
        tracker.skies = skies;
        BTreeSet::from_iter(changed)
            .into_iter()
            .filter_map(|pos| pos.rect().intersection(self.bounds()))
            .collect()
    }
}
