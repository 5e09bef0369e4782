//! The level, the miner, and what a tick does to both.

use grainfall::{
    CellPos, CellRect, Edit, Kind, MaterialId, Materials, Options, Result, Snapshot, Stamp, World,
};

use crate::{art, blight::Blight};

const LEVEL: &str = include_str!("level.txt");
const TILE: u32 = 8;
pub const SIZE: (u32, u32) = (40 * TILE, 20 * TILE);
/// The worth of amber that opens the door.
pub const PRICE: u64 = 400;
const PICKAXE: f32 = 0.5;

#[derive(Clone, Copy, Default)]
pub struct Input {
    pub across: i32,
    pub jumps: bool,
    pub digs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Playing,
    Won,
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Miner {
    pub body: CellRect,
    pub facing: i32,
    /// In quarters of a cell a tick, downwards.
    falling: i32,
    pub is_blocked: bool,
    pub worth: u64,
    pub fate: Fate,
}

pub struct Game {
    pub world: World,
    pub miner: Miner,
}

fn tile_of(sign: char) -> CellPos {
    let found = LEVEL.lines().zip(0..).find_map(|(line, y)| Some((line.find(sign)? as i32, y)));
    found.map(|(x, y)| CellPos::new(x * TILE as i32, y * TILE as i32)).expect("the level has it")
}

pub fn door() -> CellRect {
    CellRect::new(tile_of('D'), TILE, 2 * TILE)
}

impl Game {
    pub fn new() -> Result<Self> {
        let materials = Materials::default().with_toml("materials.toml", include_str!("materials.toml"))?;
        let options =
            Options::new().materials(materials.clone()).rule(Blight(materials.id("blight")?)).no_threads();
        let mut world = World::boxed(SIZE.0, SIZE.1, &options)?;

        let rows: Vec<_> = LEVEL.lines().map(str::as_bytes).collect();
        let legend = [
            (b'#', "bedrock"),
            (b'c', "marl"),
            (b'a', "amber"),
            (b'b', "blight"),
            (b's', "sand"),
            (b'~', "water"),
        ];
        let level = Stamp::from_fn(SIZE.0, SIZE.1, &materials, |x, y| {
            let entry = legend.iter().find(|it| it.0 == rows[(y / TILE) as usize][(x / TILE) as usize]);
            entry.and_then(|it| materials.id(it.1).ok()).unwrap_or(MaterialId::AIR)
        })?;
        world.apply(&Edit::paste((0, 0), &level))?;

        // Its colours are in its cells, so they tip and float with it.
        let (picture, wood) = (art::barrel()?, materials.id("wood")?);
        let barrel = Stamp::from_fn(picture.width(), picture.height(), &materials, |x, y| {
            picture.get(x, y).map_or(MaterialId::AIR, |_| wood)
        })?;
        world.apply(&Edit::paste((300, 40), &barrel.coloured(&picture)).loose())?;

        let body = CellRect::new(tile_of('@'), 5, 10);
        Ok(Self {
            world,
            miner: Miner { body, facing: 1, falling: 0, is_blocked: false, worth: 0, fate: Fate::Playing },
        })
    }

    pub fn snapshot(&self) -> (Snapshot, Miner) {
        (self.world.snapshot(), self.miner)
    }

    pub fn restore(&mut self, (world, miner): &(Snapshot, Miner)) -> Result<()> {
        self.miner = *miner;
        self.world.restore(world)
    }

    pub fn tick(&mut self, input: Input) -> Result<()> {
        if self.miner.fate == Fate::Playing {
            self.walk(input)?;
            if input.digs && self.world.tick().is_multiple_of(6) {
                self.dig()?;
            }
            self.world.apply(&Edit::push_aside(self.miner.body))?;
            self.miner.fate = self.judge()?;
        }
        self.world.step()
    }

    fn walk(&mut self, input: Input) -> Result<()> {
        let (miner, world) = (&mut self.miner, &self.world);
        let is_wet =
            |dx| world.get(miner.body.centre().offset(dx, 2)).is_some_and(|cell| cell.kind == Kind::Liquid);
        let is_swimming = is_wet(-4) || is_wet(4);
        miner.falling = (miner.falling + 1).min(if is_swimming { 2 } else { 16 });
        if input.jumps && (is_swimming || world.move_box(miner.body, 0, 0, 0)?.grounded) {
            miner.falling = if is_swimming { -8 } else { -13 };
        }
        let moved = world.move_box(miner.body, input.across, (miner.falling + 3).div_euclid(4), 3)?;
        (miner.body, miner.is_blocked) = (moved.rect, moved.blocked_x);
        miner.falling = if moved.blocked_y { 0 } else { miner.falling };
        miner.facing = if input.across == 0 { miner.facing } else { input.across };
        Ok(())
    }

    fn dig(&mut self) -> Result<()> {
        let face = self.miner.body.offset(4 * self.miner.facing, 0);
        let pick = Edit::rect(CellRect::between(face.min().offset(0, -6), face.max()), MaterialId::AIR)
            .digging(PICKAXE);
        for (id, amount) in self.world.apply_counted(&pick)?.removed.iter() {
            self.miner.worth +=
                self.world.materials()[id].field("worth")?.unwrap_or(0) * amount.cells() as u64;
        }
        Ok(())
    }

    fn judge(&self) -> Result<Fate> {
        let body = self.miner.body;
        for (id, _) in
            self.world.totals(CellRect::between(body.min().offset(-1, -1), body.max().offset(1, 1)))?.iter()
        {
            if self.world.materials()[id].field("deadly")? == Some(true) {
                return Ok(Fate::Lost);
            }
        }
        Ok(if self.miner.worth >= PRICE && door().contains(body.centre()) {
            Fate::Won
        } else {
            Fate::Playing
        })
    }
}
