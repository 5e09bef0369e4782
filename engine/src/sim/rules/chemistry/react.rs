//! Reactions between two cells that share a side. Reach: one cell.
//!
//! A cell that turns into something else keeps its amount. Where both inputs change, a smaller one has a
//! smaller chance of changing the larger, so a film of acid does not eat a whole wall. A measured reaction
//! instead takes equal amounts of both, so that it can be undone without making matter. One that carries
//! hands an amount on from cell to cell, as water goes through a sponge.
//!
//! The cost does not grow with the reactions that are defined. Vectors find the cells that touch a partner, and pick some of
//! them by the greatest odds that their material has. Only those look up the reactions of their own pairs.

use crate::{
    base::{
        bits::{bits, upwards},
        chance::{Dice, Odds, Purpose, mix},
        lanes::{Lanes, Line},
        simd::Simd,
    },
    grid::{
        grain::{FULL, Grain},
        neighbourhood::At,
        planes::ID,
    },
    materials::{
        reaction::Reaction,
        tables::{AMBIENT, IdSet, Tables, warmer},
    },
    sim::{event::Event, rules::job::Job},
};

/// Up to this many comparisons of a row are quicker than looking at each of its cells.
const MOST_COMPARISONS: usize = 96;

/// The materials of a job that may react with one another.
#[derive(Default)]
struct Subjects {
    ids: IdSet,
    are_many: bool,
}

impl Subjects {
    fn among(present: IdSet, is_warm: bool, tables: &Tables) -> Self {
        let (mut ids, mut comparisons) = (IdSet::default(), 0);
        for id in (present & tables.sets.reactive).iter() {
            let own = &tables[id].partners;
            let partners = present & if is_warm { own.at_rest | own.otherwise } else { own.at_rest };
            if partners.any() {
                ids.insert(id);
                comparisons += 1 + 4 * partners.iter().count();
            }
        }
        Self { ids, are_many: comparisons > MOST_COMPARISONS }
    }
}

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (dice, roll) = (job.tick.dice(Purpose::React), job.roll(Purpose::React));
    let (mut known, mut subjects) = (None, Subjects::default());
    for y in upwards(job.rows) {
        let (present, is_warm) = (job.hood.present, job.hood.is_warm());
        if known.replace((present, is_warm)) != Some((present, is_warm)) {
            subjects = Subjects::among(present, is_warm, job.tables);
        }
        if !subjects.ids.any() {
            return;
        }
        let (candidates, gates) = if subjects.are_many {
            let (candidates, gates) = look_up(job, y);
            (candidates, Lanes::load(simd, &gates))
        } else {
            compare(simd, job, subjects.ids, y)
        };
        if candidates != 0 {
            let picked = candidates & gates.no_less_than(Lanes::noise(simd, roll, y)).bits();
            react_in_row(job, dice, y, candidates, picked);
        }
    }
}

/// The lanes of row `y` that touch a partner, and the gate of each.
#[inline(always)]
fn compare<S: Simd>(simd: S, job: &Job, subjects: IdSet, y: i32) -> (u64, Lanes<S>) {
    let (at, ids) = (At::new(0, y), job.hood.row(simd, ID, At::new(0, y)));
    let (mut candidates, mut gates) = (0, ids.all(0));
    for id in subjects.iter() {
        let (here, partners) = (ids.is(id).bits(), &job.tables[id].partners);
        if here == 0 {
            continue;
        }
        gates = gates.put(ids.is(id), ids.all(partners.gate));
        candidates |= here & job.touching(simd, y, partners.at_rest);
        if job.hood.is_warm() && job.has(partners.otherwise) {
            let mut hot = job.as_hot_as(simd, at, partners.heat);
            for side in at.sides() {
                hot = hot | job.as_hot_as(simd, side, partners.heat);
            }
            if here & hot.bits() != 0 {
                candidates |= here & hot.bits() & job.touching(simd, y, partners.otherwise);
            }
        }
    }
    (candidates, gates)
}

/// The same, cell by cell.
fn look_up(job: &Job, y: i32) -> (u64, Line) {
    let (start, mut candidates, mut gates) = (At::new(0, y), 0, [0; 64]);
    let [above, left, right, below] = start.sides().map(|side| job.hood.bytes::<64>(ID, side));
    for (x, &id) in job.hood.bytes::<64>(ID, start).iter().enumerate() {
        let (partners, at) = (&job.tables[id].partners, start.offset(x as i32, 0));
        let touches = |set: &IdSet| {
            set.contains(above[x]) | set.contains(left[x]) | set.contains(right[x]) | set.contains(below[x])
        };
        let is_hot = || at.sides().into_iter().chain([at]).any(|at| job.hood.get(at).heat >= partners.heat);
        candidates |= u64::from(touches(&partners.at_rest) | (touches(&partners.otherwise) && is_hot())) << x;
        gates[x] = partners.gate;
    }
    (candidates, gates)
}

fn react_in_row(job: &mut Job, dice: Dice, y: i32, candidates: u64, picked: u64) {
    let mut try_cell = |x: usize, is_picked| try_cell(job, dice, At::new(x as i32, y), is_picked);
    // One that could have reacted is enough to keep the row awake.
    let could_react = bits(picked).fold(false, |any, x| try_cell(x, true) | any)
        || bits(candidates & !picked).any(|x| try_cell(x, false));
    job.hood.wait(y, if could_react { candidates } else { 0 });
}

/// Returns whether a reaction was possible.
fn try_cell(job: &mut Job, dice: Dice, at: At, is_picked: bool) -> bool {
    let (tables, pos, first) = (job.tables, job.hood.position(at), job.hood.get(at));
    let own = &tables[first.id];
    if !own.is_running(first.timer) {
        return false;
    }
    let start = dice.roll(pos);
    // In 2³²ths. Each reaction in turn has its odds of what is left, and a cell is picked only if its lot is under its gate.
    let (lot, mut left, mut possible) =
        (((start >> 32) * (u64::from(own.partners.gate) + 1)) >> 8, 1 << 32, false);
    for side in (0..4).map(|turn| ((start % 4 + turn) % 4) as usize) {
        let other = at.sides()[side];
        for place in own.partners.with(job.hood.id(other)) {
            let (reaction, second) = (&own.reactions[place], job.hood.get(other));
            let heat = first.temperature(tables).max(second.temperature(tables));
            if reaction.sides >> side & 1 == 0 || !reaction.heats.contains(&heat) {
                continue;
            }
            let Some(products) = products(tables, reaction, [first, second], mix(start)) else { continue };
            if !is_picked {
                return true;
            }
            possible = true;
            left -= (left * u64::from(reaction.odds.0)) >> 16;
            if lot + left < 1 << 32 {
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
