//! Liquid under pressure leaves a hole in a wall as flying particles, faster the deeper the hole.

use super::{
    label::CELL_HEIGHT,
    level::{Dealer, rate},
};
use crate::{
    chance::Purpose,
    geometry::CellPos,
    grid::{
        Grid,
        cells::{FULL, Grain},
    },
    materials::tables::Tables,
    particles::{CELL, Particle},
    rules::Tick,
};

/// A taller opening is a weir, and liquid just pours over it.
const TALLEST: i32 = 16;

pub(super) struct Nozzle {
    /// The lowest cell of the hole's outer end.
    mouth: CellPos,
    dx: i32,
    height: i32,
    liquid: Grain,
    /// Fill per tick through each row.
    rate: u64,
    speed: i32,
}

impl Nozzle {
    /// The hole whose bottom lip is at `mouth`, if it has a top and the liquid stands well above that.
    pub fn find(tables: &Tables, grid: &mut Grid, mouth: CellPos, dx: i32, head: i64) -> Option<Self> {
        let liquid = grid.get(mouth);
        let blocked = |id| id != liquid.id && id != tables.air;
        let height = (1..=TALLEST).find(|&up| blocked(grid.get(mouth.offset(0, -up)).id))?;
        let roofed = tables.is_solid(grid.get(mouth.offset(0, -height)).id);
        let head = head - i64::from(height * CELL_HEIGHT);
        let fluidity = tables[liquid.id].fluidity.0;
        // Half the speed of a real jet, whose range would be twice the head.
        let speed = (head.clamp(0, 1 << 20).isqrt() * i64::from(CELL) * i64::from(fluidity) / 45) >> 16;
        (roofed && speed > i64::from(CELL) / 2).then(|| Self {
            mouth,
            dx,
            height,
            liquid,
            rate: rate(head, fluidity),
            speed: speed as i32,
        })
    }

    pub fn wants(&self) -> u64 {
        self.rate * self.height as u64
    }

    /// Launches this tick's share, and returns its fill.
    pub fn spurt(&self, tick: Tick, dealer: &mut Dealer, particles: &mut Vec<Particle>) -> u64 {
        let (dice, total) = (tick.dice(Purpose::Jet), dealer.deal(self.wants()));
        let drops = total.div_ceil(FULL.into());
        for drop in 0..drops {
            let roll = dice.fork(drop).roll(self.mouth);
            let fill = (total * (drop + 1) / drops - total * drop / drops) as u8;
            let from = self.mouth.offset(0, -(((roll & 0xffff) % self.height as u64) as i32));
            let speed = self.speed * (240 + (roll >> 16 & 31) as i32) / 256;
            let velocity = [speed * self.dx, (roll >> 24 & 63) as i32 - 64];
            particles.push(Particle::new(from, velocity, Grain { fill, ..self.liquid }));
        }
        total
    }
}
