use grainfall::{CellRect, Edit, Kind, Options};

use crate::rig::{Rig, rigs, spread};

/// Runs up to `tick` or to sleep. No resting column may stand over three cells above both its neighbours.
#[track_caller]
fn run_without_spikes(rig: &mut Rig, tick: u64) {
    let (origin, width, height) =
        (rig.inside.min(), rig.inside.width() as usize, rig.inside.height() as usize);
    let mut cells = vec![(Kind::Solid, false); (width + 2) * (height + 1)];
    while rig.world.tick() < tick && !rig.world.is_asleep() {
        rig.run(1);
        let changed: Vec<_> = match rig.world.tick() {
            1 => vec![rig.inside],
            _ => rig.world.dirty_rects().filter_map(|(_, rect)| rect.intersection(rig.inside)).collect(),
        };
        let index = |pos: grainfall::CellPos| {
            (pos.y - origin.y) as usize * (width + 2) + (pos.x - origin.x + 1) as usize
        };
        for &rect in &changed {
            rig.world.visit(rect, |pos, cell| cells[index(pos)] = (cell.kind, cell.falling)).unwrap();
        }
        for pos in changed.iter().flat_map(|rect| rect.cells()) {
            let column = || (index(pos)..cells.len()).step_by(width + 2);
            let lone = |at: usize| {
                cells[at] == (Kind::Liquid, false)
                    && cells[at - 1].0 == Kind::Air
                    && cells[at + 1].0 == Kind::Air
            };
            // A pocket inside a mixture is not its surface.
            let clear = |at: usize| {
                (at % (width + 2)..at)
                    .step_by(width + 2)
                    .rev()
                    .map(|at| cells[at])
                    .take_while(|it| it.0 != Kind::Solid)
                    .all(|it| it.0 == Kind::Air || it.1)
            };
            let spike = column().take(4).all(lone)
                && clear(index(pos) - 1)
                && clear(index(pos) + 1)
                && column()
                    .map(|at| cells[at])
                    .find(|&it| it != (Kind::Liquid, false))
                    .is_some_and(|(kind, falling)| kind != Kind::Air && !falling);
            assert!(!spike, "a spike at {pos:?} in tick {}", rig.world.tick());
        }
    }
}

#[test]
fn a_full_cell_is_shared_and_unequal_ones_average() {
    for x in [5, 63, -1, -64] {
        let mut rig = Rig::new(CellRect::new((x, 62), 2, 3), Options::new().seed(x as u64));
        rig.set((0, 2), "water");
        rig.settle(5);
        let fills = |rig: &Rig| [0, 1].map(|x| rig.get((x, 2)).amount.fill());
        assert!(matches!(fills(&rig), [128, 127] | [127, 128]));
        rig.set((1, 2), "water");
        rig.settle(30);
        assert!(fills(&rig).iter().all(|fill| (191..=192).contains(fill)));
    }
}

#[test]
fn a_dam_levels() {
    for mut rig in rigs(512, 512) {
        rig.rect((0, 0), (255, 511), "water");
        run_without_spikes(&mut rig, 600);
        assert!(spread(&rig.heights("water")) <= 1.0);
        rig.settle(1_000);
        assert_eq!(rig.total("water"), 256.0 * 512.0);
    }
}

#[test]
fn a_large_dam_sleeps() {
    for mut rig in rigs(1024, 1024).skip(1) {
        rig.rect((512, 0), (1023, 1023), "water");
        rig.settle(2_500);
        assert!(spread(&rig.heights("water")) <= 1.0);
    }
}

fn u_tubes() -> impl Iterator<Item = Rig> {
    rigs(428, 450).map(|mut rig| {
        rig.rect((64, 0), (363, 441), "steel");
        rig.rect((0, 50), (63, 449), "water");
        rig
    })
}

#[test]
fn a_u_tube_levels() {
    for mut rig in u_tubes() {
        run_without_spikes(&mut rig, 3_000);
        rig.settle(3_000);
        let heights = rig.heights("water");
        assert!(spread(&[&heights[..64], &heights[364..]].concat()) <= 1.0);
    }
}

#[test]
fn oil_in_one_arm_stands_higher_by_its_lightness() {
    for mut rig in u_tubes() {
        rig.settle(3_000);
        rig.rect((0, 150), (63, 249), "oil");
        rig.settle(8_000);
        let (water, oil) = (rig.heights("water"), rig.heights("oil"));
        assert!((water[400] - water[30] - 80.0).abs() < 4.0, "{} {}", water[30], water[400]);
        assert!((oil[30] - water[30] - 100.0).abs() < 2.0);
    }
}

#[test]
fn a_deeper_hole_drains_faster_and_throws_further() {
    // Each hole is 40 cells above its floor. Returns the amount drained, and how far the jet gets.
    let jet = |mut rig: Rig, depth: i32| {
        rig.rect((0, 0), (99, 299), "water");
        rig.rect((100, 0), (101, 299), "steel");
        rig.rect((100, depth + 40), (399, 299), "steel");
        rig.settle(10);
        rig.rect((100, depth - 2), (101, depth), "air");
        run_without_spikes(&mut rig, 70);
        let reach = rig.world.particles().map(|(pos, _)| pos.x - rig.at((102, 0)).x).max();
        (rig.total_in((102, 0), (399, 299), "water"), reach.unwrap())
    };
    for (first, second) in rigs(400, 300).zip(rigs(400, 300)) {
        let (shallow, deep) = (jet(first, 50), jet(second, 200));
        assert!(
            deep.0 > shallow.0 * 1.3 && deep.1 > shallow.1 * 3 / 2 && shallow.1 > 10,
            "{shallow:?} {deep:?}"
        );
    }
}

#[test]
fn a_plugged_lake_goes_flat() {
    for mut rig in rigs(300, 260) {
        rig.rect((0, 40), (299, 139), "water");
        rig.rect((0, 140), (299, 140), "steel");
        rig.settle(10);
        rig.rect((100, 140), (115, 140), "air");
        run_without_spikes(&mut rig, 60);
        rig.rect((100, 140), (115, 140), "steel");
        run_without_spikes(&mut rig, 1_500);
        rig.settle(1_500);
        let heights = rig.heights("water");
        assert!(spread(&heights) <= 1.0 && (125.0..215.0).contains(&heights[0]), "{}", heights[0]);
    }
}

#[test]
fn shaken_layers_separate() {
    for mut rig in rigs(256, 256) {
        for (name, chance) in [("oil", 1.0), ("water", 0.5), ("sand", 0.3), ("air", 0.15)] {
            rig.scatter((0, 20), (255, 255), name, chance);
        }
        run_without_spikes(&mut rig, 5_000);
        rig.settle(5_000);
        let [sand, water, oil] = ["sand", "water", "oil"].map(|name| rig.heights(name));
        assert!(spread(&water) <= 2.0 && spread(&oil) <= 2.0);
        assert!((0..256).all(|x| sand[x] < water[x] && water[x] < oil[x]));
        assert!(rig.find("oil").iter().all(|((x, y), _)| f64::from(256 - y) > water[*x as usize]));
    }
}

#[test]
fn a_spring_fills_a_cave_from_below() {
    for mut rig in rigs(200, 200) {
        rig.rect((60, 0), (199, 195), "steel");
        rig.rect((150, 120), (153, 195), "air");
        rig.apply(Edit::circle(rig.at((150, 120)), 25, rig.id("air")));
        rig.rect((0, 0), (59, 199), "water");
        rig.settle(3_000);
        assert_eq!(rig.name((150, 96)), "water");
    }
}

#[test]
fn honey_creeps_where_water_runs() {
    let front = |mut rig: Rig, name| {
        rig.rect((0, 0), (39, 59), name);
        rig.run(60);
        rig.heights(name).iter().rposition(|&height| height > 0.0).unwrap() - 39
    };
    for (first, second) in rigs(500, 60).zip(rigs(500, 60)) {
        let (honey, water) = (front(first, "honey"), front(second, "water"));
        assert!(honey > 0 && water > 4 * honey, "{honey} {water}");
    }
}

#[test]
fn a_hard_landing_splashes_and_loses_nothing() {
    for mut rig in rigs(200, 300) {
        rig.scatter((80, 0), (120, 40), "water", 0.3);
        let total = rig.total("water");
        rig.run_until(100, |rig| rig.world.particles().count() > 0);
        assert_eq!(rig.total("water"), total);
        rig.settle(2_000);
        assert_eq!((rig.total("water"), rig.world.particles().count()), (total, 0));
    }
}

#[test]
fn sand_poured_into_a_lake_raises_no_mound_of_water() {
    for mut rig in rigs(250, 200) {
        rig.rect((0, 130), (249, 199), "water");
        for _ in 0..70 {
            rig.apply(Edit::circle(rig.at((120, 20)), 8, rig.id("sand")).chance(0.3));
            rig.run(1);
        }
        rig.run_until(1_000, |rig| rig.find("sand").iter().all(|(at, _)| at.1 > 130));
        rig.run(10);
        let heights: Vec<_> = rig.heights("water").into_iter().filter(|&height| height > 0.0).collect();
        assert!(spread(&heights) < 6.0, "{heights:?}");
    }
}
