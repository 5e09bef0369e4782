//! How a cell is to differ from a new one of its material.

use super::grain::Grain;
use crate::materials::{
    Facing, Rgb,
    setting::Setting,
    tables::{Heat, Tables, WALL},
};

/// What is `None` stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Trim {
    pub facing: Option<Facing>,
    pub number: Option<u8>,
    pub fill: Option<u8>,
    pub heat: Option<Heat>,
    pub colour: Option<Rgb>,
}

impl Trim {
    /// Only what machines have.
    pub fn of_machines(self) -> Self {
        Self { facing: self.facing, number: self.number, ..Self::default() }
    }

    /// All else.
    pub fn of_matter(self) -> Self {
        Self { facing: None, number: None, ..self }
    }

    /// A material that has no use for one of them goes without it.
    pub fn applied(self, grain: Grain, tables: &Tables) -> Grain {
        let (traits, verbs) = (&tables[grain.id], &tables[grain.id].verbs);
        if grain.id == tables.air || grain.id == WALL {
            return grain;
        }
        if self.fill == Some(0) {
            return Grain::air(tables);
        }
        let facing = self.facing.filter(|_| verbs.faces).unwrap_or(grain.setting.facing());
        let number = self.number.filter(|_| verbs.dial.is_some()).unwrap_or(grain.setting.number());
        let fill = self.fill.filter(|_| !traits.source).unwrap_or(grain.fill);
        let grain =
            Grain { setting: Setting::new(facing, number), fill, ..grain }.coloured(tables, self.colour);
        self.heat.map_or(grain, |heat| grain.with_heat(tables, heat))
    }
}
