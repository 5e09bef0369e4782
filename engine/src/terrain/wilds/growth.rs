//! Where plants, formations and creatures go. Each belongs to a plot, so any chunk can work out its share alone.

use super::{
    biomes::{Biome, WEED},
    canvas::{ABOVE, Canvas},
    chance::{Roll, Topic},
    ground::{Ground, ROOF},
    shapes::{Pen, Shape, TALLEST, WIDEST},
    stuff::*,
};
use crate::{
    base::geometry::{CellPos, CellRect},
    materials::{Kind, Materials, verbs::Gait},
    terrain::surface::SEA,
};

const PLOT: i32 = 12;
/// In a cave a plot has a height too, and nothing reaches as far as on the surface.
const CAVE_PLOT: i32 = 40;
const CAVE_REACH: (i32, i32) = (36, 60);
/// The share of chunks that may have a creature, in percent.
const PEOPLED: i32 = 45;
/// Those on the surface start within this height of the ground.
const ALOFT: i32 = 70;

fn columns(canvas: &Canvas, reach: i32) -> std::ops::RangeInclusive<i32> {
    (canvas.area.min().x - reach).div_euclid(PLOT)..=(canvas.area.max().x + reach).div_euclid(PLOT)
}

pub(super) fn plant_the_surface(ground: &Ground, canvas: &mut Canvas) {
    for plot in columns(canvas, WIDEST) {
        let mut roll = Roll::new(ground.seed, Topic::Plant, plot, 0);
        let x = plot * PLOT + roll.within(0, PLOT - 1);
        let Some(column) = ground.column(x).filter(|it| !it.is_built && it.zone.lava_at(x).is_none()) else {
            continue;
        };
        let (foot, biome, is_wet) =
            (CellPos::new(x, column.ground), column.zone.biome, column.ground > SEA + 8);
        let plants = match (is_wet, biome.is_sea()) {
            (true, false) => WEED,
            (false, true) => &[(16, Shape::Palm)],
            // The first view has trees on every seed.
            _ if (84..150).contains(&x) || (262..330).contains(&x) => {
                &[(100, Shape::Tree(60))][..plot as usize % 2]
            }
            _ => biome.traits().plants,
        };
        let is_near = (canvas.area.min().y - 20..canvas.area.max().y + TALLEST).contains(&foot.y);
        let is_level = || {
            [-4, 4]
                .into_iter()
                .all(|dx| ground.column(x + dx).is_some_and(|it| (it.ground - foot.y).abs() < 6))
        };
        if let Some(shape) = roll
            .weighted(plants)
            .filter(|_| is_near && is_level() && canvas.palette.is_firm(ground.at(foot.offset(0, 2))))
        {
            Pen { canvas, roll, foot, way: -1, room: if is_wet { foot.y - SEA - 5 } else { TALLEST } }
                .draw(shape);
        }
    }
}

/// Lays on the floors of caves what their province has there.
pub(super) fn strew(ground: &Ground, canvas: &mut Canvas) {
    let (min, max) = (canvas.area.min(), canvas.area.max());
    for x in min.x..=max.x {
        let mut under = ABOVE as usize;
        for pos in (min.y..=max.y).map(|y| CellPos::new(x, y)) {
            under = match canvas.get(pos) {
                AIR | WAY | WATER => 0,
                stuff if canvas.palette.is_firm(stuff) => under + 1,
                _ => ABOVE as usize,
            };
            if (1..ABOVE as usize).contains(&under)
                && ground.depth(pos) > ROOF
                && ground.province(pos).kind.rocks.contains(&canvas.get(pos))
            {
                let (stuff, depth) = ground.province(pos).kind.floor;
                (under <= depth).then(|| canvas.set(pos, stuff));
            }
        }
    }
}

pub(super) fn furnish_the_caves(ground: &Ground, canvas: &mut Canvas) {
    let rows = (canvas.area.min().y - CAVE_REACH.1).div_euclid(CAVE_PLOT)
        ..=(canvas.area.max().y + CAVE_REACH.1).div_euclid(CAVE_PLOT);
    let palette = canvas.palette;
    for (row, column) in rows
        .flat_map(|row| columns(canvas, CAVE_REACH.0).map(move |column| (row, column)))
        .collect::<Vec<_>>()
    {
        let mut roll = Roll::new(ground.seed, Topic::Decor, column, row);
        let top = CellPos::new(column * PLOT + roll.within(0, PLOT - 1), row * CAVE_PLOT);
        if ground.depth(top) < ROOF {
            continue;
        }
        let is_firm = |down: i32| palette.is_firm(ground.at(top.offset(0, down)));
        let Some(near) = (1..=5).map(|step| step * CAVE_PLOT / 5).find(|&down| is_firm(down) != is_firm(0))
        else {
            continue;
        };
        let edge = (near - CAVE_PLOT / 5..near).find(|&down| is_firm(down + 1) != is_firm(0)).unwrap_or(near);
        let (way, start) = if is_firm(0) { (1, edge + 1) } else { (-1, edge) };
        let (foot, province) = (top.offset(0, start), ground.province(top.offset(0, start)));
        let Some(shape) =
            roll.weighted(if way == 1 { province.kind.hanging } else { province.kind.standing })
        else {
            continue;
        };
        let medium = ground.at(foot);
        let is_free = |along: i32| palette.id(ground.at(foot.offset(0, way * along))) == palette.id(medium);
        let room = (1..=6).map(|step| step * 9).take_while(|&along| is_free(along)).last().unwrap_or(4);
        // Nothing touches a liquid that might act on it.
        let fits = match province.pool {
            Some((WATER, _)) => {
                if medium == WATER {
                    shape.grows_in_water()
                } else {
                    !shape.needs_water()
                }
            }
            Some((_, level)) => foot.y + (way * (room + 6)).max(12) < level,
            None => true,
        };
        if fits && [AIR, WAY, WATER].contains(&medium) {
            Pen { canvas, roll, foot, way, room }.draw(shape);
        }
    }
}

/// Puts in one at most. It takes the place of a cell of its element.
pub(super) fn people(ground: &Ground, canvas: &mut Canvas, chunk: CellRect, materials: &Materials) {
    let (mut roll, palette) =
        (Roll::new(ground.seed, Topic::Creature, chunk.min().x, chunk.min().y), canvas.palette);
    let start = chunk.min().offset(roll.within(2, 61), roll.within(2, 61));
    let (depth, medium) = (ground.depth(start), canvas.get(start));
    if !roll.percent(PEOPLED) || palette.is_firm(medium) || depth < -ALOFT && medium != WATER {
        return;
    }
    let biome = ground.column(start.x).filter(|_| depth < ROOF).map(|it| it.zone.biome);
    let stuff = match (biome, palette.kind(medium)) {
        (Some(Biome::Volcano), Kind::Liquid) if medium == LAVA => Some(SALAMANDER),
        (Some(biome), Kind::Liquid) if !biome.is_sea() => Some(FISH),
        (Some(biome), _) => roll.pick(biome.traits().creatures).copied(),
        (None, Kind::Liquid) => ground.province(start).kind.swimmer,
        (None, _) => roll.pick(ground.province(start).kind.creatures).copied(),
    };
    let rank = |stuff| materials.rank(palette.id(stuff)).ok();
    let Some((stuff, kind)) =
        stuff.and_then(|stuff| Some((stuff, materials.tables()[rank(stuff)?].verbs.creature?)))
    else {
        return;
    };
    let mut down = (start.y..chunk.max().y).map(|y| CellPos::new(start.x, y));
    let place = if kind.gait == Gait::Walks {
        down.find(|pos| palette.is_firm(canvas.get(pos.offset(0, 1))))
    } else {
        Some(start)
    };
    let is_home = |pos: CellPos| rank(canvas.get(pos)).is_some_and(|id| kind.element.contains(id));
    if let Some(pos) =
        place.filter(|&pos| is_home(pos) && is_home(pos.offset(0, -1)) && is_home(pos.offset(0, -2)))
    {
        canvas.set(pos, stuff);
    }
}
