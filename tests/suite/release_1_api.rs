//! A program written against release 1, which uses all of its public API.
//!
//! NEVER EDIT THIS FILE. If it stops compiling or passing, so do users' programs: mend the library.
//! It asserts only what no better physics, larger catalogue or new hash may change.

use std::{
    error::Error as StdError,
    fmt::{Debug, Display},
    hash::Hash,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use grainfall::{
    Amount, CHUNK_SIZE, Camera, Cell, CellPos, CellRect, ChangeTracker, ChunkPos, Edit, Error, Event,
    Generator, Hit, Kind, Look, Material, MaterialId, Materials, Movement, NewChunk, Options, Recording,
    Renderer, Result, Rgb, Scene, Stamp, Stats, Totals, WORLD_LIMIT, World, WorldHash, Zoom,
};

const INK: &str = "[[material]]\nname = 'ink'\nparent = 'water'\ncolour = 'navy'\nkey = '#010203'\n\
                   category = 'art'\ndescription = 'Stains.'\ndensity = 0.25";

macro_rules! implements {
    ($($name:ty),+ => $($bound:tt)+) => {{
        fn check<T: $($bound)+>() {}
        $(check::<$name>();)+
    }};
}

const _: fn() = || {
    implements!(Amount, CellPos, ChunkPos, MaterialId, Rgb => Copy + Debug + Hash + Ord);
    implements!(CellRect, Kind, WorldHash, Zoom => Copy + Debug + Hash + Eq);
    implements!(Camera, Look, Movement => Copy + Debug + Eq);
    implements!(Cell, Hit => Copy + Debug + PartialEq);
    implements!(Event => Copy + Debug + Ord);
    implements!(Totals => Clone + Debug + Eq);
    implements!(Edit, Material, Materials, Stamp, Stats => Clone + Debug);
    implements!(Options => Clone);
    implements!(ChangeTracker, Recording, Scene, World => Debug);
    implements!(Amount, CellPos, ChangeTracker, ChunkPos, Look, Materials, Options, Renderer, Stats => Default);
    implements!(Kind, Rgb, WorldHash => Display);
    implements!(Error => StdError);
    implements!(Rgb => FromStr<Err = Error>);
    implements!(CellPos => From<(i32, i32)>);
    implements!(Materials => std::ops::Index<MaterialId, Output = Material>);
    implements!(
        Amount, Camera, Cell, CellPos, CellRect, ChangeTracker, ChunkPos, Edit, Error, Event, Hit, Kind, Look,
        Material, MaterialId, Materials, Movement, Options, Recording, Renderer, Rgb, Scene, Stamp, Stats,
        Totals, World, WorldHash, Zoom => Send + Sync + Unpin + 'static
    );
    implements!(NewChunk<'static> => Send + Sync);
};

/// What release 1 allows in constants.
const _: () = {
    const POS: CellPos = CellPos::new(70, -1).offset(1, 0);
    const CHUNK: ChunkPos = POS.chunk();
    const ORIGIN: CellPos = CHUNK.origin();
    const PHASE: usize = CHUNK.phase();
    const PIXEL: u32 = Rgb(1, 2, 3).pixel();
    const LIMITS: [i32; 2] = [CHUNK_SIZE, WORLD_LIMIT];
    assert!(ORIGIN.x == 64 && ORIGIN.y == -64 && PHASE == 3 && PIXEL == 0x010203);
    assert!(LIMITS[0] == 64 && LIMITS[1] >= 1_050_000_000);
};

const fn measure(rect: CellRect) -> ([CellPos; 3], [u32; 2], u64, bool) {
    let corners = [rect.min(), rect.centre(), rect.max()];
    (corners, [rect.width(), rect.height()], rect.area(), rect.offset(1, 1).contains(rect.min()))
}

fn options() -> Options {
    Options::new().threads(1_usize).seed(7_u64).simd(false).max_fall(8_u8)
}

fn id(world: &World, name: &str) -> Result<MaterialId> {
    world.materials().id(name)
}

fn count(world: &World, name: &str) -> Result<f64> {
    Ok(world.totals(world.bounds())?.of(id(world, name)?).cells())
}

#[test]
fn geometry() {
    let CellPos { x, y }: CellPos = CellPos::from((3_i32, 4_i32));
    let rect: CellRect = CellRect::new(CellPos { x, y }, 4_u32, 2_u32);
    assert_eq!(rect, CellRect::between((6, 5), CellPos::new(3, 4)));
    assert_eq!(rect, CellRect::centred((5, 5), 4_u32, 2_u32));
    assert_eq!(measure(rect), ([(3, 4), (5, 5), (6, 5)].map(CellPos::from), [4, 2], 8, false));
    let shared: Option<CellRect> = rect.intersection(ChunkPos { x: 0_i32, y: 0_i32 }.rect());
    let cells: Vec<CellPos> = rect.cells().collect();
    let chunks: Vec<ChunkPos> = rect.chunks().collect();
    assert_eq!((shared, cells.len(), chunks), (Some(rect), 8, vec![ChunkPos::default()]));
}

#[test]
fn materials() -> Result<()> {
    let built_in: Materials = Materials::default();
    let materials: Materials = built_in.with_toml("ink.toml", INK)?;
    let ink: &Material = &materials[materials.id("Ink")?];
    let texts: [&str; 3] = [ink.name(), ink.category(), ink.description()];
    let looks: (Kind, f32, Rgb, Rgb) = (ink.kind(), ink.density(), ink.key(), ink.colour());
    assert_eq!(texts, ["ink", "art", "Stains."]);
    assert_eq!((looks.0, looks.1, looks.2), (Kind::Liquid, 0.25, Rgb(1, 2, 3)));
    let Rgb(red, _, blue): Rgb = looks.3;
    assert!(u8::max(red, blue) == blue);
    assert_eq!("navy".parse::<Rgb>()?.to_string(), "#000080");

    let count: usize = ExactSizeIterator::len(&materials.iter());
    let first: Option<MaterialId> = materials.iter().next().map(Material::id);
    assert!(count > 84 && first == Some(MaterialId::AIR));
    assert!(built_in.iter().all(|material| materials[material.id()].name() == material.name()));
    let kinds = [Kind::Air, Kind::Solid, Kind::Powder, Kind::Liquid, Kind::Gas];
    assert_eq!(kinds.map(|kind| kind.to_string()), ["air", "solid", "powder", "liquid", "gas"]);

    let folder = tempfile::tempdir().unwrap();
    let path: PathBuf = folder.path().join("ink.toml");
    std::fs::write(&path, INK).unwrap();
    assert_eq!(built_in.with_file(&path)?.id("ink")?, ink.id());
    Ok(())
}

#[test]
fn errors() {
    let mistake: Option<Error> = Materials::default().with_toml("bad.toml", "\n[[material]]\nnom = 1").err();
    let Some(Error::Definition { file, line, cause, .. }) = mistake else { panic!("{mistake:?}") };
    let parts: (String, usize, String) = (file, line, cause);
    assert!(parts.0 == "bad.toml" && parts.1 == 3 && parts.2.contains("nom"));

    let missing: Option<Error> = Materials::default().with_file("no such file.toml").err();
    let Some(Error::File { path, cause, .. }) = missing else { panic!("{missing:?}") };
    let parts: (PathBuf, String) = (path, cause);
    assert!(parts.0 == Path::new("no such file.toml") && !parts.1.is_empty());

    let refused: std::result::Result<World, Error> = World::boxed(0, 0, &options());
    assert!(refused.is_err());
    assert_eq!(Error::Invalid(String::from("no")).to_string(), "no");
    assert!(Error::InUse(PathBuf::from("w.grainfall")).to_string().contains("w.grainfall"));
}

#[test]
fn edits_and_history() -> Result<()> {
    let mut world: World = World::boxed(64_u32, 64_u32, &options())?;
    let [steel, stone, wood] = [id(&world, "steel")?, id(&world, "stone")?, id(&world, "wood")?];
    let square = CellRect::new((0, 60), 4, 4);
    let edits: [Edit; 6] = [
        Edit::rect(square, steel),
        Edit::circle((10, 63), 0_u32, steel),
        Edit::line((20, 63), (29, 63), 0_u32, steel).chance(1.0_f64),
        Edit::rect(CellRect::new((20, 0), 5, 64), wood).replacing(steel),
        Edit::fill((1, 61), stone),
        Edit::mark(),
    ];
    edits.iter().try_for_each(|edit| world.apply(edit))?;
    assert_eq!([count(&world, "steel")?, count(&world, "stone")?, count(&world, "wood")?], [6.0, 16.0, 5.0]);

    world.apply(&Edit::clear(square))?;
    world.apply(&Edit::undo())?;
    let history: (usize, usize) = world.history();
    assert_eq!((history, count(&world, "stone")?), ((0, 1), 16.0));
    world.apply(&Edit::redo())?;
    assert_eq!(count(&world, "stone")?, 0.0);

    world.set((40, 63), stone)?;
    world.swap((40, 63), CellPos::new(41, 63))?;
    world.apply(&Edit::heat((41, 63), 0_u32, 100.0_f32))?;
    assert!(world.get((41, 63)).is_some_and(|cell| cell.material == stone && cell.temperature > 100.0));
    world.apply(&Edit::materials(&Materials::default().with_toml("ink.toml", INK)?))?;
    world.set((0, 0), id(&world, "ink")?)?;
    world.clear()?;
    world.schedule(2_u64, Edit::circle((5, 63), 0, steel))?;
    assert!(!world.is_asleep() && world.totals(world.bounds())?.iter().next().is_none());
    world.step()?;
    world.step()?;
    let clock: (u64, u64) = (world.tick(), world.seed());
    assert_eq!((clock, count(&world, "steel")?), ((2, 7), 1.0));
    Ok(())
}

#[test]
fn queries() -> Result<()> {
    let mut world = World::boxed(64, 64, &options())?;
    let mut tracker = ChangeTracker::default();
    let (sand, steel) = (id(&world, "sand")?, id(&world, "steel")?);
    world.apply(&Edit::rect(CellRect::new((0, 60), 64, 4), steel))?;
    let changed: Vec<CellRect> = world.changes(&mut tracker);
    assert_eq!(changed, [world.bounds()]);

    let cell: Option<Cell> = world.get((5, 60));
    let Cell { material, kind, amount, temperature, falling, sparking, .. } = cell.unwrap();
    let parts: (MaterialId, Kind, Amount, f32, bool, bool) =
        (material, kind, amount, temperature, falling, sparking);
    assert_eq!(parts, (steel, Kind::Solid, amount, 20.0, false, false));
    let measures: (f64, u64) = (amount.cells(), amount.fill());
    assert_eq!((measures, world.get((64, 0))), ((1.0, 255), None));

    let mut solid = 0;
    world.visit(world.bounds(), |pos: CellPos, cell: Cell| {
        solid += i32::from(cell.material == steel && pos.y >= 60)
    })?;
    let totals: Totals = world.totals(world.bounds())?;
    let amounts: Vec<(MaterialId, Amount)> = totals.iter().collect();
    assert_eq!((solid, amounts), (256, vec![(steel, totals.of(steel))]));

    let hit: Option<Hit> = world.raycast((5, 0), (5, 63), |cell: &Cell| cell.kind == Kind::Solid);
    let Hit { at, before, cell, .. } = hit.unwrap();
    let parts: (CellPos, CellPos, Cell) = (at, before, cell);
    assert_eq!((parts.0.y, parts.1.y, parts.2.material), (60, 59, steel));
    let moved: Movement = world.move_box(CellRect::new((10, 0), 2, 4), 3_i32, 100_i32, 1_u32)?;
    let parts: (CellRect, bool, bool, bool) = (moved.rect, moved.blocked_x, moved.blocked_y, moved.grounded);
    assert_eq!(parts, (CellRect::new((13, 56), 2, 4), false, true, true));

    world.apply(&Edit::rect(CellRect::new((30, 58), 2, 2), sand))?;
    let pushed: usize = world.push_aside(CellRect::new((30, 58), 1, 2))?;
    world.apply(&Edit::impulse((31, 59), 3_u32, (1.0_f32, -2.0_f32)))?;
    let flying: Vec<(CellPos, Cell)> = world.particles().collect();
    assert!(pushed <= 2 && flying.iter().all(|(_, cell)| cell.material == sand));
    assert_eq!(count(&world, "sand")?, 4.0);
    world.wake_all();
    let dirty: Vec<(ChunkPos, CellRect)> = world.dirty_rects().collect();
    assert!(dirty.iter().any(|(chunk, _)| *chunk == ChunkPos::default()));
    Ok(())
}

#[test]
fn events_and_measurements() -> Result<()> {
    let rule = "[[reaction]]\ninputs = ['gold', 'steel']\noutputs = ['brick', 'same']";
    let mut world =
        World::boxed(64, 64, &options().materials(Materials::default().with_toml("rule", rule)?))?;
    let [gold, steel, brick] = [id(&world, "gold")?, id(&world, "steel")?, id(&world, "brick")?];
    world.set_events(true);
    world.set((5, 63), gold)?;
    world.set((6, 63), steel)?;
    let mut heard: Vec<Event> = Vec::new();
    for _ in 0..8 {
        world.step()?;
        heard.extend_from_slice(world.events());
    }
    world.apply(&Edit::blast((40, 20), 3_u32))?;
    heard.extend_from_slice(world.events());
    let reactions = heard.iter().filter_map(|event| match *event {
        Event::Reaction { at, inputs, outputs, .. } => Some((at, inputs, outputs)),
        _ => None,
    });
    let reactions: Vec<(CellPos, [MaterialId; 2], [MaterialId; 2])> = reactions.collect();
    assert_eq!(reactions, [(CellPos::new(5, 63), [gold, steel], [brick, steel])]);
    for event in heard {
        if let Event::Explosion { at, radius, .. } = event {
            let parts: (CellPos, u32) = (at, radius);
            assert!(parts.0 == CellPos::new(40, 20) && parts.1 > 0);
        }
    }

    let stats: Stats = world.stats();
    let counts: [usize; 4] = [stats.threads, stats.awake_chunks, stats.loaded_chunks, stats.particles];
    let _: [u64; 2] = [stats.simulated_cells, stats.late_chunks];
    let _: [Duration; 3] = [stats.tick_time, stats.fall_time, stats.rules_time];
    let _: [Duration; 3] = [stats.pressure_time, stats.particles_time, stats.serial_time];
    let simd: String = stats.simd;
    let memory: usize = world.memory();
    assert!(counts[0] == 1 && counts[1] <= counts[2] && simd == "off" && memory > 0);
    let hash: WorldHash = world.hash()?;
    assert!(hash.to_string().chars().all(|digit| digit.is_ascii_hexdigit()));
    world.step()?;
    assert_ne!(world.hash()?, hash);
    Ok(())
}

/// Has only the methods that release 1 requires.
struct Empty;

impl Generator for Empty {
    fn name(&self) -> &str {
        "empty"
    }

    fn generate(&self, _: &mut NewChunk) {}
}

struct Plain;

impl Generator for Plain {
    fn name(&self) -> &str {
        "plain"
    }

    fn version(&self) -> u32 {
        2
    }

    fn generate(&self, chunk: &mut NewChunk<'_>) {
        let (rect, seed): (CellRect, u64) = (chunk.rect(), chunk.seed());
        let materials: &Materials = chunk.materials();
        let stone = materials.id("stone").unwrap();
        let ground = self.horizon(seed, 0);
        rect.cells().filter(|pos| pos.y >= ground).for_each(|pos| chunk.set(pos, stone));
    }

    fn horizon(&self, seed: u64, _: i32) -> i32 {
        seed as i32
    }
}

#[test]
fn endless_worlds() -> Result<()> {
    let empty: &dyn Generator = &Empty;
    assert_eq!((empty.name(), empty.version(), empty.horizon(1, 2)), ("empty", 1, 0));
    let mut world: World = World::endless(&options().generator(Plain))?;
    let view = CellRect::centred((5_000, 0), 64, 64);
    world.apply(&Edit::view(view))?;
    world.set_regions(&[CellRect::new((0, 0), 8, 8)])?;
    let parts: (bool, CellRect) = (world.is_endless(), world.view());
    assert_eq!(parts, (true, view));
    world.apply(&Edit::look((100, 0)))?;
    assert_eq!(world.view(), CellRect::centred((100, 0), 1920, 1080));
    assert_eq!(
        [6, 7].map(|y| world.get((-9, y)).map(|cell| cell.kind)),
        [Some(Kind::Air), Some(Kind::Solid)]
    );
    Ok(())
}

#[test]
fn stamps_and_maps() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.png");
    let mut world = World::boxed(8, 8, &options())?;
    world.set((0, 0), id(&world, "steel")?)?;
    let stamp: Stamp = world.copy(CellRect::new((0, 0), 3, 2))?;
    let turned: Stamp = stamp.flipped().rotated();
    let size: (u32, u32) = (turned.width(), turned.height());
    let names: [Option<&str>; 2] = [turned.name_at(1_u32, 2_u32), turned.name_at(0, 0)];
    assert_eq!((size, names), ((2, 3), [Some("steel"), None]));
    world.apply(&Edit::paste((4, 4), &stamp))?;
    assert_eq!(count(&world, "steel")?, 2.0);

    stamp.write_png(&path, world.materials())?;
    let keys: [(Rgb, MaterialId); 1] = [(Rgb(128, 128, 128), id(&world, "wood")?)];
    let (read, note): (Stamp, Option<String>) = Stamp::read_png(&path, world.materials(), &keys)?;
    assert_eq!((read.name_at(0, 0), note), (Some("wood"), None));
    assert_eq!(count(&Scene::open(&path, &options().key(Rgb(128, 128, 128), "gold"))?.world, "gold")?, 1.0);
    Ok(())
}

#[test]
fn scenes_and_recordings() -> Result<()> {
    let names: Vec<&'static str> = Scene::names().collect();
    assert!(["endless", "sandfall", "mix", "dam", "settled"].iter().all(|name| names.contains(name)));
    let Scene { world, end, notes, .. } = Scene::from_toml("s.toml", "size = [9, 5]\nend = 3", &options())?;
    let parts: (World, Option<u64>, Vec<String>) = (world, end, notes);
    assert_eq!((parts.0.bounds().area(), parts.1, parts.2.len()), (45, Some(3), 0));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("play.toml");
    let mut world = Scene::open("dam-64", &options())?.world;
    let mut recording: Recording = Recording::create(&path, "dam-64", &world)?;
    let edit = Edit::circle((50, 10), 3, id(&world, "sand")?);
    world.apply(&edit)?;
    recording.add(&world, &edit);
    world.step()?;
    recording.flush(&world)?;
    let mut replay: Scene = Scene::open(&path, &options())?;
    replay.world.step()?;
    assert_eq!((replay.end, replay.world.hash()?), (Some(1), world.hash()?));
    Ok(())
}

#[test]
fn world_files() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let [path, copy] = ["w.grainfall", "copy.grainfall"].map(|name| folder.path().join(name));
    let mut world = World::boxed(64, 64, &options())?;
    world.set((5, 5), id(&world, "sand")?)?;
    world.set_note("here");
    world.set_note(String::from("there"));
    world.save_to(&path)?;
    world.step()?;
    let started: bool = world.checkpoint()?;
    assert!(started);
    loop {
        let outcome: Option<Result<()>> = world.poll_checkpoint();
        match outcome {
            Some(outcome) => break outcome?,
            None => std::thread::yield_now(),
        }
    }
    world.step()?;
    world.save()?;
    world.save_copy(&copy)?;
    let file: Option<&Path> = world.file();
    assert_eq!(file, Some(path.as_path()));
    let hash = world.hash()?;
    drop(world);
    for path in [path, copy] {
        let opened: World = World::open(path, &Options::default())?;
        let note: &str = opened.note();
        assert_eq!((note, opened.hash()?), ("there", hash));
    }
    Ok(())
}

#[test]
fn pictures() -> Result<()> {
    let zooms: [Zoom; 3] = [Zoom::ONE, Zoom::magnified(2_u32), Zoom::reduced(4_u32)];
    let scales: [f64; 3] = zooms.map(Zoom::scale);
    assert_eq!(scales, [1.0, 2.0, 0.25]);
    let world = World::boxed(8, 4, &options())?;
    let camera: Camera = Camera::new((4.0_f64, 2.0_f64), 16_u32, 8_u32, zooms[1]);
    assert_eq!(camera, Camera::showing(world.bounds(), zooms[1]));
    let frame: ((u32, u32), Zoom, CellRect) = (camera.size(), camera.zoom(), camera.rect());
    let places: (CellPos, (i64, i64)) = (camera.cell_at(5_i32, 3_i32), camera.pixel_of(CellPos::new(2, 1)));
    assert_eq!((frame, places), (((16, 8), zooms[1], world.bounds()), (CellPos::new(2, 1), (4, 2))));

    let mut renderer: Renderer = Renderer::new();
    renderer.set_budget(Some(Duration::ZERO));
    renderer.set_budget(None);
    for look in [Look::Natural, Look::Flat, Look::Heat] {
        renderer.set_look(look);
        let changed: bool = renderer.draw(&world, &camera)?;
        let complete: bool = renderer.is_complete();
        let pixels: &[u32] = renderer.pixels();
        assert!(changed && complete && pixels.len() == 16 * 8);
    }
    assert_eq!(Look::default(), Look::Natural);
    Ok(())
}
