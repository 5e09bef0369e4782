//! The picture of one chunk, at one pixel per cell.

use super::{
    backdrop::{Backdrop, Sky, Wall},
    compose::{Matter, compose},
    haze,
    layer::{Format, Layer},
    light::{self, Lit},
    palette::{Look, Palette},
    row::{Field, scaled},
    summary::Edges,
    texture::pattern,
};
use crate::{
    base::{
        bits::bits,
        geometry::CellPos,
        lanes::{Lanes, Line, Mask},
        simd::Simd,
    },
    grid::{
        ABOVE, LEFT, RIGHT,
        cells::Cells,
        planes::{COLOUR, FILL, HEAT, ID, Optional, SETTING, STATE},
        state::State,
    },
    materials::{
        Rgb,
        setting::Setting,
        tables::{AMBIENT, DEGREE, Tables, WALL},
    },
};

pub(super) type Tile = [[u32; 64]; 64];

pub(super) type Emit<'a> = &'a mut dyn FnMut(usize, &[u32; 64]);

/// How much lighter a surface is, and foam; and how much darker the rim of glass.
const SHEEN: u8 = 14;
const FOAM: u8 = 70;
const RIM: u8 = 70;
/// The last of a level surface may be a film that does not go all the way.
const LEAST_STEP: u8 = 48;

pub(super) struct Painter<'a> {
    pub tables: &'a Tables,
    pub palette: &'a Palette,
    pub backdrop: &'a Backdrop,
    pub around: [&'a Edges; 9],
    pub lit: &'a Lit,
    pub gloom: u8,
    pub wall: Option<&'a Wall>,
    pub sky: Sky,
    pub origin: CellPos,
    /// The cells of bodies. They have no pattern, since it would not move with them.
    pub loose: &'a [u64; 64],
    /// Whether a partly full cell at the surface is drawn fainter too, since there is no room to show its level.
    pub faint: bool,
}

/// How one row differs from its plain colours.
struct Relief<S: Simd> {
    darker: Lanes<S>,
    lighter: Lanes<S>,
}

/// What a row hands on to the one under it.
#[derive(Clone, Copy)]
struct Above {
    open: u64,
    /// The same for the two rows over it.
    higher: [u64; 2],
    foam: u64,
}

impl Above {
    fn new(open: u64) -> Self {
        Self { open, higher: [0; 2], foam: 0 }
    }
}

impl Painter<'_> {
    /// Passes each row to `emit` as soon as it is done, so that writing it overlaps with working out the next.
    #[inline(always)]
    pub fn paint<S: Simd>(&self, simd: S, cells: &Cells, emit: Emit) {
        if self.palette.look == Look::Natural {
            return self.natural(simd, cells, emit);
        }
        for y in 0..64 {
            emit(y, &std::array::from_fn(|x| self.palette.flat(self.tables, cells.get(x, y))));
        }
    }

    #[inline(always)]
    fn natural<S: Simd>(&self, simd: S, cells: &Cells, emit: Emit) {
        let (mut bright, mut veil) = (Field::<9>::even(255), Field::<17>::even(0));
        let [brightness, glow] = light::corners(self.lit, self.gloom);
        let format = self.palette.format;
        if format.has(Layer::Fluids) {
            haze::lay(self.around.map(|edges| &edges.gas), &mut veil);
        }
        if let Some(glow) = glow.as_ref().filter(|_| format.has(Layer::Fluids)) {
            let mut under = Field::<9>::even(0);
            under.set(glow);
            veil.cover(&under);
        }
        if let Some(brightness) = &brightness {
            bright.set(brightness);
        }
        let (luminous, mut above) =
            (cells.present & self.tables.sets.glowing, Above::new(self.around[ABOVE].open[0]));
        let mut matter = Matter::NONE;
        let has_art = cells.optional.has(Optional::Colour)
            || self.palette.pictured.iter().any(|it| cells.present.contains(it.0));
        for (y, row) in cells.planes.0.iter().enumerate() {
            let ids = Lanes::load(simd, &row[ID]);
            let shown = if format == Format::Clear(Layer::Light) {
                &Matter::WHITE
            } else if (!ids.is(self.tables.air)).any() {
                self.palette.colours(&row[ID], &row[STATE], &mut matter.colours);
                let absent = ids.among(cells.present & self.palette.absent)
                    | ids.is(WALL) & Mask::of(simd, if format == Format::Opaque { 0 } else { u64::MAX });
                let painted =
                    if has_art { self.art(cells, y, !absent.bits(), &mut matter.colours) } else { 0 };
                let relief = self.relief(simd, cells, y, painted, &mut above, &mut matter.colours);
                let shining = ids.all(255).only(ids.among(luminous) | ids.is(WALL));
                relief.darker.only(!absent).store(&mut matter.darker);
                relief.lighter.only(!absent).store(&mut matter.lighter);
                ids.all(255).only(absent).store(&mut matter.absent);
                shining.store(&mut matter.shining);
                if cells.optional.has(Optional::Heat) {
                    self.red_heat(simd, cells, y, shining).only(!absent).store(&mut matter.heat);
                }
                &matter
            } else {
                above = Above::new(u64::MAX);
                &Matter::NONE
            };
            if format == Format::Opaque {
                let backdrop = self.backdrop.row(self.origin.offset(0, y as i32), self.wall, self.sky);
                emit(y, &compose::<false>(&backdrop, veil.row(y), shown, bright.row(y)));
            } else {
                emit(y, &compose::<true>(&[0; 64], veil.row(y), shown, bright.row(y)));
            }
        }
    }

    /// Gives those of `lanes` that have a colour of their own, or a picture for a texture, that. Returns the first.
    #[inline(never)]
    fn art(&self, cells: &Cells, y: usize, lanes: u64, colours: &mut [u32; 64]) -> u64 {
        let (row, own, mut painted) =
            (&cells.planes.0[y], [0, 1, 2].map(|channel| cells.optional.line(COLOUR + channel, y)), 0);
        for x in bits(lanes) {
            let (id, state, pos) = (row[ID][x], State(row[STATE][x]), self.origin.offset(x as i32, y as i32));
            let own = Some(Rgb(own[0][x], own[1][x], own[2][x])).filter(|it| *it != Rgb(0, 0, 0));
            let texel = || {
                let (_, image) = self
                    .palette
                    .pictured
                    .iter()
                    .find(|it| it.0 == id && self.loose[y] >> x & 1 == 0 && !state.is_rubble())?;
                image.get(
                    pos.x.rem_euclid(image.width() as i32) as u32,
                    pos.y.rem_euclid(image.height() as i32) as u32,
                )
            };
            if let Some(colour) = own.or_else(texel) {
                colours[x] = u32::from_le_bytes(self.palette.recoloured(self.tables, id, state, colour));
            }
            painted |= u64::from(own.is_some()) << x;
        }
        painted
    }

    /// Patterns, surfaces, foam and the rims of glass.
    #[inline(always)]
    fn relief<S: Simd>(
        &self,
        simd: S,
        cells: &Cells,
        y: usize,
        painted: u64,
        above: &mut Above,
        colours: &mut [u32; 64],
    ) -> Relief<S> {
        let (row, [_, liquids, powders, _]) = (&cells.planes.0[y], self.tables.kinds());
        let (ids, state) = (Lanes::load(simd, &row[ID]), State(Lanes::load(simd, &row[STATE])));
        let (mut darker, mut lighter) = (ids.all(0), ids.all(0));
        let fixed = Mask::of(simd, !(self.loose[y] | painted)) & !state.is_rubble();
        for &(texture, set) in self.palette.textured.iter().filter(|it| (it.1 & cells.present).any()) {
            let (lanes, pattern) = (ids.among(set & cells.present) & fixed, pattern(texture));
            darker = darker.put(lanes, Lanes::load(simd, &pattern.darker[y]));
            lighter = lighter.put(lanes, Lanes::load(simd, &pattern.lighter[y]));
        }
        if (cells.present & self.tables.sets.facing).any() {
            lighter = lighter.plus_capped(Lanes::load(simd, &self.arrows(cells, y)));
        }
        let open = ids.under(liquids).bits();
        let beside = open << 1
            | open >> 1
            | self.around[LEFT].open[2] >> y & 1
            | (self.around[RIGHT].open[1] >> y) << 63;
        let surface =
            Mask::of(simd, above.open & !open) & !(ids.is(WALL) | ids.under(powders) & state.is_falling());
        lighter = lighter.plus_capped(ids.all(SHEEN).only(surface));
        if (cells.present & self.palette.glassy).any() {
            let rim = ids.among(cells.present & self.palette.glassy) & Mask::of(simd, beside | above.open);
            darker = darker.put(rim, ids.all(RIM));
        }
        let mut foam = 0;
        if (cells.present & self.tables.sets.liquids).any() {
            // A surface at rest is flat, so one that has a step is moving. Only the top of a step foams, or the
            // face that a jet leaves would cut it in two.
            let runny = (ids.among(cells.present & self.palette.foaming) & !state.is_falling()).bits();
            let tops = above.open | above.higher[0] | above.higher[1];
            let steps = runny & beside & tops & Lanes::load(simd, &row[FILL]).at_least(LEAST_STEP).bits();
            foam = (steps | steps << 1 | steps >> 1 | steps << 2 | steps >> 2) & runny;
            let froth = Mask::of(simd, foam) | Mask::of(simd, above.foam & runny) & state.shade().at_least(7);
            lighter = lighter.put(froth, ids.all(FOAM).plus(state.shade()).plus(state.shade()));
            // One that something lies on is drawn whole, or that would seem to hover.
            for x in bits(if self.faint { (surface & ids.under(powders)).bits() } else { 0 }) {
                colours[x] =
                    u32::from_le_bytes(colours[x].to_le_bytes().map(|channel| scaled(channel, row[FILL][x])));
            }
        }
        *above = Above { open, higher: [above.open, above.higher[0]], foam };
        Relief { darker, lighter }
    }

    /// Chevrons point the way that a machine faces, and its front is bright.
    #[inline(never)]
    fn arrows(&self, cells: &Cells, y: usize) -> Line {
        std::array::from_fn(|x| {
            let (ids, (dx, dy)) =
                (&cells.planes.0, Setting(cells.optional.line(SETTING, y)[x]).facing().step());
            let (along, across) = (x as i32 * dx + y as i32 * dy, if dx == 0 { x } else { y } as i32);
            let ahead = ids
                .get(y.wrapping_add_signed(dy as isize))
                .and_then(|row| row[ID].get(x.wrapping_add_signed(dx as isize)));
            match ids[y][ID][x] {
                id if !self.tables.sets.facing.contains(id) => 0,
                id if ahead.is_some_and(|&it| it != id) => 70,
                _ => {
                    if (along + (across % 8 - 4).abs()).rem_euclid(8) < 2 {
                        44
                    } else {
                        0
                    }
                }
            }
        })
    }

    /// Hot matter glows from 400 °C, as far as it does not have a glow of its own.
    #[inline(always)]
    fn red_heat<S: Simd>(&self, simd: S, cells: &Cells, y: usize, shining: Lanes<S>) -> Lanes<S> {
        let ids = Lanes::load(simd, &cells.planes.0[y][ID]);
        let start = ids.all(((i32::from(AMBIENT) + 380 * DEGREE) >> 8) as u8).most(shining);
        let over = Lanes::load(simd, cells.optional.line(HEAT + 1, y))
            .minus(start)
            .only(ids.at_least(self.tables.first_liquid));
        over.plus_capped(over)
    }
}
