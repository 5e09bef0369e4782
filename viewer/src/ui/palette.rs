//! The materials to choose from, and the card of one.

use egui::{Align2, Context, FontId, Rect, RichText, ScrollArea, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;
use grainfall::{Kind, Material, MaterialId, Materials};

use super::{
    theme::{ACCENT, DIM, HOVERED, ON_ACCENT, TEXT},
    widgets::{GAP, Line, caption, done_typing, icon_button, pad, panel, swatch},
};
use crate::{
    app::{App, Question, palette},
    base::text::capitalised,
};

const WIDTH: f32 = 252.0;
const ROW: f32 = 21.0;
/// The card's share of the height, and the most that it takes.
const CARD: (f32, f32) = (0.25, 190.0);
/// In less height than this the categories scroll with the list.
const ROOMY: f32 = 480.0;

#[derive(Default)]
pub struct Palette {
    search: String,
    /// What was last looked for, and found.
    found: (String, Vec<MaterialId>),
    /// `None` lists them all.
    category: Option<String>,
    hovered: Option<MaterialId>,
}

/// Air comes first among the materials, but should not put its category first.
fn categories(materials: &Materials) -> Vec<&str> {
    materials.iter().skip(1).map(Material::category).fold(Vec::new(), |mut all, category| {
        all.extend(Some(category).filter(|it| !all.contains(it)));
        all
    })
}

impl Palette {
    /// Returns its right edge.
    pub fn show(&mut self, context: &Context, app: &mut App, room: Rect) -> f32 {
        let shown = panel(context, "palette", Align2::LEFT_TOP, room.min, |ui| {
            let (materials, height) = (app.world.materials().clone(), room.height() - 2.0 * GAP - 2.0);
            ui.set_width(WIDTH);
            ui.set_height(height);
            self.hovered = None;
            self.ask(ui, app, &materials);
            let is_roomy = height >= ROOMY;
            is_roomy.then(|| self.categories(ui, &materials));
            let rest = ui.max_rect().top() + height - (height * CARD.0).min(CARD.1) - ui.cursor().top();
            ScrollArea::vertical()
                .id_salt((&self.search, &self.category))
                .min_scrolled_height(0.0)
                .max_height(rest)
                .auto_shrink(false)
                .show(ui, |ui| {
                    (!is_roomy && self.search.is_empty()).then(|| self.categories(ui, &materials));
                    self.list(ui, app, &materials);
                });
            ui.separator();
            card(ui, app, &materials, self.hovered.unwrap_or(app.tools.material));
        });
        shown.right()
    }

    fn ask(&mut self, ui: &mut Ui, app: &mut App, materials: &Materials) {
        let focus = app.question.take_if(|it| *it == Question::Material).is_some();
        let hint = "Search by name, tag or behaviour";
        let (is_entered, _) = Line { hint, width: WIDTH, focus }.show(ui, &mut self.search);
        if self.found.0 != self.search {
            self.found = (self.search.clone(), palette::search(materials, &self.search));
        }
        // Another world may have other materials.
        self.found.1.retain(|&id| materials.iter().any(|it| it.id() == id));
        match self.found.1.first() {
            _ if !is_entered || self.search.trim().is_empty() => {}
            Some(&best) => app.choose(best),
            None => app.say(format!("No material matches `{}`.", self.search)),
        }
        if is_entered || ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.search.clear();
        }
        is_entered.then(|| done_typing(ui.ctx()));
    }

    fn categories(&mut self, ui: &mut Ui, materials: &Materials) {
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding) =
                (vec2(2.0, 2.0), vec2(5.0, 2.0));
            ui.spacing_mut().interact_size.y = 19.0;
            for category in [None].into_iter().chain(categories(materials).into_iter().map(Some)) {
                let is_open = self.search.is_empty() && self.category.as_deref() == category;
                if ui
                    .selectable_label(
                        is_open,
                        RichText::new(capitalised(category.unwrap_or("all"))).size(12.5),
                    )
                    .clicked()
                {
                    (self.category, self.search) = (category.map(str::to_owned), String::new());
                }
            }
        });
    }

    fn list(&mut self, ui: &mut Ui, app: &mut App, materials: &Materials) {
        let named =
            |names: &[String]| names.iter().filter_map(|name| materials.id(name).ok()).collect::<Vec<_>>();
        if !self.search.trim().is_empty() {
            let title = if self.found.1.is_empty() { "Nothing found" } else { "Found" };
            return self.group(ui, app, title, &self.found.1.clone());
        }
        let (favourites, recents) = (named(&app.settings.favourites), named(&app.settings.recents));
        self.shelf(ui, app, (icon::STAR, "Favourite"), &favourites, "A right click keeps one here.");
        self.shelf(
            ui,
            app,
            (icon::CLOCK_COUNTER_CLOCKWISE, "Recent"),
            &recents,
            "What you paint with comes here.",
        );
        let open = self.category.clone().filter(|open| categories(materials).contains(&open.as_str()));
        for category in
            categories(materials).into_iter().filter(|it| open.as_deref().is_none_or(|open| open == *it))
        {
            let ids: Vec<_> =
                materials.iter().filter(|it| it.category() == category).map(Material::id).collect();
            self.group(ui, app, category, &ids);
        }
    }

    /// A row of swatches. It is there when it is empty too, so that the list does not move as it fills.
    fn shelf(
        &mut self,
        ui: &mut Ui,
        app: &mut App,
        (icon, title): (&str, &str),
        ids: &[MaterialId],
        hint: &str,
    ) {
        const SIDE: f32 = 24.0;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(2.0);
            ui.add_sized(Vec2::splat(SIDE), egui::Label::new(RichText::new(icon).color(DIM)))
                .on_hover_text(title);
            ids.is_empty().then(|| ui.label(RichText::new(hint).small().color(DIM)));
            for &id in ids {
                let material = &app.world.materials()[id];
                let response = pad(
                    ui,
                    Vec2::splat(SIDE),
                    &format!("{title}: {}", material.name()),
                    (id == app.tools.material).then_some(HOVERED),
                );
                swatch(ui, response.rect.shrink(4.0), material);
                self.respond(&response.on_hover_text(material.name()), app, id);
            }
        });
    }

    fn group(&mut self, ui: &mut Ui, app: &mut App, title: &str, ids: &[MaterialId]) {
        caption(ui, title);
        let size = vec2((ui.available_width() / 2.0).floor() - 1.0, ROW);
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (Vec2::ZERO, ROW);
            for &id in ids {
                let (material, is_chosen) = (&app.world.materials()[id], id == app.tools.material);
                let response = pad(ui, size, material.name(), is_chosen.then_some(ACCENT));
                let (rect, colour) = (response.rect, if is_chosen { ON_ACCENT } else { TEXT });
                if ui.is_rect_visible(rect) {
                    swatch(
                        ui,
                        Rect::from_center_size(rect.left_center() + vec2(11.0, 0.0), Vec2::splat(13.0)),
                        material,
                    );
                    let mut name = egui::text::LayoutJob::simple_singleline(
                        material.name().into(),
                        FontId::proportional(13.0),
                        colour,
                    );
                    name.wrap = egui::text::TextWrapping::truncate_at_width(size.x - 24.0);
                    let name = ui.painter().layout_job(name);
                    ui.painter().galley(rect.left_center() + vec2(23.0, -name.size().y / 2.0), name, colour);
                }
                self.respond(&response, app, id);
            }
        });
    }

    fn respond(&mut self, response: &egui::Response, app: &mut App, id: MaterialId) {
        self.hovered = response.hovered().then_some(id).or(self.hovered);
        if response.clicked() {
            app.choose(id);
        } else if response.secondary_clicked() {
            app.toggle_favourite(id);
        }
    }
}

fn card(ui: &mut Ui, app: &mut App, materials: &Materials, id: MaterialId) {
    let material = &materials[id];
    ui.horizontal(|ui| {
        let place = ui.allocate_space(Vec2::splat(24.0)).1;
        swatch(ui, place.shrink(1.0), material);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let is_favourite = app.settings.favourites.iter().any(|name| name == material.name());
            let star = icon_button(ui, icon::STAR, "Favourite", is_favourite);
            if star.on_hover_text("Keep it at the top. A right click on a material does the same.").clicked()
            {
                app.toggle_favourite(id);
            }
            let name = egui::Label::new(RichText::new(material.name()).heading()).truncate();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.add(name));
        });
    });
    ScrollArea::vertical()
        .id_salt(("card", material.name()))
        .min_scrolled_height(0.0)
        .auto_shrink(false)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            let water = materials.id("water").map_or(1.0, |water| materials[water].density());
            let floats = if material.density() < water { "lighter than water" } else { "heavier than water" };
            let weight = (!matches!(material.kind(), Kind::Air | Kind::Gas) && material.density() != water)
                .then_some(floats);
            let traits: Vec<_> = [capitalised(&material.kind().to_string())]
                .into_iter()
                .chain(weight.map(str::to_owned))
                .collect();
            ui.label(RichText::new(traits.join(" · ")).small().color(DIM));
            ui.label(RichText::new(material.description()).size(13.0));
            palette::card(materials, id)
                .into_iter()
                .for_each(|line| _ = ui.label(RichText::new(line).size(12.5).color(ACCENT)));
        });
}
