//! A steel box somewhere in an empty endless world, so that a scenario meets chunk borders in many places.

use std::collections::BTreeMap;

use grainfall::{
    Cell, CellPos, CellRect, Edit, Generator, Kind, MaterialId, NewChunk, Options, Totals, World,
};

pub struct Void;

impl Generator for Void {
    fn name(&self) -> &str {
        "void"
    }

    fn generate(&self, _: &mut NewChunk) {}
}

/// Seeds, and where the box goes.
const PLACES: [(u64, (i32, i32)); 3] = [(1, (13, 27)), (2, (-301, -170)), (3, (100_000_039, -7_000_061))];

/// Positions count from the top left cell inside the box.
pub struct Rig {
    pub world: World,
    pub inside: CellRect,
}

pub fn rigs(width: u32, height: u32) -> impl Iterator<Item = Rig> {
    rigs_with(width, height, Options::new())
}

pub fn rigs_with(width: u32, height: u32, options: Options) -> impl Iterator<Item = Rig> {
    PLACES
        .into_iter()
        .map(move |(seed, at)| Rig::new(CellRect::new(at, width, height), options.clone().seed(seed)))
}

pub fn cells_of(world: &World, rect: CellRect) -> Vec<Cell> {
    let mut cells = Vec::new();
    world.visit(rect, |_, cell| cells.push(cell)).unwrap();
    cells
}

pub fn steps(world: &mut World, ticks: u64) {
    (0..ticks).for_each(|_| world.step().unwrap());
}

/// All the matter in `rect` is in its cells, but for the hidden cells of bodies.
#[track_caller]
pub fn assert_landed(world: &World, rect: CellRect) {
    assert_landed_except(world, rect, Kind::Air);
}

#[track_caller]
pub fn assert_landed_except(world: &World, rect: CellRect, flying: Kind) {
    let mut missing: BTreeMap<_, _> =
        world.totals(rect).unwrap().iter().map(|(id, all)| (id, all.fill())).collect();
    world
        .visit(rect, |_, cell| _ = missing.entry(cell.material).and_modify(|it| *it -= cell.amount.fill()))
        .unwrap();
    let is_solid = |id: MaterialId| world.materials()[id].kind() == Kind::Solid;
    let hidden: u64 = world.bodies().map(|body| 255 * body.hidden as u64).sum();
    let solid: u64 = missing.extract_if(.., |&id, _| is_solid(id)).map(|it| it.1).sum();
    assert!(solid <= hidden, "solid debris has not landed");
    for (id, fill) in missing.into_iter().filter(|it| world.materials()[it.0].kind() != flying) {
        assert_eq!(fill, 0, "{} has not landed", world.materials()[id].name());
    }
}

/// The first letters and the fill of each cell near `centre`.
pub fn cells_around(world: &World, centre: CellPos) -> String {
    let shown = CellRect::centred(centre, 24, 14);
    let sign = |pos: CellPos| {
        let start = if pos.x == shown.min().x { "\n" } else { " " };
        match world.get(pos).map(|cell| (world.materials()[cell.material].name(), cell.amount.fill())) {
            None => format!("{start}####"),
            Some((_, 0)) => format!("{start}    "),
            Some((name, fill)) => format!("{start}{name:.2}{fill:02x}"),
        }
    };
    format!("{centre:?}{}", shown.cells().map(sign).collect::<String>())
}

fn awake_cells(world: &World) -> String {
    world.dirty_rects().next().map_or("no cells".into(), |(_, dirty)| cells_around(world, dirty.centre()))
}

/// Runs until asleep, which must be by tick `limit`. Then checks that the sleep is sound, and that all has landed.
#[track_caller]
pub fn settle(world: &mut World, rect: CellRect, limit: u64) -> u64 {
    let tick = sleep_soundly(world, rect, limit);
    assert_landed(world, rect);
    tick
}

#[track_caller]
pub fn sleep_soundly(world: &mut World, rect: CellRect, limit: u64) -> u64 {
    while !world.is_asleep() {
        assert!(world.tick() < limit, "awake at tick {limit}: {}", awake_cells(world));
        world.step().unwrap();
    }
    let (tick, before) = (world.tick(), cells_of(world, rect));
    // Heat drifts only on every eighth tick.
    for _ in 0..8 {
        world.wake_all();
        world.step().unwrap();
        let changed = || {
            let (mut before, mut changes) = (before.iter(), String::new());
            let note = |pos, cell| {
                if before.next() != Some(&cell) && changes.len() < 6_000 {
                    changes += &format!("\n{}", cells_around(world, pos));
                }
            };
            world.visit(rect, note).unwrap();
            changes
        };
        assert!(world.is_asleep(), "waking changed {}", changed() + &awake_cells(world));
    }
    assert!(cells_of(world, rect) == before, "waking changed a cell");
    tick
}

impl Rig {
    pub fn new(inside: CellRect, options: Options) -> Self {
        let mut world = World::endless(&options.generator(Void).threads(1)).unwrap();
        world.apply(&Edit::view(inside)).unwrap();
        let mut rig = Self { world, inside };
        let (width, height) = (inside.width() as i32, inside.height() as i32);
        rig.rect((-1, -1), (width, height), "steel");
        rig.rect((0, 0), (width - 1, height - 1), "air");
        rig
    }

    pub fn id(&self, name: &str) -> MaterialId {
        self.world.materials().id(name).unwrap()
    }

    pub fn at(&self, (x, y): (i32, i32)) -> CellPos {
        self.inside.min().offset(x, y)
    }

    pub fn area(&self, from: (i32, i32), to: (i32, i32)) -> CellRect {
        CellRect::between(self.at(from), self.at(to))
    }

    pub fn apply(&mut self, edit: Edit) {
        self.world.apply(&edit).unwrap();
    }

    pub fn rect(&mut self, from: (i32, i32), to: (i32, i32), name: &str) {
        self.scatter(from, to, name, 1.0);
    }

    pub fn scatter(&mut self, from: (i32, i32), to: (i32, i32), name: &str, chance: f64) {
        self.apply(Edit::rect(self.area(from, to), self.id(name)).chance(chance));
    }

    pub fn set(&mut self, at: (i32, i32), name: &str) {
        self.rect(at, at, name);
    }

    pub fn heat(&mut self, at: (i32, i32), radius: u32, degrees: f32) {
        self.apply(Edit::heat(self.at(at), radius, degrees));
    }

    pub fn get(&self, at: (i32, i32)) -> Cell {
        self.world.get(self.at(at)).unwrap()
    }

    pub fn name(&self, at: (i32, i32)) -> &str {
        self.world.materials()[self.get(at).material].name()
    }

    pub fn run(&mut self, ticks: u64) {
        steps(&mut self.world, ticks);
    }

    #[track_caller]
    pub fn run_until(&mut self, limit: u64, done: impl Fn(&Self) -> bool) {
        while !done(self) {
            assert!(self.world.tick() < limit, "not there by tick {limit}");
            self.run(1);
        }
    }

    #[track_caller]
    pub fn settle(&mut self, limit: u64) -> u64 {
        settle(&mut self.world, self.inside, limit)
    }

    pub fn totals(&self) -> Totals {
        self.world.totals(self.inside).unwrap()
    }

    pub fn total(&self, name: &str) -> f64 {
        self.totals().of(self.id(name)).cells()
    }

    pub fn total_in(&self, from: (i32, i32), to: (i32, i32), name: &str) -> f64 {
        self.world.totals(self.area(from, to)).unwrap().of(self.id(name)).cells()
    }

    /// Every cell of a material.
    pub fn find(&self, name: &str) -> Vec<((i32, i32), Cell)> {
        let (id, origin, mut found) = (self.id(name), self.inside.min(), Vec::new());
        let note = |pos: CellPos, cell: Cell| {
            if cell.material == id {
                found.push(((pos.x - origin.x, pos.y - origin.y), cell));
            }
        };
        self.world.visit(self.inside, note).unwrap();
        found
    }

    pub fn mean(&self, name: &str) -> (f64, f64) {
        let found = self.find(name);
        let sum = |value: fn((i32, i32)) -> i32| {
            found.iter().map(|(at, cell)| f64::from(value(*at)) * cell.amount.cells()).sum::<f64>()
        };
        (sum(|at| at.0) / sum(|_| 1), sum(|at| at.1) / sum(|_| 1))
    }

    /// For each column, how far above the floor the material reaches.
    pub fn heights(&self, name: &str) -> Vec<f64> {
        let mut heights = vec![0f64; self.inside.width() as usize];
        for ((x, y), cell) in self.find(name) {
            let height = f64::from(self.inside.height() as i32 - 1 - y) + cell.amount.cells();
            heights[x as usize] = heights[x as usize].max(height);
        }
        heights
    }

    pub fn is_intact(&self) -> bool {
        let (steel, outer) =
            (self.id("steel"), CellRect::between(self.at((-1, -1)), self.inside.max().offset(1, 1)));
        outer
            .cells()
            .filter(|&pos| !self.inside.contains(pos))
            .all(|pos| self.world.get(pos).unwrap().material == steel)
    }
}

/// From the lowest to the highest.
pub fn spread(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MIN, f64::max) - values.iter().copied().fold(f64::MAX, f64::min)
}

pub fn largest_step(values: &[f64]) -> f64 {
    values.windows(2).map(|pair| (pair[0] - pair[1]).abs()).fold(0.0, f64::max)
}
