//! What the natural look shows.

use std::time::Duration;

use grainfall::{Camera, CellRect, Edit, Look, Options, Renderer, Scene, World, Zoom};

use crate::rig::{Rig, spread};

fn paint(world: &mut World, (x, y, width, height): (i32, i32, u32, u32), name: &str) {
    world
        .apply(&Edit::rect(CellRect::new((x, y), width, height), world.materials().id(name).unwrap()))
        .unwrap();
}

fn pixels(world: &World, (x, y, width, height): (i32, i32, u32, u32)) -> Vec<u32> {
    let mut pixels = vec![0; (width * height) as usize];
    world.draw(CellRect::new((x, y), width, height), Look::Natural, &mut pixels).unwrap();
    pixels
}

fn light(pixel: u32) -> f64 {
    pixel.to_le_bytes().map(f64::from).iter().sum::<f64>() / 3.0
}

fn mean(pixels: &[u32]) -> f64 {
    pixels.iter().map(|&it| light(it)).sum::<f64>() / pixels.len() as f64
}

fn seen(world: &World, (x, y): (i32, i32)) -> f64 {
    mean(&pixels(world, (x, y, 8, 8)))
}

/// Solid stone from y = 0 down to 800, under the open sky.
fn quarry() -> World {
    let mut world = World::endless(&Options::new().threads(1)).unwrap();
    paint(&mut world, (-400, -300, 800, 300), "air");
    paint(&mut world, (-400, 0, 800, 800), "stone");
    world
}

#[test]
fn daylight_fades_into_the_ground_and_goes_down_a_shaft() {
    let mut world = quarry();
    let [top, deep] = [0, 120].map(|y| seen(&world, (100, y)));
    paint(&mut world, (96, 0, 24, 100), "air");
    paint(&mut world, (200, 70, 24, 30), "air");
    let [shaft, pocket] = [104, 208].map(|x| seen(&world, (x, 80)));
    assert!(top > 1.7 * deep && shaft > 1.4 * pocket, "{top} {deep} {shaft} {pocket}");
    assert!(seen(&world, (104, 8)) > 60.0, "a hole at the surface is not black");
}

#[test]
fn lava_lights_a_cave_and_a_wall_casts_a_shadow() {
    let mut world = quarry();
    paint(&mut world, (-100, 400, 200, 64), "air");
    let dark = seen(&world, (40, 440));
    paint(&mut world, (-24, 400, 8, 64), "steel");
    paint(&mut world, (-8, 448, 16, 16), "lava");
    let [lit, shaded] = [40, -48].map(|x| seen(&world, (x, 440)));
    assert!(lit > 1.4 * dark && shaded < 1.1 * dark, "{dark} {lit} {shaded}");
}

#[test]
fn coal_differs_from_a_cave_and_a_setting_keeps_both_visible() {
    let mut world = quarry();
    paint(&mut world, (0, 400, 32, 32), "air");
    paint(&mut world, (32, 400, 32, 32), "coal");
    let [cave, coal] = [8, 40].map(|x| seen(&world, (x, 408)));
    let mut renderer = Renderer::new();
    renderer.set_darkness(false);
    renderer.draw(&world, &Camera::showing(CellRect::new((8, 408), 8, 8), Zoom::ONE)).unwrap();
    assert!(cave > 1.4 * coal && mean(renderer.pixels()) > 1.7 * cave, "{cave} {coal}");
}

#[test]
fn scattered_gas_is_one_soft_volume_and_thick_flame_is_brightest() {
    let mut world = World::boxed(256, 64, &Options::new()).unwrap();
    let empty = seen(&world, (28, 28));
    for (x, name, chance) in [(0, "steam", 0.3), (64, "fire", 0.1), (192, "fire", 1.0)] {
        let rect = CellRect::new((x, 0), 64, 64);
        world.apply(&Edit::rect(rect, world.materials().id(name).unwrap()).chance(chance)).unwrap();
    }
    let steam = pixels(&world, (16, 16, 32, 32));
    assert!(steam.iter().all(|&it| light(it) > empty + 5.0), "no gaps");
    assert!(steam.windows(2).all(|it| (light(it[0]) - light(it[1])).abs() < 60.0), "no specks");
    assert!(seen(&world, (220, 28)) > 200.0 && seen(&world, (90, 28)) < 170.0);
}

#[test]
fn glass_and_falling_water_show_against_the_sky() {
    let mut world = quarry();
    let sky = seen(&world, (0, -100));
    paint(&mut world, (0, -110, 2, 30), "glass");
    paint(&mut world, (20, -200, 2, 60), "water");
    (0..20).for_each(|_| world.step().unwrap());
    let top =
        (-200..0).find(|&y| world.get((20, y)).unwrap().material != grainfall::MaterialId::AIR).unwrap();
    for shown in [(0, -100, 2, 8), (20, top + 10, 2, 20)] {
        assert!((mean(&pixels(&world, shown)) - sky).abs() > 20.0, "{shown:?}");
    }
}

#[test]
fn no_seam_parts_a_jet_from_its_lake() {
    let mut rig = Rig::new(CellRect::new((0, 0), 256, 256), Options::new());
    rig.rect((0, 120), (149, 255), "steel");
    rig.rect((0, 40), (149, 119), "water");
    rig.run(30);
    assert!((100..120).all(|y| rig.name((149, y)) == "water" && rig.name((150, y)) == "air"));
    let lights: Vec<_> = pixels(&rig.world, (140, 100, 14, 20)).into_iter().map(light).collect();
    assert!(spread(&lights) < 15.0, "{lights:?}");
}

#[test]
fn a_jet_reaches_the_pool_that_it_falls_into() {
    let mut rig = Rig::new(CellRect::new((0, 0), 128, 256), Options::new());
    rig.rect((0, 0), (127, 99), "water");
    rig.rect((0, 100), (127, 104), "steel");
    rig.rect((60, 100), (67, 104), "air");
    rig.rect((0, 230), (127, 255), "water");
    rig.run(40);
    for _ in 0..10 {
        rig.run(1);
        let [stream, sky] = [64, 20].map(|x| pixels(&rig.world, (x, 150, 1, 80)));
        let dry = (0..80).filter(|&y| stream[y] == sky[y] && rig.name((64, 150 + y as i32)) == "air");
        assert_eq!(dry.count(), 0, "tick {}", rig.world.tick());
    }
}

#[test]
fn moving_water_foams_and_still_water_does_not() {
    let mut world = Scene::open("dam-128", &Options::new()).unwrap().world;
    let foam =
        |world: &World| pixels(world, (0, 0, 128, 128)).iter().filter(|&&it| light(it) > 195.0).count();
    (0..40).for_each(|_| world.step().unwrap());
    assert!(foam(&world) > 50, "{}", foam(&world));
    while !world.is_asleep() {
        world.step().unwrap();
    }
    assert_eq!(foam(&world), 0);
}

#[test]
fn a_texture_comes_from_the_material_file() {
    let text = "[[material]]\nname = 'tile'\nkind = 'solid'\ncolours = ['gray', 'gray']\ntexture = 'courses'";
    let materials = grainfall::Materials::default().with_toml("tile.toml", text).unwrap();
    let mut world = World::boxed(64, 64, &Options::new().materials(materials)).unwrap();
    paint(&mut world, (0, 8, 64, 8), "tile");
    let [face, mortar] = [10, 11].map(|y| mean(&pixels(&world, (0, y, 64, 1))));
    assert!(mortar > face + 30.0, "{face} {mortar}");
}

#[test]
fn a_capture_keeps_its_moment_and_threads_change_no_pixel() {
    let mut world = Scene::open("volcano", &Options::new()).unwrap().world;
    (0..150).for_each(|_| world.step().unwrap());
    let (camera, mut now, mut later) =
        (Camera::showing(world.bounds(), Zoom::ONE), Renderer::new(), Renderer::new());
    now.draw(&world, &camera).unwrap();
    let capture = world.capture(&camera, Look::Natural);
    (0..20).for_each(|_| world.step().unwrap());
    later.set_threads(3).unwrap();
    std::thread::scope(|scope| _ = scope.spawn(|| later.draw_capture(&capture).unwrap()));
    assert!(now.pixels() == later.pixels());
}

#[test]
fn a_far_picture_has_no_holes_before_it_is_complete() {
    let (world, mut renderer) = (World::endless(&Options::new()).unwrap(), Renderer::new());
    renderer.set_budget(Some(Duration::ZERO));
    renderer.draw(&world, &Camera::new((1e6, 0.0), 400, 200, Zoom::reduced(8))).unwrap();
    assert!(!renderer.is_complete() && renderer.pixels().iter().all(|&it| light(it) > 25.0));
}

#[test]
fn a_stored_chunk_that_was_changed_is_drawn_anew() {
    let (mut world, mut renderer) = (quarry(), Renderer::new());
    let camera = Camera::showing(CellRect::new((0, -64), 64, 64), Zoom::ONE);
    for name in ["steel", "brick"] {
        world.apply(&Edit::look((0, 0))).unwrap();
        paint(&mut world, (0, -64, 64, 64), name);
        world.apply(&Edit::look((100_000, 0))).unwrap();
        renderer.draw(&world, &camera).unwrap();
        assert!(renderer.pixels() == pixels(&world, (0, -64, 64, 64)), "{name}");
    }
}

#[test]
fn a_beam_leaves_no_mark_outside_the_box() {
    let (mut world, mut renderer) = (World::boxed(64, 64, &Options::new()).unwrap(), Renderer::new());
    let camera = Camera::new((32.0, 32.0), 100, 100, Zoom::ONE);
    paint(&mut world, (10, 30, 3, 3), "laser");
    world.apply(&Edit::spark((10, 30))).unwrap();
    for _ in 0..60 {
        world.step().unwrap();
        renderer.draw(&world, &camera).unwrap();
    }
    let mut fresh = Renderer::new();
    fresh.draw(&world, &camera).unwrap();
    assert!(renderer.pixels() == fresh.pixels());
}
