//! Turns what the wheel reports into notches.

use std::time::{Duration, Instant};

const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 2.0 };
/// After a pause this long any turn is a whole notch, since macOS reports a slow one as next to nothing.
const PAUSE: Duration = Duration::from_millis(120);

#[derive(Default)]
pub struct Wheel(Option<Instant>);

impl Wheel {
    pub fn notches(&mut self, turned: f32, now: Instant) -> f32 {
        let is_fresh = self.0.replace(now).is_none_or(|last| now - last > PAUSE);
        if is_fresh && turned != 0.0 {
            (turned.abs() / NOTCH).max(1.0).copysign(turned)
        } else {
            turned / NOTCH
        }
    }
}
