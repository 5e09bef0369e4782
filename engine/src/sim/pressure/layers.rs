//! Where a body meets another fluid, it moves in whole cells, since a cell holds one material.
//!
//! Along one interface, the highest cells change places with the lowest cells of the lighter fluid until it
//! is flat. This also lays gas flat under a roof. Between different surfaces of one liquid, such as the
//! arms of a U-tube with oil in one, the weight of the cover counts as extra height.

use super::{
    Member, Pressure, UNSEEN,
    faces::{CELL_HEIGHT, Exposure},
};
use crate::{
    base::{
        chance::{Odds, Purpose},
        geometry::CellPos,
    },
    grid::{
        Grid,
        grain::{FULL, Grain},
    },
    materials::tables::{Id, Tables},
    sim::tick::Tick,
};

/// A deeper cover than this is treated as a lid.
const DEEPEST_COVER: i32 = 1024;
/// The columns that are weighed against each other in one tick.
const COLUMNS: usize = 24;
/// The difference in head at which a whole cell moves and still loses energy.
const THRESHOLD: i64 = 5 * CELL_HEIGHT as i64 / 2;

/// A face, with the fields that it sorts by first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Contact {
    /// The fluid that it meets, and which body of it.
    medium: (Id, u32),
    /// Of the body's own cell, counted in the direction that the body sinks.
    depth: i32,
    order: u16,
    cell: CellPos,
    /// The medium's cell.
    across: CellPos,
}

impl Contact {
    fn is_top(&self) -> bool {
        self.cell.x == self.across.x
    }
}

#[derive(Default)]
pub(super) struct Scratch {
    contacts: Vec<Contact>,
    outlets: Vec<Contact>,
}

impl Pressure {
    pub(super) fn settle_layers(&mut self, tick: Tick, grid: &mut Grid) {
        let mut scratch = std::mem::take(&mut self.layers);
        for body in 0..self.bodies.len() {
            if self.bodies[body].layered && self.gather(tick, grid, body, &mut scratch.contacts) {
                let id = self.bodies[body].id;
                scratch.contacts.sort_unstable();
                for interface in scratch.contacts.chunk_by(|a, b| a.medium == b.medium) {
                    if !tick.tables.is_liquid(id) || interface[0].medium.0 != tick.tables.air {
                        flatten(tick, grid, id, interface, &mut scratch.outlets);
                    }
                }
                if tick.tables.is_liquid(id) {
                    scratch.contacts.retain(Contact::is_top);
                    // Not by chance, or a body on the very edge of balance might or might not sleep.
                    scratch.contacts.sort_unstable_by_key(|top| (top.medium, top.depth, top.cell));
                    balance(tick, grid, id, &scratch.contacts);
                }
            }
        }
        self.layers = scratch;
    }

    /// Lists a body's faces. Returns whether any is covered.
    fn gather(&mut self, tick: Tick, grid: &mut Grid, body: usize, contacts: &mut Vec<Contact>) -> bool {
        let (tables, dice) = (tick.tables, tick.dice(Purpose::Pressure).fork(1));
        let up = if self.bodies[body].id < tables.air { 1 } else { -1 };
        let mut covered = false;
        contacts.clear();
        for member in self.bodies[body].members.clone() {
            let Member { chunk, part } = self.members[member];
            for index in self.sheet(chunk.1).labels.parts[part].faces.clone() {
                let face = self.sheet(chunk.1).labels.faces[index];
                if !matches!(face.exposure, Exposure::Open | Exposure::Covered | Exposure::Wet) {
                    continue;
                }
                let cell = face.position(chunk.0);
                let across = if face.dx == 0 { cell.offset(0, up) } else { cell.offset(face.dx.into(), 0) };
                // Liquid must not jump from one body to another. Gas may, as it would by dissolving.
                let medium = if tables.is_liquid(face.medium) {
                    self.body_at(grid, face.medium, across)
                } else {
                    Some(0)
                };
                if let Some(medium) = medium.map(|body| (face.medium, body)) {
                    covered |= face.exposure == Exposure::Covered;
                    contacts.push(Contact {
                        medium,
                        depth: -up * cell.y,
                        order: dice.roll(cell) as u16,
                        cell,
                        across,
                    });
                }
            }
        }
        covered
    }

    fn body_at(&mut self, grid: &mut Grid, id: Id, pos: CellPos) -> Option<u32> {
        let (sheet, (x, y)) = (self.sheet(grid.locate(pos)?), pos.local());
        sheet.labels.part_at(id, x, y).map(|part| sheet.bodies[part]).filter(|&body| body != UNSEEN)
    }
}

fn flatten(tick: Tick, grid: &mut Grid, id: Id, interface: &[Contact], outlets: &mut Vec<Contact>) {
    let (tables, dice) = (tick.tables, tick.dice(Purpose::Pressure).fork(2));
    let medium = interface[0].medium.0;
    outlets.clear();
    outlets.extend(
        interface.iter().map(|face| Contact { depth: face.depth - i32::from(face.is_top()), ..*face }),
    );
    outlets.sort_unstable();
    let fluidity = tables[id].fluidity.min(tables[medium].fluidity).0;
    for (source, outlet) in interface.iter().filter(|face| face.is_top()).zip(outlets.iter().rev()) {
        let drop = outlet.depth - source.depth;
        if drop <= 0 {
            return;
        }
        let (sinking, rising) = (grid.get(source.cell), grid.get(outlet.across));
        let odds = Odds(fluidity * (drop as u32).isqrt().min(4) / 4);
        if sinking.id == id && rising.id == medium && odds.hit(dice.roll(source.cell)) {
            grid.set(source.cell, rising);
            grid.set(outlet.across, sinking);
        } else {
            grid.touch(source.cell);
        }
    }
}

/// The head at the top of a column of liquid, with the weight of its cover, and the air above that.
fn weigh(tables: &Tables, grid: &mut Grid, id: Id, top: CellPos) -> Option<(i64, CellPos)> {
    let own = Some(grid.get(top)).filter(|grain| grain.id == id)?;
    let mut weight = 0;
    for pos in (1..=DEEPEST_COVER).map(|up| top.offset(0, -up)) {
        let cover = grid.get(pos);
        if cover.id == tables.air {
            let lift = weight / i64::from(tables[id].density.max(1));
            return Some((-i64::from(top.y) * i64::from(CELL_HEIGHT) + i64::from(own.fill) + lift, pos));
        }
        if cover.id >= id || cover.is_falling() {
            return None;
        }
        if tables.is_liquid(cover.id) {
            weight += i64::from(tables[cover.id].density) * i64::from(cover.fill);
        }
    }
    None
}

/// Moves whole cells from the surface with the greatest head to the one with the least.
fn balance(tick: Tick, grid: &mut Grid, id: Id, tops: &[Contact]) {
    let tables = tick.tables;
    if tops[0].medium == tops[tops.len() - 1].medium {
        return;
    }
    let surfaces = || tops.chunk_by(|a, b| a.medium == b.medium);
    // A surface may lie partly under a roof, so look a little way along it for a column that reaches air.
    let mut head = |faces: &mut dyn Iterator<Item = &Contact>| {
        faces.filter_map(|face| weigh(tables, grid, id, face.cell)).next().map(|weighed| weighed.0)
    };
    let highest = surfaces()
        .filter_map(|faces| Some((head(&mut faces.iter())?, faces)))
        .max_by_key(|it| (it.0, it.1[0].cell));
    let lowest = surfaces()
        .filter_map(|faces| Some((head(&mut faces.iter().rev())?, faces)))
        .min_by_key(|it| (it.0, it.1[0].cell));
    let Some(((_, sources), (_, outlets))) =
        highest.zip(lowest).filter(|(a, b)| a.1[0].medium != b.1[0].medium)
    else {
        return;
    };
    let (mut sources, mut outlets) = (sources.iter(), outlets.iter().rev());
    for _ in 0..COLUMNS {
        let mut next = |faces: &mut dyn Iterator<Item = &Contact>| {
            faces.filter_map(|face| Some((face.cell, weigh(tables, grid, id, face.cell)?))).next()
        };
        let Some(((source, (high, _)), (outlet, (low, air)))) = next(&mut sources).zip(next(&mut outlets))
        else {
            return;
        };
        let (top, under, base) = (grid.get(source), grid.get(source.offset(0, 1)), grid.get(outlet));
        if high - low < THRESHOLD || source.x == outlet.x {
            return;
        }
        if under.id != id || under.fill != FULL {
            continue;
        }
        if !tables[id].fluidity.hit(tick.dice(Purpose::Viscosity).roll(source)) {
            grid.touch(source);
            continue;
        }
        grid.set(source, Grain::air(tables));
        grid.set(source.offset(0, 1), Grain { fill: top.fill, ..under });
        let cover = grid.get(outlet.offset(0, -1));
        grid.set(air, cover);
        grid.set(outlet, Grain { fill: FULL, ..base });
        grid.set(outlet.offset(0, -1), Grain { fill: base.fill, ..top });
    }
}
