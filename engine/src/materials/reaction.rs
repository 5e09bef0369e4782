//! Reactions as the rules use them, and the index by which a pair of cells finds its own.

use smallvec::SmallVec;

use super::{
    heat::Heat,
    ids::{Id, IdSet},
};
use crate::base::chance::Odds;

/// A reaction, as seen from its first input.
#[derive(Clone, Debug)]
pub(crate) struct Reaction {
    pub partners: IdSet,
    /// `None` leaves that input as it is.
    pub outputs: [Option<Id>; 2],
    pub odds: Odds,
    pub heats: std::ops::RangeInclusive<Heat>,
    pub released: i32,
    /// Where the partner may be: a bit each for above, left, right and below.
    pub sides: u8,
    pub measured: bool,
    /// The two cells exchange their amounts, and air counts as full.
    pub carries: bool,
}

/// What a material has any reaction with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Partners {
    /// While both are at their own temperatures.
    pub at_rest: IdSet,
    /// Only once one of the two has a stored temperature of at least `heat`.
    pub otherwise: IdSet,
    pub heat: Heat,
    /// A cell reacts in a tick with odds of at most one more than this, in 256ths.
    pub gate: u8,
    /// For each partner, the places of the reactions with it.
    places: Vec<SmallVec<[u32; 4]>>,
}

impl Partners {
    /// `rests` are the temperatures of all materials, and `own` is that of this one.
    pub(super) fn of(reactions: &[Reaction], own: Heat, rests: &[Heat]) -> Self {
        let mut found = Self { heat: Heat::MAX, ..Self::default() };
        for (reaction, place) in reactions.iter().zip(0..) {
            for id in reaction.partners.iter() {
                found.places.resize(rests.len(), SmallVec::new());
                found.places[usize::from(id)].push(place);
                let rest = own.max(rests[usize::from(id)]);
                if reaction.heats.contains(&rest) {
                    found.at_rest.insert(id);
                } else {
                    found.otherwise.insert(id);
                    found.heat = found.heat.min(if rest < *reaction.heats.start() {
                        *reaction.heats.start()
                    } else {
                        1
                    });
                }
            }
        }
        let odds = |places: &SmallVec<_>| {
            places.iter().map(|&place: &u32| u64::from(reactions[place as usize].odds.0)).sum::<u64>()
        };
        let most = 4 * found.places.iter().map(odds).max().unwrap_or(0);
        let gate = (most.div_ceil(256).clamp(1, 256) - 1) as u8;
        Self { otherwise: found.otherwise - found.at_rest, gate, ..found }
    }

    /// The places of the reactions with one partner.
    #[inline(always)]
    pub fn with(&self, id: Id) -> impl Iterator<Item = usize> {
        self.places.get(usize::from(id)).map_or(&[][..], |places| places).iter().map(|&place| place as usize)
    }
}
