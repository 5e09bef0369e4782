//! Version 1 of the `earth` terrain, pinned. World files store only the chunks that changed, so any other
//! output would put new terrain beside old. Never update these: add a version.

use std::collections::BTreeMap;

use grainfall::{Camera, CellRect, Kind, Look, MaterialId, Options, Renderer, World, Zoom};

const SIDE: u32 = 128;

/// Four chunks, as release 1 made them.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Patch {
    seed: u64,
    at: (i32, i32),
    /// The material that it was chosen for.
    has: &'static str,
    cells: u32,
    shades: u32,
}

const PINNED: [Patch; 20] = [
    Patch { seed: 0, at: (0, 0), has: "grass", cells: 0x5a9854d9, shades: 0xb1479fa7 },
    Patch { seed: 7, at: (0, -128), has: "leaves", cells: 0x993a01ec, shades: 0xf8d7823d },
    Patch { seed: u64::MAX, at: (2944, -128), has: "cactus", cells: 0x68f7f310, shades: 0xa9463731 },
    Patch { seed: 0, at: (-4736, -256), has: "snow", cells: 0x0aaa3af7, shades: 0xdd065655 },
    Patch { seed: 7, at: (0, 0), has: "water", cells: 0x901fdb3d, shades: 0xe148f0e4 },
    Patch { seed: u64::MAX, at: (0, 256), has: "oil", cells: 0xedf81e89, shades: 0x7bf16829 },
    Patch { seed: 0, at: (0, 640), has: "crystal", cells: 0xbe7a5998, shades: 0x693bba81 },
    Patch { seed: 7, at: (-128, 384), has: "brick", cells: 0x42e6dba8, shades: 0x83626210 },
    Patch { seed: u64::MAX, at: (128, 512), has: "tnt", cells: 0x0f061004, shades: 0xdf7b29e5 },
    Patch { seed: 0, at: (-768, 384), has: "gunpowder", cells: 0x092750e5, shades: 0xcfc2998d },
    Patch { seed: 7, at: (384, 640), has: "salt", cells: 0xe128fe63, shades: 0x0696f560 },
    Patch { seed: u64::MAX, at: (0, 1024), has: "lava", cells: 0x182e2766, shades: 0x7700fa5a },
    Patch { seed: 0, at: (1920, 1664), has: "mercury", cells: 0x132e04e4, shades: 0x6048699e },
    Patch { seed: 7, at: (-128, 1408), has: "acid", cells: 0x0ea11bdd, shades: 0x87fb9115 },
    Patch { seed: u64::MAX, at: (1024, 1792), has: "tar", cells: 0xa50b31b2, shades: 0x2a6f625b },
    Patch { seed: 0, at: (-128, 1152), has: "gold", cells: 0x0d89288f, shades: 0xee91aec5 },
    Patch { seed: 0, at: (1_000_000_000, 256), has: "stone", cells: 0xcff5bf73, shades: 0x28ea95fd },
    Patch { seed: 7, at: (-1_000_000_000, 128), has: "stone", cells: 0x3ae0d5e3, shades: 0xf285f038 },
    Patch {
        seed: 7,
        at: (-999_999_936, 1_000_000_000),
        has: "basalt",
        cells: 0xa0d2a6e9,
        shades: 0x47db83d2,
    },
    Patch { seed: u64::MAX, at: (70_016, -1024), has: "air", cells: 0x98591dc5, shades: 0x811c9dc5 },
];

/// FNV-1a.
fn digest(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |digest, &byte| (digest ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn survey(world: &World, patch: Patch) -> Patch {
    let rect = CellRect::new(patch.at, SIDE, SIDE);
    let mut renderer = Renderer::new();
    renderer.set_look(Look::Flat);
    renderer.draw(world, &Camera::showing(rect, Zoom::ONE)).unwrap();
    let mut has = "";
    let mut cells = Vec::new();
    let mut shades = Vec::new();
    // Shades are numbered as they are met, so that the colours that draw them may change.
    let mut met = BTreeMap::<MaterialId, Vec<u32>>::new();
    for (pos, &pixel) in rect.cells().zip(renderer.pixels()) {
        let cell = world.get(pos).unwrap();
        let name = world.materials()[cell.material].name();
        has = if name == patch.has { patch.has } else { has };
        cells.extend(name.bytes().chain([cell.amount.fill() as u8, cell.falling.into()]));
        if matches!(cell.kind, Kind::Solid | Kind::Powder) {
            let met = met.entry(cell.material).or_default();
            if !met.contains(&pixel) {
                met.push(pixel);
            }
            shades.extend(met.iter().position(|&known| known == pixel).map(|shade| shade as u8));
        }
    }
    Patch { has, cells: digest(&cells), shades: digest(&shades), ..patch }
}

#[test]
fn earth_version_1_never_changes() {
    let mut worlds = BTreeMap::new();
    let found = PINNED.map(|patch| {
        let create = || World::endless(&Options::new().seed(patch.seed)).unwrap();
        survey(worlds.entry(patch.seed).or_insert_with(create), patch)
    });
    assert_eq!(found, PINNED);
}
