//! The wilds: biomes above, provinces and tunnels below, and places that were built.
//!
//! A chunk is bare ground, then what grows on it, then what is built, and last whatever could move is made solid. World
//! files rely on the output, that of `pieces` included: to change it, add a version.

mod biomes;
mod canvas;
mod chance;
mod ground;
mod growth;
mod landmarks;
mod pieces;
mod places;
mod provinces;
mod regions;
mod relief;
mod shapes;
mod skies;
mod stuff;
mod tunnels;

use std::{
    cell::RefCell,
    path::Path,
    rc::Rc,
    sync::{Arc, LazyLock},
};

use canvas::Canvas;
use chance::between;
use ground::{Ground, Noises, ROOF};
use pieces::Plans;
use places::Building;
use provinces::Provinces;
use relief::{BOTTOM, Column, Relief, TOP};
use stuff::Palette;

use super::{
    Generator, NewChunk, Region, Weather,
    surface::{SEA, ramp},
};
use crate::{
    base::{
        error::Result,
        fields,
        geometry::{CHUNK_SIZE, CellPos, CellRect, WORLD_LIMIT},
    },
    materials::Materials,
};

const BUILT_IN: [&str; 2] = [include_str!("pieces/above.toml"), include_str!("pieces/below.toml")];
/// From this stride a sketch has only the bare ground.
const COARSE: usize = 4;

/// The terrain that new worlds in the window have. It has day and night and weather, and takes pieces of your own.
///
/// ```
/// use grainfall::{Materials, Options, Wilds, World};
///
/// let pieces = r#"
///     legend = { o = "gold" }
///     place = [{ row = ["obelisk"], regions = ["dunes"] }]
///     piece = [{ set = "obelisk", scale = 8, rows = "o\no\no\no" }]
/// "#;
/// let wilds = Wilds::new().with_toml("obelisk.toml", pieces, &Materials::default())?;
/// let world = World::endless(&Options::new().generator(wilds))?;
/// assert_eq!(world.region((0, 0)).unwrap().name, "Meadows");
/// # Ok::<(), grainfall::Error>(())
/// ```
#[derive(Clone)]
pub struct Wilds {
    plans: Arc<Plans>,
    files: Vec<(String, String)>,
}

impl Default for Wilds {
    fn default() -> Self {
        static PLANS: LazyLock<Arc<Plans>> = LazyLock::new(|| {
            let mut plans = Plans::empty();
            let added = BUILT_IN
                .iter()
                .try_for_each(|text| plans.add("<built-in pieces>", text, &Materials::default()));
            added.unwrap_or_else(|error| panic!("the built-in pieces are tested: {error}"));
            Arc::new(plans)
        });
        Self { plans: PLANS.clone(), files: Vec::new() }
    }
}

/// The surface with all that is built on it.
struct Surface<'a> {
    plans: &'a Plans,
    seed: u64,
    relief: Relief,
    /// By plot, as far as they have been looked at.
    buildings: RefCell<Vec<(i32, Rc<Option<Building<'a>>>)>>,
}

impl<'a> Surface<'a> {
    fn building(&self, x: i32) -> Rc<Option<Building<'a>>> {
        let (plot, mut known) = (places::plot(x), self.buildings.borrow_mut());
        known.iter().find(|it| it.0 == plot).map(|it| it.1.clone()).unwrap_or_else(|| {
            let building = Rc::new(Building::on_the_surface(self.plans, self.seed, &self.relief, plot));
            known.push((plot, building.clone()));
            building
        })
    }

    fn column(&self, x: i32) -> Column {
        self.building(x).iter().fold(self.relief.column(x), |column, it| it.level(x, column))
    }
}

impl Wilds {
    /// With the built-in places.
    pub fn new() -> Self {
        Self::default()
    }

    /// With the places and pieces in `text` as well, which may name any of `materials`. `file` names it in errors.
    ///
    /// A world remembers them, and they cannot change once it has begun.
    pub fn with_toml(mut self, file: &str, text: &str, materials: &Materials) -> Result<Self> {
        Arc::make_mut(&mut self.plans).add(file, text, materials)?;
        self.files.push((file.into(), text.into()));
        Ok(self)
    }

    /// Like [`with_toml`](Self::with_toml), from a file.
    pub fn with_file(self, path: impl AsRef<Path>, materials: &Materials) -> Result<Self> {
        self.with_toml(&path.as_ref().to_string_lossy(), &fields::read_text(path.as_ref())?, materials)
    }

    fn surface(&self, seed: u64) -> Surface<'_> {
        Surface { plans: &self.plans, seed, relief: Relief::new(seed), buildings: RefCell::default() }
    }
}

/// Whether there is only air.
fn is_sky(rect: CellRect, surface: &Surface) -> bool {
    let is_over = |x: i32| {
        let column = surface.column(x);
        let tallest = if column.zone.biome == biomes::Biome::Skylands {
            landmarks::HIGHEST
        } else {
            shapes::TALLEST + 70
        };
        rect.max().y < column.ground.min(SEA) - tallest
    };
    rect.max().y < TOP || rect.max().y < SEA && (-3..=3).all(|step| is_over(rect.centre().x + 64 * step))
}

impl Generator for Wilds {
    fn name(&self) -> &str {
        "wilds"
    }

    fn horizon(&self, seed: u64, x: i32) -> i32 {
        let (surface, x) = (self.surface(seed), x.clamp(-WORLD_LIMIT - CHUNK_SIZE, WORLD_LIMIT + CHUNK_SIZE));
        let column = surface.column(x);
        // There is sky behind what a leaning cliff or a tunnel takes from the top of the ground.
        let lean = column.zone.biome.traits().overhang as i32;
        let lowest = [-lean, lean]
            .into_iter()
            .filter(|_| lean > 0)
            .map(|dx| surface.column(x + dx).ground)
            .fold(column.ground, i32::max);
        let bores = tunnels::Tunnels::near(seed, CellRect::new((x, column.ground), 1, 1)).bores(x);
        let opened = |it: &tunnels::Bore| {
            let (roof, depth) =
                (it.floor as f32 - it.height - column.ground as f32, (it.floor - 4 - column.ground) as f32);
            column.ground + (depth * (1.0 - ramp(roof, -6.0, 22.0))) as i32
        };
        let may_open = !(column.is_built || column.zone.biome.is_sheer());
        bores.iter().filter(|it| it.may_surface && may_open).map(opened).fold(lowest, i32::max) + 6
    }

    fn generate(&self, chunk: &mut NewChunk) {
        let (rect, seed, stride, plans) = (chunk.rect(), chunk.seed(), chunk.stride, &*self.plans);
        let surface = self.surface(seed);
        if is_sky(rect, &surface) {
            return;
        }
        let (column, palette) = (|x| surface.column(x), Palette::new(&plans.entries, chunk.materials()));
        let ground = Ground::new(seed, rect, stride >= 2 * COARSE, &column);
        if stride >= COARSE && (ground.depth(rect.min()) > ROOF || stride > 2 * COARSE) {
            for (x, y) in (0..64).step_by(stride).flat_map(|y| (0..64).step_by(stride).map(move |x| (x, y))) {
                let id = palette.id(ground.at(rect.min().offset(x as i32, y as i32)));
                chunk.materials[y..y + stride].iter_mut().for_each(|row| row[x..x + stride].fill(id));
            }
            return;
        }

        let mut canvas = Canvas::new(rect, &palette, stride, |pos| ground.at(pos));
        if stride < COARSE {
            growth::strew(&ground, &mut canvas);
            growth::furnish_the_caves(&ground, &mut canvas);
        }
        if rect.min().y < BOTTOM {
            landmarks::raise(seed, &column, &mut canvas);
            growth::plant_the_surface(&ground, &mut canvas);
            let ends = [rect.min().x - 1, rect.max().x + 1].map(|x| surface.building(x));
            ends.iter().flat_map(|it| it.iter()).for_each(|it| it.draw(plans, &mut canvas));
        }
        Building::below(plans, seed, &surface.relief, canvas.area).for_each(|it| it.draw(plans, &mut canvas));
        growth::people(&ground, &mut canvas, rect, chunk.materials());
        for (pos, stuff) in rect.cells().map(|pos| (pos, canvas.settled(pos))) {
            let (id, entry) = (palette.id(stuff), &plans.entries[usize::from(stuff.0)]);
            if palette.is_machine(stuff) {
                chunk.set_machine(pos, id, entry.facing, entry.setting)
            } else {
                chunk.set(pos, id)
            }
        }
    }

    fn materials(&self) -> Vec<&str> {
        self.plans.entries.iter().map(|entry| entry.name.as_str()).collect()
    }

    fn region(&self, seed: u64, pos: CellPos) -> Option<Region> {
        let pos = Some(pos).filter(|&pos| CellRect::WORLD.grown(2 * CHUNK_SIZE).contains(pos))?;
        let provinces = Provinces::near(seed, CellRect::new(pos, 1, 1));
        let lie = provinces.lie(pos, Noises::new(seed).warp(pos));
        let ([own, other], share) =
            (lie.nearest.map(|index| &provinces.0[index]), ramp(lie.inside, -110.0, 110.0));
        let blend = |of: &dyn Fn(&provinces::Province, usize) -> i32| {
            [0, 1, 2].map(|at| between(of(other, at) as f32, of(own, at) as f32, share) as u8)
        };
        let channel = |colour: u32, at: usize| i32::from(colour.to_be_bytes()[at + 1]);
        let above =
            (pos.y < BOTTOM).then(|| Relief::new(seed).column(pos.x)).filter(|it| pos.y < it.ground + ROOF);
        let name =
            above.map_or(format!("{} {}", own.mood, own.kind.name), |it| it.zone.biome.traits().name.into());
        Some(Region {
            name: name[..1].to_uppercase() + &name[1..],
            wall: blend(&|it, at| channel(it.kind.wall, at) + it.cast[at]),
            light: blend(&|it, at| channel(it.kind.light, at)),
            motifs: blend(&|it, at| 255 * i32::from(it.kind.motif as usize == at)),
        })
    }

    fn weather(&self, seed: u64, tick: u64, x: i32) -> Option<Weather> {
        CellRect::WORLD.contains(CellPos::new(x, 0)).then(|| skies::weather(seed, tick, x))
    }

    fn pieces(&self) -> &[(String, String)] {
        &self.files
    }
}
