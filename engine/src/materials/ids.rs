//! The private number of a material, and sets of them.

use std::ops::{BitAnd, BitOr, Sub};

pub(crate) type Id = u8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct IdSet([u64; 4]);

impl IdSet {
    #[inline(always)]
    pub fn insert(&mut self, id: Id) {
        self.0[usize::from(id >> 6)] |= 1 << (id & 63);
    }

    #[inline(always)]
    pub fn contains(&self, id: Id) -> bool {
        self.0[usize::from(id >> 6)] >> (id & 63) & 1 == 1
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0 != [0; 4]
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Id> {
        let (mut word, mut rest) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while rest == 0 {
                word += 1;
                rest = *self.0.get(word)?;
            }
            let bit = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            Some((word * 64 + bit) as Id)
        })
    }
}

impl FromIterator<Id> for IdSet {
    fn from_iter<I: IntoIterator<Item = Id>>(ids: I) -> Self {
        let mut set = Self::default();
        ids.into_iter().for_each(|id| set.insert(id));
        set
    }
}

macro_rules! set_operator {
    ($name:ident, $method:ident, |$a:ident, $b:ident| $word:expr) => {
        impl $name for IdSet {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|index| {
                    let ($a, $b) = (self.0[index], other.0[index]);
                    $word
                }))
            }
        }
    };
}
set_operator!(BitOr, bitor, |a, b| a | b);
set_operator!(BitAnd, bitand, |a, b| a & b);
set_operator!(Sub, sub, |a, b| a & !b);
