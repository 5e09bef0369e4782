//! The ground is shared out among provinces: each cell belongs to the one whose middle is nearest, after a warp.
//!
//! A province may have liquid below a level of its own. Caves close at its border from just above that level, so the
//! liquid is at rest.

use super::{
    chance::{Roll, Topic},
    regions::{KINDS, Kind},
    stuff::Stuff,
};
use crate::{
    base::geometry::{CellPos, CellRect},
    terrain::surface::ramp,
};

const PLOT: (i32, i32) = (860, 600);
/// The most that a warp moves a cell each way.
pub(super) const WARP: f32 = 100.0;
/// Kinds come in families that change over this many plots.
const FAMILY: i32 = 7;
const MOODS: [&str; 16] = [
    "Whispering",
    "Forgotten",
    "Endless",
    "Crooked",
    "Silent",
    "Hidden",
    "Ancient",
    "Broken",
    "Weeping",
    "Lonely",
    "Hungry",
    "Sleeping",
    "Winding",
    "Far",
    "Restless",
    "Deep",
];

pub(super) struct Province {
    middle: CellPos,
    pub kind: &'static Kind,
    /// Its liquid, and the top row of that.
    pub pool: Option<(Stuff, i32)>,
    pub closeness: f32,
    /// How thick its beds of rock are, and the share of them that is of its second rock, in eighths.
    pub beds: (i32, u64),
    pub mood: &'static str,
    /// Added to each channel of its wall.
    pub cast: [i32; 3],
}

impl Province {
    fn new(seed: u64, plot: CellPos) -> Self {
        let mut roll = Roll::new(seed, Topic::Province, plot.x, plot.y);
        let middle = CellPos::new(
            plot.x * PLOT.0 + roll.either_way(PLOT.0 * 3 / 8),
            plot.y * PLOT.1 + 240 + roll.either_way(PLOT.1 * 3 / 8),
        );
        let is_home = (0..=1).contains(&plot.x) && (-1..=0).contains(&plot.y);
        let kinds: Vec<_> = KINDS.iter().filter(|kind| kind.shallowest <= middle.y).collect();
        let mut family = Roll::new(
            seed,
            Topic::Zone,
            (plot.x + roll.either_way(2)).div_euclid(FAMILY),
            3 + (plot.y + roll.either_way(2)).div_euclid(FAMILY).abs(),
        );
        family.0 = family.0.wrapping_add(roll.within(0, 3) as u64);
        let kind = if roll.percent(45) { family.pick(&kinds) } else { roll.pick(&kinds) }
            .filter(|_| !is_home)
            .map_or(&KINDS[0], |kind| kind);
        let pool = kind.liquid.map(|(liquid, below)| (liquid, middle.y + below + roll.either_way(40)));
        Self {
            middle,
            kind,
            pool: pool.filter(|pool| pool.1 > 200 && !is_home),
            closeness: kind.closeness + roll.either_way(10) as f32 / 100.0,
            beds: (roll.within(14, 60), roll.within(1, 4) as u64),
            mood: MOODS[roll.within(0, 15) as usize],
            cast: [0; 3].map(|_| roll.either_way(9)),
        }
    }
}

/// Those that can matter to an area.
pub(super) struct Provinces(pub Vec<Province>);

/// How one place lies among them.
pub(super) struct Lie {
    /// The nearest two.
    pub nearest: [usize; 2],
    /// How far inside the first it is.
    pub inside: f32,
    /// 1 where caves must be shut, to hold a liquid in.
    pub seal: f32,
}

impl Provinces {
    pub fn near(seed: u64, area: CellRect) -> Self {
        let plot = |pos: CellPos| CellPos::new(pos.x.div_euclid(PLOT.0), (pos.y - 240).div_euclid(PLOT.1));
        let plots = CellRect::between(plot(area.min()).offset(-1, -1), plot(area.max()).offset(2, 2));
        Self(plots.cells().map(|plot| Province::new(seed, plot)).collect())
    }

    fn distances(&self, pos: CellPos, warp: [f32; 2]) -> impl Iterator<Item = f32> {
        self.0.iter().map(move |it| {
            let (dx, dy) = (
                (pos.x - it.middle.x) as f32 + WARP * warp[0],
                (pos.y - it.middle.y) as f32 + WARP * warp[1],
            );
            (dx * dx + dy * dy).sqrt()
        })
    }

    pub fn lie(&self, pos: CellPos, warp: [f32; 2]) -> Lie {
        let mut nearest = [(f32::MAX, 0); 3];
        for found in self.distances(pos, warp).zip(0..) {
            if found.0 < nearest[2].0 {
                nearest[2] = found;
                nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        let seal = |rank: usize| {
            let (off_border, pool) =
                ((nearest[rank.max(1)].0 - nearest[0].0) / 2.0, self.0[nearest[rank].1].pool);
            pool.map_or(0.0, |(_, level)| {
                ramp(off_border, 54.0, 14.0) * ramp((pos.y - level) as f32, -44.0, -12.0)
            })
        };
        Lie {
            nearest: [nearest[0].1, nearest[1].1],
            inside: (nearest[1].0 - nearest[0].0) / 2.0,
            seal: seal(0).max(seal(1)).max(seal(2)),
        }
    }
}
