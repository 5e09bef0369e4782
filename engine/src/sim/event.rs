//! Things that a game may want to hear about.

use std::collections::BTreeMap;

use ahash::AHashMap;
use serde::{Deserialize, Serialize};

use super::part::{Part, View};
use crate::{
    base::{
        bits::bits,
        digest::Digest,
        error::{Error, Result},
        geometry::CellPos,
        seal,
    },
    materials::MaterialId,
};

/// A handle to a rigid body.
///
/// No world gives out the same one twice, unless a snapshot takes it back, so an old handle never names a new body. Handles last through saves
/// and undo. When a body comes apart, its largest piece keeps the handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId(pub(crate) u64);

impl std::fmt::Display for BodyId {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "body {}", self.0)
    }
}

/// Something that happened in a tick. See [`World::set_events`](crate::World::set_events).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Event {
    /// Two neighbouring cells reacted.
    #[non_exhaustive]
    Reaction {
        /// The cell that held the first input.
        at: CellPos,
        /// What the two cells were.
        inputs: [MaterialId; 2],
        /// What they are now.
        outputs: [MaterialId; 2],
    },
    /// Fire has reached a place that was not burning in the tick before.
    #[non_exhaustive]
    Ignition {
        /// The cell.
        at: CellPos,
        /// The fuel.
        material: MaterialId,
    },
    /// A cell melted, boiled, froze or condensed.
    #[non_exhaustive]
    PhaseChange {
        /// The cell.
        at: CellPos,
        /// What it was.
        from: MaterialId,
        /// What it is now.
        into: MaterialId,
    },
    /// A [`Rule`](crate::Rule) called [`Turn::emit`](crate::Turn::emit).
    #[non_exhaustive]
    Custom {
        /// The cell whose turn it was.
        at: CellPos,
        /// What the rule gave.
        code: u32,
    },
    /// Something exploded.
    #[non_exhaustive]
    Explosion {
        /// The centre.
        at: CellPos,
        /// The reach of the blast through air, in cells.
        radius: u32,
    },
    /// A body hit something. If that was a body too, it has an event of its own.
    #[non_exhaustive]
    Collision {
        /// Where they met.
        at: CellPos,
        /// The body that felt the blow.
        body: BodyId,
        /// What it hit; `None` for the ground.
        other: Option<BodyId>,
        /// How much the blow changed its speed there, in 256ths of a cell a tick. It is at least 128.
        speed: u32,
    },
}

/// The cells of one fuel in a row of a chunk that are past its ignition point, and those of them that burn.
pub(crate) struct Blaze {
    pub start: CellPos,
    pub material: MaterialId,
    pub hot: u64,
    pub alight: u64,
}

/// By the start of each row, the cells that have burnt and are still hot. It is kept only while events are wanted.
#[derive(Default)]
pub(crate) struct Fires(AHashMap<CellPos, u64>);

impl Fires {
    pub fn update(&mut self, blazes: impl Iterator<Item = Blaze>, events: &mut Vec<Event>) {
        let (before, earlier) = (std::mem::take(&mut self.0), events.len());
        for Blaze { start, material, hot, alight } in blazes {
            let known = before.get(&start).copied().unwrap_or(0);
            *self.0.entry(start).or_default() |= known & hot | alight;
            events.extend(
                bits(alight & !known).map(|x| Event::Ignition { at: start.offset(x as i32, 0), material }),
            );
        }
        events[earlier..].sort_unstable();
    }
}

impl Part for Fires {
    fn tag(&self) -> &'static str {
        "fires"
    }

    fn is_empty(&self, _: View) -> bool {
        self.0.is_empty()
    }

    /// Only events depend on it.
    fn is_idle(&self, _: View) -> bool {
        true
    }

    fn save(&self, _: View) -> Vec<u8> {
        seal::plain(&BTreeMap::from_iter(self.0.iter().map(|(pos, &cells)| ([pos.x, pos.y], cells))))
    }

    fn load(&mut self, record: Option<&[u8]>, _: View) -> Result<()> {
        let rows = record.map_or(Ok(BTreeMap::<[i32; 2], u64>::new()), postcard::from_bytes);
        let rows = rows.map_err(|_| Error::damaged("its fires cannot be read"))?;
        self.0 = rows.into_iter().map(|([x, y], cells)| (CellPos { x, y }, cells)).collect();
        Ok(())
    }

    fn hash(&self, _: &mut Digest, _: View) {}
}
