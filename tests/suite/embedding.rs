//! What a game asks of a world.

use grainfall::{
    Camera, CellRect, ChangeTracker, Edit, Event, Generator, Kind, Look, NewChunk, Options, Renderer, Scene,
    World, Zoom,
};
use rayon::{ThreadPoolBuilder, prelude::*};

use crate::rig::{rigs, steps};

#[test]
fn a_ray_stops_at_a_diagonal_wall() {
    for mut rig in rigs(100, 100) {
        (0..100).for_each(|x| rig.set((x, 99 - x), "glass"));
        let solid = |cell: &grainfall::Cell| cell.kind == Kind::Solid;
        let hit = rig.world.raycast(rig.at((0, 0)), rig.at((99, 99)), solid).unwrap();
        assert_eq!(hit.cell.material, rig.id("glass"));
        assert_eq!(rig.world.get(hit.before).unwrap().kind, Kind::Air);
        assert!(rig.world.raycast(rig.at((0, 0)), rig.at((20, 50)), solid).is_none());
    }
}

#[test]
fn a_box_lands_steps_up_and_is_stopped() {
    for mut rig in rigs(100, 60) {
        rig.rect((30, 58), (99, 59), "stone");
        rig.rect((70, 50), (99, 59), "stone");
        let landed = rig.world.move_box(rig.area((5, 5), (8, 12)), 0, 200, 2).unwrap();
        assert!(landed.grounded && landed.blocked_y && landed.rect == rig.area((5, 52), (8, 59)));
        let walked = rig.world.move_box(landed.rect, 90, 0, 2).unwrap();
        assert!(walked.blocked_x && walked.rect == rig.area((66, 50), (69, 57)));
        assert_eq!(rig.world.move_box(landed.rect, 90, 0, 1).unwrap().rect, rig.area((26, 52), (29, 59)));
    }
}

#[test]
fn pushing_aside_and_impulses_lose_nothing() {
    for mut rig in rigs(100, 100) {
        rig.rect((0, 80), (99, 99), "sand");
        assert_eq!(rig.world.push_aside(rig.area((48, 75), (51, 84))).unwrap(), 20);
        assert_eq!(rig.name((49, 82)), "air");
        rig.apply(Edit::impulse(rig.at((20, 82)), 6, (2.0, -5.0)));
        rig.run(10);
        assert!(rig.world.particles().any(|(pos, _)| pos.y < rig.at((0, 55)).y));
        rig.settle(1_000);
        assert_eq!(rig.total("sand"), 2000.0);
    }
}

#[test]
fn changes_name_only_the_chunks_that_changed() {
    let (mut world, mut tracker) =
        (World::boxed(200, 200, &Options::new()).unwrap(), ChangeTracker::default());
    assert_eq!(world.changes(&mut tracker).len(), 16);
    world.set((70, 70), world.materials().id("wood").unwrap()).unwrap();
    world.step().unwrap();
    assert_eq!(world.changes(&mut tracker), [CellRect::new((64, 64), 64, 64)]);
    assert_eq!(world.changes(&mut tracker), []);
}

#[test]
fn explosions_are_reported_when_asked_for() {
    let mut world = World::boxed(64, 64, &Options::new()).unwrap();
    world.apply(&Edit::blast((9, 9), 5)).unwrap();
    assert_eq!(world.events(), []);
    world.set_events(true);
    world.apply(&Edit::blast((9, 9), 5)).unwrap();
    assert!(matches!(world.events(), [Event::Explosion { radius: 5, .. }]));
}

#[test]
fn redrawing_what_changed_equals_drawing_afresh_and_changes_nothing() {
    for (scene, zoom) in
        [("volcano", Zoom::ONE), ("waterfall", Zoom::magnified(3)), ("circuit", Zoom::reduced(2))]
    {
        let open = || Scene::open(scene, &Options::new()).unwrap().world;
        let (mut world, mut undrawn, mut renderer) = (open(), open(), Renderer::new());
        for frame in 0..30 {
            steps(&mut world, 5);
            let (camera, mut fresh) =
                (Camera::new((120.0 + f64::from(frame / 10) * 33.0, 120.0), 400, 300, zoom), Renderer::new());
            renderer.draw(&world, &camera).unwrap();
            fresh.draw(&world, &camera).unwrap();
            assert!(renderer.pixels() == fresh.pixels(), "{scene}, frame {frame}");
        }
        steps(&mut undrawn, 150);
        assert_eq!(world.hash().unwrap(), undrawn.hash().unwrap());
    }
}

#[test]
fn the_flat_look_shows_plain_colours_and_levels() {
    let mut world = World::boxed(3, 2, &Options::new()).unwrap();
    world.set((0, 1), world.materials().id("water").unwrap()).unwrap();
    world.set((2, 1), world.materials().id("steel").unwrap()).unwrap();
    steps(&mut world, 5);
    let mut pixels = [0; 6];
    world.draw(world.bounds(), Look::Flat, &mut pixels).unwrap();
    assert!(pixels[..3] == [0x707070; 3] && pixels[3] & 0xff > 0xe0);
    let mut renderer = Renderer::new();
    renderer.set_look(Look::Flat);
    renderer.draw(&world, &Camera::showing(CellRect::new((0, 1), 1, 1), Zoom::magnified(20))).unwrap();
    assert!(
        renderer.pixels()[..180].iter().all(|&it| it == 0x707070)
            && renderer.pixels()[220..].iter().all(|&it| it == pixels[3])
    );
}

#[test]
fn worlds_step_inside_a_hosts_rayon_pool() {
    let hash_on = |threads| {
        let mut world = Scene::open("mix-512", &Options::new().threads(threads)).unwrap().world;
        steps(&mut world, 20);
        world.hash().unwrap()
    };
    let host = ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    assert_eq!(host.broadcast(|thread| hash_on(1 + thread.index() % 3)), [hash_on(1); 5]);
}

#[test]
fn a_generator_may_use_rayon() {
    struct Stripes;

    impl Generator for Stripes {
        fn name(&self) -> &str {
            "stripes"
        }

        fn generate(&self, chunk: &mut NewChunk) {
            let stone = chunk.materials().id("stone").unwrap();
            let cells: Vec<_> = chunk.rect().cells().collect();
            let ground: Vec<_> = cells.into_par_iter().filter(|pos| pos.y % 2 == 0).collect();
            ground.into_iter().for_each(|pos| chunk.set(pos, stone));
        }
    }

    let world = World::endless(&Options::new().threads(4).generator(Stripes)).unwrap();
    let totals = world.totals(CellRect::new((-200, -200), 400, 400)).unwrap();
    assert_eq!(totals.of(world.materials().id("stone").unwrap()).cells(), 80_000.0);
}

#[test]
fn the_readmes_profile_is_valid_toml_and_names_real_packages() {
    let block = include_str!("../../engine/README.md").split("```toml").nth(1).unwrap();
    let manifest: toml::Table = block.split("```").next().unwrap().parse().unwrap();
    let profiles = manifest["profile"].as_table().unwrap();
    assert!(profiles["dev"]["package"]["grainfall"]["opt-level"].as_integer() > Some(0));
    for name in profiles.values().flat_map(|profile| profile["package"].as_table().unwrap().keys()) {
        assert!(include_str!("../../Cargo.lock").contains(&format!("name = \"{name}\"")), "{name}");
    }
}
