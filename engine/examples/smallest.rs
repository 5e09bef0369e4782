//! Pours sand, lets it settle and prints the pile.

use grainfall::{Edit, Options, World};

fn main() -> grainfall::Result<()> {
    let mut world = World::boxed(60, 24, &Options::new())?;
    let sand = world.materials().id("sand")?;
    world.apply(&Edit::circle((30, 8), 8, sand))?;
    while !world.is_asleep() {
        world.step()?;
    }
    for y in 0..24 {
        let is_sand = |x| world.get((x, y)).is_some_and(|cell| cell.material == sand);
        println!("{}", (0..60).map(|x| if is_sand(x) { '#' } else { ' ' }).collect::<String>());
    }
    Ok(())
}
