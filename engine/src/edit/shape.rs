//! The cells that a rectangle, disc or line covers, a chunk at a time.

use crate::base::{
    bits::span,
    error::{Error, Result},
    geometry::{CellPos, CellRect, ChunkPos, MAX_SIDE},
};

pub(crate) const MAX_RADIUS: u32 = 4096;
const MAX_LENGTH: u32 = 1_000_000;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Rect(CellRect),
    Line { from: CellPos, to: CellPos, radius: u32 },
}

impl Shape {
    pub fn disc(at: CellPos, radius: u32) -> Self {
        Self::Line { from: at, to: at, radius }
    }

    pub fn bounds(self) -> CellRect {
        match self {
            Self::Rect(rect) => rect,
            Self::Line { from, to, radius } => CellRect::between(from, to).grown(radius as i32),
        }
    }

    pub fn covers(self, pos: CellPos) -> bool {
        match self {
            Self::Rect(rect) => rect.contains(pos),
            Self::Line { from, to, radius } => near(pos, from, to, radius),
        }
    }

    /// Refuses a shape whose part inside `world` is past the limits.
    pub fn check(self, world: CellRect) -> Result<()> {
        let mut chunks = u64::MAX;
        if let Self::Line { from, to, radius } = self {
            let length = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
            if radius > MAX_RADIUS {
                return Err(Error::Invalid(format!(
                    "a radius of {radius} is past the limit of {MAX_RADIUS}"
                )));
            }
            if length > MAX_LENGTH {
                return Err(Error::Invalid(format!(
                    "a line of {length} cells is past the limit of {MAX_LENGTH}"
                )));
            }
            chunks = u64::from((length + 2 * radius) / 64 + 1) * u64::from(radius / 32 + 1);
        }
        let inside = self.bounds().intersection(world).map_or(0, CellRect::chunk_count);
        if inside.min(chunks) > u64::from(MAX_SIDE / 64 + 1).pow(2) {
            return Err(too_large());
        }
        Ok(())
    }

    /// Like [`check`](Self::check), and each side of a rectangle is within the limit too.
    pub fn check_edit(self, world: CellRect) -> Result<()> {
        match self {
            Self::Rect(rect) if is_too_long(rect, world) => Err(too_large()),
            _ => self.check(world),
        }
    }

    /// At least the chunks of `world` that it touches.
    pub fn chunks(self, world: CellRect) -> impl Iterator<Item = ChunkPos> {
        self.bounds().intersection(world).into_iter().flat_map(move |bounds| {
            (bounds.min().chunk().y..=bounds.max().chunk().y).flat_map(move |y| {
                let (mut left, mut right) = (bounds.min().x, bounds.max().x);
                if let Self::Line { from, to, radius } = self
                    && from.y != to.y
                {
                    let reach = i64::from(radius) + 1;
                    let [a, b] = [i64::from(y) * 64 - reach, i64::from(y) * 64 + 64 + reach].map(|y| {
                        let across = (y - i64::from(from.y)) * i64::from(to.x - from.x);
                        i64::from(from.x) + across / i64::from(to.y - from.y)
                    });
                    left = (a.min(b) - reach).clamp(left.into(), right.into()) as i32;
                    right = (a.max(b) + reach).clamp(left.into(), right.into()) as i32;
                }
                (left >> 6..=right >> 6).map(move |x| ChunkPos { x, y })
            })
        })
    }

    /// The cells of one chunk that it covers inside `world`, as a mask for each row.
    pub fn mask(self, chunk: ChunkPos, world: CellRect) -> [u64; 64] {
        let mut rows = [0; 64];
        let part = self.bounds().intersection(world).and_then(|part| part.intersection(chunk.rect()));
        let Some(part) = part else { return rows };
        let ((left, top), (right, bottom)) = (part.min().local(), part.max().local());
        for (y, row) in rows.iter_mut().enumerate().take(bottom + 1).skip(top) {
            *row = match self {
                Self::Rect(_) => span(left, right),
                Self::Line { from, to, radius } => (left..=right).fold(0, |row, x| {
                    row | u64::from(near(chunk.origin().offset(x as i32, y as i32), from, to, radius)) << x
                }),
            };
        }
        rows
    }
}

fn too_large() -> Error {
    Error::Invalid(format!("the area is past the limit of {MAX_SIDE}×{MAX_SIDE} cells"))
}

fn is_too_long(rect: CellRect, world: CellRect) -> bool {
    rect.intersection(world).is_some_and(|inside| inside.width().max(inside.height()) > MAX_SIDE)
}

/// Cuts up a rectangle whose only fault is a side past the limit. Any other stays as it is.
pub(super) fn tiles(rect: CellRect, world: CellRect) -> Vec<CellRect> {
    let is_to_cut = is_too_long(rect, world) && Shape::Rect(rect).check(world).is_ok();
    let Some(inside) = rect.intersection(world).filter(|_| is_to_cut) else { return vec![rect] };
    let starts = |first: i32, last: i32| (first..=last).step_by(MAX_SIDE as usize);
    starts(inside.min().y, inside.max().y)
        .flat_map(|y| starts(inside.min().x, inside.max().x).map(move |x| (x, y)))
        .filter_map(|corner| CellRect::new(corner, MAX_SIDE, MAX_SIDE).intersection(inside))
        .collect()
}

/// Whether `pos` is within `radius` of the segment; within half a cell if that is 0.
fn near(pos: CellPos, from: CellPos, to: CellPos, radius: u32) -> bool {
    let offset = |a: CellPos| (i64::from(a.x) - i64::from(from.x), i64::from(a.y) - i64::from(from.y));
    let ((x, y), (dx, dy)) = (offset(pos), offset(to));
    let (along, length) = (x * dx + y * dy, dx * dx + dy * dy);
    let diameter_squared = (4 * i64::from(radius).pow(2)).max(1);
    if along <= 0 || along >= length {
        return 4 * pos.distance_squared(if along <= 0 { from } else { to }) <= diameter_squared;
    }
    4 * i128::from(x * dy - y * dx).pow(2) <= i128::from(diameter_squared) * i128::from(length)
}
