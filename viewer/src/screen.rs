//! Draws the window's picture from a `Job`. It needs nothing else, so it has a thread of its own.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use crossbeam_channel::Sender;
use egui::{ClippedPrimitive, TexturesDelta};
use egui_software_backend::{BufferMutRef, ColorFieldOrder, EguiSoftwareRender};
use grainfall::{Capture, Renderer};

use crate::files::pictures::write_png;

/// The time in each frame for drawing chunks that are not simulated.
const BUDGET: Duration = Duration::from_millis(12);

#[derive(Default)]
pub struct Picture {
    pub pixels: Vec<u32>,
    pub size: (u32, u32),
    pub title: String,
}

/// The interface, ready to paint.
pub struct Panels {
    pub primitives: Vec<ClippedPrimitive>,
    pub textures: TexturesDelta,
    pub scale: f32,
}

/// Where the minimap is, in pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Inset {
    pub corner: (u32, u32),
    pub size: (u32, u32),
}

/// All for one picture. What is `None` is as it was.
pub struct Job {
    pub world: Capture,
    pub size: (u32, u32),
    pub title: String,
    pub darkness: bool,
    pub threads: usize,
    pub inset: Option<Inset>,
    pub minimap: Option<Capture>,
    pub panels: Option<Panels>,
    pub screenshot: Option<PathBuf>,
    pub film: Option<Sender<Vec<u32>>>,
}

pub enum Report {
    Drawn(Duration),
    Say(String),
}

pub struct Screen {
    world: Renderer,
    minimap: Renderer,
    panels: EguiSoftwareRender,
    threads: usize,
    /// The minimap's capture, until it is all drawn.
    mapping: Option<Capture>,
    reports: Sender<Report>,
}

impl Screen {
    pub fn new(reports: Sender<Report>) -> Self {
        let panels = EguiSoftwareRender::new(ColorFieldOrder::Bgra);
        Self { world: Renderer::new(), minimap: Renderer::new(), panels, threads: 1, mapping: None, reports }
    }

    /// Whether drawing the same job again would fill in more.
    pub fn is_unfinished(&self) -> bool {
        !self.world.is_complete() || self.mapping.is_some()
    }

    /// Returns a picture, in the memory of an old one, unless it would be the same as the last.
    pub fn draw(&mut self, job: &mut Job, old: impl FnOnce() -> Picture) -> Option<Picture> {
        let start = Instant::now();
        let mut changed = self.draw_world(job).unwrap_or_else(|error| {
            _ = self.reports.send(Report::Say(crate::base::text::explained(&error)));
            true
        });
        self.mapping = job.minimap.take().or(self.mapping.take()).filter(|_| job.inset.is_some());
        if let Some(capture) = &self.mapping {
            self.minimap.set_budget(Some(BUDGET / 3));
            let drawn = self.minimap.draw_capture(capture);
            self.mapping.take_if(|_| drawn.is_err() || self.minimap.is_complete());
            changed |= drawn.unwrap_or(true);
        }
        if let Some(Panels { primitives, textures, scale }) = job.panels.take() {
            self.panels.render_to_canvas(
                job.size.0 as usize,
                job.size.1 as usize,
                &primitives,
                &textures,
                scale,
            );
            changed = true;
        }
        let picture = changed.then(|| self.compose(job, old()))?;
        _ = self.reports.send(Report::Drawn(start.elapsed()));
        Some(picture)
    }

    fn draw_world(&mut self, job: &mut Job) -> Result<bool> {
        let (screenshot, film) = (job.screenshot.take(), job.film.take());
        if std::mem::replace(&mut self.threads, job.threads) != job.threads {
            self.world.set_threads(job.threads)?;
        }
        self.world.set_darkness(job.darkness);
        self.world.set_budget(screenshot.is_none().then_some(BUDGET));
        let changed = self.world.draw_capture(&job.world)?;
        film.into_iter().for_each(|film| _ = film.send(self.world.pixels().to_vec()));
        if let Some(path) = screenshot {
            write_png(&path, self.world.pixels(), job.size)?;
            _ = self.reports.send(Report::Say(format!("Saved {}", path.display())));
        }
        Ok(changed)
    }

    fn compose(&mut self, job: &Job, Picture { mut pixels, .. }: Picture) -> Picture {
        let (width, height) = (job.size.0 as usize, job.size.1 as usize);
        pixels.clear();
        pixels.extend_from_slice(self.world.pixels());
        pixels.resize(width * height, 0);
        if let Some(Inset { corner, size }) = job.inset {
            let lines = pixels.chunks_exact_mut(width).skip(corner.1 as usize).take(size.1 as usize);
            for (line, row) in lines.zip(self.minimap.pixels().chunks_exact(size.0 as usize)) {
                line.iter_mut().skip(corner.0 as usize).zip(row).for_each(|(pixel, own)| *pixel = *own);
            }
        }
        self.panels.blit_canvas_to_buffer(&mut BufferMutRef::new(
            bytemuck::cast_slice_mut(&mut pixels),
            width,
            height,
        ));
        Picture { pixels, size: job.size, title: job.title.clone() }
    }
}
