//! Creatures. Each is one cell, which changes places with its element. Its setting is its heading, its timer says how well
//! fed it is, and its memory counts the steps since it left its element.
//!
//! One breeds only when it is fed and has few of its kin in sight, and dies of age only with two or more in sight. So they
//! neither take over nor die out. Young take the place of a cell of their element, and the dead give it back.

use super::{super::site::Site, digging::dig};
use crate::{
    base::{
        chance::{Odds, Purpose, mix},
        geometry::{CellPos, CellRect},
    },
    grid::grain::{FULL, Grain},
    materials::{
        tables::{Id, Tables, WALL},
        verbs::{Creature, Gait},
    },
    sim::tuning::machines::{BREATH, FERTILITY, SIGHT},
};

/// Clockwise from the right.
const HEADINGS: [(i32, i32); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
const FED: u8 = u8::MAX;
/// A digger tries the soil ahead at one step in this many.
const DIG_EVERY: u64 = 3;

struct Life<'a, 'b> {
    pos: CellPos,
    grain: Grain,
    kind: &'a Creature,
    roll: u64,
    site: &'a mut Site<'b>,
}

pub(in super::super) fn run(pos: CellPos, id: Id, kind: &Creature, site: &mut Site) {
    let Some(state) = site.grid.state_of(pos, id) else { return };
    site.stir(pos);
    let is_free = !site.bodies.has_cell(pos);
    let falls = is_free && falls(pos, kind, site);
    if !(falls || is_free && site.is_due(kind.pace, state.shade().into())) {
        return site.notes.creatures.push(pos);
    }
    let mut life = Life { pos, grain: site.grid.get(pos), kind, roll: site.roll(Purpose::Life, pos), site };
    if falls {
        life.go(pos.offset(0, 1), None)
    } else {
        life.live()
    }
    life.site.notes.creatures.push(life.pos);
}

/// To what breathes air, any gas will do.
fn is_element(id: Id, kind: &Creature, tables: &Tables) -> bool {
    !tables.is_solid(id) && kind.element.contains(id)
        || tables.is_open(id) && kind.element.contains(tables.air)
}

fn has_footing(pos: CellPos, headings: impl IntoIterator<Item = usize>, site: &mut Site) -> bool {
    headings.into_iter().any(|heading| {
        let id = site.id(pos.offset(HEADINGS[heading].0, HEADINGS[heading].1));
        id >= site.tables.first_powder
            && !site.tables.sets.creatures.contains(id)
            && (id != WALL || heading == 2)
    })
}

/// A fish sinks until it is under the surface.
fn falls(pos: CellPos, kind: &Creature, site: &mut Site) -> bool {
    let (tables, below) = (site.tables, pos.offset(0, 1));
    match kind.gait {
        Gait::Flies => false,
        Gait::Swims => {
            site.is_open(below) || site.is_open(pos.offset(0, -1)) && is_element(site.id(below), kind, tables)
        }
        _ => site.is_open(below) && !has_footing(pos, 0..8, site),
    }
}

impl Life<'_, '_> {
    fn dice(&mut self, sides: u64) -> u64 {
        self.roll = mix(self.roll);
        self.roll % sides
    }

    fn beside(&self, heading: usize) -> CellPos {
        self.pos.offset(HEADINGS[heading % 8].0, HEADINGS[heading % 8].1)
    }

    fn is_element(&self, id: Id) -> bool {
        is_element(id, self.kind, self.site.tables)
    }

    fn element(&mut self) -> Option<Id> {
        [6, 0, 4, 2]
            .into_iter()
            .find_map(|heading| Some(self.site.id(self.beside(heading))).filter(|&id| self.is_element(id)))
    }

    fn kin(&mut self) -> usize {
        CellRect::new(self.pos, 1, 1)
            .grown(SIGHT)
            .cells()
            .filter(|&near| self.site.id(near) == self.grain.id)
            .count()
            - 1
    }

    fn live(&mut self) {
        let (tables, element, kind) = (self.site.tables, self.element(), self.kind);
        // One that digs can wait to be dug out.
        let is_home = element.is_some()
            || kind.digs.any()
                && !self.pos.sides().into_iter().any(|near| tables.is_liquid(self.site.id(near)));
        let is_packed =
            !is_home && self.pos.sides().into_iter().any(|near| self.site.id(near) == self.grain.id);
        self.grain.memory = if is_home {
            0
        } else {
            self.grain.memory.saturating_add(u8::from(!is_packed || self.dice(4) == 0))
        };
        self.grain.timer = if kind.gait == Gait::Burrows { FED } else { self.grain.timer.saturating_sub(1) };
        let (ageing, roll) = (Odds::ratio(kind.pace as u32, kind.life), mix(self.roll ^ 1));
        if self.grain.memory >= BREATH || ageing.hit(roll) && !self.grain.is_newborn() && self.kin() >= 2 {
            let remains = self.remains(element);
            let is_quiet = remains.heat == 0
                && (0..8)
                    .all(|heading| self.site.grid.peek(self.beside(heading)) == (remains.id, remains.fill));
            return if is_quiet {
                self.site.set_quietly(self.pos, remains)
            } else {
                self.site.set(self.pos, remains)
            };
        }
        let breeds =
            self.grain.timer > 0 && Odds(ageing.0 * FERTILITY).hit(roll >> 16) && self.kin() < kind.crowd;
        let heading = self.steer();
        if self.eats(heading, element) {
            return;
        }
        let side = if self.dice(2) == 0 { 1 } else { 7 };
        let turns = [0, side, 8 - side, 2 * side, 16 - 2 * side, 4];
        match turns
            .into_iter()
            .map(|turn| (heading + turn) % 8)
            .find(|&way| self.may_enter(way, way == heading))
        {
            Some(way) => {
                self.grain = self.grain.headed(way);
                self.grain.timer *= u8::from(!breeds);
                self.go(self.beside(way), breeds.then(|| Grain::new(tables, self.grain.id, roll >> 32)));
            }
            // What is buried or under water makes for the top.
            None if !matches!(kind.gait, Gait::Swims | Gait::Burrows)
                && tables.is_loose(self.site.id(self.beside(6))) =>
            {
                self.go(self.beside(6), None)
            }
            None => {
                self.grain = self.grain.headed(self.dice(8) as usize);
                self.site.set_quietly(self.pos, self.grain);
            }
        }
    }

    fn remains(&self, element: Option<Id>) -> Grain {
        let tables = self.site.tables;
        Grain::new(tables, element.filter(|&id| !tables.is_open(id)).unwrap_or(tables.air), self.roll)
    }

    /// Mostly as before and level, but towards food that it happens to see, and down from too high.
    fn steer(&mut self) -> usize {
        let (heading, reach) = (self.grain.heading(), 2 * SIGHT as u64 + 1);
        let (dx, dy) = (self.dice(reach) as i32 - SIGHT, self.dice(reach) as i32 - SIGHT);
        if self.grain.timer == 0 && self.kind.eats.contains(self.site.id(self.pos.offset(dx, dy))) {
            return HEADINGS.iter().position(|&step| step == (dx.signum(), dy.signum())).unwrap_or(heading);
        }
        let level = if 2 * HEADINGS[heading].0 + self.dice(2) as i32 <= 0 { 4 } else { 0 };
        match (self.dice(24), self.kind.gait) {
            (0, _) => heading + 1,
            (1, _) => heading + 7,
            (2, Gait::Walks | Gait::Burrows) => self.dice(8) as usize,
            (3..=5, Gait::Walks) => 2,
            (2..=5, Gait::Swims | Gait::Flies) => level,
            (6, Gait::Flies)
                if (1..=self.kind.altitude).all(|down| self.site.is_open(self.pos.offset(0, down))) =>
            {
                1 + level / 2
            }
            _ => heading,
        }
    }

    /// Of a plant that spreads it takes only a tip, which can grow again.
    fn eats(&mut self, heading: usize, element: Option<Id>) -> bool {
        let (tables, sides) = (self.site.tables, [0, 2, 4, 6].map(|turn| self.beside((heading & 6) + turn)));
        let mut is_food = |at: CellPos| {
            let id = self.site.id(at);
            self.kind.eats.contains(id)
                && id != self.grain.id
                && (tables[id].verbs.spreading.is_none() || {
                    let (own, around) =
                        (self.site.grid.get(at).timer, CellRect::new(at, 1, 1).grown(1).cells());
                    let reaches: Vec<_> = around
                        .map(|near| self.site.grid.get(near))
                        .filter(|it| it.id == id)
                        .map(|it| it.timer)
                        .collect();
                    own > 0 && reaches.iter().all(|&it| it >= own) && reaches.iter().any(|&it| it > own)
                })
        };
        let Some(food) = (self.grain.timer == 0 || self.kind.gait == Gait::Burrows)
            .then(|| sides.into_iter().find(|&at| is_food(at)))
            .flatten()
        else {
            return false;
        };
        self.site.set(food, self.remains(element));
        self.site.set_quietly(self.pos, Grain { timer: FED, ..self.grain });
        true
    }

    fn may_enter(&mut self, heading: usize, is_ahead: bool) -> bool {
        let (to, tables, (id, fill)) =
            (self.beside(heading), self.site.tables, self.site.grid.peek(self.beside(heading)));
        if !self.is_element(id) {
            let digs = is_ahead
                && heading.is_multiple_of(2)
                && self.kind.digs.contains(id)
                && self.dice(DIG_EVERY) == 0
                && dig(self.pos, to, self.kind, mix(self.roll), self.site);
            self.grain.timer = if digs { FED } else { self.grain.timer };
            return digs;
        }
        let corners = [heading + 1, heading + 7].map(|side| self.beside(side));
        let is_shut = heading % 2 == 1
            && corners.into_iter().all(|corner| {
                let id = self.site.id(corner);
                !self.is_element(id)
            });
        !is_shut
            && match self.kind.gait {
                Gait::Walks => has_footing(to, [0, 2, 4, 6], self.site),
                Gait::Swims => !tables.is_liquid(id) || fill == FULL && !self.site.is_open(to.offset(0, -1)),
                Gait::Burrows => {
                    !self.site.is_open(to.offset(0, -1))
                        || self.site.is_open(self.beside(6)) && to.y > self.pos.y
                }
                Gait::Flies => true,
            }
    }

    /// It leaves behind what was there, or else its young. That wakes nothing if nothing could move because of it.
    fn go(&mut self, to: CellPos, young: Option<Grain>) {
        let (tables, from, there) = (self.site.tables, self.pos, self.site.grid.get(to));
        let (own, young) =
            (self.grain.stopped(), young.filter(|_| there.id == tables.air || !tables.is_open(there.id)));
        let is_calm = there.heat | own.heat == 0
            && there.state.is_still()
            && (there.id == tables.air || there.fill == FULL && !tables.is_open(there.id));
        let is_quiet = is_calm
            && young.is_none()
            && !self.site.bodies.are_near(CellRect::new(from, 1, 1).grown(3))
            && !tables.sets.reactive.contains(own.id)
            && HEADINGS.into_iter().all(|(dx, dy)| {
                let id = self.site.id(from.offset(dx, dy));
                id == there.id
                    || tables.is_solid(id)
                    || there.id == tables.air && dy > 0 && !tables.is_open(id)
            });
        for (pos, grain) in [(from, young.unwrap_or(there)), (to, own)] {
            if is_quiet { self.site.set_quietly(pos, grain) } else { self.site.set(pos, grain) }
        }
        self.pos = to;
    }
}
