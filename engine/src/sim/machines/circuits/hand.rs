//! What a player does to a machine, between ticks.

use super::super::{becoming, site::Site};
use crate::{
    base::{
        error::{Error, Result},
        geometry::CellPos,
    },
    grid::{grain::Grain, state::TOP_MOTION, trim::Trim},
    materials::verbs::{Conduction, Sense},
    sim::tuning::machines::CLICK_TICKS,
};

fn refusal(verb: &str, pos: CellPos, cause: &str) -> Error {
    Error::Invalid(format!("cannot {verb} {},{}: {cause}", pos.x, pos.y))
}

impl Site<'_> {
    pub fn spark(&mut self, pos: CellPos) -> Result<()> {
        let grain = self.grid.get(pos);
        let powered = Grain { timer: grain.timer.max(CLICK_TICKS), ..grain };
        match self.tables[grain.id].conduction {
            None | Some(Conduction::Across) => {
                return Err(refusal("spark", pos, "nothing there takes a spark"));
            }
            Some(Conduction::Gate(_)) => self.set(pos, powered),
            Some(_) if grain.charge(self.tables) == 0 => {
                self.set(pos, powered.with_charge(self.tables, TOP_MOTION))
            }
            Some(_) => {}
        }
        Ok(())
    }

    pub fn press(&mut self, pos: CellPos) -> Result<()> {
        let (tables, traits) = (self.tables, &self.tables[self.id(pos)]);
        match traits.verbs.becoming.clicked {
            Some(id) => self.change_part(pos, |grain| becoming::turned(grain, id, tables)),
            None if traits.conduction == Some(Conduction::Sensor(Sense::Click)) => {
                self.change_part(pos, |grain| Grain { memory: CLICK_TICKS, ..grain });
            }
            None => return Err(refusal("press", pos, "there is no lever or button there")),
        }
        Ok(())
    }

    pub fn adjust(&mut self, pos: CellPos, trim: Trim) -> Result<()> {
        let (tables, verbs) = (self.tables, &self.tables[self.id(pos)].verbs);
        if !verbs.faces && verbs.dial.is_none() {
            return Err(refusal("adjust", pos, "nothing there can be turned or set"));
        }
        self.change_part(pos, |grain| trim.applied(grain, tables));
        Ok(())
    }

    fn change_part(&mut self, pos: CellPos, change: impl Fn(Grain) -> Grain) {
        self.notes.done.clear();
        self.part(pos).into_iter().for_each(|(pos, grain)| self.set(pos, change(grain)));
    }
}
