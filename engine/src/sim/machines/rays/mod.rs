//! Rays, which cross many cells in one tick.

mod beam;
mod bolt;
mod neutrons;

use super::{circuits::sparks::Sparks, site::Site};
use crate::{
    base::geometry::CellPos,
    grid::grain::Grain,
    materials::verbs::{Nucleus, RayKind},
};

pub(super) fn run(pos: CellPos, grain: Grain, site: &mut Site, sparks: &mut Sparks) {
    let traits = &site.tables[grain.id];
    if matches!(traits.verbs.nucleus, Some(Nucleus::Fuel | Nucleus::FastFuel)) && grain.memory > 0 {
        return neutrons::split(pos, grain, site);
    }
    let Some(ray) = traits.verbs.ray.filter(|_| traits.is_running(grain.timer)) else { return };
    if traits.is_running(0) {
        return bolt::discharge(pos, grain, ray, site, sparks);
    }
    if site.id(grain.setting.facing().from(pos, 1)) != grain.id {
        match ray.kind {
            RayKind::Beam => beam::run(pos, grain, ray, site),
            RayKind::Bolt => bolt::arc(pos, grain, ray, site, sparks),
            RayKind::Neutrons => neutrons::shoot(pos, grain, ray, site),
        }
    }
}
