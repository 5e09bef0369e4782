//! Tells when a body is at rest, and brings a nearly flat one there, since friction alone never ends a wave.
//!
//! The verdict uses no dice and nothing but the body, so one that has stopped stays so however often it is woken.

use super::{
    air::has_air,
    body::{Body, Link, Pool, least, most},
};
use crate::{
    base::sets::Sets,
    materials::tables::Id,
    sim::tuning::{CALM_DRAG, CALM_SPEED, FILM, FLAT, LEVELLING, NEARLY_FLAT},
};

#[derive(PartialEq, Eq)]
pub(super) enum Verdict {
    Flowing,
    /// Its heads agree as well as whole cells allow, but a surface between or on top of its layers is uneven.
    Settling,
    AtRest,
}

/// Heights that should be one.
#[derive(Clone, Copy)]
struct Level {
    sum: f64,
    count: f64,
    /// With each given the benefit of its doubt.
    highest: f64,
    lowest: f64,
    /// The greatest doubt of any of them, since cell rules spread it.
    doubt: f64,
}

/// Sets of pools, and the level of each.
#[derive(Default)]
struct Levels {
    sets: Sets,
    levels: Vec<Level>,
}

impl Levels {
    fn reset(&mut self, pools: usize) {
        self.sets.reset(pools);
        self.levels.clear();
        self.levels
            .resize(pools, Level { sum: 0.0, count: 0.0, highest: f64::MIN, lowest: f64::MAX, doubt: FLAT });
    }

    fn of(&mut self, pool: usize) -> &mut Level {
        &mut self.levels[self.sets.root(pool)]
    }

    /// Returns whether the pool's set is uneven.
    fn add(&mut self, pool: usize, height: f64) -> bool {
        let level = self.of(pool);
        level.sum += height;
        level.count += 1.0;
        level.highest = most(level.highest, height - level.doubt);
        level.lowest = least(level.lowest, height + level.doubt);
        level.highest > level.lowest
    }
}

#[derive(Default)]
pub(super) struct Calm {
    /// Pools of one liquid that touch, with their heads.
    lakes: Levels,
    /// Pools side by side under the same liquid or air, with the heights of their cells.
    sheets: Levels,
    /// The greatest doubt of any pool.
    doubt: f64,
    /// The pools that run over a spout.
    spilling: Vec<usize>,
    /// Sealed pools, each with the head at which it would run on.
    barriers: Vec<(usize, f64)>,
}

/// How far a pool's head may be off in a body at rest: each layer under another may lack most of a cell.
#[inline]
fn doubt(body: &Body, pool: usize) -> f64 {
    let pools = &body.pools[body.vessels[body.pools[pool].vessel].pools.clone()];
    let under = pools.iter().filter(|pool| pool.first_depth > 0.0).count().saturating_sub(1) as f64;
    // A current that has started runs on further, or the cell rules would have to creep the rest of the way.
    FLAT + if body.had_currents { under / 2.0 } else { under }
}

/// Whether the pool has a surface of its own.
#[inline]
fn counts(body: &Body, pool: usize) -> bool {
    let vessel = &body.vessels[body.pools[pool].vessel];
    !vessel.sealed && !vessel.spill && body.pools[pool].depth > FILM
}

fn cover(body: &Body, pool: usize) -> Option<Id> {
    let above = &body.pools[pool + 1..body.vessels[body.pools[pool].vessel].pools.end];
    above.iter().find(|pool| pool.first_depth > 0.0).map(|pool| pool.id)
}

/// How deep each end of a link stands in its gap.
#[inline]
fn wetness(body: &Body, link: &Link) -> [f64; 2] {
    let (sill, lintel) = body.gap(link);
    link.pools.map(|pool| least(body.pools[pool].level, lintel) - sill)
}

#[inline]
fn touches(body: &Body, link: &Link) -> bool {
    let [a, b] = wetness(body, link);
    match link.neck {
        Some(_) => body.vessels[body.pools[link.pools[1]].vessel].sealed,
        None => least(a, b) > 0.0 && most(a, b) > FILM,
    }
}

impl Calm {
    /// For a body that has just been built.
    pub fn judge(&mut self, body: &Body) -> Verdict {
        self.lakes.reset(body.pools.len());
        self.spilling.clear();
        self.barriers.clear();
        let layered = body.vessels.iter().filter(|vessel| vessel.pools.len() > 1);
        self.doubt =
            layered.clone().fold(FLAT, |greatest, vessel| most(greatest, doubt(body, vessel.pools.start)));
        let mut flows = body.links.iter().fold(false, |flows, link| self.stirs(body, link) | flows);
        // Not that of the whole body: a lake is not woken by a change in another that only dry ground joins it to.
        for pool in layered.flat_map(|vessel| vessel.pools.clone()) {
            let lake = self.lakes.of(pool);
            lake.doubt = most(lake.doubt, doubt(body, pool));
        }
        for (index, pool) in body.pools.iter().enumerate().filter(|(index, _)| counts(body, *index)) {
            flows |= self.lakes.add(index, pool.potential * pool.lightness);
        }

        if flows || self.barriers.iter().any(|&(pool, head)| self.lakes.of(pool).highest > head) {
            return Verdict::Flowing;
        }
        self.sheets.reset(body.pools.len());
        for link in body.links.iter().filter(|link| link.neck.is_none() && touches(body, link)) {
            let [a, b] = link.pools;
            if counts(body, a) && counts(body, b) && cover(body, a) == cover(body, b) {
                self.sheets.sets.unite(a, b);
            }
        }
        let add = |uneven, (index, pool): (usize, &Pool)| self.sheets.add(index, pool.top) | uneven;
        if body.pools.iter().enumerate().fold(false, add) { Verdict::Settling } else { Verdict::AtRest }
    }

    /// Joins the pools of a link if they touch. Returns whether the link alone is reason to flow.
    #[inline]
    fn stirs(&mut self, body: &Body, link: &Link) -> bool {
        let wet = wetness(body, link);
        let sealed = link.pools.map(|pool| body.vessels[body.pools[pool].vessel].sealed);
        let from = usize::from(wet[1] > wet[0]);
        let is_deep = link.neck.is_some() || wet[from] > FILM;
        // Where heads are in doubt, cell rules keep up some current however long one waits.
        let is_fast = is_deep && link.velocity.abs() * FLAT > CALM_SPEED * self.doubt;
        if touches(body, link) {
            self.lakes.sets.unite(link.pools[0], link.pools[1]);
            let [open, full] = [sealed[0], !sealed[0]].map(|end| &body.pools[link.pools[usize::from(end)]]);
            let pulls = || open.potential < open.density * (full.level - FLAT);
            return is_fast
                || sealed[0] != sealed[1] && has_air(body, link, usize::from(sealed[0])) && pulls();
        }
        if !is_deep {
            return false;
        }
        let ([source, target], sill) = ([link.pools[from], link.pools[1 - from]], body.gap(link).0);
        let head = body.facing(target, sill).0 / body.pools[source].density
            + most(FILM, most(doubt(body, source), doubt(body, target)));
        let runs = if sealed[from] {
            self.barriers.push((source, head));
            has_air(body, link, 1 - from)
        } else {
            body.facing(source, sill).0 > head * body.pools[source].density
        };
        if runs && body.vessels[body.pools[target].vessel].spill {
            self.spilling.push(source);
        }
        runs || is_fast
    }

    /// Before a tick's flow, draws each nearly flat lake a little way to its mean, and slows it.
    pub fn soothe(&mut self, body: &mut Body) {
        self.spilling.iter().for_each(|&pool| self.lakes.of(pool).highest = f64::INFINITY);
        let mut mean = |pool: usize| {
            let lake = self.lakes.of(pool);
            (lake.highest - lake.lowest < NEARLY_FLAT).then_some((lake.sum, lake.count))
        };
        for index in 0..body.pools.len() {
            if let Some((sum, count)) = mean(index).filter(|it| it.1 > 1.0 && counts(body, index)) {
                let pool = &mut body.pools[index];
                pool.draw(sum / count - pool.potential * pool.lightness);
            }
        }
        for link in body.links.iter_mut().filter(|link| link.pools.iter().all(|&pool| mean(pool).is_some())) {
            link.velocity *= 1.0 - CALM_DRAG;
        }
    }

    /// In place of flow, draws each sheet a little way to its mean.
    pub fn settle(&mut self, body: &mut Body) {
        for (index, pool) in body.pools.iter_mut().enumerate() {
            let sheet = self.sheets.of(index);
            if sheet.highest > sheet.lowest {
                pool.draw(sheet.sum / sheet.count - pool.top);
            }
        }
        for link in &mut body.links {
            link.velocity = 0.0;
            link.area =
                f64::from(self.sheets.sets.root(link.pools[0]) == self.sheets.sets.root(link.pools[1]));
        }
    }
}

impl Pool {
    fn draw(&mut self, towards: f64) {
        let rate = LEVELLING / (1.0 + self.drag);
        self.depth += least(most(towards, -rate), rate);
    }
}
