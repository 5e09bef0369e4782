//! A set of cells as runs along rows.

use serde::{Deserialize, Serialize};

use crate::base::{
    geometry::{CellPos, CellRect},
    sets::Sets,
};

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub y: i32,
    pub left: i32,
    pub right: i32,
}

impl Run {
    /// At a side or a corner, whichever rows they are in.
    pub fn touches(self, other: Self) -> bool {
        self.left <= other.right + 1 && other.left <= self.right + 1
    }
}

/// Runs go row by row, from the left.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shape(pub Vec<Run>);

impl Shape {
    /// From cells in any order.
    pub fn of(mut cells: Vec<CellPos>) -> Self {
        cells.sort_unstable_by_key(|pos| (pos.y, pos.x));
        cells.dedup();
        let mut shape = Self::default();
        cells.into_iter().for_each(|pos| shape.push(pos));
        shape
    }

    /// Adds a cell that comes after all the others.
    #[inline]
    pub fn push(&mut self, pos: CellPos) {
        match self.0.last_mut() {
            Some(run) if run.y == pos.y && run.right + 1 == pos.x => run.right = pos.x,
            _ => self.0.push(Run { y: pos.y, left: pos.x, right: pos.x }),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = CellPos> + Clone {
        self.0.iter().flat_map(|run| (run.left..run.right + 1).map(|x| CellPos::new(x, run.y)))
    }

    /// The first and last cell of each run, which are as far out as any.
    pub fn ends(&self) -> impl Iterator<Item = CellPos> + Clone {
        self.0.iter().flat_map(|run| [run.left, run.right].map(|x| CellPos::new(x, run.y)))
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|run| (run.right - run.left + 1) as usize).sum()
    }

    pub fn contains(&self, pos: CellPos) -> bool {
        let index = self.0.partition_point(|run| (run.y, run.right) < (pos.y, pos.x));
        self.0.get(index).is_some_and(|run| run.y == pos.y && run.left <= pos.x)
    }

    pub fn bounds(&self) -> Option<CellRect> {
        bounds(self.ends())
    }

    pub fn offset(mut self, dx: i32, dy: i32) -> Self {
        self.0.iter_mut().for_each(|it| *it = Run { y: it.y + dy, left: it.left + dx, right: it.right + dx });
        self
    }

    /// Whether runs are in order and apart, with every cell within `reach` of the origin.
    pub fn is_valid(&self, reach: i32) -> bool {
        let near = |at: i32| (-reach..=reach).contains(&at);
        self.0.iter().all(|run| run.left <= run.right && near(run.y) && near(run.left) && near(run.right))
            && self.0.is_sorted_by(|a, b| (a.y, a.right + 1) < (b.y, b.left))
    }

    /// Its parts that hang together at sides or corners, the largest first.
    pub fn pieces(&self) -> Vec<Self> {
        let mut sets = Sets::default();
        sets.reset(self.0.len());
        let mut first = 0;
        for (index, &run) in self.0.iter().enumerate() {
            first +=
                self.0[first..].iter().take_while(|it| (it.y + 1, it.right + 1) < (run.y, run.left)).count();
            let above = self.0[first..].iter().take_while(|it| it.y < run.y && it.touches(run)).count();
            (first..first + above).for_each(|other| sets.unite(other, index));
        }
        let mut pieces = vec![Self::default(); self.0.len()];
        self.0.iter().enumerate().for_each(|(index, &run)| pieces[sets.root(index)].0.push(run));
        pieces.retain(|piece| !piece.0.is_empty());
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
        pieces
    }
}

pub(super) fn bounds(cells: impl Iterator<Item = CellPos>) -> Option<CellRect> {
    cells.map(|pos| CellRect::between(pos, pos)).reduce(CellRect::union)
}
