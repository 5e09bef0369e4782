//! Chooses the later built-ins that get a slot, when the user's materials leave too few for all.
//!
//! The choice among those of one catalogue never depends on a newer one, so a world has the same materials
//! in each later release.

use std::collections::BTreeSet;

use super::catalogue::Catalogue;

pub(super) struct Slots<'a> {
    catalogue: &'a Catalogue,
    /// The user's own materials. A built-in of the same name needs no slot, since it is gone.
    own: &'a [String],
    room: usize,
    taken: BTreeSet<&'a str>,
}

impl<'a> Slots<'a> {
    pub fn new(catalogue: &'a Catalogue, own: &'a [String], room: usize) -> Self {
        Self { catalogue, own, room, taken: BTreeSet::new() }
    }

    /// Returns `false` if it is a later built-in that there is no room for.
    pub fn take(&mut self, name: &str) -> bool {
        self.take_all(self.candidate(name).into_iter().collect())
    }

    /// Takes a material with all that it leads to, or none of them.
    pub fn take_with_products(&mut self, name: &str) {
        let mut family = BTreeSet::new();
        let mut unseen = vec![name];
        while let Some(name) = unseen.pop() {
            if self.candidate(name).is_some_and(|name| family.insert(name)) {
                let products = self.catalogue.newcomer(name).into_iter().flat_map(|it| &it.products);
                unseen.extend(products.map(String::as_str));
            }
        }
        self.take_all(family);
    }

    /// Whether it is a later built-in that has no slot, or whose name the user has taken.
    pub fn lacks(&self, name: &str) -> bool {
        self.catalogue.newcomer(name).is_some() && !self.taken.contains(name)
    }

    fn candidate(&self, name: &str) -> Option<&'a str> {
        self.catalogue.newcomer(name).filter(|it| !self.own.contains(&it.name)).map(|it| it.name.as_str())
    }

    fn take_all(&mut self, names: BTreeSet<&'a str>) -> bool {
        let fits = self.taken.len() + names.difference(&self.taken).count() <= self.room;
        if fits {
            self.taken.extend(names);
        }
        fits
    }
}
