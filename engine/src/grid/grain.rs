//! One cell, out of its planes.

use super::{planes::PLANES, state::State};
use crate::materials::{
    Rgb,
    setting::Setting,
    tables::{AMBIENT, DEGREE, Heat, Id, Tables, WALL, warmer},
};

pub(crate) const FULL: u8 = 255;

/// How far past its ignition point fuel is lit: enough to be still alight after a tick beside cold cells.
const KINDLING: i32 = 200 * DEGREE;

/// A material with a lifetime starts in one of this many first shades.
const YOUNG: u8 = 4;

/// Air has 0 in all but its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grain {
    pub id: Id,
    /// The amount of matter. A source keeps the id that it emits here instead.
    pub fill: u8,
    pub state: State,
    pub heat: Heat,
    pub setting: Setting,
    /// The ticks of power that a conductor has left, the reach that a plant has, or how well fed a creature is.
    pub timer: u8,
    /// Each rule has its own use for it.
    pub memory: u8,
    /// Red, green and blue of its own, unless all are 0.
    pub colour: [u8; 3],
}

impl Grain {
    pub const WALL: Self = Self::plain(WALL, FULL, State(0));

    /// With nothing in the optional planes.
    #[inline(always)]
    pub const fn plain(id: Id, fill: u8, state: State) -> Self {
        Self { id, fill, state, heat: 0, setting: Setting(0), timer: 0, memory: 0, colour: [0; 3] }
    }

    /// From a byte of each plane.
    #[inline(always)]
    pub fn from_bytes(
        [id, fill, state, low, high, setting, timer, memory, red, green, blue]: [u8; PLANES],
    ) -> Self {
        Self {
            id,
            fill,
            state: State(state),
            heat: Heat::from_le_bytes([low, high]),
            setting: Setting(setting),
            timer,
            memory,
            colour: [red, green, blue],
        }
    }

    #[inline(always)]
    pub fn to_bytes(self) -> [u8; PLANES] {
        let [low, high] = self.heat.to_le_bytes();
        let [red, green, blue] = self.colour;
        [
            self.id,
            self.fill,
            self.state.0,
            low,
            high,
            self.setting.0,
            self.timer,
            self.memory,
            red,
            green,
            blue,
        ]
    }

    pub fn air(tables: &Tables) -> Self {
        Self::plain(tables.air, 0, State(0))
    }

    /// A new full cell at its material's own temperature, with a shade taken from `roll`.
    pub fn new(tables: &Tables, id: Id, roll: u64) -> Self {
        if id == tables.air {
            return Self::air(tables);
        }
        let traits = &tables[id];
        let state = State::new(if traits.ageing.is_some() { roll as u8 % YOUNG } else { roll as u8 }, 0);
        let heat = if traits.rest == AMBIENT { 0 } else { traits.rest };
        let (setting, timer) = traits.fresh;
        // Plants differ in how far they will reach.
        let timer = if timer == u8::MAX {
            timer
        } else {
            timer - ((u16::from(timer) * (roll >> 4 & 0x7f) as u16) >> 8) as u8
        };
        Self { heat, setting, timer, ..Self::plain(id, FULL, state) }
    }

    /// A new cell with this amount.
    pub fn holding(tables: &Tables, id: Id, fill: u8, roll: u64) -> Self {
        let new = Self::new(tables, id, roll);
        if id == tables.air || tables[id].source { new } else { Self { fill, ..new } }
    }

    /// The same matter as another material.
    pub fn turned_into(self, tables: &Tables, id: Id, roll: u64) -> Self {
        Self::holding(tables, id, if self.id == tables.air { FULL } else { self.amount(tables) }, roll)
    }

    /// What a blast or a burst makes of it.
    pub fn broken(self, tables: &Tables, roll: u64) -> Self {
        tables[self.id].debris.map_or(self, |id| {
            Self { heat: self.heat, ..self.turned_into(tables, id, roll) }.coloured(tables, self.own_colour())
        })
    }

    pub fn own_colour(self) -> Option<Rgb> {
        let [red, green, blue] = self.colour;
        (self.colour != [0; 3]).then_some(Rgb(red, green, blue))
    }

    pub fn shown_colour(self, tables: &Tables) -> Rgb {
        self.own_colour()
            .unwrap_or_else(|| Rgb::from_pixel(tables[self.id].shades[usize::from(self.state.shade())]))
    }

    /// Only solids and powders take a colour, since fluids mix.
    pub fn coloured(self, tables: &Tables, colour: Option<Rgb>) -> Self {
        match colour.filter(|_| (tables.first_powder..WALL).contains(&self.id)) {
            Some(Rgb(0, 0, 0)) => Self { colour: [0, 0, 1], ..self },
            Some(Rgb(red, green, blue)) => Self { colour: [red, green, blue], ..self },
            None => self,
        }
    }

    pub fn amount(self, tables: &Tables) -> u8 {
        if tables[self.id].source { FULL } else { self.fill }
    }

    pub fn temperature(self, tables: &Tables) -> Heat {
        if self.heat == 0 { tables[self.id].rest } else { self.heat }
    }

    pub fn with_heat(self, tables: &Tables, heat: Heat) -> Self {
        let at_rest =
            self.id == tables.air || self.id == WALL || (heat == AMBIENT && tables[self.id].rest == AMBIENT);
        Self { heat: if at_rest { 0 } else { heat }, ..self }
    }

    /// The cell, hot enough to burn, if it is fuel and not yet alight.
    pub fn lit(self, tables: &Tables) -> Option<Self> {
        let burning = tables[self.id].burning.filter(|burning| self.temperature(tables) < burning.at)?;
        Some(self.with_heat(tables, warmer(burning.at, KINDLING)))
    }

    pub fn stopped(self) -> Self {
        Self { state: self.state.stopped(), ..self }
    }

    pub fn moved(self, tables: &Tables) -> Self {
        Self { state: if self.id == tables.air { State(0) } else { self.state.moved() }, ..self }
    }

    /// The cell that a particle becomes.
    pub fn landed(self, tables: &Tables) -> Self {
        Self { state: if tables.is_solid(self.id) { self.state.rubble() } else { self.state }, ..self }
    }

    /// From `TOP_MOTION`, when a conductor has just taken a spark, down to 2, and then 0. Loose matter needs its motion.
    pub fn charge(self, tables: &Tables) -> u8 {
        match tables[self.id].conduction {
            None => 0,
            Some(_) if !tables.is_solid(self.id) => self.memory,
            Some(_) if self.state.is_sparking() => self.state.motion(),
            Some(_) => 0,
        }
    }

    pub fn with_charge(self, tables: &Tables, charge: u8) -> Self {
        if tables.is_solid(self.id) {
            Self { state: State::new(self.state.shade(), charge), ..self }
        } else {
            Self { memory: charge, ..self }
        }
    }

    /// A creature's, in eighths of a turn clockwise from the right. Half of those that are new head left.
    pub fn heading(self) -> usize {
        usize::from((self.setting.number() ^ self.state.shade() & 4) % 8)
    }

    pub fn headed(self, heading: usize) -> Self {
        Self { setting: Setting::new(Default::default(), 8 | heading as u8 ^ self.state.shade() & 4), ..self }
    }

    /// Whether a creature has yet to be given a heading.
    pub fn is_newborn(self) -> bool {
        self.setting.number() < 8
    }

    pub fn is_falling(self) -> bool {
        self.state.is_falling()
    }

    /// The same cell under another numbering of materials. `tables` are those of the new one.
    pub fn renumbered(self, ids: &[Id; 256], tables: &Tables, was_source: bool) -> Self {
        let id = ids[usize::from(self.id)];
        let fill = match (was_source, tables[id].source) {
            (true, true) => ids[usize::from(self.fill)],
            (false, false) => self.fill,
            _ => FULL,
        };
        Self { id, fill, ..self }
    }
}
