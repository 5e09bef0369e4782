//! What a wave does to the cells that it has reached: it heats, breaks and throws them, fills the middle with flame,
//! blackens the walls that held, and leaves its force in the air as a shock.

use super::{
    Blast, Blasts, Flash,
    wave::{Hit, Wave},
};
use crate::{
    base::{
        chance::{Dice, Purpose},
        geometry::{CellPos, CellRect},
    },
    grid::{grain::Grain, lease::Lease, state::State},
    materials::tables::{AMBIENT, Tables, heat_of, warmer},
    sim::{
        event::Event,
        jolt::{Jolt, Push},
        particle::Particle,
        strips,
        tuning::{
            CELL,
            air::WARMEST_AIR,
            blast::{
                DEBRIS_SPEED, FASTEST_DEBRIS, FIREBALL, FLAME_CELSIUS, HEATED, LUMPS, POP, SCORCH_DEPTH,
                SHOCK, SYMPATHY, THROWN,
            },
        },
    },
};

/// The shade of the flame at the rim of a fireball, and so its age.
const RIM_SHADE: f32 = 9.0;

struct Wreck<'a> {
    blast: &'a Blast,
    wave: &'a Wave,
    tables: &'a Tables,
    dice: Dice,
    is_hot: bool,
    /// The columns in which liquid is held down by more of it, in order.
    submerged: Vec<i32>,
}

impl Blasts<'_> {
    pub(super) fn wreck(&mut self, blast: &Blast, wave: &Wave) {
        let (tables, dice) = (self.tick.tables, self.tick.dice(Purpose::Blast).fork(1));
        let submerged = self.raise_plume(wave);
        let wreck =
            Wreck { blast, wave, tables, dice, submerged, is_hot: blast.heat >= heat_of(FLAME_CELSIUS) };
        self.announce(&wreck);
        let hits = wave.hits.iter().map(|hit| (hit.pos, hit));
        let strips = strips::run(hits, wave.hits.len() / 4, self.grid, self.workers, &|hits, cells| {
            let mut thrown = Vec::new();
            for hit in hits.iter() {
                wreck.strike(hit, cells, &mut thrown);
                hit.walls().for_each(|side| wreck.scorch(hit, side, cells));
            }
            thrown
        });
        self.particles.extend(strips.into_iter().flat_map(|strip| strip.outcome));
        self.close_in(wave, &wreck.submerged, blast.flame);
        let pushes = wave
            .hits
            .iter()
            .chain(&wave.echoes)
            .flat_map(|hit| hit.walls().filter_map(|side| wreck.push(hit, side)));
        let area = blast.bounds().grown(wave.level as i32 + 1);
        self.jolts.push(Jolt::Blast {
            area,
            pushes: pushes.collect(),
            is_confined: wreck.confinement() > 1.0,
        });
        let squeeze = (wave.level / wave.free_level.max(1.0)).max(1.0);
        let air = |hit: &Hit| {
            let warmth = if wreck.is_hot {
                WARMEST_AIR * (1.0 - hit.way / (FIREBALL * wave.level)) * 2.0
            } else {
                0.0
            };
            (
                hit.pos,
                [
                    SHOCK * (wreck.force(hit).sqrt() - POP).max(0.0) * squeeze,
                    if warmth > 0.0 { warmth } else { -WARMEST_AIR },
                ],
            )
        };
        self.air.inflate(wave.hits.iter().map(air), self.tick, self.grid);
    }

    fn announce(&mut self, Wreck { blast, wave, is_hot, .. }: &Wreck) {
        let mean = |axis: fn(&CellPos) -> i32| {
            blast
                .cells
                .iter()
                .map(|pos| i64::from(axis(pos)))
                .sum::<i64>()
                .div_euclid(blast.cells.len() as i64) as i32
        };
        let (at, radius) =
            (CellPos::new(mean(|pos| pos.x), mean(|pos| pos.y)), wave.level.min(wave.free_level) as u32);
        if self.tick.wants_events {
            self.events.push(Event::Explosion { at, radius });
        }
        if *is_hot {
            self.flashes.push(Flash {
                at,
                radius: radius.max((blast.cells.len() / 3).isqrt() as u32 + wave.level as u32 / 2),
                tick: self.tick.number,
            });
        }
    }
}

impl Wreck<'_> {
    fn strike(&self, hit: &Hit, cells: &mut Lease, thrown: &mut Vec<Particle>) {
        let (tables, grain, roll) = (self.tables, cells.get(hit.pos), self.dice.roll(hit.pos));
        let new = if grain.id == tables.air {
            self.flame(hit, roll)
        } else if tables.sets.explosive.contains(grain.id) && self.is_hot {
            grain.lit(tables).filter(|_| self.force(hit) * self.blast.strength > SYMPATHY).unwrap_or(grain)
        } else if tables.is_open(grain.id)
            || tables.is_liquid(grain.id) && self.submerged.binary_search(&hit.pos.x).is_ok()
        {
            self.heated(grain, self.force(hit))
        } else {
            let debris = self.heated(grain, self.force(hit)).broken(tables, roll);
            if hit.way > THROWN + self.wave.level / 5.0 && tables.is_loose(debris.id) {
                debris
            } else {
                thrown.push(self.throw(hit, debris, roll >> 8, cells));
                if tables.is_liquid(grain.id) { Grain::air(tables) } else { self.flame(hit, roll) }
            }
        };
        if new != grain {
            cells.set(hit.pos, new);
        }
    }

    fn throw(&self, hit: &Hit, debris: Grain, roll: u64, cells: &mut Lease) -> Particle {
        let (force, [x, mut y]) = (self.force(hit), hit.heading);
        let byte = |index: u32| f32::from((roll >> (8 * index)) as u8);
        let speed =
            (force * DEBRIS_SPEED).min(FASTEST_DEBRIS) * self.confinement() * (0.65 + byte(0) / 400.0)
                + CELL as f32;
        // Matter that is driven into the ground has nowhere to go, so it is thrown up instead.
        let beyond = hit.pos.offset((x * (force + 2.0)) as i32, (y * (force + 2.0)) as i32);
        if hit.way == 0.0 || !self.tables.is_open(cells.plain(beyond).id) && self.confinement() == 1.0 {
            y = -y.abs() - CELL as f32 / speed;
        }
        let velocity = [x * speed + byte(1) - 127.5, y * speed + byte(2) - 127.5];
        Particle::new(hit.pos, velocity.map(|part| part as i32), debris)
    }

    fn scorch(&self, hit: &Hit, (dx, dy): (i32, i32), cells: &mut Lease) {
        let (tables, force) = (self.tables, self.force(hit));
        for depth in 1..=SCORCH_DEPTH {
            let pos = hit.pos.offset(dx * depth, dy * depth);
            let (grain, left) = (cells.get(pos), force - (depth as u64 + self.dice.roll(pos) % 2) as f32);
            if !tables.is_solid(grain.id) || left < 0.0 && depth > 1 {
                return;
            }
            let mut new = if depth == 1 { self.heated(grain, force) } else { grain };
            if self.is_hot && left > 0.0 && tables[grain.id].conduction.is_none() && !grain.state.is_rubble()
            {
                new.state = grain.state.scorched(depth <= SCORCH_DEPTH / 2);
            }
            if new != grain && grain != Grain::WALL {
                cells.set(pos, new);
            }
        }
    }

    fn force(&self, hit: &Hit) -> f32 {
        (self.wave.level - hit.way).max(0.0)
    }

    fn push(&self, hit: &Hit, side: (i32, i32)) -> Option<Push> {
        let facing = if hit.way == 0.0 {
            1.0
        } else {
            hit.heading[0] * side.0 as f32 + hit.heading[1] * side.1 as f32
        };
        let force = self.wave.level * (1.0 - hit.way / self.wave.end());
        (facing > 0.0 && force > 0.0).then_some(Push {
            at: hit.pos.offset(side.0, side.1),
            side,
            force,
            facing,
        })
    }

    /// From 1 in the open to 2.
    fn confinement(&self) -> f32 {
        (self.wave.level / self.wave.free_level.max(1.0) / 1.5).clamp(1.0, 2.0)
    }

    fn heated(&self, grain: Grain, force: f32) -> Grain {
        let share = (1.0 - (1.0 - force / self.wave.level) / HEATED)
            * f32::from(self.tables[grain.id].warming)
            / 512.0;
        let heat = warmer(AMBIENT, ((f32::from(self.blast.heat) - f32::from(AMBIENT)) * share) as i32);
        if heat > grain.temperature(self.tables).max(AMBIENT) {
            grain.with_heat(self.tables, heat)
        } else {
            grain
        }
    }

    /// What an empty cell is left with.
    fn flame(&self, hit: &Hit, roll: u64) -> Grain {
        let ball = FIREBALL * self.wave.level;
        let flame = self.blast.flame.filter(|_| self.is_hot && hit.way < ball * (1.0 + LUMPS));
        let Some(flame) = flame else { return Grain::air(self.tables) };
        let depth = hit.way / (ball * (1.0 + LUMPS * self.lump(hit.pos, (ball as i32 / 2).max(2))));
        let shade = depth * RIM_SHADE + f32::from(roll as u8) / 100.0;
        if depth < 1.0 {
            Grain { state: State::new(shade as u8, 0), ..Grain::new(self.tables, flame, 0) }
        } else {
            Grain::air(self.tables)
        }
    }

    /// Smooth chance from -1 to 1, in lumps of about this size.
    fn lump(&self, pos: CellPos, size: i32) -> f32 {
        let corner = CellPos::new(pos.x.div_euclid(size), pos.y.div_euclid(size));
        let weight = |at: i32, first: bool| {
            let share = at.rem_euclid(size) as f32 / size as f32;
            if first { 1.0 - share } else { share }
        };
        let part = |it: CellPos| {
            (f32::from(self.dice.fork(1).roll(it) as u8) / 127.5 - 1.0)
                * weight(pos.x, it.x == corner.x)
                * weight(pos.y, it.y == corner.y)
        };
        CellRect::new(corner, 2, 2).cells().map(part).sum()
    }
}
