//! Things that a game may want to hear about.

use crate::{base::geometry::CellPos, materials::MaterialId};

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
}
