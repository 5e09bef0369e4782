//! What the air does to cells and particles.
//!
//! Chunks are searched in parallel, and what is found is then carried out chunk by chunk, in a fixed order.

mod burst;
mod carry;
mod sail;
mod surfaces;

use burst::{Face, Wall};

use surfaces::Effect;

use crate::{
    base::{
        bits::bits,
        chance::{Purpose, mix},
        geometry::AROUND,
        lanes::Lanes,
        simd::{Simd, dispatch},
    },
    grid::{
        Entry, Grid,
        cells::Cells,
        dirty::DirtyRect,
        planes::{HEAT, ID, STATE},
        state::State,
    },
    materials::tables::Tables,
    sim::{
        air::{Air, BLOCK, ROWS_PER_TILE, SIDE, Tile},
        bodies::Bodies,
        particle::Particle,
        tick::Tick,
        tuning::air::{BREEZE, FANNING_WIND, FELT_PRESSURE, LEAST_BURST, WAVE_WIND},
        workers::Workers,
    },
};

/// What the search of one chunk has found.
#[derive(Default)]
struct Notes {
    woken: Vec<Entry>,

    effects: Vec<Effect>,
    walls: Vec<Wall>,
}

/// For each row of a chunk, the cells of each kind.
struct Kinds {
    liquid: [u64; 64],
    /// What wind may lift, and what it may fan.
    light: [u64; 64],
    burning: [u64; 64],
}

impl Kinds {
    #[inline(always)]
    fn of<S: Simd>(simd: S, cells: &Cells, tables: &Tables) -> Self {
        let mut kinds = Self { liquid: [0; 64], light: [0; 64], burning: [0; 64] };
        let ([_, liquids, powders, solids], sets) = (tables.kinds(), &tables.sets);
        for (y, row) in cells.planes.0.iter().enumerate() {
            let (ids, state) = (Lanes::load(simd, &row[ID]), State(Lanes::load(simd, &row[STATE])));
            let (liquid, warm) =
                (ids.within(liquids, powders), !Lanes::load(simd, cells.optional.line(HEAT + 1, y)).is(0));
            let light =
                ids.within(powders, solids) | ids.among(cells.present & sets.weak) | state.is_rubble();
            (kinds.liquid[y], kinds.light[y]) = (liquid.bits(), (light | liquid & state.is_falling()).bits());
            kinds.burning[y] = (warm & ids.among(cells.present & sets.flammable)).bits();
        }
        kinds
    }
}

pub(super) struct Wind<'a> {
    pub air: &'a Air,
    pub tick: Tick<'a>,
    pub bodies: &'a Bodies,
}

impl Wind<'_> {
    /// For each row of a tile, the cells that have an open one at each side, as `AROUND` has them.
    fn open_beside(&self, tile: &Tile) -> impl Fn(usize) -> [u64; 4] {
        let [above, left, right, below] = std::array::from_fn(|side| {
            self.air
                .tile(tile.pos.offset(AROUND[side].0, AROUND[side].1))
                .map_or(&[0; 64], |it| &it.walls.open)
        });
        let own = &tile.walls.open;
        move |y| {
            [
                if y == 0 { above[63] } else { own[y - 1] },
                own[y] << 1 | left[y] >> 63,
                own[y] >> 1 | right[y] << 63,
                if y == 63 { below[0] } else { own[y + 1] },
            ]
        }
    }

    pub fn blow(&self, grid: &mut Grid, workers: &mut Workers, particles: &mut Vec<Particle>) {
        let rows = particles.len() / 4;
        workers.for_each(&mut particles.chunks_mut(256).collect::<Vec<_>>(), rows, &|_, particles| {
            let mut probe = self.air.probe();
            for particle in particles.iter_mut().filter(|particle| !particle.trapped) {
                probe
                    .sample(particle.pos)
                    .into_iter()
                    .for_each(|air| sail::push(particle, air, self.tick.tables));
            }
        });
        let mut all: Vec<_> = self.air.tiles().map(|tile| (tile, Notes::default())).collect();
        let rows = all.len() * ROWS_PER_TILE;
        workers.for_each(&mut all, rows, &|_, (tile, notes)| self.search(tile, grid, notes));
        all.iter_mut().for_each(|it| grid.woken.append(&mut it.1.woken));
        let mut walls = Vec::new();
        for (_, mut notes) in all {
            notes.effects.into_iter().for_each(|effect| effect.carry_out(grid, particles, self.tick.tables));
            walls.append(&mut notes.walls);
        }
        self.burst(&walls, grid, particles);
        self.carry_gas(grid, workers);
    }

    fn search(&self, tile: &Tile, grid: &Grid, notes: &mut Notes) {
        let Some(slot) = grid.find(tile.pos) else { return };
        let (tick, chunk) = (self.tick, grid[slot].chunk.read());
        let kinds = dispatch!(tick.level, simd => Kinds::of(simd, &chunk.cells, tick.tables));
        if [kinds.light, kinds.burning] != [[0; 64]; 2] {
            self.search_surfaces(tile, &kinds, &chunk.cells, &mut notes.effects);
        }
        if kinds.liquid != [0; 64] {
            let rows = self.troubled_rows(tile, &kinds.liquid);
            grid.wake_shared(slot, DirtyRect { rows, columns: u64::MAX }, &mut notes.woken);
        }
        drop(chunk);
        self.search_walls(tile, grid, &mut notes.walls);
    }

    fn search_surfaces(&self, tile: &Tile, kinds: &Kinds, cells: &Cells, effects: &mut Vec<Effect>) {
        let (probe, beside) = (&mut self.air.probe(), self.open_beside(tile));
        // Wind at a slant is faster than its parts.
        let [breezy, windy] =
            [BREEZE, FANNING_WIND].map(|least| self.near(tile, |tile| tile.windy(least * 0.7)));
        let dice = self.tick.dice(Purpose::Air).fork(6);
        for y in 0..64 {
            let exposed = beside(y).into_iter().fold(0, |all, side| all | side) & !tile.walls.open[y];
            let roll = dice.roll(tile.pos.origin().offset(0, y as i32));
            // Reading the air costs more than all the rest, so one cell in four is looked at.
            for x in bits(
                (kinds.light[y] & breezy[y / BLOCK] | kinds.burning[y] & windy[y / BLOCK])
                    & exposed
                    & roll
                    & mix(roll),
            ) {
                let at = tile.pos.origin().offset(x as i32, y as i32);
                effects.extend(surfaces::effect(self.tick, at, cells.get(x, y), probe));
            }
        }
    }

    /// Those in which the surface of a liquid may feel the air.
    fn troubled_rows(&self, tile: &Tile, liquid: &[u64; 64]) -> u64 {
        let felt = self.near(tile, |tile| {
            let (pressed, windy) = (tile.pressed(FELT_PRESSURE), tile.windy(WAVE_WIND));
            std::array::from_fn(|y| pressed[y] | windy[y])
        });
        let beside = self.open_beside(tile);
        (0..64).map(|y| u64::from(liquid[y] & beside(y)[0] & felt[y / BLOCK] != 0) << y).sum()
    }

    fn search_walls(&self, tile: &Tile, grid: &Grid, walls: &mut Vec<Wall>) {
        let pressed = tile.pressed(LEAST_BURST);
        if pressed == [0; SIDE] {
            return;
        }
        let (probe, beside, cells) = (&mut self.air.probe(), self.open_beside(tile), &mut grid.reader());
        for y in 0..64 {
            for (side, open) in AROUND.into_iter().zip(beside(y)) {
                for x in bits(tile.walls.open[y] & pressed[y / BLOCK] & !open) {
                    let pos = tile.pos.origin().offset(x as i32, y as i32);
                    walls.extend(
                        probe
                            .sample(pos)
                            .and_then(|air| self.wall(Face { pos, side, pressure: air.pressure }, cells)),
                    );
                }
            }
        }
    }

    /// The blocks that `find` gives for a tile, with those that are beside them or under them.
    fn near(&self, tile: &Tile, find: impl Fn(&Tile) -> [u64; SIDE]) -> [u64; SIDE] {
        let (rows, above) =
            (find(tile), self.air.tile(tile.pos.offset(0, -1)).map_or(0, |it| find(it)[SIDE - 1]));
        std::array::from_fn(|y| {
            rows[y] | rows[y] << BLOCK | rows[y] >> BLOCK | if y == 0 { above } else { rows[y - 1] }
        })
    }
}
