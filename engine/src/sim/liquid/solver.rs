//! The shallow-water equations on a body's links.
//!
//! A step is semi-implicit, with one unknown potential for each pool, so waves may cross many columns in it
//! and a full pipe carries pressure at once. It only says what depths the pools would like: `pour` moves matter.

use super::{
    air::let_air_in,
    body::{Body, Link, Vessel, least, most},
    matrix::Matrix,
};
use crate::sim::tuning::{
    BED_FRICTION, CREEP, DEEPEST_SLUMP, DRAG, FASTEST_FLOW, FILM, FRONTIER_SLUMP, GENTLE_SLOPE,
    IMPLICIT_SHARE, LEAST_CONTRAST, LONGEST_STEP, RUN_OUT, SOLVER_BUDGET,
};

/// What a sealed pool stores, so that a body with no surface still has a solution.
const GIVE: f64 = 1e-7;
/// A step is done again with a vessel sealed if it would overfill that by more than this many cells.
const OVERFILL: f64 = 0.5;
/// No surface rises this far in a tick.
const HEADROOM: f64 = 64.0;
/// How often a step is tried, as vessels open and seal.
const TRIES: usize = 3;
/// Under this speed a link is fed by whichever side is higher.
const SLACK: f64 = 1e-3;

/// What enters a pool from one side: flux, and flux times velocity.
#[derive(Clone, Copy, Default)]
struct Inflow {
    flux: f64,
    momentum: f64,
}

/// A link's part in one step.
#[derive(Clone, Copy, Default)]
struct Term {
    area: f64,
    velocity: f64,
    flux: f64,
    /// What a difference of potential takes from those two.
    mobility: f64,
    conductance: f64,
    /// Whether each pool's potential counts.
    tied: [bool; 2],
}

#[derive(Default)]
pub(super) struct Solver {
    matrix: Matrix,
    /// For each pool, from the left and from the right.
    inflows: Vec<[Inflow; 2]>,
    terms: Vec<Term>,
    /// For each link, where the step that is being tried would take its velocity.
    velocities: Vec<f64>,
    /// For each pool, a sum of flux.
    sums: Vec<f64>,
    /// The vessels that are sealed, or near enough to their roofs to become so in this tick.
    cramped: Vec<usize>,
}

impl Solver {
    /// One tick, in as many steps as the fastest open link needs. A body too tangled to solve in every tick
    /// flows only in some.
    pub fn run(&mut self, body: &mut Body, tick: u64) {
        let work = self.prepare(body);
        if !tick.is_multiple_of(work.div_ceil(SOLVER_BUDGET) as u64) {
            return body.links.iter_mut().for_each(|link| link.area = 1.0);
        }
        let is_open = |pool: &usize| {
            let vessel = &body.vessels[body.pools[*pool].vessel];
            !vessel.sealed && !vessel.spill
        };
        let open = body.links.iter().filter(|link| link.pools.iter().all(is_open));
        let fastest = open.fold(0.0, |fastest, link| most(fastest, link.velocity.abs()));
        let steps =
            (1 + (fastest / LONGEST_STEP) as usize).min(RUN_OUT.into()).min(SOLVER_BUDGET.div_ceil(work));
        (0..steps).for_each(|_| self.step(body, 1.0 / steps as f64));
    }

    /// Makes room for a body. Returns about how many operations one solution takes.
    fn prepare(&mut self, body: &Body) -> usize {
        let is_cramped = |vessel: &Vessel| !vessel.spill && vessel.roof - vessel.surface < HEADROOM;
        self.cramped.clear();
        self.cramped.extend((0..body.vessels.len()).filter(|&index| is_cramped(&body.vessels[index])));
        let is_real = |pool: &usize| !body.vessels[body.pools[*pool].vessel].spill;
        let links = body.links.iter().map(|link| link.pools).filter(|pools| pools.iter().all(is_real));
        let layers = body
            .vessels
            .iter()
            .flat_map(|it| (it.pools.start + 1..it.pools.end).map(|pool| [pool - 1, pool]));
        self.matrix.shape(body.pools.len(), links.chain(layers)).max(1)
    }

    fn step(&mut self, body: &mut Body, time: f64) {
        self.gather_inflows(body);
        for attempt in 1..=TRIES {
            self.set_up(body, time);
            self.matrix.solve();
            self.correct(body);
            if attempt == TRIES
                || self.cramped.is_empty()
                || !(let_air_in(body, &self.velocities, time) | self.seal_overfull(body, time))
            {
                break;
            }
            body.stack_up();
        }
        self.transport(body, time);
        body.stack_up();
    }

    fn gather_inflows(&mut self, body: &Body) {
        self.inflows.clear();
        self.inflows.resize(body.pools.len(), Default::default());
        self.sums.clear();
        self.sums.resize(body.pools.len(), 0.0);
        for link in body.links.iter().filter(|link| link.neck.is_none()) {
            let inflow =
                &mut self.inflows[link.pools[usize::from(link.flux >= 0.0)]][usize::from(link.flux < 0.0)];
            self.sums[link.pools[0]] -= link.flux;
            self.sums[link.pools[1]] += link.flux;
            inflow.flux += link.flux.abs();
            inflow.momentum += link.flux.abs() * link.velocity;
        }
    }

    fn set_up(&mut self, body: &Body, time: f64) {
        self.matrix.clear();
        for vessel in &body.vessels {
            let top = vessel.pools.end - 1;
            if vessel.sealed {
                vessel.pools.clone().for_each(|pool| self.matrix.ground(pool, GIVE));
                self.matrix.values[top] = vessel.surface - vessel.roof;
                continue;
            }
            // A surface rises by the difference of potential across it, over that of density.
            self.matrix.ground(top, body.pools[top].lightness);
            for pool in vessel.pools.start..top {
                let (lower, upper) = (body.pools[pool].density, body.pools[pool + 1].density);
                self.matrix.couple(pool, pool + 1, 1.0 / most(lower - upper, LEAST_CONTRAST * lower));
            }
        }
        self.terms.clear();
        for link in &body.links {
            let term =
                term(body, link, &self.inflows, self.sums[link.pools[1]] - self.sums[link.pools[0]], time);
            let ([a, b], strength) = (link.pools, time * term.conductance);
            match term.tied {
                [true, true] => self.matrix.couple(a, b, strength),
                [true, false] => self.matrix.ground(a, strength),
                [false, true] => self.matrix.ground(b, strength),
                [false, false] => {}
            }
            self.matrix.values[a] -= time * term.flux;
            self.matrix.values[b] += time * term.flux;
            self.terms.push(term);
        }
    }

    /// Adds to each link what the change in potential does to it.
    fn correct(&mut self, body: &mut Body) {
        let changes = &self.matrix.values;
        self.velocities.clear();
        self.sums.clear();
        self.sums.resize(body.pools.len(), 0.0);
        for (link, term) in body.links.iter().zip(&mut self.terms) {
            let change = |end: usize| if term.tied[end] { changes[link.pools[end]] } else { 0.0 };
            let difference = change(1) - change(0);
            self.velocities.push(term.velocity - term.mobility * difference);
            term.flux -= term.conductance * difference;
            self.sums[link.pools[0]] -= term.flux;
            self.sums[link.pools[1]] += term.flux;
        }
        for vessel in self.cramped.iter().map(|&index| &body.vessels[index]).filter(|vessel| vessel.sealed) {
            vessel.pools.clone().for_each(|pool| body.pools[pool].potential += changes[pool]);
        }
    }

    /// Returns whether any vessel would overflow its roof, and so has been sealed.
    fn seal_overfull(&self, body: &mut Body, time: f64) -> bool {
        let mut any = false;
        for &index in &self.cramped {
            let vessel = &mut body.vessels[index];
            if vessel.sealed {
                continue;
            }
            let gain = time * self.sums[vessel.pools.clone()].iter().sum::<f64>();
            vessel.sealed = gain > 0.0 && vessel.surface + gain > vessel.roof + OVERFILL;
            any |= vessel.sealed;
        }
        any
    }

    /// Moves depth along the links. An open pool gives no more than it has.
    fn transport(&mut self, body: &mut Body, time: f64) {
        self.sums.fill(0.0);
        for (link, term) in body.links.iter().zip(&self.terms) {
            self.sums[link.pools[usize::from(term.flux < 0.0)]] += time * term.flux.abs();
        }
        for (share, pool) in self.sums.iter_mut().zip(&body.pools) {
            let vessel = &body.vessels[pool.vessel];
            let stock = if vessel.spill { 0.0 } else { most(pool.depth, 0.0) };
            *share = if vessel.sealed || *share <= stock { 1.0 } else { stock / *share };
        }
        for ((link, term), &velocity) in body.links.iter_mut().zip(&self.terms).zip(&self.velocities) {
            link.area = term.area;
            link.velocity = least(most(velocity, -FASTEST_FLOW), FASTEST_FLOW);
            link.flux = term.flux * self.sums[link.pools[usize::from(term.flux < 0.0)]];
            body.pools[link.pools[0]].depth -= time * link.flux;
            body.pools[link.pools[1]].depth += time * link.flux;
        }
        for &index in &self.cramped {
            let vessel = &mut body.vessels[index];
            let depth: f64 = body.pools[vessel.pools.clone()].iter().map(|pool| pool.depth).sum();
            vessel.sealed |= vessel.floor + depth > vessel.roof;
        }
    }
}

/// How a link would flow in `time` if no potential changed, and how it answers a change. `tilt` is how fast
/// the surface across it is getting steeper.
#[inline(always)]
fn term(body: &Body, link: &Link, inflows: &[[Inflow; 2]], tilt: f64, time: f64) -> Term {
    let ([first, second], (sill, lintel)) = (link.pools, body.gap(link));
    let (a, b) = (&body.pools[first], &body.pools[second]);
    let (facing_a, facing_b) = (body.facing(first, sill), body.facing(second, sill));
    let lightness = a.lightness;
    let rise = (facing_b.0 - facing_a.0) * lightness;
    let forwards = if link.velocity.abs() > SLACK { link.velocity > 0.0 } else { rise < 0.0 };
    let tied = [facing_a.1, facing_b.1];

    if let Some(length) = link.neck {
        if if forwards { a.depth < FILM } else { !body.vessels[b.vessel].sealed } {
            return Term::default();
        }
        // What leaves a neck loses its speed, which gives Torricelli's law.
        let inertia = length + 2.0;
        let keep =
            1.0 / (1.0 + time * (DRAG + a.drag + link.velocity.abs() * (0.5 / inertia + BED_FRICTION / 4.0)));
        let pull = time * body.gravity / inertia * keep;
        let (velocity, mobility) = (link.velocity * keep - pull * rise, pull * lightness);
        return Term { area: 1.0, velocity, flux: velocity, mobility, conductance: mobility, tied };
    }

    let (wet_a, wet_b) = (most(least(a.level, lintel) - sill, 0.0), most(least(b.level, lintel) - sill, 0.0));
    let area = if forwards { wet_a } else { wet_b };
    if area < FILM {
        return Term::default();
    }
    let carried = carried(link, inflows[first][0], inflows[second][1], most(wet_a + wet_b, area) / time);
    let friction = (BED_FRICTION + area * link.brake) * link.velocity.abs();
    let keep = area / (area + time * (area * (DRAG + a.drag) + friction));
    let pull = time * body.gravity * keep;
    let velocity = carried * keep - pull * rise;

    // A bore would stand as a vertical wall. Where the surface is steep, it slumps as well. That starts
    // before it is steep, or it would go on and off in turn.
    let surface = most(a.level, b.level) < lintel;
    let slope = most(most(rise.abs(), (a.level - b.level).abs()), (rise + time * tilt).abs());
    let steepness = if surface { least(most(slope - GENTLE_SLOPE, 0.0), 1.0) } else { 0.0 };
    let slump = least(least(wet_a, wet_b), DEEPEST_SLUMP) * steepness * most(1.0 - a.drag * 4.0, 0.0);
    let slump = slump + least(least(wet_a, wet_b), CREEP * least(a.drag, 1.0));
    let slump = if link.brake > 0.0 { slump / (1.0 + link.brake * FRONTIER_SLUMP) } else { slump };

    // On a gentle, slow surface part of the step is explicit, or ripples would die at once.
    let implicit = if surface && steepness == 0.0 { IMPLICIT_SHARE } else { 1.0 };
    let mobility = implicit * pull * lightness;
    Term {
        area,
        velocity,
        flux: area * (implicit * velocity + (1.0 - implicit) * link.velocity) - slump * rise,
        mobility,
        conductance: area * implicit * mobility + slump * lightness,
        tied,
    }
}

/// A link's velocity once it has mixed with what flows towards it. `mass` is twice its depth over the time.
#[inline(always)]
fn carried(link: &Link, left: Inflow, right: Inflow, mass: f64) -> f64 {
    let (from_left, from_right) = (left.flux + most(link.flux, 0.0), right.flux + most(-link.flux, 0.0));
    let (left_flux, right_flux) = (left.flux + f64::EPSILON, right.flux + f64::EPSILON);
    let push = from_left * (left.momentum - link.velocity * left_flux) * right_flux
        + from_right * (right.momentum - link.velocity * right_flux) * left_flux;
    link.velocity + push / (left_flux * right_flux * most(mass, from_left + from_right))
}
