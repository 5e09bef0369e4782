//! Raises the surface around a body by what it displaces, and lowers it by what flows in under one that rises.
//!
//! That is spread over many columns. Heaped at the body's sides, it would pour into a hull, and would lift the body
//! so much that it bobbed for ever.

use super::{
    debris::launch,
    patch::{Owner, Patch},
    vector::Vector,
};
use crate::{
    base::geometry::CellPos,
    grid::{
        Grid,
        grain::{FULL, Grain},
    },
    materials::tables::{Id, Tables},
    sim::{particle::Particle, tuning::STEP_DOWN},
};

/// It is spread over this many columns each way for each cell of it, within these limits.
const COLUMNS_PER_CELL: usize = 2;
const COLUMNS: [usize; 2] = [24, 120];
/// A surface is looked for this far above a hollow.
const DEEPEST: i32 = 128;

/// Liquid that is to go on a surface.
struct Surplus {
    /// Top cells of the surface, on each side of the body.
    shores: [CellPos; 2],
    grain: Grain,
    units: u32,
}

#[derive(Default)]
pub(super) struct Swell {
    surpluses: Vec<Surplus>,
    /// Whether the last of those is that of the region being seated.
    is_open: bool,
    /// Cells under the body that are to be filled, the lowest last, and cells of the liquid beside it.
    hollows: Vec<CellPos>,
    banks: Vec<CellPos>,
}

impl Swell {
    pub fn start_region(&mut self, exits: impl Iterator<Item = usize>, patch: &Patch, tables: &Tables) {
        let tops = exits
            .map(|at| at + patch.width)
            .filter(|&at| tables.is_liquid(patch.id(at)) && !patch.spots[at].is_falling());
        let tops: Vec<_> = tops.map(|at| patch.position(at)).collect();
        let shores = tops.iter().min().zip(tops.iter().max());
        self.is_open = shores.is_some();
        self.surpluses.extend(shores.map(|(&left, &right)| Surplus {
            shores: [left, right],
            grain: patch.grain(patch.index(left)),
            units: 0,
        }));
    }

    /// Returns whether the region has a surface of that liquid.
    pub fn take_on(&mut self, grain: Grain) -> bool {
        let surplus = self.surpluses.last_mut().filter(|it| self.is_open && it.grain.id == grain.id);
        surplus.map(|it| (it.grain, it.units) = (grain, it.units + u32::from(grain.fill))).is_some()
    }

    /// Those of the emptied cells that lie between liquid and the body, below the surface beside it.
    pub fn find_hollows(&mut self, emptied: &[usize], patch: &Patch, tables: &Tables) {
        let rect = patch.rect();
        for &at in emptied.iter().filter(|&&at| patch.id(at) == tables.air) {
            let end = |step: isize| {
                let way = std::iter::successors(Some(at), |at| at.checked_add_signed(step));
                way.take(STEP_DOWN as usize + 1).find(|&at| patch.id(at) != tables.air)
            };
            let (Some(above), Some(below)) = (end(-(patch.width as isize)), end(patch.width as isize)) else {
                continue;
            };
            if patch.spots[above].owner != Owner::Own || !tables.is_liquid(patch.id(below)) {
                continue;
            }
            let pos = patch.position(at);
            let banks = [rect.min().x, rect.max().x].map(|x| CellPos::new(x, pos.y));
            let banks: Vec<_> =
                banks.into_iter().filter(|&bank| patch.id(patch.index(bank)) == patch.id(below)).collect();
            let first = self.banks.first().map_or(patch.id(below), |&bank| patch.id(patch.index(bank)));
            if !banks.is_empty() && first == patch.id(below) {
                self.hollows.push(pos);
                self.banks = banks;
            }
        }
        self.hollows.sort_unstable_by_key(|pos| (pos.y, pos.x));
    }

    /// Once the patch has been stored.
    pub fn finish(mut self, grid: &mut Grid, particles: &mut Vec<Particle>, tables: &Tables) {
        self.fill_hollows(grid, tables);
        for Surplus { shores, grain, mut units } in self.surpluses.drain(..).filter(|it| it.units > 0) {
            let tops = surface(&shores, grain.id, units, grid, tables);
            for (index, &top) in tops.iter().enumerate() {
                let share = units / (tops.len() - index) as u32;
                units -= share - raise(top, Grain { fill: 0, ..grain.stopped() }, share, grid, tables);
            }
            while units > 0 {
                let fill = units.min(FULL.into());
                launch(particles, shores[0], Vector::ZERO, Grain { fill: fill as u8, ..grain });
                units -= fill;
            }
        }
    }

    fn fill_hollows(&mut self, grid: &mut Grid, tables: &Tables) {
        // Another body's swell may have come first.
        self.hollows.retain(|&pos| grid.peek(pos).0 == tables.air);
        let liquid = self.banks.first().map(|&bank| grid.get(bank).stopped());
        let Some(liquid) = liquid.filter(|it| tables.is_liquid(it.id) && !self.hollows.is_empty()) else {
            return;
        };
        let mut top = |bank: CellPos| {
            (0..DEEPEST).map(|up| bank.offset(0, -up)).take_while(|&pos| grid.peek(pos).0 == liquid.id).last()
        };
        let shores: Vec<_> = self.banks.drain(..).filter_map(&mut top).collect();
        let (wanted, level) = (self.hollows.len() as u32 * u32::from(FULL), self.hollows[0].y);
        let mut tops = surface(&shores, liquid.id, wanted, grid, tables);
        // Liquid never goes up into a hollow from further down.
        tops.retain(|top| top.y < level);
        let mut taken = 0;
        for (index, &top) in tops.iter().enumerate() {
            let grain = grid.get(top);
            let share = ((wanted - taken) / (tops.len() - index) as u32)
                .min(u32::from(grain.fill) + u32::from(FULL) - 1);
            let lower = grid.get(top.offset(0, 1));
            let first = share.min(grain.fill.into()) as u8;
            let second = if lower.id == liquid.id {
                ((share - u32::from(first)) as u8).min(lower.fill - 1)
            } else {
                0
            };
            grid.set(
                top,
                if first == grain.fill {
                    Grain::air(tables)
                } else {
                    Grain { fill: grain.fill - first, ..grain }
                },
            );
            grid.set(top.offset(0, 1), Grain { fill: lower.fill - second, ..lower });
            taken += u32::from(first) + u32::from(second);
        }
        for pos in self.hollows.drain(..).rev() {
            let fill = taken.min(FULL.into());
            if fill > 0 {
                grid.set(pos, Grain { fill: fill as u8, ..liquid });
            }
            taken -= fill;
        }
    }
}

/// The top cells of a liquid, each with air over it, from some of them outwards as far as so many units spread.
fn surface(shores: &[CellPos], id: Id, units: u32, grid: &mut Grid, tables: &Tables) -> Vec<CellPos> {
    let columns = (units as usize / usize::from(FULL) * COLUMNS_PER_CELL).clamp(COLUMNS[0], COLUMNS[1]);
    let mut is_top = |pos: CellPos| grid.peek(pos).0 == id && grid.peek(pos.offset(0, -1)).0 == tables.air;
    let mut tops = Vec::new();
    for (&shore, side) in shores.iter().flat_map(|shore| [(shore, -1), (shore, 1)]) {
        let first = Some(shore).filter(|&pos| is_top(pos));
        let next = |pos: &CellPos| {
            [0, -1, 1].map(|down| pos.offset(side, down)).into_iter().find(|&pos| is_top(pos))
        };
        tops.extend(std::iter::successors(first, next).take(columns));
    }
    tops.sort_unstable();
    tops.dedup_by_key(|pos| pos.x);
    tops
}

/// Adds fill from a top cell upwards. Returns what there was no room for.
fn raise(mut pos: CellPos, liquid: Grain, mut units: u32, grid: &mut Grid, tables: &Tables) -> u32 {
    while units > 0 {
        let there = Some(grid.get(pos)).filter(|it| it.id != tables.air).unwrap_or(liquid);
        if there.id != liquid.id {
            break;
        }
        let added = units.min((FULL - there.fill).into());
        grid.set(pos, Grain { fill: there.fill + added as u8, ..there });
        units -= added;
        pos = pos.offset(0, -1);
    }
    units
}
