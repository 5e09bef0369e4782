//! What is drawn on the world: the chunk overlay, hinges, the selection, and a preview of the tool.

use egui::{Color32, Context, LayerId, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2};
use grainfall::{Camera, CellPos, CellRect, Facing, Stamp};

use super::{
    router::is_over_panel,
    theme::{ACCENT, colour},
};
use crate::app::{App, tools::Tool};

const PHASES: [u32; 4] = [0xff_50_50, 0x50_e0_50, 0x50_90_ff, 0xff_d0_40];
const PREVIEW: Color32 = Color32::from_rgba_premultiplied(210, 210, 210, 210);
const SHADOW: Color32 = Color32::from_black_alpha(90);
const SELECTION: Color32 = Color32::from_rgba_premultiplied(15, 25, 40, 40);
/// A stamp that is being placed is shown in at most this many blocks each way.
const BLOCKS: f64 = 160.0;

/// Finds cells in a picture, in points.
pub struct Lens {
    pub camera: Camera,
    pub scale: f32,
}

impl Lens {
    /// Clamped, so that what is far out of sight stays cheap to draw.
    fn corner(&self, cell: CellPos) -> Pos2 {
        let (x, y) = self.camera.pixel_of(cell);
        pos2(x.clamp(-20_000, 20_000) as f32, y.clamp(-20_000, 20_000) as f32) / self.scale
    }

    pub fn area(&self, rect: CellRect) -> Rect {
        let min = self.corner(rect.min());
        Rect::from_min_max(min, self.corner(rect.max().offset(1, 1)).max(min + Vec2::splat(1.0 / self.scale)))
    }

    fn around(&self, cell: CellPos, radius: u32) -> Rect {
        self.area(CellRect::centred(cell, 2 * radius + 1, 2 * radius + 1))
    }

    fn middle(&self, cell: CellPos) -> Pos2 {
        self.around(cell, 0).center()
    }
}

pub fn move_with_ticks(app: &App) -> bool {
    app.overlay || app.world.hinges().next().is_some()
}

struct Pen {
    lens: Lens,
    painter: Painter,
}

pub fn paint(context: &Context, app: &App) {
    let (camera, scale) = (app.view.camera(), context.pixels_per_point());
    let pen = Pen { lens: Lens { camera, scale }, painter: context.layer_painter(LayerId::background()) };
    if app.overlay {
        pen.chunks(app);
    }
    for (at, motor) in app.world.hinges().filter(|hinge| camera.rect().contains(hinge.0)) {
        pen.painter.circle(
            pen.lens.middle(at),
            3.0,
            if motor.is_some() { ACCENT } else { Color32::WHITE },
            Stroke::new(1.2, Color32::BLACK),
        );
    }
    if let Some(selection) = app.tools.selection.map(|rect| pen.lens.area(rect)) {
        pen.painter.rect_filled(selection.intersect(context.content_rect()), 0, SELECTION);
        pen.outline(selection, false);
    }
    if app.pointer_in_window() && !is_over_panel(context, app) || app.tools.stroke.is_some() {
        pen.preview(app);
    }
    let pointed = Some(app.cell()).filter(|_| app.pointer_in_window() && !is_over_panel(context, app));
    if let Some((controls, at)) = app.controls().and_then(|it| it.at.or(pointed).map(|at| (it, at))) {
        controls.at.inspect(|&at| pen.outline(pen.lens.around(at, 0).expand(5.0), true));
        controls.facing.inspect(|&facing| pen.arrow(at, facing));
    }
}

impl Pen {
    /// A light line on a dark one, cut to the window, so that it shows on anything and its size does not matter.
    fn path(&self, points: &[Pos2]) {
        let window = self.painter.clip_rect().expand(4.0);
        for (width, colour) in [(3.0, SHADOW), (1.0, PREVIEW)] {
            let lines = points.windows(2).filter_map(|ends| clipped([ends[0], ends[1]], window));
            self.painter.extend(lines.map(|ends| Shape::line_segment(ends, Stroke::new(width, colour))));
        }
    }

    fn outline(&self, rect: Rect, is_round: bool) {
        if !is_round {
            return self.path(&[
                rect.left_top(),
                rect.right_top(),
                rect.right_bottom(),
                rect.left_bottom(),
                rect.left_top(),
            ]);
        }
        let sides = (rect.size().max_elem().sqrt() * 4.0).clamp(12.0, 160.0) as u32;
        let point = |side: u32| {
            rect.center()
                + Vec2::angled(side as f32 / sides as f32 * std::f32::consts::TAU) * rect.size() / 2.0
        };
        self.path(&(0..=sides).map(point).collect::<Vec<_>>());
    }

    fn arrow(&self, from: CellPos, facing: Facing) {
        let (start, way) =
            (self.lens.middle(from), Vec2::new(facing.step().0 as f32, facing.step().1 as f32));
        self.path(&[start + 8.0 * way, start + 26.0 * way]);
        self.path(&[
            start + 20.0 * way + 5.0 * way.rot90(),
            start + 26.0 * way,
            start + 20.0 * way - 5.0 * way.rot90(),
        ]);
    }

    fn chunks(&self, app: &App) {
        let (camera, window, mut mesh) = (self.lens.camera, self.painter.clip_rect(), Mesh::default());
        let seen = camera.rect().intersection(app.world.bounds()).filter(|_| camera.zoom().scale() >= 0.5);
        let (thin, faint) = (1.0 / self.lens.scale, Color32::from_white_alpha(40));
        for rect in seen.into_iter().flat_map(CellRect::chunks).map(|chunk| self.lens.area(chunk.rect())) {
            mesh.add_colored_rect(rect.with_max_x(rect.min.x + thin).intersect(window), faint);
            mesh.add_colored_rect(rect.with_max_y(rect.min.y + thin).intersect(window), faint);
        }
        let dirty = app.world.dirty_rects().filter(|it| it.0.rect().intersection(camera.rect()).is_some());
        for (chunk, dirty) in dirty {
            let colour = colour(PHASES[chunk.phase()]);
            mesh.add_colored_rect(
                self.lens.area(chunk.rect()).intersect(window),
                colour.gamma_multiply(0.16),
            );
            self.painter.rect_stroke(self.lens.area(dirty), 0, Stroke::new(thin, colour), StrokeKind::Inside);
        }
        self.painter.add(mesh);
    }

    fn preview(&self, app: &App) {
        let (tools, cell, lens) = (&app.tools, app.cell(), &self.lens);
        let start = tools.stroke.map_or(cell, |stroke| stroke.start);
        let ring = |cell, radius| self.outline(lens.around(cell, radius), true);
        let brush = |cell| self.outline(lens.around(cell, tools.radius), !tools.square);
        let (tool, span) = (
            tools.stroke.map_or(tools.tool, |stroke| stroke.tool),
            lens.area(CellRect::between(start, cell)),
        );
        if matches!(tool, Tool::Wind | Tool::Hinge | Tool::Motor | Tool::Line) && start != cell {
            self.path(&[lens.middle(start), lens.middle(cell)]);
        }
        match tool {
            Tool::Rect | Tool::Ellipse => {
                let inside = span.shrink(lens.around(cell, 0).width() * tools.radius.max(1) as f32);
                self.outline(span, tool == Tool::Ellipse);
                (tools.hollow && inside.is_positive()).then(|| self.outline(inside, tool == Tool::Ellipse));
            }
            Tool::Select | Tool::Fill | Tool::Pick | Tool::Loosen => self.outline(span, false),
            Tool::Blast | Tool::Wind => ring(start, tools.blast_radius()),
            Tool::Hinge | Tool::Motor | Tool::Spark | Tool::Adjust => ring(start, 1),
            Tool::Brush if tools.stroke.is_some() && !tools.path.is_empty() => {
                self.path(&tools.path.iter().map(|&at| lens.middle(at)).collect::<Vec<_>>());
                [start, cell].into_iter().for_each(brush);
            }
            Tool::Brush => brush(cell),
            Tool::Line => [start, cell].into_iter().for_each(brush),
            Tool::Paste => {
                tools.pasting(cell).into_iter().for_each(|(stamp, rect)| self.stamp(app, stamp, rect))
            }
            Tool::Heat | Tool::Cool | Tool::Hand => ring(cell, tools.radius),
            Tool::Pan => {}
        }
    }

    fn stamp(&self, app: &App, stamp: &Stamp, rect: CellRect) {
        let (materials, camera, mut mesh) = (app.world.materials(), self.lens.camera, Mesh::default());
        let seen = rect.intersection(camera.rect()).unwrap_or(rect);
        let step = (1.0 / camera.zoom().scale()).max((seen.area() as f64).sqrt() / BLOCKS).ceil() as usize;
        for y in (seen.min().y..=seen.max().y).step_by(step) {
            for x in (seen.min().x..=seen.max().x).step_by(step) {
                let name = stamp.name_at((x - rect.min().x) as u32, (y - rect.min().y) as u32);
                if let Some(id) = name.and_then(|name| materials.id(name).ok()) {
                    let block = self.lens.area(CellRect::new((x, y), step as u32, step as u32));
                    mesh.add_colored_rect(block, colour(materials[id].colour().pixel()).gamma_multiply(0.7));
                }
            }
        }
        self.painter.add(mesh);
        self.outline(self.lens.area(rect), false);
    }
}

/// The part of a line that is in `rect`.
fn clipped([from, to]: [Pos2; 2], rect: Rect) -> Option<[Pos2; 2]> {
    let (mut first, mut last, way) = (0f32, 1f32, to - from);
    for axis in 0..2 {
        let [near, far] = [rect.min, rect.max].map(|edge| (edge[axis] - from[axis]) / way[axis]);
        (first, last) = (first.max(near.min(far)), last.min(near.max(far)));
    }
    (first < last).then(|| [from + way * first, from + way * last])
}
