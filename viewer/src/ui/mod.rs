//! Puts the window's picture together: the world, marks on it, and panels over it.

mod canvas;
mod marks;
mod panels;

use std::time::{Duration, Instant};

pub use canvas::Picture;
use grainfall::{Camera, Renderer};

use crate::{app::App, files::pictures::Animation};

/// The time in each frame for drawing chunks that are not simulated.
const BUDGET: Duration = Duration::from_millis(6);
const MINIMAP_EVERY: Duration = Duration::from_millis(250);
const GIF_EVERY: Duration = Duration::from_millis(Animation::TICKS_PER_FRAME * 1000 / 60);

/// Ticks and frames in the last second.
#[derive(Default)]
struct Rates {
    since: Option<(Instant, u64)>,
    frames: u32,
    shown: (f64, f64),
}

impl Rates {
    fn update(&mut self, tick: u64) {
        let (start, first) = *self.since.get_or_insert((Instant::now(), tick));
        let seconds = start.elapsed().as_secs_f64();
        if seconds >= 1.0 {
            self.shown = (tick.saturating_sub(first) as f64 / seconds, f64::from(self.frames) / seconds);
            (self.since, self.frames) = (Some((Instant::now(), tick)), 0);
        }
    }
}

#[derive(Default)]
pub struct Screen {
    world: Renderer,
    minimap: Renderer,
    /// The minimap as it was last drawn, and when.
    mapped: Option<(Camera, Instant)>,
    filmed: Option<Instant>,
    rates: Rates,
    /// What the panels last showed.
    shown: (u64, Vec<(String, u32)>),
}

impl Screen {
    /// Draws the world, and returns whether the window needs a new picture.
    pub fn update(&mut self, app: &mut App) -> bool {
        self.rates.update(app.world.tick());
        self.rates.frames += 1;
        self.world.set_look(app.look);
        self.world.set_budget((!app.files.wants_screenshot).then_some(BUDGET));
        let drawn = self.world.draw(&app.world, &app.view.camera());
        let changed = drawn.unwrap_or_else(|error| {
            app.say(error);
            true
        });
        self.capture(app);
        let changed = self.update_minimap(app) || changed || app.overlay && !app.paused;
        let shown = (app.revision, panels::status(app, self.rates.shown));
        std::mem::replace(&mut self.shown, shown) != self.shown || changed
    }

    fn capture(&mut self, app: &mut App) {
        if std::mem::take(&mut app.files.wants_screenshot) {
            app.take_screenshot(self.world.pixels());
        }
        let due = self.filmed.is_none_or(|last| last.elapsed() >= GIF_EVERY - Duration::from_millis(5));
        match &app.files.animation {
            Some(animation) if animation.size != app.view.camera().size() => app.toggle_animation(),
            Some(animation) if due && !animation.is_behind() => {
                animation.add(self.world.pixels());
                self.filmed = Some(Instant::now());
            }
            _ => {}
        }
    }

    fn update_minimap(&mut self, app: &App) -> bool {
        let Some((camera, _)) = app.view.minimap(app.ui_scale()).filter(|_| app.minimap) else {
            self.mapped = None;
            return false;
        };
        let recent =
            |(last, at): (Camera, Instant)| last.size() == camera.size() && at.elapsed() < MINIMAP_EVERY;
        if self.minimap.is_complete() && self.mapped.is_some_and(recent) {
            return false;
        }
        self.minimap.set_budget(Some(BUDGET / 3));
        let drawn = self.minimap.draw(&app.world, &camera);
        self.mapped = drawn.is_ok().then(|| (camera, Instant::now()));
        drawn.unwrap_or(true)
    }

    /// The picture for the window, in the memory of an old one.
    pub fn compose(&self, app: &App, mut picture: Picture) -> Picture {
        picture.size = app.view.camera().size();
        picture.pixels.clear();
        picture.pixels.extend_from_slice(self.world.pixels());
        picture.pixels.resize(picture.size.0 as usize * picture.size.1 as usize, 0);
        marks::draw(&mut picture, app);
        if let Some(((camera, _), (_, corner))) = self.mapped.zip(app.view.minimap(app.ui_scale())) {
            panels::minimap(&mut picture, app, &camera, corner, self.minimap.pixels());
        }
        panels::draw(&mut picture, app, &self.shown.1);
        picture
    }
}
