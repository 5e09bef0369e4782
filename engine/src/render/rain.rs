//! Rain and snow. They are only drawn, as a function of tick and place, wherever the sky is open.

use super::overlay::Overlay;
use crate::{
    base::{
        bits::bits,
        chance::mix,
        geometry::{CellPos, CellRect, ChunkPos},
    },
    grid::planes::ID,
    terrain::Weather,
    world::Scenery,
};

/// Each column has at most one drop in this many rows.
const SPACING: i32 = 128;
/// Shelter is looked for from this far above the picture.
const LOOK_UP: i32 = 256;

struct Kind {
    colour: u32,
    opacity: u8,
    length: i32,
    /// In cells a tick.
    speed: f64,
    /// How far it sways.
    flutter: i32,
}

const RAIN: Kind = Kind { colour: 0xc8_dc_f8, opacity: 110, length: 6, speed: 5.0, flutter: 0 };
const SNOW: Kind = Kind { colour: 0xff_ff_ff, opacity: 230, length: 1, speed: 0.6, flutter: 3 };

/// For each column of `area`, the first row that is not under open sky.
fn shelters(world: &Scenery, area: CellRect) -> Vec<i32> {
    let (tables, mut rows) = (world.land.materials.tables(), vec![i32::MAX; area.width() as usize]);
    for (x, rows) in (area.min().chunk().x..).zip(rows.chunks_mut(64)) {
        let horizon = world.land.generator.as_ref().map_or(0, |it| it.horizon(world.land.seed, 64 * x + 32));
        let mut open = if area.min().y > horizon + 64 { 0 } else { u64::MAX };
        rows.fill(if open == 0 { i32::MIN } else { i32::MAX });
        for pos in (area.min().chunk().y..=area.max().chunk().y).map(|y| ChunkPos { x, y }) {
            let cells = (open != 0)
                .then(|| world.cells(pos).ok())
                .flatten()
                .filter(|it| it.present.iter().any(|id| !tables.is_open(id)));
            for (y, row) in (pos.origin().y..).zip(cells.iter().flat_map(|it| &it.planes.0)) {
                for column in bits(open).filter(|&column| {
                    !tables.is_open(row[ID][column]) && !tables.sets.creatures.contains(row[ID][column])
                }) {
                    (rows[column], open) = (y, open & !(1 << column));
                }
            }
        }
    }
    rows
}

pub(super) fn draw(overlay: &mut Overlay, world: &Scenery, weather: Weather) {
    if weather.rain + weather.snow == 0.0 {
        return;
    }
    let (seen, tick) = (overlay.visible, world.tick as f64);
    let area = CellRect::between(seen.min().offset(0, -LOOK_UP), seen.max()).whole_chunks();
    let shelters = shelters(world, area);
    for (kind, amount) in [(RAIN, weather.rain), (SNOW, weather.snow)] {
        let slant = f64::from(weather.wind) / (kind.speed + 2.0);
        for x in seen.min().x - SPACING..=seen.max().x + SPACING {
            for band in seen.min().y.div_euclid(SPACING)..=seen.max().y.div_euclid(SPACING) {
                let roll = mix((x as u64) << 32 ^ u64::from(band as u32) ^ u64::from(kind.opacity) << 24);
                if f32::from(roll as u8) >= 190.0 * amount {
                    continue;
                }
                let fallen = (tick * kind.speed * (0.8 + f64::from((roll >> 8) as u8) / 640.0)) as i64
                    + i64::from((roll >> 16) as u8);
                for down in
                    (0..kind.length).map(|back| (fallen - i64::from(back)).rem_euclid(SPACING.into()) as i32)
                {
                    let sway = ((down / 4 + (roll >> 24) as u8 as i32) % 8 - 4).abs() * kind.flutter / 4;
                    let pos = CellPos::new(
                        x + (slant * f64::from(down - SPACING / 2)) as i32 + sway,
                        band * SPACING + down,
                    );
                    if seen.contains(pos) && pos.y < shelters[(pos.x - area.min().x) as usize] {
                        overlay.stain(pos, kind.colour, kind.opacity);
                    }
                }
            }
        }
    }
}
