//! Positions and rectangles. x grows to the right and y downwards.

/// The side of a chunk, in cells.
pub const CHUNK_SIZE: i32 = 64;

/// The endless world ends this many cells from the origin, in each direction.
pub const WORLD_LIMIT: i32 = 1_050_000_000;

/// The longest side of a box or a stamp.
pub(crate) const MAX_SIDE: u32 = 16_384;

/// The steps to the eight cells around one: the sides first, and then the corners.
pub(crate) const AROUND: [(i32, i32); 8] =
    [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];

/// The position of one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CellPos {
    /// Cells to the right of the origin.
    pub x: i32,
    /// Cells below the origin.
    pub y: i32,
}

impl CellPos {
    /// The cell at `x`, `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell `dx` to the right of this one and `dy` below it.
    pub const fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }

    /// The chunk that holds this cell.
    pub const fn chunk(self) -> ChunkPos {
        ChunkPos { x: self.x >> 6, y: self.y >> 6 }
    }

    /// Column and row inside the chunk.
    pub(crate) const fn local(self) -> (usize, usize) {
        ((self.x & 63) as usize, (self.y & 63) as usize)
    }

    pub(crate) fn distance_squared(self, other: Self) -> i64 {
        i64::from(self.x.abs_diff(other.x)).pow(2) + i64::from(self.y.abs_diff(other.y)).pow(2)
    }

    pub(crate) fn sides(self) -> [Self; 4] {
        [self.offset(0, -1), self.offset(-1, 0), self.offset(1, 0), self.offset(0, 1)]
    }
}

impl From<(i32, i32)> for CellPos {
    fn from((x, y): (i32, i32)) -> Self {
        Self::new(x, y)
    }
}

/// The position of one chunk, counted in chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ChunkPos {
    /// Chunks to the right of the origin.
    pub x: i32,
    /// Chunks below the origin.
    pub y: i32,
}

impl ChunkPos {
    /// The chunk's top left cell.
    pub const fn origin(self) -> CellPos {
        CellPos::new(self.x.saturating_mul(CHUNK_SIZE), self.y.saturating_mul(CHUNK_SIZE))
    }

    /// The cells that the chunk covers.
    pub fn rect(self) -> CellRect {
        CellRect::new(self.origin(), CHUNK_SIZE as u32, CHUNK_SIZE as u32)
    }

    /// The checkerboard phase, 0 to 3, in which the chunk runs. Neighbours never share one.
    pub const fn phase(self) -> usize {
        ((self.x & 1) + (self.y & 1) * 2) as usize
    }

    pub(crate) const fn offset(self, dx: i32, dy: i32) -> Self {
        Self { x: self.x + dx, y: self.y + dy }
    }
}

/// A rectangle of at least one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct CellRect {
    min: CellPos,
    max: CellPos,
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for CellRect {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(rename = "CellRect")]
        struct Corners {
            min: CellPos,
            max: CellPos,
        }

        Corners::deserialize(deserializer).map(|it| Self::between(it.min, it.max))
    }
}

impl CellRect {
    /// Every cell that an endless world has.
    pub(crate) const WORLD: Self = Self {
        min: CellPos::new(-WORLD_LIMIT, -WORLD_LIMIT),
        max: CellPos::new(WORLD_LIMIT - 1, WORLD_LIMIT - 1),
    };

    /// A rectangle from its top left cell and size. A size of 0 counts as 1.
    pub fn new(top_left: impl Into<CellPos>, width: u32, height: u32) -> Self {
        let min = top_left.into();
        let last = |first: i32, size: u32| first.saturating_add_unsigned(size.saturating_sub(1));
        Self { min, max: CellPos::new(last(min.x, width), last(min.y, height)) }
    }

    /// The rectangle between two opposite corners, both included.
    pub fn between(a: impl Into<CellPos>, b: impl Into<CellPos>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self { min: CellPos::new(a.x.min(b.x), a.y.min(b.y)), max: CellPos::new(a.x.max(b.x), a.y.max(b.y)) }
    }

    /// A rectangle of the given size whose [`centre`](Self::centre) is `centre`.
    pub fn centred(centre: impl Into<CellPos>, width: u32, height: u32) -> Self {
        Self::new(centre.into().offset(-((width / 2) as i32), -((height / 2) as i32)), width, height)
    }

    /// The top left cell.
    pub const fn min(self) -> CellPos {
        self.min
    }

    /// The bottom right cell, which is inside the rectangle.
    pub const fn max(self) -> CellPos {
        self.max
    }

    /// Width in cells.
    pub const fn width(self) -> u32 {
        self.max.x.abs_diff(self.min.x).saturating_add(1)
    }

    /// Height in cells.
    pub const fn height(self) -> u32 {
        self.max.y.abs_diff(self.min.y).saturating_add(1)
    }

    /// The number of cells.
    pub const fn area(self) -> u64 {
        self.width() as u64 * self.height() as u64
    }

    /// The middle cell.
    pub const fn centre(self) -> CellPos {
        self.min.offset((self.width() / 2) as i32, (self.height() / 2) as i32)
    }

    /// Whether `pos` is inside.
    pub const fn contains(self, pos: CellPos) -> bool {
        pos.x >= self.min.x && pos.x <= self.max.x && pos.y >= self.min.y && pos.y <= self.max.y
    }

    /// The cells in both rectangles, if there are any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let min = CellPos::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y));
        let max = CellPos::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y));
        (min.x <= max.x && min.y <= max.y).then_some(Self { min, max })
    }

    /// The same rectangle, moved.
    pub const fn offset(self, dx: i32, dy: i32) -> Self {
        Self { min: self.min.offset(dx, dy), max: self.max.offset(dx, dy) }
    }

    /// Every cell, row by row from the top.
    pub fn cells(self) -> impl Iterator<Item = CellPos> {
        (self.min.y..=self.max.y)
            .flat_map(move |y| (self.min.x..=self.max.x).map(move |x| CellPos::new(x, y)))
    }

    /// Every chunk that the rectangle touches, row by row from the top.
    pub fn chunks(self) -> impl Iterator<Item = ChunkPos> {
        let (min, max) = (self.min.chunk(), self.max.chunk());
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ChunkPos { x, y }))
    }

    /// The smallest rectangle around both.
    pub(crate) fn union(self, other: Self) -> Self {
        let min = CellPos::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y));
        Self { min, max: CellPos::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)) }
    }

    pub(crate) fn chunk_count(self) -> u64 {
        let (min, max) = (self.min.chunk(), self.max.chunk());
        (max.x - min.x + 1) as u64 * (max.y - min.y + 1) as u64
    }

    pub(crate) const fn grown(self, cells: i32) -> Self {
        Self { min: self.min.offset(-cells, -cells), max: self.max.offset(cells, cells) }
    }

    /// The smallest rectangle of whole chunks around this one.
    pub(crate) fn whole_chunks(self) -> Self {
        Self { min: self.min.chunk().origin(), max: self.max.chunk().rect().max }
    }
}

/// The cells from `from` to `to`, both included, each sharing a side with the one before.
pub(crate) fn side_steps(from: CellPos, to: CellPos) -> impl Iterator<Item = CellPos> {
    let (width, height) = (i64::from(from.x.abs_diff(to.x)), i64::from(from.y.abs_diff(to.y)));
    // Below zero while the next side to cross is a vertical one.
    let mut lead = height - width;
    std::iter::successors(Some(from), move |&pos| {
        let across = lead < 0;
        lead += if across { 2 * height } else { -2 * width };
        let (dx, dy) = (to.x.cmp(&from.x) as i32, to.y.cmp(&from.y) as i32);
        (pos != to).then(|| if across { pos.offset(dx, 0) } else { pos.offset(0, dy) })
    })
}
