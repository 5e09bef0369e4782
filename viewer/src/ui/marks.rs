//! What is drawn on the world: the chunk overlay, hinges, the selection, and a preview of the tool.

use grainfall::{Camera, CellPos, CellRect};

use super::Picture;
use crate::{
    app::{App, tools::Tool},
    base::area::Area,
};

const PHASES: [u32; 4] = [0xff_50_50, 0x50_e0_50, 0x50_90_ff, 0xff_d0_40];
const PREVIEW: u32 = 0xb0_ff_ff_ff;
const HINGE: u32 = 0xff_ff_ff_ff;
const MOTOR: u32 = 0xff_ff_b0_30;
const SHADOW: u32 = 0x60_00_00_00;

/// Clamped, so that what is far out of sight stays cheap to draw.
fn pixel(camera: &Camera, cell: CellPos) -> (i32, i32) {
    let (x, y) = camera.pixel_of(cell);
    (x.clamp(-20_000, 20_000) as i32, y.clamp(-20_000, 20_000) as i32)
}

fn middle(camera: &Camera, cell: CellPos) -> (i32, i32) {
    let ((x, y), half) = (pixel(camera, cell), camera.zoom().scale() as i32 / 2);
    (x + half, y + half)
}

pub(super) fn area(camera: &Camera, rect: CellRect) -> Area {
    let ((x, y), (right, bottom)) = (pixel(camera, rect.min()), pixel(camera, rect.max().offset(1, 1)));
    Area { x, y, width: (right - x).max(1), height: (bottom - y).max(1) }
}

pub(super) fn draw(picture: &mut Picture, app: &App) {
    let camera = app.view.camera();
    if app.overlay {
        let seen = camera.rect().intersection(app.world.bounds()).filter(|_| camera.zoom().scale() >= 0.5);
        seen.into_iter()
            .flat_map(CellRect::chunks)
            .for_each(|chunk| picture.outline(area(&camera, chunk.rect()), 0x20_ff_ff_ff));
        for (chunk, dirty) in app.world.dirty_rects() {
            picture.fill(area(&camera, chunk.rect()), 0x28 << 24 | PHASES[chunk.phase()]);
            picture.outline(area(&camera, dirty), 0xff << 24 | PHASES[chunk.phase()]);
        }
    }
    for (at, motor) in app.world.hinges().filter(|hinge| camera.rect().contains(hinge.0)) {
        picture.circle(middle(&camera, at), 7, 0xff << 24);
        picture.circle(middle(&camera, at), 5, if motor.is_some() { MOTOR } else { HINGE });
    }
    if let Some(selection) = app.tools.selection {
        picture.fill(area(&camera, selection), 0x28_60_a0_ff);
        picture.outline(area(&camera, selection), PREVIEW);
    }
    if app.pointer_in_window() || app.tools.stroke.is_some() {
        preview(picture, app, &camera);
    }
}

fn preview(picture: &mut Picture, app: &App, camera: &Camera) {
    let (tools, cell, scale) = (&app.tools, app.cell(), camera.zoom().scale());
    let middle = |cell| middle(camera, cell);
    let ring = |picture: &mut Picture, cell, radius: u32| {
        let diameter = (f64::from(2 * radius + 1) * scale) as u32;
        picture.circle(middle(cell), diameter + 2, SHADOW);
        picture.circle(middle(cell), diameter, PREVIEW);
    };
    let start = tools.stroke.map_or(cell, |stroke| stroke.start);
    match tools.stroke.map_or(tools.tool, |stroke| stroke.tool) {
        Tool::Rect | Tool::Select | Tool::Fill | Tool::Pick | Tool::Loosen => {
            picture.outline(area(camera, CellRect::between(start, cell)), PREVIEW)
        }
        Tool::Blast => ring(picture, cell, tools.blast_radius()),
        Tool::Wind => {
            picture.line(middle(start), middle(cell), PREVIEW);
            ring(picture, start, tools.blast_radius());
        }
        Tool::Hinge | Tool::Motor => {
            picture.line(middle(start), middle(cell), PREVIEW);
            ring(picture, start, 1);
        }
        Tool::Brush if tools.stroke.is_some() && !tools.path.is_empty() => {
            tools.path.windows(2).for_each(|ends| picture.line(middle(ends[0]), middle(ends[1]), PREVIEW));
            tools.path.iter().for_each(|&at| ring(picture, at, tools.radius));
        }
        Tool::Line => {
            picture.line(middle(start), middle(cell), PREVIEW);
            [start, cell].into_iter().for_each(|end| ring(picture, end, tools.radius));
        }
        Tool::Paste => {
            let Some((stamp, rect)) = tools.pasting(cell) else { return };
            let materials = app.world.materials();
            // One sample for each pixel or cell, whichever is larger, and fewer for a large stamp.
            let seen = rect.intersection(camera.rect()).unwrap_or(rect);
            let step = (1.0 / scale).max(1.0).max((seen.area() as f64).sqrt() / 300.0).ceil() as usize;
            for y in (seen.min().y..=seen.max().y).step_by(step) {
                for x in (seen.min().x..=seen.max().x).step_by(step) {
                    let name = stamp.name_at((x - rect.min().x) as u32, (y - rect.min().y) as u32);
                    if let Some(id) = name.and_then(|name| materials.id(name).ok()) {
                        let block = area(camera, CellRect::new((x, y), step as u32, step as u32));
                        picture.fill(block, 0xb0 << 24 | materials[id].colour().pixel());
                    }
                }
            }
            picture.outline(area(camera, rect), PREVIEW);
        }
        _ => ring(picture, cell, tools.radius),
    }
}
