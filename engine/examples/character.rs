//! A little character walks to the right: over a heap, across a pond and through a wall.

use grainfall::{CellRect, Edit, Kind, MaterialId, Options, Result, World};

struct Character {
    body: CellRect,
    /// Cells a tick, downwards.
    speed: f32,
}

impl Character {
    /// Moves for one tick, and says how.
    fn update(&mut self, world: &mut World) -> Result<&'static str> {
        let mut wet = 0;
        world.visit(self.body, |_, cell| wet += u64::from(cell.kind == Kind::Liquid))?;
        let swimming = 2 * wet > self.body.area();
        self.speed = if swimming { -1.0 } else { (self.speed + 0.3).min(4.0) };

        let moved = world.move_box(self.body, 1, self.speed.ceil() as i32, if wet > 0 { 6 } else { 2 })?;
        self.body = moved.rect;
        if moved.blocked_y {
            self.speed = 0.0;
        }
        let eye = self.body.centre();
        let ahead =
            world.raycast(eye, eye.offset(4, 0), |cell| matches!(cell.kind, Kind::Solid | Kind::Powder));
        if moved.blocked_x && ahead.is_some() {
            world.apply(&Edit::rect(self.body.offset(2, 0), MaterialId::AIR))?;
            return Ok("digs");
        }
        Ok(if wet > 0 { "swims" } else { "walks" })
    }
}

fn main() -> Result<()> {
    let mut world = World::boxed(120, 36, &Options::new())?;
    for (name, from, to) in [
        ("stone", (0, 22), (119, 35)),
        ("sand", (20, 15), (27, 21)),
        ("water", (45, 22), (75, 32)),
        ("wood", (90, 4), (102, 21)),
    ] {
        world.apply(&Edit::rect(CellRect::between(from, to), world.materials().id(name)?))?;
    }
    (0..60).try_for_each(|_| world.step())?;

    let (mut hero, mut doing) = (Character { body: CellRect::new((2, 16), 3, 6), speed: 0.0 }, "");
    while hero.body.max().x < 115 && world.tick() < 600 {
        let now = hero.update(&mut world)?;
        if std::mem::replace(&mut doing, now) != now {
            println!("at x = {}, {now}", hero.body.centre().x);
        }
        world.step()?;
    }

    let sign = |x, y| match world.get((x, y)).map(|cell| cell.kind) {
        _ if hero.body.contains((x, y).into()) => '@',
        Some(Kind::Solid) => '#',
        Some(Kind::Powder) => ':',
        Some(Kind::Liquid) => '~',
        _ => ' ',
    };
    (0..36).step_by(2).for_each(|y| println!("{}", (0..120).map(|x| sign(x, y)).collect::<String>()));
    Ok(())
}
