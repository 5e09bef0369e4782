//! The row of buttons at the top. Each does just what its key does.

use egui::{Align2, Context, Rect, RichText, Slider, Ui, vec2};
use egui_phosphor::regular as icon;
use grainfall::Look;

use super::{
    theme::{ACCENT, EDGE},
    widgets::{ICON, area, frame, icon_button},
};
use crate::{
    app::{
        App, Drawer,
        tools::{MAX_RADIUS, TOOLS, Tool},
    },
    base::{
        input::{Input, Key},
        text::capitalised,
    },
};

const DIVIDER: f32 = 9.0;

fn icon_of(tool: Tool) -> &'static str {
    match tool {
        Tool::Brush => icon::PAINT_BRUSH,
        Tool::Line => icon::LINE_SEGMENT,
        Tool::Rect => icon::RECTANGLE,
        Tool::Ellipse => icon::CIRCLE,
        Tool::Fill => icon::PAINT_BUCKET,
        Tool::Pick => icon::EYEDROPPER,
        Tool::Heat => icon::FIRE,
        Tool::Cool => icon::SNOWFLAKE,
        Tool::Blast => icon::BOMB,
        Tool::Wind => icon::WIND,
        Tool::Hand => icon::HAND_GRABBING,
        Tool::Loosen => icon::LINK_BREAK,
        Tool::Hinge => icon::PUSH_PIN,
        Tool::Motor => icon::GEAR,
        Tool::Spark => icon::LIGHTNING,
        Tool::Adjust => icon::WRENCH,
        Tool::Select | Tool::Paste => icon::SELECTION,
        Tool::Pan => icon::ARROWS_OUT_CARDINAL,
    }
}

const fn function(number: u8) -> Input {
    Input::Key(Key::Function(number), true)
}

fn key_name(input: Input) -> String {
    match input {
        Input::Char(' ') => "Space".into(),
        Input::Char(key) => key.to_ascii_uppercase().into(),
        Input::Command(letter) => format!("Ctrl+{}", letter.to_ascii_uppercase()),
        Input::Key(Key::Function(number), _) => format!("F{number}"),
        Input::Key(Key::Enter, _) => "Enter".into(),
        _ => String::new(),
    }
}

struct Bar<'a> {
    ui: &'a mut Ui,
    app: &'a mut App,
}

impl Bar<'_> {
    fn button(&mut self, icon: &str, input: Input, is_on: bool, name: &str, hint: &str) {
        let key = if matches!(input, Input::Char(key) if self.app.is_explorers(key)) {
            String::new()
        } else {
            key_name(input)
        };
        let response = icon_button(self.ui, icon, name, is_on).on_hover_ui(|ui| {
            ui.horizontal(|ui| (ui.label(name), ui.label(RichText::new(key).color(ACCENT))));
            (!hint.is_empty()).then(|| ui.weak(hint));
        });
        if response.clicked() {
            // The pointer is on the button, so an explorer goes to the middle.
            let pointer = std::mem::replace(&mut self.app.pointer, (-1, -1));
            match input {
                Input::Char(key) if self.app.is_explorers(key) => self.app.choose_tool(key),
                _ => self.app.handle(input),
            }
            self.app.pointer = pointer;
            if let Input::Key(key, _) = input {
                self.app.handle(Input::Key(key, false));
            }
        }
    }

    fn divide(&mut self) {
        let rect = self.ui.allocate_space(vec2(DIVIDER, ICON)).1.shrink(4.0);
        self.ui.painter().rect_filled(rect, 0, EDGE);
    }

    fn tools(&mut self) {
        for it in TOOLS {
            self.button(
                icon_of(it.tool),
                Input::Char(it.key),
                self.app.tools.tool == it.tool,
                &capitalised(it.name),
                it.hint,
            );
        }
    }

    fn brush(&mut self) {
        self.ui.spacing_mut().slider_width = 64.0;
        let size =
            Slider::new(&mut self.app.tools.radius, 0..=MAX_RADIUS).logarithmic(true).smallest_positive(1.0);
        self.ui
            .add_sized(vec2(70.0, ICON), size.show_value(false))
            .on_hover_text("Brush size. The wheel changes it too.");
        let (tools, over_all) = (&self.app.tools, self.app.settings.paint_over_all);
        let switches = [
            (icon::SQUARE, Input::Char(';'), tools.square, "Square brush", "For the brush and the line."),
            (
                icon::FRAME_CORNERS,
                Input::Char(','),
                tools.hollow,
                "Hollow",
                "Rectangles and ellipses get a wall, half as thick as the brush.",
            ),
            (icon::CUBE, Input::Char('p'), tools.loose, "Loose", "Solids that you paint are free to fall."),
            (
                icon::SWAP,
                Input::Char('o'),
                tools.replace_only,
                "Replace",
                "Paint only over the material that a stroke starts on.",
            ),
            (
                icon::STACK,
                function(9),
                over_all,
                "Paint over all",
                "Otherwise powders, liquids and gases go only into air and gas.",
            ),
        ];
        switches
            .into_iter()
            .for_each(|(icon, input, is_on, name, hint)| self.button(icon, input, is_on, name, hint));
    }

    fn time(&mut self) {
        let (undo, redo) = self.app.world.history();
        for (icon, key, name, steps) in
            [(icon::ARROW_U_UP_LEFT, 'z', "Undo", undo), (icon::ARROW_U_UP_RIGHT, 'y', "Redo", redo)]
        {
            self.ui.set_opacity(if steps > 0 { 1.0 } else { 0.4 });
            self.button(icon, Input::Command(key), false, name, "");
        }
        self.ui.set_opacity(1.0);
        self.divide();
        let (paused, speed) = (self.app.paused, self.app.speed);
        self.button(
            if paused { icon::PLAY } else { icon::PAUSE },
            Input::Char(' '),
            paused,
            if paused { "Play" } else { "Pause" },
            "",
        );
        self.button(icon::SKIP_FORWARD, Input::Char('.'), false, "One tick", "");
        self.button(icon::REWIND, Input::Char('<'), speed < 0, "Slower", "");
        self.button(icon::FAST_FORWARD, Input::Char('>'), speed > 0, "Faster", "");
    }

    fn views(&mut self) {
        let app = &*self.app;
        let views = [
            (icon::PALETTE, function(4), app.look == Look::Flat, "Flat colours"),
            (icon::THERMOMETER, function(5), app.look == Look::Heat, "Heat view"),
            (icon::GAUGE, function(7), app.look == Look::Air, "Air view"),
            (icon::GRID_FOUR, function(3), app.overlay, "Chunks"),
            (icon::MAP_TRIFOLD, Input::Char('n'), app.minimap, "Minimap"),
            (icon::MAP_PIN, Input::Command('m'), app.map, "Map and bookmarks"),
            (
                icon::PERSON_SIMPLE_WALK,
                Input::Key(Key::Enter, true),
                app.journey.explorer.is_some(),
                "Explorer",
            ),
            (icon::CHART_LINE, function(8), app.settings.performance, "Performance"),
            (icon::CAMERA, function(2), false, "Screenshot"),
            (icon::QUESTION, function(1), app.drawer == Some(Drawer::Help), "Help"),
        ];
        views.into_iter().for_each(|(icon, input, is_on, name)| self.button(icon, input, is_on, name, ""));
    }
}

/// Returns its lower edge.
pub fn show(context: &Context, app: &mut App, window: Rect) -> f32 {
    let contents = |ui: &mut Ui| {
        ui.set_width(window.width() - 10.0);
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        ui.horizontal_wrapped(|ui| {
            let mut bar = Bar { ui, app };
            bar.button(
                icon::LIST,
                function(10),
                bar.app.drawer.is_some(),
                "Menu",
                "Worlds, scenes, stamps and settings.",
            );
            // With the buttons that each needs room for, since none is split between rows.
            let groups: [(fn(&mut _), usize); 4] =
                [(Bar::tools, 0), (Bar::brush, 8), (Bar::time, 7), (Bar::views, 10)];
            for (group, buttons) in groups {
                if bar.ui.available_size_before_wrap().x < buttons as f32 * (ICON + 2.0) + DIVIDER {
                    bar.ui.end_row();
                } else {
                    bar.divide();
                }
                group(&mut bar);
            }
        });
    };
    let shown = area("toolbar", Align2::LEFT_TOP, window.min)
        .show(context, |ui| frame().inner_margin(4).show(ui, contents));
    shown.response.rect.bottom()
}
