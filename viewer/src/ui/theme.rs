//! Colours, type and spacing.

use egui::{Color32, Context, CornerRadius, FontDefinitions, FontId, Shadow, Stroke, TextStyle, Theme, vec2};

pub const PANEL: Color32 = Color32::from_rgba_premultiplied(17, 20, 29, 240);
pub const EDGE: Color32 = Color32::from_rgb(58, 66, 88);
pub const WELL: Color32 = Color32::from_rgb(10, 12, 18);
pub const RAISED: Color32 = Color32::from_rgb(38, 44, 60);
pub const HOVERED: Color32 = Color32::from_rgb(56, 65, 88);
pub const TEXT: Color32 = Color32::from_rgb(236, 239, 245);
pub const DIM: Color32 = Color32::from_rgb(164, 173, 192);
pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 92);
pub const ON_ACCENT: Color32 = Color32::from_rgb(30, 22, 6);
pub const WARNING: Color32 = Color32::from_rgb(255, 128, 112);

pub fn colour(pixel: u32) -> Color32 {
    let [_, red, green, blue] = pixel.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn apply(context: &Context) {
    let mut fonts = FontDefinitions::default();
    egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        for (kind, size) in [
            (TextStyle::Small, 12.0),
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Heading, 18.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        // Nothing moves by itself, so that a paused window has nothing to draw.
        style.animation_time = 0.0;
        style.visuals.text_cursor.blink = false;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.25;
        (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(6.0, 5.0), vec2(8.0, 4.0));
        style.spacing.interact_size.y = 24.0;
        style.spacing.tooltip_width = 280.0;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.spacing.scroll.foreground_color = true;
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.window_stroke, visuals.extreme_bg_color) =
            (PANEL, Stroke::new(1.0, EDGE), WELL);
        (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (Color32::from_rgb(122, 88, 28), Stroke::new(1.0, TEXT));
        (visuals.weak_text_color, visuals.slider_trailing_fill) = (Some(DIM), true);
        let all = &mut visuals.widgets;
        for (widget, fill) in [
            (&mut all.noninteractive, RAISED),
            (&mut all.inactive, RAISED),
            (&mut all.hovered, HOVERED),
            (&mut all.active, EDGE),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
            (widget.corner_radius, widget.expansion) = (CornerRadius::same(5), 0.0);
        }
        all.noninteractive.bg_stroke.color = EDGE;
        all.inactive.bg_stroke = Stroke::new(1.0, Color32::from_rgb(84, 94, 122));
    });
}
