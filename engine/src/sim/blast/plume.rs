//! A blast under liquid. That cannot be squeezed, so where it lies over the wave the blow passes up through it, and
//! it is the surface that is thrown.

use std::collections::BTreeMap;

use super::{Blasts, wave::Wave};
use crate::{
    base::{chance::Purpose, geometry::CellPos},
    grid::grain::Grain,
    materials::tables::Id,
    sim::{
        particle::Particle,
        tuning::{
            CELL,
            blast::{DEEPEST_PLUME, PLUME_SPEED},
        },
    },
};

/// The liquid that a wave has reached in one column.
struct Column {
    top: CellPos,
    cells: u32,
    /// The shortest way to any of it.
    way: f32,
}

impl Blasts<'_> {
    /// Returns the columns in which the liquid that the wave has reached is to stay, in order.
    pub(super) fn raise_plume(&mut self, wave: &Wave) -> Vec<i32> {
        let (tables, mut columns) = (self.tick.tables, BTreeMap::new());
        let is_inert = |id| tables.is_liquid(id) && !tables.sets.explosive.contains(id);
        for hit in wave.hits.iter().filter(|hit| is_inert(self.grid.peek(hit.pos).0)) {
            let column = columns.entry(hit.pos.x).or_insert(Column { top: hit.pos, cells: 0, way: hit.way });
            *column = Column {
                top: column.top.min(hit.pos),
                cells: column.cells + 1,
                way: column.way.min(hit.way),
            };
        }
        columns.retain(|_, column| is_inert(self.grid.peek(column.top.offset(0, -1)).0));
        let middle = columns
            .keys()
            .next()
            .zip(columns.keys().last())
            .map_or(0, |(&left, &right)| left.midpoint(right));
        columns.values().for_each(|column| self.throw_surface(column, middle, wave.level));
        columns.into_keys().collect()
    }

    /// Lets the liquid in those columns down into what the wave has emptied, and so puts the `flame` out. Over a hollow it
    /// would fall in shreds.
    pub(super) fn close_in(&mut self, wave: &Wave, columns: &[i32], flame: Option<Id>) {
        let (tables, mut spans) = (self.tick.tables, vec![(i32::MAX, i32::MIN); columns.len()]);
        for hit in &wave.hits {
            if let Ok(index) = columns.binary_search(&hit.pos.x) {
                spans[index] = (spans[index].0.min(hit.pos.y), spans[index].1.max(hit.pos.y));
            }
        }
        for (&x, (top, bottom)) in columns.iter().zip(spans) {
            let mut id = |y: i32| self.grid.peek(CellPos::new(x, y)).0;
            let Some(wet) = (top..=bottom).find(|&y| tables.is_liquid(id(y))) else { continue };
            let reached = (wet..=bottom).map(|y| (y, id(y))).take_while(|it| !tables.is_solid(it.1));
            let Some((foot, _)) = reached.filter(|it| tables.is_open(it.1)).last() else { continue };
            let surface =
                (1..).map(|up| wet - up).take_while(|&y| tables.is_loose(id(y))).last().unwrap_or(wet);
            let quenched = |grain: Grain| if Some(grain.id) == flame { Grain::air(tables) } else { grain };
            let mut cells: Vec<_> =
                (surface..=foot).rev().map(|y| quenched(self.grid.get(CellPos::new(x, y)))).collect();
            cells.sort_by_key(|it| tables.is_open(it.id));
            self.grid.set_column(CellPos::new(x, foot), &cells);
        }
    }

    fn throw_surface(&mut self, column: &Column, middle: i32, level: f32) {
        let (tables, dice) = (self.tick.tables, self.tick.dice(Purpose::Blast).fork(2));
        let mut above =
            (1..=(DEEPEST_PLUME * level) as i32).map(|up| (up, self.grid.peek(column.top.offset(0, -up)).0));
        let Some((cover, _)) = above.find(|it| !tables.is_liquid(it.1)).filter(|it| !tables.is_solid(it.1))
        else {
            return;
        };
        let share = (1.0 - cover as f32 / (DEEPEST_PLUME * level)) * (1.0 - column.way / level).max(0.0);
        let count = (column.cells as f32 * share / 2.0) as i32;
        for depth in 0..count.min(cover) {
            let pos = column.top.offset(0, 1 - cover + depth);
            let (grain, roll) = (self.grid.get(pos), dice.roll(pos));
            let speed = PLUME_SPEED
                * (level * share).sqrt()
                * (1.0 - depth as f32 / count as f32 / 2.0)
                * (0.6 + f32::from(roll as u8) / 512.0);
            let slant =
                (pos.x - middle) as f32 / level / 2.0 + (f32::from((roll >> 8) as u8) - 127.5) / 2_048.0;
            self.particles.push(Particle::new(
                pos,
                [speed * slant, -speed].map(|part| (part * CELL as f32) as i32),
                grain,
            ));
            self.grid.set(pos, Grain::air(tables));
        }
    }
}
