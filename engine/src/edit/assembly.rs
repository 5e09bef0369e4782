//! The bodies in a stamp, and the hinges on them.

use serde::{Deserialize, Serialize};

use crate::{
    base::{
        digest::Digest,
        geometry::{CellPos, CellRect, MAX_SIDE},
    },
    sim::{bodies::Shape, tuning::LARGEST_BODY},
};

/// Stored with postcard: the order of fields is the format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pin {
    /// Indices of shapes.
    pub body: usize,
    pub other: Option<usize>,
    pub at: [i32; 2],
    /// In degrees a tick.
    pub motor: Option<f64>,
}

/// Positions count from the stamp's top left cell. Stored with postcard: the order of fields is the format.
#[derive(Clone, PartialEq, Default, Serialize, Deserialize)]
pub(crate) struct Assembly {
    pub shapes: Vec<Shape>,
    pub pins: Vec<Pin>,
}

impl Assembly {
    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    pub fn is_valid(&self, width: u32, height: u32) -> bool {
        let all = CellRect::new((0, 0), width, height);
        let fits = |it: CellRect| it.union(all) == all && it.width().max(it.height()) <= 2 * LARGEST_BODY;
        let holds = |pin: &Pin| {
            pin.body.max(pin.other.unwrap_or(0)) < self.shapes.len()
                && pin.other != Some(pin.body)
                && all.contains((pin.at[0], pin.at[1]).into())
                && pin.motor.is_none_or(f64::is_finite)
        };
        self.shapes.iter().all(|shape| shape.is_valid(MAX_SIDE as i32) && shape.bounds().is_some_and(fits))
            && self.pins.iter().all(holds)
    }

    /// With each cell where `to` puts it. Motors turn the other way in a mirror.
    pub fn rearranged(&self, to: impl Fn(CellPos) -> CellPos) -> Self {
        let [origin, right, down] = [(0, 0), (1, 0), (0, 1)].map(|pos| to(pos.into()));
        let hand = (right.x - origin.x) * (down.y - origin.y) - (right.y - origin.y) * (down.x - origin.x);
        let pin = |pin: &Pin| {
            let at = to((pin.at[0], pin.at[1]).into());
            Pin { at: [at.x, at.y], motor: pin.motor.map(|speed| speed * f64::from(hand)), ..*pin }
        };
        Self {
            shapes: self.shapes.iter().map(|shape| Shape::of(shape.cells().map(&to).collect())).collect(),
            pins: self.pins.iter().map(pin).collect(),
        }
    }

    pub fn hash(&self, digest: &mut Digest) {
        for shape in &self.shapes {
            digest.count(shape.0.len());
            digest.numbers(shape.0.iter().flat_map(|run| [run.y, run.left, run.right]));
        }
        for Pin { body, other, at, motor } in &self.pins {
            [*body, other.unwrap_or(*body)].into_iter().for_each(|index| digest.count(index));
            digest.numbers(*at);
            digest.numbers(motor.map(f64::to_bits));
        }
    }
}
