//! The palette, the status bar, the minimap and the help.

use grainfall::{Camera, Kind, Look};

use super::{Picture, marks};
use crate::{
    app::{App, keys::HELP, palette::Choice, tools::TOOLS},
    base::area::{Area, LETTER},
};

const PANEL: u32 = 0xd8_14_16_1c;
const TEXT: u32 = 0xff_e8_e8_e8;
const DIM: u32 = 0xff_a0_a8_b4;
const ACCENT: u32 = 0xff_ff_d0_70;
const WARNING: u32 = 0xff_ff_70_60;

/// The lines of the status bar, the most urgent first, each with its colour.
pub(super) fn status(app: &App, (ticks, frames): (f64, f64)) -> Vec<(String, u32)> {
    let (materials, stats, at) = (app.world.materials(), app.world.stats(), app.cell());
    let mut lines: Vec<_> = app.prompt.iter().map(|prompt| (prompt.line(), ACCENT)).collect();
    lines.extend(
        app.files
            .autosave
            .failure
            .iter()
            .chain(&app.files.material_error)
            .map(|error| (error.clone(), WARNING)),
    );
    let hovered =
        app.panel().and_then(|panel| panel.1.into_iter().find(|widget| widget.area.contains(app.pointer)));
    let hint = hovered.map(|widget| widget.hint).filter(|hint| !hint.is_empty());
    lines
        .extend(hint.or(app.message.as_ref().map(|message| message.text.clone())).map(|line| (line, ACCENT)));

    let under = app.world.get(at).map_or("wall".into(), |cell| {
        let partly = cell.kind == Kind::Liquid && cell.amount.cells() < 1.0;
        let fill = if partly { format!(" {:.0}%", cell.amount.cells() * 100.0) } else { String::new() };
        let ((across, down), pressure) = (app.world.wind(at), app.world.air_pressure(at));
        let is_shown = app.look == Look::Air && matches!(cell.kind, Kind::Air | Kind::Gas);
        let air = if is_shown {
            format!(", p {:.1}, wind {:.1}", (pressure * 10.0).round() / 10.0 + 0.0, across.hypot(down))
        } else {
            String::new()
        };
        format!("{}{fill} {:.0}°C{air}", materials[cell.material].name(), cell.temperature)
    });
    let pace = match app.speed {
        _ if app.paused => "PAUSED".into(),
        0 => format!("{ticks:.0} ticks/s"),
        speed => format!("{ticks:.0} ticks/s (speed ×{})", 2f64.powi(speed)),
    };
    let parts = [
        format!("{}, size {}", materials[app.tools.material].name(), app.tools.radius * 2 + 1),
        format!("{}, {}: {under}", at.x, at.y),
        format!("zoom {}", app.view.zoom.scale()),
        format!("{pace}, {frames:.0} frames/s"),
        format!("{}/{} chunks awake", stats.awake_chunks, stats.loaded_chunks),
        format!("threads {}", stats.threads),
        if app.files.animation.is_some() { "GIF: F6 stops" } else { "F1 help" }.into(),
    ];
    lines.push((parts.join("  |  "), TEXT));
    lines
}

pub(super) fn draw(picture: &mut Picture, app: &App, status: &[(String, u32)]) {
    let (scale, (width, height)) = (app.ui_scale(), (picture.size.0 as i32, picture.size.1 as i32));
    palette(picture, app, scale);
    let (columns, line_height) = (((width - 8) / (LETTER.0 * scale)).max(1) as usize, LETTER.1 * scale);
    let wrapped = status.iter().flat_map(|(text, colour)| {
        textwrap::wrap(text, columns).into_iter().map(move |line| (line, *colour))
    });
    let lines: Vec<_> = wrapped.take((height / 3 / line_height) as usize).collect();
    if !lines.is_empty() {
        let top = height - lines.len() as i32 * line_height - 4;
        picture.fill(Area { x: 0, y: top, width, height }, PANEL);
        for (index, (line, colour)) in lines.iter().enumerate() {
            picture.text(line, (4, top + 2 + index as i32 * line_height), scale, *colour);
        }
    }
    if app.help {
        help(picture, scale);
    }
}

fn palette(picture: &mut Picture, app: &App, scale: i32) {
    let Some((area, widgets)) = app.panel() else { return };
    picture.fill(area, PANEL);
    for widget in widgets {
        let Area { mut x, y, mut width, height } = widget.area;
        let swatch = if let Choice::Material(id) = widget.choice {
            Some(app.world.materials()[id].colour())
        } else {
            None
        };
        let ground = match (widget.chosen, widget.area.contains(app.pointer), swatch) {
            (true, ..) => 0xff_3c_5c_94,
            (_, true, _) => 0x40_ff_ff_ff,
            (_, _, None) => 0x18_ff_ff_ff,
            _ => 0,
        };
        picture.fill(widget.area, ground);
        if let Some(colour) = swatch {
            picture.fill(
                Area { x: x + scale, y: y + scale, width: height, height: height - 2 * scale },
                0xff << 24 | colour.pixel(),
            );
            (x, width) = (x + height + 3 * scale, width - height - 3 * scale);
        }
        let label: String = widget.label.chars().take((width / (LETTER.0 * scale)) as usize).collect();
        picture.text(
            &label,
            (x + 3 * scale, y + scale),
            scale,
            if widget.chosen || swatch.is_some() { TEXT } else { DIM },
        );
    }
}

pub(super) fn minimap(picture: &mut Picture, app: &App, camera: &Camera, corner: (i32, i32), pixels: &[u32]) {
    let frame = Area::new(corner, camera.size());
    picture.inset(frame, pixels);
    picture.outline(frame, PANEL);
    if let Some(seen) =
        app.view.camera().rect().intersection(camera.rect()).map(|rect| marks::area(camera, rect))
    {
        picture.outline(Area { x: seen.x + corner.0, y: seen.y + corner.1, ..seen }, TEXT);
    }
}

fn help(picture: &mut Picture, scale: i32) {
    let tools =
        TOOLS.iter().map(|tool| (tool.key.to_ascii_uppercase().to_string(), format!("Tool: {}", tool.name)));
    let rows: Vec<_> =
        HELP.iter().map(|(keys, action)| (keys.to_string(), action.to_string())).chain(tools).collect();
    let (width, height, line) = (picture.size.0 as i32, picture.size.1 as i32, (LETTER.1 + 1) * scale);
    let (column, indent) = (59 * LETTER.0 * scale, 24 * LETTER.0 * scale);
    let columns = (width / column).clamp(1, 2);
    let per_column = rows.len().div_ceil(columns as usize) as i32;
    let (left, top) = (((width - columns * column) / 2).max(4), ((height - per_column * line) / 2).max(4));
    picture.fill(
        Area { x: left - 16, y: top - 16, width: columns * column + 32, height: per_column * line + 32 },
        0xf4_14_16_1c,
    );
    for (index, (keys, action)) in (0..).zip(&rows) {
        let (x, y) = (left + index / per_column * column, top + index % per_column * line);
        picture.text(keys, (x, y), scale, ACCENT);
        picture.text(action, (x + indent, y), scale, TEXT);
    }
}
