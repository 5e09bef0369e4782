//! The charges that are going off, in a world file, in the hash and in undo.

use serde::{Deserialize, Serialize};

use super::charge::{Charge, Charges};
use crate::{
    base::{
        digest::Digest,
        error::{Error, Result},
        geometry::{CellPos, CellRect},
        seal,
    },
    sim::{
        part::{Part, View},
        tuning::blast::LONGEST_CHARGE,
    },
};

/// Stored with postcard: the order of fields is the format.
#[derive(Serialize, Deserialize)]
struct Stored {
    cells: Vec<(i32, i32)>,
    front: Vec<(i32, i32)>,
    energy: f64,
    explosive: String,
    age: u8,
}

impl Stored {
    fn of(charge: &Charge, view: View) -> Self {
        let [cells, front] =
            [&charge.cells, &charge.front].map(|it| it.iter().map(|pos| (pos.x, pos.y)).collect());
        Self {
            cells,
            front,
            energy: charge.energy,
            explosive: view.materials.name_of(charge.explosive).into(),
            age: charge.age,
        }
    }

    fn is_valid(&self) -> bool {
        let is_inside = self.cells.iter().chain(&self.front).all(|&pos| CellRect::WORLD.contains(pos.into()));
        is_inside && (0.0..1e18).contains(&self.energy) && self.age < LONGEST_CHARGE
    }

    /// `None` if its explosive has gone from the materials, or explodes no more.
    fn into_charge(self, View { materials, .. }: View) -> Option<Charge> {
        let explosive = materials.rank(materials.id(&self.explosive).ok()?).ok()?;
        let [cells, front] = [self.cells, self.front].map(|it| it.into_iter().map(CellPos::from).collect());
        let charge = Charge { cells, front, energy: self.energy, explosive, age: self.age };
        materials.tables().sets.explosive.contains(explosive).then_some(charge)
    }
}

impl Part for Charges {
    fn tag(&self) -> &'static str {
        "charges"
    }

    fn is_empty(&self, _: View) -> bool {
        self.0.is_empty()
    }

    fn save(&self, view: View) -> Vec<u8> {
        seal::plain(&self.0.iter().map(|charge| Stored::of(charge, view)).collect::<Vec<_>>())
    }

    fn load(&mut self, record: Option<&[u8]>, view: View) -> Result<()> {
        let read: Option<Vec<Stored>> =
            record.map_or(Some(Vec::new()), |record| postcard::from_bytes(record).ok());
        let read = read
            .filter(|all| all.iter().all(Stored::is_valid))
            .ok_or_else(|| Error::damaged("its charges cannot be read"))?;
        self.0 = read.into_iter().filter_map(|stored| stored.into_charge(view)).collect();
        Ok(())
    }

    fn hash(&self, digest: &mut Digest, view: View) {
        for Stored { cells, front, energy, explosive, age } in self.0.iter().map(|it| Stored::of(it, view)) {
            for list in [cells, front] {
                digest.count(list.len());
                digest.numbers(list.into_iter().flat_map(<[i32; 2]>::from));
            }
            digest.numbers([energy.to_bits(), age.into()]);
            digest.text(&explosive);
        }
    }
}
