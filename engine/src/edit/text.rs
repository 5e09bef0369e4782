//! Edits as the `[[edit]]` tables of a scene file. Recordings and world files use the same form.

use std::{fmt::Write, sync::Arc};

use base64::prelude::{BASE64_STANDARD, Engine};
use toml::Value;

use super::{
    Action, Edit, Paint, Stamp, VIEW,
    shape::{MAX_RADIUS, Shape},
    stamp::Sheet,
};
use crate::{
    base::{
        chance::Odds,
        error::Result,
        fields::{Field, Fields},
        geometry::{CellPos, CellRect, WORLD_LIMIT},
        seal,
    },
    materials::Materials,
    sim::{MAX_BLAST_RADIUS, tuning::CELL},
};

/// Each tool, with the fields that it takes besides `tool` and `tick`.
const TOOLS: [(&str, &[&str]); 15] = [
    ("rect", &["from", "to", "material", "chance", "replace"]),
    ("circle", &["at", "radius", "material", "chance", "replace"]),
    ("line", &["from", "to", "radius", "material", "chance", "replace"]),
    ("fill", &["at", "material"]),
    ("image", &["at", "file"]),
    ("paste", &["at", "cells"]),
    ("clear", &["from", "to"]),
    ("heat", &["at", "radius", "degrees"]),
    ("blast", &["at", "radius"]),
    ("impulse", &["at", "radius", "velocity"]),
    ("look", &["at", "size"]),
    ("materials", &["files", "texts"]),
    ("mark", &[]),
    ("undo", &[]),
    ("redo", &[]),
];

/// Loads the map that a `file` field names.
pub(crate) type Images<'a> = &'a mut dyn FnMut(&Field, &Materials) -> Result<Stamp>;

/// Reads edits in order of tick, and of the file within a tick.
pub(crate) fn read_all(tables: &[Fields], materials: &Materials, images: Images) -> Result<Vec<(u64, Edit)>> {
    let tick = |fields| Ok((Fields::whole(fields, "tick", 0..=i64::MAX)?.unwrap_or(0) as u64, fields));
    let mut timed = tables.iter().map(tick).collect::<Result<Vec<_>>>()?;
    timed.sort_by_key(|entry| entry.0);
    let mut materials = materials.clone();
    let edit = |(tick, fields): (u64, &Fields)| {
        let action = read(fields, &materials, images)?;
        if let Action::Materials(custom) = &action {
            materials = materials.with_custom(custom).map_err(|error| fields.place.error(error))?;
        }
        Ok((tick, Edit { action, place: Some(fields.place.clone()) }))
    };
    timed.into_iter().map(edit).collect()
}

fn read(fields: &Fields, materials: &Materials, images: Images) -> Result<Action> {
    if fields.get("tool").is_none() {
        fields.allow(&[
            &["tool", "tick"],
            &TOOLS.iter().flat_map(|tool| tool.1).copied().collect::<Vec<_>>(),
        ])?;
    }
    let (tool, allowed) = fields.require("tool")?.choice(&TOOLS.map(|tool| (tool.0, tool)))?;
    fields.allow(&[&["tool", "tick"], allowed])?;
    let pos = |key| fields.require(key)?.pair(-WORLD_LIMIT..=WORLD_LIMIT).map(CellPos::from);
    let radius = |limit: u32| fields.require("radius")?.whole(0..=limit.into()).map(|radius| radius as u32);
    let named = |field: &Field| {
        let id = materials.id(field.text()?).map_err(|error| field.place.error(error))?;
        Ok(Paint::Name(materials[id].name().into()))
    };
    let paint = |shape| {
        Ok(Action::Paint {
            shape,
            paint: named(fields.require("material")?)?,
            chance: Odds::new(fields.number("chance", 0.0..=1.0)?.unwrap_or(1.0)),
            replacing: fields.get("replace").map(named).transpose()?,
        })
    };
    Ok(match tool {
        "rect" => paint(Shape::Rect(CellRect::between(pos("from")?, pos("to")?)))?,
        "circle" => paint(Shape::disc(pos("at")?, radius(MAX_RADIUS)?))?,
        "line" => {
            let radius = fields.get("radius").map_or(Ok(0), |_| radius(MAX_RADIUS))?;
            paint(Shape::Line { from: pos("from")?, to: pos("to")?, radius })?
        }
        "fill" => Action::Fill { at: pos("at")?, paint: named(fields.require("material")?)? },
        "image" => Action::Paste { at: pos("at")?, stamp: images(fields.require("file")?, materials)? },
        "paste" => Action::Paste { at: pos("at")?, stamp: unpack(fields.require("cells")?)? },
        "clear" => Action::Clear(CellRect::between(pos("from")?, pos("to")?)),
        "heat" => {
            let degrees = fields.require("degrees").and(fields.number("degrees", -100_000.0..=100_000.0))?;
            Action::Heat { at: pos("at")?, radius: radius(MAX_RADIUS)?, degrees: degrees.unwrap_or(0.0) }
        }
        "blast" => Action::Blast { at: pos("at")?, radius: radius(MAX_BLAST_RADIUS)? },
        "impulse" => {
            let velocity = fields.require("velocity")?.numbers(-24.0..=24.0)?;
            let velocity = velocity.map(|speed| (speed * f64::from(CELL)) as i32);
            Action::Impulse { at: pos("at")?, radius: radius(MAX_BLAST_RADIUS)?, velocity }
        }
        "look" => {
            let size = fields.get("size").map(|field| field.pair(1..=i32::MAX)).transpose()?;
            let (width, height) = size.map_or(VIEW, |size| (size.0 as u32, size.1 as u32));
            Action::Look(CellRect::centred(pos("at")?, width, height))
        }
        "materials" => {
            let (files, texts) = (fields.require("files")?.texts()?, fields.require("texts")?.texts()?);
            Action::Materials(
                files.into_iter().zip(texts).map(|(file, text)| (file.into(), text.into())).collect(),
            )
        }
        "mark" => Action::Mark,
        "undo" => Action::Undo,
        _ => Action::Redo,
    })
}

fn unpack(field: &Field) -> Result<Stamp> {
    let bytes = BASE64_STANDARD.decode(field.text()?).ok();
    let sheet = bytes.and_then(|bytes| seal::open_value::<Sheet>(&bytes)).filter(Sheet::is_sound);
    sheet.map(|sheet| Stamp(Arc::new(sheet))).ok_or_else(|| field.place.error("`cells` is damaged"))
}

/// Appends the table for one edit.
pub(crate) fn write(text: &mut String, tick: u64, edit: &Edit, materials: &Materials) {
    let pos = |pos: CellPos| Value::from(vec![pos.x, pos.y].into_iter().map(clamped).collect::<Vec<_>>());
    let name = |paint: &Paint| match paint {
        Paint::Name(name) => Value::from(&**name),
        Paint::Handle(id) => materials.rank(*id).map_or("", |id| materials.name_of(id)).into(),
    };
    let corners = |rect: &CellRect| vec![("from", pos(rect.min())), ("to", pos(rect.max()))];
    let disc = |at: &CellPos, radius: &u32| vec![("at", pos(*at)), ("radius", Value::from(*radius))];
    let with = |mut fields: Vec<_>, key, value| {
        fields.push((key, value));
        fields
    };
    let (tool, fields) = match &edit.action {
        Action::Paint { shape, paint, chance, replacing } => {
            let (tool, mut fields) = match shape {
                Shape::Rect(rect) => ("rect", corners(rect)),
                Shape::Line { from, to, radius } if from == to => ("circle", disc(from, radius)),
                Shape::Line { from, to, radius } => {
                    ("line", vec![("from", pos(*from)), ("to", pos(*to)), ("radius", Value::from(*radius))])
                }
            };
            fields.push(("material", name(paint)));
            fields
                .extend((*chance < Odds::ALWAYS).then(|| ("chance", (f64::from(chance.0) / 65536.0).into())));
            fields.extend(replacing.iter().map(|paint| ("replace", name(paint))));
            (tool, fields)
        }
        Action::Fill { at, paint } => ("fill", vec![("at", pos(*at)), ("material", name(paint))]),
        Action::Paste { at, stamp } => (
            "paste",
            vec![("at", pos(*at)), ("cells", BASE64_STANDARD.encode(seal::value(&*stamp.0)).into())],
        ),
        Action::Clear(rect) => ("clear", corners(rect)),
        Action::Heat { at, radius, degrees } => {
            ("heat", with(disc(at, radius), "degrees", (*degrees).into()))
        }
        Action::Blast { at, radius } => ("blast", disc(at, radius)),
        Action::Impulse { at, radius, velocity } => {
            let velocity = velocity.map(|speed| f64::from(speed) / f64::from(CELL)).to_vec();
            ("impulse", with(disc(at, radius), "velocity", velocity.into()))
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
        Action::Mark => ("mark", Vec::new()),
        Action::Undo => ("undo", Vec::new()),
        Action::Redo => ("redo", Vec::new()),
    };
    // Writing to a string cannot fail.
    _ = write!(text, "\n[[edit]]\ntick = {tick}\ntool = \"{tool}\"\n");
    fields.iter().for_each(|(key, value)| _ = writeln!(text, "{key} = {value}"));
}

fn clamped(coordinate: i32) -> i32 {
    coordinate.clamp(-WORLD_LIMIT, WORLD_LIMIT)
}
