//! Determinism, resuming and sleep, over the whole catalogue.

use grainfall::{CellRect, Edit, Facing, Material, Materials, Options, World};
use proptest::prelude::*;

use crate::{always::config, rig::steps};

const SIZE: (i32, i32) = (140, 100);
/// What joins machines up and feeds them, so that they are more often at work.
const COMMON: [&str; 6] = ["copper", "dynamo", "battery", "water", "dirt", "sand"];

#[derive(Clone, Debug)]
struct Dab {
    material: prop::sample::Index,
    at: (i32, i32),
    size: (u32, u32),
    facing: usize,
    setting: u8,
}

fn dabs() -> impl Strategy<Value = Vec<Dab>> {
    let parts =
        (any::<prop::sample::Index>(), (0..SIZE.0, 0..SIZE.1), (1..24u32, 1..14u32), 0..4usize, 0..12u8);
    prop::collection::vec(
        parts.prop_map(|(material, at, size, facing, setting)| Dab { material, at, size, facing, setting }),
        30..110,
    )
}

fn painted(dabs: &[Dab], options: &Options, is_wanted: fn(&Material) -> bool) -> World {
    let mut world = World::boxed(SIZE.0 as u32, SIZE.1 as u32, options).unwrap();
    let materials = Materials::default();
    let common = COMMON.iter().cycle().take(60).map(|name| materials.id(name).unwrap());
    let ids: Vec<_> = materials.iter().filter(|it| is_wanted(it)).map(Material::id).chain(common).collect();
    for dab in dabs {
        let (id, rect) = (*dab.material.get(&ids), CellRect::new(dab.at, dab.size.0, dab.size.1));
        let chance = if materials[id].is_creature() { 0.1 } else { 1.0 };
        world
            .apply(&Edit::rect(rect, id).chance(chance).facing(Facing::ALL[dab.facing]).setting(dab.setting))
            .unwrap();
    }
    world
}

/// Either the whole catalogue, or without what would soon blow it all up.
fn choices() -> impl Strategy<Value = fn(&Material) -> bool> {
    let calm: fn(&Material) -> bool =
        |it| ["machines", "circuits", "works", "life", "creatures"].contains(&it.category());
    prop::sample::select(vec![calm, |_| true])
}

proptest! {
#![proptest_config(config(8))]

#[test]
fn any_threads_simd_or_resuming_gives_one_hash(dabs in dabs(), choice in choices(), seed: u64, stop in 1..150u64) {
    let (options, folder) = (Options::new().seed(seed), tempfile::tempdir().unwrap());
    let mut whole = painted(&dabs, &options.clone().threads(1), choice);
    steps(&mut whole, 200);
    let mut first = painted(&dabs, &options.threads(3).simd(false), choice);
    steps(&mut first, stop);
    first.save_to(folder.path().join("w.grainfall")).unwrap();
    drop(first);
    let mut second = World::open(folder.path().join("w.grainfall"), &Options::new().threads(2)).unwrap();
    steps(&mut second, 200 - stop);

    assert_eq!(second.hash().unwrap(), whole.hash().unwrap());
}

}

proptest! {
    #![proptest_config(config(3))]

    /// Some of these never sleep, as a clock does not. What does must be sound.
    #[test]
    fn what_sleeps_without_power_sleeps_soundly(dabs in dabs(), choice in choices(), seed: u64) {
        let mut world = painted(&dabs, &Options::new().threads(1).seed(seed), choice);
        steps(&mut world, 100);
        let (materials, bounds) = (world.materials().clone(), world.bounds());
        let restless = ["battery", "dynamo", "source", "torch", "clock", "not gate", "latch", "toggle", "matter sensor", "heat sensor", "pressure sensor"];
        let air = materials.id("air").unwrap();
        for material in materials.iter().filter(|it| it.is_creature() || restless.contains(&it.name())) {
            world.apply(&Edit::rect(bounds, air).replacing(material.id())).unwrap();
        }
        while !world.is_asleep() && world.tick() < 3_000 {
            world.step().unwrap();
        }
        prop_assume!(world.is_asleep());
        // Matter may be sealed in with no room to land.
        crate::rig::sleep_soundly(&mut world, bounds, 3_000);
    }
}

#[test]
fn the_catalogue_has_150_materials_and_no_two_do_the_same() {
    let materials = Materials::default();
    let descriptions: std::collections::BTreeSet<_> = materials.iter().map(Material::description).collect();
    assert!(descriptions.len() >= 150 && descriptions.len() == materials.iter().len());
}

#[test]
fn a_verb_used_wrongly_names_its_file_and_line() {
    for (fields, cause) in [
        ("kind = 'solid'\nblows = 3", "needs `conducts"),
        ("kind = 'liquid'\ngate = 'and'", "solids only"),
        ("kind = 'solid'\ngate = 'nand'", "`and`"),
        ("kind = 'solid'\nmoves = 'swims'", "needs `lives_in`"),
        ("kind = 'solid'\nspreads = 'over'", "need `spreads_on`"),
        ("kind = 'solid'\nforks = 2", "needs `stem`"),
        ("kind = 'solid'\nray_length = 5", "needs `ray`"),
        ("kind = 'solid'\nsplit_heat = 5", "is for a fuel"),
        ("parent = 'fish'\neats = ['kelpp']", "did you mean `kelp`"),
        ("parent = 'laser'\nray_length = 5000", "1024"),
        ("parent = 'sprout'\nforks = 9", "3"),
        ("parent = 'fan'\nconveys = true", "one thing"),
    ] {
        let text = format!("[[material]]\nname = 'odd'\ncolour = 'red'\n{fields}");
        let error = Materials::default().with_toml("odd.toml", &text).unwrap_err().to_string();
        assert!(error.starts_with("odd.toml:5: ") && error.contains(cause), "{fields}: {error}");
    }
}

#[test]
fn the_manuals_examples_of_verbs_load() {
    let blocks: Vec<_> = include_str!("../../../docs/verbs.md").split("```toml").skip(1).collect();
    for block in &blocks {
        let materials =
            Materials::default().with_toml("verbs.toml", block.split("```").next().unwrap()).unwrap();
        assert!(materials.iter().len() > Materials::default().iter().len());
    }
    assert_eq!(blocks.len(), 5);
}
