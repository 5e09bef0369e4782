//! Reads edits from the `[[edit]]` tables of a scene file. Recordings and world files use the same form.

use std::{ops::RangeInclusive, sync::Arc};

use ahash::AHashSet;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;

use super::{
    Action, Edit, Image, MARGINS, MAX_MARGIN, Paint, Stamp, VIEW,
    assembly::Assembly,
    body::{FASTEST_MOTOR, LARGEST},
    details::Details,
    shape::{MAX_RADIUS, Shape},
    stamp::Raster,
};
use crate::{
    base::{
        chance::Odds,
        error::Result,
        fields::{Field, Fields},
        geometry::{CellPos, CellRect, MAX_SIDE, WORLD_LIMIT},
        seal,
    },
    grid::trim::Trim,
    materials::{
        Dial, Facing, MaterialId, Materials,
        tables::{BLAST_STRENGTHS, CELSIUS, heat_of},
    },
    sim::{
        MAX_BLAST_RADIUS,
        bodies::{Change, Vector},
        climate::Climate,
        event::BodyId,
        tuning::{CELL, blast::BLAST_CELSIUS},
    },
};

/// The fields that every tool takes. `outside` lifts the limit on positions, for a shape that lies across the
/// world's edge.
const COMMON: &[&str] = &["tool", "tick", "outside"];

/// What the tools that paint a shape take, and with it all that place or adjust cells.
const SHAPES: [&str; 4] = ["rect", "ellipse", "circle", "line"];
const PAINT: &[&str] = &["material", "chance", "replace", "open_only", "digging", "loose"];
const PLACING: [&str; 5] = ["fill", "image", "paste", "launch", "adjust"];
const TRIM: &[&str] = &["facing", "setting", "amount", "heat", "colour"];

/// Each tool, with the fields that it takes besides those.
const TOOLS: [(&str, &[&str]); 37] = [
    ("rect", &["from", "to", "hollow"]),
    ("ellipse", &["from", "to", "hollow"]),
    ("circle", &["at", "radius", "hollow", "square"]),
    ("line", &["from", "to", "radius", "square"]),
    ("fill", &["at", "material"]),
    ("image", &["at", "file", "loose"]),
    ("paste", &["at", "cells", "loose", "bodies", "details", "pixels"]),
    ("set", &["at", "material"]),
    ("swap", &["at", "to"]),
    ("launch", &["at", "material", "velocity"]),
    ("recolour", &["at", "pixels"]),
    ("push_aside", &["from", "to"]),
    ("regions", &["corners"]),
    ("margins", &["view", "regions"]),
    ("wake", &[]),
    ("clear", &["from", "to"]),
    ("heat", &["at", "radius", "degrees"]),
    ("blast", &["at", "radius", "strength", "heat"]),
    ("wind", &["at", "radius", "velocity"]),
    ("impulse", &["at", "radius", "velocity"]),
    ("spark", &["at"]),
    ("press", &["at"]),
    ("adjust", &["at"]),
    ("loosen", &["at"]),
    ("hinge", &["at", "to", "motor"]),
    ("pose", &["body", "at", "angle"]),
    ("velocity", &["body", "velocity", "spin"]),
    ("force", &["body", "force", "at"]),
    ("drag", &["body", "grip", "to"]),
    ("kinematic", &["body", "on"]),
    ("look", &["at", "size"]),
    ("materials", &["files", "texts"]),
    ("climate", &Climate::NAMES),
    ("note", &["text"]),
    ("mark", &[]),
    ("undo", &[]),
    ("redo", &[]),
];

pub(super) const POSITIONS: RangeInclusive<i32> = -WORLD_LIMIT..=WORLD_LIMIT;

/// Loads the map that a `file` field names.
pub(crate) type Images<'a> = &'a mut dyn FnMut(&Field, &Materials) -> Result<Stamp>;

/// What an edit in a scene can refer to.
pub(super) struct Context<'a> {
    pub materials: &'a Materials,
    pub images: Images<'a>,
}

/// Turns tables into edits.
#[derive(Default)]
pub(super) struct Reader {
    /// Edits share these.
    names: AHashSet<Arc<str>>,
}

impl Reader {
    /// In a scene, names and limits are checked. With no `scene` the table is from a world file, which must
    /// open whatever was scheduled in it.
    pub fn read(&mut self, fields: &Fields, scene: Option<Context>) -> Result<Edit> {
        Ok(Edit { action: self.action(fields, scene)?, place: Some(fields.place.clone()) })
    }

    fn paint(&mut self, field: &Field, materials: Option<&Materials>) -> Result<Paint> {
        if materials.is_none() && field.value.is_integer() {
            return Ok(Paint::Handle(MaterialId(field.whole(0..=u32::MAX.into())? as u32)));
        }
        let mut name = field.text()?;
        if let Some(materials) = materials {
            name = materials[materials.id(name).map_err(|error| field.place.blame(error))?].name();
        }
        let shared = self.names.get(name).cloned().unwrap_or_else(|| name.into());
        self.names.insert(shared.clone());
        Ok(Paint::Name(shared))
    }

    fn action(&mut self, fields: &Fields, scene: Option<Context>) -> Result<Action> {
        let materials = scene.as_ref().map(|scene| scene.materials);
        if fields.get("tool").is_none() {
            fields.allow(&[
                COMMON,
                PAINT,
                TRIM,
                &TOOLS.iter().flat_map(|tool| tool.1).copied().collect::<Vec<_>>(),
            ])?;
        }
        let (tool, allowed) = fields.require("tool")?.choice(&TOOLS.map(|tool| (tool.0, tool)))?;
        let (paints, places) = (SHAPES.contains(&tool), PLACING.contains(&tool));
        fields.allow(&[
            COMMON,
            allowed,
            if paints { PAINT } else { &[] },
            if paints || places { TRIM } else { &[] },
        ])?;
        let positions = if fields.flag("outside", false)? { i32::MIN..=i32::MAX } else { POSITIONS };
        let pos = |key| fields.require(key)?.pair(positions.clone()).map(CellPos::from);
        let radius = |limit: u32| {
            let limit = if materials.is_some() { limit } else { u32::MAX };
            fields.require("radius")?.whole(0..=limit.into()).map(|radius| radius as u32)
        };
        let loose = fields.flag("loose", false)?;
        let trim = trim(fields)?;
        let mut named = |field: &Field| self.paint(field, materials);
        let mut paint = |shape: Shape| {
            let shape = match (fields.whole("hollow", 1..=MAX_SIDE.into())?, fields.flag("square", false)?) {
                (Some(wall), true) => Shape::Rect(shape.bounds()).hollow(wall as u32),
                (Some(wall), false) => shape.hollow(wall as u32),
                (None, true) => shape.squared(),
                (None, false) => shape,
            };
            Ok(Action::Paint {
                shape,
                open_only: fields.flag("open_only", false)?,
                digging: fields.number("digging", 0.0..=1.0)?.map(|it| it as f32),
                paint: named(fields.require("material")?)?,
                chance: Odds::new(fields.number("chance", 0.0..=1.0)?.unwrap_or(1.0)),
                replacing: fields.get("replace").map(&mut named).transpose()?,
                loose,
                trim,
            })
        };
        Ok(match tool {
            "rect" => paint(Shape::Rect(CellRect::between(pos("from")?, pos("to")?)))?,
            "ellipse" => {
                paint(Shape::Ellipse { rect: CellRect::between(pos("from")?, pos("to")?), wall: None })?
            }
            "circle" => paint(Shape::disc(pos("at")?, radius(MAX_RADIUS)?))?,
            "line" => {
                let radius = fields.get("radius").map_or(Ok(0), |_| radius(MAX_RADIUS))?;
                paint(Shape::Line { from: pos("from")?, to: pos("to")?, radius })?
            }
            "fill" => Action::Fill { at: pos("at")?, paint: named(fields.require("material")?)?, trim },
            "image" => {
                let file = fields.require("file")?;
                let Context { materials, images } = scene.ok_or_else(|| file.expected("left out"))?;
                Action::Paste { at: pos("at")?, stamp: images(file, materials)?, loose, trim }
            }
            "paste" => Action::Paste { at: pos("at")?, stamp: unpack(fields)?, loose, trim },
            "set" => Action::Set { at: pos("at")?, paint: named(fields.require("material")?)? },
            "swap" => Action::Swap([pos("at")?, pos("to")?]),
            "launch" => Action::Launch {
                at: pos("at")?,
                paint: named(fields.require("material")?)?,
                velocity: velocity(fields)?,
                trim,
            },
            "recolour" => Action::Colour { at: pos("at")?, image: image(fields.require("pixels")?)? },
            "push_aside" => Action::PushAside(CellRect::between(pos("from")?, pos("to")?)),
            "regions" => {
                let field = fields.require("corners")?;
                let corners = field
                    .value
                    .clone()
                    .try_into::<Vec<[(i32, i32); 2]>>()
                    .map_err(|_| field.expected("a list of pairs of positions"))?;
                Action::Regions(corners.into_iter().map(|[from, to]| CellRect::between(from, to)).collect())
            }
            "margins" => {
                let margin = |key, usual| {
                    fields.whole(key, 0..=MAX_MARGIN.into()).map(|it| it.map_or(usual, |it| it as u32))
                };
                Action::Margins([margin("view", MARGINS[0])?, margin("regions", MARGINS[1])?])
            }
            "wake" => Action::Wake,
            "spark" => Action::Spark(pos("at")?),
            "press" => Action::Press(pos("at")?),
            "adjust" => Action::Adjust { at: pos("at")?, trim },
            "clear" => Action::Clear(CellRect::between(pos("from")?, pos("to")?)),
            "heat" => {
                let degrees =
                    fields.require("degrees").and(fields.number("degrees", -100_000.0..=100_000.0))?;
                Action::Heat { at: pos("at")?, radius: radius(MAX_RADIUS)?, degrees: degrees.unwrap_or(0.0) }
            }
            "blast" => Action::Blast {
                at: pos("at")?,
                radius: radius(MAX_BLAST_RADIUS)?,
                strength: fields.number("strength", BLAST_STRENGTHS)?.unwrap_or(1.0),
                celsius: fields.number("heat", CELSIUS)?.unwrap_or(BLAST_CELSIUS),
            },
            "impulse" => Action::Impulse {
                at: pos("at")?,
                radius: radius(MAX_BLAST_RADIUS)?,
                velocity: velocity(fields)?,
            },
            "wind" => Action::Wind {
                at: pos("at")?,
                radius: radius(MAX_BLAST_RADIUS)?,
                velocity: velocity(fields)?,
            },
            "loosen" => Action::Loosen(pos("at")?),
            "hinge" => Action::Hinge {
                at: pos("at")?,
                to: fields.get("to").map(|_| pos("to")).transpose()?,
                motor: fields.number("motor", -FASTEST_MOTOR..=FASTEST_MOTOR)?,
            },
            "pose" | "velocity" | "force" | "drag" | "kinematic" => Action::Body {
                id: BodyId(fields.require("body")?.whole(1..=i64::MAX)? as u64),
                change: change(tool, fields)?,
            },
            "look" => {
                let size = fields.get("size").map(|field| field.pair(1..=u32::MAX)).transpose()?;
                let (width, height) = size.unwrap_or(VIEW);
                Action::Look(CellRect::centred(pos("at")?, width, height))
            }
            "materials" => {
                let (files, texts) = (fields.require("files")?.texts()?, fields.require("texts")?.texts()?);
                Action::Materials(
                    files.into_iter().zip(texts).map(|(file, text)| (file.into(), text.into())).collect(),
                )
            }
            "climate" => {
                let [nights, rain, snow, wind, storms] = Climate::NAMES.map(|name| fields.flag(name, true));
                Action::Climate(Climate::of([nights?, rain?, snow?, wind?, storms?]))
            }
            "note" => Action::Note(
                fields
                    .require("text")
                    .and_then(|field| field.value.as_str().map_or_else(|| field.text(), Ok))?
                    .into(),
            ),
            "mark" => Action::Mark,
            "undo" => Action::Undo,
            _ => Action::Redo,
        })
    }
}

fn trim(fields: &Fields) -> Result<Trim> {
    let colour = |field: &Field| field.text()?.parse().map_err(|error| field.place.blame(error));
    Ok(Trim {
        facing: fields.get("facing").map(|field| field.choice(&Facing::NAMES)).transpose()?,
        number: fields.whole("setting", 0..=Dial::MAX.into())?.map(|it| it as u8),
        fill: fields.whole("amount", 0..=255)?.map(|it| it as u8),
        heat: fields.number("heat", CELSIUS)?.map(heat_of),
        colour: fields.get("colour").map(colour).transpose()?,
    })
}

fn image(field: &Field) -> Result<Image> {
    let (width, height, rgba): (u32, u32, Vec<u8>) = unseal(field, |_| true)?;
    Image::new(width, height, &rgba).map_err(|error| field.place.blame(error))
}

fn velocity(fields: &Fields) -> Result<[i32; 2]> {
    Ok(fields.require("velocity")?.numbers(-24.0..=24.0)?.map(|speed| (speed * f64::from(CELL)) as i32))
}

fn change(tool: &str, fields: &Fields) -> Result<Change> {
    let vector = |key| fields.require(key)?.numbers(-LARGEST..=LARGEST).map(|[x, y]| Vector::new(x, y));
    let number = |key| fields.number(key, -LARGEST..=LARGEST).map(Option::unwrap_or_default);
    Ok(match tool {
        "pose" => Change::Pose { centre: vector("at")?, angle: number("angle")? },
        "velocity" => Change::Velocity { velocity: vector("velocity")?, spin: number("spin")? },
        "force" => Change::Push { impulse: vector("force")?, at: vector("at")? },
        "drag" => Change::Drag { grip: vector("grip")?, to: vector("to")? },
        _ => Change::Kinematic(fields.flag("on", true)?),
    })
}

fn unseal<T: DeserializeOwned>(field: &Field, is_valid: impl Fn(&T) -> bool) -> Result<T> {
    let value = BASE64_STANDARD.decode(field.text()?).ok().and_then(|bytes| seal::open_value(&bytes));
    value.filter(is_valid).ok_or_else(|| field.place.error(format!("`{}` is damaged", field.key)))
}

fn unpack(fields: &Fields) -> Result<Stamp> {
    let mut raster = unseal(fields.require("cells")?, Raster::is_valid)?;
    if let Some(field) = fields.get("bodies") {
        raster.bodies = unseal(field, |it: &Assembly| it.is_valid(raster.width, raster.height))?;
    }
    if let Some(field) = fields.get("details") {
        raster.details = unseal(field, |it: &Details| it.is_valid(raster.cells.len()))?;
    }
    if let Some(field) = fields.get("pixels") {
        let fits = |it: &Image| (it.width(), it.height()) == (raster.width, raster.height);
        raster.colours = Some(
            Some(image(field)?)
                .filter(fits)
                .ok_or_else(|| field.place.error("`pixels` has another size than `cells`"))?,
        );
    }
    Ok(Stamp(Arc::new(raster)))
}
