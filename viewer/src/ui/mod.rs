//! The interface, in egui: it shares out the input, lays out the panels, and says what there is to draw.

mod help;
mod layout;
mod listing;
mod machine;
mod marks;
mod menu;
mod minimap;
mod palette;
mod performance;
mod router;
mod scale;
mod stamps;
mod status;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnails;
mod toolbar;
mod vitals;
mod widgets;

use std::time::{Duration, Instant};

use egui::{Context, FullOutput, RawInput, ViewportId, epaint::ClippedShape};
use grainfall::{Camera, Look};
use layout::Layout;
use router::Router;

use crate::{
    app::App,
    base::input::Input,
    files::pictures::Animation,
    screen::{Job, Panels, Report},
};

/// How often figures on the panels follow a running world, and how often the minimap does.
const FIGURES_EVERY: Duration = Duration::from_millis(100);
const MINIMAP_EVERY: Duration = Duration::from_millis(250);
const GIF_EVERY: Duration = Duration::from_millis(Animation::TICKS_PER_FRAME * 1000 / 60 - 5);
const MAX_DRAWING_THREADS: usize = 4;

/// What a picture depends on, besides the panels.
#[derive(Clone, Copy, PartialEq)]
struct Moment {
    revision: u64,
    camera: Camera,
    tick: u64,
}

impl Moment {
    fn of(app: &App) -> Self {
        Self { revision: app.revision, camera: app.view.camera(), tick: app.world.tick() }
    }
}

pub struct Interface {
    context: Context,
    router: Router,
    layout: Layout,
    started: Instant,
    /// What the last passes have made, until it is handed on.
    output: Option<FullOutput>,
    /// When egui wants its next pass.
    due: Option<Instant>,
    /// The last pass, the last job and the last minimap.
    laid: Option<(Moment, Instant)>,
    drawn: Option<Moment>,
    mapped: Option<(Moment, minimap::Shown, Instant)>,
    filmed: Option<Instant>,
}

impl Interface {
    pub fn new() -> Self {
        let context = Context::default();
        theme::apply(&context);
        Self {
            context,
            router: Router::default(),
            layout: Layout::default(),
            started: Instant::now(),
            output: None,
            due: None,
            laid: None,
            drawn: None,
            mapped: None,
            filmed: None,
        }
    }

    /// A click or a key may open a panel that the very next one is meant for, so each has a pass of its own.
    pub fn handle(&mut self, app: &mut App, input: Input) {
        self.router.route(&self.context, app, input);
        if !matches!(input, Input::Pointer(..) | Input::Resize(..) | Input::Wheel(_) | Input::Quit) {
            self.pass(app);
            // What a click opens is first shown in the pass after it.
            matches!(input, Input::Button(_, false)).then(|| self.pass(app));
        }
    }

    pub fn note(&mut self, app: &mut App, report: Report) {
        match report {
            Report::Drawn(time) => app.meter.note_frame(time),
            Report::Say(text) => app.say(text),
        }
    }

    fn pass(&mut self, app: &mut App) {
        let (scale, (width, height), before) = (scale::scale(app), app.view.camera().size(), Moment::of(app));
        let mut input = RawInput {
            screen_rect: Some(egui::Rect::from_min_size(
                egui::Pos2::ZERO,
                egui::vec2(width as f32, height as f32) / scale,
            )),
            time: Some(self.started.elapsed().as_secs_f64()),
            ..self.router.take()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let output = self.context.run_ui(input, |ui| self.layout.show(ui.ctx(), app));
        let delay = output.viewport_output.get(&ViewportId::ROOT).map(|it| it.repaint_delay);
        self.due = delay.and_then(|delay| Instant::now().checked_add(delay));
        self.laid = Some((before, Instant::now()));
        self.output.get_or_insert_default().append(output);
    }

    fn is_stale(&self, app: &App) -> bool {
        let Some((laid, at)) = self.laid else { return true };
        let now = Moment::of(app);
        Moment { tick: now.tick, ..laid } != now
            || laid.tick != now.tick && (at.elapsed() >= FIGURES_EVERY || marks::move_with_ticks(app))
            || self.due.is_some_and(|due| due <= Instant::now())
            || self.context.has_requested_repaint() && at.elapsed() >= FIGURES_EVERY
    }

    /// What there is to draw, unless the last picture still holds.
    pub fn job(&mut self, app: &mut App) -> Option<Job> {
        if app.files.animation.as_ref().is_some_and(|it| it.size != app.view.camera().size()) {
            app.toggle_animation();
        }
        if self.is_stale(app) {
            self.pass(app);
        }
        let (now, inset) = (Moment::of(app), self.layout.minimap);
        let is_mapped = |(moment, old, at): (Moment, minimap::Shown, Instant)| {
            // The fog of the large map is on a panel, which must not run ahead of what is under it.
            let is_alike =
                inset.is_some_and(|new| new.inset == old.inset && (!app.map || new.camera == old.camera));
            is_alike && (moment == now || at.elapsed() < MINIMAP_EVERY)
        };
        let minimap = inset.filter(|_| !self.mapped.is_some_and(is_mapped)).map(|shown| {
            self.mapped = Some((now, shown, Instant::now()));
            app.world.capture(&shown.camera, Look::Natural)
        });
        let is_due = self.filmed.is_none_or(|last| last.elapsed() >= GIF_EVERY);
        let film = app.files.animation.as_ref().filter(|_| is_due).and_then(Animation::inlet);
        self.filmed = film.as_ref().map(|_| Instant::now()).or(self.filmed);
        let is_new = self.drawn.replace(now) != Some(now);
        (is_new || self.output.is_some() || minimap.is_some() || film.is_some()).then(|| Job {
            world: picture(app),
            size: now.camera.size(),
            title: app.world_name().map_or("Grainfall".into(), |name| format!("Grainfall - {name}")),
            darkness: app.settings.darkness,
            threads: (app.world.stats().threads / 2).clamp(1, MAX_DRAWING_THREADS),
            inset: inset.map(|it| it.inset),
            minimap,
            panels: self.output.take().map(|it| Panels {
                primitives: self.context.tessellate(apart(it.shapes), it.pixels_per_point),
                textures: it.textures_delta,
                scale: it.pixels_per_point,
            }),
            screenshot: app.files.screenshot.take(),
            film,
        })
    }
}

fn picture(app: &App) -> grainfall::Capture {
    let mut picture = app.world.capture(&app.view.camera(), app.look);
    app.journey.explorer.iter().for_each(|it| it.draw(&mut picture));
    picture
}

/// egui joins shapes that are clipped alike, and the painter does a whole mesh again when any of it changes. So shapes
/// that follow each other but lie apart get clips of their own.
fn apart(mut shapes: Vec<ClippedShape>) -> Vec<ClippedShape> {
    const NEAR: f32 = 8.0;
    let bounds = |it: &ClippedShape| it.shape.visual_bounding_rect().expand(2.0).intersect(it.clip_rect);
    shapes.retain(|it| bounds(it).is_positive());
    let mut rest = &mut shapes[..];
    while let Some(mut all) = rest.first().map(bounds) {
        let is_near = |it: &&ClippedShape| {
            let is_near = it.clip_rect == rest[0].clip_rect && all.expand(NEAR).intersects(bounds(it));
            all = if is_near { all.union(bounds(it)) } else { all };
            is_near
        };
        let count = rest.iter().take_while(is_near).count().max(1);
        rest.split_off_mut(..count).into_iter().flatten().for_each(|it| it.clip_rect = all);
    }
    shapes
}
