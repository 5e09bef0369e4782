//! What the weather does. It adds no matter, and but for lightning touches only what is awake already.

use super::World;
use crate::{
    base::{
        chance::{Dice, Odds, Purpose},
        geometry::{CellPos, CellRect, ChunkPos},
    },
    grid::grain::Grain,
    materials::tables::{AMBIENT, DEGREE, WALL, warmer},
    sim::{climate::Climate, tuning::CELL},
    terrain::{Region, Weather},
};

/// An awake chunk is looked at once in this many ticks, in so many columns.
const LOOK_EVERY: u64 = 4;
const COLUMNS: u64 = 10;
/// What a drop takes from hot fuel, and how far around.
const CHILL: i32 = 700 * DEGREE;
const SPLASH: i32 = 2;
const GUST_EVERY: u64 = 24;
const GUST_RADIUS: u32 = 28;
/// Nothing higher than this gives shelter.
const HIGHEST_ROOF: i32 = 640;
/// In a full storm, each stretch of this width is struck once in so many ticks, from so high.
const STRETCH: i32 = 256;
const STRIKE_EVERY: f64 = 700.0;
const CLOUD_BASE: i32 = 420;

impl World {
    /// The region that has a cell, if the terrain has regions.
    pub fn region(&self, pos: impl Into<CellPos>) -> Option<Region> {
        self.residency.land.region(pos.into())
    }

    /// Which kinds of weather are on. See [`Edit::climate`](crate::Edit::climate).
    pub fn climate(&self) -> Climate {
        self.sim.climate
    }

    /// The weather over column `x` now, without the kinds that are off. `None` if the terrain has no weather.
    pub fn weather(&self, x: i32) -> Option<Weather> {
        let (all, on) =
            (self.residency.land.generator.as_ref()?.weather(self.seed(), self.tick(), x)?, self.climate());
        let only = |value: f32, is_on: bool| if is_on { value } else { 0.0 };
        Some(Weather {
            daylight: if on.nights { all.daylight } else { 1.0 },
            rain: only(all.rain, on.rain),
            snow: only(all.snow, on.snow),
            wind: only(all.wind, on.wind),
            thunder: only(all.thunder, on.storms),
        })
    }

    pub(super) fn may_thunder(&self) -> bool {
        self.climate().storms && self.weather(0).is_some()
    }

    fn horizon(&self, x: i32) -> i32 {
        self.residency.land.generator.as_ref().map_or(0, |it| it.horizon(self.seed(), x))
    }

    pub(super) fn let_weather_act(&mut self) {
        if self.weather(0).is_none() {
            return;
        }
        let dice = Dice::new(self.seed(), self.tick(), Purpose::Terrain);
        self.thunder(dice.fork(1));
        if self.tick().is_multiple_of(LOOK_EVERY) {
            let mut awake: Vec<_> = self.sim.grid.woken.iter().map(|entry| entry.0).collect();
            awake.sort_unstable();
            awake.into_iter().for_each(|chunk| self.fall_on(chunk, dice.fork(2)));
        }
    }

    fn thunder(&mut self, dice: Dice) {
        let stretches = self
            .residency
            .resident
            .iter()
            .flat_map(|rect| rect.min().x.div_euclid(STRETCH)..=rect.max().x.div_euclid(STRETCH));
        let rolls = stretches.map(|stretch| (stretch, dice.roll(CellPos::new(stretch, 0))));
        for (stretch, roll) in rolls.filter(|it| Odds::new(1.0 / STRIKE_EVERY).hit(it.1)).collect::<Vec<_>>()
        {
            let x = stretch * STRETCH + (roll >> 48) as i32 % STRETCH;
            if self.weather(x).is_some_and(|it| Odds::new(it.thunder.into()).hit(roll >> 24)) {
                let from = CellPos::new(x, self.horizon(x).min(0) - CLOUD_BASE);
                self.sim.with_machines(|_, site| site.thunderbolt(from, 2 * CLOUD_BASE));
            }
        }
    }

    fn fall_on(&mut self, chunk: ChunkPos, dice: Dice) {
        let (materials, origin) = (self.materials().clone(), chunk.origin());
        let (tables, mut weather, mut may_blow) =
            (materials.tables(), None, self.tick().is_multiple_of(GUST_EVERY));
        for roll in (0..COLUMNS).map(|index| dice.fork(index).roll(origin)) {
            let (grid, x) = (&mut self.sim.grid, origin.x + (roll & 63) as i32);
            let column = (0..64).map(|y| CellPos::new(x, origin.y + y));
            let floor = column.clone().find(|&pos| !tables.is_open(grid.peek(pos).0));
            let gases = column.take_while(|&pos| Some(pos) != floor);
            let fumes: Vec<_> = gases.filter(|&pos| tables[grid.peek(pos).0].ageing.is_some()).collect();
            let is_hot = |grain: Grain| {
                tables[grain.id].burning.is_some()
                    && grain.temperature(tables) > warmer(AMBIENT, 100 * DEGREE)
            };
            let fire = floor.filter(|&pos| is_hot(grid.get(pos)));
            let Some(top) = fumes.first().copied().or(fire) else { continue };
            let mut above =
                (1..HIGHEST_ROOF).map(|up| grid.peek(top.offset(0, -up)).0).take_while(|&id| id != WALL);
            if !above.all(|id| tables.is_open(id)) || origin.y > self.horizon(x) + 64 {
                continue;
            }
            let weather = *weather.get_or_insert_with(|| self.weather(origin.x).unwrap_or_default());
            if !fumes.is_empty() && weather.wind.abs() > 0.2 && std::mem::take(&mut may_blow) {
                self.sim.air.add_gust(top, GUST_RADIUS, [(weather.wind * CELL as f32) as i32, 0]);
            }
            if Odds::new((weather.rain + weather.snow).into()).hit(roll >> 16) {
                let grid = &mut self.sim.grid;
                for pos in fumes
                    .into_iter()
                    .chain(fire.into_iter().flat_map(|pos| CellRect::new(pos, 1, 1).grown(SPLASH).cells()))
                {
                    match grid.get(pos) {
                        grain if is_hot(grain) => grid.set(
                            pos,
                            grain.with_heat(tables, warmer(grain.temperature(tables), -CHILL).max(AMBIENT)),
                        ),
                        grain if tables.is_open(grain.id) && tables[grain.id].igniting => {
                            grid.set(pos, Grain::air(tables))
                        }
                        _ => {}
                    }
                }
            }
        }
    }
}
