//! The picture of one chunk, at one pixel per cell.

use super::{
    Look,
    backdrop::Backdrop,
    light::{Field, Light, Summary},
};
use crate::{
    geometry::CellPos,
    grid::cells::{Cells, FILL, Grain, ID, MOTION, MOVED, SHADE, STATE, STEP},
    materials::{
        Kind,
        tables::{AMBIENT, DEGREE, Heat, Id, Tables, WALL},
    },
};

pub(super) type Tile = [[u32; 64]; 64];

pub(super) const OUTSIDE: u32 = 0x0b_0c_10;
const FLAT_GROUND: u32 = 0x70_70_70;

/// `share` 256ths of the way from `a` to `b`.
#[inline(always)]
pub(super) fn blend(a: u32, b: u32, share: u32) -> u32 {
    let lanes = |mask: u32| ((a & mask) * (256 - share) + (b & mask) * share) >> 8 & mask;
    lanes(0xff_00_ff) | lanes(0x00_ff_00)
}

/// The colour of every material in every state, with opacity in the top byte.
pub(super) struct Palette(Box<[u32; 256 * 128]>);

impl Palette {
    pub fn new(tables: &Tables, look: Look) -> Self {
        let colour = |index: usize| {
            let (id, state) = ((index / 128) as Id, index as u8 & !MOVED);
            let (traits, shade, motion) = (&tables[id], state & SHADE, u32::from((state & MOTION) / STEP));
            let (mut colour, mut opacity) = (traits.shades[usize::from(shade)], u32::from(traits.opacity));
            if traits.conduction.is_some() {
                colour = blend(colour, 0xff_fb_c8, motion * 36);
            }
            match traits.kind {
                Kind::Air => return 0,
                _ if id == WALL => return 0xff << 24 | OUTSIDE,
                _ if look != Look::Natural => opacity = 255,
                Kind::Gas if traits.ageing.is_some() => opacity = opacity * (20 - u32::from(shade)) / 20,
                Kind::Liquid if traits.opacity < 200 => {
                    colour = blend(colour, 0xff_ff_ff, motion * u32::from(shade + 8) / 2)
                }
                _ => {}
            }
            opacity << 24 | colour
        };
        Self((0..256 * 128).map(colour).collect::<Box<_>>().try_into().expect("the length is the range's"))
    }

    #[inline(always)]
    pub fn colour(&self, id: Id, state: u8) -> u32 {
        self.0[usize::from(id) * 128 + usize::from(state & !MOVED)]
    }
}

/// Blue when cold, dark at ambient, then red, yellow and white.
pub(super) fn heat_colour(heat: Heat) -> u32 {
    const STOPS: [(i32, u32); 7] = [
        (-273, 0xc0_f0_ff),
        (-20, 0x20_60_e0),
        (20, 0x30_30_3c),
        (100, 0x90_20_70),
        (400, 0xf0_40_20),
        (1200, 0xff_e0_40),
        (3823, 0xff_ff_ff),
    ];
    let celsius = i32::from(heat) / DEGREE - 273;
    let next = STOPS.iter().position(|stop| stop.0 > celsius).unwrap_or(STOPS.len() - 1);
    let ((from, a), (to, b)) = (STOPS[next - 1], STOPS[next]);
    blend(a, b, ((celsius - from) * 256 / (to - from)) as u32)
}

pub(super) struct Painter<'a> {
    pub tables: &'a Tables,
    pub palette: &'a Palette,
    pub look: Look,
    pub backdrop: &'a Backdrop,
    pub around: [&'a Summary; 9],
    pub origin: CellPos,
    /// Whether a partly full cell is drawn fainter, since there is no room to show its level.
    pub faint: bool,
}

impl Painter<'_> {
    #[inline(always)]
    pub fn paint(&self, cells: &Cells, tile: &mut Tile) {
        if self.look == Look::Natural {
            return self.natural(cells, tile);
        }
        for (y, row) in tile.iter_mut().enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = plain(self.tables, self.palette, self.look, cells.get(x, y));
            }
        }
    }

    #[inline(always)]
    fn natural(&self, cells: &Cells, tile: &mut Tile) {
        let (tables, light) = (self.tables, Light::new(&self.around));
        let (first_liquid, first_powder) = (tables.first_liquid, tables.first_powder);
        let (ground, liquid) = (Field::new(&light.ground), Field::new(&light.liquid));
        let glow = light
            .glow
            .as_ref()
            .map(|glow| [Field::new(&glow[0]), Field::new(&glow[1]), Field::new(&glow[2])]);
        let luminous = cells.present & tables.sets.glowing;
        let mut above: [Id; 64] =
            std::array::from_fn(|x| if self.around[1].open_floor >> x & 1 == 1 { 0 } else { WALL });
        for (y, pixels) in tile.iter_mut().enumerate() {
            let (ids, fill, state) =
                (&cells.planes.0[y][ID], &cells.planes.0[y][FILL], &cells.planes.0[y][STATE]);
            self.backdrop.row(self.origin.offset(0, y as i32), pixels);
            if *ids != [tables.air; 64] {
                let mut colours = [0; 64];
                for x in 0..64 {
                    colours[x] = self.palette.colour(ids[x], state[x]);
                }
                let (ground, liquid) = (ground.row(y), liquid.row(y));
                let (mut bright, mut cover, mut rim) = ([0u16; 64], [0u16; 64], [0u16; 64]);
                for x in 0..64 {
                    let (open, wet) = (ids[x] < first_liquid, ids[x] < first_powder);
                    let surface =
                        !open & (above[x] < first_liquid) & (state[x] & MOTION <= STEP) & (ids[x] != WALL);
                    bright[x] = if open | (ids[x] == WALL) {
                        256
                    } else if wet {
                        liquid[x]
                    } else {
                        ground[x]
                    };
                    cover[x] = if surface & wet & self.faint { u16::from(fill[x]) + 1 } else { 256 };
                    rim[x] = if surface { 18 } else { 0 };
                }
                for id in luminous.iter() {
                    for x in 0..64 {
                        bright[x] = if ids[x] == id { 256 } else { bright[x] };
                    }
                }
                if let Some(heat) = &cells.heat {
                    // Hot matter glows from 400 °C, as far as it does not have a glow of its own.
                    let start = ((i32::from(AMBIENT) + 380 * DEGREE) >> 8) as u8;
                    for x in 0..64 {
                        let share = if bright[x] == 256 {
                            0
                        } else {
                            (u32::from(heat.0[y][1][x].saturating_sub(start)) * 6).min(230)
                        };
                        colours[x] = colours[x] & 0xff << 24
                            | blend(colours[x], 0xff_50_10 + ((share / 3) << 8), share);
                        bright[x] = bright[x].max(share as u16);
                    }
                }
                for x in 0..64 {
                    let (colour, bright) = (colours[x], u32::from(bright[x]));
                    let opacity = (((colour >> 24) + (colour >> 31)) * u32::from(cover[x])) >> 8;
                    // Deep liquid hides more of what is behind it.
                    let opacity = (opacity + (256 - bright) / 2).min(256);
                    let lit = blend(0, blend(colour, 0xff_ff_ff, rim[x].into()), bright);
                    pixels[x] = blend(pixels[x], lit, opacity);
                }
            }
            if let Some(glow) = &glow {
                let (red, green, blue) = (glow[0].row(y), glow[1].row(y), glow[2].row(y));
                for x in 0..64 {
                    let lit = |shift: u32, light: u16| {
                        ((pixels[x] >> shift & 0xff) + u32::from(light)).min(255) << shift
                    };
                    pixels[x] = if ids[x] == WALL {
                        OUTSIDE
                    } else {
                        lit(16, red[x]) | lit(8, green[x]) | lit(0, blue[x])
                    };
                }
            }
            above = *ids;
        }
    }
}

/// A cell's colour with no light or backdrop.
#[inline(always)]
pub(super) fn plain(tables: &Tables, palette: &Palette, look: Look, grain: Grain) -> u32 {
    match (look, grain.id == tables.air) {
        (Look::Heat, true) => 0,
        (Look::Heat, false) if grain.id != WALL => heat_colour(grain.temperature(tables)),
        (_, true) => FLAT_GROUND,
        (_, false) => palette.colour(grain.id, grain.state) & 0xff_ff_ff,
    }
}
