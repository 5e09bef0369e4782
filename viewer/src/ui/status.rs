//! The line at the bottom, messages, and the signs for pause and speed.

use egui::{Align2, Color32, Context, Label, Rect, RichText, Ui, Vec2, pos2};
use egui_phosphor::regular as icon;
use grainfall::{Kind, Look};

use super::{
    theme::{ACCENT, DIM, ON_ACCENT, TEXT, WARNING},
    widgets::{GAP, Line, area, done_typing, frame, panel, swatch},
};
use crate::app::{App, Question, machines};

const HEIGHT: f32 = 26.0;
/// A message has at most this many lines.
const LINES: usize = 3;
const HINT: &str = "x, y";

/// The position that is being typed.
#[derive(Default)]
pub struct Jump(Option<String>);

fn under_pointer(app: &App) -> String {
    let at = app.cell();
    let Some(cell) = app.world.get(at) else { return "wall".into() };
    let mut text = app.world.materials()[cell.material].name().to_owned();
    if cell.kind == Kind::Liquid && cell.amount.cells() < 1.0 {
        text += &format!(" {:.0}%", cell.amount.cells() * 100.0);
    }
    if let Some(controls) = app.controls_at(at) {
        text.extend(controls.facing.map(|facing| format!(", facing {}", machines::word(facing))));
        text.extend(controls.dial.map(|(dial, number)| format!(", {}", machines::reading(dial, number))));
    }
    if cell.powered {
        text += ", on";
    }
    text += &format!(", {:.0} °C", cell.temperature.round() + 0.0);
    if app.look == Look::Air && matches!(cell.kind, Kind::Air | Kind::Gas) {
        let ((across, down), pressure) = (app.world.wind(at), app.world.air_pressure(at));
        text += &format!(
            ", pressure {:.1}, wind {:.1}",
            (pressure * 10.0).round() / 10.0 + 0.0,
            across.hypot(down)
        );
    }
    text
}

/// Returns its upper edge. The world can be painted through it.
pub fn show(context: &Context, app: &App, window: Rect) -> f32 {
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().interact_size.y = HEIGHT - 8.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let (material, at) = (&app.world.materials()[app.tools.material], app.cell());
        let parts = [
            (format!("{}, size {}", material.name(), app.tools.radius * 2 + 1), TEXT),
            (format!("{}  {}, {}", icon::CROSSHAIR_SIMPLE, at.x, at.y), DIM),
            (under_pointer(app), TEXT),
            (format!("{}  {}×", icon::MAGNIFYING_GLASS, app.view.zoom.scale()), DIM),
        ];
        let filming =
            app.files.animation.as_ref().map(|_| (format!("{}  GIF: F6 stops", icon::RECORD), WARNING));
        ui.horizontal(|ui| {
            let place = ui.allocate_space(Vec2::splat(13.0)).1;
            swatch(ui, place, material);
            ui.spacing_mut().item_spacing.x = 16.0;
            parts
                .into_iter()
                .chain(filming)
                .for_each(|(text, colour)| _ = ui.label(RichText::new(text).size(13.0).color(colour)));
        });
    };
    let top = window.bottom() - HEIGHT;
    let line = area("status", Align2::LEFT_TOP, pos2(window.left(), top)).interactable(false);
    line.show(context, |ui| frame().inner_margin(egui::vec2(GAP, 3.0)).show(ui, contents));
    top
}

/// Text on a plate, with its middle at `x`. It is only painted, so clicks go through. Returns where it is.
fn sign(context: &Context, pivot: Align2, at: egui::Pos2, width: f32, text: RichText, fill: Color32) -> Rect {
    let (name, style) = (format!("sign {}", text.text()), context.global_style());
    let mut job = std::sync::Arc::unwrap_or_clone(egui::WidgetText::from(text).into_layout_job(
        &style,
        egui::FontSelection::Default,
        egui::Align::Min,
    ));
    (job.wrap.max_width, job.wrap.max_rows) = (width - 4.0 * GAP, LINES);
    let galley = context.fonts_mut(|fonts| fonts.layout_job(job));
    let rect = pivot.anchor_size(at, galley.size() + Vec2::new(3.0 * GAP, 1.5 * GAP));
    let painter = context.layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::new(name)));
    painter.rect_filled(rect, 8, fill);
    painter.galley(rect.center() - galley.size() / 2.0, galley, TEXT);
    rect
}

pub fn signs(context: &Context, app: &mut App, jump: &mut Jump, room: Rect) {
    let middle = context.content_rect().center().x.max(room.left() + 120.0);
    let pace = match app.speed {
        _ if app.paused => Some(format!("{}  Paused", icon::PAUSE)),
        0 => None,
        speed if speed > 0 => Some(format!("{}× speed", 1 << speed)),
        speed => Some(format!("1/{} speed", 1 << -speed)),
    };
    let pace = pace.map(|text| RichText::new(text).size(17.0).color(ON_ACCENT));
    let top = pace.map_or(room.top(), |text| {
        sign(context, Align2::CENTER_TOP, pos2(middle, room.top()), room.width(), text, ACCENT).bottom() + GAP
    });
    let top = app.journey.title(app.world.tick()).map_or(top, |name| {
        sign(
            context,
            Align2::CENTER_TOP,
            pos2(middle, top),
            room.width(),
            RichText::new(name).size(24.0).color(ACCENT),
            super::theme::PANEL,
        )
        .bottom()
            + GAP
    });
    let warnings =
        app.files.autosave.failure.iter().chain(&app.files.material_error).map(|text| (text, WARNING));
    let lines = app.message.iter().map(|message| (&message.text, TEXT)).chain(warnings);
    lines.fold(room.bottom(), |bottom, (text, colour)| {
        let at = pos2(room.center().x, bottom);
        sign(
            context,
            Align2::CENTER_BOTTOM,
            at,
            room.width(),
            RichText::new(text).color(colour),
            super::theme::PANEL,
        )
        .top()
            - GAP / 2.0
    });
    jump.show(context, app, pos2(middle, top));
}

impl Jump {
    fn show(&mut self, context: &Context, app: &mut App, at: egui::Pos2) {
        let is_new = app.question.take_if(|it| *it == Question::Position).is_some();
        let Some(text) = (if is_new { Some(self.0.insert(String::new())) } else { self.0.as_mut() }) else {
            return;
        };
        let mut stays = true;
        panel(context, "jump", Align2::CENTER_TOP, at, |ui| {
            ui.add(Label::new("Jump to").extend());
            let (is_entered, has_focus) =
                Line { hint: HINT, width: 180.0, focus: is_new || ui.is_sizing_pass() }.show(ui, text);
            stays = if is_entered { !app.jump_to(text) } else { has_focus };
        });
        if self.0.take_if(|_| !stays).is_some() && context.memory(|it| it.has_focus(egui::Id::new(HINT))) {
            done_typing(context);
        }
    }
}
