//! What a world holds before anything changes it.

mod earth;
mod features;
mod setting;
mod stuff;
mod surface;
mod wilds;

use std::{collections::BTreeSet, sync::Arc};

pub(crate) use earth::Earth;
pub(crate) use setting::Motif;
pub use setting::{Region, Weather};
pub use wilds::Wilds;

use crate::{
    base::{
        chance::{Dice, Purpose},
        geometry::{CellPos, CellRect, ChunkPos},
    },
    grid::trim::Trim,
    grid::{cells::Cells, grain::Grain},
    materials::{Facing, MaterialId, Materials, Rgb},
};

/// Makes the terrain of an endless world. Give one to [`Options::generator`](crate::Options::generator).
///
/// The result must depend only on the seed and the position, because unchanged chunks are not stored but
/// made again. Terrain that is at rest costs nothing to simulate or to save.
///
/// ```
/// use grainfall::{Generator, NewChunk, Options, World};
///
/// struct Plain;
///
/// impl Generator for Plain {
///     fn name(&self) -> &str {
///         "plain"
///     }
///
///     fn generate(&self, chunk: &mut NewChunk) {
///         let stone = chunk.materials().id("stone").unwrap();
///         for pos in chunk.rect().cells().filter(|pos| pos.y >= 0) {
///             chunk.set(pos, stone);
///         }
///     }
/// }
///
/// let world = World::endless(&Options::new().generator(Plain))?;
/// assert_eq!(world.get((5, 5)).unwrap().material, world.materials().id("stone")?);
/// # Ok::<(), grainfall::Error>(())
/// ```
pub trait Generator: Send + Sync + 'static {
    /// Stored in world files. A world opens only with a generator of the same name and version.
    fn name(&self) -> &str;

    /// Raise this whenever the output changes, so that new terrain never meets old.
    fn version(&self) -> u32 {
        1
    }

    /// Fills in a chunk, which starts as air. Called on any thread.
    fn generate(&self, chunk: &mut NewChunk);

    /// The row in column `x` where the backdrop turns from sky to cave.
    fn horizon(&self, seed: u64, x: i32) -> i32 {
        let _ = (seed, x);
        0
    }

    /// The names of the materials that it uses. A world keeps room for them, if its own leave any.
    fn materials(&self) -> Vec<&str> {
        Vec::new()
    }

    /// The region that has a cell, if it has regions.
    fn region(&self, seed: u64, pos: CellPos) -> Option<Region> {
        let _ = (seed, pos);
        None
    }

    /// The weather over column `x`. Without any, it is always a fair day.
    fn weather(&self, seed: u64, tick: u64, x: i32) -> Option<Weather> {
        let _ = (seed, tick, x);
        None
    }

    /// The name and text of each file that [`Wilds`] was given. It is no part of the API.
    #[doc(hidden)]
    fn pieces(&self) -> &[(String, String)] {
        &[]
    }
}

/// A chunk that a [`Generator`] is filling in.
pub struct NewChunk<'a> {
    land: &'a Land,
    pos: ChunkPos,
    /// Above 1 for a sketch that is only drawn, from far away: one cell in this many will do.
    stride: usize,
    materials: [[MaterialId; 64]; 64],
    trims: Vec<(CellPos, Trim)>,
}

impl NewChunk<'_> {
    /// The cells to fill in.
    pub fn rect(&self) -> CellRect {
        self.pos.rect()
    }

    /// The world's seed.
    pub fn seed(&self) -> u64 {
        self.land.seed
    }

    /// The world's materials.
    pub fn materials(&self) -> &Materials {
        &self.land.materials
    }

    /// Sets a cell, if it is in this chunk. Hot and cold materials keep their temperature until disturbed.
    pub fn set(&mut self, pos: CellPos, material: MaterialId) {
        if pos.chunk() == self.pos {
            let (x, y) = pos.local();
            self.materials[y][x] = material;
        }
    }

    /// Gives the solid or powder that ends up at `pos` a colour of its own.
    pub fn set_colour(&mut self, pos: CellPos, colour: Rgb) {
        self.trims.extend(
            (pos.chunk() == self.pos).then_some((pos, Trim { colour: Some(colour), ..Trim::default() })),
        );
    }

    /// Like [`set`](Self::set), for a machine that faces some way. With no `setting` it has its usual one.
    pub fn set_machine(&mut self, pos: CellPos, material: MaterialId, facing: Facing, setting: Option<u8>) {
        self.set(pos, material);
        self.trims.extend(
            (pos.chunk() == self.pos)
                .then_some((pos, Trim { facing: Some(facing), number: setting, ..Trim::default() })),
        );
    }
}

/// All that is needed to make any chunk as it first was.
#[derive(Clone)]
pub(crate) struct Land {
    /// `None` for a closed box, which starts empty.
    pub generator: Option<Arc<dyn Generator>>,
    pub bounds: CellRect,
    pub seed: u64,
    pub materials: Materials,
    /// Shared by every chunk of air.
    blank: Cells,
}

impl Land {
    pub fn new(
        generator: Option<Arc<dyn Generator>>,
        bounds: CellRect,
        seed: u64,
        materials: Materials,
    ) -> Self {
        let blank = Cells::filled(Grain::air(materials.tables()));
        Self { generator, bounds, seed, materials, blank }
    }

    /// The materials of a chunk, of which one in `stride` each way need be right.
    pub fn sketch(&self, pos: ChunkPos, stride: usize) -> [[MaterialId; 64]; 64] {
        self.fill_in(pos, stride).materials
    }

    fn fill_in(&self, pos: ChunkPos, stride: usize) -> NewChunk<'_> {
        let mut chunk =
            NewChunk { land: self, pos, stride, materials: [[MaterialId::AIR; 64]; 64], trims: Vec::new() };
        self.generator.iter().for_each(|generator| generator.generate(&mut chunk));
        chunk
    }

    pub fn region(&self, pos: CellPos) -> Option<Region> {
        self.generator.as_ref()?.region(self.seed, pos)
    }

    /// The handles of the materials that the generator uses.
    pub fn needs(generator: Option<&dyn Generator>, materials: &Materials) -> BTreeSet<MaterialId> {
        generator
            .into_iter()
            .flat_map(Generator::materials)
            .filter_map(|name| materials.id(name).ok())
            .collect()
    }

    pub fn generate(&self, pos: ChunkPos) -> Cells {
        let mut cells = self.blank.clone();
        if let Some(NewChunk { materials, trims, .. }) = self
            .generator
            .as_ref()
            .map(|_| self.fill_in(pos, 1))
            .filter(|it| it.materials != [[MaterialId::AIR; 64]; 64])
        {
            let dice = Dice::new(self.seed, 0, Purpose::Shade);
            cells = Cells::at_rest(self.materials.tables(), self.materials.ranks(), &materials, |x, y| {
                dice.roll(pos.origin().offset(x, y))
            });
            for ((x, y), trim) in trims.into_iter().map(|(pos, trim)| (pos.local(), trim)) {
                let (grain, tables) = (cells.get(x, y), self.materials.tables());
                let setting = if trim.facing.is_some() { tables[grain.id].fresh.0 } else { grain.setting };
                cells.edit().set(x, y, trim.applied(Grain { setting, ..grain }, tables));
            }
        }
        if self.bounds.intersection(pos.rect()) != Some(pos.rect()) {
            let mut editor = cells.edit();
            for (x, y) in pos.rect().cells().filter(|&pos| !self.bounds.contains(pos)).map(CellPos::local) {
                editor.set(x, y, Grain::WALL);
            }
        }
        cells
    }
}
