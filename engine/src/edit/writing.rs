//! Writes edits as the tables of a scene file.

use std::{cell::Cell, fmt::Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use toml::Value;

use super::{Action, Edit, Image, Paint, VIEW, shape::Shape, text::POSITIONS};
use crate::{
    base::{
        chance::Odds,
        geometry::{CellPos, CellRect},
        seal,
    },
    materials::{Facing, Materials, tables::celsius_of},
    sim::{
        bodies::{Change, Vector},
        climate::Climate,
        tuning::{CELL, blast::BLAST_CELSIUS},
    },
};

fn pixels(image: &Image) -> (&'static str, Value) {
    ("pixels", BASE64_STANDARD.encode(seal::value(&(image.width(), image.height(), &*image.rgba))).into())
}

fn change_fields(change: Change) -> (&'static str, Vec<(&'static str, Value)>) {
    let pair = |it: Vector| Value::from(vec![it.x, it.y]);
    match change {
        Change::Pose { centre, angle } => ("pose", vec![("at", pair(centre)), ("angle", angle.into())]),
        Change::Velocity { velocity, spin } => {
            ("velocity", vec![("velocity", pair(velocity)), ("spin", spin.into())])
        }
        Change::Push { impulse, at } => ("force", vec![("force", pair(impulse)), ("at", pair(at))]),
        Change::Drag { grip, to } => ("drag", vec![("grip", pair(grip)), ("to", pair(to))]),
        Change::Kinematic(on) => ("kinematic", vec![("on", on.into())]),
    }
}

/// Appends the table for one edit, which reads back as exactly that edit.
pub(crate) fn write(text: &mut String, tick: u64, edit: &Edit, materials: &Materials) {
    // Writing to a string cannot fail.
    _ = write!(text, "\n[[edit]]\ntick = {tick}\n");
    table(text, edit, Some(materials));
}

/// Its fields. With no `materials`, a handle is written as its number.
pub(super) fn table(text: &mut String, edit: &Edit, materials: Option<&Materials>) {
    let is_outside = Cell::new(false);
    let pos = |pos: CellPos| {
        is_outside.set(is_outside.get() || !POSITIONS.contains(&pos.x) || !POSITIONS.contains(&pos.y));
        Value::from(vec![pos.x, pos.y])
    };
    let name = |paint: &Paint| match (paint, materials) {
        (_, Some(materials)) => Value::from(paint.name(materials).unwrap_or_default()),
        (Paint::Handle(id), None) => id.0.into(),
        (Paint::Name(name), None) => Value::from(&**name),
    };
    let corners = |rect: &CellRect| vec![("from", pos(rect.min())), ("to", pos(rect.max()))];
    let disc = |at: &CellPos, radius: &u32| vec![("at", pos(*at)), ("radius", Value::from(*radius))];
    let line = |from: &CellPos, to: &CellPos, radius: &u32| {
        vec![("from", pos(*from)), ("to", pos(*to)), ("radius", Value::from(*radius))]
    };
    let speeds = |it: &[i32; 2]| Value::from(it.map(|speed| f64::from(speed) / f64::from(CELL)).to_vec());
    let with = |mut fields: Vec<_>, key, value| {
        fields.push((key, value));
        fields
    };
    let (tool, mut fields) = match &edit.action {
        Action::Paint { shape, paint, chance, replacing, open_only, digging, loose, .. } => {
            let (tool, mut fields) = match shape {
                Shape::Rect(rect) => ("rect", corners(rect)),
                Shape::Line { from, to, radius } if from == to => ("circle", disc(from, radius)),
                Shape::Line { from, to, radius } => ("line", line(from, to, radius)),
                Shape::Band { from, to, radius } => {
                    ("line", with(line(from, to, radius), "square", true.into()))
                }
                Shape::Frame { rect, wall } => ("rect", with(corners(rect), "hollow", (*wall).into())),
                Shape::Ellipse { rect, wall: Some(wall) } => {
                    ("ellipse", with(corners(rect), "hollow", (*wall).into()))
                }
                Shape::Ellipse { rect, wall: None } => ("ellipse", corners(rect)),
            };
            fields.push(("material", name(paint)));
            fields
                .extend((*chance < Odds::ALWAYS).then(|| ("chance", (f64::from(chance.0) / 65536.0).into())));
            fields.extend(replacing.iter().map(|paint| ("replace", name(paint))));
            fields.extend(open_only.then(|| ("open_only", true.into())));
            fields.extend(digging.map(|hardness| ("digging", f64::from(hardness).into())));
            fields.extend(loose.then(|| ("loose", true.into())));
            (tool, fields)
        }
        Action::Set { at, paint } => ("set", vec![("at", pos(*at)), ("material", name(paint))]),
        Action::Swap([at, to]) => ("swap", vec![("at", pos(*at)), ("to", pos(*to))]),
        Action::PushAside(rect) => ("push_aside", corners(rect)),
        Action::Launch { at, paint, velocity, .. } => {
            ("launch", vec![("at", pos(*at)), ("material", name(paint)), ("velocity", speeds(velocity))])
        }
        Action::Colour { at, image } => ("recolour", vec![("at", pos(*at)), pixels(image)]),
        Action::Regions(regions) => (
            "regions",
            vec![(
                "corners",
                regions.iter().map(|it| vec![pos(it.min()), pos(it.max())]).collect::<Vec<_>>().into(),
            )],
        ),
        Action::Margins([view, regions]) => {
            ("margins", vec![("view", (*view).into()), ("regions", (*regions).into())])
        }
        Action::Wake => ("wake", Vec::new()),
        Action::Spark(at) => ("spark", vec![("at", pos(*at))]),
        Action::Press(at) => ("press", vec![("at", pos(*at))]),
        Action::Adjust { at, .. } => ("adjust", vec![("at", pos(*at))]),
        Action::Fill { at, paint, .. } => ("fill", vec![("at", pos(*at)), ("material", name(paint))]),
        Action::Paste { at, stamp, loose, .. } => {
            let (bodies, text) =
                (&stamp.0.bodies, |bytes| Value::from(BASE64_STANDARD.encode::<Vec<u8>>(bytes)));
            let mut fields = vec![("at", pos(*at)), ("cells", text(seal::value(&*stamp.0)))];
            fields.extend((!bodies.is_empty()).then(|| ("bodies", text(seal::value(bodies)))));
            fields.extend(
                (!stamp.0.details.cells.is_empty()).then(|| ("details", text(seal::value(&stamp.0.details)))),
            );
            fields.extend(loose.then(|| ("loose", true.into())));
            fields.extend(stamp.0.colours.as_ref().map(pixels));
            ("paste", fields)
        }
        Action::Loosen(at) => ("loosen", vec![("at", pos(*at))]),
        Action::Hinge { at, to, motor } => {
            let fields =
                [Some(("at", pos(*at))), to.map(|to| ("to", pos(to))), motor.map(|it| ("motor", it.into()))];
            ("hinge", fields.into_iter().flatten().collect())
        }
        Action::Body { id, change } => {
            let (tool, fields) = change_fields(*change);
            (tool, with(fields, "body", (id.0 as i64).into()))
        }
        Action::Clear(rect) => ("clear", corners(rect)),
        Action::Heat { at, radius, degrees } => {
            ("heat", with(disc(at, radius), "degrees", (*degrees).into()))
        }
        Action::Blast { at, radius, strength, celsius } => {
            let mut fields = disc(at, radius);
            fields.extend((*strength != 1.0).then(|| ("strength", (*strength).into())));
            fields.extend((*celsius != BLAST_CELSIUS).then(|| ("heat", (*celsius).into())));
            ("blast", fields)
        }
        Action::Impulse { at, radius, velocity } => {
            ("impulse", with(disc(at, radius), "velocity", speeds(velocity)))
        }
        Action::Wind { at, radius, velocity } => {
            ("wind", with(disc(at, radius), "velocity", speeds(velocity)))
        }
        Action::Look(view) => {
            let size = Some((view.width(), view.height())).filter(|size| *size != VIEW);
            let size = size.map(|size| ("size", vec![size.0, size.1].into()));
            ("look", [("at", pos(view.centre()))].into_iter().chain(size).collect())
        }
        Action::Materials(custom) => {
            let (files, texts): (Vec<_>, Vec<_>) =
                custom.iter().map(|(file, text)| (&**file, text.trim())).unzip();
            ("materials", vec![("files", files.into()), ("texts", texts.into())])
        }
        Action::Climate(climate) => {
            ("climate", Climate::NAMES.into_iter().zip(climate.flags().map(Value::from)).collect())
        }
        Action::Note(text) => ("note", vec![("text", Value::from(&**text))]),
        Action::Nonsense => ("nonsense", Vec::new()),
        Action::Mark => ("mark", Vec::new()),
        Action::Undo => ("undo", Vec::new()),
        Action::Redo => ("redo", Vec::new()),
    };
    let trim = edit.action.trim();
    fields.extend(trim.facing.map(|facing| ("facing", Facing::NAMES[facing as usize].0.into())));
    fields.extend(trim.number.map(|number| ("setting", number.into())));
    fields.extend(trim.fill.map(|fill| ("amount", fill.into())));
    fields.extend(trim.heat.map(|heat| ("heat", f64::from(celsius_of(heat)).into())));
    fields.extend(trim.colour.map(|colour| ("colour", colour.to_string().into())));
    _ = writeln!(text, "tool = \"{tool}\"");
    fields.iter().for_each(|(key, value)| _ = writeln!(text, "{key} = {value}"));
    if is_outside.get() {
        text.push_str("outside = true\n");
    }
}
