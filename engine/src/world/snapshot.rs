//! Going back to an earlier moment, or on to one that was left.

use std::{fmt, sync::atomic::Ordering::Relaxed};

use super::{World, history::History, residency};
use crate::{base::error::Result, edit::script::Timeline, sim};

/// All of a world at one moment. See [`World::snapshot`].
pub struct Snapshot {
    sim: sim::snapshot::State,
    residency: residency::State,
    pending: Timeline,
    history: History,
    note: String,
    events_seen: usize,
}

impl Snapshot {
    /// The world's tick when it was taken.
    pub fn tick(&self) -> u64 {
        self.sim.tick
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Snapshot").field("tick", &self.tick()).finish_non_exhaustive()
    }
}

impl World {
    /// The whole world as it is now, for [`restore`](Self::restore). It is quick enough to take in every tick, since it
    /// shares each chunk with the world until that changes.
    ///
    /// ```
    /// use grainfall::{Edit, Options, Scene};
    ///
    /// let mut world = Scene::open("dam-128", &Options::new())?.world;
    /// let (before, hash) = (world.snapshot(), world.hash()?);
    /// world.apply(&Edit::blast((40, 90), 30))?;
    /// world.step()?;
    /// world.restore(&before)?;
    /// assert_eq!((world.tick(), world.hash()?), (0, hash));
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            sim: self.sim.snapshot(),
            residency: self.residency.state(),
            pending: self.pending.clone(),
            history: self.history.clone(),
            note: self.note.clone(),
            events_seen: self.events_seen.load(Relaxed),
        }
    }

    /// Makes the world just as it was, with its tick, far chunks, scheduled edits, undo, note and body handles.
    ///
    /// Any snapshot of this world will do, in any order and as often as you like. It fails, and changes nothing, with
    /// one of another world: [`to_bytes`](Self::to_bytes) is for that. The world's file follows with the next save.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let Snapshot { sim, residency, pending, history, note, events_seen } = snapshot;
        let joining = sim.chunks.keys().copied().filter(|&pos| self.sim.grid.find(pos).is_none());
        self.residency.restore(residency, &sim.materials, joining)?;
        self.sim.restore(sim)?;
        self.history = history.renumbered(|pos| sim.chunks.get(&pos).map(|it| it.0.version), &self.sim.grid);
        self.pending.clone_from(pending);
        self.edits_text = None;
        self.note.clone_from(note);
        *self.events_seen.get_mut() = *events_seen;
        Ok(())
    }
}
