//! The two threads of play: one shows pictures, and the other takes input, lets time pass and draws.

use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender, bounded};

use crate::{
    app::App,
    base::input::Input,
    files::rescue,
    ui::{Picture, Screen},
};

const FRAME: Duration = Duration::from_micros(16_667);
/// How long a paused, still window waits for input before it looks at its files again.
const IDLE: Duration = Duration::from_millis(200);

/// Simulates on another thread while `show` runs on this one, and then saves. If either panics, the other
/// stops too and the world is rescued.
///
/// `show` gets finished pictures until there are no more, and may hand back those that it is done with.
pub fn play(
    app: &mut App,
    inputs: &Sender<Input>,
    inbox: &Receiver<Input>,
    show: impl FnOnce(&Receiver<Picture>, &Sender<Picture>) -> Result<()>,
) -> Result<()> {
    let (pictures, finished) = bounded(1);
    let (spent, spare) = bounded(2);
    let shown = std::thread::scope(|scope| {
        let app = &mut *app;
        let simulation = scope.spawn(move || simulate(app, inbox, &pictures, &spare));
        let shown = rescue::catch(|| show(&finished, &spent));
        _ = inputs.send(Input::Quit);
        simulation.join().ok().and(shown)
    });
    let closed = shown.and_then(|shown| rescue::catch(|| app.close().and(shown)));
    closed.unwrap_or_else(|| Err(app.rescue()))
}

/// Ticks are owed by the clock, so a slow picture costs frames and not ticks.
fn simulate(app: &mut App, inputs: &Receiver<Input>, pictures: &Sender<Picture>, spare: &Receiver<Picture>) {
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
