//! Currents carry powder that sinks or floats in them, and fast ones lift it off the bed.
//!
//! A grain only changes places with the fluid in its way, a side at a time, so it passes no wall.

use super::{
    stack::{Load, Place},
    survey::cell,
};
use crate::{
    base::{
        chance::{Odds, Purpose},
        geometry::CellPos,
    },
    grid::Grid,
    sim::{
        currents::Currents,
        tick::Tick,
        tuning::{SCOUR_ODDS, SCOUR_SPEED},
    },
};

#[derive(Clone, Copy)]
struct Move {
    from: CellPos,
    cells: i32,
    place: Place,
}

#[derive(Default)]
pub(super) struct Carry(Vec<Move>);

impl Carry {
    pub fn run(&mut self, loads: &[Load], currents: &Currents, tick: Tick, grid: &mut Grid) {
        let (dice, mut hint) = (tick.dice(Purpose::Current), 0);
        let share = |roll: u64| f64::from(roll as u16) / 65_536.0;
        // One roll for all that floats, so that a raft stays in one piece.
        let afloat = share(dice.fork(1).roll(CellPos::default()));
        for &Load { x, run, place, .. } in loads {
            let sides = currents.around(x, &mut hint);
            for height in run.bottom..run.top {
                let from = cell(x, height);
                let (speed, chance) = match place {
                    Place::Afloat => (sides.sideways(run.bottom - 1), afloat),
                    _ => (sides.sideways(height), share(dice.roll(from))),
                };
                let cells = (speed.abs() + chance).copysign(speed) as i32;
                self.0.extend((cells != 0).then_some(Move { from, cells, place }));
            }
        }
        self.scour(currents, tick, grid);
        // Those in front go first.
        self.0.sort_by_key(|it| (-it.cells.signum() * it.from.x, it.from.y));
        self.0.drain(..).for_each(|it| it.make(tick, grid));
    }

    fn scour(&mut self, currents: &Currents, tick: Tick, grid: &mut Grid) {
        let (tables, dice) = (tick.tables, tick.dice(Purpose::Current));
        for current in currents.0.iter().filter(|it| !it.downwards && it.velocity().abs() > SCOUR_SPEED) {
            let speed = current.velocity();
            let ends = [speed < 0.0, speed > 0.0]
                .map(|right| cell(current.x + i32::from(right), current.bottom - 1));
            let mut bed = ends.into_iter().map(|pos| (pos, grid.peek(pos).0));
            let Some((from, id)) = bed.find(|it| it.1 >= tables.first_powder) else { continue };
            let excess = speed.abs() - SCOUR_SPEED * (f64::from(tables[id].density) * 1e-4).max(1.0);
            if !tables.is_solid(id) && excess > 0.0 && Odds::new(SCOUR_ODDS * excess).hit(dice.roll(from)) {
                self.0.push(Move { from, cells: (speed + speed.signum()) as i32, place: Place::Bed });
            }
        }
    }
}

impl Move {
    fn make(self, tick: Tick, grid: &mut Grid) {
        let (tables, grain, side) = (tick.tables, grid.get(self.from), self.cells.signum());
        let mut at = self.from;
        let mut gives_way = |pos: CellPos| match self.place {
            Place::Afloat => tables.is_open(grid.get(pos).id),
            _ => tables.is_liquid(grid.get(pos).id),
        };
        let mut to = at;
        for step in 0..self.cells.abs() {
            // It climbs onto a wave, or off the bed.
            let climbs = step == 0 && (self.place == Place::Bed || !gives_way(at.offset(side, 0)));
            if climbs && gives_way(at.offset(0, -1)) {
                at = at.offset(0, -1);
            }
            at = at.offset(side, 0);
            if !gives_way(at) {
                break;
            }
            to = at;
        }
        if to != self.from && tables.is_loose(grain.id) && !tables.is_liquid(grain.id) {
            let fluid = grid.get(to);
            grid.set(to, grain);
            grid.set(self.from, fluid);
        }
    }
}
