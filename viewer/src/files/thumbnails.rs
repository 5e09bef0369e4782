//! Small pictures of worlds and stamps.

use std::path::Path;

use anyhow::Result;
use grainfall::{Camera, CellRect, Materials, Renderer, Stamp, World, Zoom};

/// In pixels. They are shown at about half of it in a small window.
pub const SIZE: (u32, u32) = (240, 135);
/// What an endless world's shows, in cells.
const SPAN: (u32, u32) = (480, 270);
const GROUND: u32 = 0x28_30_44;

/// `sample` gets a place in a picture of `size`, which is fitted into the middle. Each pixel is the mean of four.
fn fitted(size: (u32, u32), sample: impl Fn(u32, u32) -> u32) -> Vec<u32> {
    let scale = (f64::from(size.0) / f64::from(SIZE.0)).max(f64::from(size.1) / f64::from(SIZE.1));
    let place = |halves: u32, own: u32, size: u32| {
        let at = (f64::from(halves) + 0.5 - f64::from(own)) / 2.0 * scale + f64::from(size) / 2.0;
        (0.0..f64::from(size)).contains(&at).then_some(at as u32)
    };
    let pixel = |index: u32| {
        let quarter = |part: u32| {
            let x = place(index % SIZE.0 * 2 + part % 2, SIZE.0, size.0);
            let y = place(index / SIZE.0 * 2 + part / 2, SIZE.1, size.1);
            x.zip(y).map_or((GROUND / 2) & 0x7f_7f_7f, |(x, y)| sample(x, y)) >> 2 & 0x3f_3f_3f
        };
        (0..4).map(quarter).sum()
    };
    (0..SIZE.0 * SIZE.1).map(pixel).collect()
}

pub fn of_world(world: &World) -> Result<Vec<u32>> {
    let rect = if world.is_endless() {
        CellRect::centred(world.view().centre(), SPAN.0, SPAN.1)
    } else {
        world.bounds()
    };
    let camera =
        Camera::showing(rect, Zoom::reduced((rect.width() / SPAN.0).max(rect.height() / SPAN.1) / 2));
    let mut renderer = Renderer::new();
    renderer.set_darkness(false);
    renderer.draw(world, &camera)?;
    Ok(fitted(camera.size(), |x, y| renderer.pixels()[(y * camera.size().0 + x) as usize]))
}

pub fn of_stamp(path: &Path, materials: &Materials) -> Result<Vec<u32>> {
    let (stamp, _) = Stamp::read_png(path, materials, &[])?;
    let colour = |x, y| Some(materials[materials.id(stamp.name_at(x, y)?).ok()?].colour().pixel());
    Ok(fitted((stamp.width(), stamp.height()), |x, y| colour(x, y).unwrap_or(GROUND)))
}
