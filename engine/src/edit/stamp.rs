//! A rectangle of materials and fills that belongs to no world.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Image, assembly::Assembly, details::Details, image::check_size};
use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellPos, CellRect},
    },
    grid::grain::FULL,
    materials::{Facing, Material, MaterialId, Materials, Rgb, tables::Id},
};

/// A copy of part of a world, or a material map. It keeps all of each cell but its speed, with materials
/// by name, and bodies and hinges. It has at most 8192×8192 cells, and 16,384 on a side.
///
/// Get one from [`World::copy`](crate::World::copy), and place it with [`Edit::paste`](crate::Edit::paste).
#[derive(Clone, PartialEq)]
pub struct Stamp(pub(crate) Arc<Raster>);

/// The cells of a stamp. Recordings store it with postcard: the order of fields is the format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Raster {
    pub width: u32,
    pub height: u32,
    pub names: Vec<String>,
    /// Row by row: an index into `names`, and a fill. A fill of 0 is air.
    pub cells: Vec<[u8; 2]>,
    /// Recordings store these apart.
    #[serde(skip)]
    pub bodies: Assembly,
    #[serde(skip)]
    pub details: Details,
    /// Of the same size, if any cell has a colour of its own.
    #[serde(skip)]
    pub colours: Option<Image>,
}

impl Raster {
    /// All air. Indices are the ranks of `materials`.
    pub fn new(width: u32, height: u32, materials: &Materials) -> Result<Self> {
        check_size(width, height)?;
        let names = (0..materials.iter().len()).map(|id| materials.name_of(id as Id).to_owned()).collect();
        let cells = vec![[materials.tables().air, 0]; width as usize * height as usize];
        Ok(Self {
            width,
            height,
            names,
            cells,
            bodies: Assembly::default(),
            details: Details::default(),
            colours: None,
        })
    }

    /// Keeps only the names in use, in alphabetical order, so that equal stamps are equal bytes.
    pub fn finish(mut self) -> Stamp {
        let mut used = [false; 256];
        self.cells.iter().for_each(|cell| used[usize::from(cell[0])] = true);
        let mut kept: Vec<_> = (0..self.names.len()).filter(|&index| used[index]).collect();
        kept.sort_by_key(|&index| &self.names[index]);
        let mut indices = [0; 256];
        kept.iter().enumerate().for_each(|(new, &old)| indices[old] = new as u8);
        self.cells.iter_mut().for_each(|cell| cell[0] = indices[usize::from(cell[0])]);
        self.names = kept.iter().map(|&index| self.names[index].clone()).collect();
        Stamp(Arc::new(self))
    }

    /// `colours` are those of the cells that have any, by index.
    pub fn set_colours(&mut self, colours: Vec<(usize, Rgb)>) {
        let mut all = vec![None; if colours.is_empty() { 0 } else { self.cells.len() }];
        colours.into_iter().for_each(|(index, colour)| all[index] = Some(colour));
        self.colours = (!all.is_empty()).then(|| Image::of_colours(self.width, all.into_iter()));
    }

    pub fn is_valid(&self) -> bool {
        check_size(self.width, self.height).is_ok()
            && !self.cells.is_empty()
            && self.cells.len() == self.width as usize * self.height as usize
            && self.cells.iter().all(|cell| usize::from(cell[0]) < self.names.len())
    }

    pub fn palette<'a>(&self, materials: &'a Materials) -> Result<Vec<&'a Material>> {
        self.names.iter().map(|name| Ok(&materials[materials.id(name)?])).collect()
    }

    pub fn ranks(&self, materials: &Materials) -> Result<Vec<Id>> {
        self.palette(materials)?.iter().map(|material| materials.rank(material.id())).collect()
    }
}

impl Stamp {
    /// With a full cell of what `material` gives for each column and row.
    ///
    /// ```
    /// use grainfall::{MaterialId, Materials, Stamp};
    ///
    /// let materials = Materials::default();
    /// let wood = materials.id("wood")?;
    /// let ramp = Stamp::from_fn(8, 8, &materials, |x, y| if y >= x { wood } else { MaterialId::AIR })?;
    /// assert_eq!((ramp.name_at(0, 7), ramp.name_at(7, 0)), (Some("wood"), None));
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    pub fn from_fn(
        width: u32,
        height: u32,
        materials: &Materials,
        mut material: impl FnMut(u32, u32) -> MaterialId,
    ) -> Result<Self> {
        let (mut raster, mut palette) = (Raster::new(width.max(1), height.max(1), materials)?, Vec::new());
        raster.names.clear();
        for (index, cell) in (0..).zip(&mut raster.cells) {
            let id = material(index % raster.width, index / raster.width);
            let place = palette.iter().position(|&known| known == id).unwrap_or(palette.len());
            if place == palette.len() {
                raster.names.push(materials.get(id)?.name().into());
                palette.push(id);
            }
            let place = u8::try_from(place)
                .map_err(|_| Error::Invalid("the stamp has more materials than a world can hold".into()))?;
            *cell = [place, if id == MaterialId::AIR { 0 } else { FULL }];
        }
        Ok(raster.finish())
    }

    /// With the colours of `image` for its solids and powders. The image repeats, if it is smaller.
    #[must_use]
    pub fn coloured(&self, image: &Image) -> Self {
        let pixel = |index: u32| {
            image.get(index % self.width() % image.width(), index / self.width() % image.height())
        };
        let colours = Image::of_colours(self.width(), (0..self.0.cells.len() as u32).map(pixel));
        Self(Arc::new(Raster { colours: Some(colours), ..Raster::clone(&self.0) }))
    }

    /// Width in cells.
    pub fn width(&self) -> u32 {
        self.0.width
    }

    /// Height in cells.
    pub fn height(&self) -> u32 {
        self.0.height
    }

    /// The name of the material at a column and row; `None` for air, or outside the stamp.
    pub fn name_at(&self, x: u32, y: u32) -> Option<&str> {
        if x >= self.width() || y >= self.height() {
            return None;
        }
        let [index, fill] = self.0.cells[(y * self.width() + x) as usize];
        (fill > 0).then(|| self.0.names[usize::from(index)].as_str())
    }

    /// Mirrored left to right.
    #[must_use]
    pub fn flipped(&self) -> Self {
        self.rearranged(self.width(), self.height(), Facing::mirrored, |pos| {
            CellPos::new(self.width() as i32 - 1 - pos.x, pos.y)
        })
    }

    /// Turned a quarter clockwise.
    #[must_use]
    pub fn rotated(&self) -> Self {
        self.rearranged(
            self.height(),
            self.width(),
            |facing| facing.turned(1),
            |pos| CellPos::new(self.height() as i32 - 1 - pos.y, pos.x),
        )
    }

    /// With every cell at its material's own temperature, as in a material map.
    #[must_use]
    pub fn cooled(&self) -> Self {
        Self(Arc::new(Raster { details: self.0.details.cooled(), ..Raster::clone(&self.0) }))
    }

    /// With each cell where `to` puts it.
    fn rearranged(
        &self,
        width: u32,
        height: u32,
        turn: fn(Facing) -> Facing,
        to: impl Fn(CellPos) -> CellPos,
    ) -> Self {
        let mut cells = self.0.cells.clone();
        for (pos, &cell) in
            CellRect::new((0, 0), self.width(), self.height()).cells().map(&to).zip(&self.0.cells)
        {
            cells[pos.y as usize * width as usize + pos.x as usize] = cell;
        }
        let moved = |index: u32| {
            let pos = to(CellPos::new((index % self.width()) as i32, (index / self.width()) as i32));
            pos.y as u32 * width + pos.x as u32
        };
        let own = |image: &Image, index: u32| {
            Some((moved(index) as usize, image.get(index % self.width(), index / self.width())?))
        };
        let colours = self
            .0
            .colours
            .iter()
            .flat_map(|image| (0..cells.len() as u32).filter_map(move |index| own(image, index)))
            .collect();
        let mut raster = Raster {
            colours: None,
            details: self.0.details.rearranged(moved, turn),
            width,
            height,
            names: self.0.names.clone(),
            cells,
            bodies: self.0.bodies.rearranged(to),
        };
        raster.set_colours(colours);
        Self(Arc::new(raster))
    }
}

impl fmt::Debug for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Stamp({}×{} of {:?})", self.width(), self.height(), self.0.names)
    }
}
