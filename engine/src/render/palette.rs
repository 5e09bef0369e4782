//! The colours of every material in one look.

use std::collections::BTreeMap;

use super::{
    blend::blend,
    layer::{Format, Layer},
    row::{Pixel, tint},
};
use crate::{
    base::{chance::mix, geometry::CellRect, lanes::Line},
    edit::Image,
    grid::{grain::Grain, state::State},
    materials::{
        Kind, MaterialId, Materials, Rgb,
        tables::{DEGREE, Heat, Id, IdSet, SHEER, Tables, Texture, Traits, WALL},
        verbs::Conduction,
    },
};

pub(super) const OUTSIDE: u32 = 0x0b_0c_10;
const FLAT_GROUND: u32 = 0x70_70_70;
const STILL_AIR: u32 = 0x14_16_1e;
const SOOT: u32 = 0x14_10_0e;
const SPARK: u32 = 0xff_fb_c8;
const DEEP_WATER: u32 = 0x10_30_70;
const FLAME_CORE: u32 = 0xff_fc_e0;

const STATES: usize = 128;

/// The style of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Look {
    /// Sky and caves behind, light and shadow, patterns, haze and foam.
    #[default]
    Natural,
    /// Plain colours on grey.
    Flat,
    /// Temperature.
    Heat,
    /// The air: high pressure in red, low in blue, and wind in green with streaks that point its way.
    Air,
}

/// What a renderer's caches hold for.
pub(super) struct Setting {
    pub materials: Materials,
    /// The seed and bounds of the world.
    pub world: (u64, CellRect),
    pub stride: usize,
    /// How much is seen with no light, in 255ths.
    pub gloom: u8,
    pub palette: Palette,
}

pub(super) struct Palette {
    pub look: Look,
    pub format: Format,
    /// What the layer leaves out. It has no colour here, but still hides what is behind it.
    pub absent: IdSet,
    /// The solids that have a picture for a texture.
    pub pictured: Vec<(Id, Image)>,
    shades: Vec<[u32; 16]>,
    colours: Box<[Pixel; 256 * STATES]>,
    /// For each gas, the haze of a block that has from none to sixteen of its cells.
    pub hazes: Vec<[Pixel; 17]>,
    pub glassy: IdSet,
    pub foaming: IdSet,
    pub textured: Vec<(Texture, IdSet)>,
}

impl Palette {
    pub fn new(
        materials: &Materials,
        look: Look,
        format: Format,
        images: &BTreeMap<MaterialId, Image>,
    ) -> Self {
        let tables = materials.tables();
        let image = |id: Id| images.get(&tables[id].handle).filter(|_| id != tables.air && id != WALL);
        let shades: Vec<_> = (0..=WALL)
            .map(|id| image(id).map_or(tables[id].shades, |image| sampled(image, tables[id].shades)))
            .collect();
        let absent: IdSet = (0..=WALL).filter(|&id| id != tables.air && !format.shows(id, tables)).collect();
        let all: Vec<_> = (0..WALL)
            .map(|id| Traits { shades: shades[usize::from(id)], reactions: Vec::new(), ..tables[id].clone() })
            .collect();
        let colour = |index: usize| {
            let (id, state) = ((index / STATES) as Id, State((index % STATES) as u8));
            let own = all.get(usize::from(id)).map_or(tint(OUTSIDE, 255), |it| {
                shade(it, it.shades[usize::from(state.shade())], state, look)
            });
            if absent.contains(id) { [0, 0, 0, own[3]] } else { own }
        };
        let set =
            |test: &dyn Fn(&Traits) -> bool| (0..WALL).filter(|&id| test(&tables[id])).collect::<IdSet>();
        let textures = [Texture::Grain, Texture::Courses, Texture::Strata, Texture::Glints, Texture::Plates];
        Self {
            look,
            format,
            absent,
            pictured: (tables.first_solid..WALL)
                .filter(|&id| !absent.contains(id))
                .filter_map(|id| Some((id, image(id)?.clone())))
                .collect(),
            colours: (0..256 * STATES)
                .map(colour)
                .collect::<Box<_>>()
                .try_into()
                .expect("the length is the range's"),
            hazes: (0..tables.first_liquid)
                .map(|id| std::array::from_fn(|count| haze(&all[usize::from(id)], count as u32)))
                .collect(),
            glassy: set(&|it| it.kind == Kind::Solid && it.opacity < SHEER),
            foaming: set(&|it| it.kind == Kind::Liquid && it.opacity < SHEER),
            textured: textures
                .map(|texture| {
                    (texture, set(&|it| it.texture == Some(texture) && !images.contains_key(&it.handle)))
                })
                .to_vec(),
            shades,
        }
    }

    #[inline(always)]
    pub fn colour(&self, id: Id, state: State) -> Pixel {
        self.colours[usize::from(id) * STATES + usize::from(state.unmoved().0)]
    }

    #[inline(always)]
    pub fn colours(&self, ids: &Line, states: &Line, colours: &mut [u32; 64]) {
        let mut indices = [0u16; 64];
        for x in 0..64 {
            indices[x] = u16::from(ids[x]) << 7 | u16::from(State(states[x]).unmoved().0);
        }
        for (colour, &index) in colours.iter_mut().zip(std::hint::black_box(&indices)) {
            *colour = u32::from_le_bytes(self.colours[usize::from(index) % (256 * STATES)]);
        }
    }

    /// With the colour of its own, if it has one.
    #[inline(always)]
    pub fn of(&self, tables: &Tables, grain: Grain) -> Pixel {
        grain.own_colour().map_or(self.colour(grain.id, grain.state), |own| {
            self.recoloured(tables, grain.id, grain.state, own)
        })
    }

    #[inline(always)]
    pub fn recoloured(&self, tables: &Tables, id: Id, state: State, colour: Rgb) -> Pixel {
        shade(&tables[id], colour.pixel(), state.unmoved(), self.look)
    }

    /// A cell's pixel in a look that has no light.
    #[inline(always)]
    pub fn flat(&self, tables: &Tables, grain: Grain) -> u32 {
        match self.format {
            Format::Clear(Layer::Light) => u32::MAX,
            format if format.shows(grain.id, tables) => format.ink(self.plain(tables, grain)),
            _ => 0,
        }
    }

    /// A cell's colour with no light or backdrop.
    #[inline(always)]
    pub fn plain(&self, tables: &Tables, grain: Grain) -> u32 {
        let own = || u32::from_le_bytes(self.of(tables, grain)) & 0xff_ff_ff;
        match (self.look, grain.id == tables.air) {
            (Look::Natural, _) => grain
                .own_colour()
                .map_or(self.shades[usize::from(grain.id)][usize::from(grain.state.shade())], Rgb::pixel),
            (Look::Heat, true) => 0,
            (Look::Heat, false) if grain.id != WALL => heat_colour(grain.temperature(tables)),
            (Look::Air, true) => STILL_AIR,
            (Look::Air, false) => blend(own(), STILL_AIR, 90),
            (_, true) => FLAT_GROUND,
            (_, false) => own(),
        }
    }
}

/// Sixteen pixels from all over a picture.
fn sampled(image: &Image, usual: [u32; 16]) -> [u32; 16] {
    let pixel = |roll: u64| image.get(roll as u32 % image.width(), (roll >> 32) as u32 % image.height());
    std::array::from_fn(|shade| {
        (1..=8).find_map(|attempt| pixel(mix(16 * attempt + shade as u64))).map_or(usual[shade], Rgb::pixel)
    })
}

#[inline(always)]
fn shade(traits: &Traits, mut colour: u32, state: State, look: Look) -> Pixel {
    let (shade, motion) = (u32::from(state.shade()), u32::from(state.motion()));
    let mut opacity = u32::from(traits.opacity);
    if let Some(conduction) = traits.conduction.filter(|_| traits.kind == Kind::Solid && state.is_sparking())
    {
        // A machine would flicker all over.
        let share = match conduction {
            Conduction::Machine => 5,
            Conduction::Gate(_) | Conduction::Sensor(_) => 16,
            _ => 36,
        };
        colour = blend(colour, SPARK, motion * share);
    }
    match traits.kind {
        Kind::Air => opacity = 0,
        _ if look != Look::Natural => opacity = 255,
        Kind::Solid if traits.conduction.is_none() => {
            colour = blend(colour, SOOT, 80 * u32::from(state.soot()))
        }
        Kind::Gas if traits.glow > 0 => opacity = opacity * (22 - shade) / 32,
        // Its haze shows it, and its cells only give that some body.
        Kind::Gas if traits.ageing.is_some() => {
            (colour, opacity) = (blend(colour, traits.shades[8], 128), opacity * (22 - shade) / 90)
        }
        Kind::Gas => (colour, opacity) = (traits.shades[8], opacity / 3),
        // What falls is thicker and streaked, or it would be lost against the sky.
        Kind::Liquid if traits.opacity < SHEER && state.is_falling() => {
            (colour, opacity) =
                (blend(colour, if shade > 11 { 0xff_ff_ff } else { DEEP_WATER }, 40 + 4 * shade), 240);
        }
        _ => {}
    }
    tint(colour, opacity as u8)
}

/// A few cells already give much of a full block's haze. Where flame is thick it is nearly white.
fn haze(traits: &Traits, count: u32) -> Pixel {
    let thickness = 330 * count / (count + 5) * u32::from(traits.opacity) / 256;
    let flame = || {
        blend(traits.shades[13 - 13 * count.min(9) as usize / 9], FLAME_CORE, 14 * count.saturating_sub(8))
    };
    tint(if traits.glow > 0 { flame() } else { traits.shades[4] }, thickness.min(255) as u8)
}

/// Blue when cold, dark at ambient, then red, yellow and white.
fn heat_colour(heat: Heat) -> u32 {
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
