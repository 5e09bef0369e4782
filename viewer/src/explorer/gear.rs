//! Digging, spraying and bombs.

use grainfall::{CellPos, Edit, Kind, MaterialId, World};
use serde::{Deserialize, Serialize};

use super::{
    CELL, Explorer,
    motion::{GRAVITY, advance},
    senses::{bars, is_liquid},
};

const DIG_EVERY: u32 = 4;
const DIG_RADIUS: u32 = 8;
/// How far from its middle it digs, and what it sprays comes out.
const DIG_REACH: i32 = 5;
const NOZZLE: i32 = 14;
const SPRAY_SPEED: f32 = 3.5;
const THROW_SPEED: i32 = 3;
const FUSE: u8 = 90;
const RELOAD: u8 = 30;
const BLAST_RADIUS: u32 = 28;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bomb {
    pub at: (i32, i32),
    pub within: (i32, i32),
    pub velocity: (i32, i32),
    pub fuse: u8,
}

impl Bomb {
    pub fn blast(&self) -> Option<Edit> {
        (self.fuse == 0).then(|| Edit::blast(self.at, BLAST_RADIUS))
    }

    /// Returns whether it is still there.
    pub fn fly(&mut self, world: &World) -> bool {
        let (mut at, (mut x, mut y)) = (CellPos::from(self.at), self.velocity);
        (x, y) = if is_liquid(world, at) {
            (x * 7 / 8, y * 7 / 8 + GRAVITY / 2)
        } else {
            (x, (y + GRAVITY).min(8 * CELL))
        };
        let mut is_stopped = |cells: i32, (dx, dy): (i32, i32)| {
            (0..cells.abs()).any(|_| {
                Some(at.offset(dx, dy)).filter(|&next| !bars(world, next)).map(|next| at = next).is_none()
            })
        };
        if is_stopped(advance(&mut self.within.0, x), (x.signum(), 0)) {
            x = -x / 3;
        }
        if is_stopped(advance(&mut self.within.1, y), (0, y.signum())) {
            (x, y) = (x * 2 / 3, -y / 3);
        }
        (self.at, self.velocity) = ((at.x, at.y), (x, y));
        self.fuse.checked_sub(1).map(|fuse| self.fuse = fuse).is_some()
    }
}

pub fn throw(it: &mut Explorer) {
    it.reloading = it.reloading.saturating_sub(1);
    if it.controls.throws && it.reloading == 0 {
        let (at, (x, y)) = (it.centre(), it.controls.aim);
        let velocity = (THROW_SPEED * x + it.velocity.0 / 2, THROW_SPEED * y - CELL / 2);
        it.bombs.push(Bomb { at: (at.x, at.y - 2), velocity, fuse: FUSE, ..Bomb::default() });
        it.reloading = RELOAD;
    }
}

pub fn ahead(it: &Explorer, cells: i32) -> CellPos {
    it.centre().offset(it.controls.aim.0 * cells / CELL, it.controls.aim.1 * cells / CELL)
}

pub fn work(it: &Explorer, world: &World, material: MaterialId) -> Vec<Edit> {
    let mut edits = Vec::new();
    if it.controls.digs && it.age.is_multiple_of(DIG_EVERY) {
        // The floor that it leaves slopes as it aims. It takes no liquid.
        let digs = [
            Edit::circle(ahead(it, DIG_REACH).offset(0, -3), DIG_RADIUS, MaterialId::AIR),
            Edit::line(it.centre().offset(0, 2), ahead(it, 2 * DIG_REACH).offset(0, 2), 3, MaterialId::AIR)
                .square(),
        ];
        let around =
            grainfall::CellRect::centred(it.centre(), 4 * DIG_RADIUS + 1, 4 * DIG_RADIUS + 1).cells();
        let firm = around
            .filter_map(|pos| world.get(pos))
            .filter(|cell| matches!(cell.kind, Kind::Solid | Kind::Powder));
        let firm: std::collections::BTreeSet<_> = firm.map(|cell| cell.material).collect();
        edits.extend(firm.into_iter().flat_map(|material| digs.clone().map(|dig| dig.replacing(material))));
    }
    let nozzle = (0..=NOZZLE).map(|cells| ahead(it, cells)).take_while(|&pos| !bars(world, pos)).last();
    if let Some(at) = nozzle.filter(|_| it.controls.sprays && it.age.is_multiple_of(2)) {
        let (own, speed) =
            (&world.materials()[material], |part: i32| SPRAY_SPEED * part as f32 / CELL as f32);
        let (dab, velocity) =
            (Edit::circle(at, 2, material).open_only(), (speed(it.controls.aim.0), speed(it.controls.aim.1)));
        edits.extend(match own.kind() {
            Kind::Solid => vec![dab.chance(if own.is_creature() { 0.02 } else { 1.0 })],
            Kind::Gas => {
                vec![dab, Edit::wind(at.offset(it.controls.aim.0 / 64, it.controls.aim.1 / 64), 4, velocity)]
            }
            _ => vec![dab.chance(0.5), Edit::impulse(at, 3, velocity)],
        });
    }
    edits
}
