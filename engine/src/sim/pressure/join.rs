//! Joins the labelled parts of chunks across their borders into bodies.

use super::{Body, Member, Pressure, Sheet, UNSEEN, base_level, faces::CELL_HEIGHT, parts::Levels};
use crate::{
    grid::{ABOVE, BELOW, Entry, Grid, LEFT, OWN, RIGHT, SlotId},
    materials::tables::Id,
};

/// In the order of a part's edges, so that edge `n` meets edge `3 - n` of the neighbour.
const SIDES: [usize; 4] = [ABOVE, LEFT, RIGHT, BELOW];

/// All that matters of a chunk that lies wholly inside a body. Most of a lake is crossed through these alone.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    /// `None` for any other chunk.
    id: Option<Id>,
    sides: [Option<SlotId>; 4],
    seen_in: u64,
}

impl Pressure {
    /// Notes whether a chunk that has just been labelled is a depth.
    pub(super) fn sound(&mut self, grid: &Grid, slot: SlotId) {
        self.depths[slot.index()] = match &self.sheets[slot.index()].get_mut().labels.parts[..] {
            [part] if part.faces.is_empty() && !part.layered && part.edges == [u64::MAX; 4] => {
                Depth { id: Some(part.id), sides: SIDES.map(|side| grid[slot].around[side]), seen_in: 0 }
            }
            _ => Depth::default(),
        };
    }

    /// Builds every body that has a part in one of `seeds`, or lies on or under such a body.
    pub(super) fn join(&mut self, grid: &Grid, seeds: &mut Vec<Entry>) {
        self.bodies.clear();
        self.members.clear();
        let changed = seeds.len();
        let mut next = 0;
        while let Some(&chunk) = seeds.get(next) {
            let crossed = self.depths[chunk.1.index()].seen_in == self.pass;
            for part in 0..if crossed { 0 } else { self.sheets[chunk.1.index()].get_mut().labels.parts.len() }
            {
                let sheet = self.sheet(chunk.1);
                if (next < changed || sheet.labels.parts[part].layered) && sheet.bodies[part] == UNSEEN {
                    self.grow(grid, Member { chunk, part }, seeds);
                }
            }
            next += 1;
        }
    }

    fn grow(&mut self, grid: &Grid, seed: Member, seeds: &mut Vec<Entry>) {
        let (number, first) = (self.bodies.len() as u32, self.members.len());
        let sheet = self.sheet(seed.chunk.1);
        sheet.bodies[seed.part] = number;
        let id = sheet.labels.parts[seed.part].id;
        let mut body =
            Body { id, members: first..first, levels: Levels::NONE, top: i64::MIN, layered: false };
        let mut sealed = Levels::NONE;
        self.members.push(seed);
        while let Some(&Member { chunk: (pos, slot), part }) = self.members.get(body.members.end) {
            body.members.end += 1;
            let (part, base) = (&self.sheets[slot.index()].get_mut().labels.parts[part], base_level(pos));
            body.levels.add(&part.levels, base);
            let top = base - i64::from(part.top_row) * i64::from(CELL_HEIGHT);
            if top > body.top {
                (body.top, sealed) = (top, Levels::NONE);
            }
            if top == body.top {
                sealed.add(&part.sealed, base);
            }
            let (around, edges) = (grid[slot].around, part.edges);
            if part.layered {
                body.layered = true;
                let near = [ABOVE, OWN, BELOW].into_iter().filter_map(|side| around[side]);
                seeds.extend(near.map(|slot| (grid[slot].pos, slot)));
            }
            self.cross(grid, id, SIDES.map(|side| around[side]), edges);
            while let Some(slot) = self.deep.pop() {
                self.cross(grid, id, self.depths[slot.index()].sides, [u64::MAX; 4]);
            }
        }
        body.levels.add(&sealed, 0);
        self.bodies.push(body);
    }

    /// Adds to the growing body whatever meets these edges.
    #[inline]
    fn cross(&mut self, grid: &Grid, id: Id, sides: [Option<SlotId>; 4], edges: [u64; 4]) {
        let number = self.bodies.len() as u32;
        for (edge, neighbour) in sides.into_iter().enumerate() {
            let Some(neighbour) = neighbour.filter(|_| edges[edge] != 0) else { continue };
            let depth = &mut self.depths[neighbour.index()];
            if depth.id == Some(id) {
                if std::mem::replace(&mut depth.seen_in, self.pass) != self.pass {
                    self.deep.push(neighbour);
                }
                continue;
            }
            self.sheet(neighbour);
            let Sheet { labels, bodies, .. } = self.sheets[neighbour.index()].get_mut();
            for (part, (other, body)) in labels.parts.iter().zip(bodies).enumerate() {
                if *body == UNSEEN && other.id == id && other.edges[3 - edge] & edges[edge] != 0 {
                    *body = number;
                    self.members.push(Member { chunk: (grid[neighbour].pos, neighbour), part });
                }
            }
        }
    }
}
