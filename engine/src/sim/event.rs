//! Things that a game may want to hear about.

use serde::{Deserialize, Serialize};

use crate::{base::geometry::CellPos, materials::MaterialId};

/// A handle to a rigid body.
///
/// No world gives out the same one twice, so an old handle never names a new body. Handles last through saves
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
