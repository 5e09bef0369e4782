//! Plants and creatures.

pub(super) mod creature;
mod digging;
mod shoot;
mod spread;

use super::site::Site;
use crate::{base::geometry::CellPos, grid::grain::Grain};

pub(super) fn grow(pos: CellPos, grain: Grain, site: &mut Site) {
    match &*site.tables[grain.id].verbs {
        verbs if let Some(kind) = &verbs.shoot => shoot::run(pos, grain, kind, site),
        verbs if let Some(kind) = &verbs.spreading => spread::run(pos, grain, kind, site),
        _ => {}
    }
}
