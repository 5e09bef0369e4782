//! Shares out weak matter, such as the crowns of trees that touch, between a loose piece and what stays.

use std::collections::VecDeque;

use ahash::{AHashMap, AHashSet};

use crate::{
    base::{
        chance::mix,
        geometry::{CellPos, CellRect},
    },
    grid::Grid,
    materials::tables::Tables,
    sim::{
        bodies::{index::Index, shape::Shape},
        tuning::{FOLIAGE_REACH, LARGEST_BODY},
    },
};

fn around(pos: CellPos) -> impl Iterator<Item = CellPos> {
    CellRect::new(pos, 1, 1).grown(1).cells()
}

/// A piece with the weak cells that are nearer to it, through their like, than to anything else that holds them.
pub(crate) fn with_foliage(piece: Shape, tables: &Tables, grid: &mut Grid, index: &Index) -> Shape {
    let Some(bounds) = piece.bounds() else { return piece };
    let room = (LARGEST_BODY as i32 - bounds.width().max(bounds.height()) as i32) / 2;
    let fence = bounds.grown(FOLIAGE_REACH.min(room));
    let is_weak = |pos: CellPos, grid: &mut Grid| {
        let grain = grid.get(pos);
        tables.sets.weak.contains(grain.id) && !grain.state.is_rubble() && !index.is_taken(pos)
    };
    // For each weak cell that it reaches, whether it goes with the piece, once that is settled.
    let mut goes = AHashMap::<CellPos, Option<bool>>::new();
    let mut found: Vec<_> = piece
        .0
        .iter()
        .flat_map(|run| CellRect::between((run.left, run.y), (run.right, run.y)).grown(1).cells())
        .collect();
    found.retain(|&pos| is_weak(pos, grid) && goes.insert(pos, None).is_none());
    let (touching, mut next) = (found.len(), 0);
    while let Some(&pos) = found.get(next) {
        next += 1;
        found.extend(
            around(pos).filter(|&near| {
                fence.contains(pos) && is_weak(near, grid) && goes.insert(near, None).is_none()
            }),
        );
    }

    let mut is_held = |pos: CellPos| {
        let foot = (1..).map(|down| pos.offset(0, down)).find(|&below| !is_weak(below, grid)).unwrap_or(pos);
        let holds = |near: CellPos| {
            let grain = grid.get(near);
            let is_other = !piece.contains(near) && !index.is_taken(near) && !goes.contains_key(&near);
            is_other && tables.is_solid(grain.id) && !grain.state.is_rubble()
        };
        !fence.contains(pos) || around(pos).any(holds) || tables.is_powder(grid.peek(foot).0)
    };
    let mut queue: VecDeque<_> = found.iter().filter(|&&pos| is_held(pos)).map(|&pos| (pos, false)).collect();
    queue.extend(found[..touching].iter().map(|&pos| (pos, true)));
    let mut waited = AHashSet::new();
    while let Some((pos, side)) = queue.pop_front() {
        // Some wait a turn, so that two crowns do not part along a straight line.
        if mix(u64::from(pos.x as u32 / 2) << 32 | u64::from(pos.y as u32 / 3)) & 1 == 0 && waited.insert(pos)
        {
            queue.push_back((pos, side));
        } else if let Some(undecided @ None) = goes.get_mut(&pos) {
            *undecided = Some(side);
            queue.extend(around(pos).map(|near| (near, side)));
        }
    }
    Shape::of(piece.cells().chain(found.into_iter().filter(|pos| goes[pos] == Some(true))).collect())
}
