//! How a material sinks, flows and piles up.

use super::{Entry, Verb, reader::Reader};
use crate::{
    base::{chance::Odds, error::Result, fields::Fields},
    materials::{
        Kind, Material,
        tables::{Id, Traits},
    },
};

pub(super) const VERB: Verb =
    Verb { fields: &["heavy", "viscosity", "repose"], alternatives: &[], links: &[], read };

/// Even the thickest liquid creeps.
const LEAST_FLUIDITY: f64 = 1.0 / 256.0;

const MIN_REPOSE: f64 = 45.0;
const MAX_REPOSE: f64 = 70.0;
const REPOSE_STEP: f64 = 5.0;
/// The slope at each step of repose, in 256ths. A table, since `tan` may round differently on another
/// platform. The last is there twice, so that every step has a next.
const SLOPES: [f64; 7] = [256.0, 305.0, 366.0, 443.0, 549.0, 703.0, 703.0];

fn read(reader: &Reader, traits: &mut Traits) -> Result<()> {
    traits.density = (f64::from(reader.material.density) * 10_000.0).round() as u32;
    traits.fluidity = Odds::new((1.0 - reader.share("viscosity", 0.0)?).max(LEAST_FLUIDITY));
    traits.slope = slope(reader.fields.number("repose", MIN_REPOSE..=MAX_REPOSE)?.unwrap_or(MIN_REPOSE));
    Ok(())
}

fn slope(repose: f64) -> u32 {
    let step = ((repose - MIN_REPOSE) / REPOSE_STEP) as usize;
    let part = (repose - MIN_REPOSE) % REPOSE_STEP / REPOSE_STEP;
    (SLOPES[step] + (SLOPES[step + 1] - SLOPES[step]) * part) as u32
}

/// From the top of a settled world to its bottom.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Band {
    RisingGas,
    Air,
    HeavyGas,
    Liquid,
    Powder,
    Solid,
}

impl Band {
    fn of(kind: Kind, fields: &Fields) -> Result<Self> {
        Ok(match kind {
            Kind::Gas if fields.flag("heavy", false)? => Self::HeavyGas,
            Kind::Gas => Self::RisingGas,
            Kind::Air => Self::Air,
            Kind::Liquid => Self::Liquid,
            Kind::Powder => Self::Powder,
            Kind::Solid => Self::Solid,
        })
    }
}

/// Ties go by name, so the order of definitions never changes what happens.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Weight<'a> {
    band: Band,
    density_bits: u32,
    name: &'a str,
    index: usize,
}

/// Ranks the materials that have a slot, and returns their indices from the lightest to the heaviest.
pub(super) fn rank(materials: &mut [Material], entries: &[Entry]) -> Result<Vec<usize>> {
    let mut weights = Vec::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.has_slot) {
        let material = &materials[index];
        let definition = &entry.definition;
        let band = Band::of(material.kind, &definition.fields)?;
        weights.push(Weight {
            band,
            density_bits: material.density.to_bits(),
            name: &definition.name,
            index,
        });
    }
    weights.sort_unstable();
    for (rank, weight) in weights.iter().enumerate() {
        materials[weight.index].rank = Some(rank as Id);
    }
    Ok(weights.iter().map(|weight| weight.index).collect())
}
