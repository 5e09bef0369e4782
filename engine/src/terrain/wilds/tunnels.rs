//! The tunnels that join the caves. They run between nodes, and are nowhere too steep to walk.
//!
//! Each node has one to a node in the row above, so all lead towards the surface, unless a pool's rim shuts them.

use super::chance::{Noise, Roll, Topic, between};
use crate::{
    base::geometry::{CellPos, CellRect},
    terrain::surface::ramp,
};

const PLOT: (i32, i32) = (520, 140);
const JITTER: (i32, i32) = (84, 42);
const WOBBLE: f32 = 24.0;
/// No tunnel is further than this above or below its ends.
const REACH: i32 = 90;
/// The one in the first view.
const FIRST: [CellPos; 2] = [CellPos::new(165, 18), CellPos::new(PLOT.0, PLOT.1)];

pub(super) fn node(seed: u64, plot: CellPos) -> CellPos {
    let mut roll = Roll::new(seed, Topic::Node, plot.x, plot.y);
    let pos = CellPos::new(plot.x * PLOT.0 + (plot.y & 1) * PLOT.0 / 2, (plot.y + 1) * PLOT.1);
    if pos == FIRST[1] { pos } else { pos.offset(roll.either_way(JITTER.0), roll.either_way(JITTER.1)) }
}

/// Those whose nodes may be within one plot of an area.
pub(super) fn plots(area: CellRect) -> impl Iterator<Item = CellPos> {
    let plot = |pos: CellPos| CellPos::new(pos.x.div_euclid(PLOT.0), pos.y.div_euclid(PLOT.1));
    CellRect::between(plot(area.min()).offset(-2, -3), plot(area.max()).offset(1, 2)).cells()
}

struct Tunnel {
    /// Of its floor, the left one first.
    ends: [CellPos; 2],
    height: f32,
    may_surface: bool,
    has_bridges: bool,
    /// Its row in the noise.
    line: f64,
}

/// A tunnel in one column.
#[derive(Clone, Copy)]
pub(super) struct Bore {
    pub floor: i32,
    pub height: f32,
    pub may_surface: bool,
    /// Whether its floor goes on across a cavern.
    pub has_bridges: bool,
}

pub(super) struct Tunnels {
    all: Vec<Tunnel>,
    wobble: Noise,
}

impl Tunnels {
    pub fn near(seed: u64, area: CellRect) -> Self {
        let first =
            |ends, may_surface| Tunnel { ends, height: 30.0, may_surface, has_bridges: true, line: 0.0 };
        // It turns back under the meadow, where no sea can shut it.
        let onward = [node(seed, CellPos::new(0, 1)), FIRST[1]];
        let mut all = vec![first(FIRST, true), first(onward, false)];
        for plot in plots(area) {
            let (mut roll, from) = (Roll::new(seed, Topic::Edge, plot.x, plot.y), node(seed, plot));
            let (side, left) = (roll.within(0, 1), (plot.y & 1) - 1);
            for (step, share) in [((left + side, -1), 100), ((left + 1 - side, -1), 16), ((1, 0), 30)] {
                let to = node(seed, plot.offset(step.0, step.1));
                let ends = if from.x < to.x { [from, to] } else { [to, from] };
                let is_home = ends[0].x < FIRST[1].x
                    && ends[1].x > -400
                    && from.y.min(to.y) < FIRST[1].y + JITTER.1 + 10;
                let tunnel = Tunnel {
                    ends,
                    height: roll.within(22, 36) as f32,
                    may_surface: roll.percent(60),
                    has_bridges: roll.percent(55),
                    line: roll.within(0, 50_000).into(),
                };
                all.extend((roll.percent(share) && !is_home).then_some(tunnel));
            }
        }
        all.retain(|it| CellRect::between(it.ends[0], it.ends[1]).grown(REACH).intersection(area).is_some());
        Self { all, wobble: Noise::new(seed, 10, 190.0, 2) }
    }

    pub fn bores(&self, x: i32) -> Vec<Bore> {
        let bore = |it: &Tunnel| {
            let [left, right] = it.ends;
            // It goes on level past each end, and comes to a point.
            let (past, length) = ((left.x - x).max(x - right.x).max(0) as f32, (right.x - left.x) as f32);
            let along = ((x - left.x) as f32 / length).clamp(0.0, 1.0);
            let (rise, free) = ((right.y - left.y) as f32, 4.0 * along * (1.0 - along));
            let floor = rise * between(along, ramp(along, 0.0, 1.0), 0.5)
                + WOBBLE * free * self.wobble.at(x, it.line);
            let height = it.height
                * (1.0 + 0.3 * self.wobble.at(x, it.line + 777.0) + 0.5 * free * rise.abs() / length);
            Bore {
                floor: left.y + floor as i32,
                height: height * (1.0 - past * past / 900.0),
                may_surface: it.may_surface,
                has_bridges: it.has_bridges,
            }
        };
        self.all.iter().filter(|it| (it.ends[0].x - 29..it.ends[1].x + 30).contains(&x)).map(bore).collect()
    }
}
