//! The cells that a rectangle, ellipse, disc or line covers, a chunk at a time.

use crate::base::{
    bits::span,
    error::{Error, Result},
    geometry::{CellPos, CellRect, ChunkPos, MAX_SIDE},
};

pub(crate) const MAX_RADIUS: u32 = 4096;
const MAX_LENGTH: u32 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Rect(CellRect),
    Line {
        from: CellPos,
        to: CellPos,
        radius: u32,
    },
    /// The path of a square, which reaches `radius` cells each way from its middle.
    Band {
        from: CellPos,
        to: CellPos,
        radius: u32,
    },
    /// A rectangle or the ellipse in it, of which only a wall this thick is covered.
    Frame {
        rect: CellRect,
        wall: u32,
    },
    Ellipse {
        rect: CellRect,
        wall: Option<u32>,
    },
}

impl Shape {
    pub fn disc(at: CellPos, radius: u32) -> Self {
        Self::Line { from: at, to: at, radius }
    }

    /// Only a wall of a rectangle, an ellipse or a disc. Any other shape stays as it is.
    pub fn hollow(self, wall: u32) -> Self {
        let wall = wall.clamp(1, MAX_SIDE);
        match self {
            Self::Rect(rect) | Self::Frame { rect, .. } => Self::Frame { rect, wall },
            Self::Ellipse { rect, .. } => Self::Ellipse { rect, wall: Some(wall) },
            Self::Line { from, to, radius } if from == to && radius <= MAX_RADIUS => {
                Self::Ellipse { rect: self.bounds(), wall: Some(wall) }
            }
            _ => self,
        }
    }

    /// A line or a disc with a square in place of its round brush.
    pub fn squared(self) -> Self {
        if let Self::Line { from, to, radius } = self { Self::Band { from, to, radius } } else { self }
    }

    pub fn bounds(self) -> CellRect {
        match self {
            Self::Rect(rect) | Self::Frame { rect, .. } | Self::Ellipse { rect, .. } => rect,
            Self::Line { from, to, radius } | Self::Band { from, to, radius } => {
                CellRect::between(from, to).grown(radius.min(i32::MAX as u32) as i32)
            }
        }
    }

    pub fn covers(self, pos: CellPos) -> bool {
        match self {
            Self::Rect(rect) => rect.contains(pos),
            Self::Line { from, to, radius } => near(pos, from, to, radius),
            Self::Band { from, to, radius } => self.bounds().contains(pos) && is_swept(pos, from, to, radius),
            Self::Frame { rect, wall } => {
                rect.contains(pos) && shrunk(rect, wall).is_none_or(|inner| !inner.contains(pos))
            }
            Self::Ellipse { rect, wall } => {
                is_in_ellipse(pos, rect) && !wall.is_some_and(|wall| is_deep_in_ellipse(pos, rect, wall))
            }
        }
    }

    /// Refuses a shape whose part inside `world` is past the limits.
    pub fn check(self, world: CellRect) -> Result<()> {
        let mut chunks = u64::MAX;
        if let Self::Line { from, to, radius } | Self::Band { from, to, radius } = self {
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
            Self::Frame { rect, .. } | Self::Ellipse { rect, .. } if is_too_long(rect, rect) => {
                Err(too_large())
            }
            _ => self.check(world),
        }
    }

    /// At least the chunks of `world` that it touches.
    pub fn chunks(self, world: CellRect) -> impl Iterator<Item = ChunkPos> {
        self.bounds().intersection(world).into_iter().flat_map(move |bounds| {
            (bounds.min().chunk().y..=bounds.max().chunk().y).flat_map(move |y| {
                let (mut left, mut right) = (bounds.min().x, bounds.max().x);
                if let Self::Line { from, to, radius } | Self::Band { from, to, radius } = self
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
                _ => (left..=right).fold(0, |row, x| {
                    row | u64::from(self.covers(chunk.origin().offset(x as i32, y as i32))) << x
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

fn shrunk(rect: CellRect, by: u32) -> Option<CellRect> {
    (2 * by < rect.width().min(rect.height())).then(|| rect.grown(-(by as i32)))
}

fn is_in_ellipse(pos: CellPos, rect: CellRect) -> bool {
    let offset = |at: i32, min: i32, max: i32| 2 * i128::from(at) - i128::from(min) - i128::from(max);
    let (x, y) = (offset(pos.x, rect.min().x, rect.max().x), offset(pos.y, rect.min().y, rect.max().y));
    let (width, height) = (i128::from(rect.width()), i128::from(rect.height()));
    rect.contains(pos) && (x * height).pow(2) + (y * width).pow(2) <= (width * height).pow(2)
}

/// A cell beside the outside is always in the wall, so the wall has no gap however thin the ellipse is.
fn is_deep_in_ellipse(pos: CellPos, rect: CellRect, wall: u32) -> bool {
    shrunk(rect, wall).is_some_and(|inner| is_in_ellipse(pos, inner))
        && pos.sides().into_iter().all(|side| is_in_ellipse(side, rect))
}

/// Whether a square that goes from `from` to `to` passes over `pos`, which is within its bounds.
fn is_swept(pos: CellPos, from: CellPos, to: CellPos, radius: u32) -> bool {
    let offset = |a: CellPos| (i64::from(a.x) - i64::from(from.x), i64::from(a.y) - i64::from(from.y));
    let ((x, y), (dx, dy)) = (offset(pos), offset(to));
    2 * (x * dy - y * dx).abs() <= (2 * i64::from(radius) + 1) * (dx.abs() + dy.abs())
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
