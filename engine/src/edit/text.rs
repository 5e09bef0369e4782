//! Edits as the `[[edit]]` tables of a scene file. Recordings and world files use the same form.

use std::{cell::Cell, fmt::Write, ops::RangeInclusive, sync::Arc};

use ahash::AHashSet;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;
use toml::Value;

use super::{
    Action, Edit, Paint, Stamp, VIEW,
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
    materials::{
        Dial, Facing, Materials,
        tables::{BLAST_STRENGTHS, CELSIUS},
    },
    sim::{
        MAX_BLAST_RADIUS,
        bodies::{Change, Vector},
        climate::Climate,
        event::BodyId,
        machines::Trim,
        tuning::{CELL, blast::BLAST_CELSIUS},
    },
};

/// The fields that every tool takes. `outside` lifts the limit on positions, for a shape that lies across the
/// world's edge.
const COMMON: &[&str] = &["tool", "tick", "outside"];

/// Each tool, with the fields that it takes besides the common ones.
const TOOLS: [(&str, &[&str]); 29] = [
    (
        "rect",
        &["from", "to", "material", "chance", "replace", "open_only", "loose", "hollow", "facing", "setting"],
    ),
    (
        "ellipse",
        &["from", "to", "material", "chance", "replace", "open_only", "loose", "hollow", "facing", "setting"],
    ),
    (
        "circle",
        &[
            "at",
            "radius",
            "material",
            "chance",
            "replace",
            "open_only",
            "loose",
            "hollow",
            "square",
            "facing",
            "setting",
        ],
    ),
    (
        "line",
        &[
            "from",
            "to",
            "radius",
            "material",
            "chance",
            "replace",
            "open_only",
            "loose",
            "square",
            "facing",
            "setting",
        ],
    ),
    ("fill", &["at", "material", "facing", "setting"]),
    ("image", &["at", "file", "loose", "facing", "setting"]),
    ("paste", &["at", "cells", "loose", "bodies", "details", "facing", "setting"]),
    ("clear", &["from", "to"]),
    ("heat", &["at", "radius", "degrees"]),
    ("blast", &["at", "radius", "strength", "heat"]),
    ("wind", &["at", "radius", "velocity"]),
    ("impulse", &["at", "radius", "velocity"]),
    ("spark", &["at"]),
    ("press", &["at"]),
    ("adjust", &["at", "facing", "setting"]),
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

const POSITIONS: RangeInclusive<i32> = -WORLD_LIMIT..=WORLD_LIMIT;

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
        let mut name = field.text()?;
        if let Some(materials) = materials {
            name = materials[materials.id(name).map_err(|error| field.place.error(error))?].name();
        }
        let shared = self.names.get(name).cloned().unwrap_or_else(|| name.into());
        self.names.insert(shared.clone());
        Ok(Paint::Name(shared))
    }

    fn action(&mut self, fields: &Fields, scene: Option<Context>) -> Result<Action> {
        let materials = scene.as_ref().map(|scene| scene.materials);
        if fields.get("tool").is_none() {
            fields.allow(&[COMMON, &TOOLS.iter().flat_map(|tool| tool.1).copied().collect::<Vec<_>>()])?;
        }
        let (tool, allowed) = fields.require("tool")?.choice(&TOOLS.map(|tool| (tool.0, tool)))?;
        fields.allow(&[COMMON, allowed])?;
        let positions = if fields.flag("outside", false)? { i32::MIN..=i32::MAX } else { POSITIONS };
        let pos = |key| fields.require(key)?.pair(positions.clone()).map(CellPos::from);
        let radius = |limit: u32| {
            let limit = if materials.is_some() { limit } else { u32::MAX };
            fields.require("radius")?.whole(0..=limit.into()).map(|radius| radius as u32)
        };
        let loose = fields.flag("loose", false)?;
        let facing = fields.get("facing").map(|field| field.choice(&Facing::NAMES)).transpose()?;
        let trim = Trim { facing, number: fields.whole("setting", 0..=Dial::MAX.into())?.map(|it| it as u8) };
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
    Ok(Stamp(Arc::new(raster)))
}

/// Appends the table for one edit, which reads back as exactly that edit.
pub(crate) fn write(text: &mut String, tick: u64, edit: &Edit, materials: &Materials) {
    let is_outside = Cell::new(false);
    let pos = |pos: CellPos| {
        is_outside.set(is_outside.get() || !POSITIONS.contains(&pos.x) || !POSITIONS.contains(&pos.y));
        Value::from(vec![pos.x, pos.y])
    };
    let name = |paint: &Paint| Value::from(paint.name(materials).unwrap_or_default());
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
        Action::Paint { shape, paint, chance, replacing, open_only, loose, .. } => {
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
            fields.extend(loose.then(|| ("loose", true.into())));
            (tool, fields)
        }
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
        Action::Mark => ("mark", Vec::new()),
        Action::Undo => ("undo", Vec::new()),
        Action::Redo => ("redo", Vec::new()),
    };
    let trim = edit.action.trim();
    fields.extend(trim.facing.map(|facing| ("facing", Facing::NAMES[facing as usize].0.into())));
    fields.extend(trim.number.map(|number| ("setting", number.into())));
    // Writing to a string cannot fail.
    _ = write!(text, "\n[[edit]]\ntick = {tick}\ntool = \"{tool}\"\n");
    fields.iter().for_each(|(key, value)| _ = writeln!(text, "{key} = {value}"));
    if is_outside.get() {
        text.push_str("outside = true\n");
    }
}
