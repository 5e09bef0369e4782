//! The frame of the minimap, where a click jumps. The map itself is drawn under it.

use egui::{Align2, Context, Pos2, Rect, Sense, Stroke, StrokeKind, Vec2, WidgetInfo, WidgetType, vec2};

use super::{
    marks::Lens,
    theme::{EDGE, TEXT},
    widgets::area,
};
use crate::{app::App, screen::Inset};

const SIZE: Vec2 = vec2(200.0, 112.0);

pub fn show(context: &Context, app: &mut App, right_top: Pos2) -> (Inset, Rect) {
    let scale = context.pixels_per_point();
    let (corner, size) = (((right_top - vec2(SIZE.x, 0.0)) * scale).round(), (SIZE * scale).round());
    let inset = Inset { corner: (corner.x as u32, corner.y as u32), size: (size.x as u32, size.y as u32) };
    let (camera, rect) = (app.view.minimap(inset.size), Rect::from_min_size(corner, size) / scale);
    area("minimap", Align2::LEFT_TOP, rect.min).show(context, |ui| {
        let response = ui.allocate_response(rect.size(), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Map"));
        let seen = Lens { camera, scale }.area(app.view.camera().rect()).translate(rect.min.to_vec2());
        ui.painter().rect_stroke(seen.intersect(rect), 0, Stroke::new(1.0, TEXT), StrokeKind::Inside);
        ui.painter().rect_stroke(rect, 3, Stroke::new(3.0, EDGE), StrokeKind::Middle);
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let pixel = (at - rect.min) * scale;
            app.jump(|view| view.go_to(camera.cell_at(pixel.x as i32, pixel.y as i32)));
        }
    });
    (inset, rect)
}
