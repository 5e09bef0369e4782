//! The menu's page of stamps.

use egui::Ui;

use super::{
    listing::{Listing, Row, Wish},
    menu::LINE_WIDTH,
    thumbnails::{Source, Thumbnails},
    widgets::{Line, caption, done_typing},
};
use crate::{
    app::{App, Drawer, Question},
    files::shelf::{self, Item},
};

pub struct Stamps {
    name: String,
    wanted: String,
    /// The stamp that was last saved or placed when the list was read.
    last: String,
    listing: Listing,
}

impl Default for Stamps {
    fn default() -> Self {
        Self {
            name: String::new(),
            wanted: String::new(),
            last: String::new(),
            listing: Listing::new("Place"),
        }
    }
}

impl Stamps {
    /// Looks at the disk again.
    pub fn open(&mut self, app: &App) {
        if app.drawer == Some(Drawer::Stamps) {
            let row = |item: Item| Row {
                picture: Some(Source::Stamp(item.path.clone(), item.changed)),
                is_current: false,
                item,
            };
            (self.listing.rows, self.listing.pending) =
                (app.files.home.stamps.list().into_iter().map(row).collect(), None);
            (self.last, self.wanted) = (app.files.last_stamp.clone(), app.files.last_stamp.clone());
        }
    }

    pub fn show(&mut self, ui: &mut Ui, app: &mut App, thumbnails: &mut Thumbnails) {
        if self.last != app.files.last_stamp {
            self.open(app);
        }
        let (focus, mut outcome) = (app.question.take_if(|it| *it == Question::Stamp).is_some(), None);
        caption(ui, "Save the selection");
        if (Line { hint: "A name for the stamp", width: LINE_WIDTH, focus: false }).with_button(
            ui,
            &mut self.name,
            "Save stamp",
        ) {
            outcome = Some(app.save_stamp(&self.name).inspect(|_| self.name.clear()));
        }
        caption(ui, "Place one");
        if (Line { hint: "A name, or the path of a PNG", width: LINE_WIDTH, focus }).with_button(
            ui,
            &mut self.wanted,
            "Place",
        ) {
            app.find_stamp(&self.wanted).then(|| done_typing(ui.ctx()));
        }
        caption(ui, "Saved stamps");
        self.listing
            .rows
            .is_empty()
            .then(|| ui.weak("There are none yet. Select an area with M, and save it."));
        match self.listing.show(ui, thumbnails, app.world.materials()) {
            Some(Wish::Open(path)) => app.load_stamp(&path),
            Some(Wish::Rename(path, name)) => {
                outcome = Some(
                    app.files
                        .home
                        .stamps
                        .rename(&path, &name)
                        .map(|new| format!("It is now {}", new.display())),
                );
            }
            Some(Wish::Delete(path)) => outcome = Some(shelf::delete(&path)),
            None => {}
        }
        if outcome.is_some_and(|outcome| app.report(outcome)) {
            done_typing(ui.ctx());
            self.open(app);
        }
    }
}
