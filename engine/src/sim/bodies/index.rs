//! Which cells of the grid belong to bodies, and which bodies are near a place. Both follow from the bodies.

use ahash::AHashMap;

use super::body::BodyId;
use crate::base::geometry::{CellPos, CellRect, ChunkPos};

pub(super) type Rows = [u64; 64];

/// For some rows of chunks, the first cell, the lanes that have changed, and those of them that bodies now have.
pub(super) type Claims = Vec<(CellPos, [u64; 2])>;

#[derive(Clone)]
struct Site {
    taken: Rows,
    /// With the bounds of each.
    bodies: Vec<(BodyId, CellRect)>,
}

#[derive(Clone, Default)]
pub(super) struct Index {
    sites: AHashMap<ChunkPos, Box<Site>>,
    bounds: AHashMap<BodyId, CellRect>,
}

impl Index {
    pub fn is_empty(&self) -> bool {
        self.sites.is_empty()
    }

    pub fn taken(&self, chunk: ChunkPos) -> &Rows {
        self.sites.get(&chunk).map_or(&[0; 64], |site| &site.taken)
    }

    fn taken_mut(&mut self, chunk: ChunkPos) -> &mut Rows {
        &mut self.site(chunk).taken
    }

    fn site(&mut self, chunk: ChunkPos) -> &mut Site {
        self.sites.entry(chunk).or_insert_with(|| Box::new(Site { taken: [0; 64], bodies: Vec::new() }))
    }

    pub fn is_taken(&self, pos: CellPos) -> bool {
        let (x, y) = pos.local();
        self.taken(pos.chunk())[y] >> x & 1 == 1
    }

    pub fn mark(&mut self, cells: impl Iterator<Item = CellPos>, taken: bool) {
        let mut cells = cells.peekable();
        while let Some(chunk) = cells.peek().map(|pos| pos.chunk()) {
            let rows = self.taken_mut(chunk);
            while let Some((x, y)) = cells.next_if(|pos| pos.chunk() == chunk).map(CellPos::local) {
                rows[y] = rows[y] & !(1 << x) | u64::from(taken) << x;
            }
        }
    }

    pub fn claim(&mut self, claims: &Claims) {
        for rows in claims.chunk_by(|a, b| a.0.chunk() == b.0.chunk()) {
            let taken = self.taken_mut(rows[0].0.chunk());
            for (pos, [changed, owned]) in rows {
                taken[pos.local().1] = taken[pos.local().1] & !changed | owned;
            }
        }
    }

    pub fn bounds(&self, id: BodyId) -> CellRect {
        self.bounds[&id]
    }

    /// Lists a body with new bounds, or takes it off the list.
    pub fn place(&mut self, id: BodyId, bounds: Option<CellRect>) {
        let old = match bounds {
            Some(bounds) => self.bounds.insert(id, bounds),
            None => self.bounds.remove(&id),
        };
        old.into_iter()
            .flat_map(CellRect::chunks)
            .for_each(|it| self.site(it).bodies.retain(|it| it.0 != id));
        if let Some(bounds) = bounds {
            bounds.chunks().for_each(|chunk| self.site(chunk).bodies.push((id, bounds)));
        }
        for chunk in old.into_iter().flat_map(CellRect::chunks) {
            if self.sites[&chunk].bodies.is_empty() && self.sites[&chunk].taken == [0; 64] {
                self.sites.remove(&chunk);
            }
        }
    }

    /// In no order, and some more than once.
    pub fn near(&self, rect: CellRect) -> impl Iterator<Item = (BodyId, CellRect)> {
        let listed = rect.chunks().filter_map(|chunk| self.sites.get(&chunk)).flat_map(|site| &site.bodies);
        listed.copied().filter(move |it| it.1.intersection(rect).is_some())
    }

    /// In order.
    pub fn within(&self, rect: CellRect) -> Vec<BodyId> {
        let mut found: Vec<_> = if rect.chunk_count() > self.bounds.len() as u64 {
            self.bounds.iter().filter(|it| it.1.intersection(rect).is_some()).map(|it| *it.0).collect()
        } else {
            self.near(rect).map(|it| it.0).collect()
        };
        found.sort_unstable();
        found.dedup();
        found
    }
}
