//! Scheduled edits in the world's hash: what each will do, and not how it is written.
//!
//! A field that an edit gains later must add nothing while it has its default, or every hash changes.

use toml::Value;

use super::{Action, Paint, shape::Shape};
use crate::{
    base::{digest::Digest, geometry::CellPos},
    materials::Materials,
    sim::{
        bodies::{Change, Vector},
        tuning::blast::BLAST_CELSIUS,
    },
};

pub(super) fn action(digest: &mut Digest, action: &Action, materials: &Materials) {
    let name = |digest: &mut Digest, paint: &Paint| digest.text(paint.name(materials).unwrap_or_default());
    match *action {
        Action::Paint { shape, ref paint, chance, ref replacing, open_only, digging, loose, .. } => {
            match shape {
                Shape::Rect(rect) => placed(digest, "rect", &[rect.min(), rect.max()]),
                Shape::Line { from, to, radius } | Shape::Band { from, to, radius } => {
                    placed(
                        digest,
                        if matches!(shape, Shape::Band { .. }) { "band" } else { "line" },
                        &[from, to],
                    );
                    digest.number(radius);
                }
                Shape::Frame { rect, wall } => {
                    placed(digest, "frame", &[rect.min(), rect.max()]);
                    digest.number(wall);
                }
                Shape::Ellipse { rect, wall } => {
                    placed(digest, "ellipse", &[rect.min(), rect.max()]);
                    digest.number(wall.unwrap_or(0));
                }
            }
            name(digest, paint);
            digest.number(chance.0);
            replacing.iter().for_each(|paint| name(digest, paint));
            open_only.then(|| digest.text("open only"));
            digest.numbers(digging.map(f32::to_bits));
            loose.then(|| digest.text("loose"));
        }
        Action::Set { at, ref paint } => {
            placed(digest, "set", &[at]);
            name(digest, paint);
        }
        Action::Swap(cells) => placed(digest, "swap", &cells),
        Action::PushAside(rect) => placed(digest, "push aside", &[rect.min(), rect.max()]),
        Action::Launch { at, ref paint, velocity, .. } => {
            placed(digest, "launch", &[at]);
            name(digest, paint);
            digest.numbers(velocity);
        }
        Action::Colour { at, ref image } => {
            placed(digest, "recolour", &[at]);
            digest.number(image.width());
            digest.bytes(&image.rgba);
        }
        Action::Regions(ref regions) => {
            regions.iter().for_each(|it| placed(digest, "region", &[it.min(), it.max()]))
        }
        Action::Margins(margins) => {
            digest.text("margins");
            digest.numbers(margins);
        }
        Action::Wake => digest.text("wake"),
        Action::Spark(at) => placed(digest, "spark", &[at]),
        Action::Press(at) => placed(digest, "press", &[at]),
        Action::Adjust { at, .. } => placed(digest, "adjust", &[at]),
        Action::Fill { at, ref paint, .. } => {
            placed(digest, "fill", &[at]);
            name(digest, paint);
        }
        Action::Paste { at, ref stamp, loose, .. } => {
            placed(digest, "paste", &[at]);
            digest.numbers([stamp.width(), stamp.height()]);
            digest.bytes(stamp.0.cells.as_flattened());
            stamp.0.names.iter().for_each(|name| digest.text(name));
            loose.then(|| digest.text("loose"));
            stamp.0.colours.iter().for_each(|image| digest.bytes(&image.rgba));
            if !stamp.0.bodies.is_empty() {
                stamp.0.bodies.hash(digest);
            }
            if !stamp.0.details.cells.is_empty() {
                digest.bytes(&crate::base::seal::plain(&stamp.0.details));
            }
        }
        Action::Clear(rect) => placed(digest, "clear", &[rect.min(), rect.max()]),
        Action::Heat { at, radius, degrees } => {
            placed(digest, "heat", &[at]);
            digest.numbers([radius.into(), degrees.to_bits()]);
        }
        Action::Blast { at, radius, strength, celsius } => {
            placed(digest, "blast", &[at]);
            digest.number(radius);
            if (strength, celsius) != (1.0, BLAST_CELSIUS) {
                digest.numbers([strength, celsius].map(f64::to_bits));
            }
        }
        Action::Impulse { at, radius, velocity } | Action::Wind { at, radius, velocity } => {
            placed(digest, if matches!(action, Action::Wind { .. }) { "wind" } else { "impulse" }, &[at]);
            digest.number(radius);
            digest.numbers(velocity);
        }
        Action::Loosen(at) => placed(digest, "loosen", &[at]),
        Action::Hinge { at, to, motor } => {
            placed(digest, "hinge", &[at, to.unwrap_or(at)]);
            digest.numbers(motor.map(f64::to_bits));
        }
        Action::Body { id, change } => {
            let (name, vectors, number) = match change {
                Change::Pose { centre, angle } => ("pose", [centre, Vector::ZERO], angle),
                Change::Velocity { velocity, spin } => ("velocity", [velocity, Vector::ZERO], spin),
                Change::Push { impulse, at } => ("force", [impulse, at], 0.0),
                Change::Drag { grip, to } => ("drag", [grip, to], 0.0),
                Change::Kinematic(on) => ("kinematic", [Vector::ZERO; 2], on.into()),
            };
            digest.text(name);
            digest.number(id.0);
            digest.numbers(vectors.into_iter().flat_map(|it| [it.x, it.y]).chain([number]).map(f64::to_bits));
        }
        Action::Look(view) => {
            placed(digest, "look", &[view.centre()]);
            digest.numbers([view.width(), view.height()]);
        }
        Action::Materials(ref custom) => {
            digest.text("materials");
            for (file, text) in custom {
                digest.text(file.trim());
                digest.value(&text.parse().map_or_else(|_| text.trim().into(), Value::Table));
            }
        }
        Action::Climate(climate) => {
            digest.text("climate");
            digest.bytes(&climate.flags().map(u8::from));
        }
        Action::Note(_) => digest.text("note"),
        Action::Nonsense => {}
        Action::Mark => digest.text("mark"),
        Action::Undo => digest.text("undo"),
        Action::Redo => digest.text("redo"),
    }
    let trim = action.trim();
    if trim.of_matter() != Default::default() {
        let values = [trim.fill.map(u32::from), trim.heat.map(u32::from), trim.colour.map(|it| it.pixel())];
        digest.numbers(values.map(|it| it.unwrap_or(u32::MAX)));
    }
    if trim.of_machines() != Default::default() {
        digest.numbers([trim.facing.map(|it| it as u8), trim.number].map(|it| it.unwrap_or(u8::MAX)));
    }
}

fn placed(digest: &mut Digest, tool: &str, points: &[CellPos]) {
    digest.text(tool);
    digest.numbers(points.iter().flat_map(|point| [point.x, point.y]));
}
