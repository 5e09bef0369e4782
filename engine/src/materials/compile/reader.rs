//! Reads one material's fields in the units of the tables.

use crate::{
    base::{
        chance::Odds,
        error::Result,
        fields::{Field, Fields},
    },
    materials::{
        Kind, Material,
        tables::{CELSIUS, DEGREE, Heat, Id, IdSet, Traits, heat_of},
        verbs::Conduction,
    },
};

/// The largest change of temperature that a field may give.
pub(super) const MAX_DEGREES: f64 = 4000.0;

pub(super) struct Reader<'a> {
    pub material: &'a Material,
    pub fields: &'a Fields,
    pub air: Id,
    pub find: &'a dyn Fn(&Field, &str) -> Result<Id>,
    pub select: &'a dyn Fn(&Field, &str) -> Result<IdSet>,
}

impl Reader<'_> {
    pub fn named(&self, key: &str) -> Result<Option<Id>> {
        self.fields.get(key).map(|field| (self.find)(field, field.text()?)).transpose()
    }

    /// A material that may be left out, so that air is the same as nothing.
    pub fn product(&self, key: &str) -> Result<Option<Id>> {
        Ok(self.named(key)?.filter(|&id| id != self.air))
    }

    pub fn product_by_chance(&self, key: &str, chance: &str) -> Result<Option<(Id, Odds)>> {
        let odds = Odds::new(self.share(chance, 1.0)?);
        Ok(self.product(key)?.map(|id| (id, odds)))
    }

    /// A list of names and tags.
    pub fn list(&self, key: &str) -> Result<Option<IdSet>> {
        let Some(field) = self.fields.get(key) else { return Ok(None) };
        field
            .texts()?
            .into_iter()
            .try_fold(IdSet::default(), |all, name| Ok(all | (self.select)(field, name)?))
            .map(Some)
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.fields.get(key).map(|field| field.choice(choices)).transpose()
    }

    /// Refuses the first of `keys`, the verb, on what is no solid, and the others without it.
    pub fn check_solid_verb(&self, keys: &[&str]) -> Result<()> {
        if self.fields.get(keys[0]).is_none() {
            return self.refuse(keys, &format!("needs `{}`", keys[0]));
        }
        if self.material.kind == Kind::Solid { Ok(()) } else { self.refuse(keys, "is for solids only") }
    }

    pub fn check_machine(&self, keys: &[&str], traits: &Traits) -> Result<()> {
        if traits.conduction == Some(Conduction::Machine) {
            Ok(())
        } else {
            self.refuse(keys, "needs `conducts = \"machine\"`")
        }
    }

    /// From 0 to 1.
    pub fn share(&self, key: &str, default: f64) -> Result<f64> {
        Ok(self.fields.number(key, 0.0..=1.0)?.unwrap_or(default))
    }

    /// A share in 255ths, which is 0 only for 0.
    pub fn byte(&self, key: &str, default: f64) -> Result<u8> {
        Ok((self.share(key, default)? * 255.0).ceil() as u8)
    }

    /// An error at the first of `keys` that is given, if any is.
    pub fn refuse(&self, keys: &[&str], cause: &str) -> Result<()> {
        match keys.iter().find_map(|key| self.fields.get(key)) {
            Some(field) => Err(field.place.error(format!("`{}` {cause}", field.key))),
            None => Ok(()),
        }
    }
}

pub(super) fn temperature(fields: &Fields, key: &str) -> Result<Option<Heat>> {
    Ok(fields.number(key, CELSIUS)?.map(heat_of))
}

/// A rise or fall of temperature, which is none unless given.
pub(super) fn warming(fields: &Fields, key: &str) -> Result<i32> {
    Ok((fields.number(key, -MAX_DEGREES..=MAX_DEGREES)?.unwrap_or(0.0) * f64::from(DEGREE)) as i32)
}
