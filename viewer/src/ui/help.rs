//! The menu's page of keys.

use egui::{Grid, RichText, ScrollArea, Ui, vec2};

use super::theme::ACCENT;
use crate::{
    app::{keys::HELP, tools::TOOLS},
    base::text::capitalised,
};

pub fn show(ui: &mut Ui) {
    let tools = TOOLS.iter().map(|tool| (tool.key.to_ascii_uppercase().to_string(), capitalised(tool.name)));
    let rows = HELP.iter().map(|(keys, action)| (keys.to_string(), action.to_string())).chain(tools);
    ScrollArea::vertical().id_salt("help").auto_shrink(false).show(ui, |ui| {
        Grid::new("keys").min_row_height(14.0).spacing(vec2(8.0, 3.0)).show(ui, |ui| {
            for (keys, action) in rows {
                ui.label(RichText::new(keys).small().color(ACCENT));
                ui.label(RichText::new(action).small());
                ui.end_row();
            }
        });
    });
}
