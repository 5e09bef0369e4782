//! What a stamp keeps of its cells besides materials and fills.

use serde::{Deserialize, Serialize};

use crate::{
    base::error::Result,
    grid::{
        grain::{FULL, Grain},
        state::State,
    },
    materials::{
        Facing, Materials,
        setting::Setting,
        tables::{Heat, Id, Tables},
    },
};

/// Stored with postcard: the order of fields is the format.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Detail {
    /// Its cell, counted row by row.
    pub index: u32,
    /// In `names`: what a source emits, or the open door that belongs in an empty cell.
    other: Option<u8>,
    heat: Heat,
    charge: u8,
    /// Whether its setting turns with the stamp.
    faces: bool,
    works: [u8; 3],
}

/// In order of cell, for those that have any. Stored with postcard.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Details {
    pub names: Vec<String>,
    pub cells: Vec<Detail>,
}

impl Details {
    pub fn is_valid(&self, area: usize) -> bool {
        let is_whole = |it: &Detail| {
            (it.index as usize) < area && it.other.is_none_or(|other| usize::from(other) < self.names.len())
        };
        self.cells.iter().all(is_whole) && self.cells.is_sorted_by(|a, b| a.index < b.index)
    }

    /// `is_hidden` says that the cell itself is empty. Call `sort` after the last.
    pub fn note(&mut self, index: usize, grain: Grain, is_hidden: bool, materials: &Materials) {
        let (tables, traits) = (materials.tables(), &materials.tables()[grain.id]);
        let other = if is_hidden {
            Some(grain.id)
        } else {
            (traits.source && grain.fill != FULL).then_some(grain.fill)
        };
        let heat = if grain.temperature(tables) == traits.rest { 0 } else { grain.heat };
        let (charge, works) = (grain.charge(tables), [grain.setting.0, grain.timer, grain.memory]);
        if other.is_some()
            || heat != 0
            || charge != 0
            || works != [traits.fresh.0.0, 0, 0]
            || traits.verbs.faces
        {
            let other = other.map(|id| materials.name_of(id)).map(|name| {
                self.names.extend(self.names.iter().all(|known| known != name).then(|| name.to_owned()));
                self.names.iter().position(|known| known == name).unwrap_or(0) as u8
            });
            self.cells.push(Detail {
                index: index as u32,
                other,
                heat,
                charge,
                faces: traits.verbs.faces,
                works,
            });
        }
    }

    pub fn sort(&mut self) {
        self.cells.sort_by_key(|it| it.index);
        self.cells.dedup_by_key(|it| it.index);
    }

    pub fn rearranged(&self, index: impl Fn(u32) -> u32, turn: fn(Facing) -> Facing) -> Self {
        let mut new = self.clone();
        for it in &mut new.cells {
            let setting = Setting(it.works[0]);
            it.index = index(it.index);
            it.works[0] =
                if it.faces { Setting::new(turn(setting.facing()), setting.number()).0 } else { setting.0 };
        }
        new.sort();
        new
    }

    pub fn cooled(&self) -> Self {
        let cells = self.cells.iter().map(|it| Detail { heat: 0, ..*it });
        let cells = cells.filter(|it| it.other.is_some() || it.charge != 0 || it.faces || it.works != [0; 3]);
        Self { names: self.names.clone(), cells: cells.collect() }
    }

    pub fn ranks(&self, materials: &Materials) -> Result<Vec<Id>> {
        self.names.iter().map(|name| materials.rank(materials.id(name)?)).collect()
    }

    /// A new cell, or `None` for an empty one, with what was noted of it. `ids` are the `ranks`.
    pub fn restore(&self, index: usize, new: Option<Grain>, ids: &[Id], tables: &Tables) -> Option<Grain> {
        let Ok(found) = self.cells.binary_search_by_key(&index, |it| it.index as usize) else { return new };
        let Detail { other, heat, charge, works: [setting, timer, memory], .. } = self.cells[found];
        let other = other.map(|other| ids[usize::from(other)]);
        let mut grain = new
            .or_else(|| other.map(|id| Grain::new(tables, id, index as u64 * 7)))
            .filter(|it| it.id != tables.air)?;
        grain.fill = other.filter(|_| new.is_some() && tables[grain.id].source).unwrap_or(grain.fill);
        grain.heat = if heat == 0 { grain.heat } else { heat };
        if tables.is_solid(grain.id) && tables[grain.id].conduction.is_some() {
            grain.state = State::new(grain.state.shade(), charge);
        }
        Some(Grain { setting: Setting(setting), timer, memory, ..grain })
    }
}
