//! Reactions between two cells that share a side. Reach: one cell.
//!
//! A cell that turns into something else keeps its amount. Where both inputs change, a smaller one has a
//! smaller chance of changing the larger, so a film of acid does not eat a whole wall. A measured reaction
//! instead takes equal amounts of both, so that it can be undone without making matter. One that carries
//! hands an amount on from cell to cell, as water goes through a sponge.

use crate::{
    base::{
        bits::{bits, upwards},
        chance::{Dice, Odds, Purpose},
        simd::Simd,
    },
    grid::{
        grain::{FULL, Grain},
        neighbourhood::At,
        planes::ID,
    },
    materials::tables::{AMBIENT, IdSet, Partners, Reaction, Tables, warmer},
    sim::{event::Event, rules::job::Job},
};

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::React));
    let (mut known, mut subjects) = (None, IdSet::default());
    for y in upwards(job.rows) {
        let (present, is_warm) = (job.hood.present, job.hood.is_warm());
        if known.replace((present, is_warm)) != Some((present, is_warm)) {
            let may_react =
                |it: &Partners| (it.at_rest & present).any() || is_warm && (it.otherwise & present).any();
            subjects = (present & tables.sets.reactive)
                .iter()
                .filter(|&id| may_react(&tables[id].partners))
                .collect();
        }
        if !subjects.any() {
            return;
        }
        let mut candidates = 0;
        for id in subjects.iter() {
            let (here, partners) =
                (job.hood.row(simd, ID, At::new(0, y)).is(id).bits(), &tables[id].partners);
            if here == 0 {
                continue;
            }
            candidates |= here & job.touching(simd, y, partners.at_rest);
            if is_warm && (partners.otherwise & present).any() {
                let mut hot = job.as_hot_as(simd, At::new(0, y), partners.heat);
                for side in At::new(0, y).sides() {
                    hot = hot | job.as_hot_as(simd, side, partners.heat);
                }
                if here & hot.bits() != 0 {
                    candidates |= here & hot.bits() & job.touching(simd, y, partners.otherwise);
                }
            }
        }
        for x in bits(candidates) {
            let could_react = try_cell(job, dice, At::new(x as i32, y));
            job.hood.wait(y, u64::from(could_react) << x);
        }
    }
}

/// Returns whether a reaction was possible.
fn try_cell(job: &mut Job, dice: Dice, at: At) -> bool {
    let (tables, pos, first) = (job.tables, job.hood.position(at), job.hood.get(at));
    if !tables[first.id].is_running(first.timer) {
        return false;
    }
    let mut possible = false;
    let start = dice.roll(pos) as usize;
    for side in (0..4).map(|turn| (start % 4 + turn) % 4) {
        let other = at.sides()[side];
        let second = job.hood.get(other);
        for (index, reaction) in tables[first.id].reactions.iter().enumerate() {
            let heat = first.temperature(tables).max(second.temperature(tables));
            let fits = reaction.partners.contains(second.id) && reaction.sides >> side & 1 == 1;
            if !fits || !reaction.heats.contains(&heat) {
                continue;
            }
            let roll = dice.fork((index * 4 + side) as u64).roll(pos);
            let Some(products) = products(tables, reaction, [first, second], roll) else { continue };
            possible = true;
            if reaction.odds.hit(roll) {
                job.transform(at, products[0]);
                job.transform(other, products[1]);
                if job.tick.wants_events {
                    let handles = |grains: [Grain; 2]| grains.map(|grain| tables[grain.id].handle);
                    let (inputs, outputs) = (handles([first, second]), handles(products));
                    job.records.events.push(Event::Reaction { at: pos, inputs, outputs });
                }
                return true;
            }
        }
    }
    possible
}

/// What the two cells would become, or `None` if the reaction has nothing to do.
fn products(tables: &Tables, reaction: &Reaction, inputs: [Grain; 2], roll: u64) -> Option<[Grain; 2]> {
    let outputs = [0, 1].map(|index| reaction.outputs[index].filter(|&id| id != inputs[index].id));
    if outputs == [None; 2] && reaction.released == 0 {
        return None;
    }
    let amounts = inputs.map(|grain| grain.amount(tables));
    let mut products = inputs;
    for (index, product) in products.iter_mut().enumerate() {
        let (input, amount, other_amount) = (inputs[index], amounts[index], amounts[1 - index]);
        let both_change = outputs[1 - index].is_some() && other_amount > 0;
        let outweighs = both_change && !Odds::ratio(other_amount.into(), amount.into()).hit(roll >> 16);
        match outputs[index] {
            Some(id) if reaction.carries => {
                let fill = if other_amount == 0 { FULL } else { other_amount };
                *product = Grain::holding(tables, id, fill, roll >> (32 + 4 * index)).moved(tables);
            }
            Some(id) if reaction.measured && id == tables.air && both_change => {
                let fill = amount.checked_sub(other_amount)?;
                *product = if fill == 0 { Grain::air(tables) } else { Grain { fill, ..input } };
            }
            Some(id) if reaction.measured || !outweighs => {
                *product = input.turned_into(tables, id, roll >> (32 + 4 * index)).moved(tables);
                if amount == 0 && both_change && !tables[id].source {
                    product.fill = other_amount;
                }
                if tables[id].rest == AMBIENT && tables[input.id].rest == AMBIENT {
                    *product = product.with_heat(tables, input.temperature(tables));
                }
            }
            _ => {}
        }
        if reaction.released != 0 {
            *product = product.with_heat(tables, warmer(product.temperature(tables), reaction.released));
        }
    }
    Some(products)
}
