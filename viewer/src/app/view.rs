//! Where the window looks.

use grainfall::{Camera, CellPos, CellRect, World, Zoom};

/// The zooms that the keys step through, in pixels per cell.
const STEPS: [f64; 16] =
    [0.125, 0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0, 40.0, 50.0];

/// Pixels per cell that an endless world starts with.
const ENDLESS_SCALE: f64 = 2.0;
/// The view of `grainfall run` in an endless world, in cells.
pub const STANDARD_VIEW: (u32, u32) = (1920, 1080);

/// The minimap shows this many windows across, within the limits on cells per pixel that follow.
const MINIMAP_SPAN: f64 = 4.0;
const MINIMAP_FINEST: u32 = 8;
const MINIMAP_COARSEST: u32 = 64;

fn zoom_of(scale: f64) -> Zoom {
    if scale < 1.0 {
        Zoom::reduced((1.0 / scale.max(STEPS[0])) as u32)
    } else {
        Zoom::magnified(scale as u32)
    }
}

pub struct View {
    /// In cells.
    centre: (f64, f64),
    pub zoom: Zoom,
    /// In pixels.
    pub size: (u32, u32),
}

impl View {
    /// Where the world was left; else a box is shown whole.
    pub fn new(world: &World, size: (u32, u32), zoom: Option<u32>) -> Self {
        let bounds = world.bounds();
        let room = (f64::from(size.0) / f64::from(bounds.width()))
            .min(f64::from(size.1) / f64::from(bounds.height()));
        let fitting = STEPS.into_iter().rfind(|&scale| scale <= room).unwrap_or(STEPS[0]);
        let usual = if world.is_endless() { ENDLESS_SCALE } else { fitting };
        let saved = world
            .note()
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("zoom "))
            .and_then(|scale| scale.parse().ok());
        let mut view =
            Self { centre: (0.0, 0.0), zoom: zoom_of(zoom.map(f64::from).or(saved).unwrap_or(usual)), size };
        view.go_to(world.view().centre());
        view
    }

    /// What is saved with the world besides its view.
    pub fn note(&self) -> String {
        format!("zoom {}", self.zoom.scale())
    }

    pub fn camera(&self) -> Camera {
        Camera::new(self.centre, self.size.0, self.size.1, self.zoom)
    }

    pub fn centre(&self) -> CellPos {
        CellPos::new(self.centre.0.round() as i32, self.centre.1.round() as i32)
    }

    /// The world's view: never smaller than that of `grainfall run`, so that both simulate the same.
    pub fn simulated(&self) -> CellRect {
        let seen = |pixels: u32| (f64::from(pixels) / self.zoom.scale()) as u32;
        let (width, height) = STANDARD_VIEW;
        CellRect::centred(self.centre(), seen(self.size.0).max(width), seen(self.size.1).max(height))
    }

    pub fn go_to(&mut self, cell: CellPos) {
        self.centre = (cell.x.into(), cell.y.into());
    }

    pub fn ease_towards(&mut self, cell: CellPos, share: f64) {
        let eased = |own: f64, to: i32| {
            if (f64::from(to) - own).abs() < 1.0 { own } else { own + (f64::from(to) - own) * share }
        };
        self.centre = (eased(self.centre.0, cell.x), eased(self.centre.1, cell.y));
    }

    /// By pixels.
    pub fn scroll(&mut self, dx: f64, dy: f64) {
        self.centre = (self.centre.0 + dx / self.zoom.scale(), self.centre.1 + dy / self.zoom.scale());
    }

    /// Moves a box that is in the middle to the right of some pixels, as far as there is room.
    pub fn step_aside(&mut self, bounds: CellRect, covered: f64) {
        let spare = f64::from(self.size.0) - f64::from(bounds.width()) * self.zoom.scale();
        self.scroll(-spare.clamp(0.0, covered) / 2.0, 0.0);
    }

    /// Keeps the middle of the window in the world.
    pub fn keep_near(&mut self, bounds: CellRect) {
        let (min, max) = (bounds.min(), bounds.max());
        self.centre = (
            self.centre.0.clamp(min.x.into(), max.x.into()),
            self.centre.1.clamp(min.y.into(), max.y.into()),
        );
    }

    /// One step in or out, keeping in place the point under a pixel, or else the middle.
    pub fn step_zoom(&mut self, direction: i32, about: Option<(i32, i32)>) {
        let (now, mut steps) = (self.zoom.scale(), STEPS.into_iter());
        let next =
            if direction > 0 { steps.find(|&scale| scale > now) } else { steps.rfind(|&scale| scale < now) };
        let from_middle = |pixel: i32, size: u32| f64::from(pixel) + 0.5 - f64::from(size) / 2.0;
        let (dx, dy) =
            about.map_or((0.0, 0.0), |(x, y)| (from_middle(x, self.size.0), from_middle(y, self.size.1)));
        self.scroll(dx, dy);
        self.zoom = zoom_of(next.unwrap_or(now));
        self.scroll(-dx, -dy);
    }

    /// The cells to a pixel of a minimap that is this many pixels wide.
    pub fn minimap_zoom(&self, width: u32) -> Zoom {
        let cells = (MINIMAP_SPAN * f64::from(self.size.0) / self.zoom.scale() / f64::from(width)) as u32;
        Zoom::reduced(cells.clamp(MINIMAP_FINEST, MINIMAP_COARSEST))
    }
}
