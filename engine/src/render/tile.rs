//! The picture of one chunk, at one pixel per cell.

use super::{
    Look,
    backdrop::Backdrop,
    blend::blend,
    haze::Haze,
    light::{Field, Light, Summary},
};
use crate::{
    base::{
        geometry::CellPos,
        lanes::{Lanes, Line, Mask},
        simd::Simd,
    },
    grid::{
        cells::Cells,
        grain::Grain,
        planes::{FILL, HEAT, ID, Optional, STATE},
        state::State,
    },
    materials::{
        Kind,
        tables::{AMBIENT, DEGREE, Heat, Id, Tables, WALL},
    },
};

pub(super) type Tile = [[u32; 64]; 64];

pub(super) type Emit<'a> = &'a mut dyn FnMut(usize, &[u32; 64]);

pub(super) const OUTSIDE: u32 = 0x0b_0c_10;
const SOOT: u32 = 0x14_10_0e;
const STILL_AIR: u32 = 0x14_16_1e;
const FLAT_GROUND: u32 = 0x70_70_70;

/// The colour of every material in every state, with opacity in the top byte.
pub(super) struct Palette(Box<[u32; 256 * 128]>);

impl Palette {
    pub fn new(tables: &Tables, look: Look) -> Self {
        let colour = |index: usize| {
            let (id, state) = ((index / 128) as Id, State(index as u8).unmoved());
            let (traits, shade, motion) = (&tables[id], state.shade(), u32::from(state.motion()));
            let (mut colour, mut opacity) = (traits.shades[usize::from(shade)], u32::from(traits.opacity));
            if traits.conduction.is_some() && state.is_sparking() {
                colour = blend(colour, 0xff_fb_c8, motion * 36);
            }
            match traits.kind {
                Kind::Air => return 0,
                _ if id == WALL => return 0xff << 24 | OUTSIDE,
                _ if look != Look::Natural => opacity = 255,
                Kind::Solid if traits.conduction.is_none() => {
                    colour = blend(colour, SOOT, 80 * u32::from(state.soot()))
                }
                Kind::Gas if traits.ageing.is_some() && traits.glow > 0 => {
                    opacity = opacity * (40 - u32::from(shade)) / 40
                }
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
    pub fn colour(&self, id: Id, state: State) -> u32 {
        self.0[usize::from(id) * 128 + usize::from(state.unmoved().0)]
    }

    #[inline(always)]
    fn colours(&self, ids: &Line, states: &Line) -> [u32; 64] {
        let (mut indices, mut colours) = ([0u16; 64], [0; 64]);
        for x in 0..64 {
            indices[x] = u16::from(ids[x]) << 7 | u16::from(State(states[x]).unmoved().0);
        }
        for (colour, &index) in colours.iter_mut().zip(std::hint::black_box(&indices)) {
            *colour = self.0[usize::from(index) % (256 * 128)];
        }
        colours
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
    /// Whether a partly full cell at the surface is drawn fainter too, since there is no room to show its level.
    pub faint: bool,
}

impl Painter<'_> {
    /// Passes each row to `emit` as soon as it is done, so that writing it overlaps with working out the next.
    #[inline(always)]
    pub fn paint<S: Simd>(&self, simd: S, cells: &Cells, emit: Emit) {
        if self.look == Look::Natural {
            return self.natural(simd, cells, emit);
        }
        for y in 0..64 {
            emit(y, &std::array::from_fn(|x| plain(self.tables, self.palette, self.look, cells.get(x, y))));
        }
    }

    #[inline(always)]
    fn natural<S: Simd>(&self, simd: S, cells: &Cells, emit: Emit) {
        let ([air, liquids, powders, _], light) = (self.tables.kinds(), Light::new(&self.around));
        let (ground, liquid) = (Field::new(&light.ground), Field::new(&light.liquid));
        #[expect(clippy::manual_map, reason = "a closure would not be compiled for the SIMD level")]
        let glow = match &light.glow {
            Some([red, green, blue]) => Some([Field::new(red), Field::new(green), Field::new(blue)]),
            None => None,
        };
        let haze = Haze::new(self.around.map(|summary| &summary.gas));
        let luminous = cells.present & self.tables.sets.glowing;
        let mut open_above = Mask::of(simd, self.around[1].open_floor);
        let pixels = &mut [0; 64];
        for (y, row) in cells.planes.0.iter().enumerate() {
            self.backdrop.row(self.origin.offset(0, y as i32), pixels);
            haze.iter().for_each(|haze| haze.cover(y, pixels));
            let ids = Lanes::load(simd, &row[ID]);
            let (open, wet, wall) = (ids.under(liquids), ids.under(powders), ids.is(WALL));
            let uncovered = std::mem::replace(&mut open_above, open);
            if glow.is_none() && !(!ids.is(air)).any() {
                emit(y, pixels);
                continue;
            }
            let slow = !State(Lanes::load(simd, &row[STATE])).is_falling();
            let surface = uncovered & !(open | wall) & slow;
            let alight = ids.among(luminous);
            let (full, shining) = (ids.all(255), open | wall | alight);
            let mut bright = ground.row(simd, y).put(wet, liquid.row(simd, y)).put(shining, full);
            let mut added = [ids.all(12).only(surface); 3];
            if cells.optional.has(Optional::Heat) {
                // Hot matter glows from 400 °C, as far as it does not have a glow of its own.
                let start = ids.all(((i32::from(AMBIENT) + 380 * DEGREE) >> 8) as u8);
                let over = Lanes::load(simd, cells.optional.line(HEAT + 1, y)).minus(start).only(!shining);
                let twice = over.plus_capped(over);
                let red = twice.plus_capped(twice).plus_capped(twice);
                added = [added[0].plus_capped(red), added[1].plus_capped(twice), added[2]];
                bright = bright.least(full.minus(twice).most(ids.all(110)));
            }
            if let Some(glow) = &glow {
                for (added, glow) in added.iter_mut().zip(glow) {
                    *added = added.plus_capped(glow.row(simd, y).only(!(wall | alight)));
                }
                // Against a bright sky, light that is only added would be white.
                let red = glow[0].row(simd, y);
                bright = bright.minus(red.plus_capped(red).plus_capped(red.halved()).only(ids.is(air)));
            }
            // One that something lies on is drawn whole, or that would seem to hover.
            let partial = if self.faint { wet & surface } else { Mask::none(simd) };
            let cover = full.put(partial, Lanes::load(simd, &row[FILL]));
            let mut lines = [[0; 64]; 5];
            for (line, lanes) in lines.iter_mut().zip([bright, cover, added[0], added[1], added[2]]) {
                lanes.store(line);
            }
            compose(pixels, &self.palette.colours(&row[ID], &row[STATE]), std::hint::black_box(&lines));
            emit(y, pixels);
        }
    }
}

/// Lays colours over the backdrop. Keep it free of branches, so that the compiler makes vectors of it.
#[inline(always)]
fn compose(pixels: &mut [u32; 64], colours: &[u32; 64], [bright, cover, red, green, blue]: &[Line; 5]) {
    const OUTER: u32 = 0xff_00_ff;
    for x in 0..64 {
        let (colour, behind, bright) = (colours[x], pixels[x], u32::from(bright[x]));
        let opacity = (((colour >> 24) + (colour >> 31)) * (u32::from(cover[x]) + 1)) >> 8;
        // Deep liquid hides more of what is behind it.
        let opacity = (opacity + (255 - bright) / 2).min(256);
        let share = (opacity * (bright + 1)) >> 8;
        let outer = ((colour & OUTER) * share + (behind & OUTER) * (256 - opacity)) >> 8 & OUTER;
        let middle = ((colour >> 8 & 0xff) * share + (behind >> 8 & 0xff) * (256 - opacity)) >> 8;
        let outer = outer + (u32::from(red[x]) << 16 | u32::from(blue[x]));
        let carries = outer & 0x1_00_01_00;
        pixels[x] =
            (outer | (carries - (carries >> 8))) & OUTER | (middle + u32::from(green[x])).min(255) << 8;
    }
}

/// A cell's colour with no light or backdrop.
#[inline(always)]
pub(super) fn plain(tables: &Tables, palette: &Palette, look: Look, grain: Grain) -> u32 {
    match (look, grain.id == tables.air) {
        (Look::Heat, true) => 0,
        (Look::Heat, false) if grain.id != WALL => heat_colour(grain.temperature(tables)),
        (Look::Air, true) => STILL_AIR,
        (Look::Air, false) => blend(palette.colour(grain.id, grain.state) & 0xff_ff_ff, STILL_AIR, 90),
        (_, true) => FLAT_GROUND,
        (_, false) => palette.colour(grain.id, grain.state) & 0xff_ff_ff,
    }
}
