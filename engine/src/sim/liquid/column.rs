//! Adds fill to one layer, or takes it away, at its top. Whatever lies on the layer rides up and down with it.

use super::{
    stack::{Layer, Stack},
    survey::cell,
};
use crate::{
    base::{chance::Purpose, geometry::CellPos},
    grid::{
        Grid,
        grain::{FULL, Grain},
        state::State,
    },
    sim::tick::Tick,
};

pub(super) struct Column<'a> {
    pub tick: Tick<'a>,
    pub grid: &'a mut Grid,
    pub stack: &'a mut Stack,
    pub layer: Layer,
    /// Scratch for the cells that change, from the lowest up.
    pub cells: &'a mut Vec<Grain>,
}

impl Column<'_> {
    #[inline(always)]
    fn at(&self, height: i32) -> CellPos {
        cell(self.stack.x, height)
    }

    /// The layer's highest cell, or the one that it would have first.
    pub fn top(&self) -> CellPos {
        self.at((self.layer.top - 1).max(self.layer.bottom))
    }

    /// For the only layer of a stack, once it has been changed.
    pub fn find_top(&mut self) {
        let (x, Layer { id, bottom, .. }) = (self.stack.x, self.layer);
        self.layer.top = (bottom..self.stack.ceiling)
            .find(|&height| self.grid.peek(cell(x, height)).0 != id)
            .unwrap_or(self.stack.ceiling);
    }

    /// A cell like those that it is to get, if one is at hand.
    pub fn sample(&mut self) -> Option<Grain> {
        let (id, source) = (self.layer.id, self.layer.source);
        let mut downwards =
            (0..(!source.y - self.layer.bottom).max(0) + 1).map(|down| source.offset(0, down));
        downwards.find(|&pos| self.grid.peek(pos).0 == id).map(|pos| self.grid.get(pos).stopped())
    }

    /// What the layer's top cell lacks.
    #[inline(always)]
    fn lacking(&mut self) -> u8 {
        let (id, fill) = self.grid.peek(self.at(self.layer.top - 1));
        if id == self.layer.id && self.layer.top > self.layer.bottom { FULL - fill } else { 0 }
    }

    pub fn room(&mut self) -> u64 {
        u64::from(self.lacking()) + self.stack.air.max(0) as u64 * u64::from(FULL)
    }

    /// Adds `units` to the top cell if they fit there, as most do. Returns whether they did.
    #[inline(always)]
    pub fn top_up(&mut self, units: u64) -> bool {
        let left = u64::from(self.lacking()).checked_sub(units);
        left.inspect(|&left| self.grid.set_fill(self.at(self.layer.top - 1), FULL - left as u8)).is_some()
    }

    /// Returns how much there was to take. If `sample` is empty, it gets a cell that gave some.
    #[inline(always)]
    pub fn take(&mut self, wanted: u64, sample: &mut Option<Grain>) -> u64 {
        let top = self.stack.crest_of(&self.layer);
        let (id, fill) = self.grid.peek(self.at(top - 1));
        if sample.is_none()
            || id != self.layer.id
            || top <= self.layer.bottom
            || !(1..fill.into()).contains(&wanted)
        {
            return self.take_cells(wanted, sample);
        }
        self.grid.set_fill(self.at(top - 1), fill - wanted as u8);
        wanted
    }

    fn take_cells(&mut self, wanted: u64, sample: &mut Option<Grain>) -> u64 {
        let (tables, Layer { id, bottom, .. }) = (self.tick.tables, self.layer);
        let top = self.stack.crest_of(&self.layer);
        let (mut left, mut emptied, mut lowest) = (wanted, 0, top);
        self.cells.clear();
        while left > 0 && lowest > bottom {
            lowest -= 1;
            let pos = self.at(lowest);
            let (found, fill) = self.grid.peek(pos);
            if found != id {
                self.cells.push(self.grid.get(pos));
                continue;
            }
            sample.get_or_insert_with(|| self.grid.get(pos).stopped());
            let taken = left.min(fill.into()) as u8;
            left -= u64::from(taken);
            if taken < fill {
                self.cells.push(Grain { fill: fill - taken, ..self.grid.get(pos) });
            } else {
                emptied += 1;
            }
        }
        if left == wanted {
            return 0;
        }
        self.cells.reverse();
        if emptied > 0 {
            for height in top..self.stack.ceiling {
                let rider = self.grid.get(self.at(height));
                let is_part = height < self.stack.crest && rider.id != tables.air;
                if !is_part && (!tables.is_loose(rider.id) || rider.is_falling()) {
                    break;
                }
                self.cells.push(rider);
            }
            self.cells.resize(self.cells.len() + emptied, Grain::air(tables));
            self.stack.air += emptied as i32;
        }
        self.grid.set_column(self.at(lowest), self.cells);
        wanted - left
    }

    /// Returns what there was no room for.
    pub fn give(&mut self, mut units: u64, liquid: Grain) -> u64 {
        let (tables, top) = (self.tick.tables, self.layer.top);
        self.cells.clear();
        let topping = units.min(self.lacking().into());
        if topping > 0 {
            let grain = self.grid.get(self.at(top - 1));
            self.cells.push(Grain { fill: grain.fill + topping as u8, ..grain });
            units -= topping;
        }
        let lowest = top - self.cells.len() as i32;
        let (needed, mut found, mut end) = (units.div_ceil(FULL.into()) as i32, 0, top);
        for height in top..self.stack.ceiling {
            if found == needed {
                break;
            }
            if self.grid.peek(self.at(height)).0 == tables.air {
                found += 1;
                end = height + 1;
            }
        }
        let (dice, ages) = (self.tick.dice(Purpose::Shade), tables[liquid.id].ageing.is_some());
        for height in top..top + found {
            let fill = units.min(FULL.into());
            let state = if ages { liquid.state } else { State::new(dice.roll(self.at(height)) as u8, 0) };
            self.cells.push(Grain { fill: fill as u8, state, ..liquid });
            units -= fill;
        }
        if end > top + found {
            let (x, grid) = (self.stack.x, &mut *self.grid);
            self.cells
                .extend((top..end).map(|height| grid.get(cell(x, height))).filter(|it| it.id != tables.air));
        }
        self.stack.air -= found;
        self.grid.set_column(self.at(lowest), self.cells);
        units
    }
}
