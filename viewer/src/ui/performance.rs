//! The performance panel: where each tick's time goes, and how many threads share it.

use egui::{Align2, Color32, Context, FontId, Mesh, Rect, RichText, ScrollArea, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icon;

use super::{
    theme::{DIM, WELL, colour},
    widgets::{GAP, caption, icon_button, panel},
};
use crate::app::{
    App,
    meter::{Meter, SAMPLES, STAGES},
};

const WIDTH: f32 = 240.0;
const GRAPH_HEIGHT: f32 = 84.0;
const COLOURS: [u32; STAGES.len()] =
    [0xe8_c0_70, 0xf0_80_58, 0x58_a0_f0, 0xd0_80_e0, 0x80_c8_70, 0x88_e0_e0, 0xf0_f0_80, 0x80_88_98];
/// The figures are means of this many samples.
const RECENT: usize = 8;

pub fn show(context: &Context, app: &mut App, room: Rect) {
    panel(context, "performance", Align2::RIGHT_TOP, room.right_top(), |ui| {
        ui.set_width(WIDTH);
        ui.set_max_height(room.height() - 2.0 * GAP);
        ScrollArea::vertical().show(ui, |ui| contents(ui, app));
    });
}

fn contents(ui: &mut Ui, app: &mut App) {
    let (stats, meter) = (app.world.stats(), &app.meter);
    let recent = meter.samples.iter().rev().take(RECENT);
    let means: [f32; STAGES.len()] = std::array::from_fn(|stage| {
        recent.clone().map(|it| it[stage]).fold(0.0, |a, b| a + b) / recent.len().max(1) as f32
    });
    caption(ui, &format!("Performance · {:.2} ms a tick", means.iter().sum::<f32>()));
    graph(ui, meter);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 14.0;
    ui.columns(2, |columns| {
        for (index, (name, mean)) in STAGES.iter().zip(means).enumerate() {
            columns[index % 2].horizontal(|ui| {
                let place = ui.allocate_space(Vec2::splat(9.0)).1;
                ui.painter().rect_filled(place, 0, colour(COLOURS[index]));
                ui.small(format!("{name} {mean:.2}"));
            });
        }
    });
    let lines = [
        format!("{:.0} ticks and {:.0} frames a second", meter.ticks_per_second, meter.frames_per_second),
        format!("Drawing {:.1} ms, on its own thread", meter.drawing.as_secs_f64() * 1e3),
        format!(
            "{} of {} chunks awake, {} with wind",
            stats.awake_chunks, stats.loaded_chunks, stats.air_chunks
        ),
        format!("{} particles, {} bodies", stats.particles, stats.bodies),
    ];
    lines.into_iter().for_each(|line| _ = ui.label(RichText::new(line).small().color(DIM)));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ui.horizontal(|ui| {
        let fewer = icon_button(ui, icon::MINUS, "Fewer threads", false).clicked();
        let more = icon_button(ui, icon::PLUS, "More threads", false).clicked();
        ui.label(format!("Threads: {}", stats.threads));
        ui.weak(format!("Cores: {cores}"));
        let wanted =
            (stats.threads + usize::from(more && stats.threads < 2 * cores) - usize::from(fewer)).max(1);
        if wanted != stats.threads {
            _ = app.world.set_threads(wanted).map_err(|error| app.say(error));
        }
    });
}

/// Its top is a power of two, so that it does not jitter.
fn graph(ui: &mut Ui, meter: &Meter) {
    let rect = ui.allocate_space(vec2(ui.available_width(), GRAPH_HEIGHT)).1;
    let top = meter.samples.iter().map(|it| it.iter().sum::<f32>()).fold(0.25, f32::max).log2().ceil().exp2();
    let (mut mesh, width) = (Mesh::default(), rect.width() / SAMPLES as f32);
    mesh.add_colored_rect(rect, WELL);
    for (age, sample) in meter.samples.iter().rev().enumerate() {
        let (right, mut bottom) = (rect.right() - age as f32 * width, rect.bottom());
        for (time, pixel) in sample.iter().zip(COLOURS) {
            let upper = bottom - time / top * GRAPH_HEIGHT;
            mesh.add_colored_rect(
                Rect::from_min_max(pos2(right - width, upper), pos2(right, bottom)),
                colour(pixel),
            );
            bottom = upper;
        }
    }
    ui.painter().add(mesh);
    ui.painter().text(
        rect.min + vec2(4.0, 2.0),
        Align2::LEFT_TOP,
        format!("{top} ms"),
        FontId::proportional(11.0),
        Color32::WHITE,
    );
}
