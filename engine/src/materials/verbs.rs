//! What machines and living things do, as the rules see it.

use super::{
    ids::{Id, IdSet},
    setting::Dial,
};
use crate::base::chance::Odds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conduction {
    Always,
    Pressed,
    Hot,
    /// It keeps its power until the next spark is due, and works only while it has some.
    Machine,
    /// Sparks go straight through it, and do not turn.
    Across,
    Gate(Gate),
    /// It makes sparks, and takes only its own.
    Sensor(Sense),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gate {
    Diode,
    And,
    Or,
    Xor,
    Not,
    Delay,
    Latch,
    Toggle,
    Clock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    Matter,
    Life,
    Heat,
    Pressure,
    Light,
    Click,
}

/// The ticks in a step of a delay, and in a step of each half of a clock's beat.
pub(crate) const DELAY_STEP: u8 = 4;
pub(crate) const CLOCK_STEP: u64 = 10;
/// The degrees and the pressure in a step of a sensor.
pub(crate) const HEAT_STEP: f32 = 20.0;
pub(crate) const PRESSURE_STEP: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Work {
    /// In cells a tick.
    Blow(f32),
    Pump(IdSet, f32),
    Convey,
    /// With an arm of this.
    Push(Id),
    /// In degrees a tick.
    Turn(f64),
    Open,
    Broadcast,
    Teleport,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Becoming {
    pub powered: Option<Id>,
    pub unpowered: Option<Id>,
    pub clicked: Option<Id>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage {
    pub passes: IdSet,
    pub is_one_way: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RayKind {
    Beam,
    Bolt,
    Neutrons,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub kind: RayKind,
    pub heat: i32,
    pub length: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nucleus {
    Slows,
    Absorbs,
    Reflects,
    /// Only slow neutrons split it, or any.
    Fuel,
    FastFuel,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fission {
    pub heat: i32,
    pub spent: Option<(Id, Odds)>,
}

/// A tip that grows to a shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shoot {
    pub stem: Id,
    /// What it grows into besides air.
    pub through: IdSet,
    pub length: (u8, u8),
    pub forks: u8,
    pub crown: Option<Id>,
    pub crown_radius: i32,
    pub is_capped: bool,
    pub spacing: i32,
    pub crowded: Option<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Habit {
    /// On top of its bed, or on any side of it.
    Over,
    Around,
    Up,
    Down,
    Out,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spreading {
    pub habit: Habit,
    pub into: IdSet,
    pub bed: IdSet,
    pub odds: Odds,
    pub needs_light: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gait {
    Walks,
    Swims,
    Flies,
    Burrows,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Creature {
    pub gait: Gait,
    pub element: IdSet,
    pub eats: IdSet,
    pub digs: IdSet,
    pub lining: Option<Id>,
    /// Ticks to a step.
    pub pace: u64,
    pub life: u32,
    pub crowd: usize,
    pub altitude: i32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Verbs {
    pub work: Option<Work>,
    pub becoming: Becoming,
    pub passage: Option<Passage>,
    pub ray: Option<Ray>,
    pub is_mirror: bool,
    pub nucleus: Option<Nucleus>,
    pub fission: Fission,
    pub shoot: Option<Shoot>,
    pub spreading: Option<Spreading>,
    pub creature: Option<Creature>,
    /// Whether the way that it faces matters.
    pub faces: bool,
    pub dial: Option<Dial>,
}
