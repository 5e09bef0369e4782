//! Liquid that leaves its body as particles: jets from spouts and necks, and spray from a surface that leaps.

use super::{
    body::{Body, Link, Vessel, least, most},
    stack::Stack,
    survey::cell,
};
use crate::{
    base::{
        chance::{Odds, Purpose},
        geometry::CellPos,
    },
    grid::grain::{FULL, Grain},
    sim::{
        particle::Particle,
        tick::Tick,
        tuning::{CELL, FOUNTAIN_LIFT, SLOWEST_JET, SPRAY_RISE, STEP_DOWN},
    },
};

/// A jet goes on in the direction that its bed has over this many columns.
const RUN_UP: i32 = 6;
/// It is all spray where the depth there changes by this much in a tick.
const ROUGHEST: f64 = 5.0;

pub(super) struct Thrower<'a> {
    pub tick: Tick<'a>,
    pub body: &'a Body,
    pub link: &'a Link,
    pub liquid: Grain,
    pub particles: &'a mut Vec<Particle>,
}

/// From -0.5 to 0.5, by one byte of a roll.
fn scatter(roll: u64, byte: u32) -> f64 {
    (f64::from((roll >> (8 * byte)) as u8) - 127.5) / 256.0
}

fn in_cells(speed: f64) -> i32 {
    (speed * f64::from(CELL)) as i32
}

impl Thrower<'_> {
    /// Launches what has entered a spill. Drops are spread evenly over the gap, so that they make one stream.
    pub fn jet(&mut self, pool: usize, units: u64) {
        let (spill, link) = (&self.body.vessels[self.body.pools[pool].vessel], self.link);
        let dice = self.tick.dice(Purpose::Jet);
        let rows = if link.neck.is_some() {
            1.0
        } else {
            most(least(link.area, spill.roof - spill.floor), 1.0).floor()
        };
        let drops = units.div_ceil(FULL.into()).max(rows as u64).min(units);
        let side = if link.pools[0] == pool { -1.0 } else { 1.0 };
        let (slope, unrest) = self.run_up(link.pools[0] + link.pools[1] - pool, side as i32);
        // The drops of one tick leave together. So an unsteady stream has to break into spray, or it would fly as bars.
        let roughness =
            if link.neck.is_some() { 0.0 } else { least(most(unrest / ROUGHEST - 0.1, 0.0), 1.0) };
        let level = 1.0 / (1.0 + slope * slope).sqrt();
        let speed = most(link.velocity.abs(), SLOWEST_JET);
        for drop in 0..drops {
            let fill = (units * (drop + 1) / drops - units * drop / drops) as u8;
            let share = (drop as f64 + 0.5) / drops as f64;
            let row = (spill.floor + rows * share).floor();
            let pos = cell(spill.x, self.body.datum + row as i32);
            let roll = dice.fork(drop).roll(pos);
            let along = speed * (1.0 + scatter(roll, 0) * (1.0 / 16.0 + roughness));
            let across = speed * scatter(roll, 1) / 32.0
                + roughness * share * least(rows / 8.0, 8.0) * (0.5 + scatter(roll, 2));
            let velocity = match link.neck {
                Some(_) => [across, along],
                None => [side * along * level, along * level * slope + across],
            };
            self.particles.push(Particle::new(pos, velocity.map(in_cells), Grain { fill, ..self.liquid }));
        }
    }

    /// Launches what has come up a neck, from `top`.
    pub fn fountain(&mut self, top: CellPos, mut units: u64) {
        while units > 0 {
            let (fill, roll) = (units.min(FULL.into()), self.tick.dice(Purpose::Jet).fork(units).roll(top));
            let velocity = [scatter(roll, 0) / 4.0, FOUNTAIN_LIFT + scatter(roll, 1) / 8.0]
                .map(|share| in_cells(share * self.link.velocity));
            self.particles.push(Particle::new(top, velocity, Grain { fill: fill as u8, ..self.liquid }));
            units -= fill;
        }
    }

    /// On the way to the lip that `pool` lies on, which is on its `side`: how steeply the bed falls, and the most that a
    /// surface has moved in this tick.
    fn run_up(&self, pool: usize, side: i32) -> (f64, f64) {
        let Body { vessels, pools, .. } = self.body;
        let change = |it: &Vessel| {
            pools[it.pools.clone()].iter().map(|it| it.depth - it.first_depth).sum::<f64>().abs()
        };
        let lip = &vessels[pools[pool].vessel];
        let (mut floor, mut unrest) = (lip.floor, change(lip));
        for x in (1..=RUN_UP).map(|back| lip.x - side * back) {
            let column = vessels[vessels.partition_point(|it| !it.spill && it.x < x)..].iter();
            let mut column = column.take_while(|it| !it.spill && it.x == x);
            let Some(next) = column.find(|it| (it.floor - floor).abs() <= f64::from(STEP_DOWN)) else {
                return (0.0, unrest);
            };
            (floor, unrest) = (next.floor, most(unrest, change(next)));
        }
        ((floor - lip.floor) / f64::from(RUN_UP), unrest)
    }

    /// Throws some of what a pool gains, if it rises fast under open air. Returns how much.
    pub fn spray(&mut self, pool: usize, stack: &Stack, units: u64) -> u64 {
        let vessel = &self.body.vessels[self.body.pools[pool].vessel];
        let under = self.body.pools[vessel.pools.start..pool].iter().map(|it| it.depth - it.first_depth);
        let rise = units as f64 / f64::from(FULL) + least(under.sum(), 0.0);
        if rise <= SPRAY_RISE || pool + 1 != vessel.pools.end || f64::from(stack.air) < 8.0 * rise {
            return 0;
        }
        let pos = cell(stack.x, stack.top());
        let roll = self.tick.dice(Purpose::Splash).fork(1).roll(pos);
        let odds = least((rise - SPRAY_RISE) / 4.0, 0.3) / (1.0 + 8.0 * self.body.pools[pool].drag);
        if !Odds::new(odds).hit(roll) {
            return 0;
        }
        let lift = least(rise, 3.0) * (1.5 + scatter(roll, 2));
        let velocity = [self.link.velocity + 2.0 * scatter(roll, 3), -lift].map(in_cells);
        let leapt = pos.offset(0, -(rise as i32));
        self.particles.push(Particle::new(leapt, velocity, Grain { fill: FULL, ..self.liquid }));
        FULL.into()
    }
}
