//! Slows liquid as it nears the edge of the simulated chunks.
//!
//! That edge is a wall, and it moves with the view. A current that ran into it would leave a heap or a hollow in
//! each chunk as it froze, and so a row of teeth.

use super::{
    body::{Body, Vessel, floor, least, most},
    survey::cell,
};
use crate::{
    grid::Grid,
    sim::tuning::{FRONTIER_BRAKE, FRONTIER_REACH},
};

pub(super) fn brake(body: &mut Body, grid: &Grid) {
    let mut vessels = body.vessels.iter().filter(|vessel| !vessel.spill);
    let (first, last) = (vessels.next(), vessels.next_back());
    let edge = |vessel: Option<&Vessel>, side: i32| {
        let beyond = vessel.map(|it| cell(it.x + side, body.datum + floor(it.floor)));
        beyond.filter(|&pos| grid.is_frozen(pos)).map(|pos| pos.x)
    };
    let edges = [edge(first, -1), edge(last, 1)];
    for edge in edges.into_iter().flatten() {
        for link in &mut body.links {
            let x = body.vessels[body.pools[link.pools[0]].vessel].x;
            // It is full all through the last chunk, which is the next to freeze.
            let near =
                least(most(FRONTIER_REACH - f64::from(x.abs_diff(edge)), 0.0) / (FRONTIER_REACH - 64.0), 1.0);
            link.brake = most(link.brake, FRONTIER_BRAKE * (near * near) * (near * near));
        }
    }
}
