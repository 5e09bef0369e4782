//! Small pictures for the menu, made on another thread when they are first in sight.

use std::{collections::HashMap, path::PathBuf, time::SystemTime};

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use egui::{Align2, Color32, ColorImage, Context, FontId, Rect, TextureHandle, TextureOptions, Ui, pos2};
use grainfall::{Materials, Options, Scene};

use super::theme::{DIM, WELL, colour};
use crate::files::{
    pictures::read_png,
    thumbnails::{self, SIZE},
};

/// A scene is shown after this many ticks, so that it is in motion; less for a large one.
const TICKS: u64 = 90;
const CELL_TICKS: u64 = 30_000_000;
/// No more are kept than this.
const MOST: usize = 256;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Source {
    Scene(&'static str),
    Stamp(PathBuf, SystemTime),
    Picture(PathBuf, SystemTime),
}

type Request = (Source, Materials, Context, Sender<TextureHandle>);

#[derive(Default)]
pub struct Thumbnails {
    known: HashMap<Source, (Receiver<TextureHandle>, Option<TextureHandle>)>,
    requests: Option<Sender<Request>>,
}

fn make(source: &Source, materials: &Materials) -> Result<ColorImage> {
    let pixels = match source {
        Source::Picture(path, _) => {
            return read_png(path).map(|(bytes, size)| ColorImage::from_rgb(size, &bytes));
        }
        Source::Stamp(path, _) => thumbnails::of_stamp(path, materials)?,
        Source::Scene(name) => {
            let mut world = Scene::open(name, &Options::new().threads(1))?.world;
            (0..TICKS.min(CELL_TICKS / world.bounds().area())).try_for_each(|_| world.step())?;
            thumbnails::of_world(&world)?
        }
    };
    Ok(ColorImage::new([SIZE.0 as usize, SIZE.1 as usize], pixels.into_iter().map(colour).collect()))
}

fn serve(requests: Receiver<Request>) {
    for (source, materials, context, reply) in requests {
        if let Ok(image) = make(&source, &materials) {
            _ = reply.send(context.load_texture("thumbnail", image, TextureOptions::LINEAR));
            context.request_repaint();
        }
    }
}

impl Thumbnails {
    /// An icon stands in until it is ready, or if there is none.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, source: Option<Source>, materials: &Materials) {
        if !ui.is_rect_visible(rect) {
            return;
        }
        match source.and_then(|source| self.texture(ui.ctx(), source, materials)) {
            Some(texture) => {
                _ = ui.painter().image(
                    texture.id(),
                    rect,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                )
            }
            None => {
                ui.painter().rect_filled(rect, 0, WELL);
                ui.painter().text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    egui_phosphor::regular::IMAGE,
                    FontId::proportional(24.0),
                    DIM,
                );
            }
        }
    }

    fn texture(
        &mut self,
        context: &Context,
        source: Source,
        materials: &Materials,
    ) -> Option<&TextureHandle> {
        if self.known.len() >= MOST && !self.known.contains_key(&source) {
            self.known.clear();
        }
        let requests = self.requests.get_or_insert_with(|| {
            let (requests, inbox) = unbounded();
            std::thread::spawn(|| serve(inbox));
            requests
        });
        let (answer, texture) = self.known.entry(source).or_insert_with_key(|source| {
            let (reply, answer) = bounded(1);
            _ = requests.send((source.clone(), materials.clone(), context.clone(), reply));
            (answer, None)
        });
        *texture = texture.take().or_else(|| answer.try_recv().ok());
        texture.as_ref()
    }
}
