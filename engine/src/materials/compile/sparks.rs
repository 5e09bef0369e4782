//! Conductors, batteries, gates and sensors.

use super::{
    Verb,
    reader::{Reader, warming},
};
use crate::{
    base::error::Result,
    materials::{
        Dial, Facing, Kind,
        setting::Setting,
        tables::Traits,
        verbs::{CLOCK_STEP, Conduction, DELAY_STEP, Gate, HEAT_STEP, PRESSURE_STEP, Sense},
    },
};

pub(super) const VERB: Verb = Verb {
    fields: &["conducts", "gate", "senses", "pulse", "spark_heat", "spark_ignites"],
    alternatives: &[[&["conducts"], &["gate"]], [&["conducts"], &["senses"]], [&["gate"], &["senses"]]],
    links: &[],
    read,
};

const CONDUCTIONS: [(&str, Option<Conduction>); 6] = [
    ("always", Some(Conduction::Always)),
    ("pressed", Some(Conduction::Pressed)),
    ("hot", Some(Conduction::Hot)),
    ("machine", Some(Conduction::Machine)),
    ("across", Some(Conduction::Across)),
    ("never", None),
];

const GATES: [(&str, Gate); 9] = [
    ("diode", Gate::Diode),
    ("and", Gate::And),
    ("or", Gate::Or),
    ("xor", Gate::Xor),
    ("not", Gate::Not),
    ("delay", Gate::Delay),
    ("latch", Gate::Latch),
    ("toggle", Gate::Toggle),
    ("clock", Gate::Clock),
];

const SENSES: [(&str, Sense); 6] = [
    ("matter", Sense::Matter),
    ("life", Sense::Life),
    ("heat", Sense::Heat),
    ("pressure", Sense::Pressure),
    ("light", Sense::Light),
    ("click", Sense::Click),
];

const PULSE_TICKS: std::ops::RangeInclusive<i64> = 7..=1_000_000;

pub(super) fn give_dial(traits: &mut Traits, name: &'static str, step: f32, unit: &'static str, usual: u8) {
    traits.verbs.dial = Some(Dial { name, step, unit, usual });
    traits.fresh.0 = Setting::new(Facing::Right, usual);
}

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    let (fields, gate, sense) =
        (reader.fields, reader.choice("gate", &GATES)?, reader.choice("senses", &SENSES)?);
    let conduction = reader.choice("conducts", &CONDUCTIONS)?.flatten();
    traits.conduction = conduction.or(gate.map(Conduction::Gate)).or(sense.map(Conduction::Sensor));
    traits.pulse = fields.whole("pulse", PULSE_TICKS)?.unwrap_or(0) as u32;
    traits.spark_heat = warming(fields, "spark_heat")?;
    traits.spark_ignites = fields.flag("spark_ignites", false)?;
    traits.verbs.faces = gate.is_some();
    match (gate, sense) {
        (Some(Gate::Delay), _) => give_dial(traits, "delay", DELAY_STEP.into(), "ticks", 15),
        (Some(Gate::Clock), _) => give_dial(traits, "beat", 2.0 * CLOCK_STEP as f32, "ticks", 9),
        (_, Some(Sense::Heat)) => give_dial(traits, "from", HEAT_STEP, "°C", 4),
        (_, Some(Sense::Pressure)) => give_dial(traits, "from pressure", PRESSURE_STEP, "", 4),
        _ => {}
    }
    match (traits.kind, conduction) {
        (Kind::Solid, _) => Ok(()),
        (Kind::Liquid | Kind::Powder, Some(Conduction::Always)) | (_, None) => {
            reader.refuse(&["gate", "senses", "pulse"], "is for solids only")
        }
        _ => reader
            .refuse(&["conducts"], "is for solids only, though a liquid or a powder may conduct `always`"),
    }
}
