//! A tip climbs and leaves a stem, forks so many times into shorter and thinner ones, and ends in a crown.

use super::super::site::Site;
use crate::{
    base::{
        chance::{Purpose, mix},
        geometry::{CellPos, CellRect},
    },
    grid::grain::Grain,
    materials::{Facing, setting::Setting, tables::Id, verbs::Shoot},
    sim::tuning::machines::SHOOT_EVERY,
};

/// The most that a tip leans, which is level; and how much more each branch of a fork does.
const LEVEL: i32 = 15;
const FORK: i32 = 5;

/// What a tip keeps in its cell.
#[derive(Clone, Copy)]
struct Tip {
    length: u8,
    left: u8,
    forks: u8,
    lean: i32,
}

impl Tip {
    /// `None` for one that has yet to start.
    fn of(grain: Grain) -> Option<Self> {
        let (forks, lean) = (grain.memory >> 5 & 3, i32::from(grain.memory & 31) - LEVEL);
        (grain.memory >= 0x80).then_some(Self {
            length: grain.setting.number(),
            left: grain.timer,
            forks,
            lean,
        })
    }

    fn put(self, grain: Grain) -> Grain {
        let memory = 0x80 | self.forks << 5 | (self.lean.clamp(-LEVEL, LEVEL) + LEVEL) as u8;
        Grain { setting: Setting::new(Facing::Right, self.length), timer: self.left, memory, ..grain }
    }
}

fn is_free(pos: CellPos, kind: &Shoot, site: &mut Site) -> bool {
    site.id(pos) == site.tables.air || Some(site.id(pos)) == kind.crown || kind.through.contains(site.id(pos))
}

fn grow(pos: CellPos, id: Id, roll: u64, site: &mut Site) {
    site.set(pos, Grain::new(site.tables, id, roll));
}

pub(super) fn run(pos: CellPos, grain: Grain, kind: &Shoot, site: &mut Site) {
    let roll = site.roll(Purpose::Life, pos);
    site.stir(pos);
    if !site.is_settled(pos, grain) || !roll.is_multiple_of(SHOOT_EVERY) {
        return;
    }
    let (roll, mut around) =
        (mix(roll), CellRect::new(pos.offset(-kind.spacing, -8), 2 * kind.spacing as u32 + 1, 12).cells());
    let tip = match Tip::of(grain) {
        Some(tip) => tip,
        None if around.any(|near| site.id(near) == kind.stem) => {
            return grow(
                pos,
                kind.crowded.filter(|&id| id != grain.id).unwrap_or(site.tables.air),
                roll,
                site,
            );
        }
        None => {
            let length = kind.length.0 + (roll % u64::from(kind.length.1 - kind.length.0 + 1)) as u8;
            Tip { length, left: length, forks: kind.forks, lean: 0 }
        }
    };
    grow(pos, kind.stem, roll, site);
    for (index, near) in [1, -1, 2].map(|dx| pos.offset(dx, 0)).into_iter().enumerate() {
        if index + 1 < tip.forks.into()
            && is_free(near, kind, site)
            && site.id(near.offset((pos.x - near.x).signum(), 0)) == kind.stem
        {
            grow(near, kind.stem, mix(roll + index as u64), site);
        }
    }
    let mut goes_on = false;
    for (to, tip) in branches(pos, tip, roll) {
        // One that meets a wall goes up along it.
        if let Some(to) = [to, pos.offset(0, -1)]
            .into_iter()
            .find(|&to| is_free(to, kind, site) || site.id(to) == kind.stem)
        {
            site.set(to, tip.put(grain));
            goes_on = true;
        }
    }
    if let Some(crown) = kind.crown.filter(|_| !goes_on && tip.left < tip.length) {
        bloom(pos, crown, kind, roll, site);
    }
}

/// Each step is to a side or up, so that the stem hangs together.
fn branches(pos: CellPos, tip: Tip, roll: u64) -> Vec<(CellPos, Tip)> {
    let dice = |shift: u32, sides: u64| ((roll >> shift) % sides) as i32;
    if tip.left > 0 {
        let (is_aside, wander) = (
            dice(8, LEVEL as u64 + 3) < tip.lean.abs(),
            [-1, 1, -tip.lean.signum(), 0, 0, 0, 0, 0][dice(24, 8) as usize],
        );
        return vec![(
            if is_aside { pos.offset(tip.lean.signum(), 0) } else { pos.offset(0, -1) },
            Tip { left: tip.left - 1, lean: tip.lean + wander, ..tip },
        )];
    }
    let branch = |side: i32, shift| {
        let length = (i32::from(tip.length) * (50 + dice(shift, 35)) / 100).max(2) as u8;
        (
            pos.offset(side, 0),
            Tip {
                length,
                left: length - 1,
                forks: tip.forks - 1,
                lean: tip.lean * 2 / 3 + side * (FORK + dice(shift + 8, 3)),
            },
        )
    };
    if tip.forks > 0 { vec![branch(-1, 8), branch(1, 32)] } else { Vec::new() }
}

/// It grows outwards, so a wall stops it. A small crown is all of one shade, so that flowers differ.
fn bloom(centre: CellPos, crown: Id, kind: &Shoot, roll: u64, site: &mut Site) {
    let radius = kind.crown_radius - (roll >> 40) as i32 % (kind.crown_radius / 3 + 1);
    let (mut next, mut seen) = (vec![centre], ahash::AHashSet::from_iter([centre]));
    while let Some(pos) = next.pop() {
        let (dx, dy, own) = (pos.x - centre.x, pos.y - centre.y, site.roll(Purpose::Shade, pos));
        let is_inside = if kind.is_capped {
            dy <= 0 && dx * dx + 3 * dy * dy <= radius * radius
        } else {
            dx * dx + dy * dy + (own >> 8) as u8 as i32 % (2 * radius - 1).max(1) <= radius * (radius + 1)
        };
        if is_inside && (is_free(pos, kind, site) || site.id(pos) == kind.stem) {
            if site.id(pos) == site.tables.air {
                grow(pos, crown, if radius <= 2 { roll >> 4 } else { own }, site);
            }
            next.extend(pos.sides().into_iter().filter(|&near| seen.insert(near)));
        }
    }
}
