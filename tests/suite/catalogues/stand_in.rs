//! Stand-ins for later catalogues, and files that release 1 wrote. The engine's unit tests use them too.

use std::path::{Path, PathBuf};

use super::Materials;

/// It takes the name `lamp`, the key of `jelly`, the key that `moss` is given, and the tag `alkali`.
pub const SECOND: &str = "
    material = [
        { name = 'lamp', kind = 'solid', colour = 'yellow', key = '#ffee01', density = 0.77, tags = ['bulb'] },
        { name = 'lit lamp', parent = 'lamp', key = '#ffee02', lifetime = 2, decays_into = 'lamp' },
        { name = 'molten iron', parent = 'lava', key = '#2040ff', freezes_into = 'iron' },
        { name = 'lye', kind = 'solid', colour = 'white', key = '#123456', tags = ['alkali'] },
        { name = 'fish', parent = 'wood', key = '#edd0a8', debris = 'roe' },
        { name = 'roe', parent = 'sand', key = '#ff8001' },
        { name = 'iron', melts_at = 1300, melts_into = 'molten iron' },
        { name = 'sand', colour = 'tan' },
    ]
    reaction = [
        { inputs = ['lamp', 'water'], outputs = ['same', 'oil'] },
        { inputs = ['tag:alkali', 'steel'], outputs = ['same', 'gold'] },
        { inputs = ['tag:bulb', 'glass'], outputs = ['same', 'gold'] },
    ]";

const THIRD: &str = "material = [
    { name = 'shard', parent = 'gravel', key = '#00c001' },
    { name = 'lamp', colour = 'orange', debris = 'shard', melts_at = 500, melts_into = 'molten glass' },
]";

pub fn later() -> Materials {
    Materials::with_later(&[SECOND, THIRD]).unwrap()
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/crowded").join(name)
}

pub fn named(materials: &Materials) -> Materials {
    materials.with_file(fixture("named.toml")).unwrap()
}

pub fn crowded(materials: &Materials) -> Materials {
    named(materials).with_file(fixture("filler.toml")).unwrap()
}

pub fn with(text: &str) -> Materials {
    later().with_toml("mine.toml", text).unwrap()
}

/// A file that leaves this many slots for later built-ins.
pub fn leaving(room: usize) -> String {
    (room..171).map(|index| format!("[[material]]\nname = 'grit {index}'\nparent = 'sand'\n")).collect()
}

pub fn newcomers(materials: &Materials) -> Vec<&str> {
    materials.iter().skip(84).map(|it| it.name()).filter(|name| !name.starts_with("grit")).collect()
}

/// The names in `map.png`, from the left.
pub fn row() -> Vec<String> {
    let first = ["lamp", "jelly", "moss", "hot iron", "soot"].map(String::from);
    first.into_iter().chain((0..166).map(|index| format!("dust {index}"))).collect()
}
