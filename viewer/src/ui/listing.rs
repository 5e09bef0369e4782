//! A list of saved files with thumbnails, to open, rename and delete.

use std::{path::PathBuf, time::SystemTime};

use egui::{Align, Label, Layout, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icon;
use grainfall::Materials;

use super::{
    theme::{ACCENT, DIM, WARNING},
    thumbnails::{Source, Thumbnails},
    widgets::{Line, done_typing, icon_button, pad},
};
use crate::files::shelf::Item;

const PICTURE: egui::Vec2 = vec2(116.0, 67.0);

pub struct Row {
    pub item: Item,
    pub picture: Option<Source>,
    pub is_current: bool,
}

#[derive(Clone)]
pub enum Wish {
    Open(PathBuf),
    Rename(PathBuf, String),
    Delete(PathBuf),
}

pub struct Listing {
    /// What opening one is called.
    verb: &'static str,
    pub rows: Vec<Row>,
    /// The rename or the deletion that the user has begun.
    pub pending: Option<Wish>,
    wants_focus: bool,
}

fn age(time: SystemTime) -> String {
    let minutes = time.elapsed().unwrap_or_default().as_secs() / 60;
    match [(minutes / 1440, "day"), (minutes / 60, "hour"), (minutes, "minute")]
        .into_iter()
        .find(|it| it.0 > 0)
    {
        Some((count, unit)) => format!("{count} {unit}{} ago", if count == 1 { "" } else { "s" }),
        None => "Just now".into(),
    }
}

impl Listing {
    pub fn new(verb: &'static str) -> Self {
        Self { verb, rows: Vec::new(), pending: None, wants_focus: false }
    }

    pub fn show(&mut self, ui: &mut Ui, thumbnails: &mut Thumbnails, materials: &Materials) -> Option<Wish> {
        let (rows, mut wish) = (std::mem::take(&mut self.rows), None);
        ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false).show_rows(
            ui,
            PICTURE.y,
            rows.len(),
            |ui, range| {
                for row in &rows[range] {
                    ui.horizontal_top(|ui| {
                        let picture = pad(
                            ui,
                            PICTURE,
                            &format!("Open {}", row.item.name),
                            row.is_current.then_some(ACCENT),
                        );
                        thumbnails.paint(ui, picture.rect.shrink(2.0), row.picture.clone(), materials);
                        let chosen =
                            ui.with_layout(Layout::top_down(Align::Min), |ui| self.details(ui, row)).inner;
                        wish = picture
                            .clicked()
                            .then(|| Wish::Open(row.item.path.clone()))
                            .or(chosen)
                            .or(wish.take());
                    });
                }
            },
        );
        self.rows = rows;
        wish
    }

    fn details(&mut self, ui: &mut Ui, row: &Row) -> Option<Wish> {
        let Item { name, path, changed } = &row.item;
        ui.spacing_mut().item_spacing.y = 2.0;
        let verb = match &mut self.pending {
            Some(Wish::Rename(own, text)) if own == path => {
                let line = Line {
                    hint: "New name",
                    width: ui.available_width(),
                    focus: std::mem::take(&mut self.wants_focus),
                };
                if line.show(ui, text).0 {
                    return self.confirm(name).or_else(|| {
                        done_typing(ui.ctx());
                        None
                    });
                }
                "Rename"
            }
            Some(Wish::Delete(own)) if own == path => {
                ui.add(Label::new(name).truncate());
                ui.label(RichText::new("It cannot be brought back.").small().color(WARNING));
                "Delete"
            }
            _ => {
                ui.add(Label::new(name).truncate());
                ui.label(
                    RichText::new(if row.is_current { "Playing now".into() } else { age(*changed) })
                        .small()
                        .color(DIM),
                );
                return ui.horizontal(|ui| self.buttons(ui, row)).inner;
            }
        };
        let (is_sure, is_not) =
            ui.horizontal(|ui| (ui.button(verb).clicked(), ui.button("Cancel").clicked())).inner;
        self.pending.take_if(|_| is_not);
        is_sure.then(|| self.confirm(name))?
    }

    /// It stays pending, so that a name that is refused can be mended. The list is read anew once it is done.
    fn confirm(&mut self, name: &str) -> Option<Wish> {
        self.pending.take_if(|it| matches!(it, Wish::Rename(_, text) if text.trim() == name));
        self.pending.clone()
    }

    fn buttons(
        &mut self,
        ui: &mut Ui,
        Row { item: Item { name, path, .. }, is_current, .. }: &Row,
    ) -> Option<Wish> {
        let opens = !is_current && ui.button(self.verb).clicked();
        if icon_button(ui, icon::PENCIL_SIMPLE, &format!("Rename {name}"), false)
            .on_hover_text("Rename")
            .clicked()
        {
            (self.pending, self.wants_focus) = (Some(Wish::Rename(path.clone(), name.clone())), true);
        }
        if !is_current
            && icon_button(ui, icon::TRASH, &format!("Delete {name}"), false)
                .on_hover_text("Delete")
                .clicked()
        {
            self.pending = Some(Wish::Delete(path.clone()));
        }
        opens.then(|| Wish::Open(path.clone()))
    }
}
