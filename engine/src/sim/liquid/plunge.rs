//! Heavy matter that falls onto liquid keeps its speed: it goes in as particles, which fan out as they slow.
//!
//! As cells, it would arrive many times faster than it sinks, and back up into a tower.

use crate::{
    base::{chance::Purpose, geometry::CellPos},
    grid::{Grid, grain::Grain, state::TOP_MOTION},
    materials::tables::Id,
    sim::{
        particle::Particle,
        rules::motion::fall::distance,
        tick::Tick,
        tuning::{CELL, PLUNGE_SPLASH, SPLASH_SPEED},
    },
};

/// The most cells of one column that go in at once.
const TALLEST: i32 = 256;

/// One column of falling matter, at a surface.
#[derive(Clone, Copy)]
pub(super) struct Impact {
    lowest: CellPos,
    count: i32,
    /// In cells a tick.
    speed: u8,
    /// The top cell of the liquid.
    surface: CellPos,
}

impl Impact {
    /// `None` if what stands on `surface` from `lowest` up is only lying there, or falls no faster than it sinks.
    pub fn find(lowest: CellPos, surface: CellPos, liquid: Id, tick: Tick, grid: &mut Grid) -> Option<Self> {
        let sinks = |grain: &Grain| grain.id > liquid && tick.tables.is_loose(grain.id);
        let column = (0..TALLEST).map(|up| grid.get(lowest.offset(0, -up))).take_while(sinks);
        let (count, motion) =
            column.fold((0, 0), |(count, motion), grain| (count + 1, grain.state.motion().max(motion)));
        // What lands from close by, or comes through gas, has no record of how fast it was.
        let speed = distance(motion.max(TOP_MOTION / 2), tick.max_fall);
        ((motion > 0 || lowest.y + 1 < surface.y) && speed > 1).then_some(Self {
            lowest,
            count,
            speed,
            surface,
        })
    }

    pub fn momentum(&self) -> i32 {
        self.count * i32::from(self.speed)
    }

    pub fn plunge(self, tick: Tick, grid: &mut Grid, particles: &mut Vec<Particle>) {
        let (tables, speed) = (tick.tables, i32::from(self.speed) * CELL);
        for pos in (0..self.count).map(|up| self.lowest.offset(0, -up)) {
            particles.push(Particle::new(pos, [0, speed], grid.get(pos)));
            grid.set(pos, Grain::air(tables));
        }
        let (liquid, roll) = (grid.get(self.surface), tick.dice(Purpose::Current).fork(3).roll(self.lowest));
        let share = |byte: u32| i32::from((roll >> (8 * byte)) as u8);
        let is_hard = self.speed >= SPLASH_SPEED && share(2) < PLUNGE_SPLASH * self.count;
        if is_hard && tables.is_liquid(liquid.id) && tables[liquid.id].fluidity.hit(roll) {
            let velocity = [speed * (share(3) - 128) / 400, -speed * (96 + share(4)) / 700];
            particles.push(Particle::new(self.surface, velocity, liquid));
            grid.set(self.surface, Grain::air(tables));
        }
    }
}

/// The momentum of what has just landed hard among the `count` floating cells from `top` down, as if it were `liquid`.
pub(super) fn thud(top: CellPos, count: i32, liquid: Id, tick: Tick, grid: &mut Grid) -> i32 {
    let cells = (0..count.min(TALLEST)).map(|down| grid.get(top.offset(0, down)));
    let falls =
        cells.map(|grain| (distance(grain.state.motion(), tick.max_fall), tick.tables[grain.id].density));
    let momentum: u64 = falls
        .take_while(|it| it.0 >= SPLASH_SPEED)
        .map(|(speed, density)| u64::from(speed) * u64::from(density))
        .sum();
    (momentum / u64::from(tick.tables[liquid].density.max(1))) as i32
}
