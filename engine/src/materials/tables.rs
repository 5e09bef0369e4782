//! Materials as the rules see them.
//!
//! Ids are private and ordered: rising gases, air, heavy gases, liquids, powders, solids, each by density.
//! A kind is then a range of ids and "heavier than" is one byte compare. The one exception, a powder
//! lighter than some liquid, is listed in `floaters`.

use std::ops::Index;

pub(crate) use super::{
    heat::*,
    ids::{Id, IdSet},
};

use super::{
    Kind, MaterialId,
    colour::SHADES,
    reaction::{Partners, Reaction},
    setting::Setting,
    verbs::{Conduction, Gate, Nucleus, Sense, Verbs, Work},
};
use crate::base::chance::Odds;

/// The indestructible wall around a box, and how chunks that are not simulated look to the rules.
pub(crate) const WALL: Id = 255;

/// The conductivity of what passes no heat. It is not 0, which is how the heat rule marks a dormant cell.
pub(crate) const INSULATING: u8 = 1;

/// Light passes a solid or a liquid that is less opaque than this.
pub(crate) const SHEER: u8 = 200;

pub(crate) const BLAST_STRENGTHS: std::ops::RangeInclusive<f64> = 0.01..=100.0;

/// A change of phase.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transition {
    pub at: Heat,
    pub into: Id,
    /// Latent heat, as the rise in temperature that it would otherwise have caused.
    pub latent: u32,
    /// What else it turns into, in the same amount.
    pub also: Option<Id>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Burning {
    pub at: Heat,
    pub heat: Heat,
    /// Fill used each tick, in 256ths.
    pub rate: u32,
    pub needs_air: bool,
    pub flame: Option<Id>,
    pub smoke: Option<Id>,
    pub residue: Option<(Id, Odds)>,
    /// Above 0 for an explosive.
    pub blast_radius: u8,
    /// How much harder than usual its blast breaks things.
    pub blast_strength: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ageing {
    /// The odds each tick of moving on to the next shade; after the last one the cell decays.
    pub step: Odds,
    pub into: Option<(Id, Odds)>,
}

/// A pattern that a solid is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Texture {
    Grain,
    Courses,
    Strata,
    Glints,
    Plates,
}

/// What holds a solid in place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Hold {
    /// It never comes loose, and holds whatever it touches.
    #[default]
    Fixed,
    Strong,
    /// It holds nothing up.
    Weak,
    /// It sticks to no other solid.
    Apart,
}

/// How a solid behaves in a body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rigid {
    pub hold: Hold,
    pub friction: f64,
    pub bounce: f64,
    /// One over the speed of a blow that shatters it, in cells a tick.
    pub brittleness: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Traits {
    pub handle: MaterialId,
    pub kind: Kind,
    /// In ten-thousandths.
    pub density: u32,
    pub fluidity: Odds,
    /// The steepest slope of a powder, in 256ths of a cell down per cell across.
    pub slope: u32,
    /// A gas that neither rises nor sinks in air.
    pub hovers: bool,
    /// How hard a gas presses on the air while it is hot or cold. Steam has 1.
    pub expansion: f32,
    /// The share of the wind that it makes up in a tick, as a particle.
    pub sail: f32,
    /// For a powder or a solid, the first liquid that is denser.
    pub floats_on: Id,
    /// What it costs a blast to break one cell; 255 cannot be broken.
    pub hardness: u8,
    /// What a blast makes of it, if not itself.
    pub debris: Option<Id>,
    pub body: Rigid,
    pub rest: Heat,
    pub conductivity: u8,
    /// 255 over the heat capacity.
    pub warming: u8,
    pub heated: Option<Transition>,
    pub cooled: Option<Transition>,
    pub burning: Option<Burning>,
    pub ageing: Option<Ageing>,
    pub igniting: bool,
    /// Fuel burns in it, and faster than in air.
    pub feeds_fire: bool,
    pub conduction: Option<Conduction>,
    pub pulse: u32,
    pub spark_heat: i32,
    pub spark_ignites: bool,
    pub source: bool,
    pub verbs: Box<Verbs>,
    /// The setting and the timer of a new cell.
    pub fresh: (Setting, u8),
    pub reactions: Vec<Reaction>,
    pub partners: Partners,
    pub shades: [u32; SHADES],
    pub opacity: u8,
    pub glow: u8,
    pub texture: Option<Texture>,
}

impl Traits {
    pub fn inert(handle: MaterialId, kind: Kind) -> Self {
        Self {
            handle,
            kind,
            density: 0,
            fluidity: Odds::ALWAYS,
            slope: 256,
            hovers: false,
            expansion: 0.0,
            sail: 0.0,
            floats_on: WALL,
            hardness: 255,
            debris: None,
            body: Rigid::default(),
            rest: AMBIENT,
            conductivity: 0,
            warming: 0,
            heated: None,
            cooled: None,
            burning: None,
            ageing: None,
            igniting: false,
            feeds_fire: false,
            conduction: None,
            pulse: 0,
            spark_heat: 0,
            spark_ignites: false,
            source: false,
            verbs: Box::default(),
            fresh: (Setting(0), 0),
            reactions: Vec::new(),
            partners: Partners::default(),
            shades: [0; SHADES],
            opacity: 255,
            glow: 0,
            texture: None,
        }
    }

    /// Whether a cell with this timer does what it does. Only a machine needs power.
    pub fn is_running(&self, timer: u8) -> bool {
        timer > 0 || self.conduction != Some(Conduction::Machine)
    }

    /// Whether it may act even with nothing in its timer or memory.
    fn is_watchful(&self) -> bool {
        let it = &self.verbs;
        let senses = matches!(self.conduction, Some(Conduction::Sensor(sense)) if !matches!(sense, Sense::Click | Sense::Light));
        senses
            || matches!(self.conduction, Some(Conduction::Gate(Gate::Not | Gate::Clock)))
            || self.pulse > 0
            || matches!(it.work, Some(Work::Push(_)))
            || it.becoming.unpowered.is_some()
            || self.is_running(0) && (it.passage.is_some() || it.ray.is_some())
            || it.shoot.is_some()
            || it.creature.is_some()
    }

    /// The lowest temperature at which heat changes this material.
    pub fn upper_limit(&self) -> Heat {
        let limits = [self.heated.map(|change| change.at), self.burning.map(|burning| burning.at)];
        limits.into_iter().flatten().min().unwrap_or(Heat::MAX)
    }
}

/// The materials that need each rule, so that a job skips the rule when none of them is near.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sets {
    pub gases: IdSet,
    pub liquids: IdSet,
    pub powders: IdSet,
    pub floaters: IdSet,
    pub viscous: IdSet,
    pub steep: IdSet,
    pub hovering: IdSet,

    /// Solids that can come loose, and those that cannot.
    pub movable: IdSet,
    pub fixed: IdSet,
    /// Solids that can come loose, or be broken into rubble.
    pub frail: IdSet,
    pub weak: IdSet,
    pub apart: IdSet,

    pub ageing: IdSet,
    pub reactive: IdSet,
    /// Hotter at rest than the air.
    pub hot: IdSet,
    /// Hotter or colder at rest than the air.
    pub tempered: IdSet,
    pub igniting: IdSet,
    pub feeding: IdSet,
    /// Liquids that are not hot and do not burn.
    pub dousing: IdSet,
    pub flammable: IdSet,
    pub explosive: IdSet,
    /// Whatever has a change of phase.
    pub changeable: IdSet,
    pub conductors: IdSet,
    /// What the stage of machines and life always looks at, and what it does while a cell's timer or memory has something.
    pub watchful: IdSet,
    pub timed: IdSet,
    pub creatures: IdSet,
    pub facing: IdSet,
    pub sources: IdSet,
    pub glowing: IdSet,
    /// Whatever needs any rule besides movement, even at ambient temperature and alone.
    pub lively: IdSet,
}

#[derive(Clone, Debug)]
pub(crate) struct Tables {
    pub air: Id,
    pub first_liquid: Id,
    pub first_powder: Id,
    pub first_solid: Id,
    pub traits: Box<[Traits; 256]>,
    pub sets: Sets,
    /// Per id, packed for the heat rule: rest temperature, conductivity, warming.
    pub thermal: [u32; 256],
    /// Per id, the temperature at which a change of phase holds it up on its way to ambient, or else 0.
    pub plateaus: [Heat; 256],
}

impl Tables {
    pub fn new(air: Id, mut traits: Vec<Traits>) -> Self {
        let count = traits.len() as Id;
        let first = |kinds: &[Kind]| {
            traits.iter().position(|it| kinds.contains(&it.kind)).map_or(count, |id| id as Id)
        };
        let first_solid = first(&[Kind::Solid]);
        let first_powder = first(&[Kind::Powder, Kind::Solid]);
        let first_liquid = first(&[Kind::Liquid, Kind::Powder, Kind::Solid]);
        for firm in usize::from(first_powder)..traits.len() {
            let denser = |&liquid: &Id| traits[usize::from(liquid)].density > traits[firm].density;
            traits[firm].floats_on = (first_liquid..first_powder).find(denser).unwrap_or(WALL);
        }
        let rests: Vec<_> = traits.iter().map(|it| it.rest).collect();
        traits.iter_mut().for_each(|it| it.partners = Partners::of(&it.reactions, it.rest, &rests));
        let set = |test: &dyn Fn(&Traits) -> bool| {
            (0..count).filter(|&id| test(&traits[usize::from(id)])).collect()
        };
        let sets = Sets {
            gases: set(&|it| it.kind == Kind::Gas),
            liquids: set(&|it| it.kind == Kind::Liquid),
            powders: set(&|it| it.kind == Kind::Powder),
            floaters: set(&|it| it.kind == Kind::Powder && it.floats_on != WALL),
            viscous: set(&|it| it.kind == Kind::Liquid && it.fluidity < Odds::ALWAYS),
            steep: set(&|it| it.kind == Kind::Powder && it.slope > 256),
            hovering: set(&|it| it.hovers),

            movable: set(&|it| it.body.hold != Hold::Fixed),
            fixed: set(&|it| it.kind == Kind::Solid && it.body.hold == Hold::Fixed),
            frail: set(&|it| it.body.hold != Hold::Fixed || it.kind == Kind::Solid && it.hardness < u8::MAX),
            weak: set(&|it| it.body.hold == Hold::Weak),
            apart: set(&|it| it.body.hold == Hold::Apart),

            ageing: set(&|it| it.ageing.is_some()),
            reactive: set(&|it| !it.reactions.is_empty()),
            hot: set(&|it| it.rest > AMBIENT),
            tempered: set(&|it| it.rest != AMBIENT),
            igniting: set(&|it| it.igniting),
            feeding: set(&|it| it.feeds_fire),
            dousing: set(&|it| it.kind == Kind::Liquid && it.burning.is_none() && it.rest <= AMBIENT),
            flammable: set(&|it| it.burning.is_some()),
            explosive: set(&|it| it.burning.is_some_and(|burning| burning.blast_radius > 0)),
            changeable: set(&|it| it.heated.or(it.cooled).is_some()),
            conductors: set(&|it| it.conduction.is_some()),
            watchful: set(&Traits::is_watchful),
            timed: set(&|it| {
                it.conduction.is_some()
                    || it.verbs.spreading.is_some()
                    || matches!(it.verbs.nucleus, Some(Nucleus::Fuel | Nucleus::FastFuel))
            }),
            creatures: set(&|it| it.verbs.creature.is_some()),
            facing: set(&|it| it.verbs.faces),
            sources: set(&|it| it.source),
            glowing: set(&|it| it.glow > 0),
            lively: set(&|it| it.ageing.is_some() || it.rest > AMBIENT || it.igniting || it.source),
        };
        traits.resize(256, Traits::inert(MaterialId::AIR, Kind::Solid));
        let thermal = std::array::from_fn(|id| {
            let it = &traits[id];
            u32::from(it.rest) << 16 | u32::from(it.conductivity) << 8 | u32::from(it.warming)
        });
        let plateaus = std::array::from_fn(|id| {
            let Traits { heated, cooled, .. } = &traits[id];
            heated.filter(|it| it.at < AMBIENT).or(cooled.filter(|it| it.at > AMBIENT)).map_or(0, |it| it.at)
        });
        let traits = traits.into_boxed_slice().try_into().expect("resized to 256 above");
        Self { air, first_liquid, first_powder, first_solid, traits, sets, thermal, plateaus }
    }

    /// The id of air, then the first of the liquids, powders and solids. As locals they stay in registers.
    #[inline(always)]
    pub fn kinds(&self) -> [Id; 4] {
        [self.air, self.first_liquid, self.first_powder, self.first_solid]
    }

    pub fn is_liquid(&self, id: Id) -> bool {
        (self.first_liquid..self.first_powder).contains(&id)
    }

    #[inline(always)]
    pub fn is_powder(&self, id: Id) -> bool {
        (self.first_powder..self.first_solid).contains(&id)
    }

    /// Liquid or powder.
    pub fn is_loose(&self, id: Id) -> bool {
        (self.first_liquid..self.first_solid).contains(&id)
    }

    /// Whether `a`, if it is free to move, would push `b` aside.
    pub fn displaces(&self, a: Id, b: Id) -> bool {
        if b < self.first_powder {
            b < a && b < self[a].floats_on
        } else {
            self.is_liquid(a) && !self.is_solid(b) && a >= self[b].floats_on
        }
    }

    /// 0 for what does not explode.
    pub fn blast_radius(&self, id: Id) -> u8 {
        self[id].burning.map_or(0, |burning| burning.blast_radius)
    }

    /// Air, gas, and what else light gets through.
    pub fn is_sheer(&self, id: Id) -> bool {
        self.is_open(id) || self[id].opacity < SHEER
    }

    /// Air or gas.
    pub fn is_open(&self, id: Id) -> bool {
        id < self.first_liquid
    }

    pub fn is_solid(&self, id: Id) -> bool {
        id >= self.first_solid
    }
}

impl Index<Id> for Tables {
    type Output = Traits;

    #[inline(always)]
    fn index(&self, id: Id) -> &Traits {
        &self.traits[usize::from(id)]
    }
}
