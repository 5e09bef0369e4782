//! A flood that meets something: it breaks, and neither stands as a wall nor throws up a spike.

use grainfall::{CellPos, CellRect, Edit, Kind, Options, Scene};

use super::depths;
use crate::rig::{Rig, largest_step, rigs};

const SIZE: (u32, u32) = (480, 260);

/// A dam that has just gone, 130 cells from what is put in its way.
fn floods() -> impl Iterator<Item = Rig> {
    rigs(SIZE.0, SIZE.1).map(|mut rig| {
        rig.rect((0, 248), (479, 259), "steel");
        rig.rect((0, 48), (139, 247), "water");
        rig
    })
}

/// For each column, the height of the top of its matter. Drops do not count.
fn skyline(rig: &Rig) -> Vec<usize> {
    let (origin, width, height) = (rig.inside.min(), SIZE.0 as usize, SIZE.1 as usize);
    let mut air = vec![false; width * height];
    let index = |pos: CellPos| (pos.y - origin.y) as usize * width + (pos.x - origin.x) as usize;
    rig.world.visit(rig.inside, |pos, cell| air[index(pos)] = cell.kind == Kind::Air).unwrap();
    let top = |x: usize| {
        let is_air = |y: &usize| *y < height && air[y * width + x];
        (0..height).find(|&y| !is_air(&y) && (y..y + 6).filter(is_air).count() < 2)
    };
    (0..width).map(|x| top(x).map_or(0, |y| height - y)).collect()
}

#[test]
fn a_flood_breaks_over_whatever_is_in_its_way() {
    let heap = |rig: &mut Rig, name, radius| {
        rig.apply(Edit::circle(rig.at((270, 250)), radius, rig.id(name)).replacing(rig.id("air")));
    };
    // The crates are themselves a wall of 50.
    for (obstacle, tallest) in [("sand", 45), ("sawdust", 45), ("snow", 45), ("oil", 45), ("wood", 75)] {
        for mut rig in floods() {
            match obstacle {
                "oil" => rig.rect((260, 248), (440, 258), obstacle),
                "wood" => (0..9).for_each(|index| {
                    let (x, y) = (250 + index % 3 * 22, 232 - index / 3 * 17);
                    rig.apply(Edit::rect(rig.area((x, y), (x + 15, y + 15)), rig.id(obstacle)).loose());
                }),
                _ => heap(&mut rig, obstacle, 24),
            }
            rig.run(15);
            // How far a column stands over both sides, and over one.
            let (mut spike, mut wall) = (0, 0);
            while rig.world.tick() < 75 {
                rig.run(1);
                for near in skyline(&rig)[200..440].windows(9) {
                    spike = spike.max(near[4].saturating_sub(near[0].max(near[8])));
                    wall = wall.max(near[4].saturating_sub(near[1].min(near[7])));
                }
            }
            assert!(spike <= 20 && wall <= tallest, "{obstacle}: a spike of {spike} and a wall of {wall}");
            assert!(rig.total_in((340, 0), (479, 247), "water") > 1_000.0, "{obstacle}");
        }
    }
}

#[test]
fn a_tall_flood_is_not_dammed_by_what_its_face_sheds() {
    let mut rig = Rig::new(CellRect::new((0, 0), 1024, 1024), Options::new().threads(1));
    rig.rect((0, 0), (511, 1023), "water");
    for _ in 0..4 {
        rig.run(20);
        let step = largest_step(&depths(&rig, "water")[400..560]);
        assert!(step <= 40.0, "{step} in tick {}", rig.world.tick());
    }
}

#[test]
fn a_slit_of_air_between_two_rocks_in_a_flood_closes() {
    for mut rig in floods() {
        for (x, y, radius) in [(260, 239, 3), (283, 202, 5), (306, 235, 7), (329, 198, 3), (352, 231, 5)] {
            rig.apply(Edit::circle(rig.at((x, y)), radius, rig.id("steel")));
        }
        rig.run(110);
        let air = rig
            .area((318, 220), (344, 247))
            .cells()
            .filter(|&pos| rig.world.get(pos).unwrap().kind == Kind::Air);
        assert_eq!(air.count(), 0);
    }
}

#[test]
fn layers_and_slurry_run_out_as_water_does() {
    let fills: [fn(&mut Rig); 2] = [
        |rig| {
            rig.rect((0, 100), (120, 169), "oil");
            rig.rect((0, 240), (120, 299), "mercury");
        },
        |rig| rig.scatter((0, 100), (120, 299), "sand", 0.25),
    ];
    for (index, fill) in fills.into_iter().enumerate() {
        for mut rig in rigs(400, 300) {
            rig.rect((0, 100), (120, 299), "water");
            fill(&mut rig);
            rig.run(80);
            let left = rig.area((0, 100), (399, 199)).cells().map(|pos| rig.world.get(pos).unwrap());
            let standing = left.filter(|cell| cell.kind != Kind::Air).count();
            assert!(standing < 500, "fill {index}: {standing} cells are over 100 high");
        }
    }
}

#[test]
fn a_flood_runs_over_a_heap_that_floats() {
    for seed in 0..3 {
        let mut world = Scene::open("flood", &Options::new().threads(1).seed(seed)).unwrap().world;
        let (air, mut needles) = (world.materials().id("air").unwrap(), Vec::new());
        while world.tick() < 190 {
            world.step().unwrap();
            let height =
                |x| (0..344).rev().take_while(|&y| world.get((x, y)).unwrap().material != air).count();
            if world.tick() > 140 {
                let heights: Vec<_> = (580..660).map(height).collect();
                needles.extend(heights.windows(9).map(|it| it[4].saturating_sub(it[0].max(it[8]))).max());
            }
        }
        let mean = needles.iter().sum::<usize>() / needles.len();
        assert!(mean <= 20, "the tallest needle is {mean} cells on average, with seed {seed}");
    }
}
