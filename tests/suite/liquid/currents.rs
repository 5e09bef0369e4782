//! What a current carries, what plunges into one, and how the flow is kept.

use grainfall::{CellRect, Edit, Kind, Options, World};

use super::{depths, highest, lakes, run_without_spikes};
use crate::{
    rig::{Rig, cells_of, largest_step, rigs, spread, steps},
    storage::place,
};

/// A lake 40 deep, with a bore about to run through it to the right.
fn bores() -> impl Iterator<Item = Rig> {
    lakes(600, 200, 40).map(|mut rig| {
        rig.rect((0, 80), (199, 159), "water");
        rig
    })
}

#[test]
fn the_current_is_what_moves_the_water() {
    for mut rig in bores() {
        rig.run(30);
        let (beyond, depth) =
            (|rig: &Rig| rig.total_in((230, 0), (599, 199), "water"), depths(&rig, "water")[230]);
        let (before, speed) = (beyond(&rig), f64::from(rig.world.current(rig.at((230, 190))).0));
        rig.run(1);
        let share = (beyond(&rig) - before) / (speed * depth);
        assert!(speed > 1.0 && (share - 1.0).abs() < 0.1, "{speed} {share}");
        let sinking: f32 = (120..160).map(|x| rig.world.current(rig.at((x, 150))).1).sum();
        assert!(sinking > 0.0, "the lake behind it sinks");
        for dry in [(230, 10), (230, 200)] {
            assert_eq!(rig.world.current(rig.at(dry)), (0.0, 0.0));
        }
        rig.settle(3_000);
        assert_eq!(rig.world.current(rig.at((230, 190))), (0.0, 0.0));
    }
}

#[test]
fn a_current_carries_what_floats_and_what_sinks() {
    for (name, row) in [("sawdust", 159), ("sand", 162)] {
        for mut rig in bores() {
            rig.run(if name == "sand" { 30 } else { 0 });
            rig.scatter((230, row), (260, row), name, 0.5);
            let (start, total) = (rig.mean(name).0, rig.total(name));
            rig.run(80);
            assert!(rig.mean(name).0 > start + 30.0, "{name}: {start} to {}", rig.mean(name).0);
            assert_eq!(rig.total(name), total);
        }
    }
}

#[test]
fn fast_water_moves_sand_off_its_bed_and_slow_water_does_not() {
    for (top, moves) in [(40, true), (170, false)] {
        for mut rig in rigs(600, 200) {
            rig.rect((0, 190), (599, 199), "steel");
            rig.rect((220, 190), (299, 199), "sand");
            rig.rect((0, 180), (599, 189), "water");
            rig.rect((0, top), (199, 189), "water");
            rig.run(200);
            let moved = rig.total_in((300, 0), (599, 199), "sand");
            assert!(if moves { moved > 20.0 } else { moved == 0.0 }, "{moved}");
        }
    }
}

/// The mean temperature of the water in an area.
fn warmth(rig: &Rig, from: (i32, i32), to: (i32, i32)) -> f32 {
    let mut water = cells_of(&rig.world, rig.area(from, to));
    water.retain(|cell| cell.kind == Kind::Liquid);
    water.iter().map(|cell| cell.temperature).sum::<f32>() / water.len() as f32
}

#[test]
fn heat_goes_with_the_water_through_a_u_tube_and_mixes() {
    for mut rig in lakes(200, 220, 40) {
        rig.rect((40, 0), (159, 203), "aerogel");
        rig.rect((0, 5), (39, 219), "water");
        rig.apply(Edit::heat(rig.at((-260, 110)), 300, 60.0));
        let hot = warmth(&rig, (0, 0), (39, 219));
        assert!(hot > 60.0 && warmth(&rig, (160, 0), (199, 219)) == 20.0);
        rig.run(120);
        let other = warmth(&rig, (160, 0), (199, 219));
        assert!(other > 25.0 && other < hot - 10.0, "{hot} {other}");
    }
}

#[test]
fn water_heated_from_below_rises() {
    for mut rig in lakes(100, 100, 80) {
        for _ in 0..40 {
            rig.heat((50, 99), 8, 6.0);
            rig.run(2);
        }
        rig.run(200);
        let [top, bottom] = [20, 85].map(|y| warmth(&rig, (0, y), (99, y + 14)));
        assert!(top > bottom + 0.5, "{top} {bottom}");
    }
}

#[test]
fn poured_sand_splashes_fans_out_and_raises_no_tower() {
    for mut rig in lakes(400, 300, 100) {
        let mut splashed = false;
        for tick in 0..200 {
            if tick % 3 == 0 && tick < 120 {
                rig.apply(Edit::circle(rig.at((200, 80)), 16, rig.id("sand")).chance(0.5));
            }
            run_without_spikes(&mut rig, tick + 1);
            splashed |=
                rig.world.particles().any(|(pos, it)| it.kind == Kind::Liquid && pos.y < rig.at((0, 190)).y);
            if tick % 4 == 0 {
                let mut tops = vec![0.0; 400];
                let lies = |(x, y): (i32, i32)| {
                    (1..4).all(|down| y + down > 299 || rig.get((x, y + down)).kind != Kind::Air)
                };
                for ((x, y), _) in rig.find("water").into_iter().filter(|it| !it.1.falling && lies(it.0)) {
                    tops[x as usize] = f64::max(tops[x as usize], f64::from(300 - y));
                }
                let mean = |tops: &[f64]| tops.iter().sum::<f64>() / tops.len() as f64;
                assert!(highest(&tops) <= 100.0 + 35.0, "{} in tick {tick}", highest(&tops));
                assert!(mean(&tops[170..230]) < mean(&tops) + 6.0, "a hump in tick {tick}");
            }
        }
        let sunk = rig.find("sand").into_iter().filter(|it| it.0.1 > 230).map(|it| f64::from(it.0.0));
        assert!(splashed && spread(&sunk.collect::<Vec<_>>()) > 3.0 * 33.0);
        rig.settle(3_000);
        assert!(highest(&rig.heights("sand")) < 100.0);
    }
}

#[test]
fn a_block_of_sand_parts_the_lake_and_throws_no_strings_of_water() {
    for mut rig in lakes(500, 300, 80) {
        rig.rect((200, 0), (299, 79), "sand");
        run_without_spikes(&mut rig, 30);
        let tops = depths(&rig, "water");
        assert!(highest(&tops[..200]) > 88.0 && highest(&tops[300..]) > 88.0);
        for tick in 31..60 {
            run_without_spikes(&mut rig, tick);
            assert!(rig.total("water") == 40_000.0 && highest(&rig.heights("water")) < 80.0 + 60.0);
        }
    }
}

#[test]
fn salt_dissolves_on_its_way_down() {
    for mut rig in lakes(200, 300, 200) {
        rig.scatter((50, 0), (149, 9), "salt", 0.1);
        rig.run_until(60, |rig| rig.total_in((0, 0), (199, 250), "brine") > 30.0);
    }
}

#[test]
fn lava_plunges_in_steam_and_leaves_its_rock_on_the_bed() {
    for mut rig in lakes(300, 200, 60) {
        rig.apply(Edit::circle(rig.at((150, 60)), 22, rig.id("lava")));
        rig.run_until(100, |rig| rig.total("steam") > 50.0);
        rig.run(400);
        let is_rock =
            |x, y| rig.get((x, y)).kind != Kind::Air && !["water", "steam"].contains(&rig.name((x, y)));
        let count = |rows: &dyn Fn(i32) -> usize| (0..300).map(rows).sum::<usize>();
        let all = count(&|x| (0..200).filter(|&y| is_rock(x, y)).count());
        let on_bed = count(&|x| (165..200).filter(|&y| is_rock(x, y)).count());
        assert!(all > 1_000 && on_bed * 5 >= all * 4, "{on_bed} of {all}");
    }
}

fn flood(options: &Options) -> World {
    let mut world = World::boxed(400, 150, options).unwrap();
    let water = world.materials().id("water").unwrap();
    world.apply(&Edit::rect(CellRect::new((0, 50), 150, 100), water)).unwrap();
    steps(&mut world, 40);
    world
}

#[test]
fn the_flow_is_saved_hashed_and_undone() {
    let (mut world, (_folder, path), at) = (flood(&Options::new()), place(), (160, 145));
    let current = world.current(at);
    assert!(current.0 > 1.0);

    world.save_copy(&path).unwrap();
    let opened = World::open(&path, &Options::new()).unwrap();
    assert_eq!((opened.current(at), opened.hash().unwrap()), (current, world.hash().unwrap()));

    world.apply(&Edit::mark()).unwrap();
    world.apply(&Edit::clear(world.bounds())).unwrap();
    steps(&mut world, 5);
    assert_eq!(world.current(at), (0.0, 0.0));
    world.apply(&Edit::undo()).unwrap();
    assert_eq!(world.current(at), current);
}

#[test]
fn the_flow_waits_while_the_view_is_away() {
    for mut rig in bores() {
        rig.run(30);
        let flow = |rig: &Rig| (rig.world.current(rig.at((230, 190))), cells_of(&rig.world, rig.inside));
        let before = flow(&rig);
        rig.apply(Edit::look(rig.at((20_000, 0))));
        rig.run(50);
        assert!(rig.world.is_asleep());
        rig.apply(Edit::view(rig.inside));
        assert_eq!(flow(&rig).0, before.0);
        assert!(flow(&rig).1 == before.1);
        rig.settle(3_000);
    }
}

#[test]
fn water_at_the_frontier_shows_no_wall_when_the_view_arrives() {
    for speed in [8, 32] {
        for mut rig in rigs(3_000, 150) {
            rig.rect((0, 10), (599, 149), "water");
            let view = |rig: &mut Rig, left| rig.apply(Edit::view(rig.area((left, 0), (left + 639, 149))));
            view(&mut rig, 0);
            rig.run(900);
            for left in (0..1_600).step_by(speed) {
                view(&mut rig, left as i32);
                rig.run(1);
                let step = largest_step(&depths(&rig, "water")[left..left + 640]);
                assert!(step <= 8.0, "a step of {step} with the view at {left}, at {speed} cells a tick");
            }
        }
    }
}

#[test]
fn a_flood_that_the_view_has_left_is_frozen_with_no_teeth() {
    for (speed, mut rig) in [-32, -8, 16].into_iter().zip(rigs(2_000, 150)) {
        rig.rect((0, 110), (1_999, 149), "water");
        rig.rect((0, 10), (999, 149), "water");
        rig.run(60);
        for step in 0..1_600 / i32::abs(speed) {
            rig.apply(Edit::view(rig.area((700 + step * speed, 0), (1_299 + step * speed, 149))));
            rig.run(1);
        }
        let step = largest_step(&depths(&rig, "water"));
        assert!(step <= 8.0, "a step of {step} at {speed} cells a tick");
    }
}
