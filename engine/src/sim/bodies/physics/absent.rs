//! In place of the physics, without the feature `bodies`. No body is ever awake, so none of this runs.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Scene,
    body::{Body, BodyId, Hinge},
    breaking::Blow,
    index::Index,
};

#[derive(Default)]
pub(super) struct Physics;

impl Physics {
    pub fn step(
        &mut self,
        _: &mut BTreeMap<BodyId, Body>,
        _: &BTreeSet<BodyId>,
        _: &[Hinge],
        _: &Index,
        _: &mut Scene,
    ) -> Vec<Blow> {
        Vec::new()
    }

    pub fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    pub fn load(_: &[u8]) -> Option<Self> {
        None
    }
}
