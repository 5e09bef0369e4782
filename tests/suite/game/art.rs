//! Layers, textures and the colours of cells.

use grainfall::{
    Camera, CellPos, CellRect, ChangeTracker, Edit, Image, Kind, Layer, Look, Options, Renderer, Rgb, Scene,
    World, Zoom,
};

use super::{boxed, id, paint};
use crate::rig::{cells_of, steps};

fn drawn(world: &World, layer: Layer, zoom: Zoom) -> Vec<[u8; 4]> {
    let mut renderer = Renderer::of(layer);
    renderer.draw(world, &Camera::showing(world.bounds(), zoom)).unwrap();
    renderer.rgba().as_chunks().0.to_vec()
}

/// Each pixel has a colour of its own.
fn rainbow(side: u32) -> Image {
    Image::new(
        side,
        side,
        &Vec::from_iter(
            (0..side * side).flat_map(|at| [(at % side * 8) as u8, (at / side * 8) as u8, 99, 255]),
        ),
    )
    .unwrap()
}

#[test]
fn layers_have_real_alpha_at_any_zoom() {
    let mut world = boxed(96, 32);
    paint(&mut world, (32, 0), (63, 31), "water");
    paint(&mut world, (64, 0), (95, 31), "brick");
    for zoom in [Zoom::ONE, Zoom::magnified(3), Zoom::reduced(2), Zoom::reduced(8)] {
        let samples = |layer| {
            let (pixels, scale) = (drawn(&world, layer, zoom), zoom.scale());
            [16.0, 48.0, 80.0]
                .map(|x| pixels[(16.0 * scale) as usize * (96.0 * scale) as usize + (x * scale) as usize])
        };
        let [air, water, brick] = samples(Layer::All);
        assert!(
            air == [0; 4]
                && (1..255).contains(&water[3])
                && water[2] > water[0]
                && brick[3] == 255
                && brick[0] > brick[2],
            "{zoom:?}"
        );
        assert_eq!(
            [samples(Layer::Ground), samples(Layer::Fluids)],
            [[air, air, brick], [air, water, air]],
            "{zoom:?}"
        );
        assert!(samples(Layer::Light).iter().all(|it| it[3] == 255 && it[0] > 100));
    }
}

#[test]
fn fluids_over_ground_make_the_whole_picture() {
    let mut world = Scene::open("volcano", &Options::new().threads(1)).unwrap().world;
    steps(&mut world, 300);
    let [all, ground, fluids] =
        [Layer::All, Layer::Ground, Layer::Fluids].map(|layer| drawn(&world, layer, Zoom::ONE));
    assert!(
        [&all, &ground, &fluids]
            .into_iter()
            .flatten()
            .all(|it| it[..3].iter().all(|&channel| channel <= it[3]))
    );
    let differs = |at: &usize| {
        (0..4).any(|it| {
            (u32::from(fluids[*at][it]) + u32::from(ground[*at][it]) * u32::from(!fluids[*at][3]) / 255)
                .abs_diff(all[*at][it].into())
                > 4
        })
    };
    // A flying grain is in front of everything in the one, and behind smoke in the other.
    assert!((0..all.len()).filter(differs).count() <= world.stats().particles);
    assert!(fluids.iter().filter(|it| (1..200).contains(&it[3])).count() > 1_000);
}

#[test]
fn what_is_reported_as_changed_covers_every_pixel_that_has() {
    let mut world = boxed(900, 192);
    paint(&mut world, (0, 0), (899, 191), "steel");
    paint(&mut world, (20, 100), (880, 150), "air");
    let (camera, mut renderer, mut tracker) =
        (Camera::showing(world.bounds(), Zoom::ONE), Renderer::new(), ChangeTracker::default());
    let [mut by_renderer, mut by_world] = [(); 2].map(|()| vec![0; 900 * 192]);
    for tick in 0..14 {
        match tick {
            2 => paint(&mut world, (120, 140), (126, 150), "lava"),
            6 => world.apply(&Edit::blast((190, 120), 12)).unwrap(),
            _ => steps(&mut world, 2),
        }
        renderer.draw(&world, &camera).unwrap();
        let rects = renderer
            .changed()
            .iter()
            .map(|it| CellRect::new((it.x as i32, it.y as i32), it.width, it.height));
        for (picture, rects) in
            [(&mut by_renderer, rects.collect()), (&mut by_world, world.changes(&mut tracker))]
        {
            assert!(tick == 0 || rects.iter().all(|it| it.max().x < 700));
            rects
                .iter()
                .flat_map(|it| it.cells())
                .map(|pos| (pos.y * 900 + pos.x) as usize)
                .for_each(|at| picture[at] = renderer.pixels()[at]);
            assert!(picture == renderer.pixels(), "tick {tick}");
        }
    }
}

#[test]
fn a_texture_repeats_across_the_world() {
    let mut world = boxed(100, 40);
    paint(&mut world, (0, 0), (99, 39), "stone");
    let (mut renderer, camera) = (Renderer::of(Layer::Ground), Camera::showing(world.bounds(), Zoom::ONE));
    renderer.draw(&world, &camera).unwrap();
    let usual = renderer.rgba().to_vec();
    renderer.set_texture(id("stone"), Some(&rainbow(30)));
    renderer.draw(&world, &camera).unwrap();
    let (pixels, light) = (renderer.rgba().as_chunks::<4>().0, drawn(&world, Layer::Light, Zoom::ONE));
    for at in 100..4_000 {
        let Rgb(red, green, blue) = rainbow(30).get(at as u32 % 100 % 30, at as u32 / 100 % 30).unwrap();
        assert!(
            [red, green, blue]
                .iter()
                .zip(0..)
                .all(|(&own, it)| (u32::from(own) * u32::from(light[at][it]) / 255)
                    .abs_diff(pixels[at][it].into())
                    < 3),
            "{at}"
        );
    }
    renderer.set_texture(id("stone"), None);
    renderer.draw(&world, &camera).unwrap();
    assert!(renderer.rgba() == usual);
}

#[test]
fn colours_go_with_their_cells_and_change_nothing_else() {
    let make = |is_coloured: bool| {
        let mut world = boxed(200, 150);
        paint(&mut world, (0, 120), (199, 149), "water");
        paint(&mut world, (50, 10), (69, 29), "sand");
        world.apply(&Edit::rect(CellRect::new((120, 10), 20, 20), id("gold")).loose()).unwrap();
        for x in [50, 120].into_iter().filter(|_| is_coloured) {
            world.apply(&Edit::recolour((x, 10), &rainbow(20))).unwrap();
        }
        world.schedule(12, Edit::impulse((60, 40), 25, (2.0, -2.0))).unwrap();
        steps(&mut world, 30);
        let mut world = World::from_bytes(&world.to_bytes().unwrap(), &Options::new().threads(1)).unwrap();
        steps(&mut world, 500);
        world
    };
    let (plain, mut world) = (make(false), make(true));
    assert!(cells_of(&plain, plain.bounds()) == cells_of(&world, world.bounds()));
    let colours = |world: &World, kind: Kind| {
        let places = world.bounds().cells().filter(|&pos| world.get(pos).unwrap().kind == kind);
        let mut colours: Vec<_> = places.map(|pos| world.colour(pos)).collect();
        colours.sort();
        colours
    };
    let mut all: Vec<_> = (0..400).map(|at| rainbow(20).get(at % 20, at / 20)).collect();
    all.sort();
    assert!(colours(&world, Kind::Powder) == all && colours(&world, Kind::Solid) == all);
    assert!([Kind::Liquid, Kind::Air].into_iter().all(|kind| colours(&world, kind) == colours(&plain, kind)));

    let copy = world.copy(world.bounds()).unwrap().flipped();
    let at = world.bounds().cells().find(|&pos| world.get(pos).unwrap().kind == Kind::Powder).unwrap();
    let (colour, mut pixel) = (world.colour(at).unwrap(), [0]);
    world.clear().unwrap();
    world.apply(&Edit::paste((0, 0), &copy)).unwrap();
    world.draw(CellRect::new(CellPos::new(199 - at.x, at.y), 1, 1), Look::Flat, &mut pixel).unwrap();
    assert_eq!(pixel, [colour.pixel()]);
}
