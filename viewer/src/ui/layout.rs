//! Where the panels are. They keep to the edges, so the middle of the window is always world.

use egui::{Align2, Context, Rect, pos2};

use super::{
    help, machine, marks,
    menu::{self, Menu},
    minimap,
    palette::Palette,
    performance,
    scale::has_room,
    stamps::Stamps,
    status::{self, Jump},
    thumbnails::Thumbnails,
    toolbar,
    widgets::{GAP, panel},
};
use crate::app::{App, Drawer};

const DRAWER_WIDTH: f32 = 340.0;

#[derive(Default)]
pub struct Layout {
    palette: Palette,
    menu: Menu,
    stamps: Stamps,
    jump: Jump,
    thumbnails: Thumbnails,
    drawer: Option<Drawer>,
    map: minimap::Map,
    pub minimap: Option<minimap::Shown>,
}

impl Layout {
    pub fn show(&mut self, context: &Context, app: &mut App) {
        self.minimap = None;
        marks::paint(context, app);
        if !has_room(app) {
            app.question = None;
            return;
        }
        let window = context.content_rect().shrink(GAP);
        let (top, bottom) =
            (toolbar::show(context, app, window) + GAP, status::show(context, app, window) - GAP);
        let mut room = Rect::from_x_y_ranges(window.x_range(), top..=bottom);
        if std::mem::replace(&mut self.drawer, app.drawer) != app.drawer {
            self.menu.open(app);
            self.stamps.open(app);
        }
        if let Some(drawer) = app.drawer {
            room.min.x = self.show_drawer(context, app, drawer, room) + GAP;
        } else if app.palette {
            room.min.x = self.palette.show(context, app, room) + GAP;
            app.cover(f64::from(room.min.x * context.pixels_per_point()));
        }
        status::signs(context, app, &mut self.jump, room);
        if let Some(frame) = machine::show(context, app, room) {
            room.min.y = frame.bottom() + GAP;
        }
        if app.map || app.minimap {
            let (shown, bottom) =
                if app.map { self.map.show(context, app, room) } else { minimap::show(context, app, room) };
            (self.minimap, room.min.y) = (Some(shown), bottom + GAP);
        }
        super::vitals::show(context, app, window);
        if app.settings.performance {
            performance::show(context, app, room);
        }
    }

    /// Returns its right edge.
    fn show_drawer(&mut self, context: &Context, app: &mut App, drawer: Drawer, room: Rect) -> f32 {
        let shown = panel(context, "drawer", Align2::LEFT_TOP, pos2(room.left(), room.top()), |ui| {
            ui.set_width(DRAWER_WIDTH);
            ui.set_height(room.height() - 2.0 * GAP - 2.0);
            menu::tabs(ui, app);
            match drawer {
                Drawer::Worlds => self.menu.worlds(ui, app, &mut self.thumbnails),
                Drawer::Scenes => menu::scenes(ui, app, &mut self.thumbnails),
                Drawer::Stamps => self.stamps.show(ui, app, &mut self.thumbnails),
                Drawer::Settings => menu::settings(ui, app),
                Drawer::Help => help::show(ui),
            }
        });
        shown.right()
    }
}
