//! Rigid bodies.

mod always;
mod floating;
mod library;
mod loosening;
mod motion;

use grainfall::{Body, BodyId, Edit, Kind};

use crate::rig::{Rig, cells_of};

impl Rig {
    fn loose(&mut self, from: (i32, i32), to: (i32, i32), name: &str) -> BodyId {
        self.apply(Edit::rect(self.area(from, to), self.id(name)).loose());
        self.world.body_at(self.at(from)).unwrap()
    }

    fn ball(&mut self, at: (i32, i32), radius: u32, name: &str) -> BodyId {
        self.apply(Edit::circle(self.at(at), radius, self.id(name)).loose());
        self.world.body_at(self.at(at)).unwrap()
    }

    /// Open at the top, with walls two cells thick.
    fn cup(&mut self, from: (i32, i32), to: (i32, i32), name: &str) -> BodyId {
        let id = self.loose(from, to, name);
        self.rect((from.0 + 2, from.1), (to.0 - 2, to.1 - 2), "air");
        id
    }

    /// With its centre counted from the box's top left cell.
    fn body(&self, id: BodyId) -> Body {
        let (mut body, origin) = (self.world.body(id).unwrap(), self.inside.min());
        body.centre = (body.centre.0 - f64::from(origin.x), body.centre.1 - f64::from(origin.y));
        body
    }

    fn point(&self, (x, y): (i32, i32)) -> (f64, f64) {
        (self.at((x, y)).x.into(), self.at((x, y)).y.into())
    }

    fn solids_in(&self, from: (i32, i32), to: (i32, i32)) -> usize {
        cells_of(&self.world, self.area(from, to)).iter().filter(|cell| cell.kind == Kind::Solid).count()
    }
}
