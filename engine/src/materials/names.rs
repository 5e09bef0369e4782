//! Finds the materials that definitions name.

use super::{Material, tables::Id};
use crate::base::{
    error::{Result, unknown},
    fields::{Field, normal},
};

pub(super) fn find(field: &Field, name: &str, materials: &[Material]) -> Result<Id> {
    let name = normal(name);
    let found = materials.iter().find(|material| material.name == name).map(|material| material.rank);
    found.ok_or_else(|| field.place.error(unknown("material", &name, materials.iter().map(Material::name))))
}
