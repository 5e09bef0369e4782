//! PNG material maps.

use std::path::Path;

use grainfall::{Options, Rgb, Scene};
use png::{BitDepth, ColorType};

use crate::rig::{cells_of, steps};

fn write(path: &Path, width: u32, format: (ColorType, BitDepth), palette: &[u8], data: &[u8]) {
    let mut encoder = png::Encoder::new(std::fs::File::create(path).unwrap(), width, 1);
    encoder.set_color(format.0);
    encoder.set_depth(format.1);
    if !palette.is_empty() {
        encoder.set_palette(palette.to_vec());
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
}

fn names(scene: &Scene) -> Vec<String> {
    let world = &scene.world;
    cells_of(world, world.bounds())
        .iter()
        .map(|cell| world.materials()[cell.material].name().to_owned())
        .collect()
}

#[test]
fn a_map_written_and_read_back_has_the_same_materials_and_fills() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut world) =
        (folder.path().join("Map.PNG"), Scene::open("mix-100", &Options::new()).unwrap().world);
    steps(&mut world, 30);
    world.copy(world.bounds()).unwrap().write_png(&path, world.materials()).unwrap();
    let back = Scene::open(&path, &Options::new()).unwrap();
    let matter = |world: &grainfall::World| {
        cells_of(world, world.bounds()).iter().map(|it| (it.material, it.amount)).collect::<Vec<_>>()
    };
    assert!(back.notes.is_empty() && matter(&back.world) == matter(&world));
    assert!(matter(&world).iter().any(|it| (1..255).contains(&it.1.fill())));
}

#[test]
fn colours_and_alpha_read_as_documented() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.png");
    let pixels: [[u8; 4]; 8] = [
        [0, 0, 0, 255],
        [255, 255, 255, 255],
        [0x80, 0x80, 0x80, 0],
        [0x80, 0x80, 0x80, 127],
        [0x80, 0x80, 0x80, 128],
        [0x64, 0x95, 0xed, 9],
        [0xdf, 0xb8, 0x86, 255],
        [1, 2, 250, 255],
    ];
    write(&path, 8, (ColorType::Rgba, BitDepth::Eight), &[], pixels.as_flattened());
    let scene = Scene::open(&path, &Options::new().key(Rgb(1, 2, 250), "Lava")).unwrap();
    assert_eq!(names(&scene), ["air", "air", "air", "air", "steel", "water", "sand", "lava"]);
    assert_eq!(
        (scene.world.get((5, 0)).unwrap().amount.fill(), scene.world.get((7, 0)).unwrap().temperature),
        (9, 1200.0)
    );
    assert!(scene.notes.len() == 1 && scene.notes[0].contains("#dfb886") && scene.notes[0].contains("sand"));
}

#[test]
fn any_pixel_format_gives_the_same_map() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.png");
    for (format, palette, data) in [
        ((ColorType::Grayscale, BitDepth::Eight), &[][..], &[0x80, 0xff][..]),
        ((ColorType::GrayscaleAlpha, BitDepth::Sixteen), &[], &[0x80, 0x80, 0xff, 0xff, 9, 9, 0, 0]),
        ((ColorType::Rgb, BitDepth::Eight), &[], &[0x80, 0x80, 0x80, 0, 0, 0]),
        ((ColorType::Indexed, BitDepth::One), &[0, 0, 0, 0x80, 0x80, 0x80], &[0b1000_0000]),
    ] {
        write(&path, 2, format, palette, data);
        assert_eq!(names(&Scene::open(&path, &Options::new()).unwrap()), ["steel", "air"], "{format:?}");
    }
}

#[test]
fn a_huge_or_broken_image_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.png");
    let mut writer =
        png::Encoder::new(std::fs::File::create(&path).unwrap(), 60_000, 60_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0; 16]).unwrap();
    drop(writer);
    assert!(Scene::open(&path, &Options::new()).unwrap_err().to_string().contains("limit"));
    std::fs::write(&path, "not a picture").unwrap();
    assert!(Scene::open(&path, &Options::new()).unwrap_err().to_string().contains("map.png"));
}

#[test]
fn a_palette_of_the_wrong_length_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.png");
    for bytes in [1, 2, 4, 7, 8, 767, 769, 771] {
        for depth in [BitDepth::One, BitDepth::Eight] {
            write(&path, 1, (ColorType::Indexed, depth), &vec![0x80; bytes], &[0]);
            let error = Scene::open(&path, &Options::new()).unwrap_err().to_string();
            assert!(error.contains("map.png: not a readable PNG"), "{error}");
        }
    }
}

#[test]
fn the_note_gives_the_largest_colours_and_says_that_white_is_air() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.png");
    let specks = (0..20).map(|blue| [0x64, 0x95, 0xd0 + blue]);
    let areas = [([0x81; 3], 20), ([0xdf, 0xb8, 0x86], 60), ([255; 3], 100)];
    let pixels: Vec<_> =
        specks.chain(areas.into_iter().flat_map(|(colour, count)| vec![colour; count])).collect();
    write(&path, 200, (ColorType::Rgb, BitDepth::Eight), &[], pixels.as_flattened());
    let note = &Scene::open(&path, &Options::new()).unwrap().notes[0];
    assert!(
        note.contains("key: #dfb886 as sand (30%), #818181 as steel (10%), #6495d0 as water (under 1%)"),
        "{note}"
    );
    assert!(note.ends_with("and 14 more (7%); white became air (50%)"), "{note}");
}

#[test]
fn a_stamp_has_nothing_outside_itself() {
    let world = Scene::open("settled-8", &Options::new()).unwrap().world;
    let stamp = world.copy(world.bounds()).unwrap();
    let names = [(0, 7), (8, 6), (0, (1 << 29) + 7), (u32::MAX, u32::MAX)].map(|(x, y)| stamp.name_at(x, y));
    assert_eq!(names, [Some("sand"), None, None, None]);
}
