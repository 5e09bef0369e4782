//! Moves a body's cells to a new placement, and makes room for them.
//!
//! Whatever loose matter is in the way keeps its place beside the body, and so stays on its own side of the body's
//! walls. From there it spreads through its like to the cells that the body has left, or to the open air.

use std::collections::VecDeque;

use super::{
    body::{Body, Hidden, density},
    patch::{Owner, Patch},
    placement::Placement,
    vector::{Pose, Vector},
};
use crate::{
    base::{
        chance::Purpose,
        geometry::{CellPos, CellRect, side_steps},
    },
    grid::grain::Grain,
    sim::{
        particles::Particle,
        tick::Tick,
        tuning::{BODY_SPLASH, CELL, PLOUGH_DRAG, PLOUGH_SPEED},
    },
};

/// A body that holds something moves at most this far at once, so that no wall steps over what it holds.
const LONGEST_SHIFT: f64 = 1.5;
const MOST_SHIFTS: f64 = 12.0;

/// Matter that has to make room, and the cell that it would be in had it moved with the body.
#[derive(Clone, Copy)]
struct Displaced {
    grain: Grain,
    from: usize,
    carried: usize,
    /// What it can reach, once that has been searched.
    region: u32,
}

#[derive(Default)]
pub(super) struct Shift {
    /// The body's grains in the order of its shape, and where each was.
    lifted: Vec<(Grain, Option<usize>)>,
    /// The powder that lay on it, and where.
    cargo: Vec<(Grain, usize)>,
    displaced: Vec<Displaced>,
    /// For each cell of the patch, the search that reached it, or that the body has just left it.
    marks: Vec<u32>,
    queue: VecDeque<usize>,
    hollows: Vec<usize>,
    exits: VecDeque<usize>,
}

const VACATED: u32 = u32::MAX;

/// What a move works on.
pub(super) struct Site<'a> {
    pub tick: Tick<'a>,
    pub patch: &'a mut Patch,
    pub particles: &'a mut Vec<Particle>,
    /// The indices of at least the particles in the patch.
    pub flying: Vec<usize>,
}

pub(super) fn launch(particles: &mut Vec<Particle>, pos: CellPos, velocity: Vector, grain: Grain) {
    particles.push(flying(pos, velocity, grain));
}

fn flying(pos: CellPos, velocity: Vector, grain: Grain) -> Particle {
    Particle::new(pos, [velocity.x, velocity.y].map(|it| (it * f64::from(CELL)) as i32), grain)
}

/// From -1 to 1 each way, by a roll.
pub(super) fn scatter(roll: u64) -> Vector {
    Vector::new(f64::from(roll as u8) - 127.5, f64::from((roll >> 8) as u8) - 127.5) * (1.0 / 128.0)
}

impl Shift {
    /// The patch covers both placements, with a margin.
    pub fn run(&mut self, body: &mut Body, to: Placement, site: &mut Site) {
        let (start, end, mass) = (body.placement.pose(), to.pose(), body.mass);
        let distance = start.distance(end, mass.centre, mass.radius);
        let (tables, patch) = (site.tick.tables, &*site.patch);
        let holds = distance > LONGEST_SHIFT
            && patch.has_loose
            && body.bounds().cells().any(|pos| tables.is_loose(patch.id(patch.index(pos))));
        let steps = if holds && distance < LONGEST_SHIFT * MOST_SHIFTS {
            (distance / LONGEST_SHIFT).ceil() as u32
        } else {
            1
        };
        let (from, way) =
            (start.to_world(mass.centre), end.to_world(mass.centre) - start.to_world(mass.centre));
        for step in 1..steps {
            let share = f64::from(step) / f64::from(steps);
            let turn = start.turn + (end.turn - start.turn) * share;
            let pose = Pose::with(mass.centre, from + way * share, turn * (1.0 / turn.length()));
            let between = Placement::near(pose, mass.centre, mass.radius);
            if body.bounds_at(between).union(site.patch.rect()) == site.patch.rect() {
                self.step(body, between, site);
            }
        }
        self.step(body, to, site);
    }

    fn step(&mut self, body: &mut Body, to: Placement, site: &mut Site) {
        let (tables, from) = (site.tick.tables, body.placement);
        let (patch, air) = (&mut *site.patch, Grain::air(tables));
        self.lifted.clear();
        for (local, hidden) in body.cells() {
            let at = patch.index(from.to_world(local));
            self.lifted.push(hidden.map_or((patch.spots[at].grain, Some(at)), |grain| (grain, None)));
        }
        self.cargo.clear();
        for mut at in self.lifted.iter().filter_map(|it| it.1) {
            patch.set(at, air, Owner::Nobody);
            // Friction takes along the powder that lies on it.
            at -= patch.width;
            while body.load.cargo > 0.0
                && (tables.first_powder..tables.first_solid).contains(&patch.id(at))
                && !patch.spots[at].grain.is_falling()
            {
                self.cargo.push((patch.spots[at].grain, at));
                patch.set(at, air, Owner::Nobody);
                at -= patch.width;
            }
        }
        let carried = |patch: &Patch, at: usize| {
            let pos = to.to_world(from.to_local(patch.position(at)));
            if patch.rect().contains(pos) { patch.index(pos) } else { at }
        };

        body.hidden.clear();
        self.displaced.clear();
        // From the top down, so that what lies on a cell is judged before the cell is taken.
        for (local, &(grain, _)) in body.shape.cells().zip(&self.lifted) {
            let at = patch.index(to.to_world(local));
            let there = patch.spots[at].grain;
            if there.id != tables.air {
                let yields = there.id < tables.first_powder
                    || patch.is_soft(at, tables) && (body.kinematic || !patch.is_firm(at, tables));
                if !yields {
                    body.hidden.push(Hidden { local, grain });
                    continue;
                }
                self.displaced.push(Displaced {
                    grain: there,
                    from: at,
                    carried: carried(patch, at),
                    region: 0,
                });
            }
            patch.set(at, grain, Owner::Own);
        }
        for &(grain, at) in &self.cargo {
            let to = carried(patch, at);
            let is_walled = |pos| patch.is_ground(patch.index(pos), tables);
            let to = if side_steps(patch.position(at), patch.position(to)).any(is_walled) { at } else { to };
            match patch.id(to) == tables.air {
                true => patch.set(to, grain, Owner::Nobody),
                false => self.displaced.push(Displaced { grain, from: at, carried: to, region: 0 }),
            }
        }
        body.placement = to;
        sweep(body, from, site);
        let launched = site.particles.len();
        if !self.displaced.is_empty() {
            self.make_room(body, site);
        }
        site.flying.extend(launched..site.particles.len());
    }

    fn make_room(&mut self, body: &Body, site: &mut Site) {
        let tables = site.tick.tables;
        self.marks.clear();
        self.marks.resize(site.patch.spots.len(), 0);
        let left = self.lifted.iter().filter_map(|it| it.1).chain(self.cargo.iter().map(|it| it.1));
        for at in left.filter(|&at| site.patch.id(at) == tables.air) {
            self.marks[at] = VACATED;
        }
        let mut displaced = std::mem::take(&mut self.displaced);
        // Those that the ground has pinned go out wherever they can.
        for it in &mut displaced {
            let is_free = |at: &usize| !tables.is_solid(site.patch.id(*at));
            it.carried =
                [it.carried].into_iter().chain(site.patch.sides(it.from)).find(is_free).unwrap_or(it.from);
        }
        displaced.sort_by_key(|it| std::cmp::Reverse(it.grain.id));
        for first in 0..displaced.len() {
            if displaced[first].region == 0 {
                let region = first as u32 + 1;
                self.search(displaced[first].carried, region, site);
                let start = displaced[first].carried;
                let mine = displaced[first..].iter_mut().filter(|it| it.region == 0);
                mine.filter(|it| self.marks[it.carried] == region || it.carried == start)
                    .for_each(|it| it.region = region);
                self.seat(displaced[first..].iter().filter(|it| it.region == region), body, site);
            }
        }
        self.displaced = displaced;
    }

    /// Goes through loose matter and gas, and lists the air that it meets.
    fn search(&mut self, start: usize, region: u32, site: &Site) {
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
            match id {
                _ if mark == VACATED && id == tables.air => self.hollows.push(at),
                _ if id == tables.air => self.exits.push_back(at),
                _ if tables.is_open(id) && !through_gas => self.exits.push_back(at),
                _ => {
                    self.queue.extend(patch.sides(at).into_iter().filter(|&side| self.marks[side] != region))
                }
            }
        }
        // The lowest are filled first, and from the end.
        self.hollows.sort_unstable();
    }

    fn seat<'a>(&mut self, matter: impl Iterator<Item = &'a Displaced>, body: &Body, site: &mut Site) {
        let (tables, dice, bounds) = (site.tick.tables, site.tick.dice(Purpose::Body), body.bounds());
        // Each exit takes as many as the body can have pushed up there. The rest fly.
        let mut room = self.exits.len() * LONGEST_SHIFT.ceil() as usize;
        for &Displaced { grain, from, carried, .. } in matter {
            let patch = &mut *site.patch;
            let (pos, hollow) = (
                patch.position(from),
                if tables.is_solid(grain.id) { None } else { self.next_hollow(patch) },
            );
            let velocity = body.velocity_at(pos.into());
            if let Some(at) = hollow {
                patch.set(at, grain, Owner::Nobody);
            } else if let Some(at) = self.exits.pop_front() {
                let exit = patch.position(at);
                let is_outside = !(bounds.min().x + 2..=bounds.max().x - 2).contains(&exit.x);
                let splashes = velocity.length() > BODY_SPLASH && is_outside && !tables.is_open(grain.id);
                if room > 0 && !splashes && patch.id(at) == tables.air && !tables.is_solid(grain.id) {
                    room -= 1;
                    patch.set(at, grain, Owner::Nobody);
                    self.exits.push_back(if tables.is_solid(patch.id(at - patch.width)) {
                        at
                    } else {
                        at - patch.width
                    });
                } else {
                    let side = (f64::from(exit.x) - body.centre().x).signum();
                    let speed = 0.5 + velocity.length().min(6.0) * 0.4;
                    let roll = scatter(dice.roll(pos));
                    let throw = Vector::new(side * (0.7 + 0.5 * roll.x), -0.9 + 0.5 * roll.y) * speed;
                    launch(
                        site.particles,
                        exit,
                        if is_outside { throw } else { velocity + roll * 0.3 },
                        grain,
                    );
                    self.exits.push_back(at);
                }
            } else if let Some(at) = self.any_vacated(patch, site.tick).filter(|_| !tables.is_solid(grain.id))
            {
                // It is squeezed past the body.
                patch.set(at, grain, Owner::Nobody);
            } else {
                launch(site.particles, patch.position(carried), Vector::ZERO, grain);
            }
        }
    }

    /// The lowest that is left. Filling it brings in the vacated cells behind it.
    fn next_hollow(&mut self, patch: &Patch) -> Option<usize> {
        let at = self.hollows.pop()?;
        let region = self.marks[at];
        for side in patch.sides(at) {
            if self.marks[side] == VACATED && side + patch.width > at + 1 {
                self.marks[side] = region;
                self.hollows.insert(0, side);
            }
        }
        Some(at)
    }

    fn any_vacated(&mut self, patch: &Patch, tick: Tick) -> Option<usize> {
        let at = self.lifted.iter().filter_map(|it| it.1).find(|&at| patch.id(at) == tick.tables.air)?;
        self.marks[at] = 0;
        Some(at)
    }
}

/// Takes along the particles that a body has just run into, from the placement `from`.
fn sweep(body: &Body, from: Placement, site: &mut Site) {
    for &index in &site.flying {
        let particle = &mut site.particles[index];
        if !site.patch.rect().contains(particle.pos) {
            continue;
        }
        let (start, end) = (from.to_local(particle.pos), body.placement.to_local(particle.pos));
        let free = side_steps(start, end).take_while(|&local| !body.shape.contains(local)).last();
        if let Some(pos) = free.filter(|&local| local != end).map(|local| body.placement.to_world(local)) {
            let is_ground = |pos| {
                !site.patch.rect().contains(pos)
                    || site.patch.is_ground(site.patch.index(pos), site.tick.tables)
            };
            if !side_steps(particle.pos, pos).any(is_ground) {
                *particle = flying(pos, body.velocity_at(pos.into()), particle.grain);
            }
        }
    }
}

/// The cells that `plough` may touch.
pub(super) fn path(body: &Body, bounds: CellRect) -> CellRect {
    let ahead = body.velocity.cell();
    bounds.union(bounds.offset(ahead.x, ahead.y)).grown(2)
}

/// A fast body throws aside the soft ground in its way, a layer at a time, and is slowed by it.
pub(super) fn plough(body: &mut Body, site: &mut Site) {
    let (tables, dice, patch) = (site.tick.tables, site.tick.dice(Purpose::Body), &mut *site.patch);
    let (speed, cells) = (body.velocity.length(), body.placed().collect::<Vec<_>>());
    let along = body.velocity * (1.0 / speed);
    for distance in 1..=speed as i32 + 1 {
        let ahead = (along * f64::from(distance)).cell();
        let layer = cells.iter().map(|pos| pos.offset(ahead.x, ahead.y));
        let is_wall = |at: usize| patch.is_ground(at, tables);
        let mut soft: Vec<_> = layer.clone().filter(|&pos| patch.is_soft(patch.index(pos), tables)).collect();
        soft.retain(|&pos| patch.is_firm(patch.index(pos), tables));
        let mass: f64 = soft.iter().map(|&pos| density(patch.id(patch.index(pos)), tables)).sum();
        let kept = body.mass.total / (body.mass.total + PLOUGH_DRAG * mass);
        if body.velocity.length() * kept < PLOUGH_SPEED || layer.clone().any(|pos| is_wall(patch.index(pos)))
        {
            return;
        }
        body.velocity = body.velocity * kept;
        for pos in soft {
            let (at, roll) = (patch.index(pos), scatter(dice.roll(pos)));
            let side = along.across() * along.cross(Vector::from(pos) - body.centre()).signum();
            let throw = (side * (0.35 + 0.2 * roll.x) + Vector::new(0.0, -0.35 + 0.2 * roll.y))
                * body.velocity.length();
            // It starts at the body's side, as far out as it can get without passing a wall.
            let way = (1..=body.mass.radius as i32 + 1)
                .map(|step| (Vector::from(pos) + side * f64::from(step)).cell());
            let is_clear = |pos: &CellPos| {
                patch.rect().contains(*pos)
                    && (!tables.is_solid(patch.id(patch.index(*pos)))
                        || patch.is_soft(patch.index(*pos), tables))
            };
            let mut start =
                side_steps(pos, way.last().unwrap_or(pos)).take_while(is_clear).last().unwrap_or(pos);
            while patch.is_soft(patch.index(start), tables) && is_clear(&start.offset(0, -1)) {
                start = start.offset(0, -1);
            }
            launch(site.particles, start, throw, patch.spots[at].grain);
            patch.set(at, Grain::air(tables), Owner::Nobody);
        }
    }
}
