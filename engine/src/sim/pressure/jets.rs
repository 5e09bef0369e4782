//! Liquid under pressure leaves a hole in a wall, or the top of a weir, as flying particles. The deeper
//! the opening, the faster they go.

use super::{
    deal::{Dealer, rate},
    faces::CELL_HEIGHT,
};
use crate::{
    base::{chance::Purpose, geometry::CellPos},
    grid::{
        Grid,
        grain::{FULL, Grain},
    },
    materials::tables::Tables,
    sim::{particles::Particle, tick::Tick, tuning::CELL},
};

/// Of a taller opening, only this many rows spurt.
const TALLEST: i32 = 64;
/// How far from the mouth a jet takes other liquid along.
const SWEEP: i32 = 32;

pub(super) struct Nozzle {
    /// The lowest cell of the hole's outer end.
    mouth: CellPos,
    dx: i32,
    height: i32,
    liquid: Grain,
    /// Fill per tick through each row.
    rate: u64,
    /// At the lip, in units of fill.
    head: i64,
    fluidity: u32,
}

/// Half the speed of a real jet, whose range would be twice the head.
fn speed(head: i64, fluidity: u32) -> i32 {
    ((head.clamp(0, 1 << 20).isqrt() * i64::from(CELL) * i64::from(fluidity) / 45) >> 16) as i32
}

impl Nozzle {
    /// The opening whose bottom lip is at `mouth`, if the liquid stands well above that.
    pub fn find(tables: &Tables, grid: &mut Grid, mouth: CellPos, dx: i32, head: i64) -> Option<Self> {
        let liquid = grid.get(mouth);
        let top = (1..TALLEST).map(|up| grid.get(mouth.offset(0, -up)).id).find(|&id| id != liquid.id);
        let reach = if top.is_some_and(|id| tables.is_solid(id)) { SWEEP } else { SWEEP / 4 };
        // Over a drain, what lies beyond the lip is more of the lake, with at most a bubble in it.
        let closed = |&up: &i32| {
            let mut id = |out: i32| grid.get(mouth.offset(out * dx, -up)).id;
            let end = (1..=reach).find(|&out| id(out) != liquid.id);
            id(0) != liquid.id
                || !end.is_some_and(|end| {
                    id(end) == tables.air && (1..12).filter(|out| id(end + out) == liquid.id).count() < 4
                })
        };
        let height = Some((0..TALLEST).find(closed).unwrap_or(TALLEST)).filter(|&height| height > 0)?;
        // Under open air only its own depth drives it, or a film running downhill would fly off every step.
        let open = tables.is_open(grid.get(mouth.offset(0, -height)).id);
        let depth = i64::from(height * CELL_HEIGHT);
        let (head, fluidity) = (if open { head.min(depth) } else { head }, tables[liquid.id].fluidity.0);
        let middle = head - depth / 2;
        (speed(middle, fluidity) > CELL / 2).then(|| Self {
            mouth,
            dx,
            height,
            liquid,
            rate: 2 * rate(middle, fluidity),
            head,
            fluidity,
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
            particles.push(self.throw(from, Grain { fill, ..self.liquid }, roll));
        }
        total
    }

    /// The outer end of the hole.
    pub fn cells(&self) -> impl Iterator<Item = CellPos> {
        (0..self.height).map(|up| self.mouth.offset(0, -up))
    }

    /// Adds to the jet what has seeped out of the hole, so that it does not run down the wall.
    pub fn sweep(&self, tick: Tick, grid: &mut Grid, particles: &mut Vec<Particle>) {
        for cell in self.cells() {
            for pos in (1..=SWEEP).map(|out| cell.offset(out * self.dx, 0)) {
                let grain = grid.get(pos);
                if grain.id != self.liquid.id {
                    break;
                }
                grid.set(pos, Grain::air(tick.tables));
                particles.push(self.throw(pos, grain, tick.dice(Purpose::Jet).roll(pos)));
            }
        }
    }

    fn throw(&self, from: CellPos, grain: Grain, roll: u64) -> Particle {
        let head = self.head - i64::from((self.mouth.y - from.y) * CELL_HEIGHT);
        let speed = speed(head, self.fluidity).max(CELL * 5 / 8) * (240 + (roll >> 16 & 31) as i32) / 256;
        Particle::new(from, [speed * self.dx, (roll >> 24 & 63) as i32 - 64], grain)
    }
}
