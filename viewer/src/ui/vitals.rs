//! The explorer's health, fuel and breath, and its keys.

use egui::{Align2, Color32, Context, Rect, RichText, vec2};
use egui_phosphor::regular as icon;

use super::{
    theme::{ACCENT, DIM, WARNING, WELL},
    widgets::{area, frame},
};
use crate::{
    app::App,
    explorer::{BREATH, FUEL, HEALTH},
};

const AIR: Color32 = Color32::from_rgb(110, 190, 255);

/// The world can be painted through it.
pub fn show(context: &Context, app: &App, window: Rect) {
    let Some(it) = &app.journey.explorer else { return };
    let bars = [
        (icon::HEART, f32::from(it.health) / f32::from(HEALTH), WARNING),
        (icon::ROCKET, f32::from(it.fuel) / f32::from(FUEL), ACCENT),
        (icon::DROP, f32::from(it.breath) / f32::from(BREATH), AIR),
    ];
    area("vitals", Align2::RIGHT_BOTTOM, window.right_bottom()).interactable(false).show(context, |ui| {
        frame().inner_margin(vec2(8.0, 3.0)).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().interact_size.y = 18.0;
            ui.horizontal(|ui| {
                (window.width() > 1150.0).then(|| {
                    ui.label(
                        RichText::new("W jump, fly · E dig · F spray · G bomb · L light").small().color(DIM),
                    )
                });
                for (icon, share, colour) in bars {
                    ui.label(RichText::new(icon).color(colour));
                    let bar = ui.allocate_space(vec2(56.0, 8.0)).1;
                    ui.painter().rect_filled(bar, 3, WELL);
                    ui.painter().rect_filled(
                        bar.with_max_x(bar.min.x + bar.width() * share.min(1.0)),
                        3,
                        colour,
                    );
                }
            });
        });
    });
}
