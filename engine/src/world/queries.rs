//! Reading a world: cells, currents and copies.

use super::World;
use crate::{
    base::{
        error::Result,
        geometry::{CellPos, CellRect, ChunkPos, MAX_SIDE},
    },
    edit::{Stamp, shape::Shape, stamp::Raster},
    grid::{cell::Cell, grain::Grain},
    materials::{Kind, Rgb, tables::WALL},
};

impl World {
    /// The cell at `pos`, simulated or not. `None` outside the world, or if its chunk cannot be read.
    pub fn get(&self, pos: impl Into<CellPos>) -> Option<Cell> {
        self.try_get(pos).ok().flatten()
    }

    /// Like [`get`](Self::get), but a chunk that cannot be read is an error.
    pub fn try_get(&self, pos: impl Into<CellPos>) -> Result<Option<Cell>> {
        let grain = self.grain(pos.into())?;
        Ok((grain.id != WALL).then(|| Cell::new(self.materials().tables(), grain)))
    }

    /// The colour of the cell at `pos` in full light: its own, or else its shade of its material's. `None` for air.
    pub fn colour(&self, pos: impl Into<CellPos>) -> Option<Rgb> {
        let tables = self.materials().tables();
        self.grain(pos.into())
            .ok()
            .filter(|it| it.id != WALL && it.id != tables.air)
            .map(|it| it.shown_colour(tables))
    }

    /// Whether the cell at `pos` takes part in ticks. Any other waits as it is.
    pub fn is_simulated(&self, pos: impl Into<CellPos>) -> bool {
        let pos = pos.into();
        self.bounds().contains(pos) && self.sim.grid.find(pos.chunk()).is_some()
    }

    pub(super) fn grain(&self, pos: CellPos) -> Result<Grain> {
        let (x, y) = pos.local();
        match self.sim.grid.find(pos.chunk()) {
            Some(id) => Ok(self.sim.grid[id].chunk.read().cells.get(x, y)),
            None if self.bounds().contains(pos) => Ok(self.peek(pos.chunk())?.get(x, y)),
            None => Ok(Grain::WALL),
        }
    }

    pub(super) fn visit_grains(&self, rect: CellRect, mut visit: impl FnMut(CellPos, Grain)) -> Result<()> {
        Shape::Rect(rect).check(self.bounds())?;
        let Some(rect) = rect.intersection(self.bounds()) else { return Ok(()) };
        for chunk in rect.chunks() {
            let cells = self.peek(chunk)?;
            for pos in chunk.rect().intersection(rect).into_iter().flat_map(CellRect::cells) {
                let (x, y) = pos.local();
                visit(pos, cells.get(x, y));
            }
        }
        Ok(())
    }

    /// Calls `visit` for each cell of `rect` that is in the world, a chunk at a time.
    pub fn visit(&self, rect: CellRect, mut visit: impl FnMut(CellPos, Cell)) -> Result<()> {
        self.visit_cells(rect, &mut visit)
    }

    /// Not generic, so that it is optimised with this crate and not with its caller.
    fn visit_cells(&self, rect: CellRect, visit: &mut dyn FnMut(CellPos, Cell)) -> Result<()> {
        let tables = self.materials().tables();
        self.visit_grains(rect, |pos, grain| visit(pos, Cell::new(tables, grain)))
    }

    /// The velocity of the liquid at `pos`, in cells a tick to the right and downwards. It is zero where liquid
    /// is at rest or in free fall, and in anything else.
    pub fn current(&self, pos: impl Into<CellPos>) -> (f32, f32) {
        let pos = pos.into();
        let is_liquid = |pos: &CellPos| self.get(*pos).is_some_and(|cell| cell.kind == Kind::Liquid);
        let Some(bed) =
            (0..).map(|down| pos.offset(0, down)).take_while(is_liquid).take(MAX_SIDE as usize).last()
        else {
            return (0.0, 0.0);
        };
        self.sim.liquid.velocity(pos, bed.y).map(|speed| speed as f32).into()
    }

    /// The wind at `pos`, in cells a tick to the right and downwards. It is zero in anything but air and gas.
    pub fn wind(&self, pos: impl Into<CellPos>) -> (f32, f32) {
        self.sim.air.probe().sample(pos.into()).unwrap_or_default().wind.into()
    }

    /// The pressure of the air at `pos`, over that of still air. A wind of 4 cells a tick makes about 1 against a wall,
    /// and 9 bursts glass two cells thick. It is zero in anything but air and gas.
    pub fn air_pressure(&self, pos: impl Into<CellPos>) -> f32 {
        self.sim.air.probe().sample(pos.into()).unwrap_or_default().pressure
    }

    /// Every flying particle, and where it is.
    pub fn particles(&self) -> impl Iterator<Item = (CellPos, Cell)> {
        self.sim
            .particles
            .flying()
            .map(|particle| (particle.pos, Cell::new(self.materials().tables(), particle.grain)))
    }

    /// Copies the cells of `rect`, with its bodies and their hinges. Whatever is outside the world is air.
    /// [Particles](Self::particles) are left out.
    pub fn copy(&self, rect: CellRect) -> Result<Stamp> {
        let (tables, mut raster) =
            (self.materials().tables(), Raster::new(rect.width(), rect.height(), self.materials())?);
        let index = |pos: CellPos| {
            (pos.y - rect.min().y) as usize * rect.width() as usize + (pos.x - rect.min().x) as usize
        };
        let mut colours = Vec::new();
        self.visit_grains(rect, |pos, grain| {
            colours.extend(grain.own_colour().map(|colour| (index(pos), colour)));
            raster.cells[index(pos)] = [grain.id, grain.amount(tables)];
            raster.details.note(index(pos), grain, false, self.materials());
        })?;
        for (pos, grain) in
            self.sim.doors.hidden().filter(|it| rect.contains(it.0) && raster.cells[index(it.0)][1] == 0)
        {
            raster.details.note(index(pos), grain, true, self.materials());
        }
        raster.details.sort();
        raster.set_colours(colours);
        raster.bodies = self.assembly(rect);
        Ok(raster.finish())
    }

    /// Each awake chunk, with the dirty rectangle that the next tick will look at.
    pub fn dirty_rects(&self) -> impl Iterator<Item = (ChunkPos, CellRect)> {
        self.sim.grid.woken.iter().map(|&(pos, id)| (pos, self.sim.grid[id].dirty().bounds(pos)))
    }
}
