//! Reading a world: cells, totals, copies and what has changed.

use ahash::AHashMap;

use super::World;
use crate::{
    base::{
        error::Result,
        geometry::{CellPos, CellRect, ChunkPos, MAX_SIDE},
    },
    edit::{Stamp, shape::Shape, stamp::Raster},
    grid::grain::{FULL, Grain},
    materials::{Facing, verbs::Conduction},
    materials::{
        Kind, MAX_HANDLES, MaterialId,
        tables::{Tables, WALL, celsius_of},
    },
};

/// An exact amount of matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Amount(u64);

impl Amount {
    /// In full cells.
    pub fn cells(self) -> f64 {
        self.0 as f64 / f64::from(FULL)
    }

    /// In units of fill, 255 to a cell.
    pub fn fill(self) -> u64 {
        self.0
    }
}

/// What is in one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// Its material.
    pub material: MaterialId,
    /// How that material moves.
    pub kind: Kind,
    /// How much of it there is: none for air, and at most one cell.
    pub amount: Amount,
    /// In °C.
    pub temperature: f32,
    /// Whether it is powder or liquid on its way down.
    pub falling: bool,
    /// Whether it is a conductor that has just taken a spark.
    pub sparking: bool,
    /// Whether it is a machine that has power, or a gate that is on.
    pub powered: bool,
    /// The way that it points, if that matters.
    pub facing: Option<Facing>,
    /// Its number, if it has a [`Dial`](crate::Dial).
    pub setting: Option<u8>,
}

impl Cell {
    pub(super) fn new(tables: &Tables, grain: Grain) -> Self {
        let traits = &tables[grain.id];
        Self {
            material: traits.handle,
            kind: traits.kind,
            amount: Amount(grain.amount(tables).into()),
            temperature: celsius_of(grain.temperature(tables)),
            falling: tables.is_loose(grain.id) && !grain.state.is_still(),
            sparking: grain.charge(tables) > 0,
            powered: match traits.conduction {
                Some(Conduction::Gate(_)) => grain.charge(tables) > 0,
                other => other == Some(Conduction::Machine) && grain.timer > 0,
            },
            facing: traits.verbs.faces.then(|| grain.setting.facing()),
            setting: traits.verbs.dial.map(|_| grain.setting.number()),
        }
    }
}

/// The amount of each material in an area, flying particles included.
#[derive(Clone, PartialEq, Eq)]
pub struct Totals(Box<[u64; MAX_HANDLES]>);

impl std::fmt::Debug for Totals {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

impl Totals {
    /// The amount of one material. Air has none.
    pub fn of(&self, material: MaterialId) -> Amount {
        Amount(self.0[usize::from(material.0)])
    }

    /// Every material that there is any of.
    pub fn iter(&self) -> impl Iterator<Item = (MaterialId, Amount)> {
        (0..MAX_HANDLES as u16).map(MaterialId).map(|id| (id, self.of(id))).filter(|entry| entry.1.0 > 0)
    }
}

/// Remembers what a caller has seen, for [`World::changes`].
#[derive(Debug, Default)]
pub struct ChangeTracker {
    /// The version of each chunk, or `None` if it had particles over it.
    seen: AHashMap<ChunkPos, Option<u64>>,
}

impl World {
    /// The cell at `pos`, simulated or not. `None` outside the world, or if its chunk cannot be read.
    pub fn get(&self, pos: impl Into<CellPos>) -> Option<Cell> {
        let grain = self.grain(pos.into()).ok().filter(|grain| grain.id != WALL)?;
        Some(Cell::new(self.materials().tables(), grain))
    }

    pub(super) fn grain(&self, pos: CellPos) -> Result<Grain> {
        let (x, y) = pos.local();
        match self.sim.grid.find(pos.chunk()) {
            Some(id) => Ok(self.sim.grid[id].chunk.read().cells.get(x, y)),
            None if self.bounds().contains(pos) => Ok(self.peek(pos.chunk())?.get(x, y)),
            None => Ok(Grain::WALL),
        }
    }

    fn visit_grains(&self, rect: CellRect, mut visit: impl FnMut(CellPos, Grain)) -> Result<()> {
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

    /// Adds up the matter in `rect`, of which at most 16,384×16,384 cells may be in the world.
    pub fn totals(&self, rect: CellRect) -> Result<Totals> {
        let (tables, mut totals) = (self.materials().tables(), Box::new([0; MAX_HANDLES]));
        let mut add =
            |grain: Grain| totals[usize::from(tables[grain.id].handle.0)] += u64::from(grain.amount(tables));
        self.visit_grains(rect, |_, grain| add(grain))?;
        self.sim
            .particles
            .list
            .iter()
            .filter(|particle| rect.contains(particle.pos))
            .for_each(|particle| add(particle.grain));
        let hidden = self
            .sim
            .bodies
            .hidden()
            .chain(self.sim.doors.hidden())
            .filter(|it| rect.contains(self.sim.grid.nearest_inside(it.0)));
        hidden.for_each(|it| add(it.1));
        Ok(Totals(totals))
    }

    /// Copies the cells of `rect`, with its bodies and their hinges. Whatever is outside the world is air.
    pub fn copy(&self, rect: CellRect) -> Result<Stamp> {
        let (tables, mut raster) =
            (self.materials().tables(), Raster::new(rect.width(), rect.height(), self.materials())?);
        let index = |pos: CellPos| {
            (pos.y - rect.min().y) as usize * rect.width() as usize + (pos.x - rect.min().x) as usize
        };
        self.visit_grains(rect, |pos, grain| {
            raster.cells[index(pos)] = [grain.id, grain.amount(tables)];
            raster.details.note(index(pos), grain, false, self.materials());
        })?;
        for (pos, grain) in
            self.sim.doors.hidden().filter(|it| rect.contains(it.0) && raster.cells[index(it.0)][1] == 0)
        {
            raster.details.note(index(pos), grain, true, self.materials());
        }
        raster.details.sort();
        raster.bodies = self.assembly(rect);
        Ok(raster.finish())
    }

    /// The simulated chunks whose cells or flying particles have changed since `tracker` last asked.
    ///
    /// The first call gives them all. Use it to redraw or to rebuild collision shapes.
    pub fn changes(&self, tracker: &mut ChangeTracker) -> Vec<CellRect> {
        let mut now: AHashMap<_, _> = self
            .sim
            .grid
            .entries()
            .map(|(pos, slot)| (pos, Some(self.sim.grid[slot].chunk.read().version)))
            .collect();
        for pos in self.sim.particles.flying().flat_map(|particle| particle.trail()) {
            now.entry(pos.chunk()).and_modify(|version| *version = None);
        }
        let differs = |(pos, version): &(&ChunkPos, &Option<u64>)| {
            version.is_none() || tracker.seen.get(pos) != Some(version)
        };
        let mut changed: Vec<_> =
            now.iter().filter(differs).filter_map(|it| it.0.rect().intersection(self.bounds())).collect();
        changed.sort_unstable_by_key(|rect| rect.min());
        tracker.seen = now;
        changed
    }

    /// Each awake chunk, with the dirty rectangle that the next tick will look at.
    pub fn dirty_rects(&self) -> impl Iterator<Item = (ChunkPos, CellRect)> {
        self.sim.grid.woken.iter().map(|&(pos, id)| (pos, self.sim.grid[id].dirty().bounds(pos)))
    }
}
