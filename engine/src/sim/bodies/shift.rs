//! Moves a body's cells to a new placement, and makes room for them.
//!
//! Whatever loose matter is in the way keeps its place beside the body, and so stays on its own side of the body's
//! walls. From there it spreads through its like to the cells that the body has left, or to the open air.

use std::collections::VecDeque;

use super::{
    body::{Body, Hidden},
    debris::{flying, launch, scatter},
    patch::{Owner, Patch},
    placement::Placement,
    swell::Swell,
    vector::Vector,
};
use crate::{
    base::{
        chance::Purpose,
        geometry::{CellPos, CellRect, side_steps},
    },
    grid::grain::Grain,
    materials::tables::Tables,
    sim::{particle::Particle, tick::Tick, tuning::BODY_SPLASH},
};

/// Matter that has to make room, and the cell that it would be in had it moved with the body.
#[derive(Clone, Copy)]
struct Displaced {
    grain: Grain,
    from: usize,
    carried: usize,
    /// The next in the list of those that are carried to the same cell.
    next: Option<u32>,
}

#[derive(Default)]
pub(super) struct Shift {
    /// The body's grains, in the order of its shape.
    lifted: Vec<Grain>,
    /// The cells that have been emptied: first those of the body.
    left: Vec<usize>,
    /// The powder that lay on it, and where.
    cargo: Vec<(Grain, usize)>,
    displaced: Vec<Displaced>,
    /// For each cell of the patch, the search that reached it, or that it has just been emptied.
    marks: Vec<u32>,
    /// For each cell of the patch, the first of `displaced` that is carried there and has no place yet.
    waiting: Vec<Option<u32>>,
    /// Those of `left` before this have been filled.
    squeezed: usize,
    queue: VecDeque<usize>,
    hollows: VecDeque<usize>,
    exits: VecDeque<usize>,
    /// What is left to do once the patch has been stored.
    pub swell: Swell,
}

const VACATED: u32 = u32::MAX;

/// What a move works on.
pub(super) struct Site<'a> {
    pub tick: Tick<'a>,
    pub patch: &'a mut Patch,
    pub launched: &'a mut Vec<Particle>,
}

/// From one placement to another.
#[derive(Clone, Copy)]
struct Move {
    from: Placement,
    to: Placement,
}

impl Move {
    /// Where a cell gets to by moving with the body, unless the ground is in the way.
    fn carry(self, at: usize, patch: &Patch, tables: &Tables) -> usize {
        let (start, rect) = (patch.position(at), patch.rect());
        let end = self.to.to_world(self.from.to_local(start));
        let is_clear = |pos: CellPos| rect.contains(pos) && !patch.is_ground(patch.index(pos), tables);
        if side_steps(start, end).all(is_clear) { patch.index(end) } else { at }
    }
}

impl Shift {
    /// The patch covers both placements, with a margin. Returns the cells that find no place.
    pub fn run(&mut self, body: &Body, to: Placement, site: &mut Site) -> Vec<Hidden> {
        let (tables, step) = (site.tick.tables, Move { from: body.placement, to });
        self.lift(body, site);

        if site.patch.has_loose {
            self.catch_overtaken(body, step, site);
            self.lift_cargo(site);
        }
        let hidden = self.place(body, step, site);
        for &(grain, at) in &self.cargo {
            match step.carry(at, site.patch, tables) {
                to if site.patch.id(to) == tables.air => site.patch.set(to, grain, Owner::Nobody),
                to => self.displaced.push(Displaced { grain, from: at, carried: to, next: None }),
            }
        }
        self.make_room(body, to, site);
        if site.patch.is_wet {
            self.swell.find_hollows(&self.left, site.patch, tables);
        }
        hidden
    }

    fn lift(&mut self, body: &Body, site: &mut Site) {
        let (patch, air) = (&mut *site.patch, Grain::air(site.tick.tables));
        self.lifted.clear();
        self.left.clear();
        self.cargo.clear();
        self.displaced.clear();
        self.marks.clear();
        self.marks.resize(patch.spots.len(), 0);
        for (local, hidden) in body.cells() {
            let at = patch.index(body.placement.to_world(local));
            self.lifted.push(hidden.unwrap_or(patch.grain(at)));
            if hidden.is_none() {
                patch.set(at, air, Owner::Nobody);
                self.left.push(at);
                self.marks[at] = VACATED;
            }
        }
    }

    /// Friction takes along the powder that lies on a body.
    fn lift_cargo(&mut self, site: &mut Site) {
        let (tables, patch) = (site.tick.tables, &mut *site.patch);
        for index in 0..self.left.len() {
            let mut at = self.left[index] - patch.width;
            while tables.is_powder(patch.id(at)) && !patch.spots[at].is_falling() {
                self.cargo.push((patch.grain(at), at));
                patch.set(at, Grain::air(tables), Owner::Nobody);
                self.left.push(at);
                self.marks[at] = VACATED;
                at -= patch.width;
            }
        }
    }

    /// Takes up the loose matter that a wall of the body would step right over.
    fn catch_overtaken(&mut self, body: &Body, step: Move, site: &mut Site) {
        let (tables, patch, first) = (site.tick.tables, &mut *site.patch, self.displaced.len());
        let (rect, swept) = (patch.rect(), body.bounds().union(body.bounds_at(step.to)));
        for pos in swept.cells() {
            let at = patch.index(pos);
            if !tables.is_loose(patch.id(at)) {
                continue;
            }
            // That is where the body had the place which this cell is about to have.
            let origin = step.from.to_world(step.to.to_local(pos));
            let is_body = |pos: CellPos| rect.contains(pos) && self.marks[patch.index(pos)] == VACATED;
            if !is_body(origin)
                && side_steps(pos, origin).any(is_body)
                && (body.kinematic || !patch.is_firm(at, tables))
            {
                self.displaced.push(Displaced {
                    grain: patch.grain(at),
                    from: at,
                    carried: step.carry(at, patch, tables),
                    next: None,
                });
            }
        }
        for &Displaced { from, .. } in &self.displaced[first..] {
            patch.set(from, Grain::air(tables), Owner::Nobody);
            self.left.push(from);
            self.marks[from] = VACATED;
        }
    }

    fn place(&mut self, body: &Body, step: Move, site: &mut Site) -> Vec<Hidden> {
        let (tables, patch) = (site.tick.tables, &mut *site.patch);
        let mut hidden = Vec::new();
        for (local, &grain) in body.shape.cells().zip(&self.lifted) {
            let at = patch.index(step.to.to_world(local));
            let there = patch.grain(at);
            if there.id != tables.air {
                let yields = there.id < tables.first_powder
                    || patch.is_soft(at, tables) && (body.kinematic || !patch.is_firm(at, tables));
                if !yields {
                    hidden.push(Hidden { local, grain });
                    continue;
                }
                self.displaced.push(Displaced {
                    grain: there,
                    from: at,
                    carried: step.carry(at, patch, tables),
                    next: None,
                });
            }
            patch.set(at, grain, Owner::Own);
        }
        hidden
    }

    fn make_room(&mut self, body: &Body, to: Placement, site: &mut Site) {
        let (tables, patch) = (site.tick.tables, &mut *site.patch);
        let mut displaced = std::mem::take(&mut self.displaced);
        for it in &mut displaced {
            // What the ground has pinned goes out wherever it can.
            let is_free = |at: &usize| !tables.is_solid(patch.id(*at));
            it.carried =
                [it.carried].into_iter().chain(patch.sides(it.from)).find(is_free).unwrap_or(it.from);
            // Powder under a liquid stays under it, and the liquid makes room.
            let mut upwards = std::iter::successors(Some(it.carried), |&at| at.checked_sub(patch.width));
            let top = upwards.find(|&at| !tables.is_powder(patch.id(at)));
            if let Some(top) = top.filter(|&top| {
                !tables.is_liquid(it.grain.id)
                    && tables.is_liquid(patch.id(top))
                    && it.grain.id > patch.id(top)
            }) {
                let liquid = patch.grain(top);
                patch.set(top, it.grain.landed(tables), Owner::Nobody);
                it.grain = liquid;
            }
        }
        displaced.sort_by_key(|it| std::cmp::Reverse(it.grain.id));
        self.waiting.resize(self.marks.len().max(self.waiting.len()), None);
        displaced
            .iter_mut()
            .zip(0..)
            .for_each(|(it, index)| it.next = self.waiting[it.carried].replace(index));
        self.squeezed = 0;
        let (mut bounds, mut members) = (None, Vec::new());
        for (first, region) in displaced.iter().zip(1..) {
            if self.waiting[first.carried].is_some() {
                self.search(first.carried, region, site, |list| {
                    members.extend(std::iter::successors(list, |&index| displaced[index as usize].next));
                });
                members.sort_unstable();
                let bounds = *bounds.get_or_insert_with(|| body.bounds_at(to));
                self.seat(
                    members.drain(..).map(|index| &displaced[index as usize]),
                    region,
                    (body, bounds),
                    site,
                );
            }
        }
        self.displaced = displaced;
    }

    /// Goes through loose matter and gas, and lists the air that it meets. It hands over the lists that wait there.
    fn search(&mut self, start: usize, region: u32, site: &Site, mut take: impl FnMut(Option<u32>)) {
        take(self.waiting[start].take());
        let (tables, patch) = (site.tick.tables, &*site.patch);
        self.hollows.clear();
        self.exits.clear();
        self.queue.clear();
        self.queue.push_back(start);
        let through_gas = tables.is_open(patch.id(start));
        while let Some(at) = self.queue.pop_front() {
            let (id, mark) = (patch.id(at), self.marks[at]);
            if mark == region || tables.is_solid(id) {
                continue;
            }
            self.marks[at] = region;
            take(self.waiting[at].take());
            match id {
                _ if mark == VACATED && id == tables.air => self.hollows.push_back(at),
                _ if id == tables.air || tables.is_open(id) && !through_gas => self.exits.push_back(at),
                _ => {
                    self.queue.extend(patch.sides(at).into_iter().filter(|&side| self.marks[side] != region))
                }
            }
        }
        self.hollows.make_contiguous().sort_unstable();
    }

    fn seat<'a>(
        &mut self,
        matter: impl Iterator<Item = &'a Displaced>,
        region: u32,
        (body, bounds): (&Body, CellRect),
        site: &mut Site,
    ) {
        let (tables, dice) = (site.tick.tables, site.tick.dice(Purpose::Body));
        self.swell.start_region(self.exits.iter().copied(), site.patch, tables);
        // Each exit takes about as many as the body has pushed up there. The rest fly.
        let mut room = self.exits.len() * (2 + body.top_speed() as usize);
        for &Displaced { grain, from, carried, .. } in matter {
            let patch = &mut *site.patch;
            let (pos, is_cell) = (patch.position(from), !tables.is_solid(grain.id));
            let (velocity, roll) = (body.velocity_at(pos.into()), scatter(dice.roll(pos)));
            if let Some(at) = is_cell.then(|| self.next_hollow(region, patch)).flatten() {
                patch.set(at, grain, Owner::Nobody);
            } else if let Some(at) = self.exits.pop_front() {
                let exit = patch.position(at);
                let is_outside = !(bounds.min().x + 2..=bounds.max().x - 2).contains(&exit.x);
                // The faster the body, the more of it splashes.
                let splashes =
                    is_outside && tables.is_loose(grain.id) && BODY_SPLASH < velocity.length() * roll.y.abs();
                self.exits.push_back(at);
                if !splashes && self.swell.take_on(grain) {
                    continue;
                } else if room > 0 && !splashes && patch.id(at) == tables.air && is_cell {
                    room -= 1;
                    patch.set(at, grain, Owner::Nobody);
                    let next = Some(at - patch.width).filter(|&above| !tables.is_solid(patch.id(above)));
                    self.exits.back_mut().into_iter().for_each(|back| *back = next.unwrap_or(at));
                } else {
                    let (side, speed) = (
                        (f64::from(exit.x) - body.centre().x).signum(),
                        0.5 + velocity.length().min(6.0) * 0.5,
                    );
                    let throw =
                        Vector::new(side * (0.8 + 0.5 * roll.x), -0.6 - 0.6 * roll.y.abs() * roll.x.abs())
                            * speed;
                    launch(
                        site.launched,
                        exit,
                        if is_outside && is_cell { throw } else { velocity + roll * 0.3 },
                        grain,
                    );
                }
            } else if let Some(at) = is_cell.then(|| self.next_emptied(patch, tables)).flatten() {
                // It is squeezed past the body.
                patch.set(at, grain, Owner::Nobody);
            } else {
                launch(site.launched, patch.position(carried), Vector::ZERO, grain);
            }
        }
    }

    fn next_emptied(&mut self, patch: &Patch, tables: &Tables) -> Option<usize> {
        self.squeezed +=
            self.left[self.squeezed..].iter().take_while(|&&at| patch.id(at) != tables.air).count();
        self.left.get(self.squeezed).copied()
    }

    /// The lowest that is left. Filling it brings in the emptied cells behind it.
    fn next_hollow(&mut self, region: u32, patch: &Patch) -> Option<usize> {
        let at = self.hollows.pop_back()?;
        for side in patch.sides(at) {
            if self.marks[side] == VACATED && patch.id(side) == patch.id(at) {
                self.marks[side] = region;
                self.hollows.push_front(side);
            }
        }
        Some(at)
    }
}

/// What becomes of a particle in the patch if a body has just run into it, on its way to `to`.
pub(super) fn sweep(
    particle: &Particle,
    body: &Body,
    to: Placement,
    patch: &Patch,
    tables: &Tables,
) -> Option<Particle> {
    let (start, end) = (body.placement.to_local(particle.pos), to.to_local(particle.pos));
    if start == end {
        return None;
    }
    let free = side_steps(start, end).take_while(|&local| !body.shape.contains(local)).last();
    let pos = to.to_world(free.filter(|&local| local != end)?);
    let is_ground = |pos| !patch.rect().contains(pos) || patch.is_ground(patch.index(pos), tables);
    (!side_steps(particle.pos, pos).any(is_ground))
        .then(|| flying(pos, body.velocity_at(pos.into()), particle.grain))
}
