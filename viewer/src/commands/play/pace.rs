//! The three threads of play: one shows pictures, one draws them, and one takes input and lets time pass.

use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use crate::{
    app::App,
    base::input::Input,
    files::rescue,
    screen::{Job, Picture, Report, Screen},
    ui::Interface,
};

const FRAME: Duration = Duration::from_micros(16_667);
/// How long a paused, still window waits for input before it looks at its files again.
const IDLE: Duration = Duration::from_millis(100);

/// Simulates and draws on other threads while `show` runs on this one, and then saves. If one panics, the others
/// stop too and the world is rescued.
///
/// `show` gets finished pictures until there are no more, and may hand back those that it is done with.
pub fn play(
    app: &mut App,
    inputs: &Sender<Input>,
    inbox: &Receiver<Input>,
    show: impl FnOnce(&Receiver<Picture>, &Sender<Picture>) -> Result<()>,
) -> Result<()> {
    let ((jobs, waiting), (reporter, reports)) = (bounded(1), unbounded());
    let ((pictures, finished), (spent, spare)) = (bounded(1), bounded(2));
    let shown = std::thread::scope(|scope| {
        let app = &mut *app;
        let simulation = scope.spawn(move || simulate(app, inbox, &jobs, &reports));
        let drawing = scope.spawn(move || draw(Screen::new(reporter), &waiting, &pictures, &spare));
        let shown = rescue::catch(move || show(&finished, &spent));
        _ = inputs.send(Input::Quit);
        simulation.join().ok().zip(drawing.join().ok()).and(shown)
    });
    let closed = shown.and_then(|shown| rescue::catch(|| app.close().and(shown)));
    closed.unwrap_or_else(|| Err(app.rescue()))
}

/// Ticks are owed by the clock, and it never waits for a picture, so a slow one costs frames and not ticks.
fn simulate(app: &mut App, inputs: &Receiver<Input>, jobs: &Sender<Job>, reports: &Receiver<Report>) {
    let mut interface = Interface::new();
    let (mut last, mut next) = (Instant::now(), Instant::now());
    loop {
        let waiting = inputs.len();
        let arriving =
            std::iter::from_fn(|| (Instant::now() < next).then(|| inputs.recv_deadline(next).ok())?);
        inputs.try_iter().take(waiting).chain(arriving).for_each(|input| interface.handle(app, input));
        if app.quitting {
            return;
        }
        reports.try_iter().for_each(|report| interface.note(app, report));
        let now = Instant::now();
        app.advance(now - std::mem::replace(&mut last, now), Some(now + 2 * FRAME));
        if !jobs.is_full() {
            if let Some(job) = interface.job(app) {
                _ = jobs.try_send(job);
            } else if app.is_idle() {
                inputs.recv_timeout(IDLE).into_iter().for_each(|input| interface.handle(app, input));
                last = Instant::now();
            }
        }
        next = (next + FRAME).max(now);
    }
}

/// A job is kept only while there is more of it to draw, since the world has to copy what it shares with one.
fn draw(mut screen: Screen, jobs: &Receiver<Job>, pictures: &Sender<Picture>, spare: &Receiver<Picture>) {
    let mut unfinished = None;
    loop {
        let next = match jobs.try_recv() {
            Err(error) if error.is_empty() => unfinished.take().or_else(|| jobs.recv().ok()),
            next => next.ok(),
        };
        let Some(mut job) = next else { return };
        let picture = screen.draw(&mut job, || spare.try_recv().unwrap_or_default());
        unfinished = screen.is_unfinished().then_some(job);
        if picture.is_some_and(|picture| pictures.send(picture).is_err()) {
            return;
        }
    }
}
