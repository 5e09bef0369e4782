//! A bolt zigzags through air and gas, and heats and sparks what it strikes.

use super::super::{
    circuits::sparks::Sparks,
    site::{Site, Streak},
};
use crate::{
    base::{
        chance::{Purpose, mix},
        geometry::{CellPos, CellRect, side_steps},
    },
    grid::grain::Grain,
    materials::{
        Facing,
        tables::{AMBIENT, Id, WALL, warmer},
        verbs::{Ray, RayKind},
    },
    sim::tuning::machines::CLICK_TICKS,
};

const LEG: i32 = 7;
const WHITE: u32 = 0xf4_f6_ff;
const SCORCH: i32 = 2;
const SHOWN_TICKS: u64 = 5;
/// A machine throws one from its front in this many ticks.
const ARC_EVERY: u64 = 20;

/// Lightning is used up. Of all that is in a chunk, only the first cell strikes.
pub(super) fn discharge(pos: CellPos, grain: Grain, ray: Ray, site: &mut Site, sparks: &mut Sparks) {
    if !site.is_settled(pos, grain) {
        return;
    }
    site.set(pos, Grain::air(site.tables));
    if site.notes.done.insert(pos.chunk().origin()) {
        strike(pos, Facing::Down, grain.id, ray, site, sparks);
    }
}

pub(super) fn arc(pos: CellPos, grain: Grain, ray: Ray, site: &mut Site, sparks: &mut Sparks) {
    if site.is_due(ARC_EVERY, 0) && !site.part(pos).is_empty() {
        strike(pos, grain.setting.facing(), grain.id, ray, site, sparks);
    }
}

impl Site<'_> {
    /// Lightning out of a storm, whose rain keeps it from lighting anything.
    pub fn thunderbolt(&mut self, from: CellPos, length: i32) {
        let mut sparks = Sparks::default();
        strike(
            from,
            Facing::Down,
            self.tables.air,
            Ray { kind: RayKind::Bolt, heat: 0, length },
            self,
            &mut sparks,
        );
        sparks.write(self);
    }
}

fn strike(mut pos: CellPos, way: Facing, from: Id, ray: Ray, site: &mut Site, sparks: &mut Sparks) {
    let (tables, mut roll) = (site.tables, site.roll(Purpose::Works, pos));
    for _ in 0..(ray.length + LEG - 1) / LEG {
        roll = mix(roll);
        let end = way.turned(1).from(way.from(pos, LEG), (roll % 11) as i32 - 5);
        let hit = side_steps(pos, end).find(|&at| site.id(at) != from && !site.is_open(at));
        let ends = [std::mem::replace(&mut pos, end), hit.unwrap_or(end)];
        site.notes.streaks.push(Streak {
            ends,
            colour: if from == tables.air { WHITE } else { tables[from].shades[0] },
            opacity: 255,
            until: site.tick.number + SHOWN_TICKS,
        });
        let Some(hit) = hit else { continue };
        sparks.offer(hit, None, from, CLICK_TICKS, site);
        for at in CellRect::new(hit, 1, 1)
            .grown(SCORCH)
            .cells()
            .filter(|at| at.distance_squared(hit) <= i64::from(SCORCH * SCORCH))
        {
            let target = site.grid.get(at);
            if ray.heat != 0
                && !tables.is_open(target.id)
                && target.id != WALL
                && tables[target.id].conduction.is_none()
            {
                site.set(
                    at,
                    target.with_heat(tables, target.temperature(tables).max(warmer(AMBIENT, ray.heat))),
                );
            }
        }
        return;
    }
}
