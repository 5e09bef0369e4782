//! PNG pictures and GIF animations.

use std::{
    fs::File,
    io::{BufReader, BufWriter, Write},
    path::{Path, PathBuf},
    thread::JoinHandle,
};

use anyhow::{Context, Result, anyhow, ensure};
use crossbeam_channel::{Sender, bounded};

/// Frames that may wait for the encoder.
const BACKLOG: usize = 4;
/// A change in a colour channel that is too small to be worth a GIF's bytes.
const UNSEEN_CHANGE: u8 = 5;
/// With more changed pixels than this, a frame's palette is learnt from one in `SPARSE_SAMPLING`.
const MANY_PIXELS: usize = 20_000;
const SPARSE_SAMPLING: i32 = 10;
/// The palette index for "as before". Those below it are colours.
const TRANSPARENT: u8 = 255;

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn write_png(path: &Path, pixels: &[u32], (width, height): (u32, u32)) -> Result<()> {
    let write = || -> Result<()> {
        let mut file = BufWriter::new(File::create(path)?);
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        let rgb = |pixel: &u32| [16, 8, 0].map(|shift| (pixel >> shift) as u8);
        writer.write_image_data(&pixels.iter().flat_map(rgb).collect::<Vec<_>>())?;
        writer.finish()?;
        Ok(file.flush()?)
    };
    write().with_context(|| cannot_write(path))
}

/// Reads what `write_png` wrote: its red, green and blue, and its size.
pub fn read_png(path: &Path) -> Result<(Vec<u8>, [usize; 2])> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
    let (width, height) = reader.info().size();
    ensure!(
        reader.output_color_type() == (png::ColorType::Rgb, png::BitDepth::Eight)
            && width.max(height) <= 1024
    );
    let mut bytes = vec![0; 3 * (width * height) as usize];
    reader.next_frame(&mut bytes)?;
    Ok((bytes, [width as usize, height as usize]))
}

/// A GIF that a thread of its own encodes. Each frame after the first holds only what changed.
pub struct Animation {
    frames: Sender<Vec<u32>>,
    encoder: JoinHandle<Result<()>>,
    pub path: PathBuf,
    pub size: (u32, u32),
}

impl Animation {
    /// Three ticks are a twentieth of a second.
    pub const TICKS_PER_FRAME: u64 = 3;
    const DELAY: u16 = 5;

    pub fn create(path: &Path, size: (u32, u32)) -> Result<Self> {
        let file = BufWriter::new(File::create(path).with_context(|| cannot_write(path))?);
        let (width, height) = (u16::try_from(size.0)?, u16::try_from(size.1)?);
        let (frames, inbox) = bounded::<Vec<u32>>(BACKLOG);
        let encoder = std::thread::spawn(move || {
            let mut encoder = gif::Encoder::new(file, width, height, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            let mut shown = vec![u32::MAX; usize::from(width) * usize::from(height)];
            for pixels in inbox {
                encoder.write_frame(&difference(&mut shown, &pixels, width, height))?;
            }
            Ok(encoder.into_inner()?.flush()?)
        });
        Ok(Self { frames, encoder, path: path.into(), size })
    }

    /// Takes frames on another thread, unless the encoder is behind. `finish` waits until it is dropped.
    pub fn inlet(&self) -> Option<Sender<Vec<u32>>> {
        (!self.frames.is_full()).then(|| self.frames.clone())
    }

    pub fn add(&self, pixels: &[u32]) {
        // If the encoder has failed, `finish` says why.
        _ = self.frames.send(pixels.to_vec());
    }

    pub fn finish(self) -> Result<()> {
        drop(self.frames);
        self.encoder
            .join()
            .map_err(|_| anyhow!("the encoder stopped"))?
            .with_context(|| cannot_write(&self.path))
    }
}

/// A frame with the pixels that differ visibly from `shown`, which is brought up to date.
fn difference(shown: &mut [u32], pixels: &[u32], width: u16, height: u16) -> gif::Frame<'static> {
    let differs = |a: u32, b: u32| {
        a.to_be_bytes().iter().zip(b.to_be_bytes()).any(|(a, b)| a.abs_diff(b) > UNSEEN_CHANGE)
    };
    let changed: Vec<_> = (0..pixels.len()).filter(|&at| differs(shown[at], pixels[at])).collect();
    let rgba = |&at: &usize| (pixels[at] << 8 | 0xff).to_be_bytes();
    let colours: Vec<_> = changed.iter().chain(&[0]).flat_map(rgba).collect();
    let sampling = if changed.len() > MANY_PIXELS { SPARSE_SAMPLING } else { 1 };
    let quantiser = color_quant::NeuQuant::new(sampling, TRANSPARENT.into(), &colours);
    let mut indices = vec![TRANSPARENT; pixels.len()];
    for (&at, colour) in changed.iter().zip(colours.chunks_exact(4)) {
        indices[at] = quantiser.index_of(colour) as u8;
        shown[at] = pixels[at];
    }
    let palette = [quantiser.color_map_rgb(), vec![0; 3]].concat();
    gif::Frame {
        delay: Animation::DELAY,
        ..gif::Frame::from_palette_pixels(width, height, indices, palette, Some(TRANSPARENT))
    }
}
