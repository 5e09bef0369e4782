//! A material and terrain of your own: slime that eats wooden hills.

use grainfall::{CellRect, Edit, Generator, Materials, NewChunk, Options, World};

const SLIME: &str = r#"
[[material]]
name = "slime"
parent = "water"
colour = "limegreen"
viscosity = 0.7

[[reaction]]
inputs = ["slime", "tag:organic"]
outputs = ["same", "slime"]
chance = 0.05
"#;

struct Hills;

impl Generator for Hills {
    fn name(&self) -> &str {
        "wooden hills"
    }

    fn generate(&self, chunk: &mut NewChunk) {
        let [wood, stone] = ["wood", "stone"].map(|name| chunk.materials().id(name).expect("it is built in"));
        let seed = chunk.seed();
        for pos in chunk.rect().cells().filter(|pos| pos.y >= self.horizon(seed, pos.x)) {
            chunk.set(pos, if pos.y < 60 { wood } else { stone });
        }
    }

    fn horizon(&self, _seed: u64, x: i32) -> i32 {
        (x.rem_euclid(200) - 100).abs() / 2
    }
}

fn main() -> grainfall::Result<()> {
    let materials = Materials::default().with_toml("slime.toml", SLIME)?;
    let (slime, wood) = (materials.id("slime")?, materials.id("wood")?);
    let mut world = World::endless(&Options::new().materials(materials).generator(Hills))?;
    world.apply(&Edit::circle((0, 0), 5, slime))?;
    for _ in 0..6 {
        let totals = world.totals(CellRect::centred((0, 0), 400, 200))?;
        println!(
            "tick {:3}: {:5.0} slime, {:5.0} wood",
            world.tick(),
            totals.of(slime).cells(),
            totals.of(wood).cells()
        );
        (0..100).try_for_each(|_| world.step())?;
    }
    Ok(())
}
