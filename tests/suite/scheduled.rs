//! Whatever is scheduled and saved, or recorded, opens again and does the same.

use grainfall::{CellRect, Edit, Materials, Options, Recording, Scene, WORLD_LIMIT, World};

use crate::{
    rig::{Void, steps},
    storage::place,
};

fn options() -> Options {
    Options::new().generator(Void).threads(1)
}

fn with(names: &[&str]) -> Materials {
    let text: String =
        names.iter().map(|name| format!("[[material]]\nname = '{name}'\nparent = 'stone'\n")).collect();
    Materials::default().with_toml("mine.toml", &text).unwrap()
}

/// Every kind of edit, at and past the edge of the world. Each can be made after those before it.
fn awkward_edits(world: &World) -> Vec<Edit> {
    let (brought, stone) = (with(&["grit"]), world.materials().id("stone").unwrap());
    let grit = brought.id("grit").unwrap();
    let stamp = {
        let mut source = World::boxed(20, 20, &Options::new().materials(brought.clone())).unwrap();
        source.apply(&Edit::circle((9, 9), 9, grit)).unwrap();
        source.copy(source.bounds()).unwrap()
    };
    let mut edits = vec![
        Edit::materials(&brought),
        Edit::rect(CellRect::new((0, 0), 30, 30), grit).chance(0.9),
        Edit::circle((5, 5), 9, stone).replacing(grit),
        Edit::fill((5, 5), grit),
        Edit::view(CellRect::between((i32::MIN, 0), (i32::MAX, 9))),
        Edit::heat((5, 5), 9, f32::NAN),
        Edit::impulse((5, 5), 9, (f32::NEG_INFINITY, f32::INFINITY)),
        Edit::wind((5, 5), 9, (f32::NEG_INFINITY, f32::INFINITY)),
        Edit::blast((5, 5), 3).strength(f32::NEG_INFINITY).temperature(f32::INFINITY),
    ];
    for at in [(-WORLD_LIMIT - 5, 0), (0, WORLD_LIMIT + 5), (i32::MIN, i32::MIN), (i32::MAX, i32::MAX)] {
        edits.extend([
            Edit::mark(),
            Edit::rect(CellRect::centred(at, 30, 30), stone),
            Edit::circle(at, 12, grit),
            Edit::line(at, (at.0.saturating_add(40), at.1.saturating_sub(40)), 1, stone),
            Edit::paste(at, &stamp),
            Edit::heat(at, 9, 200.0),
            Edit::blast(at, 8),
            Edit::impulse(at, 9, (1.0, 1.0)),
            Edit::wind(at, 9, (1.0, 1.0)),
            Edit::clear(CellRect::centred(at, 3, 3)),
            Edit::undo(),
            Edit::redo(),
            Edit::view(CellRect::centred(at, 9, 9)),
        ]);
    }
    edits
}

#[test]
fn every_scheduled_edit_is_saved_as_it_is() {
    let (_folder, path) = place();
    let mut world = World::endless(&options()).unwrap();
    let edits = awkward_edits(&world);
    let ticks = edits.len() as u64;
    for (tick, edit) in (1..=ticks).rev().zip(edits.into_iter().rev()) {
        world.schedule(tick, edit).unwrap();
    }
    world.schedule(u64::MAX, Edit::mark()).unwrap();
    world.save_copy(&path).unwrap();
    let mut resumed = World::open(&path, &options()).unwrap();
    assert_eq!(resumed.hash().unwrap(), world.hash().unwrap());
    steps(&mut world, ticks);
    steps(&mut resumed, ticks);
    assert_eq!(resumed.hash().unwrap(), world.hash().unwrap());
    assert_eq!(resumed.materials()[resumed.get((5, 5)).unwrap().material].name(), "grit");
}

#[test]
fn what_can_never_be_made_does_not_spoil_a_world() {
    let (_folder, path) = place();
    let mut world = World::endless(&options()).unwrap();
    for edit in [
        Edit::blast((0, 0), 300),
        Edit::impulse((0, 0), 300, (1.0, 1.0)),
        Edit::wind((0, 0), 300, (1.0, 1.0)),
        Edit::heat((0, 0), 5_000, 1.0),
        Edit::clear(CellRect::new((0, 0), 20_000, 1)),
    ] {
        assert!(world.schedule(5, edit).unwrap_err().to_string().contains("limit"));
    }
    assert!(
        world.schedule(5, Edit::wind((5, 5), 9, (f32::NAN, 0.0))).unwrap_err().to_string().contains("NaN")
    );
    let foreign = with(&["grit", "husk"]).id("husk").unwrap();
    world.schedule(5, Edit::circle((0, 0), 3, foreign)).unwrap();
    world.schedule(5, Edit::fill((0, 0), foreign)).unwrap();
    world.save_copy(&path).unwrap();
    assert_eq!(World::open(&path, &options()).unwrap().hash().unwrap(), world.hash().unwrap());
}

#[test]
fn every_recorded_edit_replays_as_it_was() {
    let (folder, _) = place();
    let path = folder.path().join("play.toml");
    let mut world = World::endless(&options()).unwrap();
    let mut recording = Recording::create(&path, "endless", &world).unwrap();
    for refused in [Edit::blast((0, 0), 300), Edit::circle((0, 0), 3, with(&["husk"]).id("husk").unwrap())] {
        assert!(world.apply(&refused).is_err());
        recording.add(&world, &refused);
    }
    for edit in awkward_edits(&world) {
        world.apply(&edit).unwrap();
        recording.add(&world, &edit);
        steps(&mut world, 1);
    }
    recording.flush(&world).unwrap();
    let Scene { world: mut replay, end, .. } = Scene::open(&path, &options()).unwrap();
    steps(&mut replay, end.unwrap());
    assert_eq!(replay.hash().unwrap(), world.hash().unwrap());
}
