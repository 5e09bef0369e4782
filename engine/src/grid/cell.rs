//! One cell, as a program sees it.

use super::grain::{FULL, Grain};
use crate::materials::{
    Facing, Kind, MaterialId,
    tables::{Tables, celsius_of},
    verbs::Conduction,
};

/// An exact amount of matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Amount(pub(crate) u64);

impl Amount {
    /// In full cells.
    pub fn cells(self) -> f64 {
        self.0 as f64 / f64::from(FULL)
    }

    /// In units of fill, 255 to a cell.
    pub fn fill(self) -> u64 {
        self.0
    }
}

/// What is in one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// Its material.
    pub material: MaterialId,
    /// How that material moves.
    pub kind: Kind,
    /// How much of it there is: none for air, and at most one cell.
    pub amount: Amount,
    /// In °C.
    pub temperature: f32,
    /// Whether it is powder or liquid on its way down.
    pub falling: bool,
    /// Whether it is a conductor that has just taken a spark.
    pub sparking: bool,
    /// Whether it is a machine that has power, or a gate that is on.
    pub powered: bool,
    /// The way that it points, if that matters.
    pub facing: Option<Facing>,
    /// Its number, if it has a [`Dial`](crate::Dial).
    pub setting: Option<u8>,
}

impl Cell {
    pub(crate) fn new(tables: &Tables, grain: Grain) -> Self {
        let traits = &tables[grain.id];
        Self {
            material: traits.handle,
            kind: traits.kind,
            amount: Amount(grain.amount(tables).into()),
            temperature: celsius_of(grain.temperature(tables)),
            falling: tables.is_loose(grain.id) && !grain.state.is_still(),
            sparking: grain.charge(tables) > 0,
            powered: match traits.conduction {
                Some(Conduction::Gate(_)) => grain.charge(tables) > 0,
                other => other == Some(Conduction::Machine) && grain.timer > 0,
            },
            facing: traits.verbs.faces.then(|| grain.setting.facing()),
            setting: traits.verbs.dial.map(|_| grain.setting.number()),
        }
    }
}
