//! Levels a body: faces above its mean level give, and faces below it take, each at a rate that grows
//! with the square root of the difference.
//!
//! No face passes the mean, so every unit that moves ends up lower, and a body always comes to rest.
//! Outlets take first, as much as fits; sources then give exactly that sum, so fill is conserved.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::{
    Member, Pressure, Sheet, base_level,
    deal::{Dealer, rate},
    faces::{CELL_HEIGHT, Exposure, Face},
    jets::Nozzle,
};
use crate::{
    base::{
        chance::Purpose,
        geometry::{CellPos, ChunkPos},
    },
    grid::{
        Entry, Grid,
        cells::Editor,
        dirty::Changes,
        grain::{FULL, Grain},
    },
    materials::tables::{Id, Tables},
    sim::{particles::Particle, tick::Tick, workers::Workers},
};

impl Face {
    /// At the foot of a slope it also grows in step with the head, so that a flood runs out along the floor.
    fn inflow(&self, head: i64, fluidity: u32) -> u64 {
        let surge =
            if self.exposure == Exposure::Dry { (head as u64 * u64::from(fluidity)) >> 21 } else { 0 };
        (rate(head, fluidity) + surge).min(head as u64)
    }
}

/// One part's share in levelling its body.
#[derive(Clone, Copy)]
pub(super) struct Flow {
    part: usize,
    /// Index among the bodies that flow.
    body: usize,
    /// The body's mean level, from the chunk's base.
    mean: i64,
    at_top: bool,
    offers: u64,
    wants: u64,
    dealer: Dealer,
}

impl Flow {
    fn offer(&self, face: &Face, fluidity: u32) -> u64 {
        let head = i64::from(face.level()) - self.mean;
        if head <= 0 || face.is_sealed() && !self.at_top {
            return 0;
        }
        rate(head, fluidity).min(face.stock.into())
    }

    /// `spouts` are the side faces that a nozzle serves instead.
    fn want(&self, face: &Face, fluidity: u32, chunk: ChunkPos, spouts: &[CellPos]) -> u64 {
        let head = self.mean - i64::from(face.level());
        if head <= 0
            || !face.can_take()
            || face.dx != 0 && spouts.binary_search(&face.position(chunk)).is_ok()
        {
            return 0;
        }
        let room = match face.exposure {
            Exposure::Open => FULL.into(),
            Exposure::Covered | Exposure::Capped | Exposure::Showered => u64::from(FULL - face.fill),
            _ => u64::from(REACH) * u64::from(FULL),
        };
        face.inflow(head, fluidity).min(room)
    }
}

struct Flowing {
    body: usize,
    mean: i64,
    offers: u64,
    wants: u64,
    taken: AtomicU64,
    dealer: Dealer,
}

/// The furthest that a face pours in one tick.
const REACH: u8 = 24;

/// Fill on its way into or out of a line of cells.
#[derive(Clone, Copy)]
struct Transfer {
    body: usize,
    at: CellPos,
    step: (i32, i32),
    amount: u64,
    /// How many more cells it may visit.
    reach: u8,
    /// The liquid that fills empty cells, or `None` to take fill out.
    pouring: Option<Grain>,
    id: Id,
}

impl Transfer {
    /// Works on the cell it has reached, and moves on. Returns what the cell becomes, and the fill moved.
    fn apply(&mut self, tables: &Tables, there: Grain) -> (Grain, u64) {
        let own = there.id == self.id;
        let (grain, moved) = match self.pouring {
            Some(liquid) if self.reach > 0 && (own || there.id == tables.air) => {
                let moved = self.amount.min(u64::from(FULL - there.fill));
                (Grain { fill: there.fill + moved as u8, ..if own { there } else { liquid } }, moved)
            }
            Some(_) => {
                self.amount = 0;
                return (there, 0);
            }
            None => {
                let moved = self.amount.min(there.fill.into());
                let fill = there.fill - moved as u8;
                (if fill == 0 { Grain::air(tables) } else { Grain { fill, ..there } }, moved)
            }
        };
        (self.amount, self.reach) = (self.amount - moved, self.reach - 1);
        self.at = self.at.offset(self.step.0, self.step.1);
        (grain, moved)
    }
}

#[derive(Default)]
pub(super) struct Scratch {
    flowing: Vec<Flowing>,
    chunks: Vec<Entry>,
    nozzles: Vec<(usize, Nozzle)>,
    spouts: Vec<CellPos>,
    /// Transfers that left the chunk whose job began them.
    crossing: Mutex<Vec<Transfer>>,
}

impl Pressure {
    pub(super) fn level(
        &mut self,
        tick: Tick,
        grid: &mut Grid,
        workers: &mut Workers,
        particles: &mut Vec<Particle>,
    ) {
        self.find_flowing(tick, grid);
        if self.level.flowing.is_empty() {
            return;
        }
        let (sheets, chunks, spouts) = (&self.sheets, &self.level.chunks, &self.level.spouts);
        workers.run([chunks.len()], chunks.len() * 6, |_, _, index| {
            let Sheet { labels, flows, .. } = &mut *sheets[chunks[index].1.index()].lock();
            for flow in flows {
                let part = &labels.parts[flow.part];
                let (faces, fluidity) = (&labels.faces[part.faces.clone()], tick.tables[part.id].fluidity.0);
                flow.offers = faces.iter().map(|face| flow.offer(face, fluidity)).sum();
                flow.wants =
                    faces.iter().map(|face| flow.want(face, fluidity, chunks[index].0, spouts)).sum();
            }
        });
        self.for_each_flow(|flow, body| {
            body.offers += flow.offers;
            body.wants += flow.wants;
        });

        let dice = tick.dice(Purpose::Pressure);
        let roll = |body: &Flowing| dice.fork(body.mean as u64).roll(CellPos::default());
        for body in &mut self.level.flowing {
            body.dealer = Dealer::new(body.offers.min(body.wants), body.wants, roll(body));
        }
        for (body, nozzle) in &self.level.nozzles {
            let body = &mut self.level.flowing[*body];
            *body.taken.get_mut() += nozzle.spurt(tick, &mut body.dealer, particles);
        }
        self.for_each_flow(|flow, body| flow.dealer = body.dealer.split(flow.wants));
        self.transfer(tick, grid, workers, true);

        for body in &mut self.level.flowing {
            body.dealer = Dealer::new(*body.taken.get_mut(), body.offers, roll(body));
        }
        self.for_each_flow(|flow, body| flow.dealer = body.dealer.split(flow.offers));
        self.transfer(tick, grid, workers, false);
        self.level.nozzles.drain(..).for_each(|(_, nozzle)| nozzle.sweep(tick, grid, particles));
        self.level.chunks.iter().for_each(|chunk| self.sheets[chunk.1.index()].get_mut().flows.clear());
    }

    fn find_flowing(&mut self, tick: Tick, grid: &mut Grid) {
        let Scratch { flowing, chunks, nozzles, spouts, .. } = &mut self.level;
        spouts.clear();
        flowing.clear();
        chunks.clear();
        for (number, body) in self.bodies.iter().enumerate() {
            let levels = body.levels;
            if !tick.tables.is_liquid(body.id) || levels.highest_source - levels.lowest_outlet < 2 {
                continue;
            }
            let mean = levels
                .sum
                .div_euclid(levels.count)
                .clamp(levels.lowest_outlet + 1, levels.highest_source - 1);
            let mut wants = 0;
            for &Member { chunk, part: index } in &self.members[body.members.clone()] {
                let Sheet { labels, flows, .. } = self.sheets[chunk.1.index()].get_mut();
                let (part, base) = (&labels.parts[index], base_level(chunk.0));
                let at_top = base - i64::from(part.top_row) * i64::from(CELL_HEIGHT) == body.top;
                if part.levels.count == 0 && !(at_top && part.sealed.count > 0) {
                    continue;
                }
                if flows.is_empty() {
                    chunks.push(chunk);
                }
                let (offers, dealer) = (0, Dealer::default());
                flows.push(Flow {
                    part: index,
                    body: flowing.len(),
                    mean: mean - base,
                    at_top,
                    offers,
                    wants: 0,
                    dealer,
                });
                let faces = if part.has_lip { &labels.faces[part.faces.clone()] } else { &[] };
                for face in faces.iter().filter(|face| face.exposure == Exposure::Lip) {
                    let head = mean - base - i64::from(face.level());
                    if let Some(nozzle) =
                        Nozzle::find(tick.tables, grid, face.position(chunk.0), face.dx.into(), head)
                    {
                        wants += nozzle.wants();
                        spouts.extend(nozzle.cells());
                        nozzles.push((flowing.len(), nozzle));
                    }
                }
            }
            flowing.push(Flowing {
                body: number,
                mean,
                offers: 0,
                wants,
                taken: 0.into(),
                dealer: Dealer::default(),
            });
        }
        chunks.sort_unstable();
        spouts.sort_unstable();
    }

    fn for_each_flow(&mut self, mut visit: impl FnMut(&mut Flow, &mut Flowing)) {
        for chunk in &self.level.chunks {
            for flow in &mut self.sheets[chunk.1.index()].get_mut().flows {
                visit(flow, &mut self.level.flowing[flow.body]);
            }
        }
    }

    /// Pours into every outlet, or takes from every source. A job writes only to its own chunk.
    fn transfer(&mut self, tick: Tick, grid: &mut Grid, workers: &mut Workers, pouring: bool) {
        let (tables, scratch, shared) = (tick.tables, &self.level, &*grid);
        workers.run([scratch.chunks.len()], scratch.chunks.len() * 16, |worker, _, index| {
            let (pos, id) = scratch.chunks[index];
            let Sheet { labels, flows, .. } = &mut *self.sheets[id.index()].lock();
            let chunk = &mut *shared[id].chunk.write();
            let mut changes = Changes::default();
            for flow in flows.iter_mut().filter(|flow| if pouring { flow.wants > 0 } else { flow.offers > 0 })
            {
                let id = self.bodies[scratch.flowing[flow.body].body].id;
                let (cells, fluidity) = (&mut chunk.cells.edit(), tables[id].fluidity.0);
                let mut taken = 0;
                for face in &labels.faces[labels.parts[flow.part].faces.clone()] {
                    let claim = if pouring {
                        flow.want(face, fluidity, pos, &scratch.spouts)
                    } else {
                        flow.offer(face, fluidity)
                    };
                    let amount = flow.dealer.deal(claim);
                    if amount == 0 {
                        continue;
                    }
                    let liquid = pouring.then(|| cells.get(face.x.into(), face.y.into()).stopped());
                    let dy = if face.dx != 0 {
                        0
                    } else if pouring {
                        -1
                    } else {
                        1
                    };
                    // Under a real head a side face fills its own cell first, or a thin film would race ahead.
                    let shallow = pouring && flow.mean - i64::from(face.level()) < CELL_HEIGHT.into();
                    let (at, step) = (
                        face.position(pos).offset(if shallow { face.dx.into() } else { 0 }, 0),
                        (face.dx.into(), dy),
                    );
                    let mut transfer =
                        Transfer { body: flow.body, at, step, amount, reach: REACH, pouring: liquid, id };
                    taken += run_inside(tables, &mut transfer, pos, cells, &mut changes);
                    if transfer.amount > 0 {
                        scratch.crossing.lock().push(transfer);
                    }
                }
                scratch.flowing[flow.body].taken.fetch_add(taken, Relaxed);
            }
            chunk.version += u64::from(changes.any());
            shared.wake_around_shared(id, &changes, &mut worker.records.woken);
        });
        let crossing = self.level.crossing.get_mut();
        crossing
            .sort_unstable_by_key(|transfer| (transfer.at, transfer.step, transfer.body, transfer.amount));
        for mut transfer in crossing.drain(..) {
            while transfer.amount > 0 {
                let at = transfer.at;
                let (grain, moved) = transfer.apply(tables, grid.get(at));
                if moved > 0 {
                    grid.set(at, grain);
                    *self.level.flowing[transfer.body].taken.get_mut() += moved;
                }
            }
        }
    }
}

/// Carries out a transfer until it is done or leaves the chunk. Returns the fill moved.
fn run_inside(
    tables: &Tables,
    transfer: &mut Transfer,
    chunk: ChunkPos,
    cells: &mut Editor,
    changes: &mut Changes,
) -> u64 {
    let mut total = 0;
    while transfer.amount > 0 && transfer.at.chunk() == chunk {
        let (x, y) = transfer.at.local();
        let (grain, moved) = transfer.apply(tables, cells.get(x, y));
        if moved > 0 {
            cells.set(x, y, grain);
            changes.add(y as i32, 1 << x);
            total += moved;
        }
    }
    total
}
