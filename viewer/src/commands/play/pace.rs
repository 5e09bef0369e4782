//! The simulation's thread: it takes input, lets time pass and draws.

use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, Sender};

use crate::{
    app::App,
    base::input::Input,
    ui::{Picture, Screen},
};

const FRAME: Duration = Duration::from_micros(16_667);
/// How long a paused, still window waits for input before it looks at its files again.
const IDLE: Duration = Duration::from_millis(200);

/// Ticks are owed by the clock, so a slow picture costs frames and not ticks.
pub fn simulate(
    app: &mut App,
    inputs: &Receiver<Input>,
    pictures: &Sender<Picture>,
    spare: &Receiver<Picture>,
) {
    let mut screen = Screen::default();
    let (mut last, mut next) = (Instant::now(), Instant::now());
    loop {
        let waiting = inputs.len();
        let arriving =
            std::iter::from_fn(|| (Instant::now() < next).then(|| inputs.recv_deadline(next).ok())?);
        inputs.try_iter().take(waiting).chain(arriving).for_each(|input| app.handle(input));
        if app.quitting {
            return;
        }
        let now = Instant::now();
        app.advance(now - std::mem::replace(&mut last, now), Some(now + 2 * FRAME));
        if !pictures.is_full() {
            if screen.update(app) {
                _ = pictures.try_send(screen.compose(app, spare.try_recv().unwrap_or_default()));
            } else if app.is_idle() {
                inputs.recv_timeout(IDLE).into_iter().for_each(|input| app.handle(input));
                last = Instant::now();
            }
        }
        next = (next + FRAME).max(now);
    }
}
