//! Gates. All the cells of one act together. Each wire that touches its back or a side is an input, and while it is on it
//! sends sparks from its front.

use super::{super::site::Site, sparks::Sparks};
use crate::{
    base::geometry::CellPos,
    grid::{grain::Grain, state::TOP_MOTION},
    materials::{
        Facing,
        verbs::{CLOCK_STEP, Conduction, DELAY_STEP, Gate},
    },
    sim::tuning::machines::SHORT_LEASE,
};

#[derive(Clone, Copy)]
struct Input {
    at: CellPos,
    is_on: bool,
    is_behind: bool,
}

/// Contacts that touch each other are one input.
fn joined(mut contacts: Vec<Input>) -> Vec<Input> {
    let mut inputs = Vec::new();
    while let Some(mut input) = contacts.pop() {
        let mut next = vec![input.at];
        while let Some(at) = next.pop() {
            for other in contacts.extract_if(.., |it| it.at.distance_squared(at) <= 2) {
                (input.is_on, input.is_behind) =
                    (input.is_on || other.is_on, input.is_behind || other.is_behind);
                next.push(other.at);
            }
        }
        inputs.push(input);
    }
    inputs
}

fn inputs(cells: &[(CellPos, Grain)], facing: Facing, site: &mut Site) -> Vec<Input> {
    let mut contacts = Vec::new();
    for (&(pos, grain), way) in
        cells.iter().flat_map(|cell| [1, 2, 3].map(|turns| (cell, facing.turned(turns))))
    {
        let (at, traits) = (way.from(pos, 1), &site.tables[site.id(way.from(pos, 1))]);
        let is_wire = match traits.conduction {
            Some(Conduction::Gate(_)) => {
                let other = site.grid.get(at);
                other.setting.facing() == way.turned(2)
                    && (other.id, other.setting) != (grain.id, grain.setting)
            }
            other => other.is_some() || traits.pulse > 0,
        };
        contacts.extend(is_wire.then_some(Input {
            at,
            is_on: grain.timer > 0,
            is_behind: way == facing.turned(2),
        }));
    }
    joined(contacts)
}

/// Whether it is on, and what it remembers.
fn decide(gate: Gate, inputs: &[Input], (was_on, memory): (bool, u8), number: u8, tick: u64) -> (bool, u8) {
    let count = inputs.iter().filter(|input| input.is_on).count();
    let [behind, beside] =
        [true, false].map(|is_behind| inputs.iter().any(|it| it.is_on && it.is_behind == is_behind));
    match gate {
        Gate::Diode => (behind, 0),
        Gate::And => (count > 0 && count == inputs.len(), 0),
        Gate::Or => (count > 0, 0),
        Gate::Xor => (count % 2 == 1, 0),
        Gate::Not => (count == 0, 0),
        Gate::Latch => (!beside && (behind || was_on), 0),
        Gate::Toggle => (was_on != (count > 0 && memory == 0), (count > 0).into()),
        Gate::Clock => (count == 0 && (tick / (CLOCK_STEP * u64::from(number.max(1)))).is_multiple_of(2), 0),
        // Once begun, a change goes through, so a single spark is not lost.
        Gate::Delay if memory == 0 && was_on == (count > 0) => (was_on, 0),
        Gate::Delay if memory >= (DELAY_STEP * number).saturating_sub(1) => (!was_on, 0),
        Gate::Delay => (was_on, memory + 1),
    }
}

pub(in super::super) fn run(pos: CellPos, gate: Gate, site: &mut Site, sparks: &mut Sparks) {
    let (cells, tables) = (site.part(pos), site.tables);
    let Some(&(_, Grain { id, setting, .. })) = cells.first() else { return };
    let before = cells.iter().map(|it| (it.1.charge(tables) > 0, it.1.memory)).max().unwrap_or_default();
    let (facing, inputs) = (setting.facing(), inputs(&cells, setting.facing(), site));
    let (is_on, memory) = decide(gate, &inputs, before, setting.number(), site.tick.number);
    for (pos, grain) in cells {
        let new = Grain { memory, ..grain.with_charge(tables, if is_on { TOP_MOTION } else { 0 }) };
        sparks.updates.extend((new != grain).then_some((pos, new)));
        let front = facing.from(pos, 1);
        let ahead = site.id(front);
        let feeds = is_on
            && tables[ahead].conduction.is_some()
            && (ahead != id || site.grid.get(front).setting != setting);
        if feeds {
            sparks.offer(front, Some(facing), id, SHORT_LEASE, site);
        }
        if feeds || gate == Gate::Clock {
            site.stir(pos);
        }
    }
}
