//! Material maps: PNG files with one pixel per cell.

use std::{
    cmp::Reverse,
    io::{BufRead, BufReader, BufWriter, Cursor, Seek, Write},
    path::Path,
};

use ahash::AHashMap;

use super::details::Details;
use super::{
    Image, Stamp,
    image::{SOLID_ALPHA, check_size},
    stamp::Raster,
};
use crate::{
    base::seal,
    base::{
        error::{Error, Result},
        files,
    },
    grid::grain::FULL,
    materials::{Kind, Material, MaterialId, Materials, Rgb},
};
use base64::prelude::{BASE64_STANDARD, Engine};

/// How many inexact colours the note names.
const NAMED: usize = 8;
const COLOURS: usize = 1 << 24;
const MAX_PALETTE_BYTES: usize = 3 * 256;

/// Turns colours into materials, and counts the pixels of each.
struct Matcher<'a> {
    materials: &'a Materials,
    exact: AHashMap<Rgb, MaterialId>,
    /// The materials met so far, air first.
    palette: Vec<&'a Material>,
    /// For every colour that has pixels, its index in the palette. Untouched pages cost nothing.
    indices: Vec<u8>,
    pixels: Vec<u32>,
    inexact: Vec<Rgb>,
}

impl<'a> Matcher<'a> {
    fn new(materials: &'a Materials, keys: &[(Rgb, MaterialId)]) -> Result<Self> {
        keys.iter().try_for_each(|&(_, id)| materials.get(id).map(drop))?;
        let own = materials.usable().map(|material| (material.key(), material.id()));
        let blank = Rgb::BLANK.map(|colour| (colour, MaterialId::AIR));
        Ok(Self {
            materials,
            exact: own.chain(blank).chain(keys.iter().copied()).collect(),
            palette: vec![&materials[MaterialId::AIR]],
            indices: vec![0; COLOURS],
            pixels: vec![0; COLOURS],
            inexact: Vec::new(),
        })
    }

    /// An index into the palette, and a fill.
    fn cell(&mut self, colour: Rgb, alpha: u8) -> Result<[u8; 2]> {
        let at = colour.pixel() as usize;
        if self.pixels[at] == 0 {
            self.indices[at] = self.learn(colour)?;
        }
        self.pixels[at] += 1;
        let index = self.indices[at];
        Ok(match self.palette[usize::from(index)].kind() {
            Kind::Liquid => [index, alpha],
            kind if kind != Kind::Air && alpha >= SOLID_ALPHA => [index, FULL],
            _ => [0, 0],
        })
    }

    fn learn(&mut self, colour: Rgb) -> Result<u8> {
        let id = self.exact.get(&colour).copied().unwrap_or_else(|| {
            self.inexact.push(colour);
            self.materials.nearest(colour)
        });
        let index = self.palette.iter().position(|known| known.id() == id).unwrap_or_else(|| {
            self.palette.push(&self.materials[id]);
            self.palette.len() - 1
        });
        u8::try_from(index)
            .map_err(|_| Error::Invalid("the map has more materials than a world can hold".into()))
    }

    /// If any colour was no key: what became of the largest, and of white and black, which a picture that
    /// was not drawn as a map has without meaning air.
    fn note(&mut self, area: usize) -> Option<String> {
        let mut largest = std::mem::take(&mut self.inexact);
        let count = |colour: &Rgb| self.pixels[colour.pixel() as usize];
        let material = |colour: &Rgb| self.palette[usize::from(self.indices[colour.pixel() as usize])];
        largest.sort_unstable_by_key(|colour| (Reverse(count(colour)), *colour));
        let (named, rest) = largest.split_at(largest.len().min(NAMED));
        let name =
            |colour| format!("{colour} as {} ({})", material(colour).name(), share(count(colour), area));
        let named = named.iter().map(name).reduce(|list, next| format!("{list}, {next}"))?;
        let mut note = format!("read inexact colours by the nearest key: {named}");
        if !rest.is_empty() {
            note += &format!(", and {} more ({})", rest.len(), share(rest.iter().map(count).sum(), area));
        }
        for (word, colour) in ["black", "white"].iter().zip(&Rgb::BLANK) {
            if count(colour) > 0 && material(colour).kind() == Kind::Air {
                note += &format!("; {word} became air ({})", share(count(colour), area));
            }
        }
        Some(note)
    }
}

fn share(pixels: u32, area: usize) -> String {
    let percent = f64::from(pixels) * 100.0 / area as f64;
    if percent < 1.0 { "under 1%".into() } else { format!("{percent:.0}%") }
}

/// The decoder takes the length of a palette on trust, and panics if it is wrong.
fn has_broken_palette(info: &png::Info) -> bool {
    let is_whole = |bytes: usize| bytes.is_multiple_of(3) && (1..=MAX_PALETTE_BYTES).contains(&bytes);
    info.color_type == png::ColorType::Indexed && !info.palette.as_ref().is_some_and(|it| is_whole(it.len()))
}

/// The keyword of the text that has a stamp's details.
const DETAILS: &str = "Grainfall cells";

trait Input: BufRead + Seek {}
impl<T: BufRead + Seek> Input for T {}

/// They are sealed with the pixels, so a picture that has been painted in since goes without them.
fn read_details(input: &mut dyn Input, pixels: &[u8]) -> Option<Details> {
    input.rewind().ok()?;
    let reader = png::Decoder::new(input).read_info().ok()?;
    let text = reader.info().uncompressed_latin1_text.iter().find(|it| it.keyword == DETAILS)?;
    postcard::from_bytes(&seal::open(&BASE64_STANDARD.decode(&text.text).ok()?, seal::digest(pixels, 0))?)
        .ok()
}

/// The width and height, and four bytes for each pixel.
fn decode(input: &mut dyn Input) -> Result<(u32, u32, Vec<u8>)> {
    let unreadable = |error| Error::Invalid(format!("not a readable PNG: {error}"));
    let mut decoder = png::Decoder::new(input);
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(unreadable)?.size();
    check_size(width, height)?;
    let mut reader = decoder.read_info().map_err(unreadable)?;
    if has_broken_palette(reader.info()) {
        return Err(Error::Invalid("not a readable PNG: its palette is not 1 to 256 whole colours".into()));
    }
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
    if reader.next_frame(&mut bytes).map_err(unreadable)?.color_type.samples() == 2 {
        bytes = bytes.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    Ok((width, height, bytes))
}

impl Image {
    /// From the bytes of a PNG file.
    pub fn from_png(bytes: &[u8]) -> Result<Self> {
        decode(&mut Cursor::new(bytes)).and_then(|(width, height, rgba)| Self::new(width, height, &rgba))
    }
}

impl Stamp {
    /// Reads a material map. `keys` are colours to read as given materials, whatever their own keys.
    ///
    /// Also returns a line for the user if some colours were no key, and were read as the nearest one.
    pub fn read_png(
        path: impl AsRef<Path>,
        materials: &Materials,
        keys: &[(Rgb, MaterialId)],
    ) -> Result<(Self, Option<String>)> {
        let (path, matcher) = (path.as_ref(), Matcher::new(materials, keys)?);
        let (stamp, note) = Self::read(&mut BufReader::new(files::open(path)?), matcher)
            .map_err(|error| Error::of_file(path, error))?;
        Ok((stamp, note.map(|note| format!("{}: {note}", path.display()))))
    }

    /// Like [`read_png`](Self::read_png), from the bytes of the file.
    pub fn from_png(
        bytes: &[u8],
        materials: &Materials,
        keys: &[(Rgb, MaterialId)],
    ) -> Result<(Self, Option<String>)> {
        Self::read(&mut Cursor::new(bytes), Matcher::new(materials, keys)?)
    }

    fn read(input: &mut dyn Input, mut matcher: Matcher) -> Result<(Self, Option<String>)> {
        let (width, height, bytes) = decode(input)?;
        let mut cells = vec![[0; 2]; width as usize * height as usize];
        for (cell, &[red, green, blue, alpha]) in cells.iter_mut().zip(bytes.as_chunks().0) {
            if alpha > 0 {
                *cell = matcher.cell(Rgb(red, green, blue), alpha)?;
            }
        }
        let note = matcher.note(cells.len());
        let names = matcher.palette.iter().map(|material| material.name().to_owned()).collect();
        let is_known = |name: &String| matcher.materials.id(name).is_ok();
        let details = read_details(input, &bytes)
            .filter(|it| it.is_valid(cells.len()) && it.names.iter().all(is_known));
        let raster = Raster {
            width,
            height,
            names,
            cells,
            bodies: Default::default(),
            details: details.unwrap_or_default(),
            colours: None,
        };
        Ok((raster.finish(), note))
    }

    /// Writes a material map: each material's key, with a liquid's fill as alpha, and air transparent.
    /// The rest of what is in the cells goes into a text chunk, but bodies and the colours of cells are left out.
    pub fn write_png(&self, path: impl AsRef<Path>, materials: &Materials) -> Result<()> {
        let palette = self.0.palette(materials)?;
        let pixel = |&[index, fill]: &[u8; 2]| {
            let material = palette[usize::from(index)];
            let Rgb(red, green, blue) = material.key();
            if fill == 0 {
                [0; 4]
            } else {
                [red, green, blue, if material.kind() == Kind::Liquid { fill } else { FULL }]
            }
        };
        let mut file = BufWriter::new(files::create(path.as_ref())?);
        let mut write = || {
            let mut encoder = png::Encoder::new(&mut file, self.width(), self.height());
            encoder.set_color(png::ColorType::Rgba);
            let pixels: Vec<_> = self.0.cells.iter().flat_map(pixel).collect();
            if !self.0.details.cells.is_empty() {
                let sealed = seal::bytes(&seal::plain(&self.0.details), seal::digest(&pixels, 0));
                encoder.add_text_chunk(DETAILS.into(), BASE64_STANDARD.encode(sealed))?;
            }
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&pixels)?;
            writer.finish()?;
            file.flush()
        };
        write().map_err(|error: std::io::Error| Error::of_file(path.as_ref(), error))
    }
}
