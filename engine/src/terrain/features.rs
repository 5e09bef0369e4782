//! Things placed in the terrain: trees above, and pockets and ruins below.
//!
//! Each belongs to one plot of a fixed grid and stays inside it, so any chunk can work out its share alone.

use super::{
    stuff::Stuff,
    surface::{Biome, SEA, Surface},
};
use crate::base::{
    chance::Dice,
    geometry::{CellPos, CellRect},
};

const TREE_PLOT: i32 = 26;
const TREE_REACH: i32 = 22;
pub(super) const TALLEST_TREE: i32 = 80;

pub(super) struct Tree {
    foot: CellPos,
    height: i32,
    biome: Biome,
}

impl Tree {
    pub fn near(surface: &Surface, dice: Dice, area: CellRect) -> Vec<Self> {
        let plot = |x: i32| x.div_euclid(TREE_PLOT);
        let plant = |plot: i32| {
            let roll = dice.fork(1).roll(CellPos::new(plot, 0));
            let x = plot * TREE_PLOT + (roll % 18) as i32;
            let column = surface.column(x);
            let share = match column.biome {
                Biome::Forest => 62,
                Biome::Peaks if column.ground > -300 => 30,
                Biome::Dunes if column.cover[0] > 20 => 16,
                _ => 0,
            };
            let grows = (roll >> 8) % 100 < share && column.roof > 30.0 && column.ground < SEA - 12;
            let height = 26 + (roll >> 24) as i32 % 2 + ((roll >> 32) % 26) as i32;
            grows.then_some(Self { foot: CellPos::new(x, column.ground), height, biome: column.biome })
        };
        (plot(area.min().x - TREE_REACH - 18)..=plot(area.max().x + TREE_REACH)).filter_map(plant).collect()
    }

    /// `rough` is a number below 16 that differs from cell to cell.
    pub fn at(&self, pos: CellPos, rough: i32) -> Option<Stuff> {
        let (across, up, height) = (pos.x - self.foot.x, self.foot.y - pos.y, self.height);
        if across.abs() > TREE_REACH || !(-4..TALLEST_TREE).contains(&up) {
            return None;
        }
        let trunk = (across.abs() <= 1 && up < height).then_some(Stuff::Wood);
        match self.biome {
            Biome::Dunes => {
                let (top, elbow) = (height * 3 / 5, height / 5 + 3 * across.signum().max(0));
                let arm = across.abs() <= 6 && (elbow..elbow + 2).contains(&up);
                let hand = (5..=6).contains(&across.abs()) && (elbow..elbow + 8).contains(&up);
                (across.abs() <= 1 && up < top || arm || hand).then_some(Stuff::Cactus)
            }
            Biome::Peaks => {
                let down = height + 4 - up;
                let needles = up > 7 && down >= 0 && across.abs() <= down / 5 + down % 7 / 2;
                needles.then_some(Stuff::Leaves).or(trunk)
            }
            _ => {
                let size = 5 + height / 7;
                let lobes =
                    [(0, height + 2), (-size * 3 / 4, height - size / 2), (size * 3 / 4, height - size / 3)];
                let inside = |(x, y): (i32, i32)| {
                    (across - x).pow(2) + (up - y).pow(2) < size * (size - 2 + rough / 4)
                };
                lobes.into_iter().any(inside).then_some(Stuff::Leaves).or(trunk)
            }
        }
    }
}

const PLOT: (i32, i32) = (320, 192);
/// Lava lies below this row.
pub(super) const DEEP: i32 = 900;

#[derive(Clone, Copy)]
enum Contents {
    /// Open to the caves above its level.
    Pool(Stuff),
    /// Shut in, with one thing over another.
    Sealed(Stuff, Stuff),
    /// Sand on a thin shelf, over a drop.
    Shelf,
    Geode,
    Ruin,
}

pub(super) struct Pocket {
    centre: CellPos,
    radii: (f32, f32),
    /// The top row of the lower contents.
    level: i32,
    contents: Contents,
}

impl Pocket {
    pub fn near(surface: &Surface, dice: Dice, area: CellRect) -> Vec<Self> {
        let plots = |pos: CellPos| (pos.x.div_euclid(PLOT.0), (pos.y - SEA).div_euclid(PLOT.1));
        CellRect::between(plots(area.min()), plots(area.max()))
            .cells()
            .filter_map(|plot| Self::new(surface, dice, plot))
            .collect()
    }

    fn new(surface: &Surface, dice: Dice, plot: CellPos) -> Option<Self> {
        let corner = CellPos::new(plot.x * PLOT.0, plot.y * PLOT.1 + SEA);
        if plot == CellPos::new(0, 0) {
            // The cave in the first view.
            let (centre, contents) = (corner.offset(150, 68), Contents::Pool(Stuff::Water));
            return Some(Self { centre, radii: (100.0, 40.0), level: centre.y + 16, contents });
        }
        let roll = dice.fork(2).roll(plot);
        let pick = |shift: u32, count: i32| ((roll >> shift & 0x3ff) % count as u64) as i32;
        let (wide, high) = (44 + pick(0, 56), 24 + pick(10, 30));
        let slack = (PLOT.0 / 2 - wide * 3 / 2, PLOT.1 / 2 - high * 3 / 2);
        let centre = corner.offset(
            PLOT.0 / 2 - slack.0 + pick(20, 2 * slack.0),
            PLOT.1 / 2 - slack.1 + pick(30, 2 * slack.1),
        );
        let contents = match (pick(40, 100), centre.y > DEEP) {
            (0..5, _) => Contents::Ruin,
            (5..11, _) => Contents::Geode,
            (11..58, true) => Contents::Pool(Stuff::Lava),
            (58..62, true) => Contents::Pool(Stuff::Mercury),
            (62..66, true) => Contents::Pool(Stuff::Acid),
            (66..72, true) => Contents::Sealed(Stuff::Methane, Stuff::Tar),
            (11..30, _) => Contents::Pool(Stuff::Water),
            (30..38, _) => Contents::Sealed(Stuff::Water, Stuff::Water),
            (38..52, _) => Contents::Sealed(Stuff::Methane, Stuff::Oil),
            (52..56, _) => Contents::Sealed(Stuff::Methane, Stuff::Methane),
            (56..60, _) => Contents::Sealed(Stuff::Air, Stuff::Salt),
            (60..76, _) => Contents::Shelf,
            _ => return None,
        };
        let top = centre.y - high * 3 / 2 - 30;
        let buried = (-3..=3).all(|step| surface.column(centre.x + step * wide / 2).ground < top);
        let level = centre.y + pick(50, high / 2) - high / 5;
        buried.then_some(Self { centre, radii: (wide as f32, high as f32), level, contents })
    }

    /// `warp` is smooth noise from -1 to 1.
    pub fn at(&self, pos: CellPos, warp: f32, rough: i32) -> Option<Stuff> {
        let (dx, dy) = (pos.x - self.centre.x, pos.y - self.centre.y);
        let (across, down) = (dx as f32 / self.radii.0, dy as f32 / self.radii.1);
        let reach = across * across + down * down + 0.45 * warp;
        let (inside, low) = (reach < 1.0, pos.y >= self.level);
        let shell = if self.centre.y > DEEP { Stuff::Basalt } else { Stuff::Stone };
        Some(match self.contents {
            Contents::Ruin => return self.ruin(dx, dy, warp),
            _ if reach > 1.45 => return None,
            Contents::Pool(liquid) if inside => {
                if low {
                    liquid
                } else {
                    Stuff::Air
                }
            }
            Contents::Pool(_) if pos.y < self.level - 3 => return None,
            Contents::Sealed(upper, lower) if inside => {
                if low {
                    lower
                } else {
                    upper
                }
            }
            Contents::Shelf if inside => match pos.y - self.level {
                2.. => Stuff::Air,
                0.. => Stuff::Sandstone,
                _ => Stuff::Sand,
            },
            Contents::Geode if reach < 0.5 + rough as f32 / 100.0 => Stuff::Air,
            Contents::Geode if reach < 0.85 => Stuff::Crystal,
            _ => shell,
        })
    }

    /// Storeys of brick rooms with wooden floors, partly fallen in, with stores in some.
    fn ruin(&self, dx: i32, dy: i32, warp: f32) -> Option<Stuff> {
        const ROOM: (i32, i32) = (36, 24);
        let (rooms, storeys) = (self.radii.0 as i32 * 2 / ROOM.0, (self.radii.1 as i32 * 2 / ROOM.1).max(2));
        let (x, y) = (dx + rooms * ROOM.0 / 2, dy + storeys * ROOM.1 / 2);
        if !(0..rooms * ROOM.0 + 4).contains(&x) || !(0..storeys * ROOM.1 + 3).contains(&y) {
            return None;
        }
        let outer = x < 4 || y < 3 || x >= rooms * ROOM.0 || y >= storeys * ROOM.1;
        let (across, down, room) = (x % ROOM.0, y % ROOM.1, x / ROOM.0 * 5 + y / ROOM.1 * 3 + self.level);
        let heap = down >= ROOM.1 - 9 + (across - 20).abs();
        Some(match room.rem_euclid(6) {
            _ if outer => Stuff::Brick,
            _ if warp > 0.5 => Stuff::Air,
            _ if down < 3 => Stuff::Wood,
            _ if across < 4 && down < 11 => Stuff::Brick,
            0 if heap => Stuff::Gunpowder,
            2 if heap => Stuff::GoldDust,
            3 if down >= ROOM.1 - 7 && (14..24).contains(&across) => Stuff::Tnt,
            _ => Stuff::Air,
        })
    }
}
