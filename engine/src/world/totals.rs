//! Amounts of matter: in an area, and those that an edit takes away and adds.

use std::{collections::BTreeMap, fmt};

use ahash::AHashMap;

use super::World;
use crate::{
    base::{
        error::Result,
        geometry::{CellPos, CellRect, ChunkPos},
    },
    edit::{Action, Edit},
    grid::{cell::Amount, cells::Cells, grain::Grain},
    materials::{
        MaterialId,
        tables::{Tables, WALL},
    },
};

/// The amount of each material in an area, flying particles included.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Totals(BTreeMap<MaterialId, Amount>);

impl fmt::Debug for Totals {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Totals {
    /// The amount of one material. Air has none.
    pub fn of(&self, material: MaterialId) -> Amount {
        self.0.get(&material).copied().unwrap_or_default()
    }

    /// Every material that there is any of.
    pub fn iter(&self) -> impl Iterator<Item = (MaterialId, Amount)> {
        self.0.iter().map(|(&id, &amount)| (id, amount))
    }
}

/// What an edit did to the totals of the whole world. See [`World::apply_counted`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// What there is less of.
    pub removed: Totals,
    /// What there is more of.
    pub added: Totals,
}

/// Fill by id.
struct Tally([i64; 256]);

impl Tally {
    fn add(&mut self, grain: Grain, sign: i64, tables: &Tables) {
        self.0[usize::from(grain.id)] += sign * i64::from(grain.amount(tables));
    }

    fn totals(&self, sign: i64, tables: &Tables) -> Totals {
        let amounts = (0..WALL).zip(self.0).filter(|it| sign * it.1 > 0);
        Totals(amounts.map(|(id, fill)| (tables[id].handle, Amount(fill.unsigned_abs()))).collect())
    }
}

/// The chunks that an edit may have changed, as they were before it.
pub(super) type Ledger = AHashMap<ChunkPos, Cells>;

impl World {
    /// Adds up the matter in `rect`, of which at most 16,384×16,384 cells may be in the world.
    pub fn totals(&self, rect: CellRect) -> Result<Totals> {
        self.add_up(rect, |_| true)
    }

    /// Like [`totals`](Self::totals), in any shape: only where `is_inside` is true.
    pub fn totals_where(&self, rect: CellRect, is_inside: impl Fn(CellPos) -> bool) -> Result<Totals> {
        self.add_up(rect, is_inside)
    }

    fn add_up(&self, rect: CellRect, is_inside: impl Fn(CellPos) -> bool) -> Result<Totals> {
        let (tables, mut tally) = (self.materials().tables(), Tally([0; _]));
        let mut add = |pos, grain| {
            if is_inside(pos) {
                tally.add(grain, 1, tables)
            }
        };
        self.visit_grains(rect, &mut add)?;
        self.out_of_the_grid().filter(|it| rect.contains(it.0)).for_each(|(pos, grain)| add(pos, grain));
        Ok(tally.totals(1, tables))
    }

    fn out_of_the_grid(&self) -> impl Iterator<Item = (CellPos, Grain)> {
        let hidden = self.sim.bodies.hidden().chain(self.sim.doors.hidden());
        let hidden = hidden.map(|(pos, grain)| (self.sim.grid.nearest_inside(pos), grain));
        self.sim.particles.list.iter().map(|it| (it.pos, it.grain)).chain(hidden)
    }

    /// Like [`apply`](Self::apply), and says what the edit took away and added. Matter that only moves is in neither.
    ///
    /// ```
    /// use grainfall::{Edit, MaterialId, Options, World};
    ///
    /// let mut world = World::boxed(40, 40, &Options::new())?;
    /// let gold = world.materials().id("gold")?;
    /// world.set((20, 20), gold)?;
    /// let dug = world.apply_counted(&Edit::circle((20, 20), 5, MaterialId::AIR).digging(0.9))?;
    /// assert_eq!(dug.removed.of(gold).cells(), 1.0);
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    pub fn apply_counted(&mut self, edit: &Edit) -> Result<Outcome> {
        if matches!(
            edit.action,
            Action::Look(_) | Action::Regions(_) | Action::Margins(_) | Action::Materials(_)
        ) {
            return self.apply(edit).map(|()| Outcome::default());
        }
        // This may number the materials anew, and so comes first.
        edit.action.check(self.bounds()).and_then(|()| self.make_room_for(&edit.action))?;
        let (materials, mut tally) = (self.materials().clone(), Tally([0; _]));
        let tables = materials.tables();
        self.out_of_the_grid().for_each(|it| tally.add(it.1, -1, tables));
        self.ledger = Some(Ledger::new());
        self.note_simulated();
        let applied = self.apply(edit);
        let ledger = self.ledger.take().unwrap_or_default();
        applied?;
        self.out_of_the_grid().for_each(|it| tally.add(it.1, 1, tables));
        for (pos, before) in ledger {
            let after = self.peek(pos)?;
            for y in
                (0..64).filter(|&y| !after.shares_all(&before) && after.planes.0[y] != before.planes.0[y])
            {
                (0..64).for_each(|x| {
                    [(&before, -1), (&after, 1)]
                        .into_iter()
                        .for_each(|(cells, sign)| tally.add(cells.get(x, y), sign, tables))
                });
            }
        }
        Ok(Outcome { removed: tally.totals(-1, tables), added: tally.totals(1, tables) })
    }

    /// Puts the simulated chunks into the ledger, if one is open.
    pub(super) fn note_simulated(&mut self) {
        let Self { ledger: Some(ledger), sim, .. } = self else { return };
        for (pos, slot) in sim.grid.entries() {
            ledger.entry(pos).or_insert_with(|| sim.grid[slot].chunk.read().cells.clone());
        }
    }
}
