//! Reads the files of places and of the pieces that they are built from.

use std::collections::BTreeMap;

use super::{
    biomes::Biome,
    regions::KINDS,
    stuff::{AIR, Entry, Stuff},
};
use crate::{
    base::{
        error::{Result, unknown},
        fields::{self, Field, Fields, normal},
    },
    materials::{Dial, Facing, Materials},
};

/// In cells.
pub(super) const LARGEST_PIECE: i32 = 180;
const MOST_TABLES: usize = 2000;
const MOST_ENTRIES: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Footing {
    Ground,
    Bed,
    Rock,
}

#[derive(Clone)]
pub(super) struct Place {
    pub footing: Footing,
    /// All, if it is empty.
    pub regions: Vec<String>,
    /// Sets of pieces from left to right, each with how few and how many.
    pub row: Vec<(String, (i32, i32))>,
    pub dip: i32,
    pub decay: i32,
}

/// What each sign stands for: one of some entries, as they are and mirrored.
type Legend = BTreeMap<char, Vec<[Stuff; 2]>>;

#[derive(Clone)]
pub(super) struct Piece {
    pub rows: Vec<Vec<char>>,
    pub legend: Legend,
    pub scale: i32,
    /// In cells.
    pub width: i32,
    pub height: i32,
    pub sunk: i32,
    pub above: Option<String>,
}

#[derive(Clone)]
pub(super) struct Plans {
    pub entries: Vec<Entry>,
    pub places: Vec<Place>,
    pub sets: BTreeMap<String, Vec<Piece>>,
}

impl Plans {
    pub fn empty() -> Self {
        Self { entries: Entry::first(), places: Vec::new(), sets: BTreeMap::new() }
    }

    pub fn add(&mut self, file: &str, text: &str, materials: &Materials) -> Result<()> {
        let (top, [places, pieces]) = fields::parse(file, text, ["place", "piece"])?;
        top.allow(&[&["legend", "place", "piece"]])?;
        if let Some(table) = places.iter().chain(&pieces).nth(MOST_TABLES) {
            return Err(table
                .place
                .error(format!("a file may have at most {MOST_TABLES} places and pieces")));
        }
        let legend = self.legend(&top, Legend::from([('.', vec![[AIR; 2]])]), materials)?;
        for fields in &pieces {
            let piece = self.piece(fields, &legend, materials)?;
            self.sets.entry(normal(fields.require("set")?.text()?)).or_default().push(piece);
        }
        pieces
            .iter()
            .filter_map(|it| it.get("above"))
            .try_for_each(|field| self.set(field, field.text()?).map(drop))?;
        places.iter().try_for_each(|fields| self.place(fields).map(|place| self.places.push(place)))
    }

    fn set(&self, field: &Field, name: &str) -> Result<String> {
        let missing =
            || field.place.error(unknown("set", &normal(name), self.sets.keys().map(String::as_str)));
        Some(normal(name)).filter(|name| self.sets.contains_key(name)).ok_or_else(missing)
    }

    fn legend(&mut self, fields: &Fields, mut legend: Legend, materials: &Materials) -> Result<Legend> {
        let Some(field) = fields.get("legend") else { return Ok(legend) };
        for (sign, value) in field.value.as_table().ok_or_else(|| field.expected("a table of signs"))? {
            let sign = sign.parse().ok().filter(|sign: &char| !sign.is_whitespace());
            let sign =
                sign.ok_or_else(|| field.place.error("each key of a legend is one sign, and no space"))?;
            let own = Field { value: value.clone(), ..field.clone() };
            let choices = own.texts()?.into_iter().map(|text| self.entry(text, field, materials));
            legend.insert(sign, choices.collect::<Result<_>>()?);
        }
        Ok(legend)
    }

    /// Such as `pump, up`, `delay, left, 20` or `water, behind`.
    fn entry(&mut self, text: &str, field: &Field, materials: &Materials) -> Result<[Stuff; 2]> {
        let mut words = text.split(',').map(normal);
        let material = &materials
            [materials.id(&words.next().unwrap_or_default()).map_err(|error| field.place.blame(error))?];
        let mut entry = Entry { name: material.name().into(), ..Entry::default() };
        for word in words {
            match (Facing::NAMES.iter().find(|it| it.0 == word), word.parse()) {
                (Some(named), _) => entry.facing = named.1,
                (_, Ok(number @ 0..=Dial::MAX)) => entry.setting = Some(number),
                _ if word == "behind" => entry.is_behind = true,
                _ => {
                    return Err(field.place.error(format!(
                        "`{word}` is neither a facing, a number up to {} nor `behind`",
                        Dial::MAX
                    )));
                }
            }
        }
        if self.entries.len() > MOST_ENTRIES {
            return Err(field
                .place
                .error(format!("legends may have at most {MOST_ENTRIES} meanings in all")));
        }
        let mirrored = Entry {
            facing: if material.faces() { entry.facing.mirrored() } else { entry.facing },
            ..entry.clone()
        };
        Ok([entry, mirrored].map(|entry| {
            self.entries.extend((!self.entries.contains(&entry)).then(|| entry.clone()));
            Stuff(self.entries.iter().position(|it| *it == entry).unwrap_or(0) as u16)
        }))
    }

    fn piece(&mut self, fields: &Fields, legend: &Legend, materials: &Materials) -> Result<Piece> {
        fields.allow(&[&["set", "rows", "legend", "scale", "sunk", "above"]])?;
        let (legend, field) = (self.legend(fields, legend.clone(), materials)?, fields.require("rows")?);
        let text = field.value.as_str().ok_or_else(|| field.expected("text in quotes"))?;
        let lines = text.trim_end().lines().map(str::trim_end).skip_while(|line| line.is_empty());
        let rows: Vec<Vec<char>> = lines.map(|line| line.chars().collect()).collect();
        if let Some(sign) = rows.iter().flatten().find(|&&sign| sign != ' ' && !legend.contains_key(&sign)) {
            return Err(field.place.error(format!("{sign:?} is not in the legend")));
        }
        let scale = fields.whole("scale", 1..=8)?.unwrap_or(1) as usize;
        let (width, height) = (rows.iter().map(Vec::len).max().unwrap_or(0) * scale, rows.len() * scale);
        if width == 0 || width.max(height) > LARGEST_PIECE as usize {
            return Err(field
                .place
                .error(format!("a piece is from 1 to {LARGEST_PIECE} cells a side, not {width}×{height}")));
        }
        let sunk = fields.whole("sunk", 0..=rows.len() as i64)?.unwrap_or(0) as i32 * scale as i32;
        Ok(Piece {
            rows,
            legend,
            scale: scale as i32,
            width: width as i32,
            height: height as i32,
            sunk,
            above: fields.text("above")?.map(normal),
        })
    }

    fn place(&self, fields: &Fields) -> Result<Place> {
        fields.allow(&[&["name", "on", "regions", "row", "dip", "decay"]])?;
        let footings = [("ground", Footing::Ground), ("bed", Footing::Bed), ("rock", Footing::Rock)];
        let footing = fields.get("on").map_or(Ok(Footing::Ground), |field| field.choice(&footings))?;
        let known: Vec<_> = match footing {
            Footing::Rock => KINDS.iter().map(|it| it.name).collect(),
            _ => Biome::ALL.iter().map(|it| it.traits().name).collect(),
        };
        let mut regions = Vec::new();
        if let Some(field) = fields.get("regions") {
            regions.extend(field.texts()?.into_iter().map(normal));
            if let Some(name) = regions.iter().find(|name| !known.contains(&name.as_str())) {
                return Err(field.place.error(format!(
                    "{} (one of: {})",
                    unknown("region", name, known.iter().copied()),
                    known.join(", ")
                )));
            }
        }
        let field = fields.require("row")?;
        let run = |text: &str| {
            let (name, count) = text.split_once(',').unwrap_or((text, "1"));
            let (least, most) = count.split_once('-').unwrap_or((count, count));
            let count = least
                .trim()
                .parse()
                .ok()
                .zip(most.trim().parse().ok())
                .filter(|&(least, most)| 0 <= least && least <= most && most <= 32);
            Ok((
                self.set(field, name)?,
                count.ok_or_else(|| {
                    field.expected("sets such as \"house\" or \"house, 2-5\", with up to 32 of each")
                })?,
            ))
        };
        let row = field.texts()?.into_iter().map(run).collect::<Result<_>>()?;
        let decay = (fields.number("decay", 0.0..=1.0)?.unwrap_or(0.0) * 100.0) as i32;
        Ok(Place { footing, regions, row, dip: fields.whole("dip", 0..=100)?.unwrap_or(0) as i32, decay })
    }
}
