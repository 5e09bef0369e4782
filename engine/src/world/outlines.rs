//! The outlines of cells, for a physics engine of the program's own.

use std::collections::BTreeMap;

use super::World;
use crate::{
    base::{
        bits::bits,
        error::Result,
        geometry::{CellPos, ChunkPos},
    },
    grid::cell::Cell,
};

/// The steps right, down, left and up: each is a right turn from the one before.
const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

impl World {
    /// Closed polygons around the cells of a chunk for which `is_firm` is true. [`changed_chunks`](Self::changed_chunks)
    /// says when to ask again.
    ///
    /// Each point is the top left corner of the cell that it names, and the last joins the first. They go clockwise around
    /// matter and the other way around holes. With a `tolerance` of 0 they are exact; with more, steps of up to that many
    /// cells become slopes. Points on the chunk's border always stay, so neighbours meet.
    ///
    /// ```
    /// use grainfall::{CellPos, CellRect, ChunkPos, Edit, Kind, Options, World};
    ///
    /// let mut world = World::boxed(64, 64, &Options::new())?;
    /// world.apply(&Edit::rect(CellRect::new((10, 20), 30, 5), world.materials().id("steel")?))?;
    /// let outlines = world.outlines(ChunkPos { x: 0, y: 0 }, 1.0, |cell| cell.kind == Kind::Solid)?;
    /// assert_eq!(outlines, [[(10, 20), (40, 20), (40, 25), (10, 25)].map(CellPos::from)]);
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    pub fn outlines(
        &self,
        chunk: ChunkPos,
        tolerance: f32,
        is_firm: impl Fn(&Cell) -> bool,
    ) -> Result<Vec<Vec<CellPos>>> {
        let mut rows = [0; 64];
        self.visit(chunk.rect(), |pos, cell| {
            rows[pos.local().1] |= u64::from(is_firm(&cell)) << pos.local().0
        })?;
        let placed =
            |points: Vec<CellPos>| points.into_iter().map(|it| chunk.origin().offset(it.x, it.y)).collect();
        Ok(trace(&rows).into_iter().map(|corners| placed(simplified(corners, tolerance.into()))).collect())
    }
}

/// The corners of each loop. Cells that meet only at a corner get a loop each.
fn trace(rows: &[u64; 64]) -> Vec<Vec<CellPos>> {
    // For each corner of a cell, a bit for each way in which an edge leaves it with matter on its right.
    let mut exits = BTreeMap::<CellPos, u8>::new();
    for (y, &row) in rows.iter().enumerate() {
        let beside = |y: usize| rows.get(y).copied().unwrap_or(0);
        let sides =
            [(beside(y.wrapping_sub(1)), 0, 0), (row >> 1, 1, 0), (beside(y + 1), 1, 1), (row << 1, 0, 1)];
        for (way, (neighbours, dx, dy)) in sides.into_iter().enumerate() {
            bits(row & !neighbours).for_each(|x| {
                *exits.entry(CellPos::new(x as i32 + dx, y as i32 + dy)).or_default() |= 1 << way
            });
        }
    }
    let mut loops = Vec::new();
    while let Some((&start, &ways)) = exits.first_key_value() {
        let (mut at, mut way, mut corners) = (start, ways.trailing_zeros() as usize, vec![start]);
        loop {
            exits.entry(at).and_modify(|ways| *ways &= !(1 << way));
            if exits.get(&at) == Some(&0) {
                exits.remove(&at);
            }
            at = at.offset(STEPS[way].0, STEPS[way].1);
            let onward = exits.get(&at).filter(|_| at != start).and_then(|ways| {
                [1, 0, 3].map(|turn| (way + turn) % 4).into_iter().find(|next| ways >> next & 1 == 1)
            });
            let Some(next) = onward else { break };
            corners.extend((std::mem::replace(&mut way, next) != next).then_some(at));
        }
        loops.push(corners);
    }
    loops
}

/// A loop that would be left with no area stays as it is.
fn simplified(corners: Vec<CellPos>, tolerance: f64) -> Vec<CellPos> {
    let closed = [&corners[..], &corners[..1]].concat();
    let is_on_border = |index: &usize| [closed[*index].x, closed[*index].y].iter().any(|at| at % 64 == 0);
    let (mut kept, mut from) = (Vec::new(), 0);
    for to in (1..corners.len()).filter(is_on_border).chain([corners.len()]) {
        straighten(&closed[std::mem::replace(&mut from, to)..=to], tolerance, &mut kept);
    }
    if kept.len() < 3 { corners } else { kept }
}

/// Adds the points before the last that are needed to stay near enough to all.
fn straighten(points: &[CellPos], tolerance: f64, kept: &mut Vec<CellPos>) {
    let from_first = |it: CellPos| (f64::from(it.x - points[0].x), f64::from(it.y - points[0].y));
    let (dx, dy) = from_first(points[points.len() - 1]);
    let off = |index: usize| {
        let (x, y) = from_first(points[index]);
        let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1.0)).clamp(0.0, 1.0);
        ((x - along * dx).powi(2) + (y - along * dy).powi(2)).sqrt()
    };
    match (1..points.len() - 1)
        .max_by(|&a, &b| off(a).total_cmp(&off(b)))
        .filter(|&index| off(index) >= tolerance)
    {
        Some(index) => {
            straighten(&points[..=index], tolerance, kept);
            straighten(&points[index..], tolerance, kept);
        }
        None => kept.push(points[0]),
    }
}
