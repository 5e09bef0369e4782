//! A little figure that walks the world. It uses only the library's public API, and is no part of the cells.
//!
//! Before each tick its `edits` are made, and then it takes a `step`, which only reads the world. A recording has the
//! edits, so a replay needs only the steps.

mod figure;
mod gear;
mod health;
mod motion;
mod senses;

use gear::Bomb;
use grainfall::{CellPos, CellRect, Edit, MaterialId, World};
pub use health::{BREATH, HEALTH};
pub use motion::FUEL;
use serde::{Deserialize, Serialize};

const SIZE: (u32, u32) = (5, 11);
/// Speeds and parts of positions are in these to a cell, so that they are saved exactly.
const CELL: i32 = 256;

/// What the player is asking for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Controls {
    /// Each is -1, 0 or 1.
    pub across: i32,
    pub down: i32,
    pub digs: bool,
    pub sprays: bool,
    pub throws: bool,
    /// The way to the pointer, `CELL` long, while it is of use.
    pub aim: (i32, i32),
}

impl Controls {
    pub fn aim_along(&mut self, x: f64, y: f64) {
        let scale =
            if self.digs || self.sprays || self.throws { f64::from(CELL) / x.hypot(y).max(1.0) } else { 0.0 };
        self.aim = ((x * scale) as i32, (y * scale) as i32);
    }
}

/// Saved in the world's note as JSON. Fields may be added, but none may change its meaning.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Explorer {
    /// Its top left cell.
    at: (i32, i32),
    within: (i32, i32),
    velocity: (i32, i32),
    faces_left: bool,
    is_standing: bool,
    is_flying: bool,
    is_swimming: bool,
    /// Ticks since it left the ground, and since it began.
    aloft: u8,
    age: u32,
    pub fuel: u8,
    pub health: i16,
    pub breath: u16,
    /// Ticks since it was last hurt, and those until it comes back.
    unhurt: u8,
    pub gone: u8,
    safe: (i32, i32),
    pub has_light: bool,
    reloading: u8,
    bombs: Vec<Bomb>,
    pub controls: Controls,
}

impl Explorer {
    /// At the nearest place that has room, if there is one.
    pub fn new(world: &World, near: CellPos) -> Option<Self> {
        let at = senses::room_near(world, near)?;
        Some(Self {
            at,
            safe: at,
            fuel: FUEL,
            health: HEALTH,
            breath: BREATH,
            unhurt: u8::MAX,
            has_light: true,
            ..Self::default()
        })
    }

    /// A note may have been changed by anyone.
    pub fn is_sound(&self, world: &World) -> bool {
        let Controls { across, down, aim, .. } = self.controls;
        let places = [self.at, self.safe].into_iter().chain(self.bombs.iter().map(|it| it.at));
        let small = [self.within, self.velocity, aim]
            .into_iter()
            .chain(self.bombs.iter().flat_map(|it| [it.within, it.velocity]));
        places.into_iter().all(|at| world.bounds().contains(at.into()))
            && small.flat_map(<[i32; 2]>::from).all(|value| value.unsigned_abs() <= 32 * CELL as u32)
            && [across, down].iter().all(|way| (-1..=1).contains(way))
            && (0..=HEALTH).contains(&self.health)
    }

    pub fn rect(&self) -> CellRect {
        CellRect::new(self.at, SIZE.0, SIZE.1)
    }

    pub fn centre(&self) -> CellPos {
        self.rect().centre()
    }

    /// What it does to the world in this tick. It sprays `material`.
    pub fn edits(&self, world: &World, material: MaterialId) -> Vec<Edit> {
        let mut edits: Vec<_> = self.bombs.iter().filter_map(Bomb::blast).collect();
        if self.gone == 0 {
            edits.extend(gear::work(self, world, material));
            edits.extend(motion::lean(self, world));
        }
        edits
    }

    pub fn step(&mut self, world: &World) {
        self.age = self.age.wrapping_add(1);
        self.bombs.retain_mut(|bomb| bomb.fly(world));
        if self.gone == 0 {
            motion::step(self, world);
            gear::throw(self);
        }
        health::step(self, world);
    }
}
