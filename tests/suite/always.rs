//! What holds in every scene.

use std::collections::{BTreeMap, BTreeSet};

use grainfall::{CellPos, CellRect, Edit, Kind, MaterialId, Materials, Options, World};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::rig::{Rig, rigs, rigs_with, steps};

/// Materials that do not react with each other.
const INERT: [&str; 11] =
    ["sand", "water", "oil", "steel", "air", "dirt", "mud", "mercury", "sawdust", "helium", "carbon dioxide"];

#[derive(Clone, Debug)]
struct Stroke {
    material: &'static str,
    from: (i32, i32),
    to: (i32, i32),
    /// Of a line. Without one it is a rectangle.
    radius: Option<u32>,
    chance: f64,
}

fn strokes(materials: &'static [&'static str]) -> impl Strategy<Value = Vec<Stroke>> {
    let point = || (0..150, 0..120);
    let parts = (
        prop::sample::select(materials),
        point(),
        point(),
        prop::option::of(0..4u32),
        prop::sample::select(&[1.0, 1.0, 0.6, 0.1][..]),
    );
    let stroke =
        parts.prop_map(|(material, from, to, radius, chance)| Stroke { material, from, to, radius, chance });
    prop::collection::vec(stroke, 3..14)
}

fn painted(strokes: &[Stroke], options: &Options) -> World {
    let mut world = World::boxed(150, 120, options).unwrap();
    for &Stroke { material, from, to, radius, chance } in strokes {
        let id = world.materials().id(material).unwrap();
        let edit = radius
            .map_or(Edit::rect(CellRect::between(from, to), id), |radius| Edit::line(from, to, radius, id));
        world.apply(&edit.chance(chance)).unwrap();
    }
    world
}

/// A blast, or an impulse or a gust with its velocity.
#[derive(Clone, Debug)]
struct Jolt {
    tick: u64,
    at: (i32, i32),
    radius: u32,
    velocity: Option<(f32, f32)>,
}

fn jolts() -> impl Strategy<Value = Vec<Jolt>> {
    let velocity = prop::option::of((-24f32..24.0, -24f32..24.0));
    let jolt = (0..120u64, (0..150, 0..120), 2..40u32, velocity);
    prop::collection::vec(
        jolt.prop_map(|(tick, at, radius, velocity)| Jolt { tick, at, radius, velocity }),
        1..6,
    )
}

fn jolted(mut world: World, jolts: &[Jolt]) -> World {
    for &Jolt { tick, at, radius, velocity } in jolts {
        let edit = match velocity {
            None => Edit::blast(at, radius),
            Some(velocity) if tick % 2 == 0 => Edit::impulse(at, radius, velocity),
            Some(velocity) => Edit::wind(at, radius, velocity),
        };
        world.schedule(tick + 1, edit).unwrap();
    }
    world
}

/// For each space that steel encloses, the fill of each material in it.
fn contents(world: &World) -> BTreeMap<(CellPos, MaterialId), u64> {
    let is_open = |pos: CellPos| world.get(pos).is_some_and(|cell| cell.kind != Kind::Solid);
    let (mut seen, mut contents) = (BTreeSet::new(), BTreeMap::new());
    for first in world.bounds().cells() {
        let mut next = vec![first];
        while let Some(pos) = next.pop() {
            if is_open(pos) && seen.insert(pos) {
                let cell = world.get(pos).unwrap();
                *contents.entry((first, cell.material)).or_default() += cell.amount.fill();
                next.extend([(0, 1), (1, 0), (0, -1), (-1, 0)].map(|(dx, dy)| pos.offset(dx, dy)));
            }
        }
    }
    contents.retain(|_, fill| *fill > 0);
    contents
}

/// Matter that the heat of a blast does not change, with enough steel to make many closed spaces.
fn fireproof() -> Materials {
    let define =
        |name: &str, fields: &str| format!("[[material]]\nname = '{name}'\ncolour = 'red'\n{fields}\n");
    let text = [
        define("grit", "kind = 'powder'"),
        define("chaff", "kind = 'powder'\ndensity = 0.1"),
        define("thin", "kind = 'liquid'\ndensity = 0.2"),
        define("thick", "kind = 'liquid'\nviscosity = 0.5"),
        define("light", "kind = 'gas'"),
        define("heavy", "kind = 'gas'\nheavy = true"),
    ];
    // With no flame for a blast to take.
    let cold = ["tnt", "gunpowder", "nitroglycerin", "frozen nitroglycerin", "methane", "plutonium"]
        .map(|name| format!("[[material]]\nname = '{name}'\nflame = 'air'\n"));
    Materials::default().with_toml("fireproof.toml", &(text.concat() + &cold.concat())).unwrap()
}

const FIREPROOF: [&str; 9] = ["grit", "chaff", "thin", "thick", "light", "heavy", "air", "steel", "steel"];

pub fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

pub fn conserves_and_sleeps(mut world: World, limit: u64) -> World {
    let (bounds, totals) = (world.bounds(), world.totals(world.bounds()).unwrap());
    while !world.is_asleep() && world.tick() < 300 {
        world.step().unwrap();
        assert!(world.totals(bounds).unwrap() == totals, "totals changed in tick {}", world.tick());
    }
    crate::rig::settle(&mut world, bounds, limit);
    assert!(world.totals(bounds).unwrap() == totals);
    assert_eq!(world.particles().count(), 0);
    world
}

proptest! {
    #![proptest_config(config(20))]

    #[test]
    fn random_walls_and_fills_conserve_and_sleep(strokes in strokes(&INERT[..5]), seed: u64, max_fall in 1..=32u8) {
        conserves_and_sleeps(painted(&strokes, &Options::new().threads(1).seed(seed).max_fall(max_fall)), 5_000);
    }

    #[test]
    fn so_do_gases_floaters_and_thick_liquids(strokes in strokes(&INERT), seed: u64) {
        conserves_and_sleeps(painted(&strokes, &Options::new().threads(1).seed(seed)), 30_000);
    }

    #[test]
fn blasts_gusts_and_impulses_lose_nothing_leak_nothing_and_all_lands(
        strokes in strokes(&FIREPROOF), jolts in jolts(), seed: u64,
    ) {
        let mut world = painted(&strokes, &Options::new().threads(1).seed(seed).materials(fireproof()));
        let steel = world.materials().id("steel").unwrap();
        // Walls one cell thick: a diagonal and a flat one.
        (0..120).for_each(|y| world.set((y + 15, y), steel).unwrap());
        world.apply(&Edit::rect(CellRect::new((0, 70), 150, 1), steel)).unwrap();
        let before = contents(&world);
        assert_eq!(contents(&conserves_and_sleeps(jolted(world, &jolts), 30_000)), before);
    }
}

/// Large enough that eight workers all take part, with every rule at work.
fn busy(options: &Options) -> World {
    let mut world = World::boxed(700, 650, options).unwrap();
    let mut paint = |name: &str, rect: CellRect, chance: f64| {
        world.apply(&Edit::rect(rect, world.materials().id(name).unwrap()).chance(chance)).unwrap();
    };
    INERT.iter().for_each(|name| paint(name, CellRect::new((0, 0), 700, 450), 0.08));
    paint("water", CellRect::new((0, 300), 300, 350), 1.0);
    paint("sand", CellRect::new((400, 470), 100, 180), 1.0);
    for name in
        ["wood", "lava", "fire", "gunpowder", "acid", "salt", "snow", "copper", "battery", "source", "plant"]
    {
        paint(name, CellRect::new((450, 100), 250, 200), 0.02);
    }
    world.schedule(10, Edit::blast((280, 500), 40)).unwrap();
    world.apply(&Edit::wind((600, 500), 120, (-5.0, 1.0))).unwrap();
    world.set_events(true);
    world
}

#[test]
fn deterministic_on_any_threads_and_simd() {
    let outcome = |threads, simd| {
        let mut world = busy(&Options::new().threads(threads).simd(simd).seed(5));
        steps(&mut world, 24);
        assert_eq!((world.stats().threads, world.stats().simd == "off"), (threads, !simd));
        (world.hash().unwrap(), world.events().to_vec())
    };
    let expected = outcome(1, true);
    for (threads, simd) in [(2, true), (3, true), (8, true), (8, false)] {
        assert_eq!(outcome(threads, simd), expected, "{threads} threads, SIMD {simd}");
    }
    let mut other = busy(&Options::new().seed(6));
    steps(&mut other, 24);
    assert_ne!(other.hash().unwrap(), expected.0);
}

#[test]
fn crowds_of_bodies_particles_and_blasts_are_deterministic() {
    for (scene, ticks) in [("acid-330x100", 25), ("nitro-400x130", 5)] {
        let outcome = |threads| {
            let mut world = grainfall::Scene::open(scene, &Options::new().threads(threads)).unwrap().world;
            steps(&mut world, ticks);
            (world.hash().unwrap(), world.stats().bodies, world.stats().particles)
        };
        let alone = outcome(1);
        assert!(scene.starts_with("nitro") || alone.1 > 50 && alone.2 > 2_000, "{alone:?}");
        assert_eq!(outcome(4), alone, "{scene}");
    }
}

#[test]
fn a_crowd_of_bodies_and_spray_loses_nothing() {
    let mut world = World::boxed(600, 200, &Options::new().threads(3)).unwrap();
    let [water, wood] = ["water", "wood"].map(|name| world.materials().id(name).unwrap());
    world.apply(&Edit::rect(CellRect::new((0, 140), 600, 60), water)).unwrap();
    for body in 0..150 {
        world
            .apply(&Edit::rect(CellRect::new((body % 50 * 12, 90 + body / 50 * 14), 9, 9), wood).loose())
            .unwrap();
    }
    let totals = world.totals(world.bounds()).unwrap();
    world.apply(&Edit::impulse((256, 150), 60, (3.0, -5.0))).unwrap();
    assert!(world.stats().bodies == 150 && world.stats().particles > 2_000);
    for _ in 0..150 {
        world.step().unwrap();
        assert!(world.totals(world.bounds()).unwrap() == totals, "in tick {}", world.tick());
    }
}

#[test]
fn deterministic_when_too_large_for_one_workers_cache() {
    let hash = |threads| {
        let mut world = grainfall::Scene::open("mix-1500", &Options::new().threads(threads)).unwrap().world;
        steps(&mut world, 10);
        world.hash().unwrap()
    };
    assert_eq!(hash(1), hash(3));
}

#[test]
fn no_cell_moves_twice_in_a_tick() {
    // A tracer among other matter: rising, sinking and sliding, across several borders.
    for (tracer, medium, chance, start) in [
        ("helium", "air", 1.0, 190),
        ("helium", "water", 1.0, 190),
        ("gravel", "water", 1.0, 5),
        ("gravel", "steel", 0.06, 5),
        ("gravel", "sand", 0.4, 5),
    ] {
        for mut rig in rigs_with(140, 200, Options::new().max_fall(1)) {
            rig.scatter((0, 0), (139, 199), medium, chance);
            let mut at = (51, start);
            rig.set(at, tracer);
            for _ in 0..150 {
                rig.run(1);
                let now = rig.find(tracer)[0].0;
                // An avalanche shifts a grain sideways to the next place in its row.
                let reach = if medium == "sand" && now.1 == at.1 { 16 } else { 1 };
                assert!(
                    (now.0 - at.0).abs() <= reach && (now.1 - at.1).abs() <= 1,
                    "{tracer} in {medium}: {at:?} to {now:?}"
                );
                at = now;
            }
            assert_ne!(at, (51, start));
        }
    }
}

#[test]
fn walls_one_cell_thick_are_watertight() {
    for (max_fall, diagonal) in [(1, true), (8, false), (32, true), (32, false)] {
        for mut rig in rigs_with(200, 400, Options::new().max_fall(max_fall)) {
            let wall = |x: i32| if diagonal { 199 + x } else { 330 };
            rig.rect((0, 0), (199, 150), "water");
            for name in ["sand", "oil", "mercury", "carbon dioxide"] {
                rig.scatter((0, 0), (199, 60), name, 0.2);
            }
            (0..200).for_each(|x| rig.set((x, wall(x)), "steel"));
            rig.rect((0, 380), (20, 399), "helium");
            for round in 0..6 {
                rig.run(40);
                rig.apply(Edit::impulse(rig.at((30 * round, 170)), 25, (-24.0 + 9.0 * round as f32, 24.0)));
            }
            rig.run(100);
            let (helium, origin) = (rig.id("helium"), rig.inside.min());
            let check = |pos: grainfall::CellPos, cell: grainfall::Cell| {
                let above = pos.y - origin.y < wall(pos.x - origin.x);
                assert!(
                    matches!(cell.kind, Kind::Air | Kind::Solid) || above != (cell.material == helium),
                    "{cell:?} at {pos:?}"
                );
            };
            rig.world.visit(rig.inside, check).unwrap();
            rig.world.particles().for_each(|(pos, cell)| check(pos, cell));
            assert_eq!(rig.total("helium"), 21.0 * 20.0);
        }
    }
}

#[test]
fn a_centred_blob_stays_centred() {
    for (name, ticks) in [("sand", 300), ("water", 60), ("smoke", 100)] {
        let mean_x = |seed: u64| {
            let mut rig =
                Rig::new(CellRect::new((-37 - seed as i32 * 7, 5), 201, 100), Options::new().seed(seed));
            rig.apply(Edit::circle(rig.at((100, 50)), 20, rig.id(name)));
            rig.run(ticks);
            rig.mean(name).0
        };
        let mean = (0..20).map(mean_x).sum::<f64>() / 20.0;
        assert!((mean - 100.0).abs() < 1.0, "{name}: {mean}");
    }
}

#[test]
fn liquid_and_gas_enter_an_empty_chunk_from_any_side() {
    for x in [63, 64] {
        let mut world = World::boxed(128, 8, &Options::new()).unwrap();
        let water = world.materials().id("water").unwrap();
        world.set((x, 7), water).unwrap();
        crate::rig::settle(&mut world, CellRect::new((0, 0), 128, 8), 500);
        assert_eq!(world.get((127 - x, 7)).unwrap().material, water);
    }
    for mut rig in rigs(200, 200) {
        rig.rect((90, 190), (110, 199), "helium");
        rig.settle(3_000);
        assert!(rig.mean("helium").1 < 2.0);
    }
}
