//! Neutrons. They start fast and pass through most matter. A moderator slows them, and a slow one splits fuel, which
//! gives heat and more of them.

use super::super::site::{Site, Streak};
use crate::{
    base::{
        chance::{Purpose, mix},
        geometry::{CellPos, side_steps},
    },
    grid::grain::Grain,
    materials::{
        tables::{WALL, warmer},
        verbs::{Nucleus, Ray},
    },
    sim::tuning::machines::{NEUTRON_RANGE, NEUTRONS_PER_SPLIT, SPLIT_TICKS},
};

const COLOUR: u32 = 0x80_f0_ff;
/// No more are drawn once there are this many streaks.
const MOST_SHOWN: usize = 2048;
/// A gun fires from each cell of its front once in this many ticks.
const GUN_EVERY: u64 = 8;

pub(super) fn shoot(pos: CellPos, grain: Grain, ray: Ray, site: &mut Site) {
    if site.is_due(GUN_EVERY, (pos.x + pos.y) as u64) {
        let (roll, way) = (site.roll(Purpose::Works, pos), grain.setting.facing());
        fly(
            pos,
            way.turned(1).from(
                way.from(pos, ray.length),
                ((roll >> 32) % 9) as i32 * ray.length / 16 - ray.length / 4,
            ),
            roll,
            site,
        );
    }
}

/// A cell that has been hit counts down its memory, and splits as it ends.
pub(super) fn split(pos: CellPos, grain: Grain, site: &mut Site) {
    let (tables, counted) = (site.tables, Grain { memory: grain.memory - 1, ..grain });
    if counted.memory > 0 {
        return site.set_quietly(pos, counted);
    }
    let (fission, roll) = (tables[grain.id].verbs.fission, site.roll(Purpose::Works, pos));
    let left = fission
        .spent
        .filter(|it| it.1.hit(roll))
        .map_or(counted, |it| counted.turned_into(tables, it.0, roll >> 16));
    site.set(pos, left.with_heat(tables, warmer(grain.temperature(tables), fission.heat)));
    for roll in (0..NEUTRONS_PER_SPLIT).map(|index| mix(roll.wrapping_add(index))) {
        // Towards a point on the edge of a square.
        let (along, edge) =
            ((roll >> 8) as i32 & 0xffff, if roll & 1 == 0 { NEUTRON_RANGE } else { -NEUTRON_RANGE });
        let along = along % (2 * NEUTRON_RANGE + 1) - NEUTRON_RANGE;
        fly(pos, if roll & 2 == 0 { pos.offset(along, edge) } else { pos.offset(edge, along) }, roll, site);
    }
}

fn fly(from: CellPos, to: CellPos, mut roll: u64, site: &mut Site) {
    let (mut is_slow, mut last) = (false, from);
    let mut path: Vec<_> = side_steps(from, to).filter(|&pos| pos != from).collect();
    let mut index = 0;
    while let Some(&pos) = path.get(index) {
        (index, last, roll) = (index + 1, pos, mix(roll));
        let (id, one_in) = (site.id(pos), |count: u64| roll.is_multiple_of(count));
        let splits = match site.tables[id].verbs.nucleus {
            None if id == WALL => break,
            None => false,
            Some(Nucleus::Absorbs) => break,
            Some(Nucleus::Slows) => {
                is_slow |= one_in(4);
                false
            }
            // The rest of its way is the way that it came.
            Some(Nucleus::Reflects) => {
                let left = path.len() - index;
                path.truncate(index - 1);
                path.reverse();
                path.truncate(left);
                index = 0;
                false
            }
            Some(Nucleus::Fuel) => is_slow && one_in(3),
            Some(Nucleus::FastFuel) => one_in(12),
        };
        let grain = site.grid.get(pos);
        if splits && grain.memory == 0 {
            site.set_quietly(pos, Grain { memory: SPLIT_TICKS, ..grain });
            break;
        }
    }
    if site.notes.streaks.len() < MOST_SHOWN {
        site.notes.streaks.push(Streak {
            ends: [from, last],
            colour: COLOUR,
            opacity: 50,
            until: site.tick.number + 2,
        });
    }
}
