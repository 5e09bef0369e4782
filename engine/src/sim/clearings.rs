//! Rectangles that are kept free of loose matter and bodies for one tick, such as where a character stands.
//!
//! While those move, their air is wall. Nothing is woken by that, so what rests against one sleeps until it is given up.

use super::part::{Part, View};
use crate::{
    base::{
        digest::Digest,
        error::{Error, Result},
        geometry::{CellPos, CellRect},
        seal,
    },
    grid::{Grid, grain::Grain},
    materials::tables::{Tables, WALL},
};

/// The longest side of one or of a moving box, and the longest move of that.
pub(crate) const MAX_BOX: u32 = 1024;

const FEET: i32 = 3;

#[derive(Default)]
pub(crate) struct Clearings {
    /// For the next tick, and those of the last one.
    asked: Vec<CellRect>,
    kept: Vec<CellRect>,
    walls: Vec<CellPos>,
}

/// Stored with postcard: the left, top, right and bottom of those that are asked for, and of those that were kept.
type Record = [Vec<[i32; 4]>; 2];

impl Clearings {
    /// Returns the cells that it has moved out of since the last tick.
    pub fn ask(&mut self, rect: CellRect) -> Vec<CellPos> {
        self.asked.extend((!self.asked.contains(&rect)).then_some(rect));
        let earlier = self.kept.iter().filter(|it| **it != rect && it.intersection(rect).is_some());
        earlier
            .flat_map(|it| it.cells())
            .filter(|&pos| !self.asked.iter().any(|it| it.contains(pos)))
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    pub fn are_none(&self) -> bool {
        self.asked.is_empty() && self.kept.is_empty()
    }

    pub fn shut(&mut self, grid: &mut Grid, tables: &Tables) {
        let given_up = self.kept.iter().filter(|it| !self.asked.contains(it));
        given_up.flat_map(|it| it.cells()).for_each(|pos| grid.touch(pos));
        self.kept = std::mem::take(&mut self.asked);
        self.raise(0, grid, tables);
    }

    /// Bodies may come up into the lowest rows, so that a lift or a raft raises what stands on it.
    pub fn shut_to_bodies(&mut self, grid: &mut Grid, tables: &Tables) {
        self.raise(FEET, grid, tables);
    }

    fn raise(&mut self, spared: i32, grid: &mut Grid, tables: &Tables) {
        for pos in
            self.kept.iter().flat_map(|it| it.cells().take_while(move |pos| pos.y <= it.max().y - spared))
        {
            if grid.peek(pos).0 == tables.air {
                grid.set_quietly(pos, Grain::WALL);
                self.walls.push(pos);
            }
        }
    }

    pub fn open(&mut self, grid: &mut Grid, tables: &Tables) {
        for pos in self.walls.drain(..) {
            if grid.peek(pos).0 == WALL {
                grid.set_quietly(pos, Grain::air(tables));
            }
        }
    }

    fn record(&self) -> Record {
        [&self.asked, &self.kept]
            .map(|rects| rects.iter().map(|it| [it.min().x, it.min().y, it.max().x, it.max().y]).collect())
    }
}

impl Part for Clearings {
    fn tag(&self) -> &'static str {
        "clearings"
    }

    fn is_empty(&self, _: View) -> bool {
        self.are_none()
    }

    fn save(&self, _: View) -> Vec<u8> {
        seal::plain(&self.record())
    }

    fn load(&mut self, record: Option<&[u8]>, _: View) -> Result<()> {
        let rect = |[left, top, right, bottom]: [i32; 4]| CellRect::between((left, top), (right, bottom));
        let read = record.map_or(Some(Record::default()), |record| postcard::from_bytes(record).ok());
        let read = read.map(|lists| lists.map(|list| list.into_iter().map(rect).collect::<Vec<_>>()));
        [self.asked, self.kept] = read
            .filter(|lists| lists.iter().flatten().all(|it| it.width().max(it.height()) <= MAX_BOX))
            .ok_or_else(|| Error::damaged("its clearings cannot be read"))?;
        Ok(())
    }

    fn hash(&self, digest: &mut Digest, _: View) {
        for list in self.record() {
            digest.count(list.len());
            digest.numbers(list.into_iter().flatten());
        }
    }
}
