//! Arches, and islands in the sky.

use super::{
    biomes::Biome,
    canvas::Canvas,
    chance::{Roll, Topic},
    relief::Column,
    shapes::{Pen, Shape},
    stuff::*,
};
use crate::base::{
    chance::mix,
    geometry::{CellPos, CellRect},
};

const PLOT: i32 = 300;
/// None reaches further than this from its middle.
const REACH: i32 = 210;
/// How high over the ground islands may be.
pub(super) const HIGHEST: i32 = 720;
const ISLAND_PLANTS: &[(i32, Shape)] =
    &[(18, Shape::Tree(44)), (40, Shape::Flower), (14, Shape::Bush(LEAVES))];

pub(super) fn raise(seed: u64, surface: &dyn Fn(i32) -> Column, canvas: &mut Canvas) {
    for plot in
        (canvas.area.min().x - REACH).div_euclid(PLOT)..=(canvas.area.max().x + REACH).div_euclid(PLOT)
    {
        let mut roll = Roll::new(seed, Topic::Landmark, plot, 0);
        let x = plot * PLOT + roll.within(0, PLOT - 1);
        let column = surface(x);
        let (foot, traits) = (CellPos::new(x, column.ground), column.zone.biome.traits());
        canvas.bars = true;
        if column.zone.biome == Biome::Skylands {
            for tier in 0..roll.within(1, 2) {
                let top = foot.offset(roll.either_way(40), -roll.within(170, 400) - 230 * tier);
                island(top, Roll::new(seed, Topic::Landmark, plot, 1 + tier), canvas);
            }
        } else if roll.percent(traits.arches) && !column.is_built {
            arch(foot, roll, if traits.is_cold { ICE } else { traits.rocks[0] }, canvas);
        }
    }
}

/// From 0 to 15, and smooth over so many cells.
fn wave(at: i32, length: i32, roll: Roll) -> i32 {
    let [a, b] = [0, 1].map(|step| (mix(roll.0 ^ (at.div_euclid(length) + step) as u64) & 15) as i32);
    a + (b - a) * at.rem_euclid(length) / length
}

fn arch(foot: CellPos, mut roll: Roll, rock: Stuff, canvas: &mut Canvas) {
    let (wide, high, thick) = (roll.within(44, 90), roll.within(56, 120), roll.within(12, 22));
    for pos in canvas.within(CellRect::between(foot.offset(-wide - 9, -high - 9), foot.offset(wide + 9, 300)))
    {
        let (across, up) = (
            pos.x - foot.x + wave(pos.y, 11, roll) / 2 - 4,
            (foot.y - pos.y + wave(pos.x, 17, roll) / 2 - 4).max(0),
        );
        let is_in = |wide: i32, high: i32| {
            across * across * high * high + up * up * wide * wide < wide * wide * high * high
        };
        if is_in(wide, high) && !is_in(wide - thick * 3 / 2, high - thick) {
            canvas.put(pos, rock);
        }
    }
}

/// Its core of skystone holds it up.
fn island(top: CellPos, mut roll: Roll, canvas: &mut Canvas) {
    let (half, shape) = (roll.within(34, 115), roll);
    let surface = |x: i32| top.y + wave(x, 29, shape) / 3 + (x - top.x).pow(2) * 8 / (half * half);
    let underside = |x: i32| {
        surface(x) + (half - (x - top.x).abs()) * 2 / 3 + 2 + wave(x, 7, shape).min(half - (x - top.x).abs())
    };
    if CellRect::new(top, 1, 1).grown(REACH).intersection(canvas.area).is_none() {
        return;
    }
    canvas.blob(top.offset(0, half * 2 / 3), (5, 9), 0, false, SKYSTONE);
    for pos in canvas.within(CellRect::between(top.offset(-half, 0), top.offset(half, half + 20))) {
        let depth = pos.y - surface(pos.x);
        if depth >= 0 && pos.y < underside(pos.x) {
            canvas.put(
                pos,
                if depth < 2 {
                    GRASS
                } else if depth < 7 + wave(pos.x, 9, shape) / 3 {
                    PEAT
                } else {
                    STONE
                },
            );
        }
    }
    for x in (top.x - half + 6..top.x + half - 6).step_by(11) {
        let (plant, own) = (roll.weighted(ISLAND_PLANTS), Roll(roll.0));
        plant.into_iter().for_each(|it| {
            Pen { canvas, roll: own, foot: CellPos::new(x, surface(x)), way: -1, room: 60 }.draw(it)
        });
        if roll.percent(40) {
            Pen { canvas, roll: own, foot: CellPos::new(x, underside(x)), way: 1, room: 50 }
                .draw(Shape::Strand(VINE, 50));
        }
    }
}
