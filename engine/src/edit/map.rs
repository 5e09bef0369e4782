//! Material maps: PNG files with one pixel per cell.

use std::{
    io::{BufReader, BufWriter, Write},
    path::Path,
};

use ahash::AHashMap;

use super::{Stamp, stamp::Raster};
use crate::{
    base::{
        error::{Error, Result},
        files,
    },
    grid::grain::FULL,
    materials::{Kind, MaterialId, Materials, Rgb},
};

/// How many inexact colours the note names.
const NAMED: usize = 8;

/// Turns colours into materials, and remembers those that were no key.
struct Matcher<'a> {
    materials: &'a Materials,
    exact: AHashMap<Rgb, MaterialId>,
    /// For every colour, one more than the handle that it was given, or 0. Untouched pages cost nothing.
    known: Vec<u8>,
    inexact: Vec<(Rgb, MaterialId)>,
    inexact_count: usize,
}

impl Matcher<'_> {
    fn material(&mut self, colour: Rgb) -> MaterialId {
        let known = &mut self.known[colour.pixel() as usize];
        if *known == 0 {
            let id = self.exact.get(&colour).copied().unwrap_or_else(|| {
                let nearest =
                    self.materials.iter().min_by_key(|material| material.key().distance_squared(colour));
                let id = nearest.map_or(MaterialId::AIR, |material| material.id());
                self.inexact_count += 1;
                if self.inexact.len() < NAMED {
                    self.inexact.push((colour, id));
                }
                id
            });
            *known = id.0 + 1;
        }
        MaterialId(*known - 1)
    }

    fn note(&self) -> Option<String> {
        let name = |(colour, id): &(Rgb, MaterialId)| format!("{colour} as {}", self.materials[*id].name());
        let named = self.inexact.iter().map(name).collect::<Vec<_>>().join(", ");
        match self.inexact_count - self.inexact.len() {
            _ if named.is_empty() => None,
            0 => Some(format!("read inexact colours by the nearest key: {named}")),
            more => Some(format!("read inexact colours by the nearest key: {named}, and {more} more")),
        }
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
        let path = path.as_ref();
        let unreadable = |error| Error::file(path, format!("not a readable PNG: {error}"));
        let file = files::open(path)?;
        let mut decoder = png::Decoder::new(BufReader::new(file));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(unreadable)?.size();
        let mut raster = Raster::new(width, height, materials).map_err(|error| Error::file(path, error))?;
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let samples = reader.next_frame(&mut bytes).map_err(unreadable)?.color_type.samples();

        keys.iter().try_for_each(|key| materials.rank(key.1).map(drop))?;
        let blank = [Rgb(0, 0, 0), Rgb(255, 255, 255)].map(|colour| (colour, MaterialId::AIR));
        let own = materials.iter().map(|material| (material.key(), material.id()));
        let exact = own.chain(blank).chain(keys.iter().copied()).collect();
        let mut matcher =
            Matcher { materials, exact, known: vec![0; 1 << 24], inexact: Vec::new(), inexact_count: 0 };
        for (cell, pixel) in raster.cells.iter_mut().zip(bytes.chunks_exact(samples)) {
            let alpha = pixel[samples - 1];
            if alpha > 0 {
                let [red, green, blue] =
                    [0, 1, 2].map(|channel| pixel[if samples == 4 { channel } else { 0 }]);
                let id = matcher.material(Rgb(red, green, blue));
                *cell = match materials[id].kind() {
                    Kind::Liquid => [id.0, alpha],
                    kind if kind != Kind::Air && alpha >= 128 => [id.0, FULL],
                    _ => [0, 0],
                };
            }
        }
        Ok((raster.finish(), matcher.note().map(|note| format!("{}: {note}", path.display()))))
    }

    /// Writes a material map: each material's key, with a liquid's fill as alpha, and air transparent.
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
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&self.0.cells.iter().flat_map(pixel).collect::<Vec<_>>())?;
            writer.finish()?;
            file.flush()
        };
        write().map_err(|error: std::io::Error| Error::file(path.as_ref(), error))
    }
}
