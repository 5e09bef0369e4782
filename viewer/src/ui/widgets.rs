//! The parts that panels are made of.

use egui::{
    Align2, Area, Color32, Context, FontId, Frame, Id, Key, Pos2, Rect, Response, RichText, Sense, Stroke,
    StrokeKind, TextEdit, Ui, Vec2, WidgetInfo, WidgetType,
    text::{CCursor, CCursorRange},
};
use grainfall::{Kind, Material};

use super::theme::{ACCENT, DIM, EDGE, HOVERED, ON_ACCENT, PANEL, TEXT, colour};

/// Between panels, and inside their edges.
pub const GAP: f32 = 8.0;
pub const ICON: f32 = 26.0;
/// The most that can be typed in a line.
const MAX_TEXT: usize = 1024;

pub fn frame() -> Frame {
    Frame::new().fill(PANEL).stroke(Stroke::new(1.0, EDGE)).corner_radius(8).inner_margin(GAP)
}

pub fn area(name: &str, pivot: Align2, at: Pos2) -> Area {
    Area::new(Id::new(name)).pivot(pivot).fixed_pos(at).fade_in(false).constrain(false)
}

/// Returns where it is.
pub fn panel(context: &Context, name: &str, pivot: Align2, at: Pos2, contents: impl FnOnce(&mut Ui)) -> Rect {
    area(name, pivot, at).show(context, |ui| frame().show(ui, contents)).response.rect
}

pub fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).size(11.0).extra_letter_spacing(0.8).color(DIM));
}

/// A place to click that paints only its ground. `name` is what tests and screen readers know it by.
pub fn pad(ui: &mut Ui, size: Vec2, name: &str, chosen: Option<Color32>) -> Response {
    let response = ui.allocate_response(size, Sense::CLICK);
    response
        .widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), chosen.is_some(), name));
    if let Some(fill) = chosen.or(response.hovered().then_some(HOVERED)) {
        ui.painter().rect_filled(response.rect, 5, fill);
    }
    response
}

pub fn icon_button(ui: &mut Ui, icon: &str, name: &str, is_on: bool) -> Response {
    let response = pad(ui, Vec2::splat(ICON), name, is_on.then_some(ACCENT));
    let colour = if is_on { ON_ACCENT } else { TEXT };
    ui.painter().text(
        response.rect.center(),
        Align2::CENTER_CENTER,
        icon,
        FontId::proportional(19.0),
        colour,
    );
    response
}

/// It has a light edge and a dark one, so any colour shows, and its shape tells the kind.
pub fn swatch(ui: &Ui, rect: Rect, material: &Material) {
    let side = rect.width() as u8;
    let corners = match material.kind() {
        Kind::Liquid => egui::CornerRadius { nw: 1, ne: 1, sw: side / 2, se: side / 2 },
        Kind::Powder => egui::CornerRadius { nw: side / 2, ne: side / 2, sw: 1, se: 1 },
        Kind::Gas => (side / 2).into(),
        _ => 2.into(),
    };
    let fill =
        if material.kind() == Kind::Air { Color32::TRANSPARENT } else { colour(material.colour().pixel()) };
    ui.painter().rect(
        rect,
        corners,
        fill,
        Stroke::new(1.0, Color32::from_black_alpha(110)),
        StrokeKind::Inside,
    );
    ui.painter().rect_stroke(
        rect,
        corners,
        Stroke::new(1.0, Color32::from_white_alpha(90)),
        StrokeKind::Outside,
    );
}

/// A line to type in.
pub struct Line<'a> {
    pub hint: &'a str,
    pub width: f32,
    /// Takes the keyboard now, with all of its text selected.
    pub focus: bool,
}

impl Line<'_> {
    /// Returns whether Enter was pressed in it, and whether it has the keyboard. It keeps that after Enter, so that what is
    /// refused can be mended: see `done_typing`.
    pub fn show(self, ui: &mut Ui, text: &mut String) -> (bool, bool) {
        let id = Id::new(self.hint);
        if self.focus {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
            state.store(ui.ctx(), id);
        }
        let edit = TextEdit::singleline(text).id(id).hint_text(self.hint).char_limit(MAX_TEXT);
        let response = ui.add(edit.desired_width(self.width).margin(egui::vec2(6.0, 4.0)));
        response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, self.hint));
        let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if self.focus || is_entered {
            response.request_focus();
        }
        (is_entered, response.has_focus())
    }

    /// With a button after it. Returns whether that was clicked or Enter was pressed.
    pub fn with_button(self, ui: &mut Ui, text: &mut String, button: &str) -> bool {
        let row = |ui: &mut Ui| {
            let (is_entered, _) = self.show(ui, text);
            ui.add(egui::Button::new(button).min_size(egui::vec2(ui.available_width(), 24.0))).clicked()
                || is_entered
        };
        ui.horizontal(row).inner
    }
}

/// Gives the keyboard back to the world.
pub fn done_typing(context: &Context) {
    context.memory_mut(|memory| memory.stop_text_input());
}
