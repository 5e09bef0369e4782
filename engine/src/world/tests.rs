//! What cannot be set up from outside.

use crate::{
    CellRect, Edit, Options, Scene, World,
    base::{chance::mix, simd::dispatch},
    grid::present::occurring,
    materials::tables::IdSet,
};

/// When a chunk forgets a material that has left it differs from run to run, so it may only ever save time.
#[track_caller]
fn assert_forgetting_changes_nothing(name: &str, make: impl Fn() -> World, gone: &[&str], ticks: u32) {
    let [mut exact, mut stale] = [make(), make()];
    let (materials, level) = (exact.materials().clone(), exact.sim.level);
    let gone: IdSet = gone.iter().map(|name| materials.rank(materials.id(name).unwrap()).unwrap()).collect();
    for _ in 0..ticks {
        for (world, extra) in [(&mut exact, IdSet::default()), (&mut stale, gone)] {
            for (_, slot) in world.sim.grid.entries().collect::<Vec<_>>() {
                let cells = &mut world.sim.grid[slot].chunk.get_mut().cells;
                cells.present =
                    extra | dispatch!(level, simd => occurring(simd, &cells.planes.0, cells.present));
            }
            world.step().unwrap();
        }
    }
    assert_eq!(exact.hash().unwrap(), stale.hash().unwrap(), "{name}");
}

#[test]
fn no_scene_depends_on_how_soon_a_chunk_forgets_a_material() {
    let gone = ["sawdust", "smoke", "oxygen", "fire", "oil", "water", "wood", "leaves", "steel", "snow"];
    for (name, ticks) in
        [("river", 700), ("harbour", 100), ("volcano", 100), ("timber", 100), ("boiler", 100)]
    {
        assert_forgetting_changes_nothing(
            name,
            || Scene::open(name, &Options::new().threads(1)).unwrap().world,
            &gone,
            ticks,
        );
    }
}

#[test]
fn no_jumble_depends_on_how_soon_a_chunk_forgets_a_material() {
    let materials = crate::Materials::default();
    let all: Vec<_> = materials.iter().map(|it| it.name()).collect();
    for seed in 0..std::env::var("JUMBLES").map_or(12, |it| it.parse().unwrap()) {
        let jumble = || {
            let mut world = World::boxed(140, 100, &Options::new().threads(1).seed(seed)).unwrap();
            for dab in 0..4 + seed % 4 * 12 {
                let [which, x, y, width, height, ..] = mix(1 + 100 * seed + dab).to_le_bytes().map(u32::from);
                let rect = CellRect::new((x as i32 % 140, y as i32 % 100), 1 + width % 24, 1 + height % 14);
                world
                    .apply(&Edit::rect(rect, materials.id(all[which as usize % all.len()]).unwrap()))
                    .unwrap();
            }
            world.schedule(5, Edit::blast((70, 60), 50)).unwrap();
            world
        };
        assert_forgetting_changes_nothing(&format!("seed {seed}"), jumble, &all, 80);
    }
}
