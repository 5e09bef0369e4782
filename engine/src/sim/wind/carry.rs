//! Wind moves gas: first across, then up or down. Each cell goes to the furthest cell of air that it reaches through
//! open ones, and takes a new heading by chance, or it would wander out of a plume.
//!
//! One job takes a whole row or column of tiles, and in each line those downwind go first and make room. So thick gas
//! moves as one, and no chunk border shows in it.

use std::sync::Arc;

use parking_lot::RwLockWriteGuard;

use super::Wind;
use crate::{
    base::{
        bits::{bits, transpose},
        chance::{Dice, Purpose},
        geometry::CellPos,
        lanes::Lanes,
        simd::{Simd, dispatch},
    },
    grid::{
        Chunk, Entry, Grid, SlotId,
        cells::Cells,
        dirty::Changes,
        planes::{FILL, ID, OPTIONAL, STATE},
        state::State,
    },
    materials::tables::Tables,
    sim::{
        air::{BLOCK, ROWS_PER_TILE, SIDE, Tile},
        tuning::air::{DRAUGHT, HOVERING},
        workers::Workers,
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Axis {
    Across,
    Down,
}

impl Axis {
    /// Turns a place along a line and the number of that line into a column and a row, and back.
    #[inline(always)]
    fn turn<T>(self, a: T, b: T) -> (T, T) {
        if self == Self::Across { (a, b) } else { (b, a) }
    }
}

/// For each line of a chunk, the cells of each kind.
struct Lines {
    air: [u64; 64],
    open: [u64; 64],
    /// The gas that has yet to move.
    gas: [u64; 64],
    hovering: [u64; 64],
}

impl Lines {
    #[inline(always)]
    fn of<S: Simd>(simd: S, cells: &Cells, tile: &Tile, axis: Axis, tables: &Tables) -> Self {
        let mut lines = Self { air: [0; 64], open: [0; 64], gas: [0; 64], hovering: [0; 64] };
        for (y, row) in cells.planes.0.iter().enumerate() {
            let ids = Lanes::load(simd, &row[ID]);
            (lines.air[y], lines.open[y]) =
                (ids.is(tables.air).bits(), ids.under(tables.first_liquid).bits());
            if axis == Axis::Down {
                lines.hovering[y] = ids.among(cells.present & tables.sets.hovering).bits();
            }
        }
        lines.finish(tile, axis);
        lines
    }

    fn finish(&mut self, tile: &Tile, axis: Axis) {
        if self.open != self.air {
            self.gas = std::array::from_fn(|y| self.open[y] & !self.air[y] & tile.walls.room_cells(y));
        }
        let all = [&mut self.air, &mut self.open, &mut self.gas, &mut self.hovering];
        all.into_iter()
            .filter(|it| axis == Axis::Down && **it != [0; 64] && **it != [u64::MAX; 64])
            .for_each(transpose);
    }
}

/// Tiles that follow each other along an axis.
struct Strip<'a> {
    axis: Axis,
    tiles: &'a [(&'a Tile, SlotId)],
    woken: Vec<Entry>,
}

/// A cell of a strip.
#[derive(Clone, Copy)]
struct Place {
    tile: u16,
    x: u8,
    y: u8,
}

impl Place {
    #[inline(always)]
    fn local(self) -> (usize, usize) {
        (usize::from(self.x & 63), usize::from(self.y & 63))
    }
}

/// Far quicker than a roll of the dice, and as good in its high bits.
#[inline(always)]
fn next_roll(roll: u64) -> u64 {
    roll.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1)
}

/// From and to.
type Move = [Place; 2];

impl Wind<'_> {
    pub(super) fn carry_gas(&self, grid: &mut Grid, workers: &mut Workers) {
        let gases = self.tick.tables.sets.gases;
        let has_gas = |slot: SlotId| (grid[slot].chunk.read().cells.present & gases).any();
        let is_needed = |slot: &SlotId| grid[*slot].around.into_iter().flatten().any(has_gas);
        let mut tiles: Vec<_> =
            self.air.tiles().filter_map(|it| Some((it, grid.find(it.pos).filter(is_needed)?))).collect();
        for axis in [Axis::Across, Axis::Down] {
            let place = |it: &(&Tile, SlotId)| axis.turn(it.0.pos.x, it.0.pos.y);
            tiles.sort_unstable_by_key(|it| (place(it).1, place(it).0));
            let runs = tiles.chunk_by(|a, b| (place(a).0 + 1, place(a).1) == place(b));
            let mut strips: Vec<_> = runs.map(|tiles| Strip { axis, tiles, woken: Vec::new() }).collect();
            workers.for_each(&mut strips, tiles.len() * ROWS_PER_TILE, &|_, strip| {
                self.carry_along(strip, grid)
            });
            strips.iter_mut().for_each(|strip| grid.woken.append(&mut strip.woken));
        }
    }

    fn carry_along(&self, strip: &mut Strip, grid: &Grid) {
        let (tick, dice) = (self.tick, self.tick.dice(Purpose::Air).fork(4 + strip.axis as u64));
        let read = |&(tile, slot): &(&Tile, SlotId)| {
            let cells = &grid[slot].chunk.read().cells;
            dispatch!(tick.level, simd => Lines::of(simd, cells, tile, strip.axis, tick.tables))
        };
        let (mut lines, mut moves): (Vec<_>, _) = (strip.tiles.iter().map(read).collect(), Vec::new());
        // Where two want one cell the first gets it.
        let first = dice.roll(CellPos::default()) & 1 == 1;
        for forwards in [first, !first] {
            for step in 0..lines.len() {
                let index = if forwards { lines.len() - 1 - step } else { step };
                if lines[index].gas != [0; 64] {
                    let faces = self.faces(strip.tiles[index].0, strip.axis);
                    let sweep = Sweep { index, forwards, faces, dice, strip };
                    dispatch!(tick.level, _simd => sweep.run(&mut lines, &mut moves));
                }
            }
        }
        strip.carry_out(&moves, grid, dice, tick.tables);
    }

    /// For each line of blocks, the wind at their faces along it.
    fn faces(&self, tile: &Tile, axis: Axis) -> [[f32; SIDE + 1]; SIDE] {
        let (dx, dy) = axis.turn(1, 0);
        let next = self.air.tile(tile.pos.offset(dx, dy));
        let face = |tile: &Tile, place: usize, line: usize| match axis {
            Axis::Across => tile.field.across[line][place],
            Axis::Down => tile.field.down[place][line],
        };
        std::array::from_fn(|line| {
            std::array::from_fn(|place| {
                if place < SIDE { face(tile, place, line) } else { next.map_or(0.0, |it| face(it, 0, line)) }
            })
        })
    }
}

/// The gas of one tile that goes one way.
struct Sweep<'a> {
    index: usize,
    forwards: bool,
    faces: [[f32; SIDE + 1]; SIDE],
    dice: Dice,
    strip: &'a Strip<'a>,
}

impl Sweep<'_> {
    /// Lines are seen from downwind, so that gas always moves to lower bits, and the chunk there is the lower half.
    #[inline(always)]
    fn run(&self, lines: &mut [Lines], moves: &mut Vec<Move>) {
        let (own, origin) = (self.index, self.strip.tiles[self.index].0.pos.origin());
        let ahead =
            Some(if self.forwards { own + 1 } else { own.wrapping_sub(1) }).filter(|&it| it < lines.len());
        let (sign, flip) = if self.forwards { (1.0, 63) } else { (-1.0, 0) };
        let seen = |word: u64| if self.forwards { word.reverse_bits() } else { word };
        let blown = self.faces.map(|faces| {
            (0..SIDE)
                .map(|at| {
                    u64::from(sign * faces[at] > DRAUGHT || sign * faces[at + 1] > DRAUGHT)
                        * (0xf << (BLOCK * at))
                })
                .sum::<u64>()
        });
        for line in 0..64 {
            let pair = |of: fn(&Lines) -> &[u64; 64]| {
                u128::from(seen(of(&lines[own])[line])) << 64
                    | u128::from(seen(ahead.map_or(0, |it| of(&lines[it])[line])))
            };
            let (gas, mut air) = (seen(lines[own].gas[line] & blown[line / BLOCK]), pair(|it| &it.air));
            if gas == 0 || air == 0 {
                continue;
            }
            let (open, faces, mut gone) = (pair(|it| &it.open), &self.faces[line / BLOCK], 0);
            let mut roll = self.dice.roll(origin.offset(i32::from(self.forwards), line as i32));
            for bit in bits(gas) {
                let (place, share) = (bit ^ flip, (((bit ^ flip) % BLOCK) as f32 + 0.5) / BLOCK as f32);
                let mut speed =
                    sign * (faces[place / BLOCK] * (1.0 - share) + faces[place / BLOCK + 1] * share);
                if lines[own].hovering[line] >> place & 1 == 1 {
                    speed *= HOVERING;
                }
                roll = next_roll(roll);
                let steps = (speed + f32::from((roll >> 48) as u16) / 65_536.0) as u32;
                // The cells before it, the nearest in the highest bit.
                let reach = steps.min(((open >> bit) as u64).leading_ones());
                let free = (air >> bit) as u64 & !(u64::MAX >> reach);
                if free != 0 {
                    let distance = 64 - free.trailing_zeros() as usize;
                    air ^= (1 << 64 | 1 << (64 - distance)) << bit;
                    gone |= 1 << place;
                    let from = 64 * own + place;
                    moves.push([from, if self.forwards { from + distance } else { from - distance }].map(
                        |along| {
                            let (x, y) = self.strip.axis.turn((along % 64) as u8, line as u8);
                            Place { tile: (along / 64) as u16, x, y }
                        },
                    ));
                }
            }
            lines[own].gas[line] &= !gone;
            lines[own].air[line] = seen((air >> 64) as u64);
            ahead.into_iter().for_each(|it| lines[it].air[line] = seen(air as u64));
        }
    }
}

impl Strip<'_> {
    /// No cell moves twice, so in each plane all can be lifted before any is put down.
    fn carry_out(&mut self, moves: &[Move], grid: &Grid, dice: Dice, tables: &Tables) {
        let mut chunks: Vec<_> = self.tiles.iter().map(|it| grid[it.1].chunk.write()).collect();
        let mut changed = vec![[0u64; 64]; chunks.len()];
        let runs = |end: usize| {
            moves
                .chunk_by(move |a, b| a[end].tile == b[end].tile)
                .map(move |run| (usize::from(run[0][end].tile), run))
        };
        let (sources, targets): (Vec<_>, Vec<_>) = (runs(0).collect(), runs(1).collect());
        let mut lifted = Vec::with_capacity(moves.len());
        for &(tile, run) in &sources {
            let (rows, mut coins) = (
                &mut Arc::make_mut(&mut chunks[tile].cells.planes).0,
                dice.fork(1).roll(self.tiles[tile].0.pos.origin()),
            );
            for (x, y) in run.iter().map(|it| it[0].local()) {
                coins = next_roll(coins);
                let row = &mut rows[y];
                lifted.push([row[ID][x], row[FILL][x], State(row[STATE][x]).tossed(coins >> 63 == 1).0]);
                [row[ID][x], row[FILL][x], row[STATE][x]] = [tables.air, 0, 0];
                changed[tile][y] |= 1 << x;
            }
            chunks[tile].cells.present.insert(tables.air);
        }
        let mut lifted = lifted.into_iter();
        for &(tile, run) in &targets {
            let Cells { planes, present, .. } = &mut chunks[tile].cells;
            let rows = &mut Arc::make_mut(planes).0;
            for ((x, y), bytes) in run.iter().map(|it| it[1].local()).zip(&mut lifted) {
                let row = &mut rows[y];
                [row[ID][x], row[FILL][x], row[STATE][x]] = bytes;
                present.insert(bytes[ID]);
                changed[tile][y] |= 1 << x;
            }
        }
        for plane in OPTIONAL {
            if chunks.iter().any(|it| it.cells.optional.has_plane(plane)) {
                carry_plane(plane, &sources, &targets, &mut chunks);
            }
        }
        for ((&(_, slot), chunk), changed) in
            self.tiles.iter().zip(&mut chunks).zip(changed).filter(|it| it.1 != [0; 64])
        {
            let mut changes = Changes::default();
            changed.into_iter().zip(0..).for_each(|(lanes, y)| changes.add(y, lanes));
            chunk.version += 1;
            grid.wake_around_shared(slot, &changes, &mut self.woken);
        }
    }
}

/// Moves that follow each other and have one tile at one end.
type Run<'a> = (usize, &'a [Move]);

fn carry_plane(plane: usize, sources: &[Run], targets: &[Run], chunks: &mut [RwLockWriteGuard<Chunk>]) {
    let mut lifted = Vec::new();
    for &(tile, run) in sources {
        let optional = &mut chunks[tile].cells.optional;
        if optional.has_plane(plane) {
            let rows = &mut optional.plane_mut(plane).0;
            lifted
                .extend(run.iter().map(|it| it[0].local()).map(|(x, y)| std::mem::take(&mut rows[y][0][x])));
        } else {
            lifted.resize(lifted.len() + run.len(), 0);
        }
    }
    let mut rest = &lifted[..];
    for &(tile, run) in targets {
        // Where they go is air, which has 0 in every plane.
        if let Some(bytes) = rest.split_off(..run.len()).filter(|bytes| bytes.iter().any(|&byte| byte != 0)) {
            let rows = &mut chunks[tile].cells.optional.plane_mut(plane).0;
            run.iter().map(|it| it[1].local()).zip(bytes).for_each(|((x, y), &byte)| rows[y][0][x] = byte);
        }
    }
}
