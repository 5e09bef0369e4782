//! A particle that has hit a heap rolls down it, or a dense stream would build a pillar.

use super::Particle;
use crate::{
    base::geometry::CellPos,
    grid::lease::Lease,
    materials::tables::{Id, Tables},
    sim::{
        repose::Repose,
        tick::Tick,
        tuning::{CELL, LONG_TUMBLE, RAFT_SLOPE, STREAM_EDGE, THICK, THICK_MOUND, TUMBLE},
    },
};

/// A particle passes through a clump of sinking cells up to this thick.
const CLUMP: i32 = 6;

/// How far a particle may roll in one tick.
#[derive(Clone, Copy)]
pub(super) struct Roll {
    pub rows: usize,
    /// The most of those in a row that it drops straight down.
    pub sheer: usize,
    /// The most cells across for each one down. Only at 1 does a steep powder keep its repose.
    pub level: i32,
    /// It drops straight down only along the side of something.
    pub clings: bool,
}

impl Roll {
    pub const SHORT: Self = Self { rows: TUMBLE, sheer: TUMBLE, level: 1, clings: false };
    pub const LONG: Self = Self { rows: LONG_TUMBLE, sheer: LONG_TUMBLE, ..Self::SHORT };
}

impl Particle {
    /// Rolls off the `heap` that it has hit. Returns whether it goes on in the next tick.
    pub(super) fn roll_off(&mut self, heap: Id, submerged: bool, grid: &mut Lease, tick: Tick) -> bool {
        let (own, tables, rightwards) = (self.grain.id, tick.tables, self.within[0] & 1 == 1);
        let clings = !sinks_in(own, grid.plain(self.pos).id, tables);
        if tables.is_powder(own) {
            let onwards = if self.velocity[0] == 0 { rightwards } else { self.velocity[0] > 0 };
            return self.roll_as_grain(!clings, onwards, grid, tick);
        }
        // Liquid that comes down on a heap runs off it, but one that meets its own surface stays there.
        let is_thick = tables[own].fluidity.in_256ths() < THICK;
        let roll = match () {
            () if tables.is_liquid(own) && is_thick => Roll { level: THICK_MOUND, clings, ..Roll::LONG },
            () if tables.is_liquid(own) && (submerged || heap != own) => {
                Roll { level: STREAM_EDGE, clings, ..Roll::LONG }
            }
            () if submerged => Roll { clings, ..Roll::LONG },
            () => Roll::SHORT,
        };
        self.tumble(roll, rightwards, tick, |pos| {
            let id = grid.plain(pos).id;
            tables.is_open(id)
                || wades_in(own, id, tables)
                || submerged
                    && (id >= tables.first_powder && tables.displaces(own, id)
                        || is_sinking(pos, own, grid, tables))
        });
        false
    }

    /// Rolls to the foot of the slope at once: grains that went down it side by side would heap up there. Where one
    /// that is on the move is in its place, that stops instead. Returns whether it goes on, as over a cliff.
    fn roll_as_grain(&mut self, submerged: bool, rightwards: bool, grid: &mut Lease, tick: Tick) -> bool {
        let (own, tables) = (self.grain.id, tick.tables);
        let level = if is_on_a_raft(self.pos, own, grid, tables) { RAFT_SLOPE } else { 1 };
        let roll = Roll { sheer: if submerged { LONG_TUMBLE } else { TUMBLE }, level, ..Roll::LONG };
        for _ in 0..LONG_TUMBLE {
            let gives_way = |pos| {
                is_no_footing(pos, own, grid, tables) || submerged && is_sinking(pos, own, grid, tables)
            };
            if self.tumble(roll, rightwards, tick, gives_way) {
                self.velocity = [0, CELL as i16];
                return true;
            }
            let (there, above) = (grid.get(self.pos), self.pos.offset(0, -1));
            if !tables.is_powder(there.id) || tables.is_solid(grid.plain(above).id) {
                break;
            }
            if !there.state.is_idle() {
                grid.set(self.pos, there.stopped());
            }
            self.pos = above;
        }
        false
    }

    /// Returns whether it could go further.
    pub(super) fn tumble(
        &mut self,
        roll: Roll,
        rightwards: bool,
        tick: Tick,
        mut gives_way: impl FnMut(CellPos) -> bool,
    ) -> bool {
        let (first, repose) =
            (if rightwards { 1 } else { -1 }, Repose::of(self.grain.id, tick.seed, tick.tables));
        let mut sheer = 0;
        for _ in 0..roll.rows {
            let from = self.pos;
            let mut open = |dx, dy| gives_way(from.offset(dx, dy));
            let mut drop = |side: i32| {
                let end = (1..=if side == 0 { 1 } else { roll.level })
                    .map(|step| side * step)
                    .find(|&dx| !open(dx, 0) || open(dx, 1));
                end.filter(|&dx| {
                    open(dx, 0) && (dx == 0 || roll.level > 1 || !repose.holds(from.x, |dy| !open(dx, dy)))
                })
            };
            let Some(dx) = [0, first, -first].into_iter().find_map(&mut drop) else { return false };
            sheer = if dx == 0 { sheer + 1 } else { 0 };
            if sheer > roll.sheer || roll.clings && sheer > 2 && open(-1, 0) && open(1, 0) {
                return true;
            }
            self.pos = from.offset(dx, 1);
        }
        true
    }
}

pub(super) fn sinks_in(own: Id, liquid: Id, tables: &Tables) -> bool {
    tables.is_liquid(liquid) && tables.displaces(own, liquid)
}

pub(super) fn wades_in(own: Id, liquid: Id, tables: &Tables) -> bool {
    sinks_in(own, liquid, tables) && tables[liquid].fluidity.in_256ths() >= THICK / 2
}

fn is_on_a_raft(pos: CellPos, own: Id, grid: &mut Lease, tables: &Tables) -> bool {
    let mut under = (1..LONG_TUMBLE as i32).map(|down| grid.plain(pos.offset(0, down)).id);
    tables.sets.floaters.contains(own)
        && under
            .find(|&id| !(tables.is_powder(id) || tables.is_open(id)))
            .is_some_and(|id| tables.is_liquid(id) && id >= tables[own].floats_on)
}

/// Whether a grain of `own` rolls through `pos`, as it does through others that are on the move.
pub(super) fn is_no_footing(pos: CellPos, own: Id, grid: &mut Lease, tables: &Tables) -> bool {
    let there = grid.plain(pos);
    tables.is_open(there.id)
        || wades_in(own, there.id, tables)
        || tables.is_powder(there.id) && !there.state.is_idle()
}

/// Whether the loose matter at `pos` is on its way down: through air, or a liquid that `own` sinks in too.
pub(super) fn is_sinking(pos: CellPos, own: Id, grid: &mut Lease, tables: &Tables) -> bool {
    let matter = grid.plain(pos).id;
    if !tables.is_loose(matter) {
        return false;
    }
    for down in 1..=CLUMP {
        let id = grid.plain(pos.offset(0, down)).id;
        if tables.is_open(id) || sinks_in(matter, id, tables) && sinks_in(own, id, tables) {
            return true;
        }
        if tables.is_solid(id) {
            break;
        }
    }
    false
}
