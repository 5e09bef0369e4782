//! The menu's tabs, and its pages of worlds, scenes and settings.

use egui::{Align2, FontId, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icon;
use grainfall::Scene;

use super::{
    listing::{Listing, Row, Wish},
    theme::{DIM, TEXT},
    thumbnails::{Source, Thumbnails},
    widgets::{Line, caption, done_typing, icon_button, pad},
};
use crate::{
    app::{App, Drawer, Question},
    base::text::capitalised,
    files::shelf::Item,
};

pub const LINE_WIDTH: f32 = 226.0;
const FIRST_BOX: &str = "480 x 300";
const SCALES: [f32; 5] = [0.75, 1.0, 1.25, 1.5, 2.0];

pub struct Menu {
    name: String,
    seed: String,
    size: String,
    listing: Listing,
}

impl Default for Menu {
    fn default() -> Self {
        Self {
            name: String::new(),
            seed: String::new(),
            size: FIRST_BOX.into(),
            listing: Listing::new("Open"),
        }
    }
}

pub fn tabs(ui: &mut Ui, app: &mut App) {
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 7.0);
        let pages = [
            (Drawer::Worlds, "Worlds"),
            (Drawer::Scenes, "Scenes"),
            (Drawer::Stamps, "Stamps"),
            (Drawer::Settings, "Settings"),
            (Drawer::Help, "Keys"),
        ];
        pages.into_iter().for_each(|(page, name)| _ = ui.selectable_value(&mut app.drawer, Some(page), name));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            app.drawer.take_if(|_| icon_button(ui, icon::X, "Close", false).clicked());
        });
    });
    ui.separator();
}

impl Menu {
    /// Looks at the disk again.
    pub fn open(&mut self, app: &App) {
        if app.drawer != Some(Drawer::Worlds) {
            return;
        }
        app.keep_thumbnail();
        let row = |item: Item| {
            let picture = app.files.home.thumbnail_of(&item.path).and_then(Item::at);
            Row {
                is_current: app.is_playing(&item.path),
                picture: picture.map(|it| Source::Picture(it.path, it.changed)),
                item,
            }
        };
        (self.listing.rows, self.listing.pending) = (app.saved_worlds().into_iter().map(row).collect(), None);
    }

    pub fn worlds(&mut self, ui: &mut Ui, app: &mut App, thumbnails: &mut Thumbnails) {
        let line = |hint, focus| Line { hint, width: LINE_WIDTH, focus };
        let (focus, mut outcome, mut stays) =
            (app.question.take_if(|it| *it == Question::Name).is_some(), None, true);
        let bounds = app.world.bounds();
        let about = if app.world.is_endless() {
            format!("seed {}", app.world.seed())
        } else {
            format!("{} × {}", bounds.width(), bounds.height())
        };
        caption(ui, &format!("This world · {about}"));
        if line("A name for it", focus).with_button(ui, &mut self.name, "Save as") {
            outcome = Some(app.save_as(&self.name).inspect(|_| self.name.clear()));
        }
        caption(ui, "Start another");
        if line("A seed, or none for any", false).with_button(ui, &mut self.seed, "New world") {
            (outcome, stays) = (Some(app.new_world(&self.seed)), false);
        }
        let size = &mut self.size;
        if line("Width x height", false).with_button(ui, size, "New box") {
            (outcome, stays) = (Some(app.new_box(size)), false);
        }
        caption(ui, "Saved worlds");
        self.listing.rows.is_empty().then(|| ui.weak("There are none yet."));
        match self.listing.show(ui, thumbnails, app.world.materials()) {
            Some(Wish::Open(path)) => (outcome, stays) = (Some(app.open_world(&path)), false),
            Some(Wish::Rename(path, name)) => outcome = Some(app.rename_world(&path, &name)),
            Some(Wish::Delete(path)) => outcome = Some(app.delete_world(&path)),
            None => {}
        }
        if outcome.is_some_and(|outcome| app.report(outcome)) {
            done_typing(ui.ctx());
            app.drawer.take_if(|_| !stays);
            self.open(app);
        }
    }
}

pub fn scenes(ui: &mut Ui, app: &mut App, thumbnails: &mut Thumbnails) {
    ScrollArea::vertical().id_salt("scenes").auto_shrink(false).show(ui, |ui| {
        let width = (ui.available_width() / 2.0).floor() - 2.0;
        let picture = vec2(width - 8.0, (width - 8.0) * 9.0 / 16.0);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            for name in Scene::names() {
                let title = capitalised(&name.replace('-', " "));
                let tile = pad(ui, picture + vec2(8.0, 28.0), &title, None);
                let place = egui::Rect::from_min_size(tile.rect.min + vec2(4.0, 4.0), picture);
                thumbnails.paint(ui, place, Some(Source::Scene(name)), app.world.materials());
                ui.painter().text(
                    place.center_bottom() + vec2(0.0, 3.0),
                    Align2::CENTER_TOP,
                    title,
                    FontId::proportional(14.0),
                    TEXT,
                );
                if tile.clicked() {
                    let outcome = app.open_scene(name);
                    app.drawer = app.drawer.filter(|_| outcome.is_err());
                    app.report(outcome);
                }
            }
        });
    });
}

fn weather(ui: &mut Ui, app: &mut App) {
    let mut it = app.world.climate();
    caption(ui, "This world's sky");
    ui.horizontal_wrapped(|ui| {
        let kinds = [
            (&mut it.nights, "Night"),
            (&mut it.rain, "Rain"),
            (&mut it.snow, "Snow"),
            (&mut it.wind, "Wind"),
            (&mut it.storms, "Storms"),
        ];
        kinds.into_iter().for_each(|(is_on, name)| _ = ui.checkbox(is_on, name));
    });
    if it != app.world.climate() {
        app.set_climate(it);
    }
}

pub fn settings(ui: &mut Ui, app: &mut App) {
    if app.world.weather(0).is_some() {
        weather(ui, app);
    }
    let (settings, home) = (&mut app.settings, &app.files.home);
    ScrollArea::vertical().id_salt("settings").auto_shrink(false).show(ui, |ui| {
        caption(ui, "Size of the panels");
        ui.horizontal(|ui| {
            SCALES.map(|scale| {
                ui.selectable_value(&mut settings.scale, scale, format!("{:.0}%", scale * 100.0))
            })
        });
        caption(ui, "Light");
        let mut is_visible = !settings.darkness;
        ui.checkbox(&mut is_visible, "Keep everything visible");
        settings.darkness = !is_visible;
        caption(ui, "Painting");
        ui.checkbox(&mut settings.paint_over_all, "Powders, liquids and gases paint over all");
        for (title, shelf) in [
            ("Worlds are in", &home.worlds),
            ("Stamps are in", &home.stamps),
            ("Pictures are in", &home.pictures),
        ] {
            caption(ui, title);
            ui.label(RichText::new(shelf.folder.display().to_string()).small().color(DIM));
        }
        ui.separator();
        app.quitting |= ui.button("Save and quit").clicked();
    });
}
