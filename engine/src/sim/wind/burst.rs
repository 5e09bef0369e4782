//! Walls burst where the difference of pressure across them is more than they are strong.
//!
//! A wall is a straight line of cells from one air to another, and is as strong as the sum of its cells. Powder has
//! only its weight, so a plug of it is blown out. Where one line fails, those nearby that are close to it tear too.

use ahash::AHashSet;

use super::Wind;
use crate::{
    base::{chance::Purpose, geometry::CellPos},
    grid::{Grid, grain::Grain, lease::Reader},
    sim::{
        particle::Particle,
        tuning::{
            CELL,
            air::{
                BURST_SPEED, LEAST_BURST, PLUG_STRENGTH, TALLEST_BUBBLE, TEAR_REACH, TEARING, THICKEST_BURST,
                WALL_STRENGTH,
            },
            blast::BODY_TOUGHNESS,
        },
    },
};

/// An open cell under pressure, and the side on which it has matter.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub pos: CellPos,
    pub side: (i32, i32),
    pub pressure: f32,
}

impl Face {
    fn cell(&self, depth: i32) -> CellPos {
        self.pos.offset(self.side.0 * depth, self.side.1 * depth)
    }
}

pub(super) struct Wall {
    face: Face,
    thickness: i32,
    /// The difference of pressure, and that over its strength.
    load: f32,
    strain: f32,
}

impl Wind<'_> {
    /// The wall behind a face, unless it is far from failing.
    pub(super) fn wall(&self, face: Face, grid: &mut Reader) -> Option<Wall> {
        let (tables, mut strength, mut has_solid) = (self.tick.tables, LEAST_BURST, false);
        for depth in 1..=THICKEST_BURST {
            let (pos, grain) = (face.cell(depth), grid.plain(face.cell(depth)));
            let traits = &tables[grain.id];
            if tables.is_open(grain.id) || tables.is_liquid(grain.id) && has_solid {
                let load = face.pressure - self.air.probe().sample(pos).unwrap_or_default().pressure;
                let mut above = (1..TALLEST_BUBBLE).map(|up| grid.plain(face.pos.offset(0, -up)).id);
                let is_bubble = above.find(|&id| !tables.is_open(id)).is_some_and(|id| tables.is_liquid(id));
                return (load > TEARING * strength && !is_bubble).then_some(Wall {
                    face,
                    thickness: depth - 1,
                    load,
                    strain: load / strength,
                });
            }
            if tables.is_solid(grain.id) && !grain.state.is_rubble() {
                let toughness = if self.bodies.has_cell(pos) { BODY_TOUGHNESS } else { 1.0 };
                strength += WALL_STRENGTH * toughness * f32::from(traits.hardness) / 255.0;
                has_solid = true;
            } else {
                strength += PLUG_STRENGTH * traits.density as f32 * 1e-4;
            }
            if traits.hardness == u8::MAX || TEARING * strength > face.pressure {
                break;
            }
        }
        None
    }

    pub(super) fn burst(&self, walls: &[Wall], grid: &mut Grid, particles: &mut Vec<Particle>) {
        let square = |pos: CellPos| (pos.x.div_euclid(TEAR_REACH), pos.y.div_euclid(TEAR_REACH));
        let failed: AHashSet<_> =
            walls.iter().filter(|wall| wall.strain > 1.0).map(|wall| square(wall.face.pos)).collect();
        let (tables, dice) = (self.tick.tables, self.tick.dice(Purpose::Air).fork(3));
        for wall in walls {
            let (x, y) = square(wall.face.pos);
            if !(0..9).any(|index| failed.contains(&(x + index % 3 - 1, y + index / 3 - 1))) {
                continue;
            }
            let speed = BURST_SPEED * wall.load.sqrt() * CELL as f32;
            for pos in (1..=wall.thickness).map(|depth| wall.face.cell(depth)) {
                let (grain, roll) = (grid.get(pos), dice.roll(pos));
                if tables.is_open(grain.id) {
                    continue;
                }
                let part =
                    |side: i32, roll: u8| (speed * (side as f32 + (f32::from(roll) - 127.5) / 512.0)) as i32;
                let velocity =
                    [part(wall.face.side.0, roll as u8), part(wall.face.side.1, (roll >> 8) as u8)];
                particles.push(Particle::new(pos, velocity, grain.broken(tables, roll >> 16)));
                grid.set(pos, Grain::air(tables));
            }
        }
    }
}
