//! Sparks. One moves a cell a tick along conductors, corners included, and leaves a tail of cells that take no other for
//! five ticks, so it never turns back. It carries a *lease*: the time within which its source will send the next. A
//! machine or a gate has power for that long.
//!
//! A tail spreads to any idle cell beside it. That only happens where a front has been broken, whose loose end would
//! otherwise curl round and spark for ever. A spark that is still broken at one of the checks is put out.

use super::super::site::Site;
use crate::{
    base::geometry::{AROUND, CellPos},
    grid::{grain::Grain, state::TOP_MOTION},
    materials::{
        Facing,
        tables::{Id, IdSet, warmer},
        verbs::{Conduction, Work},
    },
    sim::tuning::{
        TRIPS_AT,
        machines::{LEASE_SLACK, SHORT_LEASE, THICKEST},
    },
};

/// The last charge of a tail.
const FAINTEST: u8 = 2;
/// Broken sparks are put out once in this many ticks. It is prime, so that no beat keeps clear of it.
const CHECK_EVERY: u64 = 61;

/// What is to be written once all has been read.
#[derive(Default)]
pub(in super::super) struct Sparks {
    fading: Vec<CellPos>,
    /// Each with its charge, or its lease.
    tails: Vec<(CellPos, u8)>,
    offers: Vec<(CellPos, u8)>,
    /// The channels that have been sent on, each with its material and lease.
    broadcasts: Vec<(Id, u8, u8)>,
    /// Cells as a gate or a sensor leaves them.
    pub updates: Vec<(CellPos, Grain)>,
}

/// Whether a cell is a wire for the sparks of this material.
#[inline(always)]
fn carries(pos: CellPos, grain: Grain, from: Id, site: &mut Site) -> bool {
    match site.tables[grain.id].conduction {
        Some(Conduction::Always | Conduction::Machine) => true,
        Some(Conduction::Hot) => grain.temperature(site.tables) >= TRIPS_AT,
        Some(Conduction::Pressed) => site.tables.is_loose(site.id(pos.offset(0, -1))),
        Some(Conduction::Sensor(_)) => grain.id == from,
        _ => false,
    }
}

impl Sparks {
    /// From a cell of `from` that is beside `pos`. `way` is the spark's, unless it comes at a corner.
    pub fn offer(&mut self, pos: CellPos, way: Option<Facing>, from: Id, lease: u8, site: &mut Site) {
        let (Some(conduction), tables) = (site.tables[site.id(pos)].conduction, site.tables) else { return };
        let grain = site.grid.glance(pos);
        let is_taken = match (conduction, way) {
            (Conduction::Across, Some(way)) => {
                let far = site
                    .beyond(pos, way, THICKEST)
                    .filter(|&far| tables[site.id(far)].conduction != Some(conduction));
                return far.into_iter().for_each(|far| self.offer(far, Some(way), from, lease, site));
            }
            (Conduction::Gate(_), Some(way)) => way != grain.setting.facing().turned(2),
            _ => grain.charge(tables) == 0 && carries(pos, grain, from, site),
        };
        self.offers.extend(is_taken.then_some((pos, lease)));
    }

    pub fn read(&mut self, pos: CellPos, id: Id, site: &mut Site) {
        let traits = &site.tables[id];
        if traits.pulse > 0 {
            self.pulse(pos, id, site);
        }
        let Some(conduction) = traits.conduction else { return };
        let grain = site.grid.glance(pos);
        let charge = if matches!(conduction, Conduction::Gate(_)) { 0 } else { grain.charge(site.tables) };
        self.fading.extend((charge > 0 || grain.timer > 0).then_some(pos));
        if charge == TOP_MOTION {
            self.pass_on(pos, grain, site);
        } else if charge > FAINTEST {
            for near in AROUND.map(|(dx, dy)| pos.offset(dx, dy)) {
                let other = site.id(near);
                if site.tables[other].conduction.is_some()
                    && (other == id || !matches!(conduction, Conduction::Sensor(_)))
                {
                    let other = site.grid.glance(near);
                    self.tails.extend(
                        (other.charge(site.tables) == 0 && carries(near, other, id, site))
                            .then_some((near, charge - 1)),
                    );
                }
            }
        }
    }

    /// A machine that has no power need not wait for the beat.
    fn pulse(&mut self, pos: CellPos, id: Id, site: &mut Site) {
        let beat = site.tables[id].pulse;
        for way in Facing::ALL {
            let near = way.from(pos, 1);
            let Some(conduction) = site.tables[site.id(near)].conduction else { continue };
            site.stir(pos);
            if site.is_due(beat.into(), 0)
                || matches!(conduction, Conduction::Machine | Conduction::Gate(_))
                    && site.grid.get(near).timer == 0
            {
                self.offer(near, Some(way), id, (beat + LEASE_SLACK).min(255) as u8, site);
            }
        }
    }

    fn pass_on(&mut self, pos: CellPos, grain: Grain, site: &mut Site) {
        let (tables, lease) = (site.tables, grain.timer.max(SHORT_LEASE));
        for step in AROUND {
            let (near, way) =
                (pos.offset(step.0, step.1), Facing::ALL.into_iter().find(|way| way.step() == step));
            self.offer(near, way, grain.id, lease, site);
        }
        if matches!(tables[grain.id].verbs.work, Some(Work::Broadcast)) {
            self.broadcasts.push((grain.id, grain.setting.number(), lease));
        }
    }

    pub fn write(&mut self, site: &mut Site) {
        let tables = site.tables;
        self.broadcast(site);
        self.updates.drain(..).for_each(|(pos, grain)| site.set_quietly(pos, grain));
        self.fading.drain(..).for_each(|pos| fade(pos, site));
        let broken: Vec<_> =
            self.tails.iter().map(|it| it.0).filter(|_| site.is_due(CHECK_EVERY, 0)).collect();
        for (pos, charge) in self.tails.drain(..) {
            let grain = site.grid.get(pos);
            site.set_quietly(pos, grain.with_charge(tables, charge.max(grain.charge(tables))));
        }
        for (pos, lease) in self.offers.drain(..) {
            let grain = site.grid.get(pos);
            let powered = Grain { timer: grain.timer.max(lease), ..grain };
            match (tables[grain.id].conduction, grain.charge(tables)) {
                (Some(Conduction::Gate(_)), _) => site.set_quietly(pos, powered),
                // Its source or its reactions are cell rules.
                (Some(Conduction::Machine), 0) if grain.timer == 0 => {
                    site.set(pos, powered.with_charge(tables, TOP_MOTION))
                }
                (Some(_), 0 | TOP_MOTION) => site.set_quietly(pos, powered.with_charge(tables, TOP_MOTION)),
                _ => {}
            }
        }
        put_out(broken, site);
    }

    fn broadcast(&mut self, site: &mut Site) {
        let mut sent = std::mem::take(&mut self.broadcasts);
        sent.sort_unstable();
        sent.dedup();
        if !sent.is_empty() {
            for (pos, grain) in site.all_of(sent.iter().map(|it| it.0).collect::<IdSet>()) {
                let heard = sent.iter().rfind(|it| (it.0, it.1) == (grain.id, grain.setting.number()));
                heard.into_iter().for_each(|it| self.offer(pos, None, grain.id, it.2, site));
            }
        }
    }
}

/// One tick later. A spark warms its cell and lights fuel as it leaves.
fn fade(pos: CellPos, site: &mut Site) {
    let (tables, grain) = (site.tables, site.grid.get(pos));
    let (traits, charge, counted) =
        (&tables[grain.id], grain.charge(tables), Grain { timer: grain.timer.saturating_sub(1), ..grain });
    let faded = match traits.conduction {
        Some(Conduction::Gate(_)) => return site.set_quietly(pos, counted),
        Some(Conduction::Machine) => counted,
        _ => Grain { timer: 0, ..grain },
    };
    let faded = faded.with_charge(tables, if charge > FAINTEST { charge - 1 } else { 0 });
    site.set_quietly(pos, faded);
    if charge != TOP_MOTION {
        return;
    }
    if traits.spark_heat != 0 {
        site.set(pos, faded.with_heat(tables, warmer(grain.temperature(tables), traits.spark_heat)));
    }
    let fuels = if traits.spark_ignites { tables.sets.flammable } else { tables.sets.explosive };
    for near in AROUND.map(|(dx, dy)| pos.offset(dx, dy)) {
        if let Some(lit) = fuels.contains(site.id(near)).then(|| site.grid.get(near).lit(tables)).flatten() {
            site.set(near, lit);
        }
    }
}

/// Clears the charges that hang together with these cells.
fn put_out(mut cells: Vec<CellPos>, site: &mut Site) {
    while let Some(pos) = cells.pop() {
        let grain = site.grid.get(pos);
        if grain.charge(site.tables) > 0
            && !matches!(site.tables[grain.id].conduction, Some(Conduction::Gate(_)))
        {
            site.set_quietly(pos, grain.with_charge(site.tables, 0));
            cells.extend(AROUND.map(|(dx, dy)| pos.offset(dx, dy)));
        }
    }
}
