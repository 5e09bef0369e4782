//! Edits that set and work machines.

use super::{Action, Edit};
use crate::{
    base::geometry::CellPos,
    grid::trim::Trim,
    materials::{Dial, Facing},
};

impl Edit {
    pub(super) fn trimmed(mut self, change: impl FnOnce(&mut Trim)) -> Self {
        if let Action::Paint { trim, .. }
        | Action::Fill { trim, .. }
        | Action::Paste { trim, .. }
        | Action::Launch { trim, .. }
        | Action::Adjust { trim, .. } = &mut self.action
        {
            change(trim);
        }
        self
    }

    /// Makes the machines of a shape, a fill, a paste or an [`adjust`](Self::adjust) point this way. A new one points right.
    ///
    /// ```
    /// use grainfall::{CellRect, Edit, Facing, Options, World};
    ///
    /// let mut world = World::boxed(40, 40, &Options::new())?;
    /// let (fan, battery) = (world.materials().id("fan")?, world.materials().id("battery")?);
    /// world.apply(&Edit::rect(CellRect::new((15, 36), 10, 4), fan).facing(Facing::Up))?;
    /// world.set((14, 39), battery)?;
    /// (0..40).try_for_each(|_| world.step())?;
    /// assert!(world.wind((20, 30)).1 < -1.0);
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    #[must_use]
    pub fn facing(self, facing: Facing) -> Self {
        self.trimmed(|trim| trim.facing = Some(facing))
    }

    /// Gives those machines this number, up to [`Dial::MAX`]: a channel, a delay or what else their [`Dial`] says.
    #[must_use]
    pub fn setting(self, number: u8) -> Self {
        self.trimmed(|trim| trim.number = Some(number.min(Dial::MAX)))
    }

    /// Changes the machine at `at` as [`facing`](Self::facing) and [`setting`](Self::setting) go on to say, or that one
    /// cell as [`amount`](Self::amount), [`temperature`](Self::temperature) and [`colour`](Self::colour) do.
    pub fn adjust(at: impl Into<CellPos>) -> Self {
        Action::Adjust { at: at.into(), trim: Trim::default() }.into()
    }

    /// One spark in the conductor at `at`. It is refused if there is none.
    pub fn spark(at: impl Into<CellPos>) -> Self {
        Action::Spark(at.into()).into()
    }

    /// Throws the lever or pushes the button at `at`. It is refused if there is neither.
    pub fn press(at: impl Into<CellPos>) -> Self {
        Action::Press(at.into()).into()
    }
}
