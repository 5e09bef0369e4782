//! Follows solids that hang together, a row of a chunk at a time, until something turns out to hold them.

use std::sync::Arc;

use ahash::AHashMap;

use super::masks::{Class, Masks, Row};
use crate::{
    base::{
        bits::{bits, spread},
        geometry::{CellPos, ChunkPos},
    },
    grid::Grid,
    sim::{
        bodies::{index::Rows, shape::Shape},
        tuning::{FOOTHOLD, LARGEST_BODY},
    },
};

pub(super) type ByChunk<T> = AHashMap<ChunkPos, T>;

/// The ground at one moment.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub known: &'a ByChunk<Arc<Masks>>,
    /// What was there before, in the chunks that have changed. That counts if it is given.
    pub before: Option<&'a ByChunk<Option<Arc<Masks>>>>,
    pub grid: &'a Grid,
}

impl<'a> Ground<'a> {
    fn masks(self, chunk: ChunkPos) -> Option<&'a Masks> {
        match self.before.and_then(|before| before.get(&chunk)) {
            Some(masks) => masks.as_deref(),
            None => self.known.get(&chunk).map(|masks| &**masks),
        }
    }

    pub fn has(self, pos: CellPos, lanes: impl Fn(&Row) -> u64) -> bool {
        let (x, y) = pos.local();
        self.masks(pos.chunk()).is_some_and(|masks| lanes(&masks[y]) >> x & 1 == 1)
    }

    /// Whether a cell at the bottom of a piece lies on something, perhaps through weak matter.
    fn is_borne(self, pos: CellPos) -> bool {
        let is_weak = |pos: &CellPos| self.has(*pos, |row| row.classes[Class::Weak as usize]);
        let foot = (1..).map(|down| pos.offset(0, down)).take_while(is_weak).last().unwrap_or(pos);
        self.has(foot, |row| row.propped | row.anchored)
            || self.has(foot.offset(0, 1), |row| row.classes[Class::Strong as usize])
    }

    /// Whether a piece has its middle over what it lies on. Only the lowest cell of each column counts, so that
    /// no vessel is held up by its own contents.
    fn is_balanced(self, piece: &Shape) -> bool {
        let Some(bounds) = piece.bounds() else { return false };
        let (left, mut lowest, mut sum) = (bounds.min().x, vec![None; bounds.width() as usize], 0);
        for pos in piece.cells() {
            lowest[(pos.x - left) as usize] = Some(pos);
            sum += i64::from(pos.x - left);
        }
        let middle = left + (sum / piece.len() as i64) as i32;
        let mut feet = lowest.into_iter().flatten().filter(|&pos| self.is_borne(pos)).map(|pos| pos.x);
        feet.next().is_some_and(|first| {
            (first - FOOTHOLD..=feet.next_back().unwrap_or(first) + FOOTHOLD).contains(&middle)
        })
    }
}

/// What the searches of one class have found so far.
pub(super) struct Search<'a> {
    ground: Ground<'a>,
    class: Class,
    /// The cells that are held, and those that are loose.
    held: ByChunk<Box<Rows>>,
    loose: ByChunk<Box<Rows>>,
}

pub(super) enum Finding {
    Held,
    /// It is in a loose piece that has been found before.
    Known,
    Loose(Shape),
}

fn has(rows: &ByChunk<Box<Rows>>, pos: CellPos) -> bool {
    rows.get(&pos.chunk()).is_some_and(|rows| rows[pos.local().1] >> pos.local().0 & 1 == 1)
}

impl<'a> Search<'a> {
    pub fn new(ground: Ground<'a>, class: Class) -> Self {
        Self { ground, class, held: ByChunk::default(), loose: ByChunk::default() }
    }

    /// `start` is of the search's class.
    pub fn from(&mut self, start: CellPos) -> Finding {
        if has(&self.held, start) {
            return Finding::Held;
        }
        if has(&self.loose, start) {
            return Finding::Known;
        }
        let mut reached = ByChunk::default();
        let piece = self.follow(start, &mut reached).then(|| shape_of(&reached));
        let piece = piece.filter(|piece| self.class == Class::Weak || !self.ground.is_balanced(piece));
        for (chunk, rows) in reached {
            let all = if piece.is_some() { &mut self.loose } else { &mut self.held };
            all.entry(chunk)
                .or_insert_with(|| Box::new([0; 64]))
                .iter_mut()
                .zip(*rows)
                .for_each(|(all, row)| *all |= row);
        }
        piece.map_or(Finding::Held, Finding::Loose)
    }

    /// Returns whether it came to the end of the piece with nothing holding it.
    fn follow(&self, start: CellPos, reached: &mut ByChunk<Box<Rows>>) -> bool {
        let mut seeds = vec![(start.chunk().x, start.y, 1u64 << start.local().0)];
        let (mut low, mut high) = (start, start);
        while let Some((column, y, seed)) = seeds.pop() {
            let (chunk, row) = (ChunkPos { x: column, y: y >> 6 }, (y & 63) as usize);
            let Some(masks) = self.ground.masks(chunk) else {
                // The frontier, or the wall of a box.
                if self.class != Class::Apart && self.ground.grid.find(chunk).is_none() {
                    return false;
                }
                continue;
            };
            let own = masks[row].classes[self.class as usize];
            if self.class == Class::Weak && seed & masks[row].classes[Class::Strong as usize] != 0 {
                return false;
            }
            if seed & own == 0 {
                continue;
            }
            let rows = reached.entry(chunk).or_insert_with(|| Box::new([0; 64]));
            let lanes = spread(seed, own & !rows[row]);
            if lanes == 0 {
                continue;
            }
            rows[row] |= lanes;
            low = CellPos::new(low.x.min(column * 64 + lanes.trailing_zeros() as i32), low.y.min(y));
            high = CellPos::new(high.x.max(column * 64 + lanes.ilog2() as i32), high.y.max(y));
            let holding = masks[row].anchored
                | if self.class == Class::Weak { masks[row].propped } else { 0 }
                | self.held.get(&chunk).map_or(0, |held| held[row]);
            if lanes & holding != 0 || (high.x - low.x).max(high.y - low.y) >= LARGEST_BODY as i32 {
                return false;
            }
            // The last is taken first, and ground is soonest left downwards.
            for y in [y - 1, y, y + 1] {
                let beside = [(column - 1, y, lanes << 63), (column + 1, y, lanes >> 63)];
                seeds.extend(beside.into_iter().filter(|seed| seed.2 != 0));
                seeds.push((column, y, lanes | lanes << 1 | lanes >> 1));
            }
        }
        true
    }
}

fn shape_of(reached: &ByChunk<Box<Rows>>) -> Shape {
    let rows = reached
        .iter()
        .flat_map(|(chunk, rows)| (0..64).map(|y| (chunk.origin().offset(0, y as i32), rows[y])));
    Shape::of(rows.flat_map(|(start, lanes)| bits(lanes).map(move |x| start.offset(x as i32, 0))).collect())
}
