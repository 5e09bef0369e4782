//! Marks for what games use.

use grainfall::{CellRect, Edit, Layer, Materials, Options, Renderer, Scene, World};

use crate::{Mark::AtMost, inferno::frames, ms, report, scene, ticks, typical};

/// What a snapshot and a restore cost, in ticks, in a world that goes back by 8 again and again. Ticks that follow a
/// snapshot copy each chunk that they change, and that counts as the snapshot's.
fn rollback(name: &str, make: impl Fn() -> World) {
    let costs = || {
        let [mut plain, mut world] = [make(), make()];
        let (mut tick, mut snapshot, mut restore) = (0.0, 0.0, 0.0);
        for _ in 0..10 {
            let usual = ticks(&mut plain, 8);
            let mut kept = Vec::new();
            snapshot += ms(|| {
                (0..8).for_each(|_| {
                    kept.push(world.snapshot());
                    world.step().unwrap();
                })
            }) / 8.0
                - usual;
            let now = world.snapshot();
            restore += ms(|| world.restore(&kept[0]).unwrap());
            world.restore(&now).unwrap();
            tick += usual;
        }
        [snapshot / tick, restore / tick]
    };
    report(&format!("a snapshot of {name}, in its ticks"), typical(|| costs()[0]), AtMost(2.0));
    report("restoring it, the same", typical(|| costs()[1]), AtMost(2.0));
}

pub fn marks() {
    rollback("mix-512", || scene("mix-512", 1));
    rollback("a 512 box with a flood, 100 bodies and a blast", || {
        let mut world = scene("dam-512", 1);
        let wood = world.materials().id("wood").unwrap();
        (0..100).for_each(|at| {
            world
                .apply(
                    &Edit::rect(CellRect::new((270 + at % 10 * 22, 200 + at / 10 * 25), 14, 14), wood)
                        .loose(),
                )
                .unwrap()
        });
        world.apply(&Edit::blast((380, 470), 60)).unwrap();
        world
    });
    let rgba = typical(|| {
        let [usual, clear] = frames([Renderer::new(), Renderer::of(Layer::All)]);
        clear / usual
    });
    report("drawing 1920×1080 as RGBA, over the usual format", rgba, AtMost(1.1));

    let tags: String = (0..100).map(|at| format!("'t{at}', ")).collect();
    let reaction = |at| {
        format!(
            "[[reaction]]\ninputs = ['tag:t{at}', 'tag:liquid']\noutputs = ['glass', 'same']\nmin_temperature = 500\n"
        )
    };
    let text = format!(
        "[[material]]\nname = 'sand'\ntags = [{tags}]\n{}",
        (0..100).map(reaction).collect::<String>()
    );
    let options =
        Options::new().threads(1).materials(Materials::default().with_toml("hot.toml", &text).unwrap());
    let cost = typical(|| {
        ticks(&mut Scene::open("mix-256", &options).unwrap().world, 200)
            / ticks(&mut scene("mix-256", 1), 200)
    });
    report("cold mix-256 with 100 reactions that need 500 °C, over none", cost, AtMost(1.1));
}
