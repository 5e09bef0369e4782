//! Detonation. It spreads from the lit cells through all the explosive that touches, at sides and corners, and the
//! nearest cells go first. A charge gathers the energy, and bursts as one when it has run out.
//!
//! Every lit cell starts in the same tick, and fronts that meet are one charge, so nothing depends on position.

use super::chart::{Chart, Spot};
use crate::{
    base::{bits::bits, chance::Purpose, geometry::CellPos, sets::Sets},
    grid::{Grid, lease::Lease},
    materials::tables::{Id, Tables},
    sim::{
        strips,
        tick::Tick,
        tuning::blast::{DETONATION_SPEED, FULL_CHARGE, LONGEST_CHARGE, SLOWNESS, YIELD},
        workers::Workers,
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
    pub(super) fn spread(
        &mut self,
        lit: &[(CellPos, u64)],
        tick: Tick,
        grid: &mut Grid,
        workers: &mut Workers,
    ) -> Vec<Charge> {
        let (tables, mut sets) = (tick.tables, Sets::default());
        // What has moved or cooled since is left out.
        let lit = workers.map(lit, lit.len(), &|&(start, lanes)| {
            let mut cells = grid.reader();
            let mut is_lit = |x: usize| {
                let grain = cells.get(start.offset(x as i32, 0));
                tables[grain.id].burning.is_some_and(|it| grain.heat >= it.at)
            };
            (start, bits(lanes).map(|x| u64::from(is_lit(x)) << x).sum::<u64>())
        });
        // Lit cells side by side have one origin.
        let mut origins = self.0.len() as u32;
        let runs = lit.iter().flat_map(|&(start, lanes)| {
            bits(lanes).map(move |x| (start.offset(x as i32, 0), (lanes << 1) >> x & 1 == 0))
        });
        let runs = runs.map(|(pos, is_first)| {
            origins += u32::from(is_first);
            (pos, origins - 1)
        });
        let fronts = self
            .0
            .iter()
            .zip(0..)
            .flat_map(|(charge, origin)| charge.front.iter().map(move |&pos| (pos, origin)));
        let count =
            self.0.len() + lit.iter().map(|it| (it.1 & !(it.1 << 1)).count_ones() as usize).sum::<usize>();
        sets.reset(count);
        let reached = flood(fronts.chain(runs), &mut sets, grid, tables);

        let (mut charges, mut places) = (Vec::<Charge>::new(), vec![None; count]);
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
        let rows = reached.len() / 2;
        let reached = reached.into_iter().map(|it| {
            let index = place(it.origin as usize, &mut charges);
            if it.packing.is_some() { &mut charges[index].cells } else { &mut charges[index].front }
                .push(it.pos);
            (it.pos, Reached { origin: index as u32, ..it })
        });
        let strips =
            strips::run(reached, rows, grid, workers, &|reached, cells| set_off(reached, tick, cells));
        for (index, explosive, energy) in strips.into_iter().flat_map(|strip| strip.outcome) {
            charges[index as usize].add(explosive, energy, tables);
        }
        charges.iter_mut().for_each(|charge| charge.age += 1);
        let bursting = charges.extract_if(.., |it| it.front.is_empty() || it.age >= LONGEST_CHARGE);
        let bursting = bursting.filter(|charge| !charge.cells.is_empty()).collect();
        self.0 = charges;
        bursting
    }
}

/// Returns the energy that each origin gets from each explosive, in parts.
fn set_off(reached: &[Reached], tick: Tick, cells: &mut Lease) -> Vec<(u32, Id, f64)> {
    let (tables, dice, mut parts) = (tick.tables, tick.dice(Purpose::Blast), Vec::<(u32, Id, f64)>::new());
    for &Reached { pos, origin, packing } in reached {
        let grain = cells.get(pos);
        let Some(packing) = packing else {
            // It may fall or flow before the next tick, and is then found by its heat.
            grain.lit(tables).into_iter().for_each(|lit| cells.set(pos, lit));
            continue;
        };
        let cone = f64::from(u32::from(tables.blast_radius(grain.id)).pow(3)) * std::f64::consts::FRAC_PI_3;
        // Gas is no weaker for being mixed with air.
        let packed = if tables.is_open(grain.id) { 1.0 } else { YIELD[usize::from(packing)] };
        let energy = cone * (packed * f64::from(grain.amount(tables)) / (255.0 * FULL_CHARGE));
        match parts.last_mut().filter(|last| (last.0, last.1) == (origin, grain.id)) {
            Some(last) => last.2 += energy,
            None => parts.push((origin, grain.id, energy)),
        }
        let flame = tables[grain.id].burning.and_then(|it| it.flame).unwrap_or(tables.air);
        cells.set(pos, grain.turned_into(tables, flame, dice.roll(pos)));
    }
    parts
}

/// All the explosive that is a tick away from the seeds, and the cells just beyond. Origins that meet are united.
fn flood(
    seeds: impl Iterator<Item = (CellPos, u32)>,
    sets: &mut Sets,
    grid: &Grid,
    tables: &Tables,
) -> Vec<Reached> {
    const LAST: usize = (DETONATION_SPEED * STEPS[0]) as usize;
    let (mut owners, mut reached) = (Owners::new(grid), Vec::new());
    let is_explosive = |owners: &Owners, spot: Spot| tables.sets.explosive.contains(owners.id(spot));
    let mut queue = vec![Vec::new(); LAST + 2];
    queue[0] = seeds.map(|(pos, origin)| (owners.spot(pos), origin)).collect();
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
                    Some(owner) if owner == origin => {}
                    Some(owner) => sets.unite(origin as usize, owner as usize),
                    None => queue[(time + (STEPS[way / 4] * SLOWNESS[packing]) as usize).min(LAST + 1)]
                        .push((other, origin)),
                }
            }
        }
    }
    reached
}
