//! Getting hurt, and coming back.

use grainfall::{CellRect, World};

use super::{Explorer, SIZE, senses};

pub const HEALTH: i16 = 1000;
/// In ticks.
pub const BREATH: u16 = 600;
const DROWNING: i16 = 5;
const AWAY: u8 = 90;
/// It heals, and a place counts as safe, after this many ticks without harm.
const CALM: u8 = 120;
/// A safe place is noted only once it is this far from the last, so it is seldom right beside what killed it.
const STRIDE: i32 = 60;

pub fn step(it: &mut Explorer, world: &World) {
    if it.gone > 0 {
        it.gone -= 1;
        return if it.gone == 0 {
            come_back(it, world)
        };
    }
    let head = it.centre().offset(0, -4);
    let has_air = !senses::is_liquid(world, head) && !senses::bars(world, head);
    it.breath = if has_air { it.breath.saturating_add(6).min(BREATH) } else { it.breath.saturating_sub(1) };
    let harm = senses::harm(world, it.rect()) + if it.breath == 0 { DROWNING } else { 0 };
    it.unhurt = if harm > 0 { 0 } else { it.unhurt.saturating_add(1) };
    it.health = (it.health - harm + i16::from(it.unhurt >= CALM)).clamp(0, HEALTH);
    if it.health == 0 {
        it.gone = AWAY;
    } else if it.is_standing
        && has_air
        && it.unhurt >= CALM
        && (it.at.0 - it.safe.0).abs().max((it.at.1 - it.safe.1).abs()) > STRIDE
    {
        it.safe = it.at;
    }
}

fn come_back(it: &mut Explorer, world: &World) {
    let new = Explorer::new(world, CellRect::new(it.safe, SIZE.0, SIZE.1).centre())
        .or_else(|| Explorer::new(world, it.centre()));
    match new {
        Some(new) => {
            *it = Explorer {
                has_light: it.has_light,
                bombs: std::mem::take(&mut it.bombs),
                controls: it.controls,
                ..new
            }
        }
        None => (it.health, it.breath) = (HEALTH, BREATH),
    }
}
