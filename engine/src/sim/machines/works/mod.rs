//! Machines that move matter.

mod belt;
pub(super) mod door;
mod fan;
mod passage;
mod piston;
mod portal;
mod pump;

use super::site::Site;
use crate::{
    base::geometry::CellPos,
    grid::grain::Grain,
    materials::{Facing, verbs::Work},
    sim::tuning::machines::MOTOR_REACH,
};

/// The cells whose work waits until all have been found.
#[derive(Default)]
pub(super) struct Works {
    belts: Vec<(CellPos, Facing)>,
    portals: Vec<(CellPos, Grain)>,
}

impl Works {
    pub fn run(&mut self, pos: CellPos, grain: Grain, site: &mut Site) {
        let (traits, facing) = (&site.tables[grain.id], grain.setting.facing());
        if let Some(passage) = traits.verbs.passage.filter(|_| traits.is_running(grain.timer)) {
            passage::run(pos, facing, passage, site);
        }
        match traits.verbs.work {
            Some(Work::Push(arm)) => piston::run(pos, grain, arm, site),
            _ if grain.timer == 0 => {}
            Some(Work::Blow(speed)) => fan::run(pos, grain, speed, site),
            Some(Work::Pump(matter, speed)) => pump::run(pos, grain, matter, speed, site),
            Some(Work::Convey) => {
                self.belts.push((pos, if facing == Facing::Left { facing } else { Facing::Right }))
            }
            Some(Work::Turn(degrees)) if !site.part(pos).is_empty() => {
                site.bodies.drive(pos, MOTOR_REACH, if facing == Facing::Left { -degrees } else { degrees });
            }
            Some(Work::Open) => door::open(pos, grain, site),
            Some(Work::Teleport) => self.portals.push((pos, grain)),
            _ => {}
        }
    }

    pub fn finish(self, site: &mut Site) {
        belt::run(self.belts, site);
        portal::run(&self.portals, site);
    }
}
