//! Detonation. It spreads from the lit cells through all the explosive that touches, at sides and corners, and the
//! nearest cells go first. A charge gathers the energy, and bursts as one when it has run out.
//!
//! Every lit cell starts in the same tick, and fronts that meet are one charge, so nothing depends on position.

use super::chart::{Chart, Spot};
use crate::{
    base::{chance::Purpose, geometry::CellPos, sets::Sets},
    grid::Grid,
    materials::tables::{Id, Tables},
    sim::{
        tick::Tick,
        tuning::blast::{DETONATION_SPEED, FULL_CHARGE, LONGEST_CHARGE, SLOWNESS, YIELD},
    },
};

/// The lengths of a step to a side and to a corner, which are near enough 1 to the root of 2.
const STEPS: [u32; 2] = [5, 7];

#[derive(Clone, Default)]
pub(super) struct Charge {
    /// The cells that have gone off, and those that are to go next.
    pub cells: Vec<CellPos>,
    pub front: Vec<CellPos>,
    /// The sum of the force of its blast over all the cells that it will reach.
    pub energy: f64,
    /// The most powerful explosive in it, which gives the blast its strength, its heat and its flame.
    pub explosive: Id,
    pub age: u8,
}

impl Charge {
    fn add(&mut self, explosive: Id, energy: f64, tables: &Tables) {
        if self.energy == 0.0
            || (tables.blast_radius(explosive), explosive)
                > (tables.blast_radius(self.explosive), self.explosive)
        {
            self.explosive = explosive;
        }
        self.energy += energy;
    }
}

#[derive(Default)]
pub(crate) struct Charges(pub(super) Vec<Charge>);

/// A cell that detonation has reached, and the charge or lit cell that it came from.
#[derive(Clone, Copy)]
struct Reached {
    pos: CellPos,
    origin: u32,
    /// How many of its neighbours are explosive. `None` if it is left for the next tick.
    packing: Option<u8>,
}

/// The origin that has taken each cell.
type Owners<'a> = Chart<'a, Option<u32>>;

impl Charges {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One tick of detonation. Returns the charges that burst.
    pub(super) fn spread(&mut self, lit: &[CellPos], tick: Tick, grid: &mut Grid) -> Vec<Charge> {
        let (tables, dice, mut sets) = (tick.tables, tick.dice(Purpose::Blast), Sets::default());
        let is_lit = |pos: &&CellPos| {
            tables[grid.get(**pos).id].burning.is_some_and(|it| grid.get(**pos).heat >= it.at)
        };
        let lit: Vec<_> = lit.iter().filter(is_lit).collect();
        sets.reset(self.0.len() + lit.len());
        let fronts = self
            .0
            .iter()
            .zip(0..)
            .flat_map(|(charge, origin)| charge.front.iter().map(move |pos| (pos, origin)));
        let reached =
            flood(fronts.chain(lit.iter().copied().zip(self.0.len() as u32..)), &mut sets, grid, tables);

        let (mut charges, mut places) = (Vec::<Charge>::new(), vec![None; self.0.len() + lit.len()]);
        let mut place = |origin: usize, charges: &mut Vec<Charge>| {
            *places[sets.root(origin)].get_or_insert_with(|| {
                charges.push(Charge::default());
                charges.len() as u32 - 1
            }) as usize
        };
        for (origin, mut old) in self.0.drain(..).enumerate() {
            let index = place(origin, &mut charges);
            charges[index].add(old.explosive, old.energy, tables);
            charges[index].cells.append(&mut old.cells);
            charges[index].age = charges[index].age.max(old.age);
        }
        for Reached { pos, origin, packing } in reached {
            let (index, grain) = (place(origin as usize, &mut charges), grid.get(pos));
            let Some(packing) = packing else {
                charges[index].front.push(pos);
                // It may fall or flow before the next tick, and is then found by its heat.
                grain.lit(tables).into_iter().for_each(|lit| grid.set(pos, lit));
                continue;
            };
            let cone =
                f64::from(u32::from(tables.blast_radius(grain.id)).pow(3)) * std::f64::consts::FRAC_PI_3;
            // Gas is no weaker for being mixed with air.
            let packed = if tables.is_open(grain.id) { 1.0 } else { YIELD[usize::from(packing)] };
            let share = packed * f64::from(grain.amount(tables)) / (255.0 * FULL_CHARGE);
            charges[index].add(grain.id, cone * share, tables);
            charges[index].cells.push(pos);
            let flame = tables[grain.id].burning.and_then(|it| it.flame).unwrap_or(tables.air);
            grid.set(pos, grain.turned_into(tables, flame, dice.roll(pos)));
        }
        charges.iter_mut().for_each(|charge| charge.age += 1);
        let bursting = charges.extract_if(.., |it| it.front.is_empty() || it.age >= LONGEST_CHARGE);
        let bursting = bursting.filter(|charge| !charge.cells.is_empty()).collect();
        self.0 = charges;
        bursting
    }
}

/// All the explosive that is a tick away from the seeds, and the cells just beyond. Origins that meet are united.
fn flood<'a>(
    seeds: impl Iterator<Item = (&'a CellPos, u32)>,
    sets: &mut Sets,
    grid: &Grid,
    tables: &Tables,
) -> Vec<Reached> {
    const LAST: usize = (DETONATION_SPEED * STEPS[0]) as usize;
    let (mut owners, mut reached) = (Owners::new(grid), Vec::new());
    let is_explosive = |owners: &Owners, spot: Spot| tables.sets.explosive.contains(owners.id(spot));
    let mut queue = vec![Vec::new(); LAST + 2];
    queue[0] = seeds.map(|(&pos, origin)| (owners.spot(pos), origin)).collect();
    for time in 0..queue.len() {
        let mut taken = std::mem::take(&mut queue[time]);
        taken.retain(|&(spot, origin)| {
            if !is_explosive(&owners, spot) {
                return false;
            }
            let is_new = owners[spot].is_none();
            sets.unite(origin as usize, *owners[spot].get_or_insert(origin) as usize);
            is_new
        });
        for (spot, origin) in taken {
            let around = owners.around(spot);
            let packing = around.iter().filter(|&&other| is_explosive(&owners, other)).count();
            reached.push(Reached {
                pos: owners.pos(spot),
                origin,
                packing: (time <= LAST).then_some(packing as u8),
            });
            for (way, other) in
                around.into_iter().enumerate().filter(|way| time <= LAST && is_explosive(&owners, way.1))
            {
                match owners[other] {
                    Some(owner) => sets.unite(origin as usize, owner as usize),
                    None => queue[(time + (STEPS[way / 4] * SLOWNESS[packing]) as usize).min(LAST + 1)]
                        .push((other, origin)),
                }
            }
        }
    }
    reached
}
