//! Circuits, works, rays and living things: a stage of its own, since they reach further than a cell rule may.
//!
//! It finds the cells that may act, and gives each its turn in order of position. Most of what they do wakes no chunk, so
//! it has its own note of which are *stirred*. A chunk is looked at if it or one beside it is stirred or awake. So a cell
//! with nothing to do must know that from the nine chunks around it, and then looking at more chunks never changes a result.

mod becoming;
mod circuits;
mod doors;
mod life;
mod rays;
mod site;
mod works;

use std::collections::BTreeMap;

use circuits::{gates, sensors, sparks::Sparks};
pub(crate) use doors::Doors;
pub(crate) use site::{Notes, Site, Streak};

use crate::{
    base::{
        bits::bits,
        geometry::{CellPos, ChunkPos},
        lanes::Lanes,
        simd::{Simd, dispatch},
    },
    grid::{
        Grid, SlotId,
        cells::Cells,
        planes::{ID, MEMORY, Optional, STATE, TIMER},
        state,
    },
    materials::{
        tables::{Id, Tables},
        verbs::Conduction,
    },
};

/// All of it follows from the cells.
#[derive(Default)]
pub(crate) struct Machines {
    /// At least the chunks that have a cell that may act.
    hosts: BTreeMap<ChunkPos, SlotId>,
    pub notes: Notes,
    actors: Vec<(CellPos, Id)>,
    sparks: Sparks,
}

/// What would take a look at every chunk to find again.
pub(crate) struct State {
    hosts: Vec<ChunkPos>,
    stirred: Vec<ChunkPos>,
    streaks: Vec<Streak>,
    creatures: Vec<CellPos>,
}

#[inline(always)]
fn find<S: Simd>(simd: S, cells: &Cells, origin: CellPos, tables: &Tables, found: &mut Vec<(CellPos, Id)>) {
    let sets = &tables.sets;
    let has_works = cells.optional.has(Optional::Works) && (cells.present & sets.timed).any();
    let (watchful, conductors) = (cells.present & sets.watchful, cells.present & sets.conductors);
    if !has_works && !(watchful | conductors).any() {
        return;
    }
    for (y, row) in cells.planes.0.iter().enumerate() {
        let ids = Lanes::load(simd, &row[ID]);
        let mut lanes = ids.among(watchful);
        if conductors.any() {
            lanes = lanes
                | ids.among(conductors)
                    & ids.at_least(tables.first_solid)
                    & state::State(Lanes::load(simd, &row[STATE])).is_sparking();
        }
        if has_works {
            let (timer, memory) = (
                Lanes::load(simd, cells.optional.line(TIMER, y)),
                Lanes::load(simd, cells.optional.line(MEMORY, y)),
            );
            lanes = lanes | ids.among(cells.present & sets.timed) & !timer.either(memory).is(0);
        }
        for x in bits(lanes.bits()) {
            found.push((origin.offset(x as i32, y as i32), row[ID][x]));
        }
    }
}

impl Machines {
    pub fn is_asleep(&self) -> bool {
        self.notes.stirred.is_empty()
    }

    pub fn state(&self, grid: &Grid) -> State {
        let Notes { stirred, streaks, creatures, .. } = &self.notes;
        State {
            hosts: self.hosts.keys().copied().collect(),
            stirred: stirred.iter().map(|&slot| grid[slot].pos).collect(),
            streaks: streaks.clone(),
            creatures: creatures.clone(),
        }
    }

    pub fn restore(&mut self, state: &State, grid: &Grid) {
        self.hosts = state.hosts.iter().filter_map(|&pos| Some((pos, grid.find(pos)?))).collect();
        self.notes.stirred = state.stirred.iter().filter_map(|&pos| grid.find(pos)).collect();
        self.notes.streaks.clone_from(&state.streaks);
        self.notes.creatures.clone_from(&state.creatures);
    }

    /// After chunks have joined or left.
    pub fn look_everywhere(&mut self, site: &mut Site) {
        self.hosts.clear();
        site.notes.stirred.clear();
        for (pos, slot) in site.grid.entries().collect::<Vec<_>>() {
            self.actors.clear();
            if self.look(slot, site) {
                self.hosts.insert(pos, slot);
                site.notes.stirred.push(slot);
            }
        }
    }

    /// Adds a chunk's actors, and returns whether it has any.
    fn look(&mut self, slot: SlotId, site: &mut Site) -> bool {
        let (known, origin, cells) =
            (self.actors.len(), site.grid[slot].pos.origin(), &site.grid[slot].chunk.get_mut().cells);
        dispatch!(site.tick.level, simd => find(simd, cells, origin, site.tables, &mut self.actors));
        self.actors.len() > known
    }

    fn gather(&mut self, site: &mut Site) {
        let (mut stirred, sets) = (std::mem::take(&mut site.notes.stirred), &site.tables.sets);
        stirred.sort_unstable();
        stirred.dedup();
        let acting = sets.watchful | sets.timed;
        if site.grid.may_hold(acting) {
            let busy = site.grid.awake.iter().chain(&site.grid.woken).map(|entry| entry.1);
            for slot in busy.chain(stirred.iter().copied()) {
                if (site.grid[slot].chunk.read().cells.present & acting).any() {
                    self.hosts.insert(site.grid[slot].pos, slot);
                }
            }
        }
        let mut hosts = std::mem::take(&mut self.hosts);
        hosts.retain(|_, &mut slot| {
            let is_busy = |slot: SlotId| {
                let it = &site.grid[slot];
                it.rows | it.dirty().rows != 0
                    || stirred.binary_search(&slot).is_ok()
                    || !site.air.is_absent() && site.air.tile(it.pos).is_some()
            };
            !site.grid[slot].around.into_iter().flatten().any(is_busy) || self.look(slot, site)
        });
        self.hosts = hosts;
    }

    pub fn step(&mut self, site: &mut Site) {
        site.notes.streaks.retain(|streak| streak.until > site.tick.number);
        site.notes.creatures.clear();
        self.actors.clear();
        if !(site.notes.stirred.is_empty()
            && site.grid.awake.is_empty()
            && site.grid.woken.is_empty()
            && site.air.is_absent())
        {
            self.gather(site);
        }
        if !self.actors.is_empty() {
            self.run_circuits(site);
            self.run_the_rest(site);
        }
        works::door::close(site);
    }

    /// All read the cells as they were, so a circuit works alike in every direction.
    fn run_circuits(&mut self, site: &mut Site) {
        site.notes.done.clear();
        for &(pos, id) in &self.actors {
            match site.tables[id].conduction {
                Some(Conduction::Gate(gate)) => gates::run(pos, gate, site, &mut self.sparks),
                Some(Conduction::Sensor(sense)) => sensors::run(pos, sense, site, &mut self.sparks),
                _ => {}
            }
            self.sparks.read(pos, id, site);
        }
        self.sparks.write(site);
    }

    fn run_the_rest(&mut self, site: &mut Site) {
        site.notes.done.clear();
        let mut works = works::Works::default();
        for &(pos, id) in &self.actors {
            let (traits, verbs) = (&site.tables[id], &site.tables[id].verbs);
            if traits.conduction.is_some_and(|it| it != Conduction::Machine)
                && verbs.passage.is_none()
                && verbs.ray.is_none()
            {
                continue;
            }
            if let Some(kind) = &verbs.creature {
                life::creature::run(pos, id, kind, site);
                continue;
            }
            let grain = site.grid.glance(pos);
            if grain.id != id {
                continue;
            }
            works.run(pos, grain, site);
            rays::run(pos, grain, site, &mut self.sparks);
            life::grow(pos, grain, site);
            becoming::run(pos, site);
        }
        works.finish(site);
        self.sparks.write(site);
    }
}
