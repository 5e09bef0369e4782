//! What cells mean to an explorer. It goes by tags and temperatures, so custom materials count too.

use grainfall::{Cell, CellPos, CellRect, Kind, World};

use super::SIZE;

const SCALDING: f32 = 90.0;
const BURNING: f32 = 400.0;
/// How far it looks for room.
const SEARCH: i32 = 240;
/// And how far up, if there is no air within that.
const CLIMB: i32 = 3000;

pub fn has_tag(world: &World, cell: Cell, tag: &str) -> bool {
    world.materials()[cell.material]
        .tags()
        .iter()
        .any(|own| own.strip_prefix("built-in:").unwrap_or(own) == tag)
}

pub fn bars(world: &World, pos: CellPos) -> bool {
    world.get(pos).is_none_or(|cell| match cell.kind {
        Kind::Powder => !cell.falling,
        Kind::Solid => {
            !world.materials()[cell.material].is_creature()
                && !["green", "flower", "passable"].iter().any(|tag| has_tag(world, cell, tag))
        }
        _ => false,
    })
}

pub fn is_free(world: &World, rect: CellRect) -> bool {
    !rect.cells().any(|pos| bars(world, pos))
}

pub fn is_liquid(world: &World, pos: CellPos) -> bool {
    world.get(pos).is_some_and(|cell| cell.kind == Kind::Liquid && !cell.falling && cell.amount.cells() > 0.5)
}

/// The health that it loses in a tick there, or on what is underneath.
pub fn harm(world: &World, rect: CellRect) -> i16 {
    let harm = |cell: Cell| match cell.temperature {
        BURNING.. => {
            if cell.kind == Kind::Liquid {
                30
            } else {
                10
            }
        }
        _ if has_tag(world, cell, "corrosive") => 8,
        SCALDING.. => 1,
        _ => 0,
    };
    CellRect::between(rect.min(), rect.max().offset(0, 1))
        .cells()
        .filter_map(|pos| world.get(pos))
        .map(harm)
        .max()
        .unwrap_or(0)
}

/// The top left of the nearest place that is free, harmless and has air, or else of one that is free.
pub fn room_near(world: &World, centre: CellPos) -> Option<(i32, i32)> {
    let ring = |reach: i32| {
        (-reach..=reach)
            .step_by(4)
            .flat_map(move |along| [(along, -reach), (-reach, along), (reach, along), (along, reach)])
    };
    let free = |(dx, dy)| {
        Some(CellRect::centred(centre.offset(dx, dy), SIZE.0, SIZE.1)).filter(|&rect| is_free(world, rect))
    };
    let rects = || (0..=SEARCH).step_by(4).flat_map(ring).filter_map(free);
    let nearest = rects().next()?;
    let above = (SEARCH..CLIMB)
        .step_by(8)
        .flat_map(|up| [0, -SEARCH / 4, SEARCH / 4].map(|dx| (dx, -up)))
        .filter_map(free);
    let rect = rects()
        .chain(above)
        .find(|&rect| !is_liquid(world, rect.min()) && harm(world, rect) == 0)
        .unwrap_or(nearest);
    Some((rect.min().x, rect.min().y))
}
