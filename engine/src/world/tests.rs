//! What cannot be set up from outside.

use crate::{Options, Scene, base::simd::dispatch, grid::present::occurring, materials::tables::IdSet};

/// When a chunk forgets a material that has left it differs from run to run, so it may only ever save time.
#[test]
fn no_result_depends_on_how_soon_a_chunk_forgets_a_material() {
    let scenes = [("river", 700), ("harbour", 100), ("volcano", 100), ("timber", 100), ("boiler", 100)];

    for (name, ticks) in scenes {
        let [mut exact, mut stale] =
            [0, 1].map(|_| Scene::open(name, &Options::new().threads(1)).unwrap().world);
        let (materials, level) = (exact.materials().clone(), exact.sim.level);
        let gone = ["sawdust", "smoke", "oxygen", "fire", "oil", "water", "wood", "leaves", "steel", "snow"];
        let gone: IdSet =
            gone.iter().map(|name| materials.rank(materials.id(name).unwrap()).unwrap()).collect();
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
}
