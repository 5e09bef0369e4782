//! The scratch space in which a thread works on one body.

use std::cell::RefCell;

use super::{load::Survey, patch::Patch, shift::Shift};

#[derive(Default)]
pub(super) struct Desk {
    pub patch: Patch,
    pub survey: Survey,
    pub shift: Shift,
}

impl Desk {
    /// `work` must not use rayon, or its thread could start on another body meanwhile.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static DESK: RefCell<Desk> = RefCell::default());
        DESK.with_borrow_mut(work)
    }
}
