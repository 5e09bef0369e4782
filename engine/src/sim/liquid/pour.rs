//! Makes the cells follow the depths that a body would like, in whole units of fill.
//!
//! For each liquid, the lesser of the gains and the losses is dealt out, and the gains are only what the losses
//! really gave. So nothing is made or lost, whatever the flow has worked out.

use super::{
    body::{Body, Link, ceil, least, most, whole},
    column::Column,
    stack::Stack,
    survey::cell,
    throw::Thrower,
};
use crate::{
    base::{chance::Purpose, sets::Sets},
    grid::{
        Grid,
        grain::{FULL, Grain},
    },
    sim::{
        particle::Particle,
        tick::Tick,
        tuning::{FOUNTAIN_DEPTH, SLOWEST_FOUNTAIN},
    },
};

/// A sealed pool fills the last of its room once its head is this many cells over its roof.
const PRESSED: f64 = 1.0;

/// Deals `total` among claims that sum to `claimed`: whole amounts, none above its claim, with none left.
struct Dealer {
    total: u64,
    claimed: u64,
    carry: u64,
}

impl Dealer {
    fn new(total: u64, claimed: u64, roll: u64) -> Self {
        Self { total, claimed, carry: roll % claimed.max(1) }
    }

    fn deal(&mut self, claim: u64) -> u64 {
        if self.total == self.claimed {
            return claim;
        }
        let due = self.carry + claim * self.total;
        self.carry = due % self.claimed;
        due / self.claimed
    }
}

/// A change that one pool would like.
#[derive(Clone, Copy)]
struct Wish {
    /// The first of the pools that can trade with it.
    market: usize,
    pool: usize,
    units: i64,
}

#[derive(Default)]
pub(super) struct Pour {
    markets: Sets,
    wishes: Vec<Wish>,
    /// For each market, the part of a unit that its pools so far have not asked for.
    owed: Vec<f64>,
    /// For each pool, a link that it is on.
    links: Vec<usize>,
    cells: Vec<Grain>,
    /// The links to spills that wanted liquid, and found none to take.
    starved: Vec<usize>,
}

pub(super) struct Site<'a> {
    pub tick: Tick<'a>,
    pub grid: &'a mut Grid,
    pub particles: &'a mut Vec<Particle>,
    pub stacks: &'a mut [Stack],
}

impl Pour {
    pub fn run(&mut self, body: &mut Body, site: &mut Site) {
        self.markets.reset(body.pools.len());
        self.links.resize(body.pools.len(), 0);
        for (index, link) in body.links.iter().enumerate() {
            let is_spill = |pool: &usize| body.vessels[body.pools[*pool].vessel].spill;
            if link.area > 0.0 || link.pools.iter().any(|&pool| body.pools[pool].first_depth == 0.0) {
                self.markets.unite(link.pools[0], link.pools[1]);
            }
            link.pools.iter().for_each(|&pool| self.links[pool] = index);
            if link.area > 0.0 && (link.neck.is_some() || link.pools.iter().any(is_spill)) {
                hold(body, link, site.grid);
            }
        }
        let mut wishes = std::mem::take(&mut self.wishes);
        wishes.clear();
        // Rounding the running sum keeps a flow of less than a unit for each pool from being lost.
        let roll = site.tick.dice(Purpose::Pour).roll(cell(body.vessels[0].x, body.datum));
        self.owed.clear();
        self.owed.resize(body.pools.len(), f64::from(roll as u16) / 65_536.0);
        for pool in 0..body.pools.len() {
            let (market, change) = (self.markets.root(pool), change_wanted(body, pool));
            let due = self.owed[market] + change * f64::from(FULL);
            let units = if change == 0.0 { 0.0 } else { whole(due) };
            self.owed[market] = due - units;
            if units != 0.0 {
                wishes.push(Wish { market, pool, units: units as i64 });
            }
        }
        // The lightest go first, since a change moves only what lies above it.
        wishes.sort_by_key(|wish| (body.pools[wish.pool].id, wish.market));
        wishes.chunk_by_mut(|a, b| a.market == b.market).for_each(|market| self.trade(market, body, site));
        self.wishes = wishes;
        // Or they would count as streams for ever.
        self.starved.drain(..).for_each(|link| body.links[link].velocity = 0.0);
        body.links
            .iter()
            .filter(|link| link.velocity < -SLOWEST_FOUNTAIN)
            .for_each(|link| self.spurt(link, body, site));
    }

    /// Throws on upwards what rushes out of the top of a neck, less the deeper that lies.
    fn spurt(&mut self, link: &Link, body: &Body, site: &mut Site) {
        let (Some(length), pool) = (link.neck, &body.pools[link.pools[0]]) else { return };
        let vessel = &body.vessels[pool.vessel];
        let share = 1.0 - most(pool.depth - length / 2.0, 0.0) / FOUNTAIN_DEPTH;
        if share <= 0.0 || vessel.pools.len() > 1 || vessel.roof - vessel.surface < FOUNTAIN_DEPTH {
            return;
        }
        let (mut column, mut sample) = (self.column(body, link.pools[0], site), None);
        column.find_top();
        let (top, units) =
            (column.top(), column.take((-link.velocity * share * f64::from(FULL)) as u64, &mut sample));
        if let Some(liquid) = sample {
            Thrower { tick: site.tick, body, link, liquid, particles: site.particles }.fountain(top, units);
        }
    }

    fn trade(&mut self, wishes: &mut [Wish], body: &Body, site: &mut Site) {
        let (mut gains, mut losses) = (0, 0);
        for wish in wishes.iter_mut() {
            let vessel = &body.vessels[body.pools[wish.pool].vessel];
            if wish.units > 0
                && !vessel.spill
                && site.stacks[vessel.stack].air * i32::from(FULL) < wish.units as i32
            {
                wish.units = wish.units.min(self.column(body, wish.pool, site).room() as i64);
            }
            *if wish.units > 0 { &mut gains } else { &mut losses } += wish.units.unsigned_abs();
        }
        let first = &body.vessels[body.pools[wishes[0].pool].vessel];
        let roll = site.tick.dice(Purpose::Pour).roll(cell(first.x, body.datum));
        let mut dealer = Dealer::new(losses.min(gains), losses, roll);
        let (mut taken, mut sample) = (0, None);
        for wish in wishes.iter().filter(|wish| wish.units < 0) {
            taken +=
                self.column(body, wish.pool, site).take(dealer.deal(wish.units.unsigned_abs()), &mut sample);
        }
        let Some(sample) = sample else {
            let spills = wishes.iter().filter(|wish| body.vessels[body.pools[wish.pool].vessel].spill);
            return self.starved.extend(spills.map(|wish| self.links[wish.pool]));
        };
        let mut dealer = Dealer::new(taken, gains, roll);
        for wish in wishes.iter().filter(|wish| wish.units > 0) {
            let mut units = dealer.deal(wish.units.unsigned_abs());
            let spills = body.vessels[body.pools[wish.pool].vessel].spill;
            if units == 0 || !spills && self.column(body, wish.pool, site).top_up(units) {
                continue;
            }
            let link = &body.links[self.links[wish.pool]];
            let source = if spills { link.pools[0] + link.pools[1] - wish.pool } else { wish.pool };
            let liquid = self.column(body, source, site).sample().unwrap_or(sample);
            let mut thrower = Thrower { tick: site.tick, body, link, liquid, particles: site.particles };
            if spills {
                thrower.jet(wish.pool, units);
                continue;
            }
            let vessel = &body.vessels[body.pools[wish.pool].vessel];
            units -= thrower.spray(wish.pool, &site.stacks[vessel.stack], units);
            let mut column = self.column(body, wish.pool, site);
            let (mut left, top) = (column.give(units, liquid), column.top());
            while left > 0 {
                let fill = left.min(FULL.into());
                site.particles.push(Particle::new(top, [0, 0], Grain { fill: fill as u8, ..liquid }));
                left -= fill;
            }
        }
    }

    #[inline(always)]
    fn column<'a>(&'a mut self, body: &Body, pool: usize, site: &'a mut Site) -> Column<'a> {
        let vessel = &body.vessels[body.pools[pool].vessel];
        let stack = &mut site.stacks[vessel.stack];
        let layer = stack.layers[pool - vessel.pools.start];
        Column { tick: site.tick, grid: site.grid, stack, layer, cells: &mut self.cells }
    }
}

fn change_wanted(body: &Body, index: usize) -> f64 {
    let pool = &body.pools[index];
    let vessel = &body.vessels[pool.vessel];
    if !vessel.rigid {
        return pool.depth - pool.first_depth;
    }
    let pressed = vessel.pools.len() == 1 && pool.potential > pool.density * (pool.level + PRESSED);
    if pressed { f64::from(ceil(pool.first_depth)) - pool.first_depth } else { 0.0 }
}

/// Keeps the cell rules off the cells at a spout or over a neck, which would let them drop.
fn hold(body: &Body, link: &Link, grid: &mut Grid) {
    let (sill, lintel) = body.gap(link);
    let pool = &body.pools[link.pools[usize::from(body.vessels[body.pools[link.pools[0]].vessel].spill)]];
    let x = body.vessels[pool.vessel].x;
    let bottom = ceil(sill);
    let top = ceil(least(pool.level, lintel)).max(bottom + 1);
    (bottom..top).for_each(|height| grid.hold(cell(x, body.datum + height)));
}
