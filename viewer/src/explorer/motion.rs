//! Walking, jumping, flying and swimming, and being carried. Speeds are in parts of a cell a tick.

use grainfall::{CellPos, CellRect, Edit, World};

use super::{
    CELL, Explorer,
    senses::{bars, has_tag, is_free, is_liquid},
};

/// Ticks of flight.
pub const FUEL: u8 = 200;
const WALK: i32 = 290;
const SWIM: i32 = 170;
pub const GRAVITY: i32 = 26;
const JUMP: i32 = 520;
const THRUST: i32 = 44;
const FASTEST_CLIMB: i32 = 420;
const FASTEST: i32 = 8 * CELL;
/// It may still jump this long after a ledge, and the jet pack starts this long after a jump.
const GRACE: u8 = 4;
const IGNITION: u8 = 14;
/// The highest ledge that it walks up, in cells.
const STEP: i32 = 4;
/// It stands firm in less wind than this, in cells a tick.
const GALE: f32 = 2.6;
/// The front of a blast adds this share of its wind, times its pressure between these two, and lifts it.
const SHOCK: f32 = 0.4;
const LEAST_SHOCK: f32 = 0.7;
const STRONGEST_SHOCK: f32 = 3.0;
/// The most mass that it brings to its own speed in a tick.
const STRENGTH: f64 = 14.0;

fn fine((x, y): (f32, f32)) -> (i32, i32) {
    ((x * CELL as f32) as i32, (y * CELL as f32) as i32)
}

/// The cells that it would enter.
fn edge(rect: CellRect, dx: i32, dy: i32) -> impl Iterator<Item = CellPos> {
    rect.offset(dx, dy).cells().filter(move |&pos| !rect.contains(pos))
}

/// Only what it would enter counts, so it can leave what has buried it.
fn nudged(world: &World, rect: CellRect, dx: i32, dy: i32) -> Option<CellRect> {
    (!edge(rect, dx, dy).any(|pos| bars(world, pos))).then(|| rect.offset(dx, dy))
}

/// The velocity of the body that it stands on.
fn ride(world: &World, rect: CellRect) -> (i32, i32) {
    let Some((pos, body)) = edge(rect, 0, 1).find_map(|pos| Some((pos, world.body(world.body_at(pos)?)?)))
    else {
        return (0, 0);
    };
    let (spin, arm) =
        (body.spin.to_radians(), (f64::from(pos.x) - body.centre.0, f64::from(pos.y) - body.centre.1));
    fine(((body.velocity.0 - spin * arm.1) as f32, (body.velocity.1 + spin * arm.0) as f32))
}

fn towards(speed: i32, wanted: i32, most: i32) -> i32 {
    speed + (wanted - speed).clamp(-most, most)
}

fn accelerate(it: &mut Explorer, world: &World) {
    let (rect, centre, (x, y), rises) = (it.rect(), it.centre(), it.velocity, it.controls.down < 0);
    let wet = [-4, 0, 4].map(|dy| is_liquid(world, centre.offset(0, dy)));
    let (current, floor, wind) =
        (fine(world.current(centre.offset(0, 4))), ride(world, rect), world.wind(centre));
    it.is_swimming = wet[1];
    it.is_flying = rises && !wet[1] && it.aloft >= IGNITION && it.fuel > 0;
    it.velocity = if wet[1] {
        // With its head out it can leap.
        let wanted = if rises && !wet[0] {
            -JUMP
        } else {
            current.1 + SWIM * it.controls.down + if wet[0] { -SWIM / 5 } else { 0 }
        };
        (
            towards(x, current.0 + SWIM * it.controls.across, 40),
            towards(y, wanted, if wanted == -JUMP { JUMP / 2 } else { 50 }),
        )
    } else {
        let wanted = WALK * it.controls.across + floor.0 + if wet[2] { current.0 / 2 } else { 0 };
        let grip = if it.is_standing {
            50
        } else if x.abs() > WALK {
            6
        } else {
            20
        };
        let y = if it.is_flying && y > -FASTEST_CLIMB { y + GRAVITY - THRUST } else { y + GRAVITY };
        (
            towards(x, wanted, grip),
            if rises && it.aloft < GRACE && y > -JUMP / 2 { floor.1.min(0) - JUMP } else { y },
        )
    };
    let (blown, pressure) = (fine(wind), world.air_pressure(centre).min(STRONGEST_SHOCK));
    if pressure > LEAST_SHOCK {
        let kick = fine((wind.0 * pressure * SHOCK, wind.1 * pressure * SHOCK));
        it.velocity = (it.velocity.0 + kick.0, it.velocity.1 + kick.1 - kick.0.abs() / 3);
    } else if wind.0.hypot(wind.1) > GALE {
        it.velocity = (it.velocity.0 + (blown.0 - x) / 7, it.velocity.1 + (blown.1 - y) / 7 - GRAVITY);
    }
    it.velocity = (it.velocity.0.clamp(-FASTEST, FASTEST), it.velocity.1.clamp(-FASTEST, FASTEST));
    it.fuel = if it.is_flying {
        it.fuel - 1
    } else if it.is_standing || wet[1] {
        it.fuel.saturating_add(3).min(FUEL)
    } else {
        it.fuel
    };
}

/// Returns the whole cells.
pub fn advance(within: &mut i32, speed: i32) -> i32 {
    let cells = (*within + speed).div_euclid(CELL);
    *within = (*within + speed).rem_euclid(CELL);
    cells
}

pub fn step(it: &mut Explorer, world: &World) {
    accelerate(it, world);
    // A body that rises, or sand that heaps up, lifts it.
    let mut rect =
        (0..=STEP).map(|up| it.rect().offset(0, -up)).find(|&rect| is_free(world, rect)).unwrap_or(it.rect());
    let (dx, dy) = (advance(&mut it.within.0, it.velocity.0), advance(&mut it.within.1, it.velocity.1));
    let slide = |rect: CellRect, dy: i32, most: i32| {
        std::iter::successors(Some(rect), move |&rect| nudged(world, rect, 0, dy)).take(most as usize + 1)
    };
    for _ in 0..dx.abs() {
        match slide(rect, -1, STEP)
            .chain(slide(rect, 1, 2))
            .find_map(|rect| nudged(world, rect, dx.signum(), 0))
        {
            Some(next) => rect = next,
            // It keeps some speed, with which to follow what it pushes.
            None => it.velocity.0 = it.velocity.0.clamp(-WALK, WALK) * 7 / 8,
        }
    }
    // It keeps to the ground on the way down a slope.
    let landing = slide(rect, 1, STEP)
        .last()
        .filter(|&low| it.is_standing && it.velocity.1 >= 0 && nudged(world, low, 0, 1).is_none());
    rect = landing.or(slide(rect, dy.signum(), dy.abs()).last()).unwrap_or(rect);
    it.is_standing = it.velocity.1 >= 0 && nudged(world, rect, 0, 1).is_none();
    if it.is_standing || it.velocity.1 < 0 && nudged(world, rect, 0, -1).is_none() {
        it.velocity.1 = 0;
    }
    it.aloft = if it.is_standing { 0 } else { it.aloft.saturating_add(1) };
    it.at = (rect.min().x, rect.min().y);
    it.faces_left = [it.controls.aim.0, it.controls.across]
        .into_iter()
        .find(|&way| way != 0)
        .map_or(it.faces_left, |way| way < 0);
}

/// It pushes what it walks into, and works what it treads on.
pub fn lean(it: &Explorer, world: &World) -> Vec<Edit> {
    let (rect, way) = (it.rect(), it.controls.across);
    let has = |pos: CellPos, tag| world.get(pos).is_some_and(|cell| has_tag(world, cell, tag));
    let tread = edge(rect, 0, 1).find(|&pos| it.age.is_multiple_of(4) && has(pos, "tread")).map(Edit::press);
    let shove = |pos: CellPos| match world.body_at(pos).and_then(|id| world.body(id)) {
        Some(body) => {
            let lag = (f64::from(WALK) / f64::from(CELL) - body.velocity.0 * f64::from(way)).max(0.0);
            Some(Edit::force(body.id, (f64::from(way) * lag * body.mass.min(STRENGTH), 0.0), body.centre))
        }
        None => has(pos, "pushable").then(|| Edit::loosen(pos)),
    };
    tread.into_iter().chain(edge(rect, way, 0).filter(|&pos| bars(world, pos)).find_map(shove)).collect()
}
