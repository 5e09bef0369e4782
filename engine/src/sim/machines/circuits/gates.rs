//! Gates. All the cells of one act together. Each wire that touches it mostly from behind or from a side is an input.
//! While it is on, it sends sparks into those that touch it mostly from the front. So it may have any shape.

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

/// A conductor at a side of one of its cells.
#[derive(Clone, Copy)]
struct Contact {
    at: CellPos,
    way: Facing,
    is_on: bool,
    is_gate: bool,
}

#[derive(Clone, Copy)]
struct Input {
    is_on: bool,
    is_behind: bool,
}

fn contacts(cells: &[(CellPos, Grain)], site: &mut Site) -> Vec<Contact> {
    let mut contacts = Vec::new();
    for (&(pos, grain), way) in cells.iter().flat_map(|cell| Facing::ALL.map(|way| (cell, way))) {
        let (at, traits) = (way.from(pos, 1), &site.tables[site.id(way.from(pos, 1))]);
        let is_gate = matches!(traits.conduction, Some(Conduction::Gate(_)));
        let is_wire = if is_gate {
            let other = site.grid.glance(at);
            (other.id, other.setting) != (grain.id, grain.setting)
                && (way == grain.setting.facing() || other.setting.facing() == way.turned(2))
        } else {
            traits.conduction.is_some() || traits.pulse > 0
        };
        contacts.extend(is_wire.then_some(Contact { at, way, is_on: grain.timer > 0, is_gate }));
    }
    contacts
}

/// The inputs, and the contacts of the outputs. Contacts that touch each other are one wire.
fn wires(mut contacts: Vec<Contact>, facing: Facing) -> (Vec<Input>, Vec<Contact>) {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    while let Some(first) = contacts.pop() {
        let (mut wire, mut next) = (vec![first], 0);
        while let Some(&own) = wire.get(next) {
            next += 1;
            let joins = |it: &mut Contact| {
                it.at.distance_squared(own.at) <= 2
                    && it.is_gate == own.is_gate
                    && (!own.is_gate || it.way == own.way)
            };
            wire.extend(contacts.extract_if(.., joins));
        }
        let [front, right, back, left] =
            [0, 1, 2, 3].map(|turns| wire.iter().filter(|it| it.way == facing.turned(turns)).count());
        if front > back + right.abs_diff(left) {
            outputs.extend(wire.into_iter().filter(|it| it.way == facing));
        } else {
            inputs.push(Input {
                is_on: wire.iter().any(|it| it.is_on),
                is_behind: back >= front + right.abs_diff(left),
            });
        }
    }
    (inputs, outputs)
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
    let (inputs, outputs) = wires(contacts(&cells, site), setting.facing());
    let (is_on, memory) = decide(gate, &inputs, before, setting.number(), site.tick.number);
    for (pos, grain) in cells {
        let new = Grain { memory, ..grain.with_charge(tables, if is_on { TOP_MOTION } else { 0 }) };
        sparks.updates.extend((new != grain).then_some((pos, new)));
    }
    for output in outputs.iter().filter(|_| is_on) {
        sparks.offer(output.at, Some(output.way), id, SHORT_LEASE, site);
    }
    if is_on && !outputs.is_empty() || gate == Gate::Clock {
        site.stir(pos);
    }
}
