//! The frames of the minimap and of the large map. The map itself is drawn under them.

use egui::{
    Align2, Color32, Context, FontId, Mesh, Pos2, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui,
    Vec2, WidgetInfo, WidgetType, vec2,
};
use egui_phosphor::regular as icon;
use grainfall::{Camera, CellPos, CellRect, Zoom};

use super::{
    marks::Lens,
    theme::{ACCENT, EDGE, TEXT, WELL},
    widgets::{GAP, Line, area, caption, done_typing, icon_button, panel},
};
use crate::{
    app::{
        App,
        atlas::{TILE, tiles},
    },
    screen::Inset,
};

const SMALL: Vec2 = vec2(200.0, 112.0);
const LARGEST: Vec2 = vec2(520.0, 340.0);
/// Cells to a pixel of the large map.
const ZOOMS: [u32; 4] = [4, 8, 16, 32];

/// The large map.
#[derive(Default)]
pub struct Map {
    /// How far it has been dragged from the player, in cells.
    shift: Vec2,
    zoom: usize,
    name: String,
}

/// Where a map is, and what it shows.
#[derive(Clone, Copy, PartialEq)]
pub struct Shown {
    pub inset: Inset,
    pub camera: Camera,
}

/// Returns where it is, and the response to the pointer.
fn frame(
    context: &Context,
    app: &App,
    right_top: Pos2,
    size: Vec2,
    camera: impl Fn((u32, u32)) -> Camera,
    paint: impl FnOnce(&Ui, &dyn Fn(CellRect) -> Rect, Camera),
) -> (Shown, Response) {
    let scale = context.pixels_per_point();
    let (corner, size) = (((right_top - vec2(size.x, 0.0)) * scale).round(), (size * scale).round());
    let inset = Inset { corner: (corner.x as u32, corner.y as u32), size: (size.x as u32, size.y as u32) };
    let (camera, rect) = (camera(inset.size), Rect::from_min_size(corner, size) / scale);
    let shown = area("minimap", Align2::LEFT_TOP, rect.min).show(context, |ui| {
        let response = ui.allocate_response(rect.size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Map"));
        ui.painter().rect_stroke(rect, 3, Stroke::new(3.0, EDGE), StrokeKind::Outside);
        ui.set_clip_rect(rect);
        let place = |cells| Lens { camera, scale }.area(cells).translate(rect.min.to_vec2());
        paint(ui, &place, camera);
        ui.painter().rect_stroke(
            place(app.view.camera().rect()),
            0,
            Stroke::new(1.0, TEXT),
            StrokeKind::Inside,
        );
        response
    });
    (Shown { inset, camera }, shown.inner)
}

fn clicked(shown: Shown, response: &Response) -> Option<CellPos> {
    let pixel = (response.interact_pointer_pos().filter(|_| response.clicked())? - response.rect.min)
        * response.ctx.pixels_per_point();
    Some(shown.camera.cell_at(pixel.x as i32, pixel.y as i32))
}

fn camera(centre: CellPos, (width, height): (u32, u32), zoom: Zoom) -> Camera {
    Camera::new((centre.x.into(), centre.y.into()), width, height, zoom)
}

/// Returns it with its lower edge.
pub fn show(context: &Context, app: &mut App, room: Rect) -> (Shown, f32) {
    let (shown, response) = frame(
        context,
        app,
        room.right_top(),
        SMALL,
        |size| camera(app.view.centre(), size, app.view.minimap_zoom(size.0)),
        |_, _, _| {},
    );
    clicked(shown, &response).into_iter().for_each(|cell| app.travel(cell));
    (shown, response.rect.bottom())
}

impl Map {
    pub fn show(&mut self, context: &Context, app: &mut App, room: Rect) -> (Shown, f32) {
        let size = LARGEST
            .min(vec2(room.right() - context.content_rect().center().x - 3.0 * GAP, room.height() * 0.55));
        let (centre, zoom) = (app.here().offset(self.shift.x as i32, self.shift.y as i32), ZOOMS[self.zoom]);
        let paint = |ui: &Ui, place: &dyn Fn(CellRect) -> Rect, camera: Camera| {
            let (atlas, area, mut fog) = (app.journey.atlas(), tiles(camera.rect()), Mesh::default());
            for y in (area.min().y..=area.max().y).filter(|_| app.world.is_endless()) {
                let row: Vec<_> =
                    (area.min().x..=area.max().x).map(|x| (x, atlas.has_seen(CellPos::new(x, y)))).collect();
                for run in row.chunk_by(|a, b| a.1 == b.1).filter(|run| !run[0].1) {
                    let cells = CellRect::new(
                        (run[0].0.saturating_mul(TILE), y.saturating_mul(TILE)),
                        (run.len() as i32 * TILE) as u32,
                        TILE as u32,
                    );
                    fog.add_colored_rect(place(cells).intersect(ui.clip_rect()), WELL);
                }
            }
            ui.painter().add(fog);
            for (name, &at) in atlas.bookmarks.iter().filter(|it| camera.rect().contains((*it.1).into())) {
                let at = place(CellRect::new(at, 1, 1)).center();
                ui.painter().circle(at, 3.5, ACCENT, Stroke::new(1.0, Color32::BLACK));
                let label =
                    ui.painter().layout_no_wrap(name.to_string(), FontId::proportional(13.0), Color32::WHITE);
                let rect = Align2::LEFT_CENTER.anchor_size(at + vec2(8.0, 0.0), label.size());
                ui.painter().rect_filled(rect.expand(2.0), 3, Color32::from_black_alpha(200));
                ui.painter().galley(rect.min, label, Color32::WHITE);
            }
        };
        let (shown, response) = frame(
            context,
            app,
            room.right_top(),
            size,
            |size| camera(centre, size, Zoom::reduced(zoom)),
            paint,
        );
        self.shift -= response.drag_delta() * context.pixels_per_point() * zoom as f32;
        let is_seen = |cell: &CellPos| {
            !app.world.is_endless() || app.journey.atlas().has_seen(tiles(CellRect::new(*cell, 1, 1)).min())
        };
        if let Some(cell) = clicked(shown, &response).filter(is_seen) {
            self.travel(app, cell);
        }
        let top = response.rect.right_bottom() + vec2(0.0, GAP);
        let list = panel(context, "bookmarks", Align2::RIGHT_TOP, top, |ui| {
            ui.set_width(size.x - 2.0 * GAP);
            self.controls(ui, app);
            let height = (room.bottom() - ui.cursor().top() - 2.0 * GAP).max(0.0);
            ScrollArea::vertical()
                .min_scrolled_height(height)
                .max_height(height)
                .show(ui, |ui| self.bookmarks(ui, app));
        });
        (shown, list.bottom())
    }

    fn travel(&mut self, app: &mut App, to: CellPos) {
        self.shift = Vec2::ZERO;
        app.travel(to);
    }

    fn controls(&mut self, ui: &mut Ui, app: &mut App) {
        ui.horizontal(|ui| {
            self.zoom = self.zoom.saturating_sub(
                icon_button(ui, icon::MAGNIFYING_GLASS_PLUS, "Map nearer", false).clicked().into(),
            );
            self.zoom = (ZOOMS.len() - 1).min(
                self.zoom
                    + usize::from(
                        icon_button(ui, icon::MAGNIFYING_GLASS_MINUS, "Map further", false).clicked(),
                    ),
            );
            if icon_button(ui, icon::CROSSHAIR_SIMPLE, "Map here", false)
                .on_hover_text("Back to where you are")
                .clicked()
            {
                self.shift = Vec2::ZERO;
            }
            caption(ui, &app.journey.region);
        });
        let line = Line { hint: "A name for this place", width: ui.available_width() - 110.0, focus: false };
        if line.with_button(ui, &mut self.name, "Bookmark") {
            let (name, here) = (
                if self.name.trim().is_empty() { app.journey.region.clone() } else { self.name.clone() },
                app.here(),
            );
            let outcome = app.journey.atlas_mut().mark(&name, here);
            if app.report(outcome) {
                self.name.clear();
                done_typing(ui.ctx());
            }
        }
    }

    fn bookmarks(&mut self, ui: &mut Ui, app: &mut App) {
        for (name, at) in app.journey.atlas().bookmarks.clone() {
            ui.horizontal(|ui| {
                if icon_button(ui, icon::TRASH, &format!("Forget {name}"), false).clicked() {
                    app.journey.atlas_mut().bookmarks.remove(&name);
                }
                if ui
                    .add(egui::Button::new(&name).truncate())
                    .on_hover_text(format!("Go to {}, {}", at.0, at.1))
                    .clicked()
                {
                    self.travel(app, at.into());
                }
            });
        }
    }
}
