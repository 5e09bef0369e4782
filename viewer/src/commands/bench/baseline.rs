//! The yardstick: a plain whole-grid falling-sand loop, with one thread, no chunks and no vectors.
//!
//! Every speed ratio is measured against it, so it is never tuned.

use std::time::Instant;

// Ids are in order of density.
const AIR: u8 = 0;
const OIL: u8 = 1;
const WATER: u8 = 2;
const SAND: u8 = 3;
const STEEL: u8 = 4;
const FULL: u8 = 255;

#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct Cell {
    material: u8,
    shade: u8,
    fill: u8,
    stamp: u8,
}

pub struct Grid {
    cells: Vec<Cell>,
    size: usize,
    stamp: u8,
    random: u32,
}

impl Grid {
    /// `None` for a scene that the baseline does not have.
    pub fn new(scene: &str, size: usize) -> Option<Self> {
        let wall = Cell { material: STEEL, ..Cell::default() };
        let cells = vec![wall; (size + 2) * (size + 2)];
        let mut grid = Self { cells, size, stamp: 0, random: 0x9E37_79B9 };
        for y in 0..size {
            for x in 0..size {
                let material = match (scene, grid.next_random() % 100) {
                    ("sandfall", 0..=49) if y < size / 2 => SAND,
                    ("mix", 0..=24) => SAND,
                    ("mix", 25..=49) => WATER,
                    ("mix", 50..=59) => OIL,
                    ("mix", 60..=61) => STEEL,
                    ("dam", _) if x < size / 2 => WATER,
                    ("settled", _) if y >= size / 2 => SAND,
                    ("sandfall" | "mix" | "dam" | "settled", _) => AIR,
                    _ => return None,
                };
                let fill = if material == WATER || material == OIL { FULL } else { 0 };
                grid.cells[(y + 1) * (size + 2) + x + 1] = Cell { material, shade: x as u8, fill, stamp: 0 };
            }
        }
        Some(grid)
    }

    fn next_random(&mut self) -> u32 {
        self.random ^= self.random << 13;
        self.random ^= self.random >> 17;
        self.random ^= self.random << 5;
        self.random
    }

    fn sides(&mut self) -> [isize; 2] {
        if self.next_random() & 1 == 0 { [-1, 1] } else { [1, -1] }
    }

    fn yields(&self, at: usize, to: u8) -> bool {
        let cell = self.cells[at];
        cell.material < to && (cell.material == AIR || cell.stamp != self.stamp)
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.cells.swap(a, b);
        self.cells[a].stamp = self.stamp;
        self.cells[b].stamp = self.stamp;
    }

    fn sand(&mut self, at: usize, below: usize) {
        if self.yields(below, SAND) {
            return self.swap(at, below);
        }
        for side in self.sides() {
            let diagonal = below.wrapping_add_signed(side);
            if self.cells[at.wrapping_add_signed(side)].material < SAND && self.yields(diagonal, SAND) {
                return self.swap(at, diagonal);
            }
        }
    }

    fn liquid(&mut self, at: usize, below: usize, material: u8) {
        if self.yields(below, material) {
            return self.swap(at, below);
        }
        if self.cells[below].material == material {
            let drained = self.cells[at].fill.min(FULL - self.cells[below].fill);
            self.cells[below].fill += drained;
            self.cells[at].fill -= drained;
            if self.cells[at].fill == 0 {
                self.cells[at] = Cell::default();
                return;
            }
        }
        for side in self.sides() {
            let beside = at.wrapping_add_signed(side);
            let (here, there) = (self.cells[at], self.cells[beside]);
            if (there.material == material || there.material == AIR)
                && here.fill.saturating_sub(there.fill) > 1
            {
                let given = (here.fill - there.fill) / 2;
                self.cells[at].fill -= given;
                if there.material == AIR {
                    self.cells[beside] = Cell { fill: given, stamp: self.stamp, ..here };
                } else {
                    self.cells[beside].fill += given;
                }
            }
        }
    }

    /// Mean milliseconds per tick.
    pub fn time(&mut self, ticks: u32) -> f64 {
        let start = Instant::now();
        for _ in 0..ticks {
            self.tick();
            std::hint::black_box(&self.cells);
        }
        start.elapsed().as_secs_f64() * 1e3 / f64::from(ticks)
    }

    fn tick(&mut self) {
        self.stamp = self.stamp.wrapping_add(1);
        let (size, stride) = (self.size, self.size + 2);
        for y in (1..=size).rev() {
            let backwards = (y + self.stamp as usize) & 1 == 0;
            for step in 0..size {
                let at = y * stride + if backwards { size - step } else { step + 1 };
                let cell = self.cells[at];
                if cell.material == AIR || cell.material == STEEL || cell.stamp == self.stamp {
                    continue;
                }
                if cell.material == SAND {
                    self.sand(at, at + stride);
                } else {
                    self.liquid(at, at + stride, cell.material);
                }
            }
        }
    }
}
