//! How large the panels are.

use crate::app::App;

/// The window in which a point is a pixel, and the least room in points that the panels need.
const USUAL: (f32, f32) = (1280.0, 720.0);
const LEAST: (f32, f32) = (780.0, 440.0);
/// Panels do not shrink below the first for the window's sake until they must, and are left out below the second.
const SMALL: f32 = 0.8;
const SMALLEST: f32 = 0.5;

fn fitting(app: &App) -> f32 {
    let share = |of: (f32, f32)| (app.view.size.0 as f32 / of.0).min(app.view.size.1 as f32 / of.1);
    ((share(USUAL).max(SMALL) * app.settings.scale).min(share(LEAST)) * 20.0 + 0.01).floor() / 20.0
}

/// Pixels per point.
pub fn scale(app: &App) -> f32 {
    fitting(app).max(SMALLEST)
}

pub fn has_room(app: &App) -> bool {
    fitting(app) >= SMALLEST
}
